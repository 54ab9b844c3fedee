"""Python values as R's vectors, and back."""

import sys
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, cast

import numpy as np

from rtwin.core.arrays import (
    Array,
    Doubles,
    RArray,
    labelled,
    named,
    storage_of,
    string_array,
    with_attributes_of,
)
from rtwin.core.conditions import RError, warn
from rtwin.core.lists import RList
from rtwin.core.missing import NA, is_na_scalar, missing
from rtwin.core.number_text import double_as_string, parse_double

# Whatever R takes as a vector: a scalar, list, tuple, range, array, Series or Categorical.
VectorLike: TypeAlias = Any
# What R returns: its Python type depends on the length and names, which no annotation can see.
Value: TypeAlias = Any

RType = Literal["logical", "integer", "double", "complex", "character"]
TYPE_ORDER: tuple[RType, ...] = ("logical", "integer", "double", "complex", "character")
DOUBLE = np.dtype(np.float64)
MAX_INTEGER = 2**31 - 1
MAX_LENGTH = 2**32

_DTYPES: dict[str, type] = {
    "logical": np.bool_,
    "integer": np.int64,
    "double": np.float64,
    "complex": np.complex128,
    "character": object,
}
_TYPE_OF_KIND: dict[str, RType] = {
    "b": "logical",
    "i": "integer",
    "u": "integer",
    "f": "double",
    "M": "double",
    "c": "complex",
    "O": "character",
    "U": "character",
    "T": "character",
}
_CANONICAL = {np.dtype(dtype) for dtype in (np.bool_, np.int64, np.float64)}
_LOGICAL_WORDS = dict.fromkeys(("T", "TRUE", "true", "True"), 1.0)
_LOGICAL_WORDS |= dict.fromkeys(("F", "FALSE", "false", "False"), 0.0)


def is_frame(value: object) -> bool:
    """Whether a value is a DataFrame, found without loading pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def is_factor(value: object) -> bool:
    """Whether a value is a Categorical or a Series of one."""
    return type(getattr(value, "dtype", None)).__name__ == "CategoricalDtype"


def typeof(values: Array) -> RType:
    """R's type of an array that came from `as_array`."""
    return cast("RType | None", storage_of(values)) or _TYPE_OF_KIND[values.dtype.kind]


def as_array(value: VectorLike) -> Array:
    """A value as an array of one of R's types, with its shape and attributes; often not a copy.

    A factor gives its labels, a data frame a matrix, a dict a named vector and None an empty one.
    """
    if isinstance(value, np.ndarray):
        return value if value.dtype in _CANONICAL and value.ndim else _canonical(value)
    if type(value) is float or type(value) is int:
        return np.array((value,), DOUBLE)
    if isinstance(value, str | int | float | complex | np.generic):
        return _from_scalars((value,))
    if isinstance(value, list | tuple):
        vector = _from_scalars(value)
        return named(vector, value.names) if isinstance(value, RList) and value.names else vector
    if isinstance(value, range):
        return np.arange(value.start, value.stop, value.step, dtype=np.int64)
    if value is None:
        return np.empty(0, np.bool_)
    if isinstance(value, dict):
        return named(_from_scalars(list(value.values())), map(str, value))
    if "pandas" in sys.modules:
        from rtwin.core.pandas_values import PANDAS_TYPES, pandas_to_array

        if isinstance(value, PANDAS_TYPES):
            return pandas_to_array(value)
    raise RError(f"a value of type {type(value).__name__} cannot be used as a vector")


def as_vector(value: VectorLike) -> Array:
    """A value as one dimension, read down the columns. A vector keeps its names."""
    values = as_array(value)
    if values.ndim == 1:
        return values
    return labelled(np.asarray(values).ravel("F"), storage=storage_of(values))


def as_doubles(value: VectorLike, complaint: str = "non-numeric argument") -> Doubles:
    """A number, or numbers of any shape, as one plain and contiguous vector of doubles."""
    if type(value) is np.ndarray and value.dtype is DOUBLE:
        return value.ravel("F")
    values = as_array(value)
    if values.dtype.kind in "Oc":
        raise RError(f"{complaint}: found {'a factor' if is_factor(value) else typeof(values)}")
    if values.dtype.kind == "M":
        values = coerce(values, "double")
    return np.asarray(values, DOUBLE).ravel("F")


def as_count(value: VectorLike, argument: str) -> int:
    """One number as a length or a count: truncated, not negative, and not absurdly large."""
    if type(value) is not int:
        numbers = as_doubles(value, f"invalid '{argument}' argument")
        if numbers.size != 1:
            raise RError(f"invalid '{argument}' argument: it has length {numbers.size}, not 1")
        value = float(numbers[0])
    if not 0 <= value <= MAX_LENGTH:
        raise RError(f"invalid '{argument}' argument: {value} is not between 0 and {MAX_LENGTH}")
    return int(value)


def result(values: Array) -> Value:
    """An array as users get it: a scalar if it is an unnamed vector of length 1."""
    if values.shape != (1,) or (isinstance(values, RArray) and (values.dimnames or values.r_class)):
        return values
    return values[0] if values.dtype.kind in "iM" or storage_of(values) else values.item()


def recycled(values: Array, length: int) -> Array:
    """A vector repeated or cut to ``length``, without its names; NA if it is empty."""
    plain = np.asarray(values)
    if len(plain) == 0 and length:
        return coerce(np.full(length, NA), typeof(values))
    if len(plain) < length:
        plain = plain[np.newaxis].repeat(-(-length // len(plain)), axis=0).ravel()
    return labelled(plain[:length], storage=storage_of(values))


def with_na(values: Array, absent: Array) -> Array:
    """A copy of the values that is NA where ``absent`` is true, and of the same type in R."""
    kind = typeof(values)
    marked = np.array(values, dtype=DOUBLE if values.dtype.kind in "bi" else values.dtype)
    marked[absent] = np.datetime64("NaT") if values.dtype.kind == "M" else NA
    return labelled(marked, storage=kind if kind in ("logical", "integer") else None)


def common_type(arrays: Sequence[Array]) -> RType:
    """The type that R gives these when combined. A bare NA takes the type of the others."""
    kinds = {typeof(a) for a in arrays if not (a.shape == (1,) and is_na_scalar(a.item()))}
    return max(kinds, key=TYPE_ORDER.index, default="logical")


def coerce(values: Array, kind: RType) -> Array:
    """The values converted as by R's ``as.integer`` and its kin, keeping shape and names."""
    if typeof(values) == kind and values.dtype.kind != "M":
        return values
    plain = np.asarray(values)
    if kind == "character":
        converted = _as_strings(plain.ravel(), typeof(values)).reshape(plain.shape)
    else:
        converted = _as_numbers(plain, kind)
    return with_attributes_of(values, converted)


def _as_strings(values: Array, kind: RType) -> Array:
    if values.dtype.kind == "M":
        return string_array(NA if day == "NaT" else day for day in values.astype(str).tolist())
    items = values.tolist()
    if kind == "logical":
        return string_array([NA if v != v else "TRUE" if v else "FALSE" for v in items])
    if kind == "integer":
        return string_array([NA if v != v else str(int(v)) for v in items])
    if kind == "complex":
        parts = [(v.real, "-" if v.imag < 0 else "+", abs(v.imag)) for v in items]
        return string_array(f"{double_as_string(a)}{s}{double_as_string(b)}i" for a, s, b in parts)
    return string_array([NA if v != v and is_na_scalar(v) else double_as_string(v) for v in items])


def _as_numbers(values: Array, kind: RType) -> Array:
    if values.dtype.kind == "O":
        values = _parsed(values.ravel().tolist(), kind).reshape(values.shape)
    elif values.dtype.kind == "M":
        days = (values - np.datetime64(0, "D")) / np.timedelta64(1, "D")
        values = np.where(missing(values), NA, days)
    elif values.dtype.kind == "c":
        if values.imag.any():
            warn("imaginary parts discarded in coercion")
        values = values.real
    if values.dtype.kind != "f" or kind in ("double", "complex"):
        return values.astype(_DTYPES[kind], copy=False)
    absent = np.isnan(values)
    if kind == "logical":
        return with_na(values != 0, absent)
    too_large = np.abs(values) >= MAX_INTEGER + 1
    if too_large.any():
        warn("NAs introduced by coercion to integer range")
    return labelled(np.where(absent | too_large, NA, np.trunc(values)), storage="integer")


def _parsed(strings: list[Any], kind: RType) -> Doubles:
    if kind == "logical":
        return np.array([_LOGICAL_WORDS.get(text, NA) for text in strings], DOUBLE)
    numbers = [parse_double(text) if isinstance(text, str) else NA for text in strings]
    if None in numbers:
        warn("NAs introduced by coercion")
    return np.array([NA if number is None else number for number in numbers], DOUBLE)


def _canonical(values: Array) -> Array:
    """An array whose dtype or rank is not one that R's vectors have here."""
    if values.ndim == 0:
        return as_array(values.reshape(1))
    kind = values.dtype.kind
    if kind not in _TYPE_OF_KIND:
        raise RError(f"an array of dtype {values.dtype} cannot be used as a vector")
    if kind == "M":
        return values
    plain = np.asarray(values).astype(_DTYPES[_TYPE_OF_KIND[kind]], copy=False)
    if kind == "O":
        items = plain.ravel().tolist()
        if set(map(type, items)) <= {str} or all(isinstance(v, str) or v is NA for v in items):
            return values
        vector = _from_scalars(items)
        plain = labelled(np.asarray(vector).reshape(plain.shape), storage=storage_of(vector))
    return with_attributes_of(values, plain)


def _from_scalars(items: Sequence[Any]) -> Array:
    kinds = set(map(type, items))
    if kinds <= {float, int, np.float64}:
        return np.array(items, DOUBLE)
    if kinds == {str}:
        return string_array(items)
    if len(kinds) == 1 and issubclass(kinds.pop(), bool | np.generic):
        return as_array(np.array(items))
    if all(isinstance(item, list | tuple | np.ndarray) for item in items):
        return _from_rows([as_vector(item) for item in items])
    return _from_mixed_scalars(items)


def _from_rows(rows: list[Array]) -> Array:
    """Nested lists make a matrix row by row, as in NumPy."""
    if len({len(row) for row in rows}) > 1:
        raise RError("a list of vectors that differ in length cannot be used as a vector")
    kind = common_type(rows)
    stacked = np.array([coerce(row, kind) for row in rows])
    stacked = stacked[:, 0] if stacked.shape[1] == 1 else stacked
    return labelled(stacked, storage=kind if kind in ("logical", "integer") else None)


def _from_mixed_scalars(items: Sequence[Any]) -> Array:
    plain = [_plain_scalar(item) for item in items]
    kinds = [None if is_na_scalar(item) else _scalar_type(item) for item in plain]
    kind = max(filter(None, kinds), key=TYPE_ORDER.index, default="logical")
    if kind == "character":
        return string_array(
            NA if item != item else str(item) if own == kind else coerce(as_array(item), kind)[0]
            for item, own in zip(plain, kinds, strict=True)
        )
    numbers = np.array(plain, np.complex128 if kind == "complex" else DOUBLE)
    return labelled(numbers, storage=kind if kind in ("logical", "integer") else None)


def _plain_scalar(item: Any) -> Any:
    if item is None or type(item).__name__ == "NAType":
        return NA
    return item.ravel()[0] if isinstance(item, np.ndarray) and item.size == 1 else item


def _scalar_type(item: object) -> RType:
    if isinstance(item, str):
        return "character"
    if isinstance(item, bool | np.bool_):
        return "logical"
    if isinstance(item, np.integer):
        return "integer"
    if isinstance(item, int | float | np.floating):
        return "double"
    if isinstance(item, complex):
        return "complex"
    raise RError(f"a list that holds a {type(item).__name__} cannot be used as a vector")
