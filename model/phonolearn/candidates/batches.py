"""Many inputs and candidates at once, as arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple, Self

import numpy as np

from phonolearn.candidates.forms import Candidate, Step, Underlying
from phonolearn.candidates.operations import CHANGE, OPERATIONS
from phonolearn.segments.inventory import Form, Inventory
from phonosolver.arrays import Bools, Ints, row_bytes

NOTHING = -1
"""No segment, or no operation."""
WIDTH = 1 + max(len(operation.outputs) for operation in OPERATIONS)
"""The numbers that describe a step: its operation and its output segments."""
_CONSUMES = np.array([*(operation.consumes for operation in OPERATIONS), 0])
_CHANGE = OPERATIONS.index(CHANGE)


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
    masks: dict[object, tuple[Bools, Bools]] = field(default_factory=dict)
    """What each faithfulness constraint's place selects, once that has been worked out."""

    @classmethod
    def of(cls, forms: Sequence[Underlying], inventory: Inventory) -> Self:
        """Encode these inputs."""
        segments = padded([form.segments for form in forms], inventory, inventory.edge)
        morphemes = np.zeros_like(segments)
        parts = [form.morphemes for form in forms]
        counts = np.fromiter(map(len, parts), np.int64, len(parts))
        roots = np.fromiter((form.root for form in forms), np.int64, len(forms))
        numbers = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts + roots, counts)
        lengths = np.fromiter(map(len, chain.from_iterable(parts)), np.int64)
        morphemes[segments != inventory.edge] = np.repeat(numbers, lengths)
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


class Steps(NamedTuple):
    """Some steps of some candidates. `outputs` is [steps, WIDTH - 1], and the rest are [steps]."""

    candidate: Ints
    position: Ints
    operation: Ints
    outputs: Ints


class Edits(NamedTuple):
    """What happens to single segments, as [edits]: either `source` or `result` may be NOTHING."""

    candidate: Ints
    position: Ints
    source: Ints
    result: Ints


@dataclass(frozen=True, eq=False)
class Candidates:
    """Candidates for some inputs. `words` is [candidates]: the input of each.

    `steps` is [candidates, steps, WIDTH]. A step that is all NOTHING is padding, wherever it is.
    """

    inputs: Inputs
    words: Ints
    steps: Ints
    _tiers: dict[bytes, tuple[Ints, Ints]] = field(default_factory=dict)

    @classmethod
    def of(cls, candidates: Sequence[Candidate], inventory: Inventory) -> Self:
        """Encode these candidates."""
        inputs = Inputs.of([candidate.input for candidate in candidates], inventory)
        kinds: dict[Step, int] = {}
        used = [kinds.setdefault(step, len(kinds)) for _, steps in candidates for step in steps]
        rows = np.full((len(kinds), WIDTH), NOTHING)
        for row, (operation, output) in zip(rows, kinds):
            row[: 1 + len(output)] = OPERATIONS.index(operation), *map(inventory.index.get, output)
        lengths = np.array([len(steps) for _, steps in candidates], int)
        grid = np.full((len(candidates), lengths.max(initial=0), WIDTH), NOTHING)
        grid[np.arange(grid.shape[1]) < lengths[:, None]] = rows[used]
        return cls(inputs, np.arange(len(candidates)), grid)

    @classmethod
    def faithful(cls, inputs: Inputs) -> Self:
        """The candidates that change nothing."""
        steps = np.full((*inputs.segments.shape, WIDTH), NOTHING)
        steps[inputs.present, 0], steps[inputs.present, 1] = (
            _CHANGE,
            inputs.segments[inputs.present],
        )
        return cls(inputs, np.arange(len(inputs)), steps)

    @classmethod
    def joined(cls, inputs: Inputs, parts: Sequence[tuple[Ints, Ints]]) -> Self:
        """Candidates for `inputs`, from the `words` and the `steps` of several parts."""
        words = np.concatenate([np.arange(0), *(words for words, _ in parts)])
        longest, start = max((steps.shape[1] for _, steps in parts), default=0), 0
        grid = np.full((len(words), longest, WIDTH), NOTHING)
        for _, steps in parts:
            grid[start : (start := start + len(steps)), : steps.shape[1]] = steps
        return cls(inputs, words, grid)

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, n: int) -> Candidate:
        return next(iter(self.take(np.array([n]))))

    def __iter__(self) -> Iterator[Candidate]:
        symbols, real = self.inputs.inventory.symbols, self.steps[:, :, 0] != NOTHING
        rows = self.steps[real]
        keys = row_bytes(rows)
        kinds = {}
        for key, n in dict(zip(keys, range(len(keys)))).items():
            operation, *output = rows[n].tolist()
            kinds[key] = Step(OPERATIONS[operation], tuple(symbols[s] for s in output if s >= 0))
        steps = map(kinds.__getitem__, keys)
        for word, length in zip(self.words.tolist(), real.sum(axis=1).tolist()):
            yield Candidate(self.inputs.forms[word], tuple(islice(steps, length)))

    def take(self, rows: Ints) -> "Candidates":
        """These candidates only."""
        return Candidates(self.inputs, self.words[rows], self.steps[rows])

    def plus(self, other: "Candidates") -> "Candidates":
        """These candidates and then those, which are for the same inputs."""
        return Candidates.joined(self.inputs, [(c.words, c.steps) for c in (self, other)])

    def have(self, outputs: Ints) -> Bools:
        """[candidates]: whether each has the output in its row, which `padded` has padded."""
        candidate, step, k = np.nonzero(self.steps[:, :, 1:] != NOTHING)
        segments = self.steps[candidate, step, k + 1]
        place = np.arange(len(candidate)) - np.searchsorted(candidate, candidate)
        other = outputs[candidate, np.minimum(place, outputs.shape[1] - 1)] != segments
        lengths = np.bincount(candidate, minlength=len(self))
        whole = lengths == (outputs != NOTHING).sum(axis=1)
        return np.asarray(whole & (np.bincount(candidate, other, len(self)) == 0))

    def seen_through(self, visible: Bools) -> tuple[Ints, Ints]:
        """All outputs in one string of `visible` symbols, and each symbol's candidate."""
        if (key := visible.tobytes()) not in self._tiers:
            text, owner = self._text
            self._tiers[key] = text[visible[text]], owner[visible[text]]
        return self._tiers[key]

    @cached_property
    def positions(self) -> Ints:
        """[candidates, steps]: where in the input each step starts."""
        consumed = _CONSUMES[self.steps[:, :, 0]]
        return np.asarray(consumed.cumsum(axis=1) - consumed)

    @cached_property
    def unfaithful(self) -> Steps:
        """The steps that do more than copy a segment."""
        operations, own = (
            self.steps[:, :, 0],
            self.inputs.segments[self.words[:, None], self.positions],
        )
        copies = (operations == _CHANGE) & (self.steps[:, :, 1] == own)
        n, step = np.nonzero((operations != NOTHING) & ~copies)
        return Steps(n, self.positions[n, step], operations[n, step], self.steps[n, step, 1:])

    @cached_property
    def edits(self) -> Edits:
        """Each input segment that is changed or deleted, and each output that is inserted."""
        steps, found = self.unfaithful, [np.zeros((4, 0), np.int64)]
        for number in np.unique(steps.operation).tolist():
            operation = OPERATIONS[number]
            n, position, _, outputs = (part[steps.operation == number] for part in steps)
            nothing = np.full(len(n), NOTHING)
            links = [
                *zip(operation.outputs, outputs.T),
                *(((p,), nothing) for p in operation.deleted),
            ]
            for parents, result in links:
                for at in (position + parent for parent in parents):
                    found.append(np.array([n, at, self.inputs.segments[self.words[n], at], result]))
                if not parents:
                    found.append(np.array([n, position, nothing, result]))
        edits = np.hstack(found)
        return Edits(*edits[:, edits[2] != edits[3]])

    @cached_property
    def _text(self) -> tuple[Ints, Ints]:
        """The outputs with their edges. A boundary precedes the first step that starts at it."""
        inputs = self.inputs
        grid = np.full((len(self), self.steps.shape[1] + 2, WIDTH), NOTHING, np.int16)
        grid[:, 1:-1, 1:], grid[:, [0, -1], 0] = self.steps[:, :, 1:], inputs.inventory.edge
        first = np.diff(self.positions, axis=1, prepend=0) > 0
        crossing = first & inputs.boundaries[self.words[:, None], self.positions]
        grid[:, 1:-1, 0][crossing] = inputs.inventory.boundary
        places = np.flatnonzero(grid != NOTHING)
        return grid.ravel()[places].astype(np.int64), places // (grid.shape[1] * WIDTH)


def padded(forms: Sequence[Form], inventory: Inventory, pad: int = NOTHING) -> Ints:
    """[forms, longest + 1]: segment indices, with at least one `pad` after each form."""
    lengths = np.fromiter(map(len, forms), np.int64, len(forms))
    grid = np.full((len(forms), lengths.max(initial=0) + 1), pad)
    segments = map(inventory.index.__getitem__, chain.from_iterable(forms))
    grid[np.arange(grid.shape[1]) < lengths[:, None]] = np.fromiter(segments, np.int64)
    return grid
