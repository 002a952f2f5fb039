"""Constraints as data, and the notation that defines them.

Markedness is `*` and a sequence of classes, or `Agree(feature)` and one or two classes, with
`on CLASS` for a tier. Faithfulness is `Ident`, `Ident-Adj`, `Max`, `Dep`, `Uniformity`,
`Contiguity` or `*Map`, narrowed by `of CLASS`, `to CLASS`, `in root|affix`,
`at initial|medial|final` and `/ LEFT _ RIGHT`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from phonolearn import limits
from phonolearn.constraints.classes import dimension, one_class, segments_in, sequence
from phonolearn.constraints.faithfulness import Faithfulness, Place
from phonolearn.constraints.markedness import Markedness, disagreement
from phonolearn.segments.features import VALUES
from phonolearn.segments.inventory import Inventory, differ
from phonosolver.arrays import Bools, Ints
from phonosolver.errors import PhonoError, located, unknown

Compiled = Markedness | Faithfulness
_HEAD = re.compile(r"(\*Map(?=\s*\()|\*|[\w-]*)\s*(?:\(([^()]*)\))?(.*)", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Constraint:
    """A name, and a definition in the notation. With no definition, the name is one.

    >>> Constraint("*D#", "*[-son +voice]#").is_faithfulness, Constraint("Max(V)").is_faithfulness
    (False, True)
    """

    name: str
    definition: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "definition", (self.definition or self.name).strip())

    @property
    def is_faithfulness(self) -> bool:
        """Whether it compares the output with the input."""
        return _parts(self.definition)[0].lower() not in ("*", "agree")

    def compile(self, inventory: Inventory) -> Compiled:
        """The form that counts violations, for listed candidates and for the search alike."""
        return _compile(self, inventory)


@lru_cache(maxsize=1024)
def _compile(constraint: Constraint, inventory: Inventory) -> Compiled:
    with located(f"constraint '{constraint.name}'"):
        build = _faithfulness if constraint.is_faithfulness else _markedness
        return build(*_parts(constraint.definition), inventory)


def _parts(definition: str) -> tuple[str, str, str]:
    kind, argument, rest = _HEAD.findall(definition)[0]
    return kind, argument.strip(), rest


def _markedness(kind: str, argument: str, rest: str, inventory: Inventory) -> Markedness:
    body, *tier = re.split(r"\s(?:on)\s", f" {rest}", maxsplit=1)
    if kind == "*":
        if argument:
            raise PhonoError("a banned sequence has no parentheses; write it as *[-son +voice]#")
        options = [sequence(option.strip(" *"), inventory) for option in body.split("|")]
        if not all(options):
            raise PhonoError("'*' needs a sequence of classes, such as *CC#")
        limits.check("classes in a constraint's sequence", max(map(len, options)))
        patterns = [np.array(option) for option in options]
    else:
        classes = sequence(body, inventory) or sequence("[]", inventory)
        if len(classes) > 2:
            raise PhonoError("Agree takes one class or two, such as Agree(place) [+nasal] C")
        patterns = disagreement(classes[0], classes[-1], _dimensions(argument, inventory))
    visible = one_class(tier[0] if tier else "[]", inventory)
    visible[inventory.edge] = True
    visible[inventory.boundary] = any(p[:, inventory.boundary].any() for p in patterns)
    return Markedness(patterns, visible)


def _dimensions(argument: str, inventory: Inventory) -> list[Ints]:
    if not argument:
        raise PhonoError("name a feature in parentheses, such as (voice)")
    return [dimension(name.strip("[] "), inventory) for name in argument.split(",")]


def _ident(argument: str, inventory: Inventory) -> Bools:
    argument = argument.strip("[] ")
    if argument[:1] in VALUES:
        values = dimension(argument[1:], inventory)
        return np.asarray(differ(values) & (values == VALUES[argument[0]])[:, None])
    return np.asarray(np.any([differ(v) for v in _dimensions(argument, inventory)], axis=0))


def _ident_adjacent(argument: str, inventory: Inventory) -> Bools:
    values = _dimensions(argument, inventory)[0]
    if values.min(initial=0) < 0:
        raise PhonoError(f"Ident-Adj needs a scale, such as height, and '{argument}' is a feature")
    return np.asarray(differ(values) & (abs(values[:, None] - values) > 1))


def _map(argument: str, inventory: Inventory) -> Bools:
    classes = sequence(argument, inventory)
    if len(classes) != 2:
        raise PhonoError("*Map takes an input class and an output class, such as *Map(b, m)")
    return np.outer(classes[0][:-2], classes[1][:-2]) & ~np.eye(len(inventory), dtype=bool)


_CHANGES: dict[str, Callable[[str, Inventory], Bools]] = {
    "ident": _ident,
    "ident-adj": _ident_adjacent,
    "*map": _map,
}
"""The kinds that mark substitutions, each as [input segments, output segments]."""
_KINDS = ("Ident", "Ident-Adj", "Max", "Dep", "Uniformity", "Contiguity", "*Map", "Agree")


def _faithfulness(kind: str, argument: str, rest: str, inventory: Inventory) -> Faithfulness:
    name, size = kind.lower(), len(inventory)
    if name not in map(str.lower, _KINDS):
        raise unknown("kind of constraint", kind or rest, (*_KINDS, "*"))
    clauses = _clauses(rest)
    marks, fusing = np.zeros((size + 1, size + 1), np.int64), np.zeros(size + 1, bool)
    members = segments_in(clauses.get("of", "[]"), inventory)
    if name in _CHANGES:
        marks[:-1, :-1] = _CHANGES[name](argument, inventory) & members[:, None]
        marks[:-1, :-1] &= segments_in(clauses.get("to", "[]"), inventory)
    elif "to" in clauses:
        raise PhonoError(f"'to CLASS' narrows a change of one segment to another, not {kind}")
    else:
        members &= segments_in(argument or "[]", inventory)
        marks[:-1, -1] = members & (name in ("max", "contiguity"))
        marks[-1, :-1] = members & (name in ("dep", "contiguity"))
        fusing[:-1] = members & (name == "uniformity")
    if name == "contiguity" and clauses.setdefault("at", "medial") != "medial":
        raise PhonoError("Contiguity holds only of medial positions")
    return Faithfulness(marks, fusing, _place(clauses, inventory))


def _clauses(rest: str) -> dict[str, str]:
    rest, slash, environment = rest.partition("/")
    stray, *parts = re.split(r"\s(of|to|in|at)\s", f" {rest} ")
    if stray.strip():
        raise PhonoError(
            f"'{stray.strip()}' is not understood; a constraint is narrowed by 'of CLASS', "
            "'to CLASS', 'in root|affix', 'at initial|medial|final' or '/ LEFT _ RIGHT'"
        )
    clauses = {word: text.strip() for word, text in zip(parts[::2], parts[1::2])}
    return clauses | ({"/": environment} if slash else {})


def _place(clauses: dict[str, str], inventory: Inventory) -> Place:
    for word, kind, options in (
        ("in", "domain", ("root", "affix")),
        ("at", "position", ("initial", "medial", "final")),
    ):
        if word in clauses and clauses[word] not in options:
            raise unknown(kind, clauses[word], options)
    # An underscore between letters belongs to a feature's name, as in spread_gl.
    sides = re.split(r"(?<![a-z])_+|_+(?![a-z])", clauses.get("/", "_"))
    contexts = [sequence(side, inventory) for side in sides]
    if len(contexts) != 2 or max(map(len, contexts)) > 1:
        raise PhonoError("an environment is '/ LEFT _ RIGHT', with at most one class a side")
    left, right = (frozenset(np.flatnonzero(c[0]).tolist()) if c else None for c in contexts)
    return Place(clauses.get("in", ""), clauses.get("at", ""), left, right)
