"""Grammars, tableaux and conflicts as linguists draw them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from typing import Any

import numpy as np

from phonolearn.reports.blocks import Block, Cell, Table, Text, heading, items
from phonolearn.reports.drawing import weight_plot
from phonosolver.arrays import Ints, margins
from phonosolver.conflict import Conflict
from phonosolver.grammar import Grammar, Ranking, Weights
from phonosolver.support import Support
from phonosolver.tableaux import Tableaux

_MOST_STARS = 4
_MOST_COLUMNS = 14
_BRANCHED = (
    "A winner here has several structures: correspondences with its input, or parses. Each line "
    "about it holds for just one of them, and the lines together rule out all."
)


def number(value: float | Fraction) -> str:
    """A weight or a harmony, without needless digits."""
    whole, part = divmod(abs(thousandths := round(Fraction(value) * 1000)), 1000)
    return f"{'-' if thousandths < 0 else ''}{whole}.{part:03}".rstrip("0").rstrip(".")


def weights_blocks(weights: Mapping[str, float], full: bool) -> list[Block]:
    """The weights, heaviest first and with equal ones together, and their plot."""
    top = max(*weights.values(), 1e-9)
    ordered = sorted(weights, key=lambda name: -weights[name])
    rows = []
    for text, group in groupby(ordered, key=lambda name: number(weights[name])):
        bar = "" if full else "█" * round(12 * float(text) / top)  # a terminal's plot
        for n, line in enumerate(_wrapped(list(group))):
            rows.append(("", "", line) if n else (text, bar, line))
    return [Table.of(("weight", "", "constraints"), rows), weight_plot(weights)]


def strata_table(ranking: Ranking) -> Table:
    """The strata, highest first."""
    rows = [
        ("" if n else str(level), line)
        for level, stratum in enumerate(ranking.strata, start=1)
        for n, line in enumerate(_wrapped(stratum))
    ]
    return Table.of(("stratum", "constraints"), rows)


def _wrapped(names: Sequence[str]) -> list[str]:
    lines = [names[0]]
    for name in names[1:]:
        lines[-1:] = (
            [f"{lines[-1]},", name] if len(lines[-1] + name) > 68 else [f"{lines[-1]}, {name}"]
        )
    return lines


def conflict_blocks(conflict: Conflict) -> list[Block]:
    """The proof that there is no grammar, in words and as a comparative tableau."""
    blocks: list[Block] = [heading("Why no grammar exists")]
    if len(conflict.pairs) + len(conflict.orderings) > 1:
        blocks.append(Text("These cannot all hold, and without any one of them the rest can:"))
    blocks += items(conflict.reasons())
    if conflict.branched:
        blocks.append(Text(_BRANCHED))
    if 0 < conflict.support.differences.any(axis=0).sum() <= _MOST_COLUMNS:
        blocks.append(comparative_tableau(conflict.support))
    return blocks


def comparative_tableau(support: Support, grammar: Grammar | None = None) -> Table:
    """Pairs with W where a constraint prefers the winner, and L where it prefers the loser."""
    columns, breaks = _columns(support.constraints, support.differences.any(axis=0), grammar)
    rows = [
        [Cell(str(pair)), *(Cell(_preference(row[c])) for c in columns)]
        for pair, row in zip(support.pairs, support.differences.tolist())
    ]
    return Table(["", *(support.constraints[c] for c in columns)], rows, breaks)


def _preference(difference: int) -> str:
    size = str(abs(difference)) if abs(difference) > 1 else ""
    return size + ("W" if difference > 0 else "L" if difference else "")


def tableau(tableaux: Tableaux, n: int, grammar: Grammar | None, most: int = 12) -> Table:
    """The tableau of input `n`: its winners, their closest rivals, and the marks that differ."""
    candidates = np.array(tableaux.candidates(n))
    names, frequencies = tableaux.constraints, tableaux.frequencies[candidates]
    wins = (frequencies > 0) & (frequencies == frequencies.max())
    if grammar is not None and wins.any():
        marks = tableaux.violations[candidates]
        weights = next(grammar.evaluations(names, np.ptp(marks, axis=0).tolist())).weights
        order = sorted(zip(~wins, margins(marks, weights).tolist(), range(len(wins))))
        candidates, wins = (array[[k for *_, k in order]] for array in (candidates, wins))
    marks = tableaux.violations[candidates := candidates[: max(most, wins.sum() + 1)]]
    shown = (
        marks.any(axis=0) if marks.any(axis=0).sum() <= _MOST_COLUMNS else np.ptp(marks, axis=0) > 0
    )
    columns, breaks = _columns(names, shown, grammar)
    header = [f"/{tableaux.inputs[n].strip('/')}/", *(names[c] for c in columns)]
    rows = []
    for candidate, row, won in zip(candidates.tolist(), marks, wins.tolist()):
        cells = [Cell(_stars(row[c])) for c in columns]
        if isinstance(grammar, Weights):
            harmony = -sum(grammar[name] * count for name, count in zip(names, row.tolist()))
            cells = [*(Cell(str(-row[c] or "")) for c in columns), Cell(number(harmony))]
        elif grammar is not None and wins.any():
            cells = _marked(row[columns], marks[:, columns], int(wins.sum()), breaks)
        rows.append([Cell(("☞ " if won else "") + tableaux.outputs[candidate]), *cells])
    if isinstance(grammar, Weights):
        rows.insert(
            0, [Cell("weight"), *(Cell(number(grammar[names[c]])) for c in columns), Cell("")]
        )
        return Table([*header, "H"], rows, [*breaks, len(header)])
    return Table(header, rows, [*breaks, len(header)])


def _marked(row: Ints, marks: Ints, winners: int, breaks: Sequence[int]) -> list[Cell]:
    """Stars with the fatal one marked, and shading below the stratum that decides.

    `marks` has all the rows, the first few being the `winners`. A loser's fatal mark is the first
    by which it loses to any of them.
    """

    def fatal(loser: Ints) -> tuple[int, int] | None:
        worse = np.argwhere((loser > marks[:winners]).T)
        if (loser == marks[:winners]).all(axis=1).any() or not len(worse):
            return None
        ahead = [k for k in worse.tolist() if (loser[: k[0]] >= marks[k[1], : k[0]]).all()]
        column, winner = (ahead or worse.tolist())[0]
        return column, marks[winner, column]

    own = fatal(row)
    last = max((found[0] for found in map(fatal, marks) if found), default=len(row))
    differing = np.flatnonzero(np.ptp(marks[:winners], axis=0)).tolist()
    decided = own[0] if own else max([last, *differing])
    after = min((start - 1 for start in breaks if start - 1 > decided), default=len(row))
    cells = [Cell(_stars(count), n >= after) for n, count in enumerate(row.tolist())]
    if own:
        stars, spare = cells[decided].text, own[1] + 1
        exact = stars.startswith("*") and spare > 0
        cells[decided] = Cell(f"{stars[:spare]}!{stars[spare:]}" if exact else f"{stars}!")
    return cells


def _stars(count: int) -> str:
    return "*" * count if 0 <= count <= _MOST_STARS else str(count)


def _columns(
    names: Sequence[str], shown: Any, grammar: Grammar | None
) -> tuple[list[int], list[int]]:
    """The shown columns from the highest down, and the table columns where a stratum starts."""
    strata: Sequence[Sequence[str]] = [names]
    if isinstance(grammar, Ranking):
        strata = grammar.strata
    elif grammar is not None:
        strata = [[name] for name in sorted(names, key=lambda name: -grammar[name])]
    levels = [[c for c in map(names.index, stratum) if shown[c]] for stratum in strata]
    return [c for level in levels for c in level], list(accumulate([1, *map(len, levels)]))
