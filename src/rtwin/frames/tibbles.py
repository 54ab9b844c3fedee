"""Tibbles: data frames that have no row names and print in brief."""

from typing import Any

import numpy as np
import pandas as pd

from rtwin.core.arrays import RArray
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import is_list, list_parts
from rtwin.core.pandas_values import as_column, has_automatic_row_names, is_tibble, row_names
from rtwin.frames.building import (
    Piece,
    frame_of,
    piece_of,
    recycled_column,
    stored_vector,
    table_piece,
    with_row_names,
)


def _checked(piece: Piece) -> Piece:
    names = piece.names or []
    if len(set(names)) < len(names):
        repeat = next(name for i, name in enumerate(names) if name in names[:i])
        raise RError(f"column name `{repeat}` must not be duplicated")
    return piece


def _extended(piece: Piece, name: str, value: Any) -> Piece:
    """A tibble with more columns. Only a length of 1 is recycled."""
    is_frame = isinstance(value, pd.DataFrame)
    if is_list(value) or (np.ndim(value) > 1 and not (is_frame and not name)):
        raise RError(f"column `{name}`: a list, matrix or frame as one column is not implemented")
    new = piece_of(value) if is_frame else Piece([name], [stored_vector(value)], 0)
    lengths = {len(column) for column in piece.columns[:1] + new.columns[:1]}
    if len(lengths - {1}) > 1:
        raise RError(
            f"tibble columns must have compatible sizes: column `{name}` has "
            f"{len(new.columns[0])} values, and those before it {piece.length}"
        )
    length = min(lengths - {1}, default=min(lengths, default=0))
    columns = [recycled_column(column, length) for column in piece.columns + new.columns]
    return Piece([*(piece.names or ()), *(new.names or ())], columns, length)


@public("bits")
def tibble(*parts: Any, **columns: Any) -> pd.DataFrame:
    """A DataFrame that prints as a tibble. Names are kept as given; only length 1 is recycled.

    A callable gets the columns so far: ``tibble(x=[1, 2], y=lambda d: d.x * 2)``. A positional
    dict or frame adds its columns.
    """
    piece = Piece([], [], 0)
    for part in (*parts, columns):
        if not isinstance(part, dict | pd.DataFrame):
            raise RError("each column of a tibble needs a name: write tibble(x=x)")
        for name, value in part.items() if isinstance(part, dict) else [("", part)]:
            computed = value(frame_of(piece, tibble=True)) if callable(value) else value
            if computed is not None:
                piece = _extended(piece, str(name), computed)
    return frame_of(_checked(piece), tibble=True)


@public("bits", "as_tibble")
def as_tibble(x: Any, rownames: str | None = None) -> pd.DataFrame:
    """A frame, matrix, dict, table or vector as a tibble.

    Row names are dropped, unless ``rownames`` names a first column to hold them.
    """
    if is_list(x):
        items, names = list_parts(x)
        if items and not (names and all(names)):
            raise RError("each column of a tibble needs a name")
        return tibble(dict(zip(names or (), items, strict=True)))
    is_table = isinstance(x, RArray) and x.r_class == "table"
    piece = table_piece(x, "n", as_factors=False) if is_table else piece_of(x)
    if piece.names is None and np.ndim(x) < 2:
        piece = piece._replace(names=["value"])
    frame = frame_of(_checked(piece), tibble=rownames is None)
    return frame if rownames is None else as_tibble(rownames_to_column(frame, rownames))


@public("bits")
def tribble(*cells: Any) -> pd.DataFrame:
    """A tibble written row by row, after its names: ``tribble("~x", "~y", 1, "a", 2, "b")``."""
    is_name = [isinstance(cell, str) and cell.startswith("~") for cell in cells]
    width = [*is_name, False].index(False)
    if not width or len(cells) % width:
        raise RError(f"tribble needs names such as '~x' and whole rows; found {width} names")
    return tibble({cells[j][1:].strip(): cells[width + j :: width] for j in range(width)})


@public("bits", "rownames_to_column")
def rownames_to_column(data: pd.DataFrame, var: str = "rowname") -> pd.DataFrame:
    """A frame with its row names as a new first column."""
    piece = piece_of(data)
    columns = [as_column(row_names(data)), *piece.columns]
    extended = Piece([var, *(piece.names or ())], columns, piece.length)
    return frame_of(_checked(extended), tibble=is_tibble(data))


@public("bits", "column_to_rownames")
def column_to_rownames(data: pd.DataFrame, var: str = "rowname") -> pd.DataFrame:
    """A data frame in which one column has become the row names."""
    if not has_automatic_row_names(data) and data.index.dtype.kind not in "iu":
        raise RError("`data` must be a data frame without row names")
    if var not in data.columns:
        raise RError(f"can't find column `{var}` in `data`")
    return frame_of(with_row_names(piece_of(data), var))
