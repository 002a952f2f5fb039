"""Each job through the library and through the command line."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import phonolearn as pl
from bench import inputs
from phonolearn.formats.grid import format_grid


def command(*arguments: object) -> tuple[float, int]:
    """The seconds and peak megabytes of a whole process."""
    line = [sys.executable, "-m", "phonolearn", *map(str, arguments)]
    # A child's peak counts its parent's memory at the fork, so a small launcher stands between.
    launcher = (
        "import resource, subprocess as s, sys, time; t = time.perf_counter();"
        "assert s.run(sys.argv[1:], stdout=s.DEVNULL, stderr=s.DEVNULL).returncode in (0, 1);"
        "print(time.perf_counter() - t, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    seconds, peak = subprocess.check_output([sys.executable, "-c", launcher, *line]).split()
    return float(seconds), int(peak) // (1024**2 if sys.platform == "darwin" else 1024)


def row(job: str, size: str, call: Callable[[], object], line: str) -> tuple[object, ...]:
    seconds, peak = command(*line.split())
    if seconds < 1:  # so that a short call is not charged for its imports
        call()
    return f"`{job}`", size, f"{inputs.seconds(call):.3f}", f"{seconds:.2f}", peak


def every(seed: int) -> Iterator[tuple[object, ...]]:
    seconds, peak = command("--help")
    yield "`--help`", "", "", f"{seconds:.2f}", peak
    yield row("examples", "", pl.examples, "examples")
    for scale in (1, 10):
        with TemporaryDirectory() as folder, chdir(folder):
            yield from _at_scale(scale, seed)


def _at_scale(scale: int, seed: int) -> Iterator[tuple[object, ...]]:
    stems, words = 100 * scale, f"{500 * scale:,} words"
    language = pl.generate(seed, stems=stems)
    Path("w.txt").write_text("\n".join(language.words), "utf-8")
    Path("t.tsv").write_text(format_grid(inputs.paradigms(20 * scale, seed)), "utf-8")
    Path("fit.toml").write_text(inputs.voicing_problem(100 * scale, seed), "utf-8")
    Path("ride.toml").write_text(inputs.arabic_problem(100 * scale, seed), "utf-8")
    pl.save(inputs.random_tableaux(30 * scale, 10, 15, seed), "t.txt")
    pl.save(inputs.random_tableaux(3 if scale == 1 else 6, 5, 8, seed), "y.txt")
    pl.save(pl.learn("w.txt"), "a.json")
    pl.save(pl.freeride("ride.toml"), "r.json")
    forms = [f"{''.join(stem)}-d" for stem in language.stems[: 3 * scale]]
    heard = ["tabta", "kilqa", "hub"] * scale
    tableaux, small, pairs = (
        f"{300 * scale:,} candidates",
        f"{3 if scale == 1 else 6} inputs",
        f"{100 * scale:,} pairs",
    )
    jobs = [
        ("generate", words, lambda: pl.generate(seed, stems=stems).words, f"--stems {stems}"),
        ("learn", words, lambda: pl.learn("w.txt"), "w.txt"),
        (
            "learn --learner reference",
            words,
            lambda: pl.learn("w.txt", learner="reference"),
            "w.txt",
        ),
        ("fill", f"{20 * scale} rows", lambda: pl.fill("t.tsv").open, "t.tsv"),
        ("fit", pairs, lambda: pl.fit("fit.toml"), "fit.toml"),
        ("freeride", pairs, lambda: pl.freeride("ride.toml"), "ride.toml"),
        (
            "predict",
            f"{len(forms)} inputs",
            lambda: pl.to_json(pl.predict("a.json", forms)),
            f"a.json {' '.join(forms)}",
        ),
        (
            "infer",
            f"{len(heard)} words",
            lambda: pl.infer("r.json", heard),
            f"r.json {' '.join(heard)}",
        ),
        ("save", words, lambda: pl.save(pl.load("a.json"), "a.html"), "a.json a.html"),
        ("weigh", tableaux, lambda: pl.weigh("t.txt"), "t.txt"),
        ("weigh --maxent", tableaux, lambda: pl.weigh("t.txt", maxent=True), "t.txt"),
        ("rank", tableaux, lambda: pl.rank("t.txt").basis, "t.txt"),
        ("typology", small, lambda: pl.typology("y.txt").languages, "y.txt"),
        (
            "typology --theory hg",
            small,
            lambda: pl.typology("y.txt", theory="hg", limit=1000).only_hg,
            "y.txt --limit 1000",
        ),
    ]
    for job, size, call, arguments in jobs:
        yield row(job, size, call, f"{job} {arguments}")


def growth(seed: int) -> Iterator[tuple[object, ...]]:
    for stems in (100, 1000, 10_000):
        with TemporaryDirectory() as folder, chdir(folder):
            Path("w.txt").write_text("\n".join(pl.generate(seed, stems=stems).words), "utf-8")
            yield row("learn", f"{5 * stems:,} words", lambda: pl.learn("w.txt"), "learn w.txt")
