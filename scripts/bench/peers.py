"""Each engine beside the fastest peer that installs from PyPI, or a stated baseline."""

import csv
import random
import tracemalloc
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csr_array

import phonolearn as pl
from bench import inputs, plain, rides
from bench.doors import command
from bench.inputs import seconds
from phonolearn.candidates.batches import Inputs
from phonolearn.candidates.forms import Underlying
from phonolearn.search import exact
from phonosolver.weights import glop

Rows = Iterator[tuple[str, ...]]


def versus(
    job: str, ours: float, peer: str = "", theirs: float = 0, remark: str = ""
) -> tuple[str, ...]:
    compared = (f"{theirs:.3g} s", f"{theirs / ours:.3g}×") if theirs else ("", "")
    return job, f"{ours:.3g} s{remark}", peer, *compared


def reference(seed: int, data: Path | None) -> Rows:
    languages = [pl.generate(seed + n).words for n in range(20)]

    def a_language(backend: object, count: int) -> float:
        some = languages[:count]
        return (
            seconds(lambda: [pl.learn(w, learner="reference", backend=backend) for w in some])
            / count
        )

    a_language("lp", 1)
    yield versus(
        "Reference learner on the LP, a language",
        a_language("lp", 20),
        "batched sampler",
        a_language("sampler", 20),
    )
    yield versus(
        "The same, first 3 languages",
        a_language("lp", 3),
        "one draw at a time",
        a_language(plain.OneDrawAtATime(), 3),
    )


def exact_search(seed: int, data: Path | None) -> Rows:
    phonology, chance = inputs.search_problem(seed).phonology, random.Random(seed)
    numbers = [chance.randint(1, 50) for _ in phonology.names]
    weights, symbols = pl.Weights(dict(zip(phonology.names, numbers))), phonology.inventory.symbols

    def run(forms: list[Underlying]) -> object:
        return exact.best(phonology, weights, Inputs.of(forms, phonology.inventory))

    for count, length in ((2000, 8), (20_000, 8), (2000, 32)):
        forms = [Underlying((tuple(chance.choices(symbols, k=length)),)) for _ in range(count)]
        few = forms[:20]
        assert (phonology.violations(run(few)) @ numbers).tolist() == plain.least_costs(
            phonology, numbers, few
        )
        ours = seconds(lambda forms=forms: run(forms), 2)
        theirs = (
            seconds(lambda few=few: plain.least_costs(phonology, numbers, few)) * count / len(few)
        )
        tracemalloc.start()
        run(forms)
        peak = tracemalloc.get_traced_memory()[1] >> 20
        tracemalloc.stop()
        job = f"Search, {count:,} words of {length}, {len(phonology.automaton.following)} states"
        yield versus(
            job,
            ours,
            "plain Python, scaled from 20 words",
            theirs,
            f" ({count / ours:,.0f}/s, {peak} MB)",
        )


def free_rides(seed: int, data: Path | None) -> Rows:
    mixes = {
        "interacting": ["gain", "shared", "neutral", "harmless"] * 5,
        "harmless": ["harmless"] * 20,
    }
    for name, kinds in mixes.items():
        large, small = rides.many_maps(kinds, 200, seed), rides.many_maps(kinds[:12], 200, seed)
        yield versus(
            f"Free rides, 20 {name} maps, 200 words", seconds(lambda p=large: pl.freeride(p))
        )
        theirs = seconds(lambda p=small: list(islice(rides.literal_steps(p), 32))) * 2**12 / 32
        ours = seconds(lambda p=small: pl.freeride(p, contextual=False))
        yield versus(f"The same, 12 {name} maps", ours, "loop (24), scaled from 32 sets", theirs)
    for words in (1000, 4000):
        problem = pl.parse_problem(inputs.arabic_problem(words, seed))
        yield versus(
            f"A contextual ride, {words:,} words", seconds(lambda p=problem: pl.freeride(p))
        )


def typology(seed: int, data: Path | None) -> Rows:
    tableaux = inputs.random_tableaux(12, 6, 10, seed)
    count, ours = (
        len(pl.typology(tableaux).languages),
        seconds(lambda: pl.typology(tableaux).languages, 3),
    )
    yield versus(
        "OT typology, 12 inputs × 6 candidates × 10 constraints",
        ours,
        remark=f" ({count:,} languages, {count / ours:,.0f}/s)",
    )


def large_tableaux(seed: int, data: Path | None) -> Rows:
    with TemporaryDirectory() as folder:
        path = Path(folder, "t.txt")
        pl.save(inputs.random_tableaux(300, 80, 20, seed), path)
        if data:
            path = max(data.glob("tableaux/*.txt"), key=lambda found: found.stat().st_size)
        tableaux = pl.read_tableaux(path)
        job, rows = (
            f"Least weights, {len(tableaux.outputs):,} candidates",
            tableaux.support.differences,
        )
        ours = seconds(lambda: pl.LinearProgram().solve(tableaux.support), 3)
        yield versus(job, ours, "all rows in GLOP", seconds(lambda: glop.minimize(1, rows, 1, 1)))
        ones = np.ones(rows.shape[1]), -rows, -np.ones(len(rows))
        yield versus(
            job, ours, "all rows in HiGHS", seconds(lambda: linprog(*ones, bounds=(1, None)))
        )
        if find_spec("parselmouth"):
            from parselmouth import praat, read

            grammar, pairs = (
                read(str(p)) for p in pl.save(tableaux, Path(folder, "t.OTGrammar"))[:2]
            )
            praat.call(grammar, "Set decision strategy", "HarmonicGrammar")
            theirs = seconds(lambda: praat.call([grammar, pairs], "Find positive weights", 1, 1))
            yield versus(job, ours, "Praat, Find positive weights", theirs)
        for name in ("weigh", "rank"):
            yield versus(
                f"`{name}` on that file, the whole process",
                min(command(name, path)[0] for _ in range(3)),
            )


def many_constraints(seed: int, data: Path | None) -> Rows:
    """The worst of sparse, middling and dense marks, with winners by weights and by a ranking."""
    for size in (40, 100, 300, 1000):
        solves, processes = [], {"weigh": [], "rank": []}
        for theory, density in product(("hg", "ot"), (4 / size, 0.2, 0)):
            tableaux = inputs.random_tableaux(300, 10, size, seed, theory, density)
            support = tableaux.support
            program = np.ones(size), csr_array(-support.differences), -np.ones(len(support))
            ours = seconds(lambda t=tableaux: pl.weigh(t), 2)
            theirs = seconds(lambda p=program: linprog(*p, bounds=(1, None)), 2)
            solves.append((ours / theirs, ours, theirs))
            with TemporaryDirectory() as folder:
                (path,) = pl.save(tableaux, Path(folder, "t.txt"))
                for name, times in processes.items():
                    times.append(command(name, path)[0])
        _, ours, theirs = max(solves)
        yield versus(f"Exact least weights, {size:,} constraints", ours, "HiGHS, inexact", theirs)
        for name, times in processes.items():
            yield versus(f"`{name}` on those, the whole process", max(times))


def predictions(seed: int, data: Path | None) -> Rows:
    language, chance = pl.generate(seed), random.Random(seed)
    stems = pl.generate(seed + 1, stems=1000).stems
    forms = ["-".join(map("".join, (stem, chance.choice(language.affixes)))) for stem in stems]
    for name, analysis in (
        ("a learned grammar", pl.learn(language.words)),
        ("the `voicing` example", pl.fit("voicing")),
        ("the same as a ranking", pl.fit("voicing", backend="bcd")),
    ):
        with TemporaryDirectory() as folder:
            (path,) = pl.save(analysis, Path(folder, "a.json"))
            job = f"`predict`, 1,000 inputs with alternatives: {name}"
            yield versus(job, command("predict", path, *forms)[0])


def gold_cuts(path: Path) -> dict[str, int]:
    """Each word's stem length, from a gold file of cut forms, or of stems with regular flags."""
    tables = (path.with_name(path.name.replace(".gold", "")), path)
    (_, *rows), (header, *gold) = (
        csv.reader(p.read_text("utf-8").splitlines(), delimiter="\t") for p in tables
    )
    if header[-1].endswith("regular"):
        regular = [(row, stem) for row, (_, stem, *flags) in zip(rows, gold) if "0" not in flags]
        return {form: len(stem.split()) for row, stem in regular for form in row[1:]}
    return {cut.replace("-", ""): len(cut.split("-")[0]) for row in gold for cut in row[1:] if cut}


def segmentation(seed: int, data: Path | None) -> Rows:
    for path in sorted(data.glob("real/*.gold.tsv")) if data and find_spec("morfessor") else ():
        import morfessor

        cuts, found = gold_cuts(path), []
        split = str.split if any(" " in word for word in cuts) else list
        ours = seconds(lambda: found.extend(pl.learn(list(cuts)).words))  # noqa: B023
        right = np.mean([w.root == 0 and len(split(w.morphs[0])) == cuts[w.surface] for w in found])
        random.seed(seed)
        morfessor.utils.show_progress_bar, model = False, morfessor.BaselineModel()
        model.load_data((1, tuple(split(word))) for word in cuts)
        theirs = seconds(model.train_batch)
        parts = {word: model.segment(tuple(split(word))) for word in cuts}
        exact = np.mean([len(p) <= 2 and len(p[0]) == cuts[word] for word, p in parts.items()])
        job = f"{path.name.split('.')[0]} as {len(cuts):,} bare words"
        yield versus(
            job, ours, f"Morfessor ({exact:.1%} cut exactly)", theirs, f" ({right:.1%} cut exactly)"
        )


COMPARISONS = {
    "reference": reference,
    "search": exact_search,
    "rides": free_rides,
    "typology": typology,
    "tableaux": large_tableaux,
    "constraints": many_constraints,
    "predictions": predictions,
    "segmentation": segmentation,
}
