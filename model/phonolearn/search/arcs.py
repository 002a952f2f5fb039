"""The steps that GEN allows at each position of an input, with their faithfulness marks."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from phonolearn.candidates.batches import NOTHING, Inputs
from phonolearn.grammar.phonology import Phonology
from phonosolver.arrays import Ints, row_bytes


class Context(NamedTuple):
    """All that a step depends on: the input segments that it consumes, and where they stand.

    `places` has a flag for each faithfulness constraint, for each segment or for the empty site.
    """

    sources: tuple[int, ...]
    places: tuple[bytes, ...]
    frozen: bool = False


class Choices(NamedTuple):
    """`results` is [steps]: a segment or NOTHING. `marks` is [steps, constraints]."""

    results: Ints
    marks: Ints


class Steps:
    """A phonology's steps by context. Words share contexts, so each is worked out once."""

    def __init__(self, phonology: Phonology) -> None:
        self._phonology = phonology
        self.choices = cache(self._choices)

    def contexts(self, inputs: Inputs) -> list[list[list[Context]]]:
        """[words][positions][segments consumed]: insertion, then change, then coalescence."""
        places = [constraint.place for constraint in self._phonology.faithfulness.values()]
        distinct = list(dict.fromkeys(places))
        flags = np.zeros((2, *inputs.segments.shape, len(distinct)), bool)
        for n, place in enumerate(distinct):
            flags[0, ..., n], flags[1, ..., n] = place.sites(inputs), place.segments(inputs)
        flags = flags[..., list(map(distinct.index, places))]
        widest, found = 2 if self._phonology.gen.coalesce else 1, []
        for word, length in enumerate(inputs.lengths.tolist()):
            sites, held = (tuple(row_bytes(part[word])) for part in flags)
            sources, frozen = tuple(inputs.segments[word].tolist()), inputs.frozen[word].tolist()
            found.append(
                [
                    [Context((), sites[at : at + 1])]
                    + [
                        Context(sources[at:end], held[at:end], any(frozen[at:end]))
                        for end in range(at + 1, min(at + widest, length) + 1)
                    ]
                    for at in range(length + 1)
                ]
            )
        return found

    def _choices(self, context: Context) -> Choices:
        phonology, (sources, places, frozen) = self._phonology, context
        segments = np.arange(len(phonology.inventory))
        if frozen:
            results = np.array(sources if len(sources) == 1 else (), np.int64)
        elif len(sources) == 2:
            results = segments[phonology.fusions[sources]]
        elif sources:
            results = np.append(segments, NOTHING)[phonology.moves[sources]]
        else:
            results = segments[phonology.moves[NOTHING, :-1]]
        marks = np.zeros((len(results), len(phonology.constraints)), np.int64)
        for n, (column, constraint) in enumerate(phonology.faithfulness.items()):
            inside = [source for source, flags in zip(sources or [NOTHING], places) if flags[n]]
            for source in inside:
                marks[:, column] += constraint.marks[source, results]
            if len(sources) == 2:
                marks[:, column] += constraint.fusing[inside].any()
        return Choices(results, marks)


steps_of = lru_cache(maxsize=8)(Steps)
