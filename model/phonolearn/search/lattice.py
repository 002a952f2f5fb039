"""The dynamic programme: the least cost of finishing a candidate from every point of every input.

A point is a position in the input, the number of segments just inserted there, and a state of the
markedness automaton. Costs are whole numbers, so no rounding ever decides a winner.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import Any

import numpy as np

from phonolearn.candidates.batches import FUSED, NOTHING, Candidates, Inputs
from phonolearn.constraints.faithfulness import Place
from phonolearn.grammar.phonology import Phonology
from phonosolver.arrays import Bools, Exact, Ints, exact_type, margins

# A move is a kind and a segment. Deletion is one move, which also ends the word at its last site.
_CHANGE, _FUSE, _INSERT, _DELETE = range(4)
_CONSUMED = np.array([1, 2, 0, 1])


def most_violations(phonology: Phonology, length: int) -> list[int]:
    """A bound on each constraint's violations by any candidate for an input of this length."""
    symbols = (length + 1) * (phonology.gen.run + 1 + phonology.sees_boundaries) + 1
    most = np.full(len(phonology.constraints), symbols)
    most[list(phonology.markedness)] *= phonology.automaton.marks.max(axis=0)
    return [max(bound, 1) for bound in most.tolist()]


class Lattice:
    """All candidates for some inputs under one weighting."""

    def __init__(self, phonology: Phonology, inputs: Inputs, weights: Sequence[int]) -> None:
        self.phonology, self.inputs, self._weights = phonology, inputs, weights
        self._size, self._run = len(phonology.inventory), phonology.gen.run
        most = most_violations(phonology, inputs.segments.shape[1] - 1)
        # One unit of weight outweighs all needless changes together.
        unit = 1 + int(phonology.needless.max()) * inputs.segments.shape[1]
        weights = [weight * unit for weight in weights]
        self._never = unit + sum(w * bound for w, bound in zip(weights, most))
        self._type = exact_type(4 * self._never)
        automaton = phonology.automaton
        markedness = np.array([weights[n] for n in phonology.markedness], self._type)
        self._outcome_cost = (automaton.marks.astype(self._type) * markedness).sum(axis=1)
        self._outcome_cost = self._outcome_cost.astype(self._type)
        self._arc_cost = self._outcome_cost[automaton.outcome]
        self._price_steps(weights)
        self._to_go = self._backward()

    def _price_steps(self, weights: Sequence[int]) -> None:
        """Faithfulness, as [words, positions, outputs]. The last output of a change is deletion."""
        phonology, inputs = self.phonology, self.inputs
        tables: dict[Place, Any] = defaultdict(int)
        for n, constraint in phonology.faithfulness.items():
            tables[constraint.place] += constraint.marks.astype(self._type) * weights[n]
        change = phonology.needless.astype(self._type)[inputs.segments]
        insert = np.zeros_like(change[:, :, :-1])
        for place, table in tables.items():
            chosen = place.segments(inputs)
            change[chosen] += table[inputs.segments[chosen]]
            if table[-1].any():
                insert[place.sites(inputs)] += table[-1, :-1]
        movable = inputs.present & ~inputs.frozen
        self._fuse = None
        if phonology.gen.coalesce:
            self._fuse = change[:, :, :-1] + np.roll(change[:, :, :-1], -1, axis=1)
            for n, constraint in phonology.faithfulness.items():
                if constraint.fusing.any():
                    self._fuse[constraint.fusion_marks(inputs)] += weights[n]
            self._fuse[~phonology.fusions[inputs.segments, np.roll(inputs.segments, -1, 1)]] = (
                self._never
            )
            self._fuse[~(movable & np.roll(movable, -1, axis=1))] = self._never
        kept = inputs.present[:, :, None] & (inputs.segments[:, :, None] == range(self._size + 1))
        change[~(phonology.moves[inputs.segments] & movable[:, :, None] | kept)] = self._never
        insert[:, :, ~phonology.moves[-1, :-1]] = self._never
        self._change, self._insert = change, insert

    def _backward(self) -> Exact:
        """[positions + 2, inserted, states, words]"""
        inputs, minimum = self.inputs, self.phonology.minimum
        following = self.phonology.automaton.following
        edge, boundary = inputs.inventory.edge, inputs.inventory.boundary
        markedness = self._outcome_cost[minimum.outcomes][:, None]

        def through(step: Exact, then: Exact) -> Exact:
            costs = then.take(minimum.targets, axis=0)
            costs += np.ascontiguousarray(step.T).take(minimum.segments, axis=0)
            costs += markedness
            return costs

        positions = inputs.segments.shape[1]
        to_go = np.zeros((positions + 2, self._run + 1, len(following), len(inputs)), self._type)
        for i in reversed(range(positions)):
            arcs = through(self._change[:, i, :-1], to_go[i + 1, 0])
            if self._fuse is not None:
                np.minimum(arcs, through(self._fuse[:, i], to_go[i + 2, 0]), out=arcs)
            moving_on = np.minimum(minimum(arcs), to_go[i + 1, 0] + self._change[:, i, -1])
            moving_on[:, ~inputs.present[:, i]] = self._arc_cost[:, [edge]]
            to_go[i, self._run] = moving_on
            for inserted in reversed(range(self._run)):
                inserting = minimum(through(self._insert[:, i], to_go[i, inserted + 1]))
                np.minimum(moving_on, inserting, out=to_go[i, inserted])
            if self.phonology.sees_boundaries:
                crossed = to_go[i, 0][following[:, boundary]] + self._arc_cost[:, [boundary]]
                to_go[i, 0] = np.where(inputs.boundaries[:, i], crossed, to_go[i, 0])
        return to_go

    def _regrets(self, word: Ints, at: Ints, inserted: Ints, state: Ints) -> tuple[Exact, Ints]:
        """For some points, [points, moves]: each move's cost above the best, and its next state."""
        inputs, following, size = self.inputs, self.phonology.automaton.following, self._size
        crossing = inputs.boundaries[word, at] & (inserted == 0)
        state = np.where(crossing, following[state, inputs.inventory.boundary], state)
        targets, marked = following[state, :size], self._arc_cost[state, :size]
        words = len(inputs)
        flat, layer = self._to_go.reshape(-1), len(following) * words
        places = targets * words + word[:, None]

        def after(position: Ints, run: Ints | int) -> Exact:
            layers = (position * (self._run + 1) + run) * layer
            return np.asarray(flat[layers[:, None] + places] + marked)

        costs = np.full((len(word), 3 * size + 1), 3 * self._never, self._type)
        costs[:, :size] = self._change[word, at, :-1] + after(at + 1, 0)
        if self._fuse is not None:
            costs[:, size : 2 * size] = self._fuse[word, at] + after(at + 2, 0)
        if self._run:
            inserting = self._insert[word, at] + after(at, np.minimum(inserted + 1, self._run))
            costs[:, 2 * size : -1] = inserting
            costs[inserted == self._run, 2 * size : -1] = 3 * self._never
        deleting = self._change[word, at, -1] + self._to_go[at + 1, 0, state, word]
        ending = self._arc_cost[state, inputs.inventory.edge]
        costs[:, -1] = np.where(inputs.present[word, at], deleting, ending)
        costs[costs >= self._never] = 3 * self._never
        states = np.hstack([targets, targets, targets, state[:, None]])
        return costs - costs.min(axis=1, keepdims=True), states

    @property
    def _start(self) -> int:
        return int(self.phonology.automaton.following[0, self.inputs.inventory.edge])

    def costs(self, candidates: Candidates) -> Exact:
        """[candidates]: their weighted violations."""
        return margins(self.phonology.violations(candidates), self._weights)

    def best(self) -> tuple[Ints, Bools]:
        """The slots of one optimal candidate a word, and whether another path is as good."""
        words = len(self.inputs)
        slots = np.full((*self.inputs.segments.shape, self._run + 1), NOTHING)
        tied = np.zeros(words, bool)
        word, state = np.arange(words), np.full(words, self._start)
        at, inserted = np.zeros(words, int), np.zeros(words, int)
        while len(word):
            regrets, states = self._regrets(word, at, inserted, state)
            optimal = regrets == 0
            move = optimal.argmax(axis=1)
            tied[word] |= optimal.sum(axis=1) > 1
            state = states[np.arange(len(word)), move]
            at, inserted = self._write(slots, word, at, inserted, move)
            going = at <= self.inputs.lengths[word]
            word, at, inserted, state = word[going], at[going], inserted[going], state[going]
        return slots, tied

    def _write(
        self, slots: Ints, row: Ints, at: Ints, inserted: Ints, move: Ints
    ) -> tuple[Ints, Ints]:
        """Record one move in each of some rows of `slots`, and say where it leads."""
        kind, segment = np.divmod(move, self._size)
        fusing, inserting = kind == _FUSE, kind == _INSERT
        slots[row[fusing], at[fusing], -1] = FUSED
        output = np.where(kind == _DELETE, NOTHING, segment)
        slots[row, at + fusing, np.where(inserting, inserted, -1)] = output
        return at + _CONSUMED[kind], (inserted + 1) * inserting

    def ranked(self, word: int, *, ties_only: bool = False) -> Iterator[Candidates]:
        """Each output for one input, best first, by its best correspondence."""
        order = count()
        # Among equals the longest path goes first, so that an output is reached without delay.
        queue: list[Any] = [(0, 0, 0, (0, 0, self._start), (), ())]
        seen = set()
        while queue:
            regret, depth, _, (at, inserted, state), output, path = heappop(queue)
            done = at > self.inputs.lengths[word]
            if (key := output if done else (at, inserted, state, output)) in seen:
                continue
            seen.add(key)
            if done:
                slots = np.full((1, self.inputs.segments.shape[1], self._run + 1), NOTHING)
                self._write(slots, np.zeros(len(path), int), *np.array(path).T)
                yield Candidates(self.inputs, np.array([word]), slots)
                continue
            regrets, states = self._regrets(*np.array([[word], [at], [inserted], [state]]))
            for move in np.flatnonzero(regrets[0] < (1 if ties_only else self._never)).tolist():
                kind, segment = divmod(move, self._size)
                run = inserted + 1 if kind == _INSERT else 0
                point = (at + int(_CONSUMED[kind]), run, int(states[0, move]))
                longer = output if kind == _DELETE else (*output, segment)
                entry = (point, longer, (*path, (at, inserted, move)))
                heappush(queue, (regret + int(regrets[0, move]), depth - 1, next(order), *entry))
