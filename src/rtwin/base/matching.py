"""Matching, duplicates and sets."""

import operator
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.combining import c
from rtwin.base.deparsing import item_strings
from rtwin.base.elements import categorical, is_listlike, new_list, parts, refuse, strings_of, take
from rtwin.base.hashing import first_positions
from rtwin.core.arrays import (
    Array,
    Integers,
    dimnames_of,
    labelled,
    named,
    storage_of,
    string_array,
)
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import NA, all_true, any_true, has_nan, na_only
from rtwin.core.vectors import (
    INTEGER,
    ONE,
    REAL_TYPES,
    ZERO,
    RType,
    Value,
    VectorLike,
    as_array,
    as_vector,
    coerce,
    common_type,
    is_factor,
    is_frame,
    is_plain,
    result,
    with_na,
)

# Below this many elements, Python's sets and dicts beat the set-up of NumPy's calls.
_FEW = 200
_NOUGHT, _NONE = np.zeros(()), np.zeros((), INTEGER)


def _keys(vector: Array) -> Array:
    """Integers or strings that are equal just where R's elements match: NA with NA, 0 with -0."""
    plain = np.asarray(vector)
    if plain.dtype is INTEGER:
        return plain
    if plain.dtype.kind == "f":
        keys = plain + _NOUGHT
        if has_nan(keys):
            undefined = keys != keys
            keys[undefined] = np.where(na_only(plain[undefined]), NA, np.nan)
        return keys.view(INTEGER)  # type: ignore[no-any-return]
    if plain.dtype.kind == "O":  # Among strings NA is always one object, which a dict finds.
        return plain
    return plain.astype(object if plain.dtype.kind == "c" else np.int64, copy=False)


def _matchable(x: Any) -> Array:
    if type(x) is ndarray:
        return as_vector(x)
    if is_listlike(x):
        return string_array(item_strings(x))
    if callable(x):
        raise RError("'match' requires vector arguments")
    return as_vector(x)


def find(x: Any, table: Any) -> Integers:
    """For each element of ``x``, its first position in ``table`` from 0, or -1."""
    left, right = _matchable(x), _matchable(table)
    if left.dtype != right.dtype or left.dtype.kind == "M":
        kind: RType = "character" if "O" in left.dtype.kind + right.dtype.kind else "double"
        left, right = coerce(left, kind), coerce(right, kind)
    return first_positions(_keys(left), _keys(right))


@public("bits")
def match(x: Any, table: Any, nomatch: VectorLike = NA, incomparables: VectorLike = None) -> Value:
    """For each element of ``x``, its first position in ``table`` from 1, or ``nomatch``."""
    positions = find(x, table)
    positions += ONE
    if incomparables is not None and incomparables is not False:
        positions[find(x, incomparables) >= 0] = 0
    if not any_true(unmatched := positions == _NONE):
        return result(positions)
    if nomatch != nomatch:
        return result(with_na(positions, unmatched))
    positions[unmatched] = int(nomatch)
    return result(positions)


@public("bits", "%in%")
def is_in(x: Any, table: Any) -> Value:
    """R's ``x %in% table``: whether each element is in the table. It is never NA."""
    if type(x) in REAL_TYPES and is_plain(table) and x == x:
        return any_true(table == np.asarray(x))
    if type(x) is str and not (is_listlike(table) or callable(table)):
        return x in strings_of(table)
    if type(table) in REAL_TYPES and is_plain(x) and x.ndim == 1 and table == table:
        return x == np.asarray(table)
    return result(find(x, table) >= _NONE)


@public("bits")
def is_element(el: Any, table: Any) -> Value:
    """Whether each element is in the table, as `is_in`."""
    return is_in(el, table)


def _fingerprint(x: Any) -> Hashable:
    if is_listlike(x):
        items, names = parts(x)
        return tuple(map(_fingerprint, items)), tuple(names or ())
    if x is None or callable(x):
        return id(x)
    values = as_array(x)
    labels = tuple(None if axis is None else tuple(axis) for axis in dimnames_of(values))
    return common_type([values]), values.shape, labels, tuple(_keys(as_vector(values)).tolist())


def _identities(x: Any, margin: int) -> Array:
    """One key for each element, row or column."""
    if type(x) is ndarray and x.ndim == 1:
        return _keys(as_vector(x))
    if x.ndim > 1 if isinstance(x, ndarray) else is_frame(x):
        if is_frame(x):
            columns: Sequence[Any] = parts(x)[0]
        else:
            rows = np.moveaxis(np.asarray(as_array(x)), int(margin) - 1, 0)
            columns = list(rows.reshape(len(rows), rows.size // max(len(rows), 1)).T)
        keys = np.zeros(x.shape[0 if is_frame(x) else int(margin) - 1], np.int64)
        for column in columns:
            own = _identities(column, 1)
            keys = keys * len(keys) + first_positions(own, own)
            keys = first_positions(keys, keys)
        return keys
    if is_listlike(x):
        return string_array(map(_fingerprint, parts(x)[0]))
    return categorical(x).codes.astype(np.int64) if is_factor(x) else _keys(as_vector(x))


def _repeats(x: Any, from_last: bool = False, margin: int = 1) -> Array:
    keys = _identities(x, margin)
    keys = keys[::-1].copy() if from_last else keys
    repeats: Array = first_positions(keys, keys) != np.arange(len(keys))
    return repeats[::-1] if from_last else repeats


@public("bits")
def duplicated(
    x: Any, incomparables: bool = False, fromLast: bool = False, MARGIN: int = 1
) -> Value:
    """Whether each element, or each row of a matrix or data frame, has occurred before."""
    if incomparables is not False:
        refuse(incomparables=True)
    is_matrix = isinstance(x, ndarray) and x.ndim > 1
    repeats, axis = _repeats(x, fromLast, MARGIN), int(MARGIN) - 1
    if not is_matrix:
        return result(repeats)
    titles = getattr(x, "axis_names", None)
    return result(labelled(repeats, [dimnames_of(x)[axis]], axis_names=titles and [titles[axis]]))


@public("bits")
def anyDuplicated(x: Any, incomparables: bool = False, fromLast: bool = False) -> Value:
    """The position of the first repeat, or 0 if there is none."""
    if incomparables is not False:
        refuse(incomparables=True)
    is_long = type(x) is ndarray and x.ndim == 1 and len(x) > _FEW
    if is_long and not fromLast and (early := anyDuplicated(x[: len(x) // 16])):
        return early
    repeats = _repeats(x, fromLast).nonzero()[0]
    return repeats[-1 if fromLast else 0] + 1 if len(repeats) else ZERO


def _distinct(vector: Array) -> Array:
    if type(vector) is ndarray and (vector.dtype.kind == "O" or len(vector) < _FEW):
        first = dict.fromkeys(vector.tolist())
        if vector.dtype.kind in "Obi" or (
            vector.dtype.kind != "M" and all(map(operator.eq, first, first))
        ):
            return np.fromiter(first, vector.dtype, len(first))
    return labelled(np.asarray(vector)[~_repeats(vector)], storage=storage_of(vector))


@public("bits")
def unique(x: Any, incomparables: bool = False, fromLast: bool = False, MARGIN: int = 1) -> Value:
    """The elements, or the rows of a matrix or data frame, without repeats, in order."""
    if incomparables is not False:
        refuse(incomparables=True)
    if x is None:
        return None
    is_matrix = isinstance(x, ndarray) and x.ndim > 1
    if not (is_matrix or is_listlike(x) or is_factor(x) or fromLast):
        return result(_distinct(as_vector(x)))
    kept = np.flatnonzero(~_repeats(x, fromLast, MARGIN))
    if is_matrix:
        return x[(slice(None),) * (int(MARGIN) - 1) + (kept,)]
    if is_frame(x):
        rows = x.iloc[kept].copy()
        return rows.reset_index(drop=True) if x.attrs.get("r_class") == "tibble" else rows
    if is_listlike(x):
        return take(new_list(parts(x)[0], None), kept)
    return take(x if is_factor(x) else named(as_vector(x), None), kept)


def _as_sets(x: Any, y: Any) -> tuple[Any, Any]:
    """Factors stay factors only when both are."""
    if is_factor(x) and is_factor(y):
        return categorical(x), categorical(y)
    return _as_set(x), _as_set(y)


def _as_set(x: Any) -> Any:
    return new_list(parts(x)[0], None) if is_listlike(x) else named(as_vector(x), None)


@public("bits")
def union(x: Any, y: Any) -> Value:
    """The distinct elements of ``x`` and then of ``y``."""
    return None if x is None and y is None else unique(c(*_as_sets(x, y)))


@public("bits")
def intersect(x: Any, y: Any) -> Value:
    """The distinct elements of ``x`` that are in ``y``, in the order of ``x``."""
    if x is None or y is None:
        return None
    x, y = _as_sets(x, y)
    common = unique(take(x, (find(x, y) >= _NONE).nonzero()[0]))
    if isinstance(x, ndarray) and isinstance(y, ndarray):
        return (
            result(coerce(as_vector(common), common_type([x, y]))) if x.dtype != y.dtype else common
        )
    return c(common, take(y, np.arange(0)))


@public("bits")
def setdiff(x: Any, y: Any) -> Value:
    """The distinct elements of ``x`` that are not in ``y``."""
    if x is None:
        return None
    x, y = _as_sets(x, y)
    return unique(take(x, (find(x, y) < _NONE).nonzero()[0]))


@public("bits")
def setequal(x: Any, y: Any) -> bool:
    """Whether the two hold the same elements, order and repeats aside."""
    return all_true(find(x, y) >= _NONE) and all_true(find(y, x) >= _NONE)
