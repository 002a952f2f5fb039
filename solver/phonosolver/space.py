"""Candidate spaces: what a probabilistic grammar asks of its candidates, listed or not.

Weights are [constraints]. A candidate's probability is in proportion to exp(-weights @ marks), as
in Goldwater & Johnson (2003).
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from phonosolver.arrays import Floats, Ints

_STEP = 1e-4


class Sums(NamedTuple):
    """`log_partition` is [inputs], and `expected` the mean marks, [inputs, constraints]."""

    log_partition: Floats
    expected: Floats


class CandidateSpace(ABC):
    """The candidates of some inputs: all of them, or those with an overt form that was heard."""

    @abstractmethod
    def best(self, weights: Floats) -> Ints:
        """[inputs, constraints]: the marks of a likeliest candidate."""

    @abstractmethod
    def sample(self, weights: Floats, chance: np.random.Generator) -> Ints:
        """[inputs, constraints]: the marks of a candidate that is drawn by its probability."""

    @abstractmethod
    def sums(self, weights: Floats) -> Sums:
        """The partition function and the expected marks."""

    def covariance(self, weights: Floats, counts: Floats) -> Floats:
        """[constraints, constraints]: that of the marks, summed over `counts` of each input."""
        less, more = (
            np.array([counts @ self.sums(weights + step).expected for step in steps])
            for steps in np.multiply.outer([-_STEP, _STEP], np.eye(len(weights)))
        )
        return np.asarray((less - more) / (2 * _STEP))


class Observations(NamedTuple):
    """Data for a space. Each input of `heard` is a datum: its input in `free`, and its count."""

    free: CandidateSpace
    heard: CandidateSpace
    inputs: Ints
    counts: Floats


class Listed(CandidateSpace):
    """Listed candidates. `marks` is [candidates, constraints], and `owners` gives their inputs."""

    def __init__(self, marks: Ints, owners: Ints) -> None:
        self._marks, self._floats, self._owners = marks, marks.astype(float), owners
        self._starts = np.flatnonzero(np.diff(owners, prepend=-1))

    def best(self, weights: Floats) -> Ints:
        return self._least(self._floats @ weights)

    def sample(self, weights: Floats, chance: np.random.Generator) -> Ints:
        return self._least(self._floats @ weights - chance.gumbel(size=len(self._marks)))

    def shares(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each candidate's probability, and each input's log partition function."""
        harmony = -(self._floats @ weights)
        top = np.maximum.reduceat(harmony, self._starts)
        totals = np.add.reduceat(odds := np.exp(harmony - top[self._owners]), self._starts)
        return odds / totals[self._owners], top + np.log(totals)

    def sums(self, weights: Floats) -> Sums:
        shares, log_partition = self.shares(weights)
        return Sums(log_partition, np.add.reduceat(self._floats * shares[:, None], self._starts))

    def covariance(self, weights: Floats, counts: Floats) -> Floats:
        centred = self._floats - self.sums(weights).expected[self._owners]
        centred *= np.sqrt(counts[self._owners] * self.shares(weights)[0])[:, None]
        return np.asarray(centred.T @ centred)

    def _least(self, costs: Floats) -> Ints:
        return self._marks[np.lexsort((costs, self._owners))[self._starts]]
