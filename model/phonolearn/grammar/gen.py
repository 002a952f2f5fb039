"""GEN: the operations that make candidates from an input."""

from dataclasses import dataclass

import numpy as np

from phonolearn import limits
from phonolearn.constraints.classes import dimension, segments_in
from phonolearn.segments.features import feature_name
from phonolearn.segments.inventory import Inventory, differ
from phonosolver.arrays import Bools
from phonosolver.errors import PhonoError, located

ANY = "[]"
_GROUPS = {
    "place": ["labial", "labiodental", "coronal", "anterior", "distributed", "dorsal"],
    "height": ["high", "low"],
}
"""The features that make up each built-in scale."""


@dataclass(frozen=True)
class Gen:
    """Each operation names the class of segments that it applies to, or "" for none.

    `features` limits what a change may alter; by default it may alter any. Two adjacent segments
    coalesce into one that is plus for each `conserve` feature exactly if either parent is, and
    long if "length" is conserved. At most `insertions` segments are inserted at one site.
    """

    change: str = ANY
    delete: str = ANY
    insert: str = ANY
    coalesce: str = ""
    features: tuple[str, ...] = ()
    conserve: tuple[str, ...] = ()
    insertions: int = 2

    @property
    def run(self) -> int:
        """The most segments that can be inserted in a row."""
        return self.insertions if self.insert else 0

    def moves(self, inventory: Inventory) -> Bools:
        """[segments + 1, segments + 1]: the steps allowed, laid out as faithfulness marks are."""
        limits.check("insertions in a row", self.insertions)
        if self.insertions < 1:
            raise PhonoError("gen: insertions must be at least 1; insert = false turns them off")
        size = len(inventory)
        allowed = np.zeros((size + 1, size + 1), bool)
        allowed[:-1, :-1] = self._members("change", inventory)[:, None]
        if self.features:
            for name in inventory.features.keys() - self.changeable(inventory):
                allowed[:-1, :-1] &= ~differ(inventory.features[name])
        allowed[:-1, -1] = self._members("delete", inventory)
        allowed[-1, :-1] = self._members("insert", inventory)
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
        members = self._members("coalesce", inventory)
        allowed = members[:, None, None] & members[None, :, None] & members
        allowed[:, :, len(inventory) - inventory.guests :] = False
        with located("gen: conserve"):
            for name in self.conserve:
                plus = dimension(name, inventory) == 1
                allowed &= plus if name == "length" else (plus[:, None] | plus)[:, :, None] == plus
        return np.pad(allowed, ((0, 1), (0, 1), (0, 0)))

    def _members(self, operation: str, inventory: Inventory) -> Bools:
        text = getattr(self, operation)
        with located(f"gen: {operation}"):
            return segments_in(text, inventory) if text else np.zeros(len(inventory), bool)
