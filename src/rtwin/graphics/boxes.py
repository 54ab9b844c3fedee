"""Box plots (Tukey 1977; notches from McGill, Tukey and Larsen 1978) and strip charts."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rtwin.core.arrays import Array, Doubles, dimnames_of, named, names_of, string_array
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.lists import is_list, list_parts
from rtwin.core.missing import NA
from rtwin.core.vectors import (
    Value,
    VectorLike,
    as_array,
    as_doubles,
    is_factor,
    is_frame,
    recycled,
    result,
)
from rtwin.graphics.colours import as_colours, codes_or_values
from rtwin.graphics.coordinates import is_formula, positions
from rtwin.graphics.devices import current_device, log_call, plotting
from rtwin.graphics.invisible import InvisibleList
from rtwin.graphics.labels import as_labels
from rtwin.graphics.margins import annotate, draw_axis, draw_box
from rtwin.graphics.primitives import draw_points, draw_polygons
from rtwin.graphics.settings import as_numbers
from rtwin.graphics.shapes import Segments
from rtwin.graphics.styles import Style, given, pen_of, style_of
from rtwin.graphics.ticks import finite_range
from rtwin.graphics.window import open_plot

# The parameters of the parts of a box, such as `outpch` and `medcol` (`?bxp`).
_PARTS = {
    part + name
    for part in ("box", "med", "whisk", "staple", "out")
    for name in ("col", "lty", "lwd")
} - {"outlty"} | {"boxfill", "boxwex", "staplewex", "outpch", "outcex", "outbg", "show_names"}


class Samples(NamedTuple):
    values: list[Array]
    names: list[str]
    response: str = ""
    groups: str = ""


def samples_of(x: Any, others: tuple[Any, ...], arguments: dict[str, Any], drop: bool) -> Samples:
    """The groups in a formula, list, data frame or matrix. Takes a formula's own ``arguments``."""
    if is_formula(x):
        from rtwin.stats.formulas.groups import split_response

        data = others[0] if others else arguments.pop("data", None)
        options = {
            k: arguments.pop(k) for k in ("subset", "na_action", "env", "sep") if k in arguments
        }
        groups = split_response(x, data, drop=arguments.pop("drop", drop), **options)
        labels = groups.labels if groups.factor_names else ["1"]
        return Samples(
            groups.samples, labels, groups.response_name, " : ".join(groups.factor_names)
        )
    names: Any = None
    if is_frame(x):
        items, names = [column for _, column in x.items()], list(map(str, x.columns))
    elif is_list(x):
        items, names = list_parts(x)  # type: ignore[assignment]
    elif np.ndim(x) == 2 and not others:
        items, names = list(np.asarray(x).T), dimnames_of(as_array(x))[1]
    else:
        items = [x, *others]
    if not items:
        raise RError("invalid first argument")
    values = [_numeric(item) for item in items]
    return Samples(values, as_labels(range(1, len(items) + 1) if names is None else names))


def _numeric(item: VectorLike) -> Array:
    if is_factor(item):
        return positions(item)
    values = as_doubles(item, "non-numeric argument to a plot of groups")
    return values if names_of(item) is None else named(values, names_of(item))


def _box(x: Array, coef: float) -> tuple[list[float], int, list[float], Array]:
    """The five numbers, the count, the ends of the notch and the outliers."""
    if coef < 0:
        raise RError("'coef' must not be negative")
    plain = np.asarray(x)
    ordered = np.sort(plain)
    n = int(ordered.searchsorted(np.inf, "right"))
    if not n:
        return [NA] * 5, 0, [NA] * 2, x[:0]
    hinge = (n + 3) // 2 / 2
    depths = (1, hinge, (n + 1) / 2, n + 1 - hinge, n)
    stats = [
        0.5 * (ordered.item(math.floor(d) - 1) + ordered.item(math.ceil(d) - 1)) for d in depths
    ]
    spread, out = stats[3] - stats[1], x[:0]
    low, high = stats[1] - coef * spread, stats[3] + coef * spread
    if coef and (stats[0] < low or stats[4] > high):
        out = x[(plain < low) | (plain > high)]
        stats[0] = ordered.item(ordered.searchsorted(low))
        stats[4] = ordered.item(ordered.searchsorted(high, "right") - 1)
    half = 1.58 * spread / math.sqrt(n)
    return stats, n, [stats[2] - half, stats[2] + half], out


@public("close")
def boxplot_stats(
    x: VectorLike, coef: float = 1.5, do_conf: bool = True, do_out: bool = True
) -> Value:
    """The whiskers' ends, hinges and median (``stats``), ``n``, the notch and the outliers."""
    stats, n, conf, out = _box(_numeric(x), coef)
    return {
        "stats": np.array(stats),
        "n": np.int64(n),
        "conf": np.array(conf) if do_conf else None,
        "out": result(out if do_out else np.empty(0)),
    }


@public("close")
@plotting
def boxplot(
    x: Any,
    *args: Any,
    range: float = 1.5,
    width: VectorLike = None,
    varwidth: bool = False,
    notch: bool = False,
    outline: bool = True,
    names: VectorLike = None,
    plot: bool = True,
    border: VectorLike = None,
    col: VectorLike = "lightgray",
    pars: Mapping[str, Any] | None = None,
    horizontal: bool = False,
    add: bool = False,
    at: VectorLike = None,
    **named: Any,
) -> Value:
    """Draw a box for each of some vectors, each column, or each group of ``"y ~ g", data``.

    Returns ``stats``, ``n``, ``conf``, ``out``, ``group`` and ``names``.
    """
    samples = samples_of(x, args, named, drop=False)
    labels = samples.names if names is None else as_labels(names)
    stats, counts, conf, outliers = zip(
        *[_box(values, range) for values in samples.values], strict=True
    )
    summary = {
        "stats": np.array(stats).T,
        "n": np.array(counts, np.float64),
        "conf": np.array(conf).T,
        "out": _joined(outliers),
        "group": np.arange(1.0, len(stats) + 1).repeat(list(map(len, outliers))),
    }
    if plot:
        log_call("boxplot", stats=summary["stats"], out=summary["out"])
        named = {**(pars or {}), **named}
        parts = given(**{name: named.pop(name) for name in _PARTS & named.keys()})
        style = style_of(named)
        places = _places(at, len(stats))
        if not add:
            shown = ["stats", *["out"] * bool(outline), *["conf"] * bool(notch)]
            extent = finite_range(np.concatenate([np.asarray(summary[k]).ravel() for k in shown]))
            span, extent = (
                style.pop("xlim", (places.min() - 0.5, places.max() + 0.5)),
                style.pop("ylim", extent),
            )
            open_plot(style, *((extent, span) if horizontal else (span, extent)))
        sizes = np.sqrt(summary["n"]) if varwidth and width is None else width
        parts = {"boxfill": col, "border": style["fg"] if border is None else border} | parts
        _draw_boxes(style, parts, summary, places, sizes, notch, horizontal)
        if outline:
            _draw_outliers(style, parts, summary, places, horizontal)
        shown_labels = labels if parts.get("show_names", len(stats) > 1) else None
        _surround(style, samples, places, shown_labels, horizontal, titled=not add)
    summary["names"] = string_array(labels)
    return (InvisibleList if plot else dict)(
        {name: result(value) for name, value in summary.items()}
    )


def _joined(vectors: tuple[Array, ...]) -> Array:
    values = np.concatenate([np.asarray(vector) for vector in vectors])
    names = [names_of(vector) for vector in vectors]
    if not len(values) or all(labels is None for labels in names):
        return values
    parts = [[""] * len(v) if n is None else n for v, n in zip(vectors, names, strict=True)]
    return named(values, [name for part in parts for name in part])


def _places(at: VectorLike, count: int) -> Doubles:
    places = np.arange(1.0, count + 1) if at is None else positions(at)
    if len(places) != count:
        raise RError(f"'at' must have same length as the number of groups, i.e. {count}")
    return places


def _surround(
    style: Style,
    samples: Samples,
    at: Doubles,
    labels: list[str] | None,
    horizontal: bool,
    titled: bool,
) -> None:
    has_axes = style.get("axes", True)
    if has_axes:
        if labels is not None:
            if len(labels) != len(at):
                raise RError(f"'at' and 'labels' lengths differ, {len(at)} != {len(labels)}")
            draw_axis(style, 2 if horizontal else 1, at.tolist(), labels)
        draw_axis(style, 1 if horizontal else 2)
    if style.get("frame_plot", has_axes):
        draw_box(style)
    if titled:
        titles = (samples.groups, samples.response)
        annotate(style, xlab=titles[horizontal], ylab=titles[not horizontal])


def _draw_boxes(
    style: Style,
    parts: dict[str, Any],
    summary: dict[str, Array],
    at: Doubles,
    sizes: VectorLike,
    notch: bool,
    horizontal: bool,
) -> None:
    device, (low, lower, median, upper, high) = current_device(), summary["stats"]
    half = recycled(as_doubles(parts.get("boxwex", 0.8)), len(at)) / 2
    if sizes is None:
        half = half / 2 if len(at) == 1 else half
    elif len(sizes := as_doubles(sizes)) != len(at) or not (sizes >= 0).all():
        raise RError("invalid boxplot widths")
    else:
        half = half * sizes / sizes.max()
    waist, (under, over) = (half / 2, summary["conf"]) if notch else (half, (median, median))
    if notch and ((under < lower) | (over > upper)).any():
        warn("some notches went outside hinges ('box'): maybe set notch=FALSE")
    reach = np.array([half, half, waist, half, half])
    x = np.concatenate([at + reach, at - reach]).T
    y = np.array([lower, under, median, over, upper, upper, over, median, under, lower]).T
    box_style = style | given(lty=parts.get("boxlty"), lwd=parts.get("boxlwd"))
    corners = np.stack((y, x) if horizontal else (x, y), axis=2)
    draw_polygons(box_style, corners, parts["boxfill"], parts.get("boxcol", parts["border"]))
    staple = half * parts.get("staplewex", 0.5)
    lines = {
        "med": [(at - waist, median, at + waist, median)],
        "whisk": [(at, low, at, lower), (at, high, at, upper)],
        "staple": [(at - staple, end, at + staple, end) for end in (low, high)],
    }
    defaults = {"medlwd": [3 * width for width in as_numbers(style["lwd"])]}
    if style["lty"] is device.par["lty"]:
        defaults["whisklty"] = "dashed"  # type: ignore[assignment]
    parts = defaults | parts
    for part, pieces in lines.items():
        colour = parts.get(part + "col", parts["border"])
        pen = pen_of(style, colour, parts.get(part + "lty"), parts.get(part + "lwd"))
        for x0, y0, x1, y1 in pieces:
            ends = np.array([y0, x0, y1, x1] if horizontal else [x0, y0, x1, y1])
            device.draw(Segments(ends, pen._replace(cap="butt")))


def _draw_outliers(
    style: Style, parts: dict[str, Any], summary: dict[str, Array], at: Doubles, horizontal: bool
) -> None:
    groups, values = summary["group"].astype(np.int64) - 1, np.array(summary["out"])
    if not len(values):
        return
    marks = style | {"col": as_colours(parts["border"])}
    for name in ("col", "pch", "cex", "bg", "lwd"):
        each = codes_or_values(parts.get("out" + name, marks[name]))
        marks[name] = each if len(each) == 1 else [each[group % len(each)] for group in groups]
    draw_points(marks, *((values, at[groups]) if horizontal else (at[groups], values)))


@public("plot")
@plotting
def stripchart(
    x: Any,
    *args: Any,
    method: str = "overplot",
    jitter: float = 0.1,
    offset: float = 1 / 3,
    vertical: bool = False,
    group_names: VectorLike = None,
    add: bool = False,
    at: VectorLike = None,
    dlab: VectorLike = None,
    glab: VectorLike = None,
    **named: Any,
) -> None:
    """Plot the values of each group along a line; ``method`` may "jitter" or "stack" them.

    Jittering draws random numbers, as in R.
    """
    if args and not is_formula(x):
        method, args = args[0], ()
    method = match_arg(method, ("overplot", "jitter", "stack"), "method")
    is_matrix = isinstance(x, np.ndarray) and x.ndim > 1
    samples = samples_of(as_doubles(x) if is_matrix else x, args, named, drop=False)
    groups = [np.array(values) for values in samples.values]
    log_call("stripchart", x=np.concatenate(groups))
    style, places, device = style_of(named, pch=0), _places(at, len(groups)), current_device()
    if not add:
        count = len(groups)
        spread = {"overplot": (0, 0), "jitter": (-2 * jitter, 2 * jitter), "stack": (0, 0.5)}[
            method
        ]
        span = (
            (1 + spread[0], count + spread[1])
            if count > 1
            else (0, 2)
            if method == "stack"
            else (1, 1)
        )
        extent = finite_range(np.concatenate(groups))
        open_plot(style, *((span, extent) if vertical else (extent, span)))
        titled = samples._replace(response=dlab or samples.response, groups=glab or "")
        labels = samples.names if group_names is None else as_labels(group_names)
        _surround(style, titled, places, labels if count > 1 else None, not vertical, titled=True)
    frame, axis = device.plot_frame(), 0 if vertical else 2
    an_inch = (frame.usr[axis + 1] - frame.usr[axis]) / (frame.plot[axis + 1] - frame.plot[axis])
    step = offset * as_numbers(style["cex"])[0] * an_inch * style["ps"] / (80 if vertical else 60)
    for i, (values, place) in enumerate(zip(groups, places, strict=True)):
        beside = np.full(len(values), place)
        if method == "jitter":
            from rtwin.distributions.uniform import runif

            beside += runif(len(values), -jitter, jitter)
        elif method == "stack":
            values.sort()
            beside += step * (np.arange(len(values)) - values.searchsorted(values))
        marks = {
            name: (each := codes_or_values(style[name]))[i % len(each)] for name in ("col", "pch")
        }
        draw_points(style | marks, *((beside, values) if vertical else (values, beside)))
