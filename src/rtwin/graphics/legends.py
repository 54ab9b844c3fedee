"""Legends. All lengths here are in inches."""

import math
from typing import Any

import numpy as np

from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, result
from rtwin.graphics.colours import TRANSPARENT, as_colours
from rtwin.graphics.coordinates import xy_coordinates
from rtwin.graphics.devices import current_device, log_call, plotting
from rtwin.graphics.invisible import InvisibleList
from rtwin.graphics.labels import as_labels, text_height, text_width
from rtwin.graphics.primitives import draw_points, draw_polygons, rectangles
from rtwin.graphics.settings import as_dashes, as_numbers
from rtwin.graphics.shapes import Frame, Segments, Texts
from rtwin.graphics.styles import Style, fonts_of, given, pen_of, style_of
from rtwin.graphics.window import from_inches, to_inches

# How far right and how far up each keyword puts the box.
_PLACES = {
    "bottomright": (1, 0),
    "bottom": (0.5, 0),
    "bottomleft": (0, 0),
    "left": (0, 0.5),
    "topleft": (0, 1),
    "top": (0.5, 1),
    "topright": (1, 1),
    "right": (1, 0.5),
    "center": (0.5, 0.5),
}


def _by_keyword(frame: Frame, keyword: str, size: list[float], inset: VectorLike) -> list[float]:
    """The bottom left corner of the box."""
    shares, margins = _PLACES[match_arg(keyword, tuple(_PLACES), "x")], as_numbers(inset) * 2
    corner = []
    for axis, share in enumerate(shares):
        start, end = frame.plot[2 * axis : 2 * axis + 2]
        margin = margins[axis] * (end - start)
        corner.append(start + margin + share * (end - start - 2 * margin - size[axis]))
    return corner


def _in_data(frame: Frame, *inches: Any) -> Any:
    """Alternate x and y places on the page, as the rows of a matrix of the plot's coordinates."""
    rows = np.broadcast_arrays(*map(np.atleast_1d, inches))
    return np.array([from_inches(frame, i % 2, row) for i, row in enumerate(rows)])


def _measures(frame: Frame, left: float, top: float, size: list[float], x: Any, y: Any) -> Value:
    """What `legend` returns, which is in logarithms on a logarithmic axis."""
    linear = frame._replace(xlog=False, ylog=False)
    x0, y0, x1, y1 = _in_data(linear, left, top - size[1], left + size[0], top)[:, 0].tolist()
    places = {"x": result(from_inches(linear, 0, x)), "y": result(from_inches(linear, 1, y))}
    return InvisibleList(rect={"w": x1 - x0, "h": y1 - y0, "left": x0, "top": y1}, text=places)


def _write(style: Style, x: Any, y: Any, labels: list[str], adj: list[float]) -> None:
    anchor = (adj[0], adj[1] if len(adj) > 1 else 0.5, 0, 0)
    fonts = fonts_of(style, len(labels))
    current_device().draw(Texts(x, y, labels, fonts, [anchor], 0, style["xpd"] is False, True))


@public("plot")
@plotting
def legend(
    x: Any,
    y: Any = None,
    legend: VectorLike = None,
    fill: VectorLike = None,
    col: VectorLike = None,
    border: VectorLike = "black",
    lty: VectorLike = None,
    lwd: VectorLike = None,
    pch: VectorLike = None,
    angle: VectorLike = 45,
    density: VectorLike = None,
    bty: str = "o",
    bg: VectorLike = None,
    box_lwd: float | None = None,
    box_lty: VectorLike = None,
    box_col: VectorLike = None,
    pt_bg: VectorLike = None,
    cex: float = 1,
    pt_cex: VectorLike = None,
    pt_lwd: VectorLike = None,
    xjust: float = 0,
    yjust: float = 1,
    x_intersp: float = 1,
    y_intersp: float = 1,
    adj: VectorLike = (0, 0.5),
    text_width: float | None = None,
    text_col: VectorLike = None,
    text_font: VectorLike = None,
    merge: bool | None = None,
    *,
    plot: bool = True,
    ncol: int = 1,
    horiz: bool = False,
    title: VectorLike = None,
    inset: VectorLike = 0,
    xpd: bool | None = None,
    title_col: VectorLike = None,
    title_adj: float = 0.5,
    title_cex: float | None = None,
    title_font: int | None = None,
    seg_len: float = 2,
) -> Value:
    """Add a legend at a point, or at "topright" or another such place, and return its measures.

    Each entry shows a box (``fill``), a line (``lty``, ``lwd``) or a symbol (``pch``), in ``col``.
    """
    log_call(None)
    if legend is None:
        y, legend = None, y
    device, labels = current_device(), as_labels(legend)
    frame, count = device.plot_frame(), len(labels)
    if not count:
        raise RError("'legend' is of length 0")
    style = style_of(given(xpd=xpd, col=col, cex=cex))
    em = style["size"] * as_numbers(cex)[0] / 72
    char, line = 0.9 * em, 1.2 * em
    has_boxes = fill is not None or density is not None
    has_lines = lwd is not None or (lty is not None and any(d is not None for d in as_dashes(lty)))
    merged = has_lines and (pch is not None if merge is None else merge)
    key_width = has_boxes * 0.8 * char + has_lines * (seg_len - 0.7 * merged) * char
    widest, tallest = _extent(labels, em)
    if np.size(np.asarray(text_width)) > 1 or text_width != text_width:
        raise RError("'text.width' must be one number; a width for each column is not implemented")
    if text_width is not None:
        widest = abs(text_width * (frame.plot[1] - frame.plot[0]) / (frame.usr[1] - frame.usr[0]))
    column_width, first_row = widest + (x_intersp + 1) * char + key_width, max(line, tallest)
    row_height = first_row + line * (y_intersp - 1)
    first_row += line * (y_intersp - 1) / 2
    columns = count if horiz else int(ncol)
    rows, heading = math.ceil(count / columns), [] if title is None else as_labels(title)[:1]
    heading_em = em if title_cex is None else style["size"] * title_cex / 72
    body = columns * column_width + 0.5 * char
    size = [
        max(body, _extent(heading, heading_em)[0] + 0.5 * char),
        (rows + len(heading)) * row_height + line,
    ]
    if isinstance(x, str):
        left, bottom = _by_keyword(frame, x, size, inset)
    else:
        places = xy_coordinates(x, y, recycle=True)
        across, up = to_inches(frame, 0, places.x), to_inches(frame, 1, places.y)
        if len(across) == 2:
            size, xjust, yjust = [float(np.ptp(across)), float(np.ptp(up))], 0, 1
            body, column_width = size[0], size[0] / columns
        elif len(across) != 1:
            raise RError("invalid coordinate lengths")
        left, bottom = across.min() - xjust * size[0], up.max() - yjust * size[1]
    top, entries = bottom + size[1], np.arange(count)
    starts = left + char + (size[0] - body) / 2 + column_width * (entries // rows)
    middles = top - first_row - (entries % rows + len(heading)) * row_height
    text_starts = starts + key_width + x_intersp * char
    if not plot:
        return _measures(frame, left, top, size, text_starts, middles)

    if bty != "n":
        outline = rectangles(_in_data(frame, left, bottom, left + size[0], top))
        paper = device.par["bg"] if as_colours(device.par["bg"]) != [TRANSPARENT] else "white"
        box_style = style | given(lwd=box_lwd, lty=box_lty)
        draw_polygons(box_style, outline, paper if bg is None else bg, box_col)
    starts = starts - 0.7 * char * merged
    if has_boxes:
        sides = _in_data(frame, starts, middles - line / 4, starts + 0.8 * char, middles + line / 4)
        draw_polygons(style, rectangles(sides), fill, border, density, angle)
        starts = starts + 0.8 * char
    if has_lines:
        ends = _in_data(frame, starts, middles, starts + seg_len * char, middles)
        device.draw(Segments(ends, pen_of(style, None, 1 if lty is None else lty, lwd)))
        starts = starts + seg_len * char / (2 if merged else 1)
    if pch is not None:
        marks = style | given(lwd=lwd) | given(pch=pch, cex=pt_cex, bg=pt_bg, lwd=pt_lwd)
        draw_points(marks, *_in_data(frame, starts, middles))
    style |= {"col": device.par["col"]} | given(col=text_col, font=text_font)
    _write(style, text_starts, middles, labels, as_numbers(adj))
    if heading:
        style |= given(col=title_col, font=title_font, cex=title_cex)
        _write(style, [left + size[0] * title_adj], [top - first_row], heading, [title_adj, 0])
    return _measures(frame, left, top, size, text_starts, middles)


def _extent(labels: list[str], em: float) -> tuple[float, float]:
    """The greatest width and height among labels."""
    return em * max(map(text_width, labels), default=0), em * max(
        map(text_height, labels), default=0
    )


def _measured(s: VectorLike, units: str, cex: float | None, axis: int) -> Value:
    device = current_device()
    measure = text_height if axis else text_width
    inches = (
        np.array([measure(label) for label in as_labels(s)]) * style_of()["size"] * (cex or 1) / 72
    )
    units = match_arg(units, ("user", "figure", "inches"), "units")
    if units == "inches":
        return result(inches)
    frame = device.plot_frame()
    region = frame.plot if units == "user" else frame.figure
    span = frame.usr[2 * axis + 1] - frame.usr[2 * axis] if units == "user" else 1
    return result(inches * span / (region[2 * axis + 1] - region[2 * axis]))


@public("plot")
def strwidth(s: VectorLike, units: str = "user", cex: float | None = None) -> Value:
    """How wide text is, in "user", "figure" or "inches" units, by Helvetica without kerning."""
    return _measured(s, units, cex, 0)


@public("plot")
def strheight(s: VectorLike, units: str = "user", cex: float | None = None) -> Value:
    """How high text is, in "user", "figure" or "inches" units."""
    return _measured(s, units, cex, 1)
