#!/usr/bin/env python
"""Driscoll's tables (5) and (6) for any number of languages, beside the paper's figures."""

from collections import Counter

import click

from phonolearn.cli.progress import showing_progress
from phonolearn.simulation.scores import TEST_FORMS
from phonolearn.simulation.sweeps import Condition, rate, sweep
from tables import print_table

# Table (5): grammars found and grammars right of 15, and allomorph sets right of 78.
PAPER = {"pmap": (12, 9, 53), "none": (7, 0, 34)}


@click.command(help=__doc__)
@click.option("--languages", default=15, show_default=True)
@click.option("--first-seed", default=0, show_default=True)
@click.option("--workers", default=-1, help="[default: every core]")
@click.option("--learner", "learners", multiple=True, default=("reference", "joint"))
@click.option("--backend", "backends", multiple=True, default=("sampler", "lp"))
@click.option("--bias", "biases", multiple=True, default=tuple(PAPER))
def main(
    languages: int,
    first_seed: int,
    workers: int,
    learners: tuple[str],
    backends: tuple[str],
    biases: tuple[str],
) -> None:
    seeds = range(first_seed, first_seed + languages)
    conditions = [Condition(x, b, bias) for bias in biases for x in learners for b in backends]
    with showing_progress():
        scores = {c: [score for score, _ in sweep(c, seeds, workers)] for c in conditions}

    summary = []
    for bias in biases:
        found, right, sets = PAPER[bias]
        summary.append(
            (bias, "the paper", "sampler", rate(found, 15), rate(right, 15), rate(sets, 78))
        )
        for condition, some in scores.items():
            if condition.bias == bias:
                counts = sum(s.found for s in some), sum(s.right for s in some)
                sets = map(sum, zip(*(s.allomorph_sets for s in some)))
                summary.append(
                    (bias, *condition[:2], *(rate(n, languages) for n in counts), rate(*sets))
                )
    header = (
        "Bias",
        "Learner",
        "Backend",
        "Grammar found",
        "Six forms right",
        "Allomorph sets right",
    )
    print_table(f"Table (5): {languages} languages, with 95% intervals", header, summary)

    wrong = [
        (condition.bias, *condition[:2], n, *paradigm)
        for condition, some in scores.items()
        for paradigm, n in Counter(s.paradigm for s in some if s.found and not s.right).most_common(
            3
        )
    ]
    header = ("Bias", "Learner", "Backend", "Languages", *map("-".join, TEST_FORMS))
    print_table("Table (6): the commonest wrong paradigms, where ~ is a tie", header, wrong)


if __name__ == "__main__":
    main()
