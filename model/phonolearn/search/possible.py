"""The outputs that the grammars of a family give for an input, each with such a grammar.

The search for contenders reaches further and further from a known candidate. Where the data pin
the grammar down it soon runs out of candidates, and then the list is proved complete. Elsewhere it
stops by a count of work, so that an input's answer is the same on any machine and beside any other
inputs.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from phonolearn.candidates.forms import Candidate
from phonolearn.search.contenders import Contenders, Search, TooMuchWork
from phonolearn.segments.inventory import Form
from phonosolver.arrays import Ints
from phonosolver.family import Family
from phonosolver.grammar import Grammar

TIE = "the grammar has a tie"
ANOTHER_GRAMMAR = "another grammar fits the data too"
_TOO_LONG = "the word is too long to check against other grammars"
_REACHES = (2, 3, 4, 6, 10, 1000)


class Possible(NamedTuple):
    """Outputs with their witnesses, and why there may be others than the known ones, if so."""

    outputs: dict[Form, tuple[Candidate, Grammar]]
    doubt: str


def farthest(search: Search, work: int, reaches: Sequence[int] = _REACHES) -> Contenders:
    """All the contenders, or else those in the first reach that takes this much work.

    If the first reach is out of the question, the search falls short of it.
    """
    found = None
    with suppress(TooMuchWork):
        for reach in reaches:
            if (found := search(reach)).complete or found.work >= work:
                break
    return found or farthest(search, 0, [reaches[0] - 1])._replace(short=True)


def possible_outputs(
    found: Contenders,
    family: Family,
    best_marks: Callable[[Grammar], Ints],
    most: int,
    known: Collection[Form] = (),
) -> Possible:
    """Up to `most` outputs other than the `known` ones, the likeliest first.

    `best_marks` gives the violations of the input's best candidate under a grammar.
    """
    seen, others = set(known), False

    def witnessed() -> Iterator[tuple[Form, tuple[Candidate, Grammar]]]:
        nonlocal others
        for n, marks in enumerate(found.marks):
            if n and not found.complete and not family.may_prefer(marks - found.marks[0]):
                continue
            if not (new := [c for c in found.outputs(n) if c.output not in seen]):
                continue
            rows = found.marks - marks
            while grammar := family.witness(rows := rows[rows.any(axis=1)]):
                others = True
                # If contenders are missing, one of them may beat this one under the witness.
                if found.complete or not (row := best_marks(grammar) - marks).any():
                    seen.update(candidate.output for candidate in new)
                    yield from ((candidate.output, (candidate, grammar)) for candidate in new)
                    break
                rows = np.vstack([rows, row])

    outputs = dict(islice(witnessed(), most))
    return Possible(outputs, ANOTHER_GRAMMAR if others else _TOO_LONG if found.short else "")
