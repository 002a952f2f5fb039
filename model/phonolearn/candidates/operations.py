"""The operations of GEN. Search, counting and the file formats all work from this table."""

from typing import NamedTuple


class Operation(NamedTuple):
    """A way to turn adjacent input segments into output segments.

    These are the pieces of McCarthy & Wolf's (2005) concatenative decompositions. `outputs` gives
    the *parents* of each output segment, by their places among the segments that it `consumes`. A
    segment with one parent may change as GEN allows, and one with two is a fusion. An operation
    that consumes nothing has one output.

    `name` is its key under [gen], and `process` is what reports call it. Ident, Max and Dep mark
    what happens to single segments. Any other operation has a `constraint` of its own, and is off
    unless the problem has that constraint.
    """

    name: str
    process: str
    consumes: int
    outputs: tuple[tuple[int, ...], ...]
    constraint: str = ""

    @property
    def deleted(self) -> list[int]:
        """The consumed segments that are no output's parent."""
        return [n for n in range(self.consumes) if all(n not in some for some in self.outputs)]


CHANGE = Operation("change", "Change", 1, ((0,),))
COALESCE = Operation("coalesce", "Coalescence", 2, ((0, 1),), "Uniformity")
SWAP = Operation("swap", "Metathesis", 2, ((1,), (0,)), "Linearity")
INSERT = Operation("insert", "Insertion", 0, ((),))
DELETE = Operation("delete", "Deletion", 1, ())

OPERATIONS = (CHANGE, COALESCE, SWAP, INSERT, DELETE)
"""In arrays an operation is its index here. Of equally good steps, the search takes the first."""
