"""From any result to files, in the format that each name's ending says."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from phonolearn.api.kinds import Kind
from phonolearn.api.output import kind_of
from phonolearn.arguments import checked
from phonolearn.formats.files import FileName, is_file, peek
from phonolearn.formats.results import dumps
from phonolearn.formats.tableaux import Files
from phonolearn.formats.writing import check_output, remove, write_text
from phonolearn.reports.report import Report
from phonosolver.errors import PhonoError

_REPORTS = {
    ".html": Report.html,
    ".htm": Report.html,
    ".tex": Report.latex,
    ".svg": Report.svg,
    ".dot": Report.dot,
}
_NO_GRAMMAR = re.compile(rb'status"?: "?(inconsistent|gave_up)')
"""How the JSON and the reports of a result with no grammar begin."""


def ending_of(path: FileName, kind: Kind) -> str:
    """The format that a name asks for, if this kind of result has it."""
    endings = {ending.lower(): ending for ending in kind.endings}
    if (ending := Path(path).suffix.lower() or next(iter(endings))) not in endings:
        *some, last = (known for known in kind.endings if known != ".htm")
        choices = f"{', '.join(some)} or {last}" if some else last
        raise PhonoError(f"{path}: {kind.name} is saved as {choices}, not as {ending}")
    return endings[ending]


@checked
def save(
    result: Any,
    path: FileName,
    *,
    spare: Collection[FileName | None] = (),
    along_with: Sequence[FileName] = (),
) -> list[Path]:
    """Write a result in the format that the file's ending names, and list the files written.

    Reports end in .html, .tex, .svg or .dot. An analysis can also be JSON, a problem (.toml), or
    tableaux for OTSoft (.txt) or Praat (.OTGrammar), and a filled table .tsv or .csv.

    No file in `spare` is replaced, and a result with no grammar replaces only another such result.
    A side file is replaced only with all the files that it belongs to: this one, and any that it
    is being saved `along_with`.
    """
    path, spare = Path(path), [spare] if isinstance(spare, str) else spare
    check_output(path, spare)
    failed = getattr(result, "status", "solved") != "solved"
    if failed and is_file(path) and (start := peek(path)) and not _NO_GRAMMAR.search(start):
        raise PhonoError(f"{path} exists, and is not replaced by a result with no grammar")
    files = _files_for(result, path, along_with)
    for name in files:
        check_output(name, spare)
    for name, text in files.items():
        if text is None:
            remove(name)
        else:
            write_text(name, text)
    return [name for name, text in files.items() if text is not None]


def _files_for(result: Any, path: Path, along_with: Sequence[FileName]) -> Files:
    kind, result = kind_of(result)
    if (ending := ending_of(path, kind)) in _REPORTS:
        return {path: _REPORTS[ending](kind.report(result, True))}
    if ending == ".json":
        return {path: dumps(kind.json(result))}
    return kind.writers[ending](result, path, along_with)
