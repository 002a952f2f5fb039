"""Array types, and the few array operations that every algorithm shares."""

from collections.abc import Sequence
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


def margins(rows: Ints, weights: Sequence[int]) -> Exact:
    """`rows @ weights` without overflow."""
    largest = max(int(rows.max(initial=1)), -int(rows.min(initial=0))) * sum(map(abs, weights))
    return np.asarray(rows @ np.array(weights, dtype=exact_type(max(largest, 2**31))))


def signs(rows: Ints, weights: Sequence[int]) -> Ints:
    """The exact signs of `rows @ weights`. Floating point settles all but the close rows.

    >>> signs(np.array([[1, -1], [-1, 0]]), [10**400 + 1, 10**400]).tolist()
    [1, -1]
    """
    largest = max(map(abs, weights))
    if largest < 2**31:
        return np.asarray(np.sign(margins(rows, weights)), np.int64)
    floats, scaled = rows.astype(float), np.array([weight / largest for weight in weights])
    estimates = floats @ scaled
    error = (np.abs(floats) @ np.abs(scaled) + 1e-250) * (len(weights) + 2) * np.finfo(float).eps
    close = np.abs(estimates) <= error
    estimates[close] = np.sign(margins(rows[close], weights))
    return np.asarray(np.sign(estimates), np.int64)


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
