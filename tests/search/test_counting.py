"""Every kind of constraint, with every clause, against the naive counter."""

import random
from itertools import product

import numpy as np
import pytest

from oracles import naive_marks, step
from phonolearn.candidates.batches import Candidates, Inputs
from phonolearn.candidates.forms import Candidate, Underlying
from phonolearn.constraints.constraint import Constraint
from phonolearn.grammar.gen import Gen
from phonolearn.grammar.phonology import Phonology
from phonolearn.search.prices import Prices, contexts_of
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
OTHERS += ["Linearity", "Linearity(V)"]
DOMAINS = ["", " in root", " in affix"]
POSITIONS = ["", " at initial", " at medial", " at final", " at first syllable"]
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
        steps += [step(0, segment()) for _ in range(chance.choice([0, 0, 0, 1, 2]))]
        if not left:
            return Candidate(form, tuple(steps))
        options = [
            step(1, left[0]),
            step(1, segment()),
            step(1, ""),
            step(len(left[:2]), segment()),
            step(len(left[:2]), "".join(chance.choice([s, segment()]) for s in left[1::-1])),
        ]
        steps.append(chance.choice(options))
        del left[: steps[-1].operation.consumes]


CANDIDATES = [random_candidate(random.Random(seed)) for seed in range(150)]


def marks_by_steps(phonology, candidates):
    """Faithfulness as the search adds it up, with a digit of the weights for each constraint."""
    inventory, columns = phonology.inventory, range(len(phonology.names))
    prices = Prices(phonology, np.array([100**n for n in columns], object))
    contexts = contexts_of(phonology, Inputs.of([c.input for c in candidates], inventory))
    costs = {
        operation: prices(operation, own)[which] for operation, (own, which) in contexts.items()
    }
    for word, candidate in enumerate(candidates):
        total = 0
        for (at, _, _), (operation, output) in zip(candidate.maps(), candidate.steps):
            results = [inventory.index[segment] for segment in output] or [0]
            total += sum(costs[operation][word, at, n, s] for n, s in enumerate(results))
        yield [total // 100**n % 100 for n in columns]


def compare(definitions):
    phonology = Phonology(
        INVENTORY, tuple(map(Constraint, definitions)), Gen().applying(coalesce="[]", swap="[]")
    )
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
    assert list(arrays) == CANDIDATES


def test_a_more_general_constraint_has_all_the_marks_of_the_specific_one():
    places = list(product(DOMAINS, POSITIONS, ["", " / V _", " / {V #} _"]))
    heads = ["Max", "Max(V)", "Dep", "Ident(high)", "Ident(high, low)", "Linearity", "Linearity(V)"]
    phonology, marks = compare([head + "".join(place) for head in heads for place in places])
    general = np.array(list(map(phonology.no_support.more_general, range(marks.shape[1]))))
    assert all((marks[:, n] <= marks[:, wider].T).all() for n, wider in enumerate(general))
    wider = np.array(phonology.names)[general[phonology.names.index("Max(V) in root")]]
    assert wider.tolist() == ["Max", "Max in root", "Max(V)"]
