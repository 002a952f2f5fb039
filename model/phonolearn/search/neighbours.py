"""The candidates one edit from a given one: cheap losers that settle most questions."""

import numpy as np

from phonolearn.candidates.batches import NOTHING, WIDTH, Candidates
from phonolearn.candidates.operations import CHANGE, DELETE, INSERT, OPERATIONS
from phonosolver.arrays import Bools, Ints

_CHANGE, _INSERT, _DELETE = map(OPERATIONS.index, (CHANGE, INSERT, DELETE))


def neighbours(candidates: Candidates, moves: Bools, most: int) -> tuple[Candidates, Ints]:
    """Candidates that differ from one of these in a single edit, and the index of that one.

    The edit is the first insertion at a site, or what becomes of a step's first segment; any others
    that the step consumes are then left as they are. `moves` is laid out as `Gen.moves` is. If
    there are over `most`, the answer is an even sample.
    """
    inputs, size = candidates.inputs, len(candidates.inputs.inventory)
    # One more step of padding stands for the last site.
    steps = np.pad(candidates.steps, ((0, 0), (0, 1), (0, 0)), constant_values=NOTHING)
    order = np.argsort(steps[:, :, 0] == NOTHING, axis=1, kind="stable")
    steps = np.take_along_axis(steps, order[:, :, None], axis=1)
    positions = Candidates(inputs, candidates.words, steps).positions
    operations, results = steps[:, :, 0], steps[:, :, 1]
    consumed = np.diff(positions, axis=1, append=positions[:, -1:])
    sources = inputs.segments[candidates.words[:, None], positions]
    seconds = inputs.segments[candidates.words[:, None], positions + (consumed > 1)]
    values, inserting = np.append(np.arange(size), NOTHING), operations == _INSERT
    options = np.zeros((*operations.shape, 2, size + 1), bool)  # [..., insert or consume, value]
    options[np.diff(positions, axis=1, prepend=-1) > 0, 0] = np.append(moves[NOTHING, :-1], True)
    options[:, :, 0] &= np.where(inserting, results, NOTHING)[:, :, None] != values
    options[consumed > 0, 1] = moves[sources[consumed > 0]]
    options[consumed == 1, 1] &= results[consumed == 1, None] != values
    same = (consumed > 1) & (results == seconds) & (steps[:, :, 2:] == NOTHING).all(axis=2)
    options[same, 1, NOTHING] = False
    chosen = np.flatnonzero(options)
    parent, step, consuming, value = np.unravel_index(
        chosen[:: len(chosen) // most + 1], options.shape
    )

    # Each neighbour gets a spare step after the edited one, for what that no longer does.
    row, columns = np.arange(len(parent)), np.arange(steps.shape[1] + 1)
    changed = steps[parent[:, None], columns - (columns > step[:, None])]
    spare, new = np.full((2, len(parent), WIDTH), NOTHING)
    kept = (consuming == 0) & ~inserting[parent, step]
    spare[kept] = steps[parent, step][kept]
    undone = (consuming == 1) & (consumed[parent, step] > 1)
    spare[undone, 0], spare[undone, 1] = _CHANGE, seconds[parent, step][undone]
    new[:, 0] = np.array([[_INSERT, NOTHING], [_CHANGE, _DELETE]])[consuming, value // size]
    new[:, 1] = values[value]
    changed[row, step], changed[row, step + 1] = new, spare
    return Candidates(inputs, candidates.words[parent], changed), parent
