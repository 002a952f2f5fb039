"""A progress bar on standard error, for work that turns out to be long."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from phonosolver.progress import listening

_PATIENCE = 1.5
"""Seconds before anything is shown."""


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show the library's announcements: a bar on a terminal, and otherwise a line now and then."""
    state: list[tuple[str, int, int | None]] = [("Working", 0, None)]
    finished = threading.Event()

    def watch() -> None:
        if finished.wait(_PATIENCE):
            return None
        if sys.stderr.isatty():
            return _bar(state, finished)
        while not finished.is_set():
            stage, done, total = state[0]
            print(
                f"{stage} ... {done:,} of {total:,}" if total else f"{stage} ...", file=sys.stderr
            )
            finished.wait(5)
        return None

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        with listening(lambda *announcement: state.__setitem__(0, announcement)):
            yield
    finally:
        finished.set()
        watcher.join()


def _bar(state: list[tuple[str, int, int | None]], finished: threading.Event) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=None)
        while not finished.wait(0.1):
            stage, done, bar.tasks[0].total = state[0]
            bar.update(task, description=stage, completed=done)
