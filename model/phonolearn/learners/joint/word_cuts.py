"""Cut words into prefix, stem and suffix by description length."""

from collections import Counter
from collections.abc import Iterable, Mapping

from phonolearn.learners.joint.suffix_code import SuffixCode
from phonolearn.segments.inventory import Form, Inventory
from phonolearn.segments.natural import broad_classes

_DENSITY = 0.2
"""The share of its table that a second side must fill to count as a paradigm."""
_CORE = 0.2
_FEWEST_HOSTS = 4

Cut = tuple[Form, Form, Form]
"""A word's prefix, stem and suffix."""


def segment(forms: Iterable[Form], inventory: Inventory) -> dict[Form, Cut]:
    """Cut each word on the side that describes the words better, and on both if most stems ask.

    >>> words = [tuple(s + a) for s in ("tip", "kan", "mul", "sor") for a in ("", "ek", "ami")]
    >>> segment(words, Inventory.of(["tipkanmulsore"]))[tuple("kanek")]
    ((), ('k', 'a', 'n'), ('e', 'k'))
    """
    letters = {symbol: chr(256 + n) for n, symbol in enumerate(inventory.symbols)}
    kinds = {letters[symbol]: kind for symbol, kind in broad_classes(inventory).items()}
    words = {"".join(map(letters.__getitem__, form)): form for form in set(forms)}
    sides = [SuffixCode(words, kinds, direction) for direction in (1, -1)]
    outer, other = sorted(sides, key=lambda side: side.bits)
    if other.bits < 1.1 * outer.bits or outer.fit().is_inside_out():
        outer = min(outer.fit(), other.fit(), key=lambda side: (side.is_inside_out(), side.bits))
    if len(outer.present) ** 2 > len(words):
        # With affixes on both sides, stems recur with them, and can pass for affixes themselves.
        cores = (SuffixCode(words, kinds, direction, _CORE).fit() for direction in (1, -1))
        outer = min(outer, *cores, key=lambda side: (side.is_inside_out(), side.bits))
    stems = {word: outer.stem(word) for word in words}
    inner = SuffixCode(set(stems.values()), kinds, -outer.direction)
    both_sides = inner.is_paradigmatic(_DENSITY / 10) and inner.fit().is_paradigmatic(_DENSITY)
    # A stem that alternates in one segment can pass for an affix on that segment's variants.
    both_sides = both_sides and inner.stems_an_affix() >= _FEWEST_HOSTS
    cuts = {}
    for word, form in sorted(words.items()):
        affixes = [len(word) - len(stems[word]), 0]
        if both_sides:
            affixes[1] = len(stems[word]) - len(inner.stem(stems[word]))
        suffix, prefix = affixes[:: outer.direction]
        end = len(form) - suffix
        cuts[form] = form[:prefix], form[prefix:end], form[end:]
    return cuts


def shares_stems(cuts: Mapping[Form, Cut], share: float) -> bool:
    """Whether more than this share of the words have a stem that another word has too."""
    uses = Counter(stem for _, stem, _ in cuts.values())
    return sum(n for n in uses.values() if n > 1) > share * len(cuts)
