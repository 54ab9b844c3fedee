"""Working along the rows and columns of arrays."""

import math
from typing import Any

import numpy as np

from rtwin.base.applying import Function, match_fun
from rtwin.base.attributes import length, shape_of
from rtwin.base.combining import combine, from_scalars
from rtwin.base.elements import arranged, is_listlike, new_list, reshaped
from rtwin.base.matrices import axes_of, two_dimensional
from rtwin.base.sequences import rep
from rtwin.base.sums import colMeans, colSums
from rtwin.core.arrays import Array, dimnames_of, labelled, named, names_of, storage_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.lists import ListArray
from rtwin.core.vectors import (
    DOUBLE,
    Value,
    VectorLike,
    as_array,
    as_count,
    as_doubles,
    as_vector,
    is_frame,
    recycled,
    result,
    typeof,
)


def _titles(values: Array) -> tuple[str, ...]:
    return getattr(values, "axis_names", None) or ("",) * values.ndim


def _with_axes(values: Array, labels: list[Any], titles: list[str]) -> Array:
    if all(axis is None for axis in labels) and not any(titles):
        return values
    axis_names = titles if any(titles) and values.ndim > 1 else None
    return labelled(values, labels, axis_names=axis_names, storage=storage_of(values))


def _slices(values: Array, kept: list[int]) -> Any:
    """Copies of the part of an array at each combination of the kept axes, the first fastest."""
    others = [axis for axis in range(values.ndim) if axis not in kept]
    count = math.prod(values.shape[axis] for axis in kept)
    shape = [values.shape[axis] for axis in others] or [1]
    stack = np.asarray(values).transpose(kept[::-1] + others).copy().reshape(count, *shape)
    labels = [dimnames_of(values)[axis] for axis in others] or [None]
    storage = storage_of(values)
    if shape != [1] and storage is None and all(axis is None for axis in labels):
        return stack
    titles = [_titles(values)[axis] for axis in others]
    return (result(_with_axes(labelled(part, storage=storage), labels, titles)) for part in stack)


@public("bits")
def apply(
    X: Any, MARGIN: VectorLike, FUN: Function, *extra: Any, simplify: bool = True, **keywords: Any
) -> Value:
    """Call ``FUN`` on each row (``MARGIN=1``), each column (2) or each cell of several margins.

    As in R, vectors that it returns become the columns of the result, also when it went by rows.
    """
    if isinstance(X, ListArray):

        def on_items(positions: Array) -> Value:
            return match_fun(FUN)(arranged(X, positions), *extra, **keywords)

        return apply(X.layout, MARGIN, on_items, simplify=simplify)
    # An array of one dimension is held as a vector, so a vector must pass.
    if X is None or (is_listlike(X) and not is_frame(X)):
        raise RError("dim(X) must have a positive length")
    values = two_dimensional(X) if is_frame(X) else as_array(X)
    call, kept = match_fun(FUN), axes_of(values, MARGIN, "MARGIN")
    answers = [call(part, *extra, **keywords) for part in _slices(values, kept)]
    shape = [values.shape[axis] for axis in kept]
    labels, titles = [dimnames_of(values)[a] for a in kept], [_titles(values)[a] for a in kept]
    if not answers:
        return result(reshaped(np.empty(0, values.dtype), shape))
    flat = from_scalars(answers) if simplify else None
    if flat is not None:
        return result(_with_axes(reshaped(flat, shape), labels, titles))
    sizes = set(map(length, answers))
    if not simplify or len(sizes) > 1 or is_listlike(answers[0]):
        if len(kept) > 1:
            raise RError("a matrix of lists is not implemented; return vectors of one length")
        return new_list(answers, None if labels[0] is None else labels[0].tolist())
    cells, size = combine(answers, None, use_names=False), sizes.pop()
    if size == 0:
        return cells
    if size > 1:
        first = names_of(answers[0])
        is_shared = first is not None and all(np.array_equal(names_of(a), first) for a in answers)  # type: ignore[arg-type]
        inner = next((axis for axis in range(values.ndim) if axis not in kept), None)
        own = None if inner is None else dimnames_of(values)[inner]
        is_alike = (0 if own is None else len(own)) == (size if is_shared else 0)
        shape, labels = [size, *shape], [first if is_shared else None, *labels]
        titles = [_titles(values)[inner] if is_alike and inner is not None else "", *titles]
    return result(_with_axes(reshaped(as_vector(cells), shape), labels, titles))


@public("bits")
def outer(X: VectorLike, Y: VectorLike, FUN: Function = "*", *extra: Any, **keywords: Any) -> Value:
    """The table of ``FUN(x, y)`` for all pairs. ``FUN`` is called once, on two long vectors."""
    left, right = as_array(X), as_array(Y)
    as_count(left.size * right.size, "X and Y")
    x, y = as_vector(left), as_vector(right)
    if FUN == "*":
        if extra or keywords or "O" in x.dtype.kind + y.dtype.kind:
            raise RError('FUN = "*" takes numbers, and no further arguments')
        with np.errstate(all="ignore"):
            cells = np.multiply.outer(np.asarray(y, DOUBLE), np.asarray(x, DOUBLE)).ravel()
        cells += 0.0  # R's matrix product has no negative zeros
    else:
        pairs = rep(x, times=len(y)), rep(y, each=len(x))
        cells = as_vector(match_fun(FUN)(*pairs, *extra, **keywords))
    if len(cells) != len(x) * len(y):
        raise RError(
            f"dims [product {len(x) * len(y)}] do not match the length of object [{len(cells)}]: "
            "FUN must work on whole vectors; see Vectorize"
        )
    labels, titles = [*dimnames_of(left), *dimnames_of(right)], [*_titles(left), *_titles(right)]
    return _with_axes(reshaped(cells, left.shape + right.shape), labels, titles)


@public("bits")
def kronecker(X: VectorLike, Y: VectorLike) -> Value:
    """The Kronecker product: a block ``X[i, j] * Y`` for each element of ``X``."""
    left, right = as_array(X), as_array(Y)
    rank = max(left.ndim, right.ndim)
    as_count(left.size * right.size, "X and Y")
    blocks = [
        as_doubles(v).reshape(v.shape + (1,) * (rank - v.ndim), order="F") for v in (left, right)
    ]
    with np.errstate(all="ignore"):
        return result(np.kron(*blocks))


@public("bits")
def sweep(
    x: Any,
    MARGIN: VectorLike,
    STATS: VectorLike,
    FUN: Function = "-",
    check_margin: bool = True,
    **keywords: Any,
) -> Value:
    """Subtract from each row (``MARGIN=1``) or column (2) its own statistic, or apply ``FUN``."""
    shape = shape_of(x)
    if shape is None:
        raise RError("'x' must be a matrix, an array or a data frame")
    kept = axes_of(np.empty((0,) * len(shape)) if is_frame(x) else x, MARGIN, "MARGIN")
    statistics, wanted = as_vector(STATS), math.prod(shape[axis] for axis in kept)
    if check_margin and len(statistics) > wanted:
        warn("STATS is longer than the extent of 'dim(x)[MARGIN]'")
    elif check_margin and len(statistics) and wanted % len(statistics):
        warn("STATS does not recycle exactly across MARGIN")
    order = kept + [axis for axis in range(len(shape)) if axis not in kept]
    spread = reshaped(recycled(statistics, math.prod(shape)), [shape[axis] for axis in order])
    return match_fun(FUN)(
        x, spread.transpose(sorted(range(len(order)), key=order.__getitem__)), **keywords
    )


def _per_column(given: VectorLike, count: int, argument: str) -> Array:
    numbers = as_vector(given)
    if len(numbers) != count or typeof(numbers) == "character":
        raise RError(f"length of '{argument}' must equal the number of columns of 'x'")
    return numbers.copy()


@public("bits")
@np.errstate(all="ignore")
def scale(x: Any, center: VectorLike = True, scale: VectorLike = True) -> Value:
    """Each column less its mean and divided by its standard deviation, or by the values given.

    The result is a matrix, with the attributes "scaled:center" and "scaled:scale"; see `attr`.
    """
    matrix = two_dimensional(x)
    if matrix.dtype.kind == "O":
        raise RError("'x' must be numeric")
    cells, labels = np.array(matrix, DOUBLE, order="F"), dimnames_of(matrix)
    used = {}
    if center is not False:
        means = (
            named(as_vector(colMeans(cells, na_rm=True)), labels[1]) if center is True else center
        )
        used["scaled:center"] = _per_column(means, cells.shape[1], "center")
        cells -= np.asarray(used["scaled:center"])
    if scale is True:
        freedom = np.maximum(np.count_nonzero(cells == cells, axis=0) - 1, 1)
        scale = named(np.sqrt(as_vector(colSums(cells * cells, na_rm=True)) / freedom), labels[1])
    if scale is not False:
        used["scaled:scale"] = _per_column(scale, cells.shape[1], "scale")
        cells /= np.asarray(used["scaled:scale"])
    attributes = {name: result(value) for name, value in used.items()}
    return labelled(
        cells, labels, axis_names=getattr(matrix, "axis_names", None), attributes=attributes
    )
