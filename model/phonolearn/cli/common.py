"""The options that commands share, and the one way in which results leave the program."""

from collections.abc import Callable, Iterable, Sequence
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


BACKENDS = ("lp", "least", "whole", "restrictive", "typical", "sampler", "rcd", "bcd", "lfcd")


def backend(default: str, *other_names: str) -> Callable[[Command], Command]:
    """The option that says how the grammar is found."""
    text = "Weights by the linear program or the sampler, or a ranking by rcd, bcd or lfcd."
    choices = click.Choice(BACKENDS)
    return click.option(
        "--backend",
        *other_names,
        "backend",
        type=choices,
        default=default,
        show_default=True,
        help=text,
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
    *,
    as_json: bool = False,
    reports: tuple[str, ...] = (),
    outputs: tuple[str, ...] = (),
    kind: str = "Analysis",
    show: Callable[[Any], str] | None = None,
    notes: Callable[[Any], Iterable[str]] = lambda result: getattr(result, "notes", ()),
) -> int:
    """Do the work, write its files, print its result and notes, and give the exit status.

    The names of the `outputs` must suit this `kind` of result. They are checked before the work,
    and no file that the work reads is replaced.
    """
    from phonolearn.api.output import kind_named, report, to_json
    from phonolearn.api.saving import ending_of
    from phonolearn.formats.files import guarding
    from phonolearn.formats.results import dumps
    from phonolearn.formats.writing import check_output

    for paths, what in ((outputs, kind), (reports, "Report")):
        for path in paths:
            check_output(path)
            if not Path(path).suffix and what == "Report":
                raise PhonoError(f"{path}: a report's name ends in .html, .tex, .svg or .dot")
            ending_of(path, kind_named(what))
    with showing_progress(), guarding(paths := (*outputs, *reports)):
        result = work()
        if as_json:
            text = dumps(to_json(result))
        else:
            text = show(result) if show else f"{report(result, full=False)}\n"
        remarks, refusals = list(notes(result)), []
        for path in paths:
            try:
                remarks += _save(result, path, paths)
            except PhonoError as error:
                refusals.append(str(error) if str(error).startswith(path) else f"{path}: {error}")
    click.echo(text, nl=False)
    solved = getattr(result, "status", "solved") == "solved"
    for remark in remarks + [f"Not written: {refusal}." for refusal in refusals if not solved]:
        click.echo(f"Note: {remark}", err=True)
    if refusals and solved:
        raise PhonoError("\n".join(refusals))
    return 0 if solved else NO_GRAMMAR


def _save(result: Any, path: str, along_with: Sequence[str]) -> list[str]:
    """Save a result, with a remark for each side file."""
    from phonolearn.api.saving import save
    from phonolearn.formats.files import is_file
    from phonolearn.formats.tableaux import APRIORI

    matrix = Path(path).with_name(Path(path).stem + APRIORI)
    had_matrix = is_file(matrix)
    _, *beside = save(result, path, along_with=along_with)
    remarks = [
        f"Also wrote {side}{': give it to --apriori' if side == matrix else ''}." for side in beside
    ]
    if had_matrix and not is_file(matrix):
        remarks.append(f"Deleted {matrix}, which held the fixed rankings of the old {path}.")
    return remarks
