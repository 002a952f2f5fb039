"""Constraints as data, and their meaning: from a definition's syntax tree to what it marks."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from lark import Token

from phonolearn import limits
from phonolearn.candidates.operations import OPERATIONS
from phonolearn.constraints.classes import dimension, one_class, segments_in, sequence
from phonolearn.constraints.faithfulness import POSITIONS, Faithfulness, Place
from phonolearn.constraints.markedness import Markedness, disagreement
from phonolearn.constraints.syntax import Definition, at, parse_definition, pointing
from phonolearn.segments.features import VALUES
from phonolearn.segments.inventory import Inventory, differ
from phonosolver.arrays import Bools, Ints
from phonosolver.errors import PhonoError, located, unknown

Compiled = Markedness | Faithfulness
_OPERATIONS = {operation.constraint.lower(): operation for operation in OPERATIONS}
_PLACES = {"in": ("domain", ("root", "affix")), "at": ("position", POSITIONS)}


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
    def syntax(self) -> Definition:
        """The parts of the definition."""
        with located(f"constraint '{self.name}'"):
            return parse_definition(self.definition)

    @property
    def is_faithfulness(self) -> bool:
        """Whether it compares the output with the input."""
        return self.syntax.kind not in ("*", "agree")

    def compile(self, inventory: Inventory) -> Compiled:
        """The form that counts violations, for listed candidates and for the search alike."""
        return _compile(self, inventory)


@lru_cache(maxsize=1024)
def _compile(constraint: Constraint, inventory: Inventory) -> Compiled:
    syntax, build = constraint.syntax, _faithfulness if constraint.is_faithfulness else _markedness
    with located(f"constraint '{constraint.name}'"), pointing(constraint.definition):
        return build(syntax, inventory)


def _markedness(syntax: Definition, inventory: Inventory) -> Markedness:
    runs = [sequence(run, inventory) for run in syntax.sequences] or [[one_class("[]", inventory)]]
    limits.check("classes in a constraint's sequence", max(map(len, runs)))
    if syntax.kind == "*":
        patterns = list(map(np.array, runs))
    elif len(classes := runs[0]) > 2:
        with at(syntax.sequences[0]):
            raise PhonoError("Agree takes one class or two, such as Agree(place) [+nasal] C")
    else:
        dimensions = [_feature(token, inventory)[1] for token in syntax.features]
        patterns = disagreement(classes[0], classes[-1], dimensions)
    visible = one_class(syntax.clauses.get("on", "[]"), inventory)
    visible[inventory.edge] = True
    visible[inventory.boundary] = any(p[:, inventory.boundary].any() for p in patterns)
    return Markedness(patterns, visible)


def _feature(token: Token, inventory: Inventory) -> tuple[int | None, Ints]:
    """Any value that is written before a feature or a scale, and each segment's value for it."""
    name = token.strip("[] ")
    with at(token):
        sign = VALUES.get(name[:1])
        return sign, dimension(name if sign is None else name[1:], inventory)


def _ident(syntax: Definition, inventory: Inventory) -> Bools:
    changes = [
        differ(values) if sign is None else differ(values) & (values == sign)[:, None]
        for sign, values in (_feature(token, inventory) for token in syntax.features)
    ]
    return np.asarray(np.any(changes, axis=0))


def _ident_adjacent(syntax: Definition, inventory: Inventory) -> Bools:
    _, values = _feature(name := syntax.features[0], inventory)
    if values.min(initial=0) < 0:
        with at(name):
            raise PhonoError(f"Ident-Adj needs a scale, such as height, and '{name}' is a feature")
    return np.asarray(differ(values) & (abs(values[:, None] - values) > 1))


def _map(syntax: Definition, inventory: Inventory) -> Bools:
    classes = [members for run in syntax.sequences for members in sequence(run, inventory)]
    if len(classes) != 2:
        raise PhonoError("*Map takes an input class and an output class, such as *Map(b, m)")
    return np.outer(classes[0][:-2], classes[1][:-2]) & ~np.eye(len(inventory), dtype=bool)


_CHANGES = {"ident": _ident, "ident-adj": _ident_adjacent, "*map": _map}
"""The kinds that mark substitutions, each as [input segments, output segments]."""


def _faithfulness(syntax: Definition, inventory: Inventory) -> Faithfulness:
    kind, _, sequences, clauses = syntax
    marks = np.zeros((len(inventory) + 1,) * 2, np.int64)
    members = segments_in(clauses.get("of", "[]"), inventory)
    if kind in _CHANGES:
        results = segments_in(clauses.get("to", "[]"), inventory)
        marks[:-1, :-1] = _CHANGES[kind](syntax, inventory) & members[:, None] & results
    elif "to" in clauses:
        with at(clauses["to"]):
            raise PhonoError("'to CLASS' narrows only a change of one segment to another")
    else:
        members &= segments_in(sequences[0] if sequences else "[]", inventory)
        marks[:-1, -1] = members & (kind in ("max", "contiguity"))
        marks[-1, :-1] = members & (kind in ("dep", "contiguity"))
    place = _place(syntax, inventory)
    return Faithfulness(marks, place, _OPERATIONS.get(kind), np.append(members, False))


def _place(syntax: Definition, inventory: Inventory) -> Place:
    words = {"in": "", "at": "medial" if syntax.kind == "contiguity" else ""}
    sides: dict[str, frozenset[int]] = {}
    for key, run in syntax.clauses.items():
        with at(run):
            if key in _PLACES:
                (what, options), word = _PLACES[key], " ".join(run.scan_values(bool))
                if word not in options:
                    raise unknown(what, word, options)
                if words[key] not in ("", word):
                    raise PhonoError("Contiguity holds only of medial positions")
                words[key] = word
            elif key in ("left", "right"):
                members, *more = sequence(run, inventory)
                if more:
                    raise PhonoError("an environment has at most one class a side")
                sides[key] = frozenset(np.flatnonzero(members).tolist())
    return Place(words["in"], words["at"], **sides)
