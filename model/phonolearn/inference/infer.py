"""The underlying form of a newly heard word, which McCarthy leaves as an open problem.

The answer is every input that the learned maps could have come from, and that the grammar does
map to the word. After a free ride the faithful input is no longer among them.
"""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from phonolearn.candidates.forms import Underlying
from phonolearn.grammar.maps import Map, unfaithful_maps
from phonolearn.inference.model import Model
from phonolearn.segments import ipa
from phonolearn.segments.inventory import Form
from phonosolver.display import Displayed
from phonosolver.errors import PhonoError, located

_MOST_INPUTS = 50_000


class Inference(NamedTuple):
    """A heard word, and the inputs that give it, those with fewest changes first."""

    surface: str
    underlying: list[str]


class Inferences(Displayed, list[Inference]):
    """A list of inferences, which prints as one line each."""


def infer(model: Model, words: Sequence[str]) -> Inferences:
    """For each word, the one-morpheme inputs that the grammar maps to it and to nothing else."""
    grammar, inferences = model.require_grammar(), {}
    maps = unfaithful_maps(model.phonology, model.lexicon.alternating)
    for phonology, hosted in model.by_host(words).items():
        inventory = phonology.inventory
        for word in hosted:
            with located(f"'{word}'"):
                heard = inventory.read(ipa.bare(word))
                forms = _sources(heard, maps)
            outputs = model.evaluator.optima(
                phonology, grammar, [Underlying((form,)) for form in forms]
            )
            fitting = [f for f, best in zip(forms, outputs) if [c.output for c in best] == [heard]]
            inferences[word] = Inference(word, [inventory.spell(form) for form in fitting])
    return Inferences(inferences[word] for word in words)


def _sources(heard: Form, maps: Sequence[Map]) -> list[Form]:
    """Undo any maps. A deleted segment is put back only at an edge, as in a contextual ride."""
    if not heard:
        raise PhonoError("the word has no segments")
    pieces = [(), *((segment,) for segment in heard), ()]
    options = [[piece, *(m.source for m in maps if m.result == piece)] for piece in pieces]
    if prod(map(len, options)) > _MOST_INPUTS:
        raise PhonoError(f"over {_MOST_INPUTS:,} inputs could lie behind it; try a shorter part")
    choices = sorted(product(*options), key=lambda c: sum(a != b for a, b in zip(c, pieces)))
    return [form for form in dict.fromkeys(sum(choice, ()) for choice in choices) if form]
