"""What R's elementwise operations share: recycling, and the attributes of the result."""

import math
from collections.abc import Callable
from typing import Any

from numpy import ndarray

from rtwin.base.attributes import shape_of
from rtwin.base.durations import on_one_scale
from rtwin.base.elements import parts, reshaped
from rtwin.core.arrays import Array, RArray, labelled, storage_of, under_names, with_attributes_of
from rtwin.core.conditions import RError, warn
from rtwin.core.time_series import is_series, on_one_period
from rtwin.core.vectors import (
    DOUBLE,
    NUMBER_TYPES,
    REAL_TYPES,
    Value,
    VectorLike,
    as_array,
    as_vector,
    is_frame,
    is_plain,
    recycled,
    result,
)


def all_are_doubles(values: tuple[Any, ...], shape: tuple[int, ...]) -> bool:
    """Whether each value is one number or a plain array of doubles of this shape."""
    for value in values:
        is_array = type(value) is ndarray and value.dtype is DOUBLE and value.shape == shape
        if not (is_array or type(value) in NUMBER_TYPES):
            return False
    return True


def are_plain(x: Any, y: Any) -> bool:
    """Whether NumPy pairs them as R does: plain arrays of one shape, or one and a number."""
    if not is_plain(x):
        return type(x) in REAL_TYPES and is_plain(y)
    if type(y) is ndarray:
        return x.shape == y.shape and (y.dtype is x.dtype or is_plain(y))
    return type(y) in REAL_TYPES


def named_pair(x: Any, y: Any) -> tuple[Array, Any, Any] | None:
    """Where only names keep NumPy from pairing two values as R does: who names, and both bare."""
    left, right = under_names(x), under_names(y)
    if left is None and right is None:
        return None
    source = y if left is None else x
    if left is not None and right is not None and x.r_class != y.r_class:
        return None
    left, right = x if left is None else left, y if right is None else right
    for bare in (left, right):
        is_array = type(bare) is ndarray and bare.dtype.kind in "bif"
        if not (bare.shape == source.shape if is_array else type(bare) in REAL_TYPES):
            return None
    return source, left, right


def elementwise(
    operation: Callable[[Array, Array], Array], x: VectorLike, y: VectorLike, *, keep_class: bool
) -> Value:
    """Apply an operation to two arrays of one shape, or to an array and a single value."""
    left, right = as_array(x), as_array(y)
    if type(left) is type(right) is ndarray and (
        left.shape == right.shape or left.shape == (1,) or right.shape == (1,)
    ):
        return result(operation(left, right))
    left, right = on_one_scale(*on_one_period(left, right))
    shaped = [values for values in (left, right) if shape_of(values)]
    if len(shaped) == 2 and left.shape != right.shape:
        raise RError("non-conformable arrays")
    size = max(left.size, right.size) if left.size and right.size else 0
    if size and (size % left.size or size % right.size):
        warn("longer object length is not a multiple of shorter object length")
    shape = (size,)
    if shaped and shaped[0].size == size:
        shape = shaped[0].shape
    elif shaped and size:
        if shaped[0].size > 1 or not keep_class:
            raise RError(
                f"dims [product {shaped[0].size}] do not match the length of object [{size}]"
            )
        warn("Recycling array of length 1 in array-vector arithmetic is deprecated.")
    values = operation(_spread(left, shape), _spread(right, shape))
    return result(
        _with_attributes(values, [v for v in (left, right) if v.shape == shape], keep_class)
    )


def _spread(values: Array, shape: tuple[int, ...]) -> Array:
    if values.shape == shape:
        return labelled(values, storage=storage_of(values))
    if values.size == 1:
        return reshaped(values, (1,))
    return reshaped(recycled(as_vector(values), math.prod(shape)), shape)


def _with_attributes(values: Array, sources: list[Array], keep_class: bool) -> Array:
    marked = [source for source in sources if isinstance(source, RArray)]
    if not marked:
        return values
    shaped = list(filter(shape_of, marked))  # A one-way table's names win over a vector's.
    named = next((source for source in shaped + marked if source.dimnames), marked[0])
    classed = next((source for source in marked if source.r_class or source.attributes), named)
    keep_class = keep_class or is_series(classed)
    return labelled(
        values,
        named.dimnames,
        axis_names=named.axis_names,
        r_class=classed.r_class if keep_class else None,
        storage=storage_of(values),
        attributes=classed.attributes if keep_class else None,
    )


def frame_like(frame: Any, columns: list[Any]) -> Any:
    """A data frame with the rows and column names of ``frame``, and these columns."""
    import pandas as pd

    from rtwin.core.pandas_values import as_column

    cells = {position: as_column(as_vector(column)) for position, column in enumerate(columns)}
    return pd.DataFrame(cells, index=frame.index).set_axis(frame.columns, axis=1)


def by_column(operation: Callable[[Any, Any], Any], x: Any, y: Any) -> list[Any]:
    """An operation on each column of a data frame and its share of the other operand."""
    frame = x if is_frame(x) else y
    if is_frame(x) and is_frame(y) and x.shape != y.shape:
        raise RError("this operation is only defined for equally-sized data frames")

    def columns(operand: Any) -> Any:
        if is_frame(operand):
            return parts(operand)[0]
        cells = reshaped(recycled(as_vector(operand), frame.size), frame.shape)
        return [cells[:, j] for j in range(frame.shape[1])]

    return list(map(operation, columns(x), columns(y)))


def mapped(operation: Callable[[Array], Array], x: VectorLike, *, keep_class: bool = True) -> Value:
    """Apply an operation to the elements of one value, which keeps its attributes."""
    if is_frame(x):
        return frame_like(x, [mapped(operation, column) for column in parts(x)[0]])
    values = as_array(x)
    return result(with_attributes_of(values, operation(values), keep_class=keep_class))
