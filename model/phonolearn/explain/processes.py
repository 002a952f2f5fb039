"""An analysis in a linguist's words: its processes, and the alternations that it leaves."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from phonolearn.analysis import Analysis
from phonolearn.candidates.forms import Candidate, edit
from phonolearn.candidates.operations import CHANGE
from phonolearn.explain.environments import Change, environment
from phonolearn.grammar.phonology import Phonology
from phonolearn.morphology.lexicon import Word
from phonolearn.segments.alignment import Aligner
from phonolearn.segments.features import tidy_name
from phonolearn.segments.natural import contrastive_features

_NAMES = {
    "voice": ("Devoicing", "Voicing"),
    "nasal": ("Denasalisation", "Nasalisation"),
    "continuant": ("Hardening", "Lenition"),
    "syllabic": ("Gliding", "Vocalisation"),
    "high": ("Lowering", "Raising"),
    "low": ("Raising", "Lowering"),
    "front": ("Backing", "Fronting"),
    "back": ("Fronting", "Backing"),
    "round": ("Unrounding", "Rounding"),
    "tense": ("Laxing", "Tensing"),
    "long": ("Shortening", "Lengthening"),
    **dict.fromkeys(("labial", "coronal", "dorsal", "anterior"), ("Change of place",) * 2),
}
"""What linguists call a change to each feature's minus, and to its plus."""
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


def processes(analysis: Analysis) -> list[Process]:
    """The changes in the regular words, grouped by kind and driver, commonest first."""
    if analysis.grammar is None or analysis.short_list:
        return []
    phonology = analysis.phonology
    parses = analysis.lexicon.alternating
    parses = parses[:: len(parses) // _MOST_WORDS + 1]
    instances = [
        Change(parse, n, source, result)
        for parse in parses
        for n, (_, source, result) in enumerate(parse.maps())
        if source != result
    ]
    groups, features = defaultdict(list), contrastive_features(phonology.inventory)
    for instance, driver in zip(instances, _drivers(analysis, instances)):
        groups[_name(instance, driver, phonology, features), driver].append(instance)
    ordered = sorted(groups.items(), key=lambda item: -len(item[1]))
    plain = sorted(form for form, output in analysis.lexicon.derivations if form.segments == output)
    words = [*parses, *map(Candidate.faithful, plain[:: len(plain) // _MOST_WORDS + 1])]
    return [_process(name, driver, found, words, phonology) for (name, driver), found in ordered]


def _drivers(analysis: Analysis, instances: list[Change]) -> list[int | None]:
    """For each change, a markedness constraint that undoing it would violate.

    One that the faithful candidate violates too is the cause, and not a side effect. Of several,
    it is the one most peculiar to such changes, then the commonest, and then the highest.
    """
    phonology, undone = analysis.phonology, []
    for parse, n, source, _ in instances:
        steps = (*parse.steps[:n], *map(edit, source, source), *parse.steps[n + 1 :])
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
    suspects = [
        next(filter(None, ([n for n in columns if row[n] > 0] for row in rows)), [])
        for rows in zip(np.minimum(alone, whole).tolist(), alone.tolist(), whole.tolist())
    ]
    kinds = [(len(change.source), len(change.result)) for change in instances]
    counts = Counter((kind, n) for kind, found in zip(kinds, suspects) for n in found)
    totals = Counter(n for found in suspects for n in found)
    return [
        max(found, key=lambda n: (counts[kind, n] / totals[n], totals[n]), default=None)
        for kind, found in zip(kinds, suspects)
    ]


def _name(instance: Change, driver: int | None, phonology: Phonology, features: list[str]) -> str:
    parse, step, source, result = instance
    if (operation := parse.steps[step].operation) != CHANGE:
        return operation.process
    index, values = phonology.inventory.index, phonology.inventory.features
    changed = [f for f in features if values[f][index[source[0]]] * values[f][index[result[0]]] < 0]
    agreed = (
        []
        if driver is None
        else list(map(tidy_name, phonology.constraints[driver].syntax.features))
    )
    if "place" in agreed[:1]:
        return "Place assimilation"
    agreeing = [feature for feature in changed if feature.startswith(tuple(agreed[:1]))]
    feature = (agreeing or [f for f in changed if f != "sonorant" and f != "voice"] or changed)[0]
    names = _NAMES.get(feature, (f"Change to [-{feature}]", f"Change to [+{feature}]"))
    return names[int(values[feature][index[result[0]]] > 0)]


def _process(
    name: str, driver: int | None, found: list[Change], words: list[Candidate], phonology: Phonology
) -> Process:
    inventory = phonology.inventory
    by_change: dict[str, Candidate] = {}
    for parse, _, source, result in sorted(found, key=lambda instance: len(instance.parse.steps)):
        by_change.setdefault(
            f"{inventory.spell(source) or '∅'} → {inventory.spell(result) or '∅'}", parse
        )
    shown = list(dict.fromkeys([*by_change.values(), found[-1].parse]))[:3]
    examples = tuple(f"/{p.input.spell(inventory)}/ → [{inventory.spell(p.output)}]" for p in shown)
    constraint = None if driver is None else phonology.names[driver]
    context = environment(found, words, driver, phonology)
    return Process(name, tuple(sorted(by_change)), context, constraint, examples)


def unexplained(analysis: Analysis) -> list[Unexplained]:
    """The exceptions by how they differ from the grammar's forms, commonest first."""
    inventory, groups = analysis.phonology.inventory, defaultdict(list)
    aligner = Aligner(inventory)
    for word in analysis.exceptions:
        if word.instead is not None:
            pairs = aligner.align(word.instead, word.derivation.output)[1]
            sides = zip(*[pair for pair in pairs if pair[0] != pair[1]])
            groups[tuple(inventory.spell(filter(None, side)) or "∅" for side in sides)].append(word)
    counts = Counter({key: len(words) for key, words in groups.items() if key})
    return [Unexplained(key[0], key[1], groups[key]) for key, _ in counts.most_common()]
