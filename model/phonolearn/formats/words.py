"""Word lists and paradigm tables: wide, Paralex or UniMorph."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from os.path import commonprefix

from phonolearn import limits
from phonolearn.formats.files import FileName
from phonolearn.formats.grid import REMARKS, Row, read_grid
from phonolearn.learners.corpus import Corpus, Entry
from phonolearn.phonology.ipa import bare
from phonosolver.errors import PhonoError, located

_GAPS = {"", "--", "#DEF#", "#MISSING#", "#N/A", "NA", "N/A", "n/a", "NULL", *"-–—?_*"}
_NOT_FORMS = re.compile(
    r"(lexeme|lemma|gloss|meaning|translation|english|id|index|count|freq(uency)?|no\.|#)(e?s)?"
)
_WORD_HEADERS = re.compile(
    r"(word|word ?form|form|surface( form)?|ipa|transcription|token|phon_form|pronunciation)s?"
)
_CELL_NAMES = re.compile(
    r"(singular|plural|infinitive|imperative|past|present|future|nominative|accusative|genitive"
    r"|dative|definite|indefinite|participle|diminutive|possessive|noun|verb|adjective"
    r"|locative|ablative|vocative|instrumental|ergative|absolutive|subjunctive|indicative|gerund"
    r"|perfect|(im)?perfective|progressive|preterite|aorist|passive|causative|negative"
    r"|masculine|feminine|neuter|comparative|superlative)s?"
)
_MOST_HEADINGS = 3
_NUMBER = re.compile(r"[\d.,\s]*\d%?")
_FEATURE_BUNDLE = re.compile(r"[A-Z][A-Z0-9.]*(;[^;\s]+)+")


def read_words(path: FileName, encoding: str | None = None, sheet: str | None = None) -> Corpus:
    """A word list or a paradigm table, whichever the file holds."""
    with located(str(path)):
        return replace(parse_words(read_grid(path, encoding, sheet)), source=str(path))


def parse_words(grid: Sequence[Row]) -> Corpus:
    """The words in a grid."""
    limits.check("words", len(grid) - 1)
    rows = [Row(row.line, row.trimmed()) for row in grid]
    rows = [row for row in rows if not re.match(r"#(?![A-Z/]+#?$)(?!$)|sep=", row.cells[0])] or rows
    margin = min(next(n for n, cell in enumerate(row.cells) if cell) for row in rows)
    rows = [Row(line, cells[margin:]) for line, cells in rows]
    wide = [row for row in rows if sum(map(bool, row.cells)) > 1]
    if all(len(row.cells) == 1 for row in rows):
        uncounted = [Row(line, [re.sub(r"\s+\d+$|^\d+\s+", "", c[0])]) for line, c in rows]
        corpus, note = _one_column(uncounted), "A number beside a word is taken for its count."
        return replace(corpus, notes=corpus.notes + (note,) * (uncounted != rows))
    width = max(len(row.cells) for row in rows)
    limits.check("columns in a paradigm table", width)
    # A title has one cell, but so may a first word that lacks its count.
    first = wide[0] if wide else rows[0]
    while (at := rows.index(first)) and not _is_label(rows[at - 1].cells[0]):
        first = rows[at - 1]
    rows = [Row(row.line, row.trimmed(width)) for row in rows[rows.index(first) :]]
    header = [cell.lower() for cell in rows[0].cells]
    if {"lexeme", "cell", "phon_form"} <= set(header):
        return _long(rows[1:], *map(header.index, ("lexeme", "phon_form", "cell")))
    if width == 3 and 2 * sum(bool(_FEATURE_BUNDLE.fullmatch(r.cells[2])) for r in rows) > len(
        rows
    ):
        return _long(rows, 0, 1, 2)
    return parse_table(rows)


def _is_label(text: str) -> bool:
    """Whether a cell is a title or a header, as no transcription would be."""
    lower = text.lower()
    if (
        _WORD_HEADERS.fullmatch(lower)
        or _CELL_NAMES.fullmatch(lower)
        or _NOT_FORMS.fullmatch(lower)
    ):
        return True
    labelled = r"[A-Z][^A-Z]{2}.*|[A-Z\W]{2,}|\w+_[\w.]+|\d(sg|pl|du).*|.*\b(sg|pl)\b.*"
    return (
        bool(re.fullmatch(labelled, text)) or len(re.findall(r"[A-Za-z]{3,}\W* ", f"{text} ")) > 1
    )


def _one_column(rows: Sequence[Row], header: Row | None = None) -> Corpus:
    """A list. Under the name of a paradigm cell, it is a table with one column."""
    skipped = [header] if header else []
    headings = len(list(takewhile(lambda row: _is_label(row.cells[0]), rows)))
    if headings > _MOST_HEADINGS or headings == len(rows):
        headings = int(len(rows) > 1 and bool(_WORD_HEADERS.fullmatch(rows[0].cells[0].lower())))
    skipped, rows = [*skipped, *rows[:headings]], rows[headings:]
    notes = tuple(f"Line {row.line}, '{row.cells[0]}', is taken for a heading." for row in skipped)
    words = [(row.cells[0], f"line {row.line}") for row in rows if row.cells[0] not in _GAPS]
    name = skipped[-1].cells[0] if skipped else "word"
    if _WORD_HEADERS.fullmatch(name.lower()) or " " in name:
        return Corpus(tuple(Entry(*word) for word in words), notes=notes)
    entries = tuple(Entry(*word, n, 0) for n, word in enumerate(words))
    return Corpus(entries, (name,), ((name,), *((text,) for text, _ in words)), (0,), notes)


def parse_table(rows: Sequence[Row]) -> Corpus:
    """A header and one row a lexeme, all of one width."""
    header, *body = rows
    columns = [
        n
        for n, name in enumerate(header.cells)
        if not (_NOT_FORMS.fullmatch(name.lower()) or REMARKS.fullmatch(name))
        and any(r.cells[n] not in _GAPS and not _NUMBER.fullmatch(r.cells[n]) for r in body)
    ]
    if not columns:
        raise PhonoError(f"line {header.line}: no column under this header holds words")
    empty = [n for n, name in enumerate(header.cells) if name and not any(r.cells[n] for r in body)]
    if len(columns) == 1 and not empty:
        words = [Row(row.line, [row.cells[columns[0]]]) for row in rows]
        counted = any(map(_NUMBER.fullmatch, header.cells)) or sum(map(bool, header.cells)) == 1
        if counted:
            return _one_column(words)
        if _WORD_HEADERS.fullmatch(words[0].cells[0].lower()):
            return _one_column(words[1:], words[0])
    if nameless := [n for n in columns if not header.cells[n]]:
        if nameless != [0]:
            line = next(row.line for row in body if row.cells[nameless[-1]])
            raise PhonoError(f"line {line}: column {nameless[-1] + 1} has a word but no header")
        columns = columns[1:]  # a corner with no name heads the rows' labels
    names = [header.cells[n] for n in columns]
    letters = {letter for row in body for n in columns for letter in row.cells[n]}
    related = any(len(commonprefix([bare(name)[::way] for name in names])) > 1 for way in (1, -1))
    if related and set("".join(names)) <= letters and not any(map(_is_label, names)):
        raise PhonoError(f"line {header.line} holds words; add a header that names each column")
    if len(set(names)) < len(names):
        raise PhonoError(f"line {header.line}: two columns have the same name")
    body = [row for row in body if row.cells != header.cells]
    entries = [
        Entry(text, f"line {row.line}, column '{header.cells[n]}'", number, cell)
        for number, row in enumerate(body)
        for cell, n in enumerate(columns)
        for text in _variants(row.cells[n])
    ]
    grid = tuple(tuple(row.cells) for row in (header, *body))
    return Corpus(tuple(entries), tuple(names), grid, tuple(columns))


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
