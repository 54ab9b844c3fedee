"""R's time series: an array whose attribute ``tsp`` holds its start, end and frequency."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from rtwin.core.arrays import Array, Doubles, RArray, dimnames_of, labelled, storage_of
from rtwin.core.conditions import RError
from rtwin.core.vectors import with_na

SERIES_CLASSES = ("ts", "mts")
# R's option ts.eps: times this close are equal.
TIME_FUZZ = 1e-5


class Period(NamedTuple):
    """R's ``tsp``."""

    start: float
    end: float
    frequency: float

    @classmethod
    def of(cls, values: Array) -> Self:
        """A plain vector counts from 1."""
        own = (getattr(values, "attributes", None) or {}).get("tsp")
        return cls(1.0, float(len(values)), 1.0) if own is None else cls(*map(float, own))

    def steps_to(self, time: float) -> int:
        return round((time - self.start) * self.frequency)

    def part(self, first: int, stop: int) -> "Period":
        """Of the observations from ``first`` to before ``stop``, counted from 0."""
        start, _, frequency = self
        return Period(start + first / frequency, start + (stop - 1) / frequency, frequency)

    def times(self) -> Doubles:
        """A year starts at a whole number, so that ``floor`` finds it."""
        times = np.linspace(self.start, self.end, self.steps_to(self.end) + 1)
        return np.where(np.abs(times - times.round()) < TIME_FUZZ, times.round(), times)

    def date(self, time: float) -> list[float]:
        """The year and the season; or the time alone, if it falls between seasons."""
        seasons = time * self.frequency
        if self.frequency % 1 or abs(seasons - round(seasons)) >= TIME_FUZZ * self.frequency:
            return [time]
        year = math.floor(time + TIME_FUZZ)
        return [float(year), round((time - year) * self.frequency) + 1.0]


def is_series(value: object) -> bool:
    return type(value) is RArray and value.r_class in SERIES_CLASSES


def timed(values: Array, period: Period, *, classed: bool = True) -> Array:
    """A view of a vector, or of a matrix with a column for each series, over this period."""
    r_class = SERIES_CLASSES[values.ndim == 2 and values.shape[1] > 1] if classed else None
    return labelled(
        values,
        dimnames_of(values),
        r_class=r_class,
        storage=storage_of(values),
        attributes={"tsp": np.array(period)},
    )


def over(values: Array, period: Period) -> Array:
    """A series cut, or padded with NA, to a period with the same seasons."""
    own = Period.of(values)
    rows = np.arange(own.steps_to(period.start), own.steps_to(period.end) + 1)
    inside = rows.clip(0, len(values) - 1)
    part: Any = values[inside]
    if (rows != inside).any():
        padded = with_na(part, rows != inside)
        part = labelled(padded, dimnames_of(part), storage=storage_of(padded))
    return timed(part, period, classed=is_series(values))


def shared_period(series: Sequence[Array], *, union: bool = False) -> Period:
    """The period that all the series cover or, with ``union``, that any does."""
    starts, ends, frequencies = np.array([Period.of(values) for values in series]).T
    if np.ptp(frequencies) > TIME_FUZZ:
        raise RError("not all series have the same frequency")
    offsets = (starts - starts[0]) * frequencies[0]
    if (np.abs(offsets - offsets.round()) > TIME_FUZZ * frequencies[0]).any():
        raise RError("not all series have the same phase")
    start, end = (starts.min(), ends.max()) if union else (starts.max(), ends.min())
    if start > end + TIME_FUZZ:
        raise RError("non-intersecting series")
    return Period(float(start), float(end), float(frequencies[0]))


def bound_series(
    series: Sequence[Array], names: Sequence[str] | None = None, *, union: bool = True
) -> Array:
    """Series side by side, each at its own times."""
    period = shared_period(series, union=union)
    columns = np.column_stack([np.asarray(over(values, period)) for values in series])
    return timed(labelled(columns, (None, names)), period)


def on_one_period(x: Array, y: Array) -> tuple[Array, Array]:
    """The operands of an operator: two series meet only at the times that they share."""
    if not (is_series(x) and is_series(y)):
        return x, y
    period = shared_period((x, y))
    return over(x, period), over(y, period)


def ending_with(source: Array, values: Array, early: int = 0) -> Array:
    """``values`` as a series that ends ``early`` steps before ``source``, if that is one."""
    if not is_series(source) or not len(values):
        return values
    stop = len(source) - early
    return timed(values, Period.of(source).part(stop - len(values), stop))
