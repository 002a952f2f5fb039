"""The interface that the sampler, the linear program and constraint demotion share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from importlib import import_module
from itertools import chain
from typing import Protocol, runtime_checkable

from phonosolver.conflict import Conflict
from phonosolver.errors import PhonoError, located, unknown
from phonosolver.grammar import Grammar, Weights
from phonosolver.orderings import Ordering, ordering_rows
from phonosolver.support import Support


class Status(StrEnum):
    """How a search for a grammar ended. Only a proof gives `INCONSISTENT`."""

    SOLVED = "solved"
    INCONSISTENT = "inconsistent"
    GAVE_UP = "gave_up"


class Point(StrEnum):
    """Which of the grammars that fit is wanted. They differ on inputs that were not seen."""

    MINIMAL = "minimal"
    """The least sum of weights, with every weight and margin at least 1."""
    WHOLE = "whole"
    """The same among whole numbers."""
    TYPICAL = "typical"
    """A random one, distributed as the sampler's are."""
    RESTRICTIVE = "restrictive"
    """Markedness as high, and faithfulness as low, as the data allow: like BCD's ranking."""
    CONSERVATIVE = "conservative"
    """Restrictive, but a change that no winner makes costs more than those that winners make."""


@dataclass(frozen=True)
class Solution:
    """A backend's answer: a grammar, a conflict, or neither if it gave up."""

    grammar: Grammar | None = None
    conflict: Conflict | None = None
    notes: tuple[str, ...] = ()

    @property
    def status(self) -> Status:
        """Solved, inconsistent or gave up."""
        if self.grammar is not None:
            return Status.SOLVED
        return Status.GAVE_UP if self.conflict is None else Status.INCONSISTENT


@runtime_checkable
class Backend(Protocol):
    """Anything that turns a support and orderings into a solution.

    A grammar must strictly prefer every winner and obey every ordering. `point` is a wish that a
    backend may ignore. The same arguments must give the same answer.
    """

    def solve(
        self,
        support: Support,
        orderings: Sequence[Ordering] = (),
        *,
        point: Point = Point.MINIMAL,
        seed: int = 0,
    ) -> Solution: ...


def _lazy(module: str, name: str, *arguments: str) -> Callable[[], Backend]:
    return lambda: getattr(import_module(f"phonosolver.{module}"), name)(*arguments)


BACKENDS = {
    "lp": _lazy("weights.lp", "LinearProgram"),
    "least": _lazy("weights.lp", "LinearProgram", Point.MINIMAL),
    "whole": _lazy("weights.lp", "LinearProgram", Point.WHOLE),
    "restrictive": _lazy("weights.lp", "LinearProgram", Point.RESTRICTIVE),
    "typical": _lazy("weights.lp", "LinearProgram", Point.TYPICAL),
    "sampler": _lazy("weights.sampler", "Sampler"),
    "rcd": _lazy("ranking.demotion", "Demotion", "rcd"),
    "bcd": _lazy("ranking.demotion", "Demotion", "bcd"),
    "lfcd": _lazy("ranking.demotion", "Demotion", "lfcd"),
}


def get_backend(backend: str | Backend) -> Backend:
    """The backend of this name, or the object itself if it already is one."""
    if not isinstance(backend, str):
        if isinstance(backend, type) or not hasattr(backend, "solve"):
            raise PhonoError("a backend is a name, or an object with a solve method")
        return backend
    if backend not in BACKENDS:
        raise unknown("backend", backend, BACKENDS)
    return BACKENDS[backend]()


def checked_solve(
    backend: Backend, support: Support, orderings: Sequence[Ordering], *, point: Point, seed: int
) -> Solution:
    """A backend's solution, once it is seen to keep the interface's promise."""
    solution, names = backend.solve(support, orderings, point=point, seed=seed), support.constraints
    with located(f"the backend {backend_name(backend)}"):
        if not isinstance(solution, Solution) or not isinstance(solution.grammar, Grammar | None):
            raise PhonoError("solve must return a Solution, with Weights, a Ranking or neither")
        if (grammar := solution.grammar) is None:
            return solution
        if set(grammar if isinstance(grammar, Weights) else chain(*grammar.strata)) != set(names):
            raise PhonoError("its grammar must have the support's constraints, and no others")
        demands = (support.differences, support.pairs), (ordering_rows(names, orderings), orderings)
        for rows, labels in demands:
            if labels and not (kept := grammar.prefers_winner(names, rows)).all():
                raise PhonoError(f"its grammar fails on {labels[int(kept.argmin())]}")
    return solution


def check_seed(seed: int) -> int:
    """The seed, if numpy can take it."""
    if seed < 0:
        raise PhonoError("the seed must not be negative")
    return int(seed)


def backend_name(backend: Backend) -> str:
    """What to call a backend in reports and saved files."""
    return str(getattr(backend, "name", type(backend).__name__))
