"""The exception root. A missing grammar is a result, never an exception."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class PhonoError(ValueError):
    """Input that cannot be used. The message names the place and the cause."""


def unknown(kind: str, name: object, valid: Iterable[str]) -> PhonoError:
    """The error for a misspelt name, with the nearest valid one.

    >>> print(unknown("feature", "voise", ["nasal", "voice"]))
    unknown feature 'voise'; did you mean 'voice'?
    """
    names = {option.lower(): option for option in valid}
    if nearest := get_close_matches(str(name).lower(), names, n=1, cutoff=0.5):
        return PhonoError(f"unknown {kind} '{name}'; did you mean '{names[nearest[0]]}'?")
    known = ", ".join(list(names.values())[:40]) or "none"
    return PhonoError(f"unknown {kind} '{name}'; the choices are: {known}")


@contextmanager
def located(place: str | Callable[[], str]) -> Iterator[None]:
    """Put `place` in front of any error from this block. A function is called only then."""
    try:
        yield
    except PhonoError as error:
        where = place if isinstance(place, str) else place()
        raise PhonoError(f"{where}: {error}" if where else str(error)) from None
