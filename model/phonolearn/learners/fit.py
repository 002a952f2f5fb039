"""A grammar for given input-output pairs, tested against all candidates."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from phonolearn.analysis import Analysis, Word, affixes_of
from phonolearn.candidates.batches import NOTHING, Candidates, Inputs, padded
from phonolearn.candidates.forms import Candidate, Underlying
from phonolearn.grammar.counterparts import likely_changes, with_counterparts
from phonolearn.grammar.phonology import Phonology
from phonolearn.grammar.problem import Datum, Problem
from phonolearn.search import exact
from phonolearn.search.correspondence import correspondences
from phonolearn.segments.inventory import Form, Inventory
from phonolearn.segments.natural import contrastive_features
from phonosolver.arrays import Ints, distinct_rows
from phonosolver.backend import Backend, Point, backend_name
from phonosolver.errors import PhonoError
from phonosolver.grammar import Grammar, Ranking
from phonosolver.hidden import Error, Violations
from phonosolver.loop import Learned, error_driven
from phonosolver.progress import announce
from phonosolver.ranking.demotion import Demotion
from phonosolver.support import Pair, Support

_FIRST_WATCHED = 80
_ERRORS_A_ROUND = 20


class Unreachable(PhonoError):
    """GEN cannot make an attested form from its input."""


class Fitter:
    """The error-driven loop with exact search as its source of losers.

    `known` gives correspondences that a learner has settled on, and gathers those found here.
    With it, no others are tried. If the fitter is `strict`, it is no use either that a form wins by
    another one.
    """

    def __init__(
        self,
        phonology: Phonology,
        data: Sequence[Datum],
        known: dict[Datum, Candidate] | None = None,
        *,
        strict: bool = False,
    ) -> None:
        self.phonology, self.data = phonology, data
        self._winners = {} if known is None else known
        self._settled, self._strict = known is not None, strict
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
        errors: Sequence[Error] = (),
    ) -> Learned:
        """Run the loop, from the pairs in `support` and the `errors` that are known already."""
        return error_driven(
            backend,
            self.phonology.no_support if support is None else support,
            self.errors,
            self.phonology.orderings,
            errors=self._rivalries() or errors,
            structures=None if self._settled else self.structures,
            point=point,
            seed=seed,
        )

    def repairs(self) -> Support:
        """Each kind of changed word against its faithful candidate.

        A grammar may get these right unasked, but they show which faithfulness the words violate.
        """
        phonology = self.phonology
        changed = [n for n, (form, output) in enumerate(self.data) if form.segments != output]
        if not changed or not self._settled:
            return phonology.no_support
        winners = [self.winner(self.data[n]) for n in changed]
        faithful = [Candidate.faithful(winner.input) for winner in winners]
        rows = phonology.violations(faithful) - phonology.violations(winners)
        kept = distinct_rows(rows).tolist()
        pairs = [self.pair(changed[k], faithful[k].output) for k in kept]
        return phonology.no_support.plus(rows[kept], pairs)

    def violated_markedness(self) -> list[Error]:
        """For each markedness constraint that the data violate, losers that violate it less.

        A grammar may get these right unasked too. Without them, that constraint would pass for
        one that is never violated, and weigh as much as those that must outweigh it.
        """
        phonology, errors = self.phonology, []
        surface = [Underlying((output,)) for _, output in self.data]
        outputs = Candidates.faithful(Inputs.of(surface, phonology.inventory))
        if phonology.sees_boundaries:
            outputs = Candidates.of(list(map(self.winner, self.data)), phonology.inventory)
        for column, constraint in phonology.markedness.items():
            if len(words := np.flatnonzero(constraint.count(outputs))[:_ERRORS_A_ROUND]):
                name = phonology.names[column]
                first = Ranking(((name,), tuple(c for c in phonology.names if c != name)))
                errors += self.errors_from(self._losers_among(words, first, first_only=True))
        return errors

    def _rivalries(self) -> list[Error]:
        """If an input has two outputs, each as the other's loser, by every correspondence."""
        first: dict[Underlying, int] = {}
        for n, (form, output) in enumerate(self.data):
            if self.data[m := first.setdefault(form, n)].output != output:
                return [
                    Error(a, self.pair(a, self.data[b].output), self.structures(a)[0], marks)
                    for a, b in ((m, n), (n, m))
                    for marks in self.structures(b)
                ]
        return []

    def pair(self, n: int, loser: Form) -> Pair:
        """Datum `n` against a loser, as they are spelled."""
        (form, winner), inventory = self.data[n], self.phonology.inventory
        return Pair(form.spell(inventory), inventory.spell(winner), inventory.spell(loser))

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

    @cached_property
    def _winning_marks(self) -> Ints:
        return self.phonology.violations([self.winner(datum) for datum in self.data])

    def wrong(self, grammar: Grammar) -> Candidates:
        """For every datum that the grammar fails on, what it gives instead."""
        return exact.errors(self.phonology, grammar, self.inputs, self._attested)

    def losers(self, grammar: Grammar, *, first_only: bool = False) -> Candidates:
        """Some candidates that beat or tie an attested form, if any do."""
        rest = np.setdiff1d(np.arange(len(self.data)), self._watched)
        found = self._losers_among(self._watched, grammar, first_only)
        return found if len(found) else self._losers_among(rest, grammar, first_only)

    def _losers_among(self, words: Ints, grammar: Grammar, first_only: bool) -> Candidates:
        some = self.inputs.take(words), self._attested[words], _ERRORS_A_ROUND
        marks = self._winning_marks[words] if self._strict else None
        found = exact.errors(self.phonology, grammar, *some, first_only=first_only, marks=marks)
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
        phonology = self.phonology
        losers = losers.take(np.arange(0, len(losers), len(losers) // _ERRORS_A_ROUND + 1))
        erring = losers.words.tolist()
        winning = phonology.violations([self.winner(self.data[n]) for n in erring])
        losing = phonology.violations(losers)
        errors = []
        for k in distinct_rows(losing - winning).tolist():
            marks = tuple(winning[k].tolist()), tuple(losing[k].tolist())
            errors.append(Error(erring[k], self.pair(erring[k], losers[k].output), *marks))
        self._watched = np.union1d(self._watched, [error.datum for error in errors])
        return errors

    def parses(self, grammar: Grammar | None) -> list[Candidate]:
        """Each datum by the correspondence that wins, or the likeliest if there is no grammar."""
        if grammar is None:
            return [self.winner(datum) for datum in self.data]
        winners = exact.best(self.phonology, grammar, self.inputs)
        return [winners[n] for n in range(len(winners))]


def fitters_for(problem: Problem) -> list[Fitter]:
    """The fitters to try in turn: with any counterparts that the data lack, and then without."""
    if not problem.phonology.constraints:
        raise PhonoError("the problem has no constraints; list them under [constraints]")
    if not problem.data:
        raise PhonoError('the problem has no data; add a line such as data = ["pad -> pat"]')
    plain, phonology = Fitter(problem.phonology, problem.data), problem.phonology
    winners = [plain.winner(datum) for datum in problem.data]
    larger = (
        phonology
        if problem.closed
        else with_counterparts(phonology, likely_changes(phonology, winners))
    )
    return [plain] if larger is phonology else [Fitter(larger, problem.data), plain]


def fit(problem: Problem, backend: Backend, seed: int = 0) -> Analysis:
    """The most restrictive grammar that derives every pair, or the proof that none does."""
    for fitter in fitters_for(problem):
        if (learned := _restrictive(fitter, backend, seed)).solution.grammar is not None:
            break
    settings: dict[str, str | int] = {"backend": backend_name(backend), "seed": seed}
    settings |= {"root": problem.root} if problem.root else {}
    return analysis_of(fitter, learned, {"learner": "fit", **settings})


def _restrictive(fitter: Fitter, backend: Backend, seed: int) -> Learned:
    """The backend's answer, given the pairs that Biased Constraint Demotion gathers.

    A ranking must be right under every order of its strata, so it meets the losers that show what
    has to be above what. Weights can pass the data without ever meeting them.
    """
    ranked = fitter.fit(Demotion("bcd"))
    if ranked.solution.grammar is not None:
        return fitter.fit(backend, seed=seed, support=ranked.support)
    return fitter.fit(backend, seed=seed, errors=[*ranked.errors, *fitter.violated_markedness()])


def analysis_of(fitter: Fitter, learned: Learned, settings: Mapping[str, str | int]) -> Analysis:
    """The analysis of a fitter's data."""
    phonology, solution = fitter.phonology, learned.solution
    words = tuple(Word.of(parse, phonology.inventory) for parse in fitter.parses(solution.grammar))
    affixes = affixes_of(words)
    notes = (*solution.notes, *unguarded_changes(fitter, learned))
    solution = replace(solution, notes=())
    return Analysis(phonology, solution, learned.support, words, affixes, settings, notes=notes)


def unfaithful_parses(analysis: Analysis) -> list[Candidate]:
    """The regular words that differ from their inputs, each by the correspondence that wins."""
    changed = sorted(datum for datum in analysis.data if datum.input.segments != datum.output)
    against_all = analysis.settings.get("learner") != "reference"
    return Fitter(analysis.phonology, changed).parses(analysis.grammar if against_all else None)


def unguarded_changes(fitter: Fitter, learned: Learned) -> list[str]:
    """Say so when a conflict comes from a change that no constraint forbids, and what would."""
    phonology, notes = fitter.phonology, dict[str, None]()
    clash = learned.solution.conflict.pairs if learned.solution.conflict else ()
    for error in learned.errors:
        if error.pair in clash and not any(error.loser[n] for n in phonology.faithfulness):
            form, loser = fitter.data[error.datum].input, phonology.inventory.read(error.pair.loser)
            for parse in correspondences(phonology, form, loser, likeliest=True)[:1]:
                for _, source, result in parse.changes()[:1]:
                    guard, limit = _remedies(source, result, phonology.inventory)
                    note = (
                        f"No faithfulness constraint objects to /{error.pair.input}/ → "
                        f"[{error.pair.loser or '∅'}]. Add {guard}, or under [gen] {limit}."
                    )
                    notes[note] = None
    return list(notes)


def _remedies(source: Form, result: Form, inventory: Inventory) -> tuple[str, str]:
    """A constraint against a change, and how GEN can be kept from making it."""
    if len(source) != 1:
        return ("Uniformity", "say coalesce = false") if source else ("Dep", "say insert = false")
    if not result:
        return "Max", "say delete = false"
    a, b = inventory.index[source[0]], inventory.index[result[0]]
    features = inventory.features
    name = next(f for f in contrastive_features(inventory) if features[f][a] * features[f][b] < 0)
    return f"Ident({name})", 'list the features that may change, as in features = ["voice"]'
