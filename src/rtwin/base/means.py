"""``mean``."""

import math

import numpy as np

from rtwin.base.durations import summarised, units_of
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, warn
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.kernels import Entry, kernel
from rtwin.core.levels import public
from rtwin.core.lists import NamedList, RList
from rtwin.core.missing import NA
from rtwin.core.primitives import narrow, widen
from rtwin.core.vectors import (
    DOUBLE,
    INTEGER,
    LOGICAL,
    Value,
    VectorLike,
    as_array,
    as_doubles,
    bare_numbers,
    is_frame,
    typeof,
)


@kernel
def average(values: Doubles) -> float:
    """The mean in long double, corrected by the mean of what it leaves over."""
    estimate = widen(0.0)
    for value in values:
        estimate += value
    estimate /= values.size
    if math.isfinite(narrow(estimate)):
        left_over = widen(0.0)
        for value in values:
            left_over += value - estimate
        estimate += left_over / values.size
    return narrow(estimate)


def _ratio(total: float, count: float) -> float:
    return narrow(widen(total) / count)


AVERAGE = DirectEntry(average, "S", cost=2e-7)
_RATIO = DirectEntry(_ratio, "dd")


@public("bits")
def mean(x: VectorLike, trim: float = 0, na_rm: bool = False) -> Value:
    """The arithmetic mean, after dropping the fraction ``trim`` from each end."""
    if type(x) is np.ndarray and not trim:
        if x.dtype is DOUBLE and x.ndim == 1 and not na_rm:
            return AVERAGE.run(x)
        if x.dtype is LOGICAL:
            return _RATIO.run(np.count_nonzero(x), x.size)
        if x.dtype is INTEGER:
            return _RATIO.run(np.add.reduce(x, None), x.size)
    if (bare := bare_numbers(x)) is not None:
        return mean(bare, trim, na_rm)
    if units_of(x):
        return summarised(mean, [x], trim, na_rm)
    is_list = isinstance(x, (RList, NamedList)) or is_frame(x)
    if x is None or is_list or (values := as_array(x)).dtype.kind == "O":
        warn("argument is not numeric or logical: returning NA")
        return NA
    if not isinstance(trim, (int, float, np.number)):
        raise RError("'trim' must be numeric of length one")
    numbers = as_doubles(values)
    if na_rm:
        numbers = numbers[~np.isnan(numbers)]
    if trim > 0 and numbers.size:
        if np.isnan(numbers).any():
            return NA
        numbers = _trimmed(numbers, trim)
    if typeof(values) == "double":
        return AVERAGE.run(numbers)
    # Whole numbers add up exactly, so R makes no second pass.
    return _RATIO.run(float(numbers.sum()), float(numbers.size))


def _trimmed(numbers: Doubles, trim: float) -> Doubles:
    count = numbers.size
    dropped = (count - 1) // 2 if trim >= 0.5 else math.floor(count * trim)
    arranged = numbers.copy()
    _SELECT_ENDS.run(arranged, dropped, count - 1 - dropped)
    return arranged[dropped : count - dropped]


@kernel
def _select(values: Doubles, left: int, right: int, target: int) -> None:
    """Hoare's FIND (1961, CACM 4(7), Algorithm 65), with the target's value as the pivot."""
    while left < right:
        pivot, low, high = values[target], left, right
        while low <= high:
            while values[low] < pivot:
                low += 1
            while pivot < values[high]:
                high -= 1
            if low <= high:
                values[low], values[high] = values[high], values[low]
                low += 1
                high -= 1
        if high < target:
            left = low
        if target < low:
            right = high


def _select_ends(values: Doubles, first: int, last: int) -> None:
    """Leave the middle in the order of R's partial sort, on which the sum's last bit depends."""
    _select(values, 0, values.size - 1, first)
    if last > first:
        _select(values, first + 1, values.size - 1, last)


_SELECT_ENDS = Entry(_select_ends, cost=2e-6)
