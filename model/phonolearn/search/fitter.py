"""Fitting a grammar to input-output pairs, with exact search as the source of losers."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from phonolearn.candidates.batches import Candidates, Inputs, padded
from phonolearn.candidates.forms import Candidate, Datum, Underlying
from phonolearn.grammar.phonology import Phonology
from phonolearn.search import exact
from phonolearn.search.contenders import correspondences
from phonolearn.search.correspondence import likeliest
from phonolearn.segments.inventory import Form
from phonosolver.arrays import Ints, distinct_rows
from phonosolver.backend import Backend, Point
from phonosolver.errors import PhonoError
from phonosolver.grammar import Grammar, Ranking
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
        winners = self.winners(changed)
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
            outputs = Candidates.of(self.winners(), phonology.inventory)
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

    def winners(self, words: Iterable[int] | None = None) -> list[Candidate]:
        """The likeliest correspondence for some of the data, or for all."""
        data = self.data if words is None else [self.data[n] for n in words]
        new, inventory = [d for d in data if d not in self._winners], self.phonology.inventory
        for datum, found in zip(new, likeliest(self.phonology, new)):
            if found is None:
                raise Unreachable(
                    f"GEN cannot turn /{datum.input.spell(inventory)}/ into "
                    f"[{inventory.spell(datum.output)}]; allow more under [gen]"
                )
            self._winners[datum] = found
        return [self._winners[datum] for datum in data]

    def structures(self, n: int) -> list[Violations]:
        """The violations of each unbounded correspondence for a datum."""
        if n not in self._structures:
            found = correspondences(self.phonology, *self.winners([n])).marks
            self._structures[n] = list(map(tuple, found.tolist()))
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
        return self.phonology.violations(self.winners())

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
        return Candidates(self.inputs, words[found.words], found.steps)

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
        winning = phonology.violations(self.winners(erring))
        losing = phonology.violations(losers)
        errors, outputs = [], [loser.output for loser in losers]
        for k in distinct_rows(losing - winning).tolist():
            marks = tuple(winning[k].tolist()), tuple(losing[k].tolist())
            errors.append(Error(erring[k], self.pair(erring[k], outputs[k]), *marks))
        self._watched = np.union1d(self._watched, [error.datum for error in errors])
        return errors

    def derivations(self, grammar: Grammar | None) -> list[Candidate]:
        """Each datum by the correspondence that wins, or the likeliest if there is no grammar."""
        if grammar is None:
            return self.winners()
        # Only marks on boundaries can make another correspondence better than a faithful one.
        plain = not self.phonology.sees_boundaries
        words = [n for n, (form, out) in enumerate(self.data) if not plain or form.segments != out]
        inputs = self.inputs.take(np.array(words, np.int64))
        found = dict(zip(words, exact.best(self.phonology, grammar, inputs)))
        return [found.get(n) or Candidate.faithful(d.input) for n, d in enumerate(self.data)]
