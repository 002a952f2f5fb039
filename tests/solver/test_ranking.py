from dataclasses import replace
from itertools import combinations

import numpy as np
from hypothesis import assume, given

from oracles import all_rows, problems, total_orders
from phonosolver import Demotion, Ordering, Ranking, RankingGraph, Support, skeletal_basis
from phonosolver.ranking.basis import dispensable
from phonosolver.tableaux import Tableaux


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


def lfcd(support, violations, orderings=()):
    """LFCD, with what these candidates show about which constraints are more general."""
    labels, starts = ("x",) * len(violations), np.array([0, len(violations)])
    shown = Tableaux(support.constraints, ("x",), starts, labels, np.zeros(len(labels)), violations)
    support = replace(support, more_general=shown.support.more_general)
    return Demotion("lfcd").solve(support, orderings).grammar


def test_bcd_promotes_general_faithfulness_and_lfcd_specific():
    names = ["Ident", "Ident/_V", "*Asp"]
    violations = np.array([[0, 0, 1], [1, 1, 0], [0, 0, 0], [1, 0, 1]])
    support = Support.of(names, violations[1::2] - violations[::2], faithfulness=names[:2])
    assert Demotion("bcd").solve(support).grammar.strata[0] == ("Ident",)
    ranking = lfcd(support, violations)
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


def plain_demotion(rows, faithful, choose):
    """Strata of columns. `choose` picks among the free, active faithfulness constraints."""
    strata, unranked = [], list(range(len(rows[0])))
    while unranked:
        free = [c for c in unranked if all(row[c] >= 0 for row in rows)]
        strata.append(
            [c for c in free if c not in faithful] or choose(rows, unranked, free) or free
        )
        rows = [row for row in rows if not any(row[c] > 0 for c in strata[-1])]
        unranked = [c for c in unranked if c not in strata[-1]]
    return strata


def ranked_rows(seed):
    """Tableaux of two candidates that the columns' order fits, and some columns for faithfulness."""
    random = np.random.default_rng(seed)
    marks = np.array([sorted(pair) for pair in random.choice([0, 0, 1, 2], (5, 2, 6)).tolist()])
    marks = marks[(marks[:, 0] != marks[:, 1]).any(axis=1)][:, :, random.permutation(6)]
    faithful = np.flatnonzero(random.random(6) < 0.6).tolist()
    rows = marks[:, 1] - marks[:, 0]
    support = Support.of("012345", rows, faithfulness=list(map(str, faithful)))
    return support, rows.tolist(), faithful, marks.reshape(-1, 6)


def columns(ranking):
    return [list(map(int, stratum)) for stratum in ranking.strata]


def test_bcd_equals_its_plain_statement():
    for support, rows, faithful, _ in map(ranked_rows, range(300)):

        def choose(rows, unranked, free, faithful=faithful):
            def freed(placed):
                left = [row for row in rows if not any(row[c] > 0 for c in placed)]
                more = [c for c in unranked if c not in (*faithful, *placed) and all(r[c] >= 0 for r in left)]  # fmt: skip
                return len(more) + freed([*placed, *more]) if more else 0

            active = [c for c in free if any(row[c] > 0 for row in rows)]
            subsets = [
                s for n in range(len(active)) for s in combinations(active, n + 1) if freed(s)
            ]
            return list(min(subsets, key=lambda s: (len(s), -freed(s)), default=active))

        expected = plain_demotion(rows, faithful, choose)
        assert columns(Demotion("bcd").solve(support).grammar) == expected


def test_lfcd_equals_its_plain_statement():
    for support, rows, faithful, marks in map(ranked_rows, range(300)):

        def choose(rows, unranked, free, faithful=faithful, marks=marks):
            def is_more_general(a, b):
                return (
                    a in faithful and min(extra := marks[:, a] - marks[:, b]) >= 0 and extra.any()
                )

            rows = [row for row in rows if min(row) < 0]
            active = [c for c in free if any(row[c] > 0 for row in rows)]
            helpers = {
                c: min(
                    sum(n > 0 and not is_more_general(other, c) for other, n in enumerate(row))
                    for row in rows
                    if row[c] > 0
                )
                for c in active
                if not any(is_more_general(c, other) for other in active)
            }
            return [c for c in helpers if helpers[c] == min(helpers.values())]

        ranking = lfcd(support, marks)
        assert columns(ranking) == plain_demotion(rows, faithful, choose)


def test_one_hopeless_pair_is_the_whole_conflict():
    conflict = RankingGraph(Support.of("AB", [[1, -1], [0, -1], [-1, 0]])).conflict()
    assert [pair.input for pair in conflict.pairs] == ["2"]


def test_a_fixed_ranking_binds_lfcd_too():
    support = Support.of(
        ["M", "Max", "MaxV", "Dep"], [[-1, 1, 0, 0]], faithfulness=["Max", "MaxV", "Dep"]
    )
    ranking = lfcd(support, np.array([[1, 0, 0, 0], [0, 1, 0, 0]]), [Ordering("MaxV", "Max")])
    assert str(ranking) == "MaxV ≫ Max ≫ M ≫ Dep"
