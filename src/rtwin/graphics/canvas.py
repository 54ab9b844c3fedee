"""The display list as matplotlib's artists. Importing this module loads matplotlib."""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, IdentityTransform, ScaledTranslation, offset_copy

from rtwin.graphics import shapes
from rtwin.graphics.colours import TRANSPARENT
from rtwin.graphics.labels import text_height, text_width, tick_labels
from rtwin.graphics.lettering import as_matplotlib, placement, text_properties, typeface
from rtwin.graphics.merging import merged
from rtwin.graphics.shapes import Dashes, Frame, Pen, Shape
from rtwin.graphics.symbols import RADIUS, outline
from rtwin.graphics.window import to_inches, user_limits

# R's unit of line width is 1/96 inch.
_POINTS_A_WIDTH = 0.75
_SPINES = {1: "bottom", 2: "left", 3: "top", 4: "right"}


class Canvas:
    """A figure, and how much of a page is on it."""

    def __init__(self, figure: Figure, size: tuple[float, float], background: str) -> None:
        figure.set_size_inches(size)
        figure.set_layout_engine("none")
        figure.set_facecolor("white" if background == TRANSPARENT else background)
        self.figure, self.size = figure, size
        self.panels: dict[Frame, _Panel] = {}
        self.drawn = 0

    def catch_up(self, listed: list[tuple[Frame, Shape]]) -> Figure:
        fresh, self.drawn = listed[self.drawn :], len(listed)
        for frame, shape in merged(fresh):
            if isinstance(shape, shapes.Drawing):
                shape.draw(self.figure)
                continue
            if frame not in self.panels or self.panels[frame].axes not in self.figure.axes:
                self.panels[frame] = _Panel(self, frame)
            _draw(shape, self.panels[frame])
        return self.figure


class _Panel:
    """The Axes of one frame."""

    def __init__(self, canvas: Canvas, frame: Frame) -> None:
        (width, height), (left, right, bottom, top) = canvas.size, frame.plot
        place = (left / width, bottom / height, (right - left) / width, (top - bottom) / height)
        self.frame, self.figure = frame, canvas.figure
        self.axes = self.blank(canvas.figure.add_axes(place))
        # Tied to the Axes, so that margins follow when a window is resized.
        to_plot = Affine2D().translate(-left, -bottom).scale(1 / (right - left), 1 / (top - bottom))
        self.inches = to_plot + self.axes.transAxes
        self.taken: set[Any] = set()
        self.layers = 0

    def blank(self, axes: Axes) -> Axes:
        axes.set_facecolor("none")
        axes.spines[:].set_visible(False)
        axes.grid(False)
        for i, axis in enumerate((axes.xaxis, axes.yaxis)):
            if self.frame[3 + i]:
                (axes.set_yscale if i else axes.set_xscale)("log", nonpositive="mask")
            axis.set_ticks([])
            axis.set_ticks([], minor=True)
        axes.set(xlim=user_limits(self.frame, 0), ylim=user_limits(self.frame, 1))
        return axes

    def claim(self, part: Any) -> bool:
        """Whether one of the Axes' own parts, such as its title, was still free."""
        is_free = part not in self.taken
        self.taken.add(part)
        return is_free

    def on_top(self, clipped: bool) -> dict[str, Any]:
        """R paints in the order of the calls."""
        self.layers += 1
        return {"zorder": 1 + self.layers * 1e-6, "clip_on": clipped}


def _cycled(values: Sequence[Any], count: int, chosen: Any = slice(None)) -> Any:
    """One value for each chosen element, or a single one for all."""
    if len(values) == 1:
        return list(values)
    return [values[i] for i in (np.arange(count)[chosen] % len(values)).tolist()]


def _line_style(dashes: Dashes, width: float) -> Any:
    if not dashes or not width > 0:
        return "solid"
    return (0, tuple(length / min(width, 1) for length in dashes))


def _strokes(pen: Pen, count: int, chosen: Any = slice(None)) -> dict[str, Any]:
    """A pen as the properties of a collection."""
    if len(pen.widths) == len(pen.dashes) == 1:
        pairs = [(pen.widths[0], pen.dashes[0])]
    else:
        indices = np.arange(count)[chosen].tolist()
        pairs = [
            (pen.widths[i % len(pen.widths)], pen.dashes[i % len(pen.dashes)]) for i in indices
        ]
    cap = "butt" if any(pen.dashes) else pen.cap
    return {
        "edgecolors": _cycled(pen.colours, count, chosen),
        "linewidths": [w * _POINTS_A_WIDTH if d is not None and w > 0 else 0 for w, d in pairs],
        "linestyles": [_line_style(d, w) for w, d in pairs] or "solid",
        "capstyle": cap.replace("square", "projecting"),
        "joinstyle": pen.join.replace("mitre", "miter"),
    }


def _line(x: Any, y: Any, pen: Pen, **properties: Any) -> Line2D:
    strokes = _strokes(pen, 1)
    return Line2D(
        x,
        y,
        color=pen.colours[0],
        linewidth=strokes["linewidths"][0],
        linestyle=strokes["linestyles"][0],
        solid_capstyle=strokes["capstyle"],
        solid_joinstyle=strokes["joinstyle"],
        **properties,
    )


@functools.singledispatch
def _draw(shape: object, panel: _Panel) -> None:
    raise TypeError(shape)


@_draw.register
def _draw_line(line: shapes.Line, panel: _Panel) -> None:
    panel.axes.add_line(_line(line.x, line.y, line.pen, **panel.on_top(line.pen.clipped)))


@_draw.register
def _draw_outline(line: shapes.Outline, panel: _Panel) -> None:
    strokes = _strokes(line.pen, 1) | panel.on_top(False)
    path = [np.column_stack([line.x, line.y])]
    panel.axes.add_collection(
        LineCollection(path, transform=panel.inches, **strokes), autolim=False
    )


@_draw.register
def _draw_segments(segments: shapes.Segments, panel: _Panel) -> None:
    ends, pen = segments
    kept = np.isfinite(ends).all(axis=0)
    if not kept.any():
        return
    paths = ends.T[kept].reshape(-1, 2, 2)
    if len(pen.colours) == len(pen.widths) == len(pen.dashes) == 1:
        # One broken line is far cheaper than a collection.
        broken = np.concatenate([paths, np.full((len(paths), 1, 2), np.nan)], axis=1)
        x, y = broken.reshape(-1, 2)[:-1].T
        _draw_line(shapes.Line(x, y, pen), panel)
    else:
        strokes = _strokes(pen, ends.shape[1], kept) | panel.on_top(pen.clipped)
        panel.axes.add_collection(LineCollection(list(paths), **strokes), autolim=False)


@_draw.register
def _draw_points(points: shapes.Points, panel: _Panel) -> None:
    count, pen = len(points.x), points.pen
    places = np.column_stack([points.x, points.y])
    sizes = np.resize(points.sizes, count)
    visible = np.isfinite(places).all(axis=1) & (sizes > 0)
    codes = {symbol: i for i, symbol in enumerate(dict.fromkeys(points.symbols))}
    point_codes = np.resize([codes[symbol] for symbol in points.symbols], count)
    for symbol, code in codes.items():
        chosen = visible & (point_codes == code)
        if symbol is None or not chosen.any():
            continue
        strokes = _strokes(pen, count, chosen)
        faces = _cycled(points.fills, count, chosen)
        if isinstance(symbol, str) or 15 <= symbol <= 20:
            faces = strokes["edgecolors"]
            if symbol not in (19, 20):
                strokes["linewidths"] = [0]
        elif symbol < 15:
            faces = "none"
        marks = PathCollection(
            [outline(symbol, *typeface(""))],
            (RADIUS * sizes[chosen][: 1 if len(points.sizes) == 1 else None]) ** 2,
            offsets=places[chosen],
            offset_transform=panel.axes.transData,
            facecolors=faces,
            **strokes,
            **panel.on_top(pen.clipped),
        )
        marks.set_transform(IdentityTransform())
        panel.axes.add_collection(marks, autolim=False)


def _hatch(density: float, angle: float) -> str:
    """The nearest of matplotlib's patterns, which have six lines an inch for each character."""
    eighth = round(angle / 45) % 4
    return "-/|\\"[eighth] * min(max(round(density / (4.2 if eighth % 2 else 6)), 1), 20)


@_draw.register
def _draw_polygons(polygons: shapes.Polygons, panel: _Panel) -> None:
    corners, fills, pen, shading = polygons
    count = len(corners)
    visible = np.array([np.isfinite(part).all() for part in corners], bool)
    for chosen in [np.array([i]) for i in np.flatnonzero(visible)] if shading else [visible]:
        parts = [corners[i] for i in np.arange(count)[chosen]]
        faces = _cycled(fills, count, chosen)
        density, angle = shading[chosen[0] % len(shading)] if shading else (-1, 0)
        if density > 0:
            hatching = {"edgecolors": faces, "linewidths": 0, "hatch": _hatch(density, angle)}
            lines = PolyCollection(
                parts, facecolors="none", **hatching, **panel.on_top(pen.clipped)
            )
            panel.axes.add_collection(lines, autolim=False)
        if parts:
            strokes = _strokes(pen, count, chosen) | panel.on_top(pen.clipped)
            patches = PolyCollection(parts, facecolors="none" if density >= 0 else faces, **strokes)
            panel.axes.add_collection(patches, autolim=False)


@_draw.register
def _draw_texts(texts: shapes.Texts, panel: _Panel) -> None:
    axes = panel.axes
    for i, (x, y) in enumerate(zip(texts.x, texts.y, strict=True)):
        label, font = texts.labels[i % len(texts.labels)], texts.fonts[i % len(texts.fonts)]
        anchor = texts.anchors[i % len(texts.anchors)]
        if not (label and math.isfinite(x + y) and font.size > 0):
            continue
        alignment, across, up = placement(label, font, anchor, texts.angle)
        shift = ScaledTranslation(across / 72, up / 72, panel.figure.dpi_scale_trans)
        transform = (panel.inches if texts.in_inches else axes.transData) + shift
        properties = text_properties(font, texts.angle)
        properties["horizontalalignment"] = alignment
        content = as_matplotlib(label)
        if texts.role not in ("main", "xlab", "ylab") or not panel.claim(texts.role):
            axes.text(
                x, y, content, transform=transform, **properties, **panel.on_top(texts.clipped)
            )
        elif texts.role == "main":
            axes.set_title(content, y=y, **properties).set(x=x, transform=transform)
        else:
            axis = axes.xaxis if texts.role == "xlab" else axes.yaxis
            axis.set_label_text(content, **properties)
            axis.set_label_coords(x, y, transform)


def _legible(axis: shapes.Axis, texts: list[str], inches: list[float]) -> list[str]:
    """The labels, less each that would crowd the one before."""
    size, labels, edge = axis.font.size / 72, list(texts), -math.inf
    for i in sorted(range(len(labels)), key=inches.__getitem__):
        half = size * (text_height if axis.across else text_width)(labels[i]) / 2
        if labels[i] and inches[i] - half - edge >= axis.gap * size * text_width("m"):
            edge = inches[i] + half
        else:
            labels[i] = ""
    return labels


@_draw.register
def _draw_axis(axis: shapes.Axis, panel: _Panel) -> None:
    direction, name, pen = 1 - axis.side % 2, _SPINES[axis.side], axis.pen
    low, high = sorted(user_limits(panel.frame, direction))
    slack = 0 if panel.frame[3 + direction] else 1e-10 * (high - low)
    kept = [
        i
        for i, at in enumerate(axis.at)
        if low * (1 - 1e-12) - slack <= at <= high * (1 + 1e-12) + slack
    ]
    if not kept:
        return
    axes = panel.axes
    if not panel.claim(direction):
        axes = panel.blank(axes.inset_axes((0, 0, 1, 1)))
    ticks = [axis.at[i] for i in kept]
    inches = to_inches(panel.frame, direction, np.array(ticks)).tolist()
    texts = tick_labels(axis.at, axis.labels) if isinstance(axis.labels, int) else axis.labels
    labels = _legible(axis, [texts[i] for i in kept], inches)
    widths = [max(width, 0) * _POINTS_A_WIDTH for width in pen.widths]
    spine = axes.spines[name]
    spine.set(visible=True, color=pen.colours[0], linewidth=widths[0])
    spine.set_linestyle(_line_style(pen.dashes[0], pen.widths[0]))
    spine.set_position(("outward", axis.offset))
    spine.set_bounds(max(min(axis.at), low), min(max(axis.at), high))
    own = axes.yaxis if direction else axes.xaxis
    own.set_ticks_position(name)  # type: ignore[arg-type]
    own.set_tick_params(
        direction="out" if axis.tick_length > 0 else "in",
        length=abs(axis.tick_length),
        pad=axis.label_offset - max(axis.tick_length, 0),
        width=widths[-1],
        color=pen.colours[-1],
    )
    properties = text_properties(axis.font, 90 if axis.across != bool(direction) else 0)
    properties["horizontalalignment"] = "center"
    if axis.across:
        properties["horizontalalignment"] = "right" if axis.side < 3 else "left"
        properties["verticalalignment"] = "center_baseline"
    own.set_ticks(ticks, [as_matplotlib(label) for label in labels], **properties)
    if not all(map(math.isnan, axis.adjustment)):
        _adjust_labels(axis, labels, own.get_ticklabels(), properties["rotation"])


def _adjust_labels(axis: shapes.Axis, labels: list[str], drawn: list[Any], angle: float) -> None:
    """Move each label by shares of its own width and height."""
    usual = (float(axis.side < 3), 0.5) if axis.across else (0.5, 0.0)
    along, up = np.nan_to_num(np.subtract(usual, axis.adjustment)) * axis.font.size
    for label, text in zip(labels, drawn, strict=True):
        x, y = along * text_width(label), up * text_height(label)
        x, y = (-y, x) if angle else (x, y)
        text.set_transform(offset_copy(text.get_transform(), text.figure, x, y, units="points"))


@_draw.register
def _draw_mesh(mesh: shapes.Mesh, panel: _Panel) -> None:
    scale: dict[str, Any] = {"vmin": -0.5, "vmax": len(mesh.colours) - 0.5}
    scale["cmap"] = ListedColormap(mesh.colours)
    panel.axes.pcolormesh(mesh.x, mesh.y, mesh.shades.T, **scale, **panel.on_top(True))


@_draw.register
def _draw_bands(bands: shapes.Bands, panel: _Panel) -> None:
    heights, order = np.ma.masked_invalid(bands.z.T), panel.on_top(True)["zorder"]
    panel.axes.contourf(bands.x, bands.y, heights, bands.levels, colors=bands.colours, zorder=order)


@_draw.register
def _draw_contours(contours: shapes.Contours, panel: _Panel) -> None:
    levels, order = np.unique(contours.levels, return_index=True)
    strokes = _strokes(contours.pen, len(contours.levels), order)
    lines = panel.axes.contour(
        contours.x,
        contours.y,
        np.ma.masked_invalid(contours.z.T),
        levels,
        colors=strokes["edgecolors"],
        linewidths=strokes["linewidths"],
        linestyles=strokes["linestyles"],
        zorder=panel.on_top(True)["zorder"],
    )
    if contours.labels:
        labels = [
            as_matplotlib(label) for label in _cycled(contours.labels, len(contours.levels), order)
        ]
        names = dict(zip(levels, itertools.cycle(labels), strict=False))
        lines.clabel(fmt=names, fontsize=contours.font.size, inline_spacing=2)
