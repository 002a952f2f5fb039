"""The stems that a neutralisation may hide: [rat] can be /rat/ or /rad/."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phonolearn.analysis import Analysis
from phonolearn.segments.inventory import Form, Inventory

_MOST_CHANGES = 24


class StemChange(NamedTuple):
    """A change in a stem, with the segments that follow it there, or None if it is initial."""

    source: Form
    result: Form
    from_end: int | None


def stem_changes(analysis: Analysis) -> list[StemChange]:
    """The commonest changes in stems, each also for other segments that contrast the same way."""
    counts: Counter[StemChange] = Counter()
    for parse in analysis.lexicon.alternating:
        morphemes, root, _ = parse.input
        start = sum(map(len, morphemes[:root]))
        end = start + len(morphemes[root])
        for at, source, result in parse.changes():
            if start <= at <= end - len(source):
                from_end = end - at - len(source) if at > start else None
                counts[StemChange(source, result, from_end)] += 1
    common = (change for change, _ in counts.most_common(_MOST_CHANGES))
    inventory = analysis.phonology.inventory
    return list(dict.fromkeys(like for change in common for like in _parallel(change, inventory)))


def _parallel(change: StemChange, inventory: Inventory) -> Iterator[StemChange]:
    yield change
    if not change.source:  # what is inserted after one stem may be part of another
        yield change._replace(source=change.result, result=())
    if len(change.source) == len(change.result) == 1:
        a, b = (inventory.index[form[0]] for form in change[:2])
        opposed = inventory.oppositions
        for x, y in np.argwhere((opposed == opposed[:, a, b, None, None]).all(axis=0)).tolist():
            yield change._replace(source=(inventory.symbols[x],), result=(inventory.symbols[y],))


def undoing(stem: Form, changes: list[StemChange]) -> Iterator[Form]:
    """The stem with one of the changes undone."""
    for source, result, from_end in changes:
        at = 0 if from_end is None else len(stem) - from_end - len(result)
        if at >= 0 and stem[at : at + len(result)] == result and (source or stem != result):
            yield stem[:at] + source + stem[at + len(result) :]
