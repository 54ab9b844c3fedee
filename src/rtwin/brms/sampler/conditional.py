"""Standardises a group term by its conditional posterior (Tan 2021, JRSS B 83:30).

A group's effects are ``F e``, where F is the Cholesky factor of their covariance and e is standard
normal beforehand. Given the earlier terms, and a Gaussian likelihood with information H and linear
part b, e has the precision ``P = I + F' H F = C C'`` and the mean ``P^-1 F' b``. The sampler moves
``z`` in ``e = C'^-1 (C^-1 F' b + z)``. That is a change of variables, exact for any H and b. For
a Gaussian model it makes z independent of all else; with H = 0 it is brms's non-centred form.

``slots`` holds small matrices for all groups at once, as [slot, row, column, group], of which a
term uses the first ``size`` rows and columns and the first ``groups``. A vector is a matrix's
first column. The derivative of a Cholesky factor follows Murray (2016).
"""

from rtwin.brms.sampler.maths import multiply_add
from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.primitives import log, sqrt

INFORMATION, BASE, LINEAR, FACTOR, NOISE, STANDARD, PULL, FACTOR_PULL = range(8)
_HF, _CHOLESKY, _INVERSE, _CENTRE, _WHITE, _BACK, _ONE, _TWO, SLOTS = range(8, 17)
_Shape = tuple[int, int]


@kernel
def _multiply(
    slots: Doubles, shape: _Shape, out: int, a: int, b: int, transposed: bool, is_vector: bool
) -> None:
    """``out = a b``, or ``a' b``, for each group."""
    size, groups = shape
    for row in range(size):
        for column in range(1 if is_vector else size):
            for j in range(groups):
                slots[out, row, column, j] = 0.0
            for k in range(size):
                first, second = (k, row) if transposed else (row, k)
                for j in range(groups):
                    slots[out, row, column, j] += (
                        slots[a, first, second, j] * slots[b, k, column, j]
                    )


@kernel
def _factorise(slots: Doubles, shape: _Shape) -> float:
    """Factor I plus the slot in place, invert the factor, and return its log determinant."""
    total, product = 0.0, 1.0
    for j in range(shape[1]):
        for row in range(shape[0]):
            for column in range(row + 1):
                rest = slots[_CHOLESKY, row, column, j]
                for k in range(column):
                    rest -= slots[_CHOLESKY, row, k, j] * slots[_CHOLESKY, column, k, j]
                if column < row:
                    slots[_CHOLESKY, row, column, j] = rest * slots[_INVERSE, column, column, j]
                else:
                    pivot = sqrt(1.0 + rest)
                    slots[_INVERSE, row, row, j] = 1.0 / pivot
                    product *= pivot
            for column in range(row):
                rest = 0.0
                for k in range(column, row):
                    rest -= slots[_CHOLESKY, row, k, j] * slots[_INVERSE, k, column, j]
                slots[_INVERSE, row, column, j] = rest * slots[_INVERSE, row, row, j]
            if product > 1e150:
                total, product = total + log(product), 1.0
    return total + log(product)


@kernel
def standardise(slots: Doubles, shape: _Shape) -> float:
    """From INFORMATION, LINEAR, FACTOR and NOISE make STANDARD. Return the log Jacobian."""
    _multiply(slots, shape, _HF, INFORMATION, FACTOR, False, False)
    _multiply(slots, shape, _CHOLESKY, FACTOR, _HF, True, False)
    log_determinant = _factorise(slots, shape)
    _multiply(slots, shape, _ONE, FACTOR, LINEAR, True, True)
    _multiply(slots, shape, _CENTRE, _INVERSE, _ONE, False, True)
    for k in range(shape[0]):
        for j in range(shape[1]):
            slots[_WHITE, k, 0, j] = slots[_CENTRE, k, 0, j] + slots[NOISE, k, 0, j]
    _multiply(slots, shape, STANDARD, _INVERSE, _WHITE, True, True)
    return -log_determinant


@kernel
def pull_back(slots: Doubles, shape: _Shape) -> None:
    """Given the derivative by STANDARD in PULL, find the others, the log Jacobian's included.

    That by NOISE replaces it, that by LINEAR goes to PULL, and that by FACTOR, summed over the
    groups, to the first group of FACTOR_PULL.
    """
    size, groups = shape
    _multiply(slots, shape, NOISE, _INVERSE, PULL, False, True)
    _multiply(slots, shape, _BACK, _INVERSE, NOISE, True, True)
    _multiply(slots, shape, PULL, FACTOR, _BACK, False, True)
    for row in range(size):
        for column in range(row + 1):
            diagonal = 1.0 if row == column else 0.0
            for j in range(groups):
                slots[_ONE, row, column, j] = slots[_ONE, column, row, j] = (
                    -diagonal
                    - slots[_WHITE, row, 0, j] * slots[NOISE, column, 0, j]
                    - slots[NOISE, row, 0, j] * slots[_CENTRE, column, 0, j]
                )
    _multiply(slots, shape, _TWO, _ONE, _INVERSE, False, False)
    _multiply(slots, shape, _ONE, _INVERSE, _TWO, True, False)
    _multiply(slots, shape, _TWO, _HF, _ONE, False, False)
    for row in range(size):
        for column in range(row + 1):
            total = 0.0
            for j in range(groups):
                both = slots[LINEAR, row, 0, j] * slots[_BACK, column, 0, j]
                total = multiply_add(1.0, both + slots[_TWO, row, column, j], total)
            slots[FACTOR_PULL, row, column, 0] = total
