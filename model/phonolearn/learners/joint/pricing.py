"""The pricing step of column generation: which new markedness constraint would help most?

The LP's dual values weight the n-grams of each loser against those of its winner. A constraint's
gain is the weight of the n-grams that it matches. Starting from the heaviest n-grams, each class
of the sequence in turn is replaced by the natural class with the most gain for its cost. The
space of constraints is Hayes & Wilson's (2008).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phonolearn.candidates.batches import Candidates
from phonolearn.constraints.classes import dimension, one_class
from phonolearn.constraints.constraint import Constraint
from phonolearn.segments.inventory import Inventory, differ
from phonolearn.segments.natural import BITS_A_CLASS, BITS_A_FEATURE, class_bits, natural_classes
from phonosolver.arrays import Bools, Floats, Ints, distinct_rows

_BITS_A_CONSTRAINT = 3.0
_SEEDS = 5
_MOST_NEUTRAL, _MOST_CONSONANT_TIERS = 5, 3
_PLACE_FEATURES = {"labial", "coronal", "dorsal", "anterior"}


class _Tier(NamedTuple):
    clause: str
    visible: Bools
    bits: float
    lengths: tuple[int, ...]
    agreeing: list[str]
    vocalic: bool
    bans: bool = True


class Pricer:
    """Searches sequences of one to three natural classes, on the segment string and on tiers."""

    def __init__(
        self, inventory: Inventory, features: list[str], vocalic: list[str], consonants: Bools
    ) -> None:
        """`features` alternate, the `vocalic` ones in vowels, and so do these `consonants`."""
        self._inventory, self._classes = inventory, natural_classes(inventory)
        self._members = self._classes.members.astype(np.float32)
        self._bits = {on_vowels: class_bits(inventory, on_vowels) for on_vowels in (False, True)}
        names = [*features[:6], *(["place"] if _PLACE_FEATURES & set(features) else [])]
        self._differing = {
            n: np.pad(differ(dimension(n, inventory)), (0, 2)) for n in (*names, *vocalic)
        }
        self._tiers = [self._tier("[]", 0, (1, 2, 3), names), self._tier("C", 3, (2, 3), names)]
        if consonants.any():
            self._tiers += self._consonant_tiers(consonants, names)
        if vocalic:
            self._tiers += [self._tier("V", 1, (2, 3), vocalic), *self._harmony_tiers(vocalic[:3])]
        is_vowel = np.append(inventory.vowels, [False, False])
        broad = [
            self._tightest(members)
            for members in (~is_vowel & self._members[0].astype(bool), is_vowel)
        ]
        self._own = np.array(
            [self._tightest(np.arange(len(is_vowel)) == n) for n in range(len(inventory) + 1)]
        )
        self._broad = np.append(np.take(broad, is_vowel[:-2].astype(int)), self._own[-1])

    def best(self, candidates: Candidates, weights: Floats) -> Iterator[tuple[Constraint, float]]:
        """Constraints with their bits, best first, if their gain is more than that.

        `weights` is [candidates]: what a violation by each is worth.
        """
        found: dict[str, tuple[float, float]] = {}
        for tier in self._tiers:
            for length in tier.lengths:
                grams, values = self._grams(candidates, weights, tier, length)
                kinds = [("*", values, 0.0)] * tier.bans + [
                    (f"Agree({f}) ", values * self._differing[f][tuple(grams.T)], BITS_A_FEATURE)
                    for f in (tier.agreeing if length == 2 else ())
                ]
                for head, masked, extra in kinds:
                    fixed = _BITS_A_CONSTRAINT + tier.bits + extra
                    if masked[masked > 0].sum() > fixed + length * BITS_A_CLASS:
                        for body, gain, bits in self._climb(
                            grams[masked != 0], masked[masked != 0], self._bits[tier.vocalic]
                        ):
                            text = (head + body).replace(") [][]", ")") + tier.clause
                            found[text] = gain / (bits + fixed), bits + fixed
        ranked = sorted(found.items(), key=lambda item: -item[1][0])
        return ((Constraint(text), bits) for text, (ratio, bits) in ranked if ratio > 1.001)

    def _grams(
        self, candidates: Candidates, weights: Floats, tier: _Tier, length: int
    ) -> tuple[Ints, Floats]:
        """[n-grams, length] and each one's weight, without those that cancel out."""
        text, owner = candidates.seen_through(tier.visible)
        starts = np.flatnonzero(owner[: len(owner) - length + 1] == owner[length - 1 :])
        shape = (len(tier.visible),) * length
        codes = np.ravel_multi_index([text[starts + k] for k in range(length)], shape)
        distinct, which = np.unique(codes, return_inverse=True)
        values = np.bincount(which, weights[owner[starts]]).astype(float)
        kept = np.abs(values) > 1e-6
        return np.array(np.unravel_index(distinct[kept], shape)).T, values[kept]

    def _climb(
        self, grams: Ints, values: Floats, costs: Floats
    ) -> Iterator[tuple[str, float, float]]:
        """The two best sequences from coordinate ascent, with their gains and bits."""
        members, length = self._members, grams.shape[1]
        seeds = grams[np.argsort(-values, kind="stable")[: min(_SEEDS, (values > 0).sum())]]
        chosen = np.vstack([self._own[seeds], self._broad[seeds]])  # [climbs, length]
        by_symbol = np.eye(members.shape[1], dtype=np.float32)[grams.T] * values[:, None].astype(
            np.float32
        )
        matching = [members[chosen[:, k]][:, grams[:, k]] for k in range(length)]
        for k in [*range(length), *reversed(range(length - 1)), *range(1, length)]:
            others = np.ones_like(matching[k])
            for j in range(length):
                others *= matching[j] if j != k else 1
            chosen[:, k] = (others @ by_symbol[k] @ members.T - costs).argmax(axis=1)
            matching[k] = members[chosen[:, k]][:, grams[:, k]]
        gains, bits = np.prod(matching, axis=0) @ values, costs[chosen].sum(axis=1)
        best = {tuple(chosen[n].tolist()): n for n in np.argsort(bits - gains, kind="stable")}
        for classes, n in list(best.items())[:2]:
            names = [self._classes.names[c] for c in classes]
            joiner = "" if all(name[0] in "[{#VC" for name in names) else " "
            yield joiner.join(names), float(gains[n]), float(bits[n])

    def _tightest(self, symbols: Bools) -> int:
        covering = self._classes.members[:, symbols].all(axis=1)
        return int(np.where(covering, self._members.sum(axis=1), np.inf).argmin())

    def _tier(self, name: str, bits: float, lengths: tuple[int, ...], agreeing: list[str]) -> _Tier:
        visible = one_class(f"{name} #", self._inventory)
        return _Tier(
            "" if name == "[]" else f" on {name}",
            visible,
            bits,
            lengths,
            agreeing,
            name not in ("[]", "C"),
        )

    def _consonant_tiers(self, alternating: Bools, agreeing: list[str]) -> Iterator[_Tier]:
        """The smallest classes that hold the alternating consonants: sibilants, say, or liquids."""
        classes, consonant = self._classes, ~self._inventory.vowels
        tiers = classes.members[:, :-2] & consonant
        shares = tiers.sum(axis=1) / max(consonant.sum(), 1)
        bits = 2 + classes.sizes + 4 * shares
        fitting = np.flatnonzero(
            tiers[:, alternating].all(axis=1) & (classes.sizes <= 2) & (shares < 1)
        )
        fitting = fitting[np.argsort(bits[fitting], kind="stable")]
        for n in fitting[distinct_rows(tiers[fitting])][:_MOST_CONSONANT_TIERS].tolist():
            name = classes.names[n]
            if (classes.members[n, :-2] & ~consonant).any():
                name = name.replace("[", "[-syllabic ")
            yield self._tier(name, float(bits[n]), (2,), agreeing)._replace(vocalic=False)

    def _harmony_tiers(self, agreeing: list[str]) -> Iterator[_Tier]:
        """The vowel tier without a small class of neutral vowels."""
        vowels, classes = one_class("V", self._inventory), self._classes
        found: dict[bytes, _Tier] = {}
        for members, size in zip(classes.members & vowels, classes.sizes):
            if 1 < members.sum() <= min(5, vowels.sum() / 3) and len(found) < _MOST_NEUTRAL * size:
                tier = " ".join(np.array(self._inventory.symbols)[(vowels & ~members)[:-2]])
                own = self._tier(f"{{{tier}}}", 2 + size, (2,), agreeing)
                found.setdefault(members.tobytes(), own._replace(bans=False))
        yield from found.values()
