"""Lets results print, and draw themselves in Jupyter, without knowing about reports."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayed:
    """A result that is shown as its report. The caller's package supplies the function."""

    report: ClassVar[Callable[[Any], Any] | None] = None

    def __str__(self) -> str:
        return str(Displayed.report(self)) if Displayed.report else repr(self)

    def _repr_html_(self) -> str | None:
        return Displayed.report(self)._repr_html_() if Displayed.report else None
