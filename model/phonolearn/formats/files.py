"""Reading and writing whole files."""

import os
import re
import stat
from collections.abc import Iterable
from pathlib import Path

import webencodings

from phonolearn import limits
from phonosolver.errors import PhonoError

FileName = str | os.PathLike[str]


def read_bytes(path: FileName) -> bytes:
    """A file's contents, if it is within the limit."""
    try:
        limits.check("bytes in a file", Path(path).stat().st_size)
        with Path(path).open("rb") as file:
            data = file.read(limits.LIMITS["bytes in a file"] + 1)
    except OSError as error:
        raise PhonoError(f"cannot be read: {error.strerror}") from None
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


def check_output(path: FileName, inputs: Iterable[FileName | None] = ()) -> None:
    """Refuse, before any work is done, a path that is an input or cannot be written."""
    target = Path(path)
    if target.is_dir() or not target.resolve().parent.is_dir():
        raise PhonoError(f"{path} cannot be written: it is a folder, or its folder does not exist")
    if target.exists() and any(s and Path(s).exists() and target.samefile(s) for s in inputs):
        raise PhonoError(f"{path} is an input, and will not be overwritten; choose another name")


def write_text(path: FileName, text: str) -> None:
    """Write a file whole or not at all."""
    check_output(path)
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        if Path(path).exists() and not Path(path).is_file():  # a device or pipe cannot be replaced
            Path(path).write_text(text, "utf-8")
            return
        draft.write_text(text, "utf-8")
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    except OSError as error:
        raise PhonoError(f"{path} cannot be written: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()
