"""Driscoll's GEN (section 2.4), and the test-time GEN that table (6) implies."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from phonolearn.candidates.forms import Candidate, Step, Underlying
from phonolearn.constraints.classes import dimension
from phonolearn.grammar.phonology import Phonology
from phonolearn.segments.inventory import Form, Inventory

INSERTED, RHOTIC, NASALS = "a", "r", ("m", "n")
"""The segments that the paper's repairs are made of."""


def training_candidates(winner: Candidate, inventory: Inventory) -> list[Candidate]:
    """The intended winner and then its competitors, as in the paper's (3)."""
    faithful = Candidate.faithful(winner.input)
    clipped = [_without_last(faithful), _without_last(winner)]
    return _distinct([winner, faithful, *clipped, *_voicing_changes(faithful, inventory)])


def prediction_candidates(form: Underlying, phonology: Phonology) -> list[Candidate]:
    """Candidates for an input whose winner is not known.

    The suffix's first consonant is kept, changed in voicing, nasalised, rhotacised or deleted,
    or the voicing changes of 2.4 apply. Each comes with and without a final vowel.
    """
    inventory, faithful = phonology.inventory, Candidate.faithful(form)
    candidates = [faithful, *_voicing_changes(faithful, inventory)]
    index, place = inventory.index, dimension("place", inventory)
    in_suffix = [n for n, owner in enumerate(form.owners) if owner > form.root]
    at = next((n for n in in_suffix if place[index[form.segments[n]]]), None)
    if at is not None:
        own = place[index[form.segments[at]]]
        nasal = min(NASALS, key=lambda symbol: abs(place[index[symbol]] - own))
        candidates += [_changed(faithful, {at: output}) for output in (nasal, RHOTIC, "")]
    with_vowel = [Candidate(form, (*c.steps, Step(0, INSERTED))) for c in candidates]
    return _distinct([*candidates, *with_vowel])


def _voicing_changes(faithful: Candidate, inventory: Inventory) -> list[Candidate]:
    """All obstruents voiced, all voiceless, and each one swapped alone."""
    twins, voice = voicing_twins(inventory), inventory.features["voice"]
    swaps = {n: twins[s] for n, s in enumerate(faithful.output) if s in twins}
    uniform = [
        {n: twin for n, twin in swaps.items() if voice[inventory.index[twin]] == value}
        for value in (1, -1)
    ]
    return [_changed(faithful, c) for c in (*uniform, *({n: t} for n, t in swaps.items()))]


@lru_cache(maxsize=8)
def voicing_twins(inventory: Inventory) -> dict[str, str]:
    """Each obstruent's counterpart of the other voicing, where the inventory has one."""
    voice, obstruent = inventory.features["voice"], inventory.features["sonorant"] == -1
    twins = (inventory.distances == 1) & (voice[:, None] != voice) & obstruent
    return {inventory.symbols[a]: inventory.symbols[b] for a, b in np.argwhere(twins).tolist()}


def _changed(faithful: Candidate, outputs: dict[int, str]) -> Candidate:
    steps = (Step(1, outputs[n]) if n in outputs else s for n, s in enumerate(faithful.steps))
    return Candidate(faithful.input, tuple(steps))


def _without_last(candidate: Candidate) -> Candidate:
    steps = list(candidate.steps)
    last = max(n for n, step in enumerate(steps) if step.output)
    steps[last : last + 1] = [Step(1, "")] * steps[last].consumed
    return Candidate(candidate.input, tuple(steps))


def _distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    first: dict[Form, Candidate] = {}
    for candidate in candidates:
        first.setdefault(candidate.output, candidate)
    return list(first.values())
