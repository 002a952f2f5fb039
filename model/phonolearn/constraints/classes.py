"""The notation for natural classes: `[-son +voice]`, `V`, `t`, `{p t k}`, `!V`, `#` and `+`."""

import re
from collections.abc import Sequence

import numpy as np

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


def sequence(text: str, inventory: Inventory, within: tuple[str, ...] = ()) -> list[Bools]:
    """The classes written one after another in `text`, each [segments + edge + boundary].

    >>> inventory = Inventory(("a", "d", "t"))
    >>> [c.astype(int).tolist() for c in sequence("V[-son +voice]#", inventory)]
    [[1, 0, 0, 0, 0], [0, 1, 0, 0, 0], [0, 0, 0, 1, 0]]
    """
    classes = []
    while text := text.lstrip(" ,"):
        members, text = _item(text, inventory, within)
        classes.append(members)
    return classes


def one_class(text: str, inventory: Inventory, within: tuple[str, ...] = ()) -> Bools:
    """The class that `text` names. Several items in a row are their union."""
    if not (items := sequence(text, inventory, within)):
        raise PhonoError("a class is missing")
    return np.asarray(np.any(items, axis=0))


def segments_in(text: str, inventory: Inventory) -> Bools:
    """[segments]: a class without the edges."""
    return one_class(text, inventory)[: len(inventory)]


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


def _item(text: str, inventory: Inventory, within: tuple[str, ...]) -> tuple[Bools, str]:
    members = np.zeros(len(inventory) + 2, bool)
    if text[0] == "!":
        if not (negated := text[1:].lstrip()) or negated[0] == "!":
            raise PhonoError("'!' needs a class after it")
        inner, rest = _item(negated, inventory, within)
        members[:-2] = ~inner[:-2]
        return members, rest
    if text[0] in "#+":
        members[inventory.edge if text[0] == "#" else inventory.boundary] = True
        return members, text[1:]
    if text[0] in "[{":
        inside, closed, rest = text[1:].partition("]" if text[0] == "[" else "}")
        if not closed:
            raise PhonoError(f"'{text[0]}' is never closed in '{text}'")
        if text[0] == "{":
            return one_class(inside, inventory, within), rest
        members[:-2] = True
        for name, value in feature_values(inside).items():
            members[:-2] &= inventory.features[feature_name(name, inventory.features)] == value
        return members, rest
    return _named(text, inventory, within)


def _named(text: str, inventory: Inventory, within: tuple[str, ...]) -> tuple[Bools, str]:
    """A named class or a segment at the start of `text`, whichever is longer."""
    named = {**CLASSES, **inventory.classes}
    word = re.split(r"[\s,\[{#+!]", text, maxsplit=1)[0]
    name = max((name for name in named if name and word.startswith(name)), key=len, default="")
    typed = inventory.leading(word)
    known = inventory.find(typed)
    if name and not (known and len(typed) > len(name)):
        if name in within:
            raise PhonoError(f"class '{name}' is defined in terms of itself")
        with located(f"class '{name}'"):
            members = one_class(named[name], inventory, (*within, name))
        rest = word[len(name) :]
        if len(rest) > 2 and rest.isascii() and rest.islower():
            _check_spelling(word, rest, inventory, list(named))
        return members, text[len(name) :]
    _check_spelling(word, typed, inventory, list(named))
    members = np.zeros(len(inventory) + 2, bool)
    members[inventory.index[str(known)]] = True
    return members, text[len(typed) :]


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
