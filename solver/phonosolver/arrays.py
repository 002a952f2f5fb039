"""Array types, and the few array operations that every algorithm shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Exact = NDArray[Any]
"""Whole numbers: machine integers where they fit, and Python's own where they do not."""


def exact_type(largest: int) -> Any:
    """The narrowest type that holds whole numbers up to `largest`."""
    return np.int32 if largest < 2**31 else np.int64 if largest < 2**63 else object


def distinct_rows(matrix: NDArray[Any]) -> Ints:
    """The index of each row's first occurrence, in order. Hashing beats `np.unique`'s sort.

    >>> distinct_rows(np.array([[1, 0], [0, 1], [1, 0]])).tolist()
    [0, 1]
    """
    first: dict[bytes, int] = {}
    for index, row in enumerate(row_bytes(matrix)):
        first.setdefault(row, index)
    return np.fromiter(first.values(), np.int64, len(first))


def unbounded(marks: Ints) -> Ints:
    """The distinct rows that no other row matches or betters on every constraint."""
    rows = distinct_rows(marks)
    rows = rows[np.argsort(marks[rows].sum(axis=1), kind="stable")]
    kept = []
    while len(rows):
        kept.append(rows[0])
        rows = rows[(marks[rows] < marks[rows[0]]).any(axis=1)]
    return np.array(kept, np.int64)


def row_bytes(matrix: NDArray[Any]) -> list[bytes]:
    """Each row as a hashable value."""
    if not matrix.size:
        return [b""] * len(matrix)
    width = matrix.shape[1] * matrix.itemsize
    rows: list[bytes] = np.ascontiguousarray(matrix).view(f"V{width}").ravel().tolist()
    return rows
