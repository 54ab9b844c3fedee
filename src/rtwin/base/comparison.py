"""R's comparisons: they recycle, give NA for NA, and order strings as a dictionary does."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.attributes import length, relabelled
from rtwin.base.combining import combine, concatenated
from rtwin.base.deparsing import item_strings
from rtwin.base.elements import (
    categorical,
    factor_codes,
    is_listlike,
    level_strings,
    parts,
    reshaped,
    shaped_as_list,
)
from rtwin.base.matching import match
from rtwin.base.operands import are_plain, by_column, elementwise, named_pair
from rtwin.base.sorting import string_ranks
from rtwin.core.arrays import OBJECT, Array, are_strings, string_array, with_attributes_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA, any_true, has_nan, missing
from rtwin.core.repeats import distinct_objects, spread
from rtwin.core.vectors import (
    DOUBLE,
    REAL_TYPES,
    TRUTH_TYPES,
    Value,
    VectorLike,
    as_array,
    as_vector,
    coerce,
    is_factor,
    is_frame,
    result,
    typeof,
    with_na,
)

_SINGLE_TYPES = REAL_TYPES | TRUTH_TYPES


class _Comparison:
    def __init__(self, symbol: str, test: Callable[[Any, Any], Any]) -> None:
        self._symbol, self._test, self._is_order = symbol, test, symbol not in ("==", "!=")

    def apply(self, x: VectorLike, y: VectorLike) -> Value:
        if type(x) in _SINGLE_TYPES and type(y) in _SINGLE_TYPES:
            return bool(self._test(x, y)) if x == x and y == y else NA
        if are_plain(x, y):
            return self._on_numbers(x, y)
        if pair := named_pair(x, y):
            return with_attributes_of(pair[0], self._on_numbers(*pair[1:]), keep_class=False)
        if type(y) is str and not self._is_order:
            if type(x) is str:
                return self._test(x, y)
            if (truths := self._of_plain_strings(x, y)) is not None:
                return truths
        if hasattr(type(x), "is_below") or hasattr(type(y), "is_below"):
            return self._test(x, y)  # a draw that an exact query has left undecided
        if is_frame(x) or is_frame(y):
            return cells_of_frame(x if is_frame(x) else y, by_column(self.apply, x, y))
        if is_factor(x) or is_factor(y):
            return self._on_factors(x, y)
        return elementwise(self._on_arrays, _atomic(x, y), _atomic(y, x), keep_class=False)

    def _on_numbers(self, x: Any, y: Any) -> Array:
        """For numbers and plain arrays of one shape."""
        # NumPy is slow to work out the type of a bare number.
        left, right = np.asarray(x), np.asarray(y)
        truths: Array = self._test(left, right)
        if _is_complete(x) and _is_complete(y):
            return truths
        return with_na(truths, np.isnan(left) | np.isnan(right))

    def _of_plain_strings(self, x: Any, y: str) -> Array | None:
        """For a plain vector of several strings, none of them NA; None for any other value."""
        if not (type(x) is ndarray and x.dtype is OBJECT and x.ndim == 1 and len(x) > 1):
            return None
        strings, which = distinct_objects(x)
        if not are_strings(strings.tolist()):
            return None
        return spread(self._test(strings, np.array(y, OBJECT)), which)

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
        return with_na(truths, absent) if any_true(absent) else truths

    def _on_factors(self, x: Any, y: Any) -> Value:
        factors = [categorical(v) for v in (x, y) if is_factor(v)]
        levels = level_strings(factors[0])
        if type(y) is str and not self._is_order:
            places = factors[0].codes
            known = levels.tolist()
            truths = self._test(places, known.index(y) if y in known else -1)
            return result(with_na(truths, absent) if any_true(absent := places < 0) else truths)
        if self._is_order and not all(factor.ordered for factor in factors):
            warn(f"‘{self._symbol}’ not meaningful for factors")
            return self.apply(np.full(max(np.size(x), np.size(y)), NA), 0)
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

        return self.apply(codes(x), codes(y))


def _is_complete(x: Any) -> bool:
    """Whether a number or a plain array is free of NA."""
    if type(x) is not ndarray:
        return bool(x == x)
    return x.dtype is not DOUBLE or not has_nan(x)


def _atomic(x: Any, other: Any) -> Any:
    """A list as a vector to compare with ``other``. An empty item is NA, or as text its code."""
    if not is_listlike(x):
        return x
    items = parts(x)[0]
    if any(item is None or is_listlike(item) or length(item) > 1 for item in items):
        raise RError("comparison of these types is not implemented")
    if not is_listlike(other) and typeof(as_array(other)) == "character":
        return shaped_as_list(x, string_array(item_strings(x)))
    filled = [item if length(item) else NA for item in items]
    return shaped_as_list(x, as_vector(combine(filled, None, use_names=False)))


def cells_of_frame(frame: Any, columns: list[Any]) -> Array:
    """A logical matrix with a data frame's names, from one vector for each column."""
    from rtwin.core.pandas_values import has_automatic_row_names, row_names

    cells = concatenated([as_vector(column) for column in columns] or [np.empty(0, np.bool_)])
    rows = None if has_automatic_row_names(frame) else row_names(frame)
    return relabelled(reshaped(cells, frame.shape), (rows, map(str, frame.columns)))


_EQUAL, _NOT_EQUAL = _Comparison("==", operator.eq).apply, _Comparison("!=", operator.ne).apply
_LESS, _LESS_EQUAL = _Comparison("<", operator.lt).apply, _Comparison("<=", operator.le).apply
_GREATER = _Comparison(">", operator.gt).apply
_GREATER_EQUAL = _Comparison(">=", operator.ge).apply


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
