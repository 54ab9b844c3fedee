"""A frame of statistics by group, and a frame's columns stacked."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rtwin.base.combining import combine, from_scalars
from rtwin.base.elements import is_listlike, parts, take_vector
from rtwin.core.arrays import Array, Integers, names_of, string_array
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.pandas_values import Stored, as_column, column_value, make_frame, take_column
from rtwin.core.vectors import as_vector, is_factor
from rtwin.frames.building import Piece, grid_positions, stored_vector
from rtwin.frames.coding import (
    Coded,
    as_categorical,
    cell_codes,
    coded,
    group_codes,
    group_rows,
    relabelled,
)
from rtwin.frames.grouping import pieces


def _answer_columns(name: str, answers: list[Any]) -> tuple[list[str], list[Stored]]:
    """One column, or one for each element of longer answers."""
    if (vector := from_scalars(answers)) is not None:
        return [name], [as_column(vector)]
    sizes = {0 if is_listlike(answer) else len(as_vector(answer)) for answer in answers}
    if len(sizes) > 1 or 0 in sizes:
        raise RError("'FUN' must give each group a vector of one length; a list is not implemented")
    width, cells = sizes.pop(), combine(answers, None, use_names=False)
    if width == 1:
        return [name], [stored_vector(cells)]
    labels = names_of(as_vector(answers[0]))
    rows = np.arange(len(answers)) * width
    return (
        [f"{name}.{label}" for label in (range(1, width + 1) if labels is None else labels)],
        [as_column(take_vector(as_vector(cells), rows + j)) for j in range(width)],
    )


def aggregated(
    values: Piece, by: Piece, function: Callable[[Any], Any], *, drop: bool = True
) -> pd.DataFrame:
    """One row for each combination of the columns of ``by``; the first varies fastest."""
    if not values.length:
        raise RError("no rows to aggregate")
    if any(len(column) != values.length for column in by.columns):
        raise RError("arguments must have same length")
    factors = [coded(column_value(column)) for column in by.columns]
    codes, count = group_codes(factors) if factors else (np.zeros(values.length, np.int64), 1)
    groups = group_rows(codes, count)
    first = np.array([rows[0] for rows in groups], np.int64)
    keys = [column.take(first) for column in by.columns]
    names, columns, matrices = [], [], []
    for name, column in zip(values.names or (), values.columns, strict=True):
        answers = list(map(function, pieces(column_value(column), groups)))
        new_names, new_columns = _answer_columns(name, answers)
        names += new_names
        columns += new_columns
        matrices += [new_names] * (len(new_names) > 1)
    if factors and not drop:
        cells, shape = cell_codes(factors)
        source = np.full(int(np.prod(shape)), -1)
        source[cells[first]] = np.arange(count)
        columns = [take_column(column, source, has_gaps=True) for column in columns]
        keys = [
            _key_column(column, factor, places)
            for column, factor, places in zip(
                by.columns, factors, grid_positions(shape), strict=True
            )
        ]
    frame = make_frame([*(by.names or ()), *names], keys + columns)
    if matrices:
        # R holds these as one matrix each, and so prints them with a common number of digits.
        frame.attrs["r_matrices"] = matrices
    return frame


def _key_column(column: Stored, factor: Coded, codes: Integers) -> Stored:
    """The values of a grouping column that have these codes."""
    if is_factor(column):
        return as_categorical(factor._replace(codes=codes))
    rows = np.zeros(len(factor.levels) + 1, np.int64)
    rows[factor.codes] = np.arange(len(column))
    return column.take(rows[codes])


@public("bits")
def stack(x: Any, select: Any = None) -> pd.DataFrame:
    """The vectors of a frame or dict in one column ``values``, with their names in ``ind``."""
    if select is not None:
        from rtwin.frames.selecting import subset

        x = subset(x, select=select)
    items, names = parts(x)
    if not is_listlike(x) or not names:
        raise RError("stack needs a data frame or a named list")
    kept: list[tuple[str, Array]] = [
        (name, as_vector(item))
        for name, item in zip(names, items, strict=True)
        if not (is_factor(item) or is_listlike(item) or np.ndim(item) > 1)
    ]
    if not kept:
        raise RError("at least one vector element is required")
    if len(kept) < len(items):
        warn("non-vector columns will be ignored")
    labels, vectors = [name for name, _ in kept], [vector for _, vector in kept]
    codes = np.arange(len(kept)).repeat([len(vector) for vector in vectors])
    origin = as_categorical(relabelled(Coded(codes, string_array(labels)), labels))
    values = stored_vector(combine(vectors, None, use_names=False))
    return make_frame(["values", "ind"], [values, origin])
