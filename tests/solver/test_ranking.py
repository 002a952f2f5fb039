import numpy as np
from hypothesis import assume, given

from oracles import all_rows, problems, total_orders
from phonosolver import Demotion, Ordering, Ranking, RankingGraph, Support, skeletal_basis
from phonosolver.ranking.basis import dispensable
from phonosolver.ranking.biases import low_faithfulness


@given(problems())
def test_must_dominate_agrees_with_all_total_orders(problem):
    orders, graph = total_orders(all_rows(*problem)), RankingGraph(*problem)
    assert bool(orders) == (graph.conflict() is None)
    names = problem[0].constraints
    for a, higher in enumerate(names if orders else ()):
        for b, lower in enumerate(names):
            always = all(order.index(a) < order.index(b) for order in orders)
            assert graph.must_dominate(higher, lower) == always
            if reason := graph.because(higher, lower):
                enough = total_orders(all_rows(reason.support, reason.orderings))
                assert all(order.index(a) < order.index(b) for order in enough)


@given(problems(most_pairs=5))
def test_the_basis_admits_exactly_the_rankings_of_the_data_with_nothing_to_spare(problem):
    orders, names = total_orders(all_rows(*problem)), problem[0].constraints
    assume(orders)
    basis = skeletal_basis(RankingGraph(*problem))
    rows = [
        [(name in winners) - (name == loser) for name in names]
        for winners, losers, _ in basis
        for loser in losers
    ]
    rows = np.array(rows, int).reshape(-1, len(names))
    assert total_orders(rows) == orders
    assert all(total_orders(np.delete(rows, n, axis=0)) != orders for n in range(len(rows)))


@given(problems())
def test_a_constraint_is_dispensable_if_a_ranking_exists_without_it(problem):
    support, _ = problem
    assume(total_orders(support.differences))
    without = (np.delete(support.differences, n, axis=1) for n in range(len(support.constraints)))
    expected = [name for name, rows in zip(support.constraints, without) if total_orders(rows)]
    assert dispensable(RankingGraph(support)) == expected


def test_bcd_promotes_general_faithfulness_and_lfcd_specific():
    names = ["Ident", "Ident/_V", "*Asp"]
    violations = np.array([[0, 0, 1], [1, 1, 0], [0, 0, 0], [1, 0, 1]])
    support = Support.of(names, violations[1::2] - violations[::2], faithfulness=names[:2])
    assert Demotion("bcd").solve(support).grammar.strata[0] == ("Ident",)
    ranking = Demotion(low_faithfulness(violations)).solve(support).grammar
    assert ranking == Ranking((("Ident/_V",), ("*Asp",), ("Ident",)))


def test_a_fixed_ranking_promotes_only_the_faithfulness_that_stands_in_the_way():
    names = ["M", "Max", "MaxV", "Dep"]
    support = Support.of(names, [[-1, 1, 0, 0]], faithfulness=names[1:])
    ranking = Demotion("bcd").solve(support, [Ordering("MaxV", "Max")]).grammar
    assert str(ranking) == "MaxV ≫ Max ≫ M ≫ Dep"


def test_the_networkx_graph_has_a_node_for_each_condition():
    support = Support.of("ABCD", [[1, 0, 0, 0], [1, 2, -1, 0]])
    edges = RankingGraph(support, [Ordering("C", "D")]).graph.edges
    assert set(edges) == {("A", 1), ("B", 1), (1, "C"), ("C", "D")}


@given(problems())
def test_the_r_measure_counts_the_markedness_above_each_faithfulness_constraint(problem):
    ranking, faithful = Demotion("bcd").solve(*problem).grammar, problem[0].faithfulness
    assume(ranking)
    level = {name: n for n, stratum in enumerate(ranking.strata) for name in stratum}
    pairs = [(m, f) for m in level.keys() - faithful for f in faithful if level[m] < level[f]]
    assert ranking.r_measure(faithful) == len(pairs)


def test_bcd_places_the_smallest_set_that_frees_the_most_markedness():
    names = ["F1", "F2", "F3", "F4", "M1", "M2", "M3"]
    rows = [
        [1, 0, 0, 0, -1, 0, 0],
        [0, 1, 0, 0, 0, -1, 0],
        [0, 0, 1, 0, 0, 1, -1],
        [0, 0, 1, 1, -1, 0, 0],
    ]
    ranking = Demotion("bcd").solve(Support.of(names, rows, faithfulness=names[:4])).grammar
    assert str(ranking) == "F2 ≫ M2 ≫ M3 ≫ F1, F3 ≫ M1 ≫ F4"


def test_bcd_says_when_there_are_too_many_sets_to_compare():
    # Nine of the eighteen are needed together, one from each of nine pairs.
    names = [*(f"F{n}" for n in range(18)), "M"]
    rows = np.column_stack([np.repeat(np.eye(9, dtype=int), 2, axis=1), -np.ones(9, int)])
    solution = Demotion("bcd").solve(Support.of(names, rows, faithfulness=names[:-1]))
    assert [len(stratum) for stratum in solution.grammar.strata] == [9, 1, 9]
    assert "too many sets" in solution.notes[0]


def test_lfcd_places_the_faithfulness_with_fewest_helpers():
    names = ["F1", "F2", "F3", "M"]
    violations = np.array([[0, 0, 0, 1], [1, 1, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0], [0, 0, 0, 1], [0, 1, 1, 0], [0, 0, 0, 0], [1, 0, 0, 0]])  # fmt: skip
    support = Support.of(names, violations[1::2] - violations[::2], faithfulness=names[:3])
    assert Demotion(low_faithfulness(violations)).solve(support).grammar.strata[0] == ("F3",)
