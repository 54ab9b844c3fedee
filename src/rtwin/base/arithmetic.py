"""R's arithmetic operators: they recycle down the columns, and integers overflow to NA."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.durations import is_timed, timed_arithmetic
from rtwin.base.maths import MathLoop
from rtwin.base.operands import are_plain, by_column, elementwise, frame_like, named_pair
from rtwin.core.arrays import Array, Doubles, labelled, storage_of, with_attributes_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.lists import RList
from rtwin.core.missing import NA, all_true, any_true
from rtwin.core.primitives import power as c_power
from rtwin.core.vectors import (
    DOUBLE,
    INTEGER,
    MAX_INTEGER,
    NUMBER_TYPES,
    QUIET,
    REAL_TYPES,
    ZERO,
    Value,
    VectorLike,
    as_array,
    is_factor,
    is_frame,
    is_plain,
    largest_size,
    result,
)

_LONG_DOUBLE_EPSILON = float(np.finfo(np.longdouble).eps)
_LARGEST_EXACT = 2.0**52
_TWO = np.array(2.0)


class _Operator:
    def __init__(
        self, symbol: str, on_doubles: Callable[[Array, Array], Array], *, keeps_integers: bool
    ) -> None:
        self._symbol, self._keeps_integers = symbol, keeps_integers
        self._on_doubles = on_doubles

    def apply(self, x: VectorLike, y: VectorLike) -> Value:
        if are_plain(x, y):
            if type(x) is type(y) and x.dtype is y.dtype is DOUBLE:
                return QUIET.copy().run(self._on_doubles, x, y)
            return self._on_numbers(x, y)
        if pair := named_pair(x, y):
            return with_attributes_of(pair[0], self._on_numbers(*pair[1:]))
        if is_frame(x) or is_frame(y):
            return frame_like(x if is_frame(x) else y, by_column(self.apply, x, y))
        if is_factor(x) or is_factor(y):
            warn(f"‘{self._symbol}’ not meaningful for factors")
            size = max(as_array(x).size, as_array(y).size)
            return result(labelled(np.full(size, NA), storage="logical"))
        if isinstance(x, (dict, RList)) or isinstance(y, (dict, RList)):
            raise RError("non-numeric argument to binary operator")
        if is_timed(x) or is_timed(y):
            return timed_arithmetic(self._symbol, self.apply, x, y)
        return elementwise(self._on_arrays, x, y, keep_class=True)

    def _on_arrays(self, x: Array, y: Array) -> Array:
        kinds = x.dtype.kind + y.dtype.kind
        if "O" in kinds:
            raise RError("non-numeric argument to binary operator")
        if "M" in kinds:
            return as_array(timed_arithmetic(self._symbol, self.apply, x, y))
        if "c" in kinds:
            if self._symbol in ("%%", "%/%", "^"):
                raise RError(f"'{self._symbol}' is not implemented for complex numbers")
            return QUIET.copy().run(self._on_doubles, np.asarray(x), np.asarray(y))
        return self._on_numbers(x, y)

    def _on_numbers(self, x: Any, y: Any) -> Array:
        are_arrays = self._symbol in "+-" and type(x) is type(y) is ndarray
        if are_arrays and x.dtype is y.dtype is INTEGER:
            sums = self._on_doubles(x, y)
            if largest_size(sums) <= MAX_INTEGER:
                return sums
        left, right = np.asarray(x, DOUBLE), np.asarray(y, DOUBLE)
        values = QUIET.copy().run(self._on_doubles, left, right)
        if (left is x or not self._keeps_integers) or not (_is_whole(x) and _is_whole(y)):
            return values
        if largest_size(values) <= MAX_INTEGER:
            return values.astype(INTEGER)
        in_range = np.abs(values) <= MAX_INTEGER
        if np.isfinite(values[~in_range]).any():
            warn("NAs produced by integer overflow")
        return labelled(np.where(in_range, values, NA), storage="integer")


def _is_whole(x: Any) -> bool:
    return type(x) not in NUMBER_TYPES and (x.dtype.kind in "bi" or storage_of(x) is not None)


def _power_loop(x: Doubles, y: Doubles, out: Doubles) -> int:
    for i in range(len(out)):
        out[i] = c_power(x[i], y[i])
    return 0


_POWERS = MathLoop(_power_loop, math.pow, "SSD")


def _powers(x: Array, y: Array) -> Array:
    if y.size == 1 and y.item() == 2:
        return np.asarray(x * x if x.ndim else (x * x).reshape(y.shape))
    values = _POWERS.of_pairs(x, y)
    if y.size > 1 and any_true(is_square := y == _TWO):
        np.multiply(x, x, out=values, where=is_square)
    is_positive = x.size and x.item(x.argmin()) > 0
    if not (is_positive or (all_true(np.isfinite(values * y)) and values.all())):
        base, exponent = np.broadcast_arrays(x, y)
        _mend_limits(base, exponent, values)
    return values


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
    if _are_exact(y) and _are_exact(x):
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
    if values.size == 1:
        return bool(values.item().is_integer() and abs(values.item()) < _LARGEST_EXACT)
    return largest_size(values) < _LARGEST_EXACT and all_true(np.floor(values) == values)


def _quotients(x: Array, y: Array) -> Array:
    quotient = x / y
    whole = np.floor(quotient)
    if _are_exact(x) and _are_exact(y):
        return np.asarray(whole + 0.0)
    values = (whole + np.floor((x - whole.astype(np.longdouble) * y) / y)).astype(DOUBLE)
    small = np.where((quotient < 0) | (np.sign(x) * np.sign(y) < 0), -1.0, 0.0)
    values = np.where(np.abs(quotient) < 1, small, values)
    return np.where(np.abs(quotient) * _LONG_DOUBLE_EPSILON <= 1, values, quotient)


_ADD = _Operator("+", np.add, keeps_integers=True).apply
_SUBTRACT = _Operator("-", np.subtract, keeps_integers=True).apply
_MULTIPLY = _Operator("*", np.multiply, keeps_integers=True).apply
_DIVIDE = _Operator("/", np.divide, keeps_integers=False).apply
_POWER = _Operator("^", _powers, keeps_integers=False).apply
_MOD = _Operator("%%", _remainders, keeps_integers=True).apply
_INTDIV = _Operator("%/%", _quotients, keeps_integers=True).apply


def _of_scalars(operation: Callable[[float, float], float], x: Any, y: Any) -> Value:
    """The result for two single numbers; None for anything else, or if integers overflow."""
    if type(y) not in REAL_TYPES:
        return None
    value = operation(float(x), float(y))
    if type(x) is not np.int64 or type(y) is not np.int64:
        return value
    return ZERO + int(value) if abs(value) <= MAX_INTEGER else None


@public("bits", "+")
def add(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x + y``. The shorter is recycled, down the columns of a matrix."""
    if type(x) in REAL_TYPES and (value := _of_scalars(operator.add, x, y)) is not None:
        return value
    return _ADD(x, y)


@public("bits", "-")
def subtract(x: VectorLike, y: VectorLike = ...) -> Value:
    """R's ``x - y``, or ``-x``. The shorter is recycled, down the columns of a matrix."""
    if type(x) in REAL_TYPES and (value := _of_scalars(operator.sub, x, y)) is not None:
        return value
    return negate(x) if y is ... else _SUBTRACT(x, y)


@public("bits", "*")
def multiply(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x * y``, element by element. The shorter is recycled, down the columns of a matrix."""
    if type(x) in REAL_TYPES and (value := _of_scalars(operator.mul, x, y)) is not None:
        return value
    return _MULTIPLY(x, y)


@public("own")
def negate(x: VectorLike) -> Value:
    """R's ``-x``, which also takes logicals."""
    if type(x) is float or (type(x) is ndarray and x.dtype is DOUBLE and x.size > 1):
        return -x
    return multiply(x, ZERO - 1)


@public("bits", "/")
def divide(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x / y``. ``r.divide(m, r.rowSums(m))`` divides each row by its sum; 1 / 0 is Inf."""
    if type(x) in REAL_TYPES and type(y) in REAL_TYPES and y:
        return float(x) / float(y)
    return _DIVIDE(x, y)


@public("bits", "^")
def power(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x ^ y``, to the last bit, which NumPy's ``**`` on arrays misses now and then."""
    if type(x) in REAL_TYPES and type(y) in REAL_TYPES:
        if y == 2:
            return float(x) * float(x)
        try:
            if 0 < x < math.inf:
                return math.pow(x, y)
        except OverflowError:
            return math.inf
    elif type(y) is int and y == 2 and is_plain(x) and x.dtype is DOUBLE:
        return QUIET.copy().run(operator.mul, x, x)
    return _POWER(x, y)


def _are_exact_scalars(x: Any, y: Any) -> bool:
    """Whether Python's ``%`` and ``//`` give R's answers, as for a whole and positive divisor."""
    if type(x) not in REAL_TYPES or type(y) not in REAL_TYPES:
        return False
    x, y = float(x), float(y)
    is_exact = x.is_integer() or x > 0
    return bool(is_exact and abs(x) < _LARGEST_EXACT and 0 < y < _LARGEST_EXACT and y.is_integer())


@public("bits", "%%")
def mod(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x %% y``: the remainder, with the sign of ``y``."""
    if _are_exact_scalars(x, y):
        return _of_scalars(operator.mod, x, y)
    return _MOD(x, y)


@public("bits", "%/%")
def intdiv(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x %/% y``: the quotient, rounded down."""
    if _are_exact_scalars(x, y):
        return _of_scalars(operator.floordiv, x + 0, y)
    return _INTDIV(x, y)
