"""The skeletal basis (Brasoveanu & Prince 2011), by entailment tests in polynomial time.

Fusional reduction gives the same arguments but is exponential. "Some W dominates l" is entailed
exactly when demotion can never place l while those W's are held back.
"""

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
    support = graph.support
    rules: list[tuple[tuple[str, ...], str, Pair | None]] = [
        ((winner,), loser, None) for winner, loser in graph.orderings
    ]
    for row in graph.rows:
        winners, losers = support.preferring(row)
        rules += [(winners, loser, support.pairs[row]) for loser in losers]

    # Keep the rules that earlier ones do not entail, which makes every later test cheap.
    small = RankingGraph(support.take([]))
    kept = {}
    for n, (winners, loser, pair) in enumerate(sorted(rules, key=lambda r: (len(r[0]), not r[2]))):
        if loser not in small.held_below(winners):
            small.add(n, winners, [loser])
            kept[n] = winners, loser, pair
    # Shrink each set of winners for as long as the rule stays entailed.
    for n, (winners, loser, pair) in kept.items():
        for name in winners:
            if loser in small.held_below(fewer := tuple(w for w in winners if w != name)):
                winners = fewer
        kept[n] = winners, loser, pair
    for n, (winners, loser, _) in kept.items():
        small.add(n, winners, [loser])
    # Drop the rules that the others entail, and group the rest by their winners.
    grouped: dict[tuple[str, ...], dict[str, Pair | None]] = {}
    for n, (winners, loser, pair) in reversed(kept.items()):
        small.remove(n)
        if loser not in small.held_below(winners):
            small.add(n, winners, [loser])
            grouped.setdefault(winners, {})[loser] = pair
    column = support.constraints.index
    basis = []
    for winners in sorted(grouped, key=lambda names: list(map(column, names))):
        losers = tuple(sorted(grouped[winners], key=column))
        basis.append(Argument(winners, losers, tuple(map(grouped[winners].get, losers))))
    return basis


def dispensable(graph: RankingGraph) -> list[str]:
    """The constraints of a consistent graph that could each be left out, one at a time."""
    prefers = graph.support.differences > 0
    alone = prefers[np.count_nonzero(prefers, axis=1) == 1].any(axis=0)
    names = graph.support.constraints
    return [name for name, needed in zip(names, alone) if not (needed or graph.held_below([name]))]
