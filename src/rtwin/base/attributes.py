"""Length, names and dimensions. A setter returns a changed copy, as R's ``names<-`` does."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.elements import (
    NA_NAME,
    fresh,
    is_function,
    is_listlike,
    new_list,
    parts,
    rearranged,
    reshaped,
    shaped_as_list,
    strings_of,
    take,
)
from rtwin.core.arrays import (
    Array,
    RArray,
    Strings,
    dimnames_of,
    labelled,
    named,
    names_of,
    storage_of,
    string_array,
    with_attributes_of,
)
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import ListArray, RList, make_list
from rtwin.core.missing import NA
from rtwin.core.vectors import (
    DOUBLE,
    INTEGER,
    SCALAR_TYPES,
    ZERO,
    Value,
    VectorLike,
    as_array,
    as_count,
    as_doubles,
    as_vector,
    coerce,
    is_factor,
    is_frame,
    result,
)


@public("bits")
def length(x: Any) -> np.int64:
    """The number of elements: of cells in a matrix, of columns in a data frame, 1 for a string."""
    if isinstance(x, ndarray):
        return ZERO + x.size
    if type(x) in SCALAR_TYPES or isinstance(x, (np.generic, complex)) or is_function(x):
        return ZERO + 1
    if x is None:
        return np.int64(0)
    if is_frame(x):
        return np.int64(x.shape[1])
    return np.int64(len(x if hasattr(x, "__len__") else parts(x)[0]))


@public("bits")
def lengths(x: Any, use_names: bool = True) -> Value:
    """The length of each item of a list."""
    items, labels = parts(x)
    counts = np.fromiter(map(length, items), INTEGER, len(items))
    if isinstance(x, ndarray) and x.ndim > 1:
        return with_attributes_of(x if use_names else None, counts.reshape(x.shape))
    if isinstance(x, ListArray):
        return shaped_as_list(x if use_names else unname(x), counts)
    return result(labelled(counts, (labels,) if use_names else None))


@public("bits", "length<-")
def set_length(x: Any, value: VectorLike) -> Value:
    """``x`` cut to a length, or padded with NA."""
    count = as_count(value, "value")
    if type(x) is ndarray and x.dtype is DOUBLE and x.ndim == 1:
        cells = np.empty(count)
        cells[: len(x)], cells[len(x) :] = x[:count], NA
        return result(cells)
    positions, size = np.arange(count), length(x)
    resized = take(x, np.where(positions < size, positions, -1), gaps=True)
    old_names = names(x)
    if old_names is None:
        return resized
    return set_names(resized, (strings_of(old_names) + [""] * len(positions))[: len(positions)])


def _as_result(labels: Sequence[Any] | Strings | None) -> Value:
    if labels is None:
        return None
    if len(labels) == 1:
        return labels[0]
    return labels.copy() if type(labels) is ndarray else string_array(labels)


@public("bits")
def names(x: Any) -> Value:
    """The names of a vector or list, or of a data frame's columns; None if there are none."""
    if isinstance(x, ndarray):
        return _as_result(names_of(x))
    if is_frame(x):
        return _as_result([str(name) for name in x.columns])
    if not is_listlike(x):
        return _as_result(names_of(x))
    labels = parts(x)[1]
    return _as_result([NA if name == NA_NAME else name for name in labels or ()] or None)


def relabelled(
    values: Array, dimnames: Sequence[Any] | None, axis_names: Sequence[str] | None = None
) -> Array:
    """A copy of an array with other dimnames, and the rest of its attributes."""
    if type(values) is ndarray:
        return labelled(values.copy("K"), dimnames, axis_names)
    return labelled(
        np.array(values),
        dimnames,
        axis_names=axis_names,
        r_class=getattr(values, "r_class", None),
        storage=storage_of(values),
        attributes=getattr(values, "attributes", None),
    )


def label_strings(value: Any) -> Strings:
    """A copy of a value given as names, which may be a list of single values."""
    if is_listlike(value):
        return string_array([text for item in parts(value)[0] for text in strings_of(item)])
    vector = as_vector(value)
    return np.array(vector) if vector.dtype.kind == "O" else np.asarray(coerce(vector, "character"))


@public("bits", "names<-")
def set_names(x: Any, value: VectorLike) -> Value:
    """A copy of ``x`` with these names, or with none for None: R's ``names(x) <- value``."""
    labels = None if value is None else label_strings(value)
    size = int(length(x))
    if labels is not None and len(labels) != size:
        if len(labels) > size:
            raise RError(
                f"'names' attribute [{len(labels)}] must be the same length as the vector [{size}]"
            )
        labels = string_array([*labels, *[NA] * (size - len(labels))])
    if type(x) is ndarray and x.ndim == 1:
        return result(named(as_array(x).copy(), labels))
    if is_frame(x):
        if labels is None:
            raise RError("a data frame without column names is not implemented")
        return x.set_axis([name if name == name else "NA" for name in labels], axis=1).copy()
    if isinstance(x, ListArray):
        return rearranged(set_names, x, value)
    if is_listlike(x):
        return new_list(parts(x)[0], None if labels is None else labels.tolist())
    if labels is None and (x is None or is_factor(x) or np.ndim(x) > 1):
        return fresh(x)
    if is_factor(x) or np.ndim(x) > 1:
        raise RError("names on a factor or a matrix are not implemented; see set_dimnames")
    values = as_array(x)
    return result(relabelled(values, (labels,), getattr(values, "axis_names", None)))


@public("bits")
def setNames(object: Any = None, nm: VectorLike = None) -> Value:
    """A copy of ``object`` with the names ``nm``. Given only ``nm``, it is named by itself."""
    return set_names(nm if object is None else object, nm)


@public("bits")
def unname(obj: Any) -> Value:
    """A copy without names or dimnames."""
    if isinstance(obj, ListArray):
        return rearranged(unname, obj)
    if isinstance(obj, RArray):
        return result(relabelled(obj, None))
    return set_names(obj, None) if is_listlike(obj) else fresh(obj)


def shape_of(x: Any) -> tuple[int, ...] | None:
    """R's ``dim`` as a tuple. A one-way table has one; another vector has none."""
    if type(x) is ndarray:
        return x.shape if x.ndim > 1 else None
    shape: tuple[int, ...] = getattr(x, "shape", ())
    return shape if len(shape) > 1 or getattr(x, "r_class", None) == "table" else None


@public("bits")
def dim(x: Any) -> Value:
    """The extents of a matrix, array or data frame; None for a vector."""
    shape = shape_of(x)
    return shape and (np.array(shape, INTEGER) if len(shape) > 1 else ZERO + shape[0])


@public("bits")
def nrow(x: Any) -> Any:
    """The number of rows; None for a vector."""
    shape = shape_of(x)
    return shape and ZERO + shape[0]


@public("bits")
def ncol(x: Any) -> Any:
    """The number of columns; None for a vector."""
    shape = shape_of(x)
    return shape and (ZERO + shape[1] if len(shape) > 1 else NA)


@public("bits")
def NROW(x: Any) -> Any:
    """The number of rows, where a vector counts as a column."""
    return nrow(x) if shape_of(x) else length(x)


@public("bits")
def NCOL(x: Any) -> Any:
    """The number of columns, where a vector counts as one."""
    shape = shape_of(x) or ()
    return ZERO + (shape[1] if len(shape) > 1 else int(x is not None))


def as_shape(value: VectorLike, argument: str) -> tuple[int, ...]:
    """Numbers as the extents of an array."""
    extents = as_doubles(value, f"invalid '{argument}' argument").tolist()
    if not extents:
        raise RError(f"'{argument}' cannot be of length 0")
    shape = tuple([as_count(extent, argument) for extent in extents])
    as_count(math.prod(shape), argument)
    return shape


@public("bits", "dim<-")
def set_dim(x: VectorLike, value: VectorLike) -> Value:
    """The elements of ``x`` in another shape, filled by column; a vector for None."""
    if is_frame(x):
        raise RError("setting the dimensions of a data frame is not implemented")
    if is_listlike(x):
        return rearranged(set_dim, x, value)
    values = as_array(x)
    shape = (values.size,) if value is None else as_shape(value, "dim")
    if math.prod(shape) != values.size:
        raise RError(
            f"dims [product {math.prod(shape)}] do not match the length of object [{values.size}]"
        )
    return result(reshaped(values.copy("F"), shape))


def _axis_labels(x: Any) -> Sequence[Any]:
    if isinstance(x, ndarray):
        return dimnames_of(x) if x.ndim > 1 or shape_of(x) else ()
    if is_frame(x):
        from rtwin.core.pandas_values import row_names

        return row_names(x), [str(name) for name in x.columns]
    return dimnames_of(x.layout) if isinstance(x, ListArray) else ()


@public("bits")
def dimnames(x: Any) -> Value:
    """A list with the names along each axis, or None if there are none."""
    labels, titles = _axis_labels(x), getattr(x, "axis_names", None) if not is_frame(x) else None
    if all(axis is None for axis in labels) and not (labels and titles):
        return None
    return make_list(map(_as_result, labels), titles)


@public("bits")
def rownames(x: Any) -> Value:
    """The names of the rows, or None."""
    labels = _axis_labels(x)
    return _as_result(labels[0]) if labels else None


@public("bits")
def colnames(x: Any) -> Value:
    """The names of the columns, or None."""
    if is_frame(x):
        return names(x)
    labels = _axis_labels(x)
    return _as_result(labels[1]) if len(labels) > 1 else None


@public("bits")
def row_names(x: Any) -> Value:
    """The names of the rows, as `rownames`."""
    return rownames(x)


def _checked_axis(value: Any, axis: int, extent: int) -> Strings | None:
    labels = () if value is None else label_strings(value)
    if len(labels) not in (0, extent):
        raise RError(f"length of 'dimnames' [{axis + 1}] not equal to array extent")
    return labels if len(labels) else None  # type: ignore[return-value]


def checked_dimnames(value: Any, shape: Sequence[int]) -> tuple[list[Any] | None, list[str] | None]:
    """A list given as ``dimnames``: the names along each axis, and the names of the axes."""
    if value is None:
        return None, None
    if not isinstance(value, (list, tuple, dict)):
        raise RError("'dimnames' must be a list")
    items, titles = parts(value if isinstance(value, (dict, RList)) else RList(value))
    if len(items) > len(shape):
        raise RError(
            f"length of 'dimnames' [{len(items)}] must match that of 'dims' [{len(shape)}]"
        )
    labels: list[Any] = [None] * len(shape)
    for axis, item in enumerate(items):
        labels[axis] = _checked_axis(item, axis, shape[axis])
    return labels, titles and titles + [""] * (len(shape) - len(titles))


@public("bits", "dimnames<-")
def set_dimnames(x: Any, value: Any) -> Value:
    """A copy with these names along its axes: a list with one item, or None, for each axis."""
    if isinstance(x, ListArray):
        return rearranged(set_dimnames, x, value)
    if not (isinstance(x, ndarray) or is_frame(x)):
        raise RError("'dimnames' applied to non-array")
    labels, titles = checked_dimnames(value, x.shape)
    if is_frame(x):
        rows, columns = labels or (None, None)
        return set_rownames(set_names(x, columns), rows)
    return relabelled(as_array(x), labels, titles)


def _with_axis(x: Any, axis: int, value: VectorLike) -> Value:
    if isinstance(x, ListArray):
        return rearranged(_with_axis, x, axis, value)
    if len(shape_of(x) or ()) <= axis:
        if value is None:
            return fresh(x)
        what, amount = ("colnames", "less than two") if axis else ("rownames", "no")
        raise RError(f"attempt to set '{what}' on an object with {amount} dimensions")
    labels = list(dimnames_of(x))
    labels[axis] = _checked_axis(value, axis, x.shape[axis])
    return relabelled(as_array(x), labels, getattr(x, "axis_names", None))


@public("bits", "colnames<-")
def set_colnames(x: Any, value: VectorLike) -> Value:
    """A copy with these column names: R's ``colnames(x) <- value``."""
    return set_names(x, value) if is_frame(x) else _with_axis(x, 1, value)


@public("bits", "rownames<-")
def set_rownames(x: Any, value: VectorLike) -> Value:
    """A copy with these row names. None numbers a data frame's rows afresh."""
    if not is_frame(x):
        return _with_axis(x, 0, value)
    if value is None:
        return x.reset_index(drop=True).copy()
    labels = label_strings(value).tolist()
    if len(labels) != len(x):
        raise RError("invalid 'row.names' length")
    if not all(isinstance(label, str) for label in labels):
        raise RError("missing values in 'row.names' are not allowed")
    if len(set(labels)) < len(labels):
        raise RError("duplicate 'row.names' are not allowed")
    is_numbered = all(label.isascii() and label.isdigit() and label[0] != "0" for label in labels)
    index = [int(label) - 1 for label in labels] if is_numbered else string_array(labels)
    return x.set_axis(index, axis=0).copy()


@public("bits", "row.names<-")
def set_row_names(x: Any, value: VectorLike) -> Value:
    """A copy with these row names, as `set_rownames`."""
    return set_rownames(x, value)
