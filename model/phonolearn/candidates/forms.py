"""Inputs with their morphemes, and candidates with their correspondence."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from phonolearn import limits
from phonolearn.candidates.operations import CHANGE, DELETE, INSERT, Operation
from phonolearn.segments import ipa
from phonolearn.segments.alignment import Aligner
from phonolearn.segments.inventory import Form, Inventory
from phonosolver.errors import PhonoError

_BOUNDARY = re.compile("[-+=–‐‑]")


class Underlying(NamedTuple):
    """An input: morphemes, of which one is the root.

    GEN must keep the segments at the `frozen` positions as they are.
    """

    morphemes: tuple[Form, ...]
    root: int = 0
    frozen: frozenset[int] = frozenset()

    @property
    def segments(self) -> Form:
        """The morphemes joined."""
        return sum(self.morphemes, ())

    @property
    def owners(self) -> list[int]:
        """For each segment, the index of its morpheme."""
        return [n for n, morpheme in enumerate(self.morphemes) for _ in morpheme]

    def spell(self, inventory: Inventory, *, mark_root: bool = False) -> str:
        """The input with hyphens between its morphemes, and if asked, its root in brackets."""
        parts = [inventory.spell(morpheme) for morpheme in self.morphemes]
        if mark_root and sum(map(bool, parts)) > 1:
            parts[self.root] = f"<{parts[self.root]}>"
        return (" - " if inventory.spaced else "-").join(filter(None, parts))


def split_morphemes(text: str) -> tuple[list[str], int | None]:
    """The morphemes of an input as typed, and the index of any root in angle brackets.

    >>> split_morphemes("/am-<pala>/")
    (['am', 'pala'], 1)
    """
    parts = [part.strip() for part in _BOUNDARY.split(ipa.bare(text))]
    marked = [n for n, part in enumerate(parts) if part[:1] + part[-1:] == "<>"]
    if len(marked) > 1:
        raise PhonoError(f"'{text}' marks two roots")
    parts = [part[1:-1] if n in marked else part for n, part in enumerate(parts)]
    return ["" if part == "∅" else part for part in parts], marked[0] if marked else None


def read_input(text: str, inventory: Inventory, root: int = 0) -> Underlying:
    """An input such as `apak-z`. Unless it marks its root, `root` is the root's index."""
    parts, marked = split_morphemes(text)
    morphemes = tuple(inventory.read(part) for part in parts)
    if not any(morphemes):
        raise PhonoError(f"the input '{text}' has no segments")
    limits.check("segments in a word", sum(map(len, morphemes)))
    return Underlying(morphemes, root % len(parts) if marked is None else marked)


class Step(NamedTuple):
    """One use of an operation of GEN, and the segments that it puts out."""

    operation: Operation
    output: Form


@lru_cache(maxsize=4096)
def edit(source: str, result: str) -> Step:
    """The step from one segment to another, where "" is none. Equal steps share their memory."""
    if not result:
        return Step(DELETE, ())
    return Step(CHANGE if source else INSERT, (result,))


class Datum(NamedTuple):
    """An input and its attested output."""

    input: Underlying
    output: Form


class Candidate(NamedTuple):
    """An output with its correspondence to the input (McCarthy & Prince 1995).

    >>> steps = (edit("k", "k"), edit("z", "s"), edit("", "a"))
    >>> candidate = Candidate(Underlying((("k",), ("z",))), steps)
    >>> candidate.morphs
    (('k',), ('s', 'a'))
    >>> [(source, result) for _, source, result in candidate.changes()]
    [(('z',), ('s',)), ((), ('a',))]
    """

    input: Underlying
    steps: tuple[Step, ...]

    @classmethod
    def faithful(cls, underlying: Underlying) -> "Candidate":
        """The candidate that changes nothing."""
        segments = underlying.segments
        return cls(underlying, tuple(map(edit, segments, segments)))

    @classmethod
    def making(cls, underlying: Underlying, changes: Iterable[tuple[int, Step]]) -> "Candidate":
        """The candidate that takes these steps, each at its position, and is otherwise faithful."""
        faithful, steps, done = cls.faithful(underlying).steps, list[Step](), 0
        for position, step in changes:
            steps += (*faithful[done:position], step)
            done = position + step.operation.consumes
        return cls(underlying, (*steps, *faithful[done:]))

    @classmethod
    def aligned(cls, datum: Datum, aligner: Aligner) -> "Candidate":
        """A datum by the alignment of its two forms, whether or not GEN allows that."""
        pairs = aligner.align(datum.input.segments, datum.output)[1]
        return cls(datum.input, tuple(starmap(edit, pairs)))

    @property
    def output(self) -> Form:
        """The surface segments."""
        return tuple([segment for _, output in self.steps for segment in output])

    @property
    def datum(self) -> Datum:
        """The input and the output."""
        return Datum(self.input, self.output)

    def maps(self) -> Iterator[tuple[int, Form, Form]]:
        """Each step's position in the input, its input string and its output string."""
        segments, position = self.input.segments, 0
        for operation, output in self.steps:
            yield position, segments[position : position + operation.consumes], output
            position += operation.consumes

    def changes(self) -> list[tuple[int, Form, Form]]:
        """The maps that are not the identity."""
        return [found for found in self.maps() if found[1] != found[2]]

    def unfaithful_steps(self) -> list[tuple[int, Step]]:
        """The steps that make the changes, each with its position in the input."""
        maps = zip(self.maps(), self.steps)
        return [(position, step) for (position, source, result), step in maps if source != result]

    @property
    def morphs(self) -> tuple[Form, ...]:
        """The output, cut into one piece a morpheme.

        What is inserted, fused or swapped between root and affix goes with the affix.
        """
        if self == Candidate.faithful(self.input):
            return self.input.morphemes
        owners, root = self.input.owners, self.input.root
        morphs: list[Form] = [() for _ in self.input.morphemes]
        for position, source, result in self.maps():
            near = owners[position : position + len(source)]
            near = near or owners[max(position - 1, 0) : position + 1]
            morphs[near[0] if near[-1] == root else near[-1]] += result
        return tuple(morphs)
