"""The commands for words, tables, problems and analyses."""

import json
import sys
from collections.abc import Callable
from typing import Any

import click

import phonolearn
from phonolearn.cli.common import (
    ENCODING,
    JSON,
    NO_GRAMMAR,
    OUTPUT,
    REPORT,
    SEED,
    SHEET,
    backend,
    choice,
    deliver,
    together,
)

LEARNING = together(
    backend("lp"),
    choice("--bias", "pmap none", "Whether the P-Map orders faithfulness."),
    click.option("--phonology", metavar="PROBLEM", help="Your own segments or constraints."),
    SEED,
    ENCODING,
    SHEET,
    JSON,
    REPORT,
)


@click.command()
@SEED
@click.option("--stems", default=100, show_default=True)
@click.option("--suffixes", default=10, show_default=True)
@click.option("--words", type=int, help="[default: half of all combinations]")
@click.option("--consonants", help="Separated by spaces; obstruents in voicing pairs.")
@click.option("--vowels", help="Separated by spaces.")
@click.option("--inserted", help="The epenthetic vowel.  [default: a]")
@click.option("--prefixes", is_flag=True, help="Make the mirror-image language.")
@click.option("--gold", metavar="FILE", help="Save the true analysis as JSON.")
@JSON
def generate(gold: str | None, as_json: bool, **sizes: Any) -> None:
    """Print a test language's words, one a line."""
    language = phonolearn.generate(**{name: v for name, v in sizes.items() if v is not None})
    if gold:
        phonolearn.save(language, gold)
    click.echo(
        json.dumps(language.words, ensure_ascii=False) if as_json else "\n".join(language.words)
    )


@click.command()
@click.argument("file")
@choice("--learner", "joint reference", "The joint learner, or Driscoll's as published.")
@click.option(
    "--test-stems", help="The reference learner's: first, typical, obstruent, any or each."
)
@click.option("--directions", help="The reference learner's: one, either or both.")
@LEARNING
@OUTPUT
def learn(
    file: str, learner: str, as_json: bool, reports: Any, outputs: Any, **options: Any
) -> int:
    """Learn a lexicon and a grammar from a word list or a paradigm table."""

    def work() -> Any:
        return phonolearn.learn(_read(file, options), learner=learner, **options)

    return deliver(work, as_json=as_json, reports=reports, outputs=outputs)


@click.command()
@click.argument("table")
@LEARNING
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar="FILE",
    help="Save the table: .tsv, .csv or .json.",
)
def fill(table: str, as_json: bool, reports: Any, outputs: Any, **options: Any) -> int:
    """Print a paradigm table as TSV with its gaps filled.

    Cells that the data leave open are marked ? in a terminal, and are otherwise listed on
    standard error.
    """
    from phonolearn.formats.grid import format_grid
    from phonolearn.reports.analyses import open_cells

    piped = not sys.stdout.isatty()

    def notes(filled: Any) -> list[str]:
        doubts = open_cells(filled) if piped and not as_json else []
        if len(doubts) > 20:
            doubts[20:] = [f"{len(doubts) - 20:,} more cells are open: --json lists them all."]
        return [*doubts, *filled.notes]

    return deliver(
        lambda: phonolearn.fill(_read(table, options), **options),
        as_json=as_json,
        reports=reports,
        outputs=outputs,
        kind="Filled",
        show=(lambda filled: format_grid(filled.rows)) if piped else None,
        notes=notes,
    )


def _read(file: str, options: dict[str, Any]) -> Any:
    return phonolearn.read_words(file, options.pop("encoding"), options.pop("sheet"))


@click.command()
@click.argument("problem")
@backend("lp")
@together(SEED, ENCODING, JSON, REPORT, OUTPUT)
def fit(problem: str, backend: str, seed: int, encoding: str | None, **output: Any) -> int:
    """Find a grammar for input-output pairs, against all candidates.

    PROBLEM is a TOML file or the name of a built-in example.
    """

    def work() -> Any:
        return phonolearn.fit(
            phonolearn.read_problem(problem, encoding), backend=backend, seed=seed
        )

    return deliver(work, **output)


@click.command()
@click.argument("problem")
@click.option("--across-the-board", "only", is_flag=True, help="Try no contextual rides.")
@together(backend("bcd"), ENCODING, JSON, REPORT, OUTPUT)
def freeride(problem: str, backend: str, only: bool, encoding: str | None, **output: Any) -> int:
    """Run McCarthy's Free-Ride Learning Algorithm.

    PROBLEM is a TOML file, the name of a built-in example, or a saved analysis.
    """
    from phonolearn.api.words import analysis_or_problem

    def work() -> Any:
        return phonolearn.freeride(
            analysis_or_problem(problem, encoding), backend=backend, contextual=not only
        )

    return deliver(work, **output)


@click.command()
@click.argument("analysis")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--tableau", is_flag=True, help="Show each input's tableau.")
@together(JSON, REPORT)
def predict(
    analysis: str, inputs: tuple[str, ...], tableau: bool, as_json: bool, reports: Any
) -> int:
    """Give surface forms for underlying forms such as apak-z."""

    def work(saved: Any) -> Any:
        if (tableau or reports) and not as_json:
            return phonolearn.report(saved, *inputs)
        return phonolearn.predict(saved, inputs)

    return _with_grammar(analysis, work, as_json=as_json, reports=reports)


@click.command()
@click.argument("analysis")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@together(JSON, REPORT)
def infer(analysis: str, words: tuple[str, ...], **output: Any) -> int:
    """Give the underlying forms of newly heard words."""
    from phonolearn.reports.analyses import inference_lines

    def show(found: Any) -> str:
        return "\n".join([*inference_lines(found), ""])

    return _with_grammar(
        analysis, lambda saved: phonolearn.infer(saved, words), show=show, **output
    )


def _with_grammar(path: str, work: Callable[[Any], Any], **output: Any) -> int:
    """Deliver what `work` makes of a saved analysis, if that has a grammar."""
    from phonolearn.formats.writing import check_output

    for report in output.get("reports", ()):
        check_output(report, [path])
    if (saved := phonolearn.load(path)).grammar is None:
        click.echo(f"{path} has no grammar: its status is {saved.status}.", err=True)
        return NO_GRAMMAR
    return deliver(lambda: work(saved), notes=lambda _: saved.failure_notes, **output)


@click.command()
@click.argument("name", required=False)
@JSON
def examples(name: str | None, as_json: bool) -> None:
    """List the built-in problems, or print one to start from."""
    found = phonolearn.examples(name)
    listing = found if name else "".join(f"{key:<18}{title}\n" for key, title in found.items())
    click.echo(json.dumps(found, ensure_ascii=False) if as_json else listing, nl=as_json)


COMMANDS = (generate, learn, fill, fit, freeride, predict, infer, examples)
