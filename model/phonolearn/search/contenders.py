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
from functools import cache, lru_cache, partial
from itertools import product
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from phonolearn.candidates.batches import NOTHING, Candidates
from phonolearn.candidates.forms import Candidate, Step
from phonolearn.candidates.operations import Operation
from phonolearn.grammar.phonology import Phonology
from phonolearn.search.prices import Prices, allowed, contexts_of
from phonolearn.segments.inventory import Form
from phonosolver.arrays import Bools, Ints, row_bytes

MOST_WORK = 400_000
_ANY_REACH = 10**6
MOST_OUTPUTS = 40
"""Of outputs with the same violations, only so many are listed."""

_Packed = int
"""A vector as one integer, so that adding, hashing and sorting are single operations.

From the top: its cost under the weights in hand, 16 bits for each constraint's violations, and 16
for `Phonology.needless`.
"""
_BITS = 16
_Symbols = tuple[int, ...]
_Option = tuple[_Symbols, _Packed, Sequence[Step]]
"""Symbols for the automaton, faithfulness marks, and the steps that do just that."""
_Read = Callable[[Any, _Symbols], tuple[Any, _Packed] | None]
"""The state that some symbols lead to and their marks, or None if they are barred."""
_BOUNDS_A_UNIT = 20
_COMPARED = 3
"""The family is asked about a prefix and so many of the cheapest others; for the rest, whether one
bounds it is enough. More would drop few more prefixes, and take time with their square."""


@dataclass(slots=True, eq=False)
class _Prefix:
    """All ways to reach a state with one vector: shorter prefixes, and the steps that lead on."""

    reach: int
    ways: list[tuple["_Prefix", Sequence[Step]]]


_Layer = dict[Any, dict[_Packed, _Prefix]]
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
        self._prices = Prices(phonology, self._units[1:])
        self._marked = automaton.marks @ self._units[1:][list(phonology.markedness)]
        kinds = row_bytes(np.vstack([automaton.following, automaton.outcome]).T)
        self._kinds = tuple(map(kinds.index, kinds[: len(phonology.inventory)]))
        """For each segment, the first that markedness treats alike."""
        self.is_open, self._read = cache(self._is_open), cache(self._follow)
        self._options, self._open_options = cache(self._unbounded), cache(self._within)

    def around(self, known: Candidates, *, held: bool = False) -> list[Search]:
        """The search for each known candidate's input: if `held`, among those with its output."""
        inputs, (n, _, source, result) = known.inputs, known.edits
        needless = np.bincount(n, self.phonology.needless[source, result], len(known))
        marks = np.column_stack([needless.astype(np.int64), self.phonology.violations(known)])
        contexts = {
            operation: np.array(row_bytes(distinct.reshape(len(distinct), -1)), object)[which]
            for operation, (distinct, which) in contexts_of(self.phonology, inputs).items()
        }
        return [
            partial(self._search, own, contexts, word, inputs.boundaries[word], bound, held)
            for own, word, bound in zip(known, known.words.tolist(), (marks @ self._units).tolist())
        ]

    def _search(
        self,
        known: Candidate,
        contexts: dict[Operation, Any],
        word: int,
        boundaries: Bools,
        bound: _Packed,
        held: bool,
        reach: int,
    ) -> Contenders:
        phonology, inventory = self.phonology, self.phonology.inventory
        sweep, kinds = _Sweep(self, self._read, bound, reach), self._kinds
        start: Any = 0
        if held:
            heard = inventory.edge, *map(inventory.index.get, known.output), inventory.edge
            sweep, start = _Sweep(self, self._follow_held, bound, reach), (0, heard)
            kinds = tuple(n if n in heard else NOTHING for n in range(len(inventory)))
        usual = [{step} for step in Candidate.faithful(known.input).steps] + [set()]
        for (at, _, _), step in zip(known.maps(), known.steps):
            usual[at].add(step)
        layers: list[_Layer] = [defaultdict(dict) for _ in usual]
        layers[0] = sweep.past({start: {0: _Prefix(0, [])}}, inventory.edge)
        for at in range(len(usual)):
            here = sweep.pruned(layers[at])
            if phonology.sees_boundaries and boundaries[at]:
                here = sweep.past(here, inventory.boundary)
            for operation in sorted(contexts, key=attrgetter("consumes")):
                options = self._open_options(operation, contexts[operation][word, at], kinds, bound)
                if options and operation.consumes:
                    sweep.advance(here, options, usual[at], layers[at + operation.consumes])
                elif options:
                    before = here
                    for _ in range(phonology.gen.run):
                        here = sweep.pruned(
                            sweep.advance(here, options, usual[at], sweep.past(before))
                        )
        ends: dict[_Packed, _Prefix] = defaultdict(lambda: _Prefix(0, []))
        for prefixes in sweep.past(here, inventory.edge).values():
            for vector, prefix in prefixes.items():
                ends[vector].ways += prefix.ways
        vectors, wholes = zip(*sweep.pruned({0: ends}, len(ends))[0].items())
        paths: dict[_Prefix, _Paths] = {}

        def outputs(n: int) -> list[Candidate]:
            return [Candidate(known.input, steps) for steps in _paths(wholes[n], paths).values()]

        marks = np.array([self._unpack(vector)[1:] for vector in vectors])
        return Contenders(marks, outputs, sweep.complete, sweep.work)

    def _follow(self, state: int, symbols: _Symbols) -> tuple[int, _Packed]:
        automaton, marks = self.phonology.automaton, 0
        for symbol in symbols:
            marks += self._marked[automaton.outcome[state, symbol]]
            state = int(automaton.following[state, symbol])
        return state, marks

    def _follow_held(self, state: tuple[int, _Symbols], symbols: _Symbols) -> Any:
        """The same for a state that also has the symbols which are still to come."""
        heard = () if symbols == (self.phonology.inventory.boundary,) else symbols
        if state[1][: len(heard)] != heard:
            return None
        following, marks = self._read(state[0], symbols)
        return (following, state[1][len(heard) :]), marks

    def _unbounded(self, operation: Operation, key: bytes, kinds: _Symbols) -> list[_Option]:
        """In one context and for each kind of output, the steps that no other step bounds."""
        symbols = self.phonology.inventory.symbols
        context = np.frombuffer(key, np.int64).reshape(1, max(operation.consumes, 1), -1)
        (costs,), fits = (
            self._prices(operation, context),
            allowed(self.phonology, operation, context),
        )
        if not operation.outputs:
            return [((), costs[0, 0], [Step(operation, ())])] if fits.all() else []
        outputs = []
        for row, possible in zip(costs.tolist(), fits.reshape(costs.shape)):
            alike: dict[int, dict[_Packed, list[str]]] = defaultdict(dict)
            for n in sorted(np.flatnonzero(possible).tolist(), key=row.__getitem__):
                kept = alike[kinds[n]]
                if row[n] in kept or not any(self.is_bounded(row[n] - other) for other in kept):
                    kept.setdefault(row[n], []).append(symbols[n])
            alike.pop(NOTHING, None)
            outputs.append([(k, *found) for k in sorted(alike) for found in alike[k].items()])
        return [
            (read, sum(marks), [Step(operation, output) for output in product(*segments)])
            for read, marks, segments in (zip(*choice) for choice in product(*outputs))
        ]

    def _within(
        self, operation: Operation, key: bytes, kinds: _Symbols, bound: _Packed
    ) -> list[_Option]:
        return [o for o in self._options(operation, key, kinds) if self.is_open(o[1] - bound)]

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

    def __init__(self, search: ContenderSearch, read: _Read, bound: _Packed, reach: int) -> None:
        self._search, self._read, self._bound, self._reach = search, read, bound, reach
        self.complete, self.work = True, 0

    def advance(
        self, layer: _Layer, options: Sequence[_Option], usual: Set[Step], into: _Layer
    ) -> _Layer:
        """Extend each prefix by each option. Steps other than the `usual` ones use up reach."""
        read, is_open = self._read, self._search.is_open
        for symbols, faithfulness, steps in options:
            unusual = bool(steps) and usual.isdisjoint(steps)
            for state, prefixes in layer.items():
                if not (following := read(state, symbols)):
                    continue
                target, added = following[0], faithfulness + following[1]
                beyond = added - self._bound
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

    def past(self, layer: _Layer, *symbols: int) -> _Layer:
        """The prefixes after any symbols that are no steps: an edge or a boundary."""
        return self.advance(layer, [(symbols, 0, ())], frozenset(), defaultdict(dict))

    def pruned(self, layer: _Layer, compared: int = _COMPARED) -> _Layer:
        """The layer without the prefixes that a cheaper one at their state always beats."""
        is_open, is_bounded = self._search.is_open, self._search.is_bounded
        for state, prefixes in layer.items():
            if len(prefixes) > 1:
                kept: list[_Packed] = []
                for vector in sorted(prefixes):
                    self.work += min(len(kept), compared) + len(kept) // _BOUNDS_A_UNIT
                    if self.work > MOST_WORK and 0 < self._reach < _ANY_REACH:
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
                    paths.setdefault(output + step.output, (*path, step))
        found[prefix] = dict(sorted(paths.items())[:MOST_OUTPUTS])
    return found[prefix]


def correspondences(phonology: Phonology, known: Candidate) -> Contenders:
    """The ways to make a known candidate's output that no other way bounds, fewest marks first."""
    (search,) = _any_grammar(phonology).around(
        Candidates.of([known], phonology.inventory), held=True
    )
    return search(_ANY_REACH)


@lru_cache(maxsize=8)
def _any_grammar(phonology: Phonology) -> ContenderSearch:
    return ContenderSearch(phonology, [1] * len(phonology.names), lambda difference: True)
