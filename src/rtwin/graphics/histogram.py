"""Histograms. The rules for the number of classes are those that ``?nclass`` cites."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, Integers
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import VectorLike, as_array, as_doubles, result
from rtwin.graphics.coordinates import name_of
from rtwin.graphics.devices import log_call, plotting
from rtwin.graphics.invisible import Invisible
from rtwin.graphics.margins import finish_plot
from rtwin.graphics.primitives import draw_polygons, rectangles, text
from rtwin.graphics.styles import style_of
from rtwin.graphics.ticks import pretty
from rtwin.graphics.window import open_plot

_MOST_CLASSES = 1_000_000


class Histogram(Invisible, RResult):
    """What `hist` returns: ``breaks``, ``counts``, ``density`` and ``mids``."""

    r_class = ("histogram",)
    field_names = ("breaks", "counts", "density", "mids", "xname", "equidist")

    def __init__(self, breaks: Doubles, counts: Integers, total: int, xname: str) -> None:
        widths = breaks[1:] - breaks[:-1]
        self.breaks, self.counts, self.xname = breaks, result(counts), xname
        with np.errstate(all="ignore"):
            self.density = result(counts / (total * widths))
            self.mids = result(0.5 * (breaks[1:] + breaks[:-1]))
            self.equidist = bool(widths.max() - widths.min() < 1e-7 * (breaks[-1] - breaks[0]))

    def console_lines(self, **arguments: Any) -> list[str]:
        return [*console_lines(self.r_fields(), **arguments), 'attr(,"class")', '[1] "histogram"']


@public("bits")
def nclass_Sturges(x: VectorLike) -> float:
    """Sturges' (1926) number of classes for a histogram."""
    size = as_array(x).size
    return float(math.ceil(math.log2(size) + 1)) if size else -math.inf


@public("bits")
def nclass_scott(x: VectorLike) -> float:
    """Scott's (1979) number of classes for a histogram."""
    values = as_doubles(x)
    width = 3.5 * values.std(ddof=1) * len(values) ** (-1 / 3) if len(values) > 1 else 0
    return float(max(1, math.ceil(np.ptp(values) / width))) if width > 0 else 1.0


@public("bits")
def nclass_FD(x: VectorLike, digits: int = 5) -> float:
    """Freedman and Diaconis' (1981) number of classes for a histogram."""
    from rtwin.base.rounding import signif
    from rtwin.stats.quantiles import quantile

    values = as_doubles(x)
    rounded = signif(values, digits)
    # Where the quartiles coincide, quantiles further out stand in for them.
    for tail in (2.0**-power for power in range(2, 10)):
        low, high = np.asarray(quantile(rounded, (tail, 1 - tail), names=False))
        if width := (high - low) / (1 - 2 * tail):
            break
    else:
        width = 3.5 * values.std(ddof=1) if len(values) > 1 else 0
    return float(math.ceil(np.ptp(values) / width * len(values) ** (1 / 3))) if width > 0 else 1.0


_RULES: dict[str, Callable[[Doubles], float]] = {
    "sturges": nclass_Sturges,
    "freedman-diaconis": nclass_FD,
    "fd": nclass_FD,
    "scott": nclass_scott,
}


def _break_points(ordered: Doubles, breaks: Any) -> Doubles:
    if isinstance(breaks, str):
        breaks = _RULES[match_arg(breaks.lower(), tuple(_RULES), "breaks")]
    points = as_doubles(breaks(ordered) if callable(breaks) else breaks, "invalid 'breaks'")
    if len(points) > 1:
        if np.isnan(points).any():
            raise RError("invalid 'breaks': some are missing")
        return np.sort(points)
    if not len(points) or not len(ordered) or not 1 <= points[0] < math.inf:
        raise RError("invalid number of 'breaks'")
    if points[0] > _MOST_CLASSES:
        warn(f"'breaks = {points[0]:g}' is too large and set to 1e6")
    return as_doubles(pretty(ordered[[0, -1]], min(int(points[0]), _MOST_CLASSES), min_n=1))


def _counts(ordered: Doubles, breaks: Doubles, right: bool, closed: bool, fuzz: float) -> Integers:
    """A value within a hair of a break counts as on it."""
    widths = breaks[1:] - breaks[:-1]
    if len(breaks) > 5:
        widths.sort()
        scale = (widths[len(widths) // 2] + widths[(len(widths) - 1) // 2]) / 2
    elif len(breaks) > 3:
        scale = widths[widths > 0].min()
    else:
        scale = ordered[-1] - ordered[0] if len(ordered) else 0
    hair = fuzz * scale if right else -fuzz * scale
    below = ordered.searchsorted(breaks + hair, "right" if right else "left")
    if closed:
        end = 0 if right else -1
        below[end] = ordered.searchsorted(breaks[end] - hair, "left" if right else "right")
    if below[-1] - below[0] < len(ordered):
        raise RError("some 'x' not counted; maybe 'breaks' do not span range of 'x'")
    return np.asarray(below[1:] - below[:-1], np.int64)


@public("close")
@plotting
def hist(
    x: VectorLike,
    breaks: Any = "Sturges",
    freq: bool | None = None,
    probability: bool | None = None,
    include_lowest: bool = True,
    right: bool = True,
    fuzz: float = 1e-7,
    *,
    plot: bool = True,
    nclass: int | None = None,
    warn_unused: bool = True,
    data_name: str | None = None,
    **pars: Any,
) -> Histogram:
    """Draw a histogram, and return its breaks and counts.

    ``breaks`` is a vector, a suggested number, a function, or "Sturges", "Scott" or "FD". Classes
    include their right end. ``freq=False`` draws densities. It also takes ``col``, ``border``,
    ``density``, ``angle``, ``labels``, ``add`` and what `plot` takes.
    """
    ordered = np.sort(as_doubles(x, "'x' must be numeric"))
    ordered = ordered[ordered.searchsorted(-np.inf, "right") : ordered.searchsorted(np.inf)]
    points = _break_points(ordered, breaks if nclass is None else nclass)
    if probability is not None and freq is not None and bool(probability) == bool(freq):
        raise RError("'probability' is an alias for '!freq', however they differ.")
    freq = freq if probability is None else not probability
    counts = _counts(ordered, points, right, include_lowest, fuzz)
    histogram = Histogram(points, counts, len(ordered), data_name or name_of(x, "x"))
    histogram.is_invisible = plot
    if plot:
        plot_histogram(histogram, freq, **pars)
    elif warn_unused and (unused := [*pars, *["freq"] * (freq is not None)]):
        warn(f"arguments {', '.join(unused)} are not made use of")
    return histogram


def plot_histogram(
    x: Histogram,
    freq: bool | None = None,
    *,
    density: VectorLike = None,
    angle: VectorLike = 45,
    col: VectorLike = "lightgray",
    border: VectorLike = None,
    labels: VectorLike = False,
    add: bool = False,
    **pars: Any,
) -> None:
    freq = x.equidist if freq is None else freq
    if freq and not x.equidist:
        warn("the AREAS in the plot are wrong -- rather use 'freq = FALSE'")
    breaks, heights = as_doubles(x.breaks), as_doubles(x.counts if freq else x.density)
    log_call("hist", breaks=breaks, heights=heights)
    style = style_of(pars, frame_plot=False)
    if not add:
        open_plot(style, (float(breaks[0]), float(breaks[-1])), (0.0, float(heights.max())))
        ylab = "Frequency" if freq else "Density"
        finish_plot(style, main=f"Histogram of {x.xname}", xlab=x.xname, ylab=ylab)
    sides = np.array([breaks[:-1], np.zeros(len(heights)), breaks[1:], heights])
    draw_polygons(style, rectangles(sides), col, border, density, angle)
    if labels is not False:
        text(x.mids, heights, heights.round(3) if labels is True else labels, adj=(0.5, -0.5))
