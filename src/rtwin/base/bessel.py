"""Bessel functions of a real argument and order."""

import functools
from collections.abc import Callable

import numpy as np

from rtwin.base.operands import elementwise
from rtwin.core.arrays import Array
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.loading import on_demand
from rtwin.core.missing import all_true, has_nan
from rtwin.core.threads import in_threads
from rtwin.core.vectors import DOUBLE, Value, VectorLike

# Within these, none of the functions of order 0 and 1 overflows or underflows.
_TAME = 1e-300, 700.0
_LONG_ENOUGH_FOR_THREADS = 30_000


_special = on_demand("scipy.special")


def _second_kind(orders: Array, points: Array) -> Array:
    """Y is the imaginary part of Hankel's function, of which ``yv`` computes two."""
    found: Array = _special().hankel1(orders, points).imag.copy()
    return found if all_true(np.isfinite(found)) else _special().yv(orders, points)


def _function(letter: str, scaled: bool, orders: Array, points: Array) -> Callable[..., Array]:
    is_low = letter in "IK" and orders.size == 1 and orders.item() in (0, 1)
    if is_low and points.size and _TAME[0] < points.min() <= points.max() < _TAME[1]:
        of_order = getattr(_special(), f"{letter.lower()}{orders.item():.0f}{'e' * scaled}")
        return lambda _, x: of_order(x)
    if letter == "Y":
        return _second_kind
    return getattr(_special(), f"{letter.lower()}v{'e' * scaled}")  # type: ignore[no-any-return]


def _fill(out: Array, orders: Array, points: Array, function: Callable[..., Array]) -> int:
    out[:] = function(orders, points)
    return 0


def _values(letter: str, scaled: bool, points: Array, orders: Array) -> Array:
    if points.dtype.kind in "OMc" or orders.dtype.kind in "OMc":
        raise RError("non-numeric argument to mathematical function")
    points, orders = np.asarray(points, DOUBLE), np.asarray(orders, DOUBLE)
    function = _function(letter, scaled, orders, points)
    if points.size < _LONG_ENOUGH_FOR_THREADS:
        found = function(orders, points)
    else:
        found = np.empty(points.shape)
        in_threads(_fill, [found.ravel(), orders.ravel(), points.ravel()], function)
    if not found.size or (points.item(points.argmin()) >= 0 and not has_nan(orders)):
        return found
    if (points < 0).any():
        warn(f"value out of range in '{letter}'")
        warn("NaNs produced")
    found = np.where(points < 0, np.nan, found)
    return np.where(np.isnan(points) | np.isnan(orders), points + orders, found)


def _bessel(letter: str, x: VectorLike, nu: VectorLike, *, scaled: bool = False) -> Value:
    return elementwise(functools.partial(_values, letter, scaled), x, nu, keep_class=True)


@public("close")
def besselI(x: VectorLike, nu: VectorLike, expon_scaled: bool = False) -> Value:
    """The modified Bessel function of the first kind, times ``exp(-x)`` if scaled."""
    return _bessel("I", x, nu, scaled=bool(expon_scaled))


@public("close")
def besselK(x: VectorLike, nu: VectorLike, expon_scaled: bool = False) -> Value:
    """The modified Bessel function of the third kind, times ``exp(x)`` if scaled."""
    return _bessel("K", x, nu, scaled=bool(expon_scaled))


@public("close")
def besselJ(x: VectorLike, nu: VectorLike) -> Value:
    """The Bessel function of the first kind."""
    return _bessel("J", x, nu)


@public("close")
def besselY(x: VectorLike, nu: VectorLike) -> Value:
    """The Bessel function of the second kind."""
    return _bessel("Y", x, nu)
