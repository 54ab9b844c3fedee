"""Making and rearranging matrices and arrays."""

import math
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.attributes import as_shape, checked_dimnames, relabelled, shape_of
from rtwin.base.elements import filling, fresh, is_listlike, parts, rearranged, reshaped, typed
from rtwin.core.arrays import (
    Array,
    RArray,
    dimnames_of,
    labelled,
    names_of,
    storage_of,
    with_attributes_of,
)
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import (
    DOUBLE,
    Value,
    VectorLike,
    as_array,
    as_count,
    as_vector,
    coerce,
    common_type,
    is_factor,
    is_frame,
    recycled,
    result,
    typeof,
)


def _cells(data: VectorLike) -> Array:
    if data is None:
        raise RError("'data' must be of a vector type, was 'NULL'")
    if is_frame(data):
        raise RError("a matrix of a data frame's columns is not implemented; use as_matrix")
    return filling(data)


def _is_rs_list(data: Any) -> bool:
    """A plain list or tuple is read as a vector, also if it is nested."""
    return type(data) not in (list, tuple) and is_listlike(data) and not is_frame(data)


def _filled(cells: Array, size: int) -> Array:
    if type(cells) is ndarray and len(cells) == size:
        return cells.copy()
    return recycled(cells, size).copy() if len(cells) >= size else recycled(cells, size)


def _warn_of_misfit(size: int, rows: int, columns: int) -> None:
    total = rows * columns
    if size <= 1 or size == total:
        return
    if total == 0:
        warn("data length exceeds size of matrix")
    elif total % size:
        for extent, axis in ((rows, "rows"), (columns, "columns")):
            if max(size, extent) % min(size, extent):
                relation = f"sub-multiple or multiple of the number of {axis} [{extent}]"
                warn(f"data length [{size}] is not a {relation}")
                return
        warn(f"data length differs from size of matrix: [{size} != {rows} x {columns}]")


@public("bits")
def matrix(
    data: VectorLike = NA,
    nrow: VectorLike = None,
    ncol: VectorLike = None,
    byrow: bool = False,
    dimnames: Any = None,
) -> Value:
    """A matrix filled column by column, or row by row with ``byrow``; ``data`` is recycled.

    ``dimnames`` is a pair of row names and column names, or a dict of the two.
    """
    if _is_rs_list(data):
        return rearranged(matrix, data, nrow, ncol, byrow, dimnames)
    cells = _cells(data)
    rows = None if nrow is None else as_count(nrow, "nrow")
    columns = (1 if rows is None else None) if ncol is None else as_count(ncol, "ncol")
    if len(cells) and ((rows is None and columns == 0) or (columns is None and rows == 0)):
        raise RError("data is too long")
    rows = -(-len(cells) // (columns or 1)) if rows is None else rows
    columns = -(-len(cells) // (rows or 1)) if columns is None else columns
    _warn_of_misfit(len(cells), rows, columns)
    filled = _filled(cells, as_count(rows * columns, "nrow * ncol"))
    values = np.asarray(filled).reshape((rows, columns), order="C" if byrow else "F")
    if dimnames is None and type(filled) is ndarray:
        return values
    labels, titles = checked_dimnames(dimnames, values.shape)
    return labelled(values, labels, axis_names=titles, storage=storage_of(filled))


@public("bits")
def array(data: VectorLike = NA, dim: VectorLike = None, dimnames: Any = None) -> Value:
    """An array with the extents ``dim``, filled with the first index moving fastest."""
    if _is_rs_list(data):
        return rearranged(array, data, dim, dimnames)
    cells = _cells(data)
    shape = (len(cells),) if dim is None else as_shape(dim, "dim")
    values = reshaped(_filled(cells, math.prod(shape)), shape)
    if dimnames is None:
        return result(values)
    labels, titles = checked_dimnames(dimnames, shape)
    return result(labelled(values, labels, axis_names=titles, storage=storage_of(values)))


def _frame_as_matrix(frame: Any) -> Array:
    """Where some column is text, numbers are formatted column by column."""
    values = as_array(frame)
    if values.dtype.kind == "O":
        from rtwin.base.formatting import format as formatted

        for position, column in enumerate(parts(frame)[0]):
            vector = as_vector(column)
            if typeof(vector) in ("integer", "double") and vector.dtype.kind != "M":
                np.asarray(values)[:, position] = np.where(
                    vector != vector, NA, as_vector(formatted(vector))
                )
    return values


def two_dimensional(x: Any) -> Array:
    """`as_matrix`, but often not a copy."""
    values = _frame_as_matrix(x) if is_frame(x) else as_array(x)
    if values.ndim == 2:
        return values
    column = reshaped(values, (values.size, 1))
    return labelled(column, (names_of(values), None), storage=storage_of(values))


@public("bits")
def as_matrix(x: Any, rownames_force: bool | None = None) -> Value:
    """A data frame as a matrix of its columns' common type, or a vector as one column."""
    if getattr(x, "r_class", None) == "dist":
        from rtwin.printing.distances import square_of

        return square_of(x)
    if _is_rs_list(x):
        return rearranged(as_matrix, x)
    values = two_dimensional(x)
    if not is_frame(x):
        return values.copy("K")
    if rownames_force is None:
        return values
    from rtwin.core.pandas_values import row_names

    return relabelled(values, (row_names(x) if rownames_force else None, dimnames_of(values)[1]))


@public("bits")
def t(x: Any) -> Value:
    """The transpose. A vector becomes a matrix of one row."""
    if type(x) is ndarray and x.ndim == 2 and x.dtype is DOUBLE:
        return x.T.copy("K")
    if _is_rs_list(x):
        return rearranged(t, x)
    if is_factor(x):
        raise RError("a matrix that is a factor is not implemented; use as_character first")
    if isinstance(x, ndarray) and x.ndim > 2:
        raise RError("argument is not a matrix")
    values = two_dimensional(x).T.copy("K")
    if isinstance(x, RArray) and x.ndim == 1 and x.r_class == "table":
        titles = x.axis_names and ("", *x.axis_names)
        return labelled(values, dimnames_of(values), axis_names=titles, r_class="table")
    return values


def axes_of(values: Array, margin: VectorLike, argument: str) -> list[int]:
    """Axes from 0, given by number from 1, by name, or by the negative numbers of the others."""
    given = as_vector(margin)
    if typeof(given) == "character":
        titles = list(getattr(values, "axis_names", None) or ())
        if not set(given.tolist()) <= set(titles):
            raise RError(f"not all elements of '{argument}' are names of dimensions")
        return [titles.index(name) for name in given.tolist()]
    numbers = given.tolist()
    if not all(1 <= abs(number) <= values.ndim for number in numbers):
        raise RError(f"'{argument}' does not match the {values.ndim} dimensions of the array")
    if numbers and max(numbers) < 0:
        return [axis for axis in range(values.ndim) if -(axis + 1) not in numbers]
    return [int(number) - 1 for number in numbers]


@public("bits")
def aperm(a: VectorLike, perm: VectorLike = None) -> Value:
    """An array with its axes in the order ``perm``; reversed by default."""
    values = as_array(a)
    order = list(range(values.ndim))[::-1] if perm is None else axes_of(values, perm, "perm")
    if sorted(order) != list(range(values.ndim)):
        raise RError("invalid 'perm' argument: it must hold each dimension once")
    return values.transpose(order).copy("K")


def without_single_axes(values: Array) -> Array:
    """A view without the axes of extent 1, with the names that R keeps."""
    if 1 not in values.shape:
        return values
    kept = [axis for axis, extent in enumerate(values.shape) if extent != 1]
    labels, titles = dimnames_of(values), getattr(values, "axis_names", None)
    flat = np.asarray(values).reshape([values.shape[axis] for axis in kept] or 1)
    if not kept:
        given = [axis for axis in labels if axis is not None]
        return labelled(flat, given if len(given) == 1 else None, storage=storage_of(values))
    labels = tuple([labels[axis] for axis in kept])
    is_titled = titles and len(kept) > 1 and any(axis is not None for axis in labels)
    return labelled(
        flat,
        labels,
        axis_names=[titles[axis] for axis in kept] if titles and is_titled else None,
        r_class="table" if len(kept) > 1 and getattr(values, "r_class", "") == "table" else None,
        storage=storage_of(values),
    )


@public("bits")
def drop(x: VectorLike) -> Value:
    """``x`` without its dimensions of extent 1: a one-row matrix becomes a vector."""
    return fresh(without_single_axes(as_array(x)) if isinstance(x, ndarray) else x)


@public("bits")
def diag(
    x: VectorLike = None, nrow: VectorLike = None, ncol: VectorLike = None, names: bool = True
) -> Value:
    """The diagonal of a matrix; a matrix with the vector ``x`` on its diagonal; or for one number
    ``n``, the identity matrix of that size."""
    values = as_array(1.0 if x is None else x)
    if values.ndim == 2:
        if nrow is not None or ncol is not None:
            raise RError("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
        return result(_diagonal(values, names))
    if values.ndim > 2 or values.dtype.kind == "O":
        raise RError("'x' must be a matrix or a vector of numbers")
    if x is not None and nrow is None and ncol is None and values.size == 1:
        values, nrow = np.ones(1), x
    rows = len(values) if nrow is None else as_count(nrow, "nrow")
    columns = rows if ncol is None else as_count(ncol, "ncol")
    as_count(rows * columns, "nrow * ncol")
    square = np.zeros((rows, columns), values.dtype)
    np.fill_diagonal(square, np.asarray(recycled(values, min(rows, columns))))
    return labelled(square, storage=storage_of(values))


def _diagonal(values: Array, use_names: bool) -> Array:
    cells = np.asarray(values).diagonal().copy()
    if type(values) is ndarray:
        return cells
    rows, columns = (None if n is None else n[: len(cells)].tolist() for n in dimnames_of(values))
    return labelled(
        cells, (rows,) if use_names and rows == columns else None, storage=storage_of(values)
    )


@public("bits", "diag<-")
def set_diag(x: VectorLike, value: VectorLike) -> Value:
    """A copy of a matrix with this diagonal: R's ``diag(x) <- value``."""
    values, diagonal = as_array(x), as_vector(value)
    if values.ndim != 2:
        raise RError("only matrix diagonals can be replaced")
    if len(diagonal) not in (1, min(values.shape)):
        raise RError("replacement diagonal has wrong length")
    kind = common_type([values, diagonal])
    old, new = np.asarray(coerce(values, kind)), np.asarray(coerce(diagonal, kind))
    cells = old.astype(np.result_type(old, new))
    np.fill_diagonal(cells, new)
    return with_attributes_of(values, typed(cells, kind))


def _matrix_shape(x: Any) -> tuple[int, ...]:
    shape = shape_of(x)
    if shape is None or len(shape) != 2:
        raise RError("a matrix-like object is required")
    return shape


@public("bits")
def row(x: Any) -> Value:
    """A matrix of the same shape that holds each cell's row number."""
    rows, columns = _matrix_shape(x)
    return np.arange(1, rows + 1)[np.newaxis].repeat(columns, 0).T


@public("bits")
def col(x: Any) -> Value:
    """A matrix of the same shape that holds each cell's column number."""
    rows, columns = _matrix_shape(x)
    return np.arange(1, columns + 1).repeat(rows).reshape(columns, rows).T


def _triangle(compare: np.ufunc, x: Any) -> Array:
    rows, columns = shape_of(x) or two_dimensional(x).shape
    return compare(np.arange(rows), np.arange(columns)[:, np.newaxis]).T  # type: ignore[no-any-return]


@public("bits")
def lower_tri(x: Any, diag: bool = False) -> Value:
    """A logical matrix that is true below the diagonal, and on it with ``diag``."""
    return _triangle(np.greater_equal if diag else np.greater, x)


@public("bits")
def upper_tri(x: Any, diag: bool = False) -> Value:
    """A logical matrix that is true above the diagonal, and on it with ``diag``."""
    return _triangle(np.less_equal if diag else np.less, x)
