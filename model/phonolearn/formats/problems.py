"""Problem files and feature charts on disk, and an analysis written back as a problem."""

import json
from collections.abc import Iterable
from pathlib import Path

from phonolearn.analysis import Analysis
from phonolearn.formats.files import FileName, is_file, is_saved_analysis, read_text
from phonolearn.formats.grid import read_grid, without_remarks
from phonolearn.grammar.gen import ANY
from phonolearn.grammar.problem import Problem, builtin_problems, parse_problem
from phonolearn.segments.features import VALUES, tidy_name
from phonosolver.errors import PhonoError, located, unknown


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


def format_problem(analysis: Analysis) -> str:
    """A problem file with an analysis's constraints and regular words, to edit and fit again."""
    phonology, inventory = analysis.phonology, analysis.phonology.inventory
    gen, spell = phonology.gen, " ".join if inventory.spaced else "".join
    data = [
        f"{d.input.spell(inventory, mark_root=True)} -> {spell(d.output)}" for d in analysis.data
    ]
    operations = {name: getattr(gen, name) for name in ("change", "delete", "insert", "coalesce")}
    limited = {name: getattr(gen, name) for name in ("features", "conserve") if getattr(gen, name)}
    tables = {
        "segments": inventory.segments,
        "classes": inventory.classes,
        "scales": inventory.scales,
        "gen": {
            name: text if text not in ("", ANY) else bool(text) for name, text in operations.items()
        }
        | limited
        | {"insertions": gen.insertions},
        "constraints": {c.name: c.definition for c in phonology.constraints},
    }
    lines = [f"inventory = {_value(' '.join(inventory.symbols))}"]
    lines += [*_list("orderings", map(str, phonology.orderings)), *_list("data", data)]
    for name, table in tables.items():
        if table:
            lines += ["", f"[{name}]", *(f"{_value(k)} = {_value(v)}" for k, v in table.items())]
    return "\n".join(lines) + "\n"


def _value(value: object) -> str:
    """JSON's strings, numbers, booleans and lists are also TOML's."""
    return json.dumps(value, ensure_ascii=False)


def _list(key: str, items: Iterable[str]) -> list[str]:
    return ["", f"{key} = [", *(f"    {_value(item)}," for item in items), "]"]
