"""Problem files and feature charts on disk, and an analysis written back as a problem."""

from pathlib import Path
from typing import Any

import tomli_w

from phonolearn.arguments import checked
from phonolearn.builtin import builtin_problems
from phonolearn.candidates.forms import Underlying
from phonolearn.formats.files import FileName, is_file, is_saved_analysis, read_text
from phonolearn.formats.grid import read_grid, without_remarks
from phonolearn.grammar.problem import Problem, gen_table, parse_problem
from phonolearn.segments.features import VALUES, tidy_name
from phonosolver.errors import PhonoError, located, unknown


@checked
def read_problem(source: FileName, encoding: str | None = None) -> Problem:
    """A problem file or a built-in problem."""
    path = Path(source)
    if not is_file(path) and not path.suffix and len(path.parts) == 1:
        if path.name not in (builtin := builtin_problems()):
            raise unknown("file or example", path.name, builtin)
        return parse_problem(builtin[path.name])
    with located(str(source)):
        text = "\n".join(read_text(path, encoding).splitlines())
        if is_saved_analysis(text):
            raise PhonoError("this is a saved analysis; `save` writes its problem to a .toml file")
        return parse_problem(text, lambda name: read_chart(path.parent / name, encoding))


def read_chart(path: FileName, encoding: str | None = None) -> dict[str, str]:
    """A feature chart, with segments as rows, as each segment's description."""
    with located(str(path)):
        rows = [row for row in read_grid(path, encoding) if len(row.trimmed()) > 1]
        if len(rows) < 2:
            raise PhonoError("a chart needs a header of features, and a row for each segment")
        rows = without_remarks(rows)
        names = [tidy_name(name) for name in rows[0].trimmed()[1:]]
        chart: dict[str, list[str]] = {}
        for row in rows[1:]:
            symbol, *values = row.trimmed(len(names) + 1)
            if symbol in chart or not symbol or len(values) > len(names):
                raise PhonoError(f"line {row.line}: '{symbol}' is repeated, missing or too wide")
            chart[symbol] = [value or "0" for value in values]
            for name, value in zip(names, chart[symbol]):
                if value not in VALUES:
                    raise PhonoError(
                        f"line {row.line}, column '{name}': '{value}' is not +, - or 0"
                    )
    # A feature that is never minus is privative: its absence contrasts with it.
    blanks = ["0" if any(VALUES[v] < 0 for v in column) else "-" for column in zip(*chart.values())]
    return {
        symbol: ", ".join((b if v == "0" else v) + n for v, n, b in zip(values, names, blanks) if n)
        for symbol, values in chart.items()
    }


def problem_table(problem: Problem) -> dict[str, Any]:
    """A problem's keys and tables, as its file has them."""
    phonology, inventory = problem.phonology, problem.phonology.inventory
    data = [f"{_input(d.input, problem)} -> {inventory.spell(d.output)}" for d in problem.data]
    table = {
        "title": problem.title,
        "inventory": " ".join(inventory.symbols) if problem.closed else "",
        "root": "last" if problem.root else "",
        "orderings": list(map(str, phonology.orderings)),
        "data": data,
        "segments": inventory.segments,
        "classes": inventory.classes,
        "scales": inventory.scales,
        "gen": gen_table(phonology.gen),
        "constraints": {c.name: c.definition for c in phonology.constraints},
    }
    return {key: value for key, value in table.items() if value}


def format_problem(problem: Problem) -> str:
    """A problem as TOML, to edit and fit again."""
    return tomli_w.dumps(problem_table(problem))


def _input(form: Underlying, problem: Problem) -> str:
    """An input with its root marked, unless that is where the problem has it by default."""
    default = problem.root % len(form.morphemes)
    return form.spell(problem.phonology.inventory, mark_root=form.root != default)
