"""Matrix products."""

from typing import Any

import numpy as np

from rtwin.base.elements import is_listlike
from rtwin.core.arrays import Array, Doubles, dimnames_of, labelled
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import DOUBLE, QUIET, Value, VectorLike, as_array, as_vector, is_factor

# OpenBLAS wakes its threads for a longer vector, or a product of more multiplications. Work that
# is bound by memory gains little from them, and waits for milliseconds if a core is taken.
ONE_THREAD_LENGTH = 10_000
_ONE_THREAD_WORK = 2**18
_FEWEST_ROWS = 256


def inner(x: Doubles, y: Doubles) -> float:
    """The dot product of two vectors, on one thread."""
    if len(x) <= ONE_THREAD_LENGTH:
        return float(x.dot(y))
    pieces = (slice(at, at + ONE_THREAD_LENGTH) for at in range(0, len(x), ONE_THREAD_LENGTH))
    return float(sum(x[piece].dot(y[piece]) for piece in pieces))


def thin_product(tall: Doubles, small: Doubles) -> Doubles:
    """``tall @ small``, on one thread if ``small`` is a vector or a matrix of few cells."""
    rows = _ONE_THREAD_WORK // (small.size or 1)
    if len(tall) <= rows or rows < _FEWEST_ROWS:
        return tall @ small
    product = np.empty((len(tall), *small.shape[1:]), order="F" if tall.flags.fortran else "C")
    for at in range(0, len(tall), rows):
        np.matmul(tall[at : at + rows], small, product[at : at + rows])
    return product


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
    if y is None and left.ndim == 2:
        return _product(left.T, left)
    return matmul(left.T, left if y is None else y)


@public("close")
def tcrossprod(x: VectorLike, y: VectorLike = None) -> Value:
    """``x %*% t(y)``, where ``y`` is ``x`` by default. Two vectors give their outer product."""
    left = _numbers(x)
    right = left if y is None else _numbers(y)
    if left.ndim != right.ndim:
        return matmul(left, right.T)
    if left.ndim == 1:
        return _product(left[:, np.newaxis], right[np.newaxis])
    return _product(left, right.T)
