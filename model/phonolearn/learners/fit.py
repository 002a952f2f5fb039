"""A grammar for given input-output pairs, tested against all candidates."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from phonolearn.learners.analysis import Analysis, Word, morphemes_of
from phonolearn.phonology import search
from phonolearn.phonology.batches import NOTHING, Candidates, Inputs, padded
from phonolearn.phonology.candidates import Candidate
from phonolearn.phonology.correspondence import correspondences
from phonolearn.phonology.problem import Datum, Problem
from phonolearn.phonology.system import Phonology
from phonosolver.arrays import distinct_rows
from phonosolver.backend import Backend, Point, backend_name
from phonosolver.errors import PhonoError
from phonosolver.grammar import Grammar
from phonosolver.hidden import Error, Violations
from phonosolver.loop import Learned, error_driven
from phonosolver.progress import announce
from phonosolver.support import Pair, Support

_FIRST_WATCHED = 80
_ERRORS_A_ROUND = 20


class Unreachable(PhonoError):
    """GEN cannot make an attested form from its input."""


class Fitter:
    """The error-driven loop with exact search as its source of losers.

    `known` gives correspondences that a learner has settled on, and gathers those found here.
    With it, no others are tried.
    """

    def __init__(
        self,
        phonology: Phonology,
        data: Sequence[Datum],
        known: dict[Datum, Candidate] | None = None,
    ) -> None:
        self.phonology, self.data = phonology, data
        self._winners = {} if known is None else known
        self._settled = known is not None
        self._structures: dict[int, list[Violations]] = {}
        # Most errors show on a few words, so all are searched only once those are right.
        self._watched = np.arange(0, len(data), len(data) // _FIRST_WATCHED + 1)

    def fit(
        self,
        backend: Backend,
        *,
        point: Point = Point.RESTRICTIVE,
        seed: int = 0,
        support: Support | None = None,
    ) -> Learned:
        """Run the loop, from the pairs in `support` if there are any."""
        return error_driven(
            backend,
            self.phonology.no_support if support is None else support,
            self.errors,
            self.phonology.orderings,
            structures=None if self._settled else self.structures,
            point=point,
            seed=seed,
        )

    def winner(self, datum: Datum) -> Candidate:
        """The likeliest correspondence for a datum."""
        if datum not in self._winners:
            found = correspondences(self.phonology, *datum, likeliest=True)
            if not found:
                inventory = self.phonology.inventory
                raise Unreachable(
                    f"GEN cannot turn /{datum.input.spell(inventory)}/ into "
                    f"[{inventory.spell(datum.output)}]; allow more under [gen]"
                )
            self._winners[datum] = found[0]
        return self._winners[datum]

    def structures(self, n: int) -> list[Violations]:
        """The violations of each unbounded correspondence for a datum."""
        if n not in self._structures:
            found = self.phonology.violations(correspondences(self.phonology, *self.data[n]))
            self._structures[n] = list(map(tuple, found[distinct_rows(found)].tolist()))
        return self._structures[n]

    @cached_property
    def inputs(self) -> Inputs:
        """The data's inputs."""
        return Inputs.of([datum.input for datum in self.data], self.phonology.inventory)

    @cached_property
    def _attested(self) -> np.ndarray:
        return padded([datum.output for datum in self.data], self.phonology.inventory)

    def wrong(self, grammar: Grammar) -> Candidates:
        """For every datum that the grammar fails on, what it gives instead."""
        return search.errors(self.phonology, grammar, self.inputs, self._attested)

    def losers(self, grammar: Grammar, *, first_only: bool = False) -> Candidates:
        """Some candidates that beat or tie an attested form, if any do."""
        rest = np.setdiff1d(np.arange(len(self.data)), self._watched)
        for words in (self._watched, rest):
            some = self.inputs.take(words), self._attested[words], _ERRORS_A_ROUND
            if len(found := search.errors(self.phonology, grammar, *some, first_only=first_only)):
                break
        missing = self.inputs.segments.shape[1] - found.slots.shape[1]
        slots = np.pad(found.slots, ((0, 0), (0, missing), (0, 0)), constant_values=NOTHING)
        return Candidates(self.inputs, words[found.words], slots)

    def errors(self, grammar: Grammar) -> list[Error]:
        """The loop's callback."""
        announce("Fitting the grammar")
        return self.errors_from(self.losers(grammar))

    def errors_from(self, losers: Candidates) -> list[Error]:
        """These losers beside their winners, with one error for each difference."""
        if not len(losers):
            return []
        phonology, inventory = self.phonology, self.phonology.inventory
        losers = losers.take(np.arange(0, len(losers), len(losers) // _ERRORS_A_ROUND + 1))
        erring = losers.words.tolist()
        winning = phonology.violations([self.winner(self.data[n]) for n in erring])
        losing = phonology.violations(losers)
        errors = []
        for k in distinct_rows(losing - winning).tolist():
            form, output = self.data[erring[k]]
            spelled = form.spell(inventory), *map(inventory.spell, (output, losers[k].output))
            marks = tuple(winning[k].tolist()), tuple(losing[k].tolist())
            errors.append(Error(erring[k], Pair(*spelled), *marks))
        self._watched = np.union1d(self._watched, [error.datum for error in errors])
        return errors

    def parses(self, grammar: Grammar | None) -> list[Candidate]:
        """Each datum by the correspondence that wins, or the likeliest if there is no grammar."""
        if grammar is None:
            return [self.winner(datum) for datum in self.data]
        winners = search.best(self.phonology, grammar, self.inputs)
        return [winners[n] for n in range(len(winners))]


def fitter_for(problem: Problem) -> Fitter:
    """The fitter for a problem that has constraints, and data that its GEN can make."""
    if not problem.phonology.constraints:
        raise PhonoError("the problem has no constraints; list them under [constraints]")
    if not problem.data:
        raise PhonoError('the problem has no data; add a line such as data = ["pad -> pat"]')
    fitter = Fitter(problem.phonology, problem.data)
    for datum in problem.data:
        fitter.winner(datum)
    return fitter


def fit(problem: Problem, backend: Backend, seed: int = 0) -> Analysis:
    """The most restrictive grammar that derives every pair, or the proof that none does."""
    fitter = fitter_for(problem)
    settings: dict[str, str | int] = {"backend": backend_name(backend), "seed": seed}
    settings |= {"root": problem.root} if problem.root else {}
    return analysis_of(fitter, fitter.fit(backend, seed=seed), {"learner": "fit", **settings})


def analysis_of(fitter: Fitter, learned: Learned, settings: Mapping[str, str | int]) -> Analysis:
    """The analysis of a fitter's data."""
    phonology, solution = fitter.phonology, learned.solution
    words = tuple(Word.of(parse, phonology.inventory) for parse in fitter.parses(solution.grammar))
    affixes = tuple(m for m in morphemes_of(words) if m.kind != "stem")
    notes = (*solution.notes, *unguarded_changes(phonology, learned))
    solution = replace(solution, notes=())
    return Analysis(phonology, solution, learned.support, words, affixes, settings, notes=notes)


def unfaithful_parses(analysis: Analysis) -> list[Candidate]:
    """The regular words that differ from their inputs, each by the correspondence that wins."""
    changed = sorted(datum for datum in analysis.data if datum.input.segments != datum.output)
    against_all = analysis.settings.get("learner") != "reference"
    return Fitter(analysis.phonology, changed).parses(analysis.grammar if against_all else None)


def unguarded_changes(phonology: Phonology, learned: Learned) -> list[str]:
    """Say so when a conflict comes from a change that no constraint forbids."""
    clash = learned.solution.conflict.pairs if learned.solution.conflict else ()
    return [
        f"No faithfulness constraint objects to /{e.pair.input}/ → [{e.pair.loser or '∅'}]. Add "
        "one, or take that change out of GEN."
        for e in learned.errors
        if e.pair in clash
        and not any(e.loser[column] for column in phonology.faithfulness)
        and e.pair.loser.replace(" ", "") != e.pair.input.replace("-", "").replace(" ", "")
    ]
