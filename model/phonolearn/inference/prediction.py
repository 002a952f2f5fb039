"""Surface forms for new inputs."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple, Self

from phonolearn.grammar.phonology import Phonology
from phonolearn.inference.alternatives import Alternatives, OtherGrammars
from phonolearn.inference.model import Model
from phonolearn.search.possible import TIE
from phonosolver.display import Displayed
from phonosolver.grammar import Grammar
from phonosolver.progress import announce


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


class Predictions(Displayed, list[Prediction]):
    """A list of predictions, which prints as a table."""


def predict(model: Model, inputs: Sequence[str]) -> Predictions:
    """The surface form of each input. None depends on the others."""
    others, predictions = OtherGrammars(model), dict[str, Prediction]()
    for phonology, texts in model.by_host(inputs).items():
        predictions |= dict(zip(texts, _predict(others, phonology, texts)))
    return Predictions(predictions[text] for text in inputs)


def _predict(others: OtherGrammars, phonology: Phonology, texts: Sequence[str]) -> list[Prediction]:
    model, spell = others.model, phonology.inventory.spell
    grammar = model.require_grammar()
    forms = [model.lexicon.read_input(text, phonology.inventory) for text in texts]
    optima = model.evaluator.optima(phonology, grammar, forms)
    alternatives = cache(lambda: Alternatives(others, phonology, forms, thorough=True))

    def explore(n: int) -> Openness:
        announce("Looking for what the data leave open", n, len(forms))
        own = [candidate.output for candidate in optima[n]]
        found = alternatives().besides(n, own)
        witnesses = dict.fromkeys(map(spell, own[1:]), grammar)
        witnesses |= {spell(output): witness for output, (_, witness) in found.outputs.items()}
        if model.failures:
            return Openness(witnesses, "the grammar no longer derives the saved words")
        if own[1:]:
            return Openness(witnesses, TIE)
        return Openness(witnesses, model.lexicon.unanalysed or found.doubt)

    return [
        Prediction(spell(best.output), text, [spell(c.output) for c in ties], partial(explore, n))
        for n, (text, (best, *ties)) in enumerate(zip(texts, optima))
    ]
