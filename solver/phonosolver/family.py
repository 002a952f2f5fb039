"""All the grammars that fit some data, asked one question at a time.

A *witness* for some rows is a grammar that prefers their winners and makes no error on the data.
The pairs in hand either refute the rows or suggest a grammar. If that makes errors, they join the
pairs, and the question is put again. Every answer is exact, so it does not depend on what was
asked before; earlier proofs and witnesses only make it quicker.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from phonosolver.arrays import Bools, Ints, signs, unbounded
from phonosolver.grammar import Grammar, Ranking, Weights
from phonosolver.loop import FindErrors
from phonosolver.orderings import Ordering, ordering_rows
from phonosolver.ranking.demotion import demote
from phonosolver.ranking.graph import RankingGraph
from phonosolver.ranking.placement import lowest
from phonosolver.support import Support

_LEANING = 100
"""Extreme weights are mixed with ordinary ones in about this proportion."""
_EXACT = 2**36
"""Sums of violations times weights up to this are exact in floating point."""


class Family(ABC):
    """The grammars that satisfy a support and orderings, and in which `errors` finds none."""

    def __init__(
        self, support: Support, orderings: Sequence[Ordering], errors: FindErrors | None = None
    ) -> None:
        self._names, self._errors = support.constraints, errors
        self.trials = 0
        """How many grammars have been tested on the data."""
        self._witnesses: list[Grammar] = []
        self._answers: dict[bytes, Grammar | None] = {}
        self._rows = np.zeros((0, len(self._names)), np.int64)
        self._narrow(np.vstack([support.differences, ordering_rows(self._names, orderings)]))

    def witness(self, rows: Ints) -> Grammar | None:
        """A grammar of the family that prefers the winner of every row, if there is one."""
        if (key := rows.tobytes()) not in self._answers:
            self._answers[key] = self._find(rows)
        return self._answers[key]

    def _find(self, rows: Ints) -> Grammar | None:
        if (serving := self._serving(rows)).any():
            return self._witnesses[int(serving.argmax())]
        while (grammar := self._suggest(rows)) is not None and not self._passes(grammar):
            pass
        return grammar

    def may_prefer(self, difference: Ints) -> bool:
        """Whether some grammar prefers a candidate whose violations exceed another's by this."""
        while (answer := self.recall(difference)) is None:
            if (grammar := self._lean(-difference)) is None:
                return False
            if self._passes(grammar):
                return True
        return answer

    def _passes(self, grammar: Grammar) -> bool:
        self.trials += 1
        if errors := self._errors(grammar) if self._errors else ():
            rows = np.array([np.subtract(error.loser, error.winner) for error in errors])
            assert not grammar.prefers_winner(self._names, rows).all(), "these are no errors"
            self._narrow(rows)
        else:
            self._admit(grammar)
        return not errors

    def _narrow(self, rows: Ints) -> None:
        """Take more pairs in hand."""
        rows = np.vstack([self._rows, rows[(rows < 0).any(axis=1) | ~rows.any(axis=1)]])
        self._rows = rows[unbounded(rows)]

    def _admit(self, grammar: Grammar) -> None:
        """Remember a grammar that fits the data."""
        self._witnesses.append(grammar)

    @abstractmethod
    def _serving(self, rows: Ints) -> Bools:
        """[witnesses]: whether each prefers the winner of every row."""

    @abstractmethod
    def recall(self, difference: Ints) -> bool | None:
        """What `may_prefer` would say, if earlier answers tell."""

    @abstractmethod
    def _suggest(self, rows: Ints) -> Grammar | None:
        """A grammar for these rows and the pairs in hand, if there is one."""

    @abstractmethod
    def _lean(self, row: Ints) -> Grammar | None:
        """The same for one row, but as extreme as can be, so that it serves for many others."""


class Rankings(Family):
    """A family of rankings."""

    def __init__(
        self, support: Support, orderings: Sequence[Ordering], errors: FindErrors | None = None
    ) -> None:
        super().__init__(support, orderings, errors)
        self._levels = np.zeros((len(self._names), 0), np.int64)
        """[constraints, witnesses]: each constraint's stratum."""

    @classmethod
    def refining(cls, ranking: Ranking, support: Support) -> "Rankings":
        """The total orders that keep each stratum above the next."""
        steps = zip(ranking.strata, ranking.strata[1:])
        family = cls(support, [Ordering(a, b) for high, low in steps for a in high for b in low])
        family._admit(ranking)
        return family

    def _narrow(self, rows: Ints) -> None:
        super()._narrow(rows)
        self._graph = RankingGraph(Support.of(self._names, self._rows))
        self._is_empty = not (self._rows.any(axis=1).all() and self._graph.is_consistent())

    def _admit(self, grammar: Grammar) -> None:
        assert isinstance(grammar, Ranking)
        super()._admit(grammar)
        level = {name: n for n, stratum in enumerate(grammar.strata) for name in stratum}
        self._levels = np.column_stack([self._levels, [level[name] for name in self._names]])

    def _serving(self, rows: Ints) -> Bools:
        winners, losers = (
            np.where(side[:, :, None], self._levels, len(self._names)).min(axis=1)
            for side in (rows > 0, rows < 0)
        )
        return np.asarray((winners < losers).all(axis=0))

    def recall(self, difference: Ints) -> bool | None:
        winners, losers = self._levels[difference < 0], self._levels[difference > 0]
        bottom = len(difference)
        shown = winners.min(axis=0, initial=bottom + 1) <= losers.min(axis=0, initial=bottom)
        return True if shown.any() else None

    def _suggest(self, rows: Ints) -> Grammar | None:
        rows = np.vstack([self._rows, rows])
        graph = RankingGraph(Support.of(self._names, rows))
        fits = (rows > 0).any(axis=1).all() and graph.is_consistent()
        return demote(graph).grammar if fits else None

    def _lean(self, row: Ints) -> Grammar | None:
        winners, losers = (
            [c for c, n in zip(self._names, side) if n] for side in (row > 0, row < 0)
        )
        if self._is_empty or set(winners) <= set(self._graph.held_below(losers)):
            return None
        return demote(self._graph, lowest(*losers)).grammar


class Weightings(Family):
    """A family of positive weights."""

    def __init__(
        self, support: Support, orderings: Sequence[Ordering], errors: FindErrors | None = None
    ) -> None:
        self._refuted = np.zeros((len(support.constraints), 0), np.int16)
        """[constraints, rows]: no grammar satisfies a row that is nowhere above one of these."""
        self._weights = np.zeros((0, len(support.constraints)))
        """[witnesses, constraints]"""
        super().__init__(support, orderings, errors)

    def _narrow(self, rows: Ints) -> None:
        super()._narrow(rows)
        self._inside: list[int] | None = None
        self._refute(-rows)

    def _refute(self, rows: Ints) -> None:
        for row in rows.clip(max=2**15 - 1).astype(np.int16)[:, :, None]:
            wider = (self._refuted > row).any(axis=0)
            self._refuted = np.hstack([self._refuted.compress(wider, axis=1), row])

    def _admit(self, grammar: Grammar) -> None:
        assert isinstance(grammar, Weights)
        if max(weights := grammar.whole(self._names)) < _EXACT:
            super()._admit(grammar)
            self._weights = np.vstack([self._weights, weights])

    def _serving(self, rows: Ints) -> Bools:
        return np.asarray((self._weights @ rows.T > 0).all(axis=1))

    def recall(self, difference: Ints) -> bool | None:
        if (self._weights @ difference).min(initial=0) < 0:
            return True
        refuted = (-difference.astype(np.int16)[:, None] <= self._refuted).all(axis=0).any()
        return False if refuted else None

    def _suggest(self, rows: Ints) -> Weights | None:
        from phonosolver.weights.inequalities import Infeasible, some_weights

        weights = some_weights(np.vstack([self._rows, rows]))
        return None if isinstance(weights, Infeasible) else Weights(dict(zip(self._names, weights)))

    def _lean(self, row: Ints) -> Grammar | None:
        from phonosolver.weights.inequalities import Refuted, extreme_weights

        found = extreme_weights(self._rows, row)
        if isinstance(found, Refuted):
            self._refute(found.row[None])
            return None
        if self._inside is None and (inside := self._suggest(self._rows[:0])):
            self._inside = inside.whole(self._names)
        if found is None or self._inside is None:
            return self._suggest(row[None])
        # The extreme weights lie on the region's rim, so a little of an inner point is mixed in.
        parts = _LEANING * max(self._inside) // max(found) + 1
        weights = [parts * far + near for far, near in zip(found, self._inside)]
        if signs(row[None], weights)[0] <= 0:
            return self._suggest(row[None])
        return Weights(dict(zip(self._names, weights)))
