"""The one result that every learner returns, and every report, prediction and saved file reads."""

from dataclasses import dataclass, field
from typing import NamedTuple

from phonolearn.arguments import checked
from phonolearn.inference.model import Model
from phonolearn.inference.prediction import Prediction, predict
from phonolearn.morphology.lexicon import Morpheme, Word
from phonosolver.backend import Backend, backend_name
from phonosolver.grammar import Ranking

Settings = dict[str, str | int]
"""A record of how an analysis was made. Nothing depends on it."""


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
class Analysis(Model):
    """A lexicon, a parse of each word and a grammar, or the proof that there is no grammar."""

    settings: Settings = field(default_factory=dict)
    rejected: tuple[Rejection, ...] = ()
    notes: tuple[str, ...] = ()
    rides: Rides | None = None

    def __repr__(self) -> str:
        return f"<Analysis of {len(self.words)} words: {self.status}>"

    @property
    def words(self) -> tuple[Word, ...]:
        """The words, in the order in which they were given."""
        return self.lexicon.words

    @property
    def exceptions(self) -> list[Word]:
        """The words that were set aside."""
        return [word for word in self.words if word.exception]

    @property
    def stems(self) -> tuple[Morpheme, ...]:
        """Each stem with its allomorphs, in order of appearance."""
        return self.lexicon.stems

    @property
    def affixes(self) -> tuple[Morpheme, ...]:
        """Each prefix and suffix with its allomorphs."""
        return self.lexicon.affixes

    @checked
    def predict(self, form: str) -> Prediction:
        """The surface form of an underlying form such as `apak-z`."""
        return predict(self, [form])[0]


def learning_settings(learner: str, backend: Backend, pmap: bool, seed: int) -> Settings:
    """What an analysis records of how it was learned."""
    bias = "pmap" if pmap else "none"
    return {"learner": learner, "backend": backend_name(backend), "bias": bias, "seed": seed}
