"""The kinds of stem that matter to affixes, found from the gaps in the affixes' distributions."""

from collections.abc import Sequence
from math import log2

import numpy as np

from phonolearn.segments.inventory import Form, Inventory
from phonolearn.segments.natural import natural_classes
from phonosolver.arrays import Bools, Floats, Ints

_BITS_A_FEATURE = 2.5
_NOISE = 0.02


def stem_contexts(stems: Sequence[Form], seen: Bools, inventory: Inventory) -> Ints:
    """[stems]: a number that two stems share if no affix avoids just one of them.

    `seen` is [affixes, stems], and each stem is given with its affixed edge last. An affix can
    avoid a natural class of last segments, or of last vowels.
    """
    index, vowel = inventory.index, inventory.vowels
    last = np.array([index[stem[-1]] for stem in stems])
    vowels = ((index[s] for s in reversed(stem) if vowel[index[s]]) for stem in stems)
    last_vowel = np.array([next(found, inventory.edge) for found in vowels])
    classes = natural_classes(inventory)
    short = classes.sizes <= 2
    members, bits = classes.members[short], 2 + _BITS_A_FEATURE * classes.sizes[short]
    avoided = [np.zeros(len(stems), bool)]
    for having in seen:
        open_stems = np.ones(len(stems), bool)
        while True:
            gains = [
                _gains(members, edge, having, open_stems) - bits for edge in (last, last_vowel)
            ]
            tier, best = np.unravel_index(np.argmax(gains), np.shape(gains))
            if gains[tier][best] <= 0:
                break
            avoided.append(members[best][(last, last_vowel)[tier]])
            open_stems &= ~avoided[-1]
    return np.unique(np.array(avoided), axis=1, return_inverse=True)[1].ravel()


def _gains(members: Bools, edge: Ints, having: Bools, open_stems: Bools) -> Floats:
    """[classes]: the bits saved by saying that an affix all but never follows a class."""
    width = members.shape[1]
    stems = members @ np.bincount(edge[open_stems], minlength=width).astype(float)
    hits = members @ np.bincount(edge[open_stems & having], minlength=width).astype(float)
    all_stems, all_hits = open_stems.sum(), (open_stems & having).sum()
    rare = _NOISE * (all_hits - hits + 1) / (all_stems - stems + 1)
    inside = -hits * np.log2(rare) - (stems - hits) * np.log2(1 - rare)
    before = _bits(np.array(all_hits), np.array(all_stems))
    gains = before - inside - _bits(all_hits - hits, all_stems - stems)
    return np.where((hits <= 5 * rare * stems + 0.5) & (stems > 0), gains, -log2(width))


def _bits(hits: Floats, trials: Floats) -> Floats:
    rate = np.clip(hits / np.maximum(trials, 1), 1e-9, 1 - 1e-9)
    return np.asarray(-hits * np.log2(rate) - (trials - hits) * np.log2(1 - rate))
