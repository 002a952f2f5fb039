"""Keep BLAS to one thread: the matrices are small, and on a busy machine a pool is far slower."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_lock, _limits = Lock(), ExitStack()
_blocks = 0


@lru_cache(maxsize=1)
def _controller(modules: int) -> ThreadpoolController:
    """Finding the BLAS libraries takes milliseconds, so it is redone only after an import."""
    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS until the last such block ends, unless OPENBLAS_NUM_THREADS is set."""
    global _blocks
    with _lock:
        if not _blocks and "OPENBLAS_NUM_THREADS" not in os.environ:
            _limits.enter_context(_controller(len(sys.modules)).limit(limits=1, user_api="blas"))
        _blocks += 1
    try:
        yield
    finally:
        with _lock:
            _blocks -= 1
            if not _blocks:
                _limits.close()
