"""The error-driven loop (Tesar 1998), over any backend and any source of candidates.

With the linear program it is row generation. With demotion it is multirecursive constraint
demotion (Tesar 1997).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from phonosolver.backend import Backend, Point, Solution, checked_solve
from phonosolver.errors import PhonoError
from phonosolver.grammar import Grammar
from phonosolver.hidden import Error, HiddenStructure, Structures
from phonosolver.orderings import Ordering
from phonosolver.support import Support

FindErrors = Callable[[Grammar], Sequence[Error]]
"""The candidates that beat or tie an attested form under a grammar: none if it is right."""


@dataclass(frozen=True)
class Learned:
    """The loop's answer, and the evidence that it gathered on the way."""

    solution: Solution
    support: Support
    errors: tuple[Error, ...]


def error_driven(
    backend: Backend,
    known: Support,
    find_errors: FindErrors,
    orderings: Sequence[Ordering] = (),
    *,
    errors: Sequence[Error] = (),
    structures: Structures | None = None,
    point: Point = Point.MINIMAL,
    seed: int = 0,
) -> Learned:
    """Solve, look for errors, add them to the support, and repeat until there are none.

    `known` names the constraints and holds any pairs that are settled already, and `errors` may
    bring those of an earlier run. `structures` lists the other ways in which a datum's winner
    can be analysed; it need only win by one of them.
    """
    solve = partial(checked_solve, backend, point=point, seed=seed)
    hidden = HiddenStructure(solve, known, orderings, structures)
    found = dict.fromkeys(errors)
    while True:
        solution, support = hidden.solve(list(found))
        if solution.grammar is None or not (new := find_errors(solution.grammar)):
            return Learned(solution, support, tuple(found))
        if all(error in found for error in new):
            raise PhonoError(f"the backend returned a grammar that fails on {new[0].pair}")
        found.update(dict.fromkeys(new))
