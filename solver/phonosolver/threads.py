"""Keep BLAS to one thread: the matrices are small, and on a busy machine a pool is far slower."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_lock, _limits, _users = Lock(), ExitStack(), [0]


@lru_cache(maxsize=1)
def _controller(modules: int) -> ThreadpoolController:
    """Finding the BLAS libraries takes milliseconds, so it is redone only after an import."""
    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS until the last such block ends, unless the user has set its threads."""
    with _lock:
        if not _users[0] and "OPENBLAS_NUM_THREADS" not in os.environ:
            _limits.enter_context(_controller(len(sys.modules)).limit(limits=1, user_api="blas"))
        _users[0] += 1
    try:
        yield
    finally:
        with _lock:
            _users[0] -= 1
            if not _users[0]:
                _limits.close()
