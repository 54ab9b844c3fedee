"""What surrounds a plot: axes, the box, titles and other text in the margins."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.missing import is_na_scalar
from rtwin.core.options import OPTIONS
from rtwin.core.vectors import Value, VectorLike, as_array, result
from rtwin.graphics.colours import as_colours
from rtwin.graphics.coordinates import positions
from rtwin.graphics.devices import current_device, plotting
from rtwin.graphics.labels import Math, as_labels, number_labels
from rtwin.graphics.settings import as_numbers
from rtwin.graphics.shapes import Axis, Box, Font, Outline, Pen, Texts
from rtwin.graphics.styles import Style, font_of, fonts_of, pen_of, style_of
from rtwin.graphics.ticks import tick_positions
from rtwin.graphics.window import to_inches

# The corners through which each type of box runs, as positions in a Box.
_BOX_PATHS = {
    "o": ((0, 1, 1, 0, 0), (2, 2, 3, 3, 2)),
    "l": ((0, 0, 1), (3, 2, 2)),
    "7": ((0, 1, 1), (3, 3, 2)),
    "c": ((1, 0, 0, 1), (3, 3, 2, 2)),
    "[": ((1, 0, 0, 1), (3, 3, 2, 2)),
    "]": ((0, 1, 1, 0), (3, 3, 2, 2)),
    "u": ((0, 0, 1, 1), (3, 2, 2, 3)),
}
# For each side, its edge's position in a Box, and which way is out.
_EDGES = {1: (2, -1), 2: (0, -1), 3: (3, 1), 4: (1, 1)}


def checked_side(side: Any) -> int:
    if side not in _EDGES:
        raise RError(f"invalid axis number {side}: the sides are 1 to 4")
    return int(side)


def _is_across(style: Style, side: int) -> bool:
    """Whether ``las`` turns text on this side perpendicular to it."""
    return style["las"] in ((2, 3) if side % 2 else (1, 2))


def _text_offset(side: int, across: bool) -> float:
    """How many lines further out than its line number a text's anchor lies."""
    return 0 if across else 0.8 if side in (1, 4) else 0.2


def default_ticks(style: Style, side: int) -> list[float]:
    device, axis = current_device(), 1 - side % 2
    name, frame = "yaxp" if axis else "xaxp", device.frame
    rule = style.get("own_" + name) or device.par[name]
    extent = (frame.usr[2 * axis], frame.usr[2 * axis + 1])
    return tick_positions(rule, extent, style["lab"][axis], frame.ylog if axis else frame.xlog)


def draw_axis(
    style: Style,
    side: int,
    at: list[float] | None = None,
    labels: Sequence[str] | None = None,
    *,
    pen: Pen | None = None,
    line: float = 0,
    gap: float | None = None,
    adjustment: tuple[float, float] = (math.nan, math.nan),
) -> None:
    """One axis, unless ``xaxt`` or ``yaxt`` is "n"; ``line`` moves it outwards."""
    device = current_device()
    plot = device.plot_frame().plot
    if style["xaxt" if side % 2 else "yaxt"] == "n":
        return
    if at is None:
        at = default_ticks(style, side)
    points, across, mgp = device.line_height * 72, _is_across(style, side), style["mgp"]
    tick_length, tck = -style["tcl"] * points, style["tck"]
    if tck == tck:
        width, height = plot[1] - plot[0], plot[3] - plot[2]
        tick_length = (
            -72 * tck * (min(width, height) if abs(tck) <= 0.5 else (width, height)[side % 2])
        )
    device.draw(
        Axis(
            side,
            at,
            OPTIONS["scipen"] if labels is None else labels,
            font_of(style, "axis"),
            across,
            (mgp[2] + line) * points,
            tick_length if tick_length == tick_length else 0,
            (mgp[1] - mgp[2] + _text_offset(side, across)) * points,
            pen or Pen(as_colours(style["fg"]), [1], [()]),
            (0.25 if across else 1) if gap is None else gap,
            adjustment,
        )
    )


@public("plot")
@plotting
def axis(
    side: int,
    at: VectorLike = None,
    labels: VectorLike = True,
    tick: bool = True,
    line: float | None = None,
    pos: float | None = None,
    *,
    font: int | None = None,
    lty: VectorLike = "solid",
    lwd: float = 1,
    lwd_ticks: float | None = None,
    col: VectorLike = None,
    col_ticks: VectorLike = None,
    hadj: float = math.nan,
    padj: float = math.nan,
    gap_axis: float | None = None,
    **pars: Any,
) -> Value:
    """Add an axis below (1), left (2), above (3) or right (4), and return where its ticks are."""
    side, device = checked_side(side), current_device()
    style, frame = style_of(pars, {"font_axis": font}), device.plot_frame()
    is_switch = isinstance(labels, bool | np.bool_) or labels is None or is_na_scalar(labels)
    if at is None and not is_switch:
        raise RError("'labels' is supplied and not 'at'")
    ticks = default_ticks(style, side) if at is None else positions(at).tolist()
    order = sorted(
        (i for i, tick in enumerate(ticks) if math.isfinite(tick)), key=ticks.__getitem__
    )
    places, texts = [ticks[i] for i in order], None
    if not is_switch:
        texts = list(map(_axis_labels(ticks, labels).__getitem__, order))
    elif not labels or labels != labels:
        texts = [""] * len(places)
    colours = as_colours(style["fg"] if col is None else col)[:1]
    widths = [lwd, lwd if lwd_ticks is None else lwd_ticks] if tick else [0.0]
    pen = pen_of(style, colours, lty, widths)
    if col_ticks is not None:
        pen.colours.append(as_colours(col_ticks)[0])
    if pos is not None and pos == pos:
        edge, outwards = _EDGES[side]
        line = outwards * (to_inches(frame, side % 2, pos) - frame.plot[edge]) / device.line_height
    line = line if line is not None and line == line else 0
    draw_axis(style, side, places, texts, pen=pen, line=line, gap=gap_axis, adjustment=(hadj, padj))
    return result(np.array(places))


def _axis_labels(ticks: list[float], labels: VectorLike) -> list[str]:
    texts = as_labels(labels)
    if (values := as_array(labels)).dtype.kind == "f":
        texts = number_labels(values.ravel().tolist())
    if len(texts) != len(ticks):
        raise RError(f"'at' and 'labels' lengths differ, {len(ticks)} != {len(texts)}")
    return texts


@public("plot")
def axTicks(side: int) -> Value:
    """Where `axis` would put the ticks on this side of the current plot."""
    return result(np.array(default_ticks(style_of(), checked_side(side))))


def draw_box(style: Style, region: Box | None = None, pen: Pen | None = None) -> None:
    device = current_device()
    if style["bty"] != "n":
        region = region or device.frame.plot
        across, up = _BOX_PATHS[style["bty"].lower()]
        pen = pen or Pen(as_colours(style["fg"]), [device.par["lwd"]], [()])
        device.draw(Outline([region[i] for i in across], [region[i] for i in up], pen))


@public("plot")
@plotting
def box(which: str = "plot", lty: VectorLike = "solid", **pars: Any) -> None:
    """Draw a box around the "plot", the "figure", or the "inner" or "outer" region."""
    device, style = current_device(), style_of(pars)
    regions = {
        "plot": device.plot_frame().plot,
        "figure": device.frame.figure,
        "inner": device.inner_region(),
        "outer": (0, device.size[0], 0, device.size[1]),
    }
    region = regions[match_arg(which, tuple(regions), "which")]
    draw_box(style, region, pen_of(style, pars.get("col", style["fg"]), lty))


def draw_margin_text(
    label: str,
    font: Font,
    side: int,
    line: float,
    *,
    anchor: tuple[float, float] = (0.5, 0.0),
    along: float | None = None,
    outer: bool = False,
    across: bool = False,
    role: str = "",
) -> None:
    """Text so many lines out from a side. ``along`` is in inches; the anchor sets its default."""
    device = current_device()
    region = device.inner_region() if outer else device.plot_frame().plot
    edge, outwards = _EDGES[side]
    out = region[edge] + outwards * (line + _text_offset(side, across)) * device.line_height
    if along is None:
        start, end = region[:2] if side % 2 else region[2:]
        along = start + (0.5 if across else anchor[0]) * (end - start)
    x, y = (along, out) if side % 2 else (out, along)
    angle = 90 if across == bool(side % 2) else 0
    role = "" if outer else role
    device.draw(Texts((x,), (y,), (label,), (font,), ((*anchor, 0, 0),), angle, False, True, role))


def draw_titles(style: Style, line: float | None = None, outer: bool = False) -> None:
    """The style's ``main``, ``sub``, ``xlab`` and ``ylab``."""
    for role, part, side in (
        ("main", "main", 3),
        ("sub", "sub", 1),
        ("xlab", "lab", 1),
        ("ylab", "lab", 2),
    ):
        text = style.get(role)
        if text is None or not any(labels := as_labels(text)):
            continue
        label = labels[0] if Math in map(type, labels) else "\n".join(labels)
        adj = as_numbers(style["adj"])[0]
        if role != "main":
            out, lift = style["mgp"][0] + (role == "sub") if line is None else line, 0.0
        elif line is None:
            out, lift = style["oma" if outer else "mar"][2] / 2 - 0.2, 0.5
        else:
            out, lift = line - 0.2, 0.0
        font = font_of(style, part)
        draw_margin_text(label, font, side, out, anchor=(adj, lift), outer=outer, role=role)


def annotate(style: Style, **default_titles: Any) -> None:
    """The titles of a new plot, unless ``ann`` is false."""
    if style["ann"]:
        draw_titles({**default_titles, **style} if default_titles else style)


def finish_plot(style: Style, **default_titles: Any) -> None:
    """The usual surroundings of a new plot: two axes, a box and titles."""
    has_axes = style.get("axes", True)
    if has_axes:
        draw_axis(style, 1)
        draw_axis(style, 2)
    if style.get("frame_plot", has_axes):
        draw_box(style)
    annotate(style, **default_titles)


@public("plot")
@plotting
def title(
    main: VectorLike = None,
    sub: VectorLike = None,
    xlab: VectorLike = None,
    ylab: VectorLike = None,
    line: float | None = None,
    outer: bool = False,
    **pars: Any,
) -> None:
    """Add a title, a subtitle or axis labels to the current plot."""
    current_device().plot_frame()
    style = style_of(pars, main=main, sub=sub, xlab=xlab, ylab=ylab)
    draw_titles(style, line if line == line else None, outer)


@public("plot")
@plotting
def mtext(
    text: VectorLike,
    side: VectorLike = 3,
    line: VectorLike = 0,
    outer: bool = False,
    at: VectorLike = None,
    adj: VectorLike = None,
    padj: VectorLike = None,
    **pars: Any,
) -> None:
    """Write text in a margin of the plot or, with ``outer``, of the page."""
    device, style = current_device(), style_of(pars)
    frame, labels = device.plot_frame(), as_labels(text)
    if not labels:
        raise RError("zero-length 'text' specified")
    columns = [as_numbers(math.nan if v is None else v) for v in (side, line, at, adj, padj)]
    count = max(len(labels), *map(len, columns))
    # Unlike everywhere else, `cex` here is not relative to the layout's.
    fonts = fonts_of({**style, "size": style["ps"]}, count)
    for i in range(count):
        edge, out, place, shift, lift = (column[i % len(column)] for column in columns)
        edge = checked_side(edge)
        across, axis = _is_across(style, edge), 1 - edge % 2
        along = None
        if place == place:
            start, end = device.inner_region()[2 * axis : 2 * axis + 2]
            along = start + place * (end - start) if outer else to_inches(frame, axis, place)
        shift = shift if shift == shift else float(edge < 3) if across else 0.5
        anchor = (shift, lift if lift == lift else 0.5 * across)
        label, font = labels[i % len(labels)], fonts[i % len(fonts)]
        draw_margin_text(
            label, font, edge, out, anchor=anchor, along=along, outer=outer, across=across
        )
