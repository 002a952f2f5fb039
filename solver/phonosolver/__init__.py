"""Violation counts in, a grammar or a proof that there is none out. It knows nothing of strings.

>>> from phonosolver import Support, get_backend
>>> support = Support.of(["*Coda", "Max"], [[1, -1]], [("pat", "pa", "pat")])
>>> get_backend("lp").solve(support).grammar
Weights({'*Coda': 2, 'Max': 1})
"""

from typing import TYPE_CHECKING

from phonosolver.lazy import lazy_exports

if TYPE_CHECKING:
    from phonosolver.backend import Backend, Point, Solution, Status, get_backend
    from phonosolver.conflict import Conflict
    from phonosolver.errors import PhonoError
    from phonosolver.grammar import Ranking, Weights
    from phonosolver.hidden import Error
    from phonosolver.loop import error_driven
    from phonosolver.orderings import Ordering
    from phonosolver.ranking.basis import skeletal_basis
    from phonosolver.ranking.demotion import Demotion
    from phonosolver.ranking.graph import RankingGraph
    from phonosolver.support import Pair, Support
    from phonosolver.tableaux import Tableaux
    from phonosolver.weights.lp import LinearProgram
    from phonosolver.weights.sampler import Sampler

__all__ = [
    "Backend", "Conflict", "Demotion", "Error", "LinearProgram", "Ordering", "Pair", "PhonoError",
    "Point", "Ranking", "RankingGraph", "Sampler", "Solution", "Status", "Support", "Tableaux",
    "Weights", "error_driven", "get_backend", "skeletal_basis",
]  # fmt: skip

__getattr__, __dir__ = lazy_exports(
    __name__,
    {
        "phonosolver.backend": "Backend Point Solution Status get_backend",
        "phonosolver.conflict": "Conflict",
        "phonosolver.errors": "PhonoError",
        "phonosolver.grammar": "Ranking Weights",
        "phonosolver.hidden": "Error",
        "phonosolver.loop": "error_driven",
        "phonosolver.orderings": "Ordering",
        "phonosolver.ranking.basis": "skeletal_basis",
        "phonosolver.ranking.demotion": "Demotion",
        "phonosolver.ranking.graph": "RankingGraph",
        "phonosolver.support": "Pair Support",
        "phonosolver.tableaux": "Tableaux",
        "phonosolver.weights.lp": "LinearProgram",
        "phonosolver.weights.sampler": "Sampler",
    },
)
