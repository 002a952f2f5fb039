"""Solve `rows @ w >= 1`, `w >= 1`, with every answer checked in exact arithmetic.

Strict inequalities become a margin of 1, never an epsilon: the system is homogeneous, so nothing
is lost, and GLOP calls a contradiction with a tiny margin optimal. GLOP proposes weights or a
Farkas certificate. When neither survives the check, the exact simplex method decides.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from phonosolver.arrays import Floats, Ints, distinct_rows
from phonosolver.grammar import margins, whole_numbers
from phonosolver.weights import glop
from phonosolver.weights.simplex import exact_minimum

_ROWS_A_ROUND = 100
_LARGEST_DENOMINATOR = 10_000


class Infeasible(NamedTuple):
    """Rows that no positive weights satisfy together."""

    rows: list[int]


def least_weights(
    rows: Ints, costs: Sequence[int] | None = None, *, whole: bool = False
) -> list[Fraction] | Infeasible:
    """The weights of least cost, adding the most violated rows a round at a time.

    >>> [str(w) for w in least_weights(np.array([[2, -2]]))]
    ['3/2', '1']
    """
    costs = costs or [1] * rows.shape[1]
    floats, largest = rows.astype(float), max(rows.max(initial=1), -rows.min(initial=0))
    loaded = np.arange(0)
    weights = [Fraction(1)] * rows.shape[1]
    while len(worst := _most_violated(rows, floats, int(largest), weights)):
        if len(hopeless := worst[~(rows[worst] > 0).any(axis=1)]):
            return Infeasible([int(hopeless.min())])
        # A small system is loaded whole, but for the rows with no L, which always hold.
        small = len(rows) <= _ROWS_A_ROUND
        loaded = np.flatnonzero((rows < 0).any(axis=1)) if small else np.append(loaded, worst)
        answer = _solve(rows[loaded], costs, whole)
        if isinstance(answer, Infeasible):
            return Infeasible(sorted(loaded[answer.rows].tolist()))
        weights = answer
    return weights


def is_feasible(rows: Ints) -> bool:
    """Whether any positive weights satisfy every row."""
    return not isinstance(least_weights(rows), Infeasible)


def _most_violated(rows: Ints, floats: Floats, largest: int, weights: list[Fraction]) -> Ints:
    *whole, one = whole_numbers([*weights, Fraction(1)])
    # Floating point is exact, and faster, while every sum is a small whole number.
    exact = sum(whole) * largest < 2**53
    margin = floats @ np.array(whole, float) if exact else margins(rows, whole)
    short = np.flatnonzero(margin < one)
    worst = short[np.argsort(margin[short], kind="stable")[: 5 * _ROWS_A_ROUND]]
    return worst[distinct_rows(rows[worst])[:_ROWS_A_ROUND]]


def _solve(rows: Ints, costs: Sequence[int], whole: bool) -> list[Fraction] | Infeasible:
    if optimum := glop.minimize(costs, rows, 1, floors=1, whole=whole):
        weights = _fractions(optimum.values)
        *scaled, one = whole_numbers([*weights, Fraction(1)])
        if min(scaled) >= one and (margins(rows, scaled) >= one).all():
            return weights
    elif certificate := _farkas(rows):
        return certificate
    exact = exact_minimum(rows, costs)
    if isinstance(exact, tuple):
        return Infeasible(list(exact))
    return [Fraction(w) for w in whole_numbers(exact)] if whole else exact


def _farkas(rows: Ints) -> Infeasible | None:
    """Rows with a positive mixture that has no W: no positive weights can satisfy that."""
    alternative = np.vstack([-rows.T, np.ones(len(rows), np.int64)])
    optimum = glop.minimize(1, alternative, [0] * rows.shape[1] + [1])
    if optimum is None:
        return None
    used = np.flatnonzero(optimum.values > 1e-9)
    mixture = whole_numbers(_fractions(optimum.values[used] / optimum.values[used].min()))
    return Infeasible(used.tolist()) if (margins(rows[used].T, mixture) <= 0).all() else None


def _fractions(values: Floats) -> list[Fraction]:
    return [
        Fraction(round(v))
        if abs(v - round(v)) < 1e-7
        else Fraction(v).limit_denominator(_LARGEST_DENOMINATOR)
        for v in values.tolist()
    ]
