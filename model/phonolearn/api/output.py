"""From any result to a report or plain values.

Imports wait until a kind of result is met, so that `rank` never loads the learners.
"""

from typing import Any

from phonolearn.formats import results
from phonolearn.reports import tableaux as listed
from phonolearn.reports.document import Report
from phonolearn.tableaux.grammars import Ranked, Stochastic, Weighed
from phonolearn.tableaux.typology import Typology
from phonosolver.errors import PhonoError
from phonosolver.tableaux import Tableaux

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
    from phonolearn.analysis import Analysis
    from phonolearn.inference.prediction import predict
    from phonolearn.paradigms.fill import Filled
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
    from phonolearn.analysis import Analysis
    from phonolearn.formats.saved import analysis_json, filled_json
    from phonolearn.paradigms.fill import Filled

    if isinstance(result, Analysis):
        return analysis_json(result)
    if isinstance(result, Filled):
        return filled_json(result)
    return [
        {"input": p.input, "output": p.output, "alternatives": p.alternatives, "ties": list(p.ties)}
        | {"open": p.open, "reason": p.reason}
        for p in _predictions(result)
    ]


def _predictions(result: Any) -> Any:
    if not isinstance(result, list) or not all(hasattr(item, "ties") for item in result):
        raise PhonoError(f"a {type(result).__name__} is not a result that can be shown or saved")
    return result
