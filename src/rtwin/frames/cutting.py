"""Numbers sorted into intervals."""

import math
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.number_text import non_finite_text
from rtwin.core.vectors import Value, VectorLike, as_count, as_doubles, as_vector, result, with_na
from rtwin.frames.coding import Coded, as_categorical, as_labels, relabelled

_MOST_DIGITS = 12
_FEW_BREAKS = 16


def _even_breaks(numbers: Doubles, count: int) -> Doubles:
    """Intervals of one length; the outer limits move out by a thousandth of the range."""
    known = numbers[numbers == numbers]
    if not len(known) or not np.isfinite(known).all():
        raise RError("'x' must hold finite numbers to be cut into a number of intervals")
    low, high = float(known.min()), float(known.max())
    margin = (high - low or abs(low) or 1) / 1000
    start, end = (low, high) if low < high else (low - margin, high + margin)
    breaks = start + np.arange(count + 1) * ((end - start) / count)
    breaks[0], breaks[-1] = low - margin, high + margin
    return breaks


def _interval_labels(breaks: list[float], digits: int, right: bool, closed: bool) -> list[str]:
    """With as many more digits as it takes to tell the breaks apart."""
    for shown in range(digits, max(_MOST_DIGITS, digits) + 1):
        ends = [f"{b + 0.0:.{shown}g}" if math.isfinite(b) else non_finite_text(b) for b in breaks]
        if len(set(ends)) == len(ends):
            break
    else:
        return [f"Range_{number}" for number in range(1, len(breaks))]
    if ends[0] == "-Inf" and ends[-1] == "Inf":
        ends[-1] = " Inf"  # R pads the two to one width.
    form = "({},{}]" if right else "[{},{})"
    labels = list(map(form.format, ends, ends[1:]))
    if closed and right:
        labels[0] = "[" + labels[0][1:]
    elif closed:
        labels[-1] = labels[-1][:-1] + "]"
    return labels


def _interval_codes(numbers: Doubles, breaks: Doubles, right: bool, closed: bool) -> Array:
    if len(breaks) <= _FEW_BREAKS and len(numbers) > 1000:
        # A few passes without branches beat a binary search on unsorted data.
        codes: Array = np.full(len(numbers), -1, np.int8)
        for limit in breaks:
            codes += (numbers > limit if right else numbers >= limit).view(np.int8)
    else:
        codes = breaks.searchsorted(numbers, "left" if right else "right") - 1
    codes[codes == len(breaks) - 1] = -1
    if closed:
        codes[numbers == breaks[0 if right else -1]] = 0 if right else len(breaks) - 2
    return codes


@public("bits")
def cut(
    x: VectorLike,
    breaks: VectorLike,
    labels: Any = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Value:
    """The factor of the intervals, such as ``(0,10]``, in which numbers lie.

    ``breaks`` is the limits, or a number of intervals. ``labels=False`` gives integer codes.
    """
    if as_vector(x).dtype.kind == "M":
        raise RError("cut is not implemented for dates")
    numbers = as_doubles(x, "'x' must be numeric")
    limits = as_doubles(breaks, "'breaks' must be numeric")
    if len(limits) == 1 and limits[0] >= 2:
        limits = _even_breaks(numbers, as_count(limits, "breaks"))
    limits = np.sort(limits[limits == limits])
    if len(limits) < 2:
        raise RError("invalid number of intervals")
    if np.count_nonzero(limits[1:] == limits[:-1]):
        raise RError("'breaks' are not unique")
    codes = _interval_codes(numbers, limits, right, include_lowest)
    if labels is False:
        return result(with_na(codes.astype(np.int64) + 1, codes < 0))
    if labels is None:
        names = _interval_labels(limits.tolist(), int(dig_lab), right, include_lowest)
        return as_categorical(Coded(codes, string_array(names), ordered_result))
    names = as_labels(labels)
    if len(names) != len(limits) - 1:
        raise RError("number of intervals and length of 'labels' differ")
    return as_categorical(relabelled(Coded(codes, string_array(names), ordered_result), names))
