"""Robust locally weighted regression: Cleveland (1979), JASA 74, 829-836."""

import math
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.kernels import Entry, kernel
from rtwin.core.levels import public
from rtwin.core.primitives import sqrt
from rtwin.core.vectors import VectorLike, result
from rtwin.stats.smoothing.coordinates import xy_coordinates


@kernel
def _taper(distance: float, radius: float, cubic: bool) -> float:
    """The tricube or the biweight, taken as flat within a thousandth of either end."""
    if distance <= 0.001 * radius:
        return 1.0
    if distance > 0.999 * radius:
        return 0.0
    u = distance * (1 / radius)
    rest = 1 - u * u * u if cubic else 1 - u * u
    return rest * rest * rest if cubic else rest * rest


@kernel
def _local_fit(x: Doubles, y: Doubles, trust: Doubles, at: int, left: int, right: int) -> float:
    """The weighted line through the points from ``left`` to ``right`` and their ties, at one."""
    radius = max(x[at] - x[left], x[right] - x[at])
    total = x_sum = y_sum = xx_sum = xy_sum = 0.0
    xs, ys, trusts, x_at, y_at = x[left:], y[left:], trust[left:], x[at], y[at]
    for j in range(xs.size):
        dx, dy = xs[j] - x_at, ys[j] - y_at
        if dx > 0.999 * radius:
            break
        weight = _taper(abs(dx), radius, True) * trusts[j]
        if weight > 0:
            total += weight
            x_sum += weight * dx
            y_sum += weight * dy
            xx_sum += weight * dx * dx
            xy_sum += weight * dx * dy
    fitted: float = y[at]
    if total <= 0:
        return fitted
    x_mean, y_mean = x_sum / total, y_sum / total
    spread = xx_sum / total - x_mean * x_mean
    if radius > 0 and sqrt(spread) > 0.001 * (x[-1] - x[0]):
        return fitted + y_mean - x_mean * (xy_sum / total - x_mean * y_mean) / spread
    return fitted + y_mean


@kernel
def _sweep(x: Doubles, y: Doubles, trust: Doubles, span: int, delta: float, fit: Doubles) -> None:
    """Fit at points about ``delta`` apart, and draw lines between them."""
    left, done, at = 0, -1, 0
    while done < x.size - 1:
        while left + span < x.size and x[at] - x[left] > x[left + span] - x[at]:
            left += 1
        fit[at] = _local_fit(x, y, trust, at, left, left + span - 1)
        for j in range(done + 1, at):
            share = (x[j] - x[done]) / (x[at] - x[done])
            fit[j] = share * fit[at] + (1 - share) * fit[done]
        done, ahead = at, at + 1
        while ahead < x.size and x[ahead] <= x[at] + delta:
            if x[ahead] == x[at]:
                fit[ahead], done = fit[at], ahead
            ahead += 1
        at = max(done + 1, ahead - 1)


def _reweigh(errors: Doubles, cutoff: float, trust: Doubles) -> None:
    for i in range(errors.size):
        trust[i] = _taper(errors[i], cutoff, False)


_SWEEP = Entry(_sweep, cost=5e-5)
_REWEIGH = Entry(_reweigh)


@public("close")
def lowess(
    x: VectorLike, y: VectorLike = None, f: float = 2 / 3, iter: int = 3, delta: float | None = None
) -> dict[str, Any]:
    """A smooth curve through a scatter plot, as ``"x"`` in order and the fitted ``"y"``.

    Each fit uses the share ``f`` of the points; ``iter`` further passes discount outliers.
    """
    xs, ys = xy_coordinates(x, y)
    if not xs.size:
        raise RError("invalid input: there are no points")
    order = xs.argsort(kind="stable")
    xs, ys = xs[order], ys[order]
    if not math.isfinite(xs[-1] - xs[0]) or not np.isfinite(ys).all():
        raise RError("'x' and 'y' must be finite; remove the missing values first")
    delta = float(0.01 * (xs[-1] - xs[0]) if delta is None else delta)
    for name, is_valid in (("f", 0 < f < math.inf), ("delta", 0 <= delta < math.inf)):
        if not is_valid:
            raise RError(f"'{name}' must be finite and > 0")
    if not 0 <= iter < math.inf:
        raise RError("'iter' must be finite and >= 0")
    size = xs.size
    span = min(max(int(f * size + 1e-7), 2), size)
    fit, trust = np.empty(size), np.ones(size)
    _SWEEP.run(xs, ys, trust, span, delta, fit)
    for _ in range(int(iter)):
        errors = np.abs(ys - fit)
        ordered = np.sort(errors)
        cutoff = 3 * float(ordered[size // 2] + ordered[(size - 1) // 2])
        if cutoff < 1e-7 * errors.sum() / size:
            break
        _REWEIGH.run(errors, cutoff, trust)
        _SWEEP.run(xs, ys, trust, span, delta, fit)
    return {"x": result(xs), "y": result(fit)}
