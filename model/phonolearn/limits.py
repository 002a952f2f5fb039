"""The sizes past which input is refused at once, rather than left to run out of time or memory."""

from phonosolver.errors import PhonoError

LIMITS = {
    "bytes in a file": 100_000_000,
    "cells in a sheet": 30_000_000,
    "words": 200_000,
    "columns in a paradigm table": 300,
    "segments in a word": 100,
    "segments in the inventory": 250,
    "constraints": 1_000,
    "classes in a constraint's sequence": 8,
    "insertions in a row": 4,
    "states in the markedness automaton": 30_000,
}


def check(what: str, size: int) -> None:
    """Refuse a size that is past its limit."""
    if size > LIMITS[what]:
        raise PhonoError(f"too many {what}: {size:,}, and the limit is {LIMITS[what]:,}")
