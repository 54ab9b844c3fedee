"""Choosing rows and computing columns: ``subset``, ``with``, ``transform`` and missing values."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.base.elements import fresh, is_function, parts, take
from rtwin.core.arrays import Array, dimnames_of, labelled, storage_of
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import is_list
from rtwin.core.missing import missing
from rtwin.core.vectors import (
    Value,
    VectorLike,
    as_array,
    as_vector,
    is_factor,
    is_frame,
    recycled,
    result,
    typeof,
)


class Fields(dict[str, Any]):
    """A dict whose entries can be read as attributes, as the columns of a frame can."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"object '{name}' not found")
        return self[name]


def _computed(expression: Any, data: Any) -> Any:
    if not is_function(expression):
        return expression
    return expression(Fields(data) if isinstance(data, dict) else data)


def _chosen(condition: VectorLike, length: int) -> Array:
    """The positions at which a condition is true, and not NA."""
    truth = as_vector(condition)
    if typeof(truth) != "logical" and not missing(truth).all():
        raise RError("'subset' must be logical: pass a condition, or a function that returns one")
    if len(truth) > length and len(truth) > 1:
        raise RError(f"'subset' has {len(truth)} values for {length} rows")
    fitted = np.asarray(truth if len(truth) == length else recycled(truth, length))
    return (fitted if fitted.dtype.kind == "b" else fitted == 1).nonzero()[0]


@public("bits")
def subset(x: Any, subset: Any = None, select: Any = None, drop: bool = False) -> Value:
    """The rows, or elements, for which a condition is true; NA counts as false.

    ``subset`` is a logical vector or a function of ``x``: ``subset(d, lambda d: d.age > 18)``.
    ``select`` gives columns by name or position, or is a function of the columns' positions:
    ``select=lambda d: -d.age`` leaves one out.
    """
    condition = _computed(subset, x)
    if not is_frame(x) and (is_list(x) or np.ndim(x) != 2):
        if select is not None:
            raise RError("'select' needs a data frame or a matrix")
        return take(x, _chosen(condition, len(x) if is_list(x) else np.size(x)))
    rows = None if subset is None else _chosen(condition, len(x))
    if select is None and not drop and is_frame(x):
        from rtwin.frames.taking import taken

        return taken(x, rows)
    from rtwin.base.indexing import at

    if is_function(select):
        names = x.columns if is_frame(x) else dimnames_of(x)[1]
        if names is None:
            raise RError("a function as 'select' needs a matrix with column names")
        select = select(Fields((str(name), place) for place, name in enumerate(names, 1)))
    every = slice(None)
    return at(
        x, every if rows is None else rows + 1, every if select is None else select, drop=drop
    )


@public("bits")
def with_(data: Any, expr: Callable[[Any], Any]) -> Any:
    """Call a function of a frame or dict: ``with_(cars, lambda d: r.cor(d.speed, d.dist))``."""
    if not is_function(expr):
        raise RError("'expr' must be a function of the data, such as lambda d: d.x + d.y")
    return _computed(expr, data)


@public("bits")
def transform(_data: Any, /, **columns: Any) -> Value:
    """A frame with columns replaced or added. A callable gets the frame as it was before."""
    from rtwin.frames.assignment import assign_at
    from rtwin.frames.building import data_frame

    frame = _data if is_frame(_data) else data_frame(_data)
    values = {name: _computed(value, frame) for name, value in columns.items()}
    known = set(frame.columns.tolist())
    replaced = {name: value for name, value in values.items() if name in known}
    added = {name: value for name, value in values.items() if name not in known}
    if replaced:
        frame = assign_at(frame, list(replaced), value=replaced)
    return data_frame(frame, added)


def _absent(column: Any) -> Array:
    """For each row, whether it holds NA."""
    if is_factor(column):
        return np.asarray(getattr(column, "array", column).codes < 0)
    gaps = missing(as_array(column))
    return np.asarray(gaps.any(axis=tuple(range(1, gaps.ndim)))) if gaps.ndim > 1 else gaps


def _incomplete(values: tuple[Any, ...]) -> Array:
    masks: list[Array] = []
    for value in values:
        if is_frame(value):
            from rtwin.core.pandas_values import absent_rows

            masks.append(absent_rows(value))
        elif value is not None:
            masks += map(_absent, parts(value)[0] if is_list(value) else [value])
    if len({len(mask) for mask in masks}) != 1:
        raise RError("not all arguments have the same length" if masks else "no input was given")
    return masks[0] if len(masks) == 1 else np.logical_or.reduce(masks)


@public("bits")
def complete_cases(*values: Any) -> Value:
    """For each row of these vectors, matrices and frames, whether it is free of NA."""
    return result(~_incomplete(values))


@public("bits")
def na_omit(object: Any) -> Value:
    """A vector without its NA, or a matrix or frame without the rows that hold one."""
    if is_list(object) or object is None:
        return fresh(object)
    absent = _incomplete((object,))
    kept, omitted = (~absent).nonzero()[0], absent.nonzero()[0]
    if is_frame(object):
        from rtwin.frames.taking import taken

        return taken(object, kept)
    if is_factor(object) or not len(omitted):
        return take(object, kept) if is_factor(object) else fresh(object)
    values = as_array(object)
    rows, *others = dimnames_of(values)
    action = labelled(
        omitted + (1.0 if others else 1), [None if rows is None else rows[omitted]], r_class="omit"
    )
    return labelled(
        np.asarray(values)[kept],
        [None if rows is None else rows[kept], *others],
        storage=storage_of(values),
        attributes={"na.action": action},
    )


@public("bits")
def is_data_frame(x: Any) -> bool:
    """Whether a value is a data frame or a tibble."""
    return is_frame(x)


@public("bits")
def I(x: Any) -> Value:  # noqa: E743
    """A copy of ``x``. R also marks it with the class ``AsIs``, which matters only in a formula."""
    return fresh(x)
