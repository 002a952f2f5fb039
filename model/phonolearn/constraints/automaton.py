"""All markedness constraints as one deterministic automaton over outputs.

A state is the set of partly matched patterns, so outputs that no constraint tells apart share one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phonolearn import limits
from phonolearn.constraints.markedness import Markedness
from phonolearn.segments.inventory import Inventory
from phonosolver.arrays import Exact, Ints


@dataclass(frozen=True, eq=False)
class Automaton:
    """`following` and `outcome` are [states, alphabet]; `marks` is [outcomes, constraints].

    State 0 has read nothing, not even the first word edge.
    """

    following: Ints
    outcome: Ints
    marks: Ints


def build_automaton(constraints: Sequence[Markedness], inventory: Inventory) -> Automaton:
    """The subset construction, with one bit for each class of each pattern (shift-and)."""
    alphabet = range(len(inventory) + 2)
    matching, skipping = [0 for _ in alphabet], [0 for _ in alphabet]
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


class SharedMinimum:
    """The minimum over each state's arcs, with work shared between states.

    Most arcs occur in many states. A tournament over the segments compares each distinct pair of
    arcs once, then each distinct pair of pairs, and so on. `targets`, `outcomes` and `segments`
    describe the distinct arcs.
    """

    def __init__(self, automaton: Automaton) -> None:
        following, outcome = automaton.following[:, :-2], automaton.outcome[:, :-2]
        size, outcomes = following.shape[1], len(automaton.marks)
        arcs = (following * outcomes + outcome) * size + np.arange(size)
        arcs = arcs[:, np.lexsort(following[:64])]  # like segments meet first
        distinct, entrants = np.unique(arcs, return_inverse=True)
        self.segments: Ints = distinct % size
        self.targets: Ints = distinct // size // outcomes
        self.outcomes: Ints = distinct // size % outcomes
        self._rounds = []
        while entrants.shape[1] > 1:
            if entrants.shape[1] % 2:
                entrants = np.hstack([entrants, entrants[:, -1:]])
            count = len(distinct)
            pairs = entrants[:, ::2] * count + entrants[:, 1::2]
            distinct, entrants = np.unique(pairs, return_inverse=True)
            self._rounds.append((distinct // count, distinct % count))
        self._winners = entrants[:, 0]

    def __call__(self, costs: Exact) -> Exact:
        """From [distinct arcs, words] to [states, words]."""
        for left, right in self._rounds:
            costs = np.minimum(costs.take(left, axis=0), costs.take(right, axis=0))
        return costs.take(self._winners, axis=0)
