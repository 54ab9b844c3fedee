"""Python values as R's vectors, and back."""

import contextvars
import sys
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy import ndarray

from rtwin.core.arrays import (
    OBJECT,
    Array,
    Doubles,
    RArray,
    are_strings,
    labelled,
    named,
    storage_of,
    string_array,
    under_names,
    with_attributes_of,
)
from rtwin.core.conditions import RError, warn
from rtwin.core.decimals import plain_decimals
from rtwin.core.lists import ListArray, RList
from rtwin.core.missing import NA, all_true, is_na_scalar, missing
from rtwin.core.number_text import double_as_string, format_each, parse_double
from rtwin.core.options import OPTIONS
from rtwin.core.repeats import distinct_objects, spread

# Whatever R takes as a vector: a scalar, list, tuple, range, array, Series or Categorical.
VectorLike: TypeAlias = Any
# What R returns: its Python type depends on the length and names, which no annotation can see.
Value: TypeAlias = Any

RType = Literal["logical", "integer", "double", "complex", "character"]
TYPE_ORDER: tuple[RType, ...] = ("logical", "integer", "double", "complex", "character")
DOUBLE, INTEGER, LOGICAL = np.dtype(np.float64), np.dtype(np.int64), np.dtype(np.bool_)
# `ZERO + n` is R's integer n, at a fifth of the cost of `np.int64(n)`.
ZERO = np.int64(0)
# NumPy adds this to an array in half the time that it takes to add a Python 1.
ONE = np.ones((), np.int64)
MAX_INTEGER = 2**31 - 1
MAX_LENGTH = 2**32

# `QUIET.copy().run(f, ...)` is `np.errstate(all="ignore")` at a tenth of its cost.
QUIET = contextvars.Context()
QUIET.run(np.seterr, all="ignore")

# Single values: those that are R's doubles, those that are numbers, and all that are common.
NUMBER_TYPES = frozenset({float, int, np.float64})
REAL_TYPES = NUMBER_TYPES | {np.int64}
TRUTH_TYPES = frozenset({bool, np.bool_})
SCALAR_TYPES = REAL_TYPES | TRUTH_TYPES | {str}

_DTYPES: dict[str, np.dtype[Any]] = {
    "logical": LOGICAL,
    "integer": INTEGER,
    "double": DOUBLE,
    "complex": np.dtype(np.complex128),
    "character": OBJECT,
}
_DTYPE_OF_SCALAR: dict[type, np.dtype[Any]] = {
    float: DOUBLE,
    int: DOUBLE,
    np.float64: DOUBLE,
    np.int64: INTEGER,
    bool: LOGICAL,
    np.bool_: LOGICAL,
    str: OBJECT,
}
_NEVER_FACTORS = SCALAR_TYPES | {ndarray, RArray}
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
_FEW = 50
_TRUTH_WORDS = string_array(["FALSE", "TRUE"])
_LOGICAL_WORDS = dict.fromkeys(("T", "TRUE", "true", "True"), 1.0)
_LOGICAL_WORDS |= dict.fromkeys(("F", "FALSE", "false", "False"), 0.0)


def is_frame(value: object) -> bool:
    """Whether a value is a DataFrame, found without loading pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def is_factor(value: object) -> bool:
    """Whether a value is a Categorical or a Series of one."""
    return (
        type(value) not in _NEVER_FACTORS
        and type(getattr(value, "dtype", None)).__name__ == "CategoricalDtype"
    )


def is_plain(value: Any) -> bool:
    """Whether a value is an array of several numbers or logicals, without attributes."""
    return (
        type(value) is ndarray
        and ((dtype := value.dtype) is DOUBLE or dtype is INTEGER or dtype is LOGICAL)
        and value.size > 1
    )


def typeof(values: Array) -> RType:
    """R's type of an array that came from `as_array`."""
    storage: Any = isinstance(values, RArray) and values.storage
    return storage or _TYPE_OF_KIND[values.dtype.kind]


def as_array(value: VectorLike) -> Array:
    """A value as an array of one of R's types, with its shape and attributes; often not a copy.

    A factor gives its labels, a data frame a matrix, a dict a named vector and None an empty one.
    """
    if isinstance(value, ndarray):
        dtype = value.dtype
        if (dtype is DOUBLE or dtype is INTEGER or dtype is LOGICAL) and value.ndim:
            return value
        if dtype is OBJECT and value.ndim == 1 and are_strings(distinct_objects(value)[0].tolist()):
            return value
        return _canonical(value)
    if type(value) in _DTYPE_OF_SCALAR:
        vector = np.empty(1, _DTYPE_OF_SCALAR[type(value)])
        vector[0] = value
        return vector
    if isinstance(value, (str, int, float, complex, np.generic)):
        return _from_scalars((value,))
    if isinstance(value, ListArray):
        raise RError("a matrix of lists cannot be used as a vector; use unlist first")
    if isinstance(value, (list, tuple)):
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


def bare_numbers(value: Any) -> Any:
    """The plain array of a range, a column or named numbers, for a summary; None for any other."""
    if type(value) is RArray:
        return under_names(value)
    if type(value) is range or (type(value).__name__ == "Series" and not is_factor(value)):
        values = as_array(value)
        return values if type(values) is ndarray else None
    return None


def as_vector(value: VectorLike) -> Array:
    """A value as one dimension, read down the columns. A vector keeps its names."""
    if (
        type(value) is ndarray
        and ((dtype := value.dtype) is DOUBLE or dtype is INTEGER)
        and value.ndim == 1
    ):
        return value
    values = as_array(value)
    if values.ndim == 1:
        return values
    return labelled(np.asarray(values).ravel("F"), storage=storage_of(values))


def as_doubles(value: VectorLike, complaint: str = "non-numeric argument") -> Doubles:
    """A number, or numbers of any shape, as one plain and contiguous vector of doubles."""
    if type(value) is ndarray:
        if value.dtype is DOUBLE:
            return value.ravel("F")
        if value.dtype is INTEGER:
            return value.ravel("F").astype(DOUBLE)
    elif type(value) is float or type(value) is int:
        return as_array(value)
    values = as_array(value)
    if values.dtype.kind in "Oc":
        raise RError(f"{complaint}: found {'a factor' if is_factor(value) else typeof(values)}")
    if values.dtype.kind == "M":
        values = coerce(values, "double")
    return np.asarray(values, DOUBLE).ravel("F")


def one_number(value: Any, complaint: str) -> float:
    """A value that must be a single number, as a float."""
    if isinstance(value, float) or type(value) is int:
        return float(value)
    numbers = as_doubles(value, complaint)
    if numbers.size != 1:
        raise RError(f"{complaint}: it has length {numbers.size}, not 1")
    return float(numbers[0])


def as_count(value: VectorLike, argument: str) -> int:
    """One number as a length or a count: truncated, not negative, and not absurdly large."""
    if type(value) is not int and type(value) is not float and type(value) is not np.int64:
        value = one_number(value, f"invalid '{argument}' argument")
    if not 0 <= value <= MAX_LENGTH:
        raise RError(f"invalid '{argument}' argument: {value} is not between 0 and {MAX_LENGTH}")
    return int(value)


def as_counts(value: VectorLike, argument: str) -> Array:
    """Numbers as a vector of counts, each as for `as_count`, and so is their sum."""
    is_whole = type(value) is ndarray and value.dtype is INTEGER
    numbers = value.ravel("F") if is_whole else as_doubles(value, f"invalid '{argument}' argument")
    if len(numbers):
        as_count(numbers.item(numbers.argmin()), argument)
        if as_count(numbers.item(numbers.argmax()), argument) * len(numbers) > MAX_LENGTH:
            as_count(numbers.sum(), argument)
    return numbers.astype(INTEGER, copy=False)


def result(values: Array) -> Value:
    """An array as users get it: a scalar if it is an unnamed vector of length 1."""
    if values.size != 1 or values.ndim != 1:
        return values
    if isinstance(values, RArray) and (values.dimnames or values.r_class):
        return values
    return values[0] if values.dtype.kind in "iM" or storage_of(values) else values.item()


def recycled(values: Array, length: int) -> Array:
    """A vector repeated or cut to ``length``, without its names; NA if it is empty."""
    plain = np.asarray(values)
    if len(plain) == 0 and length:
        return coerce(np.full(length, NA), typeof(values))
    if len(plain) < length:
        plain = tiled(plain, -(-length // len(plain)))
    return labelled(plain[:length], storage=storage_of(values))


def tiled(values: Array, count: int) -> Array:
    """A plain vector, whole, ``count`` times."""
    return values.repeat(count) if len(values) == 1 else values[np.newaxis].repeat(count, 0).ravel()


def with_na(values: Array, absent: Array) -> Array:
    """A copy of the values that is NA where ``absent`` is true, and of the same type in R."""
    kind = typeof(values)
    marked = np.asarray(values).astype(DOUBLE if values.dtype.kind in "bi" else values.dtype)
    marked[absent] = np.datetime64("NaT") if values.dtype.kind == "M" else NA
    return labelled(marked, storage=kind if kind in ("logical", "integer") else None)


def common_type(arrays: Sequence[Array]) -> RType:
    """The type that R gives these when combined. A bare NA takes the type of the others."""
    rank = 0
    for values in arrays:
        own = TYPE_ORDER.index(typeof(values))
        if own > rank and not (values.shape == (1,) and is_na_scalar(values.item())):
            rank = own
    return TYPE_ORDER[rank]


def coerce(values: Array, kind: RType) -> Array:
    """The values converted as by R's ``as.integer`` and its kin, keeping shape and names."""
    if (own := typeof(values)) == kind and values.dtype.kind != "M":
        return values
    plain = np.asarray(values)
    if kind == "character":
        converted = _as_strings(plain.ravel(), own).reshape(plain.shape)
    else:
        converted = _as_numbers(plain, kind)
    return with_attributes_of(values, converted)


def _as_strings(values: Array, kind: RType) -> Array:
    if values.dtype.kind == "M":
        return string_array(NA if day == "NaT" else day for day in values.astype(str).tolist())
    if values.dtype.kind == "b":
        return _TRUTH_WORDS.take(values)
    if values.dtype.kind == "i":
        return _integers_as_strings(values)
    if kind == "double":
        if len(values) > _FEW and _are_short_and_whole(values):
            return _integers_as_strings(values.astype(INTEGER))
        return string_array(format_each(values, 15, _double_or_na))
    items = values.tolist()
    if kind == "logical":
        return string_array([NA if v != v else "TRUE" if v else "FALSE" for v in items])
    if kind == "integer":
        return string_array([NA if v != v else str(int(v)) for v in items])
    parts = [(v.real, "-" if v.imag < 0 else "+", abs(v.imag)) for v in items]
    return string_array(f"{double_as_string(a)}{s}{double_as_string(b)}i" for a, s, b in parts)


def _are_short_and_whole(values: Doubles) -> bool:
    """Whether R writes them as it writes integers. It writes 100000 as 1e+05."""
    are_short = OPTIONS["scipen"] >= 0 and largest_size(values) < 1e5
    return are_short and all_true(values == values.round())


def _double_or_na(value: float) -> Any:
    return NA if value != value and is_na_scalar(value) else double_as_string(value)


def _integers_as_strings(values: Array) -> Array:
    if len(values) > _FEW:
        lowest, highest = values.item(values.argmin()), values.item(values.argmax())
        if 2 * (highest - lowest) < len(values):
            return spread(string_array(map(str, range(lowest, highest + 1))), values - lowest)
    return string_array([f"{number}" for number in values.tolist()])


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
    if largest_size(values) <= MAX_INTEGER:
        return values.astype(_DTYPES[kind])
    absent = np.isnan(values)
    if kind == "logical":
        return with_na(values != 0, absent)
    too_large = np.abs(values) >= MAX_INTEGER + 1
    if too_large.any():
        warn("NAs introduced by coercion to integer range")
    return labelled(np.where(absent | too_large, NA, np.trunc(values)), storage="integer")


def largest_size(values: Array) -> float:
    """The largest absolute value; NaN if there is an NA."""
    if values.size == 0:
        return 0.0
    return float(max(values.item(values.argmax()), -values.item(values.argmin())))


def _parsed(strings: list[Any], kind: RType) -> Doubles:
    if kind == "logical":
        return np.array([_LOGICAL_WORDS.get(text, NA) for text in strings], DOUBLE)
    known = [text for text in strings if text == text]
    if len(known) > 3 and (decimals := plain_decimals(known)) is not None:
        if len(known) == len(strings):
            return decimals
        filled = np.full(len(strings), NA)
        filled[[text == text for text in strings]] = decimals
        return filled
    numbers = [parse_double(text) if isinstance(text, str) else NA for text in strings]
    if None in numbers:
        warn("NAs introduced by coercion")
    return np.array([NA if number is None else number for number in numbers], DOUBLE)


def _canonical(values: Array) -> Array:
    """An array whose dtype or rank is not one that R's vectors have here."""
    if values.ndim == 0:
        return as_array(values.reshape(1))
    kind = values.dtype.kind
    if kind == "O":
        return _from_objects(values)
    if kind not in _TYPE_OF_KIND:
        raise RError(f"an array of dtype {values.dtype} cannot be used as a vector")
    if kind == "M":
        return values
    dtype = _DTYPES[_TYPE_OF_KIND[kind]]
    # The library compares dtypes by identity, and that of an unpickled array is merely equal.
    plain = np.asarray(values).astype(dtype, copy=False).view(dtype)
    return with_attributes_of(values, labelled(plain, storage=storage_of(values)))


def _from_objects(values: Array) -> Array:
    items = values.tolist() if values.ndim == 1 else values.ravel().tolist()
    if are_strings(items) or all(isinstance(item, str) or item is NA for item in items):
        return values
    vector = _from_scalars(items)
    cells = np.asarray(vector).reshape(values.shape)
    return with_attributes_of(values, labelled(cells, storage=storage_of(vector)))


def _from_scalars(items: Sequence[Any]) -> Array:
    if NUMBER_TYPES.issuperset(map(type, items)):
        return np.array(items, DOUBLE)
    kinds = set(map(type, items))
    if kinds == {str}:
        return string_array(items)
    if len(kinds) == 1 and issubclass(kind := kinds.pop(), bool | np.generic):
        return as_array(np.array(items, _DTYPE_OF_SCALAR.get(kind)))
    if all(isinstance(item, (list, tuple, ndarray)) for item in items):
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
    kind = TYPE_ORDER[max(map(TYPE_ORDER.index, filter(None, kinds)), default=0)]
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
    return item.ravel()[0] if isinstance(item, ndarray) and item.size == 1 else item


def _scalar_type(item: object) -> RType:
    if isinstance(item, str):
        return "character"
    if isinstance(item, (bool, np.bool_)):
        return "logical"
    if isinstance(item, np.integer):
        return "integer"
    if isinstance(item, (int, float, np.floating)):
        return "double"
    if isinstance(item, complex):
        return "complex"
    raise RError(f"a list that holds a {type(item).__name__} cannot be used as a vector")
