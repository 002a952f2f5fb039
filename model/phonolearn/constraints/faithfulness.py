"""Faithfulness constraints, compiled to marks for each change and the places where they count."""

from dataclasses import dataclass, field

import numpy as np

from phonolearn.candidates.batches import FUSED, NOTHING, Candidates, Inputs
from phonosolver.arrays import Bools, Ints


@dataclass(frozen=True)
class Place:
    """Where in the input a constraint holds.

    `domain` is "root", "affix" or "" for the word. `position` is "initial", "medial" or "final"
    within the domain, or "". `left` and `right` are the symbols that may stand on either side.
    """

    domain: str = ""
    position: str = ""
    left: frozenset[int] | None = None
    right: frozenset[int] | None = None

    def segments(self, inputs: Inputs) -> Bools:
        """[words, positions]: the segments in this place."""
        return self._select(inputs, self._inside(inputs), 1)

    def sites(self, inputs: Inputs) -> Bools:
        """[words, positions]: the insertion sites in this place, with the edges of its domain."""
        inside = self._inside(inputs)
        return self._select(inputs, inside | np.roll(inside, 1, axis=1), 0)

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
            chosen = chosen & options.get(self.position, joined & later)
        for allowed, shift in ((self.left, 1), (self.right, -width)):
            if allowed is not None:
                matches = np.isin(inputs.segments, list(allowed))
                matches = np.roll(matches, shift, axis=1)
                if inputs.inventory.boundary in allowed:
                    matches |= np.roll(inputs.boundaries, min(shift, 0), axis=1)
                chosen = chosen & matches
        return chosen


@dataclass(frozen=True, eq=False)
class Faithfulness:
    """Marks for unfaithful steps in one place.

    `marks` is [segments + 1, segments + 1], from input to output. The last row is insertion and
    the last column deletion, so NOTHING indexes them. `fusing` is [segments + 1]: a coalescence
    has one mark if either parent is in it. Each parent also has the marks of its own change.
    """

    marks: Ints
    fusing: Bools
    place: Place = field(default_factory=Place)

    def count(self, candidates: Candidates) -> Ints:
        """[candidates]"""
        inputs = candidates.inputs
        n, position, source, result = candidates.edits
        word = candidates.words[n]
        segments, sites = self.place.segments(inputs), self.place.sites(inputs)
        counted = np.where(source == NOTHING, sites[word, position], segments[word, position])
        marks = np.bincount(n, self.marks[source, result] * counted, len(candidates))
        if self.fusing.any():
            fused = candidates.slots[:, :, -1] == FUSED
            marks = marks + (fused & self.fusion_marks(inputs)[candidates.words]).sum(axis=1)
        return marks.astype(np.int64)

    def fusion_marks(self, inputs: Inputs) -> Bools:
        """[words, positions]: whether fusing a segment with the next one has a mark."""
        parents = self.fusing[inputs.segments] & self.place.segments(inputs)
        return np.asarray(parents | np.roll(parents, -1, axis=1))
