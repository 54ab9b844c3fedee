"""A graph drawn in layers, with parents above children (Sugiyama, Tagawa and Toda, 1981)."""

import itertools
import statistics
from collections.abc import Collection, Hashable, Sequence
from typing import Any

from rtwin.graphics.devices import add_drawing

# Sizes in inches.
_LAYER_HEIGHT, _LETTER_WIDTH, _NODE_MARGIN, _BEND_WIDTH = 0.8, 0.095, 0.5, 0.22
_LARGEST_PAGE, _FONT_POINTS, _SWEEPS = 16.0, 10, 12

Layers = list[list[Hashable]]


def _layered(graph: Any, nodes: Sequence[str]) -> tuple[Layers, list[list[Hashable]]]:
    """The layers, and each arrow's route, which has a bend in every layer that it crosses."""
    depth: dict[str, int] = {}
    for node in nodes:
        depth[node] = max((depth[parent] + 1 for parent in graph.pred[node]), default=0)
    for node in reversed(nodes):
        if graph.out_degree(node) > graph.in_degree(node):
            depth[node] = min(depth[child] for child in graph.succ[node]) - 1
    layers: Layers = [[] for _ in range(max(depth.values(), default=0) + 1)]
    for node in nodes:
        layers[depth[node]].append(node)
    routes = []
    for parent, child in graph.edges:
        bends = [(parent, child, level) for level in range(depth[parent] + 1, depth[child])]
        for bend in bends:
            layers[bend[2]].append(bend)
        routes.append([parent, *bends, child])
    return layers, routes


def _width(item: Hashable) -> float:
    return len(item) * _LETTER_WIDTH + _NODE_MARGIN if isinstance(item, str) else _BEND_WIDTH


def _spaced(layer: list[Hashable], wanted: dict[Hashable, float]) -> dict[Hashable, float]:
    """The places nearest to the wanted ones at which the items of a layer do not overlap."""
    from scipy.optimize import isotonic_regression

    gaps = [(_width(a) + _width(b)) / 2 for a, b in itertools.pairwise(layer)]
    packed = list(itertools.accumulate(gaps, initial=0.0))
    shifts = isotonic_regression(
        [wanted[item] - x for item, x in zip(layer, packed, strict=True)]
    ).x
    return {item: x + shift for item, x, shift in zip(layer, packed, shifts, strict=True)}


def layout(graph: Any, nodes: Sequence[str]) -> tuple[dict[Hashable, tuple[float, float]], Layers]:
    """The place of each node and bend, in inches, and the routes of the arrows."""
    layers, routes = _layered(graph, nodes)
    above: dict[Hashable, list[Hashable]] = {item: [] for layer in layers for item in layer}
    below: dict[Hashable, list[Hashable]] = {item: [] for item in above}
    for upper, lower in (pair for route in routes for pair in itertools.pairwise(route)):
        below[upper].append(lower)
        above[lower].append(upper)
    x = dict.fromkeys(above, 0.0)
    for sweep in range(_SWEEPS + 3):
        for layer in filter(None, layers[::-1] if sweep % 2 else layers):
            wanted = {}
            for item in layer:
                near = (
                    above[item] + below[item]
                    if sweep >= _SWEEPS
                    else (below if sweep % 2 else above)[item]
                )
                wanted[item] = statistics.fmean(x[other] for other in near or [item])
            layer.sort(key=wanted.__getitem__)
            x |= _spaced(layer, wanted)
    places = {
        item: (x[item], -i * _LAYER_HEIGHT) for i, layer in enumerate(layers) for item in layer
    }
    return places, routes


def draw(graph: Any, nodes: Sequence[str], title: str | None, highlight: Collection[str]) -> None:
    """Put the graph on a page of its own."""
    places, routes = layout(graph, nodes)
    left = min((x - _width(item) / 2 for item, (x, _) in places.items()), default=0) - 0.3
    right = max((x + _width(item) / 2 for item, (x, _) in places.items()), default=0) + 0.3
    bottom, top = min((y for _, y in places.values()), default=0) - 0.4, 0.8 if title else 0.4
    spare = max(0, len(title or "") * 1.3 * _LETTER_WIDTH - (right - left)) / 2
    left, right = left - spare, right + spare
    scale = min(1.0, _LARGEST_PAGE / max(right - left, top - bottom))

    def paint(figure: Any) -> None:
        axes = figure.add_axes((0, 0, 1, 1), xlim=(left, right), ylim=(bottom, top))
        axes.set_axis_off()
        text = {
            "ha": "center",
            "va": "center",
            "fontsize": _FONT_POINTS * scale,
            "parse_math": False,
        }
        boxes: dict[Hashable, Any] = {}
        for node in nodes:
            fill = "#ffd98a" if node in highlight else "white"
            box = {"boxstyle": "round,pad=0.5", "facecolor": fill, "linewidth": scale}
            boxes[node] = axes.text(*places[node], node, bbox=box, **text).get_bbox_patch()
        for route in routes:
            for upper, lower in itertools.pairwise(route):
                arrow = {
                    "patchA": boxes.get(upper),
                    "patchB": boxes.get(lower),
                    "shrinkA": 0,
                    "shrinkB": 0,
                }
                arrow |= {
                    "arrowstyle": "-|>" if lower in boxes else "-",
                    "color": "0.2",
                    "linewidth": scale,
                }
                axes.annotate(
                    "",
                    places[lower],
                    places[upper],
                    arrowprops=arrow,
                    fontsize=12 * scale,
                    zorder=4,
                )
        if title:
            axes.text((left + right) / 2, 0.55, title, fontweight="bold", **text)

    add_drawing(paint, size=((right - left) * scale, (top - bottom) * scale))
