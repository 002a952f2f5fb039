"""All markedness constraints as one deterministic automaton over outputs.

A state is the set of partly matched patterns, so outputs that no constraint tells apart share one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phonolearn import limits
from phonolearn.constraints.markedness import Markedness
from phonolearn.segments.inventory import Inventory
from phonosolver.arrays import Ints


@dataclass(frozen=True, eq=False)
class Automaton:
    """`following` and `outcome` are [states, alphabet + 1]; `marks` is [outcomes, constraints].

    State 0 has read nothing, not even the first word edge. The last column, which NOTHING indexes,
    leaves each state as it is.
    """

    following: Ints
    outcome: Ints
    marks: Ints


def build_automaton(constraints: Sequence[Markedness], inventory: Inventory) -> Automaton:
    """The subset construction, with a bit for each class of each pattern.

    This is Baeza-Yates & Gonnet's (1992) shift-and method, which here skips what is off a tier.
    """
    alphabet = range(len(inventory) + 2)
    matching, skipping = [*(0 for _ in alphabet), 0], [*(0 for _ in alphabet), -1]
    firsts, lasts, bit = 0, [0] * len(constraints), 1
    for n, constraint in enumerate(constraints):
        for pattern in constraint.patterns:
            firsts |= bit
            for members in pattern:
                for symbol in np.flatnonzero(members & constraint.visible).tolist():
                    matching[symbol] |= bit
                for symbol in np.flatnonzero(~constraint.visible).tolist():
                    skipping[symbol] |= bit
                bit <<= 1
            lasts[n] |= bit >> 1
    complete = sum(lasts)
    kinds = list(dict.fromkeys(zip(matching, skipping)))
    kind_of = [kinds.index(kind) for kind in zip(matching, skipping)]
    number, outcomes, table = {0: 0}, {0: 0}, []
    states = [0]
    for state in states:
        for match, skip in kinds:
            advanced = (state << 1 | firsts) & match
            following = (advanced | state & skip) & ~complete
            if following not in number:
                number[following] = len(states)
                states.append(following)
            table += [number[following], outcomes.setdefault(advanced & complete, len(outcomes))]
        limits.check("states in the markedness automaton", len(states))
    arcs = np.array(table).reshape(len(states), len(kinds), 2)[:, kind_of]
    marks = [[(outcome & last).bit_count() for last in lasts] for outcome in outcomes]
    return Automaton(arcs[:, :, 0], arcs[:, :, 1], np.array(marks, np.int64))
