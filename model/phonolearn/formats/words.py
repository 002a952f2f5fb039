"""Word lists and paradigm tables: wide, Paralex or UniMorph."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from phonolearn import limits
from phonolearn.arguments import checked
from phonolearn.formats.files import FileName
from phonolearn.formats.grid import REMARKS, Row, read_grid
from phonolearn.formats.headings import (
    LABEL_HEADERS,
    WORD_HEADERS,
    could_be_a_word_list,
    holds_words,
    is_abstract,
    is_label,
    is_second_header,
    unrelated,
)
from phonolearn.morphology.corpus import DEFECTIVE, Corpus, Entry
from phonolearn.segments.ipa import bare
from phonosolver.errors import PhonoError, located

_GAPS = {"", "--", DEFECTIVE, "#MISSING#", "#N/A", "NA", "N/A", "n/a", "NULL", *"-–—?_*"}
_LONG = (
    ("lexeme", "lemma"),
    ("phon_form", "ipa", "transcription", "form"),
    ("cell", "case", "features", "tags"),
)
_MOST_HEADINGS = 3
_NUMBER = re.compile(r"[\d.,\s]*\d%?")
_BESIDE_A_WORD = re.compile(r"""^\d+[.)]?\s+|(?<=\S)\s+(\d+|['"\u2018“].*['"\u2019”])$""")
_FEATURE_BUNDLE = re.compile(r"[A-Z][A-Z0-9.]*(;[^;\s]+)+")


@checked
def read_words(path: FileName, encoding: str | None = None, sheet: str | None = None) -> Corpus:
    """A word list or a paradigm table, whichever the file holds."""
    with located(str(path)):
        return replace(parse_words(read_grid(path, encoding, sheet)), source=str(path))


def parse_words(grid: Sequence[Row]) -> Corpus:
    """The words in a grid."""
    limits.check("words", len(grid) - 1)
    rows = [Row(row.line, row.trimmed()) for row in grid]
    rows = [row for row in rows if not re.match(r"#(?![A-Z/]+#?$)(?!$)|sep=", row.cells[0])] or rows
    if all(len(row.cells) == 1 and "  " in row.cells[0] for row in rows):
        rows = _aligned_with_spaces(rows)
    margin = min(next(n for n, cell in enumerate(row.cells) if cell) for row in rows)
    rows = [Row(line, cells[margin:]) for line, cells in rows]
    wide = [row for row in rows if sum(map(bool, row.cells)) > 1]
    if all(len(row.cells) == 1 for row in rows):
        uncounted = [Row(line, [_BESIDE_A_WORD.sub("", c[0])]) for line, c in rows]
        note = "A number or a quoted gloss beside a word is left out."
        return _noting(_one_column(uncounted), [note] * (uncounted != rows))
    width = max(len(row.cells) for row in rows)
    limits.check("columns in a paradigm table", width)
    # A title has one cell, but so may a first word that lacks its count.
    first = wide[0] if wide else rows[0]
    while (at := rows.index(first)) and not is_label(rows[at - 1].cells[0]):
        first = rows[at - 1]
    rows = [Row(row.line, row.trimmed(width)) for row in rows[rows.index(first) :]]
    if places := _long_columns(rows[0].cells):
        return _long(rows[1:], *places)
    bundles = sum(bool(_FEATURE_BUNDLE.fullmatch(row.cells[-1])) for row in rows)
    return _long(rows, 0, 1, 2) if width == 3 and 2 * bundles > len(rows) else parse_table(rows)


def _aligned_with_spaces(rows: Sequence[Row]) -> list[Row]:
    split = [Row(line, re.split(" {2,}", cells[0])) for line, cells in rows]
    if odd := [row for row in split if len(row.cells) != len(split[0].cells)]:
        raise PhonoError(
            f"line {odd[0].line}: with spaces between the columns, it is unclear which is empty; "
            "use tabs or commas"
        )
    return split


def _long_columns(header: Sequence[str]) -> list[int]:
    """Where the lexeme, the form and the cell are, if the header has a column for each."""
    names = [name.lower() for name in header]
    found = [[names.index(name) for name in options if name in names] for options in _LONG]
    return [places[0] for places in found] if all(found) else []


def _one_column(rows: Sequence[Row], header: Row | None = None) -> Corpus:
    """A list. Under the name of a paradigm cell, it is a table with one column."""
    skipped = [header] if header else []
    headings = len(list(takewhile(lambda row: is_label(row.cells[0]), rows)))
    if headings > _MOST_HEADINGS or headings == len(rows):
        headings = int(len(rows) > 1 and bool(WORD_HEADERS.fullmatch(rows[0].cells[0])))
    skipped, rows = [*skipped, *rows[:headings]], rows[headings:]
    notes = tuple(f"Line {row.line}, '{row.cells[0]}', is taken for a heading." for row in skipped)
    words = [(row.cells[0], f"line {row.line}") for row in rows if row.cells[0] not in _GAPS]
    name = skipped[-1].cells[0] if skipped else "word"
    if WORD_HEADERS.fullmatch(name) or " " in name:
        return Corpus(tuple(Entry(*word) for word in words), notes=notes)
    entries = tuple(Entry(*word, n, 0) for n, word in enumerate(words))
    return Corpus(entries, (name,), ((name,), *((text,) for text, _ in words)), (0,), notes)


def parse_table(rows: Sequence[Row]) -> Corpus:
    """A header and one row a lexeme, all of one width. It may prove to be a list with glosses."""
    header, *body = rows
    body = [row for row in body if row.cells != header.cells]
    cells = {
        n: ["" if _is_no_word(row.cells[n]) else row.cells[n] for row in body]
        for n, name in enumerate(header.cells)
        if not (LABEL_HEADERS.fullmatch(name) or REMARKS.fullmatch(name))
    }
    words = {n: list(map(bare, column)) for n, column in cells.items() if any(column)}
    if not words:
        raise PhonoError(f"line {header.line}: no column under this header holds words")
    empty = [header.cells[n] for n in cells if all(row.cells[n] in _GAPS for row in body)]
    notes = [f"Column '{name}' has no words, and stays empty." for name in empty if name]
    if holds_words([bare(header.cells[n]) for n in words], list(words.values())):
        raise PhonoError(f"line {header.line} holds words; add a header that names each column")
    columns = _form_columns(header, {n: cells[n] for n in words})
    notes += [
        f"Column {n + 1} ('{header.cells[n] or body[0].cells[n]}') is taken for labels."
        for n in words
        if n not in columns
    ]
    if len(columns) == 1 and not any(empty):
        listed = [Row(row.line, [row.cells[columns[0]]]) for row in rows]
        if WORD_HEADERS.fullmatch(listed[0].cells[0]):
            return _noting(_one_column(listed[1:], listed[0]), notes)
        if any(map(_NUMBER.fullmatch, header.cells)) or sum(map(bool, header.cells)) == 1 or notes:
            return _noting(_one_column(listed), notes)
        if "lemma" in map(str.lower, header.cells):
            notes.append("Column 'lemma' is taken for labels. If it holds forms, rename it.")
    if nameless := [n for n in columns if not header.cells[n]]:
        line = next(row.line for row in body if row.cells[nameless[-1]])
        raise PhonoError(f"line {line}: column {nameless[-1] + 1} has a word but no header")
    return _wide(header, body, columns, notes)


def _form_columns(header: Row, cells: dict[int, list[str]]) -> list[int]:
    """Of the columns whose headings allow forms, those whose contents do too."""
    # A corner with no name heads the rows' labels.
    columns = [n for n in cells if n or header.cells[n]] or [0]
    columns = [n for n in columns if not is_abstract(cells[n])] or columns
    alone = {columns[n] for n in unrelated([list(map(bare, cells[n])) for n in columns])}
    if len(alone) < len(columns):
        return [n for n in columns if n not in alone]
    named = [n for n in columns if WORD_HEADERS.fullmatch(header.cells[n])]
    if len(lists := named or [n for n in columns if could_be_a_word_list(cells[n])]) != 1:
        raise PhonoError(
            f"line {header.line}: the words in a row share no stem. For a table, give each lexeme "
            "one row; for a list, head its column 'word'"
        )
    return lists


def _is_no_word(cell: str) -> bool:
    return cell in _GAPS or bool(_NUMBER.fullmatch(cell))


def _noting(corpus: Corpus, notes: Sequence[str]) -> Corpus:
    return replace(corpus, notes=(*corpus.notes, *notes))


def _wide(header: Row, body: Sequence[Row], columns: list[int], notes: list[str]) -> Corpus:
    names = [header.cells[n] for n in columns]
    if len(set(names)) < len(names):
        raise PhonoError(f"line {header.line}: two columns have the same name")
    entries = [
        Entry(text, f"line {row.line}, column '{header.cells[n]}'", number, cell)
        for number, row in enumerate(body)
        if number or not is_second_header([row.cells[n] for n in columns])
        for cell, n in enumerate(columns)
        for text in _variants(row.cells[n])
    ]
    grid = tuple(tuple(row.cells) for row in (header, *body))
    return Corpus(tuple(entries), tuple(names), grid, tuple(columns), tuple(notes))


def _long(rows: Sequence[Row], lexeme: int, form: int, cell: int) -> Corpus:
    lexemes = {name: n for n, name in enumerate(dict.fromkeys(row.cells[lexeme] for row in rows))}
    cells = {name: n for n, name in enumerate(dict.fromkeys(row.cells[cell] for row in rows))}
    corpus = Corpus((), tuple(cells), offsets=tuple(range(1, len(cells) + 1)))
    limits.check("cells in a sheet", len(lexemes) * len(cells))
    grid = [[name, *[""] * len(cells)] for name in lexemes]
    entries = []
    for row in rows:
        number, column = lexemes[row.cells[lexeme]], cells[row.cells[cell]]
        entries += [
            Entry(t, f"line {row.line}", number, column) for t in _variants(row.cells[form])
        ]
        grid[number][column + 1] = " ~ ".join(
            filter(None, (grid[number][column + 1], row.cells[form]))
        )
    return replace(corpus, entries=tuple(entries), grid=(("lexeme", *cells), *map(tuple, grid)))


def _variants(cell: str) -> list[str]:
    """The forms in a cell: none for a gap, and several if it lists variants."""
    if cell in _GAPS:
        return []
    parts = re.split(r"[~,;]" if cell[0] == "/" else r"[~,;/]", cell)
    return [part.strip() for part in parts if bare(part) not in _GAPS]
