"""The ways in which tableau files give a candidate both an overt form and a parse."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from phonolearn.formats.grid import Row
from phonolearn.text import same_text
from phonosolver.arrays import Ints
from phonosolver.errors import PhonoError
from phonosolver.tableaux import Tableaux

_ARROW = " \\-> "
"""Praat's arrow, as in `[L1 L] \\-> /(L1) L/`."""
_COLUMNS = {
    "input": re.compile("(?i)input|ur"),
    "overt": re.compile("(?i)overt( form)?|sr"),
    "parse": re.compile("(?i)parse|hr|hidden"),
    "frequency": re.compile("p|(?i:freq(uency)?|counts?|tokens|prob(ability)?)"),
}


def split_parses(tableaux: Tableaux) -> Tableaux:
    """The tableaux with any candidates that are written with Praat's arrow taken apart.

    A form's frequency may stand on one of its parses or be repeated on several. If any form's
    parses have different ones, then throughout the file they are shares of the form's.
    """
    sides = [output.partition(_ARROW.strip()) for output in tableaux.outputs]
    overt = tuple(normalize("NFC", overt).strip() for overt, *_ in sides)
    if not any(arrow for _, arrow, _ in sides):
        respelled = len(set(overt)) < len(set(tableaux.outputs))
        return replace(tableaux, overt=overt) if respelled else tableaux
    parses = tuple((parse if arrow else whole).strip() for whole, arrow, parse in sides)
    tableaux = replace(tableaux, outputs=parses, overt=overt)
    forms, given = overt_forms(tableaux), defaultdict(list)
    for c in np.flatnonzero(tableaux.frequencies).tolist():
        given[forms[c]].append(tableaux.frequencies[c])
    shared = any(len(set(own)) > 1 for own in given.values())
    totals = {form: sum(own) if shared else own[0] for form, own in given.items()}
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
    whole, heard, parses = (
        list(map(_key, inputs, outputs))
        for outputs in (written_outputs(tableaux), tableaux.heard, tableaux.outputs)
    )
    given, numbers = [_key(*pair[:2]) for pair in pairs], np.array([p[2] for p in pairs], float)
    firsts, form = np.unique(overt_forms(tableaux), return_inverse=True)
    if given == [heard[c] for c in firsts]:
        return replace(tableaux, frequencies=numbers[form])
    weights: dict[tuple[str, str], float] = defaultdict(float)
    for pair, number in zip(given, numbers.tolist()):
        weights[pair] += number
    if strays := {pair for pair in weights if weights[pair]}.difference(whole, heard, parses):
        raise PhonoError("the pair '{}' → '{}' is in no tableau".format(*min(strays)))
    named = [sum(weights[key] for key in {a, b} - {c}) for a, b, c in zip(whole, parses, heard)]
    totals = numbers if given == whole else np.add(named, [weights[key] for key in heard])
    if any(named):  # a parse that is attested as such is not hidden
        labels = zip(named, tableaux.outputs, tableaux.heard)
        tableaux = replace(tableaux, overt=tuple(a if own else b for own, a, b in labels))
    return replace(tableaux, frequencies=totals.astype(float))


def _key(form: str, output: str) -> tuple[str, str]:
    return normalize("NFC", form), normalize("NFC", output)


def with_arrows(rows: Sequence[Row], is_count: Callable[[str], bool]) -> list[Row] | None:
    """A grid that has a column of overt forms and one of parses, in OTSoft's layout instead.

    A blank input or overt form is the one above, so the rows may be staggered as Prickett's are.
    """
    header, at = rows[0].trimmed(), dict[str, int]()
    for n, name in enumerate(header):
        for key in (key for key, known in _COLUMNS.items() if known.fullmatch(name)):
            # Parse is also a constraint's name, and then its column holds marks.
            is_sure = key != "parse" or header[n - 1].lower().startswith("overt")
            if is_sure or not all(map(is_count, _column(rows[1:], n) or _column(rows, n))):
                at.setdefault(key, n)
    if not at.keys() >= {"overt", "parse"}:
        return None
    if "input" not in at:
        raise PhonoError(f"line {rows[0].line}: overt forms and parses need a column 'input' too")
    others = (n for n in range(len(header)) if n not in at.values())
    marks = [n for n in others if header[n] or _column(rows, n)]
    grid = [Row(rows[0].line, ["", "", "", *(header[n] for n in marks)])]
    form = overt = new_form = frequency = ""  # the last two wait for a row with a parse
    for row in rows[1:]:
        cells = row.trimmed(len(header))
        own = {"frequency": ""} | {key: cells[n] for key, n in at.items()}
        if frequency and (own["input"] or own["overt"]) and own["overt"] != overt:
            break
        if own["input"] and (not same_text(own["input"], form) or not own["parse"]):
            form, new_form, overt = own["input"], own["input"], ""
        overt, frequency = own["overt"] or overt, own["frequency"] or frequency
        counts = [*(cells[n] for n in marks), *cells[len(header) :]]
        if row is rows[1] and not any(own.values()):  # abbreviations
            grid.append(Row(row.line, ["", "", "", *counts]))
        elif own["parse"] or any(counts):
            if not overt:
                raise PhonoError(f"line {row.line}: this parse has no overt form")
            candidate = overt + _ARROW + (own["parse"] or overt)
            grid.append(Row(row.line, [new_form, candidate, frequency, *counts]))
            new_form = frequency = ""
    if frequency:
        raise PhonoError(f"the overt form '{overt}' has no parse")
    return grid


def _column(rows: Sequence[Row], n: int) -> list[str]:
    """A column's filled cells, below the header."""
    return [cell for row in rows[1:] for cell in row.cells[n : n + 1] if cell.strip()]
