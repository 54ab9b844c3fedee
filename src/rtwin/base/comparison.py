"""R's comparisons: they recycle, give NA for NA, and order strings as a dictionary does."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.base.attributes import relabelled
from rtwin.base.combining import combine, concatenated
from rtwin.base.elements import (
    NUMBER_TYPES,
    categorical,
    factor_codes,
    is_listlike,
    level_strings,
    parts,
    reshaped,
)
from rtwin.base.matching import match
from rtwin.base.operands import by_column, elementwise
from rtwin.base.sorting import string_ranks
from rtwin.core.arrays import Array
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA, missing
from rtwin.core.vectors import (
    Value,
    VectorLike,
    as_array,
    as_vector,
    coerce,
    is_factor,
    is_frame,
    with_na,
)

_REALS = NUMBER_TYPES | {np.int64, bool, np.bool_}


class _Comparison:
    def __init__(self, symbol: str, test: Callable[[Any, Any], Any]) -> None:
        self._symbol, self._test, self._is_order = symbol, test, symbol not in ("==", "!=")

    def __call__(self, x: VectorLike, y: VectorLike) -> Value:
        if type(y) in _REALS and y == y:
            if type(x) in _REALS:
                return bool(self._test(x, y)) if x == x else NA
            if _is_complete(x):
                return self._test(x, y)
        if _is_complete(x) and _is_complete(y) and x.shape == y.shape:
            return self._test(x, y)
        if type(x) is type(y) is str and not self._is_order:
            return self._test(x, y)
        if hasattr(type(x), "is_below") or hasattr(type(y), "is_below"):
            return self._test(x, y)  # a draw that an exact query has left undecided
        if is_frame(x) or is_frame(y):
            return cells_of_frame(x if is_frame(x) else y, by_column(self, x, y))
        if is_factor(x) or is_factor(y):
            return self._on_factors(x, y)
        return elementwise(self._on_arrays, _atomic(x), _atomic(y), keep_class=False)

    def _on_arrays(self, x: Array, y: Array) -> Array:
        kinds = x.dtype.kind + y.dtype.kind
        if kinds in ("MO", "OM"):
            x, y = (
                np.where(missing(v), "NaT", v.astype(str)).astype("datetime64[D]") for v in (x, y)
            )
        elif "M" in kinds:
            x, y = coerce(x, "double"), coerce(y, "double")
        elif "O" in kinds:
            x, y = coerce(x, "character"), coerce(y, "character")
        x, y = np.asarray(x), np.asarray(y)
        absent = missing(x) | missing(y)
        if self._is_order and x.dtype.kind == "O":
            ranks = string_ranks(np.concatenate((x.ravel(), y.ravel())))
            x, y = ranks[: x.size].reshape(x.shape), ranks[x.size :].reshape(y.shape)
        truths: Array = self._test(x, y)
        return with_na(truths, absent) if np.count_nonzero(absent) else truths

    def _on_factors(self, x: Any, y: Any) -> Value:
        factors = [categorical(v) for v in (x, y) if is_factor(v)]
        levels = level_strings(factors[0])
        if self._is_order and not all(factor.ordered for factor in factors):
            warn(f"‘{self._symbol}’ not meaningful for factors")
            return self(np.full(max(np.size(x), np.size(y)), NA), 0)
        if len(factors) == 2:
            arrange: Any = list if self._is_order else set
            if arrange(levels) != arrange(level_strings(factors[1])):
                raise RError("level sets of factors are different")
        unknown = NA if self._is_order else 0

        def codes(value: Any) -> Any:
            if is_factor(value) and categorical(value) is factors[0]:
                return factor_codes(value)
            vector = as_vector(value)
            return with_na(as_vector(match(vector, levels, unknown)), missing(vector))

        return self(codes(x), codes(y))


def _is_complete(x: Any) -> bool:
    """Whether a value is a plain array of several numbers, none of them NA."""
    if not (type(x) is np.ndarray and x.size > 1 and x.dtype.kind in "fib"):
        return False
    # NumPy's `argmax` gives the first NaN, if there is one.
    return x.dtype.kind != "f" or not math.isnan(x.item(x.argmax()))


def _atomic(x: Any) -> Any:
    if not is_listlike(x):
        return x
    items, names = parts(x)
    vector = combine(items, names)
    if is_listlike(vector) or as_array(vector).size != len(items):
        raise RError("comparison of these types is not implemented")
    return vector


def cells_of_frame(frame: Any, columns: list[Any]) -> Array:
    """A logical matrix with a data frame's names, from one vector for each column."""
    from rtwin.core.pandas_values import has_automatic_row_names, row_names

    cells = concatenated([as_vector(column) for column in columns] or [np.empty(0, np.bool_)])
    rows = None if has_automatic_row_names(frame) else row_names(frame)
    return relabelled(reshaped(cells, frame.shape), (rows, map(str, frame.columns)))


_EQUAL, _NOT_EQUAL = _Comparison("==", operator.eq), _Comparison("!=", operator.ne)
_LESS, _LESS_EQUAL = _Comparison("<", operator.lt), _Comparison("<=", operator.le)
_GREATER, _GREATER_EQUAL = _Comparison(">", operator.gt), _Comparison(">=", operator.ge)


@public("bits", "==")
def equal(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x == y``, which is NA where either is NA. The shorter is recycled."""
    return _EQUAL(x, y)


@public("bits", "!=")
def not_equal(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x != y``, which is NA where either is NA. The shorter is recycled."""
    return _NOT_EQUAL(x, y)


@public("bits", "<")
def less(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x < y``, which is NA where either is NA. The shorter is recycled."""
    return _LESS(x, y)


@public("bits", "<=")
def less_equal(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x <= y``, which is NA where either is NA. The shorter is recycled."""
    return _LESS_EQUAL(x, y)


@public("bits", ">")
def greater(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x > y``, which is NA where either is NA. The shorter is recycled."""
    return _GREATER(x, y)


@public("bits", ">=")
def greater_equal(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x >= y``, which is NA where either is NA. The shorter is recycled."""
    return _GREATER_EQUAL(x, y)
