"""Complete a paradigm table from its analysis, and say which cells the data leave open."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from phonolearn.analysis import Analysis
from phonolearn.inference.alternatives import Alternatives, OtherGrammars
from phonolearn.morphology.corpus import DEFECTIVE, Corpus
from phonolearn.paradigms.analogy import Analogy
from phonolearn.paradigms.gaps import Gap, Paradigms
from phonolearn.search import exact
from phonolearn.search.arcs import arcs_of
from phonolearn.search.possible import ANOTHER_GRAMMAR, TIE
from phonolearn.segments.inventory import Form
from phonolearn.text import some_of
from phonosolver.backend import Status
from phonosolver.display import Displayed
from phonosolver.progress import announce

_WORK_BY_REACH = {1: 1_500_000, 2: 500_000}
"""Cells are checked one change away and then two, until so many prefixes have been weighed."""
_ARCS_A_PREFIX = 100
"""Testing a grammar on so many arcs of one word takes about as long as weighing a prefix."""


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
        return {gap: spell(forms[0]) for gap, forms in self._likely.items()}

    @property
    def rows(self) -> list[list[str]]:
        """The table as it was read, header first, with the gaps filled."""
        grid = list(map(list, self.corpus.grid))
        for (row, cell), form in self.forms.items():
            grid[row + 1][self.corpus.column_of(cell)] = self.corpus.enclosed(form)
        return grid

    def json(self) -> dict[str, object]:
        """The table and its filled cells as plain values."""
        cells = [
            gap._asdict()
            | {"form": form, "open": gap in self.open}
            | self.open.get(gap, Doubt(""))._asdict()
            for gap, form in self.forms.items()
        ]
        header, *rows = self.rows
        return {
            "status": self.status.value,
            "header": header,
            "rows": rows,
            "filled": cells,
            "notes": self.notes,
        }

    @property
    def open(self) -> dict[Gap, Doubt]:
        """The filled cells that the data leave open. They are sought when first asked for."""
        return self._doubts[0]

    @property
    def notes(self) -> tuple[str, ...]:
        """What could not be derived, filled or checked."""
        notes = list(self.analysis.notes)
        if empty := [cell for cell in self.corpus.cells if cell not in self._paradigms.columns]:
            notes.append(f"No regular word shows the affixes of {', '.join(empty)}: left as it is.")
        if exceptions := [word.surface for word in self.analysis.exceptions]:
            notes.append(f"Exceptions to the grammar, which learn explains: {some_of(exceptions)}.")
        if unchecked := self._doubts[1]:
            notes.append(
                f"The table is large, so {unchecked:,} filled cells were checked against other "
                "stems, but not against every other grammar."
            )
        return tuple(notes)

    @cached_property
    def _paradigms(self) -> Paradigms:
        return Paradigms(self.analysis, self.corpus.cells)

    @cached_property
    def _likely(self) -> dict[Gap, list[Form]]:
        analogy = Analogy(self.analysis)
        return {gap: analogy.likely(*gap, forms) for gap, forms in self._paradigms.outputs.items()}

    @cached_property
    def _doubts(self) -> tuple[dict[Gap, Doubt], int]:
        """The open cells, and how many others were not checked against every grammar."""
        spell, doubts = self.analysis.phonology.inventory.spell, {}
        for gap, (_, *others) in self._likely.items():
            if reason := self._reason(gap):
                doubts[gap] = Doubt(reason, tuple(map(spell, others)))
        if not (gaps := [gap for gap in self._likely if gap not in doubts]):
            return dict(sorted(doubts.items())), 0
        more, unchecked = self._other_grammars(gaps)
        return dict(sorted((doubts | more).items())), unchecked

    def _reason(self, gap: Gap) -> str | None:
        likely, derived = self._likely[gap], self._paradigms.outputs[gap]
        if self.corpus.grid[gap.row + 1][self.corpus.column_of(gap.cell)] == DEFECTIVE:
            return "the table says that there is no such form"
        if likely[0] not in derived:
            return "it follows similar rows, which the grammar does not derive"
        if len(derived) > 1:
            return "its row fits another stem too"
        if any(word.exception for word in self._paradigms.rows[gap.row]):
            return "its row has an exception"
        if len(likely) > 1:
            return "similar rows have exceptions here"
        return self.analysis.lexicon.unanalysed

    def _other_grammars(self, gaps: list[Gap]) -> tuple[dict[Gap, Doubt], int]:
        """The gaps that other fitting grammars fill otherwise, and how many were not searched."""
        analysis, inputs = self.analysis, [self._paradigms.inputs[gap] for gap in gaps]
        phonology, others, doubts = analysis.phonology, OtherGrammars(analysis), dict[Gap, Doubt]()
        alternatives = Alternatives(others, phonology, inputs, thorough=False)
        a_trial = (
            len(arcs_of(phonology).tournament.targets)
            * len(analysis.lexicon.derivations)
            / _ARCS_A_PREFIX
        )
        for gap, best in zip(gaps, exact.optima(phonology, analysis.require_grammar(), inputs)):
            if ties := [c.output for c in best if c.output not in self._likely[gap]]:
                doubts[gap] = Doubt(TIE, tuple(map(phonology.inventory.spell, ties)))
        unchecked = set(gaps) - doubts.keys()
        for reach, budget in _WORK_BY_REACH.items():
            for n, gap in enumerate(gaps):
                if gap in doubts or alternatives.work + a_trial * others.all_words.trials > budget:
                    continue
                announce("Looking for what the data leave open", n, len(gaps))
                unchecked.discard(gap)
                found, reason = alternatives.within(reach, n, self._likely[gap])
                if reason == ANOTHER_GRAMMAR or (reason and reach == 1):
                    doubts[gap] = Doubt(reason, tuple(map(phonology.inventory.spell, found)))
        return doubts, len(unchecked)
