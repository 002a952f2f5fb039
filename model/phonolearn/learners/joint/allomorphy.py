"""From cut words to a paradigm table: which morphs are one morpheme?

Morphs that follow the same kind of stem contrast, so they are different morphemes. Each morpheme
needs a morph after every kind of stem, and takes the most similar one that is left there. If none
is left it may share another morpheme's. These are proposals: the grammar has the last word.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import combinations, product
from math import log2

import numpy as np

from phonolearn.learners.joint.alignment import GAP, Aligner
from phonolearn.learners.joint.contexts import stem_contexts
from phonolearn.learners.joint.segmenter import Cut
from phonolearn.learners.joint.table import PREFIX, STEM, SUFFIX, Cell, Table
from phonolearn.phonology.inventory import Form, Inventory

_SURPRISE = 3
"""The expected words that must be missing before a gap counts as real."""
_ONE_FEATURE = 1.5
_STEM_EVIDENCE = 10
"""The bits by which a kind of stem alternation must beat chance."""
_Realisations = dict[tuple[Form, int], list[tuple[int, bool]]]
"""For a morph after a kind of stem: its morphemes, and whether each is only a guess."""


def tabulate(
    cuts: Mapping[Form, Cut], inventory: Inventory, aligner: Aligner, apart: Collection[Form] = ()
) -> Table:
    """The table for cut words. The morphs in `apart` stay morphemes of their own."""
    basic = _basic_stems(cuts, inventory)
    stems = sorted(set(basic.values()))
    row = {stem: n for n, stem in enumerate(stems)}
    rows = {form: row[basic[cut[STEM]]] for form, cut in cuts.items()}
    shapes, owners = {}, {}
    for side, order in ((PREFIX, -1), (SUFFIX, 1)):
        morphs = sorted({cut[side] for cut in cuts.values()})
        seen = np.zeros((len(morphs), len(stems)), bool)
        number = {morph: n for n, morph in enumerate(morphs)}
        seen[[number[cut[side]] for cut in cuts.values()], list(rows.values())] = True
        contexts = stem_contexts([stem[::order] for stem in stems], seen, inventory)
        counts = np.array([np.bincount(contexts, having) for having in seen])
        shapes[side], found = _morphemes(morphs, counts, np.bincount(contexts), aligner, apart)
        owners[side] = {f: found[cut[side], contexts[rows[f]]] for f, cut in cuts.items()}
    cells = [
        Cell(form, (prefix, rows[form], suffix), unsure or doubtful)
        for form in cuts
        for (prefix, unsure), (suffix, doubtful) in product(
            owners[PREFIX][form], owners[SUFFIX][form]
        )
    ]
    return Table(cells, (shapes[PREFIX], stems, shapes[SUFFIX]))


def _morphemes(
    morphs: list[Form],
    counts: np.ndarray,
    sizes: np.ndarray,
    aligner: Aligner,
    apart: Collection[Form],
) -> tuple[list[Form], _Realisations]:
    """Each morpheme's first morph, and who owns what. `counts` is [morphs, contexts]."""
    rates = counts / sizes
    usual = (counts**2 / sizes).sum(axis=1) / counts.sum(axis=1)  # a morph's rate where it occurs
    real = (counts > 0) & (rates > usual[:, None] / 8)
    order = np.lexsort((-sizes, -real.sum(axis=0))).tolist()
    members: list[dict[int, int]] = []  # for each morpheme: context -> morph
    owners: _Realisations = defaultdict(list)

    def distance(morpheme: dict[int, int], morph: int) -> float:
        return min(aligner.distance(morphs[own], morphs[morph]) for own in set(morpheme.values()))

    def give(n: int, context: int, morph: int, guess: bool = False) -> None:
        members[n][context] = morph
        owners[morphs[morph], context].append((n, guess))

    def can_join(morpheme: dict[int, int], morph: int, context: int) -> bool:
        own = set(morpheme.values())
        if morph in own or {morphs[m] for m in (*own, morph)} & set(apart):
            return morph in own
        # Unlike morphs must each be missing from the other's contexts beyond doubt.
        missing = sum(usual[morph] * sizes[c] for c in morpheme if not real[morph, c])
        expected = sizes[context] * max(usual[m] for m in own)
        return distance(morpheme, morph) <= GAP or min(missing, expected) >= _SURPRISE

    for context in order:
        left = set(np.flatnonzero(real[:, context]).tolist())
        pairs = [(distance(m, x), -len(m), n, x) for n, m in enumerate(members) for x in left]
        for *_, n, morph in sorted(pairs):
            if morph in left and context not in members[n] and can_join(members[n], morph, context):
                give(n, context, morph)
                left.remove(morph)
        for morph in sorted(left):
            members.append({})
            give(len(members) - 1, context, morph)

    def stand_in(n: int, context: int, far: bool) -> int | None:
        """Another morpheme's morph that this one may share: one feature away, or one vowel."""
        own, there = set(members[n].values()), np.flatnonzero(real[:, context]).tolist()
        kin = {other.get(context) for other in members if not own.isdisjoint(other.values())}
        near = [m for m in there if distance(members[n], m) < _ONE_FEATURE]
        if far:
            gaps = [m for m in there if distance(members[n], m) == GAP]
            near += [m for m in gaps if m in kin] or [
                m for m in gaps if any(aligner.only_a_vowel(morphs[m], morphs[o]) for o in own)
            ]
        return min(near, key=lambda m: (distance(members[n], m), -rates[m, context]), default=None)

    for far, (n, morpheme), context in product((False, True, False), enumerate(members), order):
        expected = sizes[context] * max(usual[morph] for morph in morpheme.values())
        alone = any(morphs[morph] in apart for morph in morpheme.values())
        wanting = context not in morpheme and expected >= _SURPRISE and not alone
        if wanting and (shared := stand_in(n, context, far)) is not None:
            give(n, context, shared, guess=True)
    for morph, context in np.argwhere((counts > 0) & ~real).tolist():
        owners[morphs[morph], context] = owners[
            morphs[morph], int(np.argmax(counts[morph] * real[morph]))
        ][:1]
    return [morphs[next(iter(morpheme.values()))] for morpheme in members], owners


def _basic_stems(cuts: Mapping[Form, Cut], inventory: Inventory) -> dict[Form, Form]:
    """Each stem morph's commonest allomorph.

    Two morphs that differ in one segment are one stem if they never take the same affixes, and
    other pairs that differ in the same way, at the same place, avoid each other too.
    """
    columns: dict[Form, set[tuple[Form, Form]]] = defaultdict(set)
    for prefix, stem, suffix in cuts.values():
        columns[stem].add((prefix, suffix))
    rates = Counter(column for taken in columns.values() for column in taken)
    frames = defaultdict(list)
    for stem in columns:
        for at in {0, len(stem) - 2, len(stem) - 1} if len(stem) > 2 else ():
            where = "first" if at == 0 else str(len(stem) - at)
            frames[stem[:at], stem[at + 1 :], where].append((stem[at], stem))
    opposed = inventory.oppositions
    kinds = defaultdict(list)
    for (left, right, where), found in sorted(frames.items()):
        shorter = [("", left + right)] if left + right in columns else []
        for (a, one), (b, other) in combinations([*found, *shorter], 2):
            change = opposed[:, inventory.index[a], inventory.index[b]].tobytes() if b else a
            kinds[where, change].append((one, other))
    basic = {stem: stem for stem in columns}
    for pairs in kinds.values():
        apart = [(a, b) for a, b in pairs if columns[a].isdisjoint(columns[b])]
        chances = (_chance_apart(columns[a], columns[b], rates, len(columns)) for a, b in apart)
        evidence = -sum(map(log2, chances)) - log2(len(kinds))
        if (
            len(apart) >= max(3, 0.6 * len(pairs))
            and evidence - 2 * (len(pairs) - len(apart)) > _STEM_EVIDENCE
        ):
            for pair in apart:
                rare, common = sorted(pair, key=lambda stem: (len(columns[stem]), stem))
                if basic[rare] == rare and basic[common] == common:
                    basic[rare] = common
    return {stem: basic[chosen] for stem, chosen in basic.items()}


def _chance_apart(
    one: set[tuple[Form, Form]],
    other: set[tuple[Form, Form]],
    rates: Counter[tuple[Form, Form]],
    stems: int,
) -> float:
    """How likely two unrelated stems are to share no affix."""
    chances = (np.prod([1 - rates[c] / (stems + 1) for c in taken]) for taken in (one, other))
    return float(max(chances))
