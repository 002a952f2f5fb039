"""Where an analysis's candidates come from: all of GEN, or the reference learner's short list."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Protocol

from phonolearn.analysis import Analysis
from phonolearn.candidates.forms import Candidate, Underlying, split_morphemes
from phonolearn.grammar.counterparts import hosting
from phonolearn.grammar.phonology import Phonology
from phonolearn.grammar.problem import Datum
from phonolearn.learners.fit import Fitter, unfaithful_parses
from phonolearn.search import exact
from phonolearn.search.contenders import Contenders, Search
from phonolearn.search.shortlist import prediction_candidates
from phonosolver.arrays import Ints, margins, unbounded
from phonosolver.errors import PhonoError, located
from phonosolver.grammar import Grammar
from phonosolver.hidden import Error
from phonosolver.support import Pair


class Contest(Protocol):
    """The candidates that an analysis's grammar chooses among."""

    phonology: Phonology

    def optima(self, grammar: Grammar, forms: Sequence[Underlying]) -> list[list[Candidate]]:
        """Each input's best outputs."""

    def rivals(self, grammar: Grammar, form: Underlying, n: int) -> list[Candidate]:
        """An input's `n` best outputs."""

    def best_marks(self, form: Underlying, grammar: Grammar) -> Ints:
        """The violations of an input's best candidate."""

    def searches(
        self, grammar: Grammar, forms: Sequence[Underlying], may_prefer: Callable[[Ints], bool]
    ) -> list[Search]:
        """For each input, the search for its contenders."""

    def errors(self, grammar: Grammar) -> Sequence[Error]:
        """A grammar's errors on the analysis's data, beyond those in its support."""

    def failures(self, grammar: Grammar) -> list[Pair]:
        """Each word that a grammar does not derive, with an output that does as well or better."""

    def sampled(self, words: int) -> "Contest":
        """The contest for at most so many of the analysis's words."""


def contest_of(analysis: Analysis, phonology: Phonology) -> Contest:
    """The contest for an analysis, over a `phonology` that may host more segments."""
    if analysis.settings.get("learner") == "reference":
        return ShortList(analysis, phonology)
    return FullGen(analysis, phonology)


def grammar_of(analysis: Analysis) -> Grammar:
    """An analysis's grammar, for work that cannot go on without one."""
    if analysis.grammar is None:
        raise PhonoError(f"the analysis has no grammar: its status is {analysis.status}")
    return analysis.grammar


def by_host(analysis: Analysis, inputs: Sequence[str]) -> dict[Phonology, list[str]]:
    """The distinct inputs, under the phonology that has their new segments and no others."""
    hosts: dict[frozenset[str], Phonology] = {}
    texts, parses = defaultdict(list), cache(lambda: unfaithful_parses(analysis))
    for text in dict.fromkeys(inputs):
        with located(f"input '{text}'"):
            new = frozenset(analysis.phonology.inventory.lacking(split_morphemes(text)[0]))
            if new not in hosts:
                hosts[new] = hosting(analysis.phonology, sorted(new), parses() if new else ())
        texts[hosts[new]].append(text)
    return texts


class FullGen:
    """Every candidate that GEN allows."""

    def __init__(
        self, analysis: Analysis, phonology: Phonology, data: Sequence[Datum] | None = None
    ) -> None:
        self.phonology, self._analysis, self._data = phonology, analysis, data

    def optima(self, grammar: Grammar, forms: Sequence[Underlying]) -> list[list[Candidate]]:
        return exact.optima(self.phonology, grammar, forms)

    def rivals(self, grammar: Grammar, form: Underlying, n: int) -> list[Candidate]:
        return exact.rivals(self.phonology, grammar, form, n)

    def best_marks(self, form: Underlying, grammar: Grammar) -> Ints:
        return exact.best_marks(self.phonology, form, grammar)

    def searches(
        self, grammar: Grammar, forms: Sequence[Underlying], may_prefer: Callable[[Ints], bool]
    ) -> list[Search]:
        return exact.contender_searches(self.phonology, grammar, forms, may_prefer)

    def errors(self, grammar: Grammar) -> Sequence[Error]:
        return self._settled.errors(grammar)

    def failures(self, grammar: Grammar) -> list[Pair]:
        wrong = (fitter := self._fitter()).wrong(grammar)
        return [fitter.pair(word, wrong[n].output) for n, word in enumerate(wrong.words.tolist())]

    def sampled(self, words: int) -> "FullGen":
        if len(data := self._analysis.data) <= words:
            return self
        return FullGen(self._analysis, self.phonology, data[:: len(data) // words + 1])

    def _fitter(self) -> Fitter:
        return Fitter(self._analysis.phonology, self._data or self._analysis.data)

    @cached_property
    def _settled(self) -> Fitter:
        """Each word by the correspondence that wins, or by the likeliest if it does not win."""
        fitter = self._fitter()
        parses = zip(fitter.data, fitter.parses(self._analysis.grammar))
        known = {datum: parse for datum, parse in parses if parse.output == datum.output}
        return Fitter(fitter.phonology, fitter.data, known, strict=True)


class ShortList:
    """The candidates that Driscoll's table (6) implies."""

    def __init__(self, analysis: Analysis, phonology: Phonology) -> None:
        self.phonology, self._support = phonology, analysis.support

    def optima(self, grammar: Grammar, forms: Sequence[Underlying]) -> list[list[Candidate]]:
        ranked = [self._ranked(grammar, form) for form in forms]
        return [[c for cost, c in found if cost == found[0][0]] for found in ranked]

    def rivals(self, grammar: Grammar, form: Underlying, n: int) -> list[Candidate]:
        return [candidate for _, candidate in self._ranked(grammar, form)[:n]]

    def best_marks(self, form: Underlying, grammar: Grammar) -> Ints:
        return self.phonology.violations(self.rivals(grammar, form, 1)).ravel()

    def searches(
        self, grammar: Grammar, forms: Sequence[Underlying], may_prefer: Callable[[Ints], bool]
    ) -> list[Search]:
        return [partial(self._contenders, grammar, form) for form in forms]

    def errors(self, grammar: Grammar) -> Sequence[Error]:
        return ()

    def failures(self, grammar: Grammar) -> list[Pair]:
        kept = grammar.prefers_winner(self._support.constraints, self._support.differences)
        failed = (pair for pair, held in zip(self._support.pairs, kept) if not held)
        return list({pair[:2]: pair for pair in failed}.values())

    def sampled(self, words: int) -> "ShortList":
        return self

    def _contenders(self, grammar: Grammar, form: Underlying, reach: int) -> Contenders:
        candidates = [candidate for _, candidate in self._ranked(grammar, form)]
        marks = self.phonology.violations(candidates)
        kept = marks[sorted(unbounded(marks))]
        return Contenders(
            kept, lambda n: [c for c, own in zip(candidates, marks) if (own == kept[n]).all()]
        )

    def _ranked(self, grammar: Grammar, form: Underlying) -> list[tuple[int, Candidate]]:
        candidates = prediction_candidates(form, self.phonology)
        marks = self.phonology.violations(candidates)
        weights = next(
            grammar.evaluations(self.phonology.names, marks.max(axis=0).tolist())
        ).weights
        return sorted(zip(margins(marks, weights).tolist(), candidates), key=lambda pair: pair[0])
