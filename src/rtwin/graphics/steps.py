"""Plots of step functions."""

from typing import Any

import numpy as np

from rtwin.core.vectors import VectorLike, as_doubles
from rtwin.graphics.devices import current_device, log_call
from rtwin.graphics.primitives import segments
from rtwin.graphics.scatter import plot_default, points
from rtwin.graphics.styles import given
from rtwin.graphics.ticks import finite_range
from rtwin.graphics.window import user_limits

_MOST_MARKED = 1000


def plot_steps(
    x: Any,
    *,
    verticals: bool = True,
    do_points: bool | None = None,
    col_points: VectorLike = None,
    cex_points: VectorLike = None,
    col_hor: VectorLike = None,
    col_vert: VectorLike = None,
    add: bool = False,
    **pars: Any,
) -> None:
    log_call("stepfun", x=x.x)
    pars.pop("data_name", None)
    knots = x.x
    heights = as_doubles(x(np.concatenate([[-np.inf], (knots[:-1] + knots[1:]) / 2, [np.inf]])))
    if not add:
        low, high = finite_range(knots)
        margin = (
            max(0.08 * (high - low), np.median(np.diff(knots))) if low < high else abs(low) / 16
        )
        limits = given(xlim=(low - margin, high + margin), ylim=finite_range(heights))
        plot_default(low, 0, "n", **limits | given(main=x.call, xlab="x", ylab="f(x)") | pars)
    left, right = sorted(user_limits(current_device().plot_frame(), 0))
    pen = {name: pars.get(name) for name in ("col", "lty", "lwd")}
    starts, ends = np.append(min(left, knots[0]), knots), np.append(knots, max(right, knots[-1]))
    segments(starts, heights, ends, **pen | given(col=col_hor))
    if verticals:
        segments(knots, heights[:-1], knots, heights[1:], **pen | given(col=col_vert))
    if len(knots) < _MOST_MARKED if do_points is None else do_points:
        marks = {name: pars.get(name) for name in ("col", "cex", "pch")}
        points(knots, x.y, **marks | given(col=col_points, cex=cex_points))


def add_steps(x: Any, _y: None, _type: str, _given: bool, pars: dict[str, Any]) -> None:
    plot_steps(x, add=True, **pars)
