"""Faithfulness constraints, compiled to marks for each change and the places where they count."""

from dataclasses import dataclass

import numpy as np

from phonolearn.candidates.batches import NOTHING, Candidates, Inputs
from phonolearn.candidates.operations import OPERATIONS, Operation
from phonosolver.arrays import Bools, Ints

POSITIONS = ("initial", "medial", "final", "first syllable")


@dataclass(frozen=True)
class Place:
    """Where in the input a constraint holds.

    `domain` is "root", "affix" or "" for the word. `position` is one of POSITIONS, within the
    domain, or "". `left` and `right` are the symbols that may stand on either side.
    """

    domain: str = ""
    position: str = ""
    left: frozenset[int] | None = None
    right: frozenset[int] | None = None

    def segments(self, inputs: Inputs) -> Bools:
        """[words, positions]: the segments in this place."""
        return self._masks(inputs)[0]

    def sites(self, inputs: Inputs) -> Bools:
        """[words, positions]: the insertion sites in this place, with the edges of its domain."""
        return self._masks(inputs)[1]

    def is_within(self, other: "Place") -> bool:
        """Whether every clause of `other` holds wherever this place's do."""
        sides = (self.left, other.left), (self.right, other.right)
        # A position is counted within the domain, so it is kept only along with that.
        spans = (self.domain, self.position), (self.domain, ""), ("", "")
        return (other.domain, other.position) in spans and all(
            wide is None or (narrow is not None and narrow <= wide) for narrow, wide in sides
        )

    def _masks(self, inputs: Inputs) -> tuple[Bools, Bools]:
        if self not in inputs.masks:
            inside = self._inside(inputs)
            sites = inside | np.roll(inside, 1, axis=1)
            inputs.masks[self] = self._select(inputs, inside, 1), self._select(inputs, sites, 0)
        return inputs.masks[self]

    def _inside(self, inputs: Inputs) -> Bools:
        if not self.domain:
            return inputs.present
        return np.asarray(inputs.present & ((inputs.morphemes == 0) == (self.domain == "root")))

    def _select(self, inputs: Inputs, chosen: Bools, width: int) -> Bools:
        """Narrow `chosen`, whose members each cover `width` segments."""
        if self.position:
            inside = self._inside(inputs)
            joined = inside & np.roll(inside, 1, axis=1)  # the sites within the domain
            if self.domain:
                joined &= ~inputs.boundaries
            later = np.roll(joined, -width, axis=1)
            before = inside if width else np.roll(inside, 1, axis=1)
            options = {"initial": inside & ~joined, "final": before & ~later}
            if self.position == "first syllable":
                first = inside & _in_first_syllable(inputs, options["initial"])
                options[self.position] = first if width else first | np.roll(first, 1, axis=1)
            chosen = chosen & options.get(self.position, joined & later)
        for allowed, shift in ((self.left, 1), (self.right, -width)):
            if allowed is not None:
                matches = np.isin(inputs.segments, list(allowed))
                matches = np.roll(matches, shift, axis=1)
                if inputs.inventory.boundary in allowed:
                    matches |= np.roll(inputs.boundaries, min(shift, 0), axis=1)
                chosen = chosen & matches
        return chosen


def _in_first_syllable(inputs: Inputs, starts: Bools) -> Bools:
    """[words, positions]: whether a segment is in the first syllable since the last of `starts`.

    Each vowel makes a syllable with the consonant before it (Beckman 1998, on root-initial ones).
    """
    vowels = np.append(inputs.inventory.vowels, False)[inputs.segments]
    so_far = vowels.cumsum(axis=1)
    so_far -= np.maximum.accumulate(np.where(starts, so_far - vowels, 0), axis=1)
    return np.asarray(so_far + (~vowels & np.roll(vowels, -1, axis=1)) <= 1)


@dataclass(frozen=True, eq=False)
class Faithfulness:
    """Marks for unfaithful steps in one place (McCarthy & Prince 1995).

    `marks` is [segments + 1, segments + 1], from input to output. The last row is insertion and
    the last column deletion, so NOTHING indexes them. Each use of the `operation`, if there is
    one, has a mark if it consumes any of the `members`, which are [segments + 1].
    """

    marks: Ints
    place: Place
    operation: Operation | None
    members: Bools

    def count(self, candidates: Candidates) -> Ints:
        """[candidates]"""
        inputs, held = candidates.inputs, self.place.segments(candidates.inputs)
        if self.operation:
            steps = candidates.unfaithful
            used = steps.operation == OPERATIONS.index(self.operation)
            n, span = steps.candidate[used], range(self.operation.consumes)
            consumed = candidates.words[n, None], steps.position[used, None] + span
            marks = (held & self.members[inputs.segments])[consumed].any(axis=1)
        else:
            n, position, source, result = candidates.edits
            at = candidates.words[n], position
            counted = np.where(source == NOTHING, self.place.sites(inputs)[at], held[at])
            marks = self.marks[source, result] * counted
        return np.bincount(n, marks, len(candidates)).astype(np.int64)

    def is_within(self, other: "Faithfulness") -> bool:
        """Whether `other` has all the marks that this has, on any candidate."""
        members = not self.operation or (self.members <= other.members).all()
        alike = self.operation == other.operation and members and (self.marks <= other.marks).all()
        return bool(alike) and self.place.is_within(other.place)
