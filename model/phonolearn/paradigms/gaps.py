"""What an analysis's grammar gives for the gaps in its table."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from phonolearn.analysis import Analysis
from phonolearn.candidates.forms import Datum, Underlying
from phonolearn.morphology.lexicon import Word
from phonolearn.paradigms.neutralised import stem_changes, undoing
from phonolearn.search import exact
from phonolearn.search.fitter import Fitter
from phonolearn.segments.inventory import Form


class Gap(NamedTuple):
    """An empty cell, by its row from 0 and its column's header."""

    row: int
    cell: str


class Paradigms:
    """An analysis's words by row, and by column one regular word that shows its affixes."""

    def __init__(self, analysis: Analysis, cells: Sequence[str]) -> None:
        self._analysis, self._cells = analysis, cells
        self.rows: dict[int, list[Word]] = defaultdict(list)
        for word in analysis.words:
            if word.row is not None:
                self.rows[word.row].append(word)
        self.columns = {word.cell: word for word in analysis.words if not word.exception}

    @cached_property
    def inputs(self) -> dict[Gap, Underlying]:
        """The underlying form for each gap that can be filled."""
        if self._analysis.grammar is None:
            return {}
        return {
            Gap(row, cell): self._input(self._stem(row), cell)
            for row, words in self.rows.items()
            for cell in self._cells
            if cell in self.columns and all(word.cell != cell for word in words)
        }

    @cached_property
    def outputs(self) -> dict[Gap, list[Form]]:
        """Each gap's form, and then those of the other stems that would give the same row."""
        if not self.inputs:
            return {}
        gaps, tried = defaultdict(list), list(self.inputs.items())
        for gap in self.inputs:
            gaps[gap.row].append(gap)
        for row, stem in self._other_stems(list(gaps)):
            tried += [(gap, self._input(stem, gap.cell)) for gap in gaps[row]]
        phonology, grammar = self._analysis.phonology, self._analysis.require_grammar()
        found = exact.optima(phonology, grammar, [form for _, form in tried], most=1)
        outputs: dict[Gap, dict[Form, None]] = defaultdict(dict)
        for (gap, _), (best,) in zip(tried, found):
            outputs[gap][best.output] = None
        return {gap: list(forms) for gap, forms in outputs.items()}

    def _other_stems(self, rows: list[int]) -> list[tuple[int, Form]]:
        """Slightly different stems that derive the regular words of these rows too."""
        analysis, changes = self._analysis, stem_changes(self._analysis)
        stems = [(row, stem) for row in rows for stem in undoing(self._stem(row), changes)]
        known = [
            (n, w) for n, (row, _) in enumerate(stems) for w in self.rows[row] if not w.exception
        ]
        data = [Datum(self._input(stems[n][1], w.cell), w.derivation.output) for n, w in known]
        wrong = Fitter(analysis.phonology, data).wrong(analysis.require_grammar()).words.tolist()
        return [stems[n] for n in sorted({n for n, _ in known} - {known[k][0] for k in wrong})]

    def _stem(self, row: int) -> Form:
        morphemes, root, _ = self.rows[row][0].derivation.input
        return morphemes[root]

    def _input(self, stem: Form, cell: str | None) -> Underlying:
        morphemes, root, _ = self.columns[cell].derivation.input
        return Underlying((*morphemes[:root], stem, *morphemes[root + 1 :]), root)
