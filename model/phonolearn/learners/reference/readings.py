"""The ways to read Driscoll's test for allomorphy (section 2.3).

It asks whether weights "can derive suffix /-α/ from suffix /-β/ if /-β/ is combined with a stem in
/-α/'s signature". It says neither which stem that is, nor which of two suffixes is /-β/.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from phonolearn.segments.inventory import Form, Inventory
from phonolearn.segments.natural import broad_classes
from phonosolver.errors import unknown

STEMS = ("first", "typical", "obstruent", "any", "each")
DIRECTIONS = ("one", "either", "both")
Derivation = tuple[Form, Form]
"""An underlying suffix, and a suffix that might be derived from it."""


@dataclass(frozen=True)
class Reading:
    """Which stems test a pair of suffixes, and in which directions.

    A stem's kind is that of its last segment: vowel, sonorant, voiced or voiceless obstruent.
    `stems` is the signature's "first" stem, its first of the most "typical" kind, or its first that
    ends in an "obstruent"; or one of each kind, of which "any" or "each" must pass.

    `directions` is "one", or two of which "either" or "both" must pass. The one derives the longer
    suffix as in the paper's (3), or the more sonorant as in (2), or else the alphabetically later.
    """

    stems: str = "typical"
    directions: str = "one"

    def __post_init__(self) -> None:
        for name, options in (("stems", STEMS), ("directions", DIRECTIONS)):
            if getattr(self, name) not in options:
                raise unknown(f"reading of {name}", getattr(self, name), options)

    def tests(self, source: Form, derived: Form, inventory: Inventory) -> bool:
        """Whether this direction is tried."""
        sonorant = dict(zip(inventory.symbols, (inventory.features["sonorant"] == 1).tolist()))
        a, b = (
            (len(form), sum(map(sonorant.__getitem__, form)), form) for form in (source, derived)
        )
        return self.directions != "one" or a < b

    def trials(self, signature: Sequence[Form], inventory: Inventory) -> list[list[Form]]:
        """Sets of stems. A derivation passes if weights exist for all the stems of some set."""
        kinds, first = broad_classes(inventory), dict[int, Form]()
        for stem in signature:
            first.setdefault(kinds[stem[-1]], stem)
        commonest = Counter(kinds[stem[-1]] for stem in signature).most_common(1)[0][0]
        sonorant = dict(zip(inventory.symbols, inventory.features["sonorant"] == 1))
        return {
            "first": [[signature[0]]],
            "typical": [[first[commonest]]],
            "obstruent": [[min(first.values(), key=lambda stem: sonorant[stem[-1]])]],
            "any": [[stem] for stem in first.values()],
            "each": [list(first.values())],
        }[self.stems]

    def accepted(self, passed: Sequence[Derivation]) -> list[Derivation]:
        """The derivations that count, out of those that passed."""
        return [(a, b) for a, b in passed if self.directions != "both" or (b, a) in passed]
