"""Alignment of two forms with no GEN in view, by Wagner & Fischer's (1974) edit distance.

A substitution costs more the more features it alters, as in Kondrak (2000). Costs are roughly bits.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from phonolearn.segments.inventory import Form, Inventory

GAP = 3.5
Pairs = tuple[tuple[str, str], ...]
"""Segments side by side, with "" opposite one that has no partner."""


class Aligner:
    """Aligns forms over one inventory, and remembers its answers."""

    def __init__(self, inventory: Inventory) -> None:
        vowel = inventory.vowels
        glide = inventory.features["consonantal"] != 1
        costs = np.minimum(1 + 0.4 * inventory.distances, 1.4 * GAP) * (inventory.distances > 0)
        costs += (vowel[:, None] != vowel) * np.where(glide[:, None] & glide, 1, GAP)
        rows = zip(inventory.symbols, costs.tolist())
        self.costs = {a: dict(zip(inventory.symbols, row)) for a, row in rows}
        self._vowels = {symbol for symbol, is_vowel in zip(inventory.symbols, vowel) if is_vowel}
        self._middle: Callable[[Form, Form], tuple[float, Pairs]] = cache(self._align)

    def distance(self, a: Form, b: Form) -> float:
        """The cost of the best alignment."""
        return self._trimmed(a, b)[2][0]

    def only_a_vowel(self, a: Form, b: Form) -> bool:
        """Whether one form is the other with one more vowel."""
        unlike = [x + y for x, y in self.align(a, b)[1] if x != y]
        return len(unlike) == 1 and unlike[0] in self._vowels

    def align(self, a: Form, b: Form) -> tuple[float, Pairs]:
        """The best alignment and its cost. A gap goes as far to the right as it can."""
        head, tail, (cost, middle) = self._trimmed(a, b)
        return cost, (*zip(head, head), *middle, *zip(tail, tail))

    def _trimmed(self, a: Form, b: Form) -> tuple[Form, Form, tuple[float, Pairs]]:
        """What two forms start and end with, and the alignment of the rest."""
        if a == b:
            return a, (), (0, ())
        start, end, shorter = 0, 0, min(len(a), len(b))
        while start < shorter and a[start] == b[start]:
            start += 1
        while end < shorter - start and a[-1 - end] == b[-1 - end]:
            end += 1
        middle = self._middle(a[start : len(a) - end], b[start : len(b) - end])
        return a[:start], a[len(a) - end :], middle

    def _align(self, a: Form, b: Form) -> tuple[float, Pairs]:
        table = [[GAP * j for j in range(len(b) + 1)]]
        for x in a:
            above, costs = table[-1], self.costs[x]
            row = [above[0] + GAP]
            for j, y in enumerate(b):
                row.append(min(above[j] + costs[y], above[j + 1] + GAP, row[j] + GAP))
            table.append(row)
        i, j, pairs = len(a), len(b), []
        while i or j:
            if i and table[i][j] == table[i - 1][j] + GAP:
                step = 1, 0
            elif j and table[i][j] == table[i][j - 1] + GAP:
                step = 0, 1
            else:
                step = min(i, 1), min(j, 1)
            i, j = i - step[0], j - step[1]
            pairs.append((a[i] if step[0] else "", b[j] if step[1] else ""))
        return table[-1][-1], tuple(reversed(pairs))
