"""Writing files so that nothing is lost: not an input, not half a file, not a protected one."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from phonolearn.formats.files import FileName, inputs_so_far, is_same_file
from phonosolver.errors import PhonoError


@contextmanager
def _writing(path: FileName) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:  # pathlib's word for a loop of links
        reason = getattr(error, "strerror", None) or error
        raise PhonoError(f"{path} cannot be written: {reason}") from None


def check_output(path: FileName, inputs: Iterable[FileName | None] = ()) -> None:
    """Refuse a path that cannot be written, is protected, or is among the inputs."""
    if "\0" in str(path):
        raise PhonoError(f"{str(path)!r} cannot be a file's name")
    with _writing(path):
        target = Path(path)
        if target.is_dir() or not target.resolve().parent.is_dir():
            raise PhonoError(
                f"{path} cannot be written: it is a folder, or its folder does not exist"
            )
        if any(source and is_same_file(path, source) for source in (*inputs, *inputs_so_far())):
            raise PhonoError(
                f"{path} is an input, and will not be overwritten; choose another name"
            )
        # Replacing a file needs no right to write to it, and the superuser has every right.
        if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise PhonoError(f"{path} is read-only, and will not be replaced; choose another name")


def write_text(path: FileName, text: str) -> None:
    """Write a file whole or not at all."""
    check_output(path)
    with _writing(path):
        if Path(path).exists() and not Path(path).is_file():  # a device or pipe cannot be replaced
            Path(path).write_text(text, "utf-8")
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{token_hex(8)}.part")
        try:
            draft.write_text(text, "utf-8")
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def remove(path: Path) -> None:
    """Delete a file that no longer belongs to anything."""
    with _writing(path):
        path.unlink(missing_ok=True)
