"""Underlying forms, chosen slot by slot, so that one may combine parts of several allomorphs.

Every occurrence of a morpheme is aligned with its typical shape. A slot whose segments differ from
word to word is an alternation, and a hypothesis says which of them is underlying. So an underlying
form need not be any one allomorph (Kenstowicz & Kisseberth 1977).
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from operator import getitem
from typing import NamedTuple

from phonolearn.candidates.forms import Candidate, Underlying, edit
from phonolearn.learners.joint.cut_table import PREFIX, STEM, SUFFIX, CutTable, spread
from phonolearn.segments.alignment import Aligner
from phonolearn.segments.inventory import Form, Inventory
from phonolearn.segments.natural import broad_classes, contrastive_features

_BITS_A_PHONEME = 5
"""A segment that only alternations show is more likely an allophone than a phoneme."""


class Slot(NamedTuple):
    """A place in a morpheme: at a segment of its shape, or so many places before that segment."""

    side: int
    morpheme: int
    at: int
    offset: int = 0


Group = tuple[Slot, ...]
Hypothesis = Mapping[Slot, str]
"""The underlying segment of each alternating slot, or "" for none."""


class Slots:
    """A table's words as slots."""

    def __init__(self, table: CutTable, inventory: Inventory, aligner: Aligner) -> None:
        self.table, self._inventory = table, inventory
        self._features = {
            name: inventory.features[name] for name in contrastive_features(inventory)
        }
        self._kinds = broad_classes(inventory) | {"#": -1}
        self._filled = [self._align(n, aligner) for n in range(len(table.cells))]
        self._slots: dict[tuple[int, int], list[Slot]] = defaultdict(list)
        for slot in sorted({slot for filled in self._filled for slot in filled}):
            self._slots[slot[:2]].append(slot)
        variants: dict[Slot, dict[str, list[int]]] = defaultdict(dict)
        for n, filled in enumerate(self._filled):
            for slot in self._word_slots(n):
                variants[slot].setdefault(filled.get(slot, ""), []).append(n)
        for slot, found in variants.items():
            if slot.offset:  # extra material may have been inserted, even if every form has it
                found.setdefault("", [])
        self._fixed = {slot: next(iter(v)) for slot, v in variants.items() if len(v) == 1}
        self.variants = {slot: found for slot, found in variants.items() if len(found) > 1}
        """For each alternating slot, the cells in which each segment fills it."""
        self._doubts: dict[tuple[Slot, str], tuple[float, int]] = {}
        self._attested = Counter(w for cell in table.cells for w in set(self._windows(cell.form)))

    def underlying(self, hypothesis: Hypothesis, side: int, morpheme: int) -> Form:
        """A morpheme's underlying form."""
        if (side, morpheme) not in self._slots:
            return ()
        values = (self._value(hypothesis, slot) for slot in self._slots[side, morpheme])
        return tuple(filter(None, values))

    def inputs(self, hypothesis: Hypothesis) -> list[Underlying]:
        """Each cell's input."""
        forms = [
            [self.underlying(hypothesis, side, n) for n in range(len(shapes))]
            for side, shapes in enumerate(self.table.shapes)
        ]
        return [
            Underlying(tuple(map(getitem, forms, cell.morphemes)), STEM)
            for cell in self.table.cells
        ]

    def candidate(self, hypothesis: Hypothesis, n: int) -> Candidate:
        """A cell's word with the correspondence that its slots imply."""
        morphemes: list[Form] = [(), (), ()]
        steps = []
        for slot in self._word_slots(n):
            source, result = self._value(hypothesis, slot), self._filled[n].get(slot, "")
            morphemes[slot.side] += (source,) if source else ()
            if source or result:
                steps.append(edit(source, result))
        return Candidate(Underlying(tuple(morphemes), STEM), tuple(steps))

    def bits(self, hypothesis: Hypothesis) -> float:
        """The lexicon's segments, its phonemes, and a little for each plus value that is chosen."""
        segments = [self._inventory.index[value] for value in hypothesis.values() if value]
        marked = sum(int((values[segments] == 1).sum()) for values in self._features.values())
        listed = list(filter(None, (*hypothesis.values(), *self._fixed.values())))
        return len(listed) + _BITS_A_PHONEME * len(set(listed)) + 0.06 * marked

    def first_guess(self) -> dict[Slot, str]:
        """The hypothesis that the surface forms alone make likeliest."""
        guess = {slot: self._options(slot)[0] for slot in self.variants}
        for slot in self.variants:
            if slot.side != STEM:
                options = self._options(slot)
                guess[slot] = min(options, key=lambda value: self.doubt({slot: value})[0])
        for group in self.groups:
            if group[0].side == STEM:
                guess |= min(self.choices(group), key=self.doubt)
        return guess

    @cached_property
    def groups(self) -> dict[Group, bool]:
        """Slots to be decided together: stems' by the kind of change, broad kinds first.

        With each goes whether it only takes one slot of an earlier group on its own.
        """
        broad, narrow, affixal, parallel = (defaultdict[object, list[Slot]](list) for _ in range(4))
        for slot, found in sorted(self.variants.items()):
            if slot.side != STEM:
                if len(options := self._options(slot)) > 1:
                    affixal[tuple(sorted(options))].append(slot)
                    parallel[self._changing(slot)].append(slot)
                continue
            kind = "" in found, any(self._kinds[value] == 0 for value in found if value)
            broad[kind].append(slot)
            narrow[kind, self._changing(slot)].append(slot)
        # A change that only a stem or two of a large table shows is noise, not a process.
        least = len(self.table.shapes[STEM]) / 200
        ordered = [sorted(kinds.values(), key=len, reverse=True) for kinds in (broad, narrow)]
        stems = [group for groups in ordered for group in groups if len(group) >= least]
        groups = map(tuple, [*stems, *parallel.values(), *affixal.values()])
        repeats = [(slot,) for group in affixal.values() if len(group) > 1 for slot in group]
        return dict.fromkeys(groups, False) | dict.fromkeys(repeats, True)

    def choices(self, group: Group) -> list[dict[Slot, str]]:
        """The uniform ways to decide a group: by a basic cell, a feature, or presence."""
        if group[0].side != STEM and len({frozenset(self._options(slot)) for slot in group}) == 1:
            return [dict.fromkeys(group, value) for value in self._options(group[0])]
        cells, index = self.table.cells, self._inventory.index
        columns = Counter(
            cells[n].column for s in group for ns in self.variants[s].values() for n in ns
        )

        options = {slot: self._options(slot) for slot in group}

        def by_segment(wanted: Mapping[str, bool]) -> dict[Slot, str]:
            return {slot: max(options[slot], key=lambda v: wanted.get(v, False)) for slot in group}

        def by_cell(column: tuple[int, int]) -> dict[Slot, str]:
            shown = {
                slot: value
                for slot in group
                for value, found in self.variants[slot].items()
                if any(cells[n].column == column for n in found)
            }
            # A stem that lacks this cell follows the stems that have it and alternate alike.
            votes = Counter((frozenset(options[slot]), value) for slot, value in shown.items())
            guesses = {
                slot: max(found, key=lambda value: votes[frozenset(found), value])
                for slot, found in options.items()
            }
            return guesses | shown

        changing = Counter(name for slot in group for name in self._changing(slot))
        choices = [by_segment({"": True}), by_segment(dict.fromkeys(index, True))]
        choices += [by_cell(column) for column, _ in columns.most_common(12)]
        choices += [
            by_segment(dict(zip(index, (self._features[name] == sign).tolist())))
            for name, _ in changing.most_common(4)
            for sign in (1, -1)
        ]
        return list({tuple(choice.values()): choice for choice in choices}.values())

    def doubt(self, choice: Hypothesis) -> tuple[float, int]:
        """The changes that these values need although no phonotactic gap asks for them, and all.

        A change has a motive if the word without it would hold a short sequence that hardly any
        word has.
        """
        for key in choice.items() - self._doubts.keys():
            self._doubts[key] = self._doubt(*key)
        parts = [self._doubts[key] for key in choice.items()]
        return round(sum(doubt for doubt, _ in parts), 3), sum(changes for _, changes in parts)

    def _doubt(self, slot: Slot, value: str) -> tuple[float, int]:
        motiveless, changes = 0.0, 0
        for cells in (cells for other, cells in self.variants[slot].items() if other != value):
            sample = spread(cells, 20)
            for n in sample:
                filled = sorted((self._filled[n] | {slot: value}).items())
                undone = tuple(segment for _, segment in filled if segment)
                new = set(self._windows(undone)) - set(self._windows(self.table.cells[n].form))
                motiveless += (
                    min(map(self._ordinariness, new), default=1) * len(cells) / len(sample)
                )
            changes += len(cells)
        return motiveless, changes

    def _ordinariness(self, window: tuple[object, ...]) -> float:
        """0 for a gap in the language, 1 for none. A missing pair of segments may be chance."""
        strays = len(self._filled) // 250
        seen = min(max(self._attested[window] - strays, 0) / (1 + strays), 1)
        return max(seen, 0.4) if len(window) == 2 else seen

    def _value(self, hypothesis: Hypothesis, slot: Slot) -> str:
        return self._fixed[slot] if slot in self._fixed else hypothesis[slot]

    def _word_slots(self, n: int) -> Iterator[Slot]:
        for morpheme in enumerate(self.table.cells[n].morphemes):
            yield from self._slots.get(morpheme, ())

    def _options(self, slot: Slot) -> list[str]:
        """A slot's values, commonest first, without an affix's stray ones."""
        found = self.variants[slot]
        least = 0 if slot.side == STEM else sum(map(len, found.values())) / 40
        common = [value for value, cells in found.items() if len(cells) >= least]
        return sorted(common or found, key=lambda value: -len(found[value]))

    def _changing(self, slot: Slot) -> tuple[str, ...]:
        segments = [self._inventory.index[value] for value in self.variants[slot] if value]
        return tuple(
            name for name, v in self._features.items() if {1, -1} <= set(v[segments].tolist())
        )

    def _windows(self, form: Form) -> Iterator[tuple[object, ...]]:
        """Pairs of segments, and triples of their broad classes."""
        edged = ("#", *form, "#")
        kinds = [self._kinds[segment] for segment in edged]
        yield from pairwise(edged)
        yield from zip(kinds, kinds[1:], kinds[2:])

    def _align(self, n: int, aligner: Aligner) -> dict[Slot, str]:
        """The segment in each slot of a cell. Extra material next to the stem is the stem's."""
        cell = self.table.cells[n]
        parts = self.table.parts(cell)
        places = [
            Slot(side, cell.morphemes[side], at)
            for side in (PREFIX, STEM, SUFFIX)
            for at in range(len(parts[side]))
        ]
        filled, extra, at = dict[Slot, str](), list[str](), 0
        for shaped, segment in (*aligner.align(sum(parts, ()), cell.form)[1], ("#", "")):
            if not shaped:
                extra.append(segment)
                continue
            if extra:
                after = at == len(places) or (at and places[at - 1].side == STEM != places[at].side)
                base = places[at - 1]._replace(at=places[at - 1].at + 1) if after else places[at]
                filled |= {base._replace(offset=k - len(extra)): s for k, s in enumerate(extra)}
            if at < len(places):
                filled[places[at]] = segment
            extra, at = [], at + 1
        return filled
