"""Scatter plots whose marks carry a number: by their size, or by their petals."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_doubles
from rtwin.graphics.coordinates import xy_coordinates
from rtwin.graphics.devices import current_device, log_call, plotting
from rtwin.graphics.primitives import polygon, segments
from rtwin.graphics.scatter import plot_default, points
from rtwin.graphics.styles import given
from rtwin.graphics.ticks import finite_range
from rtwin.graphics.window import from_inches, to_inches

_CIRCLE = np.exp(np.linspace(0, 2j * np.pi, 72, endpoint=False))
_SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2


def _shifted(x: Doubles, y: Doubles, inches: Array) -> tuple[Doubles, Doubles]:
    """Points moved on the page by the real and imaginary parts of ``inches``."""
    frame = current_device().plot_frame()
    return (
        from_inches(frame, 0, to_inches(frame, 0, x) + inches.real),
        from_inches(frame, 1, to_inches(frame, 1, y) + inches.imag),
    )


@public("plot")
@plotting
def symbols(
    x: VectorLike,
    y: VectorLike = None,
    circles: VectorLike = None,
    squares: VectorLike = None,
    rectangles: VectorLike = None,
    *,
    inches: float = True,
    add: bool = False,
    fg: VectorLike = None,
    bg: VectorLike = None,
    **pars: Any,
) -> None:
    """Draw ``circles`` of these radii, ``squares`` of these sides, or ``rectangles``.

    The largest is ``inches`` in size; with ``inches=False`` sizes are in the units of the axes.
    """
    chosen = given(circles=circles, squares=squares, rectangles=rectangles)
    if len(chosen) != 1:
        raise RError("exactly one of 'circles', 'squares' and 'rectangles' must be given")
    across, up, xlab, ylab = xy_coordinates(x, y)
    sizes = as_doubles(*chosen.values())
    if sizes.size != len(across) * (1 if rectangles is None else 2) or (sizes < 0).any():
        raise RError("invalid symbol sizes: each point needs one, or a width and a height, from 0")
    log_call("symbols", x=across, y=up)
    widths, heights = sizes[: len(across)], sizes[-len(across) :]
    if not add:
        limits: dict[str, Any] = {}
        for name, places in (("xlim", across), ("ylim", up)):
            low, high = finite_range(places)
            limits[name] = (low - 0.1 * (high - low), high + 0.1 * (high - low))
        plot_default(across, up, "n", **limits | given(xlab=xlab, ylab=ylab) | pars)
    if inches:
        width_unit = height_unit = float(inches) / (np.nanmax(sizes) or 1)
    else:
        frame = current_device().plot_frame()
        width_unit, height_unit = (
            np.diff(to_inches(frame, i, np.array([1.0, 2])))[0] for i in (0, 1)
        )
        height_unit = width_unit if rectangles is None else height_unit
    shape = np.append(_SQUARE if circles is None else _CIRCLE, np.nan)
    offsets = np.outer(widths * width_unit, shape.real) + 1j * np.outer(
        heights * height_unit, shape.imag
    )
    corners = _shifted(across.repeat(len(shape)), up.repeat(len(shape)), offsets.ravel())
    polygon(*corners, border=fg, col=bg, lty=pars.get("lty"), lwd=pars.get("lwd"))


@public("plot")
@plotting
def sunflowerplot(
    x: VectorLike,
    y: VectorLike = None,
    number: VectorLike = None,
    *,
    add: bool = False,
    pch: VectorLike = 16,
    cex: float = 0.8,
    cex_fact: float = 1.5,
    size: float = 1 / 8,
    seg_col: VectorLike = 2,
    seg_lwd: float = 1.5,
    **pars: Any,
) -> None:
    """A scatter plot in which a point that occurs several times has a petal for each."""
    across, up, xlab, ylab = xy_coordinates(x, y)
    log_call("sunflowerplot", x=across, y=up)
    if number is None:
        places, counts = np.unique((across + 1j * up)[np.isfinite(across + up)], return_counts=True)
    elif len(counts := as_doubles(number).astype(np.int64)) != len(across):
        raise RError("'number' must have same length as 'x' and 'y'")
    else:
        places, counts = (across + 1j * up)[counts > 0], counts[counts > 0]
    if not add:
        plot_default(places.real, places.imag, "n", **given(xlab=xlab, ylab=ylab) | pars)
    sizes = np.where(counts > 1, cex / cex_fact, cex)
    points(places.real, places.imag, pch=pch, cex=sizes, col=pars.get("col"), bg=pars.get("bg"))
    if (several := counts > 1).any():
        turns = np.concatenate([np.arange(count) / count for count in counts[several]])
        centres = places[several].repeat(counts[several])
        tips = _shifted(centres.real, centres.imag, size * 1j * np.exp(2j * np.pi * turns))
        segments(centres.real, centres.imag, *tips, col=seg_col, lwd=seg_lwd)
