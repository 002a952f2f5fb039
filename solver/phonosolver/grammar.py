"""The two kinds of grammar: weights for Harmonic Grammar, and strata for Optimality Theory."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np

from phonosolver.arrays import Bools, Ints, signs


class Evaluation(NamedTuple):
    """Weights for a search, by column.

    After a grammar's first evaluation, a later one can only overturn a winner that violates one
    of its `leaders`.
    """

    weights: list[int]
    leaders: list[int]


class Weights(Mapping[str, Fraction]):
    """Exact weights by constraint name. The candidate with the least weighted sum wins.

    >>> Weights({"*Coda": 1.5, "Max": 1}).whole(["*Coda", "Max"])
    [3, 2]
    """

    def __init__(self, weights: Mapping[str, Fraction | float]) -> None:
        # Through the text, so that 0.1 is one tenth and not its binary neighbour.
        self._weights = {
            name: Fraction(w if isinstance(w, Fraction | int) else str(w))
            for name, w in weights.items()
        }

    def __getitem__(self, name: str) -> Fraction:
        return self._weights[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __repr__(self) -> str:
        return f"Weights({self.numbers()})"

    def numbers(self) -> dict[str, float]:
        """The weights as plain numbers, whole where they can be."""
        return {name: int(w) if w.denominator == 1 else float(w) for name, w in self.items()}

    def whole(self, constraints: Sequence[str]) -> list[int]:
        """The same grammar in whole numbers, in the order of `constraints`."""
        return whole_numbers([self[name] for name in constraints])

    def prefers_winner(self, constraints: Sequence[str], differences: Ints) -> Bools:
        """[pairs]: whether each winner strictly beats its loser."""
        return signs(differences, self.whole(constraints)) > 0

    def evaluations(self, constraints: Sequence[str], most: Sequence[int]) -> Iterator[Evaluation]:
        """Whole-number weightings that stand for this grammar in a search: just one."""
        yield Evaluation(self.whole(constraints), [])


@dataclass(frozen=True)
class Ranking:
    """A stratified hierarchy, highest stratum first.

    A winner must win under every total order that refines the strata: pooling the marks of a
    stratum could hide an error.
    """

    strata: tuple[tuple[str, ...], ...]

    def __str__(self) -> str:
        return " ≫ ".join(", ".join(stratum) for stratum in self.strata)

    def in_order(self) -> "Ranking":
        """The total order that keeps each stratum's constraints as they are listed."""
        return Ranking(tuple((name,) for stratum in self.strata for name in stratum))

    def r_measure(self, faithfulness: Collection[str]) -> int:
        """For each faithfulness constraint, the markedness constraints above it, summed.

        This is Prince & Tesar's (2004) measure of restrictiveness, McCarthy's (13).

        >>> Ranking((("*Coda",), ("Max", "Dep"), ("Onset",))).r_measure({"Max", "Dep"})
        2
        """
        total = markedness_above = 0
        for stratum in self.strata:
            faithful = sum(name in faithfulness for name in stratum)
            total += faithful * markedness_above
            markedness_above += len(stratum) - faithful
        return total

    def prefers_winner(self, constraints: Sequence[str], differences: Ints) -> Bools:
        """[pairs]: whether the highest stratum that cares has a W and no L."""
        prefers = np.zeros(len(differences), bool)
        for stratum in reversed(self.strata):
            marks = differences[:, [constraints.index(name) for name in stratum]]
            prefers = np.where(marks.any(axis=1), (marks >= 0).all(axis=1), prefers)
        return prefers

    def evaluations(self, constraints: Sequence[str], most: Sequence[int]) -> Iterator[Evaluation]:
        """Whole-number weightings that stand for this grammar in a search.

        `most` bounds each constraint's violations, so that a level outweighs all below it. Each
        constraint leads its stratum in some weighting. A candidate that wins in all of them is
        best on every constraint of a stratum among those that survive the strata above, and so
        wins under every refinement.
        """
        columns = [[constraints.index(name) for name in stratum] for stratum in self.strata]
        for turn in range(max(map(len, columns))):
            weights, below = [0] * len(constraints), 0
            for stratum in reversed(columns):
                leader = stratum[turn % len(stratum)]
                for level in ([c for c in stratum if c != leader], [leader]):
                    unit = below + 1
                    for c in level:
                        weights[c] = unit
                        below += unit * most[c]
            yield Evaluation(weights, [c[turn] for c in columns if turn < len(c)])


Grammar = Weights | Ranking


def whole_numbers(fractions: Sequence[Fraction]) -> list[int]:
    """The fractions times their common denominator."""
    scale = lcm(*(f.denominator for f in fractions))
    return [f.numerator * (scale // f.denominator) for f in fractions]
