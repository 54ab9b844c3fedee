"""Contingency tables: counts, margins and proportions."""

import math
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rtwin.base.applying import match_fun
from rtwin.base.elements import dots, is_listlike, parts
from rtwin.base.sums import rowSums
from rtwin.base.sums import sum as total
from rtwin.core.arrays import Array, RArray, dimnames_of, labelled, storage_of, string_array
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import (
    QUIET,
    Value,
    VectorLike,
    as_array,
    as_doubles,
    as_vector,
    coerce,
    is_factor,
    is_frame,
    result,
    typeof,
)
from rtwin.frames.coding import Coded, as_labels, cell_codes, coded, with_levels, with_na_level


def as_table_of(cells: Array, factors: Sequence[Coded], titles: Sequence[str]) -> RArray:
    """One number for each cell, in R's order, as the table of these factors."""
    shape = [len(factor.levels) for factor in factors]
    counts = np.asarray(cells).reshape(shape, order="F").view(RArray)
    counts.dimnames = tuple([f.levels if len(f.levels) else None for f in factors])
    counts.axis_names, counts.r_class, counts.storage = tuple(titles), "table", storage_of(cells)
    return counts


def cell_counts(factors: Sequence[Coded]) -> Array:
    """How many elements fall in each cell."""
    cells, shape = cell_codes(factors)
    try:
        return np.bincount(cells, minlength=math.prod(shape))
    except ValueError:  # NA is rare, and looking for it first would cost a pass.
        return np.bincount(cells + 1, minlength=math.prod(shape) + 1)[1:]


def counted_levels(x: Any, excluded: Sequence[Any] | None, use_na: str) -> Coded:
    """A vector as the factor that a table counts. By default NaN is left out, as NA is."""
    factor = coded(x)
    if use_na == "no" and excluded is None:
        if "NaN" not in factor.levels.tolist() or is_factor(x):
            return factor
        excluded = ["NaN"]
    if use_na == "always" or (use_na == "ifany" and (factor.codes < 0).any()):
        levels = factor.levels.tolist()
        factor = with_na_level(factor)
        # NA and NaN stand in the order in which they first occur.
        if levels[-1:] == ["NaN"] and not is_factor(x) and typeof(as_array(x)) == "double":
            first = factor.codes[factor.codes >= len(levels) - 1][0]
            if first == len(levels):
                factor = with_levels(factor, [*levels[:-1], NA, "NaN"])
    if not excluded:
        return factor
    return with_levels(factor, [v for v in factor.levels.tolist() if v is NA or v not in excluded])


@public("bits")
def table(
    *vectors: Any,
    exclude: VectorLike = ...,
    useNA: str | None = None,
    dnn: VectorLike = None,
    **named: Any,
) -> RArray:
    """Count each level, or each combination of levels, of vectors, factors or a frame's columns.

    Keywords, or ``dnn``, give the titles of the margins: ``table(sex=sex, smokes=smokes)``.
    NA is counted only with ``useNA="ifany"`` or ``"always"``.
    """
    if "deparse_level" in named:
        raise RError("table: the argument 'deparse.level' is not implemented; pass dnn")
    items, titles = dots(vectors, named)
    if not items:
        raise RError("nothing to tabulate")
    if len(items) == 1 and type(items[0]) is not np.ndarray and is_listlike(items[0]):
        inner, names = _list_items(items[0])
        if inner:
            items = list(inner)
            titles = names or [f"{titles[0]}.{i + 1}" for i in range(len(inner))]
    if dnn is not None:
        titles = as_labels(dnn)
        if len(titles) != len(items):
            raise RError(f"'dnn' has {len(titles)} names for {len(items)} dimensions")
    excluded = None if exclude is ... else as_labels(exclude)
    if useNA is None:
        use_na = "no" if excluded is None or NA in excluded else "ifany"
    else:
        use_na = match_arg(useNA, ("no", "ifany", "always"), "useNA")
    factors = [counted_levels(item, excluded, use_na) for item in items]
    return as_table_of(cell_counts(factors), factors, titles)


def _list_items(x: Any) -> tuple[Sequence[Any], list[str] | None]:
    if not is_frame(x):
        return parts(x)
    from rtwin.core.pandas_values import column_names, frame_columns

    return frame_columns(x), column_names(x)


def default_levels(extent: int) -> list[str]:
    """The labels of a table's margin that has none: A to Z, then A1, B1 and so on."""
    return [chr(65 + i % 26) + (str(i // 26) if i >= 26 else "") for i in range(extent)]


def _titles(values: Array) -> tuple[str, ...] | None:
    return values.axis_names if isinstance(values, RArray) else None


@public("bits")
def as_table(x: VectorLike) -> Value:
    """A vector or matrix as a table. Margins without names are labelled A, B, C."""
    if getattr(x, "r_class", None) == "ftable":
        from rtwin.frames.flat_tables import unflattened

        return unflattened(x)
    values = as_array(x)
    labels = [
        default_levels(extent) if known is None else known
        for known, extent in zip(dimnames_of(values), values.shape, strict=True)
    ]
    return labelled(
        np.array(values),
        labels,
        axis_names=_titles(values),
        r_class="table",
        storage=storage_of(values),
    )


@public("bits")
def is_table(x: Any) -> bool:
    """Whether a value is a table."""
    return isinstance(x, RArray) and x.r_class == "table"


def _axes(values: Array, margin: VectorLike) -> list[int]:
    """Margins, by number or by title, as axes."""
    if type(margin) is int and 1 <= margin <= values.ndim:
        return [margin - 1]
    titles = _titles(values) or ()
    numbers = [
        int(key) if not isinstance(key, str) else titles.index(key) + 1 if key in titles else 0
        for key in as_vector(margin).tolist()
    ]
    if not all(1 <= number <= values.ndim for number in numbers):
        raise RError(f"'margin' does not match the {values.ndim} dimension(s) {titles or ''}")
    return [number - 1 for number in numbers]


def _margin_sums(values: Array, axes: list[int]) -> Array:
    """The sums over all other axes, added in R's order, with the axes in the order given."""
    others = [axis for axis in range(values.ndim) if axis not in axes]
    moved, kept = np.asarray(values).transpose(axes + others), [values.shape[a] for a in axes]
    rows = moved.reshape(math.prod(kept), math.prod(moved.shape[len(axes) :]), order="F")
    sums = rows.sum(1) if rows.dtype.kind in "bi" else as_doubles(rowSums(rows))
    return np.asarray(sums).reshape(kept, order="F")


def _numbers(x: VectorLike) -> Array:
    values = as_array(x)
    if typeof(values) == "character":
        raise RError("invalid 'type' (character) of argument")
    return values


@public("bits")
def margin_table(x: VectorLike, margin: VectorLike = None) -> Value:
    """The sums of a table for each level of these margins: 1 for rows, 2 for columns."""
    values = _numbers(x)
    if margin is None:
        return total(values)
    axes, labels, titles = _axes(values, margin), dimnames_of(values), _titles(values)
    return labelled(
        _margin_sums(values, axes),
        [labels[axis] for axis in axes],
        axis_names=titles and [titles[axis] for axis in axes],
        r_class="table" if is_table(values) else None,
        storage=storage_of(values) and "integer",
    )


@public("bits")
def marginSums(x: VectorLike, margin: VectorLike = None) -> Value:
    """R's newer name for `margin_table`."""
    return margin_table(x, margin)


@public("bits")
def prop_table(x: VectorLike, margin: VectorLike = None) -> Value:
    """A table as shares of its total, or with ``margin=1`` of each row's, 2 of each column's."""
    if is_frame(x):
        from rtwin.frames.building import as_data_frame

        return as_data_frame(prop_table(as_array(x), margin))
    values = _numbers(x)
    plain = np.asarray(values)
    if margin is None:
        sums = np.add.reduce(plain, None) if plain.dtype.kind == "i" else total(plain)
    else:
        axes = sorted(_axes(values, margin))
        shape = [extent if axis in axes else 1 for axis, extent in enumerate(values.shape)]
        sums = _margin_sums(values, axes).reshape(shape)
    shares = QUIET.copy().run(np.divide, plain, sums)
    if isinstance(values, RArray):
        shares = shares.view(RArray)
        shares.__dict__.update(values.__dict__, storage=None)
    return result(shares)


@public("bits")
def proportions(x: VectorLike, margin: VectorLike = None) -> Value:
    """R's newer name for `prop_table`."""
    return prop_table(x, margin)


def _margin_function(FUN: Any) -> tuple[str, Callable[..., Any] | None]:
    if FUN is None:
        return "Sum", None
    if isinstance(FUN, dict) and len(FUN) == 1:
        ((label, function),) = FUN.items()
        return str(label), match_fun(function)
    if isinstance(FUN, dict | list | tuple):
        raise RError("addmargins: several functions in 'FUN' are not implemented")
    function = match_fun(FUN)
    return getattr(function, "r_name", function.__name__), function


@public("bits")
def addmargins(
    A: VectorLike, margin: VectorLike = None, FUN: Any = None, quiet: bool = False
) -> Value:
    """A table with sums added. ``FUN`` is another function, or ``{"Total": r.sum}``."""
    values = _numbers(A)
    if values.ndim == 1 and not is_table(values) and not _titles(values):
        raise RError("'A' must be an array or table")
    axes = list(range(values.ndim)) if margin is None else _axes(values, margin)
    label, function = _margin_function(FUN)
    titles, labels = _titles(values), list(dimnames_of(values))
    cells = np.asarray(coerce(values, "double"))
    for axis in axes:
        if function is None:
            edge = _margin_sums(cells, [other for other in range(cells.ndim) if other != axis])
        else:
            edge = np.apply_along_axis(function, axis, cells)
        known = labels[axis]
        labels[axis] = string_array(
            [*([""] * cells.shape[axis] if known is None else known), label]
        )
        cells = np.concatenate((cells, np.expand_dims(edge, axis)), axis)
    if function is not None and not quiet and len(axes) > 1:
        order = [f"{n}: {titles[axis] if titles else ''}\n" for n, axis in enumerate(axes, 1)]
        sys.stdout.write("Margins computed over dimensions\nin the following order:\n")
        sys.stdout.writelines(order)
    return labelled(cells, labels, axis_names=titles, r_class="table" if is_table(A) else None)
