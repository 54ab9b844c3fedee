"""R's ``cbind`` and ``rbind`` where an argument is a data frame."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rtwin.base.combining import concatenated
from rtwin.base.deparsing import item_strings
from rtwin.base.elements import is_listlike, parts
from rtwin.core.arrays import string_array
from rtwin.core.conditions import RError, warn
from rtwin.core.lists import RList
from rtwin.core.missing import NA
from rtwin.core.pandas_values import (
    Index,
    Stored,
    as_column,
    column_names,
    column_value,
    factor_levels,
    has_automatic_row_names,
    index_labels,
    is_tibble,
    make_factor,
    make_frame,
    stored_columns,
    text_column,
    text_index,
)
from rtwin.core.vectors import VectorLike, as_array, is_factor, typeof
from rtwin.frames.building import (
    Piece,
    as_data_frame,
    data_frame,
    frame_of,
    joined,
    stored_vector,
    with_row_names,
)
from rtwin.frames.coding import Coded, as_categorical, coded, with_levels
from rtwin.frames.names import unique_names


def cbind(
    items: Sequence[Any],
    names: Sequence[str],
    *,
    stringsAsFactors: bool = False,
    row_names: VectorLike = ...,
) -> pd.DataFrame:
    """As `data_frame`, but the names stay as they are."""
    piece = joined(items, names, as_factors=stringsAsFactors)
    return frame_of(piece if row_names is ... else with_row_names(piece, row_names))


def stacked(columns: Sequence[Stored], adds_levels: Sequence[bool] | None = None) -> Stored:
    """Stored columns end to end. If the first is a factor, so is the result."""
    first = columns[0]
    if isinstance(first, np.ndarray) and all(column.dtype == first.dtype for column in columns):
        return np.concatenate(columns)
    if all(isinstance(column.dtype, pd.StringDtype) for column in columns):
        return text_column(np.concatenate([column_value(column) for column in columns]))
    values = [column_value(column) for column in columns]
    if is_factor(first):
        return _stacked_factor(values, adds_levels or [True] * len(values))
    vectors = [as_array(value) for value in values]
    if any(vector.dtype.kind == "M" for vector in vectors[1:]) and vectors[0].dtype.kind != "M":
        raise RError("a column of dates cannot be put below a column of another type")
    return as_column(concatenated(vectors))


def _stacked_factor(values: Sequence[Any], adds_levels: Sequence[bool]) -> Stored:
    is_ordered = all(value.ordered for value in values if is_factor(value))
    levels = factor_levels(values[0]).tolist()
    if all(is_factor(value) and factor_levels(value).tolist() == levels for value in values[1:]):
        return make_factor(np.concatenate([v.codes for v in values]), levels, ordered=is_ordered)
    factors = [coded(value) for value in values]
    known: dict[str, None] = {}
    for value, factor, adds in zip(values, factors, adds_levels, strict=True):
        if is_factor(value):
            known.update(dict.fromkeys(factor.levels.tolist()))
        elif adds and typeof(value) == "character":
            known.update(dict.fromkeys(text for text in value.tolist() if text is not NA))
    levels = list(known)
    codes = [
        factor.codes if factor.levels.tolist() == levels else with_levels(factor, levels).codes
        for factor in factors
    ]
    if any(level not in known for factor in factors for level in factor.levels.tolist()):
        warn("invalid factor level, NA generated")
    return as_categorical(Coded(np.concatenate(codes), string_array(levels), is_ordered))


def _rows_of(item: Any, names: list[str]) -> Piece:
    """An argument's columns in the order of ``names``."""
    own: list[str] | None
    if isinstance(item, pd.DataFrame):
        own, columns = column_names(item), stored_columns(item)
        is_numbered = has_automatic_row_names(item) or _counts_on(item.index, 0)
        rows = None if is_numbered or is_tibble(item) else item.index
    elif is_listlike(item):
        values, own = parts(item)
        columns, rows = list(map(stored_vector, values)), None
        if len({len(column) for column in columns}) > 1:
            raise RError("invalid list argument: all variables should have the same length")
    else:
        cells = stored_vector(item)
        if len(names) % len(cells):
            warn(f"number of columns of result, {len(names)}, is not a multiple of vector length")
        return Piece(names, [cells[j % len(cells) :][:1] for j in range(len(names))], 1)
    if len(columns) != len(names):
        raise RError(f"numbers of columns of arguments do not match: {len(names)}, {len(columns)}")
    if own and own != names:
        if sorted(own) != sorted(names):
            raise RError(f"names do not match previous names: {own} and {names}")
        columns = [columns[own.index(name)] for name in names]
    return Piece(names, columns, len(columns[0]), rows)


def _bound_row_names(pieces: list[Piece], tags: list[str], are_vectors: list[bool]) -> Index | None:
    """Numbers run on for as long as all rows before are numbered from 1."""
    if not any(tags) and all(piece.rows is None for piece in pieces):
        return None
    labels: list[Any] = []
    total, is_plain = 0, True
    for piece, tag, is_vector in zip(pieces, tags, are_vectors, strict=True):
        start = total if is_plain or is_vector else 0
        rows = pd.RangeIndex(start, start + piece.length) if piece.rows is None else piece.rows
        if tag:
            own = index_labels(pd.RangeIndex(piece.length) if piece.rows is None else rows)
            rows = text_index([f"{tag}.{name}" for name in own] if piece.length > 1 else [tag])
        is_plain = is_plain and not tag and (piece.rows is None or _counts_on(rows, total))
        labels.append(rows)
        total += piece.length
    if all(rows.dtype.kind == "i" for rows in labels):
        numbers = pd.Index(np.concatenate(labels))
        if numbers.is_unique:
            return numbers
    return text_index(unique_names([name for rows in labels for name in index_labels(rows)], ""))


def _counts_on(rows: Index, start: int) -> bool:
    return rows.dtype.kind == "i" and np.array_equal(rows, np.arange(start, start + len(rows)))


def _as_first_frame(item: Any, as_factors: bool) -> pd.DataFrame:
    """With no frame to follow, R names the columns by their values."""
    values, names = parts(item)
    if not (names and is_listlike(item)):
        names = [f'"{v}"' if isinstance(v, str) else item_strings(RList([v]))[0] for v in values]
    columns = RList(values)
    columns.names = names
    return data_frame(columns, stringsAsFactors=as_factors)


def rbind(
    items: Sequence[Any],
    names: Sequence[str],
    *,
    make_row_names: bool = True,
    stringsAsFactors: bool = False,
) -> pd.DataFrame:
    """Frames, matrices, lists and vectors one below the other. Columns are matched by name."""
    given = [
        (as_data_frame(item) if isinstance(item, np.ndarray) and item.ndim == 2 else item, tag)
        for item, tag in zip(items, names, strict=True)
    ]
    kept = [(v, tag) for v, tag in given if v is not None and (is_listlike(v) or np.size(v))]
    kept = [(v, tag) for v, tag in kept if not is_listlike(v) or all(getattr(v, "shape", [len(v)]))]
    if not kept:
        frames = [item for item, _ in given if isinstance(item, pd.DataFrame)]
        return next((frame for frame in frames if frame.shape[1]), frames[0]).copy()
    values, tags = [item for item, _ in kept], [tag for _, tag in kept]
    are_frames = [isinstance(item, pd.DataFrame) for item in values]
    first = (
        values[are_frames.index(True)]
        if any(are_frames)
        else _as_first_frame(values[0], stringsAsFactors)
    )
    header = column_names(first)
    pieces = [_rows_of(item, header) for item in values]
    # The first frame decides the types, also where a vector or list comes before it.
    lead = [] if are_frames[0] else [[column[:0] for column in stored_columns(first)]]
    adds_levels = [True] * len(lead) + are_frames
    columns = [
        stacked(parts_of_column, adds_levels)
        for parts_of_column in zip(*lead, *(piece.columns for piece in pieces), strict=True)
    ]
    rows = None
    if make_row_names and not is_tibble(first):
        rows = _bound_row_names(pieces, tags, [not is_listlike(item) for item in values])
    return make_frame(first.columns, columns, rows, tibble=is_tibble(first))
