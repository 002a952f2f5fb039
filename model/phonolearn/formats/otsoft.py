"""Tableaux in a grid: OTSoft, OT-Help, maxent.ot and OTWorkplace."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from phonolearn import limits
from phonolearn.formats.grid import Row, format_grid, without_remarks
from phonolearn.formats.hidden import with_arrows, written_outputs
from phonolearn.text import same_text
from phonosolver.arrays import Floats, Ints
from phonosolver.errors import PhonoError, located
from phonosolver.orderings import Ordering, read_orderings, top_down
from phonosolver.support import Support
from phonosolver.tableaux import Tableaux

_LEADING = 3
"""The input, the candidate and the frequency come before the constraints."""
_BLANK = {"", "NA", "N/A", "n/a", "#N/A", "-", "–", "—"}
_WINNER_MARKS = {"☞", "👉", "→", "->", ">", "+", "x", "w", "opt", "true", "yes", "✓"}
_FREQUENCY = re.compile(
    r".*(fre[qckg]|fréq|häufig|count|token|prob|observ|attest|percent|proportion)|(opt|win|actual|rate|share)"
    r"|(n|f|p|obs|[%#☞👉✓])$",
    re.IGNORECASE,
)
_LARGEST_COUNT, _MOST_MARKS = 10**9, 20
_LAYOUT = (
    "tableaux are read with constraint names from the fourth column on, and then one row a "
    "candidate: input, candidate, frequency, violations"
)


def parse_otsoft(grid: Sequence[Row]) -> Tableaux:
    """The tableaux in a grid, with no constraint yet taken for faithfulness."""
    rows, floor = _without_trailer([row for row in grid if "/**" not in row.cells[0]])
    first = next((n for n, row in enumerate(rows) if len(row.trimmed()) > _LEADING), None)
    if first is None:
        raise PhonoError(f"this layout is not one that can be read; {_LAYOUT}")
    rows = without_remarks(rows[first:])
    header, *body = with_arrows(rows, lambda cell: _count(cell) is not None) or _in_order(rows)
    if body and re.fullmatch(
        r"(total|sum)s?:?\t", "\t".join(body[-1].trimmed(2)[:2]), re.IGNORECASE
    ):
        body.pop()
    names = header.trimmed()[_LEADING:]
    limits.check("constraints", len(names))
    _check_header(header, names, body)
    width, abbreviations = _LEADING + len(names), list[str]()
    if body and _is_second_header(body[0].trimmed(width)):
        short = body.pop(0).trimmed(width)[_LEADING:]
        abbreviations = [given or name for given, name in zip(short, names)]
    if not body:
        raise PhonoError(f"line {header.line}: there are no candidates under this header")
    for row in body:
        if len(row.cells) != width:
            if len(row.cells) > width and (extra := row.trimmed()[width:]):
                raise PhonoError(f"line {row.line}: '{extra[-1]}' is beyond the last constraint")
            row.cells[:] = (row.cells + [""] * width)[:width]
    inputs, starts = _inputs(body)
    violations = _violations(body, names)
    if violations.max() <= 0 and violations.any(axis=0).sum() > 1:
        raise PhonoError(
            "every mark is negative, which would make it a reward; write violations as positive "
            "counts"
        )
    return Tableaux(
        tuple(names),
        inputs,
        starts,
        tuple(row.cells[1].strip() for row in body),
        _frequencies(body),
        violations,
        abbreviations=tuple(abbreviations) if abbreviations != names else (),
        floor=floor,
    )


def _in_order(rows: list[Row]) -> list[Row]:
    """Bring the columns that are headed Input, Output and Frequency to the front."""
    header = [name.lower() for name in rows[0].trimmed()]
    leading = [header.index(name) for name in ("input", "output", "frequency") if name in header]
    if len(leading) < _LEADING or leading == list(range(_LEADING)):
        return rows
    order = leading + [n for n in range(len(header)) if n not in leading]
    return [Row(row.line, list(map(row.trimmed(len(header)).__getitem__, order))) for row in rows]


def _without_trailer(rows: list[Row]) -> tuple[list[Row], float]:
    """OT-Help's tableaux, and the minimal weight that its trailer sets."""
    marks = [row.cells[0].strip().lower() for row in rows]
    if "[end of tableaux]" not in marks:
        return rows, 1
    end, floor = marks.index("[end of tableaux]"), 1.0
    if "[minimal weight]" in marks[end:]:
        at = marks.index("[minimal weight]", end)
        values = [cell for row in rows[at : at + 2] for cell in row.trimmed() if cell][1:]
        floor = _frequency(Row(rows[at].line, ["", "", *values, ""]))
    return rows[:end], floor


def _check_header(header: Row, names: list[str], body: Sequence[Row]) -> None:
    with located(f"line {header.line}"):
        if all(_count(name) is not None for name in names):
            raise PhonoError(f"the constraints' names are missing; {_LAYOUT}")
        again = (row for row in body[1:] if row.cells[_LEADING : _LEADING + 1] == names[:1])
        if repeated := next(again, None):
            raise PhonoError(
                f"the header is repeated on line {repeated.line}, a block for each input, which is "
                f"not a layout that can be read; {_LAYOUT}"
            )
        third = header.cells[2].strip()
        if third and not _FREQUENCY.match(third) and _are_marks(body):
            raise PhonoError(
                f"'{third}' stands where the frequency belongs. If it is a constraint, put a "
                "column before it with 1 for each winner; if not, head it 'frequency'"
            )
        if "" in names:
            raise PhonoError(f"column {names.index('') + _LEADING + 1} has no constraint's name")
        Support.of(names)


def _are_marks(body: Sequence[Row]) -> bool:
    """Whether the third column could hold violations. A row of abbreviations may come first."""
    counts = [_count("".join(row.cells[2:3])) for row in body[len(body) > 1 :]]
    return all(count is not None and count <= _MOST_MARKS for count in counts)


def _is_second_header(cells: list[str]) -> bool:
    named = [_count(cell) is None for cell in cells[_LEADING:] if cell]
    return any(named) and (not cells[1] or (all(named) and len(named) == len(cells) - _LEADING))


def _inputs(body: Sequence[Row]) -> tuple[tuple[str, ...], Ints]:
    """An input starts a tableau, unless it is repeated on every row of one.

    Then only a candidate that comes again starts the next. With other marks it is another parse.
    """
    inputs, starts, above, outputs = [], [], "", set[tuple[str, ...]]()
    for n, row in enumerate(body):
        form, output = row.cells[0].strip(), row.cells[1].strip()
        if not output and not any(map(str.strip, row.cells[2:])):
            raise PhonoError(f"line {row.line}: '{form}' has no candidate; {_LAYOUT}")
        candidate = (output, *row.cells[_LEADING:])
        if form and (not same_text(form, above) or candidate in outputs):
            inputs.append(form)
            starts.append(n)
            outputs.clear()
        elif not inputs:
            raise PhonoError(f"line {row.line}: the first candidate has no input")
        above = form
        outputs.add(candidate)
    return tuple(inputs), np.array([*starts, len(body)])


def _count(cell: str) -> int | None:
    text = cell.strip().replace("−", "-")
    if text in _BLANK:
        return 0
    if re.fullmatch(r"[*!\s]*\*[*!\s]*", text):
        return text.count("*")
    number = re.fullmatch(r"([-+]?\d{1,12})(?:[.,](?:0{1,2}|0{4,}))?!?", text)
    return int(number[1]) if number and abs(int(number[1])) <= _LARGEST_COUNT else None


def _violations(body: Sequence[Row], names: Sequence[str]) -> Ints:
    cells = list(chain.from_iterable(row.cells[_LEADING:] for row in body))
    counts = {cell: _count(cell) for cell in set(cells)}
    if bad := {cell for cell, count in counts.items() if count is None}:
        row, column = divmod(next(n for n, cell in enumerate(cells) if cell in bad), len(names))
        raise PhonoError(
            f"line {body[row].line}, column {column + _LEADING + 1} ({names[column]}): "
            f"'{body[row].cells[column + _LEADING]}' is not a count of violations"
        )
    return np.fromiter(map(counts.__getitem__, cells), np.int64, len(cells)).reshape(len(body), -1)


def _frequencies(body: Sequence[Row]) -> Floats:
    values = np.array([_frequency(row) if row.cells[2] else 0.0 for row in body])
    comma, point = (next((row for row in body if mark in row.cells[2]), None) for mark in ",.")
    if comma and point:
        raise PhonoError(
            f"line {point.line}, column 3: '{point.cells[2]}' has a point, but line {comma.line} "
            "has a decimal comma; write all frequencies alike, with no marks for thousands"
        )
    return values


def _frequency(row: Row) -> float:
    text = re.sub(r"\s", "", row.cells[2]).removesuffix("%")
    if text in _BLANK or text.lower() in ("false", "no"):
        return 0
    if text.lower() in _WINNER_MARKS:
        return 1
    place = f"line {row.line}, column 3: '{row.cells[2].strip()}'"
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise PhonoError(f"{place} may be thousands or decimals; drop the comma, or use a point")
    if not re.fullmatch(r"\+?(\d{1,18}[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", text):
        raise PhonoError(f"{place} is not a frequency")
    return float(text.replace(",", "."))


def parse_winners(grid: Sequence[Row]) -> list[tuple[str, str, float]]:
    """Rows of an input, an output and perhaps a frequency, under any header that says "input"."""
    pairs = []
    for row in grid[1:] if grid[0].trimmed()[0].lower() == "input" else grid:
        if not 2 <= len(cells := row.trimmed()) <= _LEADING:
            raise PhonoError(f"line {row.line}: give an input, its output, and perhaps a frequency")
        pairs.append((cells[0], cells[1], _frequency(row) if cells[2:] else 1))
    return pairs


def parse_apriori(grid: Sequence[Row], tableaux: Tableaux) -> tuple[Ordering, ...]:
    """OTSoft's square matrix, in which a filled cell means row ≫ column, or lines of `A > B`."""
    names = tableaux.constraints
    orderings = []
    header = grid[0].trimmed()
    for row in grid if header[0] else grid[1:]:
        with located(f"line {row.line}"):
            cells = row.trimmed()
            if header[0]:
                pairs = list(
                    map(tuple, read_orderings(", ".join(cells), (*names, *tableaux.abbreviations)))
                )
            elif len(cells) > len(header):
                raise PhonoError("this row is longer than the header")
            else:
                marked = [
                    lower for lower, mark in zip(header[1:], cells[1:]) if mark not in ("", "0")
                ]
                pairs = [(cells[0], lower) for lower in marked]
            orderings += [Ordering(*map(tableaux.full_name, pair)) for pair in pairs]
    top_down(names, orderings)
    return tuple(orderings)


def format_otsoft(tableaux: Tableaux) -> str:
    """OTSoft's tab-separated text."""
    blank, outputs = [""] * _LEADING, written_outputs(tableaux)
    rows = [
        [*blank, *names]
        for names in (tableaux.constraints, tableaux.abbreviations or tableaux.constraints)
    ]
    for n, form in enumerate(tableaux.inputs):
        for c in tableaux.candidates(n):
            frequency = np.format_float_positional(tableaux.frequencies[c], trim="-")
            marks = [str(count or "") for count in tableaux.violations[c].tolist()]
            rows.append(["" if c > tableaux.starts[n] else form, outputs[c], frequency, *marks])
    return format_grid(rows)


def format_apriori(tableaux: Tableaux) -> str:
    """The orderings as OTSoft's matrix."""
    names, short = tableaux.constraints, tableaux.abbreviations or tableaux.constraints
    marks = [["1" * ((high, low) in tableaux.orderings) for low in names] for high in names]
    return format_grid([["", *short], *([name, *row] for name, row in zip(short, marks))])
