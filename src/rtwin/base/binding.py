"""Binding vectors and matrices side by side, or one above another."""

from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.dispatch import frame_method
from rtwin.base.elements import (
    arranged,
    dots,
    factor_codes,
    is_listlike,
    layout_of,
    parts,
    refuse,
    typed,
)
from rtwin.core.arrays import Array, RArray, dimnames_of, labelled, names_of, storage_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.time_series import is_series, over, shared_period, timed
from rtwin.core.vectors import (
    DOUBLE,
    INTEGER,
    NUMBER_TYPES,
    Value,
    as_array,
    as_vector,
    coerce,
    common_type,
    is_factor,
    is_frame,
    recycled,
)

_FRAME_OPTIONS = ("stringsAsFactors", "make_row_names", "check_names", "row_names")


def _operand(item: Any) -> Array:
    values = as_array(factor_codes(item) if is_factor(item) else item)
    values = coerce(values, "double") if values.dtype.kind == "M" else values
    return values if values.ndim <= 2 else as_vector(values)


def _breadth(blocks: list[Array], across: int) -> int:
    """The extent that all the blocks must share."""
    extents = [(i, b.shape[across]) for i, b in enumerate(blocks, 1) if b.ndim == 2]
    breadth = extents[0][1] if extents else max(map(len, blocks))
    word = ("rows", "columns")[across]
    for i, extent in extents:
        if extent != breadth:
            raise RError(f"number of {word} of matrices must match (see arg {i})")
    for i, block in enumerate(blocks, 1):
        if block.ndim == 1 and len(block) and (len(block) > breadth or breadth % len(block)):
            warn(f"number of {word} of result is not a multiple of vector length (arg {i})")
            break
    return breadth


def _labels(blocks: list[Array], tags: list[str], breadth: int, along: int) -> list[Any]:
    joined: list[Any] = []
    is_labelled, shared = False, None
    for block, tag in zip(blocks, tags, strict=True):
        if block.ndim == 1:
            shared = names_of(block) if shared is None and len(block) == breadth > 0 else shared
            joined.append(tag)
            is_labelled = is_labelled or bool(tag)
            continue
        own = dimnames_of(block)
        labels = own[along]
        joined += [""] * block.shape[along] if labels is None else labels.tolist()
        is_labelled = is_labelled or labels is not None
        shared = own[1 - along] if shared is None else shared
    return [joined if is_labelled else None, shared][:: 1 if along == 0 else -1]


def _bound(items: list[Any], tags: list[str], along: int) -> Value:
    if all(item is None for item in items):
        return None
    if any(map(is_listlike, items)):
        pooled: list[Any] = []
        layouts = []
        for item in items:
            layouts.append(layout_of(item, len(pooled)))
            pooled += parts(item)[0]
        return arranged(pooled, _bound(layouts, tags, along))
    blocks = [_operand(item) for item in items]
    breadth, kind = _breadth(blocks, 1 - along), common_type(blocks)
    if any(b.ndim == 1 and len(b) == 0 for b in blocks) and (
        breadth or any(b.size for b in blocks)
    ):
        kept = [i for i, block in enumerate(blocks) if block.ndim == 2 or len(block)]
        blocks, tags = [blocks[i] for i in kept], [tags[i] for i in kept]
    rows = []
    for block in blocks:
        cells = np.asarray(coerce(block, kind))
        if cells.ndim == 1:
            rows.append((cells if len(cells) == breadth else recycled(cells, breadth))[np.newaxis])
        else:
            rows.append(cells.T if along else cells)
    joined = np.concatenate(rows)
    values = typed(joined.T if along else joined, kind)
    if not any(tags) and not any(isinstance(block, RArray) for block in blocks):
        return values
    return labelled(values, _labels(blocks, tags, breadth, along), storage=storage_of(values))


def _of_numbers(given: tuple[Any, ...], tags: list[str] | None, along: int) -> Array | None:
    """The matrix of numbers and of plain arrays of them that fit one another; otherwise None."""
    breadth, count, has_matrix = None, 0, False
    dtype: Any = INTEGER
    for value in given:
        if type(value) is ndarray and 0 < value.ndim <= 2:
            if value.dtype is DOUBLE:
                dtype = DOUBLE
            elif value.dtype is not INTEGER:
                return None
            is_matrix = value.ndim == 2
            own = value.shape[1 - along] if is_matrix else len(value)
            if own != breadth and (breadth is not None or not own):
                return None
            breadth, has_matrix = own, has_matrix or is_matrix
            count += value.shape[along] if is_matrix else 1
        elif type(value) in NUMBER_TYPES and value == value:
            count, dtype = count + 1, DOUBLE
        else:
            return None
    if breadth is None or (tags and has_matrix):
        return None
    rows, start = np.empty((count, breadth), dtype), 0
    for value in given:
        if has_matrix and type(value) is ndarray and value.ndim == 2:
            rows[start : start + value.shape[along]] = value.T if along else value
            start += value.shape[along]
        else:
            rows[start] = value
            start += 1
    cells = rows.T if along else rows
    return labelled(cells, (None, tags) if along else (tags, None)) if tags else cells


def _bind(name: str, values: tuple[Any, ...], named: dict[str, Any], deparse_level: int) -> Value:
    if deparse_level not in (0, 1):
        refuse(deparse_level=True)
    along, given = int(name == "cbind"), (*values, *named.values())
    keywords = [*[""] * len(values), *named] if named else None
    if (cells := _of_numbers(given, keywords, along)) is not None:
        return cells
    items, tags = dots(values, named)
    if not any(map(is_frame, items)):
        if along and (series := list(filter(is_series, items))):
            period = shared_period(series, union=True)
            items = [over(item, period) if is_series(item) else item for item in items]
            return timed(_bound(items, tags, along), period)
        return _bound(items, tags, along)
    options = {option: named.pop(option) for option in _FRAME_OPTIONS if option in named}
    return frame_method(name)(*dots(values, named), **options)


@public("bits")
def cbind(*values: Any, deparse_level: int = 1, **named: Any) -> Value:
    """Vectors, matrices or data frames side by side. Shorter vectors are recycled.

    R names a column after the variable passed. Here a keyword does: ``r.cbind(x=x, y=y)``.
    """
    return _bind("cbind", values, named, deparse_level)


@public("bits")
def rbind(*values: Any, deparse_level: int = 1, **named: Any) -> Value:
    """Vectors, matrices or data frames one above another. Keywords name the rows, as in `cbind`."""
    return _bind("rbind", values, named, deparse_level)
