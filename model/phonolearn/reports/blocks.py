"""The blocks of a report, which each output format draws in its own way."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from phonolearn.reports.drawing import Drawing


class Cell(NamedTuple):
    """A table cell. A shaded one no longer matters."""

    text: str
    shaded: bool = False


@dataclass(frozen=True)
class Table:
    """Rows under a header. In a tableau, `breaks` are the columns that start a stratum."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    breaks: Sequence[int] | None = None
    kind = "table"

    @classmethod
    def of(cls, header: Sequence[str], rows: Iterable[Sequence[str]]) -> "Table":
        """A plain table, without the columns that are empty throughout."""
        texts = list(rows)
        kept = [n for n in range(len(header)) if any(row[n] for row in texts)]
        return cls([header[n] for n in kept], [[Cell(row[n]) for n in kept] for row in texts])


@dataclass(frozen=True)
class Text:
    """A heading, a paragraph, or an item of a list."""

    text: str
    kind: str = "paragraph"


Block = Table | Text | Drawing | Callable[[], Drawing]
"""A drawing that takes work may be left to be made when a format shows it."""


def heading(text: str) -> Text:
    """The start of a section."""
    return Text(text, "heading")


def items(texts: Iterable[str]) -> list[Text]:
    """A list."""
    return [Text(text, "item") for text in texts]


def printable(text: str) -> str:
    """Text with spaces for the control characters, which would steer a terminal or break XML."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text)
