"""Orthogonal polynomials (Kennedy and Gentle 1980, Statistical Computing, 343-344)."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles, labelled
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_array, as_count, as_doubles


def _powers(x: Doubles, degree: int) -> Doubles:
    powers = np.ones((degree + 1, len(x)))
    for k in range(degree):
        np.multiply(powers[k], x, out=powers[k + 1])
    return powers.T


def orthogonal_basis(centred: Doubles, degree: int) -> Doubles:
    """The monic polynomials of degree 0 and up that are orthogonal over these points."""
    basis = np.ones((degree + 1, len(centred)))
    norms = np.full(degree + 1, float(len(centred)))
    for k in range(1, degree + 1):
        column = np.multiply(basis[k - 1], centred, out=basis[k])
        # Orthogonalising twice keeps high degrees accurate (Giraud et al. 2005).
        for _ in range(2):
            column -= (basis[:k] @ column / norms[:k]) @ basis[:k]
        norms[k] = column @ column
    return basis.T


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
    centre = x.mean()
    basis = orthogonal_basis(x - centre, degree)
    squares = basis * basis
    norm2 = squares.sum(axis=0)
    alpha = ((x - centre) @ squares / norm2 + centre)[:degree]
    return basis[:, 1:] / np.sqrt(norm2[1:]), {"alpha": alpha, "norm2": np.append(1.0, norm2)}
