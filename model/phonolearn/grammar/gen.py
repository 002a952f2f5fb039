"""GEN: the operations that make candidates from an input."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from phonolearn import limits
from phonolearn.candidates.operations import CHANGE, COALESCE, DELETE, INSERT, OPERATIONS, Operation
from phonolearn.constraints.classes import dimension, segments_in
from phonolearn.segments.features import feature_name
from phonolearn.segments.inventory import Inventory, differ
from phonosolver.arrays import Bools
from phonosolver.errors import PhonoError, located, unknown

ANY = "[]"
_GROUPS = {
    "place": ["labial", "labiodental", "coronal", "anterior", "distributed", "dorsal"],
    "height": ["high", "low"],
}
"""The features that make up each built-in scale."""
BASIC = {operation.name: ANY for operation in OPERATIONS if not operation.constraint}


@dataclass(frozen=True)
class Gen:
    """`operations` gives, by name, the class of segments that each operation in use applies to.

    `features` limits what a change may alter; by default it may alter any. Two adjacent segments
    coalesce into one that is plus for each `conserve` feature exactly if either parent is, and
    long if "length" is conserved. At most `insertions` segments are inserted at one site.
    """

    operations: Mapping[str, str] = field(default_factory=BASIC.copy)
    features: tuple[str, ...] = ()
    conserve: tuple[str, ...] = ()
    insertions: int = 2

    def __post_init__(self) -> None:
        names = [operation.name for operation in OPERATIONS]
        if strays := self.operations.keys() - names:
            raise unknown("operation", min(strays), names)

    @property
    def in_use(self) -> list[Operation]:
        """The operations that make candidates. A segment can always be changed into itself."""
        return [op for op in OPERATIONS if op == CHANGE or self.operations.get(op.name)]

    @property
    def run(self) -> int:
        """The most segments that can be inserted in a row."""
        return self.insertions if INSERT in self.in_use else 0

    def applying(self, **classes: str) -> "Gen":
        """The same GEN with other classes for some operations. "" turns one off."""
        return replace(self, operations={**self.operations, **classes})

    def members(self, operation: Operation, inventory: Inventory) -> Bools:
        """[segments]: those that an operation applies to."""
        text = self.operations.get(operation.name)
        with located(f"gen: {operation.name}"):
            return segments_in(text, inventory) if text else np.zeros(len(inventory), bool)

    def moves(self, inventory: Inventory) -> Bools:
        """[segments + 1, segments + 1]: the steps allowed, laid out as faithfulness marks are."""
        limits.check("insertions in a row", self.insertions)
        if self.insertions < 1:
            raise PhonoError("gen: insertions must be at least 1; insert = false turns them off")
        size = len(inventory)
        allowed = np.zeros((size + 1, size + 1), bool)
        allowed[:-1, :-1] = self.members(CHANGE, inventory)[:, None]
        if self.features:
            for name in inventory.features.keys() - self.changeable(inventory):
                allowed[:-1, :-1] &= ~differ(inventory.features[name])
        allowed[:-1, -1] = self.members(DELETE, inventory)
        allowed[-1, :-1] = self.members(INSERT, inventory)
        hosts = size - inventory.guests
        allowed[:hosts, hosts:size] = allowed[-1, hosts:size] = False
        allowed[np.arange(size), np.arange(size)] = True
        return allowed

    def changeable(self, inventory: Inventory) -> frozenset[str]:
        """The listed `features` by their full names."""
        with located("gen: features"):
            names = (f for name in self.features for f in _GROUPS.get(name, [name]))
            return frozenset(feature_name(name, inventory.features) for name in names)

    def fusions(self, inventory: Inventory) -> Bools:
        """[segments + 1, segments + 1, segments]: what two parents may coalesce into."""
        members = self.members(COALESCE, inventory)
        allowed = members[:, None, None] & members[None, :, None] & members
        allowed[:, :, len(inventory) - inventory.guests :] = False
        with located("gen: conserve"):
            for name in self.conserve:
                plus = dimension(name, inventory) == 1
                allowed &= plus if name == "length" else (plus[:, None] | plus)[:, :, None] == plus
        return np.pad(allowed, ((0, 1), (0, 1), (0, 0)))
