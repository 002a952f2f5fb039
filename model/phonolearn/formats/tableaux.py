"""Tableau files of any format, with the side files that go with them."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from phonolearn.formats import otsoft, praat
from phonolearn.formats.files import FileName, decode, is_saved_analysis, read_bytes, read_text
from phonolearn.formats.grid import format_grid, is_workbook, parse_grid, read_grid
from phonosolver.errors import PhonoError, located
from phonosolver.tableaux import Tableaux

APRIORI = "_apriori.txt"
_FAITHFUL = re.compile(
    r"(?i:ide|fai|id\b|id_|max|dep|map|\*ma|unif|contig|linearity|integrity)|F[:(\[]|Id[A-Z]"
)
"""OTSoft's prefixes, and a few names that it misses."""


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

    `winners` is a Praat PairDistribution, by default NAME.PairDistribution. `apriori` is a file of
    fixed rankings. Faithfulness is told by name, then by a file NAME.constraints with M or F after
    each name, and last by `faithfulness` and `markedness`.
    """
    with located(str(path)):
        data = read_bytes(path)
        text = "" if is_workbook(data) else decode(data, encoding)
        if is_saved_analysis(text):
            raise PhonoError("this is a saved analysis; `save` writes its tableaux to a .txt file")
        if praat.is_praat(text):
            tableaux = praat.parse_grammar(text)
            beside = Path(path).with_suffix(".PairDistribution")
            winners = winners or (beside if beside.exists() else None)
        else:
            tableaux = otsoft.parse_otsoft(parse_grid(data, encoding, sheet))
    if winners:
        with located(str(winners)):
            tableaux = praat.with_distribution(tableaux, read_text(winners, encoding))
    if apriori:
        with located(str(apriori)):
            more = otsoft.parse_apriori(read_grid(apriori, encoding), tableaux)
            tableaux = replace(tableaux, orderings=tuple(dict.fromkeys(tableaux.orderings + more)))
    return reclassified(_classified(tableaux, path, encoding), faithfulness, markedness)


def _classified(tableaux: Tableaux, path: FileName, encoding: str | None = None) -> Tableaux:
    """The tableaux with the faithfulness that their names and the side file of `path` give."""
    names, side = tableaux.constraints, Path(path).with_suffix(".constraints")
    tableaux = replace(tableaux, faithfulness=frozenset(filter(_FAITHFUL.match, names)))
    if not side.exists():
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
    added, removed = (set(map(tableaux.full_name, names)) for names in (faithfulness, markedness))
    return replace(tableaux, faithfulness=(tableaux.faithfulness | added) - removed)


def tableau_files(tableaux: Tableaux, path: FileName) -> dict[Path, str]:
    """The text of each file for these tableaux: Praat's for NAME.OTGrammar, else OTSoft's."""
    path = Path(path)
    if path.suffix.lower() in (
        ".xlsx",
        ".xls",
        ".ods",
        ".csv",
        ".pairdistribution",
        ".constraints",
    ):
        raise PhonoError(f"{path}: tableaux are written as OTSoft text (.txt) or as .OTGrammar")
    if path.suffix.lower() == ".otgrammar":
        files = {path: praat.format_grammar(tableaux)}
        files[path.with_suffix(".PairDistribution")] = praat.format_distribution(tableaux)
    else:
        files = {path: otsoft.format_otsoft(tableaux)}
        if tableaux.orderings:
            files[path.with_name(f"{path.stem}{APRIORI}")] = otsoft.format_apriori(tableaux)
    with suppress(PhonoError):  # the side file may be one for other constraints
        if _classified(tableaux, path).faithfulness == tableaux.faithfulness:
            return files
    kinds = ([name, "MF"[name in tableaux.faithfulness]] for name in tableaux.constraints)
    return files | {path.with_suffix(".constraints"): format_grid(kinds)}
