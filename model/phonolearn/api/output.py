"""From any result to a report, plain values or a file.

Imports wait until a kind of result is met, so that `rank` never loads the learners.
"""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from phonolearn.formats import results
from phonolearn.formats.files import FileName, check_output, write_text
from phonolearn.formats.grid import format_grid
from phonolearn.formats.tableaux import tableau_files
from phonolearn.learners.listed import Ranked, Stochastic, Weighed
from phonolearn.learners.typology import Typology
from phonolearn.reports import listed
from phonolearn.reports.document import Report
from phonosolver.errors import PhonoError
from phonosolver.tableaux import Tableaux

REPORT_FORMATS = {
    ".html": Report.html,
    ".htm": Report.html,
    ".tex": Report.latex,
    ".svg": Report.svg,
    ".dot": Report.dot,
}
_LISTED: dict[type, tuple[Any, Any]] = {
    Weighed: (listed.weighed_report, results.fitted_json),
    Ranked: (listed.ranked_report, results.fitted_json),
    Stochastic: (listed.stochastic_report, results.stochastic_json),
    Typology: (listed.typology_report, results.typology_json),
}


def report(result: Any, *inputs: str, full: bool = True) -> Report:
    """A result laid out for reading. With `inputs`, an analysis's tableaux for them."""
    if isinstance(result, Report):
        return result
    if isinstance(result, Tableaux):
        return listed.tableaux_report(result)
    if type(result) in _LISTED:
        found: Report = _LISTED[type(result)][0](result, full)
        return found
    from phonolearn.learners.analysis import Analysis
    from phonolearn.learners.fill import Filled
    from phonolearn.learners.predict import predict
    from phonolearn.reports import analyses

    if isinstance(result, Analysis) and inputs:
        return analyses.predictions_report(
            predict(result, inputs), analyses.tableau_blocks(result, inputs)
        )
    if isinstance(result, Analysis):
        return analyses.analysis_report(result, full)
    if isinstance(result, Filled):
        return analyses.filled_report(result)
    return analyses.predictions_report(_predictions(result))


def to_json(result: Any) -> Any:
    """A result as the plain values that `--json` prints."""
    if type(result) in _LISTED:
        return _LISTED[type(result)][1](result)
    from phonolearn.formats.saved import analysis_json, filled_json
    from phonolearn.learners.analysis import Analysis
    from phonolearn.learners.fill import Filled

    if isinstance(result, Analysis):
        return analysis_json(result)
    if isinstance(result, Filled):
        return filled_json(result)
    return [
        {"input": p.input, "output": p.output, "alternatives": p.alternatives, "ties": list(p.ties)}
        | {"open": p.open, "reason": p.reason}
        for p in _predictions(result)
    ]


def _files_for(result: Any, path: FileName) -> dict[Path, str]:
    """The text of each file that `save` would write, the named one first."""
    path = Path(path)
    if (suffix := path.suffix.lower()) in REPORT_FORMATS:
        return {path: REPORT_FORMATS[suffix](report(result))}
    if isinstance(result, Tableaux):
        return tableau_files(result, path)
    if suffix not in (".toml", ".txt", ".tsv", ".otgrammar"):
        return {path: results.dumps(to_json(result))}
    from phonolearn.formats.problems import format_problem
    from phonolearn.learners.analysis import Analysis
    from phonolearn.learners.fill import Filled
    from phonolearn.learners.predict import data_tableaux

    if isinstance(result, Filled) and suffix in (".tsv", ".txt"):
        return {path: format_grid(result.rows)}
    if not isinstance(result, Analysis):
        raise PhonoError(f"{path}: this result is saved as .json, .html, .tex, .svg or .dot")
    return (
        {path: format_problem(result)}
        if suffix == ".toml"
        else tableau_files(data_tableaux(result), path)
    )


def save(result: Any, path: FileName, *, spare: Collection[FileName | None] = ()) -> list[Path]:
    """Write a result in the format that the file's ending names, and list the files written.

    Reports end in .html, .tex, .svg or .dot. An analysis can also be a problem (.toml), or tableaux
    for OTSoft (.txt) or Praat (.OTGrammar), and a filled table .tsv. Anything else is JSON.
    No file in `spare` is replaced, and a side file only together with the file that it belongs to.
    """
    files = _files_for(result, path)
    for name in files:
        check_output(name, spare)
        if name.exists() and not Path(path).exists():
            raise PhonoError(f"{path} needs its own {name}, but that exists; choose another name")
    for name, text in files.items():
        write_text(name, text)
    return list(files)


def _predictions(result: Any) -> Any:
    if not isinstance(result, list) or not all(hasattr(item, "ties") for item in result):
        raise PhonoError(f"a {type(result).__name__} is not a result that can be shown or saved")
    return result
