"""Orderings that hold before any data: the P-Map, and fixed or a-priori rankings."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np

from phonosolver.arrays import Ints
from phonosolver.errors import PhonoError, unknown


class Ordering(NamedTuple):
    """`higher` must outweigh, or outrank, `lower`."""

    higher: str
    lower: str

    def __str__(self) -> str:
        return f"{self.higher} > {self.lower}"


def top_down(constraints: Sequence[str], orderings: Sequence[Ordering]) -> dict[int, list[int]]:
    """Each ordered constraint's column with the columns directly above it, highest first.

    This is also the check on orderings: an unknown name or a cycle is an error.

    >>> top_down(["Max", "Ident"], [Ordering("Max", "Ident")])
    {0: [], 1: [0]}
    """
    column = {name: index for index, name in enumerate(constraints)}
    above: dict[int, list[int]] = {}
    for higher, lower in orderings:
        for name in (higher, lower):
            if name not in column:
                raise unknown("constraint", name, constraints)
        above.setdefault(column[lower], []).append(column[higher])
    try:
        return {c: above.get(c, []) for c in TopologicalSorter(above).static_order()}
    except CycleError as error:
        cycle = " > ".join(constraints[c] for c in error.args[1])
        raise PhonoError(f"the orderings form a cycle: {cycle}") from None


def ordering_rows(constraints: Sequence[str], orderings: Sequence[Ordering]) -> Ints:
    """[orderings, constraints]: each ordering as a row with one W and one L."""
    top_down(constraints, orderings)
    column = {name: index for index, name in enumerate(constraints)}
    rows = np.zeros((len(orderings), len(constraints)), np.int64)
    for row, (higher, lower) in zip(rows, orderings):
        row[column[higher]], row[column[lower]] = 1, -1
    return rows
