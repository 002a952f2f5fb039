"""Tableaux with hidden structure: one parse for each attested form, such that a grammar exists.

This is Tesar's (2004) inconsistency detection. A form gets the parse that the grammar in hand likes
best, and its others are tried only when a conflict names it. Forms with few parses go first, since
what they settle rules out parses of the rest.
"""

from dataclasses import replace

import numpy as np

from phonosolver.arrays import Ints, margins, unbounded
from phonosolver.backend import Backend, Solution
from phonosolver.grammar import Grammar, Ranking
from phonosolver.hidden import Error, Violations
from phonosolver.loop import error_driven
from phonosolver.support import Pair, Support
from phonosolver.tableaux import Tableaux

_ERRORS_A_ROUND = 3


def choose_parses(tableaux: Tableaux, backend: Backend) -> Tableaux | Solution:
    """The tableaux with one parse of each winner attested, or why no choice has a grammar."""
    search = _Search(tableaux)
    empty = Support.of(tableaux.constraints, faithfulness=sorted(tableaux.faithfulness))
    solution = error_driven(
        backend, empty, search.errors, tableaux.orderings, structures=search.structures
    ).solution
    if solution.grammar is None:
        return solution
    # Ties between parses go the way that a slight change of the weights would take them.
    marks, costs = tableaux.violations, search.costs(solution.grammar).tolist()
    frequencies = tableaux.frequencies.copy()
    for parses in search.parses.values():
        best = min(parses.tolist(), key=lambda c: (costs[c], marks[c].tolist()))
        frequencies[parses[(marks[parses] != marks[best]).any(axis=1)]] = 0
    return replace(tableaux, frequencies=frequencies)


class _Search:
    def __init__(self, tableaux: Tableaux) -> None:
        self._tableaux, self._marks = tableaux, tableaux.violations
        self._most = np.ptp(self._marks, axis=0).tolist()
        self.parses: dict[int, Ints] = {}
        """For each input that has a winner, the candidates that count as it, fewest first."""
        self._rivals: dict[int, Ints] = {}
        sizes = np.bincount(tableaux.owners, tableaux.wins)
        for n in np.argsort(sizes, kind="stable").tolist():
            own = np.arange(*tableaux.starts[n : n + 2])
            if sizes[n]:
                self.parses[n], self._rivals[n] = own[tableaux.wins[own]], own[~tableaux.wins[own]]
        self._first: dict[int, Violations] = {}
        self._structures: dict[int, list[Violations]] = {}

    def costs(self, grammar: Grammar) -> Ints:
        """[candidates]: under the weights, or under one total order of the ranking."""
        grammar = grammar.in_order() if isinstance(grammar, Ranking) else grammar
        weights = next(grammar.evaluations(self._tableaux.constraints, self._most)).weights
        return margins(self._marks, weights)

    def structures(self, n: int) -> list[Violations]:
        if n not in self._structures:
            marks = self._marks[self.parses[n]]
            self._structures[n] = list(map(tuple, marks[unbounded(marks)].tolist()))
        return self._structures[n]

    def errors(self, grammar: Grammar) -> list[Error]:
        tableaux, costs, found = self._tableaux, self.costs(grammar), list[Error]()
        for n, parses in self.parses.items():
            if not len(rivals := self._rivals[n]):
                continue
            parse, loser = (some[costs[some].argmin()] for some in (parses, rivals))
            if costs[loser] <= costs[parse]:
                winner = self._first.setdefault(n, tuple(self._marks[parse].tolist()))
                pair = Pair(tableaux.inputs[n], tableaux.heard[parse], tableaux.outputs[loser])
                found.append(Error(n, pair, winner, tuple(self._marks[loser].tolist())))
                if len(found) == _ERRORS_A_ROUND:
                    break
        return found
