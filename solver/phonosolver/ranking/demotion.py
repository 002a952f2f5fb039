"""Constraint demotion: one loop on the ranking graph, for RCD, BCD and LFCD."""

from collections.abc import Sequence

from phonosolver.backend import Point, Solution
from phonosolver.errors import unknown
from phonosolver.grammar import Ranking
from phonosolver.orderings import Ordering
from phonosolver.ranking.graph import RankingGraph
from phonosolver.ranking.placement import (
    Choice,
    Placement,
    faithfulness_delay,
    low_faithfulness,
    unbiased,
)
from phonosolver.support import Support

ALGORITHMS: dict[str, Placement] = {
    "rcd": unbiased,
    "bcd": faithfulness_delay,
    "lfcd": low_faithfulness,
}


def demote(graph: RankingGraph, algorithm: Placement = unbiased) -> Solution:
    """Fill strata from the top with the free constraints that `algorithm` picks.

    >>> support = Support.of(["Max", "Dep", "*Coda"], [[-1, 0, 1]], faithfulness=["Max", "Dep"])
    >>> print(demote(RankingGraph(support)).grammar)
    Dep, *Coda ≫ Max
    >>> print(demote(RankingGraph(support), faithfulness_delay).grammar)
    *Coda ≫ Max, Dep
    """
    if conflict := graph.conflict():
        return Solution(conflict=conflict)
    names = graph.support.constraints
    choice = Choice(graph.support, graph.unranked(), graph.orderings, graph.support.differences)
    strata = []
    while choice.unranked.names:
        stratum = algorithm(choice)
        choice.unranked = choice.unranked.after(stratum)
        marks = choice.remaining[:, [names.index(name) for name in stratum]]
        choice.remaining = choice.remaining[~(marks > 0).any(axis=1)]
        strata.append(tuple(stratum))
    return Solution(Ranking(tuple(strata)), notes=tuple(choice.notes))


class Demotion:
    """Demotion as a backend. `algorithm` is a name, or a function as in `placement`."""

    ranks = True

    def __init__(self, algorithm: str | Placement = "bcd") -> None:
        if isinstance(algorithm, str) and algorithm not in ALGORITHMS:
            raise unknown("algorithm", algorithm, ALGORITHMS)
        self.name = algorithm if isinstance(algorithm, str) else "demotion"
        self.algorithm = ALGORITHMS[algorithm] if isinstance(algorithm, str) else algorithm

    def solve(
        self,
        support: Support,
        orderings: Sequence[Ordering] = (),
        *,
        point: Point = Point.MINIMAL,
        seed: int = 0,
    ) -> Solution:
        """The strata, or an irreducible conflict. The algorithm takes the place of `point`."""
        return demote(RankingGraph(support, orderings), self.algorithm)
