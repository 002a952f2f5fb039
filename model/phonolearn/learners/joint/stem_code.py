"""What it costs to list a stem."""

from collections import Counter
from collections.abc import Sequence
from math import expm1, log2

_SKELETON_CONTEXT = 3


class StemCode:
    """The bits to spell a stem: its skeleton of consonants and vowels, then its segments."""

    def __init__(self, stems: Sequence[str], kinds: dict[str, int]) -> None:
        self._skeleton = {ord(letter): "VCCC"[kind] for letter, kind in kinds.items()}
        counts = Counter("".join(stems)) + Counter(kinds.keys())
        totals = Counter("".join(counts.elements()).translate(self._skeleton))
        self.letters = {x: log2(totals[self._skeleton[ord(x)]] / n) for x, n in counts.items()}
        self._grams: Counter[str] = Counter()
        for skeleton, n in Counter(stem.translate(self._skeleton) for stem in stems).items():
            for gram in self._windows(skeleton):
                self._grams[gram] += n
                self._grams[gram[:-1]] += n
        self._known: dict[str, float] = {}
        self._count = len(stems)

    @staticmethod
    def _windows(skeleton: str) -> list[str]:
        padded = "^" * _SKELETON_CONTEXT + skeleton + "$"
        return [padded[n : n + _SKELETON_CONTEXT + 1] for n in range(len(skeleton) + 1)]

    def __call__(self, stem: str) -> float:
        """The odds against a lexicon of this size having the stem, in bits."""
        skeleton, grams = stem.translate(self._skeleton), self._grams
        if skeleton not in self._known:
            windows = self._windows(skeleton)
            self._known[skeleton] = sum(
                log2((grams[w[:-1]] + 1) / (grams[w] + 0.3)) for w in windows
            )
        bits = self._known[skeleton] + sum(map(self.letters.__getitem__, stem)) - log2(self._count)
        return bits if bits > 8 else max(-log2(expm1(min(2**-bits, 1))), 1)
