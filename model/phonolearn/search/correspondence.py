"""The likeliest way in which a given output corresponds to its input, before any grammar."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from phonolearn.candidates.batches import Inputs, padded
from phonolearn.candidates.forms import Candidate, Datum
from phonolearn.candidates.operations import Operation
from phonolearn.grammar.phonology import Phonology
from phonolearn.search.arcs import Arcs
from phonolearn.search.lattice import Lattice, Semiring
from phonolearn.search.prices import SOURCE
from phonosolver.arrays import Exact, Ints

_GAP = 8
"""The phonetic size of a deletion, an insertion or any other operation, in halves of a feature."""
_NEVER = 2**28
_WORDS_AT_ONCE = 100


def likeliest(phonology: Phonology, data: Sequence[Datum]) -> list[Candidate | None]:
    """For each datum, the correspondence with the smallest changes, or None if GEN has none.

    Of equally small ones, it deletes and inserts as early as it can.
    """
    found = [Candidate.faithful(form) if form.segments == out else None for form, out in data]
    changed, inventory = [n for n, own in enumerate(found) if own is None], phonology.inventory
    for start in range(0, len(changed), _WORDS_AT_ONCE):
        words = changed[start : start + _WORDS_AT_ONCE]
        inputs, outputs = zip(*(data[n] for n in words))
        sizes = Semiring(partial(_sizes, phonology), np.zeros(1, np.int32), _NEVER)
        held = Lattice(
            _unconstrained(phonology),
            Inputs.of(inputs, inventory),
            sizes,
            padded(outputs, inventory),
        )
        best = held.trace(lambda _, costs: costs.shape[1] - 1 - costs[:, ::-1].argmin(axis=1))
        for word, candidate in zip(best.words.tolist(), best):
            found[words[word]] = candidate
    return found


@lru_cache(maxsize=8)
def _unconstrained(phonology: Phonology) -> Arcs:
    return Arcs(Phonology(phonology.inventory, gen=phonology.gen))


def _sizes(phonology: Phonology, operation: Operation, contexts: Ints) -> Exact:
    """What `Prices` gives for weights, but for phonetic distance."""
    distances = 2 * np.pad(phonology.inventory.distances, ((0, 1), (0, 0))).astype(np.int32)
    shape = (len(operation.outputs), distances.shape[1]) if operation.outputs else (1, 1)
    sizes = np.zeros((len(contexts), *shape), np.int32)
    for output, parents in enumerate(operation.outputs):
        if parents:
            each = distances[contexts[:, parents, SOURCE]]
            near, far = each.min(axis=1), each.max(axis=1)
            # A compromise between two parents is likelier a fusion than a deletion.
            sizes[:, output] = np.where(near, near - (len(parents) > 1), far)
    if (operation.consumes, len(operation.outputs)) != (1, 1):
        sizes[:, 0] += _GAP
    return sizes
