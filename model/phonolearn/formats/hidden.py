"""The ways in which tableau files give a candidate both an overt form and a parse."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonolearn.formats.grid import Row
from phonosolver.arrays import Ints
from phonosolver.errors import PhonoError
from phonosolver.tableaux import Tableaux

_ARROW = " \\-> "
"""Praat's arrow, as in `[L1 L] \\-> /(L1) L/`."""
_COLUMNS = {
    "input": ("input", "ur"),
    "overt": ("overt", "overt form", "sr"),
    "parse": ("parse", "hr", "hidden"),
    "frequency": ("frequency", "p"),
}


def split_parses(tableaux: Tableaux) -> Tableaux:
    """The tableaux with any candidates that are written with Praat's arrow taken apart.

    A form's frequency may stand on one of its parses, be repeated on several, or be shared out.
    """
    sides = [output.partition(_ARROW.strip()) for output in tableaux.outputs]
    if not any(arrow for _, arrow, _ in sides):
        return tableaux
    parses = tuple((parse if arrow else overt).strip() for overt, arrow, parse in sides)
    tableaux = replace(tableaux, outputs=parses, overt=tuple(overt.strip() for overt, *_ in sides))
    forms, given = overt_forms(tableaux), defaultdict(list)
    for c in np.flatnonzero(tableaux.frequencies).tolist():
        given[forms[c]].append(tableaux.frequencies[c])
    totals = {form: own[0] if len(set(own)) == 1 else sum(own) for form, own in given.items()}
    return replace(tableaux, frequencies=np.array([totals.get(form, 0.0) for form in forms]))


def written_outputs(tableaux: Tableaux) -> list[str]:
    """Each candidate as a file has it."""
    pairs = zip(tableaux.heard, tableaux.outputs)
    return [parse if overt == parse else overt + _ARROW + parse for overt, parse in pairs]


def overt_forms(tableaux: Tableaux) -> Ints:
    """[candidates]: the first in the same tableau that sounds the same."""
    first, keys = dict[tuple[int, str], int](), zip(tableaux.owners.tolist(), tableaux.heard)
    return np.array([first.setdefault(key, c) for c, key in enumerate(keys)])


def with_frequencies(tableaux: Tableaux, pairs: Sequence[tuple[str, str, float]]) -> Tableaux:
    """The tableaux with these inputs' outputs attested. An output is an overt form or a parse.

    Pairs that list every candidate or every form in order go by their places, which keeps apart
    two tableaux for one input.
    """
    inputs = [tableaux.inputs[n] for n in tableaux.owners.tolist()]
    spellings = [
        list(zip(inputs, o)) for o in (written_outputs(tableaux), tableaux.heard, tableaux.outputs)
    ]
    given, numbers = [pair[:2] for pair in pairs], np.array([pair[2] for pair in pairs], float)
    if given == spellings[0]:
        return replace(tableaux, frequencies=numbers)
    firsts, form = np.unique(overt_forms(tableaux), return_inverse=True)
    if given == [spellings[1][c] for c in firsts]:
        return replace(tableaux, frequencies=numbers[form])
    weights: dict[tuple[str, str], float] = defaultdict(float)
    for pair, number in zip(given, numbers.tolist()):
        weights[pair] += number
    if strays := {pair for pair in weights if weights[pair]}.difference(*spellings):
        raise PhonoError("the pair '{}' → '{}' is in no tableau".format(*min(strays)))
    totals = [sum(weights.get(key, 0) for key in dict.fromkeys(own)) for own in zip(*spellings)]
    return replace(tableaux, frequencies=np.array(totals, float))


def with_arrows(rows: Sequence[Row]) -> list[Row] | None:
    """A grid that has a column of overt forms and one of parses, in OTSoft's layout instead.

    A blank input or overt form is the one above, so the rows may be staggered as Prickett's are.
    A frequency belongs to the overt form, on whichever of its rows it stands.
    """
    header = rows[0].trimmed()
    at: dict[str, int] = {}
    for n, name in enumerate(header):
        # Parse is also a constraint's name, and then its column holds marks.
        key = next((key for key, known in _COLUMNS.items() if name.lower() in known), None)
        if key and (key != "parse" or any(map(str.isalpha, "".join(_column(rows, n))))):
            at.setdefault(key, n)
    if not at.keys() >= {"overt", "parse"}:
        return None
    if "input" not in at:
        raise PhonoError(f"line {rows[0].line}: overt forms and parses need a column 'input' too")
    marks = [
        n for n, name in enumerate(header) if n not in at.values() and (name or _column(rows, n))
    ]
    tableau, form, overt = 0, "", ""
    parses, frequencies = [], dict[tuple[int, str], str]()
    for row in rows[1:]:
        cells = row.trimmed(len(header))
        own = {key: cells[n] for key, n in at.items()}
        if own["input"] and (own["input"] != form or not own["parse"]):
            tableau, form, overt = tableau + 1, own["input"], ""
        overt = own["overt"] or overt
        given = own.get("frequency")
        if given and frequencies.setdefault((tableau, overt), given) != given:
            raise PhonoError(f"line {row.line}: '{overt}' has two different frequencies")
        counts = [*(cells[n] for n in marks), *cells[len(header) :]]
        if own["parse"] or any(counts):
            if not overt:
                raise PhonoError(f"line {row.line}: this parse has no overt form")
            parses.append((row.line, tableau, form, overt, own["parse"] or overt, counts))
    if bare := {overt for _, overt in frequencies.keys() - {(p[1], p[3]) for p in parses}}:
        raise PhonoError(f"the overt form '{min(bare)}' has no parse")
    grid, last = [Row(rows[0].line, ["", "", "", *(header[n] for n in marks)])], 0
    for line, tableau, form, overt, parse, counts in parses:
        leading = [form if tableau != last else "", overt + _ARROW + parse]
        grid.append(Row(line, [*leading, frequencies.get((tableau, overt), ""), *counts]))
        last = tableau
    return grid


def _column(rows: Sequence[Row], n: int) -> list[str]:
    """A column's filled cells, below the header."""
    return [cell for row in rows[1:] for cell in row.cells[n : n + 1] if cell.strip()]
