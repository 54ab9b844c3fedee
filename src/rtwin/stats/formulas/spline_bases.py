"""B-spline bases for regression (de Boor 1978; Hastie 1992, Statistical Models in S, ch. 7)."""

from typing import Any

import numpy as np

from rtwin.base.householder import Decomposition
from rtwin.base.products import thin_product
from rtwin.core.arrays import Array, Doubles, labelled, names_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import VectorLike, as_array, as_count, as_doubles, as_vector, result
from rtwin.stats.quantiles import quantile


def _boundary(x: Doubles, given: VectorLike) -> Doubles:
    known = x[~np.isnan(x)]
    if given is None and not known.size:
        raise RError("'x' has no values that are not missing")
    ends = np.array([known.min(), known.max()]) if given is None else np.sort(as_doubles(given))
    if ends.size != 2 or not (np.isfinite(ends).all() and ends[0] < ends[1]):
        raise RError("the boundary knots must be two different finite numbers")
    return ends


def _inner_knots(
    x: Doubles, ends: Doubles, knots: VectorLike, df: int | None, least: int
) -> Doubles:
    """Those given, or for each degree of freedom beyond the least one at a quantile."""
    if knots is None and df is not None:
        if df < least:
            warn(f"'df' was too small; have used {least}")
        shares = np.linspace(0, 1, max(int(df) - least, 0) + 2)[1:-1]
        knots = quantile(x[(x >= ends[0]) & (x <= ends[1])], shares) if shares.size else None
    inner = as_doubles(knots).copy()
    if not ((inner > ends[0]) & (inner < ends[1])).all():
        raise RError("knots on or outside the boundary are not implemented: give others as 'knots'")
    return inner


def _splines(inner: Doubles, ends: Doubles, degree: int) -> Any:
    from scipy.interpolate import BSpline

    knots = np.sort(np.append(inner, ends.repeat(degree + 1)))
    return BSpline(knots, np.eye(len(knots) - degree - 1), degree)


def _basis(kind: str, x: VectorLike, matrix: Doubles, **settings: Any) -> Array:
    matrix[np.isnan(as_doubles(x))] = NA
    labels = (names_of(as_vector(x)), [str(j + 1) for j in range(matrix.shape[1])])
    attributes = {name.replace("_", "."): value for name, value in settings.items()}
    attributes["class"] = as_array([kind, "basis", "matrix"])
    return labelled(matrix, labels, attributes=attributes)


@public("close")
def bs(
    x: VectorLike,
    df: int | None = None,
    knots: VectorLike = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: VectorLike = None,
) -> Array:
    """The B-spline basis of R's package splines, with ``df`` columns or with these ``knots``."""
    values, degree = as_doubles(x), as_count(degree, "degree")
    if degree < 1:
        raise RError("'degree' must be integer >= 1")
    ends = _boundary(values, Boundary_knots)
    inner = _inner_knots(values, ends, knots, df, degree + bool(intercept))
    if ((values < ends[0]) | (values > ends[1])).any():
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    matrix = _splines(inner, ends, degree)(values)[:, int(not intercept) :]
    return _basis(
        "bs",
        x,
        matrix,
        degree=np.int64(degree),
        knots=result(inner),
        Boundary_knots=ends,
        intercept=intercept,
    )


@public("close")
def ns(
    x: VectorLike,
    df: int | None = None,
    knots: VectorLike = None,
    intercept: bool = False,
    Boundary_knots: VectorLike = None,
) -> Array:
    """The basis of natural cubic splines, which are straight beyond the boundary knots."""
    values = as_doubles(x)
    ends = _boundary(values, Boundary_knots)
    inner = _inner_knots(values, ends, knots, df, 1 + bool(intercept))
    splines, first, inside = _splines(inner, ends, 3), int(not intercept), values.clip(*ends)
    matrix, beyond = splines(inside), np.flatnonzero(values != inside)
    if beyond.size:
        matrix[beyond] += (values - inside)[beyond, np.newaxis] * splines(inside[beyond], 1)
    # The combinations that have no curvature at either end.
    constraints = Decomposition(splines(ends, 2)[:, first:].T)
    rotation = np.array([constraints.effects(row) for row in np.eye(matrix.shape[1] - first)])
    matrix = thin_product(matrix[:, first:], rotation[:, 2:])
    return _basis(
        "ns",
        x,
        matrix,
        degree=np.int64(3),
        knots=result(inner),
        Boundary_knots=ends,
        intercept=intercept,
    )
