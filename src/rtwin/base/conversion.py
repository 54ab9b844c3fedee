"""Making empty vectors, and converting between R's types."""

from typing import Any

import numpy as np

from rtwin.base.combining import concatenated
from rtwin.base.deparsing import item_strings
from rtwin.base.elements import factor_codes, fresh, is_function, is_listlike, one_string, parts
from rtwin.core import vectors
from rtwin.core.arrays import OBJECT, labelled, storage_of, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import ListArray, RList, make_list
from rtwin.core.missing import has_nan
from rtwin.core.number_text import double_as_string
from rtwin.core.vectors import (
    DOUBLE,
    INTEGER,
    LOGICAL,
    NUMBER_TYPES,
    RType,
    Value,
    VectorLike,
    as_count,
    coerce,
    is_factor,
    is_plain,
    largest_size,
    result,
)

_MODES: dict[str, RType] = {
    "logical": "logical",
    "integer": "integer",
    "numeric": "double",
    "double": "double",
    "character": "character",
}


def _type_of_mode(mode: str) -> RType:
    if mode not in _MODES:
        raise RError(f"the mode '{mode}' is not implemented; use {', '.join(_MODES)} or list")
    return _MODES[mode]


@public("bits")
def vector(mode: str = "logical", length: VectorLike = 0) -> Value:
    """A vector of zeros, FALSE or empty strings, or for the mode "list" a list of None."""
    if one_string(mode, "mode") == "list":
        return RList([None] * as_count(length, "length"))
    return _MAKERS[_type_of_mode(mode)](length)


@public("bits")
def numeric(length: VectorLike = 0) -> Value:
    """A vector of zeros, as doubles."""
    return result(np.zeros(as_count(length, "length")))


@public("bits")
def double(length: VectorLike = 0) -> Value:
    """A vector of zeros, as `numeric`."""
    return numeric(length)


@public("bits")
def integer(length: VectorLike = 0) -> Value:
    """A vector of zeros, as integers."""
    return result(np.zeros(as_count(length, "length"), np.int64))


@public("bits")
def logical(length: VectorLike = 0) -> Value:
    """A vector of False."""
    return result(np.zeros(as_count(length, "length"), np.bool_))


@public("bits")
def character(length: VectorLike = 0) -> Value:
    """A vector of empty strings."""
    texts = np.empty(as_count(length, "length"), OBJECT)
    texts.fill("")
    return result(texts)


_MAKERS = {"logical": logical, "integer": integer, "double": numeric, "character": character}


def _converted(x: Any, kind: RType) -> Value:
    if is_function(x):
        raise RError(f"cannot coerce type 'closure' to vector of type '{kind}'")
    if is_listlike(x):
        if kind == "character":
            return result(string_array(item_strings(x)))
        items = [factor_codes(item) if is_factor(item) else item for item in parts(x)[0]]
        if any(item is None or is_listlike(item) or np.size(item) != 1 for item in items):
            raise RError(f"'list' object cannot be coerced to type '{kind}'")
        x = concatenated([coerce(vectors.as_vector(item), kind) for item in items or [None]])
    elif kind in ("double", "integer") and is_factor(x):
        x = factor_codes(x)
    values = coerce(vectors.as_array(x), kind)
    cells = np.asarray(values)
    cells = cells.flatten("F") if values is x or cells.base is not None else cells.ravel("F")
    return result(labelled(cells, storage=storage_of(values)))


@public("bits")
def as_numeric(x: Any) -> Value:
    """A plain vector of doubles. A factor gives its codes; text that is no number gives NA."""
    if type(x) in (float, int, bool, np.int64):
        return float(x)
    if isinstance(x, np.ndarray) and x.dtype.kind in "bif" and x.ndim == 1:
        return float(x.item()) if len(x) == 1 else np.array(x, DOUBLE)
    return _converted(x, "double")


@public("bits")
def as_double(x: Any) -> Value:
    """A plain vector of doubles, as `as_numeric`."""
    return as_numeric(x)


@public("bits")
def as_integer(x: Any) -> Value:
    """A plain vector of integers, cut towards zero. A factor gives its codes."""
    if type(x) in (float, int, bool, np.int64) and abs(x) <= vectors.MAX_INTEGER:
        return np.int64(x)
    if is_plain(x) and (x.dtype is not DOUBLE or largest_size(x) <= vectors.MAX_INTEGER):
        return x.ravel("F").astype(INTEGER)
    return _converted(x, "integer")


@public("bits")
def as_logical(x: Any) -> Value:
    """A plain logical vector: 0 is false, and so are "F", "FALSE", "false" and "False"."""
    if is_plain(x) and (x.dtype is not DOUBLE or not has_nan(x)):
        return x.ravel("F").astype(LOGICAL)
    return _converted(x, "logical")


@public("text")
def as_character(x: Any) -> Value:
    """A plain vector of strings. Numbers get 15 significant digits, and a factor its labels."""
    if type(x) in NUMBER_TYPES and x == x:
        return double_as_string(float(x))
    return x if type(x) is str else _converted(x, "character")


@public("bits")
def as_vector(x: Any, mode: str = "any") -> Value:
    """``x`` without names or dimensions, read down the columns; a factor gives its labels."""
    if mode == "any" and is_plain(x):
        return x.flatten("F")
    if mode == "list" or (mode == "any" and is_listlike(x)):
        return fresh(x) if isinstance(x, ListArray) else make_list(*parts(x))
    if mode != "any":
        return _converted(x, _type_of_mode(mode))
    if x is None:
        return None
    values = vectors.as_array(x)
    return _converted(values, vectors.typeof(values))


@public("bits")
def as_array(x: VectorLike) -> Value:
    """A copy of a vector or matrix. An array of one dimension is held as a vector."""
    if is_listlike(x):
        raise RError("an array of lists is not implemented")
    return fresh(x)


@public("bits")
def as_complex(x: Any) -> Value:
    """A plain vector of complex numbers."""
    if is_plain(x) and x.dtype is DOUBLE:
        return x.ravel("F").astype(np.complex128)
    values = vectors.as_vector(x)
    numbers = values if values.dtype.kind == "c" else vectors.as_vector(as_numeric(x))
    return result(np.array(numbers, np.complex128))
