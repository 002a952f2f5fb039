"""Tableaux: listed candidates with their violations and frequencies."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonosolver.arrays import Bools, Floats, Ints, row_bytes, unbounded
from phonosolver.display import Displayed
from phonosolver.errors import unknown
from phonosolver.orderings import Ordering
from phonosolver.space import Listed, Observations
from phonosolver.support import Pair, Support


@dataclass(frozen=True, eq=False)
class Tableaux(Displayed):
    """One tableau an input. Input n has the candidates from `starts[n]` up to `starts[n + 1]`.

    `outputs` and `frequencies` are [candidates], and `violations` [candidates, constraints].
    `floor` is the least weight allowed. Where outputs have hidden structure, `overt` gives what is
    heard of each. Candidates of one input that sound alike and have one frequency are *parses* of
    the same form: the frequency is the form's, and it need only win by one of them.
    """

    constraints: tuple[str, ...]
    inputs: tuple[str, ...]
    starts: Ints
    outputs: tuple[str, ...]
    frequencies: Floats
    violations: Ints
    faithfulness: frozenset[str] = frozenset()
    abbreviations: tuple[str, ...] = ()
    orderings: tuple[Ordering, ...] = ()
    floor: float = 1
    overt: tuple[str, ...] = ()

    @property
    def heard(self) -> tuple[str, ...]:
        """[candidates]: the overt forms."""
        return self.overt or self.outputs

    @cached_property
    def forms(self) -> Ints:
        """[candidates]: the first parse of the same attested form, or else the candidate itself."""
        forms, first = np.arange(len(self.outputs)), dict[tuple[int, str, float], int]()
        for c in np.flatnonzero(self.frequencies > 0).tolist():
            forms[c] = first.setdefault((self.owners[c], self.heard[c], self.frequencies[c]), c)
        return forms

    @cached_property
    def counts(self) -> Floats:
        """[candidates]: the frequencies, with each form's only on its first parse."""
        return np.where(self.forms == np.arange(len(self.forms)), self.frequencies, 0)

    @cached_property
    def wins(self) -> Bools:
        """[candidates]: whether each is a parse of its input's winner."""
        return np.asarray(self.forms == self.winners[self.owners])

    @cached_property
    def owners(self) -> Ints:
        """[candidates]: each candidate's input."""
        return np.repeat(np.arange(len(self.inputs)), np.diff(self.starts))

    @cached_property
    def winners(self) -> Ints:
        """[inputs]: the first most frequent candidate, or -1 if none is attested."""
        first = np.lexsort((-self.frequencies, self.owners))[self.starts[:-1]]
        return np.where(self.frequencies[first] > 0, first, -1)

    @cached_property
    def losers(self) -> Ints:
        """The other candidates of the inputs that have a winner, in the support's order."""
        return np.flatnonzero((self.winners[self.owners] >= 0) & ~self.wins)

    @cached_property
    def support(self) -> Support:
        """Each winner against each of its losers.

        Outputs that share the highest frequency must each beat the other, which nothing can do.
        """
        owners = self.owners[self.losers]
        winners = self.winners[owners]
        level = self.frequencies[self.losers] == self.frequencies[winners]
        owners = np.append(owners, owners[level])
        winners, losers = (
            np.append(winners, self.losers[level]),
            np.append(self.losers, winners[level]),
        )
        labels = zip(owners.tolist(), winners.tolist(), losers.tolist())
        pairs = tuple(Pair(self.inputs[n], self.outputs[w], self.outputs[x]) for n, w, x in labels)
        differences = self.violations[losers] - self.violations[winners]
        return Support(self.constraints, differences, pairs, self.faithfulness, self._more_general)

    def _more_general(self, column: int) -> Bools:
        own = self.violations[:, column]
        found = np.asarray((self.violations[own > 0] >= own[own > 0, None]).all(axis=0))
        extra = self.violations[:, found] - own[:, None]
        found[found] = (extra >= 0).all(axis=0) & extra.any(axis=0)
        return found

    @cached_property
    def bounded(self) -> Ints:
        """The candidates that another matches or betters on every constraint, and so never win."""
        found = []
        for n in range(len(self.inputs)):
            marks = self.violations[self.starts[n] : self.starts[n + 1]]
            contenders = set(row_bytes(marks[unbounded(marks)]))
            found += [
                c for c, row in zip(self.candidates(n), row_bytes(marks)) if row not in contenders
            ]
        return np.array(found, np.int64)

    @property
    def observations(self) -> Observations:
        """The candidates as a space, and the attested ones as data for it.

        Marks are counted from each input's commonest candidate, so that large sums do not cancel.
        """
        commonest, seen = np.maximum(self.winners, self.starts[:-1]), self.counts > 0
        marks = self.violations - self.violations[commonest[self.owners]]
        parses = np.flatnonzero(self.frequencies > 0)
        parses = parses[np.argsort(self.forms[parses], kind="stable")]
        heard = Listed(marks[parses], np.unique(self.forms[parses], return_inverse=True)[1])
        return Observations(Listed(marks, self.owners), heard, self.owners[seen], self.counts[seen])

    def full_name(self, name: str) -> str:
        """A constraint's name, from that or its abbreviation."""
        full = dict(zip(self.abbreviations, self.constraints)) | {c: c for c in self.constraints}
        if name not in full:
            raise unknown("constraint", name, full)
        return full[name]

    def candidates(self, n: int) -> range:
        """The candidates of input `n`."""
        return range(self.starts[n], self.starts[n + 1])
