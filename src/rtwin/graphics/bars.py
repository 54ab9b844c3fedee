"""Bar plots, dot charts and pie charts."""

import itertools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles, dimnames_of, labelled
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, is_frame, recycled, result
from rtwin.graphics.colours import as_colours
from rtwin.graphics.coordinates import is_formula
from rtwin.graphics.devices import current_device, log_call, plotting
from rtwin.graphics.labels import as_labels, text_width
from rtwin.graphics.legends import legend
from rtwin.graphics.margins import annotate, draw_axis, draw_box, mtext
from rtwin.graphics.palettes import gray_colors
from rtwin.graphics.primitives import (
    draw_points,
    draw_polygons,
    draw_rules,
    rectangles,
    segments,
    text,
)
from rtwin.graphics.settings import as_dashes
from rtwin.graphics.shapes import Pen
from rtwin.graphics.styles import given, pen_of, style_of
from rtwin.graphics.ticks import finite_range
from rtwin.graphics.window import from_inches, open_plot
from rtwin.stats.smoothing.coordinates import evenly_spaced


def _formula_heights(
    formula: str, data: Any, pars: dict[str, Any]
) -> tuple[Array, tuple[str, str]]:
    """A bar for each level of ``y ~ a``, or a matrix for ``y ~ a + b``. Also the titles."""
    from rtwin.stats.formulas.groups import as_factor, split_response

    options = {name: pars.pop(name) for name in ("subset", "na_action", "env") if name in pars}
    groups = split_response(formula, pars.pop("data", data), drop=False, **options)
    if len(groups.factor_names) not in (1, 2):
        raise RError("formula must specify one or two categorical variables")
    if max(map(len, groups.samples)) > 1:
        raise RError("duplicated categorical values - try another formula or subset")
    levels = [as_factor(variable).levels for variable in groups.frame.values[1:]]
    cells = np.array([sample[0] if len(sample) else NA for sample in groups.samples])
    heights = labelled(cells.reshape(list(map(len, levels)), order="F"), levels)
    return heights, (groups.factor_names[-1], groups.response_name)


def _heights(height: VectorLike) -> Array:
    values = as_array(height)
    if is_frame(height) or values.ndim > 2:
        raise RError("'height' must be a vector or a matrix")
    return values


def _bar_edges(
    shape: tuple[int, ...], side_by_side: bool, width: VectorLike, space: VectorLike
) -> tuple[Doubles, Doubles]:
    """The right edge and the width of each bar."""
    rows, columns = shape
    widths = as_doubles(width)
    spaces = as_doubles(space) * (widths.sum() / len(widths))
    if side_by_side and len(spaces) == 2:
        spaces = np.array([spaces[1], *[spaces[0]] * (rows - 1)])
    count = rows * columns if side_by_side else columns
    widths = recycled(recycled(widths, rows if side_by_side else columns), count)
    return (recycled(spaces, count) + widths).cumsum(), widths


@public("close")
@plotting
def barplot(
    height: VectorLike,
    width: VectorLike = 1,
    space: VectorLike = None,
    names_arg: VectorLike = None,
    legend_text: VectorLike = None,
    beside: bool = False,
    horiz: bool = False,
    density: VectorLike = None,
    angle: VectorLike = 45,
    col: VectorLike = None,
    border: VectorLike = None,
    *,
    xpd: bool = True,
    axisnames: bool = True,
    cex_names: float | None = None,
    plot: bool = True,
    axis_lty: VectorLike = 0,
    offset: VectorLike = 0,
    add: bool = False,
    args_legend: Mapping[str, Any] | None = None,
    **pars: Any,
) -> Value:
    """Draw a bar for each value, and return the midpoints.

    The columns of a matrix are stacked bars or, with ``beside``, groups of bars. With
    ``"y ~ g", data`` there is a bar for each row.
    """
    titles = ("", "")
    if is_formula(height):
        data, width = (width, 1) if is_frame(width) or isinstance(width, dict) else (None, width)
        height, titles = _formula_heights(height, data, pars)
    values = _heights(height)
    is_matrix, names = values.ndim == 2, dimnames_of(values)
    heights = as_doubles(values, "'height' must be numeric").reshape(len(values), -1, order="F")
    side_by_side = beside or not is_matrix
    if space is None:
        space = (0, 1) if is_matrix and beside else 0.2
    rights, widths = _bar_edges(heights.shape, side_by_side, width, space)
    middles = rights - widths / 2
    returned = middles.reshape(heights.shape, order="F") if side_by_side else result(middles)
    if not plot:
        return returned
    log_call("barplot", height=heights, midpoints=middles)
    style = style_of(pars, {"xpd": xpd}, **{"xaxs" if horiz else "yaxs": "i"})
    sides, extent = _bar_sides(style, heights, side_by_side, horiz, as_doubles(offset))
    lefts = middles - widths / 2
    if not add:
        span = (float(lefts.min()), float(rights.max()))
        open_plot(style, *((extent, span) if horiz else (span, extent)))
    stack = 1 if side_by_side else len(heights)
    edges = [lefts.repeat(stack), sides[0], rights.repeat(stack), sides[1]]
    if col is None:
        col = gray_colors(len(heights)) if is_matrix else "grey"
    fills = as_colours(col) if side_by_side else np.resize(as_colours(col), stack).tolist()
    corners = rectangles(np.array(edges))
    draw_polygons(style, corners[..., ::-1] if horiz else corners, fills, border, density, angle)
    labels = names[-1] if names_arg is None else names_arg
    if axisnames and labels is not None:
        texts = as_labels(labels)
        if len(texts) not in (len(middles), heights.shape[1]):
            raise RError("incorrect number of names")
        at = middles.reshape(len(texts), -1).mean(axis=1).tolist()
        pen = Pen(
            as_colours(style["fg"]),
            [0 if as_dashes(axis_lty) == [None] else 1],
            as_dashes(axis_lty),
        )
        named_style = style | {"cex_axis": cex_names or current_device().par["cex_axis"]}
        draw_axis(named_style, 2 if horiz else 1, at, texts, pen=pen)
    entries = names[0] if legend_text is True and is_matrix else legend_text
    if entries is not None and not isinstance(entries, bool):
        keys = {"fill": col, "density": density, "angle": angle}
        _add_key(as_labels(entries), keys, side_by_side == horiz, args_legend or {})
    annotate(style, xlab=titles[horiz], ylab=titles[not horiz])
    if style.get("axes", True):
        draw_axis(style, 1 if horiz else 2)
    return returned


def _bar_sides(
    style: dict[str, Any], heights: Doubles, side_by_side: bool, horiz: bool, offset: Doubles
) -> tuple[Doubles, tuple[float, float]]:
    """Where each bar starts and ends, as two rows, and the range that the axis needs."""
    is_log = ("x" if horiz else "y") in style.get("log", "")
    base = 0.0
    if is_log:
        if (heights <= 0).any():
            raise RError("log scale error: at least one 'height + offset' value <= 0")
        limits = style.get("xlim" if horiz else "ylim")
        base = 0.9 * finite_range(heights.ravel())[0] if limits is None else as_doubles(limits)[0]
    ends = heights if side_by_side else heights.cumsum(axis=0)
    starts = np.full(ends.shape, base)
    if not side_by_side:
        starts[1:] = ends[:-1]
    shifts = (
        recycled(offset, ends.size)
        if side_by_side
        else recycled(offset, ends.shape[1]).repeat(len(ends))
    )
    sides = np.array([starts.ravel("F"), ends.ravel("F")]) + shifts
    under = sides[0] * (1 if side_by_side else 0.9) if is_log else shifts - 0.01 * ends.ravel("F")
    return sides, finite_range(np.concatenate([under, sides[1]]))


def _add_key(
    labels: list[str], keys: dict[str, Any], upwards: bool, changes: Mapping[str, Any]
) -> None:
    order = slice(None, None, -1 if upwards else 1)
    keys = given(**keys) | {"fill": as_colours(keys["fill"])}
    arguments: dict[str, Any] = {
        name: np.resize(value, len(labels))[order] for name, value in keys.items()
    }
    frame = current_device().frame
    x, y = (from_inches(frame, axis, frame.plot[2 * axis + 1] - 0.1) for axis in (0, 1))
    arguments |= {"x": x, "y": y, "legend": labels[order], "xjust": 1}
    legend(**arguments | {name.replace(".", "_"): value for name, value in changes.items()})


@public("plot")
@plotting
def dotchart(
    x: VectorLike,
    labels: VectorLike = None,
    *,
    pch: VectorLike = 21,
    color: VectorLike = None,
    lcolor: VectorLike = "gray",
    **pars: Any,
) -> None:
    """Draw Cleveland's dot plot of a vector: a labelled row for each value."""
    values, device = as_array(x), current_device()
    if values.ndim > 1 or pars.keys() & {"groups", "gdata"}:
        raise RError("dot charts with groups, or of a matrix, are not implemented")
    places = as_doubles(values, "'x' must be a numeric vector or matrix").copy()
    log_call("dotchart", x=places)
    style = style_of(pars, given(pch=pch, col=color), yaxs="i")
    texts = as_labels(dimnames_of(values)[0] if labels is None else labels)
    em, rows = style["size"] * style["cex"] / 72, np.arange(1.0, len(places) + 1)
    widest = em * max(map(text_width, texts), default=0)
    margins = device.par["mar"]
    left = max(margins[1], (widest + 0.1) / device.line_height + margins[3])
    device.par["mar"] = (margins[0], left, *margins[2:])
    try:
        open_plot(style, finite_range(places), (0, len(places) + 1))
    finally:
        device.par["mar"] = margins
    if texts:
        line, cex = (widest + 0.1) / device.line_height, em * 72 / style["ps"]
        mtext(texts, 2, line, at=rows, adj=0, las=2, col=color, cex=cex)
    draw_rules(pen_of(style, lcolor, "dotted"), 1, rows)
    draw_points(style, places, rows)
    draw_axis(style, 1)
    draw_box(style)
    annotate(style)


@public("plot")
@plotting
def pie(
    x: VectorLike,
    labels: VectorLike = None,
    edges: int = 200,
    radius: float = 0.8,
    clockwise: bool = False,
    init_angle: float | None = None,
    density: VectorLike = None,
    angle: VectorLike = 45,
    col: VectorLike = None,
    border: VectorLike = None,
    **pars: Any,
) -> None:
    """Draw a pie chart."""
    sizes = as_doubles(x, "'x' values must be positive.")
    if not (sizes >= 0).all() or not sizes.any():
        raise RError("'x' values must be positive.")
    log_call("pie", x=sizes)
    labels = dimnames_of(as_array(x))[0] if labels is None else labels
    texts = as_labels(range(1, len(sizes) + 1) if labels is None else labels)[: len(sizes)]
    style = style_of(pars, asp=1)
    open_plot(style, (-1.0, 1.0), (-1.0, 1.0))
    start = math.radians(90 * clockwise if init_angle is None else init_angle)
    turns = start + (-2 if clockwise else 2) * math.pi * np.append(0, sizes.cumsum()) / sizes.sum()
    counts = np.maximum(2, (edges * sizes / sizes.sum()).astype(np.int64)).tolist()
    slices = []
    for (first, last), count in zip(itertools.pairwise(turns.tolist()), counts, strict=True):
        outline = np.zeros(count + 1, np.complex128)
        outline[:-1] = radius * np.exp(1j * evenly_spaced(first, last, count))
        slices.append(outline.view(np.float64).reshape(-1, 2))
    if col is None and density is None:
        col = ("white", "lightblue", "mistyrose", "lightcyan", "lavender", "cornsilk")
    draw_polygons(style, slices, col, border, density, angle)
    rims = radius * np.exp(0.5j * (turns[:-1] + turns[1:]))
    for label, rim in zip(texts, rims.tolist(), strict=False):
        if label:
            segments(rim.real, rim.imag, 1.05 * rim.real, 1.05 * rim.imag)
            lettering = {name: style[name] for name in ("cex", "font")}
            text(1.1 * rim.real, 1.1 * rim.imag, label, int(rim.real < 0), xpd=True, **lettering)
    annotate(style)
