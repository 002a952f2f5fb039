from itertools import islice

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from oracles import all_candidates, refinements
from phonolearn.phonology import search
from phonolearn.phonology.batches import Inputs, padded
from phonolearn.phonology.candidates import Underlying
from phonolearn.phonology.constraints import Constraint
from phonolearn.phonology.correspondence import correspondences
from phonolearn.phonology.gen import Gen
from phonolearn.phonology.inventory import Inventory
from phonolearn.phonology.system import Phonology
from phonosolver.grammar import Ranking, Weights

DEFINITIONS = [
    *("*C#", "*#V", "*CC", "*VCV", "*V+V", "*C{+ #}", "*[+voice]", "*VV on V", "*#C on C"),
    *("*CC | VV", "Agree(voice) C", "Agree(high, low) on V", "*!V !V #"),
    *("Ident(voice)", "Ident(+voice)", "Ident(syllabic)", "Ident(height)", "Ident-Adj(height)"),
    *("Ident(voice) in root", "Ident(high) of V in affix", "Ident(voice) / _ V", "*Map(C, V)"),
    *("Max", "Max(V)", "Max at final", "Max in root at initial", "Max / + _"),
    *("Dep", "Dep(C)", "Dep in root", "Dep / C _ #", "Dep at initial"),
    *("Uniformity", "Uniformity in root", "Contiguity", "Contiguity in root"),
]


@st.composite
def cases(draw):
    symbols = ("a", "t", draw(st.sampled_from(["d", "i", "e"])))
    operation = st.sampled_from(["[]", "", "V", "C"])
    insertions = draw(st.sampled_from([1, 1, 2]))
    gen = Gen(
        *(draw(operation) for _ in range(4)),
        features=draw(st.sampled_from([(), (), ("voice",)])),
        conserve=draw(st.sampled_from([(), ("front",)])),
        insertions=insertions,
    )
    names = draw(st.lists(st.sampled_from(DEFINITIONS), min_size=2, max_size=6, unique=True))
    phonology = Phonology(Inventory(symbols), tuple(map(Constraint, names)), gen)
    length = 3 if gen.run < 2 else 1 if gen.insert == "[]" else 2
    form = tuple(draw(st.lists(st.sampled_from(symbols), min_size=1, max_size=length)))
    cut = draw(st.integers(0, len(form)))
    return phonology, Underlying((form[:cut], form[cut:]), draw(st.integers(0, 1)))


def costs_by_output(phonology, underlying, cost):
    candidates = all_candidates(phonology, underlying)
    least = {}
    for candidate, marks in zip(candidates, phonology.violations(candidates).tolist()):
        least[candidate.output] = min(cost(marks), least.get(candidate.output, cost(marks)))
    return least


def winners(costs):
    lowest = min(costs.values())
    return {output for output, cost in costs.items() if cost == lowest}


@settings(max_examples=200)
@given(cases(), st.lists(st.integers(1, 5), min_size=6, max_size=6), st.sampled_from([1, 10**20]))
def test_search_under_weights_equals_enumeration(case, numbers, scale):
    phonology, underlying = case
    grammar = Weights({name: n * scale for name, n in zip(phonology.names, numbers)})

    def cost(marks):
        return sum(n * mark for n, mark in zip(numbers, marks))

    costs = costs_by_output(phonology, underlying, cost)
    found = {c.output for c in search.optima(phonology, grammar, [underlying])[0]}
    assert found <= winners(costs)
    assert len(found) == min(len(winners(costs)), search.MOST_TIES)
    ranked = search.rivals(phonology, grammar, underlying, 6)
    assert list(map(cost, phonology.violations(ranked).tolist())) == sorted(costs.values())[:6]
    assert len({candidate.output for candidate in ranked}) == len(ranked)


@settings(max_examples=150)
@given(cases(), st.lists(st.integers(0, 3), min_size=6, max_size=6))
def test_a_form_that_passes_wins_under_every_refinement(case, levels):
    phonology, underlying = case
    strata = [tuple(c for c, at in zip(phonology.names, levels) if at == n) for n in range(4)]
    ranking = Ranking(tuple(filter(None, strata)))
    outputs = set()
    for order in islice(refinements(ranking.strata), 24):
        columns = [phonology.names.index(name) for name in order]
        costs = costs_by_output(phonology, underlying, lambda m, c=columns: [m[n] for n in c])
        outputs |= winners(costs)
    inputs = Inputs.of([underlying], phonology.inventory)
    attested = padded([min(outputs)], phonology.inventory)
    assert len(search.errors(phonology, ranking, inputs, attested)) == (len(outputs) > 1)


@given(cases(), st.data())
def test_correspondences_cover_every_unbounded_one(case, data):
    phonology, underlying = case
    candidates = all_candidates(phonology, underlying)
    output = candidates[data.draw(st.integers(0, len(candidates) - 1))].output
    same = [candidate for candidate in candidates if candidate.output == output]
    found = correspondences(phonology, underlying, output)
    assert set(found) <= set(same)
    kept = phonology.violations(found)
    assert all(np.all(kept <= marks, axis=1).any() for marks in phonology.violations(same))
