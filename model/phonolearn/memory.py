"""Keep Python's cycle collector out of the way of work that makes many small tuples."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS = 500_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Collect cycles less often in this block. By default that is a quarter of a learner's time."""
    first, *rest = gc.get_threshold()
    gc.set_threshold(first and max(first, _ALLOCATIONS), *rest)
    try:
        yield
    finally:
        if first < _ALLOCATIONS:  # otherwise another thread has raised it, and will put it back
            gc.set_threshold(first, *rest)
