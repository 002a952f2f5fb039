"""Turn an argument of the wrong type into a PhonoError that says what was wanted."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from itertools import islice
from numbers import Integral, Real
from types import UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

from phonosolver.errors import PhonoError

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_NUMBERS: dict[type, type] = {int: Integral, bool: Integral, float: Real}
_ITEMS_CHECKED = 100


def checked(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Check a public function's arguments against its annotations."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            parameter = signature.parameters[name]
            for item in value if parameter.kind == parameter.VAR_POSITIONAL else [value]:
                if not _fits(item, parameter.annotation):
                    wanted, given = _words(parameter.annotation), repr(item)[:60]
                    raise PhonoError(f"{function.__name__}: {name} must be {wanted}, not {given}")
        return function(*args, **kwargs)

    return call


def _fits(value: Any, annotation: Any) -> bool:
    kind, parts = get_origin(annotation) or annotation, get_args(annotation)
    if kind in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if kind not in (Any, inspect.Parameter.empty) and not isinstance(
        value, _NUMBERS.get(kind, kind)
    ):
        return False
    if isinstance(value, Mapping) and len(parts) == 2:
        value, parts = list(value.values()), parts[1:]
    items = value if parts and isinstance(value, list | tuple | set | bytes) else ()
    return all(_fits(item, parts[0]) for item in islice(items, _ITEMS_CHECKED))


def _words(annotation: Any) -> str:
    kind, parts = get_origin(annotation) or annotation, get_args(annotation)
    if kind in (Union, UnionType):
        return " or ".join(dict.fromkeys(map(_words, parts)))
    inner = f" of {_words(parts[-1])}" if parts and parts[-1] is not Any else ""
    return {"NoneType": "None", "PathLike": "a path"}.get(kind.__name__, kind.__name__ + inner)
