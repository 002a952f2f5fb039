"""The one reader of grids: delimited text or a workbook, for words, charts and tableaux."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from phonolearn import limits
from phonolearn.formats.files import FileName, decode, read_bytes
from phonosolver.errors import PhonoError

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_STRAY_QUOTE = re.compile(r'(?:^|[\t\r\n]) *"(?!(?:[^"\t]|"")*+" *(?:[\t\r\n]|$))')
REMARKS = re.compile(r"(note|comment|remark|source|reference)s?", re.IGNORECASE)
"""The header of a column that holds no data."""
_VALUE = re.compile(r"\s*([-+]?\d{1,2}|[*!]+|[-+])\s*")
_FORMULA = re.compile(r"[=@\t\r]|(?!-\d+\Z)[-+].", re.DOTALL)
"""Only a lone sign and a negative count are safe."""
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a]")


class Row(NamedTuple):
    """A row that is not empty, and its number in the file. Cells may have stray spaces."""

    line: int
    cells: list[str]

    def trimmed(self, width: int = 0) -> list[str]:
        """The cells without stray spaces or empty ones at the end, padded to `width`."""
        cells = [cell.strip() for cell in self.cells]
        while cells and not cells[-1]:
            cells.pop()
        return cells + [""] * (width - len(cells))


def read_grid(path: FileName, encoding: str | None = None, sheet: str | None = None) -> list[Row]:
    """The rows of a file."""
    return parse_grid(read_bytes(path), encoding, sheet)


def is_workbook(data: bytes) -> bool:
    """Whether these bytes are a spreadsheet's."""
    return data.startswith(_WORKBOOKS)


def parse_grid(data: bytes, encoding: str | None = None, sheet: str | None = None) -> list[Row]:
    """The rows of a file's contents."""
    cells = _workbook(data, sheet) if is_workbook(data) else _delimited(decode(data, encoding))
    rows = [Row(n, row) for n, row in enumerate(cells, start=1) if any(map(str.strip, row))]
    if not rows:
        raise PhonoError("line 1: the file is empty")
    return rows


def _delimited(text: str) -> list[list[str]]:
    text = text if text.isascii() and "\x1a" not in text else _INVISIBLE.sub("", text)
    sample = [line for line in text[:200_000].splitlines()[:200] if line.strip()]
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in sample]

    def fit(delimiter: str) -> tuple[bool, int]:
        counts = Counter(line.count(delimiter) for line in unquoted if delimiter in line)
        # Tabs may be ragged, and are never part of a name.
        regular = len(sample) if delimiter == "\t" else max(counts.values(), default=0)
        return 2 * counts.total() >= len(sample), regular + counts.total() if counts else 0

    delimiter = max("\t;,", key=fit)
    limits.check("cells in a sheet", text.count(delimiter) + text.count("\n"))
    # A quote that does not enclose a whole cell is a stress mark, not Excel's quoting.
    literal = delimiter == "\t" and '"' in text and bool(_STRAY_QUOTE.search(text))
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
    )
    rows: list[list[str]] = []
    try:
        for row in reader:
            if reader.line_num > len(rows) + 1 and any(delimiter in c and "\n" in c for c in row):
                raise csv.Error("a quote is opened and not closed")
            rows += [row] + [[]] * (reader.line_num - len(rows) - 1)
    except csv.Error as error:
        raise PhonoError(f"line {len(rows) + 1}: {error}") from None
    return rows


def _workbook(data: bytes, sheet: str | None) -> list[list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(b"PK"):
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            limits.check("bytes in a file", sum(part.file_size for part in parts) // 4)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = book.sheet_names
        if sheet is not None and sheet not in names:
            raise PhonoError(f"there is no sheet '{sheet}'; the sheets are: {', '.join(names)}")
        # OTWorkplace keeps its violation tableaux in a sheet that ends in .vt.
        names = [sheet] if sheet else [name for name in names if name.endswith(".vt")] or names
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        filled = [found for found in sheets if found.end]
        if len(filled) > 1:
            choices = ", ".join(found.name for found in filled)
            raise PhonoError(f"several sheets have data; choose one with --sheet: {choices}")
        if not filled:
            return []
        limits.check("cells in a sheet", (filled[0].total_height + 1) * (filled[0].total_width + 1))
        values = filled[0].to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise PhonoError(f"this is not a workbook that can be read: {error}") from None
    return [[_text(value) for value in row] for row in values]


def _text(value: object) -> str:
    whole = isinstance(value, float) and value.is_integer()
    return f"{value:.0f}" if whole else _INVISIBLE.sub("", str(value))


def without_remarks(rows: Sequence[Row]) -> list[Row]:
    """The rows without the columns that the first row heads as remarks, if they hold no marks."""
    headed = (n for n, name in enumerate(rows[0].trimmed()) if REMARKS.fullmatch(name))
    dropped = {
        n for n in headed if not any(_VALUE.fullmatch("".join(r.cells[n : n + 1])) for r in rows)
    }
    if not dropped:
        return list(rows)
    return [Row(line, [c for n, c in enumerate(cells) if n not in dropped]) for line, cells in rows]


def format_grid(rows: Iterable[Sequence[str]], delimiter: str = "\t") -> str:
    """Delimited text. A space keeps a spreadsheet from taking a cell for a formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(
        [f" {cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows
    )
    return text.getvalue()
