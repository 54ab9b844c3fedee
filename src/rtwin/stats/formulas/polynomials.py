"""Orthogonal polynomials (Kennedy and Gentle 1980, Statistical Computing, 343-344)."""

from typing import Any

import numpy as np

from rtwin.base.arithmetic import power
from rtwin.base.means import mean
from rtwin.core.arrays import Array, Doubles, labelled
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_array, as_count, as_doubles


def _powers(x: Doubles, degree: int) -> Doubles:
    return np.array(
        [np.ones(len(x)), x, *(as_doubles(power(x, k)) for k in range(2, degree + 1))]
    ).T


def column_sums(matrix: Doubles) -> Doubles:
    """In long double, as R's are."""
    return matrix.sum(axis=0, dtype=np.longdouble).astype(np.float64)  # type: ignore[no-any-return]


def orthogonal_basis(centred: Doubles, degree: int) -> Doubles:
    """The monic polynomials of degree 0 and up that are orthogonal over these points."""
    from rtwin.base.householder import Decomposition

    decomposition = Decomposition(_powers(centred, degree))
    lengths = decomposition.triangle().diagonal()
    columns = [decomposition.projection(lengths, k, k + 1) for k in range(degree + 1)]
    return np.array(columns).T


def _by_recurrence(x: Doubles, degree: int, alpha: Doubles, norm2: Doubles) -> Doubles:
    basis = np.ones((degree + 1, len(x)))
    for k in range(degree):
        basis[k + 1] = (x - alpha[k]) * basis[k]
        if k:
            basis[k + 1] -= norm2[k + 1] / norm2[k] * basis[k - 1]
    return basis.T


@public("close")
def poly(
    x: VectorLike,
    *more: VectorLike,
    degree: int = 1,
    coefs: dict[str, Any] | None = None,
    raw: bool = False,
    simple: bool = False,
) -> Array:
    """Orthonormal polynomials of ``x`` up to ``degree``, or with ``raw`` its plain powers.

    ``poly(x, 3)`` gives the degree by position. ``coefs``, from the attributes of an earlier
    result, evaluates those same polynomials at new points.
    """
    if len(more) > 1 or (more and as_array(more[0]).size != 1) or as_array(x).shape[1:] > (1,):
        raise RError("poly of several variables is not implemented")
    values, highest = as_doubles(x), as_count(more[0] if more else degree, "degree")
    if highest < 1:
        raise RError("'degree' must be at least 1")
    if raw:
        basis = _powers(values, highest)[:, 1:]
    elif coefs is not None:
        alpha, norm2 = as_doubles(coefs["alpha"]), as_doubles(coefs["norm2"])
        basis = _by_recurrence(values, highest, alpha, norm2)[:, 1:] / np.sqrt(norm2[2:])
    else:
        basis, coefs = _fitted_basis(values, highest)
    attributes: dict[str, Any] = {} if raw else {"coefs": coefs}
    if not simple:
        attributes |= {"degree": np.arange(1, highest + 1), "class": as_array(["poly", "matrix"])}
    names = [str(k + 1) for k in range(highest)]
    return labelled(basis, (None, names), attributes=None if simple else attributes)


def _fitted_basis(x: Doubles, degree: int) -> tuple[Doubles, dict[str, Any]]:
    if np.isnan(x).any():
        raise RError("missing values are not allowed in 'poly'")
    if len(set(x[: 4 * degree].tolist())) <= degree and len(np.unique(x)) <= degree:
        raise RError("'degree' must be less than number of unique points")
    centre = mean(x)
    basis = orthogonal_basis(x - centre, degree)
    squares = basis * basis
    norm2 = column_sums(squares)
    alpha = (column_sums((x - centre)[:, np.newaxis] * squares) / norm2 + centre)[:degree]
    return basis[:, 1:] / np.sqrt(norm2[1:]), {"alpha": alpha, "norm2": np.append(1.0, norm2)}
