"""Seeded inputs of any size."""

import random
from collections.abc import Callable
from time import perf_counter

import numpy as np

import phonolearn
from phonolearn.grammar.problem import Problem
from phonosolver import Tableaux


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least time of some runs."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def random_tableaux(
    inputs: int,
    candidates: int,
    constraints: int,
    seed: int,
    theory: str = "ot",
    density: float = 0,
) -> Tableaux:
    """Random violations, with the winners of a random ranking or of random weights.

    A `density` is the share of cells with a mark. Otherwise 0, 1 and 2 are equally likely.
    """
    chance, shape = np.random.default_rng(seed), (inputs, candidates, constraints)
    marks = chance.integers(1, 3, shape) * (chance.random(shape) < (density or 2 / 3))
    if theory == "ot":
        ranked = marks[:, :, chance.permutation(constraints)].tolist()
        winners = np.array([tableau.index(min(tableau)) for tableau in ranked])
    else:
        winners = (marks @ chance.uniform(1, 10, constraints)).argmin(axis=1)
    wins = np.arange(candidates) == winners[:, None]
    marks[(marks == marks[wins][:, None]).all(axis=2) & ~wins, 0] += 1  # no loser may tie
    return Tableaux(
        tuple(f"C{n}" for n in range(constraints)),
        tuple(f"in{n}" for n in range(inputs)),
        np.arange(inputs + 1) * candidates,
        tuple(f"out{n}" for n in range(candidates)) * inputs,
        wins.ravel().astype(float),
        marks.reshape(-1, constraints),
    )


def paradigms(stems: int, seed: int) -> list[list[str]]:
    """A generated language as a table with a header, and a tenth of its cells empty."""
    language, chance = phonolearn.generate(seed, stems=stems, suffixes=5), random.Random(seed)
    rows = [
        [language.word(stem, affix).surface * (chance.random() > 0.1) for affix in language.affixes]
        for stem in language.stems
    ]
    return [[f"cell_{n}" for n in range(5)], *rows]


def with_data(example: str, data: list[str]) -> str:
    """A built-in problem's text with more pairs."""
    return phonolearn.examples(example).replace("data = [", f"data = [{str(data)[1:-1]},", 1)


def voicing_problem(words: int, seed: int) -> str:
    """The voicing example with the pairs of a generated language."""
    language = phonolearn.generate(seed, stems=words // 5)
    stems = {stem: "".join(language.rules.apply((*stem, "a"))[:-1]) for stem in language.stems}
    pairs = zip(language.pairs, language.words)
    return with_data("voicing", [f"{stems[s]}-{''.join(a)} -> {word}" for (s, a), word in pairs])


def arabic_problem(words: int, seed: int) -> str:
    """The Arabic example with more words, of which half end in the vowel that must ride."""
    chance = random.Random(seed)
    shapes = ("jlqktbhw", "aiu", "jlqktbhw", "aiu", "jlqktbhw", ("a", ""))
    return with_data("arabic", ["".join(map(chance.choice, shapes)) for _ in range(words)])


def search_problem(seed: int) -> Problem:
    """35 segments and 30 constraints, of which five span three segments."""
    chance = random.Random(seed)
    inventory = "p t k q b d ɡ f s ʃ x v z ʒ ɣ h ʔ m n ɲ ŋ l r j w t͡ʃ d͡ʒ i e a o u y ø ə"
    features = [
        "syllabic",
        "sonorant",
        "voice",
        "nasal",
        "continuant",
        "coronal",
        "labial",
        "dorsal",
        "high",
        "round",
    ]

    def pattern(length: int) -> str:
        values = (chance.sample(features, chance.randint(1, 2)) for _ in range(length))
        return "*" + "".join(f"[{' '.join(chance.choice('+-') + f for f in fs)}]" for fs in values)

    constraints = [f"Ident({name})" for name in features] + ["Max", "Dep", "Contiguity", "*CC#"]
    constraints += ["Agree(voice) [-sonorant]", "Agree(place) [+nasal] C"]
    constraints += [pattern(length) for length in [2] * 9 + [3] * 5]
    named = "\n".join(f'c{n} = "{text}"' for n, text in enumerate(constraints))
    return phonolearn.parse_problem(f'inventory = "{inventory}"\n[constraints]\n{named}')
