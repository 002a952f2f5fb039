"""The commands for tableau files."""

from collections.abc import Callable
from typing import Any

import click

import phonolearn
from phonolearn.cli.common import (
    ENCODING,
    JSON,
    REPORT,
    SEED,
    SHEET,
    backend,
    choice,
    deliver,
    together,
)

READING = together(
    click.argument("tableaux"),
    click.option(
        "--winners", metavar="FILE", help="A PairDistribution, or rows of input and output."
    ),
    click.option(
        "--apriori", metavar="FILE", help="Fixed rankings: OTSoft's matrix, or A > B lines."
    ),
    ENCODING,
    SHEET,
)
SOLVING = together(
    READING,
    click.option("--order", "orderings", multiple=True, metavar="'A > B'", help="A fixed ranking."),
    JSON,
    REPORT,
)


def _run(function: Callable[..., Any], options: dict[str, Any]) -> int:
    """Read the tableaux, and give `function` the options that are not about files."""
    path = options.pop("tableaux")
    reading = {name: options.pop(name) for name in ("winners", "apriori", "encoding", "sheet")}
    names = ("as_json", "reports", "outputs", "kind", "show")
    output = {name: options.pop(name) for name in names if name in options}
    return deliver(lambda: function(phonolearn.read_tableaux(path, **reading), **options), **output)


@click.command()
@backend("lp")
@click.option("--whole", is_flag=True, help="Least whole numbers, in place of the least sum.")
@click.option("--maxent", is_flag=True, help="Fit the frequencies with a MaxEnt grammar.")
@click.option("--mu", type=float, help="The mean of MaxEnt's prior.  [default: 0]")
@click.option("--sigma", type=float, help="Its standard deviation.  [default: 1000]")
@click.option("--softness", type=float, help="Make fixed rankings a MaxEnt prior this wide.")
@together(SEED, SOLVING)
def weigh(**options: Any) -> int:
    """Find Harmonic Grammar weights for a tableau file."""
    return _run(phonolearn.weigh, options)


@click.command()
@backend("rcd", "--algorithm")
@click.option("--faithfulness", multiple=True, metavar="NAME", help="Take this for faithfulness.")
@click.option("--markedness", multiple=True, metavar="NAME", help="Take this for markedness.")
@SOLVING
def rank(**options: Any) -> int:
    """Find an Optimality Theory ranking for a tableau file."""
    return _run(phonolearn.rank, options)


@click.command()
@choice("--theory", "ot hg", "Rankings or weights.")
@click.option("--limit", type=click.IntRange(1), help="Stop after so many languages.")
@SOLVING
def typology(**options: Any) -> int:
    """List every language that the constraints can generate."""
    return _run(phonolearn.typology, options)


@click.command()
@READING
@click.argument("outputs", nargs=-1, required=True, metavar="FILE...")
def save(**options: Any) -> int:
    """Write a tableau file, or a saved analysis (.json), in another format.

    FILE ends in .txt for OTSoft, .OTGrammar for Praat, .html or .tex for a report, and for an
    analysis also .toml, .svg or .dot.
    """
    options["show"] = lambda result: ""
    if (path := options["tableaux"]).lower().endswith(".json"):
        return deliver(
            lambda: phonolearn.load(path),
            outputs=options["outputs"],
            show=options["show"],
            notes=lambda analysis: (*analysis.notes, *analysis.failure_notes),
        )
    return _run(lambda tableaux: tableaux, options | {"kind": "Tableaux"})


COMMANDS = (weigh, rank, typology, save)
