"""Which affix morphs are one morpheme?

The test is complementary distribution (Harris 1942). Morphs that follow the same kind of stem
contrast, so they are different morphemes. Each morpheme needs a morph after every kind of stem, and
takes the most similar one that is left there. If none is left it may share another morpheme's.
These are only proposals: a grouping stands if the grammar can derive it.
"""

from collections import defaultdict
from collections.abc import Collection
from itertools import product

import numpy as np

from phonolearn.segments.alignment import GAP, Aligner
from phonolearn.segments.inventory import Form
from phonosolver.arrays import Bools, Ints

_SURPRISE = 3
"""The expected words that must be missing before a gap counts as real."""
_ONE_FEATURE, _ONE_VOWEL = 1.5, 1.6
"""Distances. A vowel comes and goes more readily than a consonant changes in two features."""


class Affixes:
    """The morphemes on one side of the stem.

    `seen` is [morphs, stems], and `contexts` gives each stem's kind. The morphs in `apart` stay
    morphemes of their own. Unless `bold`, morphs join only by steps of one feature or one vowel.
    """

    def __init__(
        self,
        morphs: list[Form],
        seen: Bools,
        contexts: Ints,
        aligner: Aligner,
        apart: Collection[Form],
        bold: bool,
    ) -> None:
        self._morphs, self._aligner, self._bold = morphs, aligner, bold
        self._sizes = np.bincount(contexts)
        counts = np.array([np.bincount(contexts, having) for having in seen])
        self._rates = counts / self._sizes  # [morphs, contexts]
        self._usual = (counts * self._rates).sum(axis=1) / counts.sum(axis=1)
        self._apart = {n for n, morph in enumerate(morphs) if morph in apart}
        self._real = self._occurring(seen, counts)
        self._members: list[dict[int, int]] = []
        """For each morpheme, its morph in each context."""
        self.owners: dict[tuple[Form, int], list[tuple[int, bool]]] = defaultdict(list)
        """For a morph in a context: its morphemes, and whether each is only a guess."""
        # The context with most contrasts goes first, and founds most of the morphemes.
        contrasts = (self._real & (counts >= min(_SURPRISE, counts.max() // 10))).sum(axis=0)
        order = np.lexsort((-self._sizes, -contrasts)).tolist()
        waiting, known = list(order), np.zeros(len(morphs), bool)
        sparse = contrasts < 0.8 * contrasts.max()
        while waiting:  # the fewer new morphs a context has, the fewer can be paired wrongly
            new = np.where(
                sparse, len(morphs), (self._real & ~known[:, None]).sum(axis=0) * known.any()
            )
            waiting.remove(context := min(waiting, key=new.__getitem__))
            self._share_out(context)
            known |= self._real[:, context]
        for far, n, context in product((False, True, False), range(len(self._members)), order):
            self._borrow(n, context, far)
        for morph, context in np.argwhere((counts > 0) & ~self._real).tolist():
            home = int(np.argmax(counts[morph] * self._real[morph]))
            self.owners[morphs[morph], context] = self.owners[morphs[morph], home][:1]

    @property
    def shapes(self) -> list[Form]:
        """Each morpheme's first morph."""
        return [self._morphs[next(iter(morpheme.values()))] for morpheme in self._members]

    @property
    def defective(self) -> bool:
        """Whether some morpheme has no morph after stems that should often show it."""
        contexts = range(len(self._sizes))
        return any(
            sum(self._expected(n, c) for c in contexts if c not in morpheme) >= 3 * _SURPRISE
            and len(morpheme) < 0.8 * len(contexts)
            for n, morpheme in enumerate(self._members)
        )

    def _occurring(self, seen: Bools, counts: np.ndarray) -> Bools:
        """[morphs, contexts]: where a morph belongs, and is no stray or lexical variant."""
        often = (counts > 0) & (self._rates > self._usual[:, None] / 8)
        real, together = often.copy(), seen.astype(np.float32) @ seen.T.astype(np.float32)
        expected = counts @ self._rates.T
        rarer = np.minimum.outer(counts.sum(axis=1), counts.sum(axis=1))
        exclusive = (together + 1 < expected / 10) | (together + 1 < rarer / 50)
        for a, b in np.argwhere(exclusive).tolist():
            if self._aligner.distance(self._morphs[a], self._morphs[b]) < GAP:
                real[a] &= counts[a] + 0.5 * (a < b) > counts[b]
        variants = ~real.any(axis=1)
        self._apart |= set(np.flatnonzero(variants).tolist())
        return np.asarray(np.where(variants[:, None], often, real))

    def _distance(self, n: int, morph: int) -> float:
        aligner, form = self._aligner, self._morphs[morph]
        own = (self._morphs[member] for member in set(self._members[n].values()))
        return min(
            _ONE_VOWEL if aligner.only_a_vowel(x, form) else aligner.distance(x, form) for x in own
        )

    def _expected(self, n: int, context: int) -> float:
        return float(self._sizes[context] * self._usual[list(self._members[n].values())].max())

    def _give(self, n: int, context: int, morph: int, guess: bool = False) -> None:
        self._members[n][context] = morph
        self.owners[self._morphs[morph], context].append((n, guess))

    def _share_out(self, context: int) -> None:
        """Pair a context's morphs with morphemes, nearest first. Those left over found new ones."""
        left = set(np.flatnonzero(self._real[:, context]).tolist())
        pairs = [
            (self._distance(n, x), -len(m), n, x) for n, m in enumerate(self._members) for x in left
        ]
        for distance, _, n, morph in sorted(pairs):
            if (
                morph in left
                and context not in self._members[n]
                and self._can_join(n, morph, context, distance)
            ):
                self._give(n, context, morph)
                left.remove(morph)
        for morph in sorted(left):
            self._members.append({})
            self._give(len(self._members) - 1, context, morph)

    def _can_join(self, n: int, morph: int, context: int, distance: float) -> bool:
        if not distance or self._apart & {morph, *self._members[n].values()}:
            return not distance
        if not self._bold:
            return distance <= _ONE_VOWEL
        there = np.flatnonzero(self._real[:, context]).tolist()
        if distance > GAP and any(self._distance(n, other) <= _ONE_VOWEL for other in there):
            return False  # a much likelier morph can be borrowed
        # Unlike morphs must each be missing from the other's contexts beyond doubt.
        elsewhere = sum(self._sizes[c] for c in self._members[n] if not self._real[morph, c])
        missing = min(self._usual[morph] * elsewhere, self._expected(n, context))
        return distance <= GAP or bool(missing >= _SURPRISE)

    def _borrow(self, n: int, context: int, far: bool) -> None:
        """Fill a real gap with another morpheme's morph: one feature away, or if `far`, a vowel."""
        own = set(self._members[n].values())
        if (
            context in self._members[n]
            or own & self._apart
            or self._expected(n, context) < _SURPRISE
        ):
            return
        kin = {other.get(context) for other in self._members if not own.isdisjoint(other.values())}
        there = set(np.flatnonzero(self._real[:, context]).tolist()) - self._apart
        options = [
            (distance, morph not in kin, -self._rates[morph, context], morph)
            for morph in there
            if self._morphs[morph] and self._rates[morph, context] > self._usual[morph] / 2
            if (distance := self._distance(n, morph)) < _ONE_FEATURE
            or (far and (distance == _ONE_VOWEL or (distance == GAP and morph in kin)))
        ]
        if options:
            self._give(n, context, min(options)[-1], guess=True)
