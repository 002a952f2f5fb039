"""Markedness constraints, compiled to banned sequences of classes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from phonolearn.candidates.batches import Candidates
from phonosolver.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Markedness:
    """One mark for each occurrence of each pattern among the `visible` symbols of the output.

    A pattern is [length, alphabet], where the alphabet is the segments, the edge and the boundary.
    """

    patterns: list[Bools]
    visible: Bools

    def count(self, candidates: Candidates) -> Ints:
        """[candidates]"""
        text, owner = candidates.seen_through(self.visible)
        marks = np.zeros(len(candidates), np.int64)
        for firsts, lasts in self.matches(text):
            whole = owner[firsts] == owner[lasts]
            marks += np.bincount(owner[firsts[whole]], minlength=len(candidates))
        return marks

    def matches(self, text: Ints) -> Iterator[tuple[Ints, Ints]]:
        """For each pattern, its first and last places in a string of visible symbols."""
        for pattern in self.patterns:
            starts = np.flatnonzero(pattern[0][text[: max(len(text) - len(pattern) + 1, 0)]])
            for offset, members in enumerate(pattern[1:], start=1):
                starts = starts[members[text[starts + offset]]]
            yield starts, starts + len(pattern) - 1


def disagreement(first: Bools, second: Bools, dimensions: list[Ints]) -> list[Bools]:
    """Patterns that match `first` and then `second` once if they differ in any dimension."""
    values = np.pad(np.array(dimensions).T, ((0, 2), (0, 0)))  # [alphabet, dimensions]
    patterns = []
    for value in np.unique(values[first], axis=0):
        other = second & ((values != value) & (values != 0) & (value != 0)).any(axis=1)
        if other.any():
            patterns.append(np.array([first & (values == value).all(axis=1), other]))
    return patterns
