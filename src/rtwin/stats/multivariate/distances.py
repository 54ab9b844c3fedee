"""Distances between rows, and points that have given distances."""

import math
from typing import Any

import numpy as np

from rtwin.base.elements import refuse
from rtwin.base.linear_algebra import eigen, matrix_labels, real_matrix, solve
from rtwin.base.products import thin_product
from rtwin.core.arrays import Array, Doubles, RArray, labelled, named
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.kernels import Entry
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.primitives import power, sqrt
from rtwin.core.vectors import Value, VectorLike, as_count, as_doubles, result
from rtwin.printing.distances import square_of

_METHODS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")


def _fill_distances(x: Doubles, method: int, p: float, absent: float, out: Doubles) -> None:
    rows, columns = x.shape
    place = 0
    for i in range(rows):
        for j in range(i + 1, rows):
            total, used, either = 0.0, 0, 0
            for k in range(columns):
                a, b = x[i, k], x[j, k]
                gap = abs(a - b)
                if method == 3:
                    gap /= abs(a) + abs(b)
                if gap != gap:
                    continue
                used += 1
                if method == 1:
                    total = max(total, gap)
                elif method == 4:
                    either += a != 0 or b != 0
                    total += (a != 0) != (b != 0)
                else:
                    total += gap * gap if method == 0 else power(gap, p) if method == 5 else gap
            if method == 4:
                total /= max(either, 1)
            elif method != 1 and 0 < used < columns:
                total /= used / columns
            total = sqrt(total) if method == 0 else power(total, 1 / p) if method == 5 else total
            out[place] = total if used else absent
            place += 1


_DISTANCES = Entry(_fill_distances, cost=3e-6)


def _as_dist(
    values: Doubles, size: int, labels: Any, diag: bool, upper: bool, **more: Any
) -> Array:
    attributes = {"Size": np.int64(size), "Labels": labels, "Diag": diag, "Upper": upper, **more}
    kept = {name: value for name, value in attributes.items() if value is not None}
    return labelled(values, r_class="dist", attributes=kept)


def distance_attributes(d: Any) -> dict[str, Any]:
    """The size, labels and method of a result of `dist`."""
    if not (isinstance(d, RArray) and d.r_class == "dist" and d.attributes):
        raise RError("invalid dissimilarities: pass the result of dist() or as_dist()")
    return d.attributes


@public("close")
def dist(
    x: Any, method: str = "euclidean", diag: bool = False, upper: bool = False, p: float = 2
) -> Array:
    """The distance between each two rows, as a lower triangle; `as_matrix` makes it square.

    ``method`` may be "maximum", "manhattan", "canberra", "binary" or "minkowski" with ``p``.
    """
    method = match_arg(method, _METHODS, "method")
    if not 0 < p < math.inf:
        raise RError("distance(): invalid p")
    cells = np.ascontiguousarray(real_matrix(x, "x"))
    out = np.empty(as_count(math.comb(len(cells), 2), "x"))
    fill = _DISTANCES.for_size(out.size * cells.shape[1])
    fill(cells, _METHODS.index(method), float(p), NA, out)
    exponent = float(p) if method == "minkowski" else None
    return _as_dist(out, len(cells), matrix_labels(x)[0], diag, upper, method=method, p=exponent)


@public("bits")
def as_dist(m: Any, diag: bool = False, upper: bool = False) -> Array:
    """The lower triangle of a square matrix, as distances."""
    if isinstance(m, RArray) and m.r_class == "dist":
        m = square_of(m, numbered=False)
    cells, (rows, columns) = real_matrix(m, "m", square=True), matrix_labels(m)
    values = cells.T[np.triu_indices(len(cells), 1)]
    return _as_dist(values, len(cells), columns if rows is None else rows, diag, upper)


@public("close")
def mahalanobis(x: Any, center: VectorLike, cov: Any, inverted: bool = False) -> Value:
    """The squared Mahalanobis distance of each row of ``x``, or of one vector, from ``center``."""
    is_vector = np.ndim(x) < 2
    cells = as_doubles(x)[np.newaxis] if is_vector else real_matrix(x, "x")
    precision = real_matrix(cov if inverted else solve(cov), "cov", square=True)
    middle = np.zeros(1) if center is False else as_doubles(center)
    if len(precision) != cells.shape[1] or len(middle) not in (1, len(precision)):
        raise RError("non-conformable arguments: 'x', 'center' and 'cov' must agree in size")
    gaps = cells - middle
    squares = np.einsum("ij,ij->i", thin_product(gaps, precision), gaps)
    return result(named(squares, None if is_vector else matrix_labels(x)[0]))


@public("close")
def cmdscale(d: Any, k: int = 2, eig: bool = False, add: bool = False) -> Value:
    """Points in ``k`` dimensions whose distances are near to ``d`` (Gower 1966, Biometrika 53)."""
    refuse(add=add)
    d = square_of(d, numbered=False) if getattr(d, "r_class", None) == "dist" else d
    squares, k = real_matrix(d, "d", square=True, finite=True) ** 2, as_count(k, "k")
    if not 0 < k < len(squares):
        raise RError("'k' must be in {1, 2, ..  n - 1}")
    squares -= squares.mean(axis=1, keepdims=True)
    squares -= squares.mean(axis=0)
    found = eigen(-squares / 2, symmetric=True)
    values = found["values"]
    kept = int(np.count_nonzero(values[:k] > 0))
    if kept < k:
        warn(f"only {kept} of the first {k} eigenvalues are > 0")
    labels = matrix_labels(d)[0]
    points = labelled(found["vectors"][:, :kept] * np.sqrt(values[:kept]), (labels, None))
    if not eig:
        return points
    fit = values[:k].sum() / np.array([np.abs(values).sum(), np.maximum(values, 0).sum()])
    return {"points": points, "eig": values, "x": None, "ac": 0.0, "GOF": fit}
