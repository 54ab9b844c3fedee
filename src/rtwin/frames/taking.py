"""Parts of a data frame, by position from 0, with the row names that R gives them."""

from typing import Any

import numpy as np
import pandas as pd

from rtwin.core.arrays import Integers
from rtwin.core.pandas_values import (
    Index,
    column_names,
    index_labels,
    is_tibble,
    make_frame,
    new_index,
    stored_column,
    stored_columns,
    take_column,
)
from rtwin.core.vectors import coerce
from rtwin.frames.names import unique_names


def _taken_labels(index: Index, rows: Integers, *, has_gaps: bool) -> Index:
    is_increasing = not np.count_nonzero(rows[1:] <= rows[:-1])
    if not has_gaps and (is_increasing or np.bincount(rows).max() == 1):
        if isinstance(index, pd.RangeIndex):
            return pd.Index(rows * index.step + index.start, copy=False)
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
    tibble = is_tibble(frame)
    names: Any = frame.columns
    if columns is None:
        stored = stored_columns(frame)
    else:
        places, all_names = columns.tolist(), column_names(frame)
        stored = [stored_column(frame, place) for place in places]
        names = [all_names[place] for place in places]
        names = names if tibble else unique_names(names)
    if rows is None:
        index = pd.RangeIndex(len(frame)) if tibble else frame.index.view()
        kept = [column.copy() for column in stored]
    else:
        has_gaps = bool(np.count_nonzero(rows < 0))
        kept = [take_column(column, rows, has_gaps=has_gaps) for column in stored]
        index = (
            pd.RangeIndex(len(rows))
            if tibble
            else _taken_labels(frame.index, rows, has_gaps=has_gaps)
        )
    return make_frame(names, kept, index, like=frame)


def sliced(frame: pd.DataFrame, rows: slice, columns: slice) -> pd.DataFrame:
    """A block of neighbouring rows and columns."""
    kept = [column[rows].copy() for column in stored_columns(frame)[columns]]
    index = frame.index[rows]
    if isinstance(index, pd.RangeIndex):
        index = pd.Index(np.arange(index.start, index.stop, index.step), copy=False)
    names = frame.columns if len(kept) == frame.shape[1] else frame.columns[columns]
    return make_frame(
        names, kept, pd.RangeIndex(len(index)) if is_tibble(frame) else index, like=frame
    )
