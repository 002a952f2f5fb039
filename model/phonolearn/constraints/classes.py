"""What the classes of the notation match: `[-son +voice]`, `V`, `t`, `{p t k}`, `!V`, `#`, `+`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from lark import Token

from phonolearn.constraints.syntax import Node, at, parse_classes, pointing
from phonolearn.segments.features import feature_name, feature_values, features_of
from phonolearn.segments.inventory import Inventory
from phonosolver.arrays import Bools, Ints
from phonosolver.errors import PhonoError, located, unknown

CLASSES = {"V": "[+syllabic]", "C": "[-syllabic]"}

SCALES: dict[str, Sequence[str]] = {
    "height": ("[+syllabic +low]", "[+syllabic -high]", "[+syllabic +high]"),
    "place": (
        "[-syllabic +labial -dorsal]",
        "[-syllabic +anterior]",
        "[-syllabic +coronal]",
        "[-syllabic +dorsal]",
        "[-syllabic]",
    ),
}
"""Features with several values. A segment has the value of the first class that it is in."""


def sequence(node: Node, inventory: Inventory, within: tuple[str, ...] = ()) -> list[Bools]:
    """The classes that stand one after another under a node, each [segments + edge + boundary].

    `within` holds the named classes whose definitions this is part of.

    >>> classes = sequence(parse_classes("V[-son +voice]#"), Inventory(("a", "d", "t")))
    >>> [members.astype(int).tolist() for members in classes]
    [[1, 0, 0, 0, 0], [0, 1, 0, 0, 0], [0, 0, 0, 1, 0]]
    """
    if isinstance(node, Token):
        with at(node):
            return list(_leaf(node.type, str(node), inventory, within))
    classes = [members for child in node.children for members in sequence(child, inventory, within)]
    if node.data == "complement":
        classes[0] = np.append(~classes[0][:-2], [False, False])
    return [np.any(classes, axis=0)] if node.data == "union" else classes


def one_class(given: str | Node, inventory: Inventory, within: tuple[str, ...] = ()) -> Bools:
    """The class that a text or a node names. Several in a row are their union."""
    if not isinstance(given, str):
        return np.asarray(np.any(sequence(given, inventory, within), axis=0))
    with pointing(given):
        return one_class(parse_classes(given), inventory, within)


def segments_in(given: str | Node, inventory: Inventory) -> Bools:
    """[segments]: a class without the edges."""
    return one_class(given, inventory)[: len(inventory)]


def dimension(name: str, inventory: Inventory) -> Ints:
    """[segments]: the values of a feature or a scale, with 0 for none."""
    scales = {key.lower(): steps for key, steps in {**SCALES, **inventory.scales}.items()}
    name = feature_name(name, [*scales, *inventory.features])
    if name not in scales:
        return inventory.features[name]
    values = np.zeros(len(inventory), np.int64)
    with located(f"scale '{name}'"):
        for level, step in reversed(list(enumerate(scales[name], start=1))):
            values[segments_in(step, inventory)] = level
    return values


@lru_cache(maxsize=4096)
def _leaf(kind: str, text: str, inventory: Inventory, within: tuple[str, ...]) -> list[Bools]:
    alphabet = np.arange(len(inventory) + 2)
    if kind == "EDGE":
        return [alphabet == (inventory.edge if text == "#" else inventory.boundary)]
    if kind != "MATRIX":
        return list(_word(text, inventory, within))
    members = alphabet < len(inventory)
    for name, value in feature_values(text).items():
        members[:-2] &= inventory.features[feature_name(name, inventory.features)] == value
    return [members]


def _word(word: str, inventory: Inventory, within: tuple[str, ...]) -> Iterator[Bools]:
    """The named classes and segments that make up a word, each the longest that fits."""
    named = {**CLASSES, **inventory.classes}
    while word:
        name = max((name for name in named if word.startswith(name)), key=len, default="")
        known = inventory.find(typed := inventory.leading(word))
        if name and not (known and len(typed) > len(name)):
            if name in within:
                raise PhonoError(f"class '{name}' is defined in terms of itself")
            if len(rest := word[len(name) :]) > 2 and rest.isascii() and rest.islower():
                _check_spelling(word, rest, inventory, list(named))
            with located(f"class '{name}'"):
                members = one_class(named[name], inventory, (*within, name))
        else:
            _check_spelling(word, name := typed, inventory, list(named))
            members = np.arange(len(inventory) + 2) == inventory.index[str(known)]
        yield members
        word = word[len(name) :]


def _check_spelling(word: str, segments: str, inventory: Inventory, names: list[str]) -> None:
    """Say whether a word that is not made of segments is a stray segment or a misspelt class."""
    missing = [s for s in inventory.split(segments) or [word] if inventory.find(s) is None]
    if not missing:
        return
    try:
        features_of(missing[0])
    except PhonoError:
        raise unknown("class or segment", word, names) from None
    if len(word) > 3:
        raise unknown("class or segment", word, names)
    raise PhonoError(f"'{missing[0]}' is not in the inventory: {' '.join(inventory.symbols)}")
