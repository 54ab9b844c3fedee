"""Drawing on the current plot: points, lines, segments, shapes and text."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.results import RResult
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, is_factor, result
from rtwin.graphics.colours import TRANSPARENT, as_colours
from rtwin.graphics.coordinates import positions, same_length, xy_coordinates
from rtwin.graphics.devices import current_device, log_call, plotting
from rtwin.graphics.invisible import InvisibleList
from rtwin.graphics.labels import as_labels
from rtwin.graphics.margins import checked_side, default_ticks
from rtwin.graphics.settings import as_numbers, as_symbols
from rtwin.graphics.shapes import Line, Pen, Points, Polygons, Segments, Texts
from rtwin.graphics.styles import Style, fonts_of, pen_of, style_of
from rtwin.graphics.window import from_inches, to_inches, user_limits


def draw_points(style: Style, x: Doubles, y: Doubles) -> None:
    sizes = [style["size"] * cex for cex in as_numbers(style["cex"])]
    symbols, fills = as_symbols(style["pch"]), as_colours(style["bg"])
    current_device().draw(Points(x, y, symbols, sizes, fills, pen_of(style, lty="solid")))


def _between_points(style: Style, x: Doubles, y: Doubles) -> Doubles:
    """Segments that join the points but stop short of each."""
    frame = current_device().frame
    places = np.array([to_inches(frame, 0, x), to_inches(frame, 1, y)])
    steps = np.diff(places)
    gap, lengths = style["size"] / 120, np.hypot(*steps)
    inset = steps * (gap / np.where(lengths > 2 * gap, lengths, np.nan))
    ends = (*(places[:, :-1] + inset), *(places[:, 1:] - inset))
    return np.array([from_inches(frame, i % 2, inches) for i, inches in enumerate(ends)])


def checked_type(type: str) -> str:
    if not isinstance(type, str) or not type or type[0] not in "plobcsShn":
        raise RError(f"invalid plot type '{type}'")
    if len(type) > 1:
        warn(f"plot type '{type}' will be truncated to first character")
    return type[0]


def draw_xy(style: Style, x: Doubles, y: Doubles, type: str) -> None:
    """Points, lines, steps or spikes, as R's ``type`` says."""
    device = current_device()
    frame = device.plot_frame()
    if type in "lo":
        device.draw(Line(x, y, pen_of(style)))
    elif type in "sS":
        early, late = slice(None, -1), slice(1, None)
        across, up = (late, early) if type == "s" else (early, late)
        device.draw(Line(x.repeat(2)[across], y.repeat(2)[up], pen_of(style)))
    elif type == "h":
        floor = user_limits(frame, 1)[0] if frame.ylog else 0.0
        device.draw(Segments(np.array([x, np.full(len(x), floor), x, y]), pen_of(style)))
    elif type in "bc":
        pen = pen_of(style)
        pen = pen._replace(colours=pen.colours[:1], widths=pen.widths[:1], dashes=pen.dashes[:1])
        device.draw(Segments(_between_points(style, x, y), pen))
    if type in "pob":
        draw_points(style, x, y)


def draw_rules(pen: Pen, axis: int, places: Doubles) -> None:
    """Lines across the whole plot at these x (0) or y (1) values."""
    device = current_device()
    frame, other = device.plot_frame(), 1 - axis
    ends = np.empty((4, len(places)))
    ends[axis] = ends[axis + 2] = places
    region = frame.plot if pen.clipped else frame.figure
    ends[other] = from_inches(frame, other, region[2 * other])
    ends[other + 2] = from_inches(frame, other, region[2 * other + 1])
    device.draw(Segments(ends, pen))


def _intercept_and_slope(coefficients: Any) -> Sequence[float]:
    if not isinstance(coefficients, RResult):
        values = as_doubles(coefficients).tolist()
    else:
        values = as_doubles(coefficients["coefficients"]).tolist()
        if len(values) > 2:
            warn(f"only using the first two of {len(values)} regression coefficients")
        values = [0.0, *values] if len(values) == 1 else values
    if len(values) < 2:
        raise RError("invalid a=, b= specification")
    return values[0], values[1]


@public("plot")
@plotting
def abline(
    a: Any = None,
    b: VectorLike = None,
    h: VectorLike = None,
    v: VectorLike = None,
    reg: Any = None,
    coef: VectorLike = None,
    untf: bool = False,
    **pars: Any,
) -> None:
    """Add straight lines: by intercept and slope, from a fitted model, or at ``h`` or ``v``."""
    device, pen = current_device(), pen_of(style_of(pars))
    frame = device.plot_frame()
    both = coef if coef is not None else reg if reg is not None else a if b is None else None
    if both is not None:
        a, b = _intercept_and_slope(both)
    if a is not None:
        a, b = as_numbers(a)[0], as_numbers(b)[0]
        if not (math.isfinite(a) and math.isfinite(b)):
            raise RError("'a' and 'b' must be finite")
        along = np.linspace(*frame.usr[:2], 101) if untf else np.array(frame.usr[:2])
        x = 10**along if frame.xlog else along
        y = a + b * (x if untf else along)
        device.draw(Line(x, 10 ** y.clip(-300, 300) if frame.ylog and not untf else y, pen))
    h, v = (None if places is None else positions(places) for places in (h, v))
    log_call("abline", a=a, b=b, h=h, v=v)
    used = int(a is not None)
    for axis, places in ((1, h), (0, v)):
        if places is not None:
            draw_rules(_advanced(pen, used), axis, places)
            used += len(places)


def _advanced(pen: Pen, steps: int) -> Pen:
    """The pen after it has drawn so many lines."""
    if not steps:
        return pen
    turned: Any = [
        values[steps % len(values) :] + values[: steps % len(values)] for values in pen[:3]
    ]
    return pen._replace(colours=turned[0], widths=turned[1], dashes=turned[2])


def _ends(x0: VectorLike, y0: VectorLike, x1: VectorLike, y1: VectorLike, kind: str) -> Doubles:
    if x1 is None and y1 is None:
        raise RError("one of 'x1' and 'y1' must be given")
    ends = same_length(x0, y0, x0 if x1 is None else x1, y0 if y1 is None else y1)
    log_call(kind, x0=ends[0], y0=ends[1], x1=ends[2], y1=ends[3])
    return ends


@public("plot")
@plotting
def segments(
    x0: VectorLike, y0: VectorLike, x1: VectorLike = None, y1: VectorLike = None, **pars: Any
) -> None:
    """Draw a line from each (x0, y0) to its (x1, y1)."""
    style = style_of(pars, col=current_device().par["fg"])
    current_device().draw(Segments(_ends(x0, y0, x1, y1, "segments"), pen_of(style)))


@public("plot")
@plotting
def arrows(
    x0: VectorLike,
    y0: VectorLike,
    x1: VectorLike = None,
    y1: VectorLike = None,
    length: float = 0.25,
    angle: float = 30,
    code: int = 2,
    **pars: Any,
) -> None:
    """Draw arrows, with heads ``length`` inches long at the start (1), end (2) or both (3)."""
    if code not in (0, 1, 2, 3) or not length >= 0:
        raise RError("invalid arrow head specification")
    device = current_device()
    pen = pen_of(style_of(pars, col=device.par["fg"]))
    ends, frame = _ends(x0, y0, x1, y1, "arrows"), device.plot_frame()
    device.draw(Segments(ends, pen))
    places = to_inches(frame, 0, ends[::2]) + 1j * to_inches(frame, 1, ends[1::2])
    shafts = places[1] - places[0]
    sizes = np.abs(shafts)
    if length and code and (sizes < 1e-3).any():
        warn("zero-length arrow is of indeterminate angle and so skipped")
    barbs = shafts * (length / np.where(sizes < 1e-3, np.nan, sizes))
    turn = complex(math.cos(math.radians(angle)), math.sin(math.radians(angle)))
    for end in (0, 1):
        if int(code) >> end & 1:
            for side in (turn, turn.conjugate()):
                tips = places[end] + barbs * (-side if end else side)
                x, y = from_inches(frame, 0, tips.real), from_inches(frame, 1, tips.imag)
                device.draw(Segments(np.array([ends[2 * end], ends[2 * end + 1], x, y]), pen))


def draw_polygons(
    style: Style,
    corners: Sequence[Doubles] | Doubles,
    col: VectorLike,
    border: VectorLike = None,
    density: VectorLike = None,
    angle: VectorLike = 45,
) -> None:
    shading: list[tuple[float, float]] = []
    if density is not None:
        shading = list(map(tuple, same_length(density, angle).T.tolist()))
        col = style["fg"] if col is None else col
    if isinstance(border, bool):
        border = (col if shading else None) if border else TRANSPARENT
    pen = pen_of(style, style["fg"] if border is None else border)
    fills = [TRANSPARENT] if col is None else as_colours(col)
    current_device().draw(Polygons(corners, fills, pen, shading))


def rectangles(sides: Doubles) -> Doubles:
    """Corners from four rows: left, bottom, right and top."""
    return sides.T[:, _CORNERS]


_CORNERS = np.array([[0, 1], [2, 1], [2, 3], [0, 3]])


@public("plot")
@plotting
def rect(
    xleft: VectorLike,
    ybottom: VectorLike,
    xright: VectorLike,
    ytop: VectorLike,
    density: VectorLike = None,
    angle: VectorLike = 45,
    col: VectorLike = None,
    border: VectorLike = None,
    **pars: Any,
) -> None:
    """Draw rectangles, filled with ``col`` or shaded with ``density`` lines an inch."""
    corners = rectangles(_ends(xleft, ybottom, xright, ytop, "rect"))
    draw_polygons(style_of(pars), corners, col, border, density, angle)


@public("plot")
@plotting
def polygon(
    x: VectorLike,
    y: VectorLike = None,
    density: VectorLike = None,
    angle: VectorLike = 45,
    border: VectorLike = None,
    col: VectorLike = None,
    **pars: Any,
) -> None:
    """Draw a polygon, or several with NA between them."""
    across, up, _, _ = xy_coordinates(x, y)
    log_call("polygon", x=across, y=up)
    corners = np.array([across, up]).T
    gaps = [-1, *np.flatnonzero(~np.isfinite(across + up)).tolist(), len(across)]
    parts = [corners[a + 1 : b] for a, b in itertools.pairwise(gaps) if b - a > 2]
    draw_polygons(style_of(pars), parts, col, border, density, angle)


@public("plot")
@plotting
def text(
    x: VectorLike,
    y: VectorLike = None,
    labels: VectorLike = None,
    adj: VectorLike = None,
    pos: VectorLike = None,
    offset: float = 0.5,
    **pars: Any,
) -> None:
    """Write labels at points; ``pos`` puts them below (1), left (2), above (3) or right (4).

    ``x`` may be a formula, with its data next.
    """
    if isinstance(x, str) and "~" in x:
        from rtwin.graphics.methods import formula_points

        pars |= {"labels": labels, "pos": pos}
        x, y = formula_points(x, y, pars)
        labels, pos = pars.pop("labels"), pars.pop("pos")
    if labels is None and y is not None and _is_text(y):
        y, labels = None, y
    across, up, _, _ = xy_coordinates(x, y, recycle=True)
    style = style_of(pars)
    texts = as_labels(range(1, len(across) + 1) if labels is None else labels)
    if not texts and len(across):
        raise RError("zero-length 'labels' specified")
    log_call("text", x=across, y=up)
    if 0 < len(across) < len(texts):
        across, up = np.resize(across, len(texts)), np.resize(up, len(texts))
    if pos is None:
        shift = [v if v == v else 0.5 for v in as_numbers(style["adj"] if adj is None else adj)]
        anchors = [(shift[0], shift[1] if len(shift) > 1 else 0.5, 0.0, 0.0)]
    else:
        gap = offset * style["size"] * 1.2
        beside = {
            1: (0.5, 1, 0, -gap),
            2: (1, 0.35, -gap, 0),
            3: (0.5, 0, 0, gap),
            4: (0, 0.35, gap, 0),
        }
        if not set(sides := as_numbers(pos)) <= beside.keys():
            raise RError("invalid 'pos' value")
        anchors = [beside[int(side)] for side in sides]
    fonts, clipped = fonts_of(style, len(across)), style["xpd"] is False
    current_device().draw(Texts(across, up, texts, fonts, anchors, style["srt"], clipped))


def _is_text(value: VectorLike) -> bool:
    return not is_factor(value) and as_array(value).dtype == object


@public("plot")
@plotting
def grid(
    nx: float | None = None,
    ny: float | None = -1,
    col: VectorLike = "lightgray",
    lty: VectorLike = "dotted",
    **pars: Any,
) -> Value:
    """Add a grid, at the ticks or with ``nx`` by ``ny`` cells; NA leaves out one direction.

    ``ny`` is ``nx`` unless it is given.
    """
    style, frame = style_of(pars), current_device().plot_frame()
    drawn = InvisibleList(atx=None, aty=None)
    for axis, count in enumerate((nx, nx if ny == -1 else ny)):
        if count is None:
            places = np.array(default_ticks(style, axis + 1))
        elif count >= 1:
            places = np.linspace(frame.usr[2 * axis], frame.usr[2 * axis + 1], int(count) + 1)[1:-1]
            places = 10**places if frame[3 + axis] else places
        else:
            continue
        draw_rules(pen_of(style, col, lty), axis, places)
        drawn["aty" if axis else "atx"] = result(places.copy())
    return drawn


@public("plot")
@plotting
def rug(
    x: VectorLike,
    ticksize: float = 0.03,
    side: int = 1,
    lwd: float = 0.5,
    col: VectorLike = None,
    quiet: bool = False,
    **pars: Any,
) -> None:
    """Mark each value with a short line along one side of the plot."""
    device, style = current_device(), style_of(pars)
    frame, axis = device.plot_frame(), 1 - checked_side(side) % 2
    values = positions(x)
    values = values[np.isfinite(values)]
    log_call("rug", x=values)
    low, high = sorted(user_limits(frame, axis))
    if not quiet and ((values < low) | (values > high)).any():
        warn("some values will be clipped")
    plot, other = frame.plot, 1 - axis
    reach = ticksize * min(plot[1] - plot[0], plot[3] - plot[2]) * (1 if side < 3 else -1)
    edge = plot[2 * other + (side > 2)]
    ends = np.array([values] * 4)
    ends[other], ends[other + 2] = (from_inches(frame, other, at) for at in (edge, edge + reach))
    pen = pen_of(style, style["fg"] if col is None else col, lwd=lwd)
    device.draw(Segments(ends, pen._replace(clipped=pen.clipped and ticksize > 0)))
