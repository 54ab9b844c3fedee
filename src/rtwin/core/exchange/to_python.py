"""R's values in the forms that the library uses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtwin.core.arrays import are_strings, labelled, string_array
from rtwin.core.exchange.objects import DATA_TYPES, NA_INTEGER, Opaque, RObject, doubles_of
from rtwin.core.lists import list_array, make_list
from rtwin.core.missing import NA

_STRUCTURAL = frozenset({"names", "dim", "dimnames", "class"})


def to_python(value: RObject) -> Any:
    """A call or formula becomes its text; a function or an environment, an `Opaque`."""
    if value.type == "NULL":
        return None
    if value.type not in DATA_TYPES:
        return value.data if value.type == "language" else Opaque(value.type)
    if value.type == "raw":
        return value.data.tobytes()
    classes = value.classes
    if "data.frame" in classes:
        return _frame(value)
    if "factor" in classes:
        return _factor(value)
    if "Date" in classes or "POSIXct" in classes:
        times = _times(value)
        return times[0] if len(times) == 1 else times
    if value.type == "list" and len(value.shape) == 1:
        return make_list(map(to_python, value.data), _list_names(value))
    array = _array(value)
    return list_array(array.ravel("F").tolist(), array) if value.type == "list" else array


def _list_names(value: RObject) -> list[str] | None:
    dimnames = value.attributes.get("dimnames")
    names = dimnames.data[0].data if dimnames else value.strings("names")
    return names and ["<NA>" if name is None else name for name in names]


def _elements(value: RObject) -> tuple[NDArray[Any], str | None]:
    """The flat array, and the type that it stands for if NA forces it to be double."""
    if value.type == "character":
        texts = value.data
        filled = texts if are_strings(texts) else [NA if text is None else text for text in texts]
        return string_array(filled), None
    if value.type == "list":
        return np.fromiter(map(to_python, value.data), object), None
    if value.type in ("double", "complex"):
        return value.data, None
    if (value.data == NA_INTEGER).any():
        return doubles_of(value), value.type
    return value.data.astype(np.bool_ if value.type == "logical" else np.int64), None


def _array(value: RObject) -> Any:
    flat, storage = _elements(value)
    if not value.attributes and len(flat) == 1:
        return flat[0] if flat.dtype == np.int64 else flat.item()
    dimnames = value.attributes.get("dimnames")
    axes = dimnames.data if dimnames else [value.attributes.get("names")]
    labels = [None if axis is None or axis.type == "NULL" else _elements(axis)[0] for axis in axes]
    others = {k: to_python(v) for k, v in value.attributes.items() if k not in _STRUCTURAL}
    return labelled(
        flat.reshape(value.shape, order="F"),
        labels if len(labels) == len(value.shape) else None,
        axis_names=dimnames.strings("names") if dimnames else None,
        r_class=value.classes[0] if value.classes else None,
        storage=storage,
        attributes=others or None,
    )


def _factor(value: RObject) -> Any:
    from rtwin.core.pandas_values import make_factor

    levels = ["<NA>" if level is None else level for level in value.strings("levels") or ()]
    codes = np.where(value.data == NA_INTEGER, 0, value.data) - 1
    if len(codes) and not -1 <= codes.min() <= codes.max() < len(levels):
        raise ValueError("a factor has codes for which it has no levels")
    return make_factor(codes, levels, ordered="ordered" in value.classes)


def _times(value: RObject) -> Any:
    """Dates as `datetime64[D]`; moments as a `DatetimeIndex` in their time zone."""
    numbers = doubles_of(value)
    is_date = "Date" in value.classes
    ticks = np.floor(numbers) if is_date else np.round(numbers * 1e6)
    whole = np.where(np.isfinite(ticks), ticks, np.iinfo(np.int64).min).astype(np.int64)
    if is_date:
        return whole.view("datetime64[D]")
    import pandas as pd

    zone = (value.strings("tzone") or [""])[0] or "UTC"
    return pd.DatetimeIndex(whole.view("datetime64[us]"), tz="UTC").tz_convert(zone)


def _frame(value: RObject) -> Any:
    import pandas as pd

    from rtwin.core.pandas_values import make_frame

    rows = value.attributes["row.names"]
    index: Any
    if rows.type == "character":
        index = pd.Index(rows.data)
    elif np.array_equal(rows.data, np.arange(1, len(rows) + 1)):
        index = pd.RangeIndex(len(rows))
    else:
        index = pd.Index(rows.data.astype(np.int64) - 1)
    columns, names = list(map(_column, value.data)), value.strings("names") or []
    if len(names) != len(columns) or any(len(column) != len(index) for column in columns):
        raise ValueError("the columns of a data frame do not fit its names")
    header = [NA if name is None else name for name in names]
    return make_frame(header, columns, index, tibble="tbl_df" in value.classes)


def _column(value: RObject) -> Any:
    import pandas as pd

    from rtwin.core.pandas_values import as_column

    classes = value.classes
    if "factor" in classes:
        return _factor(value)
    if "Date" in classes:
        return as_column(_times(value))
    if "POSIXct" in classes:
        return _times(value).array
    if "data.frame" in classes:
        return np.fromiter(_frame(value).to_dict("records"), object)
    flat, storage = _elements(value)
    if len(value.shape) > 1:  # A matrix as one column: each cell holds a row.
        return np.fromiter(flat.reshape(value.shape, order="F"), object)
    if value.type == "character":
        return as_column(flat)
    return pd.array(flat, dtype="boolean" if storage == "logical" else "Int64") if storage else flat
