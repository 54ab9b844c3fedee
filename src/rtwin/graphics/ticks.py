"""Round numbers for axes and breaks.

The method is that of ``pretty`` in Becker, Chambers and Wilks (1988), The New S Language, with the
biases that ``?pretty`` gives; logarithmic axes follow ``xaxp`` in ``?par``.
"""

import functools
import math
import sys
from typing import NamedTuple, TypeAlias

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_count, as_doubles, result
from rtwin.stats.smoothing.coordinates import evenly_spaced

Span: TypeAlias = tuple[float, float]
# R's `xaxp`: the outermost ticks, and the number of intervals or the kind of logarithmic axis.
TickRule: TypeAlias = tuple[float, float, float]

_EPSILON = sys.float_info.epsilon
_SLACK = 1e-10
_MOST_INTERVALS = 10_000_000


class _Taste(NamedTuple):
    fewest: int
    shrink: float
    large_bias: float
    five_bias: float
    correction: int


_AXIS_TASTE = _Taste(1, 0.25, 0.8, 1.7, 2)


def finite_range(values: Doubles) -> Span:
    """The smallest and largest finite value; (Inf, -Inf) if there is none."""
    if len(values) > 60:
        low, high = float(values.min()), float(values.max())
        if math.isfinite(low) and math.isfinite(high):
            return low, high
        values = values[np.isfinite(values)]
        return float(values.min(initial=math.inf)), float(values.max(initial=-math.inf))
    finite = list(filter(math.isfinite, values.tolist()))
    return (min(finite), max(finite)) if finite else (math.inf, -math.inf)


def _is_point(low: float, high: float, n: int, taste: _Taste) -> bool:
    large, five = taste.large_bias, taste.five_bias
    margin = 1 + (1 / (1 + large) if five >= 1.5 * large + 0.5 else 1.5 / (1 + five))
    size = max(abs(low), abs(high))
    return size == 0 or high - low < size * margin * max(n, 1) * _EPSILON * 3


def _round_unit(cell: float, taste: _Taste) -> float:
    """The one of 1, 2, 5 and 10 times a power of ten that best stands for ``cell``."""
    cell = min(max(cell, 2.0**-20 * sys.float_info.min), sys.float_info.max / 1.25)
    unit = base = float(10.0 ** math.floor(math.log10(cell)))
    for factor, bias in ((2, taste.large_bias), (5, taste.five_bias), (10, taste.large_bias)):
        if factor * base - cell < bias * (cell - unit):
            unit = factor * base
    return unit


def _nudged(low: float, high: float) -> Span:
    return low * (1 - _EPSILON) or -sys.float_info.min, high * (1 + _EPSILON) or sys.float_info.min


def _covering_multiples(low: float, high: float, n: int, taste: _Taste) -> tuple[int, int, float]:
    """A round unit, after the first and last of its multiples that cover the range."""
    is_point = _is_point(low, high, n, taste)
    if is_point:
        size = max(abs(low), abs(high)) or 1
        cell = (9 + size / 10 if size > 10 else size) * taste.shrink / max(taste.fewest, 1)
    else:
        cell = (high - low) / max(n, 1)
    unit = _round_unit(cell, taste)
    first, last = math.floor(low / unit + 1e-7), math.ceil(high / unit - 1e-7)
    if taste.correction > is_point:
        low, high = _nudged(low, high)
    while first * unit > low + _SLACK * unit:
        first -= 1
    while last * unit < high - _SLACK * unit:
        last += 1
    lacking = max(taste.fewest - (last - first), 0)
    below = 0 if low == 0 != high else (lacking + (first >= 0)) // 2
    return first - below, last + lacking - below, unit


@public("close")
def pretty(
    x: VectorLike,
    n: float = 5,
    min_n: float | None = None,
    shrink_sml: float = 0.75,
    high_u_bias: float = 1.5,
    u5_bias: float | None = None,
    eps_correct: int = 0,
) -> Value:
    """About ``n + 1`` equally spaced round numbers that cover the finite values of ``x``."""
    low, high = finite_range(as_doubles(x))
    count = as_count(n, "n")
    fewest = count // 3 if min_n is None else as_count(min_n, "min.n")
    if count > _MOST_INTERVALS:
        raise RError(f"invalid 'n' argument: at most {_MOST_INTERVALS} intervals are possible")
    if fewest > count:
        raise RError("invalid 'min.n' argument: it exceeds 'n'")
    if low > high:
        return np.empty(0)
    five_bias = 0.5 + 1.5 * high_u_bias if u5_bias is None else u5_bias
    taste = _Taste(fewest, shrink_sml, high_u_bias, five_bias, int(eps_correct))
    first, last, unit = _covering_multiples(low, high, count, taste)
    if taste.correction > _is_point(low, high, count, taste):
        low, high = _nudged(low, high)
    values = evenly_spaced(min(first * unit, low), max(last * unit, high), last - first + 1)
    if first < 0 < last and not eps_correct and abs(values[-first]) < 1e-14 * unit:
        values[-first] = 0
    return result(values)


def axis_extent(limits: Span, style: str, is_log: bool) -> Span:
    """The ends of an axis, as in ``par("usr")``, for limits and the style "r" or "i"."""
    low, high = (math.log10(limits[0]), math.log10(limits[1])) if is_log else limits
    size = max(abs(low), abs(high))
    if size == 0:
        low, high = -1.0, 1.0
    elif abs(high - low) < 16 * _EPSILON * size:
        spread = size * (0.4 if low == high else 0.01)
        low, high = low - spread, high + spread
    margin = 0.04 * (high - low) if style == "r" else 0.0
    return low - margin, high + margin


@functools.lru_cache(maxsize=64)
def tick_rule(extent: Span, intervals: int, is_log: bool) -> TickRule:
    """R's ``xaxp`` for an axis with these ends."""
    low, high = extent
    if low > high:
        last, first, count = tick_rule((high, low), intervals, is_log)
        return first, last, count
    return _log_rule(low, high, intervals) if is_log else _linear_rule(low, high, intervals)


def _linear_rule(low: float, high: float, intervals: int) -> TickRule:
    first, last, unit = _covering_multiples(low, high, intervals, _AXIS_TASTE)
    if last > first:
        first += first * unit < low - _SLACK * unit
        last -= last > first + 1 and last * unit > high + _SLACK * unit
    return first * unit, last * unit, last - first


def _log_rule(low: float, high: float, intervals: int) -> TickRule:
    low, high = max(low, -307), min(high, 308)
    first, last = math.ceil(low), math.floor(high)
    if last <= first and high - low > 1:
        first, last = math.ceil(low - 0.5), math.floor(high + 0.5)
    if last <= first:
        start, end, count = _linear_rule(10**low, 10**high, intervals)
        return start, end, -count
    return 10.0**first, 10.0**last, {1: 3, 2: 3, 3: 2}.get(last - first, 1)


def tick_positions(rule: TickRule, extent: Span, intervals: int, is_log: bool) -> list[float]:
    """Where the ticks of an axis stand."""
    start, end, kind = rule
    if not is_log or kind < 0:
        count = max(int(abs(kind) + 0.25), 1)
        tiny = abs(end - start) / (100 * count)
        ticks = [start + i / count * (end - start) for i in range(count + 1)]
        return [0.0 if abs(tick) < tiny else tick for tick in ticks]
    if extent[0] > extent[1]:
        return tick_positions((end, start, kind), (extent[1], extent[0]), intervals, is_log)[::-1]
    low, high = max(extent[0], -307), min(extent[1], 308)
    if kind == 1:
        first = round(math.log10(start))
        step = max((round(math.log10(end)) - first) // intervals, 1)
        return [10.0**power for power in range(first, math.floor(high + 1e-12) + 1, step)]
    low = min(low, math.log10(start))
    factors = (1, 5) if kind == 2 else (1, 2, 5)
    ticks = [k * 10.0**p for p in range(math.floor(low), math.floor(high) + 2) for k in factors]
    return [tick for tick in ticks if low - 1e-12 <= math.log10(tick) <= high + 1e-12]
