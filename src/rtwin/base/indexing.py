"""R's ``[``, ``[[`` and ``$``."""

from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.dispatch import frame_method
from rtwin.base.durations import duration, units_of
from rtwin.base.elements import (
    DICT_TYPES,
    categorical,
    fresh,
    is_function,
    is_listlike,
    parts,
    rearranged,
    take,
    take_vector,
)
from rtwin.base.matrices import without_single_axes
from rtwin.base.positions import (
    ALL,
    are_within,
    axis_positions,
    cell_positions,
    is_all,
    one_position,
    positions,
    single_position,
)
from rtwin.core.arrays import (
    Array,
    Integers,
    RArray,
    dimnames_of,
    labelled,
    named,
    names_of,
    storage_of,
)
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import ListArray, RList
from rtwin.core.missing import NA
from rtwin.core.results import RResult
from rtwin.core.time_series import ending_with, is_series
from rtwin.core.vectors import (
    DOUBLE,
    INTEGER,
    LOGICAL,
    NUMBER_TYPES,
    ONE,
    REAL_TYPES,
    Value,
    as_array,
    as_vector,
    is_factor,
    is_frame,
    result,
    with_na,
)

_READ_AS_ITEM = frozenset("fbO")


def _from_plain_vector(x: Array, i: Any) -> Value:
    """The common selections from a vector without attributes; None for any other."""
    if type(i) is ndarray and i.dtype is LOGICAL:
        return result(x[i]) if i.shape == x.shape else None
    if type(i) is range and i.step == 1 and 1 <= i.start < i.stop <= len(x) + 1:
        return result(x[i.start - 1 : i.stop - 1].copy())
    if type(i) in REAL_TYPES and -len(x) <= i <= -1:
        return result(_without(x, int(-i)))
    chosen = _several_within(i, len(x))
    return None if chosen is None else x[chosen]


def _without(x: Array, place: int) -> Array:
    """A copy that lacks one element or row, counted from 1."""
    return x[1:].copy("K") if place == 1 else np.concatenate((x[: place - 1], x[place:]))


def _several_within(index: Any, extent: int) -> Integers | None:
    """The positions for several numbers from 1 to ``extent``; None for any other index."""
    if type(index) in (list, tuple) and NUMBER_TYPES.issuperset(map(type, index)):
        index = np.array(index, DOUBLE)
    elif type(index) is range and len(index) <= extent:
        index = as_array(index)
    if type(index) is ndarray and index.size > 1 and are_within(index, extent):
        return index.astype(INTEGER, copy=False) - ONE
    return None


def _from_matrix(x: Array, i: Any, j: Any) -> Value:
    """One cell, or whole rows or columns, of a matrix; None for any other selection."""
    if type(x) is ndarray and j is ALL and type(i) in REAL_TYPES and x.shape[1] > 1:
        if 1 <= i <= len(x):
            return x[int(i) - 1].copy()
        if -len(x) <= i <= -1 and len(x) > 2:
            return _without(x, int(-i))
    if type(x) is ndarray and (i is ALL) != (j is ALL):
        axis = int(i is ALL)
        chosen = _several_within(j if axis else i, x.shape[axis])
        if chosen is not None and x.shape[1 - axis] > 1:
            return x[:, chosen] if axis else x[chosen]
    rows, columns = dimnames_of(x)
    row, column = single_position(i, x.shape[0], rows), single_position(j, x.shape[1], columns)
    if row is not None and column is not None:
        if (rows is None) != (columns is None):
            return None
        return x.item(row, column) if x.dtype.kind in _READ_AS_ITEM else np.asarray(x)[row, column]
    if row is not None and j is ALL and x.shape[1] > 1:
        line, names = np.asarray(x)[row].copy(), columns
    elif column is not None and i is ALL and x.shape[0] > 1:
        line, names = np.asarray(x)[:, column].copy(), rows
    else:
        return None
    return line if names is None else named(line, names)


def _quickly(x: Array, indices: tuple[Any, ...]) -> Value:
    if len(indices) != x.ndim or x.ndim > 2 or is_series(x):
        return None
    if x.ndim == 2:
        return _from_matrix(x, *indices)
    names = names_of(x)
    position = single_position(indices[0], len(x), names)
    if position is None or names is None:
        return None
    cell = np.asarray(x)[position : position + 1].copy().view(RArray)
    cell.dimnames = (names[position : position + 1],)
    return cell


@public("bits", "[")
def at(x: Any, *indices: Any, drop: bool | None = None) -> Value:
    """R's ``x[i]``, ``m[i, j]`` and ``d[rows, columns]``. Write `ALL` for an empty index.

    An index holds positions from 1, negative positions to leave out, logicals or names. In a
    vector, NA or a position past the end gives NA. ``drop=False`` keeps dimensions of extent 1.
    """
    if type(x) is ndarray and len(indices) == x.ndim == 1:
        (i,) = indices
        if type(i) in REAL_TYPES and 1 <= i <= len(x):
            return x.item(int(i) - 1) if x.dtype.kind in _READ_AS_ITEM else x[int(i) - 1]
        if (found := _from_plain_vector(x, i)) is not None:
            return found
    elif type(x) is ndarray and len(indices) == x.ndim == 2 and drop is None:
        (i, j), (rows, columns) = indices, x.shape
        is_cell = type(i) in REAL_TYPES and type(j) in REAL_TYPES
        if is_cell and x.dtype is DOUBLE and 1 <= i <= rows and 1 <= j <= columns:
            return x.item(int(i) - 1, int(j) - 1)
    elif type(x) is float and len(indices) == 1 and type(i := indices[0]) is int and abs(i) == 1:
        return x if i == 1 else np.empty(0)
    return _from_any(x, indices, drop)


def _from_any(x: Any, indices: tuple[Any, ...], drop: bool | None) -> Value:
    if isinstance(x, ndarray):
        if drop is None and not storage_of(x) and (found := _quickly(x, indices)) is not None:
            return found
    elif x is None:
        return None
    else:
        if is_frame(x):
            return frame_method("at")(x, *indices, drop=drop)
        if is_function(x):
            raise RError("object of type 'closure' is not subsettable")
        if is_listlike(x) or is_factor(x):
            return _from_list_or_factor(x, indices or (ALL,), drop)
    values = as_array(x)
    if not indices or (len(indices) == 1 and is_all(indices[0])):
        return fresh(values)
    if len(indices) == 1:
        part = _from_vector(values, indices[0], drop is not False)
        return duration(part, units) if (units := units_of(values)) else result(part)
    block = _block(values, indices)
    block = block if drop is False else without_single_axes(block)
    return result(ending_with(values, block) if is_all(indices[0]) else block)


def _within(chosen: Integers, extent: int) -> tuple[Integers, bool]:
    """Positions with -1 for those past the end, and whether there is any -1."""
    if len(chosen) == 0 or (chosen[chosen.argmin()] >= 0 and chosen[chosen.argmax()] < extent):
        return chosen, False
    return np.where(chosen < extent, chosen, -1), True


def _from_list_or_factor(x: Any, indices: tuple[Any, ...], drop: bool | None) -> Value:
    if isinstance(x, ListArray) and len(indices) > 1:
        return rearranged(at, x, *indices, drop=drop)
    if len(indices) != 1:
        raise RError("incorrect number of dimensions")
    if isinstance(x, ListArray) and is_all(indices[0]):
        return fresh(x)
    items, names = (x, None) if is_factor(x) else parts(x)
    chosen, gaps = _within(positions(indices[0], len(items), names)[0], len(items))
    part = take(x, chosen, gaps=gaps)
    return part.remove_unused_categories() if drop and is_factor(x) else part


def _from_vector(values: Array, index: Any, drop: bool) -> Array:
    chosen = cell_positions(values, index)
    if chosen is None:
        chosen = positions(index, values.size, names_of(values))[0]
    chosen, gaps = _within(chosen, values.size)
    if values.ndim > 1 and not gaps and not values.flags.f_contiguous:
        cells = np.asarray(values)[np.unravel_index(chosen, values.shape, "F")]
        return labelled(cells, storage=storage_of(values))
    part = take_vector(as_vector(values), chosen, gaps=gaps)
    is_table = isinstance(values, RArray) and values.ndim == 1 and values.r_class == "table"
    if is_table and (len(part) > 1 or not drop):
        titles = getattr(values, "axis_names", None)
        labels, storage = dimnames_of(part), storage_of(part)
        return labelled(part, labels, axis_names=titles, r_class="table", storage=storage)
    return part


def _block(values: Array, indices: tuple[Any, ...]) -> Array:
    """The cells where these indices cross."""
    by_axis = axis_positions(values, indices)
    cells, gaps = np.asarray(values), [(chosen < 0) for chosen in by_axis]
    # Taking the narrowest selection first copies the least.
    chosen_axes = [axis for axis, index in enumerate(indices) if index is not ALL]
    for axis in sorted(chosen_axes, key=lambda a: len(by_axis[a]) / (cells.shape[a] or 1)):
        cells = cells[(ALL,) * axis + (by_axis[axis],)]
    cells = cells if chosen_axes else cells.copy("K")
    block = labelled(cells, storage=storage_of(values))
    if any(map(np.count_nonzero, gaps)):
        block = with_na(block, np.any(np.meshgrid(*gaps, indexing="ij"), axis=0))
    if not isinstance(values, RArray):
        return block
    labels = [
        None if names is None or not len(chosen) else np.where(gap, NA, names[chosen])
        for names, chosen, gap in zip(dimnames_of(values), by_axis, gaps, strict=True)
    ]
    r_class = "table" if values.r_class == "table" else None
    return labelled(
        block, labels, axis_names=values.axis_names, r_class=r_class, storage=storage_of(block)
    )


def _item(x: Any, index: Any, exact: bool) -> Value:
    if is_frame(x):
        from rtwin.core.pandas_values import column_names, frame_column

        items, names = range(x.shape[1]), column_names(x)
    else:
        items, names = parts(x)  # type: ignore[assignment]
    position = one_position(index, len(items), names)
    if isinstance(position, str):
        starting = [] if exact else [i for i, n in enumerate(names or ()) if n.startswith(position)]
        position = starting[0] if len(starting) == 1 else None
    if position is None:
        return None
    if position >= len(items):
        raise RError(f"subscript out of bounds: {position + 1} is past {len(items)}")
    return fresh(frame_column(x, position)) if is_frame(x) else items[position]


@public("bits", "[[")
def element(x: Any, *indices: Any, exact: bool = True) -> Value:
    """R's ``x[[i]]``: one item of a list, column of a data frame, or element without its name.

    An item of a list is not copied. A name that a list lacks gives None.
    """
    if len(indices) == 1:
        (index,) = indices
        if type(x) in DICT_TYPES and type(index) is str and index in x:
            return x[index]
        if type(x) is RList and type(index) in REAL_TYPES and 1 <= index <= len(x):
            return x[int(index) - 1]
        if isinstance(x, ndarray):
            position = single_position(index, len(x), names_of(x)) if x.ndim == 1 else None
            if position is not None and x.dtype is DOUBLE and not storage_of(x):
                return x.item(position)
        elif is_listlike(x):
            path = [index] if np.size(index) <= 1 else list(as_vector(index))
            item = _item(x, path[0], exact)
            return element(item, path[1:], exact=exact) if path[1:] else item
    if x is None:
        return None
    if is_frame(x) and len(indices) == 2:
        return frame_method("at")(x, *indices, drop=True)
    if isinstance(x, ListArray):
        return x[_one_cell(x.layout, indices)]
    if is_function(x) or is_listlike(x):
        raise RError("incorrect number of subscripts, or an object that is not subsettable")
    return _one_cell(x, indices)


def _one_cell(x: Any, indices: tuple[Any, ...]) -> Value:
    values = as_vector(x) if len(indices) == 1 else as_array(x)
    if len(indices) != values.ndim:
        raise RError("incorrect number of subscripts")
    cell = list(map(one_position, indices, values.shape, dimnames_of(values)))
    if None in cell:
        return NA
    if not all(isinstance(p, int) and p < n for p, n in zip(cell, values.shape, strict=True)):
        raise RError("subscript out of bounds")
    where: Any = tuple(np.array([position]) for position in cell)
    if is_factor(x):
        return categorical(x).take(where[0])
    return result(labelled(np.asarray(values)[where], storage=storage_of(values)))


@public("bits", "$")
def field(x: Any, name: str) -> Value:
    """R's ``x$name``, which also takes the start of just one name; None if there is none."""
    if type(x) in DICT_TYPES and name in x:
        return x[name]
    if x is None:
        return None
    if isinstance(x, Exception) and name and "message".startswith(name):
        return str(x)
    if not is_listlike(x):
        raise RError("$ operator is invalid for atomic vectors")
    if isinstance(x, RResult):
        # Some fields are costly to build, so find the name first.
        starting = [own for own in x.field_names if own.startswith(name)]
        if name in starting or len(starting) == 1:
            return x[name if name in starting else starting[0]]
    return _item(x, name, exact=is_frame(x) and x.attrs.get("r_class") == "tibble")
