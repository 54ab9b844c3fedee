"""Interpolating cubic splines (Forsythe, Malcolm and Moler 1977, chapter 4)."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_count, as_doubles, result
from rtwin.stats.smoothing.approx import Ties, without_ties
from rtwin.stats.smoothing.coordinates import evenly_spaced, xy_coordinates

_METHODS = ("fmm", "periodic", "natural", "monoH.FC", "hyman")


def _curvatures(x: Doubles, widths: Doubles, slopes: Doubles, is_natural: bool) -> Doubles:
    """A sixth of the second derivative at each knot."""
    from scipy.linalg import solve_banded

    if len(x) < 3:
        return np.zeros(len(x))
    bands = np.zeros((3, len(x)))
    bands[0, 1:] = bands[2, :-1] = widths
    bands[1] = -widths[0], *2 * (widths[:-1] + widths[1:]), -widths[-1]
    bends = np.pad(np.diff(slopes), 1)
    if is_natural:
        bands[0, 1] = bands[2, -2] = 0
    elif len(x) > 3:
        # At each end, the third derivative is that of the cubic through the last four points.
        thirds = np.diff(bends[1:-1] / (x[2:] - x[:-2])) / (x[3:] - x[:-3])
        bends[[0, -1]] = thirds[0] * widths[0] ** 2, -thirds[-1] * widths[-1] ** 2
    return np.asarray(solve_banded((1, 1), bands, bends, check_finite=False))


class Spline:
    """Call it for the spline's values, or with ``deriv`` from 1 to 3 for a derivative."""

    def __init__(self, x: Doubles, y: Doubles, is_natural: bool) -> None:
        self.x, self._terms = x, np.zeros((4, len(x) + 1))
        # A polynomial before the first knot, one after each knot, from the highest power down.
        self._terms[3] = np.append(y[0], y)
        if len(x) > 1:
            widths = np.diff(x)
            slopes = np.diff(y) / widths
            sigma = _curvatures(x, widths, slopes, is_natural)
            self._terms[0] = np.pad(
                np.diff(sigma) / widths, 1, "constant" if is_natural else "edge"
            )
            self._terms[1] = 3 * np.append(sigma[0], sigma)
            self._terms[2, :-1] = np.pad(
                slopes - widths * (sigma[1:] + 2 * sigma[:-1]), (1, 0), "edge"
            )
            self._terms[2, -1] = slopes[-1] + widths[-1] * (sigma[-2] + 2 * sigma[-1])

    @np.errstate(all="ignore")
    def __call__(self, x: VectorLike, deriv: int = 0) -> Value:
        if deriv not in (0, 1, 2, 3):
            raise RError("'deriv' must be between 0 and 3")
        places = as_doubles(x)
        pieces = self.x.searchsorted(places, "right")
        terms, offsets = self._terms[:, pieces], places - self.x[np.maximum(pieces - 1, 0)]
        for _ in range(int(deriv)):
            terms = terms[:-1] * np.arange(len(terms) - 1, 0, -1)[:, np.newaxis]
        values = np.where(np.isnan(places), places, terms[0])
        for term in terms[1:]:
            values = values * offsets + term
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
    known = ~(np.isnan(xs) | np.isnan(ys))
    if not known.any():
        raise RError("zero non-NA points")
    return Spline(*without_ties(xs[known], ys[known], ties), method == "natural")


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
