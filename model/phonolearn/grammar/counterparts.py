"""Segments that the words lack but a process may need, as [p] for /b/ where /d/ becomes [t].

A counterpart of a segment differs from it only in the features of some change. It is added if
markedness treats it unlike all that the segment could become already. Of several such, those
nearest to the inventory and to the segment are taken.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain, compress, starmap
from typing import NamedTuple

import numpy as np

from phonolearn import limits
from phonolearn.candidates.forms import Candidate
from phonolearn.grammar.phonology import Phonology
from phonolearn.segments import ipa
from phonolearn.segments.features import (
    Features,
    chart,
    features_of,
    hayes_features,
    split_diacritics,
)
from phonolearn.segments.inventory import Form, Inventory
from phonosolver.arrays import row_bytes

_MAJOR_CLASS = ("syllabic", "sonorant")
_GROUPS = (
    {"labial", "labiodental", "coronal", "anterior", "distributed", "dorsal"},
    {"front", "back"},
    {"continuant", "delayed_release", "distributed", "strident"},
)
"""Features that do one job between them, so that a change in one may be a change in any."""


class FeatureChange(NamedTuple):
    """Features that may alter together, in the segments of one major class or of any."""

    features: frozenset[str]
    major_class: tuple[int, ...] = ()


def changes_in(parses: Iterable[Candidate], inventory: Inventory) -> list[FeatureChange]:
    """The kinds of change from one segment to another that some parses make."""
    steps = (step for p in parses if p.input.segments != p.output for step in p.changes())
    pairs = sorted({(a[0], b[0]) for _, a, b in steps if len(a) == len(b) == 1})
    changes = (_between(inventory.index[a], inventory.index[b], inventory) for a, b in pairs)
    widened = (
        FeatureChange(own.union(*(g for g in _GROUPS if g & own)), major) for own, major in changes
    )
    return list(dict.fromkeys(widened))


def _between(source: int, result: int, inventory: Inventory) -> FeatureChange:
    changed = compress(inventory.features, inventory.oppositions[:, source, result])
    return FeatureChange(
        frozenset(changed), tuple(inventory.features[f][source] for f in _MAJOR_CLASS)
    )


def likely_changes(phonology: Phonology, parses: Iterable[Candidate]) -> list[list[FeatureChange]]:
    """Changes by how well they are supported.

    First come those that the parses make; then the voicing of obstruents, and each feature that
    alone tells two segments apart; and last the features that GEN lists.
    """
    inventory = phonology.inventory
    contrasts = {_between(a, b, inventory) for a, b in np.argwhere(inventory.distances == 1)}
    voicing, listed = (
        FeatureChange(frozenset(["voice"]), (-1, -1)),
        phonology.gen.changeable(inventory),
    )
    return [changes_in(parses, inventory), [voicing, *contrasts], [FeatureChange(listed)]]


def with_counterparts(
    phonology: Phonology, changes: Sequence[Collection[FeatureChange]], symbols: Sequence[str] = ()
) -> Phonology:
    """The phonology with the counterparts, if there are any. GEN does not insert them."""
    if not (new := counterparts(phonology, changes, symbols)):
        return phonology
    inserted = " ".join(compress(phonology.inventory.symbols, phonology.moves[-1]))
    gen = phonology.gen.applying(insert=inserted)
    return replace(phonology, inventory=phonology.inventory.including(new), gen=gen)


def hosting(phonology: Phonology, forms: Sequence[str], parses: Iterable[Candidate]) -> Phonology:
    """A phonology that can take inputs with new segments. Their counterparts come with them."""
    hosts = phonology.inventory
    if (inventory := hosts.hosting(forms)) is hosts:
        return phonology
    guests, changes = inventory.symbols[len(hosts) :], likely_changes(phonology, parses)
    return phonology.over(
        inventory.hosting(counterparts(phonology.over(inventory), changes, guests))
    )


def counterparts(
    phonology: Phonology, changes: Sequence[Collection[FeatureChange]], symbols: Sequence[str] = ()
) -> list[str]:
    """The new segments that changes, the likeliest first, could make of `symbols` or of any.

    >>> from phonolearn.constraints.constraint import Constraint
    >>> phonology = Phonology(Inventory(tuple("bdta")), (Constraint("*[-sonorant +voice]#"),))
    >>> counterparts(phonology, [[FeatureChange(frozenset(["voice"]))]])
    ['p']
    """
    known = phonology.inventory
    near = {symbol: dict(_near(symbol, changes, known)) for symbol in symbols or known.symbols}
    pool = [s for s in dict.fromkeys(chain(*near.values())) if known.find(s) is None]
    if not (pool := pool[: limits.LIMITS["segments in the inventory"] - len(known)]):
        return []
    inventory = known.hosting(pool) if known.guests else known.including(pool)
    larger, new = phonology.over(inventory), dict[str, None]()
    classes = [np.ones(len(inventory) + 2, bool)]
    for constraint in larger.markedness.values():
        classes += [constraint.visible, *chain(*constraint.patterns)]
    kinds, to_known = (
        row_bytes(np.array(classes).T),
        inventory.distances[:, : len(known) - known.guests],
    )
    for symbol, others in near.items():
        own, by_kind = inventory.index[symbol], defaultdict(list)
        for other, rank in {**others, symbol: -1}.items():
            if (found := inventory.find(other)) and larger.moves[own, n := inventory.index[found]]:
                oddness = to_known[n].min(), inventory.distances[own, n], to_known[n].sum()
                by_kind[kinds[n]].append(((rank, *oddness), found))
        for options in by_kind.values():
            new |= {other: None for key, other in options if key == min(options)[0]}
    return [symbol for symbol in new if symbol not in known.index]


def _near(
    symbol: str, changes: Sequence[Collection[FeatureChange]], inventory: Inventory
) -> Iterator[tuple[str, int]]:
    """The symbols in the same major class that a change leads to, each with that change's rank.

    They have another letter, or one diacritic more or less. A user's own segment has none.
    """
    letter, marks = split_diacritics(symbol)
    defined = set(map(ipa.canonical, inventory.segments))
    if letter not in chart() or {letter, ipa.canonical(symbol)} & defined:
        return
    major = tuple(_spelled(letter, *marks)[1][name] for name in _MAJOR_CLASS)
    open_to = [[c.features for c in some if c.major_class in ((), major)] for some in changes]
    in_use = frozenset(mark for s in inventory.symbols for mark in split_diacritics(s)[1])
    for other, differing in _variants(letter, tuple(marks), major, in_use) if any(open_to) else ():
        ranks = (n for n, some in enumerate(open_to) if any(differing <= change for change in some))
        if differing and (rank := next(ranks, None)) is not None:
            yield other, rank


@lru_cache(maxsize=1024)
def _variants(
    letter: str, marks: Form, major: tuple[int, ...], in_use: frozenset[str]
) -> list[tuple[str, frozenset[str]]]:
    """The symbols with another letter or diacritic, and the features in which each is opposed."""
    _, own = _spelled(letter, *marks)
    variants = [(other, *marks) for other in _letters(major)]
    variants += [(letter, *sorted({*marks} ^ {mark})) for mark in sorted(in_use)]
    return [
        (other, frozenset(f for f, _ in own.items() ^ theirs.items() if _opposed(own, theirs, f)))
        for other, theirs in starmap(_spelled, variants)
    ]


@cache
def _letters(major_class: tuple[int, ...]) -> list[str]:
    """A major class's letters, without those that only spell another in a second way."""
    first: dict[frozenset[tuple[str, int]], str] = {}
    for letter, values in chart().items():
        if tuple(values[name] for name in _MAJOR_CLASS) == major_class:
            first.setdefault(frozenset(values.items()), letter)
    return list(first.values())


def _opposed(one: Features, other: Features, name: str) -> bool:
    unset = 0 if name in hayes_features() else -1
    return one.get(name, unset) * other.get(name, unset) < 0


@lru_cache(maxsize=4096)
def _spelled(letter: str, *marks: str) -> tuple[str, Features]:
    """A letter with diacritics, the combining ones first as in ãː, and its features."""
    ordered = sorted(marks, key=lambda mark: not unicodedata.combining(mark))
    symbol = unicodedata.normalize("NFC", letter + "".join(ordered))
    return symbol, features_of(symbol)
