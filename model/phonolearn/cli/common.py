"""The options that commands share, and the one way in which results leave the program."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from phonolearn.cli.progress import showing_progress
from phonosolver.errors import PhonoError

Command = TypeVar("Command", bound=Callable[..., Any])
NO_GRAMMAR = 1


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def choice(name: str, values: str, text: str) -> Callable[[Command], Command]:
    """An option with a few values, of which the first is the default."""
    options = values.split()
    return click.option(
        name, type=click.Choice(options), default=options[0], show_default=True, help=text
    )


JSON = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
SEED = click.option("--seed", type=click.IntRange(0), default=0, help="For random choices.")
ENCODING = click.option("--encoding", help="For text that is neither UTF-8 nor UTF-16.")
SHEET = click.option("--sheet", help="The sheet to read from a workbook.")
REPORT = click.option(
    "--report",
    "reports",
    multiple=True,
    metavar="FILE",
    help="Write a report: .html, .tex, .svg or .dot.",
)
OUTPUT = click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar="FILE",
    help="Save the analysis as JSON; or as a problem (.toml), or tableaux (.txt, .OTGrammar).",
)


def deliver(
    work: Callable[[], Any],
    inputs: Iterable[str | None],
    *,
    as_json: bool = False,
    reports: tuple[str, ...] = (),
    outputs: tuple[str, ...] = (),
    show: Callable[[Any], str] | None = None,
    notes: Callable[[Any], Iterable[str]] = lambda result: getattr(result, "notes", ()),
) -> int:
    """Do the work, write its files, print its result and notes, and give the exit status."""
    from phonolearn.api.output import REPORT_FORMATS, report, save, to_json
    from phonolearn.formats.files import check_output
    from phonolearn.formats.results import dumps
    from phonolearn.formats.tableaux import APRIORI

    sources = list(inputs)
    for path in (*reports, *outputs):
        check_output(path, sources)
    if odd := [path for path in reports if Path(path).suffix.lower() not in REPORT_FORMATS]:
        raise PhonoError(f"{odd[0]}: a report's name ends in .html, .tex, .svg or .dot")
    with showing_progress():
        result = work()
        solved = getattr(result, "status", "solved") == "solved"
        if as_json:
            text = dumps(to_json(result))
        else:
            text = show(result) if show else f"{report(result, full=False)}\n"
        remarks = list(notes(result))
        for path in (*outputs, *reports):
            try:
                _, *beside = save(result, path, spare=sources)
            except PhonoError as error:
                if solved:
                    raise
                remarks.append(f"{path} was not written: {error}.")
                continue
            for name in beside:
                remarks.append(
                    f"Also wrote {name}{': give it to --apriori' * name.name.endswith(APRIORI)}."
                )
    click.echo(text, nl=False)
    for remark in remarks:
        click.echo(f"Note: {remark}", err=True)
    return 0 if solved else NO_GRAMMAR
