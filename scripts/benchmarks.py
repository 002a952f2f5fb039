#!/usr/bin/env python
"""Time every command and its library call, with peak memory, and each engine beside its peers.

Inputs are generated from --seed, so that none can be tuned to. Peers from PyPI that are missing
are skipped: install them with `pip install -e ".[bench]"`.
"""

from pathlib import Path

import click

from bench import doors, peers
from tables import print_table

PARTS = ("doors", "growth", *peers.COMPARISONS)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--seed", default=2718, show_default=True)
@click.option(
    "--data", type=click.Path(exists=True, path_type=Path), help="With tableaux/ and real/."
)
def main(parts: tuple[str, ...], seed: int, data: Path | None) -> None:
    parts = parts or PARTS
    header = ("Job", "Input", "Library s", "Command s", "Peak MB")
    if "doors" in parts:
        print_table(
            "Every command, at the usual size and ten times that", header, doors.every(seed)
        )
    if "growth" in parts:
        print_table("Growth with the number of words", header, doors.growth(seed))
    if chosen := [compare for name, compare in peers.COMPARISONS.items() if name in parts]:
        rows = (row for compare in chosen for row in compare(seed, data))
        print_table("Beside peers and baselines", ("Job", "Ours", "Peer", "Theirs", "Ratio"), rows)


if __name__ == "__main__":
    main()
