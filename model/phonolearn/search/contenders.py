"""Contenders (Riggle 2004): the candidates that some grammar of a family could prefer.

The search runs forwards through the input. At each state of the markedness automaton it keeps the
violation vectors of the prefixes that reach it. Two prefixes that meet have the same futures, so
one is dropped if no grammar of the family prefers it to the other. It is also dropped if none
prefers it to a whole candidate that is known, since marks only add up.

Where the family is loose, few are dropped. So a search has a *reach*: the most steps that a
candidate may take which are neither faithful nor those of the known candidate.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from phonolearn.candidates.batches import NOTHING, Candidates
from phonolearn.candidates.forms import Candidate, Step, shared_step
from phonolearn.grammar.phonology import Phonology
from phonolearn.search.arcs import Context, steps_of
from phonolearn.segments.inventory import Form
from phonosolver.arrays import Bools, Ints, row_bytes, unbounded

MOST_WORK = 400_000
MOST_OUTPUTS = 40
"""Of outputs with the same violations, only so many are listed."""

_Packed = int
"""A vector as one integer, so that adding, hashing and sorting are single operations.

From the top: its cost under the weights in hand, 16 bits for each constraint's violations, and 16
for `Phonology.needless`.
"""
_BITS = 16
_Arc = tuple[int, _Packed, Sequence[Step]]
"""A symbol for the automaton or NOTHING, faithfulness marks, and the steps that do just that."""
_BOUNDS_A_UNIT = 20
_COMPARED = 3
"""The family is asked about a prefix and so many of the cheapest others; for the rest, whether one
bounds it is enough. More would drop few more prefixes, and take time with their square."""


@dataclass(slots=True, eq=False)
class _Prefix:
    """All ways to reach a state with one vector: shorter prefixes, and the steps that lead on."""

    reach: int
    ways: list[tuple["_Prefix", Sequence[Step]]]


_Layer = dict[int, dict[_Packed, _Prefix]]
"""The prefixes at one point of the input, by automaton state."""


class Contenders(NamedTuple):
    """`marks` is [contenders, constraints], and `outputs` gives the candidates with each row.

    Some may be bounded by several others together. If the list is not `complete`, it also lacks
    those that are out of reach. `work` counts the prefixes that were weighed.
    """

    marks: Ints
    outputs: Callable[[int], list[Candidate]]
    complete: bool = True
    work: int = 0
    short: bool = False
    """Whether the search could not reach as far as it was meant to."""


class TooMuchWork(Exception):
    """A reach that has too many prefixes, as in a long word with many marks."""


Search = Callable[[int], Contenders]
"""Finds one input's contenders within a reach."""


class ContenderSearch:
    """The search for one family of grammars.

    `may_prefer` takes a candidate's violations less another's, and says whether a grammar of the
    family prefers the first. `weights` put the likelier candidates first.
    """

    def __init__(
        self, phonology: Phonology, weights: Sequence[int], may_prefer: Callable[[Ints], bool]
    ) -> None:
        self.phonology, self._may_prefer = phonology, may_prefer
        self._digits = digits = len(weights) + 1
        units = (w << _BITS * digits | 1 << _BITS * n for n, w in enumerate(weights, start=1))
        self._units = np.array([1, *units], object)
        self._halves = sum(1 << _BITS * (n + 1) - 1 for n in range(digits))
        automaton = phonology.automaton
        costs = automaton.marks @ self._units[[column + 1 for column in phonology.markedness]]
        # One more symbol, which NOTHING indexes, leaves the state as it is.
        states = np.arange(len(automaton.following))
        self.following: list[list[int]] = np.column_stack([automaton.following, states]).tolist()
        self.marked: list[list[_Packed]] = [[*row, 0] for row in costs[automaton.outcome].tolist()]
        kinds = row_bytes(np.vstack([automaton.following, automaton.outcome]).T)
        self._kinds = np.array([*map(kinds.index, kinds), NOTHING])
        """For each symbol, the first that markedness treats alike."""
        self.is_open = cache(self._is_open)
        self._arcs, self._open_arcs = cache(self._unbounded_arcs), cache(self._arcs_within)

    def around(self, known: Candidates) -> list[Search]:
        """The search for each known candidate's input."""
        inputs, (n, _, source, result) = known.inputs, known.edits
        needless = np.bincount(n, self.phonology.needless[source, result], len(known))
        marks = np.column_stack([needless.astype(np.int64), self.phonology.violations(known)])
        contexts = steps_of(self.phonology).contexts(inputs)
        bounds = zip(known.words.tolist(), (marks @ self._units).tolist())
        return [
            partial(self._search, known[k], contexts[word], inputs.boundaries[word], bound)
            for k, (word, bound) in enumerate(bounds)
        ]

    def _search(
        self,
        known: Candidate,
        contexts: list[list[Context]],
        boundaries: Bools,
        bound: _Packed,
        reach: int,
    ) -> Contenders:
        phonology, sweep = self.phonology, _Sweep(self, bound, reach)
        usual = [{step} for step in Candidate.faithful(known.input).steps] + [set()]
        for (at, _, _), step in zip(known.maps(), known.steps):
            usual[at].add(step)
        layers: list[_Layer] = [defaultdict(dict) for _ in contexts]
        layers[0] = sweep.past({0: {0: _Prefix(0, [])}}, phonology.inventory.edge)
        for at, (site, *consuming) in enumerate(contexts):
            here = sweep.pruned(layers[at])
            if phonology.sees_boundaries and boundaries[at]:
                here = sweep.past(here, phonology.inventory.boundary)
            before = here
            for _ in range(phonology.gen.run if (arcs := self._open_arcs(site, bound)) else 0):
                here = sweep.pruned(
                    sweep.advance(here, arcs, usual[at], sweep.past(before, NOTHING))
                )
            for context in consuming:
                arcs = self._open_arcs(context, bound)
                sweep.advance(here, arcs, usual[at], layers[at + len(context.sources)])
        ends: dict[_Packed, _Prefix] = defaultdict(lambda: _Prefix(0, []))
        for prefixes in sweep.past(here, phonology.inventory.edge).values():
            for vector, prefix in prefixes.items():
                ends[vector].ways += prefix.ways
        vectors, wholes = zip(*sweep.pruned({0: ends}, len(ends))[0].items())
        paths: dict[_Prefix, _Paths] = {}

        def outputs(n: int) -> list[Candidate]:
            return [Candidate(known.input, steps) for steps in _paths(wholes[n], paths).values()]

        marks = np.array([self._unpack(vector)[1:] for vector in vectors])
        return Contenders(marks, outputs, sweep.complete, sweep.work)

    def _unbounded_arcs(self, context: Context) -> list[_Arc]:
        """For each kind of output, the faithfulness marks that no other step bounds."""
        results, marks = steps_of(self.phonology).choices(context)
        needless = self.phonology.needless[list(context.sources)][:, results].sum(axis=0)
        marks = np.column_stack([needless, marks])
        symbols, consumed = (*self.phonology.inventory.symbols, ""), len(context.sources)
        kinds, vectors, arcs = self._kinds[results], marks @ self._units, list[_Arc]()
        for kind in np.unique(kinds).tolist():
            alike = np.flatnonzero(kinds == kind)
            for vector in vectors[alike[unbounded(marks[alike])]].tolist():
                same = results[alike[vectors[alike] == vector]].tolist()
                arcs.append((kind, vector, [shared_step(consumed, symbols[n]) for n in same]))
        return arcs

    def _arcs_within(self, context: Context, bound: _Packed) -> list[_Arc]:
        return [arc for arc in self._arcs(context) if self.is_open(arc[1] - bound)]

    def is_bounded(self, difference: _Packed) -> bool:
        """Whether no digit of a difference is negative."""
        return (difference + self._halves) & self._halves == self._halves

    def _is_open(self, difference: _Packed) -> bool:
        """Whether a vector that exceeds another by this may be preferred to it, or tie."""
        if self.is_bounded(difference):
            return difference == 0
        digits = self._unpack(difference)
        marks = digits.tolist()[1:]
        return max(marks) <= 0 or (min(marks) < 0 and self._may_prefer(digits[1:]))

    def _unpack(self, vector: _Packed) -> Ints:
        """The digits below the cost, which may be negative."""
        raised = (vector + self._halves) & (1 << _BITS * self._digits) - 1
        digits = (raised ^ self._halves).to_bytes(2 * self._digits, "little")
        return np.frombuffer(digits, "<i2").astype(np.int64)


class _Sweep:
    """One pass through an input, and what it cost."""

    def __init__(self, search: ContenderSearch, bound: _Packed, reach: int) -> None:
        self._search, self._bound, self._reach = search, bound, reach
        self.complete, self.work = True, 0

    def advance(
        self, layer: _Layer, arcs: Sequence[_Arc], usual: Set[Step], into: _Layer
    ) -> _Layer:
        """Extend each prefix by each arc. Steps other than the `usual` ones use up reach."""
        search, is_open = self._search, self._search.is_open
        for symbol, faithfulness, steps in arcs:
            unusual = bool(steps) and usual.isdisjoint(steps)
            for state, prefixes in layer.items():
                added = faithfulness + search.marked[state][symbol]
                beyond, target = added - self._bound, search.following[state][symbol]
                for vector, prefix in prefixes.items():
                    if (reach := prefix.reach + unusual) > self._reach:
                        self.complete = self.complete and not is_open(vector + beyond)
                        continue
                    self.work += 1
                    if not is_open(vector + beyond):
                        continue
                    if longer := into[target].get(vector + added):
                        longer.reach = min(longer.reach, reach)
                        longer.ways.append((prefix, steps))
                    else:
                        into[target][vector + added] = _Prefix(reach, [(prefix, steps)])
        return into

    def past(self, layer: _Layer, symbol: int) -> _Layer:
        """The prefixes after a symbol that is no step: an edge or a boundary."""
        return self.advance(layer, [(symbol, 0, ())], frozenset(), defaultdict(dict))

    def pruned(self, layer: _Layer, compared: int = _COMPARED) -> _Layer:
        """The layer without the prefixes that a cheaper one at their state always beats."""
        is_open, is_bounded = self._search.is_open, self._search.is_bounded
        for state, prefixes in layer.items():
            if len(prefixes) > 1:
                kept: list[_Packed] = []
                for vector in sorted(prefixes):
                    self.work += min(len(kept), compared) + len(kept) // _BOUNDS_A_UNIT
                    if self.work > MOST_WORK and self._reach:
                        raise TooMuchWork
                    for n, other in enumerate(kept):
                        if (
                            not is_open(vector - other)
                            if n < compared
                            else is_bounded(vector - other)
                        ):
                            break
                    else:
                        kept.append(vector)
                layer[state] = {vector: prefixes[vector] for vector in kept}
        return layer


_Paths = dict[Form, tuple[Step, ...]]


def _paths(prefix: _Prefix, found: dict[_Prefix, _Paths]) -> _Paths:
    """The first few outputs that a prefix stands for, each with one correspondence."""
    if prefix not in found:
        paths: _Paths = {} if prefix.ways else {(): ()}
        for shorter, steps in prefix.ways:
            for output, path in _paths(shorter, found).items():
                if not steps:
                    paths.setdefault(output, path)
                for step in steps:
                    longer = (*output, step.output) if step.output else output
                    paths.setdefault(longer, (*path, step))
        found[prefix] = dict(sorted(paths.items())[:MOST_OUTPUTS])
    return found[prefix]
