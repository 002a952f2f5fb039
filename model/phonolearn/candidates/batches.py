"""Many inputs and candidates at once, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from phonolearn.candidates.forms import Candidate, Underlying, shared_step
from phonolearn.segments.inventory import Form, Inventory
from phonosolver.arrays import Bools, Ints

NOTHING, FUSED = -1, -2
"""An empty slot of a candidate, and a segment whose output is that of the next one."""


@dataclass(frozen=True, eq=False)
class Inputs:
    """Inputs as arrays of [words, positions], padded with at least one word edge.

    Position i stands for segment i and for the site before it, where segments can be inserted.
    `morphemes` counts from the root: 0 in the root, negative in prefixes.
    """

    inventory: Inventory
    forms: Sequence[Underlying]
    segments: Ints
    morphemes: Ints
    frozen: Bools

    @classmethod
    def of(cls, forms: Sequence[Underlying], inventory: Inventory) -> Self:
        """Encode these inputs."""
        segments = padded([form.segments for form in forms], inventory, inventory.edge)
        morphemes = np.zeros_like(segments)
        parts = [(n - form.root, len(m)) for form in forms for n, m in enumerate(form.morphemes)]
        morphemes[segments != inventory.edge] = np.repeat(*np.array(parts, int).reshape(-1, 2).T)
        frozen = np.zeros(segments.shape, bool)
        for word, form in enumerate(forms):
            if form.frozen:
                frozen[word, list(form.frozen)] = True
        return cls(inventory, forms, segments, morphemes, frozen)

    def __len__(self) -> int:
        return len(self.segments)

    @cached_property
    def present(self) -> Bools:
        """Whether a position holds a segment."""
        return np.asarray(self.segments != self.inventory.edge)

    @cached_property
    def lengths(self) -> Ints:
        """[words]"""
        return np.asarray(self.present.sum(axis=1))

    @cached_property
    def boundaries(self) -> Bools:
        """Whether a site lies between two morphemes."""
        after_segment = np.roll(self.present, 1, axis=1)
        return np.asarray(
            self.present & after_segment & (self.morphemes != np.roll(self.morphemes, 1, axis=1))
        )

    def take(self, words: Ints) -> "Inputs":
        """These words only, with no more padding than they need."""
        part = (words, slice(int(self.lengths[words].max(initial=0)) + 1))
        forms = [self.forms[word] for word in words.tolist()]
        arrays = self.segments[part], self.morphemes[part], self.frozen[part]
        return Inputs(self.inventory, forms, *arrays)


@dataclass(frozen=True, eq=False)
class Candidates:
    """Candidates for some inputs. `words` is [candidates]: the input of each.

    `slots` is [candidates, positions, insertions + 1]: at each position, the segments inserted
    there and then the input segment's output, which may be NOTHING or FUSED.
    """

    inputs: Inputs
    words: Ints
    slots: Ints
    _tiers: dict[bytes, tuple[Ints, Ints]] = field(default_factory=dict)

    @classmethod
    def of(cls, candidates: Sequence[Candidate], inventory: Inventory, run: int = 1) -> Self:
        """Encode candidates, with room for at least `run` insertions at each site."""
        inputs = Inputs.of([candidate.input for candidate in candidates], inventory)
        cells = []
        for n, candidate in enumerate(candidates):
            position = inserted = 0
            for consumed, output in candidate.steps:
                value = inventory.index[output] if output else NOTHING
                if consumed == 2:
                    cells.append((n, position, -1, FUSED))
                cells.append((n, position + consumed // 2, -1 if consumed else inserted, value))
                position, inserted = position + consumed, 0 if consumed else inserted + 1
                run = max(run, inserted)
        slots = np.full((*inputs.segments.shape, run + 1), NOTHING)
        *where, values = np.array(cells, int).reshape(-1, 4).T
        slots[tuple(where)] = values
        return cls(inputs, np.arange(len(candidates)), slots)

    @classmethod
    def faithful(cls, inputs: Inputs) -> Self:
        """The candidates that change nothing."""
        slots = np.where(inputs.present, inputs.segments, NOTHING)[:, :, None]
        return cls(inputs, np.arange(len(inputs)), slots)

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, n: int) -> Candidate:
        form, symbols = self.inputs.forms[self.words[n]], self.inputs.inventory.symbols
        length = self.inputs.lengths[self.words[n]]
        steps, consumed = [], 1
        for position, (*inserted, output) in enumerate(self.slots[n, : length + 1].tolist()):
            for segment in inserted:
                if segment >= 0:
                    steps.append(shared_step(0, symbols[segment]))
            if position < length and output != FUSED:
                steps.append(shared_step(consumed, symbols[output] if output >= 0 else ""))
            consumed = 1 + (output == FUSED)
        return Candidate(form, tuple(steps))

    def take(self, rows: Ints) -> "Candidates":
        """These candidates only."""
        return Candidates(self.inputs, self.words[rows], self.slots[rows])

    def plus(self, other: "Candidates") -> "Candidates":
        """These candidates and then those, which are for the same inputs."""
        run = max(self.slots.shape[2], other.slots.shape[2])
        slots = [
            np.insert(s, [s.shape[2] - 1] * (run - s.shape[2]), NOTHING, axis=2)
            for s in (self.slots, other.slots)
        ]
        return Candidates(self.inputs, np.append(self.words, other.words), np.vstack(slots))

    def outputs(self, width: int) -> Ints:
        """[candidates, width]: the surface segments, padded with NOTHING or cut short."""
        flat = self.slots.reshape(len(self), self.slots.shape[1] * self.slots.shape[2])
        row, column = np.nonzero(flat >= 0)
        place = np.arange(len(row)) - np.searchsorted(row, row)
        outputs = np.full((len(self), max(width, flat.shape[1])), NOTHING)
        outputs[row, place] = flat[row, column]
        return outputs[:, :width]

    def seen_through(self, visible: Bools) -> tuple[Ints, Ints]:
        """All outputs in one string of `visible` symbols, and each symbol's candidate."""
        if (key := visible.tobytes()) not in self._tiers:
            text, owner = self._text
            self._tiers[key] = text[visible[text]], owner[visible[text]]
        return self._tiers[key]

    @cached_property
    def _text(self) -> tuple[Ints, Ints]:
        inventory, n = self.inputs.inventory, len(self)
        fused = np.roll(self.slots[:, :, -1] == FUSED, 1, axis=1)
        boundaries = np.where(self.inputs.boundaries[self.words] & ~fused, inventory.boundary, -1)
        body = np.concatenate([boundaries[:, :, None], self.slots], axis=2)
        edge = np.full((n, 1), inventory.edge)
        grid = np.hstack([edge, body.reshape(n, body.shape[1] * body.shape[2]), edge])
        owner, column = np.nonzero(grid >= 0)
        return grid[owner, column], owner

    @cached_property
    def edits(self) -> tuple[Ints, Ints, Ints, Ints]:
        """For each unfaithful step: its candidate, position, input segment and output.

        An insertion's input is NOTHING. A fusion is a step for each of its parents.
        """
        sources = self.inputs.segments[self.words]
        results = self.slots[:, :, -1]
        results = np.where(results == FUSED, np.roll(results, -1, axis=1), results)
        n, position = np.nonzero((results != sources) & self.inputs.present[self.words])
        m, site, slot = np.nonzero(self.slots[:, :, :-1] >= 0)
        return (
            np.concatenate([n, m]),
            np.concatenate([position, site]),
            np.concatenate([sources[n, position], np.full(len(m), NOTHING)]),
            np.concatenate([results[n, position], self.slots[m, site, slot]]),
        )


def padded(forms: Sequence[Form], inventory: Inventory, pad: int = NOTHING) -> Ints:
    """[forms, longest + 1]: segment indices, with at least one `pad` after each form."""
    lengths = np.fromiter(map(len, forms), np.int64, len(forms))
    grid = np.full((len(forms), lengths.max(initial=0) + 1), pad)
    index = inventory.index
    grid[np.arange(grid.shape[1]) < lengths[:, None]] = [index[s] for form in forms for s in form]
    return grid
