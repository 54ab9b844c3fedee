"""Plots of time series."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Array, dimnames_of
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.time_series import Period, bound_series
from rtwin.core.vectors import VectorLike
from rtwin.graphics.columns import matplot
from rtwin.graphics.devices import log_call, plotting
from rtwin.graphics.margins import axis, mtext, title
from rtwin.graphics.parameters import own_page
from rtwin.graphics.primitives import text
from rtwin.graphics.scatter import add_xy, plot_default
from rtwin.graphics.styles import given
from rtwin.stats.series.building import as_ts

_MOST_PANELS = 10
_MOST_LABELLED = 150


def _together(series: Array, pars: dict[str, Any]) -> None:
    defaults: dict[str, Any] = {"type": "l", "lty": 1, "col": "black", "pch": 1, "xlab": "Time"}
    matplot(Period.of(series).times(), np.asarray(series), **defaults | pars)


def _stacked(series: Array, main: VectorLike, pars: dict[str, Any]) -> None:
    """A panel for each series, over one time axis."""
    count, times = series.shape[1], Period.of(series).times()
    if count > _MOST_PANELS:
        raise RError(f'cannot plot more than {_MOST_PANELS} series as "multiple"')
    columns, xlab = 1 + (count > 4), pars.pop("xlab", "Time")
    rows, names = -(-count // columns), dimnames_of(series)[1]
    with own_page(rows, columns, mar=(0, 5.1, 0, 2.1), oma=(6, 0, 5, 0)):
        for j, values in enumerate(np.asarray(series).T):
            own: dict[str, Any] = {
                "xaxt": "n",
                "xlab": "",
                "ylab": "" if names is None else names[j],
            }
            plot_default(times, values, **given(type="l") | pars | own)
            if j % rows == rows - 1 or j == count - 1:
                axis(1)
                mtext(xlab, 1, line=3)
        title(main, outer=True)


def _against(
    x: Array, y: Array, labelled: bool | None, joined: bool | None, pars: dict[str, Any]
) -> None:
    """One series against another, over the period that they share."""
    across, up = np.asarray(bound_series([x, y], union=False)).T
    labelled = len(up) <= _MOST_LABELLED if labelled is None else labelled
    plot_default(across, up, **pars | given(type="n" if labelled else None))
    if labelled:
        text(across, up, np.arange(1, len(up) + 1), col=pars.get("col"))
    if labelled if joined is None else joined:
        add_xy(across, up, "c" if labelled else "l", {})


@public("plot")
@plotting
def plot_ts(
    x: VectorLike,
    y: VectorLike = None,
    plot_type: str = "multiple",
    xy_labels: bool | None = None,
    xy_lines: bool | None = None,
    *,
    data_name: str = "x",
    **pars: Any,
) -> None:
    """Plot a series against time; several get a panel each, unless ``plot_type="single"``."""
    series = as_ts(x)
    log_call("ts", x=Period.of(series).times(), y=series)
    is_single = match_arg(plot_type, ("multiple", "single"), "plot.type") == "single"
    if y is not None:
        _against(series, as_ts(y), xy_labels, xy_lines, pars)
    elif is_single or series.size == len(series):
        _together(series, {"ylab": data_name} | pars)
    else:
        _stacked(series, pars.pop("main", data_name), pars)


@public("plot")
@plotting
def ts_plot(*series: VectorLike, gpars: dict[str, Any] | None = None, **pars: Any) -> None:
    """Plot several series on common axes. They may cover different periods."""
    if not series:
        raise RError("no time series supplied")
    together = bound_series([as_ts(x) for x in series])
    log_call("ts", x=Period.of(together).times(), y=together)
    _together(together, {"ylab": ""} | (gpars or {}) | pars)


@plotting
def plot_decomposed(x: Any, *, data_name: str = "x", **pars: Any) -> None:
    parts = bound_series(
        [x.x, x.trend, x.seasonal, x.random], ["observed", "trend", "seasonal", "random"]
    )
    plot_ts(parts, **given(main=f"Decomposition of {x.type} time series") | pars)
