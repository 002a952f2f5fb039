"""Tableau files of any format, with the side files that go with them."""

import glob
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from phonolearn.arguments import checked
from phonolearn.formats import otsoft, praat
from phonolearn.formats.files import (
    FileName,
    decode,
    guarding,
    is_file,
    is_same_file,
    is_saved_analysis,
    read_bytes,
)
from phonolearn.formats.grid import format_grid, is_workbook, parse_grid, read_grid
from phonolearn.formats.hidden import split_parses, with_frequencies
from phonosolver.errors import PhonoError, located
from phonosolver.tableaux import Tableaux

Files = dict[Path, str | None]
"""The text of each file to write, or None for one to delete."""
APRIORI = "_apriori.txt"
_FAITHFUL = re.compile(
    r"(?i:ide|fai|id\b|id_|max|dep|map|\*ma|unif|contig|linearity|integrity)|F[:(\[]|Id[A-Z]"
)
"""OTSoft's prefixes, and a few names that it misses."""


@checked
def read_tableaux(
    path: FileName,
    *,
    winners: FileName | None = None,
    apriori: FileName | None = None,
    faithfulness: Collection[str] = (),
    markedness: Collection[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> Tableaux:
    """Read an OTSoft, OT-Help, maxent.ot, OTWorkplace or Praat file.

    `winners` is a table of inputs and outputs or a Praat PairDistribution, for an OTGrammar by
    default NAME.PairDistribution. `apriori` is a file of fixed rankings. Faithfulness is told by
    name, then by a file NAME.constraints with M or F after each name, and last by `faithfulness`
    and `markedness`.
    """
    with located(str(path)):
        tableaux, is_praat = _parse(path, encoding, sheet)
    if is_praat and not winners and is_file(beside := Path(path).with_suffix(".PairDistribution")):
        winners = beside
    if winners:
        with located(str(winners)):
            tableaux = with_frequencies(tableaux, _winners(winners, encoding))
    if apriori:
        with located(str(apriori)):
            more = otsoft.parse_apriori(read_grid(apriori, encoding), tableaux)
            tableaux = replace(tableaux, orderings=tuple(dict.fromkeys(tableaux.orderings + more)))
    return reclassified(_classified(tableaux, path, encoding), faithfulness, markedness)


def _parse(path: FileName, encoding: str | None, sheet: str | None) -> tuple[Tableaux, bool]:
    """A file's tableaux without its side files, and whether it is Praat's."""
    data = read_bytes(path)
    text = "" if is_workbook(data) else decode(data, encoding)
    if is_saved_analysis(text):
        raise PhonoError("this is a saved analysis; `save` writes its tableaux to a .txt file")
    if praat.is_praat(text):
        return split_parses(praat.parse_grammar(text)), True
    return split_parses(otsoft.parse_otsoft(parse_grid(data, encoding, sheet))), False


def _winners(path: FileName, encoding: str | None) -> list[tuple[str, str, float]]:
    data = read_bytes(path)
    if not is_workbook(data) and praat.is_praat(text := decode(data, encoding)):
        return praat.parse_distribution(text)
    return otsoft.parse_winners(parse_grid(data, encoding, None))


def _classified(tableaux: Tableaux, path: FileName, encoding: str | None = None) -> Tableaux:
    """The tableaux with the faithfulness that their names and the side file of `path` give."""
    names, side = tableaux.constraints, Path(path).with_suffix(".constraints")
    tableaux = replace(tableaux, faithfulness=frozenset(filter(_FAITHFUL.match, names)))
    if not is_file(side):
        return tableaux
    with located(str(side)):
        kinds = [row.trimmed(2) for row in read_grid(side, encoding)]
        if odd := [row for row in kinds if row[1].upper() not in ("M", "F")]:
            raise PhonoError(f"'{odd[0][0]}' needs M or F after it")
        if len(kinds) == len(names):
            # Course files may spell a name otherwise, but keep the columns' order.
            kinds = [[r[0] if r[0] in names else name, r[1]] for r, name in zip(kinds, names)]
        named = ([row[0] for row in kinds if row[1].upper() == kind] for kind in "FM")
        return reclassified(tableaux, *named)


def reclassified(
    tableaux: Tableaux, faithfulness: Collection[str], markedness: Collection[str]
) -> Tableaux:
    """The tableaux with these constraints, by name or abbreviation, put in these classes."""
    given = ([names] if isinstance(names, str) else names for names in (faithfulness, markedness))
    added, removed = (set(map(tableaux.full_name, names)) for names in given)
    return replace(tableaux, faithfulness=(tableaux.faithfulness | added) - removed)


def tableau_files(tableaux: Tableaux, path: Path, along_with: Sequence[FileName] = ()) -> Files:
    """The files for these tableaux: Praat's for NAME.OTGrammar, and otherwise OTSoft's.

    Side files go by NAME alone. So it is an error to change one that another file relies on,
    unless that is being saved `along_with` this one.
    """
    sides: Files = {}
    matrix = path.with_name(f"{path.stem}{APRIORI}")
    if is_praat := path.suffix.lower() == ".otgrammar":
        text = praat.format_grammar(tableaux)
        sides[path.with_suffix(".PairDistribution")] = praat.format_distribution(tableaux)
    else:
        text = otsoft.format_otsoft(tableaux)
        if tableaux.orderings:
            sides[matrix] = otsoft.format_apriori(tableaux)
    with guarding(()):  # what is only looked at here is no input
        if not is_praat and is_file(matrix) and _is_matrix_of(matrix, path):
            sides.setdefault(matrix, None)
        elif matrix in sides and is_file(matrix) and not _holds(matrix, sides[matrix] or ""):
            raise PhonoError(f"{path} needs its own {matrix}, but that exists; choose another name")
        if not _is_classified(tableaux, path):
            kinds = ([name, "MF"[name in tableaux.faithfulness]] for name in tableaux.constraints)
            sides[path.with_suffix(".constraints")] = format_grid(kinds)
        changing = [side for side, new in sides.items() if not (new and _holds(side, new))]
        others = [
            other for other in _namesakes(path, along_with) if changing and _is_tableaux(other)
        ]
    for side in changing:
        shared = side.suffix == ".constraints"
        for other in others:
            if shared or is_praat == (other.suffix.lower() == ".otgrammar"):
                raise PhonoError(
                    f"{path} needs to change {side}, which {other} goes by; choose another name"
                )
        if is_file(side) and not is_file(path):
            raise PhonoError(f"{path} needs its own {side}, but that exists; choose another name")
    return {path: text} | sides


def _is_classified(tableaux: Tableaux, path: Path) -> bool:
    """Whether the tableaux would be read back from `path` with the same faithfulness."""
    try:
        return _classified(tableaux, path).faithfulness == tableaux.faithfulness
    except PhonoError:  # the side file is one for other constraints
        return False


def _is_matrix_of(matrix: Path, path: Path) -> bool:
    """Whether a file is just what saving the tableaux at `path` with some orderings would write."""
    with suppress(PhonoError):
        return _holds(matrix, otsoft.format_apriori(read_tableaux(path, apriori=matrix)))
    return False


def _holds(path: Path, text: str) -> bool:
    return is_file(path) and read_bytes(path).splitlines() == text.encode().splitlines()


def _namesakes(path: Path, along_with: Sequence[FileName]) -> Iterator[Path]:
    """The files that differ from `path` only in their ending, and are not being replaced."""
    for other in sorted(path.parent.glob(f"{glob.escape(path.stem)}*")):
        replaced = any(is_same_file(other, name) for name in (path, *along_with))
        if other.stem == path.stem and is_file(other) and not replaced:
            yield other


def _is_tableaux(path: Path) -> bool:
    with suppress(PhonoError):
        return bool(_parse(path, None, None)[0].inputs)
    return False
