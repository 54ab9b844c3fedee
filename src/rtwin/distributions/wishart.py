"""Wishart matrices, by Bartlett's decomposition (Odell and Feiveson 1966, JASA 61, 199-203)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles
from rtwin.core.conditions import RError
from rtwin.core.kernels import Entry, primitive
from rtwin.core.levels import public
from rtwin.core.missing import all_true
from rtwin.core.primitives import sqrt
from rtwin.core.vectors import MAX_LENGTH, Value, VectorLike, as_array, as_count, one_number
from rtwin.distributions.chi_squared import chi_squared_plan
from rtwin.distributions.gamma_draws import gamma_draw
from rtwin.distributions.standard_normal import norm_rand
from rtwin.random.stream import STREAM

_BLAS = "scipy.linalg.cython_blas"
_LETTERS = np.frombuffer(b"RUNT", np.uint8)
_ONE_AND_ZERO = np.array([1.0, 0.0])


def _fortran(name: str, arity: int) -> Any:
    """A routine of SciPy's BLAS, which takes addresses. Calls by symbol can be cached on disk."""
    from llvmlite import binding
    from numba import types
    from numba.extending import get_cython_function_address

    binding.add_symbol(f"rtwin_{name}", get_cython_function_address(_BLAS, name))
    return types.ExternalFunction(f"rtwin_{name}", types.void(*[types.uintp] * arity))


def _compiled_square() -> Callable[..., None]:
    dtrmm, dsyrk = _fortran("dtrmm", 11), _fortran("dsyrk", 10)

    def square(order: Array, root: Doubles, factor: Doubles, out: Doubles) -> None:
        right, upper = _LETTERS.ctypes.data, _LETTERS[1:].ctypes.data
        no, turned = _LETTERS[2:].ctypes.data, _LETTERS[3:].ctypes.data
        one, zero = _ONE_AND_ZERO.ctypes.data, _ONE_AND_ZERO[1:].ctypes.data
        n, cells = order.ctypes.data, factor.ctypes.data
        dtrmm(right, upper, no, no, n, n, one, root.ctypes.data, n, cells, n)
        dsyrk(upper, turned, n, n, one, cells, n, zero, out.ctypes.data, n)

    return square


@primitive(_compiled_square)
def _square(order: Array, root: Doubles, factor: Doubles, out: Doubles) -> None:
    """The upper half of ``crossprod(factor %*% root)``, by the routines that round as R's do."""
    from scipy.linalg.blas import dsyrk, dtrmm

    shape = order[0], order[0]
    product = dtrmm(1.0, root.reshape(shape).T, factor.reshape(shape).T, side=1)
    out[:] = dsyrk(1.0, product, trans=1).ravel("F")


_square.links_symbol = True  # type: ignore[attr-defined]


def _fill(
    state: Doubles, out: Doubles, order: Array, df: float, root: Doubles, factor: Doubles
) -> None:
    """Every matrix is stored by column. ``order`` holds their size, and ``factor`` is scratch."""
    size = int(order[0])
    for start in range(0, out.size, root.size):
        for j in range(size):
            factor[j * size + j] = sqrt(gamma_draw(state, chi_squared_plan(df - j)))
            for i in range(j):
                factor[j * size + i], factor[i * size + j] = norm_rand(state), 0.0
        draw = out[start : start + root.size]
        _square(order, root, factor, draw)
        for j in range(size):
            for i in range(j):
                draw[i * size + j] = draw[j * size + i]


_FILL = Entry(_fill, cost=7e-6)


@public("bits")
def rWishart(n: int, df: float, Sigma: VectorLike) -> Value:
    """``n`` Wishart matrices with the scale ``Sigma``, along the last axis of an array."""
    import scipy.linalg

    scale, count = as_array(Sigma), max(as_count(n, "n"), 1)
    if scale.ndim != 2 or scale.shape[0] != scale.shape[1] or scale.dtype.kind not in "bif":
        raise RError("'Sigma' must be a square, real matrix")
    size, df = len(scale), one_number(df, "invalid 'df'")
    root, failure = scipy.linalg.lapack.dpotrf(scale)
    if failure or not all_true(np.isfinite(root)):
        raise RError("'Sigma' is not positive-definite")
    if not df >= size > 0:
        raise RError("inconsistent degrees of freedom and dimension")
    if count * size * size > MAX_LENGTH:
        raise RError(f"{count} matrices of {size} rows are too many")
    with STREAM.lock:
        if STREAM.interceptor is not None:
            return STREAM.interceptor("rWishart", n, df, Sigma)
        draws, order = np.empty((size, size, count), order="F"), np.array([size], np.intc)
        _FILL.run(STREAM.state, draws.ravel("F"), order, df, root.ravel("F"), np.empty(root.size))
    return draws
