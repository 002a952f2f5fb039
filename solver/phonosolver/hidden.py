"""Winners with hidden structure: a disjunction, so it is branched on above the backend.

An attested form may come from its input by several correspondences, each with its own
violations. It need only win by one. This is inconsistency detection (Tesar 2004), by
conflict-directed backjumping (Prosser 1993): a datum's other structures are asked for only when a
conflict names it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from phonosolver.backend import Solution
from phonosolver.conflict import Conflict, irreducible
from phonosolver.orderings import Ordering
from phonosolver.progress import announce
from phonosolver.support import Pair, Support

Violations = tuple[int, ...]
Structures = Callable[[int], Sequence[Violations]]
"""The violations of every analysis of a datum's winner that no other analysis bounds."""

MOST_BRANCHES = 20_000
MOST_BLIND_BRANCHES = 40
"""A backend that gives up names no conflict to steer by, so few branches are worth trying."""


class Error(NamedTuple):
    """A loser that a grammar failed to rule out, and its winner's likeliest analysis."""

    datum: int
    pair: Pair
    winner: Violations
    loser: Violations


class _OutOfBranches(Exception):
    pass


class HiddenStructure:
    """Finds one structure for each datum such that a grammar exists, and remembers them."""

    def __init__(
        self,
        solve: Callable[[Support, Sequence[Ordering]], Solution],
        known: Support,
        orderings: Sequence[Ordering],
        structures: Structures | None,
    ) -> None:
        self._solve, self._known, self._orderings = solve, known, orderings
        self._structures = structures or (lambda datum: ())
        self._chosen: dict[int, Violations] = {}
        self._budget = 0

    def solve(self, errors: Sequence[Error]) -> tuple[Solution, Support]:
        """The solution and its support. It is inconsistent only if every branch is."""
        self._budget = MOST_BRANCHES
        try:
            solution, branched = self._branch(errors, self._orderings, frozenset())
            if solution.conflict and branched:
                solution = self._reduce(errors, solution.conflict)
        except _OutOfBranches:
            solution = Solution(notes=("Not every correspondence could be tried.",))
        return solution, self._support(errors)

    def _support(self, errors: Sequence[Error]) -> Support:
        losers = np.array([error.loser for error in errors], np.int64)
        winners = np.array([self._chosen.get(e.datum, e.winner) for e in errors], np.int64)
        return self._known.plus(losers - winners, [error.pair for error in errors])

    def _branch(
        self, errors: Sequence[Error], orderings: Sequence[Ordering], fixed: frozenset[int]
    ) -> tuple[Solution, bool]:
        """Search the structures of the data that are not `fixed`, and say if there were any."""
        solution = self._solve(self._support(errors), orderings)
        if solution.grammar is not None:
            return solution, False
        self._budget -= 1 if solution.conflict else MOST_BRANCHES // MOST_BLIND_BRANCHES
        announce("Trying the winners' other structures")
        if self._budget < 0:
            raise _OutOfBranches
        blamed = _blamed(errors, solution)
        open_errors = (e for e in blamed if e.datum not in fixed)
        error = next((e for e in open_errors if {*self._structures(e.datum)} - {e.winner}), None)
        if error is None:
            return solution, False
        datum, before = error.datum, self._chosen.get(error.datum, error.winner)
        failures = []
        for structure in sorted(self._structures(datum), key=lambda s: s != before):
            self._chosen[datum] = structure
            solution, _ = self._branch(errors, orderings, fixed | {datum})
            if solution.grammar is not None:
                return solution, True
            if all(e.datum != datum for e in _blamed(errors, solution)):
                failures = [solution]
                break
            failures.append(solution)
        self._chosen[datum] = before
        return _together(failures), True

    def _reduce(self, errors: Sequence[Error], conflict: Conflict) -> Solution:
        """Drop from the branches' conflicts whatever the proof as a whole can do without."""

        def attempt(items: Sequence[Error | Ordering]) -> Solution:
            kept = [item for item in items if isinstance(item, Error)]
            orderings = [item for item in items if isinstance(item, Ordering)]
            return self._branch(kept, orderings, frozenset())[0]

        items: list[Error | Ordering] = [
            *_blamed(errors, Solution(conflict=conflict)),
            *conflict.orderings,
        ]
        return attempt(irreducible(items, lambda kept: attempt(kept).conflict is not None))


def _blamed(errors: Sequence[Error], failure: Solution) -> list[Error]:
    if failure.conflict is None:
        return list(errors)
    pairs = set(failure.conflict.pairs)
    return [error for error in errors if error.pair in pairs]


def _together(failures: Sequence[Solution]) -> Solution:
    """One proof from the proofs of all branches, if each has one."""
    conflicts = [failure.conflict for failure in failures if failure.conflict]
    if len(conflicts) < len(failures):
        return Solution()
    rows = dict.fromkeys(
        (pair, tuple(row))
        for conflict in conflicts
        for pair, row in zip(conflict.support.pairs, conflict.support.differences.tolist())
    )
    support = conflicts[0].support.take([])
    support = support.plus(np.array([row for _, row in rows]), [pair for pair, _ in rows])
    branched = len(conflicts) > 1 or conflicts[0].branched
    orderings = dict.fromkeys(o for conflict in conflicts for o in conflict.orderings)
    return Solution(conflict=Conflict(support, tuple(orderings), conflicts[0].ranked, branched))
