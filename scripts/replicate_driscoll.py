#!/usr/bin/env python
"""Driscoll's tables (5) and (6) for any number of languages, beside the paper's figures."""

from collections import Counter
from itertools import product
from statistics import mean

import click

from phonolearn.cli.progress import showing_progress
from phonolearn.learners.reference.readings import DIRECTIONS, STEMS, Reading
from phonolearn.simulation.scores import TEST_FORMS, Score, Share
from phonolearn.simulation.sweeps import Condition, rate, sweep
from tables import print_table

MEASURES = ("Grammar found", "Six forms right", "Allomorph sets right", "Decoys merged")
# The first three are from table (5), and the languages with merged decoys from section 3.2.
PAPER = {
    "pmap": [(12, 15), (9, 15), (53, 78), (0, 15)],
    "none": [(7, 15), (0, 15), (34, 78), (10, 15)],
}


def measures(scores: list[Score]) -> list[Share]:
    found, right, merged = (
        (sum(map(bool, column)), len(scores))
        for column in zip(*((s.found, s.right, s.decoys_merged) for s in scores))
    )
    return [found, right, tuple(map(sum, zip(*(s.allomorph_sets for s in scores)))), merged]


def run(conditions: list[Condition], seeds: range, workers: int) -> dict[Condition, list[Score]]:
    with showing_progress():
        return {c: [score for score, _ in sweep(c, seeds, workers)] for c in conditions}


def tables_5_and_6(scores: dict[Condition, list[Score]], languages: int) -> None:
    summary = []
    for bias in dict.fromkeys(condition.bias for condition in scores):
        summary.append((bias, "the paper", "sampler", *(rate(*share) for share in PAPER[bias])))
        summary += [
            (bias, *condition[:2], *(rate(*share) for share in measures(some)))
            for condition, some in scores.items()
            if condition.bias == bias
        ]
    header = ("Bias", "Learner", "Backend")
    title = f"Table (5): {languages} languages, with 95% intervals"
    print_table(title, (*header, *MEASURES), summary)
    wrong = [
        (condition.bias, *condition[:2], n, *paradigm)
        for condition, some in scores.items()
        for paradigms in [Counter(s.paradigm for s in some if s.found and not s.right)]
        for paradigm, n in paradigms.most_common(3)
    ]
    title = "Table (6): the commonest wrong paradigms, where ~ is a tie"
    print_table(title, (*header, "Languages", *map("-".join, TEST_FORMS)), wrong)


def each_reading(seeds: range, workers: int) -> None:
    """Every reading on the sampler, by the mean gap to the paper's eight figures."""

    def percentages(shares: list[Share]) -> list[float]:
        return [100 * hits / trials for hits, trials in shares]

    paper = percentages([*PAPER["pmap"], *PAPER["none"]])
    rows = [(0.0, "the paper", "", paper)]
    for reading in product(STEMS, DIRECTIONS):
        both = [Condition("reference", "sampler", b, reading=Reading(*reading)) for b in PAPER]
        ours = percentages([m for s in run(both, seeds, workers).values() for m in measures(s)])
        rows.append((mean(abs(a - b) for a, b in zip(ours, paper)), *reading, ours))
    print_table(
        f"Readings of section 2.3: {len(seeds)} languages, in % with / without the P-Map",
        ("Stems", "Directions", *MEASURES, "Mean gap"),
        (
            (*names, *(f"{a:.0f} / {b:.0f}" for a, b in zip(shares, shares[4:])), f"{gap:.1f}")
            for gap, *names, shares in sorted(rows)
        ),
    )


@click.command(help=__doc__)
@click.option("--languages", default=15, show_default=True)
@click.option("--first-seed", default=0, show_default=True)
@click.option("--workers", default=-1, help="[default: every core]")
@click.option("--learner", "learners", multiple=True, default=("reference", "joint"))
@click.option("--backend", "backends", multiple=True, default=("sampler", "lp"))
@click.option("--bias", "biases", multiple=True, default=tuple(PAPER), type=click.Choice(PAPER))
@click.option("--readings", is_flag=True, help="Compare the readings of section 2.3 instead.")
def main(
    languages: int,
    first_seed: int,
    workers: int,
    learners: tuple[str],
    backends: tuple[str],
    biases: tuple[str],
    readings: bool,
) -> None:
    seeds = range(first_seed, first_seed + languages)
    if readings:
        each_reading(seeds, workers)
    else:
        conditions = [Condition(x, b, bias) for bias in biases for x in learners for b in backends]
        tables_5_and_6(run(conditions, seeds, workers), languages)


if __name__ == "__main__":
    main()
