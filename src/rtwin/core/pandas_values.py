"""Between pandas and R's vectors. Importing this module loads pandas.

A *stored* column is the array that a DataFrame holds. A column's *value* is what R would see: a
Categorical, or an array as `as_array` gives it. A *lent* column is a Series that a new frame can
share with the old one, until either is written to.
"""

import functools
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias, cast

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks  # type: ignore[import-not-found]
from pandas.api.types import infer_dtype

from rtwin.core.arrays import OBJECT, Array, RArray, Strings, dimnames_of, labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.missing import NA, has_nan
from rtwin.core.vectors import DOUBLE, as_array, coerce, common_type, typeof, with_na

Stored: TypeAlias = Any
Column: TypeAlias = Any
Index: TypeAlias = Any

_LABELLED = (pd.Series, pd.Index)
PANDAS_TYPES = (*_LABELLED, pd.DataFrame, pd.api.extensions.ExtensionArray)

# pandas' `str`, held as Python objects whether or not pyarrow is installed.
_TEXT = pd.StringDtype("python", na_value=np.nan)
_NA_STRING = np.array([NA], object)
_StringArray: Any = pd.arrays.StringArray
# Above this many rows, sharing through pandas' copy-on-write is quicker than copying.
MANY_ROWS = 30_000


def pandas_to_array(value: Any) -> Array:
    """A column as a vector, or a data frame as a matrix. Whatever pandas counts missing is NA."""
    if isinstance(value, pd.DataFrame):
        return _frame_to_matrix(value)
    column = column_value(value)
    if isinstance(column, pd.Categorical):
        column = np.concatenate((factor_levels(column), _NA_STRING))[column.codes]
    elif column.dtype is OBJECT and isinstance(value.dtype, pd.StringDtype):
        column = column.copy()  # pandas does not guard these strings against writing.
    return cast("Array", column)


def _stored(series: Any) -> Stored:
    """The array under a Series or an Index: NumPy's, if that holds all there is to it."""
    values = series.values
    return values if type(values) is np.ndarray and values.dtype.kind != "M" else series.array


def column_value(stored: Stored) -> Column:
    """A stored or lent column as R's value. It may share memory with the frame."""
    if isinstance(stored, _LABELLED):
        stored = _stored(stored)
    if isinstance(stored, pd.Categorical):
        return stored
    dtype = stored.dtype
    if dtype.kind == "M":
        return _dates(stored)
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        values = as_array(np.asarray(stored))
        if values.dtype is DOUBLE and has_nan(values):
            return np.where(np.isnan(values), NA, values)
        return values
    if type(stored) is _StringArray and is_text(strings := np.asarray(stored)):
        return strings
    absent = pd.isna(stored) if isinstance(stored, np.ndarray) else np.asarray(stored.isna())
    if dtype.kind in "biuf":
        return with_na(as_array(stored.to_numpy(dtype.numpy_dtype, na_value=dtype.type(0))), absent)
    items = np.array(stored, dtype=object)
    items[absent] = NA
    if isinstance(dtype, pd.StringDtype):
        return items
    if len(items) and type(items[absent.argmin()]).__name__ == "date":
        return np.where(absent, np.array(None), items).astype("M8[D]")
    if not {list, tuple, dict, np.ndarray}.isdisjoint(map(type, items)):
        raise RError("a column of lists or arrays is not implemented")
    return as_array(items)


def is_text(values: Any) -> bool:
    """Whether a value is a plain vector of strings without NA. Looking for NA takes far longer."""
    is_vector = type(values) is np.ndarray and values.dtype is OBJECT and values.ndim == 1
    return is_vector and infer_dtype(values, skipna=False) == "string"


def _dates(stored: Stored) -> Array:
    """Days, if no value has a time of day."""
    moments = np.asarray(stored.tz_localize(None) if getattr(stored, "tz", None) else stored)
    days = moments.astype("M8[D]")
    return days if ((days == moments) | np.isnat(moments)).all() else moments


def as_column(values: Column) -> Stored:
    """A copy of a vector or factor, stored in a dtype that keeps its type through NA."""
    if isinstance(values, pd.Categorical):
        return values.copy()
    plain = np.array(values)
    kind = plain.dtype.kind
    if kind == "O":
        return text_column(plain)
    if kind == "M":
        return pd.array(plain.astype("M8[s]") if plain.dtype == "M8[D]" else plain)
    if kind != "f" or typeof(values) == "double":
        return plain
    absent = np.isnan(plain)
    plain[absent] = 0
    if typeof(values) == "logical":
        return pd.arrays.BooleanArray(plain.astype(np.bool_), absent)
    return pd.arrays.IntegerArray(plain.astype(np.int64), absent)


def text_column(strings: Strings) -> Stored:
    """A stored column that takes over a plain vector of strings."""
    return _StringArray(strings, dtype=_TEXT)


def take_column(stored: Stored, rows: Array, *, has_gaps: bool = False) -> Stored:
    """These rows of a stored column. With ``has_gaps``, the position -1 gives NA."""
    if not has_gaps:
        return stored.take(rows)
    if not isinstance(stored, np.ndarray):
        return stored.take(rows, allow_fill=True)
    values = column_value(stored)
    padded = values if len(values) else np.zeros(1, values.dtype)
    return as_column(with_na(padded[rows], rows < 0))


def text_index(labels: Iterable[Any]) -> Index:
    """Strings as the row or column labels of a frame, or as the levels of a factor."""
    if isinstance(labels, np.ndarray) and len(labels) > _SHORT:
        return new_index(np.array(labels, OBJECT))
    listed = labels.tolist() if isinstance(labels, np.ndarray) else list(labels)
    return _short_index(tuple(listed)).view() if len(listed) <= _SHORT else new_index(listed)


def new_index(labels: Sequence[Any] | Strings) -> Index:
    """`text_index` for labels that will not come again."""
    return pd.Index(text_column(string_array(labels)), copy=False)


# A loop makes the same labels again and again, and pandas takes long to build and check them.
_SHORT = 64
_short_index = functools.lru_cache(maxsize=512)(new_index)


def automatic_rows(length: int) -> Index:
    """The index of a frame whose rows have no names."""
    return pd.RangeIndex.from_range(range(length))


def numbered_rows(numbers: Array) -> Index:
    """An index that takes over these row numbers, counted from 0."""
    return pd.Index(numbers, dtype=numbers.dtype, copy=False)


def make_frame(
    names: Iterable[str] | Index,
    columns: Sequence[Stored],
    rows: Index | None = None,
    *,
    like: pd.DataFrame | None = None,
    tibble: bool = False,
) -> pd.DataFrame:
    """A frame that takes over these stored or lent columns, which must all have the same length.

    It gets the ``attrs`` of the frame that it is ``like``, so a part of a tibble is a tibble.
    """
    if rows is None:
        rows = automatic_rows(len(columns[0]) if columns else 0)
    header = names.view() if isinstance(names, pd.Index) else text_index(names)
    frame: pd.DataFrame
    if pd.Series in map(type, columns):
        frame = pd.DataFrame(dict(enumerate(map(_unlabelled, columns))), copy=False)
        frame.index, frame.columns = rows, header
    else:
        places = np.arange(len(columns))[:, np.newaxis]
        arrays = [c[np.newaxis] if isinstance(c.dtype, np.dtype) else c for c in columns]
        frame = create_dataframe_from_blocks(list(zip(arrays, places, strict=True)), rows, header)
    if like is not None and like.attrs:
        frame.attrs = like.attrs
    if tibble:
        frame.attrs["r_class"] = "tibble"
    return frame


def _unlabelled(column: Stored) -> Any:
    if type(column) is pd.Series:
        return column.reset_index(drop=True)
    return pd.Series(column, dtype=column.dtype, copy=False)


def frame_of_values(
    names: Iterable[str], values: Iterable[Column], rows: Index | None = None
) -> pd.DataFrame:
    """A frame of copies of these vectors and factors, which must all have the same length."""
    return make_frame(names, [as_column(column) for column in values], rows)


def make_factor(codes: Array, levels: Iterable[Any], *, ordered: bool = False) -> pd.Categorical:
    """A factor from positions among its levels, counted from 0, with -1 for NA."""
    try:
        dtype = pd.CategoricalDtype(text_index(levels), ordered)
    except ValueError:
        raise RError("the levels of a factor must be distinct, and none can be NA") from None
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def factor_levels(factor: Any) -> Strings:
    """A Categorical's levels as R has them: as strings."""
    levels = factor.dtype.categories.array
    if isinstance(levels.dtype, pd.StringDtype):
        return np.array(levels, dtype=object)
    levels = _stored(factor.dtype.categories)
    if isinstance(levels, pd.arrays.IntervalArray):
        return string_array(map(str, levels))
    return coerce(column_value(levels), "character")


def is_tibble(frame: pd.DataFrame) -> bool:
    """Whether a frame prints and indexes as a tibble."""
    return frame.attrs.get("r_class") == "tibble"


def has_automatic_row_names(frame: pd.DataFrame) -> bool:
    """Whether the rows have no names but their numbers, which is a RangeIndex from 0.

    Rows that were picked keep their numbers as names, as in R, even if those run from 1 to n.
    """
    index = frame.index
    if index.name is not None:
        return False
    if isinstance(index, pd.RangeIndex):
        return (index.start == 0 and index.step == 1) or not len(index)
    return index.dtype.kind in "iu" and not len(index)


def row_names(frame: pd.DataFrame) -> Strings:
    """R's row names."""
    return index_labels(frame.index)


def index_labels(index: Index) -> Strings:
    """An index as row names: an integer label counts from 0 in pandas and from 1 in R.

    An index that has a name, as after ``groupby``, holds data, which are shown as they are.
    """
    if index.dtype.kind in "iu" and index.name is None:
        return string_array([f"{label + 1}" for label in index.tolist()])
    return string_array(map(str, index.tolist()))


def column_names(frame: pd.DataFrame) -> list[str]:
    """The names of the columns."""
    return [str(name) for name in frame.columns.tolist()]


def stored_columns(frame: pd.DataFrame) -> list[Stored]:
    """The arrays that a frame holds, not to be changed."""
    return [_stored(series) for _, series in frame.items()]


def lent_columns(frame: pd.DataFrame, places: Iterable[int] | None = None) -> list[Stored]:
    """All columns, or those at these places, for a new frame: lent, or if they are short copied."""
    if places is None:
        columns = [series for _, series in frame.items()]
    else:
        columns = [_series(frame, place) for place in places]
    if len(frame) > MANY_ROWS and all(type(series) is pd.Series for series in columns):
        return columns
    return [_stored(series).copy() for series in columns]


def frame_columns(frame: pd.DataFrame) -> list[Column]:
    """Each column as R's value, not to be changed."""
    return [column_value(stored) for stored in stored_columns(frame)]


def stored_column(frame: pd.DataFrame, position: int) -> Stored:
    """One of the `stored_columns`."""
    return _stored(_series(frame, position))


def _series(frame: pd.DataFrame, position: int) -> Any:
    labels = frame.columns
    return frame[labels[position]] if labels.is_unique else frame.iloc[:, position]


def frame_column(frame: pd.DataFrame, position: int) -> Column:
    """One column as R's value, not to be changed."""
    return column_value(stored_column(frame, position))


def absent_rows(frame: pd.DataFrame) -> Array:
    """For each row, whether it holds NA."""
    absent = np.zeros(len(frame), np.bool_)
    for stored in stored_columns(frame):
        if type(stored) is _StringArray and is_text(np.asarray(stored)):
            continue
        if not isinstance(stored, np.ndarray):
            absent |= stored.isna()
        elif stored.dtype.kind not in "bi" and (stored.dtype is not DOUBLE or has_nan(stored)):
            absent |= pd.isna(stored) if stored.dtype.kind == "O" else np.isnan(stored)
    return absent


def _frame_to_matrix(frame: pd.DataFrame) -> Array:
    columns = [as_array(column) for column in frame_columns(frame)]
    columns = [coerce(c, "character") if c.dtype.kind == "M" else c for c in columns]
    kind = common_type(columns)
    cells = np.array([coerce(column, kind) for column in columns]).reshape(frame.shape[::-1]).T
    rows = None if has_automatic_row_names(frame) else row_names(frame)
    storage = kind if kind in ("logical", "integer") else None
    return labelled(cells, (rows, column_names(frame)), storage=storage)


def array_to_pandas(values: RArray) -> Any:
    """A matrix as a DataFrame, and any other array as a Series, indexed by its names."""
    titles = values.axis_names or (None,) * values.ndim
    axes = [
        pd.Index(range(extent) if labels is None else labels, name=title or None)
        for labels, extent, title in zip(dimnames_of(values), values.shape, titles, strict=True)
    ]
    if values.ndim == 2:
        return pd.DataFrame(np.array(values), index=axes[0], columns=axes[1])
    index = axes[0] if values.ndim == 1 else pd.MultiIndex.from_product(axes)
    flat = labelled(np.array(values).ravel(), storage=values.storage)
    return pd.Series(as_column(flat), index=index)
