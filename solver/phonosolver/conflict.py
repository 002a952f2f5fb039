"""Proofs that no grammar exists."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self, TypeVar

from phonosolver.orderings import Ordering
from phonosolver.support import Pair, Support

Item = TypeVar("Item")


@dataclass(frozen=True)
class Conflict:
    """Pairs and orderings that no grammar satisfies, from which none can be dropped.

    If it is `branched`, some winner has several structures, and each of its rows holds for just
    one. A `ranked` conflict is about rankings, so it is worded without sums.
    """

    support: Support
    orderings: tuple[Ordering, ...] = ()
    ranked: bool = False
    branched: bool = False

    @classmethod
    def among(cls, support: Support, orderings: Sequence[Ordering], rows: Sequence[int]) -> Self:
        """The conflict of these rows, where the orderings are numbered after the pairs."""
        pairs = len(support)
        return cls(
            support.take([row for row in rows if row < pairs]),
            tuple(orderings[row - pairs] for row in rows if row >= pairs),
        )

    @property
    def pairs(self) -> tuple[Pair, ...]:
        """The winner-loser pairs that clash."""
        return tuple(dict.fromkeys(self.support.pairs))

    def reasons(self) -> list[str]:
        """One sentence for each demand of the conflict."""
        sentences = []
        for row, pair in enumerate(self.support.pairs):
            marks = list(zip(self.support.constraints, self.support.differences[row].tolist()))
            winning = _sum([(name, n) for name, n in marks if n > 0])
            losing = _sum([(name, -n) for name, n in marks if n < 0])
            if winning and self.ranked:
                winners, losers = self.support.preferring(row)
                sentences.append(f"{pair} needs {' or '.join(winners)} above {', '.join(losers)}.")
            elif winning:
                sentences.append(f"{pair} needs {winning} above {losing}.")
            elif losing:
                sentences.append(
                    f"{pair} is impossible: nothing prefers the winner, and the loser does "
                    f"better on {losing}."
                )
            else:
                sentences.append(f"{pair} is impossible: no constraint tells the two apart.")
        return sentences + [f"The fixed orderings require {o}." for o in self.orderings]

    def ganging(self, weights: Mapping[str, Fraction]) -> list[str]:
        """How weights satisfy the pairs whose loser has the heaviest constraint on its side."""
        sentences = []
        for pair, row in zip(self.support.pairs, self.support.differences.tolist()):
            marks = list(zip(self.support.constraints, row))
            sides = [[(name, sign * n) for name, n in marks if sign * n > 0] for sign in (1, -1)]
            heaviest = [max((weights[name] for name, _ in side), default=0) for side in sides]
            if all(sides) and heaviest[0] <= heaviest[1]:
                winning, losing = (float(sum(weights[c] * n for c, n in side)) for side in sides)
                sentences.append(
                    f"{pair}: {_sum(sides[0])} gang up ({winning:g}) "
                    f"on {_sum(sides[1])} ({losing:g})."
                )
        return sentences

    def __str__(self) -> str:
        return "\n".join(self.reasons())


def _sum(terms: list[tuple[str, int]]) -> str:
    return " + ".join(name if n == 1 else f"{n}×{name}" for name, n in terms)


def irreducible(items: Sequence[Item], fails: Callable[[list[Item]], bool]) -> list[Item]:
    """A subset of failing `items` that still fails, and passes without any one member.

    This is the deletion filter (Chinneck & Dravnieks 1991), trying large blocks first. Early items
    are kept in preference to late ones.

    >>> irreducible(range(10), lambda kept: 3 in kept and 7 in kept)
    [3, 7]
    """
    kept = list(items)
    size = len(kept)
    while size > 1:
        size = size // 2 if size > 8 else 1
        for end in range(len(kept), 0, -size):
            rest = kept[: max(end - size, 0)] + kept[end:]
            if rest and fails(rest):
                kept = rest
    return kept
