"""From cut words to a paradigm table: stems that alternate become rows, and affixes columns."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import chain, combinations, product
from math import log2

import numpy as np

from phonolearn.learners.joint.affixes import Affixes
from phonolearn.learners.joint.contexts import stem_contexts
from phonolearn.learners.joint.cut_table import PREFIX, STEM, SUFFIX, CutTable, CutWord
from phonolearn.learners.joint.word_cuts import Cut
from phonolearn.segments.alignment import Aligner
from phonolearn.segments.inventory import Form, Inventory

_STEM_EVIDENCE = 10
"""The bits by which a kind of stem alternation must beat chance."""
_WHOLE = 0.75
"""The share of the stems that have every affix, in a list of whole paradigms."""
_Pair = tuple[Form, Form]


def table_of(
    cuts: Mapping[Form, Cut], inventory: Inventory, aligner: Aligner, apart: Collection[Form] = ()
) -> CutTable:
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
        affixes = Affixes(morphs, seen, contexts, aligner, apart, bold=False)
        if affixes.defective:
            affixes = Affixes(morphs, seen, contexts, aligner, apart, bold=True)
        shapes[side] = affixes.shapes
        owners[side] = {f: affixes.owners[cut[side], contexts[rows[f]]] for f, cut in cuts.items()}
    cells = [
        CutWord(form, (prefix, rows[form], suffix), unsure or doubtful)
        for form in cuts
        for (prefix, unsure), (suffix, doubtful) in product(
            owners[PREFIX][form], owners[SUFFIX][form]
        )
    ]
    return CutTable(cells, (shapes[PREFIX], stems, shapes[SUFFIX]))


def _basic_stems(cuts: Mapping[Form, Cut], inventory: Inventory) -> dict[Form, Form]:
    """Each stem morph's commonest allomorph.

    Two morphs that differ in one segment are one stem if they never take the same affixes, and
    other pairs that differ in the same way, at the same place, avoid each other too. Or if the list
    holds whole paradigms, and they make one.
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
    joined = []
    for pairs in kinds.values():
        apart = [(a, b) for a, b in pairs if columns[a].isdisjoint(columns[b])]
        chances = (_chance_apart(columns[a], columns[b], rates, len(columns)) for a, b in apart)
        evidence = -sum(map(log2, chances)) - log2(len(kinds))
        if (
            len(apart) >= max(3, 0.6 * len(pairs))
            and evidence - 2 * (len(pairs) - len(apart)) > _STEM_EVIDENCE
        ):
            joined += apart
    basic = {stem: stem for stem in columns}
    for pair in (*_completing(sorted(kinds.values(), key=len, reverse=True), columns), *joined):
        rare, common = sorted(pair, key=lambda stem: (len(columns[stem]), stem))
        if basic[rare] == rare and basic[common] == common:
            basic[rare] = common
    return {stem: basic[chosen] for stem, chosen in basic.items()}


def _completing(kinds: list[list[_Pair]], columns: Mapping[Form, set[_Pair]]) -> list[_Pair]:
    """In a list of whole paradigms, the pairs of morphs that make one together."""
    width, pairs, taken = len(set().union(*columns.values())), [], set[Form]()
    for a, b in chain(*kinds):
        whole = len(columns[a]) + len(columns[b]) == len(columns[a] | columns[b]) == width
        if whole and taken.isdisjoint((a, b)):
            pairs.append((a, b))
            taken |= {a, b}
    whole_paradigms = len(pairs) + sum(len(found) == width for found in columns.values())
    return (
        pairs if len(pairs) > 1 and whole_paradigms >= _WHOLE * (len(columns) - len(pairs)) else []
    )


def _chance_apart(
    one: set[tuple[Form, Form]],
    other: set[tuple[Form, Form]],
    rates: Counter[tuple[Form, Form]],
    stems: int,
) -> float:
    """How likely two unrelated stems are to share no affix."""
    chances = (np.prod([1 - rates[c] / (stems + 1) for c in taken]) for taken in (one, other))
    return float(max(chances))
