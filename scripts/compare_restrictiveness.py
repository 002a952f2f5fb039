#!/usr/bin/env python
"""Fit random problems by the LP and by BCD, and compare the two on every short input."""

import random
from collections import Counter
from dataclasses import replace
from itertools import product

import click

import phonolearn
from phonolearn.candidates.forms import Datum, Underlying
from phonolearn.cli.progress import showing_progress
from phonolearn.grammar.problem import Problem
from phonolearn.search.exact import optima
from phonolearn.simulation.sweeps import sweep
from tables import print_table

INVENTORIES = ("a t d n", "a i t d", "a t s n", "a i t n", "a t d", "a ã n t")
MARKEDNESS = (
    *("*C#", "*#V", "*CC", "*VV", "*V#", "*#C", "*VCV", "*C{C #}", "*CCC", "*[+nasal]"),
    *("*[-sonorant +voice]", "*[-sonorant +voice]#", "*V[-voice]V", "*[+nasal][-voice]"),
    *("*[+high]", "*[+continuant -sonorant]", "*V[-continuant]V", "*[+syllabic -nasal][+nasal]"),
    *("Agree(voice) [-sonorant]", "Agree(high) on V", "Agree(nasal)", "*[+syllabic +nasal]"),
)
FAITHFULNESS = ("Max", "Dep", "Ident(syllabic)")
MORE_FAITHFULNESS = ("Max(V)", "Dep(C)", "Max / _ V", "Ident(voice) / _ V", "Max at initial")
LONGEST = 3


def random_problem(chance: random.Random) -> Problem | None:
    """A few words of the language of a random total order, unless that leaves ties."""
    inventory = chance.choice(INVENTORIES)
    features = [f"Ident({f})" for f in ("voice", "nasal", "high", "continuant")]
    constraints = [
        *FAITHFULNESS,
        *features,
        *chance.sample(MORE_FAITHFULNESS, chance.randint(0, 2)),
    ]
    constraints += chance.sample(MARKEDNESS, chance.randint(2, 5))
    switches = [f"{key} = {str(chance.random() < 0.7).lower()}" for key in ("delete", "insert")]
    text = f"inventory = {inventory!r}\nconstraints = {constraints}\n[gen]\ninsertions = 1\n"
    problem = phonolearn.parse_problem("\n".join([text, *switches]))
    order = phonolearn.Ranking(tuple((c,) for c in chance.sample(constraints, len(constraints))))
    forms = [
        Underlying((tuple(chance.choices(inventory.split(), k=chance.randint(1, 4))),))
        for _ in range(chance.randint(1, 6))
    ]
    found = optima(problem.phonology, order, forms)
    data = {Datum(form, best[0].output): None for form, best in zip(forms, found) if len(best) == 1}
    return replace(problem, data=tuple(data)) if data else None


def compare(seed: int) -> Counter:
    chance = random.Random(seed)
    while not (problem := random_problem(chance)):
        pass
    symbols = problem.phonology.inventory.symbols
    inputs = ["".join(form) for n in range(LONGEST) for form in product(symbols, repeat=n + 1)]
    weighed, ranked = (phonolearn.fit(problem, backend=backend) for backend in ("lp", "bcd"))

    def outputs(analysis: phonolearn.Analysis, texts: list[str]) -> list[set[str]]:
        forms = [Underlying((problem.phonology.inventory.read(text),)) for text in texts]
        found = optima(problem.phonology, analysis.grammar, forms, most=40)
        return [{"".join(candidate.output) for candidate in best} for best in found]

    ours, theirs = outputs(weighed, inputs), outputs(ranked, inputs)
    # An output is legal if the ranking gives it for a short input, or leaves it as it is.
    illegal = set().union(*ours) - set().union(*theirs)
    illegal -= {o for o in illegal if o and o in outputs(ranked, [o])[0]}
    apart = [text for text, a, b in zip(inputs, ours, theirs) if not a <= b]
    return Counter(
        {
            "Problems": 1,
            "Problems where the weights let through a form that the ranking bans": bool(illegal),
            "Inputs": len(inputs),
            "Inputs with an output that the ranking does not give them": len(apart),
            "Of those, not marked open": sum(
                not p.open for p in phonolearn.predict(weighed, apart)
            ),
        }
    )


@click.command(help=__doc__)
@click.option("--problems", default=500, show_default=True)
@click.option("--first-seed", default=100_000, show_default=True)
@click.option("--workers", default=-1, help="[default: every core]")
def main(problems: int, first_seed: int, workers: int) -> None:
    totals = Counter()
    with showing_progress():
        for counts in sweep(compare, range(first_seed, first_seed + problems), workers):
            totals.update(counts)
    print_table(f"Inputs of up to {LONGEST} segments", ("Measure", "Count"), totals.items())


if __name__ == "__main__":
    main()
