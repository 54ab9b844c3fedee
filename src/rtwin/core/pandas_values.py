"""Between pandas and R's vectors. Importing this module loads pandas."""

from typing import Any

import numpy as np
import pandas as pd

from rtwin.core.arrays import Array, RArray, Strings, dimnames_of, labelled, string_array
from rtwin.core.missing import NA, missing
from rtwin.core.vectors import as_array, coerce, common_type, typeof, with_na

PANDAS_TYPES = (pd.Series, pd.DataFrame, pd.Index, pd.api.extensions.ExtensionArray)


def pandas_to_array(value: Any) -> Array:
    """A column as a vector, or a data frame as a matrix. Whatever pandas counts missing is NA."""
    if isinstance(value, pd.DataFrame):
        return _frame_to_matrix(value)
    if isinstance(value.dtype, pd.CategoricalDtype):
        factor = value.array if isinstance(value, pd.Series | pd.Index) else value
        return np.append(factor_levels(factor), NA)[factor.codes]
    if isinstance(value.dtype, np.dtype) and value.dtype.kind != "O":
        values = as_array(value.to_numpy())
        absent = missing(values)
        return with_na(values, absent) if absent.any() else values
    absent = np.asarray(value.isna())
    if value.dtype.kind in "biuf":
        filled = value.to_numpy(value.dtype.numpy_dtype, na_value=value.dtype.type(0))
        return with_na(as_array(filled), absent)
    items = np.array(value, dtype=object)
    items[absent] = NA
    return items if isinstance(value.dtype, pd.StringDtype) else as_array(items)


def factor_levels(factor: Any) -> Strings:
    """A Categorical's levels as R has them: as strings."""
    return coerce(pandas_to_array(factor.dtype.categories), "character")


def as_column(values: Array) -> Any:
    """A vector as the column of a DataFrame, of a dtype that keeps its type through NA."""
    plain, kind = np.asarray(values), typeof(values)
    if plain.dtype.kind != "f" or kind == "double":
        return plain
    absent = np.isnan(plain)
    filled = np.where(absent, 0, plain)
    if kind == "logical":
        return pd.arrays.BooleanArray(filled.astype(np.bool_), absent)
    return pd.arrays.IntegerArray(filled.astype(np.int64), absent)


def has_automatic_row_names(frame: pd.DataFrame) -> bool:
    """Whether the rows are numbered 1 to n in R, which is 0 to n - 1 in pandas."""
    return frame.index.equals(pd.RangeIndex(len(frame)))


def row_names(frame: pd.DataFrame) -> Strings:
    """R's row names: an integer label counts from 0 in pandas and from 1 in R."""
    index = frame.index
    return string_array(map(str, (index + 1 if index.dtype.kind in "iu" else index).tolist()))


def frame_columns(frame: pd.DataFrame) -> list[Any]:
    """Each column as R's value: a Categorical or a vector."""
    return [
        column.array if isinstance(column.dtype, pd.CategoricalDtype) else pandas_to_array(column)
        for _, column in frame.items()
    ]


def _frame_to_matrix(frame: pd.DataFrame) -> Array:
    columns = [as_array(column) for column in frame_columns(frame)]
    kind = common_type(columns)
    cells = np.array([coerce(column, kind) for column in columns]).reshape(frame.shape[::-1]).T
    rows = None if has_automatic_row_names(frame) else row_names(frame)
    storage = kind if kind in ("logical", "integer") else None
    return labelled(cells, (rows, map(str, frame.columns)), storage=storage)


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
