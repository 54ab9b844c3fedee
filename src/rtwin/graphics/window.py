"""Starting a plot and setting up its coordinates."""

import math
from typing import Any

import numpy as np

from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_doubles
from rtwin.graphics.devices import Device, current_device, plotting
from rtwin.graphics.shapes import Frame
from rtwin.graphics.styles import Style, style_of
from rtwin.graphics.ticks import Span, axis_extent, tick_rule


def set_coordinates(device: Device, frame: Frame, lab: tuple[int, ...]) -> None:
    device.frame = frame
    device.par["xaxp"] = tick_rule(frame.usr[:2], lab[0], frame.xlog)
    device.par["yaxp"] = tick_rule(frame.usr[2:], lab[1], frame.ylog)


def _limits(given: VectorLike, name: str, is_log: bool) -> Span:
    is_plain = (
        type(given) is tuple and len(given) == 2 and type(given[0]) is type(given[1]) is float
    )
    limits = given if is_plain else as_doubles(given, f"invalid '{name}' value").tolist()
    if len(limits) != 2:
        raise RError(f"invalid '{name}' value: it has length {len(limits)}, not 2")
    low, high = limits
    if not (math.isfinite(low) and math.isfinite(high)):
        raise RError(f"need finite '{name}' values")
    if is_log and min(low, high) < 0:
        raise RError("Logarithmic axis must have positive limits")
    if is_log and min(low, high) == 0:
        warn(f"nonfinite axis limits: '{name}' includes 0 on a logarithmic axis")
        return low or 1e-307, high or 1e-307
    return low, high


def _with_aspect(frame: Frame, x: Span, y: Span, asp: float) -> tuple[Span, Span]:
    """Limits widened so that one unit of y is as long as ``asp`` units of x."""
    width, height = frame.plot[1] - frame.plot[0], frame.plot[3] - frame.plot[2]
    across, up = abs(x[1] - x[0]) / asp, abs(y[1] - y[0])
    units_an_inch = max(across / width, up / height)
    more_x, more_y = (width * units_an_inch - across) * asp / 2, (height * units_an_inch - up) / 2
    if units_an_inch == 0:
        more_y = abs(x[0]) * 0.4 or 1
        more_x = more_y * asp
    more_x, more_y = math.copysign(more_x, x[1] - x[0]), math.copysign(more_y, y[1] - y[0])
    return (x[0] - more_x, x[1] + more_x), (y[0] - more_y, y[1] + more_y)


def set_window(style: Style, xlim: VectorLike, ylim: VectorLike) -> None:
    """Set the coordinates from the style's limits, or else from these."""
    device, log = current_device(), style.get("log", "")
    if not isinstance(log, str) or log.strip("xy"):
        raise RError(f'invalid "log={log}" specification')
    xlog, ylog = "x" in log, "y" in log
    x = _limits(style.get("xlim", xlim), "xlim", xlog)
    y = _limits(style.get("ylim", ylim), "ylim", ylog)
    if style.get("asp", 0) > 0 and not log:
        x, y = _with_aspect(device.frame, x, y, style["asp"])
    usr = (*axis_extent(x, style["xaxs"], xlog), *axis_extent(y, style["yaxs"], ylog))
    set_coordinates(device, Frame(*device.frame[:2], usr, xlog, ylog), style["lab"])


def open_plot(style: Style, xlim: VectorLike, ylim: VectorLike) -> None:
    """Start the next plot."""
    current_device().advance()
    set_window(style, xlim, ylim)


def _power(exponent: float) -> float:
    return math.pow(10, min(max(exponent, -307), 308))


def user_limits(frame: Frame, axis: int) -> Span:
    """The ends of the x (0) or y (1) axis, in the units of the data."""
    low, high = frame.usr[2 * axis : 2 * axis + 2]
    is_log = frame.ylog if axis else frame.xlog
    return (_power(low), _power(high)) if is_log else (low, high)


def to_inches(frame: Frame, axis: int, values: Any) -> Any:
    """Where x (0) or y (1) values lie on the page."""
    if frame.ylog if axis else frame.xlog:
        values = np.log10(np.where(np.greater(values, 0), values, np.nan))
    low, high = frame.usr[2 * axis : 2 * axis + 2]
    start, end = frame.plot[2 * axis : 2 * axis + 2]
    return start + (values - low) * ((end - start) / (high - low))


def from_inches(frame: Frame, axis: int, inches: Any) -> Any:
    """The x (0) or y (1) values at these places on the page."""
    low, high = frame.usr[2 * axis : 2 * axis + 2]
    start, end = frame.plot[2 * axis : 2 * axis + 2]
    values = low + (inches - start) * ((high - low) / (end - start))
    return 10**values if (frame.ylog if axis else frame.xlog) else values


@public("plot")
@plotting
def plot_new() -> None:
    """Start an empty plot, whose coordinates run from 0 to 1."""
    open_plot(style_of(), (0.0, 1.0), (0.0, 1.0))


@public("plot")
@plotting
def plot_window(
    xlim: VectorLike, ylim: VectorLike, log: str = "", asp: float | None = None, **pars: Any
) -> None:
    """Set the coordinates of the current plot."""
    set_window(style_of(pars, {"log": log, "asp": asp}), xlim, ylim)
