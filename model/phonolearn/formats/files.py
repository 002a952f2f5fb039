"""Reading whole files, and keeping track of those that were read."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

import webencodings

from phonolearn import limits
from phonosolver.errors import PhonoError

FileName = str | os.PathLike[str]
_START = 200


class _Guard(NamedTuple):
    outputs: Sequence[FileName]
    inputs: list[FileName]


_guard: ContextVar[_Guard | None] = ContextVar("guard", default=None)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PhonoError(f"cannot be read: {error.strerror}") from None


def read_bytes(path: FileName) -> bytes:
    """A file's contents, if it is within the limit."""
    if "\0" in str(path):
        raise PhonoError("no file can have a null character in its name")
    if guard := _guard.get():
        if any(is_same_file(path, output) for output in guard.outputs):
            raise PhonoError("this is an input, and will not be overwritten; choose another name")
        guard.inputs.append(path)
    with _reading():
        limits.check("bytes in a file", Path(path).stat().st_size)
        with Path(path).open("rb") as file:
            data = file.read(limits.LIMITS["bytes in a file"] + 1)
    limits.check("bytes in a file", len(data))
    return data


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text in UTF-8, or in UTF-16 with its byte order mark, unless an encoding is named."""
    try:
        text: str = webencodings.decode(data, encoding or "utf-8", "strict")[0]
    except LookupError:
        raise PhonoError(f"unknown encoding '{encoding}'") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise PhonoError(
            f"line {line} is not {error.encoding} text; save the file as UTF-8, or name its "
            "encoding, as in --encoding windows-1252"
        ) from None
    if "\0" in text:
        raise PhonoError("this is not text; if it is UTF-16, say --encoding utf-16le")
    return text


def read_text(path: FileName, encoding: str | None = None) -> str:
    """A text file's contents."""
    return decode(read_bytes(path), encoding)


def is_saved_analysis(text: str) -> bool:
    """Whether a file's text is JSON, as no problem, table or tableau file is."""
    return bool(re.match(r'\s*\{\s*"', text))


def is_file(path: FileName) -> bool:
    """Whether there is such a file. A name that no file could have is none."""
    return os.path.isfile(path)  # noqa: PTH113  (pathlib raises for a name that is too long)


def is_same_file(one: FileName, other: FileName) -> bool:
    """Whether two names lead to one ordinary file."""
    return is_file(one) and is_file(other) and Path(one).samefile(other)


def peek(path: FileName) -> bytes:
    """The start of a file, which does not make it an input."""
    with _reading(), Path(path).open("rb") as file:
        return file.read(_START)


@contextmanager
def guarding(outputs: Sequence[FileName]) -> Iterator[None]:
    """Remember the files that this block reads, and refuse to read one of its `outputs`."""
    token = _guard.set(_Guard(outputs, []))
    try:
        yield
    finally:
        _guard.reset(token)


def inputs_so_far() -> Sequence[FileName]:
    """The files that have been read under the current guard."""
    return guard.inputs if (guard := _guard.get()) else ()
