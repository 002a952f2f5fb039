"""Surface forms for new inputs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any, Self

import numpy as np

from phonolearn.learners.alternatives import MOST_ALTERNATIVES, Witnesses
from phonolearn.learners.analysis import Analysis
from phonolearn.learners.contests import Contest, contest_of
from phonolearn.phonology.candidates import Candidate, Underlying, split_morphemes
from phonolearn.phonology.correspondence import correspondences
from phonolearn.phonology.system import Phonology
from phonosolver.errors import PhonoError, located
from phonosolver.grammar import Grammar
from phonosolver.progress import announce
from phonosolver.tableaux import Tableaux


class Prediction(str):
    """A surface form, which also knows its `input` and what else it might have been.

    `ties` holds the outputs that are just as good under the analysis's own grammar.
    """

    input: str
    ties: tuple[str, ...]
    _explore: Callable[[], dict[str, Grammar]]

    def __new__(
        cls,
        output: str,
        form: str,
        ties: Sequence[str],
        explore: Callable[[], dict[str, Grammar]],
    ) -> Self:
        self = super().__new__(cls, output)
        self.input, self.ties, self._explore = form, tuple(ties), explore
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.output, self.input, self.ties, partial(dict, self.witnesses))

    @property
    def output(self) -> str:
        """The surface form as a plain string."""
        return str(self)

    @cached_property
    def witnesses(self) -> dict[str, Grammar]:
        """Each alternative, with a grammar that fits the same data and gives it."""
        return self._explore()

    @property
    def alternatives(self) -> list[str]:
        """The other outputs that the data leave open. They are sought when first asked for."""
        return list(self.witnesses)


def predict(analysis: Analysis, inputs: Sequence[str]) -> list[Prediction]:
    """The surface form of each input."""
    grammar, contest, forms = _prepare(analysis, inputs)
    spell = contest.phonology.inventory.spell
    witnesses = cache(lambda: Witnesses(analysis, contest, forms))

    def explore(n: int) -> dict[str, Grammar]:
        witnesses().explore(n)
        others = list(witnesses().outputs[n].items())[1 : MOST_ALTERNATIVES + 1]
        return {spell(output): witness for output, (_, witness) in others}

    predictions = []
    for n, (text, found) in enumerate(zip(inputs, contest.optima(grammar, forms))):
        output, *ties = (spell(candidate.output) for candidate in found)
        predictions.append(Prediction(output, text, ties, partial(explore, n)))
    return predictions


def tableaux_for(analysis: Analysis, inputs: Sequence[str], rivals: int = 5) -> Tableaux:
    """For each input: its winner, its best rivals, and the faithful candidate."""
    grammar, contest, forms = _prepare(analysis, inputs)
    lists = []
    for form, best in zip(forms, contest.optima(grammar, forms)):
        found = [*best, *contest.rivals(grammar, form, rivals + 1), Candidate.faithful(form)]
        lists.append(list({c.output: c for c in reversed(found)}.values()))
        lists[-1].sort(key=found.index)
    return tableaux_of(contest.phonology, lists)


def data_tableaux(analysis: Analysis, rivals: int = 3) -> Tableaux:
    """A tableau for each regular word, with its best rivals and its losers in the support."""
    grammar, phonology = grammar_of(analysis), analysis.phonology
    contest, inventory = contest_of(analysis, phonology), phonology.inventory
    forms = list(dict.fromkeys(datum.input for datum in analysis.data))
    learned_from = defaultdict(list)
    for pair in analysis.support.pairs:
        learned_from[pair.input].append(inventory.read(pair.loser))
    lists = []
    for n, form in enumerate(forms):
        announce("Listing rivals", n, len(forms))
        found = contest.rivals(grammar, form, rivals + 1)
        for loser in dict.fromkeys(learned_from[form.spell(inventory)]):
            found += [
                c for c in correspondences(phonology, form, loser, likeliest=True) if c not in found
            ]
        lists.append(found)
    return tableaux_of(phonology, lists)


def tableaux_of(phonology: Phonology, lists: Sequence[Sequence[Candidate]]) -> Tableaux:
    """Tableaux from lists of candidates, each with its winner first."""
    inventory = phonology.inventory
    candidates = [candidate for found in lists for candidate in found]
    return Tableaux(
        phonology.names,
        tuple(found[0].input.spell(inventory) for found in lists),
        np.cumsum([0, *map(len, lists)]),
        tuple(inventory.spell(candidate.output) or "∅" for candidate in candidates),
        np.array([float(n == 0) for found in lists for n in range(len(found))]),
        phonology.violations(candidates),
        phonology.no_support.faithfulness,
        orderings=phonology.orderings,
    )


def grammar_of(analysis: Analysis) -> Grammar:
    """An analysis's grammar, for work that cannot go on without one."""
    if analysis.grammar is None:
        raise PhonoError(f"the analysis has no grammar: its status is {analysis.status}")
    return analysis.grammar


def _prepare(
    analysis: Analysis, inputs: Sequence[str]
) -> tuple[Grammar, Contest, list[Underlying]]:
    phonology = analysis.phonology
    for text in inputs:
        with located(f"input '{text}'"):
            phonology = phonology.hosting(split_morphemes(text)[0])
    forms = [analysis.read_input(text, phonology.inventory) for text in inputs]
    return grammar_of(analysis), contest_of(analysis, phonology), forms
