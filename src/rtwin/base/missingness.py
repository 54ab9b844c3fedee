"""Finding NA, NaN and infinities."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.base.comparison import cells_of_frame
from rtwin.base.elements import categorical, factor_codes, is_listlike, parts
from rtwin.base.operands import mapped
from rtwin.core.arrays import Array, named
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import missing, na_only
from rtwin.core.vectors import DOUBLE, Value, VectorLike, coerce, is_factor, is_frame, result


@public("bits")
def is_na(x: Any) -> Value:
    """Where ``x`` is NA or NaN. A data frame gives a logical matrix."""
    if type(x) is float:
        return x != x
    if type(x) is np.ndarray and x.dtype is DOUBLE:
        return result(np.isnan(x))
    if is_factor(x):
        return result(categorical(x).codes < 0)
    if not is_listlike(x):
        return mapped(missing, x, keep_class=False)
    items, names = parts(x)
    if is_frame(x):
        return cells_of_frame(x, list(map(is_na, items)))
    absent = [not (is_listlike(v) or callable(v)) and np.size(v) == 1 and anyNA(v) for v in items]
    return result(named(np.array(absent, np.bool_), names))


@public("bits")
def anyNA(x: Any, recursive: bool = False) -> bool:
    """Whether some element is NA or NaN."""
    if type(x) is np.ndarray and x.dtype is DOUBLE and x.size:
        return math.isnan(x.item(x.argmax()))
    if type(x) is not np.ndarray and (is_frame(x) or (recursive and is_listlike(x))):
        return any(anyNA(item, recursive) for item in parts(x)[0])
    return bool(np.count_nonzero(is_na(x)))


def _where(test: Callable[[Array], Array], x: VectorLike) -> Value:
    if type(x) is np.ndarray and x.dtype is DOUBLE:
        return result(test(x))
    if is_listlike(x):
        raise RError("default method not implemented for type 'list'")
    if is_factor(x):
        x = factor_codes(x)

    def on_numbers(values: Array) -> Array:
        if values.dtype.kind == "O":
            return np.zeros(values.shape, np.bool_)
        return test(np.asarray(coerce(values, "double")))

    return mapped(on_numbers, x, keep_class=False)


@public("bits")
def is_nan(x: VectorLike) -> Value:
    """Where ``x`` is NaN, and not NA."""
    return _where(lambda values: np.isnan(values) & ~na_only(values), x)


@public("bits")
def is_finite(x: VectorLike) -> Value:
    """Where ``x`` is a number other than NA, NaN or an infinity."""
    return math.isfinite(x) if type(x) is float else _where(np.isfinite, x)


@public("bits")
def is_infinite(x: VectorLike) -> Value:
    """Where ``x`` is Inf or -Inf."""
    return _where(np.isinf, x)
