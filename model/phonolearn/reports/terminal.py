"""A report as plain text."""

import shutil
import textwrap
from collections.abc import Sequence

from phonolearn.reports.blocks import Block, Table, Text, printable
from phonolearn.text import width_of


def as_text(title: str, blocks: Sequence[Block]) -> str:
    """The report within the terminal's width, as far as its tables allow. Drawings are left out."""
    width = min(shutil.get_terminal_size((100, 24)).columns, 110)
    lines, previous = [printable(title)], ""
    for block in blocks:
        if isinstance(block, Table):
            lines += [""] * (previous == "table") + [f"  {line}".rstrip() for line in _table(block)]
        elif isinstance(block, Text) and block.kind == "heading":
            lines += ["", printable(block.text)]
        elif isinstance(block, Text):
            first = "  - " if block.kind == "item" else "  "
            wrapper = textwrap.TextWrapper(width, first, " " * len(first), break_on_hyphens=False)
            lines += wrapper.wrap(printable(block.text))
        else:
            continue
        previous = block.kind
    return "\n".join(lines)


def _table(table: Table) -> list[str]:
    texts = [list(table.header), *([cell.text for cell in row] for row in table.rows)]
    texts = [list(map(printable, row)) for row in texts]
    widths = [max(map(width_of, column)) for column in zip(*texts)]
    shaded = [[False] * len(widths), *([cell.shaded for cell in row] for row in table.rows)]
    if table.breaks is None:
        gaps = ["", *["  "] * len(widths)]
    else:
        gaps = ["", *(" │ " if n in table.breaks else " ┆ " for n in range(1, len(widths)))]
    lines = [
        "".join(
            gap + text + ("░" if dim else " ") * (width - width_of(text))
            for gap, text, dim, width in zip(gaps, row, shades, widths)
        )
        for row, shades in zip(texts, shaded)
    ]
    rule = "".join(g.translate(str.maketrans(" │┆", "─┼┼")) + "─" * w for g, w in zip(gaps, widths))
    return [lines[0], rule, *lines[1:]] if any(table.header) else lines[1:]
