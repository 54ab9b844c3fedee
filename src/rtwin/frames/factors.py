"""Factors: making them, and changing their levels."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rtwin.base.elements import fresh
from rtwin.core.arrays import RArray, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import is_list, list_parts
from rtwin.core.loading import pandas_values
from rtwin.core.missing import NA
from rtwin.core.vectors import (
    Value,
    VectorLike,
    as_count,
    as_doubles,
    as_vector,
    result,
)
from rtwin.core.vectors import is_factor as _is_factor
from rtwin.core.vectors import is_frame as _is_frame
from rtwin.frames.coding import (
    Coded,
    as_categorical,
    as_labels,
    cell_codes,
    coded,
    group_codes,
    group_rows,
    recoded,
    relabelled,
    with_levels,
    without_unused,
)


@public("bits")
def factor(
    x: VectorLike = None,
    levels: VectorLike = None,
    labels: VectorLike = None,
    exclude: VectorLike = NA,
    ordered: bool | None = None,
) -> Value:
    """A vector as a ``pandas.Categorical``, with R's levels in R's order (``a A b B``).

    ``levels`` gives another order, and makes every other value NA. ``labels`` renames them.
    """
    values = coded(x)
    if levels is None:
        values = without_unused(values) if _is_factor(x) else values
    else:
        wanted = [level for level in as_labels(levels) if isinstance(level, str)]
        if labels is None and len(set(wanted)) < len(wanted):
            repeat = next(i for i, level in enumerate(wanted) if level in wanted[:i])
            raise RError(f"factor level [{repeat + 1}] is duplicated")
        values = with_levels(values, wanted)
    if exclude is not NA:
        values = _excluding(values, as_labels(exclude), as_labels(x if levels is None else levels))
    if labels is not None:
        values = relabelled(values, _level_labels(as_labels(labels), len(values.levels)))
    return as_categorical(values if ordered is None else values._replace(ordered=bool(ordered)))


def _excluding(values: Coded, excluded: list[Any], candidates: list[Any]) -> Coded:
    if NA not in excluded and NA in candidates:
        raise RError("NA as a level is not implemented; to count NA, use table(x, useNA='ifany')")
    return with_levels(values, [level for level in values.levels if level not in excluded])


def _level_labels(labels: list[Any], count: int) -> list[Any]:
    if len(labels) == count:
        return labels
    if len(labels) != 1:
        raise RError(f"invalid 'labels'; length {len(labels)} should be 1 or {count}")
    return [f"{labels[0]}{number}" for number in range(1, count + 1)]


@public("bits")
def as_factor(x: VectorLike) -> Value:
    """A vector as a factor. Unlike `factor`, it keeps the unused levels of one."""
    return fresh(x) if _is_factor(x) else as_categorical(coded(x))


@public("bits")
def ordered(x: VectorLike = None, *arguments: Any, **named: Any) -> Value:
    """An ordered factor; the arguments are those of `factor`."""
    return factor(x, *arguments, **{**named, "ordered": True})


@public("bits")
def as_ordered(x: VectorLike) -> Value:
    """A vector or factor as an ordered factor."""
    return fresh(x) if is_ordered(x) else factor(x, ordered=True)


@public("bits")
def is_factor(x: Any) -> bool:
    """Whether a value is a factor: a Categorical, or a column that holds one."""
    return _is_factor(x)


@public("bits")
def is_ordered(x: Any) -> bool:
    """Whether a value is an ordered factor."""
    return _is_factor(x) and bool(x.dtype.ordered)


@public("bits")
def levels(x: Any) -> Value:
    """The levels of a factor, as strings; None for anything else."""
    if not _is_factor(x):
        return (x.attributes or {}).get("levels") if isinstance(x, RArray) else None
    return result(pandas_values().factor_levels(x))


@public("bits")
def nlevels(x: Any) -> np.int64:
    """How many levels a factor has; 0 for anything else."""
    return np.int64(len(x.dtype.categories) if _is_factor(x) else 0)


def _coded_factor(x: Any, function: str) -> Coded:
    if not _is_factor(x):
        raise RError(f"'{function}' needs a factor: convert the vector with factor() first")
    return coded(x)


@public("bits", "levels<-")
def set_levels(x: Any, value: VectorLike) -> Value:
    """A factor with its levels renamed, in order. Equal names merge their levels.

    A dict gives, for each new level, the old ones that it takes in.
    """
    values = _coded_factor(x, "levels<-")
    if isinstance(value, dict):
        new_of = {old: str(new) for new, olds in value.items() for old in as_labels(olds)}
        renamed = string_array([new_of.get(level, NA) for level in values.levels])
        return as_categorical(with_levels(values._replace(levels=renamed), list(map(str, value))))
    labels = as_labels(value)
    if len(labels) < len(values.levels):
        raise RError(f"number of levels differs: {len(labels)} names for {len(values.levels)}")
    return as_categorical(relabelled(values, labels))


@public("bits")
def droplevels(x: Any) -> Value:
    """A factor, or each factor of a data frame, without the levels that do not occur."""
    if not _is_frame(x):
        return as_categorical(without_unused(_coded_factor(x, "droplevels")))
    from rtwin.core.pandas_values import make_frame, stored_columns

    columns = [droplevels(c) if _is_factor(c) else c.copy() for c in stored_columns(x)]
    return make_frame(x.columns, columns, x.index.view(), like=x)


@public("bits")
def relevel(x: Any, ref: str | int) -> Value:
    """A factor with ``ref``, a level or its position, first: the reference level of a model."""
    values = _coded_factor(x, "relevel")
    if values.ordered:
        raise RError("'relevel' only for unordered factors")
    names = values.levels.tolist()
    if isinstance(ref, str) and ref not in names:
        raise RError(f"'{ref}' must be an existing level: one of {names[:20]}")
    place = names.index(ref) if isinstance(ref, str) else as_count(ref, "ref") - 1
    if not 0 <= place < len(names):
        raise RError(f"ref = {ref} must be in 1:{len(names)}")
    first = names.pop(place)
    return as_categorical(with_levels(values, [first, *names]))


@public("bits")
def reorder(
    x: VectorLike,
    X: VectorLike,
    FUN: Callable[..., Any] | None = None,
    *arguments: Any,
    order: bool | None = None,
    decreasing: bool = False,
    **named: Any,
) -> Value:
    """A factor whose levels are sorted by ``FUN`` (by default the mean) of ``X`` in each."""
    from rtwin.base.means import mean

    values, data = coded(x), as_vector(X)
    if len(data) != len(values.codes):
        raise RError("arguments must have same length")
    scores = as_doubles(
        [
            (FUN or mean)(data[rows], *arguments, **named) if len(rows) else NA
            for rows in group_rows(values.codes, len(values.levels))
        ]
    )
    ranks = (-scores if decreasing else scores).argsort(kind="stable")
    is_ranked = values.ordered if order is None else bool(order)
    return as_categorical(
        Coded(recoded(values.codes, ranks.argsort()), values.levels[ranks], is_ranked)
    )


@public("bits")
def gl(
    n: int, k: int, length: int | None = None, labels: VectorLike = None, ordered: bool = False
) -> Value:
    """A factor of ``n`` levels, each ``k`` times in a row, repeated up to ``length``."""
    count, run = as_count(n, "n"), as_count(k, "k")
    total = as_count(count * run if length is None else length, "length")
    names = list(map(str, range(1, count + 1))) if labels is None else as_labels(labels)
    if len(names) < count or (total and not count * run):
        raise RError(f"cannot fill a factor from {count} levels, {len(names)} labels and k = {run}")
    codes = np.arange(count).repeat(min(run, total))
    codes = codes if len(codes) == total else np.tile(codes, -(-total // len(codes)))[:total]
    return as_categorical(Coded(codes, string_array(names), ordered))


def coded_list(groups: Any) -> tuple[list[Coded], list[str] | None]:
    """One grouping vector, or a list or data frame of them, as factors; and their names."""
    if _is_frame(groups):
        from rtwin.core.pandas_values import column_names, frame_columns

        return list(map(coded, frame_columns(groups))), column_names(groups)
    if not is_list(groups):
        return [coded(groups)], None
    items, names = list_parts(groups)
    return list(map(coded, items or [()])), names


def crossed(factors: Sequence[Coded], sep: str, *, drop: bool, lex_order: bool = False) -> Coded:
    """The factor of all combinations, or with ``drop`` of those that occur."""
    length = max(len(part.codes) for part in factors)
    parts = [
        part if len(part.codes) == length else part._replace(codes=np.resize(part.codes, length))
        for part in (factors[::-1] if lex_order else factors)
    ]
    if drop:
        codes, count = group_codes(parts)
        member = np.zeros(count + 1, np.int64)
        member[codes] = np.arange(length)
        labels = list(zip(*(part.levels[part.codes[member[:-1]]] for part in parts), strict=True))
    else:
        codes, _ = cell_codes(parts)
        labels = [cell[::-1] for cell in itertools.product(*(p.levels for p in parts[::-1]))]
    texts = [sep.join(cell[::-1] if lex_order else cell) for cell in labels]
    joint = Coded(codes, string_array(texts))
    return joint if len(set(texts)) == len(texts) else relabelled(joint, texts)


@public("bits")
def interaction(
    *factors: Any, drop: bool = False, sep: str = ".", lex_order: bool = False
) -> Value:
    """The factor whose levels are the combinations of the levels of several, as ``a.x``."""
    parts, _ = coded_list(factors[0] if len(factors) == 1 else list(factors))
    return as_categorical(crossed(parts, sep, drop=drop, lex_order=lex_order))
