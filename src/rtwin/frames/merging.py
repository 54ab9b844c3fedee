"""Joining two data frames, with the rows in R's order."""

import functools
from typing import Any

import numpy as np
import pandas as pd

from rtwin.base.collation import sort_key
from rtwin.core.arrays import Integers
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.pandas_values import (
    Stored,
    as_column,
    column_names,
    column_value,
    make_frame,
    row_names,
    stored_columns,
    take_column,
)
from rtwin.core.vectors import VectorLike, as_vector
from rtwin.frames.binding import stacked
from rtwin.frames.building import as_data_frame, grid_positions
from rtwin.frames.coding import Coded, coded, distinct_values, group_codes, with_na_level


class _Side:
    """One frame, as its keys and its other columns."""

    def __init__(self, frame: pd.DataFrame, by: VectorLike) -> None:
        names = ["Row.names", *column_names(frame)]
        known = {name: place for place, name in enumerate(names)} | {"row.names": 0}
        wanted = as_vector(by).tolist()
        places = [known.get(key, -1) if isinstance(key, str) else int(key) for key in wanted]
        if not all(0 <= place < len(names) for place in places):
            raise RError(f"'by' must specify a uniquely valid column: {wanted} of {names[1:]}")
        labels: Stored = as_column(row_names(frame)) if 0 in places else None
        columns = [labels, *stored_columns(frame)]
        others = [place for place in range(1, len(names)) if place not in places]
        self.length = len(frame)
        self.key_names, self.keys = [names[p] for p in places], [columns[p] for p in places]
        self.names, self.columns = [names[p] for p in others], [columns[p] for p in others]


def _shell_order(keys: Integers) -> Integers:
    """The order in which Shell's sort (1959), with Knuth's gaps 1, 4, 13, leaves equal keys.

    R documents no order for them; this is the one that it is seen to give.
    """
    if len(keys) < 9 or np.bincount(keys).max() == 1:
        return keys.argsort(kind="stable")
    gap = 1
    while gap <= len(keys) // 9:
        gap = 3 * gap + 1
    narrow = np.append(keys, keys.max() + 1).astype(np.min_scalar_type(keys.max() + 1))
    order = np.arange(len(keys))
    while gap:
        chains = np.append(order, np.full(-len(keys) % gap, len(keys))).reshape(-1, gap)
        ranks = narrow[chains].argsort(axis=0, kind="stable")
        order = np.take_along_axis(chains, ranks, 0).ravel()[: len(keys)]
        gap //= 3
    return order


def _matches(left: Integers, right: Integers, count: int) -> tuple[Integers, ...]:
    """The pairs of rows with equal keys, and each side's rows without a partner."""
    first = np.zeros(count, np.int64)
    first[left[::-1]] = np.arange(len(left), 0, -1)
    first *= np.bincount(right, minlength=count) > 0
    # Keys rank by their first row in x, and those that one side lacks have rank 0.
    distinct, ranks = distinct_values(np.append(first, 0))
    left, right = ranks[left], ranks[right]
    x_rows, y_rows = _shell_order(left), _shell_order(right)
    x_alone, y_counts = np.count_nonzero(left == 0), np.bincount(right, minlength=len(distinct))
    paired = x_rows[x_alone:]
    partners = y_counts[left[paired]]
    starts = (y_counts.cumsum() - y_counts)[left[paired]] - (partners.cumsum() - partners)
    y_paired = y_rows[starts.repeat(partners) + np.arange(partners.sum())]
    return paired.repeat(partners), y_paired, x_rows[:x_alone], y_rows[: y_counts[0]]


def _text_order(factors: list[Coded], rows: Integers) -> Integers:
    """R sorts an inner join on a factor, or on several keys, by their text."""
    codes, count = group_codes([factor._replace(codes=factor.codes[rows]) for factor in factors])
    member = np.zeros(count, np.int64)
    member[codes] = rows
    cells = zip(*(factor.levels[factor.codes[member]] for factor in factors), strict=True)
    texts = ["\r".join([text if text == text else "NA" for text in cell]) for cell in cells]
    is_last = [
        len(factors) == 1 and text != text for text in factors[0].levels[factors[0].codes[member]]
    ]
    order = sorted(range(count), key=lambda i: (is_last[i], sort_key(texts[i])))
    ranks = np.array(order, np.int64).argsort()
    return ranks[codes].argsort(kind="stable")


def _joined_rows(
    x: _Side, y: _Side, keys: list[Stored], all_x: bool, all_y: bool, sort: bool
) -> tuple[Integers, Integers, Integers]:
    """For each row of the result, its row in x, in y, and among the stacked keys."""
    factors = [with_na_level(coded(column_value(key))) for key in keys]
    codes, count = group_codes(factors[::-1])
    x_rows, y_rows, x_alone, y_alone = _matches(codes[: x.length], codes[x.length :], count)
    x_alone, y_alone = x_alone[: None if all_x else 0], y_alone[: None if all_y else 0]
    key_rows = np.concatenate((x_rows, x_alone, y_alone + x.length))
    x_rows = np.concatenate((x_rows, x_alone, np.full(len(y_alone), -1)))
    y_rows = np.concatenate((y_rows, np.full(len(x_alone), -1), y_alone))
    if not sort:
        return x_rows, y_rows, key_rows
    is_outer = len(x_alone) or len(y_alone)
    if is_outer or (len(keys) == 1 and not isinstance(keys[0], pd.Categorical)):
        order = codes[key_rows].argsort(kind="stable")
    else:
        order = _text_order(factors, key_rows)
    return x_rows[order], y_rows[order], key_rows[order]


@public("bits")
def merge(
    x: Any,
    y: Any,
    by: VectorLike = ...,
    by_x: VectorLike = ...,
    by_y: VectorLike = ...,
    all: bool = False,
    all_x: bool | None = None,
    all_y: bool | None = None,
    sort: bool = True,
    suffixes: VectorLike = (".x", ".y"),
) -> pd.DataFrame:
    """Join two frames on the columns that they share, or on ``by``; 0 stands for the row names.

    ``all_x``, ``all_y`` or ``all`` keep the rows that have no partner. NA matches NA.
    """
    x, y = (frame if isinstance(frame, pd.DataFrame) else as_data_frame(frame) for frame in (x, y))
    if by is ...:
        by = [name for name in column_names(x) if name in y.columns]
    left, right = _Side(x, by if by_x is ... else by_x), _Side(y, by if by_y is ... else by_y)
    if len(left.keys) != len(right.keys):
        raise RError("'by.x' and 'by.y' specify different numbers of columns")
    keys = [stacked(pair) for pair in zip(left.keys, right.keys, strict=True)]
    keeps_x, keeps_y = (all if given is None else given for given in (all_x, all_y))
    if keys:
        x_rows, y_rows, key_rows = _joined_rows(left, right, keys, keeps_x, keeps_y, sort)
        # Only rows that come from y alone bring in y's levels, or its type.
        keys = [key.take(key_rows) for key in (keys if (x_rows < 0).any() else left.keys)]
    else:
        x_rows, y_rows = grid_positions((left.length, right.length))
    for side, rows in ((left, x_rows), (right, y_rows)):
        pick = functools.partial(take_column, rows=rows, has_gaps=bool((rows < 0).any()))
        keys += map(pick, side.columns)
    x_suffix, y_suffix = as_vector(suffixes)
    taken = left.names + left.key_names
    names = [name + x_suffix * (name in right.names) for name in left.names]
    names += [name + y_suffix * (name in taken) for name in right.names]
    return make_frame(left.key_names + names, keys)
