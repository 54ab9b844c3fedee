"""Making data frames from vectors, matrices, tables, lists and other frames."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rtwin.base.elements import dots
from rtwin.core.arrays import Array, RArray, dimnames_of, labelled, names_of, storage_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.lists import ListArray, is_list, list_parts
from rtwin.core.missing import is_na_scalar
from rtwin.core.pandas_values import (
    Index,
    Stored,
    as_column,
    automatic_rows,
    column_names,
    column_value,
    has_automatic_row_names,
    is_text,
    is_tibble,
    lent_columns,
    make_frame,
    numbered_rows,
    stored_columns,
    text_index,
)
from rtwin.core.results import RResult
from rtwin.core.vectors import (
    MAX_INTEGER,
    VectorLike,
    as_array,
    as_vector,
    coerce,
    is_factor,
    is_plain,
    typeof,
    with_na,
)
from rtwin.frames.coding import Coded, as_categorical, as_labels, coded, relabelled
from rtwin.frames.names import syntactic_names, unique_names
from rtwin.frames.tables import default_levels


class Piece(NamedTuple):
    """What an argument adds to a frame. Its columns are copied or lent; ``names`` may be None."""

    names: list[str] | None
    columns: list[Stored]
    length: int
    rows: Index | None = None


def vector_value(value: VectorLike) -> Any:
    """A factor as a Categorical, and anything else as a vector."""
    return getattr(value, "array", value) if is_factor(value) else as_vector(value)


def stored_vector(value: VectorLike, as_factors: bool = False) -> Stored:
    """A copy of a vector or factor, ready to be a column."""
    if not as_factors and is_text(value):
        return as_column(value)
    if is_na_scalar(value):
        return as_column(with_na(np.zeros(1, np.bool_), np.ones(1, np.bool_)))
    vector = vector_value(value)
    needs_levels = as_factors and vector.dtype == object
    return as_categorical(coded(vector)) if needs_levels else as_column(vector)


def recycled_column(column: Stored, length: int) -> Stored:
    """A stored column repeated up to a length."""
    return column if len(column) == length else column.take(np.arange(length) % len(column))


def piece_of(value: Any, as_factors: bool = False) -> Piece:
    """A value as columns."""
    if isinstance(value, pd.DataFrame):
        rows = None if has_automatic_row_names(value) or is_tibble(value) else value.index.view()
        return Piece(column_names(value), lent_columns(value), len(value), rows)
    if is_plain(value) and value.ndim == 1:
        return Piece(None, [value.copy()], len(value))
    if not as_factors and is_text(value):
        return Piece(None, [as_column(value)], len(value))
    if is_factor(value):
        return Piece(None, [stored_vector(value)], len(value))
    if isinstance(value, RResult):
        value = value.r_fields()
    if isinstance(value, ListArray):
        raise RError("a data frame with columns of lists is not implemented; use unlist first")
    if is_list(value):
        return joined(*list_parts(value), as_factors=as_factors)
    values = as_array(value)
    if isinstance(values, RArray) and values.r_class == "table":
        return table_piece(values)
    if values.ndim > 1:
        return _matrix_piece(values, as_factors)
    names = names_of(values)
    has_rows = names is not None and any(names) and len(set(names)) == len(names)
    rows = _label_index(names) if has_rows else None
    is_ready = not as_factors and not is_na_scalar(value)
    column = as_column(values) if is_ready else stored_vector(value, as_factors)
    return Piece(None, [column], len(values), rows)


def _label_index(labels: Any) -> Index:
    return text_index(unique_names([text if isinstance(text, str) else "NA" for text in labels]))


def _matrix_piece(values: Array, as_factors: bool) -> Piece:
    row_labels, *others = dimnames_of(values)
    cells = np.asarray(values).reshape(len(values), math.prod(values.shape[1:]), order="F")
    storage = storage_of(values)
    columns = [stored_vector(labelled(c, storage=storage), as_factors) for c in cells.T]
    names = None
    if any(labels is not None for labels in others):
        names = [""]
        for labels, extent in zip(others, values.shape[1:], strict=True):
            parts = range(1, extent + 1) if labels is None else labels
            names = [f"{name}.{part}" for part in parts for name in names]
        names = [name[1:] or f"V{number}" for number, name in enumerate(names, 1)]
    rows = None if row_labels is None else _label_index(row_labels)
    return Piece(names, columns, len(values), rows)


def table_piece(table: Array, response: str = "Freq", as_factors: bool = True) -> Piece:
    """A table with one row for each cell."""
    titles = (table.axis_names if isinstance(table, RArray) else None) or ("",) * table.ndim
    columns = []
    for labels, codes, extent in zip(
        dimnames_of(table), grid_positions(table.shape), table.shape, strict=True
    ):
        if labels is None:
            labels = as_vector(default_levels(extent))
        if as_factors:
            columns.append(as_categorical(relabelled(Coded(codes, labels), labels.tolist())))
        else:
            columns.append(as_column(labels[codes]))
    names = [title or f"Var{number}" for number, title in enumerate(titles, 1)]
    return Piece([*names, response], [*columns, as_column(as_vector(table))], table.size)


def grid_positions(shape: Sequence[int]) -> list[Array]:
    """For each axis, the position on it of every cell, with the first axis varying fastest."""
    if math.prod(shape) > MAX_INTEGER:
        raise RError(f"{math.prod(shape)} combinations are too many for one data frame")
    return list(np.indices(shape[::-1]).reshape(len(shape), math.prod(shape))[::-1])


def joined(items: Sequence[Any], tags: Sequence[str] | None, *, as_factors: bool = False) -> Piece:
    """Arguments side by side, named and recycled as ``data.frame`` does it."""
    pieces: list[Piece] = []
    names: list[str] = []
    for item, tag in zip(items, tags or [""] * len(items), strict=True):
        if item is not None:
            pieces.append(piece := piece_of(item, as_factors))
            series_name = item.name if isinstance(item, pd.Series) else None
            names += _piece_names(piece, tag or str(series_name or ""), len(names))
    lengths = [piece.length for piece in pieces if piece.columns or piece.length]
    length = max(lengths, default=0)
    if any(short != length and (not short or length % short) for short in lengths):
        listed = ", ".join(map(str, dict.fromkeys(lengths)))
        raise RError(f"arguments imply differing number of rows: {listed}")
    columns = [recycled_column(column, length) for piece in pieces for column in piece.columns]
    return Piece(names, columns, length, _first_row_names(pieces, length))


def _piece_names(piece: Piece, tag: str, columns_before: int) -> list[str]:
    if len(piece.columns) == 1:
        # R would name an unnamed vector by the expression that gave it.
        return piece.names or [tag or f"V{columns_before + 1}"]
    own = piece.names or [str(number + 1) for number in range(len(piece.columns))]
    return [f"{tag}.{name}" for name in own] if tag else own


def _first_row_names(pieces: Iterable[Piece], length: int) -> Index | None:
    for piece in pieces:
        if piece.rows is not None:
            if piece.length == length:
                return piece.rows
            warn("row names were found from a short variable and have been discarded")
            break
    return None


def row_index(labels: VectorLike, length: int) -> Index:
    """Row names that a user gave, as an index."""
    is_ready = is_text(labels)
    values = labels if is_ready else as_vector(labels)
    if len(values) != length:
        raise RError(f"row names supplied are of the wrong length: {len(values)}, not {length}")
    if not is_ready and (values != values).any():
        raise RError("missing values in 'row.names' are not allowed")
    if typeof(values) == "integer":
        index = numbered_rows(np.asarray(values) - 1)
    else:
        index = text_index(coerce(values, "character"))
    if not index.is_unique:
        repeated = as_labels(values[index.duplicated()])[0]
        raise RError(f"duplicate 'row.names' are not allowed: '{repeated}'")
    return index


def with_row_names(piece: Piece, row_names: VectorLike) -> Piece:
    """Set the row names: to a vector, or to the column that has this name or number."""
    if row_names is None:
        return piece._replace(rows=None)
    given, names = as_vector(row_names), piece.names or []
    if len(given) != 1 or (piece.length == 1 and given.dtype == object and given[0] not in names):
        return piece._replace(rows=row_index(given, piece.length))
    key = given.item()
    place = (names.index(key) if key in names else -1) if isinstance(key, str) else int(key) - 1
    if not 0 <= place < len(names):
        raise RError(f"'row.names' should specify one of the variables, and {key!r} is none")
    rows = row_index(column_value(piece.columns[place]), piece.length)
    columns = piece.columns[:place] + piece.columns[place + 1 :]
    return Piece(names[:place] + names[place + 1 :], columns, piece.length, rows)


def frame_of(piece: Piece, *, check_names: bool = False, tibble: bool = False) -> pd.DataFrame:
    """The finished frame."""
    names = piece.names or [f"V{number + 1}" for number in range(len(piece.columns))]
    rows = automatic_rows(piece.length) if piece.rows is None or tibble else piece.rows
    header = syntactic_names(names) if check_names else names
    return make_frame(header, piece.columns, rows, tibble=tibble)


@public("bits")
def data_frame(
    *arguments: Any,
    row_names: VectorLike = ...,
    check_names: bool = True,
    stringsAsFactors: bool = False,
    **columns: Any,
) -> pd.DataFrame:
    """A DataFrame with R's column types, names and recycling: ``data_frame(x=x, g="a")``.

    A positional dict, matrix, table or frame adds all its columns. Row names come from the first
    argument that has names, unless ``row_names`` gives them, or names a column, or is None.
    """
    if refused := columns.keys() & {"check_rows", "fix_empty_names"}:
        raise RError(f"data_frame: the argument '{min(refused)}' is not implemented")
    piece = joined(*dots(arguments, columns), as_factors=stringsAsFactors)
    if row_names is not ...:
        if not piece.columns and row_names is not None:
            piece = piece._replace(length=len(as_vector(row_names)))
        piece = with_row_names(piece, row_names)
    return frame_of(piece, check_names=check_names)


@public("bits")
def as_data_frame(
    x: Any,
    row_names: VectorLike = None,
    optional: bool = False,
    *,
    responseName: str = "Freq",
    stringsAsFactors: bool | None = None,
    col_names: VectorLike = None,
    check_names: bool = True,
    nm: str = "x",
) -> pd.DataFrame:
    """A matrix, list, table or vector as a DataFrame. A table gives one row for each cell.

    ``nm`` names the column of a vector, where R would use the expression that gave it.
    """
    if col_names is not None:
        x = dict(zip(as_labels(col_names), list_parts(x)[0], strict=True))
    if isinstance(x, RArray) and x.r_class == "ftable":
        from rtwin.frames.flat_tables import unflattened

        x = unflattened(x)
    is_table = isinstance(x, RArray) and x.r_class == "table"
    if is_table:
        piece = table_piece(x, responseName, stringsAsFactors is not False)
    else:
        piece = joined([], None) if x is None else piece_of(x, bool(stringsAsFactors))
    if piece.names is None and np.ndim(x) < 2:
        piece = piece._replace(names=[nm])
    if row_names is not None:
        piece = piece._replace(rows=row_index(row_names, piece.length))
    return frame_of(piece, check_names=check_names and not optional and (is_table or is_list(x)))


@public("bits")
def expand_grid(
    *arguments: Any, KEEP_OUT_ATTRS: bool = True, stringsAsFactors: bool = True, **columns: Any
) -> pd.DataFrame:
    """One row for each combination of the vectors' elements; the first varies fastest.

    Strings become factors whose levels are in the order given. R's attribute ``out.attrs`` is
    never kept, whatever ``KEEP_OUT_ATTRS`` says.
    """
    items, tags = dots(arguments, columns)
    if len(items) == 1 and isinstance(items[0], pd.DataFrame):
        items, tags = stored_columns(items[0]), column_names(items[0])
    elif len(items) == 1 and is_list(items[0]):
        parts, names = list_parts(items[0])
        items, tags = list(parts), names or [""] * len(parts)
    stored = []
    for vector in map(vector_value, items):
        if stringsAsFactors and vector.dtype == object:
            vector = as_categorical(relabelled(Coded(np.arange(len(vector)), vector), list(vector)))
        stored.append(as_column(vector))
    places = grid_positions([len(column) for column in stored])
    return make_frame(
        [tag or f"Var{number}" for number, tag in enumerate(tags, 1)],
        [column.take(rows) for column, rows in zip(stored, places, strict=True)],
    )
