"""Interpolating cubic splines (Forsythe, Malcolm and Moler 1977, chapter 4)."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, match_arg
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.missing import has_nan
from rtwin.core.vectors import Value, VectorLike, as_count, as_doubles, result
from rtwin.stats.smoothing.approx import Ties, without_ties
from rtwin.stats.smoothing.coordinates import evenly_spaced, xy_coordinates

_METHODS = ("fmm", "periodic", "natural", "monoH.FC", "hyman")


@kernel
def _third_difference(x: Doubles, bends: Doubles, i: int) -> float:
    """The divided difference of the four points from ``i`` on."""
    first, second = bends[i + 1] / (x[i + 2] - x[i]), bends[i + 2] / (x[i + 3] - x[i + 1])
    return float((second - first) / (x[i + 3] - x[i]))


@kernel
def _fill_curvatures(
    x: Doubles, slopes: Doubles, is_natural: bool, sigma: Doubles, pivots: Doubles
) -> None:
    """A sixth of the second derivative at each of three or more knots, by elimination."""
    last = x.size - 1
    for i in range(1, last):
        sigma[i], pivots[i] = slopes[i] - slopes[i - 1], 2 * (x[i + 1] - x[i - 1])
    pivots[0], pivots[last] = x[0] - x[1], x[last - 1] - x[last]
    if not is_natural and last > 2:
        # At each end, the third derivative is that of the cubic through the last four points.
        sigma[0] = _third_difference(x, sigma, 0) * (pivots[0] * pivots[0])
        sigma[last] = -_third_difference(x, sigma, last - 3) * (pivots[last] * pivots[last])
    # A natural spline has no curvature at the ends, so they are not among the unknowns.
    low, high = int(is_natural), last - int(is_natural)
    for i in range(low + 1, high + 1):
        share = (x[i] - x[i - 1]) / pivots[i - 1]
        pivots[i] -= share * (x[i] - x[i - 1])
        sigma[i] -= share * sigma[i - 1]
    sigma[high] /= pivots[high]
    for i in range(high - 1, low - 1, -1):
        sigma[i] = (sigma[i] - (x[i + 1] - x[i]) * sigma[i + 1]) / pivots[i]


def _fill_terms(
    x: Doubles, y: Doubles, is_natural: bool, b: Doubles, c: Doubles, d: Doubles
) -> None:
    """The coefficients of the first three powers of the distance from each knot; 0 at first."""
    last = x.size - 1
    for i in range(last):
        b[i] = (y[i + 1] - y[i]) / (x[i + 1] - x[i])
    if last > 1:
        _fill_curvatures(x, b, is_natural, c, d)
    b[last] = b[last - 1] + (x[last] - x[last - 1]) * (c[last - 1] + 2 * c[last])
    for i in range(last):
        width = x[i + 1] - x[i]
        b[i] -= width * (c[i + 1] + 2 * c[i])
        c[i], d[i] = 3 * c[i], (c[i + 1] - c[i]) / width
    c[last], d[last] = 3 * c[last], 0.0 if is_natural else d[last - 1]


@kernel
def _piece(x: Doubles, place: float, guess: int) -> int:
    """The last knot that is not after ``place``, or else the first knot.

    As in R, a place at the far end of the piece last used stays in it: a third derivative shows it.
    """
    if guess + 1 < x.size and not (place < x[guess] or place > x[guess + 1]):
        return guess
    if guess + 2 < x.size and x[guess + 1] < place < x[guess + 2]:
        return guess + 1
    low, count = 0, x.size
    while count > 1:
        half = count // 2
        low += half if x[low + half] <= place else 0
        count -= half
    return low


def _fill_values(
    out: Doubles,
    places: Doubles,
    deriv: int,
    is_natural: bool,
    x: Doubles,
    y: Doubles,
    b: Doubles,
    c: Doubles,
    d: Doubles,
) -> None:
    i = 0
    for k in range(places.size):
        i = _piece(x, places[k], i)
        gap = places[k] - x[i]
        cubic = 0.0 if is_natural and gap < 0 else d[i]
        if gap != gap:
            out[k] = places[k]
        elif deriv == 0:
            out[k] = y[i] + gap * (b[i] + gap * (c[i] + gap * cubic))
        elif deriv == 1:
            out[k] = b[i] + gap * (2 * c[i] + gap * (3 * cubic))
        else:
            out[k] = 2 * c[i] + gap * (6 * cubic) if deriv == 2 else 6 * cubic


_FILL_TERMS = DirectEntry(_fill_terms, "DDbDDD", cost=5e-6)
_FILL_VALUES = DirectEntry(_fill_values, "DDibDDDDD", cost=3e-6)


class Spline:
    """Call it for the spline's values, or with ``deriv`` from 1 to 3 for a derivative."""

    def __init__(self, x: Doubles, y: Doubles, is_natural: bool) -> None:
        terms = np.zeros(x.size), np.zeros(x.size), np.zeros(x.size)
        if x.size > 1:
            _FILL_TERMS.run(x, y, is_natural, *terms)
        self.x, self._form = x, (is_natural, x, y, *terms)

    def __call__(self, x: VectorLike, deriv: int = 0) -> Value:
        if deriv not in (0, 1, 2, 3):
            raise RError("'deriv' must be between 0 and 3")
        places = as_doubles(x)
        values = np.empty(places.size)
        _FILL_VALUES.run(values, places, int(deriv), *self._form)
        return result(values)


@public("close")
def splinefun(
    x: VectorLike, y: VectorLike = None, method: str = "fmm", ties: Ties = None
) -> Spline:
    """The cubic spline through the points, with "fmm" or "natural" ends, as a function."""
    method = match_arg(method, _METHODS, "method")
    if method not in ("fmm", "natural"):
        raise RError(f'method "{method}" is not implemented; use "fmm" or "natural"')
    xs, ys = xy_coordinates(x, y)
    if has_nan(xs) or has_nan(ys):
        known = ~(np.isnan(xs) | np.isnan(ys))
        xs, ys = xs[known], ys[known]
    if not xs.size:
        raise RError("zero non-NA points")
    return Spline(*without_ties(xs, ys, ties), method == "natural")


@public("close")
def spline(
    x: VectorLike,
    y: VectorLike = None,
    n: int | None = None,
    method: str = "fmm",
    xmin: float | None = None,
    xmax: float | None = None,
    xout: VectorLike = None,
    ties: Ties = None,
) -> dict[str, Any]:
    """The ``"x"`` and ``"y"`` of `splinefun` at ``xout``, or at ``n`` evenly spaced places."""
    function = splinefun(x, y, method, ties)
    if xout is not None:
        places = as_doubles(xout, "'xout' must be numeric").copy()
    elif n is not None and n < 1:
        raise RError("'spline' requires n >= 1")
    else:
        knots = function.x
        count = 3 * len(knots) if n is None else as_count(np.ceil(n), "n")
        ends = knots[0] if xmin is None else xmin, knots[-1] if xmax is None else xmax
        places = evenly_spaced(*ends, count)
    return {"x": result(places), "y": function(places)}
