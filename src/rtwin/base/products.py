"""Matrix products."""

from typing import Any

import numpy as np

from rtwin.base.elements import is_listlike
from rtwin.core.arrays import Array, dimnames_of, labelled
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import DOUBLE, QUIET, Value, VectorLike, as_array, as_vector, is_factor


def _numbers(x: Any) -> Array:
    if type(x) is np.ndarray and x.dtype is DOUBLE and 0 < x.ndim <= 2:
        return x
    if (
        x is None
        or (is_listlike(x) and type(x) is not list)
        or is_factor(x)
        or as_array(x).dtype.kind in "OM"
    ):
        raise RError("requires numeric/complex matrix/vector arguments")
    values = as_array(x)
    return values if values.ndim == 2 else np.asarray(as_vector(values))


def _product(left: Array, right: Array) -> Array:
    if left.shape[1] != right.shape[0]:
        sizes = " and ".join(f"{m.shape[0]} x {m.shape[1]}" for m in (left, right))
        raise RError(f"non-conformable arguments: {sizes}")
    if type(left) is type(right) is np.ndarray and left.dtype is right.dtype is DOUBLE:
        return QUIET.copy().run(left.dot, right)  # type: ignore[no-any-return]
    kind = np.result_type(left, right, DOUBLE)
    titles = [getattr(m, "axis_names", None) or ("", "") for m in (left, right)]
    labels = dimnames_of(left)[0], dimnames_of(right)[1]
    is_titled = any(map(any, titles)) and any(axis is not None for axis in labels)
    cells = QUIET.copy().run(np.asarray(left, kind).dot, np.asarray(right, kind))
    return labelled(cells, labels, axis_names=(titles[0][0], titles[1][1]) if is_titled else None)


@public("close", "%*%")
def matmul(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x %*% y``. A vector is a row or a column, whichever fits; the result is a matrix."""
    left, right = _numbers(x), _numbers(y)
    if left.ndim == 1:
        is_row = len(left) == len(right) or right.ndim == 1
        left = left[np.newaxis] if is_row else left[:, np.newaxis]
    if right.ndim == 1:
        right = right[:, np.newaxis] if len(right) == left.shape[1] else right[np.newaxis]
    return _product(left, right)


@public("close")
def crossprod(x: VectorLike, y: VectorLike = None) -> Value:
    """``t(x) %*% y``, where ``y`` is ``x`` by default."""
    left = _numbers(x)
    return matmul(left.T, left if y is None else y)


@public("close")
def tcrossprod(x: VectorLike, y: VectorLike = None) -> Value:
    """``x %*% t(y)``, where ``y`` is ``x`` by default. Two vectors give their outer product."""
    left = _numbers(x)
    right = left if y is None else _numbers(y)
    if left.ndim == right.ndim == 1:
        return _product(left[:, np.newaxis], right[np.newaxis])
    return matmul(left, right.T)
