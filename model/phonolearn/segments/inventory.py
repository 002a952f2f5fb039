"""A language's segments, their features, and the named classes and scales over them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Self

import numpy as np

from phonolearn import limits
from phonolearn.segments import ipa
from phonolearn.segments.features import (
    Features,
    describe,
    features_of,
    hayes_features,
)
from phonosolver.arrays import Bools, Ints
from phonosolver.errors import PhonoError, located

Form = tuple[str, ...]
"""A string of segments, each in the inventory's spelling."""


@dataclass(frozen=True, eq=False)
class Inventory:
    """Segments in the user's own spelling.

    `segments` describes symbols that override Hayes's chart, and `classes` and `scales` hold named
    definitions in the constraint notation. `spaced` words have spaces between segments, and with
    `tones_apart` before tones too. The last `guests` symbols came with a new input: GEN makes them
    only from each other, so they change nothing for the words that a grammar was learned from.

    In arrays a segment is its index, the word edge is `edge` and a morpheme boundary `boundary`.

    >>> inventory = Inventory.of(["pata", "ga:"])
    >>> inventory.read("ɡaːt")
    ('g', 'a:', 't')
    """

    symbols: tuple[str, ...]
    segments: Mapping[str, str] = field(default_factory=dict)
    classes: Mapping[str, str] = field(default_factory=dict)
    scales: Mapping[str, Sequence[str]] = field(default_factory=dict)
    spaced: bool = False
    guests: int = 0
    tones_apart: bool = False

    def __post_init__(self) -> None:
        limits.check("segments in the inventory", len(self.symbols))
        if len(self._by_canonical) < len(self.symbols):
            twice = next(s for s in self.symbols if self._by_canonical[ipa.canonical(s)] != s)
            raise PhonoError(f"the inventory has '{twice}' twice, in different spellings")

    @classmethod
    def of(cls, forms: Sequence[str], places: Sequence[str] = ()) -> Self:
        """The inventory of these words. `places` says where each came from, for errors."""
        return cls(()).spelled_as(forms).including(forms, places)

    def spelled_as(self, forms: Sequence[str]) -> Self:
        """This inventory with the spacing that these forms have."""
        spaced = bool(forms) and ipa.is_spaced(forms)
        return replace(self, spaced=spaced, tones_apart=spaced and ipa.has_tones_apart(forms))

    def including(self, forms: Sequence[str], places: Sequence[str] = ()) -> Self:
        """This inventory with the segments of `forms` added, each in its commonest spelling."""
        split = ipa.tokens if self.spaced else self.split
        counts = Counter(symbol for form in forms for symbol in split(form))
        new: dict[str, str] = {}
        for symbol in counts:
            try:
                features_of(symbol, self._own)
            except PhonoError:
                at = next(n for n, form in enumerate(forms) if symbol in split(form))
                with located(f"{places[at]}, '{forms[at]}'" if places else f"'{forms[at]}'"):
                    raise
        for symbol in sorted(counts, key=lambda s: (-counts[s], s)):
            if (key := ipa.canonical(symbol)) not in self._by_canonical:
                new.setdefault(key, symbol)
        if not new:
            return self
        return replace(self, symbols=(*self.symbols, *(new[key] for key in sorted(new))))

    def lacking(self, forms: Sequence[str]) -> list[str]:
        """The symbols of `forms` that are not in the inventory."""
        return [s for form in forms for s in self.split(form) if self.find(s) is None]

    def hosting(self, forms: Sequence[str]) -> Self:
        """This inventory with the new segments of `forms` as guests."""
        larger = self.including(self.lacking(forms))
        if larger is self:
            return self
        return replace(larger, guests=self.guests + len(larger) - len(self))

    def __len__(self) -> int:
        return len(self.symbols)

    @property
    def edge(self) -> int:
        """The index of the word edge, #."""
        return len(self.symbols)

    @property
    def boundary(self) -> int:
        """The index of the morpheme boundary, +."""
        return len(self.symbols) + 1

    @cached_property
    def index(self) -> dict[str, int]:
        """Each symbol's position."""
        return {symbol: n for n, symbol in enumerate(self.symbols)}

    def find(self, symbol: str) -> str | None:
        """The inventory's spelling of a symbol, if it has it."""
        return self._by_canonical.get(ipa.canonical(symbol))

    def split(self, text: str) -> list[str]:
        """The symbols of `text` as typed. Letters that the inventory joins stay together."""
        if self.spaced and all(found := [self.find(token) for token in ipa.tokens(text)]):
            return [str(symbol) for symbol in found]
        return self._pattern.findall(ipa.with_tones_joined(text) if self.spaced else text)

    def leading(self, text: str) -> str:
        """The symbol that `text` starts with, as typed."""
        match = self._pattern.match(text)
        return match.group() if match else ""

    def read(self, text: str) -> Form:
        """The segments of `text`. A symbol that the inventory lacks is an error."""
        form = tuple(s if s in self.index else self._respell(s) for s in self.split(text))
        limits.check("segments in a word", len(form))
        return form

    def spell(self, form: Iterable[str]) -> str:
        """A form as the user would write it."""
        text = (" " if self.spaced else "").join(form)
        return re.sub(f"[{ipa.TONES}]+", r" \g<0>", text) if self.tones_apart else text

    def cut(self, text: str, lengths: Sequence[int]) -> tuple[str, ...]:
        """`text`, just as it was typed, in pieces of so many segments."""
        token = rf"\S*[^\s{ipa.PROSODY}]\S*(?: +[{ipa.TONES}]\S*)*"
        pattern = re.compile(token) if self.spaced else self._pattern
        ends = [0, *(match.end() for match in pattern.finditer(text))]
        ends[-1] = len(text)
        cuts = [0, *(ends[n] for n in accumulate(lengths))]
        return tuple(text[a:b].strip() for a, b in pairwise(cuts))

    @cached_property
    def features(self) -> dict[str, Ints]:
        """Each feature's values, [segments]: +1, -1 or 0.

        Two segments differ in a feature if both have a value and the values differ. Symbols that
        no feature tells apart get one for the purpose, so they never become the same segment.
        """
        rows = [features_of(symbol, self._own) for symbol in self.symbols]
        names = dict.fromkeys([*hayes_features(), *(name for row in rows for name in row)])
        table = {
            name: np.array([row.get(name, -(name not in hayes_features())) for row in rows], int)
            for name in names
        }
        alike = ~np.any([differ(values) for values in table.values()], axis=0)
        for n in np.flatnonzero(np.tril(alike, -1).any(axis=1)).tolist():
            table[f"segment{n}"] = np.where(np.arange(len(self)) == n, 1, -1)
        return table

    @cached_property
    def vowels(self) -> Bools:
        """[segments]"""
        return np.asarray(self.features["syllabic"] == 1)

    @cached_property
    def oppositions(self) -> Bools:
        """[features, segments, segments]: whether two segments differ in a feature."""
        return np.array([differ(values) for values in self.features.values()])

    @cached_property
    def distances(self) -> Ints:
        """[segments, segments]: the number of features in which two segments differ."""
        return np.asarray(self.oppositions.sum(axis=0))

    @cached_property
    def _own(self) -> dict[str, Features]:
        own = {}
        for symbol, description in self.segments.items():
            with located(f"segment '{symbol}'"):
                own[ipa.canonical(symbol)] = describe(description)
        return own

    @cached_property
    def _by_canonical(self) -> dict[str, str]:
        return {ipa.canonical(symbol): symbol for symbol in self.symbols}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return ipa.segment_pattern([*self.symbols, *self.segments])

    def _respell(self, symbol: str) -> str:
        if known := self.find(symbol):
            return known
        features_of(symbol, self._own)
        raise PhonoError(f"'{symbol}' is not in the inventory: {' '.join(self.symbols)}")


def remainders(form: Form) -> list[Form]:
    """A form whole, and without each segment. Two forms one edit apart share one of these."""
    return [form, *(form[:n] + form[n + 1 :] for n in range(len(form)))]


def differ(values: Ints) -> Bools:
    """[segments, segments]: whether both have a value, and not the same one."""
    return np.asarray((values[:, None] != values) & (values[:, None] != 0) & (values != 0))
