"""Differences of dates, which are numbers of class ``difftime``, and sequences of dates."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

import rtwin
from rtwin.core.arrays import Array, RArray, dimnames_of, labelled
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_array, as_count, as_doubles, coerce, result

_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_STEPS = {"days": 1, "weeks": 7, "months": 1, "quarters": 3, "years": 12}


def is_date(value: object) -> bool:
    return getattr(getattr(value, "dtype", None), "kind", "") == "M"


def units_of(value: object) -> str | None:
    """The units of a difference of times; None for any other value."""
    is_duration = isinstance(value, RArray) and value.r_class == "difftime"
    return value.attributes["units"] if is_duration else None  # type: ignore[attr-defined]


def is_timed(value: object) -> bool:
    return is_date(value) or units_of(value) is not None


def duration(numbers: VectorLike, units: str) -> Array:
    values = coerce(as_array(numbers), "double")
    return labelled(values, dimnames_of(values), r_class="difftime", attributes={"units": units})


def in_units(value: VectorLike, units: str) -> Array:
    """Plain numbers: of a difference in these units, and of a date its days."""
    values, own = coerce(as_array(value), "double"), units_of(value) or units
    numbers = np.asarray(values) * (_SECONDS[own] / _SECONDS[units])
    return labelled(numbers, dimnames_of(values))


def summarised(function: Callable[..., Value], values: Any, *others: Any, **named: Any) -> Value:
    """A summary of differences, such as their mean, in the units of the first."""
    units = str(units_of(values[0]))
    return duration(function(*(in_units(v, units) for v in values), *others, **named), units)


def on_one_scale(x: VectorLike, y: VectorLike) -> tuple[Any, Any]:
    """Two differences in the same units, which are seconds if theirs differ."""
    if None in (own := {units_of(x), units_of(y)}) or len(own) == 1:
        return x, y
    return duration(in_units(x, "secs"), "secs"), duration(in_units(y, "secs"), "secs")


def timed_arithmetic(symbol: str, operator: Callable[..., Value], x: Any, y: Any) -> Value:
    """An operator of which at least one operand is a date or a difference."""
    if is_date(x) and is_date(y) and symbol == "-":
        return duration(operator(in_units(x, "days"), in_units(y, "days")), "days")
    if is_date(x) or is_date(y):
        if (is_date(x) and is_date(y)) or not (symbol == "+" or (symbol == "-" and is_date(x))):
            raise RError(f'{symbol} is not defined for these "Date" objects')
        x, y = (in_units(v, "days").round() if units_of(v) else in_units(v, "days") for v in (x, y))
        days = as_array(operator(x, y))
        return result(labelled(np.floor(np.asarray(days)).astype("M8[D]"), dimnames_of(days)))
    x, y = on_one_scale(x, y)
    units, are_both = str(units_of(x) or units_of(y)), bool(units_of(x) and units_of(y))
    is_defined = {"+": True, "-": True, "*": not are_both, "/": bool(units_of(x))}
    if not is_defined.get(symbol):
        raise RError(f"'{symbol}' is not defined for these \"difftime\" objects")
    numbers = operator(in_units(x, units), in_units(y, units))
    return numbers if are_both and symbol == "/" else duration(numbers, units)


def _seconds(time: VectorLike, argument: str) -> Array:
    values = as_array(time)
    if values.dtype.kind == "O":
        values = as_array(rtwin.as_Date(values))
    if not is_date(values):
        raise RError(f"'{argument}' must hold dates")
    return labelled(np.asarray(in_units(values, "days")) * _SECONDS["days"], dimnames_of(values))


@public("bits")
def difftime(time1: VectorLike, time2: VectorLike, *, units: str = "auto") -> Value:
    """``time1 - time2`` for dates, in "secs", "mins", "hours", "days" or "weeks"."""
    from rtwin.base.arithmetic import divide, subtract

    units = match_arg(units, ("auto", *_SECONDS), "units")
    seconds = subtract(_seconds(time1, "time1"), _seconds(time2, "time2"))
    if units == "auto":
        sizes = np.abs(as_doubles(seconds))
        least = known.min() if len(known := sizes[np.isfinite(sizes)]) else 0
        units = next(
            (name for name in ("days", "hours", "mins") if least >= _SECONDS[name]), "secs"
        )
    return duration(divide(seconds, _SECONDS[units]), units)


def _one_day(value: VectorLike, argument: str) -> np.datetime64:
    days = np.asarray(as_array(value))
    if not is_date(days) or days.size != 1 or np.isnat(days).any():
        raise RError(f"'{argument}' must be one date")
    return days.astype("M8[D]").ravel()[0]  # type: ignore[no-any-return]


def _step(by: VectorLike) -> tuple[int, bool]:
    """The size of a step, and whether that counts months and not days."""
    if not isinstance(by, str):
        days = in_units(by, "days")
        if days.size != 1 or days.item() % 1 != 0:
            raise RError("'by' must be one whole number of days")
        return int(days.item()), False
    if (found := re.fullmatch(r"(?:([-+]?\d+) )?(\w+)", by)) is None:
        raise RError(f"invalid string for 'by': {by!r}")
    unit = match_arg(found[2], tuple(_STEPS), "by")
    return int(found[1] or 1) * _STEPS[unit], unit not in ("days", "weeks")


def _stepped(anchor: np.datetime64, steps: Array, by_month: bool) -> Array:
    """As in R, a day that a month lacks runs over into the next."""
    if not by_month:
        return anchor + steps
    month = anchor.astype("M8[M]")
    return (month + steps).astype("M8[D]") + (anchor - month)  # type: ignore[no-any-return]


def date_sequence(from_: VectorLike, to: VectorLike, by: VectorLike, length: VectorLike) -> Value:
    """``seq`` of dates, by days or by a text such as "month" or "2 weeks"."""
    count = None if length is None else as_count(np.ceil(length), "length.out")
    if from_ is None or to is None:
        if count is None:
            raise RError("without 'from' or 'to', 'length.out' must be specified")
        step, by_month = _step(1 if by is None else by)
        steps = (np.arange(count) - (count - 1) * (from_ is None)) * step
        anchor = _one_day(to, "to") if from_ is None else _one_day(from_, "from")
        return result(_stepped(anchor, steps, by_month))
    start, end = _one_day(from_, "from"), _one_day(to, "to")
    days = int((end - start).astype(np.int64))
    if count is not None:
        if by is not None:
            raise RError("too many arguments")
        return result(start + np.floor(np.linspace(0, days, count)).astype(np.int64))
    step, by_month = _step((1 if days >= 0 else -1) if by is None else by)
    if not step or step * days < 0:
        raise RError("wrong sign in 'by' argument")
    span = int((end.astype("M8[M]") - start.astype("M8[M]")).astype(np.int64)) if by_month else days
    dates = _stepped(start, np.arange(span // step + 1) * step, by_month)
    return result(dates[dates <= end if step > 0 else dates >= end])
