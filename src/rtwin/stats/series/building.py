"""Making time series, and reading and changing their periods."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, dimnames_of, labelled, storage_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.time_series import TIME_FUZZ, Period, is_series, over, timed
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, is_factor, is_frame, result


def observations(x: Any) -> Array:
    """A vector, or a matrix with a column for each series."""
    if is_frame(x) or is_factor(x):
        raise RError(f"'x' must be a time series or a vector, not a {type(x).__name__}")
    values = as_array(x)
    if not values.size or values.ndim > 2:
        raise RError("'ts' object must have one or more observations, in a vector or a matrix")
    return values


def _time(date: VectorLike, frequency: float, argument: str) -> float:
    """A time, or a year and a season."""
    parts = as_doubles(date, f"bad value for '{argument}'").tolist()
    if len(parts) not in (1, 2) or not math.isfinite(sum(parts)):
        raise RError(f"bad value for '{argument}': give a time, or a year and a season")
    return float(parts[0] + (parts[1] - 1) / frequency if len(parts) == 2 else parts[0])


@public("close")
def ts(
    data: Any = NA,
    start: VectorLike = None,
    end: VectorLike = None,
    frequency: float = 1,
    deltat: float | None = None,
    *,
    names: VectorLike = None,
) -> Value:
    """A time series with ``frequency`` observations a year, from a ``start`` such as (1990, 3).

    A matrix or data frame holds a series in each column.
    """
    if is_frame(data):
        from rtwin.frames.matrix_forms import data_matrix

        data = data_matrix(data)
    values, frequency = observations(data), float(frequency if deltat is None else 1 / deltat)
    if not 0 < frequency < math.inf:
        raise RError("'frequency' must be a positive number")
    if frequency > 1 and abs(frequency - round(frequency)) < TIME_FUZZ:
        frequency = float(round(frequency))
    span = (len(values) - 1) / frequency
    last = None if end is None else _time(end, frequency, "end")
    first = (
        _time(start, frequency, "start")
        if start is not None
        else 1.0
        if last is None
        else last - span
    )
    period = Period(first, first + span if last is None else last, frequency)
    if period.start > period.end:
        raise RError("'start' cannot be after 'end'")
    count = period.steps_to(period.end) + 1
    if abs(period.part(0, count).end - period.end) > TIME_FUZZ:
        raise RError("'end' must be a whole number of cycles after 'start'")
    values = values.copy() if count == len(values) else values[np.arange(count) % len(values)]
    if values.ndim == 2:
        columns = dimnames_of(values)[1] if names is None else as_array(names)
        numbered = [f"Series {j + 1}" for j in range(values.shape[1])]
        labels = (None, numbered if columns is None else columns)
        values = labelled(values, labels, storage=storage_of(values))
    return timed(values, period)


@public("bits")
def is_ts(x: Any) -> bool:
    """Whether ``x`` is a time series."""
    return is_series(x)


@public("bits")
def as_ts(x: VectorLike) -> Value:
    """A time series as it is, and a vector as one that starts at 1."""
    values = observations(x)
    return values.copy() if is_series(values) else ts(values, *Period.of(values))


@public("close")
def tsp(x: Any) -> Value:
    """The start, end and frequency of a series; None for any other value."""
    own = (getattr(x, "attributes", None) or {}).get("tsp")
    return None if own is None else np.array(own, np.float64)


@public("close")
def start(x: VectorLike) -> Value:
    """The year and season of the first observation."""
    period = Period.of(observations(x))
    return result(np.array(period.date(period.start)))


@public("close")
def end(x: VectorLike) -> Value:
    """The year and season of the last observation."""
    period = Period.of(observations(x))
    return result(np.array(period.date(period.end)))


@public("bits")
def frequency(x: VectorLike) -> float:
    """The number of observations in a unit of time."""
    return Period.of(observations(x)).frequency


@public("bits")
def deltat(x: VectorLike) -> float:
    """The time between observations."""
    return 1 / frequency(x)


@public("close")
def time(x: VectorLike, offset: float = 0) -> Value:
    """The time of each observation, as a series; ``offset=0.5`` is the middle of its season."""
    period = Period.of(observations(x))
    return timed(period.times() + offset / period.frequency, period, classed=is_series(x))


@public("close")
def cycle(x: VectorLike) -> Value:
    """The season of each observation, from 1, as a series."""
    period = Period.of(values := observations(x))
    seasons = np.arange(len(values)) + round(period.start % 1 * period.frequency)
    return timed(seasons % period.frequency + 1, period, classed=is_series(x))


@public("close")
def lag(x: VectorLike, k: float = 1) -> Value:
    """The same values, ``k`` observations earlier in time. Unlike dplyr's, it moves no value."""
    if k != round(k):
        warn("'k' is not an integer")
    first, last, each = Period.of(values := observations(x))
    shift = round(k) / each
    return timed(values.copy(), Period(first - shift, last - shift, each), classed=is_series(x))


@public("close")
def window(
    x: VectorLike, start: VectorLike = None, end: VectorLike = None, *, extend: bool = False
) -> Value:
    """The part of a series from ``start`` to ``end``; with ``extend``, NA beyond its own ends."""
    own = Period.of(values := observations(x))
    first = own.start if start is None else _time(start, own.frequency, "start")
    last = own.end if end is None else _time(end, own.frequency, "end")
    if first < own.start - TIME_FUZZ / own.frequency and not extend:
        warn("'start' value not changed")
        first = own.start
    if last > own.end + TIME_FUZZ / own.frequency and not extend:
        warn("'end' value not changed")
        last = own.end
    low = math.ceil((first - own.start) * own.frequency - TIME_FUZZ)
    high = math.floor((last - own.start) * own.frequency + TIME_FUZZ)
    if low > high:
        raise RError("'start' cannot be after 'end'")
    return over(values, own.part(low, high + 1))


def coarsened(series: Array, frequency: float, summarise: Callable[[Array], Any]) -> Array:
    """``aggregate`` of a series: one value for each run of observations, at a lower frequency."""
    own = Period.of(series)
    run = round(own.frequency / frequency)
    if not 0 < run <= len(series) or abs(run * frequency - own.frequency) > TIME_FUZZ:
        raise RError(f"cannot change frequency from {own.frequency:g} to {frequency:g}")
    columns = as_doubles(series).reshape(-1, len(series))[:, : len(series) // run * run]
    values = np.array([list(map(summarise, column.reshape(-1, run))) for column in columns], float)
    values = values[0] if series.ndim == 1 else labelled(values.T, dimnames_of(series))
    return ts(values, own.start, frequency=frequency)  # type: ignore[no-any-return]
