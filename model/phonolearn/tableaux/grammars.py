"""Grammars for tableaux with listed candidates, each with its explanation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from phonolearn.solved import Solved
from phonolearn.text import some_of
from phonosolver.arrays import Floats, margins
from phonosolver.backend import (
    Backend,
    Point,
    Solution,
    Status,
    backend_name,
    checked_solve,
    get_backend,
)
from phonosolver.conflict import Conflict
from phonosolver.display import Displayed
from phonosolver.errors import PhonoError, unknown
from phonosolver.grammar import Ranking, Weights
from phonosolver.orderings import ordering_rows
from phonosolver.parses import choose_parses
from phonosolver.space import Listed
from phonosolver.tableaux import Tableaux

if TYPE_CHECKING:
    from phonosolver.ranking.basis import Argument
    from phonosolver.ranking.graph import RankingGraph

_GIVEN_PARSES = (
    "Some winners have several parses. The grammar, and all that is said of it, go with the parses "
    "that are shown; other parses may have other grammars."
)


@dataclass(frozen=True, eq=False, repr=False)
class Fitted(Solved):
    """A backend's solution for some tableaux."""

    tableaux: Tableaux
    solution: Solution

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.status}>"

    @property
    def faithfulness(self) -> frozenset[str]:
        """The constraints that are taken for faithfulness."""
        return self.tableaux.faithfulness

    @property
    def notes(self) -> tuple[str, ...]:
        """All that was left out or decided on the user's behalf."""
        return (*_doubts(self.tableaux), *self.solution.notes)

    @property
    def parses(self) -> list[tuple[str, str, str]]:
        """With hidden structure: each input, its overt form and the parse that wins."""
        tableaux = self.tableaux
        if not tableaux.overt or self.grammar is None:
            return []
        winners = zip(tableaux.inputs, tableaux.winners.tolist())
        return [(form, tableaux.overt[c], tableaux.outputs[c]) for form, c in winners if c >= 0]

    @cached_property
    def graph(self) -> "RankingGraph":
        """The ranking conditions, which say whether and why one constraint dominates another."""
        from phonosolver.ranking.graph import RankingGraph

        return RankingGraph(self.tableaux.support, self.tableaux.orderings)


@dataclass(frozen=True, eq=False, repr=False)
class Weighed(Fitted):
    """Harmonic Grammar weights."""

    @cached_property
    def idle(self) -> list[str]:
        """The constraints whose weight could be 0, each alone, with the other weights kept."""
        if not isinstance(grammar := self.solution.grammar, Weights):
            return []
        names, rows = self.tableaux.constraints, self.tableaux.support.differences
        weights = grammar.whole(names)
        margin = margins(rows, weights)
        return [
            name
            for n, name in enumerate(names)
            if (margin > margins(rows[:, [n]], [weights[n]])).all()
        ]

    @cached_property
    def gang(self) -> Conflict | None:
        """Pairs that the weights satisfy and no ranking does."""
        return self.graph.conflict() if self.weights else None


@dataclass(frozen=True, eq=False, repr=False)
class Ranked(Fitted):
    """An Optimality Theory ranking."""

    algorithm: str = "rcd"

    @cached_property
    def basis(self) -> "list[Argument]":
        """The ranking arguments, with nothing redundant."""
        from phonosolver.ranking.basis import skeletal_basis

        return skeletal_basis(self.graph) if self.strata else []

    @cached_property
    def idle(self) -> list[str]:
        """The constraints that could each be left out."""
        from phonosolver.ranking.basis import dispensable

        return dispensable(self.graph) if self.strata else []

    @cached_property
    def weights_instead(self) -> Weights | None:
        """Where there is no ranking: weights that fit all the same, if there are any."""
        if self.strata:
            return None
        found = fit_tableaux(replace(self.tableaux, floor=1), get_backend("lp")).grammar
        return found if isinstance(found, Weights) else None


@dataclass(frozen=True, eq=False, repr=False)
class Stochastic(Displayed):
    """A MaxEnt grammar. `observed` and `predicted` are each candidate's share of its input."""

    tableaux: Tableaux
    weights: dict[str, float]
    observed: Floats
    predicted: Floats
    log_likelihood: float
    converged: bool
    status = Status.SOLVED

    def __repr__(self) -> str:
        return f"<MaxEnt grammar: log-likelihood {self.log_likelihood:.4f}>"

    @property
    def notes(self) -> tuple[str, ...]:
        """All that was left out, and any doubt about the optimum."""
        notes = list(_left_out(self.tableaux))
        if not self.converged:
            notes.append("The optimiser stopped short of the optimum; a smaller sigma may help.")
        tableaux = self.tableaux
        if len(hidden := np.unique(tableaux.owners[tableaux.counts != tableaux.frequencies])):
            notes.append(
                f"Forms of {some_of([tableaux.inputs[n] for n in hidden])} have several parses. "
                "Each form is counted once, and other weights than these may fit better."
            )
        return tuple(notes)


def fit_tableaux(
    tableaux: Tableaux, backend: Backend, *, whole: bool = False, seed: int = 0
) -> Weighed | Ranked:
    """A ranking, or weights of least sum or least in whole numbers, as the backend finds them."""
    _require_winners(tableaux)
    if hidden := _has_parses(tableaux):
        found = _parsed(tableaux, ranked := getattr(backend, "ranks", False))
        if isinstance(found, Solution):
            name = backend_name(backend)
            return Ranked(tableaux, found, name) if ranked else Weighed(tableaux, found)
        tableaux = found
    point = Point.WHOLE if whole else Point.MINIMAL
    solve = partial(checked_solve, backend, orderings=tableaux.orderings, point=point, seed=seed)
    solution = solve(tableaux.support)
    notes = (*solution.notes, _GIVEN_PARSES) if hidden and solution.grammar else solution.notes
    solution = replace(solution, notes=notes)
    if isinstance(solution.grammar, Ranking) or getattr(backend, "ranks", False):
        return Ranked(tableaux, solution, backend_name(backend))
    if solution.grammar and (floor := ceil(tableaux.floor)) > 1:
        # In units of the floor, a margin of 1 is a margin of 1/floor.
        support = replace(tableaux.support, differences=tableaux.support.differences * floor)
        if isinstance(units := solve(support).grammar, Weights):
            scale = floor / min(*units.values(), Fraction(1))
            solution = replace(
                solution, grammar=Weights({name: weight * scale for name, weight in units.items()})
            )
    return Weighed(tableaux, solution)


def _has_parses(tableaux: Tableaux) -> bool:
    """Whether some winner has several."""
    return bool(tableaux.wins.sum() > (tableaux.winners >= 0).sum())


def _parsed(tableaux: Tableaux, ranked: bool) -> Tableaux | Solution:
    """Parses that have a ranking, or else weights. A ranking is quicker, and implies them."""
    found = choose_parses(tableaux, get_backend("rcd"))
    if ranked or isinstance(found, Tableaux):
        return found
    return choose_parses(tableaux, get_backend("lp"))


def fit_maxent(
    tableaux: Tableaux,
    mu: float | dict[str, float],
    sigma: float | dict[str, float] | None,
    softness: float | None,
) -> Stochastic:
    """MaxEnt weights. A prior may be one number, or a number for some constraints by name."""
    from phonosolver.weights.maxent import FLAT_SIGMA, maxent

    def each(given: float | dict[str, float] | None, default: float) -> list[float]:
        names = tableaux.constraints
        if not isinstance(given, dict):
            return [default if given is None else given] * len(names)
        if strays := [name for name in given if name not in names]:
            raise unknown("constraint", strays[0], names)
        return [given.get(name, default) for name in names]

    orderings = ordering_rows(tableaux.constraints, tableaux.orderings)
    found = maxent(tableaux.observations, orderings, each(mu, 0), each(sigma, FLAT_SIGMA), softness)
    predicted, _ = Listed(tableaux.violations, tableaux.owners).shares(found.weights)
    totals = np.bincount(tableaux.owners, tableaux.counts)[tableaux.owners]
    observed = tableaux.frequencies / np.where(totals > 0, totals, 1)
    weights = dict(zip(tableaux.constraints, found.weights.tolist()))
    return Stochastic(tableaux, weights, observed, predicted, found.log_likelihood, found.converged)


def _require_winners(tableaux: Tableaux) -> None:
    if (tableaux.winners < 0).all():
        raise PhonoError(
            "no input has a winner: give each winner a frequency above 0, name a file of them "
            "with --winners, or ask for the typology"
        )


def _left_out(tableaux: Tableaux) -> Iterator[str]:
    if none := [tableaux.inputs[n] for n in np.flatnonzero(tableaux.winners < 0)]:
        count = f"{len(none):,} of {len(tableaux.inputs):,}"
        yield f"Inputs with no winner were left out ({count}): {some_of(none)}."


def _doubts(tableaux: Tableaux) -> Iterator[str]:
    yield from _left_out(tableaux)
    attested = np.bincount(tableaux.owners, tableaux.counts > 0)
    varying = []
    for n in np.flatnonzero(attested > 1).tolist():
        outputs = (tableaux.heard[c] for c in tableaux.candidates(n) if tableaux.counts[c])
        varying.append(f"{tableaux.inputs[n]} ({' ~ '.join(outputs)})")
    if varying:
        yield (
            f"Inputs with several attested outputs ({len(varying):,}): {some_of(varying)}. The "
            "most frequent is the winner, and a tie has no grammar. To model variation, use "
            "weigh --maxent."
        )
    if _has_parses(tableaux):  # one parse may have a loser's violations, while another wins
        return
    support = tableaux.support
    if alike := [str(support.pairs[n]) for n in np.flatnonzero(~support.differences.any(axis=1))]:
        yield (
            f"Losers with their winner's violations ({len(alike):,}): {some_of(alike)}. No grammar "
            "can tell them apart: add a constraint, or let weigh --maxent share the frequency."
        )
