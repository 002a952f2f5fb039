"""The dynamic programme: the cost of finishing a candidate from every point of every input.

A point is a position in the input, a phase of GEN and a state of the markedness automaton, so the
lattice is their intersection (Ellison 1994). One recurrence serves any semiring (Mohri 2002). For
the least cost, costs are whole numbers, so no rounding ever decides a winner.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np

from phonolearn.candidates.batches import NOTHING, Candidates, Inputs
from phonolearn.candidates.operations import Operation
from phonolearn.grammar.phonology import Phonology
from phonolearn.search.arcs import Arcs, Plus, arcs_of
from phonolearn.search.prices import Prices, allowed, contexts_of
from phonosolver.arrays import Bools, Exact, Ints, exact_type


class Semiring(NamedTuple):
    """The costs of GEN's steps and of the automaton's outcomes, and how alternatives combine.

    Costs add up along a path. Nothing that is possible costs as much as `never`.
    """

    steps: Callable[[Operation, Ints], Exact]
    outcomes: Exact
    never: Any
    plus: Plus = np.minimum


class Points(NamedTuple):
    """Places in a lattice, as [points]."""

    column: Ints
    position: Ints
    phase: Ints
    state: Ints


def most_violations(phonology: Phonology, length: int) -> list[int]:
    """A bound on each constraint's violations by any candidate for an input of this length."""
    symbols = (length + 1) * (phonology.gen.run + 1 + phonology.sees_boundaries) + 1
    most = np.full(len(phonology.constraints), symbols)
    most[list(phonology.markedness)] *= phonology.automaton.marks.max(axis=0)
    return [max(bound, 1) for bound in most.tolist()]


class Lattice:
    """All candidates for some inputs, or only those with the outputs that were `heard`.

    Words are the columns of its arrays. Held to an output, a word has a column for each number of
    its segments that may have been put out, and an arc that puts one out moves to the next column.
    `heard` is padded as `batches.padded` pads.
    """

    def __init__(
        self, arcs: Arcs, inputs: Inputs, semiring: Semiring, heard: Ints | None = None
    ) -> None:
        self.arcs, self.inputs, self.semiring = arcs, inputs, semiring
        self.words, self._firsts = np.arange(len(inputs)), np.arange(len(inputs))
        """[columns]: each one's word."""
        self._costs = self._priced()
        self._emits = arcs.is_segment * int(heard is not None)
        if heard is not None:
            self._hold(heard)
        self._marked = semiring.outcomes[arcs.outcome]
        self._to_go = self._backward()
        layers = arcs.advance * arcs.phases + arcs.leads.clip(0)
        self._offsets = layers * self._to_go[0, 0].size + self._emits

    @classmethod
    def weighted(cls, phonology: Phonology, inputs: Inputs, weights: Sequence[int]) -> Self:
        """The lattice of least weighted violations."""
        most = most_violations(phonology, inputs.segments.shape[1] - 1)
        # One unit of weight outweighs all needless changes together.
        unit = 1 + int(phonology.needless.max()) * inputs.segments.shape[1]
        never = unit * (1 + sum(weight * bound for weight, bound in zip(weights, most)))
        scaled = np.array([weight * unit for weight in weights], exact_type(4 * never))
        outcomes = (
            phonology.automaton.marks.astype(scaled.dtype) @ scaled[list(phonology.markedness)]
        )
        semiring = Semiring(Prices(phonology, scaled), outcomes, never)
        return cls(arcs_of(phonology), inputs, semiring)

    def _priced(self) -> Exact:
        """[words, positions, moves]"""
        phonology, inputs, never = self.arcs.phonology, self.inputs, self.semiring.never
        parts = []
        for operation, (contexts, which) in contexts_of(phonology, inputs).items():
            costs = self.semiring.steps(operation, contexts)
            np.copyto(costs, never, where=~allowed(phonology, operation, contexts))
            parts.append(costs.reshape(len(costs), -1).take(which, axis=0))
        fixed = [inputs.present]  # where the word's end is barred
        if phonology.sees_boundaries:
            fixed += [~inputs.boundaries, inputs.boundaries]
        barred = np.stack(fixed, axis=2).astype(np.int64)
        return np.concatenate([*parts, np.array([0, never], parts[0].dtype)[barred]], axis=2)

    def _hold(self, heard: Ints) -> None:
        arcs, lengths = self.arcs, (heard != NOTHING).sum(axis=1)
        self.words, done = np.nonzero(np.arange(heard.shape[1]) <= lengths[:, None])
        self._firsts, due = np.flatnonzero(done == 0), heard[self.words, done, None]
        early = (arcs.leads == arcs.phases - 1).any(axis=0) & (due != NOTHING)
        barred = np.where(arcs.is_segment, arcs.symbol != due, early)
        self._costs = self._costs[self.words]
        np.copyto(self._costs, self.semiring.never, where=barred[:, None])

    def _backward(self) -> Exact:
        """[positions and some to spare, phases, states, columns]"""
        arcs, (_, _, never, plus) = self.arcs, self.semiring
        tournament, positions = arcs.tournament, self._costs.shape[1]
        shape = positions + arcs.advance.max(), arcs.phases, len(arcs.following), len(self.words)
        to_go = np.zeros(shape, self._costs.dtype)
        marked = self.semiring.outcomes[tournament.outcomes][:, None]
        possible = np.logical_or.reduceat(
            (self._costs < never).any(axis=0), arcs.starts[:-1], axis=1
        )

        @lru_cache(maxsize=1)  # each insertion at a site has the same
        def priced(arc: int, at: int) -> Exact:
            own = self._costs[:, at, arcs.starts[arc] : arcs.starts[arc + 1]]
            costs = np.ascontiguousarray(own.T).take(tournament.segments, axis=0)
            costs += marked
            costs[-1] = never
            return costs

        def through(bundle: list[int], at: int, target: int) -> list[Exact]:
            """[states, columns]: the cost of going on by some arcs, if any is possible."""
            transitions, others = [], []
            for n in (n for n in bundle if possible[at, n]):
                move, then = arcs.starts[n], to_go[at + arcs.arcs[n].advance, target]
                if arcs.is_segment[move]:
                    then = np.roll(then, -1, axis=1) if self._emits[move] else then
                    transitions.append(costs := then.take(tournament.targets, axis=0))
                    costs += priced(n, at)
                else:
                    own = self._marked[:, move, None] + self._costs[:, at, move]
                    others.append(then.take(arcs.following[:, move], axis=0) + own)
            if transitions:
                others.append(tournament(reduce(plus, transitions), plus))
            return [reduce(plus, others)] if others else []

        for at in reversed(range(positions)):
            found: dict[tuple[int, int], list[Exact]] = {}
            for phase in reversed(range(arcs.phases - 1)):
                parts = []
                for bundle, target in arcs.leaving[phase]:
                    if (key := (bundle[0], target)) not in found:
                        found[key] = through(bundle, at, target)
                    parts += found[key]
                to_go[at, phase] = reduce(plus, parts, np.array(never, to_go.dtype))
        return to_go

    def starts(self) -> Points:
        """Where each word's candidates begin, after the first word edge."""
        phonology, zeros = self.arcs.phonology, np.zeros_like(self._firsts)
        state = phonology.automaton.following[0, phonology.inventory.edge]
        return Points(self._firsts, zeros, zeros, zeros + state)

    @property
    def totals(self) -> Exact:
        """[words]: the cost of all of each word's candidates, but for marks on the first edge."""
        column, position, phase, state = self.starts()
        return np.asarray(self._to_go[position, phase, state, column])

    def options(self, points: Points) -> Exact:
        """[points, moves]: the cost of finishing by each move, or at least `never`."""
        (column, position, phase, state), arcs = points, self.arcs
        places = (position * self._to_go[0].size + column)[:, None] + self._offsets[phase]
        places += arcs.following[state] * len(self.words)
        costs = self._to_go.take(places) + self._costs[column, position] + self._marked[state]
        costs[arcs.leads[phase] == NOTHING] = self.semiring.never
        return np.asarray(costs)

    def after(self, points: Points, moves: Ints) -> Points:
        """Where a move leads from each point."""
        (column, position, phase, state), arcs = points, self.arcs
        return Points(
            column + self._emits[moves],
            position + arcs.advance[moves],
            arcs.leads[phase, moves],
            arcs.following[state, moves],
        )

    def trace(self, choose: Callable[[Ints, Exact], Ints]) -> Candidates:
        """A candidate for each word that has any. `choose` picks words' moves by their costs."""
        words = going = np.flatnonzero(self.totals < self.semiring.never)
        points, turns = Points(*(part[words] for part in self.starts())), []
        while len(going):
            turns.append(np.full(len(self.inputs), NOTHING))
            turns[-1][going] = moves = choose(going, self.options(points))
            points = self.after(points, moves)
            if not (left := points.phase < self.arcs.phases - 1).all():
                going, points = going[left], Points(*(part[left] for part in points))
        paths = np.array(turns, np.int64).reshape(-1, len(self.inputs)).T[words]
        return Candidates(self.inputs, words, self.arcs.steps(paths))

    def best(self) -> tuple[Candidates, Bools]:
        """One optimal candidate a word, and whether another path is as good."""
        tied = np.zeros(len(self.inputs), bool)

        def cheapest(words: Ints, costs: Exact) -> Ints:
            optimal = costs == costs.min(axis=1, keepdims=True)
            tied[words] |= optimal.sum(axis=1) > 1
            return np.asarray(optimal.argmax(axis=1))

        return self.trace(cheapest), tied

    def ranked(self, word: int, *, ties_only: bool = False) -> Iterator[Candidates]:
        """Each output for one input, best first, by its best correspondence."""
        arcs, order, seen = self.arcs, count(), set()
        # Among equals the longest path goes first, so that an output is reached without delay.
        queue: list[Any] = [(0, 0, 0, tuple(int(part[word]) for part in self.starts()), (), ())]
        while queue:
            regret, depth, _, point, output, path = heappop(queue)
            done = point[2] == arcs.phases - 1
            if (key := output if done else (point, output)) in seen:
                continue
            seen.add(key)
            if done:
                yield Candidates(self.inputs, np.array([word]), arcs.steps(np.array([path])))
                continue
            (costs,) = self.options(here := Points(*np.array(point)[:, None]))
            least = int(costs.min())
            moves = np.flatnonzero(costs < (least + 1 if ties_only else self.semiring.never))
            for move, *there in np.array([moves, *self.after(here, moves)]).T.tolist():
                longer = (*output, arcs.symbol[move]) if arcs.is_segment[move] else output
                entry = (tuple(there), longer, (*path, move))
                heappush(queue, (regret + int(costs[move]) - least, depth - 1, next(order), *entry))
