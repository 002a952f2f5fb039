"""Tableaux from a model: winners beside their best rivals."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonolearn.candidates.forms import Candidate, Datum
from phonolearn.grammar.phonology import Phonology
from phonolearn.inference.model import Model
from phonolearn.search.correspondence import likeliest
from phonolearn.segments.inventory import Form
from phonosolver.errors import PhonoError
from phonosolver.progress import announce
from phonosolver.tableaux import Tableaux


def input_tableau(model: Model, text: str, rivals: int = 5) -> Tableaux:
    """An input's winners, their best rivals, and the faithful candidate."""
    (phonology,), grammar = model.by_host([text]), model.require_grammar()
    form = model.lexicon.read_input(text, phonology.inventory)
    (best,) = model.evaluator.optima(phonology, grammar, [form])
    others = model.evaluator.rivals(phonology, grammar, form, rivals + 1)
    found: dict[Form, Candidate] = {}
    for candidate in (*best, *others, Candidate.faithful(form)):
        found.setdefault(candidate.output, candidate)
    tableau = tableaux_of(phonology, [list(found.values())])
    return replace(tableau, frequencies=(np.arange(len(found)) < len(best)).astype(float))


def data_tableaux(model: Model, rivals: int = 3) -> Tableaux:
    """A tableau for each regular word, with its best rivals and its losers in the support."""
    grammar, phonology, inventory = (
        model.require_grammar(),
        model.phonology,
        model.phonology.inventory,
    )
    if notes := model.failure_notes:
        raise PhonoError(f"{notes[0]} So its tableaux would have the wrong winners")
    forms = list(dict.fromkeys(datum.input for datum in model.lexicon.derivations))
    learned_from = defaultdict(list)
    for pair in model.support.pairs:
        learned_from[pair.input].append(inventory.read(pair.loser))
    lists = []
    for n, form in enumerate(forms):
        announce("Listing rivals", n, len(forms))
        found = model.evaluator.rivals(phonology, grammar, form, rivals + 1)
        losers = likeliest(phonology, [Datum(form, x) for x in learned_from[form.spell(inventory)]])
        lists.append(list(dict.fromkeys([*found, *filter(None, losers)])))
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
