"""Regular patterns of positions, and matrices laid out by them."""

import math

import numpy as np

from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import (
    Value,
    VectorLike,
    as_array,
    as_count,
    as_counts,
    as_doubles,
    as_vector,
    recycled,
    result,
)


@public("bits")
def sequence(nvec: VectorLike) -> Value:
    """1 to n for each n of ``nvec``, one after another."""
    counts = as_counts(nvec, "nvec")
    before = (counts.cumsum() - counts).repeat(counts)
    return result(np.subtract(np.arange(1, len(before) + 1), before, out=before))


@public("bits")
def arrayInd(ind: VectorLike, _dim: VectorLike) -> Value:
    """The row, column and so on of each position in an array of these dimensions."""
    shape = tuple(as_count(n, ".dim") for n in as_doubles(_dim).tolist())
    places = as_doubles(ind)
    if not ((places >= 1) & (places <= math.prod(shape))).all():
        raise RError("'ind' must hold positions within the array")
    return np.column_stack(np.unravel_index(places.astype(np.int64) - 1, shape, order="F")) + 1


@public("bits")
def toeplitz(x: VectorLike) -> Value:
    """The symmetric matrix whose first row is ``x`` and whose diagonals are constant."""
    values = as_vector(x)
    places = np.arange(len(values))
    return recycled(values, len(values))[abs(places[:, np.newaxis] - places)]


@public("bits")
def embed(x: VectorLike, dimension: int = 1) -> Value:
    """A matrix whose rows are ``x[t], x[t - 1], ...``, as many as ``dimension``."""
    values, count = as_array(x), as_count(dimension, "dimension")
    if values.ndim != 1 or not 0 < count <= len(values):
        raise RError("wrong embedding dimension, or 'x' is not a vector")
    places = np.arange(count - 1, len(values))[:, np.newaxis] - np.arange(count)
    return recycled(values, len(values))[places]
