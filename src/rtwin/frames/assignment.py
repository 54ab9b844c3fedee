"""R's ``[<-``, ``[[<-`` and ``$<-`` on a data frame. Each gives a changed copy."""

import dataclasses
from typing import Any

import numpy as np
import pandas as pd

from rtwin.base.assignment import assign_at as assign_in_vector
from rtwin.base.elements import is_listlike, parts
from rtwin.base.positions import is_all, positions
from rtwin.core.arrays import Integers, string_array
from rtwin.core.conditions import RError, warn
from rtwin.core.pandas_values import (
    Index,
    Stored,
    column_names,
    column_value,
    index_labels,
    lent_columns,
    make_frame,
    stored_column,
    take_column,
    text_index,
)
from rtwin.core.vectors import as_array, as_vector, coerce, is_frame, is_plain, typeof
from rtwin.frames.building import piece_of, recycled_column, stored_vector
from rtwin.frames.indexing import is_by_name, is_cell_index
from rtwin.frames.names import unique_names

_SCALARS = (float, int, str, np.generic)


# Above this many cells, sharing columns through pandas' copy-on-write beats building a frame.
_MANY_CELLS = 20_000
# Beyond this many columns, pandas warns of each one that is inserted.
_MANY_COLUMNS = 100


@dataclasses.dataclass(slots=True)
class _Draft:
    """A frame while it is changed. ``changed`` holds new columns by place; None leaves one out.

    A column is never changed in place, since it may still be the one that ``source`` holds.
    """

    source: pd.DataFrame
    names: list[str]
    rows: Index
    changed: dict[int, Stored | None]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "_Draft":
        return cls(frame, column_names(frame), frame.index, {})

    def column(self, place: int) -> Stored | None:
        return self.changed[place] if place in self.changed else stored_column(self.source, place)

    def finished(self) -> pd.DataFrame:
        length, width = self.source.shape
        removed = {place for place, column in self.changed.items() if column is None}
        may_insert = len(self.names) <= max(width, _MANY_COLUMNS)
        keeps_layout = self.rows is self.source.index and not removed and may_insert
        if keeps_layout and (len(self.changed) <= 1 or length * width > _MANY_CELLS):
            frame = self.source.copy(deep=False)
            for place in sorted(self.changed):
                if place >= width:
                    frame.insert(place, self.names[place], self.changed[place], True)
                else:
                    frame.isetitem(place, self.changed[place])  # type: ignore[arg-type]
            return frame
        same = [place for place in range(width) if place not in self.changed]
        columns = dict(zip(same, lent_columns(self.source, same), strict=True)) | self.changed
        kept = sorted(columns.keys() - removed)
        return make_frame(
            [self.names[place] for place in kept],
            [columns[place] for place in kept],
            self.rows.view(),
            like=self.source,
        )

    def column_places(self, index: Any, offered: list[str] | None = None) -> list[int]:
        """The positions of these columns, of which new ones get a name and no values yet."""
        width = len(self.names)
        if is_all(index):
            return list(range(width))
        if type(index) is str and index:
            if index not in self.names:
                self.names.append(index)
                self.changed[width] = None
            return [self.names.index(index)]
        found, new_names = positions(index, width, string_array(self.names), grow=True)
        places: list[int] = found.tolist()
        if min(places, default=0) < 0:
            raise RError("missing values are not allowed in subscripted assignments of data frames")
        if len(set(places)) < len(places):
            raise RError("duplicate subscripts for columns")
        added = sorted(place for place in places if place >= width)
        if added != list(range(width, width + len(added))):
            raise RError("new columns would leave holes after existing columns")
        for place in added:
            own = offered[places.index(place) % len(offered)] if offered else ""
            self.names.append(new_names[place - width] if new_names else own or f"V{place + 1}")
            self.changed[place] = None
        return places

    def row_places(self, index: Any) -> Integers:
        """The positions of these rows, after adding the new ones, filled with NA."""
        length = len(self.rows)
        if type(index) is int and 1 <= index <= length:
            return np.array([index - 1])
        labels = index_labels(self.rows) if is_by_name(index) else None
        places, new_names = positions(index, length, labels, grow=True)
        if len(places) and places.min() < 0:
            raise RError("missing values are not allowed in subscripted assignments of data frames")
        if len(places) and (end := int(places.max()) + 1) > length:
            self._grow(end, new_names)
        return np.asarray(places)

    def _grow(self, end: int, new_names: Any) -> None:
        length = len(self.rows)
        source = np.where(np.arange(end) < length, np.arange(end), -1)
        self.changed = {
            place: None if column is None else take_column(column, source, has_gaps=True)
            for place, column in enumerate(map(self.column, range(len(self.names))))
        }
        if not new_names and self.rows.equals(pd.RangeIndex(length)):
            self.rows = pd.RangeIndex(end)
        elif not new_names and self.rows.dtype.kind == "i" and self.rows.max() < length:
            self.rows = self.rows.append(pd.RangeIndex(length, end))
        else:
            added = new_names or map(str, range(length + 1, end + 1))
            self.rows = text_index(unique_names([*index_labels(self.rows), *added]))

    def put(self, place: int, rows: Integers, value: Stored) -> None:
        """Set some rows of a column, whose type changes as a vector's would."""
        column = self.column(place)
        if column is None:
            column = take_column(value, np.full(len(self.rows), -1), has_gaps=True)
        if isinstance(column, np.ndarray) and column.dtype == value.dtype:
            column = column.copy()
            column[rows] = value
        else:
            changed = assign_in_vector(column_value(column), rows + 1, value=column_value(value))
            column = stored_vector(changed)
        self.changed[place] = column


def _fitted(column: Stored, length: int) -> Stored:
    if len(column) != length and not (0 < len(column) < length and length % len(column) == 0):
        raise RError(f"replacement has {len(column)} row(s), data has {length}")
    return recycled_column(column, length)


def _new_columns(value: Any, length: int, count: int) -> list[Stored | None]:
    """What goes into each of ``count`` columns of ``length`` rows."""
    if value is None:
        return [None] * count
    if isinstance(value, _SCALARS):
        return [recycled_column(stored_vector(value), length) for _ in range(count)]
    if not is_listlike(value):
        cells = stored_vector(value)
        if count > 1 and (not len(cells) or length * count % len(cells)):
            raise RError(f"replacement has {len(cells)} items, need {length * count}")
        cells = _fitted(cells, length * count)
        return [cells[j * length : (j + 1) * length].copy() for j in range(count)]
    items = parts(value)[0]
    if not items:
        return [None] * count
    if len(items) > count:
        warn(f"provided {len(items)} variables to replace {count} variables")
    chosen = [items[j % len(items)] for j in range(count)]
    if any(map(is_listlike, chosen)):
        raise RError("a list as one column of a data frame is not implemented")
    return [None if item is None else _fitted(stored_vector(item), length) for item in chosen]


def _assign_cells(draft: _Draft, index: Any, value: Any) -> None:
    """``d[is.na(d)] <- 0``: a logical matrix of the frame's shape, or rows and columns in pairs."""
    cells, shape = as_array(index), draft.source.shape
    if typeof(cells) == "logical" and cells.shape == shape:
        columns, rows = (np.asarray(cells).T == 1).nonzero()
    elif typeof(cells) in ("integer", "double") and cells.shape[1] == 2:
        rows, columns = np.asarray(coerce(cells, "integer")).T - 1
        if not ((rows >= 0) & (rows < shape[0]) & (columns >= 0) & (columns < shape[1])).all():
            raise RError("subscript out of bounds")
    else:
        raise RError("unsupported matrix index in replacement")
    if len(rows):
        values = _fitted(stored_vector(value), len(rows))
        for place in np.unique(columns).tolist():
            mine = np.flatnonzero(columns == place)
            draft.put(place, rows[mine], values.take(mine))


def assign_at(frame: pd.DataFrame, *indices: Any, value: Any) -> pd.DataFrame:
    """``d[j] <- value``, ``d[i, j] <- value`` or ``d[cells] <- value``."""
    if len(indices) > 2:
        raise RError("incorrect number of subscripts")
    draft = _Draft.of(frame)
    if len(indices) == 1 and is_cell_index(indices[0]):
        _assign_cells(draft, indices[0], value)
        return draft.finished()
    i, j = (slice(None), slice(None), *indices)[-2:]
    rows = None if is_all(i) else draft.row_places(i)
    places = draft.column_places(j, parts(value)[1] if is_listlike(value) else None)
    if rows is not None and not len(rows):
        return draft.finished()
    length = len(draft.rows) if rows is None else len(rows)
    for place, column in zip(places, _new_columns(value, length, len(places)), strict=True):
        if rows is None:
            draft.changed[place] = column
        elif column is None:
            raise RError("replacement has length zero")
        else:
            draft.put(place, rows, column)
    return draft.finished()


def assign_element(frame: pd.DataFrame, *indices: Any, value: Any) -> pd.DataFrame:
    """``d$name <- value``, ``d[[j]] <- value`` or ``d[[i, j]] <- value``."""
    if any(type(index) is not str and len(as_vector(index)) != 1 for index in indices):
        raise RError("only a single element should be replaced")
    if len(indices) != 1:
        return assign_at(frame, *indices, value=value)
    draft = _Draft.of(frame)
    (place,) = draft.column_places(indices[0])
    if is_plain(value) and value.shape == (len(frame),):
        draft.changed[place] = value.copy()
        return draft.finished()
    if value is None:
        draft.changed[place] = None
        return draft.finished()
    if is_listlike(value) or getattr(value, "ndim", 0) > 1:
        columns = piece_of(value).columns
        if len(columns) != 1 or not (is_frame(value) or np.ndim(value) == 2):
            raise RError("a list, or several columns, as one column is not implemented")
        value = column_value(columns[0])
    draft.changed[place] = _fitted(stored_vector(value), len(frame))
    return draft.finished()
