"""Weights that let through as little as the data allow.

Where a ranking fits, they imitate the one that Biased Constraint Demotion gives. Each stratum is a
power of ten, high enough that one violation outweighs nine of any constraint below, and two of all
of them together. No finite weights imitate a ranking on words of every length.

Elsewhere the linear program keeps faithfulness light, and the constraints that prefer no loser are
stacked on top of its answer in the same way.
"""

from collections.abc import Sequence

import numpy as np

from phonosolver.arrays import Bools, Ints, margins
from phonosolver.grammar import Ranking
from phonosolver.orderings import Ordering
from phonosolver.ranking.demotion import demote
from phonosolver.ranking.graph import RankingGraph
from phonosolver.ranking.placement import faithfulness_delay
from phonosolver.support import Support
from phonosolver.weights.inequalities import Infeasible, least_weights, rounded

_STEP = 10
_FAITHFULNESS_COST = 100
"""What a unit of faithfulness costs in the linear program, against 1 for markedness."""


def restrictive_weights(
    support: Support, orderings: Sequence[Ordering], rows: Ints
) -> list[int] | Infeasible:
    """Markedness as high as `rows` allow. They are the support's pairs and the orderings."""
    if strata := _biased_strata(support, orderings):
        return _stacked(rows, strata, [0] * rows.shape[1])
    left, unplaced = rows, ~support.is_faithfulness
    while (free := unplaced & ~(left < 0).any(axis=0)).any():
        strata.append(free)
        left, unplaced = left[~(left[:, free] > 0).any(axis=1)], unplaced & ~free
    return _above_the_least(rows, support.is_faithfulness, strata)


def conservative_weights(
    support: Support, orderings: Sequence[Ordering], rows: Ints
) -> list[int] | Infeasible:
    """The same, below markedness that prefers no loser and then faithfulness that prefers none."""
    faithful, free = support.is_faithfulness, np.asarray(~(rows < 0).any(axis=0))
    top = [free & ~faithful, free & faithful]
    rest = support.take(np.flatnonzero(~(support.differences[:, free] > 0).any(axis=1)))
    lower = [o for o in orderings if not free[support.constraints.index(o.higher)]]
    if strata := _biased_strata(rest, lower):
        return _stacked(rows, [*top, *(stratum & ~free for stratum in strata)], [0] * len(free))
    return _above_the_least(rows, faithful, top)


def _biased_strata(support: Support, orderings: Sequence[Ordering]) -> list[Bools]:
    """The strata of Biased Constraint Demotion, or none if there is no ranking."""
    graph = RankingGraph(support, orderings)
    if not (support.differences > 0).any(axis=1).all() or not graph.is_consistent():
        return []
    ranking = demote(graph, faithfulness_delay).grammar
    assert isinstance(ranking, Ranking)
    return [np.isin(support.constraints, stratum) for stratum in ranking.strata]


def _above_the_least(
    rows: Ints, faithful: Bools, strata: Sequence[Bools]
) -> list[int] | Infeasible:
    """The least faithfulness for the rows that `strata` do not settle, with those on top."""
    raised = np.any([np.zeros_like(faithful), *strata], axis=0)
    unsettled = np.flatnonzero(~(rows[:, raised] > 0).any(axis=1))
    answer = least_weights(rows[unsettled], np.where(faithful, _FAITHFULNESS_COST, 1).tolist())
    if isinstance(answer, Infeasible):
        return Infeasible(unsettled[answer.rows].tolist())
    weights = rounded(rows[unsettled], answer)
    return _stacked(rows, strata, [0 if high else w for w, high in zip(weights, raised)])


def _stacked(rows: Ints, strata: Sequence[Bools], weights: list[int]) -> list[int]:
    """Put strata, highest first, on top of `weights`, at powers of ten that their rows allow."""
    for stratum in reversed([stratum for stratum in strata if stratum.any()]):
        own = rows[(rows[:, stratum] > 0).any(axis=1)]
        needed = -int(margins(own, weights).min(initial=0))
        unit = 1
        while unit <= max((_STEP - 1) * max(weights), 2 * sum(weights), needed):
            unit *= _STEP
        weights = [unit if high else weight for weight, high in zip(weights, stratum)]
    return weights
