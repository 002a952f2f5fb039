"""Driscoll's language generator (section 2.1), with the analysis that made each language."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from phonolearn import limits
from phonolearn.arguments import checked
from phonolearn.segments.inventory import Form, Inventory
from phonolearn.segments.natural import voicing_twins
from phonosolver.display import Displayed
from phonosolver.errors import PhonoError

CONSONANTS = "p t k b d g f s v z m n r"
VOWELS = "a e i o u"
_OPEN_SYLLABLES = 0.65
_DECOY_PAIRS = 2


class GoldWord(NamedTuple):
    """A word with its true cut and underlying forms, as a saved analysis spells them."""

    surface: str
    morphs: tuple[str, ...]
    underlying: tuple[str, ...]
    root: int
    exception: bool = False


@dataclass(frozen=True)
class Rules:
    """The paper's three rules, in its order (1)."""

    inventory: Inventory
    inserted: str

    def has(self, segment: str, feature: str) -> bool:
        """Whether a segment is plus for a feature."""
        return bool(self.inventory.features[feature][self.inventory.index[segment]] == 1)

    def apply(self, form: Form) -> Form:
        """Final epenthesis, final devoicing, then progressive voicing agreement.

        >>> rules = Rules(Inventory.of(["kazapbdt"]), "a")
        >>> "".join(rules.apply(tuple("kazapd")))
        'kazapta'
        """
        twins, segments = voicing_twins(self.inventory), list(form)
        if len(form) > 1 and not any(self.has(segment, "syllabic") for segment in form[-2:]):
            segments.append(self.inserted)
        if segments[-1] in twins and self.has(segments[-1], "voice"):
            segments[-1] = twins[segments[-1]]
        for n in range(1, len(segments)):
            left, right = segments[n - 1 : n + 1]
            both = left in twins and right in twins
            if both and self.has(left, "voice") != self.has(right, "voice"):
                segments[n] = twins[right]
        return tuple(segments)


@dataclass(frozen=True, repr=False)
class Language(Displayed):
    """A generated language. `pairs` holds the stem and the affix of each word.

    Stems and affixes are kept as for a suffixing language. With `prefixes`, all that is spelled
    is the mirror image.
    """

    rules: Rules
    stems: tuple[Form, ...]
    affixes: tuple[Form, ...]
    decoys: tuple[tuple[Form, Form], ...]
    pairs: tuple[tuple[Form, Form], ...]
    prefixes: bool = False

    def __repr__(self) -> str:
        return f"<Language: {len(self.stems)} stems, {len(self.affixes)} affixes>"

    @cached_property
    def gold(self) -> tuple[GoldWord, ...]:
        """Each word's true cut and underlying forms."""
        return tuple(self.word(*pair) for pair in self.pairs)

    @cached_property
    def words(self) -> list[str]:
        """The surface forms, which is all that a learner sees."""
        return [word.surface for word in self.gold]

    def gold_json(self) -> dict[str, object]:
        """The true analysis, with its words as a saved analysis has them."""
        return {
            "stems": list(map(self.spell, self.stems)),
            "affixes": list(map(self.spell, self.affixes)),
            "decoys": [list(map(self.spell, pair)) for pair in self.decoys],
            "words": [word._asdict() for word in self.gold],
        }

    def word(self, stem: Form, affix: Form) -> GoldWord:
        """Any stem with any affix."""
        surface, order = self.rules.apply(stem + affix), -1 if self.prefixes else 1
        morphs = self.spell(surface[: len(stem)]), self.spell(surface[len(stem) :])
        underlying = self.spell(stem), self.spell(affix)
        return GoldWord(
            self.spell(surface), morphs[::order], underlying[::order], int(self.prefixes)
        )

    def spell(self, form: Form) -> str:
        """A form as it is written in this language."""
        return "".join(reversed(form) if self.prefixes else form)


@checked
def generate(
    seed: int = 0,
    *,
    stems: int = 100,
    suffixes: int = 10,
    words: int | None = None,
    consonants: str = CONSONANTS,
    vowels: str = VOWELS,
    inserted: str = "a",
    prefixes: bool = False,
) -> Language:
    """A random language with voicing alternations, and two pairs of decoy suffixes.

    `words` is by default half of all combinations: 500, as in the paper.

    >>> generate(seed=1, words=3).words == generate(seed=1, words=3).words
    True
    """
    words = max(stems * suffixes // 2, 1) if words is None else words
    limits.check("words", max(words, stems, suffixes))
    if min(stems, suffixes, words) < 1 or words > stems * suffixes:
        raise PhonoError(
            f"{stems} stems and {suffixes} suffixes cannot make {words} different words; each "
            "size must be at least 1, and words at most stems times suffixes"
        )
    classes = {"C": consonants.split(), "V": vowels.split()}
    rules = Rules(Inventory((*classes["C"], *classes["V"])), inserted)
    twins = voicing_twins(rules.inventory)
    if alone := [c for c in classes["C"] if not rules.has(c, "sonorant") and c not in twins]:
        raise PhonoError(f"the obstruent '{alone[0]}' has no counterpart of the other voicing")
    if inserted not in classes["V"]:
        raise PhonoError(f"the inserted vowel '{inserted}' is not among the vowels")
    chance = random.Random(int(seed))

    def fill(shape: str) -> Form:
        return tuple(chance.choice(classes[slot]) for slot in shape)

    def stem() -> list[Form]:
        syllables = range(chance.randint(1, 3))
        shape = "".join("CV" if chance.random() < _OPEN_SYLLABLES else "CVC" for _ in syllables)
        return [fill(shape if len(syllables) > 1 else "CVC")]

    def decoy_pair() -> list[Form]:
        rest = fill(chance.choice(["", "V"]))
        return [(first, *rest) for first in chance.sample(chance.choice(partners), 2)]

    partners = _decoy_partners(rules, classes["C"])
    paired = _distinct(decoy_pair, 2 * min(_DECOY_PAIRS, suffixes // 2), [], "decoys")
    shapes = ["C", "V", "CV", "VC"]
    affixes = _distinct(lambda: [fill(chance.choice(shapes))], suffixes, paired, "suffixes")
    roots = _distinct(stem, stems, [], "stems")
    chosen = (divmod(n, suffixes) for n in chance.sample(range(stems * suffixes), words))
    pairs = tuple((roots[root], affixes[affix]) for root, affix in chosen)
    decoys = tuple(zip(paired[::2], paired[1::2]))
    return Language(rules, tuple(roots), tuple(affixes), decoys, pairs, prefixes)


def _decoy_partners(rules: Rules, consonants: Sequence[str]) -> list[tuple[str, str]]:
    """Each sonorant with the voiced obstruent most like it, as m with b and r with z."""
    index, distances = rules.inventory.index, rules.inventory.distances
    sonorants = [c for c in consonants if rules.has(c, "sonorant")]
    voiced = [c for c in consonants if c not in sonorants and rules.has(c, "voice")]
    if not sonorants or not voiced:
        raise PhonoError("decoys need a sonorant and a voiced obstruent among the consonants")

    def nearest(sonorant: str) -> str:
        alike = [
            c for c in voiced if rules.has(c, "continuant") == rules.has(sonorant, "continuant")
        ]
        return min(alike or voiced, key=lambda c: distances[index[sonorant], index[c]])

    return [(sonorant, nearest(sonorant)) for sonorant in sonorants]


def _distinct(draw: Callable[[], list[Form]], n: int, start: list[Form], what: str) -> list[Form]:
    found = dict.fromkeys(start)
    for _ in range(200 * n + 1):
        if len(found) >= n:
            return list(found)
        if found.keys().isdisjoint(drawn := draw()):
            found |= dict.fromkeys(drawn)
    raise PhonoError(f"the inventory is too small for {n} different {what}")
