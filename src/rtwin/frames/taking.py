"""Parts of a data frame, by position from 0, with the row names that R gives them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rtwin.core.arrays import Integers
from rtwin.core.missing import all_true, any_true
from rtwin.core.pandas_values import (
    MANY_ROWS,
    Index,
    Stored,
    automatic_rows,
    column_names,
    index_labels,
    is_tibble,
    lent_columns,
    make_frame,
    new_index,
    numbered_rows,
    stored_column,
    stored_columns,
    take_column,
)
from rtwin.core.vectors import coerce
from rtwin.frames.names import unique_names


def _taken_labels(index: Index, rows: Integers, *, has_gaps: bool) -> Index:
    is_increasing = all_true(rows[1:] > rows[:-1])
    if not has_gaps and (is_increasing or np.bincount(rows).max() == 1):
        if isinstance(index, pd.RangeIndex):
            return numbered_rows(rows * index.step + index.start)
        return index.take(rows)
    if isinstance(index, pd.RangeIndex) and index.name is None and not has_gaps:
        labels = coerce(rows * index.step + (index.start + 1), "character")
    else:
        labels = np.full(len(rows), "NA", object)
        labels[rows >= 0] = index_labels(index.take(rows[rows >= 0]))
    return new_index(unique_names(labels.tolist()))


def taken(
    frame: pd.DataFrame, rows: Integers | None, columns: Integers | None = None
) -> pd.DataFrame:
    """These rows and columns, counted from 0, with R's row names. None stands for all."""
    places = None if columns is None else columns.tolist()
    names: Any = frame.columns
    if places is not None:
        all_names = column_names(frame)
        names = [all_names[place] for place in places]
        names = names if is_tibble(frame) else unique_names(names)
    if rows is None:
        index = automatic_rows(len(frame)) if is_tibble(frame) else frame.index.view()
        return make_frame(names, lent_columns(frame, places), index, like=frame)
    stored = stored_columns(frame) if places is None else [stored_column(frame, p) for p in places]
    return _rows_of(frame, names, stored, rows)


def row_groups(frame: pd.DataFrame, groups: Sequence[Integers]) -> list[pd.DataFrame]:
    """`taken` for each of several sets of rows."""
    stored = stored_columns(frame)
    return [_rows_of(frame, frame.columns, stored, rows) for rows in groups]


def _rows_of(frame: pd.DataFrame, names: Any, stored: list[Stored], rows: Integers) -> pd.DataFrame:
    has_gaps = any_true(rows < 0)
    kept = [take_column(column, rows, has_gaps=has_gaps) for column in stored]
    if is_tibble(frame):
        return make_frame(names, kept, automatic_rows(len(rows)), like=frame)
    return make_frame(names, kept, _taken_labels(frame.index, rows, has_gaps=has_gaps), like=frame)


def sliced(frame: pd.DataFrame, rows: slice, columns: slice) -> pd.DataFrame:
    """A block of neighbouring rows and columns."""
    part = frame.iloc[rows]
    if columns != slice(0, frame.shape[1]):
        part = part.iloc[:, columns]
    if len(frame) > MANY_ROWS:  # A few rows must not keep all the others in memory.
        part = part.copy()
    index = part.index
    if is_tibble(frame):
        part.index = automatic_rows(len(index))
    elif isinstance(index, pd.RangeIndex):
        part.index = numbered_rows(np.arange(index.start, index.stop, index.step))
    return part
