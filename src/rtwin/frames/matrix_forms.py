"""Matrices from data: a frame's columns as numbers, and sums of rows by group."""

from typing import Any

import numpy as np

from rtwin.base.elements import factor_codes, parts
from rtwin.base.matrices import as_matrix, two_dimensional
from rtwin.core.arrays import dimnames_of, labelled, storage_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.pandas_values import frame_of_values, text_index
from rtwin.core.vectors import (
    MAX_INTEGER,
    Value,
    VectorLike,
    as_vector,
    coerce,
    is_factor,
    is_frame,
    result,
    typeof,
)
from rtwin.frames.coding import coded
from rtwin.frames.factors import factor


def _as_numbers(column: Any) -> Any:
    if is_factor(column):
        return factor_codes(column)
    values = as_vector(column)
    if typeof(values) == "character":
        return factor_codes(factor(values))
    return coerce(values, "double" if typeof(values) == "double" else "integer")


@public("bits")
def data_matrix(frame: Any, rownames_force: bool | None = None) -> Value:
    """A data frame as a matrix of numbers. Factors, and strings as factors, give their codes."""
    if is_frame(frame):
        columns, names = parts(frame)
        frame = frame_of_values(names or [], list(map(_as_numbers, columns)), frame.index)
    return as_matrix(frame) if rownames_force is None else as_matrix(frame, rownames_force)


def _group_sums(column: Any, groups: Any, count: int, na_rm: bool) -> Any:
    values = as_vector(column)
    if is_factor(column) or values.dtype.kind not in "if" or typeof(values) == "logical":
        raise RError("'x' must be numeric")
    numbers = np.asarray(values, float)
    sums = np.bincount(groups, np.where(np.isnan(numbers), 0, numbers) if na_rm else numbers, count)
    if typeof(values) == "double":
        return sums
    return labelled(np.where(np.abs(sums) <= MAX_INTEGER, sums, NA), storage="integer")


@public("bits")
def rowsum(x: Any, group: VectorLike, reorder: bool = True, na_rm: bool = False) -> Value:
    """The column sums of each group of rows, sorted by group or in order of appearance."""
    matrix = x if is_frame(x) else two_dimensional(x)
    grouping = coded(group)
    if len(grouping.codes) != len(matrix):
        raise RError("incorrect length for 'group'")
    if (grouping.codes < 0).any():
        warn("missing values for 'group'")
    levels = np.append(grouping.levels, np.array([NA], object))
    used, firsts, groups = np.unique(grouping.codes % len(levels), True, True)
    if not reorder:
        order = firsts.argsort()
        used, groups = used[order], order.argsort()[groups]
    if is_frame(x):
        columns, names = parts(x)
        sums = [_group_sums(column, groups, len(used), na_rm) for column in columns]
        return frame_of_values(names or [], sums, text_index(levels[used]))
    sums = [_group_sums(column, groups, len(used), na_rm) for column in matrix.T]
    storage = next(filter(None, map(storage_of, sums)), None)
    return result(
        labelled(np.array(sums).T, (levels[used], dimnames_of(matrix)[1]), storage=storage)
    )
