from .backend import (
    Backend as Backend,
    Point as Point,
    Solution as Solution,
    Status as Status,
    get_backend as get_backend,
)
from .conflict import Conflict as Conflict
from .errors import PhonoError as PhonoError
from .grammar import Ranking as Ranking, Weights as Weights
from .hidden import Error as Error
from .loop import error_driven as error_driven
from .orderings import Ordering as Ordering
from .ranking.basis import skeletal_basis as skeletal_basis
from .ranking.demotion import Demotion as Demotion
from .ranking.graph import RankingGraph as RankingGraph
from .support import Pair as Pair, Support as Support
from .tableaux import Tableaux as Tableaux
from .weights.lp import LinearProgram as LinearProgram
from .weights.sampler import Sampler as Sampler
