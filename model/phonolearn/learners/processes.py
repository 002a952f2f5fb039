"""An analysis in a linguist's words: its processes, and the alternations that it leaves."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from phonolearn.learners.analysis import Analysis, Word
from phonolearn.learners.fit import unfaithful_parses
from phonolearn.learners.joint.alignment import Aligner
from phonolearn.learners.joint.pricing import class_bits
from phonolearn.phonology.candidates import Candidate, Step
from phonolearn.phonology.inventory import Form
from phonolearn.phonology.natural import contrastive_features, natural_classes
from phonolearn.phonology.system import Phonology

_NAMES = {
    **{"-voice": "Devoicing", "+voice": "Voicing", "+nasal": "Nasalisation"},
    **{"-nasal": "Denasalisation", "+continuant": "Lenition", "-continuant": "Hardening"},
    **{"+high": "Raising", "-high": "Lowering", "+low": "Lowering", "-low": "Raising"},
    **{"+front": "Fronting", "-front": "Backing", "+back": "Backing", "-back": "Fronting"},
    **{"+round": "Rounding", "-round": "Unrounding", "+long": "Lengthening", "-long": "Shortening"},
    **{
        sign + place: "Change of place"
        for place in ("labial", "coronal", "dorsal")
        for sign in "+-"
    },
}
_MOST_WORDS = 3000


class Process(NamedTuple):
    """A kind of change, where it happens, and the markedness that drives it."""

    name: str
    changes: tuple[str, ...]
    context: str
    driver: str | None
    examples: tuple[str, ...]


class Unexplained(NamedTuple):
    """What the exceptions have where the grammar expects something else."""

    expected: str
    found: str
    words: list[Word]


class _Instance(NamedTuple):
    parse: Candidate
    step: int
    source: Form
    result: Form


def processes(analysis: Analysis) -> list[Process]:
    """The changes in the regular words, grouped by kind and driver, commonest first."""
    if analysis.grammar is None or analysis.settings.get("learner") == "reference":
        return []
    phonology = analysis.phonology
    parses = unfaithful_parses(analysis)
    parses = parses[:: len(parses) // _MOST_WORDS + 1]
    instances = [
        _Instance(parse, n, source, result)
        for parse in parses
        for n, (_, source, result) in enumerate(parse.maps())
        if source != result
    ]
    groups, features = defaultdict(list), contrastive_features(phonology.inventory)
    for instance, driver in zip(instances, _drivers(analysis, instances)):
        groups[_name(instance, driver, phonology, features), driver].append(instance)
    ordered = sorted(groups.items(), key=lambda item: -len(item[1]))
    return [_process(name, driver, found, phonology) for (name, driver), found in ordered]


def _drivers(analysis: Analysis, instances: list[_Instance]) -> list[int | None]:
    """For each change, the highest markedness constraint that undoing it would violate.

    One that the faithful candidate violates too is the cause, and not a side effect.
    """
    phonology, undone = analysis.phonology, []
    for parse, n, source, _ in instances:
        steps = (*parse.steps[:n], *(Step(1, segment) for segment in source), *parse.steps[n + 1 :])
        undone.append(Candidate(parse.input, steps))
    winning = phonology.violations([instance.parse for instance in instances])
    alone = phonology.violations(undone) - winning
    # A change that is needed only together with another shows against the faithful candidate.
    whole = phonology.violations([Candidate.faithful(c.input) for c in undone]) - winning
    weights = analysis.weights or {}
    order = [c for s in analysis.strata or [] for c in s] or sorted(
        weights, key=lambda c: -weights[c]
    )
    columns = [n for n in map(phonology.names.index, order) if n in phonology.markedness]
    return [
        next((n for row in rows for n in columns if row[n] > 0), None)
        for rows in zip(np.minimum(alone, whole).tolist(), alone.tolist(), whole.tolist())
    ]


def _name(
    instance: _Instance, driver: int | None, phonology: Phonology, features: list[str]
) -> str:
    _, _, source, result = instance
    if len(source) != 1 or not result:
        return "Coalescence" if len(source) > 1 else "Deletion" if source else "Insertion"
    index, values = phonology.inventory.index, phonology.inventory.features
    changed = [f for f in features if values[f][index[source[0]]] * values[f][index[result[0]]] < 0]
    definition = "" if driver is None else phonology.constraints[driver].definition
    if definition.startswith("Agree(place"):
        return "Place assimilation"
    agreeing = [f for f in changed if definition.startswith(f"Agree({f}")]
    feature = (agreeing or [f for f in changed if f != "sonorant" and f != "voice"] or changed)[0]
    value = f"{'-+'[int(values[feature][index[result[0]]] > 0)]}{feature}"
    return _NAMES.get(value, f"Change to [{value}]")


def _process(
    name: str, driver: int | None, found: list[_Instance], phonology: Phonology
) -> Process:
    inventory = phonology.inventory
    visible = (
        np.ones(len(inventory), bool) if driver is None else phonology.markedness[driver].visible
    )
    sides: tuple[set[int], set[int]] = set(), set()
    for parse, n, _, _ in found:
        for side, steps in zip(sides, (reversed(parse.steps[:n]), parse.steps[n + 1 :])):
            near = (inventory.index[step.output] for step in steps if step.output)
            side.add(next((segment for segment in near if visible[segment]), inventory.edge))
    reaches = [_reach(instance, driver, phonology) for instance in found[:: len(found) // 50 + 1]]
    matters = np.mean(reaches, axis=0) > 0.5
    left, right = (_covering(side, phonology) * int(used) for side, used in zip(sides, matters))
    gap = "" if visible[: len(inventory)].all() else "… "
    context = f"{left and f'{left} {gap}'}_{right and f' {gap}{right}'}" if left or right else ""
    by_change: dict[str, Candidate] = {}
    for parse, _, source, result in sorted(found, key=lambda instance: len(instance.parse.steps)):
        by_change.setdefault(
            f"{inventory.spell(source) or '∅'} → {inventory.spell(result) or '∅'}", parse
        )
    shown = list(dict.fromkeys([*by_change.values(), found[-1].parse]))[:3]
    examples = tuple(f"/{p.input.spell(inventory)}/ → [{inventory.spell(p.output)}]" for p in shown)
    constraint = None if driver is None else phonology.names[driver]
    return Process(name, tuple(sorted(by_change)), context, constraint, examples)


def _reach(instance: _Instance, driver: int | None, phonology: Phonology) -> tuple[bool, bool]:
    """Whether the violation that a change avoids lies to its left, and whether to its right."""
    parse, n, source, _ = instance
    if driver is None or len(source) != 1 or phonology.sees_boundaries:
        return len(source) < 2, len(source) < 2
    inventory, constraint = phonology.inventory, phonology.markedness[driver]
    before, after = (
        [
            s
            for step in steps
            if step.output and constraint.visible[s := inventory.index[step.output]]
        ]
        for steps in (parse.steps[:n], parse.steps[n + 1 :])
    )
    text, at = (
        [inventory.edge, *before, inventory.index[source[0]], *after, inventory.edge],
        len(before) + 1,
    )
    spans = [
        (start, start + len(pattern) - 1)
        for pattern in constraint.patterns
        for start in range(max(at - len(pattern) + 1, 0), min(at, len(text) - len(pattern)) + 1)
        if all(members[symbol] for members, symbol in zip(pattern, text[start:]))
    ]
    return any(start < at for start, _ in spans), any(end > at for _, end in spans)


def _covering(symbols: set[int], phonology: Phonology) -> str:
    """The smallest class of up to two features that holds these symbols, if it says anything."""
    classes = natural_classes(phonology.inventory)
    sizes = classes.members.sum(axis=1)
    fitting = classes.members[:, list(symbols)].all(axis=1) & (classes.sizes <= 2)
    fitting &= sizes < 0.8 * len(phonology.inventory)
    # A longer or odder description must narrow the class a good deal to be worth saying.
    best = np.where(fitting, np.log2(sizes) + class_bits(phonology.inventory) / 2, np.inf).argmin()
    return classes.names[best] if fitting.any() else ""


def unexplained(analysis: Analysis) -> list[Unexplained]:
    """The exceptions by how they differ from the grammar's forms, commonest first."""
    inventory, groups = analysis.phonology.inventory, defaultdict(list)
    aligner = Aligner(inventory)
    for word in analysis.exceptions:
        if word.expected is not None:
            pairs = aligner.align(inventory.read(word.expected), inventory.read(word.surface))[1]
            sides = zip(*[pair for pair in pairs if pair[0] != pair[1]])
            groups[tuple(inventory.spell(filter(None, side)) or "∅" for side in sides)].append(word)
    counts = Counter({key: len(words) for key, words in groups.items() if key})
    return [Unexplained(key[0], key[1], groups[key]) for key, _ in counts.most_common()]
