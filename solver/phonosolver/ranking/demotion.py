"""Constraint demotion: one loop on the ranking graph, with its bias as an argument."""

from collections.abc import Sequence

from phonosolver.backend import Point, Solution
from phonosolver.errors import unknown
from phonosolver.grammar import Ranking
from phonosolver.orderings import Ordering
from phonosolver.ranking.biases import Bias, Choice, faithfulness_delay, unbiased
from phonosolver.ranking.graph import RankingGraph
from phonosolver.support import Support

BIASES: dict[str, Bias] = {"rcd": unbiased, "bcd": faithfulness_delay}


def demote(graph: RankingGraph, bias: Bias = unbiased) -> Solution:
    """Fill strata from the top with the free constraints that `bias` picks.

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
        stratum = bias(choice)
        choice.unranked = choice.unranked.after(stratum)
        marks = choice.remaining[:, [names.index(name) for name in stratum]]
        choice.remaining = choice.remaining[~(marks > 0).any(axis=1)]
        strata.append(tuple(stratum))
    return Solution(Ranking(tuple(strata)), notes=tuple(choice.notes))


class Demotion:
    """Demotion as a backend. `bias` is "rcd", "bcd" or a function like those in `biases`."""

    def __init__(self, bias: str | Bias = "bcd") -> None:
        if isinstance(bias, str) and bias not in BIASES:
            raise unknown("bias", bias, BIASES)
        self.name = bias if isinstance(bias, str) else "demotion"
        self.bias = BIASES[bias] if isinstance(bias, str) else bias

    def solve(
        self,
        support: Support,
        orderings: Sequence[Ordering] = (),
        *,
        point: Point = Point.MINIMAL,
        seed: int = 0,
    ) -> Solution:
        """The strata, or an irreducible conflict. The bias takes the place of `point`."""
        return demote(RankingGraph(support, orderings), self.bias)
