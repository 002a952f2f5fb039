"""What every result that holds a backend's solution offers."""

from abc import abstractmethod

from phonosolver.backend import Solution, Status
from phonosolver.display import Displayed
from phonosolver.grammar import Grammar, Ranking, Weights


class Solved(Displayed):
    """A solution, read as plain values."""

    solution: Solution

    @property
    @abstractmethod
    def faithfulness(self) -> frozenset[str]:
        """The faithfulness constraints."""

    @property
    def status(self) -> Status:
        """Solved, inconsistent or gave up."""
        return self.solution.status

    @property
    def grammar(self) -> Grammar | None:
        """The weights or the ranking, if there is one."""
        return self.solution.grammar

    @property
    def weights(self) -> dict[str, float] | None:
        """A Harmonic Grammar's weights."""
        return self.grammar.numbers() if isinstance(self.grammar, Weights) else None

    @property
    def strata(self) -> list[list[str]] | None:
        """A ranking's strata, highest first."""
        return list(map(list, self.grammar.strata)) if isinstance(self.grammar, Ranking) else None

    @property
    def r_measure(self) -> int | None:
        """A ranking's restrictiveness."""
        ranking, faithfulness = self.grammar, self.faithfulness
        return ranking.r_measure(faithfulness) if isinstance(ranking, Ranking) else None
