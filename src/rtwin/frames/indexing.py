"""R's ``[`` on a data frame."""

from typing import Any

import numpy as np
import pandas as pd

from rtwin.base.elements import fresh
from rtwin.base.positions import is_all, positions
from rtwin.core.arrays import Integers, string_array
from rtwin.core.conditions import RError
from rtwin.core.lists import make_list
from rtwin.core.missing import any_true
from rtwin.core.pandas_values import (
    column_names,
    column_value,
    frame_column,
    is_tibble,
    row_names,
    stored_column,
    stored_columns,
    take_column,
)
from rtwin.core.vectors import (
    LOGICAL,
    REAL_TYPES,
    Value,
    as_array,
    as_vector,
    is_factor,
    is_frame,
    result,
)
from rtwin.frames.coding import as_labels
from rtwin.frames.taking import taken


def is_by_name(index: Any) -> bool:
    """Whether an index holds names."""
    return type(index) is str or (not is_factor(index) and as_vector(index).dtype.kind == "O")


def is_cell_index(index: Any) -> bool:
    """Whether a lone index is a matrix, which picks cells and not columns."""
    return (isinstance(index, np.ndarray) and index.ndim == 2) or is_frame(index)


def column_positions(frame: pd.DataFrame, index: Any) -> Integers:
    """The columns that an index picks, counted from 0. They must all exist."""
    names = column_names(frame)
    if type(index) is str and index and index in names:
        return np.array([names.index(index)])
    wanted = index if type(index) is list else [index]
    if wanted and all(type(name) is str and name and name in names for name in wanted):
        return np.array([names.index(name) for name in wanted])
    places: Integers = positions(index, len(names), string_array(names))[0]
    if len(places) and not (places.min() >= 0 and places.max() < len(names)):
        unknown = [name for name in as_labels(index) if name not in names and is_by_name(index)]
        detail = f"{unknown[0]!r} is not among" if unknown else "there are only"
        raise RError(f"undefined columns selected: {detail} {names[:30]}")
    return places


def row_positions(frame: pd.DataFrame, index: Any) -> Integers:
    """The rows that an index picks, counted from 0, with -1 where there is none."""
    if type(index) in REAL_TYPES and 1 <= index <= len(frame):
        return np.array([int(index) - 1])
    if type(index) is np.ndarray and index.dtype is LOGICAL and index.shape == (len(frame),):
        return index.nonzero()[0]
    if not is_by_name(index):
        places: Integers = positions(index, len(frame), None)[0]
        beyond = places >= len(frame)
        return np.where(beyond, -1, places) if np.count_nonzero(beyond) else places
    names = row_names(frame)
    places = positions(index, len(frame), names)[0]
    # R takes the start of a row's name for that name, if no other starts alike.
    wanted = as_labels(index)
    for gap in np.flatnonzero(places < 0):
        start = wanted[gap] if isinstance(wanted[gap], str) else ""
        alike = [row for row, name in enumerate(names) if start and name.startswith(start)]
        places[gap] = alike[0] if len(alike) == 1 else -1
    return places


def at(frame: pd.DataFrame, *indices: Any, drop: bool | None = None) -> Value:
    """``d[j]``, ``d[i, j]`` or ``d[cells]``."""
    if len(indices) > 2:
        raise RError("incorrect number of dimensions")
    if len(indices) == 1 and is_cell_index(indices[0]):
        from rtwin.base.indexing import at as array_at

        return array_at(as_array(frame), as_array(indices[0]))
    i, j = (slice(None), slice(None), *indices)[-2:]
    rows = None if is_all(i) else row_positions(frame, i)
    columns = None if is_all(j) else column_positions(frame, j)
    count = frame.shape[1] if columns is None else len(columns)
    drops = len(indices) == 2 and (not is_tibble(frame) if drop is None else drop)
    if drops and count == 1:
        place = 0 if columns is None else int(columns[0])
        if rows is None:
            return fresh(frame_column(frame, place))
        cells = take_column(stored_column(frame, place), rows, has_gaps=any_true(rows < 0))
        values = column_value(cells)
        return values if is_factor(values) else result(values)
    part = taken(frame, rows, columns)
    if drop and drops and len(part) == 1 and not is_tibble(frame):
        return make_list([fresh(column_value(c)) for c in stored_columns(part)], column_names(part))
    return part
