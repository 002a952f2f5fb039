"""The ways in which a given output can correspond to its input."""

from collections import defaultdict
from collections.abc import Iterator
from operator import add, le

import numpy as np

from phonolearn.candidates.batches import NOTHING, Inputs
from phonolearn.candidates.forms import Candidate, Step, Underlying
from phonolearn.grammar.phonology import Phonology
from phonolearn.segments.inventory import Form

_Marks = tuple[int, ...]
_Path = tuple[_Marks, float, tuple[Step, ...]]
"""Faithfulness violations, the phonetic size of the changes, and the steps."""

_GAP = 4
"""The phonetic size of a deletion or an insertion, in changed features."""


def correspondences(
    phonology: Phonology, underlying: Underlying, output: Form, *, likeliest: bool = False
) -> list[Candidate]:
    """Every correspondence that GEN allows and no other bounds, the smallest change first.

    With `likeliest`, only the first. The list is empty if GEN cannot make the output.
    """
    if underlying.segments == output and (likeliest or not phonology.sees_boundaries):
        return [Candidate.faithful(underlying)]
    inputs = Inputs.of([underlying], phonology.inventory)
    steps = _Steps(phonology, inputs, output, counting=not likeliest)
    length, owners = len(underlying.segments), underlying.owners
    # paths[i, j][inserted, cuts]: the cuts are where boundaries fall, if markedness sees them.
    paths: dict[tuple[int, int], dict[tuple[int, _Marks], list[_Path]]] = defaultdict(dict)
    paths[0, 0][0, ()] = [(steps.none, 0, ())]
    for i in range(length + 1):
        crossing = phonology.sees_boundaries and 0 < i < length and owners[i - 1] != owners[i]
        for j in range(len(output) + 1):
            for (inserted, cuts), arrived in paths[i, j].items():
                cuts += (j,) * (crossing and not inserted and not likeliest)
                for step, marks, size in steps.at(i, j, inserted):
                    point = paths[i + step.consumed, j + bool(step.output)]
                    kept = point.setdefault((0 if step.consumed else inserted + 1, cuts), [])
                    for before, so_far, path in arrived:
                        _keep(kept, (tuple(map(add, before, marks)), so_far + size, (*path, step)))
    ends: dict[_Marks, list[_Path]] = defaultdict(list)
    for (_, cuts), arrived in paths[length, len(output)].items():
        for whole in arrived:
            _keep(ends[cuts], whole)
    found = sorted((path for kept in ends.values() for path in kept), key=lambda path: path[1])
    return [Candidate(underlying, path) for _, _, path in found]


def _keep(kept: list[_Path], new: _Path) -> None:
    """Add a path unless one of those kept bounds it, and drop those that it bounds."""
    for marks, size, _ in kept:
        if all(map(le, marks, new[0])) and (marks != new[0] or size <= new[1]):
            return
    kept[:] = [path for path in kept if not all(map(le, new[0], path[0]))] + [new]


class _Steps:
    """The steps that GEN allows from one input towards one output."""

    def __init__(self, phonology: Phonology, inputs: Inputs, output: Form, counting: bool) -> None:
        self._phonology, self._output = phonology, output
        self._sources, self._frozen = inputs.segments[0].tolist(), inputs.frozen[0].tolist()
        self._results = [phonology.inventory.index[segment] for segment in output]
        constraints = list(phonology.faithfulness.values()) if counting else []
        self.none = (0,) * len(constraints)
        shape = (len(self._sources), len(phonology.inventory) + 1, len(constraints))
        self._change, self._insert = np.zeros(shape, int), np.zeros(shape, int)
        self._fuse = np.zeros((shape[0], shape[2]), int)
        for n, c in enumerate(constraints):
            self._change[:, :, n] = c.marks[self._sources] * c.place.segments(inputs).T
            self._insert[:, :, n] = c.marks[-1] * c.place.sites(inputs).T
            self._fuse[:, n] = c.fusion_marks(inputs)[0]

    def at(self, i: int, j: int, inserted: int) -> Iterator[tuple[Step, list[int], float]]:
        """Each step from input position `i` and output position `j`, its marks and its size."""
        phonology, sources, left = self._phonology, self._sources, len(self._sources) - 1 - i
        moves, distances = phonology.moves, phonology.inventory.distances
        if left and moves[sources[i], NOTHING] and not self._frozen[i]:
            yield Step(1, ""), self._change[i, NOTHING].tolist(), _GAP
        if j == len(self._output):
            return
        result, symbol = self._results[j], self._output[j]
        if left and (sources[i] == result or (moves[sources[i], result] and not self._frozen[i])):
            yield Step(1, symbol), self._change[i, result].tolist(), distances[sources[i], result]
        if inserted < phonology.gen.run and moves[NOTHING, result]:
            yield Step(0, symbol), self._insert[i, result].tolist(), _GAP
        if left > 1 and phonology.gen.coalesce and not any(self._frozen[i : i + 2]):
            parents = sources[i : i + 2]
            if phonology.fusions[parents[0], parents[1], result]:
                marks = self._change[i : i + 2, result].sum(axis=0) + self._fuse[i]
                near, far = sorted(distances[parents, result])
                # A compromise between two parents is likelier a fusion than a deletion.
                yield Step(2, symbol), marks.tolist(), _GAP + (near - 0.5 if near else far)
