"""All of GEN as a candidate space: sums over the lattice, by the forward-backward algorithm.

The backward pass is the lattice's own recurrence in the log semiring (Eisner 2002).
"""

from collections.abc import Sequence

import numpy as np

from phonolearn.candidates.batches import Inputs, padded
from phonolearn.candidates.forms import Underlying
from phonolearn.grammar.phonology import Phonology
from phonolearn.search.arcs import Plus, arcs_of
from phonolearn.search.lattice import Lattice, Points, Semiring
from phonolearn.search.prices import Prices, contexts_of
from phonolearn.segments.inventory import Form
from phonosolver.arrays import Floats, Ints
from phonosolver.space import CandidateSpace, Sums


def _soft_minimum(a: Floats, b: Floats) -> Floats:
    return np.asarray(-np.logaddexp(-a, -b))


class Generated(CandidateSpace):
    """Every correspondence that GEN allows for some inputs, or for outputs that it can make."""

    def __init__(
        self, phonology: Phonology, forms: Sequence[Underlying], heard: Sequence[Form] | None = None
    ) -> None:
        self._phonology, self._arcs = phonology, arcs_of(phonology, True)
        self._inputs = Inputs.of(forms, phonology.inventory)
        self._heard = None if heard is None else padded(heard, phonology.inventory)

    def best(self, weights: Floats) -> Ints:
        return self._phonology.violations(self._lattice(weights, np.minimum).best()[0])

    def sample(self, weights: Floats, chance: np.random.Generator) -> Ints:
        lattice = self._lattice(weights, _soft_minimum)
        drawn = lattice.trace(lambda _, costs: (costs - chance.gumbel(size=costs.shape)).argmin(1))
        return self._phonology.violations(drawn)

    def sums(self, weights: Floats) -> Sums:
        phonology, lattice = self._phonology, self._lattice(weights, _soft_minimum)
        moves, outcomes = self._uses(lattice)
        first = phonology.automaton.outcome[0, phonology.inventory.edge]
        outcomes[:, first] += 1
        expected = np.zeros((len(self._inputs), len(weights)))
        expected[:, list(phonology.markedness)] = outcomes @ phonology.automaton.marks
        contexts = contexts_of(phonology, self._inputs).items()
        for column in phonology.faithfulness:
            alone = Prices(phonology, np.eye(len(weights))[column], nudge=0)
            parts = (alone(op, own).reshape(len(own), -1)[which] for op, (own, which) in contexts)
            marks = np.concatenate(list(parts), axis=2)
            expected[:, column] = (moves[:, :, : marks.shape[2]] * marks).sum(axis=(1, 2))
        return Sums(-lattice.totals - lattice.semiring.outcomes[first], expected)

    def _lattice(self, weights: Floats, plus: Plus) -> Lattice:
        phonology, weights = self._phonology, np.asarray(weights, float)
        outcomes = phonology.automaton.marks @ weights[list(phonology.markedness)]
        semiring = Semiring(Prices(phonology, weights, nudge=0), outcomes, np.inf, plus)
        return Lattice(self._arcs, self._inputs, semiring, self._heard)

    def _uses(self, lattice: Lattice) -> tuple[Floats, Floats]:
        """How often each move is made, [words, positions, moves], and each outcome is met."""
        arcs, (words, positions) = self._arcs, self._inputs.segments.shape
        reached = np.zeros((len(lattice.words), positions, arcs.phases, len(arcs.following)))
        reached[lattice.starts()] = 1
        moves = np.zeros((words, positions, len(arcs.symbol)))
        outcomes = np.zeros((words, len(lattice.semiring.outcomes)))
        for at, phase in np.ndindex(positions, arcs.phases - 1):
            column, state = np.nonzero(mass := reached[:, at, phase])
            points = Points(column, np.full_like(column, at), np.full_like(column, phase), state)
            costs = lattice.options(points)
            odds = np.exp(costs.min(axis=1, keepdims=True) - costs)
            n, move = np.nonzero(odds)
            shares = odds[n, move] * (mass[column, state] / odds.sum(axis=1))[n]
            np.add.at(reached, lattice.after(Points(*(part[n] for part in points)), move), shares)
            np.add.at(moves, (word := lattice.words[column[n]], at, move), shares)
            np.add.at(outcomes, (word, arcs.outcome[state[n], move]), shares)
        return moves, outcomes
