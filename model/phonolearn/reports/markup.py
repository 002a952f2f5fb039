"""A report through a template. Each language's escaping is applied to everything, automatically."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from phonolearn.reports.blocks import Block, printable
from phonolearn.reports.drawing import Drawing
from phonosolver.errors import PhonoError

_LATEX = str.maketrans(
    {
        **{letter: f"\\{letter}" for letter in "#$%&_{}"},
        # Braces keep these from being read as options to a command before them.
        **{letter: f"{{{letter}}}" for letter in "[]*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\textquotedbl{}",
        "~": r"\textasciitilde{}",
        "☞": r"\ding{43}",
        "≫": r"\ensuremath{\gg}",
        "→": r"\ensuremath{\rightarrow}",
        "∅": r"\ensuremath{\emptyset}",
    }
)
_LIGATURE = re.compile(r"([-<>,])(?=\1)")
"""TeX makes dashes and quotation marks of these when they are doubled."""
_ESCAPES: dict[str, Callable[[str], str]] = {
    "tex": lambda text: _LIGATURE.sub(r"\1{}", text.translate(_LATEX)),
    "dot": lambda text: text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;"),
}


@cache
def _environment(language: str) -> Environment:
    def finish(value: object) -> object:
        if isinstance(value, float):
            return round(value, 1)
        if type(value) is not str:
            return value
        return _ESCAPES.get(language, str)(printable(value))

    environment = Environment(
        loader=PackageLoader("phonolearn.reports"),
        autoescape=language not in _ESCAPES,
        finalize=finish,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    if language == "tex":  # LaTeX has its own use for braces
        return environment.overlay("<%", "%>", "<<", ">>", "<#", "#>")
    return environment


def render(template: str, title: str, blocks: Sequence[Block], status: str) -> str:
    """The report, or for SVG and DOT its first drawing."""
    language = template.rpartition(".")[2]
    blocks = [block() if callable(block) else block for block in blocks]
    drawing = next((block for block in blocks if isinstance(block, Drawing)), None)
    if language in ("svg", "dot") and (
        drawing is None or (language == "dot" and drawing.edges is None)
    ):
        needs = "a ranking" if language == "dot" else "a ranking or weights"
        raise PhonoError(f"there is no picture to write as {language.upper()}: that needs {needs}")
    report = {"title": title, "blocks": blocks, "status": status}
    return _environment(language).get_template(template).render(report=report, drawing=drawing)
