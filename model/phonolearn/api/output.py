"""From any result to a report or plain values."""

from typing import Any

from phonolearn.api.kinds import KINDS, Kind
from phonolearn.arguments import checked
from phonolearn.reports.report import Report
from phonosolver.errors import PhonoError


@checked
def report(result: Any, *inputs: str, full: bool = True) -> Report:
    """A result laid out for reading. With `inputs`, an analysis's tableaux for them."""
    kind, result = kind_of(result)
    if not inputs:
        return kind.report(result, full)
    if kind is not kind_named("Analysis"):
        raise PhonoError(f"only an analysis has tableaux for new inputs, and this is {kind.name}")
    from phonolearn.reports.analyses import inputs_report

    return inputs_report(result, inputs)


def to_json(result: Any) -> Any:
    """A result as the plain values that `--json` prints."""
    kind, result = kind_of(result)
    return kind.json(result)


def kind_of(result: Any) -> tuple[Kind, Any]:
    """A result's kind, and the result. Predictions or inferences may come alone or in any list."""
    some = result if isinstance(result, list) else [result]
    names = {type(item).__name__ for item in some} or {"Prediction"}
    if names in ({"Prediction"}, {"Inference"}):
        return kind_named(f"{names.pop()}s"), some
    return kind_named(type(result).__name__), result


def kind_named(name: str) -> Kind:
    """The kind of result whose class has this name."""
    if name in KINDS:
        return KINDS[name]
    from phonolearn.api import word_kinds

    if name not in word_kinds.KINDS:
        raise PhonoError(f"a {name} is not a result that can be shown or saved")
    return word_kinds.KINDS[name]
