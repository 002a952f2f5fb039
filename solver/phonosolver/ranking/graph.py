"""The ranking graph: what a support demands of a ranking.

Its nodes are constraints and conditions. A condition has an edge from each of its W's and to each
of its L's, and says that *some* W dominates every L: an elementary ranking condition (Prince
2002) is a disjunction, not a set of edges. A fixed ranking is an edge between two constraints.
"""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from dataclasses import replace
from typing import Self

import networkx as nx
import numpy as np

from phonosolver.arrays import Ints, distinct_rows
from phonosolver.conflict import Conflict, irreducible
from phonosolver.errors import unknown
from phonosolver.orderings import Ordering, ordering_rows
from phonosolver.support import Support

Node = str | int
"""A constraint's name, or a condition's row in the support."""


class RankingGraph:
    """The ranking conditions of a support, with fixed rankings, as a networkx `graph`.

    >>> support = Support.of(["A", "B", "C"], [[1, -1, 0], [0, 1, -1]])
    >>> graph = RankingGraph(support)
    >>> graph.must_dominate("A", "C"), graph.must_dominate("C", "A")
    (True, False)
    >>> [pair.input for pair in graph.because("A", "C").pairs]
    ['1', '2']
    """

    def __init__(self, support: Support, orderings: Sequence[Ordering] = ()) -> None:
        ordering_rows(support.constraints, orderings)
        self.support, self.orderings = support, tuple(orderings)
        self.graph: nx.DiGraph[Node] = nx.DiGraph()
        self.graph.add_nodes_from(support.constraints)
        self.graph.add_edges_from(orderings)
        self._held: dict[frozenset[str], list[str]] = {}
        self.rows: list[int] = informative(support.differences).tolist()
        for row in self.rows:
            self.add(row, *support.preferring(row))

    def add(self, condition: int, winners: Iterable[str], losers: Iterable[str]) -> None:
        """Require that one of `winners` dominate all of `losers`."""
        self.remove(condition)
        self.graph.add_node(condition)
        self.graph.add_edges_from((name, condition) for name in winners)
        self.graph.add_edges_from((condition, name) for name in losers)

    def remove(self, condition: int) -> None:
        """Lift a condition, if the graph has it."""
        self.graph.remove_nodes_from([condition])
        self._held.clear()

    def held_below(self, winners: Collection[str]) -> list[str]:
        """The constraints that one of `winners` dominates in every ranking that fits.

        They are those that demotion can never place while `winners` are held back.
        """
        if (held := frozenset(winners)) not in self._held:
            self._held[held] = [c for c in self._without(held).blockers if c not in held]
        return self._held[held]

    def is_consistent(self) -> bool:
        """Whether any ranking meets the conditions that have an L."""
        return not self.held_below(())

    def must_dominate(self, higher: str, lower: str) -> bool:
        """Whether `higher` dominates `lower` in every ranking that fits."""
        for name in (higher, lower):
            if name not in self.support.constraints:
                raise unknown("constraint", name, self.support.constraints)
        return lower in self.held_below([higher])

    def because(self, higher: str, lower: str) -> Conflict | None:
        """The pairs and fixed rankings that put `higher` above `lower`, if any do."""
        if not self.must_dominate(higher, lower):
            return None
        rows = irreducible(
            self._demands([higher]), lambda kept: self._only(kept).must_dominate(higher, lower)
        )
        return self._part(rows)

    def conflict(self) -> Conflict | None:
        """An irreducible set of pairs and fixed rankings that no ranking satisfies, if any."""
        hopeless = np.flatnonzero(~(self.support.differences > 0).any(axis=1))
        if len(hopeless):
            return Conflict(self.support.take(hopeless[:1]))
        if self.is_consistent():
            return None
        rows = irreducible(self._demands(()), lambda kept: not self._only(kept).is_consistent())
        return self._part(rows)

    def _demands(self, held: Collection[str]) -> list[int]:
        """The conditions that stay unmet while `held` are unranked, and the fixed rankings."""
        met = self._without(held).met
        unmet = [row for row in self.rows if row not in met]
        return unmet + list(range(len(self.support), len(self.support) + len(self.orderings)))

    def _without(self, held: Collection[str]) -> "Unranked":
        state = Unranked(self)
        state.place_all(c for c in self.support.constraints if c not in held)
        return state

    def _part(self, rows: Sequence[int]) -> Conflict:
        return replace(Conflict.among(self.support, self.orderings, rows), ranked=True)

    def _only(self, rows: Sequence[int]) -> "RankingGraph":
        part = self._part(rows)
        return RankingGraph(part.support, part.orderings)


class Unranked:
    """The part of a ranking graph that is left while constraints are placed from the top."""

    def __init__(self, ranking_graph: RankingGraph) -> None:
        graph = ranking_graph.graph
        self._below = dict(graph.adjacency())
        self.met: set[int] = set()
        self.blockers = {str(c): n for c, n in graph.in_degree(ranking_graph.support.constraints)}
        """For each unranked constraint, the unmet conditions and fixed rankings above it."""

    def free(self) -> list[str]:
        """The unranked constraints that prefer no remaining loser."""
        return [name for name, blockers in self.blockers.items() if not blockers]

    def place(self, names: Iterable[str]) -> None:
        """Rank these constraints next, which meets every condition that has one as a W."""
        for name in names:
            del self.blockers[name]
            for node in self._below[name]:
                if isinstance(node, str):
                    self.blockers[node] -= 1
                elif node not in self.met:
                    self.met.add(node)
                    for loser in self._below[node]:
                        self.blockers[str(loser)] -= 1

    def place_all(self, allowed: Iterable[str]) -> int:
        """Place allowed constraints for as long as any is free, and count them."""
        names, before = set(allowed), len(self.blockers)
        while free := [name for name in self.free() if name in names]:
            self.place(free)
        return before - len(self.blockers)

    def after(self, names: Iterable[str]) -> Self:
        """A copy in which these constraints have been placed."""
        other = copy(self)
        other.met, other.blockers = set(self.met), dict(self.blockers)
        other.place(names)
        return other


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


def _bits(members: np.ndarray) -> Ints:
    padded = np.pad(members, ((0, 0), (0, -members.shape[1] % 64)))
    return np.packbits(padded, axis=1).view(np.int64)
