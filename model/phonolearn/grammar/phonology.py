"""Everything that a grammar is a grammar of: inventory, GEN, constraints and orderings."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from phonolearn import limits
from phonolearn.candidates.batches import Candidates
from phonolearn.candidates.forms import Candidate
from phonolearn.candidates.operations import Operation
from phonolearn.constraints.automaton import Automaton, build_automaton
from phonolearn.constraints.constraint import Compiled, Constraint
from phonolearn.constraints.faithfulness import Faithfulness, Place
from phonolearn.constraints.markedness import Markedness
from phonolearn.grammar.gen import Gen
from phonolearn.segments.inventory import Inventory
from phonosolver.arrays import Bools, Ints
from phonosolver.orderings import Ordering, top_down
from phonosolver.support import Support


@dataclass(frozen=True, eq=False)
class Phonology:
    """An inventory, constraints, GEN and fixed orderings, compiled when first used."""

    inventory: Inventory
    constraints: tuple[Constraint, ...] = ()
    gen: Gen = field(default_factory=Gen)
    orderings: tuple[Ordering, ...] = ()

    def __post_init__(self) -> None:
        limits.check("constraints", len(self.constraints))
        top_down(self.names, self.orderings)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The constraints' names."""
        return tuple(constraint.name for constraint in self.constraints)

    @cached_property
    def no_support(self) -> Support:
        """The support over these constraints that has no pairs yet."""
        faithfulness = [c.name for c in self.constraints if c.is_faithfulness]
        support = Support.of(self.names, faithfulness=faithfulness)
        return replace(support, more_general=self._more_general)

    def _more_general(self, column: int) -> Bools:
        own, found = self.faithfulness[column], np.zeros(len(self.names), bool)
        for n, other in self.faithfulness.items():
            found[n] = own.is_within(other) and not other.is_within(own)
        return found

    @cached_property
    def compiled(self) -> list[Compiled]:
        """Each constraint in the form that counts violations."""
        return [constraint.compile(self.inventory) for constraint in self.constraints]

    @cached_property
    def markedness(self) -> dict[int, Markedness]:
        """The markedness constraints, by column."""
        return {n: c for n, c in enumerate(self.compiled) if isinstance(c, Markedness)}

    @cached_property
    def faithfulness(self) -> dict[int, Faithfulness]:
        """The faithfulness constraints, by column."""
        return {n: c for n, c in enumerate(self.compiled) if isinstance(c, Faithfulness)}

    @cached_property
    def sees_boundaries(self) -> bool:
        """Whether any markedness constraint mentions a morpheme boundary."""
        return any(c.visible[self.inventory.boundary] for c in self.markedness.values())

    @cached_property
    def moves(self) -> Bools:
        """See `Gen.moves`."""
        return self.gen.moves(self.inventory)

    @cached_property
    def members(self) -> dict[Operation, Bools]:
        """For each operation in use, [segments + 1]: those that it applies to."""
        gen = self.gen
        return {op: np.append(gen.members(op, self.inventory), False) for op in gen.in_use}

    @cached_property
    def fusions(self) -> Bools:
        """See `Gen.fusions`."""
        return self.gen.fusions(self.inventory)

    @cached_property
    def needless(self) -> Ints:
        """[segments + 1, segments + 1]: the features that a change alters in a guest segment.

        The constraints were not chosen with a guest in mind, so none may protect what is special
        about it. Of candidates that are otherwise equal, the one with least of this wins.
        """
        inventory = self.inventory
        is_guest = np.arange(len(inventory)) >= len(inventory) - inventory.guests
        return np.pad(inventory.distances * is_guest[:, None], (0, 1))

    @cached_property
    def automaton(self) -> Automaton:
        """The markedness constraints together."""
        return build_automaton(list(self.markedness.values()), self.inventory)

    @cached_property
    def places(self) -> list[Place]:
        """The places in which faithfulness holds, starting with the whole word."""
        return list(dict.fromkeys([Place(), *(c.place for c in self.faithfulness.values())]))

    def violations(self, candidates: Candidates | Sequence[Candidate]) -> Ints:
        """[candidates, constraints]"""
        if not isinstance(candidates, Candidates):
            candidates = Candidates.of(candidates, self.inventory)
        return np.stack([constraint.count(candidates) for constraint in self.compiled], axis=1)

    def over(self, inventory: Inventory, *, ordered: bool = True) -> "Phonology":
        """The same constraints and GEN for another inventory, with or without the orderings."""
        return replace(self, inventory=inventory, orderings=self.orderings if ordered else ())
