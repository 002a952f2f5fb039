"""Factorial typology (Prince & Smolensky 1993): the languages of all rankings or weightings.

A language is one winning candidate for each input. Of candidates with the same violations, the
first stands for all. Languages come as they are found, in arrays of [languages, inputs].
"""

from collections.abc import Iterator

import numpy as np

from phonosolver.arrays import Ints, margins, row_bytes, unbounded
from phonosolver.orderings import closure, ordering_rows
from phonosolver.tableaux import Tableaux

_BYTES_AT_ONCE = 400_000


def _contenders(tableaux: Tableaux) -> list[Ints]:
    spans = zip(tableaux.starts, tableaux.starts[1:])
    return [start + np.sort(unbounded(tableaux.violations[start:end])) for start, end in spans]


def ot_languages(tableaux: Tableaux) -> Iterator[Ints]:
    """The languages of all rankings that obey the orderings.

    A state is the candidates that have survived the constraints ranked so far, as a bit set for
    each input. Rankings that reach the same state have the same future, so each is expanded once.
    """
    contenders = _contenders(tableaux)
    width = max(map(len, contenders))
    candidates = np.array([np.pad(found, (0, width - len(found)), "edge") for found in contenders])
    real = np.arange(width) < np.array([len(found) for found in contenders])[:, None]
    marks = tableaux.violations[candidates].transpose(2, 0, 1)  # [constraints, inputs, contenders]
    levels = []  # for each constraint and input: the best candidates, the next best, and so on
    left = np.broadcast_to(real, marks.shape).copy()
    while left.any():
        level = left & (marks == np.where(left, marks, marks.max()).min(axis=2, keepdims=True))
        levels.append(np.packbits(level, axis=2))
        left &= ~level
    orderings = closure(tableaux.orderings) if tableaux.orderings else ()
    implied = ordering_rows(tableaux.constraints, orderings)
    above = (implied > 0).T @ (implied < 0)  # [higher, lower]
    stack = [np.packbits(real, axis=1)[None]]
    seen = set(row_bytes(stack[0].reshape(1, -1)))
    size = max(_BYTES_AT_ONCE // levels[0].size, 1)
    while stack:
        states = stack.pop()
        if len(states) > size:
            stack.append(states[size:])
            states = states[:size]
        filtered = states[:, None] & levels[0]  # [states, constraints, inputs, bytes]
        for level in levels[1:]:
            filtered |= (states[:, None] & level) * ~filtered.any(axis=3, keepdims=True)
        active = (filtered != states[:, None]).reshape(*filtered.shape[:2], -1).any(axis=2)
        if (done := ~active.any(axis=1)).any():
            winners = np.unpackbits(states[done], axis=2).argmax(axis=2)
            yield candidates[np.arange(len(candidates)), winners]
        # A constraint that filters nothing may as well be ranked already.
        children = filtered[active & ~(active @ above) if above.any() else active]
        keys = row_bytes(children.reshape(len(children), states[0].size))
        if new := [key for key in dict.fromkeys(keys) if key not in seen]:
            seen.update(new)
            stack.append(np.frombuffer(b"".join(new), np.uint8).reshape(-1, *states.shape[1:]))


def hg_languages(tableaux: Tableaux) -> Iterator[Ints]:
    """The languages of all positive weights that obey the orderings.

    Winners are chosen input by input, and a choice stands if the linear program has weights for it.
    """
    from phonosolver.weights.inequalities import Infeasible, some_weights

    contenders = _contenders(tableaux)
    fixed = ordering_rows(tableaux.constraints, tableaux.orderings)
    stack: list[tuple[list[int], Ints, list[int]]] = [([], fixed, [0] * fixed.shape[1])]
    while stack:
        chosen, rows, weights = stack.pop()
        if len(chosen) == len(contenders):
            yield np.array([chosen])
            continue
        found = contenders[len(chosen)]
        for winner in reversed(found.tolist()):
            new = tableaux.violations[found[found != winner]] - tableaux.violations[winner]
            together = np.vstack([rows, new])
            if (margins(new, weights) > 0).all():
                stack.append(([*chosen, winner], together, weights))
            elif not isinstance(answer := some_weights(together), Infeasible):
                stack.append(([*chosen, winner], together, answer))
