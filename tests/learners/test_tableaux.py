from itertools import product
from math import log

import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import brentq

import phonolearn
from oracles import least_sum, tableaux, total_orders
from phonosolver.orderings import ordering_rows


def table(rows, names="AB"):
    """Tableaux from (input, output, frequency, violations)."""
    marks = {(form, output): counts for form, output, _, counts in rows}
    functions = {name: lambda i, o, n=n: marks[i, o][n] for n, name in enumerate(names)}
    candidates = {form: {o: f for i, o, f, _ in rows if i == form} for form, *_ in rows}
    return phonolearn.tabulate(functions, candidates)


@pytest.mark.parametrize("theory", ["ot", "hg"])
@given(tableaux())
def test_typology_equals_brute_force(theory, given_tableaux):
    t, expected = given_tableaux, set()
    for winners in product(*map(t.candidates, range(len(t.inputs)))):
        rows = t.violations - t.violations[np.array(winners)[t.owners]]
        rows = np.vstack([rows[rows.any(axis=1)], ordering_rows(t.constraints, t.orderings)])
        if not len(rows) or (total_orders(rows) if theory == "ot" else least_sum(rows)):
            expected.add(t.violations[list(winners)].tobytes())
    found = [t.violations[w].tobytes() for w in phonolearn.typology(t, theory=theory).winners]
    assert sorted(found) == sorted(expected)


GANG = [("x", "a", 1, (0, 1)), ("x", "b", 0, (1, 0)), ("y", "c", 1, (1, 0)), ("y", "d", 0, (0, 2))]


def test_a_gang_effect_has_weights_but_no_ranking():
    ranked, weighed = phonolearn.rank(table(GANG)), phonolearn.weigh(table(GANG))
    assert (ranked.status, weighed.weights) == ("inconsistent", {"A": 3, "B": 2})
    assert "but weights do" in str(ranked)
    assert "2×B gang up (4) on A (3)" in str(weighed)
    only = phonolearn.to_json(phonolearn.typology(table(GANG), theory="hg"))["only_hg"]
    assert only == [{"x": "a", "y": "c"}]


def test_a_typology_stops_at_its_limit_and_says_so():
    short = phonolearn.typology(table(GANG), limit=1)
    assert (len(short.languages), short.complete, len(list(short))) == (1, False, 2)
    assert "there are more" in short.notes[0]


def test_least_whole_numbers_are_not_the_least_sum_rounded():
    halves = table([("x", "a", 1, (0, 2)), ("x", "b", 0, (2, 0))])
    assert phonolearn.weigh(halves).weights == {"A": 1.5, "B": 1}
    assert phonolearn.weigh(halves, whole=True).weights == {"A": 2, "B": 1}


def test_nothing_is_decided_quietly():
    rows = [("x", "a", 3, (0, 1)), ("x", "b", 1, (1, 0)), ("y", "c", 0, (1, 0))]
    notes = phonolearn.rank(table(rows)).notes
    assert "no winner were left out (1 of 2): y" in notes[0]
    assert "x (a ~ b)" in notes[1] and "maxent" in notes[1]
    assert phonolearn.weigh(table([("x", "a", 1, (0, 1)), ("x", "b", 1, (1, 0))])).weights is None
    alike = phonolearn.rank(table([("x", "a", 1, (0, 1)), ("x", "b", 0, (0, 1))]))
    assert alike.status == "inconsistent" and "[a] over [b]" in alike.notes[0]


@pytest.mark.parametrize("algorithm", ["rcd", "bcd", "lfcd"])
def test_fixed_rankings_bind_every_algorithm(algorithm):
    result = phonolearn.rank(table(GANG[:2]), algorithm=algorithm, orderings=["B > A"])
    assert phonolearn.to_json(result)["orderings"] == [{"higher": "B", "lower": "A"}]


THREE_TO_ONE = [
    ("x", "a", 30, (0, 0)),
    ("x", "b", 10, (1, 0)),
    ("y", "c", 10, (0, 0)),
    ("y", "d", 10, (0, 1)),
]


def test_maxent_finds_the_log_odds():
    found = phonolearn.weigh(table(THREE_TO_ONE), maxent=True)
    assert found.weights == pytest.approx({"A": log(3), "B": 0}, abs=1e-4)
    assert found.log_likelihood == pytest.approx(30 * log(0.75) + 10 * log(0.25) + 20 * log(0.5))


def test_a_gaussian_prior_balances_the_gradient():
    weight = phonolearn.weigh(table(THREE_TO_ONE), maxent=True, mu=2, sigma=0.5).weights["A"]
    assert 40 / (1 + np.exp(weight)) - 10 == pytest.approx((weight - 2) / 0.25, abs=1e-3)


def test_a_hard_ordering_pools_the_data_and_a_soft_one_yields():
    hard = phonolearn.weigh(table(THREE_TO_ONE), maxent=True, orderings=["B > A"])
    assert hard.weights == pytest.approx({"A": log(2), "B": log(2)}, abs=1e-4)
    soft = phonolearn.weigh(table(THREE_TO_ONE), maxent=True, orderings=["B > A"], softness=1)
    assert 0 < soft.weights["B"] < soft.weights["A"] < log(3)


@pytest.mark.parametrize("orderings", [[], ["B > A"]])
def test_maxent_is_exact_where_the_likelihood_is_almost_flat(orderings):
    # Only the wide prior holds B back, and thousands of other tokens dwarf its effect.
    rows = [("x", "a", 30000, (0, 0)), ("x", "b", 10000, (1, 0))]
    rows += [("y", "c", 5, (0, 0)), ("y", "d", 0, (0, 1))]
    found = phonolearn.weigh(table(rows), maxent=True, orderings=orderings)
    expected = brentq(lambda w: 5 / (1 + np.exp(w)) - w / 1000**2, 0, 50, xtol=1e-12)
    assert found.weights == pytest.approx({"A": log(3), "B": expected}, abs=1e-5)
    assert not found.notes


def test_maxent_shares_a_weight_equally_between_twin_constraints():
    rows = [("x", "a", 3e6, (0, 0)), ("x", "b", 1e6, (1, 1))]
    found = phonolearn.weigh(table(rows), maxent=True, mu={"A": 0.5})
    assert found.weights == pytest.approx(
        {"A": log(3) / 2 + 0.25, "B": log(3) / 2 - 0.25}, abs=1e-3
    )


def test_maxent_keeps_to_hard_orderings_where_the_counts_are_very_uneven():
    for seed in range(150):
        random = np.random.default_rng(seed)
        counts = random.choice([0, 1e3, 1e5], 9) + np.eye(9)[0]
        rows = [(n // 3, n, counts[n], random.choice([0, 1, 2, 5], 7)) for n in range(9)]
        pairs = [sorted(random.choice(list("ABCDEFG"), 2, replace=False)) for _ in range(8)]
        found = phonolearn.weigh(
            table(rows, "ABCDEFG"), maxent=True, orderings=map(" > ".join, pairs)
        )
        assert found.converged and all(found.weights[a] > found.weights[b] - 1e-6 for a, b in pairs)
