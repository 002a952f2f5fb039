"""Orderings that hold before any data: the P-Map, and fixed or a-priori rankings."""

import re
from collections.abc import Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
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


def read_orderings(chain: str, constraints: Sequence[str]) -> list[Ordering]:
    """The orderings in a chain such as `A > B, C > D`.

    >>> [str(ordering) for ordering in read_orderings("A >> B, C", "ABC")]
    ['A > B', 'A > C']
    """
    levels = []
    for level in map(str.strip, re.split(r"\s*[≫»]\s*|\s>+\s|>>|(?<=[\w)])>(?=[\w*])", chain)):
        names = [level] if level in constraints else re.split(r",(?![^(\[]*[)\]])", level)
        levels.append([name.strip() for name in names])
    if len(levels) < 2:
        raise PhonoError(f"'{chain}' is not an ordering; write one as 'Max > Dep'")
    orderings = [Ordering(a, b) for high, low in pairwise(levels) for a in high for b in low]
    top_down(constraints, orderings)
    return orderings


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


def closure(orderings: Sequence[Ordering]) -> list[Ordering]:
    """The orderings with all that follows from them."""
    import networkx as nx

    return [Ordering(*edge) for edge in nx.transitive_closure_dag(nx.DiGraph(orderings)).edges]


def ordering_rows(constraints: Sequence[str], orderings: Sequence[Ordering]) -> Ints:
    """[orderings, constraints]: each ordering as a row with one W and one L."""
    return _checked_rows(tuple(constraints), tuple(orderings))


@lru_cache(maxsize=16)
def _checked_rows(constraints: tuple[str, ...], orderings: tuple[Ordering, ...]) -> Ints:
    top_down(constraints, orderings)
    column = {name: index for index, name in enumerate(constraints)}
    rows = np.zeros((len(orderings), len(constraints)), np.int64)
    for row, (higher, lower) in zip(rows, orderings):
        row[column[higher]], row[column[lower]] = 1, -1
    rows.flags.writeable = False
    return rows
