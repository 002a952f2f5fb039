"""What the data leave open: the outputs of other grammars that fit the same data.

For each challenger of an input's known outputs, ask for a grammar that fits the data and prefers
it to all of them. Such a grammar is a witness, and whatever it gives is an alternative. So every
alternative is proved. Challengers are sought a few edits from the known outputs and from the
faithful candidate, so an output that needs many changes at once can be missed.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from phonolearn.learners.analysis import Analysis
from phonolearn.learners.contests import Contest
from phonolearn.phonology.candidates import Candidate, Underlying
from phonolearn.phonology.inventory import Form
from phonosolver.arrays import Ints
from phonosolver.backend import Point, get_backend
from phonosolver.grammar import Grammar, Ranking
from phonosolver.loop import error_driven
from phonosolver.orderings import ordering_rows
from phonosolver.progress import announce
from phonosolver.support import Pair, Support

MOST_ALTERNATIVES = 30


class Witnesses:
    """The outputs that fitting grammars give for some inputs, each with such a grammar."""

    def __init__(self, analysis: Analysis, contest: Contest, forms: Sequence[Underlying]) -> None:
        assert analysis.grammar is not None
        self._contest, self._forms, self._support = contest, forms, analysis.support
        self._violations = lru_cache(maxsize=1)(contest.phonology.violations)
        self._ranked = isinstance(analysis.grammar, Ranking)
        self._orderings = analysis.phonology.orderings
        self._fixed = ordering_rows(self._support.constraints, self._orderings)
        # No fitting grammar satisfies a row that is nowhere above one of these.
        self._refuted = -np.vstack([self._support.differences, self._fixed])
        self.outputs: list[dict[Form, tuple[Candidate, Grammar]]] = [{} for _ in forms]
        self.trials = 0
        """How many grammars have been tried against all the data."""
        self._record(analysis.grammar)

    def explore(self, n: int) -> None:
        """Find the alternatives for input `n`."""
        outputs, done = self.outputs[n], 0
        while done < len(outputs) <= MOST_ALTERNATIVES:
            winner, grammar = list(outputs.values())[done]
            for marks in self._contest.challengers(grammar, winner, thorough=not done):
                while len(outputs) <= MOST_ALTERNATIVES and self._displaces(n, marks):
                    pass
            done += 1

    def undecided(self, n: int) -> bool:
        """Whether input `n` has a second output, by a quicker search than `explore`."""
        announce("Looking for what the data leave open", n, len(self._forms))
        (winner, grammar), *others = self.outputs[n].values()
        challengers = () if others else self._contest.challengers(grammar, winner, thorough=False)
        return bool(others) or any(self._displaces(n, marks) for marks in challengers)

    def _displaces(self, n: int, marks: Ints) -> bool:
        """Whether input `n` gains an output from a grammar that prefers these violations."""
        known = tuple(candidate for candidate, _ in self.outputs[n].values())
        rows = self._violations(known) - marks
        if not self._is_possible(rows):
            return False
        self.trials += 1
        wishes = self._support.plus(rows, [Pair("", "", "")] * len(rows))
        backend, errors = get_backend("bcd" if self._ranked else "lp"), self._contest.errors
        learned = error_driven(backend, wishes, errors, self._orderings, point=Point.CONSERVATIVE)
        new = learned.support.take(np.arange(len(wishes), len(learned.support)))
        self._support = self._support.plus(new.differences, new.pairs)
        if learned.solution.grammar is not None:
            self._record(learned.solution.grammar)
        return len(self.outputs[n]) > len(known)

    def _is_possible(self, rows: Ints) -> bool:
        """Whether the pairs in hand allow a grammar that also satisfies `rows`."""
        if not (rows > 0).any(axis=1).all():
            return False
        if any((row <= self._refuted).all(axis=1).any() for row in rows):
            return False
        together = np.vstack([self._support.differences, self._fixed, rows])
        if _consistent(Support.of(self._support.constraints, together), self._ranked):
            return True
        if len(rows) == 1:
            self._refuted = np.vstack([self._refuted, rows])
        return False

    def _record(self, grammar: Grammar) -> None:
        for outputs, found in zip(self.outputs, self._contest.optima(grammar, self._forms)):
            for candidate in found:
                outputs.setdefault(candidate.output, (candidate, grammar))


def _consistent(support: Support, ranked: bool) -> bool:
    """Whether a grammar exists, without the cost of explaining why not."""
    if ranked:
        from phonosolver.ranking.graph import RankingGraph

        return RankingGraph(support).is_consistent()
    from phonosolver.weights.inequalities import Infeasible, some_weights

    return not isinstance(some_weights(support.differences), Infeasible)
