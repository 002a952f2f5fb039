"""The skeletal basis (Brasoveanu & Prince 2011), with one run of demotion for each condition.

Fusional reduction gives the same arguments but is exponential. Here a condition's W's are held
back, and demotion places all that it can. The W's that are then free make an argument's left side.
An L belongs on its right if placing any one of them would free it, so that no chain of other
arguments leads to it.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phonosolver.ranking.graph import RankingGraph
from phonosolver.support import Pair


class Argument(NamedTuple):
    """One of the `winners` dominates all the `losers`.

    For each loser, `pairs` has a pair that supports this, or None if it is a fixed ranking.
    """

    winners: tuple[str, ...]
    losers: tuple[str, ...]
    pairs: tuple[Pair | None, ...]

    def __str__(self) -> str:
        return f"{' or '.join(self.winners)} ≫ {', '.join(self.losers)}"


def skeletal_basis(graph: RankingGraph) -> list[Argument]:
    """Arguments that admit exactly the rankings that a consistent graph admits, none redundant.

    >>> from phonosolver.support import Support
    >>> support = Support.of("ABC", [[1, -1, 0], [1, 1, -1], [0, 1, -1]])
    >>> [str(argument) for argument in skeletal_basis(RankingGraph(support))]
    ['A ≫ B', 'B ≫ C']
    """
    support, names = graph.support, np.array(graph.support.constraints, object)
    grouped: dict[tuple[str, ...], dict[str, Pair | None]] = {}
    for row, marks in zip(graph.rows, graph.marks):
        stuck = graph.holding(held := names[marks > 0].tolist())
        winners, met_by_each = tuple(stuck.free(held)), stuck.unmet
        for name in winners:
            met_by_each &= graph.meets[name]
        for loser in replace(stuck, unmet=stuck.unmet ^ met_by_each).free(names[marks < 0]):
            pair = support.pairs[row] if row < len(support) else None
            grouped.setdefault(winners, {}).setdefault(loser, pair)
    column = {name: n for n, name in enumerate(support.constraints)}.__getitem__
    basis = []
    for winners in sorted(grouped, key=lambda winners: list(map(column, winners))):
        losers = tuple(sorted(grouped[winners], key=column))
        basis.append(Argument(winners, losers, tuple(map(grouped[winners].get, losers))))
    return basis


def dispensable(graph: RankingGraph) -> list[str]:
    """The constraints of a consistent graph that could each be left out, one at a time."""
    prefers = graph.support.differences > 0
    alone = prefers[np.count_nonzero(prefers, axis=1) == 1].any(axis=0)
    names = graph.support.constraints
    return [name for name, needed in zip(names, alone) if not (needed or graph.held_below([name]))]
