"""The natural classes of an inventory, each by its shortest description in features."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from phonolearn.segments.inventory import Inventory, differ
from phonosolver.arrays import Bools, Floats

MOST_FEATURES = 3
BITS_A_CLASS, BITS_A_FEATURE = 1.0, 2.5
PLAIN_FEATURES = (
    *("syllabic", "sonorant", "voice", "nasal", "continuant", "coronal", "labial", "dorsal"),
    *("high", "low", "front", "back", "round", "long", "strident", "anterior", "stress"),
)
"""Of two descriptions that are equally short, linguists expect the one with these features."""


class NaturalClasses(NamedTuple):
    """`members` is [classes, alphabet], and the rest are [classes].

    `sizes` counts the features of each description, and `minor` those that are not plain.
    """

    names: list[str]
    members: Bools
    sizes: Floats
    minor: Floats


def contrastive_features(inventory: Inventory) -> list[str]:
    """The features that tell segments apart, plainest first, without any that repeats another."""
    found: dict[bytes, str] = {}
    for name in dict.fromkeys([*PLAIN_FEATURES, *inventory.features]):
        if (pairs := differ(inventory.features[name])).any():
            found.setdefault(pairs.tobytes(), name)
    return list(found.values())


@lru_cache(maxsize=4)
def natural_classes(inventory: Inventory) -> NaturalClasses:
    """Every class of up to three features, each single segment, the word edge, and {C #}.

    >>> natural_classes(Inventory(("a", "d", "t"))).names
    ['[]', 'V', 'C', '[+voice]', '[-voice]', '[-syllabic +voice]', '#', '{C #}']
    """
    width = len(inventory) + 2
    values = {
        f"{sign}{name}": sum(1 << n for n in np.flatnonzero(column == value).tolist())
        for name in dict.fromkeys([*PLAIN_FEATURES, *inventory.features])
        for column in [inventory.features[name]]
        for sign, value in (("+", 1), ("-", -1))
    }
    found: dict[int, tuple[str, ...]] = {(1 << len(inventory)) - 1: ()}
    for size in range(MOST_FEATURES):
        for members, description in [item for item in found.items() if len(item[1]) == size]:
            for value, having in values.items():
                if members & having:
                    found.setdefault(members & having, (*description, value))
    plain = {"[+syllabic]": "V", "[-syllabic]": "C"}
    classes = {m: (plain.get(t := f"[{' '.join(d)}]", t), len(d)) for m, d in found.items()}
    for n, symbol in enumerate(inventory.symbols):
        if classes.get(1 << n, ("", MOST_FEATURES))[1] == MOST_FEATURES:
            classes[1 << n] = symbol, MOST_FEATURES
    classes[1 << inventory.edge] = "#", 1
    if consonants := values["-syllabic"]:
        classes[consonants | 1 << inventory.edge] = "{C #}", 1
    grid = np.array([[members >> n & 1 for n in range(width)] for members in classes], bool)
    sizes = np.array([size for _, size in classes.values()], float)
    minor = [
        sum(value[1:] not in PLAIN_FEATURES for value in found[members]) if name[0] == "[" else 0
        for members, (name, _) in classes.items()
    ]
    return NaturalClasses([name for name, _ in classes.values()], grid, sizes, np.array(minor))


def class_bits(inventory: Inventory, on_vowels: bool = False) -> Floats:
    """[classes]: a class costs more the more features it names, and the less usual it is."""
    classes, obstruents = natural_classes(inventory), inventory.features["sonorant"] == -1
    mixed = (classes.members[:, :-2] @ inventory.vowels) & (classes.members[:, :-2] @ obstruents)
    major = np.isin(classes.names, ["V", "C", "#"])
    sizes = classes.sizes + 0.5 * (mixed & (not on_vowels)) + 0.4 * classes.minor - 0.3 * major
    # The last term prefers the more general of two classes that do equally well.
    return np.asarray(BITS_A_CLASS + BITS_A_FEATURE * sizes - 0.01 * classes.members.mean(axis=1))


def broad_classes(inventory: Inventory) -> dict[str, int]:
    """Each segment as a vowel (0), a sonorant (1), or a voiced (2) or voiceless (3) obstruent."""
    plus = [inventory.features[name] == 1 for name in ("syllabic", "sonorant", "voice")]
    return dict(zip(inventory.symbols, np.select(plus, [0, 1, 2], 3).tolist()))


@lru_cache(maxsize=8)
def voicing_twins(inventory: Inventory) -> dict[str, str]:
    """Each obstruent's counterpart of the other voicing, where the inventory has one."""
    voice, obstruent = inventory.features["voice"], inventory.features["sonorant"] == -1
    twins = (inventory.distances == 1) & (voice[:, None] != voice) & obstruent
    return {inventory.symbols[a]: inventory.symbols[b] for a, b in np.argwhere(twins).tolist()}
