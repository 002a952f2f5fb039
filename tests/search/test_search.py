from functools import partial

import numpy as np
import pytest
from hypothesis import assume, given, settings, strategies as st

from oracles import all_candidates, cases, least_sum, naive_marks, refinements, step, total_orders
from phonolearn.candidates.batches import Candidates, Inputs, padded
from phonolearn.candidates.forms import Candidate, Datum, Underlying
from phonolearn.constraints.constraint import Constraint
from phonolearn.grammar.gen import Gen
from phonolearn.grammar.phonology import Phonology
from phonolearn.search import exact
from phonolearn.search.contenders import MOST_OUTPUTS, correspondences
from phonolearn.search.correspondence import likeliest
from phonolearn.search.neighbours import neighbours
from phonolearn.search.possible import possible_outputs
from phonolearn.segments.inventory import Inventory
from phonosolver.family import Rankings, Weightings
from phonosolver.grammar import Ranking, Weights
from phonosolver.support import Support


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
    phonology = Phonology(Inventory(("t", "d")), constraints, Gen({"change": "[]"}))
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
    (first,) = likeliest(phonology, [Datum(underlying, output)])
    found = correspondences(phonology, first)
    ways = [way for n in range(len(found.marks)) for way in found.outputs(n)]
    assert {first, *ways} <= set(same) and (naive_marks(phonology, ways) == found.marks).all()
    assert all(np.all(found.marks <= own, axis=1).any() for own in naive_marks(phonology, same))
    assert all(np.all(found.marks <= own, axis=1).sum() == 1 for own in found.marks)


@given(cases(), st.lists(st.lists(st.sampled_from("at"), max_size=4), min_size=1, max_size=4))
def test_the_likeliest_correspondence_is_the_smallest_if_gen_has_any(case, outputs):
    phonology, underlying = case
    index, distances = phonology.inventory.index, phonology.inventory.distances

    def size(candidate):
        total = 0
        for _, source, result in candidate.maps():
            each = [distances[index[a], index[b]] for a, b in zip(source, result[::-1] * 2)]
            if (len(source), len(result)) == (2, 1):
                each = [min(each) - 0.5 if min(each) else max(each)]
            total += sum(each) + (0 if len(source) == len(result) == 1 else 4)
        return total

    candidates, data = (
        all_candidates(phonology, underlying),
        [Datum(underlying, tuple(o)) for o in outputs],
    )
    for datum, found in zip(data, likeliest(phonology, data)):
        same = [candidate for candidate in candidates if candidate.datum == datum]
        assert (found in same and size(found) == min(map(size, same))) if same else found is None


@given(cases(), st.data())
def test_neighbours_are_candidates_with_other_outputs(case, data):
    phonology, underlying = case
    candidates = all_candidates(phonology, underlying)
    winners = [candidates[data.draw(st.integers(0, len(candidates) - 1))] for _ in range(2)]
    near, parents = neighbours(Candidates.of(winners, phonology.inventory), phonology.moves, 1000)
    assert set(near) <= set(candidates)
    assert (
        phonology.violations(near)
        == naive_marks(phonology, near).reshape(len(near), len(phonology.names))
    ).all()
    if all(len(step.output) < 2 and step.operation.consumes < 2 for step in winners[0].steps):
        # Whatever GEN makes by another fate for just one segment is among them.
        own, plain = (
            winners[0].steps,
            (c for c in candidates if len(c.steps) == len(winners[0].steps)),
        )
        for other in plain:
            unlike = [(a, b) for a, b in zip(own, other.steps) if a != b]
            if len(unlike) == 1 and all(step.operation.consumes == 1 for step in unlike[0]):
                assert other in near
    unswapped = [all(len(step.output) < 2 for step in winner.steps) for winner in winners]
    assert all(c.output != winners[n].output for c, n in zip(near, parents) if unswapped[n])


def test_sparing_a_new_segment_never_outweighs_a_constraint():
    constraints = tuple(map(Constraint, ["*[-syllabic]", "Max"]))
    phonology = Phonology(
        Inventory(("a", "t")).hosting(["ʃ"]), constraints, Gen().applying(insert="")
    )
    weights = Weights({"*[-syllabic]": 1, "Max": 9})
    (found,) = exact.optima(phonology, weights, [Underlying((("ʃ",) * 4,))])
    assert [candidate.output for candidate in found] == [("a",) * 4]


def test_the_neighbours_of_a_fusion_with_an_insertion():
    phonology = Phonology(Inventory(("a", "t")), gen=Gen(insertions=1).applying(coalesce="[]"))
    winner = Candidate(Underlying((("a", "t"),)), (step(2, "a"), step(0, "t")))
    near, _ = neighbours(Candidates.of([winner], phonology.inventory), phonology.moves, 100)
    assert ["".join(c.output) for c in near] == ["aat", "tat", "att", "ttt", "tt", "aa", "a"]
