"""Segments that the words lack but a process needs: [p] is to /b/ as [t] is to /d/."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from phonolearn import limits
from phonolearn.phonology import ipa
from phonolearn.phonology.candidates import Candidate
from phonolearn.phonology.features import chart, split_diacritics
from phonolearn.phonology.inventory import Inventory

_MAJOR_CLASS = ("syllabic", "sonorant")


def substitutions(parses: Iterable[Candidate]) -> list[tuple[str, str]]:
    """The changes of one segment to another that some parses make."""
    changes = (c for p in parses if p.input.segments != p.output for c in p.changes())
    return sorted({(a[0], b[0]) for _, a, b in changes if len(a) == len(b) == 1})


def counterparts(
    inventory: Inventory, symbols: Sequence[str], changes: Iterable[tuple[str, str]]
) -> list[str]:
    """What the changes would make of `symbols`, where the inventory has no such segment.

    A change carries over within vowels, sonorants or obstruents. The user's own segments have no
    place in the IPA chart, so they take no part.

    >>> counterparts(Inventory(tuple("bdtaãi")), "bi", [("d", "t"), ("a", "ã")])
    ['p', 'ĩ']
    """
    own = set(map(ipa.canonical, inventory.segments))

    def is_standard(symbol: str) -> bool:
        letter, _ = _parts(symbol)
        return letter in chart() and own.isdisjoint((letter, ipa.canonical(symbol)))

    symbols = list(filter(is_standard, symbols))
    changes = [change for change in changes if all(map(is_standard, change))]
    found = dict.fromkeys(_counterpart(symbol, *change) for change in changes for symbol in symbols)
    new = [symbol for symbol in found if symbol and inventory.find(symbol) is None]
    return new[: limits.LIMITS["segments in the inventory"] - len(inventory)]


def _counterpart(symbol: str, before: str, after: str) -> str | None:
    """What is to `symbol` as `after` is to `before`, in its letter and its diacritics."""
    (letter, marks), (old, old_marks), (new, new_marks) = map(_parts, (symbol, before, after))
    lost, gained = set(old_marks) - set(new_marks), [m for m in new_marks if m not in old_marks]
    if not lost <= set(marks) or not (other := _letter_like(letter, old, new)):
        return None
    kept = [mark for mark in dict.fromkeys([*marks, *gained]) if mark not in lost]
    kept.sort(key=lambda mark: not unicodedata.combining(mark))  # as in ãː
    return unicodedata.normalize("NFC", other + "".join(kept))


_parts = lru_cache(maxsize=4096)(split_diacritics)


def _letter_like(letter: str, before: str, after: str) -> str | None:
    own, old, new = (chart()[name] for name in (letter, before, after))
    if any(own[name] != old[name] for name in _MAJOR_CLASS):
        return None
    lost, gained = old.items() - new.items(), new.items() - old.items()
    if not lost <= own.items():
        return None
    return _letters().get(frozenset(own.items() - lost | gained)) if lost or gained else letter


@cache
def _letters() -> dict[frozenset[tuple[str, int]], str]:
    """The first letter of the chart with each set of values."""
    return {frozenset(values.items()): letter for letter, values in reversed(chart().items())}
