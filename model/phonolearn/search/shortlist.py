"""Driscoll's GEN (section 2.4), and the test-time GEN that table (6) implies."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import compress

from phonolearn.candidates.forms import Candidate, Step, Underlying, edit
from phonolearn.candidates.operations import DELETE
from phonolearn.constraints.classes import dimension
from phonolearn.grammar.phonology import Phonology
from phonolearn.search.contenders import Contenders, Search
from phonolearn.segments.inventory import Form, Inventory
from phonolearn.segments.natural import voicing_twins
from phonosolver.arrays import Ints, margins, unbounded
from phonosolver.grammar import Grammar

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
    with_vowel = [Candidate(form, (*c.steps, edit("", INSERTED))) for c in candidates]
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


def _changed(faithful: Candidate, outputs: dict[int, str]) -> Candidate:
    segments = faithful.input.segments
    return Candidate.making(faithful.input, [(n, edit(segments[n], s)) for n, s in outputs.items()])


def _without_last(candidate: Candidate) -> Candidate:
    steps = list(candidate.steps)
    last = max(n for n, step in enumerate(steps) if step.output)
    steps[last : last + 1] = [Step(DELETE, ())] * steps[last].operation.consumes
    return Candidate(candidate.input, tuple(steps))


def _distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    first: dict[Form, Candidate] = {}
    for candidate in candidates:
        first.setdefault(candidate.output, candidate)
    return list(first.values())


def optima(
    phonology: Phonology, grammar: Grammar, forms: Sequence[Underlying]
) -> list[list[Candidate]]:
    """Each input's best outputs."""
    ranked = [_ranked(phonology, grammar, form) for form in forms]
    return [[c for cost, c in found if cost == found[0][0]] for found in ranked]


def rivals(phonology: Phonology, grammar: Grammar, form: Underlying, n: int) -> list[Candidate]:
    """An input's `n` best outputs."""
    return [candidate for _, candidate in _ranked(phonology, grammar, form)[:n]]


def best_marks(phonology: Phonology, form: Underlying, grammar: Grammar) -> Ints:
    """The violations of an input's best candidate."""
    return phonology.violations(rivals(phonology, grammar, form, 1)).ravel()


def contender_searches(
    phonology: Phonology,
    grammar: Grammar,
    forms: Sequence[Underlying],
    may_prefer: Callable[[Ints], bool],
) -> list[Search]:
    """For each input, a search that gives its candidates which no other bounds."""

    def search(form: Underlying, reach: int) -> Contenders:
        candidates = [candidate for _, candidate in _ranked(phonology, grammar, form)]
        marks = phonology.violations(candidates)
        kept = marks[sorted(unbounded(marks))]
        return Contenders(
            kept, lambda n: list(compress(candidates, (marks == kept[n]).all(axis=1)))
        )

    return [partial(search, form) for form in forms]


def _ranked(
    phonology: Phonology, grammar: Grammar, form: Underlying
) -> list[tuple[int, Candidate]]:
    marks = phonology.violations(candidates := prediction_candidates(form, phonology))
    weights = next(grammar.evaluations(phonology.names, marks.max(axis=0).tolist())).weights
    return sorted(zip(margins(marks, weights).tolist(), candidates), key=lambda pair: pair[0])
