"""Solve `rows @ w >= 1`, `w >= 1`, with every answer checked in exact arithmetic.

Strict inequalities become a margin of 1, never an epsilon: the system is homogeneous, so nothing
is lost, and GLOP calls a contradiction with a tiny margin optimal. GLOP proposes weights or a
Farkas certificate. Where they are not plain fractions, the exact simplex method takes over.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from phonosolver.arrays import Ints, distinct_rows, margins, signs
from phonosolver.grammar import whole_numbers
from phonosolver.weights import glop

_ROWS_A_ROUND = 100
_TOLERANCE = 1e-6
_PLAIN = 2520
"""Every fraction with a denominator up to ten is a whole number of these parts."""


class Infeasible(NamedTuple):
    """Rows that no positive weights satisfy together."""

    rows: list[int]


class Refuted(NamedTuple):
    """A row that no weights satisfy, and so neither one that is nowhere above it."""

    row: Ints


class _Proposal(NamedTuple):
    """GLOP's optimum for the weights less 1, if it found one, and the rows that it was given."""

    optimum: glop.Optimum | None
    loaded: Ints
    at_least: Ints


def least_weights(rows: Ints, costs: Sequence[int] | None = None) -> list[Fraction] | Infeasible:
    """The weights of least cost.

    >>> [str(w) for w in least_weights(np.array([[2, -2]]))]
    ['3/2', '1']
    """
    prices = np.array(costs or [1] * rows.shape[1])
    return _hopeless(rows) or _exactly(rows, prices, _propose(rows, prices))


def some_weights(rows: Ints) -> list[int] | Infeasible:
    """Any positive whole numbers that satisfy every row. That is quicker than the least."""
    if hopeless := _hopeless(rows):
        return hopeless
    prices = np.ones(rows.shape[1], np.int64)
    proposal = _propose(rows, prices)
    if proposal.optimum:
        # At this scale, rounding takes at most half of any row's margin.
        scale = int(np.abs(rows).sum(axis=1).max(initial=1))
        weights = [round((1 + value) * scale) for value in proposal.optimum.values.tolist()]
        if (signs(rows, weights) > 0).all():
            return weights
    answer = _exactly(rows, prices, proposal)
    return answer if isinstance(answer, Infeasible) else whole_numbers(answer)


def least_whole_weights(rows: Ints) -> list[int] | None:
    """The whole numbers of least sum, for feasible rows, unless they are huge."""
    optimum = _propose(rows, np.ones(rows.shape[1], np.int64), whole=True).optimum
    if not optimum or optimum.values.sum() > glop.LARGEST_WHOLE:
        return None
    weights = [1 + round(value) for value in optimum.values.tolist()]
    return weights if (signs(rows, weights) > 0).all() else None


def rounded(rows: Ints, weights: Sequence[Fraction | int]) -> list[int]:
    """Small whole numbers in nearly the same proportions that satisfy the same rows."""
    for scale in chain(range(1, 13), (2**n for n in count(4))):
        if (signs(rows, whole := [round(weight * scale) for weight in weights]) > 0).all():
            break
    return whole


def extreme_weights(rows: Ints, row: Ints) -> list[int] | Refuted | None:
    """Weights that satisfy `row` by the most for their size, and `rows` at least by a tie.

    Some may be 0. If no weights satisfy `row`, the answer is a proof that refutes more rows like
    it. It is None where floating point does not settle the matter.

    >>> extreme_weights(np.array([[1, -1, 0]]), np.array([-1, 2, -1]))
    [1, 1, 0]
    >>> extreme_weights(np.array([[1, -1, 0]]), np.array([-2, 2, -1]))
    Refuted(row=array([-2,  2,  0]))
    """
    # Cancel the row's W's by a mixture of `rows`. The dual values of what is left are the weights.
    height, width = rows.shape
    matrix = np.hstack([-rows.T, np.eye(width, dtype=np.int64)])
    if not (optimum := glop.minimize([0] * height + [1] * width, matrix, row)):
        return None
    mixture, weights = (np.round(x * _PLAIN).astype(np.int64).clip(0) for x in optimum)
    if (row <= (widest := -(mixture[:height] @ rows) // _PLAIN)).all():
        return Refuted(widest)
    if row @ weights <= 0 or (rows @ weights < 0).any():
        return None
    return list((weights // np.gcd.reduce(weights)).tolist())


def _hopeless(rows: Ints) -> Infeasible | None:
    """The first row with no W."""
    found = np.flatnonzero(~(rows > 0).any(axis=1))
    return Infeasible([int(found[0])]) if len(found) else None


def _propose(rows: Ints, costs: Ints, *, whole: bool = False) -> _Proposal:
    """Row generation in floating point: load the most violated rows, a round at a time."""
    floats, at_least = rows.astype(float), 1 - np.einsum("ij->i", rows)
    batch = max(_ROWS_A_ROUND, 2 * rows.shape[1])
    waiting = np.asarray((rows < 0).any(axis=1))  # a row with no L always holds
    loaded = np.arange(0)
    optimum: glop.Optimum | None = glop.Optimum(np.zeros(rows.shape[1]), np.zeros(0))
    while optimum:
        slack = floats @ optimum.values - at_least
        if not (waiting & (slack < -_TOLERANCE)).any():
            break
        worst = np.flatnonzero(waiting)
        if len(worst) > 5 * batch:
            worst = worst[slack[worst] <= np.partition(slack[worst], 5 * batch)[5 * batch]]
        worst = worst[np.argsort(slack[worst], kind="stable")[: 5 * batch]]
        worst = worst[distinct_rows(rows[worst])[:batch]]
        waiting[worst], loaded = False, np.append(loaded, worst)
        optimum = glop.minimize(costs, rows[loaded], at_least[loaded], whole=whole)
    return _Proposal(optimum, loaded, at_least)


def _exactly(rows: Ints, costs: Ints, proposal: _Proposal) -> list[Fraction] | Infeasible:
    """The vertex that was proposed, or the proof that there is none."""
    optimum, loaded, at_least = proposal
    if optimum:
        duals = np.zeros(len(rows))
        duals[loaded] = optimum.duals
        optimum = optimum._replace(duals=duals)
    elif mixture := _farkas(rows[loaded]):
        return Infeasible(sorted(loaded[mixture].tolist()))
    answer = _vertex(costs, rows, at_least, optimum)
    return Infeasible(list(answer)) if isinstance(answer, tuple) else [1 + x for x in answer]


def _farkas(rows: Ints) -> list[int]:
    """Rows with a positive mixture that has no W: no positive weights can satisfy that."""
    alternative = np.vstack([-rows.T, np.ones(len(rows), np.int64)])
    program = np.ones(len(rows), np.int64), alternative, np.array([0] * rows.shape[1] + [1])
    if not (optimum := glop.minimize(*program)):
        return []
    mixture = _vertex(*program, optimum)
    return [] if isinstance(mixture, tuple) else [n for n, share in enumerate(mixture) if share]


def _vertex(
    costs: Ints, rows: Ints, at_least: Ints, optimum: glop.Optimum | None
) -> list[Fraction] | tuple[int, ...]:
    if optimum:
        parts = optimum.values * _PLAIN
        plain = [max(round(part), 0) for part in parts.tolist()]
        is_plain = np.abs(parts - np.round(parts)).max() < _TOLERANCE
        if is_plain and (margins(rows, plain) >= at_least * _PLAIN).all():
            return [Fraction(part, _PLAIN) for part in plain]
    from phonosolver.weights.simplex import exact_minimum

    return exact_minimum(costs, rows, at_least, optimum)
