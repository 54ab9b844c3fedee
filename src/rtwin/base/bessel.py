"""Bessel functions of a real argument and order."""

import numpy as np

from rtwin.base.operands import elementwise
from rtwin.core.arrays import Array
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike


def _bessel(letter: str, x: VectorLike, nu: VectorLike, *, scaled: bool = False) -> Value:
    from scipy import special

    function = getattr(special, f"{letter.lower()}v{'e' * scaled}")

    def values(points: Array, orders: Array) -> Array:
        if set(points.dtype.kind + orders.dtype.kind) & set("OMc"):
            raise RError("non-numeric argument to mathematical function")
        points, orders = np.asarray(points, float), np.asarray(orders, float)
        if (points < 0).any():
            warn(f"value out of range in '{letter}'")
            warn("NaNs produced")
        found = np.where(points < 0, np.nan, function(orders, points))
        return np.where(np.isnan(points) | np.isnan(orders), points + orders, found)

    return elementwise(values, x, nu, keep_class=True)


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
