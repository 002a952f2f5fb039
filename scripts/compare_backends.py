#!/usr/bin/env python
"""Give the sampler and the LP the same problems: agreement, misses and time, with a plot."""

from collections.abc import Sequence
from time import perf_counter
from typing import NamedTuple

import click
import numpy as np
from matplotlib.figure import Figure

import phonolearn
from phonolearn.cli.progress import showing_progress
from phonolearn.formats.writing import check_output
from phonolearn.simulation.sweeps import sweep
from phonosolver import Ordering, Solution, Status, Support, get_backend
from tables import print_table


class Outcome(NamedTuple):
    """One problem on both backends."""

    lp: Status
    sampler: Status
    lp_seconds: float
    sampler_seconds: float


class Both:
    """A backend that answers as the LP does, and notes what the sampler would have said."""

    def __init__(self) -> None:
        self.outcomes: list[Outcome] = []
        self._backends = get_backend("lp"), get_backend("sampler")

    def solve(
        self, support: Support, orderings: Sequence[Ordering] = (), **wishes: object
    ) -> Solution:
        solutions, seconds = [], []
        for backend in self._backends:
            start = perf_counter()
            solutions.append(backend.solve(support, orderings, **wishes))
            seconds.append(perf_counter() - start)
        self.outcomes.append(Outcome(*(solution.status for solution in solutions), *seconds))
        return solutions[0]


def language(task: tuple[str, int]) -> list[Outcome]:
    """Every problem that the reference learner poses for one language."""
    (bias, seed), both = task, Both()
    words = phonolearn.generate(seed).words
    phonolearn.learn(words, learner="reference", backend=both, bias=bias, seed=seed)
    return both.outcomes


def grown(task: tuple[str, int, int]) -> list[Outcome]:
    """A feasible problem: a chain of constraints, or twice as many random pairs as constraints."""
    family, size, seed = task
    random, both = np.random.default_rng(seed), Both()
    if family == "chain":
        rows = np.eye(size - 1, size, dtype=int) - np.eye(size - 1, size, 1, dtype=int)
    else:
        rows = random.choice([-1, 0, 1], (2 * size, size), p=[0.15, 0.7, 0.15])
        rows *= np.sign(rows @ random.random(size)).astype(int)[:, None]
    both.solve(Support.of([f"C{n}" for n in range(size)], rows[rows.any(axis=1)]), seed=seed)
    return both.outcomes


def summary(found: list[list[Outcome]]) -> tuple[int, str, int, int, int, float, float]:
    outcomes = [outcome for some in found for outcome in some]
    solved = np.array([[status == Status.SOLVED for status in o[:2]] for o in outcomes])
    lp, sampler = solved.T
    times = (round(1000 * float(np.mean([o[n] for o in outcomes])), 2) for n in (2, 3))
    misses = int((lp & ~sampler).sum()), int((sampler & ~lp).sum())
    return len(outcomes), f"{np.mean(lp == sampler):.2%}", int(lp.sum()), *misses, *times


def plot(curves: dict[str, dict[int, tuple]], path: str) -> None:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    shares, times = figure.subplots(1, 2)
    for (family, rows), style in zip(curves.items(), ("-", "--")):
        sizes, (_, _, feasible, missed, lp_missed, lp, sampler) = list(rows), zip(*rows.values())
        for name, colour, misses, ms in (
            ("LP", "C0", lp_missed, lp),
            ("sampler", "C1", missed, sampler),
        ):
            solved = 100 * (1 - np.array(misses) / feasible)
            shares.plot(sizes, solved, style, color=colour, label=f"{name}, {family}")
            times.semilogy(sizes, ms, style, color=colour)
    shares.set(xlabel="constraints", ylabel="feasible problems solved (%)")
    times.set(xlabel="constraints", ylabel="ms a problem")
    shares.legend()
    figure.savefig(path)


@click.command(help=__doc__)
@click.option("--languages", default=30, show_default=True)
@click.option("--repeats", default=30, show_default=True, help="Grown problems of each size.")
@click.option("--workers", default=-1, help="[default: every core]")
@click.option("--plot", "path", default="backends.png", show_default=True)
def main(languages: int, repeats: int, workers: int, path: str) -> None:
    try:
        check_output(path)
    except phonolearn.PhonoError as error:
        raise click.BadParameter(str(error), param_hint="--plot") from None
    with showing_progress():
        rows = [
            (f"reference learner, bias {bias}", *summary(sweep(language, tasks, workers)))
            for bias in ("pmap", "none")
            for tasks in [[(bias, seed) for seed in range(languages)]]
        ]
        curves = {
            family: {
                n: summary(sweep(grown, [(family, n, s) for s in range(repeats)], workers))
                for n in sizes
            }
            for family, sizes in (("chain", (4, 6, 8, 10, 12)), ("random", (5, 10, 15, 20, 30, 40)))
        }
    rows += [
        (f"{family} of {n}", *row) for family, found in curves.items() for n, row in found.items()
    ]
    header = (
        "Problems",
        "Count",
        "Agree",
        "Feasible",
        "Sampler missed",
        "LP missed",
        "LP ms",
        "Sampler ms",
    )
    print_table("The same problems on both backends", header, rows)
    plot(curves, path)
    print(f"\nThe plot is in {path}.")


if __name__ == "__main__":
    main()
