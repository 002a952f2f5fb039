#!/usr/bin/env python
"""Score the joint learner, with default options, on generated languages and variants of them."""

import random
from statistics import mean

import click

import phonolearn
from phonolearn.cli.progress import showing_progress
from phonolearn.simulation.scores import score
from phonolearn.simulation.sweeps import Condition, sweep
from tables import print_table

VARIANTS = {
    "200 words": {"words": 200},
    "another inventory": {
        "consonants": "p b t d k g s z ʃ ʒ x ɣ m n ŋ l",
        "vowels": "a ɛ i ɔ u y ə",
    },
    "inserted [i]": {"inserted": "i"},
    "prefixes": {"prefixes": True},
}


def share(pairs: list[tuple[int, int]]) -> str:
    hits, trials = map(sum, zip((0, 0), *pairs))
    return f"{hits / trials:.2%}" if trials else "none"


def column(options: dict, seeds: range, workers: int) -> dict[str, object]:
    scores, seconds = zip(*sweep(Condition(language=options, thorough=True), seeds, workers))
    shown = [s for s in scores if s.shows_epenthesis]
    return {
        "Languages (showing epenthesis)": f"{len(scores)} ({len(shown)})",
        "A grammar is found": share([(s.found, 1) for s in scores]),
        "Six forms right, where epenthesis shows": share([(s.right, 1) for s in shown]),
        "Elsewhere: forms wrong with no alternative": share(
            [s.unflagged for s in scores if s not in shown]
        ),
        "Unseen combinations right": share([s.unseen for s in scores]),
        "Allomorph sets exactly right": share([s.allomorph_sets for s in scores]),
        "Decoys merged": sum(s.decoys_merged for s in scores),
        "Words cut exactly": share([s.cuts for s in scores]),
        "Seconds a language: mean, most": f"{mean(seconds):.2f}, {max(seconds):.1f}",
    }


def corrupted(seed: int) -> list[tuple[int, int]]:
    """Replace, drop or add one segment in 2% of a language's words."""
    language, chance = phonolearn.generate(seed), random.Random(seed)
    words, symbols = list(language.words), language.rules.inventory.symbols
    struck = set(chance.sample(range(len(words)), len(words) // 50))
    for n in sorted(struck):
        while words[n] == language.words[n]:
            at, (drop, add) = (
                chance.randrange(len(words[n])),
                chance.choice([(1, 1), (1, 0), (0, 1)]),
            )
            words[n] = words[n][:at] + chance.choice(symbols) * add + words[n][at + drop :]
    analysis = phonolearn.learn(words)
    derivable = {language.word(s, a).surface for s in language.stems for a in language.affixes}
    hopeless = [analysis.words[n].exception for n in struck if words[n] not in derivable]
    sound = [word.exception for n, word in enumerate(analysis.words) if n not in struck]
    found = score(language, analysis, thorough=False)
    right = (found.right and found.shows_epenthesis, found.shows_epenthesis)
    return [right, (sum(hopeless), len(hopeless)), (sum(sound), len(sound))]


@click.command(help=__doc__)
@click.option("--languages", default=1000, show_default=True)
@click.option("--each-variant", default=200, show_default=True)
@click.option("--first-seed", default=100_000, show_default=True)
@click.option("--workers", default=-1, help="[default: every core]")
def main(languages: int, each_variant: int, first_seed: int, workers: int) -> None:
    few = range(first_seed, first_seed + each_variant)
    with showing_progress():
        columns = {"default": column({}, range(first_seed, first_seed + languages), workers)}
        columns |= {name: column(options, few, workers) for name, options in VARIANTS.items()}
        noisy = list(zip(*sweep(corrupted, few, workers)))
    rows = [(measure, *(c[measure] for c in columns.values())) for measure in columns["default"]]
    print_table("The joint learner", ("Measure", *columns), rows)
    measures = (
        "Six forms right, where epenthesis shows",
        "Underivable words listed",
        "Sound words listed",
    )
    print_table(
        "With 2% of the words corrupted", ("Measure", "Share"), zip(measures, map(share, noisy))
    )


if __name__ == "__main__":
    main()
