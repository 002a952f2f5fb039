"""The one result that every learner returns, and every report, prediction and saved file reads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from phonolearn.candidates.forms import Candidate, Underlying, read_input, split_morphemes
from phonolearn.grammar.phonology import Phonology
from phonolearn.grammar.problem import Datum
from phonolearn.learners.solved import Solved
from phonolearn.segments import ipa
from phonolearn.segments.inventory import Inventory
from phonosolver.backend import Backend, Solution, backend_name
from phonosolver.errors import PhonoError
from phonosolver.grammar import Ranking
from phonosolver.support import Support

if TYPE_CHECKING:
    from phonolearn.inference.prediction import Prediction


@dataclass(frozen=True)
class Word:
    """A word as it was given, cut into morphs, with their underlying forms.

    An exception is a word that the grammar does not derive; `expected` is what it gives instead.
    `homophones` holds other parses that give the same word, as inputs.
    """

    surface: str
    morphs: tuple[str, ...]
    underlying: tuple[str, ...]
    root: int = 0
    exception: bool = False
    expected: str | None = None
    row: int | None = None
    cell: str | None = None
    homophones: tuple[str, ...] = ()

    @classmethod
    def of(cls, candidate: Candidate, inventory: Inventory, typed: str | None = None) -> "Word":
        """The word that a candidate stands for, spelled as `typed` if that is given."""
        form, morphs = candidate.input, candidate.morphs
        kept = [n for n, m in enumerate(morphs) if m or form.morphemes[n] or n == form.root]
        spelled = inventory.spell(candidate.output)
        cut = tuple(inventory.spell(morphs[n]) for n in kept)
        if typed is not None and ipa.bare(typed) != spelled:
            cut = inventory.cut(ipa.bare(typed), [len(morphs[n]) for n in kept])
        underlying = tuple(inventory.spell(form.morphemes[n]) for n in kept)
        surface = spelled if typed is None else ipa.bare(typed)
        return cls(surface, cut, underlying, kept.index(form.root))


@dataclass(frozen=True)
class Morpheme:
    """A stem, prefix or suffix: its underlying form, its allomorphs, and any table column."""

    kind: str
    underlying: str
    allomorphs: tuple[str, ...]
    cell: str | None = None


@dataclass(frozen=True)
class Rejection:
    """A hypothesis that a learner tried and gave up, and why."""

    hypothesis: str
    reasons: tuple[str, ...]


class Shift(NamedTuple):
    """An input that surfaced as it is before a free ride, and its outputs now, joined by ~."""

    input: str
    output: str


@dataclass(frozen=True)
class Rides:
    """What the free-ride algorithm did: the maps taken, and the ranking that it started from."""

    maps: tuple[tuple[str, str], ...]
    before: Ranking
    contextual: bool = False
    lexicon: tuple[tuple[str, str], ...] = ()
    """Each changed morpheme, old and new."""
    excluded: tuple[Shift, ...] = ()
    phonotactic: Ranking | None = None
    """The ranking from the surface forms alone, before any alternation is known."""


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Solved):
    """A lexicon, a parse of each word and a grammar, or the proof that there is no grammar.

    `support` holds the winner-loser pairs that the grammar was learned from.
    """

    phonology: Phonology
    solution: Solution
    support: Support
    words: tuple[Word, ...]
    affixes: tuple[Morpheme, ...] = ()
    settings: Mapping[str, str | int] = field(default_factory=dict)
    rejected: tuple[Rejection, ...] = ()
    notes: tuple[str, ...] = ()
    rides: Rides | None = None
    loaded: bool = False
    """Whether it comes from a file, so that nothing in it can be taken on trust."""

    def __repr__(self) -> str:
        return f"<Analysis of {len(self.words)} words: {self.status}>"

    @property
    def faithfulness(self) -> frozenset[str]:
        """The faithfulness constraints."""
        return self.support.faithfulness

    @property
    def exceptions(self) -> list[Word]:
        """The words that were set aside."""
        return [word for word in self.words if word.exception]

    @cached_property
    def stems(self) -> tuple[Morpheme, ...]:
        """Each stem with its allomorphs, in order of appearance."""
        return tuple(m for m in morphemes_of(self.words) if m.kind == "stem")

    @cached_property
    def data(self) -> tuple[Datum, ...]:
        """The input-output pairs that the grammar must derive."""
        inventory, data = self.phonology.inventory, dict[Datum, None]()
        for word in self.words:
            if not word.exception:
                output = inventory.read(word.surface)
                forms = [read_input(text, inventory) for text in word.homophones]
                for form in (self.input_of(word), *forms):
                    data[Datum(form, output)] = None
        return tuple(data)

    def input_of(self, word: Word) -> Underlying:
        """A word's underlying form."""
        return Underlying(tuple(map(self.phonology.inventory.read, word.underlying)), word.root)

    def read_input(self, text: str, inventory: Inventory) -> Underlying:
        """An input as typed. An unmarked root is the morpheme that the lexicon makes likeliest."""
        parts = [inventory.spell(inventory.read(part)) for part in split_morphemes(text)[0]]
        stems = {stem.underlying for stem in self.stems}
        affixes = {(affix.kind, affix.underlying) for affix in self.affixes}
        kinds = {kind for kind, underlying in affixes if underlying}

        def likelihood(root: int) -> tuple[int, int]:
            roles = [("prefix" if n < root else "suffix", p) for n, p in enumerate(parts)]
            del roles[root]
            fitting = sum((role in affixes) + 3 * (role[0] in kinds) for role in roles)
            return fitting + (parts[root] in stems), root if self.settings.get("root") else -root

        return read_input(text, inventory, max(range(len(parts)), key=likelihood))

    def predict(self, form: str) -> "Prediction":
        """The surface form of an underlying form such as `apak-z`."""
        from phonolearn.inference.prediction import predict

        if not isinstance(form, str):
            raise PhonoError("this takes one form; for several, use phonolearn.predict")
        return predict(self, [form])[0]


def learning_settings(
    learner: str, backend: Backend, pmap: bool, seed: int
) -> dict[str, str | int]:
    """What an analysis records of how it was learned."""
    bias = "pmap" if pmap else "none"
    return {"learner": learner, "backend": backend_name(backend), "bias": bias, "seed": seed}


def affixes_of(words: Iterable[Word]) -> tuple[Morpheme, ...]:
    """The prefixes and suffixes of the regular words."""
    return tuple(morpheme for morpheme in morphemes_of(words) if morpheme.kind != "stem")


def morphemes_of(words: Iterable[Word]) -> list[Morpheme]:
    """The morphemes of the regular words, each with its allomorphs."""
    found: dict[tuple[str, str, str | None], dict[str, None]] = {}
    for word in words:
        if not word.exception:
            for n, (underlying, morph) in enumerate(zip(word.underlying, word.morphs)):
                kind = "stem" if n == word.root else "prefix" if n < word.root else "suffix"
                cell = None if kind == "stem" else word.cell
                found.setdefault((kind, underlying, cell), {})[ipa.without_prosody(morph)] = None
    return [Morpheme(kind, ur, tuple(morphs), cell) for (kind, ur, cell), morphs in found.items()]
