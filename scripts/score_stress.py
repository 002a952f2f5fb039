"""Fit stress languages from their overt forms, by a ranking and by weights.

TABLEAUX has a column each for input, overt form and parse. LANGUAGES has the inputs as its header,
and then a language a row: its name, and the overt form of each input.
"""

import csv
import time
from dataclasses import replace
from pathlib import Path

import click

import phonolearn
from phonolearn.formats.hidden import with_frequencies


@click.command(help=__doc__)
@click.argument("tableaux")
@click.argument("languages", type=Path)
@click.option("--constraints", type=int, help="Use only the first so many.")
def main(tableaux: str, languages: Path, constraints: int | None) -> None:
    listed = phonolearn.read_tableaux(tableaux)
    kept = slice(constraints)
    listed = replace(
        listed, constraints=listed.constraints[kept], violations=listed.violations[:, kept]
    )
    (_, *inputs), *rows = csv.reader(languages.read_text("utf-8").splitlines(), delimiter="\t")
    data = [with_frequencies(listed, [(*pair, 1) for pair in zip(inputs, row[1:])]) for row in rows]
    print("| Theory | Solved | Proved to have none | Gave up | Seconds in all | Most |")
    print("| --- | --- | --- | --- | --- | --- |")
    for theory, fit in (("OT", phonolearn.rank), ("HG", phonolearn.weigh)):
        statuses, seconds = [], []
        for language in data:
            start = time.perf_counter()
            statuses.append(fit(language).status)
            seconds.append(time.perf_counter() - start)
        counts = " | ".join(str(statuses.count(status)) for status in phonolearn.Status)
        print(f"| {theory} | {counts} | {sum(seconds):.1f} | {max(seconds):.2f} |", flush=True)


if __name__ == "__main__":
    main()
