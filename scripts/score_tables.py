#!/usr/bin/env python
"""Score `learn` and `fill`, with default options, on a folder of paradigm tables.

NAME.tsv is a table. NAME.gold.tsv may give stems, as rows of kind, row number and accepted forms;
or, keyed by lexeme, a stem and flags for regular cells. manifest.tsv may give each table's kind.
"""

import csv
import random
import resource
from collections import Counter
from dataclasses import replace
from os.path import commonprefix
from pathlib import Path
from statistics import median
from time import perf_counter

import click

import phonolearn
from phonolearn.cli.progress import showing_progress
from phonolearn.morphology.corpus import Corpus
from phonolearn.simulation.sweeps import sweep
from tables import print_table

LARGE = 1000


def read_rows(path: Path) -> list[list[str]]:
    return (
        list(csv.reader(path.read_text("utf-8").splitlines(), delimiter="\t"))
        if path.exists()
        else []
    )


def read_gold(path: Path) -> tuple[dict[int, list[str]], set[int] | None]:
    """Each row's accepted stems, and the regular rows if the gold says which they are."""
    header, *rows = read_rows(path.with_suffix(".gold.tsv")) or [[]]
    if header[:1] == ["kind"]:
        return {int(key) - 1: ur.split("|") for kind, key, ur in rows if kind == "stem"}, None
    if flags := [n for n, name in enumerate(header) if name.endswith("regular")]:
        regular = {n for n, row in enumerate(rows) if all(row[flag] == "1" for flag in flags)}
        return {n: [row[1]] for n, row in enumerate(rows)}, regular
    return {}, None


def cores(stems: list[str]) -> tuple[int, int]:
    """How much all the stems share at their start and at their end."""
    start = len(commonprefix(stems))
    return start, len(commonprefix([stem[start:][::-1] for stem in stems]))


def wrong_stems(
    analysis: phonolearn.Analysis, gold: dict[int, list[str]], skipped: set[str]
) -> list[str]:
    """The stems that differ from the gold, leaving out rows in which the gold stem never occurs."""
    words = [
        w for w in analysis.words if any(s in w.surface for s in set(gold.get(w.row, ())) - skipped)
    ]
    found = {word.row: word.underlying[word.root] for word in words}
    (a, b), (c, d) = cores([gold[row][-1] for row in found]), cores(list(found.values()))
    return [
        f"{stem} for {gold[row][-1]}"
        for row, stem in found.items()
        if stem[c : len(stem) - d] not in [right[a : len(right) - b] for right in gold[row]]
    ]


def whole(task: tuple[Path, set[str]]) -> dict[str, object]:
    path, skipped = task
    start, analysis = perf_counter(), phonolearn.learn(path)
    seconds, gold = perf_counter() - start, read_gold(path)[0]
    wrong = wrong_stems(analysis, gold, skipped) if gold and len(analysis.words) < LARGE else None
    markedness = [c for c in analysis.phonology.constraints if not c.is_faithfulness]
    return {
        "Wrong stems": ""
        if wrong is None
        else f"{len(wrong)}" + f" ({wrong[0] if wrong else ''})" * bool(wrong),
        "Markedness": len(markedness),
        "Exceptions": f"{len(analysis.exceptions)} of {len(analysis.words)}",
        "Seconds": round(seconds, 1),
        "MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }


def hide(corpus: Corpus, seed: int) -> tuple[Corpus, list]:
    """Hide a tenth of the cells, but never a row's last form."""
    left, hidden = Counter(entry.row for entry in corpus.entries), set()
    for entry in random.Random(seed).sample(corpus.entries, len(corpus.entries)):
        if left[entry.row] > 1 and len(hidden) < round(len(corpus.entries) / 10):
            left[entry.row] -= 1
            hidden.add(entry)
    return replace(corpus, entries=tuple(e for e in corpus.entries if e not in hidden)), sorted(
        hidden
    )


def filling(task: tuple[Path, int, str]) -> Counter:
    path, seed, alike = task
    corpus, hidden = hide(phonolearn.read_words(path), seed)
    if not hidden:
        return Counter()
    (gold, regular), counts = read_gold(path), Counter()
    forms, merge = phonolearn.fill(corpus).forms, str.maketrans(dict.fromkeys(alike, "?"))
    for entry in hidden:
        guess = forms.get((entry.row, corpus.cells[entry.column]), "")
        known = [other.text for other in corpus.entries if other.row == entry.row]
        counted = any(stem in form for stem in gold.get(entry.row, ()) for form in known)
        if regular is not None:
            counted = entry.row in regular
            guess, entry = guess.translate(merge), entry._replace(text=entry.text.translate(merge))
        for kind in ("all", "decidable")[: 1 + counted]:
            counts.update({kind: 1, f"{kind} right": guess == entry.text})
    return counts


def shares(counts: Counter) -> list[str]:
    return [
        f"{counts[f'{k} right'] / counts[k]:.1%}" if counts[k] else "" for k in ("decidable", "all")
    ]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seeds", default=20, show_default=True, help="At most 3 for a large table.")
@click.option("--kind", help="Hide cells only in tables of this kind.")
@click.option("--only", default="", help="Only tables with this in their name.")
@click.option(
    "--skip-stem", "skipped", multiple=True, help="A gold stem that its row does not fit."
)
@click.option(
    "--alike", default="", help="Letters counted alike where the gold marks regular rows."
)
@click.option("--workers", default=-1, help="[default: every core]")
def main(
    folder: Path,
    seeds: int,
    kind: str | None,
    only: str,
    skipped: tuple[str],
    alike: str,
    workers: int,
) -> None:
    header, *manifest = read_rows(folder / "manifest.tsv") or [["kind"]]
    kinds = {row[0]: row[header.index("kind")] for row in manifest}
    paths = [
        p
        for p in sorted(folder.glob("*.tsv"))
        if only in p.name and not p.name.endswith(("gold.tsv", "manifest.tsv"))
    ]
    tasks = [
        (path, seed, alike)
        for path in paths
        if kind in (None, kinds.get(path.stem))
        for seed in range(
            seeds if len(phonolearn.read_words(path).entries) < LARGE else min(seeds, 3)
        )
    ]
    with showing_progress():
        learned = dict(zip(paths, sweep(whole, [(path, set(skipped)) for path in paths], workers)))
        filled = {path: Counter() for path in paths}
        for (path, *_), counts in zip(tasks, sweep(filling, tasks, workers)):
            filled[path].update(counts)
    rows = [
        (p.stem, kinds.get(p.stem, ""), *learned[p].values(), *shares(filled[p])) for p in paths
    ]
    hidden = ("Hidden cells right: decidable", "all")
    print_table(f"{len(paths)} tables", ("Table", "Kind", *learned[paths[0]], *hidden), rows)
    totals = []
    for name in sorted({kinds.get(path.stem, "") for path in paths}):
        some = [path for path in paths if kinds.get(path.stem, "") == name]
        seconds = [learned[path]["Seconds"] for path in some]
        scored = [wrong for path in some if (wrong := learned[path]["Wrong stems"])]
        right = f"{scored.count('0')} of {len(scored)}" if scored else ""
        counts = sum((filled[path] for path in some), Counter())
        totals.append((name, right, round(median(seconds), 1), max(seconds), *shares(counts)))
    print_table("By kind", ("Kind", "Every stem right", "Median s", "Most s", *hidden), totals)


if __name__ == "__main__":
    main()
