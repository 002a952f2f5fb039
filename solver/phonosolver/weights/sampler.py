"""Driscoll's rejection sampler (sections 2.3 and 2.6), the reference backend.

It departs from the paper in two ways that leave the distribution alone: weights are drawn in
batches, and on a grid of 1e-12 so that sums of them are exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from phonosolver.arrays import Floats, distinct_rows
from phonosolver.backend import Point, Solution
from phonosolver.errors import PhonoError
from phonosolver.grammar import Weights
from phonosolver.orderings import Ordering, ordering_rows, top_down
from phonosolver.support import Support
from phonosolver.threads import one_thread

HEAVIEST = 5
_GRID = 10**12
_FIRST_BATCH, _LARGEST_BATCH, _ROWS_AT_ONCE = 256, 8192, 16


@dataclass(frozen=True)
class Sampler:
    """Draw weights uniformly from 0 to 5 until some pick every winner.

    A constraint that is ordered below others is drawn after them, between 0 and the least of
    their weights. Running out of attempts proves nothing, so it is `gave_up`.

    >>> support = Support.of(["*Coda", "Max"], [[1, -1]])
    >>> weights = Sampler().solve(support).grammar
    >>> weights["*Coda"] > weights["Max"]
    True
    """

    attempts: int = 50_000
    name = "sampler"

    def __post_init__(self) -> None:
        if self.attempts < 1:
            raise PhonoError("the sampler needs at least one attempt")

    @one_thread()
    def solve(
        self,
        support: Support,
        orderings: Sequence[Ordering] = (),
        *,
        point: Point = Point.MINIMAL,
        seed: int = 0,
    ) -> Solution:
        """The first draw that fits. It is always a typical point, whatever `point` asks."""
        names = support.constraints
        above = top_down(names, orderings)
        rows = support.differences[distinct_rows(support.differences)]
        demands = np.vstack([rows, ordering_rows(names, orderings), np.eye(len(names), dtype=int)])
        # A pair with no L holds under any positive weights, unless it has no W either.
        tests = rows[(rows < 0).any(axis=1) | ~rows.any(axis=1)].astype(float)
        random = np.random.default_rng(seed)
        left, batch = self.attempts, _FIRST_BATCH
        while left:
            draws = _draw(random, min(batch, left), len(names), above)
            left, batch = left - draws.shape[1], min(batch * 4, _LARGEST_BATCH)
            for start in range(0, len(tests), _ROWS_AT_ONCE):
                draws = draws[:, (tests[start : start + _ROWS_AT_ONCE] @ draws > 0).all(axis=0)]
            for draw in draws.T:
                weights = on_grid(names, draw)
                if weights.prefers_winner(names, demands).all():
                    return Solution(weights)
        return Solution(notes=(f"None of {self.attempts:,} random weightings fits.",))


def on_grid(names: Sequence[str], weights: Floats) -> Weights:
    """Exact weights with twelve decimals."""
    return Weights({c: Fraction(round(w * _GRID), _GRID) for c, w in zip(names, weights.tolist())})


def _draw(random: np.random.Generator, n: int, width: int, above: dict[int, list[int]]) -> Floats:
    """[constraints, n]"""
    draws = random.random((width, n)) * HEAVIEST
    for lower, higher in above.items():
        if higher:
            draws[lower] *= draws[higher].min(axis=0) / HEAVIEST
    return draws
