"""A report, and the formats that it can be drawn in."""

from collections.abc import Sequence
from dataclasses import dataclass

from phonolearn.reports.blocks import Block
from phonolearn.reports.terminal import as_text
from phonosolver.backend import Status


@dataclass(frozen=True, repr=False)
class Report:
    """A result laid out for reading. Print it, show it in Jupyter, or `save` it."""

    title: str
    blocks: Sequence[Block]
    status: Status = Status.SOLVED

    def __repr__(self) -> str:
        return f"<Report: {self.title}>"

    def __str__(self) -> str:
        return as_text(self.title, self.blocks)

    def _repr_html_(self) -> str:
        return self.render("fragment.html")

    def html(self) -> str:
        """One self-contained web page."""
        return self.render("page.html")

    def latex(self) -> str:
        """A whole document for XeLaTeX or LuaLaTeX."""
        return self.render("paper.tex")

    def svg(self) -> str:
        """The Hasse diagram or the plot of weights."""
        return self.render("drawing.svg")

    def dot(self) -> str:
        """The Hasse diagram for Graphviz."""
        return self.render("hasse.dot")

    def render(self, template: str) -> str:
        """The report through one of the templates."""
        from phonolearn.reports.markup import render

        return render(template, self.title, self.blocks, self.status)
