"""Finding NA, NaN and infinities."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.comparison import cells_of_frame
from rtwin.base.elements import categorical, factor_codes, is_listlike, parts, shaped_as_list
from rtwin.base.operands import mapped
from rtwin.core.arrays import Array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import any_true, has_nan, missing, na_only
from rtwin.core.vectors import (
    DOUBLE,
    REAL_TYPES,
    Value,
    VectorLike,
    coerce,
    is_factor,
    is_frame,
    is_plain,
    result,
)


@public("bits")
def is_na(x: Any) -> Value:
    """Where ``x`` is NA or NaN. A data frame gives a logical matrix."""
    if type(x) in REAL_TYPES:
        return math.isnan(x)
    if is_plain(x):
        return np.isnan(x)
    if is_factor(x):
        return result(categorical(x).codes < 0)
    if not is_listlike(x):
        return mapped(missing, x, keep_class=False)
    items = parts(x)[0]
    if is_frame(x):
        return cells_of_frame(x, list(map(is_na, items)))
    absent = [not (is_listlike(v) or callable(v)) and np.size(v) == 1 and anyNA(v) for v in items]
    return result(shaped_as_list(x, np.array(absent, np.bool_)))


@public("bits")
def anyNA(x: Any, recursive: bool = False) -> bool:
    """Whether some element is NA or NaN."""
    if is_plain(x):
        return x.dtype is DOUBLE and has_nan(x)
    if type(x) is not ndarray and (is_frame(x) or (recursive and is_listlike(x))):
        return any(anyNA(item, recursive) for item in parts(x)[0])
    return bool(np.count_nonzero(is_na(x)))


def _where(test: Callable[[Array], Array], x: VectorLike) -> Value:
    if type(x) is ndarray and x.dtype is DOUBLE and x.size > 1:
        return test(x)
    if is_listlike(x):
        raise RError("default method not implemented for type 'list'")
    if is_factor(x):
        x = factor_codes(x)

    def on_numbers(values: Array) -> Array:
        if values.dtype.kind == "O":
            return np.zeros(values.shape, np.bool_)
        return test(np.asarray(coerce(values, "double")))

    return mapped(on_numbers, x, keep_class=False)


def _nan_only(values: Array) -> Array:
    undefined: Array = np.isnan(values)
    return undefined & ~na_only(values) if any_true(undefined) else undefined


@public("bits")
def is_nan(x: VectorLike) -> Value:
    """Where ``x`` is NaN, and not NA."""
    return _where(_nan_only, x)


@public("bits")
def is_finite(x: VectorLike) -> Value:
    """Where ``x`` is a number other than NA, NaN or an infinity."""
    return math.isfinite(x) if type(x) in REAL_TYPES else _where(np.isfinite, x)


@public("bits")
def is_infinite(x: VectorLike) -> Value:
    """Where ``x`` is Inf or -Inf."""
    return _where(np.isinf, x)
