"""Which of the free constraints go in the next stratum.

A constraint is free if it prefers no remaining loser, and active if it prefers a remaining winner.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from math import comb

import numpy as np

from phonosolver.arrays import Bools, Ints
from phonosolver.orderings import Ordering
from phonosolver.ranking.graph import Unranked
from phonosolver.support import Support

_MOST_SUBSETS = 20_000


@dataclass
class Choice:
    """What an algorithm sees. `remaining` holds the rows of the pairs not yet accounted for."""

    support: Support
    unranked: Unranked
    orderings: Sequence[Ordering]
    remaining: Ints
    notes: list[str] = field(default_factory=list)
    more_general: dict[int, Bools] = field(default_factory=dict)
    """For the columns that have been asked about, the faithfulness that is more general."""

    def markedness(self) -> list[str]:
        """The markedness constraints that are not yet ranked."""
        return [name for name in self.unranked.names if name not in self.support.faithfulness]

    def holding_back(self, rows: Ints) -> list[str]:
        """The free constraints that a fixed ranking puts above an active one, however far."""
        waiting = set(self.active(self.unranked.names, rows))
        while more := {higher for higher, lower in self.orderings if lower in waiting} - waiting:
            waiting |= more
        return [name for name in self.unranked.free() if name in waiting]

    def active(self, names: Sequence[str], rows: Ints) -> list[str]:
        """Those of `names` that prefer a winner of `rows`."""
        prefers = dict(zip(self.support.constraints, rows.max(axis=0, initial=0).tolist()))
        return [name for name in names if prefers[name]]


Placement = Callable[[Choice], list[str]]


def unbiased(choice: Choice) -> list[str]:
    """Recursive Constraint Demotion (Tesar & Smolensky 2000): every free constraint."""
    return choice.unranked.free()


def lowest(*names: str) -> Placement:
    """Every free constraint but these, which are placed only when nothing else can be."""

    def place(choice: Choice) -> list[str]:
        free = choice.unranked.free()
        return [other for other in free if other not in names] or free

    return place


def faithfulness_delay(choice: Choice) -> list[str]:
    """Biased Constraint Demotion (Prince & Tesar 2004), as OTSoft runs it.

    Markedness goes first. Failing that, the smallest set of faithfulness constraints that frees
    some markedness, and among those the one that frees the most in cascade.
    """
    unranked, markedness = choice.unranked, choice.markedness()
    if free := unranked.free(markedness):
        return free
    active = choice.active(unranked.free(), choice.remaining)
    if not active:
        return choice.holding_back(choice.remaining) or unranked.free()

    # Only markedness that all the active constraints free can be freed by some of them.
    if not (within_reach := unranked.after(active).free(markedness)):
        return active

    def frees(names: Sequence[str]) -> bool:
        return bool(replace(unranked, names=()).after(names).free(within_reach))

    for size in range(1, len(active) + 1):
        if comb(len(active), size) > _MOST_SUBSETS:
            choice.notes.append(
                "There were too many sets of faithfulness constraints to compare: a set from "
                "which none can be dropped was placed, but it may not be the smallest."
            )
            for name in list(active):
                if frees(rest := [other for other in active if other != name]):
                    active = rest
            return active
        if subsets := [subset for subset in combinations(active, size) if frees(subset)]:
            break
    left = [len(unranked.after(s).exhausted(choice.support.faithfulness).names) for s in subsets]
    best = [subset for subset, count in zip(subsets, left) if count == min(left)]
    if len(best) > 1:
        tied = " or ".join(", ".join(subset) for subset in best[:5])
        choice.notes.append(f"{tied} would free as much markedness; column order decided.")
    return list(best[0])


def low_faithfulness(choice: Choice) -> list[str]:
    """Low Faithfulness Constraint Demotion (Hayes 2004).

    Markedness goes first. Failing that, faithfulness that is active, that no active constraint is
    more specific than, and that shares a W with the fewest others.
    """
    if free := choice.unranked.free(choice.markedness()):
        return free
    names, rows = choice.support.constraints, choice.remaining
    rows = rows[(rows < 0).any(axis=1)]  # a harmonically bounded loser needs no ranking
    active = [names.index(c) for c in choice.active(choice.unranked.free(), rows)]
    if not active:
        return choice.holding_back(rows) or choice.unranked.free()
    general, support = choice.more_general, choice.support
    for column in set(active) - general.keys():
        known = support.more_general(column) if support.more_general else False
        general[column] = support.is_faithfulness & known
    outdone = np.any([general[column] for column in active], axis=0)
    specific = [column for column in active if not outdone[column]]
    helpers = [(rows[rows[:, c] > 0][:, ~general[c]] > 0).sum(axis=1).min() for c in specific]
    return [names[c] for c, count in zip(specific, helpers) if count == min(helpers)]
