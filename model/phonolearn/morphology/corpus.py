"""What a learner is given: words, with their rows and cells if they come from a table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from phonolearn import limits
from phonolearn.segments import ipa
from phonolearn.segments.inventory import Form, Inventory
from phonosolver.errors import PhonoError, located

DEFECTIVE = "#DEF#"
"""Paralex's mark for a form that does not exist."""


class Entry(NamedTuple):
    """A word as typed, where it stood, and for a table its row and column from 0."""

    text: str
    place: str
    row: int | None = None
    column: int | None = None


@dataclass(frozen=True)
class Corpus:
    """A word list, or a paradigm table if it has `cells`.

    `grid` is a table as it was read, header first. `offsets` gives each cell's column in it.
    """

    entries: tuple[Entry, ...]
    cells: tuple[str, ...] = ()
    grid: tuple[tuple[str, ...], ...] = ()
    offsets: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    source: str = ""

    def __post_init__(self) -> None:
        limits.check("words", len(self.entries))
        limits.check("columns in a paradigm table", len(self.cells))

    @classmethod
    def of(cls, words: Sequence[str]) -> Self:
        """A word list from strings."""
        if odd := [word for word in words if not isinstance(word, str)]:
            raise PhonoError(f"words must be strings, not {odd[0]!r}")
        return cls(tuple(Entry(w, f"word {n}") for n, w in enumerate(words, 1) if w.strip()))

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """The words without slashes or brackets around them."""
        return tuple(ipa.bare(entry.text) for entry in self.entries)

    def column_of(self, cell: str) -> int:
        """A cell's column in `grid`."""
        return self.offsets[self.cells.index(cell)]

    def enclosed(self, form: str) -> str:
        """A form in the slashes or brackets that most of the words have, if any."""
        return form.join(self._brackets) if self._brackets else form

    @cached_property
    def _brackets(self) -> str:
        typed = (entry.text.strip() for entry in self.entries)
        edges = ((a[0] + a[-1]) * (a != b) for a, b in zip(typed, self.texts))
        return Counter(edges).most_common(1)[0][0]

    def read(self, inventory: Inventory | None = None) -> tuple[Inventory, list[Form]]:
        """The words' inventory, on top of any that is given, and each word's segments."""
        if not self.entries:
            raise PhonoError("there are no words")
        texts, places = self.texts, [entry.place for entry in self.entries]
        inventory = Inventory(()) if inventory is None else inventory
        inventory = inventory.spelled_as(texts).including(texts, places)
        forms = []
        for text, place in zip(texts, places):
            with located(place):
                forms.append(inventory.read(text))
                if not forms[-1]:
                    raise PhonoError(f"'{text}' has no segments")
        if len(set(forms)) == 1:
            raise PhonoError(
                f"{places[0]}: '{texts[0]}' is the only word; stems and affixes are found by "
                "comparing words"
            )
        return inventory, forms

    def no_shared_stems(self) -> PhonoError:
        """The error for a list in which nothing recurs."""
        return PhonoError(
            f"{self.entries[0].place} to {self.entries[-1].place}: no stem is shared by two words "
            "with affixes that recur, so there is nothing to cut; give several forms of each word"
        )
