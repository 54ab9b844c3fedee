"""Least squares by Householder reflections (Dongarra et al. 1979, LINPACK Users' Guide, ch. 9).

Columns keep their order, except that one which depends on those before it goes to the end
(``?qr``). Small problems take one BLAS call a column, in LINPACK's order. They then round as R's
do, which decides how a tie such as a sum of squares of 205.35 is printed.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.linalg.blas import daxpy, ddot, dnrm2, dscal
from scipy.linalg.lapack import dgeqrt, dorgqr, dormqr, dtrtri

from rtwin.base.linear_algebra import inverse_of_crossproduct, solve_triangular
from rtwin.base.products import ONE_THREAD_LENGTH, thin_product
from rtwin.core.arrays import Doubles
from rtwin.core.missing import NA

TOLERANCE = 1e-7
# From this many multiplications on, LAPACK's blocked code is the faster.
_BLOCKED_WORK = 2e7
_BLOCKED_COLUMNS = 8
_MANY_COLUMNS = 128
_BLOCK = 32
_FEW_VECTORS = 3


class Decomposition:
    """``X[:, pivot] = QR``, where the first ``rank`` columns of that order are independent."""

    def __init__(self, matrix: Doubles, scale: Doubles | None = None, tol: float = TOLERANCE):
        """Decompose ``matrix``, with each row multiplied by its ``scale`` if that is given."""
        self.size, count = matrix.shape
        self.tolerance = tol
        self.pivot = list(range(count))
        self.rank = min(self.size, count)
        # Each holds a column of R above its diagonal, and from there on the reflection's vector.
        self._columns: list[Doubles] = []
        self._diagonal: list[float] = []
        is_large = count >= _BLOCKED_COLUMNS and self.size * count * count > _BLOCKED_WORK
        is_large = is_large or count >= _MANY_COLUMNS
        if not (is_large and self.size >= count and self._blocked(_scaled_columns(matrix, scale))):
            self._by_column(_scaled_columns(matrix, scale))

    def _by_column(self, work: Doubles) -> None:
        size, columns = self.size, list(work)
        self._columns = columns
        norm_of = dnrm2 if size <= ONE_THREAD_LENGTH else _long_norm
        limits = [self.tolerance * (norm_of(column) or 1.0) for column in columns]
        step, independent = 0, len(columns)
        while step < min(size, len(columns)):
            column, length = columns[step], size - step
            norm = norm_of(column, length, step)
            if step < independent and norm < limits[step]:
                for items in (columns, limits, self.pivot):
                    items.append(items.pop(step))  # type: ignore[arg-type]
                independent -= 1
                continue
            head = column.item(step)
            if length == 1 or not norm:
                self._diagonal.append(head)
                column[step] = 0
            else:
                norm = math.copysign(norm, head or 1.0)
                if length <= ONE_THREAD_LENGTH:
                    dscal(1 / norm, column, length, step)
                else:
                    column[step:] *= 1 / norm
                column[step] = 1 + column.item(step)
                _reflect_along(column, step, columns[step + 1 :])
                self._diagonal.append(-norm)
            step += 1
        self.rank = min(independent, size)

    def _blocked(self, work: Doubles) -> bool:
        """Decompose without pivoting, and tell whether none was needed."""
        count = len(work)
        packed, blocks, _ = dgeqrt(min(_BLOCK, count), work.T, overwrite_a=True)
        triangle = np.triu(packed[:count])
        if (np.abs(triangle.diagonal()) <= self.tolerance * np.linalg.norm(triangle, axis=0)).any():
            return False
        leads = blocks[np.arange(count) % _BLOCK, np.arange(count)]
        # Where a column is already 0 below the diagonal, only LINPACK changes its sign.
        if not leads[: self.size - 1].all():
            return False
        self._columns, self._diagonal = list(packed.T), triangle.diagonal().tolist()
        for step, column in enumerate(self._columns):
            column[step] = 1
            column[step:] *= leads[step]
        return True

    def _reflect(self, vector: Doubles, steps: range) -> Doubles:
        for step in steps:
            _reflect_along(self._columns[step], step, (vector,))
        return vector

    def effects(self, y: Doubles) -> Doubles:
        """``Q'y``."""
        return self._reflect(np.array(y), range(self.rank))

    def projection(self, effects: Doubles, start: int, stop: int | None = None) -> Doubles:
        """The part of y that these effects make up; from ``rank`` on, they are the residuals."""
        part = np.zeros(self.size)
        part[start:stop] = effects[start:stop]
        return self._reflect(part, range(min(self.rank, stop or self.size) - 1, -1, -1))

    def coefficients(self, effects: Doubles, aliased: float = NA) -> Doubles:
        """The solution, in the original order of the columns."""
        solution = effects[: self.rank].copy()
        for step in range(self.rank - 1, -1, -1):
            solution[step] = value = solution.item(step) / self._diagonal[step]
            if step:
                daxpy(self._columns[step], solution, step, -value)
        if self.rank == len(self.pivot):
            return solution
        spread = np.full(len(self.pivot), aliased)
        spread[self.estimable] = solution
        return spread

    @property
    def estimable(self) -> list[int]:
        """The positions of the independent columns, which are in increasing order."""
        return self.pivot[: self.rank]

    def triangle(self) -> Doubles:
        """R, with a column for each column of X."""
        upper = np.zeros((len(self._diagonal), len(self.pivot)), order="F")
        for step, column in enumerate(self._columns):
            upper[:step, step] = column[:step]
        for step, value in enumerate(self._diagonal):
            upper[step, step] = value
        return upper

    def unscaled_covariance(self) -> Doubles:
        """The inverse of ``X'X``, for the independent columns."""
        if not self.rank:
            return np.empty((0, 0))
        return inverse_of_crossproduct(self.triangle()[: self.rank, : self.rank])

    def solve_triangle(self, right: Doubles) -> Doubles:
        """``R⁻¹ right``, for the independent columns."""
        if not right.size:
            return right
        return solve_triangular(self.triangle()[: self.rank, : self.rank], right)

    def basis(self) -> Doubles:
        """The first ``rank`` columns of Q."""
        if not self.rank:
            return np.empty((self.size, 0))
        vectors = np.array(self._columns[: self.rank]).T
        return first_columns(vectors, vectors.diagonal().copy())

    def leverages(self) -> Doubles:
        """The diagonal of the hat matrix."""
        basis = self.basis()
        return np.einsum("ij,ij->i", basis, basis)  # type: ignore[no-any-return]

    def packed(self) -> tuple[Doubles, Doubles]:
        """The ``qr`` and ``qraux`` of R's ``qr``."""
        matrix = np.array(self._columns).reshape(len(self.pivot), self.size).T
        leads = np.zeros(len(self.pivot))
        for step, value in enumerate(self._diagonal):
            leads[step], matrix[step, step] = matrix.item(step, step), value
        return matrix, leads


def _reflect_along(direction: Doubles, step: int, vectors: Sequence[Doubles]) -> None:
    """Reflect contiguous vectors in place, along what ``direction`` holds from ``step`` on."""
    size, lead = len(direction), direction.item(step)
    if not lead:
        return
    if (length := size - step) <= ONE_THREAD_LENGTH:
        for vector in vectors:
            weight = -ddot(direction, vector, length, step, 1, step, 1) / lead
            daxpy(direction, vector, length, weight, step, 1, step, 1)
        return
    pieces = _pieces(step, size)
    for vector in vectors:
        weight = -sum([ddot(direction, vector, n, at, 1, at, 1) for at, n in pieces]) / lead
        for at, n in pieces:
            daxpy(direction, vector, n, weight, at, 1, at, 1)


def _pieces(start: int, stop: int) -> list[tuple[int, int]]:
    """The start and length of each part of a vector that is too long for one thread."""
    starts = range(start, stop, ONE_THREAD_LENGTH)
    return [(at, min(ONE_THREAD_LENGTH, stop - at)) for at in starts]


def _long_norm(vector: Doubles, length: int | None = None, start: int = 0) -> float:
    """``dnrm2``, whose guard against overflow makes it several times slower than a dot product."""
    square = sum([ddot(vector, vector, n, at, 1, at, 1) for at, n in _pieces(start, len(vector))])
    return math.sqrt(square) if 1e-200 < square < math.inf else dnrm2(vector[start:])


def rotated(vectors: Doubles, leads: Doubles, right: Doubles) -> Doubles:
    """``Q' right``, from the reflections below the diagonal of ``vectors``, which it uses up."""
    if right.shape[1] > _FEW_VECTORS and len(leads):
        vectors /= np.where(leads, leads, 1.0)
        space = _BLOCK * (right.shape[1] + 5 * _BLOCK)
        return dormqr("L", "T", vectors, leads, right, space)[0]  # type: ignore[no-any-return]
    product = right.T.copy()
    columns = list(product)
    for step, direction in enumerate(vectors.T):
        direction[step] = leads[step]
        _reflect_along(direction, step, columns)
    return product.T


def first_columns(vectors: Doubles, leads: Doubles) -> Doubles:
    """As many columns of Q as ``vectors`` has, from the reflections below its diagonal.

    ``vectors`` is overwritten. For a tall one the reflections are joined into ``I - U T U'``
    (Joffrain et al. 2006, ACM TOMS 32, 169-179), so that its rows are read only twice.
    """
    count, divisors = len(leads), np.where(leads, leads, 1.0)
    if vectors.size <= ONE_THREAD_LENGTH or 2 * count > len(vectors):
        vectors /= divisors
        return dorgqr(vectors, leads, _BLOCK * count, overwrite_a=True)[0]  # type: ignore[no-any-return]
    top = vectors[:count]
    top[:] = np.tril(top, -1) + np.diag(leads)
    vectors[:, leads == 0] = 0
    joined, _ = dtrtri(np.triu(vectors.T @ vectors, 1) + np.diag(divisors))
    basis = thin_product(vectors, -joined @ top.T)
    basis[:count] += np.eye(count)
    return basis


def _scaled_columns(matrix: Doubles, scale: Doubles | None) -> Doubles:
    return matrix.T.copy() if scale is None else np.multiply(matrix.T, scale, order="C")
