"""R's ``[<-``, ``[[<-`` and ``$<-``, which return the changed value."""

import math
import weakref
from collections.abc import Container, Sequence
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.attributes import shape_of
from rtwin.base.dispatch import frame_method
from rtwin.base.elements import (
    DICT_TYPES,
    arranged,
    categorical,
    factor_codes,
    fresh,
    is_function,
    is_listlike,
    layout_of,
    level_strings,
    new_list,
    parts,
    reshaped,
)
from rtwin.base.matching import find
from rtwin.base.positions import (
    ALL,
    are_within,
    axis_positions,
    cell_positions,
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
    names_of,
    storage_of,
    under_names,
)
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.lists import ListArray, RList
from rtwin.core.missing import NA, has_nan, is_na_scalar, missing
from rtwin.core.results import RResult
from rtwin.core.vectors import (
    DOUBLE,
    NUMBER_TYPES,
    REAL_TYPES,
    TRUTH_TYPES,
    TYPE_ORDER,
    Value,
    as_array,
    as_count,
    as_vector,
    coerce,
    is_factor,
    is_frame,
    recycled,
    result,
    typeof,
)

_MISFIT = "number of items to replace is not a multiple of replacement length"
_REALS = REAL_TYPES | TRUTH_TYPES
_SCALAR_KINDS = {bool: "logical", np.bool_: "logical", np.int64: "integer"}
# For each kind of array, the scalars that go into it without changing its type.
_FITTING: dict[Any, Container[type]] = {
    DOUBLE: _REALS,
    np.dtype(np.int64): {np.int64, bool, np.bool_},
    np.dtype(np.bool_): {bool, np.bool_},
    np.dtype(object): {str},
}


class _Room(ndarray[Any, Any]):
    """Memory that goes on past the end of the one vector that lives in it."""

    tenant: weakref.ref[Array]


def _lengthened(x: Array) -> Array:
    """A vector one longer. Room doubles when it runs out, so that a loop that appends is linear."""
    size, room = len(x), getattr(x.base, "base", None)
    if not (type(room) is _Room and room.tenant() is x and len(room) > size):
        room = _Room(2 * size + 1, x.dtype)
        room[:size] = x
    longer = room.view(ndarray)[: size + 1]
    room.tenant = weakref.ref(longer)
    return longer


def _one_index_in_place(x: Array, i: Any, value: Any) -> Array | None:
    is_scalar = type(value) in _FITTING.get(x.dtype, ())
    if type(i) is range:
        i = np.arange(i.start, i.stop, i.step)
    if type(i) is ndarray:
        if is_scalar and i.dtype.kind == "b" and i.shape == x.shape:
            np.asarray(x)[i] = value
            return x
        if x.ndim == 1 and (is_scalar or _fits(value, x, i.shape)) and are_within(i, len(x)):
            np.asarray(x)[i.astype(np.int64, copy=False) - 1] = value
            return x
    elif is_scalar and x.ndim == 1:
        position = single_position(i, len(x), names_of(x))
        if position is None and type(x) is ndarray and type(i) in REAL_TYPES and i == len(x) + 1:
            x, position = _lengthened(x), len(x)
        if position is not None:
            np.asarray(x)[position] = value
            return x
    return None


def _fits(value: Any, x: Array, shape: tuple[int, ...]) -> bool:
    is_alike = isinstance(value, ndarray) and value.dtype is x.dtype and not storage_of(value)
    return is_alike and value.shape == shape and (x.dtype.kind != "O" or as_array(value) is value)


def _in_place(x: Array, indices: tuple[Any, ...], value: Any) -> Array | None:
    """The common assignments that keep the type; None for any other."""
    if len(indices) == 1:
        return _one_index_in_place(x, indices[0], value)
    if len(indices) != x.ndim:
        return None
    cell = [
        i if i is ALL else single_position(i, extent, names)
        for i, extent, names in zip(indices, x.shape, dimnames_of(x), strict=True)
    ]
    if None in cell:
        return None
    if type(value) not in _FITTING.get(x.dtype, ()):
        span = tuple([extent for i, extent in zip(indices, x.shape, strict=True) if i is ALL])
        if not (span and _fits(value, x, span)):
            return None
    where: Any = tuple(cell)
    np.asarray(x)[where] = value
    return x


def _among_na(x: RArray, indices: tuple[Any, ...], value: Any) -> Array | None:
    """`_in_place` for integers or logicals with NA, such as ``rep(NA, n)`` while it is filled."""
    if type(value) in _REALS:
        kind = "logical" if is_na_scalar(value) else _SCALAR_KINDS.get(type(value), "double")
    elif isinstance(value, ndarray) and value.dtype.kind in "bif" and value.size > 1:
        kind, value = typeof(value), np.asarray(value, DOUBLE)
    else:
        return None
    if _in_place(x, indices, value) is None:
        return None
    storage = None if kind == "double" else "integer" if kind == "integer" else x.storage
    if storage and (math.isnan(x.item(-1)) or math.isnan(x.item(0))):
        x.storage = storage
        return x
    return labelled(
        x,
        x.dimnames,
        axis_names=x.axis_names,
        r_class=x.r_class,
        storage=storage,
        attributes=x.attributes,
    )


def _set_cell(x: Array, indices: tuple[Any, ...], value: float) -> bool:
    """Whether the indices are those of one cell of a plain vector or matrix, which is then set."""
    if len(indices) == 1:
        (i,) = indices
        if type(i) is int and x.ndim == 1 and 1 <= i <= len(x) > 1:
            x[i - 1] = value
            return True
    elif len(indices) == x.ndim == 2:
        (i, j), (rows, columns) = indices, x.shape
        if type(i) is type(j) is int and 1 <= i <= rows and 1 <= j <= columns:
            x[i - 1, j - 1] = value
            return True
    return False


@public("bits", "[<-")
def assign_at(x: Any, *indices: Any, value: Any, in_place: bool = False) -> Value:
    """R's ``x[i] <- value``, as ``x = r.assign_at(x, i, value=value)``; indices are `at`'s.

    The result has the wider of the two types, and a vector grows as needed. It is a copy, unless
    ``in_place`` promises that nothing else refers to ``x``: that keeps a loop over it linear.
    """
    if type(value) is RArray and isinstance(x, ndarray) and value.shape == (1,):
        bare = under_names(value)
        value = value if bare is None or has_nan(bare) else result(bare)
    is_ready = in_place and type(x) is ndarray and type(value) in NUMBER_TYPES
    if is_ready and x.dtype is DOUBLE and x.flags.writeable and _set_cell(x, indices, value):
        return x
    if type(x) is RArray and x.storage:
        x, in_place = x if in_place and x.flags.writeable else x.copy("K"), True
        if (changed := _among_na(x, indices, value)) is not None:
            return result(changed)
    elif type(x) is ndarray or type(x) is RArray:
        if x.size > 1 and (x.dtype is DOUBLE or type(value) is not float):
            x = x if in_place and x.flags.writeable else x.copy("K")
            if (changed := _in_place(x, indices, value)) is not None:
                return changed
            in_place = True
    elif is_frame(x):
        return frame_method("assign_at")(x, *indices, value=value)
    indices = indices or (ALL,)
    if is_function(x):
        raise RError("object of type 'closure' is not subsettable")
    if is_factor(x):
        return _into_factor(categorical(x), indices, value)
    if is_listlike(x) or is_listlike(value):
        return _into_list(x, indices, value)
    if x is None and np.size(value if value is not None else ()) == 0:
        return None
    return result(_into_array(as_array(x), indices, value, in_place, is_bare_na=is_na_scalar(x)))


def _fitted(chosen: Integers, count: int) -> Integers:
    """The positions without NA, once it is checked that ``count`` values can fill them."""
    if len(chosen) and count == 0:
        raise RError("replacement has length zero")
    if len(chosen) and chosen.min() < 0:
        if count > 1:
            raise RError("NAs are not allowed in subscripted assignments")
        return chosen[chosen >= 0]
    return chosen


def _in_common_type(x: Array, value: Any, is_bare_na: bool) -> tuple[Array, Array, str]:
    new = as_vector(factor_codes(value) if is_factor(value) else value)
    if x.dtype.kind == "M":
        days = np.full(len(new), "NaT") if missing(new).all() else np.asarray(new)
        return np.asarray(x), days.astype(x.dtype), "double"
    kinds = [
        "logical" if is_bare_na else typeof(x),
        "logical" if is_na_scalar(value) else typeof(new),
    ]
    kind: Any = max(kinds, key=TYPE_ORDER.index)
    old, new = np.asarray(coerce(x, kind)), np.asarray(coerce(new, kind))
    return old.astype(np.result_type(old, new), copy=False), new, kind


def _into_array(
    x: Array, indices: tuple[Any, ...], value: Any, in_place: bool, *, is_bare_na: bool
) -> Array:
    cells, new, kind = _in_common_type(x, value, is_bare_na)
    cells = cells if in_place and cells.flags.writeable else cells.copy("K")
    labels, titles = getattr(x, "dimnames", None), getattr(x, "axis_names", None)
    r_class = getattr(x, "r_class", None)
    if len(indices) > 1:
        by_axis = axis_positions(x, indices)
        if all(map(len, by_axis)):
            by_axis = [_fitted(chosen, len(new)) for chosen in by_axis]
        shape = [len(chosen) for chosen in by_axis]
        if size := int(np.prod(shape)):
            if size % len(new):
                raise RError(_MISFIT)
            cells[np.ix_(*by_axis)] = new if len(new) == 1 else reshaped(recycled(new, size), shape)
    else:
        chosen, added = cell_positions(x, indices[0]), list[Any]()
        if chosen is None:
            chosen, added = positions(indices[0], x.size, names_of(x), grow=True)
        size = _grown_size(indices[0], chosen, x.size)
        if size > x.size:
            cells = _padded(cells.ravel("F"), size)
            labels, titles, r_class = (_grown_names(names_of(x), x.size, added, size),), None, None
        chosen = _fitted(chosen, len(new))
        if len(chosen) and len(chosen) % len(new):
            warn(_MISFIT)
        where = chosen if cells.ndim == 1 else np.unravel_index(chosen, cells.shape, "F")
        cells[where] = new if len(new) == 1 else recycled(new, len(chosen))
    storage = kind if cells.dtype.kind == "f" and kind != "double" else None
    attributes = getattr(x, "attributes", None)
    return labelled(
        cells, labels, axis_names=titles, r_class=r_class, storage=storage, attributes=attributes
    )


def _grown_size(index: Any, chosen: Integers, size: int) -> int:
    if isinstance(index, (ndarray, list, tuple)) and typeof(as_array(index)) == "logical":
        size = max(size, np.size(index))
    return as_count(max(size, int(chosen.max(initial=-1)) + 1), "subscript")


def _padded(cells: Array, size: int) -> Array:
    filler = np.array(["NaT"], cells.dtype) if cells.dtype.kind == "M" else np.array([NA])
    return np.concatenate((cells, filler.repeat(size - len(cells))))


def _grown_names(names: Any, old_size: int, added: Sequence[Any], size: int) -> list[Any] | None:
    if names is None and not added:
        return None
    labels = [*([""] * old_size if names is None else names), *added]
    return labels + [""] * (size - len(labels))


def _into_factor(factor: Any, indices: tuple[Any, ...], value: Any) -> Any:
    new = as_vector(value)
    codes = find(new, level_strings(factor))
    if ((codes < 0) & ~missing(new)).any():
        warn("invalid factor level, NA generated")
    changed = _into_array(factor.codes.astype(DOUBLE), indices, codes, True, is_bare_na=False)
    return type(factor).from_codes(np.nan_to_num(changed, nan=-1).astype(int), dtype=factor.dtype)


def _rebuilt(x: Any, items: list[Any], names: Sequence[Any] | None) -> Value:
    if isinstance(x, RResult):
        raise RError("changing a field of a result is not implemented; use as_list first")
    return new_list(items, names)


def _into_list(x: Any, indices: tuple[Any, ...], value: Any) -> Value:
    if len(shape_of(x) or ()) > 1 and value is not None:
        old, new = parts(x)[0], parts(value)[0]
        sources = np.arange(len(old), len(old) + len(new))
        return arranged([*old, *new], assign_at(layout_of(x), *indices, value=sources))
    if len(indices) != 1:
        raise RError("incorrect number of subscripts")
    old, names = parts(x)
    chosen, added = positions(indices[0], len(old), names, grow=True)
    size = _grown_size(indices[0], chosen, len(old))
    items, labels = [*old, *[None] * (size - len(old))], _grown_names(names, len(old), added, size)
    if value is None:
        kept = np.setdiff1d(np.arange(size), chosen).tolist()
        return _rebuilt(x, [items[i] for i in kept], labels and [labels[i] for i in kept])
    new = parts(value)[0]
    chosen = _fitted(chosen, len(new))
    if len(chosen) and len(chosen) % len(new):
        warn(_MISFIT)
    for turn, position in enumerate(chosen.tolist()):
        items[position] = new[turn % len(new)]
    return _rebuilt(x, items, labels)


@public("bits", "[[<-")
def assign_element(x: Any, *indices: Any, value: Any, in_place: bool = False) -> Value:
    """R's ``x[[i]] <- value``: one item of a list, or one column. None removes it.

    ``in_place`` is as in `assign_at`, and concerns the list alone, not its items.
    """
    index = indices[0] if len(indices) == 1 else None
    if value is not None:
        if type(x) in DICT_TYPES and type(index) is str and index:
            x = x if in_place else type(x)(x)
            x[index] = fresh(value)
            return x
        is_growable = in_place and type(x) is RList and not x.names
        if is_growable and type(index) in REAL_TYPES and 1 <= index <= len(x) + 1:  # type: ignore[operator]
            position = int(index)  # type: ignore[arg-type]
            x[position - 1 : position] = [fresh(value)]
            return x
    if is_frame(x):
        return frame_method("assign_element")(x, *indices, value=value)
    if isinstance(x, ListArray) and index is None and all(np.size(i) == 1 for i in indices):
        return _into_list(x, indices, RList([fresh(value)]))
    if x is None or is_listlike(x) or is_listlike(value) or is_function(value):
        if index is None:
            raise RError("[[ ]] improper number of subscripts")
        return _with_item(x, index, value)
    if value is None or np.size(value) != 1:
        amount = "more elements supplied than there are to replace"
        raise RError(
            amount if value is not None and np.size(value) else "replacement has length zero"
        )
    if any(i is ALL or np.size(i) != 1 for i in indices):
        raise RError("attempt to select more than one element")
    return assign_at(x, *indices, value=value, in_place=in_place)


def _with_item(x: Any, index: Any, value: Any) -> Value:
    items, names = parts(x)
    position = one_position(index, len(items), names)
    if position is None:
        raise RError("[[ ]] with missing subscript")
    if value is None and (isinstance(position, str) or position >= len(items)):
        return fresh(x)
    target = position if isinstance(position, str) else position + 1
    return _into_list(x, (target,), None if value is None else RList([fresh(value)]))


@public("bits", "$<-")
def assign_field(x: Any, name: str, *, value: Any, in_place: bool = False) -> Value:
    """R's ``x$name <- value``, on a list or a data frame. None removes the item."""
    if x is not None and not is_listlike(x):
        if np.size(x):
            warn("Coercing LHS to a list")
        x = new_list(*parts(x))
    return assign_element(x, name, value=value, in_place=in_place)
