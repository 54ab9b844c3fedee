"""Python's values as R's. Only the containers of the library are used, none of its functions."""

import datetime
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtwin.core.arrays import RArray, are_strings
from rtwin.core.exchange.objects import (
    DTYPES,
    NA_INTEGER,
    NA_REAL,
    RObject,
    character,
    integer,
    is_na_real,
    named_list,
    null,
)
from rtwin.core.lists import ListArray, RList
from rtwin.core.results import RResult

_NUMBERS = (int, float, complex, np.number, np.bool_)
_TIBBLE = ["tbl_df", "tbl", "data.frame"]
_CLASSES = {"summaryDefault": ["summaryDefault", "table"], "tibble": _TIBBLE}
_CLASSES["mts"] = ["mts", "ts", "matrix", "array"]


def from_python(value: Any) -> RObject:
    """The R value that `value` stands for. What R has no value for gets the type "python"."""
    if value is None:
        return null()
    if isinstance(value, RObject):
        return value
    if isinstance(value, str):
        return character([str(value)])
    if isinstance(value, int | float) and not isinstance(value, bool):
        return RObject("double", np.array([value], np.float64))
    if isinstance(value, np.ndarray | np.generic | bool | complex):
        return _from_array(value)
    if isinstance(value, bytes | bytearray):
        return RObject("raw", np.frombuffer(value, np.uint8))
    if isinstance(value, range):
        return _from_array(np.arange(value.start, value.stop, value.step))
    return _from_container(value)


def _from_container(value: Any) -> RObject:
    if isinstance(value, RResult):
        result = from_python(value.r_fields())
        if value.r_class:
            result.attributes["class"] = character(value.r_class)
        result.origin = "result"
        return result
    if isinstance(value, Mapping):
        return named_list({str(name): from_python(item) for name, item in value.items()})
    if isinstance(value, ListArray):
        extents = from_python(value.layout).attributes
        return RObject("list", [from_python(item) for item in value], extents)
    if isinstance(value, RList):
        names = (
            {"names": character((value.names + [""] * len(value))[: len(value)])}
            if value.names
            else {}
        )
        return RObject("list", [from_python(item) for item in value], names)
    if isinstance(value, list | tuple):
        return _from_sequence(value)
    if "pandas" in sys.modules and (converted := _from_pandas(value)) is not None:
        return converted
    if isinstance(value, datetime.date):
        return _from_dates([value])
    if callable(value):
        return RObject("function", "")
    return RObject("python", f"a Python {type(value).__name__}")


def _from_sequence(items: Sequence[Any]) -> RObject:
    """A vector if the items are scalars of one kind, else a list."""
    vector = _vector_of(items) if items or isinstance(items, tuple) else None
    if vector is None:
        vector = RObject("list", [from_python(item) for item in items])
    vector.origin = "sequence"
    return vector


def _vector_of(items: Sequence[Any]) -> RObject | None:
    kinds = set(map(type, items))
    if all(issubclass(kind, _NUMBERS) for kind in kinds):
        return _from_numbers(items, kinds)
    if kinds == {str}:
        return character(items)
    if all(isinstance(item, str) or _is_nan(item) for item in items):
        return character(str(item) if isinstance(item, str) else None for item in items)
    if kinds in ({datetime.date}, {datetime.datetime}):
        return _from_dates(items)
    return None


def _from_numbers(items: Sequence[Any], kinds: set[type]) -> RObject:
    """A Python int is R's double, and a bare NA takes the type of its neighbours."""
    if any(issubclass(kind, complex | np.complexfloating) for kind in kinds):
        return RObject("complex", np.array(items, np.complex128))
    values = np.array(items, np.float64)
    floats = {kind for kind in kinds if issubclass(kind, float | np.floating)}
    others = kinds - floats
    if not others or int in others:
        return RObject("double", values)
    if floats and sum(type(item) in floats for item in items) != is_na_real(values).sum():
        return RObject("double", values)
    return _whole_numbers("logical" if others <= {bool, np.bool_} else "integer", values)


def _whole_numbers(kind: str, values: NDArray[Any]) -> RObject:
    """An integer or logical vector in which NaN is NA; a double one if the values do not fit."""
    if values.dtype.kind != "f":
        if values.size and not (values.min() > NA_INTEGER and values.max() < -NA_INTEGER):
            return RObject("double", values.astype(np.float64))
        return RObject(kind, values.astype(DTYPES[kind]))
    missing = np.isnan(values)
    known = values[~missing]
    limits = (0, 1) if kind == "logical" else (NA_INTEGER + 1, -NA_INTEGER - 1)
    if (known != np.clip(np.trunc(known), *limits)).any():
        return RObject("double", values)
    return RObject(kind, np.where(missing, NA_INTEGER, values).astype(DTYPES[kind]))


def _is_nan(item: object) -> bool:
    return isinstance(item, float) and item != item


def _from_array(value: Any) -> RObject:
    array = np.asarray(value)
    flat = array.ravel(order="F")
    if isinstance(value, np.ma.MaskedArray):
        flat = np.where(np.ma.getmaskarray(value).ravel(order="F"), NA_REAL, flat.astype(object))
    if isinstance(value, RArray) and value.storage:
        vector = _whole_numbers(value.storage, flat)
    else:
        vector = _from_flat(flat)
    if array.ndim > 1:
        vector.attributes["dim"] = integer(array.shape)
    if isinstance(value, RArray):
        vector.attributes |= _attributes_of(value)
    return vector


def _from_flat(flat: NDArray[Any]) -> RObject:
    match flat.dtype.kind:
        case "f":
            return RObject("double", flat.astype(np.float64, copy=False))
        case "i" | "u":
            return _whole_numbers("integer", flat)
        case "b":
            return RObject("logical", flat.astype(DTYPES["logical"]))
        case "c":
            return RObject("complex", flat.astype(np.complex128, copy=False))
        case "U" | "T":
            return character(flat.tolist())
        case "M":
            return _from_times(flat, is_date=flat.dtype == "datetime64[D]")
        case "O":
            return _from_objects(flat.tolist())
    return RObject("python", f"a NumPy array of {flat.dtype}")


def _from_objects(items: list[Any]) -> RObject:
    """An array of objects is a character vector, unless it holds something else."""
    if all(map(_is_nan, items)):
        return character([None] * len(items))
    return _vector_of(items) or RObject("list", [from_python(item) for item in items])


def _attributes_of(array: RArray) -> dict[str, RObject]:
    found = {}
    labels = [
        null() if axis is None else _from_objects(axis.tolist()) for axis in array.dimnames or ()
    ]
    if array.ndim == 1 and (array.r_class == "table" or array.axis_names):
        found["dim"] = integer(array.shape)
    if labels and (array.ndim > 1 or found):
        names = {"names": character(array.axis_names)} if array.axis_names else {}
        found["dimnames"] = RObject("list", labels, names)
    elif labels and labels[0].type != "NULL":
        found["names"] = labels[0]
    if array.r_class:
        found["class"] = character(_CLASSES.get(array.r_class, [array.r_class]))
    return found | {name: from_python(item) for name, item in (array.attributes or {}).items()}


def _from_dates(items: Sequence[Any]) -> RObject:
    if not isinstance(items[0], datetime.datetime):
        return _from_times(np.array(items, "datetime64[D]"), is_date=True)
    moments = [t.astimezone(datetime.UTC).replace(tzinfo=None) if t.tzinfo else t for t in items]
    zone = getattr(items[0].tzinfo, "key", "UTC")
    return _from_times(np.array(moments, "datetime64[us]"), is_date=False, zone=zone)


def _from_times(times: NDArray[Any], is_date: bool, zone: str = "UTC") -> RObject:
    elapsed = (times - np.datetime64("1970-01-01")) / np.timedelta64(1, "D" if is_date else "s")
    values = np.where(np.isnat(times), NA_REAL, elapsed)
    if is_date:
        return RObject("double", values, {"class": character(["Date"])})
    attributes = {"class": character(["POSIXct", "POSIXt"]), "tzone": character([zone])}
    return RObject("double", values, attributes)


def _from_pandas(value: Any) -> RObject | None:
    import pandas as pd

    if isinstance(value, pd.DataFrame):
        columns = [_from_column(column) for _, column in value.items()]
        attributes = {
            "names": character(map(str, value.columns.tolist())),
            "class": character(_CLASSES.get(value.attrs.get("r_class", ""), ["data.frame"])),
            "row.names": _from_index(value.index),
        }
        return RObject("list", columns, attributes)
    if isinstance(value, pd.Series):
        column = _from_column(value)
        if len(value) and value.index.dtype.kind not in "iu":
            column.attributes["names"] = _from_index(value.index)
        return column
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return _from_column(pd.Series(value))
    if value is pd.NA or value is pd.NaT:
        return RObject("logical", np.array([NA_INTEGER], DTYPES["logical"]))
    return None


def _from_index(index: Any) -> RObject:
    """The integer label i is R's row name i + 1."""
    if index.dtype.kind in "iu":
        return _whole_numbers("integer", index.to_numpy() + 1)
    return character(map(str, index.tolist()))


def _from_column(column: Any) -> RObject:
    """In pandas, whatever is missing is NA."""
    dtype = column.dtype
    kind = dtype.kind
    if isinstance(dtype, np.dtype) and kind in "iub":
        return _whole_numbers("logical" if kind == "b" else "integer", column.to_numpy())
    if kind == "O" and dtype.name == "category":
        codes = np.where(
            column.array.codes < 0, NA_INTEGER, column.array.codes.astype(np.int64) + 1
        )
        classes = ["ordered", "factor"] if dtype.ordered else ["factor"]
        levels = character(None if _is_nan(level) else str(level) for level in dtype.categories)
        attributes = {"levels": levels, "class": character(classes)}
        return RObject("integer", integer(codes).data, attributes)
    if type(dtype).__name__ == "StringDtype":
        texts = np.asarray(column.array).tolist()
        if not are_strings(texts):
            texts = [text if isinstance(text, str) else None for text in texts]
        return RObject("character", texts)
    missing = np.asarray(column.array.isna())
    if kind == "M":
        if column.dt.tz is not None:
            return _from_times(column.dt.tz_convert(None).to_numpy(), False, str(column.dt.tz))
        times = column.to_numpy()
        return _from_times(times, is_date=bool(((times.astype("M8[D]") == times) | missing).all()))
    if kind in "fiub":
        values = np.where(missing, NA_REAL, column.to_numpy(np.float64, na_value=np.nan))
        if kind == "f":
            return RObject("double", values)
        return _whole_numbers("logical" if kind == "b" else "integer", values)
    if kind == "O":
        return _from_objects(np.where(missing, NA_REAL, column.to_numpy(object)).tolist())
    return _from_flat(column.to_numpy())
