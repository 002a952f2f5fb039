"""The kinds of result that come from words. They stand apart so that `rank` never loads them."""

from collections.abc import Callable
from typing import Any

from phonolearn.analysis import Analysis
from phonolearn.api.kinds import PAGES, PICTURES, TABLEAU_ENDINGS, Kind, Writer
from phonolearn.formats.grid import format_grid
from phonolearn.formats.problems import format_problem, problem_table
from phonolearn.formats.saved import analysis_json
from phonolearn.formats.tableaux import tableau_files
from phonolearn.grammar.problem import Problem
from phonolearn.inference.rivals import data_tableaux
from phonolearn.reports import analyses
from phonolearn.reports.blocks import Text, items
from phonolearn.reports.report import Report


def _text(make: Callable[[Any], str]) -> Writer:
    return lambda result, path, _: {path: make(result)}


def _problem_of(analysis: Analysis) -> str:
    return format_problem(Problem(analysis.phonology, tuple(analysis.lexicon.derivations)))


_PREDICTION = ("input", "output", "alternatives", "ties", "open", "reason")
_RIVALS = dict.fromkeys(TABLEAU_ENDINGS, lambda a, *to: tableau_files(data_tableaux(a), *to))
_TSV = _text(lambda filled: format_grid(filled.rows))
KINDS = {
    "Analysis": Kind(
        "an analysis",
        analyses.analysis_report,
        analysis_json,
        (".json", ".toml", *TABLEAU_ENDINGS, *PAGES, *PICTURES),
        {".toml": _text(_problem_of), **_RIVALS},
    ),
    "Filled": Kind(
        "a filled table",
        lambda filled, full: analyses.filled_report(filled),
        lambda filled: filled.json(),
        (".json", ".tsv", ".txt", ".csv", *PAGES),
        {".tsv": _TSV, ".txt": _TSV, ".csv": _text(lambda filled: format_grid(filled.rows, ","))},
    ),
    "Predictions": Kind(
        "a prediction",
        lambda found, full: analyses.predictions_report(found),
        lambda found: [
            {key: getattr(p, key) for key in _PREDICTION} | {"ties": list(p.ties)} for p in found
        ],
        (".json", *PAGES),
    ),
    "Inferences": Kind(
        "an inference",
        lambda found, full: Report("Underlying forms", items(analyses.inference_lines(found))),
        lambda found: [inference._asdict() for inference in found],
        (".json", *PAGES),
    ),
    "Problem": Kind(
        "a problem",
        lambda problem, full: analyses.problem_report(problem),
        problem_table,
        (".toml", ".json", *PAGES),
        {".toml": _text(format_problem)},
    ),
    "Language": Kind(
        "a language",
        lambda language, full: Report(repr(language).strip("<>"), [Text(" ".join(language.words))]),
        lambda language: language.gold_json(),
        (".json", *PAGES),
    ),
}
