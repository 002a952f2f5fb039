"""The ranking graph: what a support demands of a ranking.

Its nodes are constraints and conditions. A condition has an edge from each of its W's and to each
of its L's, and says that *some* W dominates every L: an elementary ranking condition (Prince
2002) is a disjunction, not a set of edges. A fixed ranking is a condition with one W and one L.

A few thousand pairs can have a million edges. So demotion follows them as bit sets, all of a
constraint's edges in one step, and the networkx graph is built when it is asked for.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from phonosolver.arrays import Bools, Ints, distinct_rows, row_bytes
from phonosolver.conflict import Conflict, irreducible
from phonosolver.errors import unknown
from phonosolver.orderings import Ordering, ordering_rows
from phonosolver.support import Support

if TYPE_CHECKING:
    import networkx as nx

Conditions = int
"""A set of a graph's conditions: bit n stands for `rows[n]`."""


class RankingGraph:
    """The ranking conditions of a support, with fixed rankings.

    >>> support = Support.of(["A", "B", "C"], [[1, -1, 0], [0, 1, -1]])
    >>> graph = RankingGraph(support)
    >>> graph.must_dominate("A", "C"), graph.must_dominate("C", "A")
    (True, False)
    >>> [pair.input for pair in graph.because("A", "C").pairs]
    ['1', '2']
    >>> list(graph.hasse.edges)
    [('A', 'B'), ('B', 'C')]
    """

    def __init__(self, support: Support, orderings: Sequence[Ordering] = ()) -> None:
        self.support, self.orderings = support, tuple(orderings)
        fixed, rows = (
            ordering_rows(support.constraints, orderings),
            informative(support.differences),
        )
        self.rows: list[int] = [*rows.tolist(), *range(len(support), len(support) + len(fixed))]
        """Each condition's row in the support. The fixed rankings are numbered after the pairs."""
        self.marks = np.vstack([support.differences[rows], fixed])
        """[conditions, constraints]"""
        self.meets = dict(zip(support.constraints, _sets(self.marks > 0)))
        """For each constraint, the conditions that have it as a W."""
        self.blocked_by = dict(zip(support.constraints, _sets(self.marks < 0)))
        """For each constraint, the conditions that have it as an L."""
        self._held: dict[frozenset[str], list[str]] = {}

    @cached_property
    def graph(self) -> "nx.DiGraph[str | int]":
        """The networkx graph. A pair's node is its row, and a fixed ranking is a direct edge."""
        import networkx as nx

        graph: nx.DiGraph[str | int] = nx.DiGraph()
        graph.add_nodes_from(self.support.constraints)
        graph.add_edges_from(self.orderings)
        for row in self.rows[: len(self.rows) - len(self.orderings)]:
            winners, losers = self.support.preferring(row)
            graph.add_edges_from((name, row) for name in winners)
            graph.add_edges_from((row, name) for name in losers)
        return graph

    @cached_property
    def hasse(self) -> "nx.DiGraph[str]":
        """The transitive reduction of `must_dominate`, for a consistent graph."""
        import networkx as nx

        return nx.transitive_reduction(nx.DiGraph({c: self.held_below([c]) for c in self.meets}))

    def unranked(self) -> "Unranked":
        """The state before any constraint is placed."""
        return Unranked(self, self.support.constraints, (1 << len(self.rows)) - 1)

    def holding(self, held: Collection[str]) -> "Unranked":
        """Where demotion stops if it may not place the `held` constraints."""
        return self.unranked().exhausted(frozenset(held))

    def held_below(self, winners: Collection[str]) -> list[str]:
        """The constraints that one of `winners` dominates in every ranking that fits."""
        if (held := frozenset(winners)) not in self._held:
            self._held[held] = [name for name in self.holding(held).names if name not in held]
        return self._held[held]

    def is_consistent(self) -> bool:
        """Whether any ranking meets the conditions that have an L."""
        return not self.held_below(())

    def must_dominate(self, higher: str, lower: str) -> bool:
        """Whether `higher` dominates `lower` in every ranking that fits."""
        for name in (higher, lower):
            if name not in self.meets:
                raise unknown("constraint", name, self.support.constraints)
        return lower in self.held_below([higher])

    def because(self, higher: str, lower: str) -> Conflict | None:
        """The pairs and fixed rankings that put `higher` above `lower`, if any do."""
        return self._reason({higher}, {lower}) if self.must_dominate(higher, lower) else None

    def conflict(self) -> Conflict | None:
        """An irreducible set of pairs and fixed rankings that no ranking satisfies, if any."""
        hopeless = np.flatnonzero(~(self.support.differences > 0).any(axis=1))
        if len(hopeless):
            return Conflict(self.support.take(hopeless[:1]))
        return None if self.is_consistent() else self._reason(set(), set(self.meets))

    def _reason(self, held: set[str], stuck: set[str]) -> Conflict:
        """Conditions that keep one of `stuck` from being placed before `held`, none to spare."""
        start = self.holding(held)

        def suffice(conditions: list[int]) -> bool:
            fewer = replace(start, unmet=sum(1 << n for n in conditions))
            return not stuck.isdisjoint(fewer.exhausted(held).names)

        kept = irreducible([n for n in range(len(self.rows)) if start.unmet >> n & 1], suffice)
        conflict = Conflict.among(self.support, self.orderings, [self.rows[n] for n in kept])
        return replace(conflict, ranked=True)


@dataclass(frozen=True)
class Unranked:
    """The part of a ranking graph that is left while constraints are placed from the top."""

    graph: RankingGraph
    names: Sequence[str]
    unmet: Conditions

    def free(self, among: Iterable[str] | None = None) -> list[str]:
        """The unranked constraints, or those `among` some, that prefer no remaining loser."""
        blocked_by, unmet = self.graph.blocked_by, self.unmet
        return [c for c in (self.names if among is None else among) if not blocked_by[c] & unmet]

    def after(self, stratum: Collection[str]) -> "Unranked":
        """Rank these constraints next, which meets every condition that has one as a W."""
        unmet, placed = self.unmet, set(stratum)
        for name in placed:
            unmet &= ~self.graph.meets[name]
        return Unranked(self.graph, [name for name in self.names if name not in placed], unmet)

    def exhausted(self, held: Collection[str]) -> "Unranked":
        """Place constraints, other than the `held` ones, for as long as any is free."""
        meets, blocked_by = self.graph.meets, self.graph.blocked_by
        unmet, waiting = self.unmet, [name for name in self.names if name not in held]
        while True:
            blocked = []
            for name in waiting:
                if blocked_by[name] & unmet:
                    blocked.append(name)
                else:
                    unmet ^= unmet & meets[name]
            if len(blocked) == len(waiting):
                return Unranked(
                    self.graph, [*blocked, *(c for c in self.names if c in held)], unmet
                )
            waiting = blocked


def _sets(members: Bools) -> list[Conditions]:
    """Each column as a bit set."""
    packed = np.packbits(members.T, axis=1, bitorder="little")
    return [int.from_bytes(column, "little") for column in row_bytes(packed)]


def informative(differences: Ints) -> Ints:
    """The rows with an L that rows with fewer W's do not cover, those with fewest W's first.

    A row says nothing new if each of its L's is an L of a row whose W's are all among its own.
    """
    rows = np.flatnonzero((differences < 0).any(axis=1))
    signs = np.sign(differences[rows]).astype(np.int8)
    first = distinct_rows(signs)
    first = first[np.lexsort((-(signs[first] < 0).sum(axis=1), (signs[first] > 0).sum(axis=1)))]
    rows, winners, losers = rows[first], _bits(signs[first] > 0), _bits(signs[first] < 0)
    kept = []
    while len(rows):
        kept.append(rows[0])
        losers[~(winners[0] & ~winners).any(axis=1)] &= ~losers[0].copy()
        left = losers.any(axis=1)
        rows, winners, losers = rows[left], winners[left], losers[left]
    return np.array(kept, np.int64)


def _bits(members: Bools) -> Ints:
    padded = np.pad(members, ((0, 0), (0, -members.shape[1] % 64)))
    return np.packbits(padded, axis=1).view(np.int64)
