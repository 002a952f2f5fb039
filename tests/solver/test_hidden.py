from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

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
