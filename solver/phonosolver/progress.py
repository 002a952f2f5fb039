"""How long work tells its caller where it is. The library itself never prints."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int, int | None], None]
"""Called with a stage, the steps done, and the steps in all if that is known."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def announce(stage: str, done: int = 0, total: int | None = None) -> None:
    """Tell the current listener, if there is one."""
    if listener := _listener.get():
        listener(stage, done, total)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of the work inside this block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
