"""Find each column's prefix and suffix in a table whose rows and columns are given.

The affixes are those of minimum description length (Rissanen 1978): each row's stem spelled once,
plus the edits that turn prefix + stem + suffix into each word. An affix segment that varies pays
for each variant, which keeps stem material out of the affixes even where a row has a single form.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from math import inf, log2

from phonolearn.learners.joint.cut_table import CutTable, CutWord, spread
from phonolearn.segments.alignment import GAP, Aligner
from phonolearn.segments.inventory import Form, Inventory
from phonosolver.progress import announce

Affixes = tuple[Form, Form]
Row = tuple[tuple[int, Form], ...]
"""A lexeme's forms, each with its column."""

_ROWS_A_COLUMN = 40
_BITS_A_VARIANT = 4
_BITS_A_CLASH = 6
_OVERWHELMING = 100
_MOST_PASSES = 8
_MOST_WORDS_CUT_TWICE, _BITS_A_WORD = 240, 2.5


def cut_table(
    rows: Sequence[Row], width: int, inventory: Inventory, aligner: Aligner
) -> list[CutTable]:
    """The best table for these rows, and any with longer affixes that only a grammar can judge.

    A column's prefix and suffix have its number.
    """
    cutter = _Cutter(inventory, aligner)
    having = [[n for n, row in enumerate(rows) if c in dict(row)] for c in range(width)]
    samples = [[rows[n] for n in spread(found, _ROWS_A_COLUMN)] for found in having]
    residues = [_residues(sample, column) for column, sample in enumerate(samples)]
    affixes = [(_commonest(found[0]), _commonest(found[1])) for found in residues]
    for _ in range(_MOST_PASSES):
        before = list(affixes)
        for column, sample in enumerate(samples):
            announce("Finding affixes", column, width)
            for side in (1, 0):
                options = dict.fromkeys(cutter.options(sample, affixes, column, side, residues))
                tables = ([*affixes[:column], o, *affixes[column + 1 :]] for o in options)
                affixes = min(tables, key=partial(cutter.bits, sample))
        # If every affix is a segment too long or short, mending just one costs more. So try all.
        everyone = list(dict.fromkeys(row for sample in samples for row in sample))
        shorter = [(p[:-1], s) for p, s in affixes], [(p, s[1:]) for p, s in affixes]
        longer = (_extended(samples, affixes, side) for side in (0, 1))
        affixes = min([affixes, *shorter, *longer], key=partial(cutter.bits, everyone))
        if affixes == before:
            break
    return [
        _table(rows, cut, cutter) for cut in (affixes, *_longer(rows, samples, affixes, cutter))
    ]


def _longer(
    rows: Sequence[Row], samples: Sequence[Sequence[Row]], affixes: list[Affixes], cutter: "_Cutter"
) -> Iterator[list[Affixes]]:
    """Longer affixes that cost a little more, since a grammar may predict their variants."""
    if (words := sum(map(len, rows))) <= _MOST_WORDS_CUT_TWICE:
        most = cutter.bits(rows, affixes) + _BITS_A_WORD * words
        for side in (0, 1):
            other = _extended(samples, affixes, side)
            overt = any(both[side] for both in affixes)
            if overt and other != affixes and cutter.bits(rows, other) < most:
                yield other


def _table(rows: Sequence[Row], affixes: list[Affixes], cutter: "_Cutter") -> CutTable:
    stems = [cutter.stem(row, affixes) for row in rows]
    _recut_sparse_rows(rows, stems)
    cells = [CutWord(form, (c, n, c)) for n, row in enumerate(rows) for c, form in row]
    return CutTable(cells, ([prefix for prefix, _ in affixes], stems, [end for _, end in affixes]))


def _extended(samples: Sequence[Sequence[Row]], affixes: list[Affixes], side: int) -> list[Affixes]:
    """Each column's prefix or suffix with any segment that often stands next to it."""
    order, extended = -1 if side else 1, []
    for column, (rows, both) in enumerate(zip(samples, affixes)):
        own = both[side][::order]
        beside = Counter(dict(row)[column][::order][len(own) : len(own) + 1] for row in rows)
        more = next((found for found, n in beside.most_common(1) if 3 * n > len(rows)), ())
        extended.append(_with(both, side, (own + more)[::order]))
    return extended


def _with(affixes: Affixes, side: int, affix: Form) -> Affixes:
    return (affixes[0], affix) if side else (affix, affixes[1])


def _recut_sparse_rows(rows: Sequence[Row], stems: list[Form]) -> None:
    """Where a row has few forms, cut it as the other rows with such a stem are cut."""
    morphs: dict[int, Counter[Affixes]] = defaultdict(Counter)
    beside: Counter[tuple[int, str, Affixes, str]] = Counter()
    for row, stem in zip(rows, stems):
        for column, form in row if len(row) > 1 else ():
            if found := _around(stem, form):
                morphs[column][found] += 1
                beside[column, stem[0] * bool(found[0]), found, stem[-1] * bool(found[1])] += 1

    def likelihood(row: Row, stem: Form) -> float:
        total = 1.0
        for column, form in row:
            prefix, suffix = found = _around(stem, form) or (("",), ("",))
            key = column, stem[0] * bool(prefix), found, stem[-1] * bool(suffix)
            total *= max(beside[key] - (len(row) > 1), 0) + morphs[column][found] / len(rows)
        return total

    fullest = max(map(len, rows))
    for n, row in enumerate(rows):
        if len(row) < fullest:
            column, form = row[0]
            cuts = (form[len(p) : len(form) - len(s)] for p, s in morphs[column])
            best = max([stems[n], *filter(None, cuts)], key=partial(likelihood, row))
            own, other = likelihood(row, stems[n]), likelihood(row, best)
            # The cut with fewest edits stands, unless its morph is unheard of or far rarer.
            if other > _OVERWHELMING * max(own, 0.2) or (not own and best != form):
                stems[n] = best


def _around(stem: Form, form: Form) -> Affixes | None:
    """What a word has before and after a stem, if it has the stem."""
    if form[: len(stem)] == stem:
        return (), form[len(stem) :]
    at = next((n for n in range(len(form)) if form[n : n + len(stem)] == stem), None)
    return None if at is None else (form[:at], form[at + len(stem) :])


def reduplicating_columns(rows: Sequence[Row]) -> set[int]:
    """The columns whose words mostly add a copy of the first or last segment of a shorter form."""
    copied, compared = defaultdict(list), Counter[int]()
    for row in rows:
        base = min((form for _, form in row), key=len)
        for column, form in row:
            if form != base:
                compared[column] += 1
                for order in (1, -1):
                    word, stem = form[::order], base[::order]
                    after = word[len(stem) :] if word[: len(stem)] == stem else ()
                    before = word[: -len(stem)] if word[-len(stem) :] == stem else ()
                    if any(len(added) > 1 and added[0] == stem[0] for added in (after, before)):
                        copied[column, order].append(stem[0])
    return {
        c
        for (c, _), found in copied.items()
        if len(found) > 0.7 * compared[c] and len(set(found)) > 2
    }


def _residues(rows: Sequence[Row], column: int) -> tuple[Counter[Form], Counter[Form]]:
    """What a column's words have before and after the longest string that their row shares."""
    found: tuple[Counter[Form], Counter[Form]] = Counter(), Counter()
    for row in rows:
        word, others = dict(row)[column], [form for c, form in row if c != column]
        spans = ((at, at + n) for n in range(len(word), 0, -1) for at in range(len(word) - n + 1))
        shared = (s for s in spans if all(_around(word[s[0] : s[1]], form) for form in others))
        if others and (span := next(shared, None)):
            found[0][word[: span[0]]] += 1
            found[1][word[span[1] :]] += 1
    return found


def _commonest(residues: Counter[Form]) -> Form:
    return min(residues, key=lambda form: (-residues[form], len(form), form), default=())


class _Cutter:
    def __init__(self, inventory: Inventory, aligner: Aligner) -> None:
        vowel = inventory.vowels
        sizes = {kind: log2(max((vowel == kind).sum(), 4)) + 0.5 for kind in (True, False)}
        self._bits = {s: sizes[bool(kind)] for s, kind in zip(inventory.symbols, vowel)}
        self._aligner = aligner
        self._best_stem = cache(self._search_stem)

    def stem(self, row: Row, affixes: Sequence[Affixes]) -> Form:
        """The stem from which a row's words are fewest edits away."""
        return self._best_stem(tuple((form, *affixes[column]) for column, form in row))

    def options(
        self,
        rows: Sequence[Row],
        affixes: Sequence[Affixes],
        column: int,
        side: int,
        residues: Sequence[tuple[Counter[Form], Counter[Form]]],
    ) -> Iterator[Affixes]:
        """A column's affixes as they are, and with one of them shorter, longer or replaced."""
        yield affixes[column]
        order = -1 if side else 1  # read from the word's edge inwards
        own = affixes[column][side][::order]
        words = [dict(row)[column][::order] for row in rows]
        forms = [own[:-1], *(form[::order] for form, _ in residues[column][side].most_common(4))]
        forms += [form[:-1] for form in forms[1:]]  # a residue may end in an alternating segment
        for length in range(max(len(own), 1), len(own) + 4):
            starts = Counter(word[:length] for word in words if len(word) > length)
            forms += [form for form, n in starts.most_common(2) if n > len(words) / 6 and n > 1]
        for form in forms:
            yield _with(affixes[column], side, form[::order])

    def bits(self, rows: Sequence[Row], affixes: Sequence[Affixes]) -> float:
        """The length of the description of these rows."""
        total = sum(self._spelling(prefix + suffix) for prefix, suffix in affixes)
        variants: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        for row in rows:
            stem = self.stem(row, affixes)
            total += self._spelling(stem)
            # No grammar gives two words from the same stem and affixes.
            clashes = len({(affixes[c], form) for c, form in row}) - len(
                {affixes[c] for c, _ in row}
            )
            total += _BITS_A_CLASH * clashes
            for column, form in row:
                prefix, suffix = affixes[column]
                at = 0
                for a, b in self._aligner.align(prefix + stem + suffix, form)[1]:
                    cost = self._aligner.costs[a][b] if a and b else GAP
                    if a and not len(prefix) <= at < len(prefix) + len(stem):
                        variants[column, at if at < len(prefix) else at - len(stem)][b] += 1
                    total += cost if a else GAP + self._bits[b]
                    at += bool(a)
        for counts in variants.values():
            total += _BITS_A_VARIANT * (len(counts) - 1)
            total += sum(n * log2(counts.total() / n) for n in counts.values())
        return round(total, 6)

    def _spelling(self, form: Form) -> float:
        return sum(map(self._bits.__getitem__, form))

    def _search_stem(self, words: tuple[tuple[Form, Form, Form], ...]) -> Form:
        distance = self._aligner.distance
        stems = dict.fromkeys(
            form[start : len(form) - end]
            for form, prefix, suffix in words
            for start in self._lengths(prefix, form)
            for end in self._lengths(suffix[::-1], form[::-1])
            if start + end < len(form)
        )
        if len(stems) < 2:
            return next(iter(stems), words[0][0])
        best, least = words[0][0], inf
        for stem in stems:
            total = 0.0
            for word, prefix, suffix in words:
                if (total := total + distance(prefix + stem + suffix, word)) >= least:
                    break
            else:
                best, least = stem, total
        return best

    def _lengths(self, affix: Form, form: Form) -> list[int]:
        """How much of the start of a word may be this affix."""
        if form[: len(affix)] == affix:
            return [len(affix)]
        lengths = range(min(len(affix) + 2, len(form)))
        return sorted(lengths, key=lambda n: self._aligner.distance(affix, form[:n]))[:3]
