"""GEN as arcs: the small graph that the search repeats at every position of an input.

An arc puts out at most one symbol, and may move on in the input. A node is a *phase*: how many
segments have been inserted at this site, or how far an operation with several outputs has got. A
*move* is an arc with one of the symbols that it can put out.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from phonolearn.candidates.batches import NOTHING, WIDTH
from phonolearn.candidates.operations import OPERATIONS
from phonolearn.constraints.automaton import Automaton
from phonolearn.grammar.phonology import Phonology
from phonosolver.arrays import Exact, Ints

Plus = Callable[[Exact, Exact], Exact]
"""How the costs of alternatives combine."""


class Arc(NamedTuple):
    """`leads` gives the phase that it enters from each that it can leave.

    It puts out its `symbol`, or if that is None, any segment as an operation's `output`-th.
    """

    leads: dict[int, int]
    symbol: int | None
    advance: int = 0
    operation: int = NOTHING
    output: int = 0


def _arcs(phonology: Phonology, canonical: bool) -> Iterator[Arc]:
    """Each operation's arcs, then the word's end, and then those over and past a boundary.

    Phase 0 starts each site, and within a site arcs lead to higher phases.
    """
    inventory, phase = phonology.inventory, count()
    entries = [next(phase) for _ in range(1 + canonical)]  # the second is closed to insertion
    starts = [next(phase) for _ in entries] if phonology.sees_boundaries else entries
    inserted = [starts[0], *(next(phase) for _ in range(phonology.gen.run))]
    ready = [*inserted, *starts[1:]]
    for operation in phonology.gen.in_use:
        number, last = OPERATIONS.index(operation), len(operation.outputs) - 1
        leads = dict.fromkeys(ready, 0) if operation.consumes else dict(pairwise(inserted))
        for output in range(last):
            yield Arc(dict.fromkeys(leads, within := next(phase)), None, 0, number, output)
            leads = {within: 0}
        if operation.outputs:
            yield Arc(leads, None, operation.consumes, number, last)
        else:
            leads = dict.fromkeys(ready, entries[-1]) | {inserted[-1]: 0}
            yield Arc(leads, NOTHING, operation.consumes, number)
    yield Arc(dict.fromkeys(ready, next(phase)), inventory.edge)
    if phonology.sees_boundaries:
        for symbol in (inventory.boundary, NOTHING):
            yield Arc(dict(zip(entries, starts)), symbol)


class Arcs:
    """A phonology's arcs, and tables of their moves. The last phase is that of a finished word.

    Deleting and then inserting gives the same correspondence as the reverse. A sum must count it
    once, so `canonical` arcs insert after a deletion only if there was no room before it.
    """

    def __init__(self, phonology: Phonology, canonical: bool = False) -> None:
        self.phonology, self.arcs = phonology, list(_arcs(phonology, canonical))
        self.phases = 1 + max(max(arc.leads.values()) for arc in self.arcs)
        segments = range(len(phonology.inventory))
        symbols = [segments if arc.symbol is None else [arc.symbol] for arc in self.arcs]
        sizes = list(map(len, symbols))
        self.starts = np.cumsum([0, *sizes])
        """[arcs + 1]: each arc's first move."""
        self.symbol = np.concatenate(symbols)
        self.is_segment = np.repeat([arc.symbol is None for arc in self.arcs], sizes)
        self.advance, self._operation, self._output = np.repeat(
            [arc[2:] for arc in self.arcs], sizes, axis=0
        ).T
        leads = [
            [arc.leads.get(phase, NOTHING) for arc in self.arcs] for phase in range(self.phases)
        ]
        self.leads = np.repeat(leads, sizes, axis=1)
        """[phases, moves]: the next phase, or NOTHING."""
        automaton = phonology.automaton
        self.following = automaton.following[:, self.symbol]
        """[states, moves]"""
        self.outcome = automaton.outcome[:, self.symbol]
        self.tournament = Tournament(automaton, len(segments))
        bundles: dict[tuple[tuple[int, int], ...], list[int]] = {}
        for n, arc in enumerate(self.arcs):
            bundles.setdefault(tuple(arc.leads.items()), []).append(n)
        self.leaving = [
            [(bundle, to) for leads, bundle in bundles.items() for own, to in leads if own == phase]
            for phase in range(self.phases)
        ]
        """For each phase: the arcs from it, in bundles that join the same phases, and their end."""

    def steps(self, paths: Ints) -> Ints:
        """Candidates' steps, from [candidates, moves] padded with NOTHING."""
        steps = np.full((*paths.shape, WIDTH), NOTHING)
        n, turn = np.nonzero(paths != NOTHING)
        moves = paths[n, turn]
        output = self._output[moves]
        steps[n, turn - output, 0] = self._operation[moves]
        steps[n, turn - output, output + 1] = np.where(self.is_segment, self.symbol, NOTHING)[moves]
        return steps


arcs_of = lru_cache(maxsize=8)(Arcs)


class Tournament:
    """Combines the transitions on segments from each state, with work shared between states.

    Most transitions occur in many states. The tournament meets each distinct pair of them once,
    then each distinct pair of pairs, and so on. `targets`, `outcomes` and `segments` describe the
    distinct transitions. The last is a bye, which fills the draw and must cost too much to matter.
    """

    def __init__(self, automaton: Automaton, size: int) -> None:
        following, outcomes = automaton.following[:, :size], len(automaton.marks)
        codes = (following * outcomes + automaton.outcome[:, :size]) * size + np.arange(size)
        codes = codes[:, np.lexsort(following[:64])]  # like segments meet first
        distinct, entrants = np.unique(codes, return_inverse=True)
        byes = np.full((len(codes), 2 ** (size - 1).bit_length() - size), len(distinct))
        distinct, entrants = np.append(distinct, 0), np.hstack([entrants, byes])
        self.segments: Ints = distinct % size
        self.targets: Ints = distinct // size // outcomes
        self.outcomes: Ints = distinct // size % outcomes
        self._rounds = []
        while entrants.shape[1] > 1:
            pairs = entrants[:, ::2] * (count := len(distinct)) + entrants[:, 1::2]
            distinct, entrants = np.unique(pairs, return_inverse=True)
            self._rounds.append(np.divmod(distinct, count))
        self._winners = entrants[:, 0]

    def __call__(self, costs: Exact, plus: Plus) -> Exact:
        """From [distinct transitions, words] to [states, words]."""
        for left, right in self._rounds:
            costs = plus(costs.take(left, axis=0), costs.take(right, axis=0))
        return costs.take(self._winners, axis=0)
