"""Least squares by Householder reflections (Dongarra et al. 1979, LINPACK Users' Guide, ch. 9).

Columns keep their order, except that one which depends on those before it goes to the end
(``?qr``). Small problems take one BLAS call a column, in LINPACK's order. They then round as R's
do, which decides how a tie such as a sum of squares of 205.35 is printed.
"""

import math

import numpy as np
from scipy.linalg.blas import daxpy, ddot, dnrm2, dscal, dtrsm
from scipy.linalg.lapack import dgeqrt, dorgqr, dpotri

from rtwin.core.arrays import Doubles
from rtwin.core.missing import NA

TOLERANCE = 1e-7
# From this many multiplications on, LAPACK's blocked code is the faster.
_BLOCKED_WORK = 2e7
_BLOCKED_COLUMNS = 8
_BLOCK = 32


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
        if not (is_large and self.size > count and self._blocked(_scaled_columns(matrix, scale))):
            self._by_column(_scaled_columns(matrix, scale))

    def _by_column(self, work: Doubles) -> None:
        size, columns = self.size, list(work)
        self._columns = columns
        limits = [self.tolerance * (dnrm2(column) or 1.0) for column in columns]
        step, independent = 0, len(columns)
        while step < min(size, len(columns)):
            column, length = columns[step], size - step
            norm = dnrm2(column, length, step)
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
                dscal(1 / norm, column, length, step)
                column[step] = lead = 1 + column.item(step)
                for other in columns[step + 1 :]:
                    weight = -ddot(column, other, length, step, 1, step, 1) / lead
                    daxpy(column, other, length, weight, step, 1, step, 1)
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
        self._columns, self._diagonal = list(packed.T), triangle.diagonal().tolist()
        for step, column in enumerate(self._columns):
            column[step] = 1
            column[step:] *= blocks[step % _BLOCK, step]
        return True

    def _reflect(self, vector: Doubles, steps: range) -> Doubles:
        for step in steps:
            column, length = self._columns[step], self.size - step
            if lead := column.item(step):
                weight = -ddot(column, vector, length, step, 1, step, 1) / lead
                daxpy(column, vector, length, weight, step, 1, step, 1)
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
        upper, _ = dpotri(self.triangle()[: self.rank, : self.rank])
        symmetric: Doubles = upper + upper.T
        np.fill_diagonal(symmetric, upper.diagonal())
        return symmetric

    def solve_triangle(self, right: Doubles) -> Doubles:
        """``R⁻¹ right``, for the independent columns."""
        if not right.size:
            return right
        square = self.triangle()[: self.rank, : self.rank]
        return dtrsm(1.0, square, right)

    def basis(self) -> Doubles:
        """The first ``rank`` columns of Q."""
        if not self.rank:
            return np.empty((self.size, 0))
        vectors = np.array(self._columns[: self.rank])
        leads = vectors.diagonal().copy()
        vectors /= np.where(leads, leads, 1)[:, np.newaxis]
        return dorgqr(vectors.T, leads, _BLOCK * self.rank, overwrite_a=True)[0]  # type: ignore[no-any-return]

    def leverages(self) -> Doubles:
        """The diagonal of the hat matrix."""
        basis = self.basis()
        return np.einsum("ij,ij->i", basis, basis)  # type: ignore[no-any-return]

    def packed(self) -> tuple[Doubles, Doubles]:
        """The ``qr`` and ``qraux`` of R's ``qr``."""
        matrix = np.array(self._columns).reshape(len(self.pivot), self.size).T
        leads = np.zeros(len(self.pivot))
        leads[: len(self._diagonal)] = matrix.diagonal()
        steps = np.arange(len(self._diagonal))
        matrix[steps, steps] = self._diagonal
        return matrix, leads


def _scaled_columns(matrix: Doubles, scale: Doubles | None) -> Doubles:
    return matrix.T.copy() if scale is None else np.multiply(matrix.T, scale, order="C")
