"""The underlying form of a newly heard word, which McCarthy leaves as an open problem.

The answer is every input that the learned maps could have come from, and that the grammar does
map to the word. After a free ride the faithful input is no longer among them.
"""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from phonolearn.analysis import Analysis
from phonolearn.candidates.forms import Underlying
from phonolearn.grammar.maps import Map, unfaithful_maps
from phonolearn.inference.competitors import by_host, contest_of, grammar_of
from phonolearn.learners.fit import unfaithful_parses
from phonolearn.segments import ipa
from phonolearn.segments.inventory import Form
from phonosolver.errors import PhonoError, located

_MOST_INPUTS = 50_000


class Inference(NamedTuple):
    """A heard word, and the inputs that give it, those with fewest changes first."""

    surface: str
    underlying: list[str]


def infer(analysis: Analysis, words: Sequence[str]) -> list[Inference]:
    """For each word, the one-morpheme inputs that the grammar maps to it and to nothing else."""
    grammar = grammar_of(analysis)
    maps = unfaithful_maps(analysis.phonology, unfaithful_parses(analysis))
    inferences = {}
    for phonology, hosted in by_host(analysis, words).items():
        contest, inventory = contest_of(analysis, phonology), phonology.inventory
        for word in hosted:
            with located(f"'{word}'"):
                heard = inventory.read(ipa.bare(word))
                forms = _sources(heard, maps)
            outputs = contest.optima(grammar, [Underlying((form,)) for form in forms])
            fitting = [f for f, best in zip(forms, outputs) if [c.output for c in best] == [heard]]
            inferences[word] = Inference(word, [inventory.spell(form) for form in fitting])
    return [inferences[word] for word in words]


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
