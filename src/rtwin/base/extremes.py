"""The smallest and largest: overall, side by side and so far."""

import builtins
import functools
import math
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.combining import combine, concatenated, unlist
from rtwin.base.durations import summarised, units_of
from rtwin.base.elements import categorical, factor_codes, is_listlike, reshaped, typed
from rtwin.base.operands import are_plain
from rtwin.base.sorting import string_ranks
from rtwin.core.arrays import Array, named, names_of, with_attributes_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA, has_nan, missing, na_only
from rtwin.core.vectors import (
    DOUBLE,
    NUMBER_TYPES,
    REAL_TYPES,
    ZERO,
    Value,
    VectorLike,
    as_array,
    as_vector,
    bare_numbers,
    coerce,
    common_type,
    is_factor,
    is_frame,
    is_plain,
    recycled,
    result,
    typeof,
)


def _pooled(values: tuple[Any, ...]) -> Array:
    for value in values:
        if is_factor(value):
            raise RError("the smallest and largest are not meaningful for factors")
        if is_listlike(value) and not is_frame(value):
            raise RError("invalid 'type' (list) of argument")
        if is_frame(value) and as_array(value).dtype.kind == "O":
            raise RError("only defined on a data frame with all numeric-alike variables")
    vectors = [as_vector(value) for value in values or (None,)]
    return vectors[0] if len(vectors) == 1 else concatenated(vectors)


def _extreme(values: tuple[Any, ...], na_rm: bool, largest: bool) -> Value:
    if len(values) == 1 and (is_plain(x := values[0]) or is_plain(x := bare_numbers(x))):
        best = x.item(x.argmax() if largest else x.argmin())
        if best == best:
            return best if type(best) is float else ZERO + best
    for value in values:
        if type(value) not in REAL_TYPES or value != value:
            break
    else:
        if values:
            best = builtins.max(values) if largest else builtins.min(values)
            is_integer = type(best) is np.int64 and NUMBER_TYPES.isdisjoint(map(type, values))
            return best if is_integer else float(best)
    return _extreme_of_any(values, na_rm, largest)


def _extreme_of_any(values: tuple[Any, ...], na_rm: bool, largest: bool) -> Value:
    if values and is_factor(values[0]) and all(map(_is_ordered, values)):
        factor = combine(values, None)
        return type(factor)(
            [(factor.max if largest else factor.min)(skipna=na_rm)], dtype=factor.dtype
        )
    if values and units_of(values[0]):
        return summarised(max if largest else min, values, na_rm=na_rm)
    vector = _pooled(values)
    if len(values) > 1 and vector.dtype.kind == "O":
        # Each argument's own extreme is found before it becomes text.
        vector = _pooled(tuple(_reduced(value, na_rm, largest) for value in values))
    kind, cells = typeof(vector), np.asarray(vector)
    absent = missing(cells)
    if np.count_nonzero(absent):
        if not na_rm:
            is_nan = cells.dtype is DOUBLE and not na_only(cells).any()
            return math.nan if is_nan else cells[absent][0] if cells.dtype.kind == "M" else NA
        cells = cells[~absent]
    if len(cells) == 0:
        name, limit = ("max", -math.inf) if largest else ("min", math.inf)
        warn(f"no non-missing arguments to {name}; returning {'-' * largest}Inf")
        return NA if kind == "character" else limit
    keys = string_ranks(cells) if kind == "character" else cells
    best = cells[keys.argmax() if largest else keys.argmin()]
    if kind in ("integer", "logical"):
        return np.int64(best)
    return float(best) if cells.dtype is DOUBLE else best


def _reduced(value: Any, na_rm: bool, largest: bool) -> Value:
    cells = as_array(value)
    is_numeric = cells.dtype.kind in "bif" and not missing(cells).all()
    return _extreme((cells,), na_rm, largest) if is_numeric else cells


def _is_ordered(value: Any) -> bool:
    return is_factor(value) and categorical(value).ordered


@public("bits")
def max(*values: VectorLike, na_rm: bool = False) -> Value:
    """The largest of all the elements; NA if there is an NA, unless ``na_rm``."""
    return _extreme(values, na_rm, largest=True)


@public("bits")
def min(*values: VectorLike, na_rm: bool = False) -> Value:
    """The smallest of all the elements; NA if there is an NA, unless ``na_rm``."""
    return _extreme(values, na_rm, largest=False)


@public("bits")
def range(*values: Any, na_rm: bool = False, finite: bool = False) -> Value:
    """The smallest and the largest of all the elements; ``finite`` leaves out infinities and NA."""
    if values and units_of(values[0]):
        return summarised(range, values, na_rm=na_rm, finite=finite)
    if any(map(is_listlike, values)):
        values = tuple([unlist(v) if is_listlike(v) and not is_frame(v) else v for v in values])
    if finite:
        cells = _pooled(values)
        values, na_rm = (cells[np.isfinite(cells)] if cells.dtype is DOUBLE else cells,), True
    ends = _extreme(values, na_rm, largest=False), _extreme(values, na_rm, largest=True)
    if type(ends[0]) in (float, np.int64) and ends[0] == ends[0]:
        return np.array(ends)
    pair = combine(ends, None)
    if is_factor(pair) or ends[0] == ends[0]:
        return pair
    kind = typeof(_pooled(values))
    return coerce(pair, "integer" if kind == "logical" else kind)


def _where_extreme(x: VectorLike, largest: bool) -> Value:
    if is_plain(x) and x.ndim == 1:
        position = x.argmax() if largest else x.argmin()
        if not math.isnan(x.item(position)):
            return position + 1
    vector = as_vector(factor_codes(x) if is_factor(x) else unlist(x) if is_listlike(x) else x)
    numbers, names = np.asarray(coerce(vector, "double")), names_of(vector)
    if len(numbers) and not has_nan(numbers):
        known = np.array((numbers.argmax() if largest else numbers.argmin(),))
    elif len(known := np.flatnonzero(numbers == numbers)):
        known = known[[numbers[known].argmax() if largest else numbers[known].argmin()]]
    return result(named(known + 1, None if names is None or not len(known) else names[known]))


@public("bits")
def which_max(x: VectorLike) -> Value:
    """The position, from 1, of the first largest element, with its name. NA is left out."""
    return _where_extreme(x, largest=True)


@public("bits")
def which_min(x: VectorLike) -> Value:
    """The position, from 1, of the first smallest element, with its name. NA is left out."""
    return _where_extreme(x, largest=False)


def _pair_as_doubles(x: Any, y: Any) -> bool:
    """Whether they are plain vectors, or one and a number, that make a plain vector of doubles."""
    if not are_plain(x, y) or (x if type(x) is ndarray else y).ndim > 1:
        return False
    return any(v == v if type(v) in NUMBER_TYPES else v.dtype is DOUBLE for v in (x, y))


def _parallel(values: tuple[Any, ...], na_rm: bool, largest: bool) -> Value:
    if not values:
        raise RError("no arguments")
    if all(type(value) in NUMBER_TYPES and value == value for value in values):
        return _extreme(values, na_rm, largest)
    if len(values) == 2 and not na_rm and _pair_as_doubles(*values):
        old, new = np.asarray(values[0], DOUBLE), np.asarray(values[1], DOUBLE)
        wins = new > old if largest else new < old
        return np.where(wins | np.isnan(new) if has_nan(new) else wins, new, old)
    if any(is_listlike(value) or is_factor(value) for value in values):
        raise RError("pmin and pmax of lists, data frames and factors are not implemented")
    arrays = [as_array(value) for value in values]
    sizes = [array.size for array in arrays]
    size = builtins.max(sizes) if all(sizes) else 0
    if size and any(size % own for own in sizes):
        warn("an argument will be fractionally recycled")
    kind = common_type(arrays)
    kind = "integer" if kind == "logical" else kind
    columns = [np.asarray(coerce(array, kind)).ravel("F") for array in arrays]
    columns = [
        c if len(c) == size or (len(c) == 1 and size) else recycled(c, size) for c in columns
    ]

    def better(best: Array, other: Array) -> Array:
        old, new = best, other
        if kind == "character":
            old, new = np.split(string_ranks(np.concatenate((best, other))), [len(best)])
        wins = new > old if largest else new < old
        return np.where(wins | (old != old if na_rm else new != new), other, best)

    cells = typed(functools.reduce(better, columns[1:], columns[0].copy()), kind)
    if type(arrays[0]) is ndarray and arrays[0].ndim == 1:
        return result(cells)
    first = arrays[0]
    return result(
        with_attributes_of(first, reshaped(cells, first.shape)) if first.size == size else cells
    )


@public("bits")
def pmax(*values: VectorLike, na_rm: bool = False) -> Value:
    """The largest at each position of the vectors, which are recycled."""
    return _parallel(values, na_rm, largest=True)


@public("bits")
def pmin(*values: VectorLike, na_rm: bool = False) -> Value:
    """The smallest at each position of the vectors, which are recycled."""
    return _parallel(values, na_rm, largest=False)


def _running(choose: np.ufunc, x: VectorLike) -> Value:
    if is_plain(x) and x.dtype is DOUBLE and x.ndim == 1:
        cells = choose.accumulate(x)
        if not math.isnan(cells.item(-1)):
            return cells
    if is_listlike(x) or is_factor(x):
        raise RError("this function needs a vector of numbers")
    vector = as_vector(x)
    kind: Any = (
        "integer" if typeof(vector) in ("integer", "logical") and x is not None else "double"
    )
    cells = choose.accumulate(np.asarray(coerce(vector, kind)))
    if cells.dtype is DOUBLE and len(cells) and cells[-1] != cells[-1]:
        cells[np.logical_or.accumulate(na_only(np.asarray(coerce(vector, kind))))] = NA
    elif type(vector) is ndarray:
        return result(cells)
    return result(named(typed(cells, kind), names_of(vector)))


@public("bits")
def cummax(x: VectorLike) -> Value:
    """The largest so far, at each position."""
    return _running(np.maximum, x)


@public("bits")
def cummin(x: VectorLike) -> Value:
    """The smallest so far, at each position."""
    return _running(np.minimum, x)
