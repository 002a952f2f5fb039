"""A grammar with the lexicon and the pairs that it was learned from: all that inference needs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from phonolearn.candidates.forms import Candidate, Underlying, split_morphemes
from phonolearn.grammar.counterparts import hosting
from phonolearn.grammar.phonology import Phonology
from phonolearn.morphology.lexicon import Lexicon
from phonolearn.search import exact, shortlist
from phonolearn.search.contenders import Search
from phonolearn.search.fitter import Fitter
from phonolearn.solved import Solved
from phonolearn.text import some_of
from phonosolver.arrays import Ints
from phonosolver.backend import Solution
from phonosolver.errors import PhonoError, located
from phonosolver.grammar import Grammar, Weights
from phonosolver.support import Pair, Support


class Evaluator(Protocol):
    """What `search.exact` answers for all of GEN, and `search.shortlist` for Driscoll's list."""

    def optima(
        self, phonology: Phonology, grammar: Grammar, forms: Sequence[Underlying]
    ) -> list[list[Candidate]]: ...

    def rivals(
        self, phonology: Phonology, grammar: Grammar, form: Underlying, n: int
    ) -> list[Candidate]: ...

    def best_marks(self, phonology: Phonology, form: Underlying, grammar: Grammar) -> Ints: ...

    def contender_searches(
        self,
        phonology: Phonology,
        grammar: Grammar,
        forms: Sequence[Underlying],
        may_prefer: Callable[[Ints], bool],
    ) -> list[Search]: ...


@dataclass(frozen=True, eq=False, repr=False)
class Model(Solved):
    """`support` holds the winner-loser pairs that the grammar was learned from.

    With `short_list`, the grammar chooses among Driscoll's few candidates, and answers only for its
    support. One that was `loaded` from a file may have been edited, so it is not taken on trust.
    """

    phonology: Phonology
    solution: Solution
    support: Support
    lexicon: Lexicon
    short_list: bool = field(default=False, kw_only=True)
    loaded: bool = field(default=False, kw_only=True)

    @property
    def faithfulness(self) -> frozenset[str]:
        """The faithfulness constraints."""
        return self.support.faithfulness

    @property
    def evaluator(self) -> Evaluator:
        """Where its candidates come from."""
        return shortlist if self.short_list else exact

    def require_grammar(self) -> Grammar:
        """The grammar, for work that cannot go on without one."""
        if self.grammar is None:
            raise PhonoError(f"the analysis has no grammar: its status is {self.status}")
        return self.grammar

    def by_host(self, inputs: Sequence[str]) -> dict[Phonology, list[str]]:
        """The distinct inputs, under the phonology that has their new segments and no others."""
        hosts, texts = {frozenset[str](): self.phonology}, defaultdict(list)
        for text in dict.fromkeys(inputs):
            with located(f"input '{text}'"):
                new = frozenset(self.phonology.inventory.lacking(split_morphemes(text)[0]))
                if new not in hosts:
                    hosts[new] = hosting(self.phonology, sorted(new), self.lexicon.alternating)
            texts[hosts[new]].append(text)
        return texts

    @cached_property
    def failures(self) -> list[Pair]:
        """Each regular word that the grammar does not derive, with what it gives instead."""
        if self.grammar is None or not self.loaded:
            return []
        if self.short_list:
            kept = self.grammar.prefers_winner(self.support.constraints, self.support.differences)
            failed = (pair for pair, held in zip(self.support.pairs, kept) if not held)
            return list({pair[:2]: pair for pair in failed}.values())
        fitter = Fitter(self.phonology, list(self.lexicon.derivations))
        wrong = fitter.wrong(self.grammar)
        return [fitter.pair(word, loser.output) for word, loser in zip(wrong.words.tolist(), wrong)]

    @property
    def failure_notes(self) -> list[str]:
        """A sentence on the words that are not derived, if there are any."""
        weighted = isinstance(self.grammar, Weights)
        subject = "weights no longer derive" if weighted else "ranking no longer derives"
        words = [
            f"/{form}/ gives [{loser or '∅'}] for [{word}]" for form, word, loser in self.failures
        ]
        return (
            [f"The {subject} {len(words):,} of the saved words: {some_of(words, 3)}."]
            if words
            else []
        )
