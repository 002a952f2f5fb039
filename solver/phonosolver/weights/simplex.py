"""The dual simplex method (Lemke 1954) in exact arithmetic, started where floating point ended.

The program is: minimise `costs @ x` where `rows @ x >= at_least` and `x >= 0`. A basis names some
rows that hold with equality and as many columns that may be above 0. That is a small square
system, and its solution is a vertex. From GLOP's optimum it is nearly always the answer at once.
"""

from fractions import Fraction
from typing import NamedTuple, cast

import numpy as np
from flint import fmpq_mat, fmpz_mat, nmod_mat

from phonosolver.arrays import Ints, signs
from phonosolver.weights.glop import Optimum

_PRIME = 2**31 - 1
"""Rows that are independent modulo a prime are independent, and that test is far quicker."""
_NEGLIGIBLE = 1e-9


class _Basis(NamedTuple):
    rows: list[int]
    columns: list[int]


def exact_minimum(
    costs: Ints, rows: Ints, at_least: Ints, start: Optimum | None = None
) -> list[Fraction] | tuple[int, ...]:
    """A list of the least `x`, or a tuple of rows that cannot all hold. No cost is negative.

    >>> one = np.ones(2, int)
    >>> [str(x) for x in exact_minimum(one, np.array([[3, -1], [0, 2]]), one)]
    ['1/2', '1/2']
    >>> exact_minimum(one, np.array([[1, -1], [0, 1], [-1, 1]]), np.ones(3, int))
    (0, 2)
    """
    height, width = rows.shape
    # A demand is a row, or past them a column's floor. `prices` are the basis's dual values.
    basis = _Basis([], []) if start is None else _basis_at(start, costs, rows, at_least)
    if min((prices := _in_terms_of(basis, rows, costs)).values()) < 0:
        basis = _Basis([], [])
        prices = _in_terms_of(basis, rows, costs)
    demands, stalled = np.column_stack([rows, -at_least]), False
    while True:
        x, unit = _vertex(basis, rows, at_least)
        short = np.flatnonzero(signs(demands, [*x, unit]) < 0).tolist()
        if not (short := short + [height + c for c in range(width) if x[c] < 0]):
            return [Fraction(value, unit) for value in x]
        # Least indices are Bland's rule, which cannot cycle. Floors first is quicker.
        entering = short[0] if stalled or short[-1] < height else short[-1]
        demand = rows[entering] if entering < height else np.arange(width) == entering - height
        shares = _in_terms_of(basis, rows, demand.astype(np.int64))
        if not (yielding := [n for n, share in shares.items() if share > 0]):
            return tuple(sorted(n for n in (entering, *filter(shares.get, shares)) if n < height))
        step, leaving = min((prices[n] / shares[n], n) for n in yielding)
        prices = {n: prices[n] - step * shares[n] for n in prices if n != leaving} | {
            entering: step
        }
        stalled = not step
        basis = _Basis(
            [n for n in prices if n < height], [c for c in range(width) if height + c not in prices]
        )


def _basis_at(optimum: Optimum, costs: Ints, rows: Ints, at_least: Ints) -> _Basis:
    """The basis of a floating-point optimum. Where it is degenerate, any one that fits."""
    slack = np.abs(rows @ optimum.values - at_least) / (1 + np.abs(rows) @ optimum.values)
    tight = np.flatnonzero((slack < _NEGLIGIBLE) | (optimum.duals > _NEGLIGIBLE))
    tight = tight[np.argsort(-optimum.duals[tight], kind="stable")]
    reduced = np.abs(costs - optimum.duals @ rows) / (1 + optimum.duals @ np.abs(rows))
    free = np.flatnonzero((reduced < _NEGLIGIBLE) | (optimum.values > _NEGLIGIBLE))
    free = free[np.argsort(-optimum.values[free], kind="stable")]
    tight = tight[_independent(rows[np.ix_(tight, free)].T)]
    if len(tight) < len(free):
        free = free[_independent(rows[np.ix_(tight, free)])]
    return _Basis(tight.tolist(), free.tolist())


def _independent(matrix: Ints) -> list[int]:
    """The columns that are no combination of earlier ones."""
    echelon, rank = nmod_mat(len(matrix), matrix.shape[1], matrix.ravel().tolist(), _PRIME).rref()
    pivots: list[int] = []
    for column in range(matrix.shape[1]):
        if len(pivots) < rank and int(echelon[len(pivots), column]):
            pivots.append(column)
    return pivots


def _vertex(basis: _Basis, rows: Ints, at_least: Ints) -> tuple[list[int], int]:
    """The point that a basis names, as numerators and their denominator."""
    values, unit = _solve(rows[np.ix_(*basis)], at_least[basis.rows])
    x = dict(zip(basis.columns, values))
    return [x.get(column, 0) for column in range(rows.shape[1])], unit


def _in_terms_of(basis: _Basis, rows: Ints, vector: Ints) -> dict[int, Fraction]:
    """`vector` as a sum of the basis's rows, and of the floors of the columns outside it."""
    shares, unit = _solve(rows[np.ix_(*basis)].T, vector[basis.columns])
    floors = np.setdiff1d(np.arange(len(vector)), basis.columns)
    covered = np.array(shares, object) @ rows[basis.rows][:, floors]
    shares += (vector[floors].astype(object) * unit - covered).tolist()
    demands = [*basis.rows, *(floors + len(rows)).tolist()]
    return {n: Fraction(share, unit) for n, share in zip(demands, shares)}


def _solve(square: Ints, right: Ints) -> tuple[list[int], int]:
    """The solution of a square system, as numerators and their positive denominator."""
    matrix = fmpz_mat(len(right), len(right), square.ravel().tolist())
    values, unit = cast(
        fmpq_mat, matrix.solve(fmpz_mat(len(right), 1, right.tolist()))
    ).numer_denom()
    return list(map(int, values.entries())), int(unit)
