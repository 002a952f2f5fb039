"""Harmonic Grammar by linear programming (Potts et al. 2010), the default backend."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from phonosolver.arrays import Bools, Ints, distinct_rows, margins
from phonosolver.backend import Point, Solution
from phonosolver.conflict import Conflict, irreducible
from phonosolver.grammar import Weights, whole_numbers
from phonosolver.orderings import Ordering, ordering_rows, top_down
from phonosolver.support import Support
from phonosolver.weights.inequalities import (
    Infeasible,
    least_weights,
    least_whole_weights,
    some_weights,
)
from phonosolver.weights.sampler import on_grid
from phonosolver.weights.walk import typical_weights

_FAITHFULNESS_COST = 100
"""What a unit of faithfulness costs in a restrictive grammar, against 1 for markedness."""
_NOT_LEAST = "These whole numbers fit, but they are too large for the least to be found."


@dataclass(frozen=True)
class LinearProgram:
    """Weights that fit, or an irreducible proof that there are none. It never gives up.

    Pairs and orderings are both linear inequalities on the weights.

    >>> support = Support.of(["*Coda", "Max"], [[1, -1]], [("pat", "pa", "pat")])
    >>> LinearProgram().solve(support).grammar
    Weights({'*Coda': 2, 'Max': 1})
    >>> print(LinearProgram().solve(support, [Ordering("Max", "*Coda")]).conflict)
    /pat/: [pa] over [pat] needs *Coda above Max.
    The fixed orderings require Max > *Coda.
    """

    name = "lp"

    def solve(
        self,
        support: Support,
        orderings: Sequence[Ordering] = (),
        *,
        point: Point = Point.MINIMAL,
        seed: int = 0,
    ) -> Solution:
        """Solve for the kind of point that is asked for."""
        names = support.constraints
        rows = support.differences
        if orderings:
            rows = np.vstack([rows, ordering_rows(names, orderings)])
        if point in (Point.RESTRICTIVE, Point.CONSERVATIVE):
            faithful = support.is_faithfulness
            tiers = [faithful, ~faithful] if point == Point.CONSERVATIVE else [~faithful]
            answer = _restrictive(rows, faithful, tiers)
        else:
            answer = least_weights(rows)
        if isinstance(answer, Infeasible):
            core = irreducible(
                answer.rows, lambda kept: isinstance(some_weights(rows[kept]), Infeasible)
            )
            return Solution(conflict=Conflict.among(support, orderings, core))
        if point == Point.WHOLE and any(weight.denominator > 1 for weight in answer):
            least = least_whole_weights(rows)
            weights = Weights(dict(zip(names, least or _rounded(rows, answer))))
            return Solution(weights, notes=() if least else (_NOT_LEAST,))
        if point == Point.TYPICAL:
            start, above = np.array(answer, float), top_down(names, orderings)
            typical = on_grid(names, typical_weights(rows[distinct_rows(rows)], start, above, seed))
            # Rounding can leave a region so thin that only huge weights lie in it.
            if min(typical.values()) > 0 and typical.prefers_winner(names, rows).all():
                return Solution(typical)
        return Solution(Weights(dict(zip(names, answer))))


def _restrictive(
    rows: Ints, is_faithfulness: Bools, tiers: list[Bools]
) -> list[Fraction] | Infeasible:
    """Whole numbers: the least faithfulness, below the constraints that prefer no loser.

    Those that do so in each of the `tiers` are raised above all before them.
    """
    undominated = [tier & ~(rows < 0).any(axis=0) for tier in tiers]
    raised = np.any(undominated, axis=0)
    unsettled = np.flatnonzero(~(rows[:, raised] > 0).any(axis=1))
    answer = least_weights(
        rows[unsettled], np.where(is_faithfulness, _FAITHFULNESS_COST, 1).tolist()
    )
    if isinstance(answer, Infeasible):
        return Infeasible(unsettled[answer.rows].tolist())
    weights = [0 if high else w for w, high in zip(_rounded(rows[unsettled], answer), raised)]
    step = 1 + max(sum(weights), -int(margins(rows, weights).min(initial=0)))
    for level, tier in enumerate(undominated):
        weights = [step * 3**level if high else w for w, high in zip(weights, tier)]
    return list(map(Fraction, weights))


def _rounded(rows: Ints, weights: list[Fraction]) -> list[int]:
    """Small whole numbers in nearly the same proportions that satisfy the same rows."""
    for scale in range(1, 13):
        rounded = [round(w * scale) for w in weights]
        if (margins(rows, rounded) > 0).all():
            return rounded
    return whole_numbers(weights)
