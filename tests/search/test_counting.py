"""Every kind of constraint, with every clause, against the naive counter."""

import random
from itertools import product

import pytest

from oracles import naive_marks
from phonolearn.candidates.batches import Candidates, Inputs
from phonolearn.candidates.forms import Candidate, Step, Underlying
from phonolearn.constraints.constraint import Constraint
from phonolearn.grammar.gen import Gen
from phonolearn.grammar.phonology import Phonology
from phonolearn.search.arcs import steps_of
from phonolearn.segments.inventory import Inventory

INVENTORY = Inventory(tuple("aeiutdsnpkʃh"))
MARKEDNESS = [
    *("*CC#", "*#V", "*a", "*ai | au", "*[]", "*[-sonorant +voice]{C #}", "*!V !{t d}", "*V+V"),
    *("*C{+ #}", "*+[]+", "*##", "*[-voice][-voice] on C", "*#V on V", "*V+V on V", "*CVC | CC"),
    *("Agree(voice) [-sonorant]", "Agree(place) [+nasal] C", "Agree(back, round) on V"),
    *("Agree(height) V", "Agree(anterior)", "Agree(voice) on C", "Agree(high) [] [+round] on V"),
]
CHANGES = [
    *("Ident(voice)", "Ident(place)", "Ident(high, low)", "Ident(+voice)", "Ident(-syllabic)"),
    *("Ident(anterior)", "Ident-Adj(height)", "Ident-Adj(place)", "*Map(C, V)", "*Map([], {t a})"),
]
OTHERS = ["Max", "Max(V)", "Dep", "Dep({a t})", "Uniformity", "Uniformity(C)"]
DOMAINS = ["", " in root", " in affix"]
POSITIONS = ["", " at initial", " at medial", " at final"]
ENVIRONMENTS = ["", " / V _", " / _ C", " / # _", " / _ #", " / + _", " / _ +", " / {C #} _ {V +}"]


def random_candidate(chance):
    def segment():
        return chance.choice(INVENTORY.symbols)

    lengths = [chance.choice([0, 1, 1, 2, 3]) for _ in range(chance.randint(1, 4))]
    morphemes = tuple(
        tuple(segment() for _ in range(n)) for n in (lengths if any(lengths) else [1])
    )
    form = Underlying(morphemes, chance.randrange(len(morphemes)))
    steps, left = [], list(form.segments)
    while True:
        steps += [Step(0, segment()) for _ in range(chance.choice([0, 0, 0, 1, 2]))]
        if not left:
            return Candidate(form, tuple(steps))
        options = [
            Step(1, left[0]),
            Step(1, segment()),
            Step(1, ""),
            Step(len(left[:2]), segment()),
        ]
        steps.append(chance.choice(options))
        del left[: steps[-1].consumed]


CANDIDATES = [random_candidate(random.Random(seed)) for seed in range(120)]


def marks_by_steps(phonology, candidates):
    """Faithfulness as the search for contenders adds it up."""
    steps, index = steps_of(phonology), phonology.inventory.index | {"": -1}
    contexts = steps.contexts(Inputs.of([c.input for c in candidates], phonology.inventory))
    for candidate, own in zip(candidates, contexts):
        total = 0
        for (at, _, _), (consumed, output) in zip(candidate.maps(), candidate.steps):
            results, marks = steps.choices(own[at][consumed])
            total += marks[results.tolist().index(index[output])]
        yield total.tolist()


def compare(definitions):
    phonology = Phonology(INVENTORY, tuple(map(Constraint, definitions)), Gen(coalesce="[]"))
    expected = naive_marks(phonology, CANDIDATES)
    counted = phonology.violations(CANDIDATES)
    assert [d for d, same in zip(definitions, (counted == expected).all(axis=0)) if not same] == []
    return phonology, expected


def test_markedness():
    assert compare(MARKEDNESS)[1].any(axis=0).all()


@pytest.mark.parametrize("head", [*CHANGES, *OTHERS, "Contiguity"])
def test_faithfulness(head):
    classes = ["", " of V", " of !{a t}"]
    classes += [" to [-sonorant]", " of C to !t"] if head in CHANGES else []
    places = product(DOMAINS, POSITIONS[: 1 if head == "Contiguity" else None], ENVIRONMENTS)
    # Each combination of places is tried, and the classes take turns.
    definitions = [head + classes[n % len(classes)] + "".join(p) for n, p in enumerate(places)]
    phonology, expected = compare(definitions)
    assert expected[:, 0].any()
    assert list(marks_by_steps(phonology, CANDIDATES)) == expected.tolist()


def test_candidates_come_back_from_their_arrays():
    arrays = Candidates.of(CANDIDATES, INVENTORY)
    assert [arrays[n] for n in range(len(arrays))] == CANDIDATES
