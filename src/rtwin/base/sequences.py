"""Regular sequences and repetition."""

import math
import sys
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.attributes import length
from rtwin.base.durations import date_sequence, is_date
from rtwin.base.elements import filling, is_listlike, take
from rtwin.core.arrays import Array, Integers, named
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.missing import is_na_scalar
from rtwin.core.vectors import (
    DOUBLE,
    MAX_INTEGER,
    MAX_LENGTH,
    NUMBER_TYPES,
    Value,
    VectorLike,
    as_array,
    as_count,
    as_counts,
    as_doubles,
    as_vector,
    coerce,
    is_factor,
    result,
    tiled,
    typeof,
)

# ?":" and ?seq give these allowances for rounding, in steps.
_COLON_FUZZ = float(np.finfo(np.float32).eps)
_BY_FUZZ = 1e-10
_WHOLE_TYPES = frozenset({int, np.int64})


def _end(value: VectorLike) -> float:
    if type(value) in NUMBER_TYPES or type(value) is np.int64:
        number = float(value)
    else:
        numbers = coerce(as_vector(value), "double")
        if len(numbers) == 0:
            raise RError("argument of length 0")
        if len(numbers) > 1:
            warn(f"numerical expression has {len(numbers)} elements: only the first used")
        number = float(numbers[0])
    if number != number:
        raise RError("NA/NaN argument")
    return number


@public("bits", ":")
def colon(from_: VectorLike, to: VectorLike) -> Value:
    """R's ``from:to``: steps of 1, with both ends, and downwards if ``to`` is the smaller."""
    if type(from_) in _WHOLE_TYPES and type(to) in _WHOLE_TYPES and 0 <= from_ < to < MAX_INTEGER:
        return np.arange(int(from_), int(to) + 1)
    start, stop = _end(from_), _end(to)
    if not abs(stop - start) < MAX_LENGTH:
        raise RError("result would be too long a vector")
    count, step = int(abs(stop - start) + 1 + _COLON_FUZZ), 1 if start <= stop else -1
    if start.is_integer() and max(abs(start), abs(start + step * (count - 1))) <= MAX_INTEGER:
        return result(np.arange(int(start), int(start) + step * count, step))
    return result(start + np.arange(0, step * count, step, dtype=DOUBLE))


@public("bits", "seq_len")
def seq_len(length_out: VectorLike) -> Value:
    """1, 2, ..., ``length_out``; empty for 0."""
    return result(np.arange(1, as_count(length_out, "length.out") + 1))


@public("bits", "seq_along")
def seq_along(along_with: Any) -> Value:
    """1, 2, ..., one for each element of ``along_with``."""
    return result(np.arange(1, int(length(along_with)) + 1))


def _finite(value: VectorLike, argument: str) -> float:
    if type(value) not in NUMBER_TYPES:
        vector = as_vector(value)
        if vector.dtype.kind == "M":
            raise RError(f"'{argument}' is a date, so both ends must be dates")
        if len(vector) != 1:
            raise RError(f"'{argument}' must be of length 1")
        value = coerce(vector, "double")[0]
    if not math.isfinite(value):
        raise RError(f"'{argument}' must be a finite number")
    return float(value)


def _is_integer(value: VectorLike) -> bool:
    if value is None or type(value) in NUMBER_TYPES:
        return False
    return typeof(as_vector(value)) in ("integer", "logical")


@public("bits")
def seq(
    from_: VectorLike = None,
    to: VectorLike = None,
    by: VectorLike = None,
    length_out: VectorLike = None,
    along_with: Any = None,
) -> Value:
    """A regular sequence, from any of its start, end, step and length. ``to`` is included.

    ``r.seq(0, 1, by=0.1)`` has R's very doubles, which ``np.arange`` and ``np.linspace`` do not.
    ``r.seq(n)`` is 1 to n, and ``r.seq(x)`` for a longer ``x`` is `seq_along`.
    """
    if along_with is not None:
        length_out = length(along_with)
    if is_date(to) or (is_date(from_) and (by is not None or length_out is not None)):
        return date_sequence(from_, to, by, length_out)
    if length_out is not None:
        count = _finite(length_out, "length.out")
        if count < 0:
            raise RError("'length.out' must be a non-negative number")
        return result(_of_length(from_, to, by, as_count(math.ceil(count), "length.out")))
    if to is None and by is None and from_ is not None:
        is_number = length(from_) == 1 and not (is_listlike(from_) or is_factor(from_))
        if is_number and typeof(as_vector(from_)) in ("integer", "double"):
            return colon(1, _finite(from_, "from"))
        return seq_along(from_)
    start = 1.0 if from_ is None else _finite(from_, "from")
    stop = 1.0 if to is None else _finite(to, "to")
    if by is None:
        return colon(start, stop)
    values = _by_step(start, stop, _finite(by, "by"))
    is_integer = _is_integer(by) and _is_integer(from_) and _is_integer(to)
    return result(values.astype(np.int64) if is_integer else values)


def _by_step(start: float, stop: float, step: float) -> Array:
    distance = stop - start
    if distance == 0:
        return np.array([start])
    steps = distance / step if step else math.inf
    if not math.isfinite(steps):
        raise RError("invalid '(to - from)/by' in seq(.)")
    if steps < 0:
        raise RError("wrong sign in 'by' argument")
    if steps > MAX_INTEGER:
        raise RError("'by' argument is much too small")
    if abs(distance) / max(abs(start), abs(stop)) < 100 * sys.float_info.epsilon:
        return np.array([start])
    values = _stepped(start, step, int(steps + _BY_FUZZ) + 1)
    if values.item(-1) > stop if step > 0 else values.item(-1) < stop:
        values[-1] = stop
    return values


def _stepped(start: float, step: float, count: int) -> Array:
    values = np.arange(float(count))
    values *= np.asarray(step)
    values += np.asarray(start)
    return values


def _of_length(from_: VectorLike, to: VectorLike, by: VectorLike, count: int) -> Array:
    if count == 0 or (from_ is None and to is None and by is None):
        return np.arange(1, count + 1)
    if from_ is None and by is None:
        from_ = _finite(to, "to") - (count - 1)
    if from_ is not None and to is not None:
        if by is not None:
            raise RError("too many arguments")
        start, stop = _finite(from_, "from"), _finite(to, "to")
        values = _stepped(start, (stop - start) / max(count - 1, 1), count)
        values[-1] = stop if count > 1 else start
        return values
    step = 1.0 if by is None else _finite(by, "by")
    if to is None:
        values = _stepped(1.0 if from_ is None else _finite(from_, "from"), step, count)
    else:
        values = _stepped(_finite(to, "to"), -step, count)[::-1].copy()
    anchor = from_ if to is None else to
    is_integer = _is_integer(by) and _is_integer(anchor)
    return values.astype(np.int64) if is_integer else values


def _first_count(value: VectorLike, argument: str) -> int | None:
    """A count that may be absent, as None or NA."""
    if value is None or type(value) is int:
        return value if value is None else as_count(value, argument)
    numbers = as_doubles(value, f"invalid '{argument}' argument")
    if len(numbers) != 1:
        warn(f"first element used of '{argument}' argument")
    is_given = len(numbers) and numbers[0] == numbers[0]
    return as_count(float(numbers[0]), argument) if is_given else None


def _repeated(values: Array, times: VectorLike, wanted: int | None, each: int | None) -> Array:
    if each is not None and each != 1:
        as_count(each * len(values), "each")
        values = values.repeat(each)
    if wanted is not None:
        if len(values) == 0 and wanted:
            raise RError("invalid 'each' argument")
        return tiled(values, -(-wanted // len(values)))[:wanted] if wanted else values[:0].copy()
    if type(times) is not int:
        counts = as_counts(times, "times")
        if len(counts) != 1:
            if len(counts) != len(values):
                raise RError("invalid 'times' argument: give one count, or one for each element")
            return values.repeat(counts)
    times = as_count(times, "times")
    as_count(times * len(values), "times")
    return tiled(values, times)


@public("bits")
def rep(
    x: Any, times: VectorLike = 1, length_out: VectorLike = None, each: VectorLike = 1
) -> Value:
    """Repeat ``x`` whole ``times`` times, or each element by its own count in ``times``.

    ``each`` repeats every element first, and ``length_out`` recycles to a length.
    ``r.rep(0, n)`` holds doubles, and ``r.rep(r.NA, n)`` takes the type of what is put in it.
    """
    if x is None:
        return None
    x = filling(x) if is_na_scalar(x) else x
    if length_out is None and type(each) is int and each == 1 and type(times) in _WHOLE_TYPES:
        is_plain = type(x) is ndarray and x.dtype is DOUBLE and x.ndim == 1 and len(x)
        if (is_plain or type(x) in NUMBER_TYPES) and 1 < times < 2**16:
            return tiled(as_array(x), times)
    wanted, each = _first_count(length_out, "length.out"), _first_count(each, "each")
    if type(x) in NUMBER_TYPES:
        return result(_repeated(np.array((x,), DOUBLE), times, wanted, each))
    if not (is_listlike(x) or is_factor(x)):
        x = as_vector(x)
        if type(x) is ndarray and len(x):
            return result(_repeated(x, times, wanted, each))
    size = int(length(x))
    if size == 0:
        return take(x, np.full(wanted or 0, -1), gaps=True)
    positions: Integers = _repeated(np.arange(size), times, wanted, each)
    return take(x, positions)


@public("bits", "rep_len")
def rep_len(x: Any, length_out: VectorLike) -> Value:
    """``x`` recycled to a length, without its names."""
    count = as_count(length_out, "length.out")
    if type(x) in NUMBER_TYPES and x == x:
        return result(as_array(x).repeat(count))
    return rep(x if is_listlike(x) or is_factor(x) else named(filling(x), None), length_out=count)
