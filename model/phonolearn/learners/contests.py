"""Where an analysis's candidates come from: all of GEN, or the reference learner's short list."""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from phonolearn.learners.analysis import Analysis
from phonolearn.learners.fit import Fitter
from phonolearn.learners.reference.gen import prediction_candidates
from phonolearn.phonology import search
from phonolearn.phonology.batches import Candidates
from phonolearn.phonology.candidates import Candidate, Underlying
from phonolearn.phonology.neighbours import neighbours
from phonolearn.phonology.system import Phonology
from phonosolver.arrays import Ints, margins, unbounded
from phonosolver.grammar import Grammar
from phonosolver.hidden import Error

_WIDEST = 40
_NEAREST = 12


class Contest(Protocol):
    """The candidates that an analysis's grammar chooses among."""

    phonology: Phonology

    def optima(self, grammar: Grammar, forms: Sequence[Underlying]) -> list[list[Candidate]]:
        """Each input's best outputs."""

    def rivals(self, grammar: Grammar, form: Underlying, n: int) -> list[Candidate]:
        """An input's `n` best outputs."""

    def challengers(self, grammar: Grammar, winner: Candidate, thorough: bool) -> Ints:
        """[candidates, constraints]: the violations of candidates that might beat `winner`."""

    def errors(self, grammar: Grammar) -> Sequence[Error]:
        """A grammar's errors on the analysis's data, beyond those in its support."""


def contest_of(analysis: Analysis, phonology: Phonology) -> Contest:
    """The contest for an analysis, over a `phonology` that may host more segments."""
    if analysis.settings.get("learner") == "reference":
        return ShortList(phonology)
    return FullGen(analysis, phonology)


class FullGen:
    """Every candidate that GEN allows."""

    def __init__(self, analysis: Analysis, phonology: Phonology) -> None:
        self.phonology, self._analysis = phonology, analysis

    def optima(self, grammar: Grammar, forms: Sequence[Underlying]) -> list[list[Candidate]]:
        return search.optima(self.phonology, grammar, forms)

    def rivals(self, grammar: Grammar, form: Underlying, n: int) -> list[Candidate]:
        return search.rivals(self.phonology, grammar, form, n)

    def challengers(self, grammar: Grammar, winner: Candidate, thorough: bool) -> Ints:
        """Walk out from the winner and the faithful candidate, through unbounded candidates."""
        phonology = self.phonology
        starts = [winner, Candidate.faithful(winner.input)]
        if thorough:
            starts += self.rivals(grammar, winner.input, _NEAREST)
        frontier = Candidates.of(starts, phonology.inventory, phonology.gen.run)
        found = phonology.violations(frontier)
        for _ in range(3 if thorough else 1):
            near, _ = neighbours(frontier, phonology.moves)
            marks = np.vstack([found, phonology.violations(near)])
            kept = unbounded(marks)
            frontier = near.take(kept[kept >= len(found)][:_WIDEST] - len(found))
            found = marks[kept]
            if not len(frontier):
                break
        return found

    def errors(self, grammar: Grammar) -> Sequence[Error]:
        return self._fitter.errors(grammar)

    @cached_property
    def _fitter(self) -> Fitter:
        fitter = Fitter(self._analysis.phonology, self._analysis.data)
        parses = fitter.parses(self._analysis.grammar)
        return Fitter(fitter.phonology, fitter.data, dict(zip(fitter.data, parses)))


class ShortList:
    """The candidates that Driscoll's table (6) implies."""

    def __init__(self, phonology: Phonology) -> None:
        self.phonology = phonology

    def optima(self, grammar: Grammar, forms: Sequence[Underlying]) -> list[list[Candidate]]:
        ranked = [self._ranked(grammar, form) for form in forms]
        return [[c for cost, c in found if cost == found[0][0]] for found in ranked]

    def rivals(self, grammar: Grammar, form: Underlying, n: int) -> list[Candidate]:
        return [candidate for _, candidate in self._ranked(grammar, form)[:n]]

    def challengers(self, grammar: Grammar, winner: Candidate, thorough: bool) -> Ints:
        return self.phonology.violations(prediction_candidates(winner.input, self.phonology))

    def errors(self, grammar: Grammar) -> Sequence[Error]:
        return ()

    def _ranked(self, grammar: Grammar, form: Underlying) -> list[tuple[int, Candidate]]:
        candidates = prediction_candidates(form, self.phonology)
        marks = self.phonology.violations(candidates)
        weights = next(
            grammar.evaluations(self.phonology.names, marks.max(axis=0).tolist())
        ).weights
        return sorted(zip(margins(marks, weights).tolist(), candidates), key=lambda pair: pair[0])
