"""The generics ``plot``, ``lines`` and ``points``, and plots of vectors and functions."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_count, as_doubles, is_factor, is_frame
from rtwin.graphics.coordinates import is_formula, xy_coordinates
from rtwin.graphics.devices import call_back, current_device, log_call, plotting
from rtwin.graphics.invisible import InvisibleList
from rtwin.graphics.margins import finish_plot
from rtwin.graphics.primitives import checked_type, draw_xy
from rtwin.graphics.styles import style_of
from rtwin.graphics.ticks import finite_range
from rtwin.graphics.window import open_plot, user_limits
from rtwin.stats.smoothing.coordinates import evenly_spaced

# R's classes for values that do not carry one.
_CLASS_TESTS: dict[str, Callable[[Any], bool]] = {
    "data.frame": is_frame,
    "formula": is_formula,
    "factor": is_factor,
    "TukeyHSD": lambda x: isinstance(x, dict) and hasattr(x, "conf_level"),
}


def _special_method(generic: str, x: Any) -> Any:
    """The method for R's class of a value, or None."""
    if type(x) in (np.ndarray, float, int, list):
        return None
    found = next((name for name, test in _CLASS_TESTS.items() if test(x)), None)
    found = found or getattr(x, "r_class", None) or ("function" if callable(x) else None)
    if not found:
        return None
    classes = (found,) if isinstance(found, str) else found
    methods = importlib.import_module("rtwin.graphics.methods").METHODS
    return next((methods[generic, name] for name in classes if (generic, name) in methods), None)


@public("plot")
@functools.singledispatch
@plotting
def plot(x: Any, y: Any = None, *args: Any, **named: Any) -> Value:
    """Plot ``y`` against ``x``, or whatever suits ``x``.

    That may be a vector, matrix, formula (with ``data``), function, factor, table, data frame,
    density, ecdf, histogram or fitted model. ``type`` is "p", "l", "b", "o", "c", "h", "s", "S" or
    "n". It takes ``main``, ``sub``, ``xlab``, ``ylab``, ``xlim``, ``ylim``, ``log``, ``asp``,
    ``axes`` and graphical parameters such as ``col``, ``pch``, ``lty``, ``lwd`` and ``cex``.
    """
    method = _special_method("plot", x) or plot_default
    return method(x, *args, **named) if y is None and not args else method(x, y, *args, **named)


def plot_default(
    x: VectorLike,
    y: VectorLike = None,
    type: str = "p",
    xlim: VectorLike = None,
    ylim: VectorLike = None,
    log: str = "",
    *,
    xlab: VectorLike = None,
    ylab: VectorLike = None,
    panel_first: Callable[[], object] | None = None,
    panel_last: Callable[[], object] | None = None,
    data_name: str | tuple[str, str] = "x",
    **pars: Any,
) -> None:
    name = data_name if isinstance(data_name, str) else data_name[0]
    across, up, x_name, y_name = xy_coordinates(x, y, log=log, name=name)
    if not isinstance(data_name, str):
        x_name, y_name = data_name
    style, type = style_of(pars, {"xlim": xlim, "ylim": ylim, "log": log}), checked_type(type)
    open_plot(style, xlim is None and finite_range(across), ylim is None and finite_range(up))
    if panel_first:
        call_back(panel_first)
    log_call("xy", x=across, y=up)
    draw_xy(style, across, up, type)
    if panel_last:
        call_back(panel_last)
    if y is not None and getattr(getattr(x, "dtype", None), "kind", "") == "M":
        importlib.import_module("rtwin.graphics.dates").draw_date_axis(style)
        style["xaxt"] = "n"
    finish_plot(style, xlab=x_name if xlab is None else xlab, ylab=y_name if ylab is None else ylab)


def add_xy(x: VectorLike, y: VectorLike, type: str, pars: dict[str, Any]) -> None:
    across, up, _, _ = xy_coordinates(x, y)
    log_call("xy", x=across, y=up)
    draw_xy(style_of(pars), across, up, checked_type(type))


@public("plot")
@functools.singledispatch
@plotting
def lines(x: Any, y: Any = None, type: str | None = None, **pars: Any) -> None:
    """Join points with lines on the current plot; NA breaks the line."""
    _add("lines", x, y, type, pars)


@public("plot")
@plotting
def points(x: Any, y: Any = None, type: str | None = None, **pars: Any) -> None:
    """Add points to the current plot."""
    _add("points", x, y, type, pars)


def _add(generic: str, x: Any, y: Any, type: str | None, pars: dict[str, Any]) -> None:
    if method := _special_method("lines", x):
        method(x, y, type or generic[0], type is not None, pars)
    else:
        add_xy(x, y, type or generic[0], pars)


def _curve_range(xlim: VectorLike) -> list[float]:
    if xlim is not None:
        return list(as_doubles(xlim).tolist())
    device = current_device()
    frame = device.frame
    low, high = frame.usr[:2]
    if (low, high) == (0, 1):
        return [0.0, 1.0]
    margin = (high - low) / 27 if device.par["xaxs"] == "r" else 0
    return list(user_limits(frame._replace(usr=(low + margin, high - margin, 0, 1)), 0))


@public("plot")
@plotting
def curve(
    expr: Callable[[Doubles], VectorLike],
    from_: float | None = None,
    to: float | None = None,
    n: int = 101,
    add: bool = False,
    type: str = "l",
    xname: str = "x",
    xlab: VectorLike = None,
    ylab: VectorLike = None,
    log: str | None = None,
    xlim: VectorLike = None,
    **pars: Any,
) -> Value:
    """Draw a function, as in ``curve(lambda x: dnorm(x, sd=2), -6, 6)``, and return x and y.

    ``expr`` gets all ``n`` values of x at once.
    """
    if not callable(expr):
        raise RError("'expr' must be a function of x, such as lambda x: x**2")
    device = current_device()
    adding = bool(add) and device.has_plot
    if add == add and add and not adding:
        warn("'add' will be ignored as there is no existing plot")
    if from_ is None or to is None:
        low, high = _curve_range(xlim)
        from_, to = low if from_ is None else from_, high if to is None else to
    start, end, count = as_doubles(from_).item(), as_doubles(to).item(), as_count(n, "n")
    if "x" in (log if log is not None else "x" * (adding and device.frame.xlog)):
        if start <= 0 or end <= 0:
            raise RError("'from' and 'to' must be > 0 with log=\"x\"")
        x = np.exp(evenly_spaced(np.log(start), np.log(end), count))
    else:
        x = evenly_spaced(start, end, count)
    with np.errstate(all="ignore"):
        y = as_doubles(expr(x.copy())).copy()
    if len(y) != count:
        raise RError("'expr' did not evaluate to an object of length 'n'")
    if adding:
        add_xy(x, y, type, pars)
    else:
        name = getattr(expr, "__name__", "f")
        ylab = f"{name if name.isidentifier() else 'f'}({xname})" if ylab is None else ylab
        xlab = xname if xlab is None else xlab
        plot_default(x, y, type, xlim, log=log or "", xlab=xlab, ylab=ylab, **pars)
    return InvisibleList(x=x, y=y)
