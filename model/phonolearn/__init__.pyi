from .analysis import Analysis as Analysis
from .api.output import report as report, to_json as to_json
from .api.saving import save as save
from .api.solver import (
    Backend as Backend,
    Demotion as Demotion,
    LinearProgram as LinearProgram,
    Ordering as Ordering,
    PhonoError as PhonoError,
    Point as Point,
    Ranking as Ranking,
    Sampler as Sampler,
    Solution as Solution,
    Status as Status,
    Support as Support,
    Weights as Weights,
)
from .api.tableaux import rank as rank, typology as typology, weigh as weigh
from .api.words import (
    fill as fill,
    fit as fit,
    freeride as freeride,
    infer as infer,
    learn as learn,
    predict as predict,
)
from .builtin import examples as examples
from .formats.problems import read_problem as read_problem
from .formats.saved import load as load
from .formats.tableaux import read_tableaux as read_tableaux
from .formats.words import read_words as read_words
from .grammar.problem import parse_problem as parse_problem
from .simulation.generator import generate as generate
from .tableaux.tabulate import tabulate as tabulate
