"""The sparse paradigm table that every step after segmentation reads."""

from dataclasses import dataclass
from typing import NamedTuple

from phonolearn.segments.inventory import Form

PREFIX, STEM, SUFFIX = range(3)


class CutWord(NamedTuple):
    """A word, and the numbers of its prefix, its stem and its suffix.

    A `guess` is a second parse of a word that another cell has too.
    """

    form: Form
    morphemes: tuple[int, int, int]
    guess: bool = False

    @property
    def column(self) -> tuple[int, int]:
        """The affixes' numbers."""
        return self.morphemes[PREFIX], self.morphemes[SUFFIX]


@dataclass(frozen=True)
class CutTable:
    """Cells, and a typical surface shape for each prefix, each stem and each suffix."""

    cells: list[CutWord]
    shapes: tuple[list[Form], list[Form], list[Form]]

    def parts(self, cell: CutWord) -> list[Form]:
        """The shapes of a cell's morphemes."""
        return [shapes[n] for shapes, n in zip(self.shapes, cell.morphemes)]


def spread(items: list[int], most: int) -> list[int]:
    """At most so many of the items, evenly spaced: a sample that needs no seed."""
    if len(items) <= most:
        return items
    return [items[(2 * n + 1) * len(items) // (2 * most)] for n in range(most)]
