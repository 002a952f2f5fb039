"""The P-Map (Steriade 2008): orderings of faithfulness constraints from perceptual distances."""

import itertools
from collections.abc import Mapping

from phonolearn.candidates.batches import NOTHING
from phonolearn.grammar.phonology import Phonology
from phonosolver.orderings import Ordering


def orderings_from_distances(
    phonology: Phonology, distances: Mapping[tuple[str, str], float]
) -> list[Ordering]:
    """A constraint against more audible changes outweighs one against less audible changes.

    `distances` is keyed by pairs of segments, in either order, with "" for nothing. A constraint
    stands at the least distance of the listed changes that violate it, since a larger change
    violates it only along with others. Only orderings between neighbouring distances are given.
    """
    index = phonology.inventory.index | {"": NOTHING}
    levels: dict[float, list[str]] = {}
    for column, constraint in phonology.faithfulness.items():
        marked = (constraint.marks + constraint.marks.T) > 0
        if found := [far for (a, b), far in distances.items() if marked[index[a], index[b]]]:
            levels.setdefault(min(found), []).append(phonology.names[column])
    steps = [levels[distance] for distance in sorted(levels)]
    return [Ordering(h, low) for a, b in itertools.pairwise(steps) for low in a for h in b]
