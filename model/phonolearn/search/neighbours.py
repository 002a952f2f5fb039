"""The candidates one edit from a given one: cheap losers that settle most questions."""

import numpy as np

from phonolearn.candidates.batches import FUSED, NOTHING, Candidates
from phonosolver.arrays import Bools, Ints


def neighbours(candidates: Candidates, moves: Bools) -> tuple[Candidates, Ints]:
    """Candidates that differ from one of these in a single slot, and the index of that one.

    `moves` is laid out as `Gen.moves` is. A fusion's neighbours are those that undo it.
    """
    slots, inputs = candidates.slots, candidates.inputs
    sources, present = inputs.segments[candidates.words], inputs.present[candidates.words]
    values = np.append(np.arange(len(inputs.inventory)), NOTHING)
    fused = slots[:, :, -1] == FUSED
    options = np.zeros((*slots.shape, len(values)), bool)  # [..., slot, value]
    options[:, :, -1] = moves[sources] & (present & ~np.roll(fused, 1, axis=1))[:, :, None]
    if slots.shape[2] > 1:
        sites = np.arange(slots.shape[1]) <= inputs.lengths[candidates.words, None]
        sites &= ~np.roll(fused, 1, axis=1)
        options[:, :, 0] = np.append(moves[-1, :-1], True) & sites[:, :, None]
    options &= slots[..., None] != values
    parent, position, slot, value = np.nonzero(options)
    changed, row = slots[parent], np.arange(len(parent))
    changed[row, position, slot] = values[value]
    undone = fused[parent, position] & (slot == slots.shape[2] - 1)
    second = position[undone] + 1
    changed[row[undone], second, -1] = sources[parent[undone], second]
    near = Candidates(inputs, candidates.words[parent], changed)
    width = slots.shape[1] * slots.shape[2]
    other = np.flatnonzero((near.outputs(width) != candidates.outputs(width)[parent]).any(axis=1))
    return near.take(other), parent[other]
