"""Harmonic Grammar by linear programming (Potts et al. 2010), the default backend."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from phonosolver.arrays import distinct_rows
from phonosolver.backend import Point, Solution
from phonosolver.conflict import Conflict, irreducible
from phonosolver.grammar import Weights
from phonosolver.orderings import Ordering, ordering_rows, top_down
from phonosolver.support import Support
from phonosolver.threads import one_thread
from phonosolver.weights.inequalities import (
    Infeasible,
    least_weights,
    least_whole_weights,
    rounded,
    some_weights,
)
from phonosolver.weights.restrictive import conservative_weights, restrictive_weights
from phonosolver.weights.sampler import Sampler, on_grid
from phonosolver.weights.walk import typical_weights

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

    point: Point | None = None
    """The kind of point that it gives whatever is asked for, if any."""

    @property
    def name(self) -> str:
        """Its name among the backends."""
        return {None: "lp", Point.MINIMAL: "least"}.get(self.point, str(self.point))

    @one_thread()
    def solve(
        self,
        support: Support,
        orderings: Sequence[Ordering] = (),
        *,
        point: Point = Point.MINIMAL,
        seed: int = 0,
    ) -> Solution:
        """Solve for the kind of point that is asked for."""
        names, point = support.constraints, self.point or point
        rows = support.differences
        if orderings:
            rows = np.vstack([rows, ordering_rows(names, orderings)])
        answer: Sequence[Fraction | int] | Infeasible
        if point == Point.RESTRICTIVE:
            answer = restrictive_weights(support, orderings, rows)
        elif point == Point.CONSERVATIVE:
            answer = conservative_weights(support, orderings, rows)
        else:
            answer = least_weights(rows)
        if isinstance(answer, Infeasible):
            core = irreducible(
                answer.rows, lambda kept: isinstance(some_weights(rows[kept]), Infeasible)
            )
            return Solution(conflict=Conflict.among(support, orderings, core))
        if point == Point.WHOLE and any(weight.denominator > 1 for weight in answer):
            least = least_whole_weights(rows)
            weights = Weights(dict(zip(names, least or rounded(rows, answer))))
            return Solution(weights, notes=() if least else (_NOT_LEAST,))
        if point == Point.TYPICAL:
            # A draw is exactly typical. The walk only nears that, but it works in a narrow region.
            if drawn := Sampler().solve(support, orderings, seed=seed).grammar:
                return Solution(drawn)
            start, above = np.array(answer, float), top_down(names, orderings)
            typical = on_grid(names, typical_weights(rows[distinct_rows(rows)], start, above, seed))
            # Rounding can leave a region so thin that only huge weights lie in it.
            if min(typical.values()) > 0 and typical.prefers_winner(names, rows).all():
                return Solution(typical)
        return Solution(Weights(dict(zip(names, answer))))
