"""Small helpers for messages and layout."""

import unicodedata
from collections.abc import Sequence


def some_of(names: Sequence[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(number: int, noun: str) -> str:
    """So many of a thing, as in "1 word" and "2,000 words"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def width_of(text: str) -> int:
    """The columns that a text takes up."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return wide + sum(unicodedata.category(letter) not in ("Mn", "Me", "Cf") for letter in text)


def same_text(a: str, b: str) -> bool:
    """Whether two texts are the same, however their accents are encoded."""
    return unicodedata.normalize("NFC", a) == unicodedata.normalize("NFC", b)
