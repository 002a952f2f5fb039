"""The underlying form of a newly heard word, which McCarthy leaves as an open problem.

The answer is every input that the learned maps could have come from, and that the grammar does
map to the word. After a free ride the faithful input is no longer among them.
"""

from collections.abc import Sequence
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
    edges = [((), 0), *((m.source, 1) for m in maps if not m.result)]
    # For each place in the word: what may lie behind all that precedes it, and by how many maps.
    behind: list[list[tuple[Form, int]]] = [edges, *([] for _ in heard)]
    for at in range(len(heard) + 1):
        if len(behind[at]) * len(edges) > _MOST_INPUTS:
            raise PhonoError(
                f"over {_MOST_INPUTS:,} inputs could lie behind it; try a shorter part"
            )
        for source, result in (Map(heard[at : at + 1], heard[at : at + 1]), *maps):
            if result and heard[at : at + len(result)] == result:
                longer = ((form + source, n + (source != result)) for form, n in behind[at])
                behind[at + len(result)] += longer
    choices = sorted((n + more, form + end) for form, n in behind[-1] for end, more in edges)
    return list(dict.fromkeys(form for _, form in choices if form))
