from itertools import product

import numpy as np
from hypothesis import given, strategies as st

from oracles import least_sum
from phonosolver import Error, LinearProgram, Pair, Support, error_driven

vectors = st.tuples(*[st.integers(0, 2)] * 3)
data = st.lists(st.tuples(*[st.lists(vectors, min_size=1, max_size=3)] * 2), min_size=1, max_size=3)


def some_choice_works(winners, errors):
    return any(
        least_sum(np.array([np.subtract(e.loser, choice[e.datum]) for e in errors])) is not None
        for choice in product(*winners)
    )


@given(data)
def test_inconsistent_only_when_every_branch_fails(words):
    winners = [structures for structures, _ in words]
    errors = [
        Error(n, Pair(str(n), "w", str(k)), structures[0], loser)
        for n, (structures, losers) in enumerate(words)
        for k, loser in enumerate(losers)
    ]

    def find(weights):
        def cost(marks):
            return np.dot(marks, list(weights.values()))

        return [e for e in errors if cost(e.loser) <= min(map(cost, winners[e.datum]))]

    learned = error_driven(LinearProgram(), Support.of("ABC"), find, structures=winners.__getitem__)
    assert (learned.solution.grammar is not None) == some_choice_works(winners, errors)
    if conflict := learned.solution.conflict:
        clash = [error for error in errors if error.pair in conflict.pairs]
        assert not some_choice_works(winners, clash)
        for error in clash if len(clash) > 1 else ():
            assert some_choice_works(winners, [other for other in clash if other != error])


def test_a_conflict_that_does_not_name_a_datum_jumps_back_over_it():
    # Datum 0 fails by its first structure only. Data 1 and 2 then clash, whatever it does.
    structures = [[(0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)], [(1, 0, 0, 0)], [(0, 0, 1, 0)]]
    losers = [(0, 1, 0, 0), (0, 0, 1, 0), (1, 0, 0, 0)]
    errors = [Error(n, Pair(str(n), "w", "l"), structures[n][0], losers[n]) for n in range(3)]
    tried = []

    class Watched:
        def solve(self, support, *more, **wishes):
            tried.extend(support.differences[[p.input == "0" for p in support.pairs]].tolist())
            return LinearProgram().solve(support, *more, **wishes)

    learned = error_driven(
        Watched(),
        Support.of("ABCD"),
        lambda _: [],
        errors=errors,
        structures=structures.__getitem__,
    )
    assert [pair.input for pair in learned.solution.conflict.pairs] == ["1", "2"]
    assert set(map(tuple, tried)) == {(0, 0, 0, 0), (0, 1, -1, 0)}
