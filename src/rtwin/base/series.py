"""Differences, runs, counts, insertions and combinations of a vector's elements."""

import dataclasses
import itertools
import math
import operator
from typing import Any

import numpy as np

from rtwin.base.applying import Function, match_fun, simplified
from rtwin.base.arithmetic import subtract
from rtwin.base.assignment import assign_at
from rtwin.base.attributes import length, unname
from rtwin.base.combining import c
from rtwin.base.durations import duration, units_of
from rtwin.base.elements import factor_codes, is_listlike, reshaped, take, take_vector
from rtwin.base.indexing import at, field
from rtwin.base.sequences import rep, seq_len
from rtwin.core.arrays import named, names_of
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import RList
from rtwin.core.missing import any_true, has_nan, missing
from rtwin.core.options import OPTIONS
from rtwin.core.results import RResult
from rtwin.core.time_series import ending_with
from rtwin.core.vectors import (
    DOUBLE,
    MAX_INTEGER,
    QUIET,
    Value,
    VectorLike,
    as_array,
    as_count,
    as_doubles,
    as_vector,
    is_factor,
    result,
    typeof,
    with_na,
)


@public("bits")
def diff(x: VectorLike, lag: int = 1, differences: int = 1) -> Value:
    """Each element, or each row of a matrix, minus the one ``lag`` places before it."""
    if lag < 1 or differences < 1:
        raise RError("'lag' and 'differences' must be integers >= 1")
    if is_listlike(x) or is_factor(x):
        raise RError("non-numeric argument to binary operator")
    values, lag = as_array(x), int(lag)
    if lag * differences >= len(values):
        return at(x, 0)
    for _ in range(int(differences)):
        if type(values) is np.ndarray and values.dtype is DOUBLE:
            values = QUIET.copy().run(operator.sub, values[lag:], values[:-lag])
        else:
            steps = as_array(subtract(values[lag:], values[:-lag]))
            values = (
                duration(steps, units)
                if (units := units_of(values))
                else ending_with(values, steps)
            )
    return result(values)


@public("bits")
def append(x: Any, values: Any, after: VectorLike = None) -> Value:
    """``x`` with ``values`` inserted after a position; at the end by default."""
    cut = None if after is None else as_count(after, "after")
    if cut == 0 or x is None:
        return c(values, x)
    if cut is None or cut >= length(x):
        return c(x, values)
    return c(take(x, np.arange(cut)), values, take(x, np.arange(cut, length(x))))


@public("bits")
def replace(x: Any, list: Any, values: Any) -> Value:
    """A copy of ``x`` with ``values`` at the index ``list``."""
    return assign_at(x, list, value=values)


@dataclasses.dataclass(repr=False)
class RunLengths(RResult):
    """The result of `rle`."""

    r_class = ("rle",)
    field_names = ("lengths", "values")
    lengths: Value
    values: Value

    def console_lines(self, **arguments: Any) -> list[str]:
        from rtwin.printing.structure import Outline, structure_lines

        outline = Outline(digits=arguments.get("digits") or OPTIONS["digits"])
        lines = structure_lines(self.r_fields(), outline)[1:]
        fields = [line for line in lines if line.startswith(" $")]
        return ["Run Length Encoding", *["  " + line[3:] for line in fields]]


@public("bits")
def rle(x: VectorLike) -> RunLengths:
    """The ``lengths`` and ``values`` of the runs of equal elements. Each NA is a run of its own."""
    if is_listlike(x) or is_factor(x) or x is None or np.ndim(x) > 1:
        raise RError("'x' must be a vector of an atomic type")
    vector = as_vector(x)
    cells, names = np.asarray(vector), names_of(vector)
    is_end = np.ones(len(cells), np.bool_)
    is_end[:-1] = cells[1:] != cells[:-1]
    ends = is_end.nonzero()[0]
    lengths = ends + 1
    lengths[1:] -= ends[:-1] + 1
    following = None if names is None or not len(ends) else np.append(names, "")[ends + 1]
    return RunLengths(result(named(lengths, following)), result(take_vector(vector, ends)))


@public("bits")
def inverse_rle(x: Any) -> Value:
    """The vector that has these runs."""
    lengths, values = field(x, "lengths"), field(x, "values")
    if lengths is None or values is None or length(lengths) != length(values):
        raise RError("invalid 'rle' structure: it needs 'lengths' and 'values' of one length")
    return rep(values, lengths)


@public("bits")
def tabulate(bin: VectorLike, nbins: VectorLike = None) -> Value:
    """How often each of the whole numbers 1 to ``nbins`` occurs."""
    numbers = as_vector(factor_codes(bin) if is_factor(bin) else bin)
    if typeof(numbers) not in ("integer", "double"):
        raise RError("'bin' must be numeric or a factor")
    counted = np.asarray(numbers)
    if len(counted) and not counted.item(counted.argmin()) >= 1:
        counted = counted[counted >= 1]
    largest = counted.item(counted.argmax()) if len(counted) else 1
    size = as_count(largest if nbins is None else nbins, "nbins")
    if largest >= size + 1:
        counted = counted[counted < size + 1]
    return result(np.bincount(counted.astype(np.int64, copy=False), minlength=size + 1)[1:])


@public("bits")
def findInterval(
    x: VectorLike,
    vec: VectorLike,
    rightmost_closed: bool = False,
    all_inside: bool = False,
    left_open: bool = False,
) -> Value:
    """For each element of ``x``, how many of the sorted breaks ``vec`` are at or below it."""
    points, breaks = as_doubles(x), as_doubles(vec)
    if has_nan(breaks) or any_true(breaks[1:] < breaks[:-1]):
        raise RError("'vec' must be sorted non-decreasingly and not contain NAs")
    found = breaks.searchsorted(points, "left" if left_open else "right")
    if rightmost_closed and len(breaks):
        found[points == breaks[0 if left_open else -1]] = 1 if left_open else len(breaks) - 1
    if all_inside and len(breaks):
        found = np.where(found == 0, 1, np.minimum(found, len(breaks) - 1))
    return result(with_na(found, missing(points)) if has_nan(points) else found)


@public("bits")
def combn(
    x: Any,
    m: VectorLike,
    FUN: Function | None = None,
    simplify: bool = True,
    *extra: Any,
    **keywords: Any,
) -> Value:
    """All ways to choose ``m`` elements, one in each column, or ``FUN`` of each.

    One positive whole number ``x`` stands for 1 to ``x``.
    """
    size = as_count(m, "m")
    if not (is_listlike(x) or is_factor(x)):
        x = as_vector(x)
        if len(x) == 1 and typeof(x) in ("integer", "double") and x[0] > 0 and x[0] % 1 == 0:
            x = as_vector(seq_len(x))
    total = int(length(x))
    if total < size:
        raise RError("n < m")
    count = math.comb(total, size)
    if count * size > MAX_INTEGER:
        raise RError(f"there are too many combinations to list: choose({total}, {size})")
    flat = itertools.chain.from_iterable(itertools.combinations(range(total), size))
    chosen = np.fromiter(flat, np.int64, count * size)
    if FUN is None and simplify:
        if is_listlike(x):
            raise RError("a matrix of lists is not implemented; pass simplify=False")
        return reshaped(take_vector(as_vector(x), chosen), (size, count))
    answers = [take(x, row) for row in chosen.reshape(count, size)]
    if FUN is not None:
        call = match_fun(FUN)
        answers = [call(answer, *extra, **keywords) for answer in answers]
    return unname(simplified(answers, None, to_array=True)) if simplify else RList(answers)
