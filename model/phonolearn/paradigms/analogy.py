"""What the rows that end alike say about a gap, where the grammar alone cannot tell.

Each row that has both the wanted cell and a known one is a precedent. A regular precedent speaks
for the form of the grammar's that is most like its own, and an exception for its own change of
ending. Those that share a longer ending count for more, by interpolation as in an n-gram model. A
pair of columns that differ at the start is read backwards. Compare Albright & Hayes (2003).
"""

from collections import Counter, defaultdict
from functools import cache
from os.path import commonprefix
from typing import NamedTuple

from phonolearn.analysis import Analysis
from phonolearn.segments.inventory import Form

_LONGEST_ENDING = 6
_MOST_KNOWN = 4
_SMOOTHING = 3
"""How many precedents the next shorter ending counts for."""
_ODDS = 2
"""How much likelier than the grammar's own form another must be to replace it."""
_WORTH_NAMING = 0.2


class _Known(NamedTuple):
    form: Form
    regular: bool


class _Precedent(NamedTuple):
    """An ending in the known cell, and what stands for it in the wanted one."""

    old: Form
    new: Form
    regular: bool


class Analogy:
    """The precedents in the analysis of a table."""

    def __init__(self, analysis: Analysis) -> None:
        self._columns: dict[str | None, dict[int | None, _Known]] = defaultdict(dict)
        for word in sorted(analysis.words, key=lambda word: (not word.exception, word.surface)):
            self._columns[word.cell][word.row] = _Known(word.derivation.output, not word.exception)
        self._fullest = sorted(self._columns, key=lambda c: (-len(self._columns[c]), c))
        self._all_regular = not analysis.exceptions
        self._precedents = cache(self._gather)

    def likely(self, row: int, cell: str, derived: list[Form]) -> list[Form]:
        """The forms worth naming for a gap, best first.

        `derived` holds what the grammar gives from the row's stem, and then from other stems.
        """
        if self._all_regular and len(derived) == 1:
            return derived
        known = [source for source in self._fullest if row in self._columns[source]][:_MOST_KNOWN]
        shares: dict[Form, float] = defaultdict(float)
        for source in known:
            for form, share in self._shares(source, row, cell, derived).items():
                shares[form] += share / len(known)
        ranked = sorted(shares, key=lambda form: (-shares[form], form))
        best = ranked[0] if shares[ranked[0]] > _ODDS * shares[derived[0]] else derived[0]
        named = (form for form in ranked if shares[form] >= _WORTH_NAMING)
        return list(dict.fromkeys([best, *derived, *named]))

    def _shares(
        self, source: str | None, row: int, cell: str, derived: list[Form]
    ) -> dict[Form, float]:
        """How likely each form is, going by one known cell."""
        order, by_ending = self._precedents(source, cell)
        word, regular = self._columns[source][row]
        word, derived = word[::order], [form[::order] for form in derived]
        shares = {derived[0]: 1.0}
        for length in range(min(len(word), _LONGEST_ENDING) + 1):
            votes = Counter[Form]()
            for precedent, count in by_ending.get(word[len(word) - length :], {}).items():
                form = word[: len(word) - len(precedent.old)] + precedent.new
                votes[_nearest(form, derived) if precedent.regular and regular else form] += count
            total = votes.total() + _SMOOTHING
            shares = {
                form: (votes[form] + _SMOOTHING * shares.get(form, 0)) / total
                for form in (*shares, *votes)
            }
        return {form[::order]: share for form, share in shares.items()}

    def _gather(self, source: str | None, cell: str) -> tuple[int, dict[Form, Counter[_Precedent]]]:
        """The direction of reading, and the precedents under each ending that has their change."""
        wanted = self._columns[cell]
        pairs = [(a, wanted[row]) for row, a in self._columns[source].items() if row in wanted]
        order = max(
            (1, -1), key=lambda way: sum(_shared(a.form[::way], b.form[::way]) for a, b in pairs)
        )
        by_ending: dict[Form, Counter[_Precedent]] = defaultdict(Counter)
        for a, b in pairs:
            old, new = a.form[::order], b.form[::order]
            kept = _shared(old, new)
            precedent = _Precedent(old[kept:], new[kept:], a.regular and b.regular)
            for start in range(max(len(old) - _LONGEST_ENDING, 0), kept + 1):
                by_ending[old[start:]][precedent] += 1
        return order, by_ending


def _nearest(form: Form, others: list[Form]) -> Form:
    return others[0] if len(others) == 1 else max(others, key=lambda other: _shared(form, other))


def _shared(a: Form, b: Form) -> int:
    return len(commonprefix([a, b]))
