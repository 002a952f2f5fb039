"""Surface forms for new inputs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple, Self

import numpy as np

from phonolearn.analysis import Analysis
from phonolearn.candidates.forms import Candidate
from phonolearn.grammar.phonology import Phonology
from phonolearn.inference.alternatives import Alternatives, Fitting
from phonolearn.inference.checks import failure_notes, failures
from phonolearn.inference.competitors import by_host, contest_of, grammar_of
from phonolearn.search.correspondence import correspondences
from phonolearn.search.possible import TIE
from phonolearn.segments.inventory import Form
from phonosolver.errors import PhonoError
from phonosolver.grammar import Grammar
from phonosolver.progress import announce
from phonosolver.tableaux import Tableaux


class Openness(NamedTuple):
    """The other outputs of an input with their witnesses, and why it is open, if it is."""

    witnesses: dict[str, Grammar]
    reason: str


class Prediction(str):
    """A surface form, which also knows its `input` and what else it might have been.

    `ties` holds the outputs that are just as good under the analysis's own grammar. The rest is
    worked out when it is first asked for.
    """

    input: str
    ties: tuple[str, ...]
    _explore: Callable[[], Openness]

    def __new__(
        cls, output: str, form: str, ties: Sequence[str], explore: Callable[[], Openness]
    ) -> Self:
        self = super().__new__(cls, output)
        self.input, self.ties, self._explore = form, tuple(ties), cache(explore)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.output, self.input, self.ties, partial(Openness, *self._explore()))

    @property
    def output(self) -> str:
        """The surface form as a plain string."""
        return str(self)

    @property
    def witnesses(self) -> dict[str, Grammar]:
        """Each alternative, with a grammar that fits the same data and gives it."""
        return self._explore().witnesses

    @property
    def alternatives(self) -> list[str]:
        """The other outputs that the data leave open."""
        return list(self.witnesses)

    @property
    def reason(self) -> str:
        """Why the form is open, or nothing if no grammar was found that disagrees."""
        return self._explore().reason

    @property
    def open(self) -> bool:
        """Whether the data leave the form in doubt."""
        return bool(self.reason)


def predict(analysis: Analysis, inputs: Sequence[str]) -> list[Prediction]:
    """The surface form of each input. None depends on the others."""
    fitting, predictions = Fitting(analysis), dict[str, Prediction]()
    for phonology, texts in by_host(analysis, inputs).items():
        predictions |= dict(zip(texts, _predict(fitting, phonology, texts)))
    return [predictions[text] for text in inputs]


def _predict(fitting: Fitting, phonology: Phonology, texts: Sequence[str]) -> list[Prediction]:
    analysis, spell = fitting.analysis, phonology.inventory.spell
    grammar = grammar_of(analysis)
    forms = [analysis.read_input(text, phonology.inventory) for text in texts]
    optima = contest_of(analysis, phonology).optima(grammar, forms)
    alternatives = cache(lambda: Alternatives(fitting, phonology, forms, thorough=True))

    def explore(n: int) -> Openness:
        announce("Looking for what the data leave open", n, len(forms))
        own = [candidate.output for candidate in optima[n]]
        found = alternatives().besides(n, own)
        witnesses = dict.fromkeys(map(spell, own[1:]), grammar)
        witnesses |= {spell(output): witness for output, (_, witness) in found.outputs.items()}
        if failures(analysis):
            return Openness(witnesses, "the grammar no longer derives the saved words")
        if own[1:]:
            return Openness(witnesses, TIE)
        return Openness(witnesses, found.doubt)

    return [
        Prediction(spell(best.output), text, [spell(c.output) for c in ties], partial(explore, n))
        for n, (text, (best, *ties)) in enumerate(zip(texts, optima))
    ]


def input_tableau(analysis: Analysis, text: str, rivals: int = 5) -> Tableaux:
    """An input's winners, their best rivals, and the faithful candidate."""
    (phonology,), grammar = by_host(analysis, [text]), grammar_of(analysis)
    contest, form = contest_of(analysis, phonology), analysis.read_input(text, phonology.inventory)
    (best,) = contest.optima(grammar, [form])
    found: dict[Form, Candidate] = {}
    for candidate in (*best, *contest.rivals(grammar, form, rivals + 1), Candidate.faithful(form)):
        found.setdefault(candidate.output, candidate)
    tableau = tableaux_of(phonology, [list(found.values())])
    return replace(tableau, frequencies=(np.arange(len(found)) < len(best)).astype(float))


def data_tableaux(analysis: Analysis, rivals: int = 3) -> Tableaux:
    """A tableau for each regular word, with its best rivals and its losers in the support."""
    grammar, phonology = grammar_of(analysis), analysis.phonology
    if notes := failure_notes(analysis):
        raise PhonoError(f"{notes[0]} So its tableaux would have the wrong winners")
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
