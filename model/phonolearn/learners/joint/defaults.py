"""The constraints that the joint learner starts from. They are stated in features."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from phonolearn.candidates.batches import NOTHING, Candidates
from phonolearn.candidates.operations import OPERATIONS
from phonolearn.constraints.constraint import Constraint
from phonolearn.constraints.markedness import Markedness
from phonolearn.grammar.gen import ANY, BASIC, Gen
from phonolearn.grammar.phonology import Phonology
from phonolearn.segments.inventory import differ
from phonolearn.segments.natural import contrastive_features, natural_classes
from phonosolver.arrays import Bools, Ints
from phonosolver.orderings import Ordering

MARKEDNESS = tuple(
    Constraint(definition)
    for definition in (
        "Agree(voice) [-sonorant]",
        "*[-sonorant +voice]#",
        "*#[-sonorant +voice]",
        "*CC#",
        "*#CC",
    )
)
_VOICING = ("Ident(voice) in root", "Ident(voice) in affix")
_LOUDER = ("Ident(nasal)", "Ident(sonorant)", "Ident(continuant)", "Max", "Dep")
"""Steriade (2008): nasalisation, lenition, deletion and insertion are more audible than voicing."""
_STRAY_SHARE = 0.01
_CHANCE_VIOLATIONS = 3
"""A gap where chance would give fewer violations than this is taken for an accident (p > .05)."""


def default_phonology(winners: Candidates, pmap: bool) -> Phonology:
    """Faithfulness for an inventory and for the changes in these winners, and a GEN to match.

    Every contrast has its Ident, and every vowel its Dep. A change that only affixes undergo gets
    a constraint that protects the root.
    """
    inventory = winners.inputs.inventory
    word, position, source, result = winners.edits
    vowel = inventory.vowels
    inserted = np.isin(np.arange(len(inventory)), result[source == NOTHING])
    names = [
        definition
        for feature in contrastive_features(inventory)
        for definition in (_VOICING if feature == "voice" else [f"Ident({feature})"])
    ]
    names += ["Max", "Dep", "Contiguity"]
    names += [f"Dep({inventory.symbols[n]})" for n in np.flatnonzero(vowel | inserted)]
    if consonants := [inventory.symbols[n] for n in np.flatnonzero(inserted & ~vowel)]:
        names.append(f"Dep(!{{V {' '.join(consonants)}}})")
    else:
        names.append("Dep(C)")
    used = [OPERATIONS[n] for n in np.unique(winners.unfaithful.operation)]
    names += [operation.constraint for operation in used if operation.constraint]

    def violations(definition: str) -> int:
        return int(Constraint(definition).compile(inventory).count(winners).sum())

    changed = [name for name in changed_features(winners) if name != "voice"]
    if affixal := [name for name in changed if not violations(f"Ident({name}) in root")]:
        names.append(f"Ident({', '.join(affixal)}) in root")
    for general, inside in (("Max", "Max in root"), ("Dep", "Dep in root at medial")):
        if violations(inside) <= violations(general) / 5:
            names.append(inside)
    orderings = [Ordering(h, low) for h in _LOUDER for low in _VOICING if {h, low} <= set(names)]
    sites = Counter(zip(word[source == NOTHING].tolist(), position[source == NOTHING].tolist()))
    gen = Gen(BASIC | {op.name: ANY for op in used}, insertions=max(sites.values(), default=1))
    return Phonology(
        inventory, tuple(map(Constraint, names)), gen, tuple(orderings) if pmap else ()
    )


def changed_features(winners: Candidates, *, in_vowels: bool = False) -> list[str]:
    """The features that some winner changes, commonest first.

    Inserted vowels that vary count as changes `in_vowels`.
    """
    inventory = winners.inputs.inventory
    _, _, source, result = winners.edits
    vowel = np.append(inventory.vowels, False)
    if in_vowels and (inserted := vowel[result] & (source == NOTHING)).any():
        source = np.where(inserted, result[inserted][0], source)
    kept = vowel[source] & vowel[result] if in_vowels else (source >= 0) & (result >= 0)
    counts = Counter(
        {
            name: int(differ(inventory.features[name])[source[kept], result[kept]].sum())
            for name in contrastive_features(inventory)
        }
    )
    return [name for name, n in counts.most_common() if n]


def changed_consonants(winners: Candidates) -> Bools:
    """[segments]: the consonants that some winner turns into another, or makes from one."""
    inventory = winners.inputs.inventory
    _, _, source, result = winners.edits
    changed = (source >= 0) & (result >= 0) & (source != result)
    return (
        np.isin(np.arange(len(inventory)), [source[changed], result[changed]]) & ~inventory.vowels
    )


def optional_faithfulness(winners: Candidates) -> dict[Constraint, float]:
    """Narrower faithfulness that discovery may add, with the bits that each costs."""
    inventory = winners.inputs.inventory
    _, _, source, result = winners.edits
    costs = {}
    for name in changed_features(winners)[:8]:
        costs[f"Ident({name}) in root"] = 3.0
        costs |= dict.fromkeys((f"Ident(+{name})", f"Ident(-{name})"), 4.0)
        narrow = ("of V", "of C", "of [+sonorant]", "of [-sonorant]", "in affix", "/ _ V")
        costs |= dict.fromkeys((f"Ident({name}) {where}" for where in narrow), 5.0)
    classes = natural_classes(inventory)
    simple = [
        name for name, size in zip(classes.names, classes.sizes) if size == 1 and "#" not in name
    ]
    places = ("in root", "in affix", "at initial", "at final", "/ _ V", "/ V _")
    if (result == NOTHING).any():
        costs |= {f"Max({name})": 3.0 if name in "VC" else 6.0 for name in simple}
        costs |= dict.fromkeys((f"Max {where}" for where in places), 5.0)
    if (source == NOTHING).any():
        costs |= dict.fromkeys((f"Dep {where}" for where in (*places, "in root at medial")), 5.0)
    return {Constraint(definition): bits for definition, bits in costs.items()}


def unviolated_markedness(winners: Candidates, stems: int) -> list[Constraint]:
    """The default markedness that no word violates, although so many stems would by chance."""
    return [
        constraint
        for constraint, marks, chance in _violations(winners)
        if chance * stems >= _CHANCE_VIOLATIONS and not marks.any()
    ]


def stray_words(words: Candidates) -> Bools:
    """[words]: the very few that violate default markedness which all the others obey."""
    stray = np.zeros(len(words), bool)
    for _, marks, chance in _violations(words):
        if np.mean(marks > 0) <= min(_STRAY_SHARE, chance / 10):
            stray |= marks > 0
    return stray


def _violations(words: Candidates) -> Iterator[tuple[Constraint, Ints, float]]:
    """Each default constraint, its marks, and those of an average word of random segments."""
    inventory = words.inputs.inventory
    text, _ = words.seen_through(np.arange(len(inventory) + 2) < len(inventory))
    shares = np.bincount(text, minlength=len(inventory) + 2) / max(len(text), 1)
    shares[inventory.edge] = 1
    for constraint in MARKEDNESS:
        compiled, chance = constraint.compile(inventory), 0.0
        assert isinstance(compiled, Markedness)
        for pattern in compiled.patterns:
            places = 1 if pattern[:, inventory.edge].any() else len(text) / len(words) - 1
            chance += places * float(np.prod(pattern @ shares))
        yield constraint, compiled.count(words), chance
