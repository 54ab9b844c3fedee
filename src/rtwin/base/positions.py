"""R's indices as positions from 0."""

import operator
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.elements import factor_codes, is_listlike
from rtwin.base.matching import find
from rtwin.core.arrays import Array, Integers, dimnames_of, string_array
from rtwin.core.conditions import RError
from rtwin.core.vectors import (
    MAX_LENGTH,
    REAL_TYPES,
    as_array,
    as_vector,
    is_factor,
    recycled,
    typeof,
)

PUBLIC_CONSTANTS = ("ALL",)

# An empty index: R's `m[1, ]` is `r.at(m, 1, r.ALL)`.
ALL = slice(None)


def are_within(numbers: Array, extent: int) -> bool:
    """Whether a plain array is a vector of positions from 1 to ``extent``, and not empty."""
    if numbers.ndim != 1 or numbers.dtype.kind not in "if" or len(numbers) == 0:
        return False
    # On short vectors these are several times as quick as `min` and `max`.
    return bool(numbers.item(numbers.argmin()) >= 1 and numbers.item(numbers.argmax()) <= extent)


def single_position(index: Any, extent: int, names: Array | None) -> int | None:
    """The position of one number or name that is there; None for any other index."""
    if type(index) in REAL_TYPES:
        return int(index) - 1 if 1 <= index <= extent else None
    if type(index) is str and index and names is not None:
        try:
            return operator.indexOf(names, index)
        except ValueError:
            return None
    return None


def is_all(index: Any) -> bool:
    """Whether an index is the empty one."""
    if type(index) is slice and index != ALL:
        raise RError("a slice cannot be one of R's indices; write r.colon(from, to)")
    return type(index) is slice or index is Ellipsis


def positions(
    index: Any, extent: int, names: Any = None, grow: bool = False
) -> tuple[Integers, list[Any]]:
    """The positions that an index selects, which may lie past ``extent``; -1 stands for NA.

    An unknown name gives -1 too. With ``grow`` it gives a new position, and is returned as well.
    """
    if is_all(index):
        return np.arange(extent), []
    if (position := single_position(index, extent, None)) is not None:
        return np.array((position,)), []
    if type(index) in REAL_TYPES and -extent <= index <= -1:
        others = np.arange(extent - 1)
        others[int(-index) - 1 :] += 1
        return others, []
    if type(index) is range and index and 1 <= index[0] <= index[-1] <= extent:
        return np.arange(index.start - 1, index.stop - 1, index.step), []
    if type(index) is not ndarray:
        if is_listlike(index) and not (type(index) is list and not index):
            raise RError("invalid subscript type 'list'")
        index = factor_codes(index) if is_factor(index) else index
    vector = as_vector(index)
    if vector.dtype.kind == "O":
        return _by_name(vector, extent, names, grow)
    if vector.dtype.kind == "b" and len(vector) == extent:
        return np.asarray(vector).nonzero()[0], []
    if typeof(vector) == "logical":
        truths = np.asarray(recycled(vector, max(extent, len(vector)) if len(vector) else 0))
        chosen = np.flatnonzero(truths)
        return np.where(truths[chosen] == 1, chosen, -1), []
    return _by_number(np.asarray(vector), extent), []


def _by_name(wanted: Array, extent: int, names: Any, grow: bool) -> tuple[Integers, list[Any]]:
    found = find(wanted, string_array(() if names is None else names))
    texts, added = wanted.tolist(), list[Any]()
    slots: dict[str, int] = {}
    for i, text in enumerate(texts):
        is_blank = text != text or not text
        if is_blank or found[i] < 0:
            if grow and (is_blank or text not in slots):
                slots[text] = extent + len(added)
                added.append(text)
            found[i] = slots[text] if grow else -1
    return found, added


def _by_number(numbers: Array, extent: int) -> Integers:
    if are_within(numbers, MAX_LENGTH):
        return numbers.astype(np.int64, copy=False) - 1
    is_short = len(numbers) and numbers.item(numbers.argmin()) >= -extent
    if is_short and numbers.item(numbers.argmax()) <= -1:
        return _all_but(numbers.astype(np.int64, copy=False), extent)
    known = np.isfinite(numbers)
    whole = np.where(known, np.clip(numbers, -MAX_LENGTH, MAX_LENGTH + 1), 0).astype(np.int64)
    if not (whole < 0).any():
        return (whole - 1)[~known | (whole > 0)]
    if (whole > 0).any() or not known.all():
        raise RError("can't mix positive or NA subscripts with negative ones")
    return _all_but(whole[(whole < 0) & (whole >= -extent)], extent)


def _all_but(negatives: Integers, extent: int) -> Integers:
    is_dropped = np.zeros(extent, np.bool_)
    is_dropped[~negatives] = True
    return (~is_dropped).nonzero()[0]


def axis_positions(values: Array, indices: tuple[Any, ...]) -> list[Integers]:
    """The positions along each axis of an array, all within it or -1 for NA."""
    if len(indices) != values.ndim:
        raise RError("incorrect number of dimensions")
    found = []
    for index, extent, names in zip(indices, values.shape, dimnames_of(values), strict=True):
        chosen, unknown = positions(index, extent, names, grow=True)
        if not is_all(index):
            if unknown:
                raise RError(f"subscript out of bounds: there is no name {unknown[0]!r}")
            is_long = isinstance(index, (ndarray, list, tuple)) and np.size(index) > extent
            if is_long and typeof(as_vector(index)) == "logical":
                raise RError("(subscript) logical subscript too long")
            if len(chosen) and chosen[chosen.argmax()] >= extent:
                raise RError(f"subscript out of bounds: {chosen.max() + 1} is past {extent}")
        found.append(chosen)
    return found


def cell_positions(values: Array, index: Any) -> Integers | None:
    """The cells, counted down the columns, if the index is a matrix with one cell a row."""
    if not (isinstance(index, ndarray) and index.ndim == 2 and index.shape[1] == values.ndim > 1):
        return None
    cells = as_array(index)
    if typeof(cells) == "logical":
        return None
    if cells.dtype.kind != "O":
        if (cells < 0).any():
            raise RError("negative values are not allowed in a matrix subscript")
        cells = np.asarray(cells)[~((cells >= 0) & (cells < 1)).any(axis=1)]
    by_axis = axis_positions(values, tuple(np.asarray(cells).T))
    absent = np.any([chosen < 0 for chosen in by_axis], axis=0)
    return np.where(absent, -1, np.ravel_multi_index(by_axis, values.shape, "clip", "F"))


def one_position(index: Any, extent: int, names: Any) -> int | str | None:
    """The position for ``[[``; a name that is not there comes back as it is, and NA as None."""
    if type(index) is not str:
        vector = as_vector(factor_codes(index) if is_factor(index) else index)
        if len(vector) != 1:
            amount = "more" if len(vector) else "less"
            raise RError(f"attempt to select {amount} than one element")
        index = vector.item()
    if isinstance(index, str):
        labels = [] if names is None else list(names)
        return labels.index(index) if index and index in labels else index
    if index != index:
        return None
    if 1 <= index <= MAX_LENGTH:
        return int(index) - 1
    if extent == 2 and -3 < index <= -1:
        return 2 + int(index)
    raise RError(f"invalid subscript {index}: it must select just one element")
