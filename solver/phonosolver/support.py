"""The support: winner-loser pairs as a matrix of violation differences."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from phonosolver.arrays import Bools, Ints
from phonosolver.errors import PhonoError


class Pair(NamedTuple):
    """Where a row of the support came from: for `input`, `winner` must beat `loser`."""

    input: str
    winner: str
    loser: str

    def __str__(self) -> str:
        winner, loser = (o if o[:1] + o[-1:] == "[]" else f"[{o or '∅'}]" for o in self[1:])
        return f"/{self.input.strip('/')}/: {winner} over {loser}"


@dataclass(frozen=True, eq=False)
class Support:
    """Winner-loser pairs over named constraints (Tesar & Prince's support tableau).

    `differences` is [pairs, constraints]: the loser's violations minus the winner's. A positive
    entry is a W and a negative one an L. `faithfulness` names the faithfulness constraints; the
    rest are markedness.

    >>> support = Support.of(["*Coda", "Max"], [[1, -1]], [("pat", "pa", "pat")])
    >>> support.preferring(0)
    (('*Coda',), ('Max',))
    """

    constraints: tuple[str, ...]
    differences: Ints
    pairs: tuple[Pair, ...]
    faithfulness: frozenset[str] = frozenset()
    more_general: Callable[[int], Bools] | None = None
    """If that is known: the constraints that have all of some column's marks, and others too."""

    @classmethod
    def of(
        cls,
        constraints: Sequence[str],
        differences: ArrayLike = (),
        pairs: Sequence[tuple[str, str, str]] | None = None,
        faithfulness: Sequence[str] = (),
    ) -> Self:
        """A checked support from plain lists. Pairs without labels are numbered."""
        if not constraints:
            raise PhonoError("there are no constraints")
        if twice := [name for name, n in Counter(constraints).items() if n > 1]:
            raise PhonoError(f"two constraints are named '{twice[0]}'")
        given = np.asarray(differences)
        if given.size and given.shape[1:] != (len(constraints),):
            raise PhonoError(f"each pair needs {len(constraints)} differences, one a constraint")
        rows = given.astype(np.int64).reshape(-1, len(constraints))
        if given.size and (rows != given).any():
            raise PhonoError("differences of violations must be whole numbers")
        if pairs is None:
            pairs = [(str(n + 1), "winner", "loser") for n in range(len(rows))]
        if len(pairs) != len(rows):
            raise PhonoError(f"{len(pairs)} pairs were named for {len(rows)} rows")
        labels = tuple(Pair(*pair) for pair in pairs)
        return cls(tuple(constraints), rows, labels, frozenset(faithfulness))

    def __len__(self) -> int:
        return len(self.pairs)

    @property
    def is_faithfulness(self) -> Bools:
        """[constraints]"""
        return np.array([name in self.faithfulness for name in self.constraints])

    def take(self, rows: Sequence[int] | Ints) -> Self:
        """The support with these rows only."""
        index = np.asarray(rows, dtype=np.int64)
        pairs = tuple(self.pairs[row] for row in index.tolist())
        return replace(self, differences=self.differences[index], pairs=pairs)

    def plus(self, differences: Ints, pairs: Sequence[Pair]) -> Self:
        """The support with more rows at its end."""
        rows = np.vstack([self.differences, differences.reshape(-1, len(self.constraints))])
        return replace(self, differences=rows, pairs=(*self.pairs, *pairs))

    def preferring(self, row: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The constraints that prefer a row's winner, and those that prefer its loser."""
        marks = list(zip(self.constraints, self.differences[row].tolist()))
        return tuple(c for c, d in marks if d > 0), tuple(c for c, d in marks if d < 0)
