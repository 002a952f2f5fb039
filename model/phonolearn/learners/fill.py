"""Complete a paradigm table from its analysis."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from phonolearn.display import Displayed
from phonolearn.learners.alternatives import Witnesses
from phonolearn.learners.analysis import Analysis, Word
from phonolearn.learners.contests import FullGen
from phonolearn.learners.corpus import Corpus
from phonolearn.learners.fit import Fitter
from phonolearn.learners.neutralised import stem_changes, undoing
from phonolearn.learners.predict import grammar_of
from phonolearn.phonology import search
from phonolearn.phonology.candidates import Underlying
from phonolearn.phonology.inventory import Form
from phonolearn.phonology.problem import Datum
from phonosolver.backend import Status

_ARCS_ON_OTHER_GRAMMARS = 40_000_000
"""The search for other grammars stops after about so many arcs times words: some seconds."""
_ARCS_A_CELL, _ARCS_A_WORD = 60_000, 400


class Gap(NamedTuple):
    """An empty cell, by its row from 0 and its column's header."""

    row: int
    cell: str


class Doubt(NamedTuple):
    """Why the data do not settle a filled cell, and the other forms that they allow."""

    reason: str
    alternatives: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Filled(Displayed):
    """A table with its gaps filled. A row or column with no word at all stays empty."""

    corpus: Corpus
    analysis: Analysis

    def __repr__(self) -> str:
        return f"<Table with {len(self.forms)} cells filled>"

    @property
    def status(self) -> Status:
        """The analysis's status. Without a grammar nothing is filled."""
        return self.analysis.status

    @cached_property
    def forms(self) -> dict[Gap, str]:
        """The form for each gap."""
        spell = self.analysis.phonology.inventory.spell
        return dict(zip(self._inputs, map(spell, self._outputs(list(self._inputs.values())))))

    @property
    def rows(self) -> list[list[str]]:
        """The table as it was read, header first, with the gaps filled."""
        grid, offsets = (
            list(map(list, self.corpus.grid)),
            dict(zip(self.corpus.cells, self.corpus.offsets)),
        )
        for (row, cell), form in self.forms.items():
            grid[row + 1][offsets[cell]] = form
        return grid

    @property
    def open(self) -> dict[Gap, Doubt]:
        """The filled cells that the data leave open. They are sought when first asked for."""
        return self._doubts[0]

    @property
    def notes(self) -> tuple[str, ...]:
        """What could not be filled, or checked."""
        notes = list(self.analysis.notes)
        if empty := [cell for cell in self.corpus.cells if cell not in self._affixes]:
            notes.append(f"No regular word shows the affixes of {', '.join(empty)}: left as it is.")
        if unchecked := self._doubts[1]:
            notes.append(
                f"The table is large, so {unchecked:,} filled cells were checked against other "
                "stems, but not against every other grammar."
            )
        return tuple(notes)

    @cached_property
    def _by_row(self) -> dict[int, list[Word]]:
        rows = defaultdict(list)
        for word in self.analysis.words:
            if word.row is not None:
                rows[word.row].append(word)
        return rows

    @cached_property
    def _affixes(self) -> dict[str | None, Underlying]:
        """A regular word of each column."""
        regular = {word.cell: word for word in self.analysis.words if not word.exception}
        return {cell: self.analysis.input_of(word) for cell, word in regular.items()}

    def _stem(self, row: int) -> Form:
        word = self._by_row[row][0]
        return self.analysis.phonology.inventory.read(word.underlying[word.root])

    def _input(self, stem: Form, cell: str | None) -> Underlying:
        morphemes, root, _ = self._affixes[cell]
        return Underlying((*morphemes[:root], stem, *morphemes[root + 1 :]), root)

    @cached_property
    def _inputs(self) -> dict[Gap, Underlying]:
        if self.analysis.grammar is None:
            return {}
        return {
            Gap(row, cell): self._input(self._stem(row), cell)
            for row, words in self._by_row.items()
            for cell in self.corpus.cells
            if cell in self._affixes and all(word.cell != cell for word in words)
        }

    def _outputs(self, forms: list[Underlying]) -> list[Form]:
        if not forms:
            return []
        found = search.optima(self.analysis.phonology, grammar_of(self.analysis), forms, most=1)
        return [best[0].output for best in found]

    @cached_property
    def _doubts(self) -> tuple[dict[Gap, Doubt], int]:
        if not self._inputs:
            return {}, 0
        doubts, analysis = self._other_stems(), self.analysis
        for gap in self._inputs:
            if any(word.exception for word in self._by_row[gap.row]):
                doubts.setdefault(gap, Doubt("its row has an exception"))
        gaps = [gap for gap in self._inputs if gap not in doubts]
        contest = FullGen(analysis, analysis.phonology)
        witnesses = Witnesses(analysis, contest, [self._inputs[gap] for gap in gaps])
        arcs = len(analysis.phonology.minimum.targets) + _ARCS_A_WORD
        a_trial, checked = arcs * (len(analysis.words) + len(gaps)) + 4 * _ARCS_A_CELL, 0
        while (
            checked < len(gaps)
            and witnesses.trials * a_trial + checked * _ARCS_A_CELL < _ARCS_ON_OTHER_GRAMMARS
        ):
            witnesses.undecided(checked)
            checked += 1
        spell = analysis.phonology.inventory.spell
        for gap, outputs in zip(gaps, witnesses.outputs):
            if others := tuple(form for form in map(spell, outputs) if form != self.forms[gap]):
                doubts[gap] = Doubt("another grammar fits the table too", others)
        return dict(sorted(doubts.items())), sum(gap not in doubts for gap in gaps[checked:])

    def _other_stems(self) -> dict[Gap, Doubt]:
        """The gaps where a slightly different stem gives the same row, but not this cell."""
        analysis, gaps = self.analysis, defaultdict(list)
        inventory = analysis.phonology.inventory
        for gap in self._inputs:
            gaps[gap.row].append(gap)
        changes = stem_changes(analysis)
        stems = [(row, stem) for row in gaps for stem in undoing(self._stem(row), changes)]
        known = [
            (n, w) for n, (row, _) in enumerate(stems) for w in self._by_row[row] if not w.exception
        ]
        data = [
            Datum(self._input(stems[n][1], w.cell), inventory.read(w.surface)) for n, w in known
        ]
        wrong = Fitter(analysis.phonology, data).wrong(grammar_of(analysis)).words.tolist()
        fitting = sorted({n for n, _ in known} - {known[k][0] for k in wrong})
        tried = [(gap, stems[n][1]) for n in fitting for gap in gaps[stems[n][0]]]
        others: dict[Gap, dict[str, None]] = defaultdict(dict)
        outputs = self._outputs([self._input(stem, gap.cell) for gap, stem in tried])
        for (gap, _), form in zip(tried, map(inventory.spell, outputs)):
            if form != self.forms[gap]:
                others[gap][form] = None
        return {gap: Doubt("its row fits another stem too", tuple(f)) for gap, f in others.items()}
