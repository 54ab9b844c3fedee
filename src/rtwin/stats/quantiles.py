"""Sample quantiles and what is built on them.

Hyndman and Fan (1996), Sample quantiles in statistical packages, Am. Stat. 50(4), 361-365.
"""

import functools
import math
import sys

import numpy as np

from rtwin.base.durations import summarised, units_of
from rtwin.base.means import AVERAGE
from rtwin.core.arrays import Doubles, Strings, labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.kernels import Entry
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.number_text import format_doubles
from rtwin.core.primitives import floor
from rtwin.core.vectors import (
    Value,
    VectorLike,
    as_array,
    as_doubles,
    is_factor,
    is_frame,
    result,
    typeof,
)

_EPSILON = sys.float_info.epsilon
QUARTILES = np.array([0, 0.25, 0.5, 0.75, 1])
# For each continuous type, a and b of the plotting position (k - a) / (n + 1 - a - b).
_PLOTTING_POSITIONS = {
    4: (0.0, 1.0),
    5: (0.5, 0.5),
    6: (0.0, 0.0),
    7: (1.0, 1.0),
    8: (1 / 3, 1 / 3),
    9: (3 / 8, 3 / 8),
}


def _interpolate(
    ordered: Doubles, probs: Doubles, kind: int, a: float, b: float, fuzz: float, out: Doubles
) -> None:
    n = ordered.size
    for i in range(probs.size):
        p = probs[i]
        if p != p or n == 0:
            out[i] = p if p != p else NA
            continue
        p = min(max(p, 0.0), 1.0)
        if kind <= 3:
            position = n * p - (0.5 if kind == 3 else 0.0)
            j = floor(position * (1 + fuzz))
            is_on_step = position <= j
            weight = 1.0
            if is_on_step:
                weight = 0.0 if kind == 1 else 0.5 if kind == 2 else j % 2
        else:
            position = a + p * (n + 1 - a - b)
            j = floor(position * (1 + fuzz))
            weight = position - j if abs(position - j) >= fuzz else 0.0
        below, above = ordered[min(max(int(j), 1), n) - 1], ordered[min(max(int(j), 0), n - 1)]
        if weight <= 0 or below == above:
            out[i] = below
        else:
            out[i] = above if weight == 1 else (1 - weight) * below + weight * above


_INTERPOLATE = Entry(_interpolate, cost=0)


def sorted_numbers(x: VectorLike) -> tuple[Doubles, int]:
    """The values in order without the missing ones, and how many those were."""
    if is_factor(x) or is_frame(x):
        raise RError("need numeric data")
    ordered = np.array(as_doubles(x, "need numeric data"))
    ordered.sort()
    if not ordered.size or ordered[-1] == ordered[-1]:
        return ordered, 0
    present = int(np.searchsorted(ordered, math.nan))
    return ordered[:present], ordered.size - present


def sorted_quantiles(
    ordered: Doubles, probs: Doubles, kind: int = 7, fuzz: float | None = None
) -> Doubles:
    """Quantiles of sorted values."""
    if kind not in range(1, 10):
        raise RError(f"'type' must be one of 1 to 9, not {kind}")
    a, b = _PLOTTING_POSITIONS.get(kind, (0.0, 0.0))
    fuzz = (0.0 if kind == 7 else 4 * _EPSILON) if fuzz is None else float(fuzz)
    out = np.empty(probs.size)
    _INTERPOLATE.for_size(probs.size)(ordered, probs, int(kind), a, b, fuzz, out)
    return out


def _complete(x: VectorLike, na_rm: bool) -> Doubles:
    ordered, absent = sorted_numbers(x)
    if absent and not na_rm:
        raise RError("missing values and NaN's not allowed if 'na.rm' is FALSE")
    return ordered


@functools.lru_cache(maxsize=64)
def _percentages(probs: tuple[float, ...], digits: int) -> Strings:
    percents = [100 * min(max(p, 0.0), 1.0) for p in probs if p == p]
    if len(probs) < 100:
        texts = [
            np.format_float_positional(p, digits, unique=False, fractional=False, trim="-")
            for p in percents
        ]
    else:
        texts = [text.strip() for text in format_doubles(percents, digits)]
    remaining = iter(texts)
    return string_array(next(remaining) + "%" if p == p else "" for p in probs)


@public("bits")
def quantile(
    x: VectorLike,
    probs: VectorLike = (0, 0.25, 0.5, 0.75, 1),
    na_rm: bool = False,
    names: bool = True,
    type: int = 7,
    digits: int = 7,
    fuzz: float | None = None,
) -> Value:
    """Sample quantiles of any of the nine types, named by their percentages.

    ``x`` may be an `ecdf`.
    """
    if callable(x) and "ecdf" in getattr(x, "r_class", ()):
        x = x.sample
    ordered, wanted = _complete(x, na_rm), as_doubles(probs)
    listed = tuple(wanted.tolist())
    if any(p < -100 * _EPSILON or p > 1 + 100 * _EPSILON for p in listed):
        raise RError("'probs' outside [0,1]")
    values = sorted_quantiles(ordered, wanted, type, fuzz)
    if names and listed:
        return labelled(values, (_percentages(listed, digits).copy(),))
    return result(values)


@public("bits")
def median(x: VectorLike, na_rm: bool = False) -> Value:
    """The middle value, or the mean of the middle two."""
    if type(x) is not np.ndarray and units_of(x):
        return summarised(median, [x], na_rm)
    ordered, absent = sorted_numbers(x)
    half, is_odd = divmod(ordered.size, 2)
    if not ordered.size or (absent and not na_rm):
        return NA
    if not is_odd:
        return AVERAGE.run(ordered[half - 1 : half + 1])
    kind = typeof(as_array(x))
    return {"double": float, "logical": bool}.get(kind, np.int64)(ordered[half])


@public("bits")
def IQR(x: VectorLike, na_rm: bool = False, type: int = 7) -> float:
    """The distance between the quartiles."""
    lower, upper = sorted_quantiles(_complete(x, na_rm), QUARTILES[1::2].copy(), type).tolist()
    return float(upper - lower)


@public("bits")
def mad(
    x: VectorLike,
    center: float | None = None,
    constant: float = 1.4826,
    na_rm: bool = False,
    low: bool = False,
    high: bool = False,
) -> float:
    """The median absolute deviation, scaled to estimate a normal standard deviation."""
    if low and high:
        raise RError("'low' and 'high' cannot be both TRUE")
    values = as_doubles(x)
    if na_rm:
        values = values[~np.isnan(values)]
    with np.errstate(invalid="ignore"):
        deviations = np.abs(values - float(median(values) if center is None else center))
    if (low or high) and values.size and values.size % 2 == 0:
        return constant * float(np.sort(deviations)[values.size // 2 - low])
    return constant * float(median(deviations))


@public("bits")
def fivenum(x: VectorLike, na_rm: bool = True) -> Doubles:
    """Tukey's five numbers: the minimum, lower hinge, median, upper hinge and maximum."""
    ordered, absent = sorted_numbers(x)
    n = ordered.size
    if not n or (absent and not na_rm):
        return np.full(5, NA)
    hinge = (n + 3) // 2 / 2
    depths = (1, hinge, (n + 1) / 2, n + 1 - hinge, n)
    ends = [(ordered.item(math.floor(d) - 1), ordered.item(math.ceil(d) - 1)) for d in depths]
    return np.array([0.5 * (below + above) for below, above in ends])
