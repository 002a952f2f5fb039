"""Learn a lexicon and a constraint grammar from words, or prove that no grammar exists.

>>> import phonolearn
>>> analysis = phonolearn.learn(phonolearn.generate(seed=1).words)
>>> analysis.predict("apak-z")
'apaksa'
"""

from typing import TYPE_CHECKING

import phonolearn.api  # noqa: F401  (teaches results to print themselves)
from phonosolver.lazy import lazy_exports

if TYPE_CHECKING:
    from phonolearn.analysis import Analysis
    from phonolearn.api.output import report, to_json
    from phonolearn.api.saving import save
    from phonolearn.api.tableaux import rank, typology, weigh
    from phonolearn.api.words import examples, fill, fit, freeride, infer, learn, predict
    from phonolearn.formats.problems import read_problem
    from phonolearn.formats.saved import load
    from phonolearn.formats.tableaux import read_tableaux
    from phonolearn.formats.words import read_words
    from phonolearn.grammar.problem import parse_problem
    from phonolearn.simulation.generator import generate
    from phonolearn.tableaux.tabulate import tabulate
    from phonosolver import (
        Backend,
        Demotion,
        LinearProgram,
        Ordering,
        PhonoError,
        Point,
        Ranking,
        Sampler,
        Solution,
        Status,
        Support,
        Weights,
    )

__all__ = [
    "Analysis", "Backend", "Demotion", "LinearProgram", "Ordering", "PhonoError", "Point",
    "Ranking", "Sampler", "Solution", "Status", "Support", "Weights", "examples", "fill", "fit",
    "freeride", "generate", "infer", "learn", "load", "parse_problem", "predict", "rank",
    "read_problem", "read_tableaux", "read_words", "report", "save", "tabulate", "to_json",
    "typology", "weigh",
]  # fmt: skip

__getattr__, __dir__ = lazy_exports(
    __name__,
    {
        "phonolearn.api.output": "report to_json",
        "phonolearn.api.saving": "save",
        "phonolearn.api.tableaux": "rank typology weigh",
        "phonolearn.api.words": "examples fill fit freeride infer learn predict",
        "phonolearn.formats.problems": "read_problem",
        "phonolearn.formats.saved": "load",
        "phonolearn.formats.tableaux": "read_tableaux",
        "phonolearn.formats.words": "read_words",
        "phonolearn.analysis": "Analysis",
        "phonolearn.tableaux.tabulate": "tabulate",
        "phonolearn.grammar.problem": "parse_problem",
        "phonolearn.simulation.generator": "generate",
        "phonosolver": "Backend Demotion LinearProgram Ordering PhonoError Point Ranking Sampler "
        "Solution Status Support Weights",
    },
)
