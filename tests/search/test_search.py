from functools import partial

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from oracles import all_candidates, least_sum, naive_marks, refinements, total_orders
from phonolearn.candidates.batches import Inputs, padded
from phonolearn.candidates.forms import Underlying
from phonolearn.constraints.constraint import Constraint
from phonolearn.grammar.gen import Gen
from phonolearn.grammar.phonology import Phonology
from phonolearn.search import exact
from phonolearn.search.contenders import MOST_OUTPUTS
from phonolearn.search.correspondence import correspondences
from phonolearn.search.possible import possible_outputs
from phonolearn.segments.inventory import Inventory
from phonosolver.family import Rankings, Weightings
from phonosolver.grammar import Ranking, Weights
from phonosolver.support import Support

DEFINITIONS = [
    *("*C#", "*#V", "*CC", "*VCV", "*V+V", "*C{+ #}", "*[+voice]", "*VV on V", "*#C on C"),
    *("*CC | VV", "Agree(voice) C", "Agree(high, low) on V", "*!V !V #"),
    *("Ident(voice)", "Ident(+voice)", "Ident(syllabic)", "Ident(height)", "Ident-Adj(height)"),
    *("Ident(voice) in root", "Ident(high) of V in affix", "Ident(voice) / _ V", "*Map(C, V)"),
    *("Max", "Max(V)", "Max at final", "Max in root at initial", "Max / + _"),
    *("Dep", "Dep(C)", "Dep in root", "Dep / C _ #", "Dep at initial"),
    *("Uniformity", "Uniformity in root", "Uniformity(V)", "Contiguity", "Contiguity in root"),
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


def enumerated(phonology, underlying):
    """Each distinct output with each of its violation vectors, by the naive GEN and counter."""
    candidates = all_candidates(phonology, underlying)
    marks = map(tuple, naive_marks(phonology, candidates).tolist())
    return set(zip((candidate.output for candidate in candidates), marks))


def costs_by_output(table, cost):
    least = {}
    for output, marks in table:
        least[output] = min(cost(marks), least.get(output, cost(marks)))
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

    costs = costs_by_output(enumerated(phonology, underlying), cost)
    found = {c.output for c in exact.optima(phonology, grammar, [underlying])[0]}
    assert found <= winners(costs)
    assert len(found) == min(len(winners(costs)), exact.MOST_TIES)
    ranked = exact.rivals(phonology, grammar, underlying, 6)
    assert list(map(cost, naive_marks(phonology, ranked).tolist())) == sorted(costs.values())[:6]
    assert len({candidate.output for candidate in ranked}) == len(ranked)


@settings(max_examples=150)
@given(cases(), st.lists(st.integers(0, 3), min_size=6, max_size=6))
def test_a_rankings_outputs_are_those_of_its_total_orders(case, levels):
    phonology, underlying = case
    strata = [tuple(c for c, at in zip(phonology.names, levels) if at == n) for n in range(4)]
    ranking = Ranking(tuple(filter(None, strata)))
    outputs, table = set(), enumerated(phonology, underlying)
    for order in refinements(ranking.strata):
        columns = [phonology.names.index(name) for name in order]
        costs = costs_by_output(table, lambda m, c=columns: [m[n] for n in c])
        outputs |= winners(costs)
    inputs = Inputs.of([underlying], phonology.inventory)
    attested = padded([min(outputs)], phonology.inventory)
    assert len(exact.errors(phonology, ranking, inputs, attested)) == (len(outputs) > 1)
    found = {candidate.output for candidate in exact.optima(phonology, ranking, [underlying])[0]}
    assert found <= outputs and len(found) == min(len(outputs), exact.MOST_TIES)


def test_a_compromise_within_a_stratum_is_no_output():
    # [td] has one mark of each ban. That is the least sum, but each order prefers [tt] or [dd].
    bans = {"A": "*d | dd | #dd", "B": "*t | tt | #tt"}
    constraints = tuple(map(Constraint, bans, bans.values()))
    phonology = Phonology(Inventory(("t", "d")), constraints, Gen(delete="", insert=""))
    (found,) = exact.optima(phonology, Ranking((("A", "B"),)), [Underlying((("t", "d"),))])
    assert sorted("".join(candidate.output) for candidate in found) == ["dd", "tt"]


@pytest.mark.parametrize("kind", [Weightings, Rankings])
@given(cases(), st.lists(st.lists(st.integers(-1, 2), min_size=6, max_size=6), max_size=2))
def test_a_familys_outputs_equal_enumeration(kind, case, demands):
    phonology, underlying = case
    width, exists = len(phonology.names), least_sum if kind is Weightings else total_orders
    rows = np.array([row[:width] for row in demands] + [[1] * width])
    assume(width < 6 and exists(rows))
    table = enumerated(phonology, underlying)
    vectors = np.array(sorted({marks for _, marks in table}))
    vectors = vectors[[(vectors <= own).all(axis=1).sum() == 1 for own in vectors]]
    winning = {
        tuple(own)
        for n, own in enumerate(vectors)
        if exists(np.vstack([rows, np.delete(vectors, n, axis=0) - own]))
    }
    expected = {output for output, marks in table if marks in winning}
    assume(len(expected) <= MOST_OUTPUTS)
    family = kind(Support.of(phonology.names, rows), ())
    start = family.witness(rows)
    (find,) = exact.contender_searches(phonology, start, [underlying], family.may_prefer)
    best_marks = partial(exact.best_marks, phonology, underlying)
    for reach in (1, 100):
        found = possible_outputs(contenders := find(reach), family, best_marks, 1000).outputs
        assert set(found) == expected if contenders.complete else set(found) <= expected
        for output, (candidate, witness) in found.items():
            assert (output, tuple(naive_marks(phonology, [candidate])[0].tolist())) in table
            assert (naive_marks(phonology, [candidate]) == best_marks(witness)).all()
            assert witness.prefers_winner(phonology.names, rows).all()
    assert contenders.complete


@given(cases(), st.data())
def test_correspondences_cover_every_unbounded_one(case, data):
    phonology, underlying = case
    candidates = all_candidates(phonology, underlying)
    output = candidates[data.draw(st.integers(0, len(candidates) - 1))].output
    same = [candidate for candidate in candidates if candidate.output == output]
    found = correspondences(phonology, underlying, output)
    assert set(found) <= set(same)
    kept = naive_marks(phonology, found)
    assert all(np.all(kept <= marks, axis=1).any() for marks in naive_marks(phonology, same))
    if not phonology.sees_boundaries:
        assert all(np.all(kept <= marks, axis=1).sum() == 1 for marks in kept)


def test_sparing_a_new_segment_never_outweighs_a_constraint():
    constraints = tuple(map(Constraint, ["*[-syllabic]", "Max"]))
    phonology = Phonology(Inventory(("a", "t")).hosting(["ʃ"]), constraints, Gen(insert=""))
    weights = Weights({"*[-syllabic]": 1, "Max": 9})
    (found,) = exact.optima(phonology, weights, [Underlying((("ʃ",) * 4,))])
    assert [candidate.output for candidate in found] == [("a",) * 4]
