"""A typology as languages that a user can read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonosolver.arrays import Bools, Ints, row_bytes
from phonosolver.display import Displayed
from phonosolver.errors import unknown
from phonosolver.progress import announce
from phonosolver.tableaux import Tableaux
from phonosolver.typology import hg_languages, ot_languages

THEORIES = {"ot": ot_languages, "hg": hg_languages}
_MOST_LANGUAGES = {"ot": (200_000, 5_000_000), "hg": (5_000, 60_000)}
"""Where listing stops unless the user says otherwise: in languages, and in languages × inputs."""


@dataclass(frozen=True, eq=False, repr=False)
class Typology(Displayed):
    """The languages of some tableaux. Iterating streams them all; `languages` stops at `limit`.

    A language maps each input to its output. Outputs with the same violations are joined by ~.
    """

    tableaux: Tableaux
    theory: str = "ot"
    limit: int | None = None

    def __post_init__(self) -> None:
        if self.theory not in THEORIES:
            raise unknown("theory", self.theory, THEORIES)

    def __repr__(self) -> str:
        return f"<{self.theory.upper()} typology of {len(self.tableaux.inputs)} inputs>"

    def __iter__(self) -> Iterator[dict[str, str]]:
        for batch in THEORIES[self.theory](self.tableaux):
            yield from self.spell(batch)

    @property
    def winners(self) -> Ints:
        """[languages, inputs]: the winning candidates."""
        return self._listed[0]

    @property
    def complete(self) -> bool:
        """Whether every language is listed."""
        return self._listed[1]

    @cached_property
    def languages(self) -> list[dict[str, str]]:
        """The languages, up to the limit."""
        return self.spell(self.winners)

    @cached_property
    def only_hg(self) -> Bools:
        """[languages]: whether no ranking generates a language."""
        if self.theory == "ot":
            return np.zeros(len(self.winners), bool)
        from phonosolver.ranking.graph import RankingGraph
        from phonosolver.support import Support

        tableaux = self.tableaux

        def ranks(winners: Ints) -> bool:
            rows = tableaux.violations - tableaux.violations[winners[tableaux.owners]]
            support = Support.of(tableaux.constraints, rows[(rows < 0).any(axis=1)])
            return RankingGraph(support, tableaux.orderings).is_consistent()

        return np.array([not ranks(winners) for winners in self.winners], bool)

    @property
    def notes(self) -> tuple[str, ...]:
        """A warning if the list was cut short."""
        stop = f"Stopped at {len(self.winners):,} languages, and there are more. Raise the limit."
        return () if self.complete else (stop,)

    @cached_property
    def _listed(self) -> tuple[Ints, bool]:
        languages, cells = _MOST_LANGUAGES[self.theory]
        limit = self.limit or min(languages, cells // len(self.tableaux.inputs) + 1)
        batches, count = [], 0
        for batch in THEORIES[self.theory](self.tableaux):
            batches.append(batch)
            announce("Listing languages", count := count + len(batch))
            if count > limit:
                break
        found = np.vstack(batches)[:limit]
        return found[np.lexsort(found.T[::-1])], count <= limit

    @cached_property
    def _names(self) -> tuple[list[str], np.ndarray]:
        """A distinct name for each input, and each candidate's output with any that tie it."""
        tableaux, alike = self.tableaux, dict[tuple[int, bytes], list[str]]()
        keys = list(zip(tableaux.owners.tolist(), row_bytes(tableaux.violations)))
        for key, output in zip(keys, tableaux.outputs):
            alike.setdefault(key, []).append(output)
        inputs: dict[str, None] = {}
        for n, name in enumerate(tableaux.inputs, start=1):
            inputs[f"{name} (tableau {n})" if name in inputs else name] = None
        return list(inputs), np.array([" ~ ".join(alike[key]) for key in keys], object)

    def spell(self, winners: Ints) -> list[dict[str, str]]:
        """Languages, given as winning candidates, by their inputs and outputs."""
        inputs, outputs = self._names
        return [dict(zip(inputs, row)) for row in outputs[winners].tolist()]
