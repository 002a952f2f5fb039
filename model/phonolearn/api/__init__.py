"""The library's front door: one function for each command, taking files or Python values."""

from typing import Any

from phonosolver.display import Displayed


def _short_report(result: Any) -> Any:
    from phonolearn.api.output import report

    return report(result, full=False)


Displayed.report = _short_report
