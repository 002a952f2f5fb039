"""A kind of result, and the kinds that come from tableaux."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from phonolearn.formats import results
from phonolearn.formats.files import FileName
from phonolearn.formats.tableaux import Files, tableau_files
from phonolearn.reports import tableaux
from phonolearn.reports.report import Report

Writer = Callable[[Any, Path, Sequence[FileName]], Files]
"""From a result, its path and any that it is saved along with, to the files to write."""
PAGES, PICTURES = (".html", ".htm", ".tex"), (".svg", ".dot")
TABLEAU_ENDINGS = (".txt", ".tsv", ".OTGrammar")


class Kind(NamedTuple):
    """What a result is called, its short or full report, its JSON, and what it can be saved as.

    A file name with no ending gets the first. `writers` are for those that are not JSON or reports.
    """

    name: str
    report: Callable[[Any, bool], Report]
    json: Callable[[Any], Any]
    endings: tuple[str, ...] = (".json", *PAGES, *PICTURES)
    writers: Mapping[str, Writer] = {}


KINDS = {
    "Weighed": Kind("this result", tableaux.weighed_report, results.fitted_json),
    "Ranked": Kind("this result", tableaux.ranked_report, results.fitted_json),
    "Stochastic": Kind("this result", tableaux.stochastic_report, results.stochastic_json),
    "Typology": Kind("this result", tableaux.typology_report, results.typology_json),
    "Tableaux": Kind(
        "a set of tableaux",
        tableaux.tableaux_report,
        results.tableaux_json,
        (*TABLEAU_ENDINGS, ".json", *PAGES),
        dict.fromkeys(TABLEAU_ENDINGS, tableau_files),
    ),
    "Report": Kind(
        "a report",
        lambda report, full: report,
        lambda report: {"status": report.status.value, "text": str(report)},
        (*PAGES, *PICTURES),
    ),
}
"""By the name of the result's class."""
