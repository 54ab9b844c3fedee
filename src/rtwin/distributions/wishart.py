"""Wishart matrices, by Bartlett's decomposition (Odell and Feiveson 1966, JASA 61, 199-203)."""

import math

import numpy as np

from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_array, as_count, as_doubles
from rtwin.distributions.chi_squared import rchisq
from rtwin.distributions.normal import rnorm


@public("bits")
def rWishart(n: int, df: float, Sigma: VectorLike) -> Value:
    """``n`` Wishart matrices with the scale ``Sigma``, along the last axis of an array."""
    from scipy.linalg import blas, lapack

    shape, count = as_array(Sigma).shape, max(as_count(n, "n"), 1)
    if len(shape) != 2 or shape[0] != shape[1]:
        raise RError("'Sigma' must be a square, real matrix")
    size = shape[0]
    root, failure = lapack.dpotrf(as_doubles(Sigma).reshape(shape, order="F"))
    if failure or not np.isfinite(root).all():
        raise RError("'Sigma' is not positive-definite")
    if not df >= size > 0:
        raise RError("inconsistent degrees of freedom and dimension")
    draws, factor = np.empty((size, size, count), order="F"), np.zeros(shape, order="F")
    for k in range(count):
        for j in range(size):
            factor[j, j] = math.sqrt(rchisq(1, df - j))
            factor[:j, j] = rnorm(j)
        upper = blas.dsyrk(1.0, blas.dtrmm(1.0, root, factor, side=1), trans=1)
        draws[:, :, k] = upper + np.triu(upper, 1).T
    return draws
