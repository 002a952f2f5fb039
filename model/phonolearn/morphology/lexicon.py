"""Morphemes, and words as sequences of them. Strings are made only for display."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple, Self

from phonolearn.candidates.forms import Candidate, Datum, Underlying, read_input, split_morphemes
from phonolearn.segments.inventory import Form, Inventory
from phonolearn.segments.ipa import STRESS, TONES


@dataclass(frozen=True)
class Morpheme:
    """A stem, prefix or suffix. Two may sound alike: its identity is its place in the lexicon.

    `forms` are its listed forms, and `morphs` the shapes that it has in regular words. An affix in
    a table has the `cell` that it marks.
    """

    inventory: Inventory = field(compare=False, repr=False)
    kind: str
    forms: tuple[Form, ...]
    morphs: tuple[Form, ...]
    cell: str | None = None

    @property
    def underlying(self) -> str:
        """The underlying form, spelled."""
        return self.inventory.spell(self.forms[0])

    @property
    def allomorphs(self) -> tuple[str, ...]:
        """The morphs, spelled."""
        return tuple(map(self.inventory.spell, self.morphs))


class Parse(NamedTuple):
    """A word's derivation, its output cut into morphs, and their numbers in the lexicon."""

    derivation: Candidate
    morphs: tuple[Form, ...]
    morphemes: tuple[int, ...] = ()

    @classmethod
    def of(cls, candidate: Candidate) -> Self:
        """A candidate without its empty affixes, before it has a place in any lexicon."""
        (morphemes, root, _), steps = candidate
        before, after = (
            tuple(filter(None, side)) for side in (morphemes[:root], morphemes[root + 1 :])
        )
        derivation = Candidate(Underlying((*before, morphemes[root], *after), len(before)), steps)
        return cls(derivation, derivation.morphs)


@dataclass(frozen=True, slots=True)
class Word:
    """A word as it was typed, and its parses. If it has several, they are homophones.

    An exception is a word that the grammar does not derive: it gives the form `instead`.
    """

    inventory: Inventory = field(compare=False, repr=False)
    surface: str
    parses: tuple[Parse, ...]
    exception: bool = False
    instead: Form | None = None
    row: int | None = None
    cell: str | None = None

    @property
    def derivation(self) -> Candidate:
        """That of the first parse."""
        return self.parses[0].derivation

    @property
    def root(self) -> int:
        """The stem's index among the morphemes."""
        return self.derivation.input.root

    @property
    def underlying(self) -> tuple[str, ...]:
        """The morphemes' underlying forms, spelled."""
        return tuple(map(self.inventory.spell, self.derivation.input.morphemes))

    @property
    def morphs(self) -> tuple[str, ...]:
        """The surface form in one piece a morpheme, just as it was typed."""
        morphs, spell = self.parses[0].morphs, self.inventory.spell
        if self.surface == spell(sum(morphs, ())):
            return tuple(map(spell, morphs))
        return self.inventory.cut(self.surface, list(map(len, morphs)))

    @property
    def expected(self) -> str | None:
        """What the grammar gives for an exception, spelled."""
        return None if self.instead is None else self.inventory.spell(self.instead)

    @property
    def homophones(self) -> tuple[str, ...]:
        """The inputs of the other parses, spelled."""
        inputs = (parse.derivation.input for parse in self.parses[1:])
        return tuple(form.spell(self.inventory, mark_root=form.root > 0) for form in inputs)


Key = tuple[str, Form, int | str | None]
"""What tells morphemes apart: kind, underlying form, and a stem's row or an affix's cell."""


@dataclass(frozen=True)
class Lexicon:
    """Morphemes, and the words that are made of them.

    It is `learned` unless the user gave the underlying forms. Where nothing else tells a new
    input's root, that is its first morpheme, or its last if `root_last`.
    """

    morphemes: tuple[Morpheme, ...]
    words: tuple[Word, ...]
    learned: bool = False
    root_last: bool = False

    @classmethod
    def of(
        cls,
        words: Sequence[Word],
        affixes: Mapping[Key, Iterable[Form]] = {},
        cells: Sequence[str] = (),
        **flags: bool,
    ) -> Self:
        """Number the morphemes of these words: stems as they come, and then affixes by `cells`.

        `affixes` may add morphs that no word shows.
        """
        morphs = {key: dict.fromkeys(some) for key, some in affixes.items()}
        keys = [[_keys(word, parse) for parse in word.parses] for word in words]
        for word, own in zip(words, keys):
            for parse, some in zip(word.parses, own):
                for key, morph in zip(some, parse.morphs):
                    shown = morphs.setdefault(key, {})
                    if not word.exception:
                        shown[morph] = None
        columns: dict[object, int] = {cell: n for n, cell in enumerate(cells)}
        bound = sorted(
            (k for k in morphs if k[0] != "stem"), key=lambda k: (columns.get(k[2], 0), k[:2])
        )
        number = {key: n for n, key in enumerate([*(k for k in morphs if k[0] == "stem"), *bound])}
        morphemes = []
        for kind, form, place in number:
            attested, cell = morphs[kind, form, place], place if isinstance(place, str) else None
            listed = tuple(attested if kind == "stem" else sorted(attested))
            morphemes.append(Morpheme(words[0].inventory, kind, (form,), listed, cell))
        numbered = []
        for word, own in zip(words, keys):
            numbers = (tuple(map(number.__getitem__, some)) for some in own)
            parses = (Parse(*parse[:2], n) for parse, n in zip(word.parses, numbers))
            numbered.append(replace(word, parses=tuple(parses)))
        return cls(tuple(morphemes), tuple(numbered), **flags)

    @cached_property
    def stems(self) -> tuple[Morpheme, ...]:
        """The stems of the regular words."""
        return tuple(m for m in self.morphemes if m.morphs and m.kind == "stem")

    @cached_property
    def affixes(self) -> tuple[Morpheme, ...]:
        """The prefixes and suffixes of the regular words."""
        return tuple(m for m in self.morphemes if m.morphs and m.kind != "stem")

    @cached_property
    def derivations(self) -> dict[Datum, Candidate]:
        """The input-output pairs that the grammar must derive, each with its derivation."""
        regular = (parse for word in self.words if not word.exception for parse in word.parses)
        return {parse.derivation.datum: parse.derivation for parse in regular}

    @cached_property
    def alternating(self) -> list[Candidate]:
        """The derivations that change something, in an order that is not the file's."""
        changed = (datum for datum in self.derivations if datum.input.segments != datum.output)
        return [self.derivations[datum] for datum in sorted(changed)]

    @cached_property
    def marks_stress(self) -> bool:
        """Whether words are typed with stress marks, which their derivations lack."""
        return any(mark in word.surface for word in self.words for mark in STRESS)

    @cached_property
    def unanalysed(self) -> str:
        """Why no new form is sure, if the words have prosody that their derivations misplace."""
        inventory = self.words[0].inventory
        if self.marks_stress:
            return "the words mark stress, and its place is not predicted"
        consonants = compress(inventory.symbols, ~inventory.vowels)
        if self.learned and any(symbol[-1] in TONES for symbol in consonants):
            return "a tone after a consonant is taken for part of it, and not of the syllable"
        return ""

    def read_input(self, text: str, inventory: Inventory) -> Underlying:
        """An input as typed. An unmarked root is the morpheme that the lexicon makes likeliest."""
        parts, (known, kinds) = list(map(inventory.read, split_morphemes(text)[0])), self._known

        def likelihood(root: int) -> tuple[int, int]:
            roles = [(_kind(n, root), part) for n, part in enumerate(parts)]
            fitting = sum((role in known) + 3 * (role[0] in kinds) for role in roles)
            return fitting, root if self.root_last else -root

        return read_input(text, inventory, max(range(len(parts)), key=likelihood))

    @cached_property
    def _known(self) -> tuple[set[tuple[str, Form]], set[str]]:
        """The morphemes by kind and form, and the kinds that have an overt member."""
        known = {(m.kind, form) for m in (*self.stems, *self.affixes) for form in m.forms}
        return known, {kind for kind, form in known if form}


def _kind(n: int, root: int) -> str:
    return "stem" if n == root else "prefix" if n < root else "suffix"


def _keys(word: Word, parse: Parse) -> list[Key]:
    morphemes, root, _ = parse.derivation.input
    return [
        (_kind(n, root), m, word.row if n == root else word.cell) for n, m in enumerate(morphemes)
    ]
