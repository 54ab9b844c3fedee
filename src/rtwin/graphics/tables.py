"""Plots of factors and tables. Mosaics are from Hartigan and Kleiner (1984)."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, dimnames_of, named
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.number_text import parse_double
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, is_factor
from rtwin.graphics.bars import barplot
from rtwin.graphics.boxes import boxplot
from rtwin.graphics.colours import as_colours
from rtwin.graphics.columns import matplot
from rtwin.graphics.coordinates import is_formula, name_of, positions
from rtwin.graphics.devices import current_device, log_call, plotting
from rtwin.graphics.histogram import hist
from rtwin.graphics.labels import as_labels, number_labels
from rtwin.graphics.legends import legend as add_legend
from rtwin.graphics.margins import annotate, draw_axis, mtext
from rtwin.graphics.palettes import gray_colors
from rtwin.graphics.primitives import draw_polygons, rectangles, text
from rtwin.graphics.scatter import add_xy, plot_default
from rtwin.graphics.shapes import Pen
from rtwin.graphics.styles import Style, given, style_of
from rtwin.graphics.window import open_plot

_UNSEEN = Pen(["#000000FF"], [0], [()])


def _coded(x: VectorLike) -> tuple[Doubles, list[str]]:
    """Codes from 1, and levels."""
    from rtwin.frames.factors import factor, levels

    values = x if is_factor(x) else factor(x)
    return positions(values), as_labels(levels(values))


def _crossed(
    rows: Doubles, columns: Doubles, shape: tuple[int, int], weights: Any = None
) -> Doubles:
    cells = (rows - 1) * shape[1] + columns - 1
    kept = np.isfinite(cells)
    sums = np.bincount(
        cells[kept].astype(np.int64),
        None if weights is None else weights[kept],
        shape[0] * shape[1],
    )
    return sums.reshape(shape).astype(np.float64)


def plot_factor(x: Any, y: Any = None, *, data_name: Any = None, **pars: Any) -> Value:
    codes, levels = _coded(x)
    if y is None:
        counts = _crossed(codes, np.ones(len(codes)), (len(levels), 1)).ravel()
        return barplot(named(counts, levels), **pars)
    if len(codes) != len(y):
        raise RError(f"'x' and 'y' lengths differ: {len(codes)} and {len(y)}")
    pars = {"xlab": name_of(x, "x"), "ylab": name_of(y, "y")} | pars
    if is_factor(y):
        return plot_spines(x, y, **pars)
    values = as_doubles(y)
    return boxplot({level: values[codes == i + 1] for i, level in enumerate(levels)}, **pars)


def plot_spines(
    x: Any, y: Any, *, col: VectorLike = None, breaks: Any = "Sturges", **pars: Any
) -> None:
    """The shares of the levels of ``y``, in bars as wide as the groups of ``x`` are large."""
    log_call(None)
    outcomes, levels = _coded(y)
    if is_factor(x):
        (groups, labels), gap = _coded(x), 0.02
    else:
        cuts = hist(x, breaks, plot=False).breaks
        groups = np.where(np.isnan(v := positions(x)), np.nan, cuts.searchsorted(v).clip(1))
        labels, gap = number_labels(cuts.tolist()), 0.0
    counts = _crossed(groups, outcomes, (len(labels) - (not gap), len(levels)))[:, ::-1]
    totals = counts.sum(axis=1)
    rights = (totals / totals.sum() + gap).cumsum() - gap
    lefts = rights - totals / totals.sum()
    shares = counts / np.maximum(totals, 1)[:, np.newaxis]
    tops, style = shares.cumsum(axis=1), style_of(pars, xaxs="i", yaxs="i")
    open_plot(style, (0, rights[-1]), (0.0, 1.0))
    sides = [
        lefts.repeat(len(levels)),
        (tops - shares).ravel(),
        rights.repeat(len(levels)),
        tops.ravel(),
    ]
    fills = np.resize(as_colours(gray_colors(len(levels)) if col is None else col), len(levels))
    draw_polygons(style, rectangles(np.array(sides)), fills.tolist())
    at = (lefts + rights) / 2 if gap else np.append(0, rights)
    draw_axis(style, 1, at.tolist(), labels, pen=_UNSEEN if gap else None)
    draw_axis(style, 2, (tops - shares / 2)[0].tolist(), levels[::-1], pen=_UNSEEN)
    draw_axis(style, 4)
    annotate(style)


def _table_places(x: Any) -> tuple[Doubles, list[str]]:
    """Where the counts of a one-way table stand: at their names, if those are numbers."""
    names = dimnames_of(x)[0]
    labels = as_labels(range(1, len(x) + 1) if names is None else names)
    places = np.array([parse_double(label) for label in labels], np.float64)
    return np.arange(1.0, len(x) + 1) if np.isnan(places).any() else places, labels


def plot_table(x: Any, type: str = "h", *, data_name: str = "x", **pars: Any) -> None:
    if x.ndim > 1:
        mosaicplot(x, **given(main=data_name) | pars)
        return
    (places, labels), counts = _table_places(x), as_doubles(x)
    log_call("table", counts=counts)
    defaults: Style = {
        "lwd": 2,
        "ylim": (0, counts.max()),
        "xlab": (x.axis_names or ("",))[0],
        "ylab": data_name,
    }
    defaults["frame_plot"] = all(parse_double(label) is not None for label in labels)
    plot_default(places, counts, type, **defaults | pars | given(xaxt="n"))
    if pars.get("axes", True):
        style = style_of({k: v for k, v in pars.items() if k in current_device().par})
        draw_axis(style, 1, places.tolist(), labels)


def add_table(x: Any, y: Any, type: str, type_given: bool, pars: dict[str, Any]) -> None:
    if x.ndim > 1:
        raise RError("only for 1-D table")
    if y is None:
        log_call(None)
        add_xy(_table_places(x)[0], x, type if type_given else "h", {"lwd": 2} | pars)
    else:
        add_xy(x, y, type, pars)


@public("plot")
@plotting
def mosaicplot(
    x: VectorLike, *, color: VectorLike = None, cex_axis: float = 0.66, **pars: Any
) -> None:
    """Draw a table of two or more ways as tiles whose areas are its counts."""
    if is_formula(x) or pars.keys() & {"shade", "sort", "off", "dir", "margin"}:
        raise RError(
            "mosaicplot takes a table: formulas, shade, sort, off and dir are not implemented"
        )
    table = as_array(x)
    counts = as_doubles(table).reshape(table.shape, order="F")
    log_call("mosaicplot", counts=counts)
    color, border = pars.pop("col", color), pars.pop("border", None)
    style = style_of(pars)
    open_plot(style, (0.0, 1.0), (0.0, 1.0))
    # Left, top, right and bottom of each tile.
    tiles = np.array([[0.03, 0.97, 1, 0]])
    for way, (extent, names) in enumerate(zip(table.shape, dimnames_of(table), strict=True)):
        sums, axis = counts.reshape(len(tiles), extent, -1).sum(axis=2), way % 2
        shares = sums / np.maximum(sums.sum(axis=1, keepdims=True), 1e-300)
        gap = min(0.02 * (extent - 1), 0.5) * (1 + way // 2)
        starts = (shares.cumsum(axis=1) - shares) * (1 - gap) + np.linspace(0, gap, extent)
        start, length = tiles[:, [axis]], tiles[:, [axis + 2]] - tiles[:, [axis]]
        tiles = tiles.repeat(extent, axis=0)
        tiles[:, axis] = (start + length * starts).ravel()
        tiles[:, axis + 2] = (start + length * (starts + shares * (1 - gap))).ravel()
        middles = (tiles[:extent, axis] + tiles[:extent, axis + 2]) / 2
        edge = (1.0 if way < 2 else -0.02) if axis == 0 else (0.0 if way < 2 else 1.02)
        places = (edge, middles) if axis else (middles, edge)
        text(
            places[0],
            places[1],
            range(1, extent + 1) if names is None else names,
            srt=90 * axis,
            cex=cex_axis,
            xpd=True,
        )
    if color is None or isinstance(color, bool):
        color = gray_colors(table.shape[-1]) if color else "grey"
    fills = np.resize(as_colours(color), table.shape[-1]).tolist()
    draw_polygons(style, rectangles(tiles.T), fills, border)
    titles = (*(getattr(table, "axis_names", None) or ()), "", "")
    annotate(style | {"mgp": (1, 1, 0)}, xlab=titles[0], ylab=titles[1])


@public("plot")
@plotting
def interaction_plot(
    x_factor: VectorLike,
    trace_factor: VectorLike,
    response: VectorLike,
    fun: Any = None,
    type: str = "l",
    legend: bool = True,
    trace_label: VectorLike = None,
    **pars: Any,
) -> None:
    """Plot the mean response, or ``fun`` of it, by one factor, with a line for each of another."""
    log_call(None)
    (groups, labels), (traces, names), values = (
        _coded(x_factor),
        _coded(trace_factor),
        as_doubles(response),
    )
    cells = np.full((len(labels), len(names)), np.nan)
    for i, j in np.ndindex(cells.shape):
        if len(cell := values[(groups == i + 1) & (traces == j + 1)]):
            cells[i, j] = (fun or np.mean)(cell)
    room = 0.2 + 0.02 * max(map(len, names)) if legend else 0.2 / len(labels)
    defaults: Style = {
        "xlim": (1, len(labels)) + np.array((-0.2 / len(labels), room)) * (len(labels) - 1),
        "xlab": name_of(x_factor),
        "ylab": f"{getattr(fun, '__name__', 'mean')} of  {name_of(response, 'response')}",
        "lty": range(len(names), 0, -1),
        "pch": list("1234567890abcdefghijklmnopqrstuvwxyz"),
        "col": 1,
    }
    pars = defaults | pars
    matplot(range(1, len(labels) + 1), cells, type, **pars | given(xaxt="n"))
    mtext(labels, 1, 1, at=range(1, len(labels) + 1), cex=current_device().par["cex"])
    if legend:
        keys = {
            "col": pars["col"],
            "lty": pars["lty"],
            "pch": pars["pch"] if type in "pbo" else None,
        }
        add_legend("topright", names, bty="n", title=trace_label or name_of(trace_factor), **keys)
