"""Where a change happens, as a rule's environment that the unchanged words do not meet."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from phonolearn.candidates.forms import Candidate
from phonolearn.grammar.phonology import Phonology
from phonolearn.segments.inventory import Form, Inventory
from phonolearn.segments.natural import class_bits, natural_classes
from phonosolver.arrays import Bools, Ints, distinct_rows

_REACH = 2
"""An environment has up to so many classes on each side."""
_BITS_A_COUNTEREXAMPLE = 3
_ANYTHING = -1


class Change(NamedTuple):
    """An unfaithful step of a parse."""

    parse: Candidate
    step: int
    source: Form
    result: Form


def environment(
    changes: Sequence[Change], words: Sequence[Candidate], driver: int | None, phonology: Phonology
) -> str:
    """The surface context of these changes on the driver's tier, such as `V _ V`, or nothing.

    It starts from the sides that the driver looks at, and names more only to rule out places in
    `words` where the same input stays as it is.
    """
    inventory = phonology.inventory
    everything = np.ones(len(inventory) + 2, bool)
    visible = everything if driver is None else phonology.markedness[driver].visible
    seen = _windows([(c.parse, c.step, c.step + 1) for c in changes], visible, inventory)
    spared = _windows(list(_spared(changes, words)), visible, inventory)
    reaches = [_reach(change, driver, phonology) for change in changes[:: len(changes) // 50 + 1]]
    left, right = np.mean(reaches, axis=0) > 0.5
    chosen = _classes(seen, spared, [_REACH - 1] * int(left) + [_REACH] * int(right), inventory)
    names = [*natural_classes(inventory).names, "[]"]
    gap = [] if visible[: len(inventory)].all() else ["…"]
    sides = []
    for outwards in (chosen[_REACH - 1 :: -1], chosen[_REACH:]):
        while outwards and outwards[-1] == _ANYTHING:
            outwards.pop()
        sides.append([part for n in outwards for part in (*gap, names[n])])
    return " ".join([*reversed(sides[0]), "_", *sides[1]]) if any(sides) else ""


def _classes(seen: Ints, spared: Ints, wanted: list[int], inventory: Inventory) -> list[int]:
    """A class for each place of the windows, which holds all that is `seen` there."""
    classes, bits = natural_classes(inventory), class_bits(inventory)
    width = classes.members.shape[1]
    telling = (classes.sizes <= 2) & (classes.members.sum(axis=1) < 0.9 * len(inventory))
    costs = [np.where(telling & classes.members[:, s].all(axis=1), bits, np.inf) for s in seen.T]
    chosen, left = [_ANYTHING] * 2 * _REACH, spared
    while open_places := [at for at, n in enumerate(chosen) if n == _ANYTHING]:
        places = [at for at in wanted if at in open_places and costs[at].min() < np.inf]
        gains = np.full((len(chosen), len(bits)), -np.inf)
        for at in places or open_places:
            ruled_out = ~classes.members @ np.bincount(left[:, at], minlength=width)
            gains[at] = _BITS_A_COUNTEREXAMPLE * ruled_out - costs[at]
            if not places:  # a few counterexamples among many have some other cause
                gains[at, 3 * ruled_out < len(left)] = -np.inf
        at, best = map(int, np.unravel_index(gains.argmax(), gains.shape))
        if not places and gains[at, best] <= -_BITS_A_COUNTEREXAMPLE / 2:
            break
        chosen[at], left = best, left[classes.members[best, left[:, at]]]
    # An early choice may be narrower than the later ones leave any need for.
    named = [at for at, n in enumerate(chosen) if n != _ANYTHING]
    for at in named:
        met = np.ones(len(spared), bool)
        for other in set(named) - {at}:
            met &= classes.members[chosen[other], spared[:, other]]
        let_in = classes.members @ np.bincount(spared[met, at], minlength=width)
        chosen[at] = int(np.where(let_in <= len(left), costs[at], np.inf).argmin())
    return chosen


def _spared(
    changes: Sequence[Change], words: Sequence[Candidate]
) -> Iterator[tuple[Candidate, int, int]]:
    """The spans of steps with a change's input, in its kind of morpheme, that stay as they are."""
    sources = {change.source for change in changes}
    kinds = {_in_root(c.parse, list(c.parse.maps())[c.step][0]) for c in changes}
    for word in words:
        maps = [(at, source, source == result) for at, source, result in word.maps()]
        for length in set(map(len, sources)):
            for n in range(len(maps) - length + 1):
                # A place where nothing is inserted lies between two steps that are faithful.
                span = maps[n : n + length] if length else maps[max(n - 1, 0) : n + 1]
                same = not length or sum((source for _, source, _ in span), ()) in sources
                kept = same and all(faithful for *_, faithful in span)
                if kept and (not length or _in_root(word, span[0][0]) in kinds):
                    yield word, n, n + length


def _in_root(parse: Candidate, position: int) -> bool:
    return parse.input.owners[position : position + 1] == [parse.input.root]


def _windows(
    spans: Sequence[tuple[Candidate, int, int]], visible: Bools, inventory: Inventory
) -> Ints:
    """[distinct windows, places]: the symbols before and after each span of steps."""
    edges, rows = [inventory.edge] * _REACH, []
    for parse, start, end in spans:
        before, after = _around(parse, start, end, visible, inventory)
        rows.append([*[*edges, *before][-_REACH:], *[*after, *edges][:_REACH]])
    windows = np.array(rows, int).reshape(-1, 2 * _REACH)
    return windows[distinct_rows(windows)]


def _around(
    parse: Candidate, start: int, end: int, visible: Bools, inventory: Inventory
) -> list[list[int]]:
    index, sides = inventory.index, (parse.steps[:start], parse.steps[end:])
    return [[index[s] for _, made in side for s in made if visible[index[s]]] for side in sides]


def _reach(change: Change, driver: int | None, phonology: Phonology) -> tuple[bool, bool]:
    """Whether the violation that a change avoids lies to its left, and whether to its right."""
    parse, n, source, _ = change
    if driver is None or len(source) != 1 or phonology.sees_boundaries:
        return len(source) < 2, len(source) < 2
    inventory, constraint = phonology.inventory, phonology.markedness[driver]
    before, after = _around(parse, n, n + 1, constraint.visible, inventory)
    text = [inventory.edge, *before, inventory.index[source[0]], *after, inventory.edge]
    at = len(before) + 1
    firsts, lasts = np.hstack([np.zeros((2, 0)), *constraint.matches(np.array(text))])
    over = (firsts <= at) & (at <= lasts)
    return bool((firsts[over] < at).any()), bool((lasts[over] > at).any())
