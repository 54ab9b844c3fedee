"""Positions for plotting: probability points, and noise that parts ties."""

import math

import numpy as np

from rtwin.base.rounding import round as r_round
from rtwin.core.arrays import Doubles, with_attributes_of
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_array, as_count, as_doubles, result
from rtwin.distributions.uniform import runif


@public("bits")
def ppoints(n: VectorLike, a: float | None = None) -> Value:
    """The probabilities at which to plot ``n`` ordered values, or the values of a vector."""
    if type(n) is not int:
        values = as_array(n)
        n = values.size if values.size != 1 else float(as_doubles(values)[0])
    offset = (3 / 8 if n <= 10 else 0.5) if a is None else a
    points = np.arange(1.0, as_count(max(n, 1), "n") + 1 if n > 0 else 1)
    points -= offset
    points /= n + 1 - 2 * offset
    return result(points)


def _least_gap(finite: Doubles, extent: float) -> float:
    """The smallest gap between values that differ within four digits of their extent."""
    ordered = np.sort(r_round(finite, 3 - math.floor(math.log10(extent))), axis=None)
    gaps = ordered[1:] - ordered[:-1]
    gaps = gaps[gaps > 0]
    return float(gaps.min() if gaps.size else (ordered[0] or extent) / 10)


@public("bits")
def jitter(x: VectorLike, factor: float = 1, amount: float | None = None) -> Value:
    """Add uniform noise of at most ``amount``; by default a fifth of the smallest gap in ``x``."""
    values = as_array(x)
    if not values.size:
        return values.copy()
    if values.dtype.kind not in "if":
        raise RError("'x' must be numeric")
    numbers = as_doubles(values)
    finite = numbers[np.isfinite(numbers)]
    if not amount:
        if not finite.size:
            raise RError("'x' has no finite values")
        least = float(finite.min())
        extent = float(finite.max()) - least or abs(least) or 1.0
        if amount is None:
            amount = factor / 5 * abs(_least_gap(finite, extent))
        else:
            amount = factor * (extent / 50)
    moved = numbers + runif(numbers.size, -amount, amount)
    return result(with_attributes_of(values, moved.reshape(values.shape, order="F")))
