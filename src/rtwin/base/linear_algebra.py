"""Solving and decomposing matrices, with the LAPACK routines that R's help pages name."""

import dataclasses
import importlib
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
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import DOUBLE, Value, VectorLike, as_array, as_count, result

_EPSILON = sys.float_info.epsilon


def _lapack() -> Any:
    return sys.modules.get("scipy.linalg.lapack") or importlib.import_module("scipy.linalg.lapack")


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
    if finite and np.count_nonzero(np.isfinite(cells)) < cells.size:
        raise RError(f"infinite or missing values in '{argument}'")
    return cells


def matrix_labels(x: Any) -> tuple[Any, ...]:
    """The row and column names of a value taken as a matrix."""
    return (None, None) if type(x) is np.ndarray else dimnames_of(two_dimensional(x))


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
    if is_listlike(x) or np.ndim(x) != 2:
        raise RError("'x' must be a square matrix")
    if np.shape(x) == (0, 0):
        return 1.0
    factors, pivots, zero_at = _lapack().dgetrf(real_matrix(x, "x", square=True))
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
    upper, zero_at = _lapack().dpotri(cells[:size, :size])
    if zero_at:
        raise RError(f"element ({zero_at}, {zero_at}) is zero, so the inverse cannot be computed")
    return np.where(np.tri(size, dtype=np.bool_), upper.T, upper)


@public("close")
def backsolve(
    r: Any, x: VectorLike, k: int | None = None, upper_tri: bool = True, transpose: bool = False
) -> Value:
    """The solution of a system whose matrix ``r`` is upper triangular."""
    triangle, target = real_matrix(r, "r"), real_matrix(x, "x")
    size = triangle.shape[1] if k is None else as_count(k, "k")
    if not 0 < size <= min(*triangle.shape, len(target)):
        raise RError("invalid 'k' argument")
    solution, zero_at = _lapack().dtrtrs(
        triangle[:size, :size], target[:size], lower=not upper_tri, trans=int(transpose)
    )
    if zero_at:
        raise RError(f"singular matrix in 'backsolve'. First zero in diagonal [{zero_at}]")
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
