"""Unfaithful maps: pairs of corresponding strings, lifted out of the words that show them."""

from collections.abc import Sequence
from typing import NamedTuple

from phonolearn.candidates.forms import Candidate
from phonolearn.grammar.phonology import Phonology
from phonolearn.segments.inventory import Form, Inventory


class Map(NamedTuple):
    """An input string and the output string that it corresponds to (McCarthy's 23b)."""

    source: Form
    result: Form

    def spell(self, inventory: Inventory) -> str:
        """The map as the paper writes it."""
        return f"({inventory.spell(self.source) or '∅'}, {inventory.spell(self.result) or '∅'})"


def unfaithful_maps(phonology: Phonology, parses: Sequence[Candidate]) -> list[Map]:
    """The maps in some winners that violate a faithfulness constraint."""
    alone: dict[Candidate, Map] = {}
    for parse in parses:
        for change, (_, source, result) in zip(parse.unfaithful_steps(), parse.changes()):
            alone[Candidate.making(parse.input, [change])] = Map(source, result)
    marks = phonology.violations(list(alone))[:, list(phonology.faithfulness)]
    return sorted({found for found, row in zip(alone.values(), marks) if row.any()})
