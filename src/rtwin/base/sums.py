"""Sums, products and their running and row-wise forms, accumulated in order in long double."""

import math

import numpy as np
from numpy import ndarray

from rtwin.base.durations import summarised, units_of
from rtwin.core.arrays import (
    Array,
    Doubles,
    RArray,
    dimnames_of,
    labelled,
    named,
    names_of,
)
from rtwin.core.conditions import RError, warn
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.kernels import Entry, kernel
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.primitives import narrow, widen
from rtwin.core.vectors import (
    DOUBLE,
    INTEGER,
    LOGICAL,
    MAX_INTEGER,
    ZERO,
    Value,
    VectorLike,
    as_array,
    as_doubles,
    as_vector,
    bare_numbers,
    coerce,
    is_factor,
    largest_size,
    result,
    typeof,
)


@kernel
def total(values: Doubles, skip_missing: bool) -> float:
    """The sum of doubles."""
    accumulated = widen(0.0)
    for value in values:
        if not skip_missing or value == value:
            accumulated += value
    return narrow(accumulated)


def _product(values: Doubles, skip_missing: bool) -> float:
    accumulated = widen(1.0)
    for value in values:
        if not skip_missing or value == value:
            accumulated *= value
    return narrow(accumulated)


def _running(values: Doubles, multiply: bool, out: Doubles) -> None:
    accumulated = widen(1.0 if multiply else 0.0)
    for i in range(values.size):
        accumulated = accumulated * values[i] if multiply else accumulated + values[i]
        out[i] = narrow(accumulated)


def _row_totals(matrix: Doubles, skip_missing: bool, average: bool, out: Doubles) -> None:
    for row in range(matrix.shape[0]):
        accumulated, count = widen(0.0), 0
        for column in range(matrix.shape[1]):
            value = matrix[row, column]
            if not skip_missing or value == value:
                accumulated += value
                count += 1
        out[row] = narrow(accumulated / count if average else accumulated)


_TOTAL = DirectEntry(total, "Sb", cost=1e-7)
_PRODUCT = DirectEntry(_product, "Sb", cost=1e-7)
_RUNNING = DirectEntry(_running, "SbD", cost=3e-7)
_ROW_TOTALS = Entry(_row_totals, cost=3e-7)


def _numeric_parts(arguments: tuple[VectorLike, ...], function: str) -> list[Array]:
    parts = [as_array(argument) for argument in arguments]
    for argument, part in zip(arguments, parts, strict=True):
        if is_factor(argument):
            raise RError(f"'{function}' not meaningful for factors")
        if typeof(part) in ("character", "complex"):
            raise RError(f"invalid 'type' ({typeof(part)}) of argument")
    return parts


@public("bits")
def sum(*values: VectorLike, na_rm: bool = False) -> Value:
    """The sum of all the values. That of integers or logicals is an integer."""
    if len(values) == 1 and (type(x := values[0]) is ndarray or (x := bare_numbers(x)) is not None):
        if x.dtype is DOUBLE:
            return _TOTAL.run(x if x.ndim == 1 else x.ravel("F"), na_rm)
        if x.dtype is LOGICAL:
            return ZERO + np.count_nonzero(x)
        if x.dtype is INTEGER and abs(count := np.add.reduce(x, None)) <= MAX_INTEGER:
            return count
    if values and units_of(values[0]):
        return summarised(sum, values, na_rm=na_rm)
    parts = _numeric_parts(values, "sum")
    whole = 0.0
    for part in parts:
        is_whole = part.dtype.kind in "bi"
        whole += float(part.sum()) if is_whole else _TOTAL.run(as_doubles(part), na_rm)
    if whole != whole or any(typeof(part) == "double" for part in parts):
        return whole
    return np.int64(whole) if abs(whole) <= MAX_INTEGER else whole


@public("bits")
def prod(*values: VectorLike, na_rm: bool = False) -> float:
    """The product of all the values."""
    if len(values) == 1 and type(x := values[0]) is ndarray and x.dtype is DOUBLE:
        product: float = _PRODUCT.run(x if x.ndim == 1 else x.ravel("F"), na_rm)
        return product
    parts = [_PRODUCT.run(as_doubles(part), na_rm) for part in _numeric_parts(values, "prod")]
    return math.prod(parts, start=1.0)


def _accumulated(numbers: Doubles, multiply: bool) -> Doubles:
    out = np.empty(len(numbers))
    _RUNNING.run(numbers, multiply, out)
    return out


def _accumulated_with_names(values: Array, *, multiply: bool) -> Value:
    numbers = as_doubles(coerce(values, "double"))
    return result(named(_accumulated(numbers, multiply), names_of(values)))


@public("bits")
def cumsum(x: VectorLike) -> Value:
    """Running sums."""
    if type(x) is ndarray and x.dtype is DOUBLE and x.ndim == 1 and x.size > 1:
        return _accumulated(x, False)
    values = as_vector(x)
    if typeof(values) not in ("logical", "integer"):
        return _accumulated_with_names(values, multiply=False)
    sums = np.asarray(values).astype(DOUBLE if values.dtype is DOUBLE else INTEGER)
    np.add.accumulate(sums, out=sums)
    if not largest_size(sums) <= MAX_INTEGER:
        first = int(np.argmin(np.abs(sums) <= MAX_INTEGER))
        if sums[first] == sums[first]:
            warn("integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'")
        sums = labelled(np.where(np.arange(sums.size) < first, sums, NA), storage="integer")
    return result(named(sums, names_of(values)))


@public("bits")
def cumprod(x: VectorLike) -> Value:
    """Running products."""
    if type(x) is ndarray and x.dtype is DOUBLE and x.ndim == 1 and x.size > 1:
        return _accumulated(x, True)
    return _accumulated_with_names(as_vector(x), multiply=True)


def _margin(x: VectorLike, na_rm: bool, dims: int, *, of_rows: bool, average: bool) -> Value:
    values = as_array(x)
    if values.ndim < 2:
        raise RError("'x' must be an array of at least two dimensions")
    if values.dtype.kind not in "bif":
        raise RError("'x' must be numeric")
    if not 1 <= dims < values.ndim:
        raise RError("invalid 'dims'")
    matrix = np.asarray(values, DOUBLE)
    if values.ndim > 2:
        shape = math.prod(values.shape[:dims]), math.prod(values.shape[dims:])
        matrix = matrix.reshape(shape, order="F")
    matrix, kept = (matrix, slice(dims)) if of_rows else (matrix.T, slice(dims, None))
    out: Array = np.empty(len(matrix))
    _ROW_TOTALS.run(matrix, na_rm, average, out)
    if values.ndim == 2 and not isinstance(values, RArray):
        return result(out)
    out = out.reshape(values.shape[kept], order="F")
    titles = values.axis_names if isinstance(values, RArray) and out.ndim > 1 else None
    return result(labelled(out, dimnames_of(values)[kept], axis_names=titles and titles[kept]))


@public("bits")
def rowSums(x: VectorLike, na_rm: bool = False, dims: int = 1) -> Value:
    """The sum of each row of a matrix or data frame."""
    return _margin(x, na_rm, dims, of_rows=True, average=False)


@public("bits")
def colSums(x: VectorLike, na_rm: bool = False, dims: int = 1) -> Value:
    """The sum of each column of a matrix or data frame."""
    return _margin(x, na_rm, dims, of_rows=False, average=False)


@public("bits")
def rowMeans(x: VectorLike, na_rm: bool = False, dims: int = 1) -> Value:
    """The mean of each row of a matrix or data frame."""
    return _margin(x, na_rm, dims, of_rows=True, average=True)


@public("bits")
def colMeans(x: VectorLike, na_rm: bool = False, dims: int = 1) -> Value:
    """The mean of each column of a matrix or data frame."""
    return _margin(x, na_rm, dims, of_rows=False, average=True)
