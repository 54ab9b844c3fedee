"""Solving and decomposing matrices, with the LAPACK routines that R's help pages name."""

import dataclasses
import functools
import math
import sys
from typing import Any

import numpy as np

from rtwin.base.elements import is_listlike, refuse
from rtwin.base.equality import all_equal
from rtwin.base.maths import exp
from rtwin.base.matrices import two_dimensional
from rtwin.core.arrays import Array, dimnames_of, labelled, named
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.loading import on_demand
from rtwin.core.missing import all_true
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import DOUBLE, QUIET, Value, VectorLike, as_array, as_count, result

_EPSILON = sys.float_info.epsilon
# OpenBLAS wakes its threads for a triangular system with more cells on the right, however easy.
_ONE_THREAD_CELLS = 1023
_EASY_TRIANGLE = 64
# `dgetrf` wakes them from 200 rows on, but `dgesv` with one column on the right does not.
_EASY_LU = range(200, 700)


_lapack = on_demand("scipy.linalg.lapack")
_blas = on_demand("scipy.linalg.blas")


def real_matrix(x: Any, argument: str, *, square: bool = False, finite: bool = False) -> Array:
    """A value as a plain matrix of doubles, which may share memory with it."""
    if not (type(x) is np.ndarray and x.dtype is DOUBLE and x.ndim == 2):
        x = two_dimensional(x)
        if x.dtype.kind not in "bif":
            raise RError(f"'{argument}' must be a matrix of real numbers")
    cells = np.asarray(x, DOUBLE)
    if square and cells.shape[0] != cells.shape[1]:
        raise RError(f"'{argument}' ({cells.shape[0]} x {cells.shape[1]}) must be square")
    if cells.size == 0:
        raise RError(f"'{argument}' has a dimension of 0")
    if finite and not all_true(np.isfinite(cells)):
        raise RError(f"infinite or missing values in '{argument}'")
    return cells


def matrix_labels(x: Any) -> tuple[Any, ...]:
    """The row and column names of a value taken as a matrix."""
    return (None, None) if type(x) is np.ndarray else dimnames_of(two_dimensional(x))


def solve_triangular(
    triangle: Array, right: Array, lower: bool = False, transpose: bool = False
) -> Array:
    """The solution for each column of ``right``. The diagonal must have no zero."""
    if right.shape[1] == 1:
        return _lapack().dtrtrs(triangle, right, lower, transpose)[0]  # type: ignore[no-any-return]
    dtrsm, size = _blas().dtrsm, len(triangle)
    if right.size <= _ONE_THREAD_CELLS or size > _EASY_TRIANGLE:
        return dtrsm(1.0, triangle, right, 0, lower, transpose)  # type: ignore[no-any-return]
    triangle, solution = np.asfortranarray(triangle), np.array(right, order="F")
    for at in range(0, right.shape[1], width := _ONE_THREAD_CELLS // size):
        dtrsm(1.0, triangle, solution[:, at : at + width], 0, lower, transpose, 0, True)
    return solution


def inverse_of_crossproduct(upper: Array) -> Array:
    """The inverse of ``u'u``, for the triangle ``u`` on and above the diagonal."""
    inverse, zero_at = _lapack().dtrtri(upper)
    if zero_at:
        raise RError(f"element ({zero_at}, {zero_at}) is zero, so the inverse cannot be computed")
    below = _below_diagonal(len(upper))
    if len(upper) > _EASY_TRIANGLE:
        product, _ = _lapack().dlauum(inverse, overwrite_c=True)
        return np.where(below, product.T, product)  # type: ignore[no-any-return]
    inverse[below] = 0  # `dlauum` would wake threads for two dozen columns
    return QUIET.copy().run(inverse.dot, inverse.T)  # type: ignore[no-any-return]


@functools.lru_cache(4)
def _below_diagonal(size: int) -> Array:
    return np.tri(size, k=-1, dtype=np.bool_)


@public("close")
def solve(a: Any, b: VectorLike = None, tol: float = _EPSILON) -> Value:
    """The ``x`` for which ``a %*% x`` is ``b``; without ``b``, the inverse of ``a``.

    It raises if ``a`` is singular, or its reciprocal condition number is below ``tol``.
    """
    lapack, cells = _lapack(), real_matrix(a, "a", square=True)
    target = np.eye(len(cells)) if b is None else real_matrix(b, "b")
    if len(target) != len(cells):
        raise RError(f"'b' ({len(target)} rows) must be compatible with 'a' ({len(cells)} rows)")
    factors, _, solution, zero_at = lapack.dgesv(cells, target)
    if zero_at:
        raise RError(
            f"Lapack routine dgesv: system is exactly singular: U[{zero_at},{zero_at}] = 0"
        )
    size = lapack.dlange("1", cells)
    if tol > 0 and math.isfinite(size) and (condition := lapack.dgecon(factors, size)[0]) < tol:
        raise RError(
            f"system is computationally singular: reciprocal condition number = {condition:g}"
        )
    rows, columns = matrix_labels(a)
    if b is not None and as_array(b).ndim == 1:
        return result(named(solution[:, 0], columns))
    return labelled(solution, (columns, rows if b is None else matrix_labels(b)[1]))


@public("close")
def det(x: Any) -> float:
    """The determinant."""
    if (type(x) is not np.ndarray and is_listlike(x)) or len(shape := np.shape(x)) != 2:
        raise RError("'x' must be a square matrix")
    if shape == (0, 0):
        return 1.0
    cells = real_matrix(x, "x", square=True)
    if len(cells) in _EASY_LU:
        factors, pivots, _, zero_at = _lapack().dgesv(cells, np.zeros(len(cells)))
    else:
        factors, pivots, zero_at = _lapack().dgetrf(cells)
    if zero_at:
        return 0.0
    sign, logarithm = 1.0, 0.0
    for row, (pivot, value) in enumerate(
        zip(pivots.tolist(), factors.diagonal().tolist(), strict=True)
    ):
        sign *= -1 if (pivot != row) != (value < 0) else 1
        logarithm += math.log(abs(value))
    return sign * float(exp(logarithm))


@public("close")
def chol(x: Any, pivot: bool = False) -> Value:
    """The upper triangular ``u`` for which ``t(u) %*% u`` is the positive definite ``x``."""
    refuse(pivot=pivot)
    upper, failed_at = _lapack().dpotrf(real_matrix(x, "x", square=True))
    if failed_at or upper[-1, -1] != upper[-1, -1]:
        raise RError(f"the leading minor of order {failed_at or len(upper)} is not positive")
    return upper if type(x) is np.ndarray else labelled(upper, matrix_labels(x))


@public("close")
def chol2inv(x: Any, size: int | None = None) -> Value:
    """The inverse of a matrix, from its Cholesky factor or the R of its QR decomposition."""
    cells = real_matrix(x, "x")
    size = cells.shape[1] if size is None else as_count(size, "size")
    if not 0 < size <= min(cells.shape):
        raise RError(f"'size' must be between 1 and {min(cells.shape)}")
    return inverse_of_crossproduct(cells[:size, :size])


@public("close")
def backsolve(
    r: Any, x: VectorLike, k: int | None = None, upper_tri: bool = True, transpose: bool = False
) -> Value:
    """The solution of a system whose matrix ``r`` is upper triangular."""
    triangle, target = real_matrix(r, "r"), real_matrix(x, "x")
    size = triangle.shape[1] if k is None else as_count(k, "k")
    if not 0 < size <= min(*triangle.shape, len(target)):
        raise RError("invalid 'k' argument")
    triangle = triangle[:size, :size]
    if 0 in (diagonal := triangle.diagonal().tolist()):
        zero_at = diagonal.index(0) + 1
        raise RError(f"singular matrix in 'backsolve'. First zero in diagonal [{zero_at}]")
    solution = solve_triangular(triangle, target[:size], not upper_tri, bool(transpose))
    return solution if as_array(x).ndim == 2 else result(solution[:, 0])


@public("close")
def forwardsolve(
    l: Any,  # noqa: E741
    x: VectorLike,
    k: int | None = None,
    upper_tri: bool = False,
    transpose: bool = False,
) -> Value:
    """The solution of a system whose matrix ``l`` is lower triangular."""
    return backsolve(l, x, k, upper_tri, transpose)


@public("bits")
def isSymmetric(object: Any, tol: float = 100 * _EPSILON, check_attributes: bool = True) -> bool:
    """Whether a matrix equals its transpose to within ``tol``, its names included."""
    values = as_array(object)
    if values.ndim != 2 or values.shape[0] != values.shape[1]:
        return False
    if type(values) is np.ndarray and not np.count_nonzero(values != values.T):
        return True
    return all_equal(values, values.T, tolerance=tol, check_attributes=check_attributes) is True


@dataclasses.dataclass(repr=False)
class Eigen(RResult):
    """The result of `eigen`: ``values``, and the ``vectors`` as columns."""

    r_class = ("eigen",)
    field_names = ("values", "vectors")
    values: Value
    vectors: Value

    def console_lines(self, **arguments: Any) -> list[str]:
        return ["eigen() decomposition", *console_lines(self.r_fields(), **arguments)]


@public("close")
def eigen(x: Any, symmetric: bool | None = None, only_values: bool = False) -> Value:
    """Eigenvalues, largest first, and eigenvectors of length 1 with the signs that R gives."""
    cells = real_matrix(x, "x", square=True, finite=True)
    if isSymmetric(cells) if symmetric is None else symmetric:
        values, vectors, *_ = _lapack().dsyevr(cells, compute_v=not only_values, lower=True)
        order: Any = slice(None, None, -1)
    else:
        values, vectors = np.linalg.eig(cells)
        if (np.abs(values.imag) <= 10 * _EPSILON * np.abs(values.real)).all():
            values, vectors = values.real, vectors.real
        order = np.argsort(-np.abs(values), kind="stable")
    if only_values:
        return {"values": result(values[order].copy()), "vectors": None}
    return Eigen(result(values[order].copy()), vectors[:, order].copy())


@public("close")
def svd(x: Any, nu: int | None = None, nv: int | None = None) -> dict[str, Value]:
    """The singular values ``d``, and the left and right singular vectors ``u`` and ``v``."""
    cells = real_matrix(x, "x", finite=True)
    rank = min(cells.shape)
    left, right = (rank if n is None else as_count(n, name) for n, name in ((nu, "nu"), (nv, "nv")))
    u, d, vt, failed = _lapack().dgesdd(
        cells, compute_uv=bool(left or right), full_matrices=max(left, right) > rank
    )
    if failed:
        raise RError(f"error code {failed} from Lapack routine 'dgesdd'")
    found = {"d": result(d), "u": u[:, :left], "v": vt[:right].T}
    return {name: found[name] for name, count in (("d", 1), ("u", left), ("v", right)) if count}


@public("close")
def norm(x: Any, type: str = "O") -> float:
    """A matrix norm: "O" or "1" (columns), "I" (rows), "F" (Frobenius), "M" (largest) or "2"."""
    if type == "2":
        return float(np.max(svd(x, 0, 0)["d"]))
    if is_listlike(x) or np.ndim(x) != 2:
        raise RError("'x' must be a numeric matrix")
    code = match_arg(type.upper(), ("O", "1", "I", "F", "E", "M"), "type")
    return float(_lapack().dlange(code, real_matrix(x, "x")))
