"""R's ``qr`` and the functions that read its compact form (see `rtwin.base.householder`)."""

import dataclasses
from typing import Any

import numpy as np

from rtwin.base.elements import refuse
from rtwin.base.linear_algebra import backsolve, matrix_labels, real_matrix
from rtwin.core.arrays import Array, dimnames_of, labelled, named
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.loading import on_demand
from rtwin.core.missing import NA
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, as_vector, result


@dataclasses.dataclass(repr=False)
class QR(RResult):
    """The result of `qr`. `qr_Q` and `qr_R` give the two factors."""

    r_class = ("qr",)
    field_names = ("qr", "rank", "qraux", "pivot")
    qr: Array
    rank: np.int64
    qraux: Value
    pivot: Value

    def console_lines(self, **arguments: Any) -> list[str]:
        return [*console_lines(self.r_fields(), **arguments), 'attr(,"class")', '[1] "qr"']


_householder = on_demand("rtwin.base.householder")


@public("close")
def qr(x: Any, tol: float = 1e-7, LAPACK: bool = False) -> QR:
    """The QR decomposition. A column that depends on earlier ones goes last and lowers ``rank``."""
    refuse(LAPACK=LAPACK)
    decomposition = _householder().Decomposition(real_matrix(x, "x", finite=True), tol=tol)
    (cells, leading), pivot = decomposition.packed(), np.array(decomposition.pivot)
    # No reflection starts in the last row, and R leaves the norms there.
    if len(cells) <= len(leading):
        leading[len(cells) - 1 :] = np.abs(cells[-1, len(cells) - 1 :])
    row_names, column_names = matrix_labels(x)
    labels = row_names, None if column_names is None else column_names[pivot]
    return QR(
        labelled(cells, labels), np.int64(decomposition.rank), result(leading), result(pivot + 1)
    )


def _reflections(decomposition: QR) -> tuple[Array, Array]:
    """A copy of the columns that hold reflections, and the first element of each."""
    cells = np.asarray(decomposition.qr)
    count = min(int(decomposition.rank), len(cells) - 1)
    return np.array(cells[:, :count], order="F"), as_doubles(decomposition.qraux)[:count]


def _rotated(decomposition: QR, y: Array) -> Array:
    """``Q'y``."""
    vectors, leads = _reflections(decomposition)
    if len(y) != len(vectors):
        raise RError("'qr' and 'y' must have the same number of rows")
    return _householder().rotated(vectors, leads, y)  # type: ignore[no-any-return]


def _checked(value: Any) -> QR:
    if not isinstance(value, QR):
        raise RError("argument is not a QR decomposition")
    return value


@public("close")
def qr_Q(qr: QR, complete: bool = False) -> Value:
    """The factor with orthonormal columns; square with ``complete``."""
    rows, columns = _checked(qr).qr.shape
    count, (known, leading) = rows if complete else min(rows, columns), _reflections(qr)
    vectors, leads = np.zeros((rows, count), order="F"), np.zeros(count)
    vectors[:, : len(leading)], leads[: len(leading)] = known, leading
    return _householder().first_columns(vectors, leads)


@public("close")
def qr_R(qr: QR, complete: bool = False) -> Value:
    """The upper triangular factor; with all the rows if ``complete``."""
    cells = _checked(qr).qr if complete else _checked(qr).qr[: min(qr.qr.shape)]
    return labelled(np.triu(np.asarray(cells)), dimnames_of(cells))


@public("close")
def qr_coef(qr: QR, y: VectorLike) -> Value:
    """The least-squares coefficients for ``y``, with NA for the columns that were left out."""
    rotated = _rotated(_checked(qr), real_matrix(y, "y"))
    pivot, names = as_vector(qr.pivot) - 1, dimnames_of(qr.qr)[1]
    coefficients = np.full((len(pivot), rotated.shape[1]), NA)
    if qr.rank:
        coefficients[pivot[: qr.rank]] = backsolve(qr.qr, rotated, int(qr.rank))
    names = None if names is None else names[pivot.argsort()]
    if as_array(y).ndim == 1:
        return result(named(coefficients[:, 0], names))
    return labelled(coefficients, (names, matrix_labels(y)[1]))


@public("close")
def qr_solve(a: Any, b: VectorLike = None, tol: float = 1e-7) -> Value:
    """The solution of ``a %*% x = b``, by least squares if ``a`` has more rows than columns."""
    decomposition = a if isinstance(a, QR) else qr(a, tol)
    rows, columns = decomposition.qr.shape
    if decomposition.rank != min(rows, columns):
        raise RError("singular matrix 'a' in solve")
    if b is None:
        if rows != columns:
            raise RError("only square matrices can be inverted")
        b = np.eye(rows)
    solution = as_array(qr_coef(decomposition, b))
    solution[np.isnan(np.asarray(solution))] = 0
    return result(solution)
