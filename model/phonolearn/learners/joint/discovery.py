"""The cheapest grammar for some words, by column generation in a linear program.

The program minimises each constraint's cost in bits times its weight, plus a price for the slack
by which a word may fail. Rows are losers, added when they win. Columns are constraints, added when
the dual values show that they would pay (Gilmore & Gomory 1961; for learning, Demiriz, Bennett &
Shawe-Taylor 2002). A word that keeps its slack is an exception.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from phonolearn.candidates.batches import Candidates
from phonolearn.constraints.constraint import Compiled, Constraint
from phonolearn.constraints.faithfulness import Faithfulness, Place
from phonolearn.grammar.phonology import Phonology
from phonolearn.learners.joint.pricing import Pricer
from phonolearn.search.neighbours import neighbours
from phonolearn.segments.natural import BITS_A_FEATURE
from phonosolver.arrays import Bools, Floats, Ints, distinct_rows
from phonosolver.grammar import Weights
from phonosolver.orderings import ordering_rows
from phonosolver.weights import glop

BITS_AN_EXCEPTION = 11.0
_BITS_A_CHANGE = 1.5
"""What it costs that a faithfulness constraint is violated at all."""
_BITS_A_VIOLATION = 32.0
"""What it adds to a markedness constraint's cost if the average word violates it once."""
_BITS_WITHOUT_FEATURES = 8.0
_BITS_A_UNIT = 0.02
_COLUMNS_A_ROUND, _ROWS_A_ROUND, _MOST_ROUNDS = 8, 150, 12
_MOST_COLUMNS, _CHEAP = 70, 5.5
"""Past so many columns, the idle ones are set aside unless they are this cheap."""
_MOST_NEIGHBOURS = 25_000
_WORK_A_RUN = 4_000
_MOST_ADDED = 12
_MOST_POLISHED = 6
_EAGERNESS = 4
_TOLERANCE = 1e-5


class _Optimum(NamedTuple):
    weights: Floats
    slack: Floats
    duals: Floats
    objective: float = 0


class Discovery:
    """The program for some winners, each of which stands for `mass` words.

    `base` holds the constraints that are free, and `offered` others with their cost. A faithfulness
    constraint that no winner violates can be as heavy as it likes, so it and the losers that
    violate it are left out of the program.
    """

    def __init__(
        self,
        base: Phonology,
        winners: Candidates,
        mass: Floats,
        offered: Mapping[Constraint, float],
        pricer: Pricer | None,
    ) -> None:
        self.base, self.winners, self.mass, self._pricer = base, winners, mass, pricer
        self.work = 50.0
        """The effort spent so far, at about a unit a millisecond."""
        self._deadline = 0.0
        violated = np.count_nonzero(base.violations(winners), axis=0) > 0
        lower = {ordering.lower for ordering in base.orderings}
        self._idle = [
            n
            for n, constraint in enumerate(base.constraints)
            if not violated[n] and constraint.name not in lower
        ]
        self._changes = int(violated[list(base.faithfulness)].sum())
        moves = base.moves.copy()
        for n in self._idle:
            if (c := base.faithfulness.get(n)) and c.place == Place():
                moves &= c.marks == 0
        self._losers = winners.take(np.arange(0))
        self._owner = np.arange(0)
        self._compiled: dict[Constraint, Compiled] = {}
        self._differences = np.zeros((0, 0))
        self._plain_bits: dict[Constraint, float] = {}
        self._bits = np.zeros(0)
        self._disfavour = _BITS_A_VIOLATION * mass / mass.sum()
        self._loaded = np.zeros(0, bool)
        self._usable = np.zeros(0, bool)
        # Where nearly anything can change, a sample will do: exact search finds the rest.
        self.add_losers(*neighbours(winners, moves, _MOST_NEIGHBOURS))
        active = [c for n, c in enumerate(base.constraints) if n not in self._idle]
        self._free = len(active)
        self._add_columns(dict.fromkeys(active, _BITS_A_UNIT))
        names = [constraint.name for constraint in active]
        self._orderings = ordering_rows(names, [o for o in base.orderings if o.higher in names])
        self._add_columns({c: bits for c, bits in offered.items() if c.name not in base.names})
        self._optimum = _Optimum(np.ones(self._free), np.zeros(len(winners)), np.zeros(0))

    def add_losers(self, losers: Candidates, owner: Ints) -> None:
        """More rows. `owner` is each loser's winner."""
        kept = np.ones(len(losers), bool)
        for n in self._idle:
            kept &= self.base.compiled[n].count(losers) == 0
        losers, owner = losers.take(np.flatnonzero(kept)), owner[kept]
        rows = np.zeros((len(losers), len(self._compiled)))
        for n, compiled in enumerate(self._compiled.values()):
            rows[:, n] = compiled.count(losers) - compiled.count(self.winners)[owner]
        self._differences = np.vstack([self._differences, rows])
        self._losers = self._losers.plus(losers)
        self._owner = np.concatenate([self._owner, owner])
        self._loaded = np.append(self._loaded, np.zeros(len(losers), bool))

    def run(self, start: Collection[Constraint] = (), *, growing: bool = True) -> None:
        """Add constraints to `start` while any pays, then drop those that explain too little."""
        kept = [n for n, c in enumerate(self._compiled) if n >= self._free and c in start]
        self._deadline = self.work + _WORK_A_RUN
        if not growing:
            self._usable = np.isin(np.arange(len(self._bits)), kept)
            self._optimum = self._refit(self._optimum)
            return
        self._optimum = self._prune(self._grow(kept, 1))
        if self.exceptions.any() and not start and self.work < self._deadline:
            self._consider(self._used(self._optimum))

    def try_with(self, constraints: Mapping[Constraint, float]) -> None:
        """Start again from constraints that served another hypothesis, if that ends up cheaper."""
        self._add_columns(constraints)
        columns = [n for n, constraint in enumerate(self._compiled) if constraint in constraints]
        if set(columns) != set(self._used(self._optimum)):
            self._consider([n for n in columns if n >= self._free], eagerness=1)

    def polish(self) -> None:
        """Try to replace each added constraint, which greedy steps may have left too narrow."""
        for column in self._used(self._optimum)[:_MOST_POLISHED]:
            if column in (used := self._used(self._optimum)):
                self._consider([other for other in used if other != column], banned=column)

    def _consider(
        self, kept: list[int], banned: int | None = None, eagerness: float = _EAGERNESS
    ) -> None:
        """Grow from the `kept` columns with exceptions made dear, and keep what is cheaper."""
        self._deadline = self.work + _WORK_A_RUN / 4
        other = self._prune(self._grow(kept, eagerness, banned))
        if self._cost(other) < self._cost(self._optimum) - _TOLERANCE:
            self._optimum = other

    def _grow(self, kept: list[int], eagerness: float, banned: int | None = None) -> _Optimum:
        """Column generation. The `kept` columns are paid for already."""
        self._usable = np.arange(len(self._bits)) != banned
        prices = eagerness * BITS_AN_EXCEPTION * self.mass

        def costs() -> Floats:
            return np.where(np.isin(np.arange(len(self._bits)), kept), _BITS_A_UNIT, self._bits)

        optimum = self._solve(costs(), prices)
        for _ in range(_MOST_ROUNDS):
            if not self._add_columns(self._price(optimum)):
                break
            before, optimum = optimum, self._solve(costs(), prices)
            if self._usable.sum() > self._free + _MOST_COLUMNS:
                self._usable = (optimum.weights > _TOLERANCE) | (costs() < _CHEAP)
            if optimum.objective > 0.995 * before.objective or self.work > self._deadline:
                break
        # A sum of weights favours many small ones. Reweighting (Candès, Wakin & Boyd 2008) brings
        # it closer to a count of the constraints in use.
        for _ in range(2 if len(self._used(optimum)) > 1 else 0):
            dearer = eagerness * self._prices(optimum)
            optimum = self._solve(costs() * 2 / (optimum.weights + 0.5), dearer)
        return optimum

    def _prune(self, optimum: _Optimum) -> _Optimum:
        """Drop the constraints that no word needs, then those that too few words need."""
        self._usable = optimum.weights > _TOLERANCE
        # Far more constraints than a grammar may keep: start from those that carry most weight.
        crowd = sorted(self._used(optimum), key=lambda column: -optimum.weights[column])
        self._usable[crowd[2 * _MOST_ADDED :]] = False
        optimum, losses = self._refit(optimum), dict[int, float]()
        for lossless in (True, False):
            for column in self._used(optimum):
                if not lossless and losses.get(column, 0) > 3 * self._bits[column]:
                    continue
                self._usable[column] = False
                without = self._refit(optimum)
                losses[column] = self._failing(without) - self._failing(optimum)
                cheaper = self._cost(without) <= self._cost(optimum)
                narrow = self._serves_few(column, optimum, without)
                if losses[column] <= 0 if lossless else cheaper or narrow:
                    optimum = without
                else:
                    self._usable[column] = True
        while len(used := self._used(optimum)) > _MOST_ADDED:
            used.sort(key=lambda column: losses.get(column, 0) - self._bits[column])
            self._usable[used[: (len(used) - _MOST_ADDED + 1) // 2]] = False
            optimum = self._refit(optimum)
        return optimum

    def _used(self, optimum: _Optimum) -> list[int]:
        """The added columns that have weight, dearest first."""
        used = self._free + np.flatnonzero(optimum.weights[self._free :] > _TOLERANCE)
        return sorted(used.tolist(), key=lambda column: -self._bits[column])

    @property
    def bits(self) -> float:
        """The cost of the constraints that are used, the kinds of change and the exceptions."""
        return self._cost(self._optimum) + _BITS_A_CHANGE * self._changes

    @property
    def exceptions(self) -> Bools:
        """[winners]"""
        return self._optimum.slack > _TOLERANCE

    @property
    def added(self) -> dict[Constraint, float]:
        """The constraints in use beyond the base, with their bits."""
        columns = list(zip(self._compiled, self._optimum.weights))[self._free :]
        return {c: self._plain_bits[c] for c, weight in columns if weight > _TOLERANCE}

    def grammar(self) -> tuple[Phonology, Weights]:
        """The base with the added constraints, and the program's weights in whole numbers."""
        phonology = replace(self.base, constraints=(*self.base.constraints, *self.added))
        whole = np.round(self._optimum.weights * 120).astype(int).tolist()
        weights = {c.name: max(weight, 1) for c, weight in zip(self._compiled, whole)}
        heavy = 8 * sum(whole) + 1
        return phonology, Weights({name: weights.get(name, heavy) for name in phonology.names})

    def _cost(self, optimum: _Optimum) -> float:
        return float(self._bits[self._used(optimum)].sum()) + self._failing(optimum)

    def _failing(self, optimum: _Optimum) -> float:
        return float(BITS_AN_EXCEPTION * self.mass[optimum.slack > _TOLERANCE].sum())

    def _serves_few(self, column: int, optimum: _Optimum, without: _Optimum) -> bool:
        """Whether so few lexemes need so long a constraint that it merely memorises them."""
        forms = [self.winners.inputs.forms[word] for word in self.winners.words.tolist()]
        stems = [form.morphemes[form.root] for form in forms]
        lost = np.flatnonzero((without.slack > _TOLERANCE) & (optimum.slack <= _TOLERANCE))
        count = len(set(stems))
        features = (self._bits[column] - _BITS_WITHOUT_FEATURES) // BITS_A_FEATURE
        # Few is one, one in forty or one a feature, whichever is most, but never over a tenth.
        few = min(max(1, count // 40, features), count // 10)
        return len({stems[n] for n in lost}) <= few and not self._is_faithfulness(column)

    def _is_faithfulness(self, column: int) -> bool:
        return isinstance(list(self._compiled.values())[column], Faithfulness)

    def _prices(self, optimum: _Optimum) -> Floats:
        return BITS_AN_EXCEPTION * self.mass * 2 / (optimum.slack + 1)

    def _refit(self, start: _Optimum) -> _Optimum:
        """With the usable constraints at no cost, as few exceptions as reweighting finds."""
        cheap = np.full(len(self._bits), _BITS_A_UNIT)
        optimum = self._solve(cheap, self._prices(start))
        if ((optimum.slack > _TOLERANCE) & (start.slack <= _TOLERANCE)).sum() > 1:
            return self._solve(cheap, self._prices(optimum))
        return optimum

    def _solve(self, costs: Floats, prices: Floats) -> _Optimum:
        """The optimum over all losers, loading the worst of each word until none is violated."""
        self._usable[: self._free] = True
        columns = np.flatnonzero(self._usable)
        orderings = np.pad(self._orderings, ((0, 0), (0, len(columns) - self._free)))
        while True:
            rows = np.flatnonzero(self._loaded)
            words, which = np.unique(self._owner[rows], return_inverse=True)
            matrix = np.zeros((len(rows) + len(orderings), len(columns) + len(words)), np.int16)
            matrix[: len(rows), : len(columns)] = self._differences[np.ix_(rows, columns)]
            matrix[len(rows) :, : len(columns)] = orderings
            matrix[np.arange(len(rows)), len(columns) + which] = 1
            self.work += 1 + len(rows) * len(columns) / 3000 + self._differences.size / 2e6
            floors = np.arange(matrix.shape[1]) < self._free
            objective = np.append(costs[columns], prices[words])
            found = glop.minimize(objective, matrix, 1, floors)
            if found is None:
                raise RuntimeError("GLOP failed on a program that is feasible and bounded")
            empty = np.zeros(len(costs)), np.zeros(len(prices)), np.zeros(len(self._loaded))
            optimum = _Optimum(*empty, float(objective @ found.values))
            optimum.weights[columns], optimum.slack[words] = np.split(found.values, [len(columns)])
            optimum.duals[rows] = found.duals[: len(rows)]
            margins = self._differences @ optimum.weights + optimum.slack[self._owner]
            short = np.flatnonzero((margins < 1 - _TOLERANCE) & ~self._loaded)
            if not len(short):
                if len(rows) > 2 * _ROWS_A_ROUND:
                    self._loaded &= margins < 1.5
                return optimum
            short = short[np.argsort(margins[short], kind="stable")]
            self._loaded[short[distinct_rows(self._owner[short, None])[:_ROWS_A_ROUND]]] = True

    def _price(self, optimum: _Optimum) -> dict[Constraint, float]:
        rows = np.flatnonzero(optimum.duals > _TOLERANCE)
        if self._pricer is None or not len(rows):
            return {}
        self.work += 25
        both = self._losers.take(rows).plus(self.winners)
        against = np.bincount(self._owner[rows], optimum.duals[rows], len(self.winners))
        weights = np.append(optimum.duals[rows], -against - self._disfavour)
        new = (
            found for found in self._pricer.best(both, weights) if found[0] not in self._compiled
        )
        return dict(islice(new, _COLUMNS_A_ROUND))

    def _add_columns(self, constraints: Mapping[Constraint, float]) -> bool:
        new = {c: c.compile(self.base.inventory) for c in constraints if c not in self._compiled}
        columns, bits = [], []
        for constraint, compiled in new.items():
            marks = compiled.count(self.winners)
            columns.append(compiled.count(self._losers) - marks[self._owner])
            self._plain_bits[constraint] = constraints[constraint]
            optional = constraints[constraint] > _BITS_A_UNIT and not constraint.is_faithfulness
            bits.append(constraints[constraint] + optional * float(marks @ self._disfavour))
        self._differences = np.column_stack([self._differences, *columns])
        self._compiled |= new
        self._bits = np.append(self._bits, bits)
        self._usable = np.append(self._usable, np.ones(len(new), bool))
        return bool(new)
