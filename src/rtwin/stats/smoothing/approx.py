"""Linear and constant interpolation."""

import bisect
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.base.means import mean
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA, all_true, has_nan
from rtwin.core.vectors import QUIET, Value, VectorLike, as_count, as_doubles, result
from rtwin.stats.smoothing.coordinates import evenly_spaced, xy_coordinates

Ties = Callable[[Doubles], Any] | str | None

# From this size on, searching in order saves more cache misses than the sort costs.
_WORTH_SORTING = 4096
_TIES_BY_NAME: dict[str, Callable[[Doubles], Any]] = {"mean": mean, "min": min, "max": max}


class Interpolant:
    """A function through points whose ``x`` increase; a step function if ``f`` is a number."""

    def __init__(self, x: Doubles, y: Doubles, left: float, right: float, f: float | None) -> None:
        self.x, self.y = x, y
        self._left, self._right, self._f = left, right, f

    @functools.cached_property
    def _points(self) -> tuple[Any, Any]:
        """Views that give plain floats, for one argument at a time."""
        return self.x.data, self.y.data

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_points"}

    def __call__(self, v: VectorLike) -> Value:
        if not isinstance(v, float | int):
            return result(self.values_at(as_doubles(v)))
        x, y = self._points
        if not x[0] <= v <= x[-1]:
            return self._left if v < x[0] else self._right if v > x[-1] else v
        i = bisect.bisect_right(x, v) - 1
        return y[i] if v == x[i] else float(self._between(v, i, x, y))

    def _between(self, v: Any, i: Any, x: Any, y: Any) -> Any:
        if self._f is None:
            return y[i] + (y[i + 1] - y[i]) * ((v - x[i]) / (x[i + 1] - x[i]))
        if self._f in (0, 1):
            return y[i + int(self._f)]
        return y[i] * (1 - self._f) + y[i + 1] * self._f

    def values_at(self, v: Doubles) -> Doubles:
        """The function's values, as an array."""
        if min(v.size, self.x.size) < _WORTH_SORTING:
            return self._values(v)
        # Knots beyond all the values need no search, and the rest may be too few to sort for.
        first, last = self.x.searchsorted((v.min(), v.max())).tolist()
        if last - first < _WORTH_SORTING and first < self.x.size:
            return self._values(v, first, last + 1)
        order, out = v.argsort(), np.empty(v.size)
        out[order] = self._values(v[order])
        return out

    def _values(self, v: Doubles, start: int = 0, stop: int | None = None) -> Doubles:
        x, y = self.x, self.y
        i = x[start:stop].searchsorted(v, "right")
        i += start - 1
        out: Doubles = y[i]
        if x.size > 1 and self._f != 0:
            between = QUIET.copy().run(self._between, v, np.minimum(i, x.size - 2), x, y)
            out = np.where(v == x[i], out, between)
        out[i < 0] = self._left
        out[v > x[-1]] = self._right
        if has_nan(v):
            np.copyto(out, v, where=v != v)
        return out


def without_ties(x: Doubles, y: Doubles, ties: Ties) -> tuple[Doubles, Doubles]:
    if ties == "ordered" or all_true(x[1:] > x[:-1]):
        return x.copy(), y.copy()
    order = x.argsort()
    ordered = x[order]
    differs = ordered[1:] != ordered[:-1]
    if all_true(differs):
        return ordered, y[order]
    is_first = np.append(True, differs)
    if ties is None:
        warn("collapsing to unique 'x' values")
    combine = _TIES_BY_NAME.get(ties or "mean") if not callable(ties) else ties
    if combine is None:
        raise RError("'ties' is not \"ordered\", a function, or the name of mean, min or max")
    groups = np.split(y[x.argsort(kind="stable")], np.flatnonzero(is_first)[1:])
    return ordered[is_first], np.array([combine(group) for group in groups], float)


@public("close")
def approxfun(
    x: VectorLike,
    y: VectorLike = None,
    method: str = "linear",
    yleft: float | None = None,
    yright: float | None = None,
    rule: VectorLike = 1,
    f: float = 0,
    ties: Ties = None,
    na_rm: bool = True,
) -> Interpolant:
    """The function that interpolates the points, by the ``method`` "linear" or "constant".

    Outside them it is NA or, with ``rule=2``, the nearest ``y``. ``ties`` combines the ``y`` of
    equal ``x``; by default their mean is taken, with a warning.
    """
    is_linear = match_arg(method, ("linear", "constant"), "method") == "linear"
    xs, ys = xy_coordinates(x, y)
    if has_nan(xs) or (na_rm and has_nan(ys)):
        if not na_rm:
            raise RError("approx(x,y, .., na.rm=FALSE): NA values in x are not allowed")
        known = ~(np.isnan(xs) | np.isnan(ys))
        xs, ys = xs[known], ys[known]
    xs, ys = without_ties(xs, ys, ties)
    if is_linear and xs.size < 2:
        raise RError("need at least two non-NA values to interpolate")
    if not xs.size:
        raise RError("zero non-NA points")
    if not (is_linear or 0 <= f <= 1):
        raise RError("approx(): invalid f value")
    rules = as_doubles(rule, "invalid 'rule'").tolist()
    if len(rules) not in (1, 2):
        raise RError("'rule' must have length 1 or 2")
    left = yleft if yleft is not None else NA if rules[0] == 1 else ys[0]
    right = yright if yright is not None else NA if rules[-1] == 1 else ys[-1]
    return Interpolant(xs, ys, float(left), float(right), None if is_linear else f)


@public("close")
def approx(
    x: VectorLike,
    y: VectorLike = None,
    xout: VectorLike = None,
    method: str = "linear",
    n: int = 50,
    yleft: float | None = None,
    yright: float | None = None,
    rule: VectorLike = 1,
    f: float = 0,
    ties: Ties = None,
    na_rm: bool = True,
) -> dict[str, Any]:
    """Interpolate at ``xout``, or at ``n`` evenly spaced places, as `approxfun` does.

    The result has ``"x"`` and ``"y"``.
    """
    function = approxfun(x, y, method, yleft, yright, rule, f, ties, na_rm)
    if xout is not None:
        places = as_doubles(xout, "'xout' must be numeric").copy()
    elif n < 1:
        raise RError("'approx' requires n >= 1")
    else:
        places = evenly_spaced(function.x[0], function.x[-1], as_count(n, "n"))
    return {"x": result(places), "y": result(function.values_at(places))}
