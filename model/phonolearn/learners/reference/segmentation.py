"""Driscoll's section 2.2: longest common prefixes, pruning and signatures."""

import itertools
from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple

from phonolearn.segments.inventory import Form


class Segmentation(NamedTuple):
    """Each word's stem length if it has a parse, and each suffix's signature: its stems."""

    cuts: dict[Form, int]
    signatures: dict[Form, list[Form]]


def segment(forms: Sequence[Form]) -> Segmentation:
    """Propose each word's longest common prefix as a stem, and keep the pieces that recur.

    >>> words = [tuple(word) for word in ["popra", "popi", "numra", "numi", "poptimdafra"]]
    >>> ["".join(suffix) for suffix in segment(words).signatures]
    ['i', 'ra']
    """
    words = sorted(set(forms))
    shared = [0, *(len(commonprefix(pair)) for pair in itertools.pairwise(words)), 0]
    proposed = {word: max(shared[n : n + 2]) for n, word in enumerate(words)}
    stems = {word[:cut] for word, cut in proposed.items() if cut}
    suffixes = {word[cut:] for word, cut in proposed.items() if cut}
    parses = [
        (word[:cut], word[cut:])
        for word in words
        for cut in range(1, len(word) + 1)
        if word[:cut] in stems and word[cut:] in suffixes
    ]
    # The word that proposed a piece is no evidence for it, so a piece needs two words.
    stem_uses, suffix_uses = (Counter(parse[side] for parse in parses) for side in (0, 1))
    cuts: dict[Form, int] = {}
    signatures: dict[Form, list[Form]] = {}
    for stem, suffix in parses:
        if stem_uses[stem] > 1 and suffix_uses[suffix] > 1:
            cuts[stem + suffix] = len(stem)
            signatures.setdefault(suffix, []).append(stem)
    return Segmentation(cuts, dict(sorted(signatures.items())))
