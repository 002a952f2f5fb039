"""What the data leave open: the outputs of other grammars that fit the same data.

The other grammars have the same constraints and orderings, and derive the same words by the same
correspondences. Each alternative comes with one of them as its witness.
"""

from collections.abc import Collection, Sequence
from functools import cached_property, partial

from phonolearn.candidates.forms import Underlying
from phonolearn.grammar.phonology import Phonology
from phonolearn.inference.model import Model
from phonolearn.search.contenders import Contenders
from phonolearn.search.fitter import Fitter
from phonolearn.search.possible import Possible, farthest, possible_outputs
from phonolearn.segments.inventory import Form
from phonosolver.arrays import Ints
from phonosolver.family import Family, Rankings, Weightings
from phonosolver.grammar import Ranking
from phonosolver.threads import one_thread

MOST_ALTERNATIVES = 30
_WORDS_TO_PRUNE_BY = 80
_WORK_TO_LIST, _WORK_TO_SETTLE = 5_000, 30_000
"""Where a thorough search stops: if it has found an alternative, and if it has not."""


class OtherGrammars:
    """The grammars that fit a model's data."""

    def __init__(self, model: Model) -> None:
        self.model = model

    @cached_property
    def all_words(self) -> Family:
        """Those that derive every word."""
        return self._family(1)

    @cached_property
    def some_words(self) -> Family:
        """Those that derive a sample. They include the former, and are quicker to test."""
        words = 0 if self.model.short_list else len(self.model.lexicon.derivations)
        return (
            self._family(words // _WORDS_TO_PRUNE_BY + 1)
            if words > _WORDS_TO_PRUNE_BY
            else self.all_words
        )

    @cached_property
    def exist(self) -> bool:
        """Whether there are any. An edited file may have none."""
        no_rows = self.model.support.differences[:0]
        return not self.model.failures or self.all_words.witness(no_rows) is not None

    def _family(self, every: int) -> Family:
        model, known = self.model, self.model.lexicon.derivations
        fitter = Fitter(model.phonology, list(known)[::every], known, strict=True)
        kind = Rankings if isinstance(model.grammar, Ranking) else Weightings
        return kind(
            model.support, model.phonology.orderings, None if model.short_list else fitter.errors
        )


class Alternatives:
    """The search for the other outputs of some inputs, over a phonology that hosts them.

    A `thorough` search proves which prefixes can be dropped. Within a short reach that does not
    pay, and only the proofs in hand are used.
    """

    def __init__(
        self,
        others: OtherGrammars,
        phonology: Phonology,
        forms: Sequence[Underlying],
        *,
        thorough: bool,
    ) -> None:
        self._others, self._forms, self._thorough = others, forms, thorough
        self.work = 0
        """The prefixes that have been weighed."""
        evaluator, grammar = others.model.evaluator, others.model.require_grammar()
        self._best_marks = partial(evaluator.best_marks, phonology)
        self._searches = evaluator.contender_searches(phonology, grammar, forms, self._may_prefer)

    @one_thread()
    def besides(self, n: int, known: Collection[Form]) -> Possible:
        """The outputs for input `n`, other than the `known` ones, as far as fixed work allows."""
        if not self._others.exist:
            return Possible({}, "")
        possible = self._outputs(n, found := farthest(self._searches[n], _WORK_TO_LIST), known)
        if possible.outputs or found.complete or found.short or found.work >= _WORK_TO_SETTLE:
            return possible
        return self._outputs(n, farthest(self._searches[n], _WORK_TO_SETTLE), known)

    @one_thread()
    def within(self, reach: int, n: int, known: Collection[Form]) -> Possible:
        """The same, but no further than a fixed reach."""
        return self._outputs(n, farthest(self._searches[n], 0, [reach]), known)

    def _outputs(self, n: int, found: Contenders, known: Collection[Form]) -> Possible:
        self.work += found.work
        best_marks = partial(self._best_marks, self._forms[n])
        most = MOST_ALTERNATIVES + 1 - len(known)
        return possible_outputs(found, self._others.all_words, best_marks, most, known)

    def _may_prefer(self, difference: Ints) -> bool:
        if self._thorough:
            return self._others.some_words.may_prefer(difference)
        return self._others.all_words.recall(difference) is not False
