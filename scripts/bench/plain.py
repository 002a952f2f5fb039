"""Baselines in plain Python: the sampler a draw at a time, and the search a word at a time."""

import random
from collections.abc import Sequence
from math import inf

from phonolearn.candidates.batches import Inputs
from phonolearn.candidates.forms import Underlying
from phonolearn.grammar.phonology import Phonology
from phonosolver import Ordering, Solution, Support, Weights
from phonosolver.orderings import top_down


class OneDrawAtATime:
    """Driscoll's procedure taken literally, but with violations counted only once."""

    def solve(
        self, support: Support, orderings: Sequence[Ordering] = (), **wishes: int
    ) -> Solution:
        chance, rows = random.Random(wishes["seed"]), support.differences.tolist()
        caps = [
            (c, above) for c, above in top_down(support.constraints, orderings).items() if above
        ]
        for _ in range(50_000):
            weights = [chance.uniform(0, 5) for _ in support.constraints]
            for lower, above in caps:
                weights[lower] = chance.uniform(0, min(weights[c] for c in above))
            if all(sum(w * d for w, d in zip(weights, row)) > 0 for row in rows):
                return Solution(Weights(dict(zip(support.constraints, weights))))
        return Solution()


def least_costs(phonology: Phonology, weights: list[int], forms: list[Underlying]) -> list[int]:
    """The search's dynamic programme on the same automaton, without coalescence or boundaries."""
    automaton, size = phonology.automaton, len(phonology.inventory)
    marked = (automaton.marks @ [weights[n] for n in phonology.markedness])[automaton.outcome]
    arcs = [list(zip(a, b)) for a, b in zip(automaton.following.tolist(), marked.tolist())]
    faithful, costs = phonology.faithfulness.items(), []

    def step(prices: list[int], then: list[float]) -> list[float]:
        return [min(p + c + then[to] for p, (to, c) in zip(prices, out)) for out in arcs]

    for form in forms:
        one = Inputs.of([form], phonology.inventory)
        change = sum(
            weights[n] * c.marks[one.segments[0]] * c.place.segments(one).T for n, c in faithful
        )
        insert = sum(weights[n] * c.marks[-1] * c.place.sites(one).T for n, c in faithful)
        to_go = [inf]
        for i in reversed(range(len(form.segments) + 1)):
            if i == len(form.segments):
                moving = [out[size][1] for out in arcs]
            else:
                *changes, deletion = change[i].tolist()
                moving = [min(a, b + deletion) for a, b in zip(step(changes, to_go), to_go)]
            to_go = moving
            for _ in range(phonology.gen.run):
                to_go = list(map(min, moving, step(insert[i, :size].tolist(), to_go)))
        start, cost = arcs[0][size]
        costs.append(cost + to_go[start])
    return costs
