"""``round`` and ``signif``."""

import functools
from collections.abc import Callable

import numpy as np

from rtwin.core.arrays import Doubles, with_attributes_of
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.levels import public
from rtwin.core.rounding import round_to_decimals, round_to_significant
from rtwin.core.vectors import (
    DOUBLE,
    Value,
    VectorLike,
    as_array,
    as_doubles,
    is_frame,
    recycled,
    result,
)

_NOT_NUMERIC = "non-numeric argument to mathematical function"


_one_number = functools.lru_cache(maxsize=32)(as_doubles)


class _Rounding:
    """One rule of rounding, on a number and on a vector."""

    def __init__(self, rule: Callable[[float, float], float]) -> None:
        def each(values: Doubles, digits: Doubles, out: Doubles) -> None:
            step = int(digits.size > 1)
            for i in range(out.size):
                out[i] = rule(values[i], digits[i * step])

        self.one = DirectEntry(rule, "dd")
        self.each = DirectEntry(each, "SSD", cost=4e-6)

    def __call__(self, x: VectorLike, digits: VectorLike) -> Value:
        if type(x) is np.ndarray and x.dtype is DOUBLE and x.size > 1 and type(digits) is int:
            out = np.empty(x.size)
            self.each.run(x if x.ndim == 1 else x.ravel("F"), _one_number(digits), out)
            return out if x.ndim == 1 else out.reshape(x.shape, order="F")
        if is_frame(x):
            rounded = x.copy()
            for position, (name, column) in enumerate(x.items()):
                numbers = as_doubles(column, f"non-numeric-alike variable in data frame: {name}")
                rounded.isetitem(position, np.atleast_1d(self(numbers, digits)))
            return rounded
        if self is _TO_DECIMALS and as_array(x).dtype.kind == "c":
            numbers = as_array(x)
            return self(numbers.real, digits) + 1j * self(numbers.imag, digits)
        values, places = as_doubles(x, _NOT_NUMERIC), as_doubles(digits, _NOT_NUMERIC)
        length = max(len(values), len(places)) if len(values) and len(places) else 0
        out = np.empty(length)
        if len(places) > 1:
            values, places = recycled(values, length), recycled(places, length)
        self.each.run(values, places, out)
        source = as_array(x)
        if source.size == length:
            out = with_attributes_of(source, out.reshape(source.shape, order="F"))
        return result(out)


_TO_DECIMALS = _Rounding(round_to_decimals)
_TO_SIGNIFICANT = _Rounding(round_to_significant)


@public("bits")
def round(x: VectorLike, digits: VectorLike = 0) -> Value:
    """Round to decimal places by R's rule, which is neither Python's nor NumPy's."""
    if isinstance(x, float) and type(digits) is int:
        return _TO_DECIMALS.one.run(x, digits)
    return _TO_DECIMALS(x, digits)


@public("bits")
def signif(x: VectorLike, digits: VectorLike = 6) -> Value:
    """Round to significant digits."""
    if isinstance(x, float) and type(digits) is int:
        return _TO_SIGNIFICANT.one.run(x, digits)
    return _TO_SIGNIFICANT(x, digits)
