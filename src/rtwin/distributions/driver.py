"""Turns a kernel over numbers into R's vectorised function: recycling, NA, warnings, attributes."""

import abc
from collections.abc import Callable
from math import inf, nan
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles, RArray, with_attributes_of
from rtwin.core.conditions import warn
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.kernels import kernel
from rtwin.core.missing import NA, na_only
from rtwin.core.primitives import rint
from rtwin.core.threads import in_threads
from rtwin.core.vectors import DOUBLE, REAL_TYPES, Value, VectorLike, as_array, as_doubles, result

NOT_NUMERIC = "Non-numeric argument to mathematical function"

# Stands for a parameter that a family does not have.
UNUSED = 0.0
_FLAGS = frozenset({"lower_tail", "log_p", "log_scale"})
_SECONDS_INTERPRETED_FOR_THREADS = 0.3
_LONG_ENOUGH_FOR_TABLE = 64
_MOST_WARNINGS = 50


@kernel
def is_fractional(x: float) -> bool:
    """Whether a number is too far from an integer for R to take it as a count."""
    return abs(x - rint(x)) > 1e-9 * max(1.0, abs(x))


def vectorised(
    function: Callable[..., float], *, cost: float = 1e-5, counts: bool = False
) -> Callable[..., Value]:
    """R's form of ``function``, called as ``(lower_tail, log, x, *parameters)``.

    The kernel takes up to four numbers, none of them NaN, then the flags that it needs. ``cost``
    is its time when interpreted. With ``counts``, ``x`` is expected to be a whole number.
    """
    return Loops(function, cost, counts).caller()


class Driver(abc.ABC):
    """R's rules for the arguments, around some way to compute the values.

    Below it, NaN stands for all that needs a second look: NA, bad parameters, a fractional count.
    """

    single: Any
    is_mass = False

    @abc.abstractmethod
    def at_points(self, x: Doubles, rest: tuple[Any, ...]) -> tuple[Doubles, int]:
        """The values for three fixed parameters and two flags, and how many are NaN."""

    @abc.abstractmethod
    def at_rows(self, size: int, columns: list[Doubles], *flags: bool) -> tuple[Doubles, int]:
        """The same for four vectors from `single_or_full`."""

    def caller(self) -> Callable[..., Value]:
        """The function, as a closure because that is the cheapest to call."""
        single, at_points, over_vectors = self.single, self.at_points, self._over_vectors
        ndarray, contiguous = np.ndarray, np.ascontiguousarray

        def evaluate(
            lower_tail: bool,
            log: bool,
            x: VectorLike,
            a: VectorLike = UNUSED,
            b: VectorLike = UNUSED,
            c: VectorLike = UNUSED,
        ) -> Value:
            if (
                type(a) in REAL_TYPES
                and (b is UNUSED or type(b) in REAL_TYPES)
                and (c is UNUSED or type(c) in REAL_TYPES)
            ):
                if type(x) in REAL_TYPES:
                    value = single.run(x, a, b, c, lower_tail, log)
                    if value == value:
                        return value
                elif (
                    type(x) is ndarray
                    and x.ndim == 1
                    and len(x) > 1
                    and (x.dtype is DOUBLE or x.dtype.kind == "i")
                ):
                    points = contiguous(x, DOUBLE)
                    out, troubles = at_points(points, (a, b, c, lower_tail, log))
                    if troubles:
                        self._explain(out, [points, *map(as_doubles, (a, b, c))], lower_tail, log)
                    return out
            return over_vectors(x, a, b, c, lower_tail, log)

        return evaluate

    def _over_vectors(
        self, x: VectorLike, a: VectorLike, b: VectorLike, c: VectorLike, lower: bool, log: bool
    ) -> Value:
        columns = [as_doubles(value, NOT_NUMERIC) for value in (x, a, b, c)]
        sizes = [column.size for column in columns]
        size = max(sizes) if min(sizes) else 0
        if sizes[1:] == [1, 1, 1]:
            rest = (*[column.item() for column in columns[1:]], lower, log)
            out, troubles = self.at_points(columns[0], rest)
        else:
            columns = [single_or_full(column, size) for column in columns]
            out, troubles = self.at_rows(size, columns, lower, log)
        if troubles:
            self._explain(out, columns, lower, log)
        return shaped_like((x, a, b, c)[sizes.index(size)], out)

    def _explain(self, out: Doubles, columns: list[Doubles], lower: bool, log: bool) -> None:
        """Give each NaN in ``out`` the value that R has there, and warn as R does."""
        where = np.flatnonzero(np.isnan(out))
        inputs = np.array([column[where % column.size] for column in columns])
        out[where] = np.where(na_only(inputs).any(axis=0), NA, nan)
        is_new = ~np.isnan(inputs).any(axis=0)
        if self.is_mass and is_new.any():
            values, _ = self.at_rows(where.size, [np.rint(inputs[0]), *inputs[1:]], lower, log)
            is_between = is_new & ~np.isnan(values)
            out[where[is_between]] = -inf if log else 0.0
            for point in inputs[0, is_between][:_MOST_WARNINGS]:
                warn(f"non-integer x = {point:f}")
            is_new &= ~is_between
        if is_new.any():
            warn("NaNs produced")


class Loops(Driver):
    """A kernel at one point, along a vector of points, and along recycled vectors of everything."""

    def __init__(self, function: Callable[..., float], cost: float, counts: bool = False) -> None:
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        flags = len(_FLAGS.intersection(names))
        numbers, first_flag = len(names) - flags, 2 - flags
        is_mass = self.is_mass = counts and flags == 1

        def single(x: float, a: float, b: float, c: float, lower_tail: bool, log: bool) -> float:
            if x != x or a != a or b != b or c != c or (is_mass and is_fractional(x)):
                return nan
            return function(*((x, a, b, c)[:numbers] + (lower_tail, log)[first_flag:]))

        def along_points(
            out: Doubles, x: Doubles, a: float, b: float, c: float, lower_tail: bool, log: bool
        ) -> int:
            troubles = 0
            for i in range(out.size):
                value = single(x[i], a, b, c, lower_tail, log)
                out[i] = value
                troubles += value != value
            return troubles

        def along_all(
            out: Doubles, x: Doubles, a: Doubles, b: Doubles, c: Doubles, lower: bool, log: bool
        ) -> int:
            troubles = 0
            for i in range(out.size):
                value = single(
                    element(x, i), element(a, i), element(b, i), element(c, i), lower, log
                )
                out[i] = value
                troubles += value != value
            return troubles

        self.single = DirectEntry(single, "ddddbb", cost=cost)
        self._along_points = DirectEntry(along_points, "DDdddbb", cost=cost, nogil=True)
        self._along_all = DirectEntry(along_all, "DDDDDbb", cost=cost, nogil=True)
        self._long_enough_for_threads = _SECONDS_INTERPRETED_FOR_THREADS / cost
        self._counts = counts
        self._short = min(self._long_enough_for_threads, _LONG_ENOUGH_FOR_TABLE if counts else inf)

    def at_points(self, x: Doubles, rest: tuple[Any, ...]) -> tuple[Doubles, int]:
        if len(x) < self._short:
            out, (a, b, c, lower_tail, log) = np.empty(len(x)), rest
            return out, self._along_points.run(out, x, a, b, c, lower_tail, log)
        if self._counts and x.size >= _LONG_ENOUGH_FOR_TABLE:
            least, most = x.min(), x.max()
            if least >= 0 and most < min(x.size / 2 + least, 2.0**53):
                positions = x.astype(np.int64)
                if (positions == x).all():
                    points = np.arange(int(least), most + 1)
                    table, troubles = self._run(self._along_points, points.size, [points], rest)
                    positions -= int(least)
                    return table.take(positions), troubles
        return self._run(self._along_points, x.size, [x], rest)

    def at_rows(self, size: int, columns: list[Doubles], *flags: bool) -> tuple[Doubles, int]:
        return self._run(self._along_all, size, columns, flags)

    def _run(
        self, entry: DirectEntry, size: int, columns: list[Doubles], rest: tuple[Any, ...]
    ) -> tuple[Doubles, int]:
        out = np.empty(size)
        if size < self._long_enough_for_threads:
            return out, entry.run(out, *columns, *rest)
        return out, in_threads(entry.compiled(), [out, *columns], *rest)


@kernel
def element(column: Doubles, i: int) -> float:
    """The element of a vector from `single_or_full`."""
    value: float = column[min(i, column.size - 1)]
    return value


def single_or_full(column: Doubles, size: int) -> Doubles:
    """A vector recycled to ``size``, unless it is a single number."""
    return column if column.size in (1, size) else np.resize(column, size)


def shaped_like(source: VectorLike, values: Doubles) -> Value:
    """R keeps the attributes of the first argument that is as long as the result."""
    if type(source) in REAL_TYPES:
        return result(values)
    model: Array = as_array(source)
    shaped = values.reshape(model.shape, order="F")
    return result(with_attributes_of(model, shaped) if isinstance(model, RArray) else shaped)


def reciprocal(value: VectorLike) -> Value:
    """``1 / value``, for a parameter that R converts before it calls its kernel."""
    if type(value) in REAL_TYPES and value:
        return 1.0 / value
    with np.errstate(all="ignore"):
        return shaped_like(value, 1 / as_doubles(value, NOT_NUMERIC))
