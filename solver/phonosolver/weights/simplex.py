"""The dual simplex method in exact fractions, for the programs that defeat floating point."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from phonosolver.arrays import Ints


def exact_minimum(rows: Ints, costs: Sequence[int]) -> list[Fraction] | tuple[int, ...]:
    """Minimise `costs @ w` where `rows @ w >= 1` and `w >= 1`, for costs that are not negative.

    The answer is a list of weights, or a tuple of rows that cannot all hold.

    >>> [int(w) for w in exact_minimum(np.array([[1, -2]]), [1, 1])]
    [3, 1]
    >>> exact_minimum(np.array([[1, -1], [0, 1], [-1, 1]]), [1, 1])
    (0, 2)
    """
    height, width = rows.shape
    # Variables are w - 1 and then each row's surplus. A line of the table gives one of them in
    # terms of the non-basic ones, with its constant last. The last line is the objective.
    lines = [[*row, sum(row) - 1] for row in rows.tolist()] + [[*costs, 0]]
    table = np.array([[Fraction(entry) for entry in line] for line in lines], dtype=object)
    basic, nonbasic = list(range(width, width + height)), list(range(width))
    while short := [line for line in range(height) if table[line, -1] < 0]:
        # Least indices are Bland's rule, which cannot cycle.
        line = min(short, key=basic.__getitem__)
        raising = [column for column in range(width) if table[line, column] > 0]
        if not raising:
            used = [basic[line], *(nonbasic[c] for c in range(width) if table[line, c])]
            return tuple(sorted(variable - width for variable in used if variable >= width))
        column = min(raising, key=lambda c: (table[-1, c] / table[line, c], nonbasic[c]))
        entering = -table[line] / table[line, column]
        entering[column] = 1 / table[line, column]
        for other in np.flatnonzero(table[:, column]):
            factor, table[other, column] = table[other, column], Fraction(0)
            table[other] += factor * entering
        table[line] = entering
        basic[line], nonbasic[column] = nonbasic[column], basic[line]
    values = dict(zip(basic, table[:, -1]))
    return [1 + values.get(variable, Fraction(0)) for variable in range(width)]
