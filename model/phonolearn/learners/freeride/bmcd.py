"""Biased multirecursive constraint demotion, as the free-ride searches call it."""

from typing import NamedTuple

from phonolearn.learners.freeride.surgery import Riders
from phonolearn.search.fitter import Fitter, Unreachable
from phonosolver.grammar import Grammar, Ranking
from phonosolver.hidden import Error
from phonosolver.loop import error_driven
from phonosolver.ranking.demotion import Demotion
from phonosolver.support import Support

NO_GRAMMAR = -1


class Outcome(NamedTuple):
    """A ranking with its support and r-measure, or the reasons why there is none."""

    ranking: Ranking | None
    support: Support
    r_measure: int = NO_GRAMMAR
    reasons: tuple[str, ...] = ()


class Best(NamedTuple):
    """The lexicon to beat."""

    riders: Riders
    outcome: Outcome


def bmcd(fitter: Fitter, support: Support, *, to_beat: int | None = None) -> Outcome:
    """Rank a fitter's words, with losers searched afresh (footnote 12), on top of `support`.

    With `to_beat` the answer is only a bound: one refinement of each ranking is tested, and the
    search stops when the r-measure falls that low, since more pairs only take rankings away.
    That bound holds as far as demotion, which is greedy, finds the most restrictive ranking.
    """

    def errors(grammar: Grammar) -> list[Error]:
        assert isinstance(grammar, Ranking)
        if to_beat is not None and grammar.r_measure(support.faithfulness) <= to_beat:
            return []
        return fitter.errors_from(fitter.losers(grammar, first_only=to_beat is not None))

    try:
        learned = error_driven(
            Demotion("bcd"),
            support,
            errors,
            fitter.phonology.orderings,
            structures=fitter.structures,
        )
    except Unreachable as error:  # after surgery, GEN may not reach the attested form
        return Outcome(None, support, reasons=(str(error),))
    ranking, conflict = learned.solution.grammar, learned.solution.conflict
    if not isinstance(ranking, Ranking):
        return Outcome(None, learned.support, reasons=tuple(conflict.reasons() if conflict else ()))
    return Outcome(ranking, learned.support, ranking.r_measure(support.faithfulness))
