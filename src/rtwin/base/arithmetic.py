"""R's arithmetic operators: they recycle down the columns, and integers overflow to NA."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.base.elements import NUMBER_TYPES
from rtwin.base.maths import MathLoop
from rtwin.base.operands import all_are_doubles, by_column, elementwise, frame_like
from rtwin.core.arrays import Array, Doubles, labelled, storage_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.lists import RList
from rtwin.core.missing import NA
from rtwin.core.primitives import power as c_power
from rtwin.core.vectors import (
    DOUBLE,
    MAX_INTEGER,
    Value,
    VectorLike,
    as_array,
    coerce,
    is_factor,
    is_frame,
    result,
)

_LONG_DOUBLE_EPSILON = float(np.finfo(np.longdouble).eps)
_LARGEST_EXACT = 2.0**52


class _Operator:
    def __init__(
        self, symbol: str, on_doubles: Callable[[Array, Array], Array], *, keeps_integers: bool
    ) -> None:
        self._symbol, self._keeps_integers = symbol, keeps_integers
        self._on_doubles = np.errstate(all="ignore")(on_doubles)

    def __call__(self, x: VectorLike, y: VectorLike) -> Value:
        longer = y if type(x) in NUMBER_TYPES else x
        if type(longer) is np.ndarray and longer.size > 1 and all_are_doubles((x, y), longer.shape):
            return self._on_doubles(as_array(x), as_array(y))
        if is_frame(x) or is_frame(y):
            return frame_like(x if is_frame(x) else y, by_column(self, x, y))
        if is_factor(x) or is_factor(y):
            warn(f"‘{self._symbol}’ not meaningful for factors")
            size = max(as_array(x).size, as_array(y).size)
            return result(labelled(np.full(size, NA), storage="logical"))
        if isinstance(x, dict | RList) or isinstance(y, dict | RList):
            raise RError("non-numeric argument to binary operator")
        return elementwise(self._on_arrays, x, y, keep_class=True)

    def _on_arrays(self, x: Array, y: Array) -> Array:
        kinds = x.dtype.kind + y.dtype.kind
        if "O" in kinds:
            raise RError("non-numeric argument to binary operator")
        if "M" in kinds:
            return self._on_dates(x, y)
        if "c" in kinds:
            if self._symbol in ("%%", "%/%", "^"):
                raise RError(f"'{self._symbol}' is not implemented for complex numbers")
            return self._on_doubles(np.asarray(x), np.asarray(y))
        values = self._on_doubles(np.asarray(x, DOUBLE), np.asarray(y, DOUBLE))
        if not (self._keeps_integers and _is_whole(x) and _is_whole(y)):
            return values
        in_range = np.abs(values) <= MAX_INTEGER
        if in_range.all():
            return values.astype(np.int64)
        if np.isfinite(values[~in_range]).any():
            warn("NAs produced by integer overflow")
        return labelled(np.where(in_range, values, NA), storage="integer")

    def _on_dates(self, x: Array, y: Array) -> Array:
        is_shift = x.dtype.kind != y.dtype.kind and self._symbol in (
            "+",
            "-"[: x.dtype.kind == "M"],
        )
        if not is_shift:
            raise RError(
                f"'{self._symbol}' on these dates is not implemented; use as_numeric first"
            )
        days = self._on_doubles(np.asarray(coerce(x, "double")), np.asarray(coerce(y, "double")))
        return np.floor(days).astype("datetime64[D]")


def _is_whole(values: Array) -> bool:
    return values.dtype.kind in "bi" or storage_of(values) is not None


def _power_loop(x: Doubles, y: Doubles, out: Doubles) -> None:
    for i in range(len(out)):
        out[i] = c_power(x[i], y[i])


_POWERS = MathLoop(_power_loop, math.pow)


def _powers(x: Array, y: Array) -> Array:
    if y.size == 1 and y.item() == 2:
        return np.asarray(x * x)
    shape = y.shape if x.shape == (1,) else x.shape
    base, exponent = (v.ravel() if v.shape == shape else v.repeat(math.prod(shape)) for v in (x, y))
    out = np.empty(len(base))
    _POWERS.run(base, exponent, out)
    if y.size > 1:
        np.multiply(base, base, out=out, where=exponent == 2)
    if not (np.isfinite(out).all() and out.all() and np.isfinite(y).all()):
        _mend_limits(base, exponent, out)
    return out.reshape(shape)


def _mend_limits(base: Array, exponent: Array, out: Array) -> None:
    """Where R and C differ: R ignores the sign of zero, and gives no limit for a negative base."""
    at_zero = base == 0
    out[at_zero] = np.abs(out[at_zero])
    is_fraction = (exponent != np.floor(exponent)) & (exponent == exponent)
    out[(base < 0) & (np.isinf(exponent) | is_fraction)] = np.nan
    out[(base == -np.inf) & (out == 0)] = 0.0


def _remainders(x: Array, y: Array) -> Array:
    """``x - floor(x / y) * y`` in long double, as ?Arithmetic describes."""
    quotient = x / y
    if _are_exact(x) and _are_exact(y):
        return np.asarray(x - np.floor(quotient) * y + 0.0)
    if (np.isfinite(quotient) & (np.abs(quotient) * _LONG_DOUBLE_EPSILON > 1)).any():
        warn("probable complete loss of accuracy in modulus")
    rest = x - np.floor(quotient).astype(np.longdouble) * y
    values = (rest - np.floor(rest / y) * y).astype(DOUBLE)
    is_dwarfed = (np.abs(y) * _LONG_DOUBLE_EPSILON > 1) & np.isfinite(x) & (np.abs(x) <= np.abs(y))
    dwarfed = np.where(np.abs(x) == np.abs(y), 0.0, np.where(np.sign(x) * np.sign(y) < 0, x + y, x))
    values = np.where(np.isnan(x) | np.isnan(y), x + y, np.where(is_dwarfed, dwarfed, values))
    return np.where(y == 0, np.nan, values)


def _are_exact(values: Array) -> bool:
    return not np.count_nonzero((np.floor(values) != values) | (np.abs(values) >= _LARGEST_EXACT))


def _quotients(x: Array, y: Array) -> Array:
    quotient = x / y
    whole = np.floor(quotient)
    if _are_exact(x) and _are_exact(y):
        return np.asarray(whole + 0.0)
    values = (whole + np.floor((x - whole.astype(np.longdouble) * y) / y)).astype(DOUBLE)
    small = np.where((quotient < 0) | (np.sign(x) * np.sign(y) < 0), -1.0, 0.0)
    values = np.where(np.abs(quotient) < 1, small, values)
    return np.where(np.abs(quotient) * _LONG_DOUBLE_EPSILON <= 1, values, quotient)


_ADD = _Operator("+", operator.add, keeps_integers=True)
_SUBTRACT = _Operator("-", operator.sub, keeps_integers=True)
_MULTIPLY = _Operator("*", operator.mul, keeps_integers=True)
_DIVIDE = _Operator("/", operator.truediv, keeps_integers=False)
_POWER = _Operator("^", _powers, keeps_integers=False)
_MOD = _Operator("%%", _remainders, keeps_integers=True)
_INTDIV = _Operator("%/%", _quotients, keeps_integers=True)
_REALS = NUMBER_TYPES | {np.int64}


def _is_double_pair(x: Any, y: Any) -> bool:
    """Whether two values are single numbers, and not both of them integers."""
    return (type(x) in NUMBER_TYPES and type(y) in _REALS) or (
        type(x) is np.int64 and type(y) in NUMBER_TYPES
    )


@public("bits", "+")
def add(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x + y``. The shorter is recycled, down the columns of a matrix."""
    return float(x) + float(y) if _is_double_pair(x, y) else _ADD(x, y)


@public("bits", "-")
def subtract(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x - y``. The shorter is recycled, down the columns of a matrix."""
    return float(x) - float(y) if _is_double_pair(x, y) else _SUBTRACT(x, y)


@public("bits", "*")
def multiply(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x * y``, element by element. The shorter is recycled, down the columns of a matrix."""
    return float(x) * float(y) if _is_double_pair(x, y) else _MULTIPLY(x, y)


@public("own")
def negate(x: VectorLike) -> Value:
    """R's ``-x``, which also takes logicals."""
    is_plain = type(x) is float or (type(x) is np.ndarray and x.dtype is DOUBLE and x.size > 1)
    return -x if is_plain else _MULTIPLY(x, np.int64(-1))


@public("bits", "/")
def divide(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x / y``. ``r.divide(m, r.rowSums(m))`` divides each row by its sum; 1 / 0 is Inf."""
    return float(x) / float(y) if type(x) in _REALS and type(y) in _REALS and y else _DIVIDE(x, y)


@public("bits", "^")
def power(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x ^ y``, to the last bit, which NumPy's ``**`` on arrays misses now and then."""
    if type(x) in _REALS and type(y) in _REALS:
        if y == 2:
            return float(x) * float(x)
        try:
            if 0 < x < math.inf:
                return math.pow(x, y)
        except OverflowError:
            return math.inf
    return _POWER(x, y)


def _are_whole_scalars(x: Any, y: Any) -> bool:
    if not (type(x) in _REALS and type(y) in _REALS):
        return False
    return bool(abs(x) < _LARGEST_EXACT and 0 < y < _LARGEST_EXACT and x % 1 == y % 1 == 0)


@public("bits", "%%")
def mod(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x %% y``: the remainder, with the sign of ``y``."""
    if _are_whole_scalars(x, y):
        return x % y if type(x) is type(y) is np.int64 else float(x) % float(y)
    return _MOD(x, y)


@public("bits", "%/%")
def intdiv(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x %/% y``: the quotient, rounded down."""
    if _are_whole_scalars(x, y):
        return x // y if type(x) is type(y) is np.int64 else float(x) // float(y) + 0.0
    return _INTDIV(x, y)
