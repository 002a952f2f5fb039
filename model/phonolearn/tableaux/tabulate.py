"""Constraints that are Python functions, for finite lists of candidates."""

from collections.abc import Callable, Collection, Mapping, Sequence
from numbers import Integral

import numpy as np

from phonolearn.arguments import checked
from phonosolver.errors import PhonoError, unknown
from phonosolver.support import Support
from phonosolver.tableaux import Tableaux

Function = Callable[[str, str], int]


@checked
def tabulate(
    constraints: Mapping[str, Function],
    candidates: Mapping[str, Sequence[str] | Mapping[str, float]],
    faithfulness: Collection[str] = (),
) -> Tableaux:
    """Tableaux from functions of an input and an output.

    Each input has a list of outputs with the winner first, or a mapping to their frequencies.

    >>> no_coda = {"*Coda": lambda i, o: o.endswith("t"), "Max": lambda i, o: len(i) - len(o)}
    >>> tabulate(no_coda, {"pat": ["pa", "pat"]}).violations.tolist()
    [[0, 1], [1, 0]]
    """
    names = Support.of(list(constraints)).constraints
    if strays := [name for name in faithfulness if name not in names]:
        raise unknown("constraint", strays[0], names)
    if not candidates or not all(candidates.values()):
        raise PhonoError("there must be inputs, and each needs candidates")
    rows = [
        (form, output, outputs[output] if isinstance(outputs, Mapping) else float(n == 0))
        for form, outputs in candidates.items()
        for n, output in enumerate(outputs)
    ]

    def count(name: str, form: str, output: str) -> int:
        if not isinstance(marks := constraints[name](form, output), Integral | np.bool_):
            raise PhonoError(f"'{name}' gave {marks!r} for /{form}/ → [{output}], not a count")
        return int(marks)

    return Tableaux(
        names,
        tuple(candidates),
        np.cumsum([0, *map(len, candidates.values())]),
        tuple(output for _, output, _ in rows),
        np.array([frequency for *_, frequency in rows], float),
        np.array([[count(name, form, output) for name in names] for form, output, _ in rows]),
        frozenset(faithfulness),
    )
