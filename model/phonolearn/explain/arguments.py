"""The ranking arguments of an analysis, against all candidates."""

from phonolearn.analysis import Analysis
from phonolearn.search.fitter import Fitter
from phonosolver.loop import error_driven
from phonosolver.ranking.basis import Argument, skeletal_basis
from phonosolver.ranking.demotion import Demotion
from phonosolver.ranking.graph import RankingGraph
from phonosolver.ranking.placement import lowest


def ranking_arguments(analysis: Analysis) -> list[Argument]:
    """The skeletal basis, after each constraint has been tried as low as it will go.

    Learning gathers only the pairs that its own rankings got wrong. This finds every case in which
    one constraint must dominate another; a disjunction appears only if some trial meets it.
    """
    phonology, support = analysis.phonology, analysis.support
    known = analysis.lexicon.derivations
    errors = Fitter(phonology, list(known), known, strict=True).errors
    for name in () if analysis.short_list else phonology.names:
        support = error_driven(Demotion(lowest(name)), support, errors, phonology.orderings).support
    return skeletal_basis(RankingGraph(support, phonology.orderings))
