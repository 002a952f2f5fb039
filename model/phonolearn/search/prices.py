"""What each operation may put out at each place in an input, and what that costs in faithfulness.

A *context* is all that this depends on. It has a row for each segment that the operation consumes,
or one for the site of an insertion: the segment or NOTHING, whether it is frozen, and whether it is
in each of the phonology's places. Answers are [..., outputs, segments], or [..., 1, 1] for an
operation with no output.
"""

from typing import Any

import numpy as np

from phonolearn.candidates.batches import NOTHING, Inputs
from phonolearn.candidates.operations import CHANGE, Operation
from phonolearn.grammar.phonology import Phonology
from phonosolver.arrays import Bools, Exact, Ints

SOURCE, FROZEN, PLACES = range(3)


def contexts_of(phonology: Phonology, inputs: Inputs) -> dict[Operation, Ints]:
    """For each operation in use: [words, positions, rows, 2 + places]."""
    in_use, positions = phonology.gen.in_use, inputs.segments.shape[1]
    rows = np.zeros((2, *inputs.segments.shape, PLACES + len(phonology.places)), np.int64)
    sites, segments = rows
    sites[..., SOURCE], segments[..., SOURCE] = NOTHING, inputs.segments
    segments[..., FROZEN] = inputs.frozen
    for n, place in enumerate(phonology.places, start=PLACES):
        sites[..., n], segments[..., n] = place.sites(inputs), place.segments(inputs)
    spans = {
        n: segments[:, (np.arange(positions)[:, None] + range(n)) % positions]
        if n
        else sites[:, :, None]
        for n in {operation.consumes for operation in in_use}
    }
    return {operation: spans[operation.consumes] for operation in in_use}


def allowed(phonology: Phonology, operation: Operation, contexts: Ints) -> Bools:
    """Whether GEN lets each output be each segment."""
    sources, by_parents = (
        contexts[..., SOURCE],
        [phonology.moves[NOTHING, :-1], phonology.moves[:, :-1]],
    )
    if not operation.consumes:
        return np.asarray(by_parents[0][None])
    free = phonology.members[operation][sources] & (contexts[..., FROZEN] == 0)
    applies = free.all(axis=-1)[..., None, None]
    if not operation.outputs:
        return np.asarray(applies)
    outputs = [
        (phonology.fusions if len(parents) > 1 else by_parents[len(parents)])[
            tuple(sources[..., parent] for parent in parents)
        ]
        for parents in operation.outputs
    ]
    found = applies & np.stack(np.broadcast_arrays(*outputs), axis=-2)
    if operation == CHANGE:
        found |= sources[..., None] == np.arange(len(phonology.inventory))
    return np.asarray(found)


class Prices:
    """Weighted faithfulness. `weights` is [constraints], and each needless change costs `nudge`."""

    def __init__(self, phonology: Phonology, weights: Exact, nudge: int = 1) -> None:
        self._tables: dict[int, Any] = {PLACES: phonology.needless.astype(weights.dtype) * nudge}
        """For each place's column in a context, its constraints' weighted marks together."""
        self._own = []
        for n, constraint in phonology.faithfulness.items():
            column, weight = PLACES + phonology.places.index(constraint.place), weights[n : n + 1]
            if constraint.operation:
                self._own.append((constraint, column, weight))
            else:
                marks = constraint.marks.astype(weights.dtype) * weight
                self._tables[column] = self._tables.get(column, 0) + marks

    def __call__(self, operation: Operation, contexts: Ints) -> Exact:
        """The cost of each output being each segment. The first bears that of the whole step."""
        table, sources = self._tables[PLACES], contexts[..., SOURCE]
        shape = (len(operation.outputs), len(table) - 1) if operation.outputs else (1, 1)
        costs = np.zeros((*sources.shape[:-1], *shape), table.dtype)
        links = [
            (output, row, slice(-1))
            for output, parents in enumerate(operation.outputs)
            for row in parents or (0,)
        ]
        for output, row, results in links + [
            (0, row, slice(-1, None)) for row in operation.deleted
        ]:
            for column, table in self._tables.items():
                held = contexts[..., row, column] > 0
                costs[held, output] += table[sources[held, row], results]
        for constraint, column, weight in self._own:
            if constraint.operation == operation:
                marked = constraint.members[sources] & (contexts[..., column] > 0)
                costs[marked.any(axis=-1), 0] += weight
        return costs
