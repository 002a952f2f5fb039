"""Hasse diagrams and plots of weights, laid out once for SVG, TikZ and DOT."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from phonolearn.text import width_of

_LETTER, _LINE, _LEVEL, _BAR = 8.2, 22, 64, 320
"""Sizes in pixels, for 14-pixel type."""
_WIDEST = 1100


class Label(NamedTuple):
    """Text centred on y, and anchored at x by its start, middle or end."""

    x: float
    y: float
    text: str
    anchor: str = "middle"


class Line(NamedTuple):
    """A line from one point to another. `style` is solid, dashed or bar."""

    x1: float
    y1: float
    x2: float
    y2: float
    style: str = "solid"


@dataclass(frozen=True)
class Drawing:
    """Labels and lines. A Hasse diagram also has `edges`, between labels by their index."""

    width: float
    height: float
    labels: Sequence[Label]
    lines: Sequence[Line]
    edges: Sequence[tuple[int, int, str]] | None = None
    kind = "drawing"


def weight_plot(weights: Mapping[str, float]) -> Drawing:
    """A bar for each constraint, heaviest first."""
    left, top = 16 + _LETTER * max(map(width_of, weights)), max(*weights.values(), 1e-9)
    labels, lines = [], []
    for n, (name, weight) in enumerate(sorted(weights.items(), key=lambda item: -item[1])):
        y, end = _LINE * (n + 0.75), left + _BAR * weight / top
        labels += [Label(left - 8, y, name, "end"), Label(end + 6, y, f"{weight:.4g}", "start")]
        lines.append(Line(left, y, end, y, "bar"))
    return Drawing(left + _BAR + 80, _LINE * (len(weights) + 0.5), labels, lines)


def hasse_diagram(
    strata: Sequence[Sequence[str]], arguments: Sequence[tuple[Sequence[str], Sequence[str]]]
) -> Drawing:
    """Each constraint above those that it must dominate. Dashed lines meet in a node "or".

    `arguments` are winners and losers. Constraints in no argument stand in a row at the foot.
    """
    import networkx as nx

    names = [name for stratum in strata for name in stratum]
    number, texts = {name: n for n, name in enumerate(names)}, list(names)
    graph: nx.DiGraph[int] = nx.empty_graph(len(names), nx.DiGraph)
    downward, above = graph.copy(), {}
    for winners, losers in (([number[c] for c in side] for side in both) for both in arguments):
        # Disjunctions can make cycles. The strata fit them, so some winner precedes every loser.
        source, highest = winners[0], [winner for winner in winners if winner < min(losers)]
        if len(winners) > 1:
            above[source := len(texts)] = highest
            texts.append("or")
            graph.add_edges_from(product(winners, [source]), style="dashed")
        graph.add_edges_from(product([source], losers), style="solid")
        downward.add_edges_from(product(highest, losers))
    layers = enumerate(nx.topological_generations(downward))
    depth: dict[int, float] = {node: n for n, layer in layers for node in layer}
    depth |= {node: 0.5 + max(map(depth.__getitem__, own)) for node, own in above.items()}
    edges = [(a, b, graph[a][b]["style"]) for a, b in graph.edges]
    linked = {node for edge in graph.edges for node in edge}
    foot = max((depth[node] + 1 for node in linked), default=0)
    rows = defaultdict(list)
    for node in range(len(texts)):
        rows[depth[node] if node in linked else foot].append(node)
    places = _place(rows, graph.pred, [_LETTER * width_of(text) + 28 for text in texts], foot)
    width = 2 * max(abs(x) + _LETTER * width_of(texts[n]) / 2 + 16 for n, (x, _) in places.items())
    labels = [Label(places[n][0] + width / 2, places[n][1], text) for n, text in enumerate(texts)]
    lines = []
    for a, b, style in edges:
        clear = 11 if labels[a].y < labels[b].y else -11
        lines.append(
            Line(labels[a].x, labels[a].y + clear, labels[b].x, labels[b].y - clear, style)
        )
    return Drawing(width, max(label.y for label in labels) + _LINE, labels, lines, edges)


def _place(
    rows: Mapping[float, list[int]],
    parents: Mapping[int, Iterable[int]],
    widths: list[float],
    foot: float,
) -> dict[int, tuple[float, float]]:
    """Centre each row, in the order of its nodes' parents, so that few lines cross."""
    places: dict[int, tuple[float, float]] = {}

    def pull(node: int) -> float:
        above = [places[parent][0] for parent in parents[node] if parent in places]
        return sum(above) / max(len(above), 1)

    y = _LINE - _LEVEL
    for level in sorted(rows):
        y += _LEVEL
        lines: list[list[int]] = [[]]
        for node in sorted(rows[level], key=pull):
            if level == foot and sum(widths[n] for n in lines[-1]) > _WIDEST * 0.6:
                lines.append([])
            lines[-1].append(node)
        for k, line in enumerate(lines):
            x = -sum(widths[node] for node in line) / 2
            for node in line:
                places[node] = x + widths[node] / 2, y + k * _LINE
                x += widths[node]
    return places
