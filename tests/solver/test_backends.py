"""One conformance suite for every backend."""

from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given

from oracles import all_rows, least_sum, problems, refinements, total_orders
from phonosolver.backend import BACKENDS, Point, Status, get_backend
from phonosolver.errors import PhonoError
from phonosolver.grammar import Ranking
from phonosolver.orderings import Ordering, top_down
from phonosolver.support import Support
from phonosolver.weights import glop
from phonosolver.weights.inequalities import least_weights
from phonosolver.weights.lp import LinearProgram
from phonosolver.weights.sampler import Sampler
from phonosolver.weights.simplex import exact_minimum
from phonosolver.weights.walk import typical_weights

every_backend = pytest.mark.parametrize("name", BACKENDS)


def program(rows):
    """The program for the weights less 1."""
    return np.ones(rows.shape[1], int), rows, 1 - rows.sum(axis=1)


def feasible(name, rows):
    return bool(total_orders(rows)) if name.endswith("cd") else least_sum(rows) is not None


@every_backend
@pytest.mark.parametrize("point", Point)
@given(problems())
def test_answers_are_right(name, point, problem):
    support, orderings = problem
    rows, names = all_rows(support, orderings), support.constraints
    solution = get_backend(name).solve(support, orderings, point=point)
    if isinstance(solution.grammar, Ranking):
        fitting = set(total_orders(rows))
        for order in refinements(solution.grammar.strata):
            assert tuple(map(names.index, order)) in fitting
    elif solution.grammar is not None:
        weights = [solution.grammar[c] for c in names]
        assert min(weights) > 0
        assert all(sum(w * d for w, d in zip(weights, row)) > 0 for row in rows.tolist())
    elif name == "sampler":
        assert solution.status == Status.GAVE_UP
    else:
        clash = all_rows(solution.conflict.support, solution.conflict.orderings)
        assert not feasible(name, clash)
        assert all(feasible(name, np.delete(clash, n, axis=0)) for n in range(len(clash)))


@every_backend
def test_the_same_call_gives_the_same_grammar(name):
    support = Support.of("ABC", [[1, -1, 0]])
    first, second = (get_backend(name).solve(support, point=Point.TYPICAL, seed=3) for _ in "12")
    assert first.grammar == second.grammar


@every_backend
def test_a_cycle_is_named(name):
    with pytest.raises(PhonoError, match=r"cycle: (A > B > A|B > A > B)"):
        get_backend(name).solve(Support.of("AB"), [Ordering("A", "B"), Ordering("B", "A")])


@every_backend
def test_a_pair_that_nothing_decides_has_no_grammar(name):
    assert get_backend(name).solve(Support.of("AB", [[0, 0]])).grammar is None


@given(problems())
def test_the_lp_solves_whatever_the_sampler_or_demotion_solves(problem):
    if Sampler(2000).solve(*problem).grammar or get_backend("rcd").solve(*problem).grammar:
        assert LinearProgram().solve(*problem).status == Status.SOLVED


@given(problems())
def test_both_simplex_methods_find_the_least_sum(problem):
    rows = all_rows(*problem)
    exact, expected = exact_minimum(*program(rows)), least_sum(rows)
    if expected is None:
        assert least_sum(rows[list(exact)]) is None
    else:
        assert float(sum(exact)) + len(exact) == pytest.approx(expected)
        assert sum(LinearProgram().solve(*problem).grammar.values()) == sum(exact) + len(exact)


def random_rows(seed, height, width):
    """Rows that some weights satisfy."""
    random = np.random.default_rng(seed)
    rows = random.integers(-2, 3, (height, width))
    return rows * np.where(rows @ random.uniform(1, 9, width) > 0, 1, -1)[:, None]


@pytest.mark.parametrize("seed", range(4))
def test_a_vertex_that_no_rounding_finds_is_exact_and_least(seed):
    rows = random_rows(seed, 500, 30)
    weights = least_weights(rows)
    assert max(weight.denominator for weight in weights) > 10**6
    assert min(rows.astype(object) @ weights) == 1 <= min(weights)
    assert float(sum(weights)) == pytest.approx(least_sum(rows))


@pytest.mark.parametrize("seed", range(12))
def test_the_exact_simplex_method_mends_a_wrong_start(seed):
    rows = random_rows(seed, 25, 7)
    costs, _, at_least = program(rows)
    too_few_rows = glop.minimize(costs, rows[:12], at_least[:12])
    for start in (
        too_few_rows._replace(duals=np.pad(too_few_rows.duals, (0, 13))),
        glop.minimize(np.arange(7) ** 3, rows, at_least),
    ):
        exact = exact_minimum(costs, rows, at_least, start)
        assert float(sum(exact)) + 7 == pytest.approx(least_sum(rows))


def test_a_large_conflict_is_irreducible():
    rows = np.random.default_rng(0).integers(-2, 3, (90, 25))
    conflict = LinearProgram().solve(Support.of([f"c{n}" for n in range(25)], rows)).conflict
    clash = conflict.support.differences
    assert len(clash) > 3 and least_sum(clash) is None
    assert all(least_sum(np.delete(clash, n, axis=0)) for n in range(len(clash)))


@given(problems(most_constraints=3))
def test_whole_weights_are_the_least(problem):
    rows, weights = all_rows(*problem), LinearProgram().solve(*problem, point=Point.WHOLE).grammar
    assume(weights)
    total = sum(weights.values())
    lighter = (w for w in product(range(1, int(total)), repeat=len(weights)) if sum(w) < total)
    assert all(weight.denominator == 1 for weight in weights.values())
    assert not any((rows @ w > 0).all() for w in lighter)


def test_whole_weights_that_may_not_be_the_least_say_so():
    rows = 2 * np.eye(19, 20, dtype=int) - 9 * np.eye(19, 20, 1, dtype=int)
    support = Support.of([f"c{n}" for n in range(20)], rows)
    assert "too large for the least" in LinearProgram().solve(support, point=Point.WHOLE).notes[0]


@pytest.mark.parametrize("point", Point)
def test_a_chain_that_needs_huge_weights_is_solved(point):
    rows = np.eye(29, 30, dtype=int) - 10 * np.eye(29, 30, 1, dtype=int)
    support = Support.of([f"c{n}" for n in range(30)], rows)
    weights = LinearProgram().solve(support, point=point).grammar
    assert all(weights[f"c{n}"] > 10 * weights[f"c{n + 1}"] > 0 for n in range(29))


def test_the_walk_ends_where_the_samplers_draws_do():
    support = Support.of("ABCD", [[1, -1, -1, 0]])
    orderings = [Ordering("B", "D"), Ordering("C", "D")]
    start = all_rows(support, orderings), np.array([5, 2, 2, 1]), top_down("ABCD", orderings)
    walked = [typical_weights(*start, seed) for seed in range(400)]
    drawn = [Sampler().solve(support, orderings, seed=n).grammar.values() for n in range(400)]
    assert np.mean(walked, axis=0) == pytest.approx(np.array(list(map(list, drawn)), float).mean(axis=0), abs=0.2)  # fmt: skip


def test_a_restrictive_point_puts_idle_markedness_above_all_faithfulness():
    support = Support.of(["*X", "Max", "Dep"], [[0, 1, -1]], faithfulness=["Max", "Dep"])
    weights = LinearProgram().solve(support, point=Point.RESTRICTIVE).grammar
    assert weights.numbers() == {"*X": 100, "Max": 10, "Dep": 1}


def test_a_stratum_rises_as_far_as_its_pairs_need():
    support = Support.of(["*X", "Max"], [[1, -25]], faithfulness=["Max"])
    assert LinearProgram().solve(support, point=Point.RESTRICTIVE).grammar == {"*X": 100, "Max": 1}
