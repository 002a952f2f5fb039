"""What each operation may put out at each place in an input, and what that costs in faithfulness.

A *context* is all that this depends on. It has a row for each segment that the operation consumes,
or one for the site of an insertion: the segment or NOTHING, whether it is frozen, and whether it is
in each of the phonology's places. Answers are [contexts, outputs, segments], or [contexts, 1, 1]
for an operation with no output.
"""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phonolearn.candidates.batches import NOTHING, Inputs
from phonolearn.candidates.operations import CHANGE, Operation
from phonolearn.grammar.phonology import Phonology
from phonosolver.arrays import Bools, Exact, Ints, exact_type

SOURCE, FROZEN, PLACES = range(3)


class Contexts(NamedTuple):
    """`distinct` is [contexts, rows, 2 + places], and `which` is [words, positions]."""

    distinct: Ints
    which: Ints


def contexts_of(phonology: Phonology, inputs: Inputs) -> dict[Operation, Contexts]:
    """The contexts of each operation in use."""
    places, positions = phonology.places, inputs.segments.shape[1]
    nothing = np.full_like(inputs.segments, NOTHING)
    sites = _distinct([nothing, np.zeros_like(nothing), *(p.sites(inputs) for p in places)])
    rows, which = _distinct([inputs.segments, inputs.frozen, *(p.segments(inputs) for p in places)])
    spans = {0: Contexts(sites[0][:, None], sites[1]), 1: Contexts(rows[:, None], which)}
    for span in {operation.consumes for operation in phonology.gen.in_use} - {0, 1}:
        runs, own = _distinct(
            [which[:, (np.arange(positions) + n) % positions] for n in range(span)]
        )
        spans[span] = Contexts(rows[runs], own)
    return {operation: spans[operation.consumes] for operation in phonology.gen.in_use}


def _distinct(columns: Sequence[NDArray[Any]]) -> tuple[Ints, Ints]:
    """The distinct rows that some arrays make together, and the row at each of their places."""
    sizes = [2 if column.dtype == bool else int(column.max()) + 2 for column in columns]
    codes = np.zeros(columns[0].shape, exact_type(prod(sizes)))
    for column, size in zip(columns, sizes):
        codes = codes * size + column
    _, first, which = np.unique(codes, return_index=True, return_inverse=True)
    return np.stack([column.ravel()[first] for column in columns], axis=1), which


def allowed(phonology: Phonology, operation: Operation, contexts: Ints) -> Bools:
    """Whether GEN lets each output be each segment."""
    sources, inserted = contexts[..., SOURCE], phonology.moves[NOTHING, :-1]
    if not operation.consumes:
        return np.asarray(inserted[None])
    free = phonology.members[operation][sources] & (contexts[..., FROZEN] == 0)
    applies = free.all(axis=-1)[..., None, None]
    if not operation.outputs:
        return np.asarray(applies)
    outputs = []
    for parents in operation.outputs:
        table = (
            phonology.fusions if parents[1:] else phonology.moves[:, :-1] if parents else inserted
        )
        outputs.append(table[tuple(sources[..., parent] for parent in parents)])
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
