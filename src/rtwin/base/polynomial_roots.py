"""Zeros of a polynomial: Jenkins and Traub (1972), algorithm 419, Comm. ACM 15, 97-99.

The eigenvalues of a companion matrix would give the same zeros, but not in R's order.
"""

import math
import sys
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rtwin.core.conditions import RError
from rtwin.core.kernels import Entry, kernel
from rtwin.core.levels import public
from rtwin.core.missing import all_true
from rtwin.core.primitives import exp, log, sqrt
from rtwin.core.vectors import Value, VectorLike, as_vector, result

# A polynomial in each row, from the highest power down. A search for one zero of p, of degree n,
# makes a sequence of polynomials h that tends to the one which lacks the smallest zero.
Work: TypeAlias = NDArray[np.complex128]
_P, _H, _P_QUOTIENT, _H_QUOTIENT, _SAVED_H, _SIZES = range(6)

_ADDING_ERROR = sys.float_info.epsilon
_MULTIPLYING_ERROR = 2 * math.sqrt(2) * _ADDING_ERROR
_TURN = complex(-math.sin(math.radians(4)), math.cos(math.radians(4)))  # by 94 degrees
_FIRST_DIRECTION = complex(math.sqrt(0.5), -math.sqrt(0.5))


@kernel
def _divided(a: complex, b: complex) -> complex:
    """Smith (1962), algorithm 116. NumPy and Numba each divide in a way of their own."""
    if abs(b.real) >= abs(b.imag):
        ratio = b.imag / b.real
        scale = b.real + b.imag * ratio
        return complex((a.real + a.imag * ratio) / scale, (a.imag - a.real * ratio) / scale)
    ratio = b.real / b.imag
    scale = b.real * ratio + b.imag
    return complex((a.real * ratio + a.imag) / scale, (a.imag * ratio - a.real) / scale)


@kernel
def _modulus(z: complex) -> float:
    """``abs`` but for the last bit, and quicker: for sizes that are only compared."""
    square = z.real * z.real + z.imag * z.imag
    return sqrt(square) if 1e-290 < square < 1e290 else abs(np.complex128(z))


@kernel
def _horner(polynomial: Work, degree: int, at: complex, quotient: Work) -> complex:
    """The value there. ``quotient`` gets the quotient by ``z - at``, followed by that value."""
    quotient[0] = value = polynomial[0]
    for i in range(1, degree + 1):
        quotient[i] = value = value * at + polynomial[i]
    return complex(value)


@kernel
def _real_horner(polynomial: Work, degree: int, at: float) -> tuple[float, float]:
    """The value and the slope."""
    value, slope = polynomial[0].real, 0.0
    for i in range(1, degree + 1):
        value, slope = value * at + polynomial[i].real, slope * at + value
    return value, slope


@kernel
def _least_modulus(w: Work, n: int) -> float:
    """Cauchy's lower bound on the moduli of the zeros, to two places."""
    sizes = w[_SIZES]
    for i in range(n + 1):
        sizes[i] = abs(w[_P, i])
    constant, linear = sizes[n].real, sizes[n - 1].real
    sizes[n] = -constant
    x = exp((log(constant) - log(sizes[0].real)) / n)
    x = min(x, constant / linear) if linear else x
    while _real_horner(sizes, n, x * 0.1)[0] > 0:
        x *= 0.1
    step = x
    while abs(step / x) > 0.005:
        value, slope = _real_horner(sizes, n, x)
        step = value / slope
        x -= step
    return x


@kernel
def _next_h(h: Work, n: int, t: complex, source: Work, added: Work) -> None:
    """``t`` times ``source`` plus ``added``, of one degree more; or without ``t``, ``source``."""
    for i in range(n - 1, 0, -1):
        h[i] = t * source[i - 1] + added[i] if t != 0 else source[i - 1]
    h[0] = added[0] if t != 0 else 0j


@kernel
def _no_shift(w: Work, n: int) -> None:
    """Stage one, which starts from the derivative."""
    p, h = w[_P], w[_H]
    for i in range(n):
        h[i] = complex((n - i) * p[i].real / n, (n - i) * p[i].imag / n)
    for _ in range(5):
        is_sizeable = _modulus(h[n - 1]) > 10 * _ADDING_ERROR * _modulus(p[n - 1])
        _next_h(h, n, _divided(-p[n], h[n - 1]) if is_sizeable else 0j, h, p)


@kernel
def _shift_to(w: Work, n: int, s: complex) -> complex:
    """Divide p by ``z - s``, and give the correction."""
    _horner(w[_P], n, s, w[_P_QUOTIENT])
    return _correction(w, n, s)


@kernel
def _correction(w: Work, n: int, s: complex) -> complex:
    """``-p(s) / h(s)``, or 0 where ``h(s)`` is as good as 0."""
    at_s = _horner(w[_H], n - 1, s, w[_H_QUOTIENT])
    if _modulus(at_s) > 10 * _ADDING_ERROR * _modulus(w[_H, n - 1]):
        return _divided(-w[_P_QUOTIENT, n], at_s)
    return 0j


@kernel
def _advance(w: Work, n: int, s: complex, t: complex) -> complex:
    """Take the next h, from the correction of this one, and give its own."""
    _next_h(w[_H], n, t, w[_H_QUOTIENT], w[_P_QUOTIENT])
    return _correction(w, n, s)


@kernel
def _copy(source: Work, target: Work, count: int) -> None:
    for i in range(count):
        target[i] = source[i]


@kernel
def _fixed_shift(w: Work, n: int, s: complex, steps: int) -> tuple[bool, complex]:
    """Stage two, which goes on to stage three once the estimate settles."""
    t, may_try, has_settled = _shift_to(w, n, s), True, False
    for step in range(1, steps + 1):
        before, t = t, _advance(w, n, s, t)
        if t != 0 and may_try and step < steps:
            settles = _modulus(t - before) < 0.5 * _modulus(s + t)
            if settles and has_settled:
                _copy(w[_H], w[_SAVED_H], n)
                is_found, zero = _variable_shift(w, n, s + t)
                if is_found:
                    return True, zero
                _copy(w[_SAVED_H], w[_H], n)
                t, may_try = _shift_to(w, n, s), False
            has_settled = settles
    return _variable_shift(w, n, s + t)


@kernel
def _rounding_error(quotient: Work, n: int, radius: float) -> float:
    both = _ADDING_ERROR + _MULTIPLYING_ERROR
    bound = _modulus(quotient[0]) * _MULTIPLYING_ERROR / both
    for i in range(n + 1):
        bound = bound * radius + _modulus(quotient[i])
    return bound * both - _modulus(quotient[n]) * _MULTIPLYING_ERROR


@kernel
def _variable_shift(w: Work, n: int, s: complex) -> tuple[bool, complex]:
    """Stage three: whether it converges, and to which zero. The quotient of p has the others."""
    last, stride, has_stalled = math.inf, math.inf, False
    for _ in range(10):
        t, size = _shift_to(w, n, s), _modulus(w[_P_QUOTIENT, n])
        if size <= 20 * _rounding_error(w[_P_QUOTIENT], n, _modulus(s)):
            return True, s
        if not has_stalled and size >= last and stride < 0.05:
            # A cluster of zeros: step aside, so that one of them dominates.
            aside = sqrt(max(_ADDING_ERROR, stride))
            s *= complex(1 + aside, aside)
            t = _shift_to(w, n, s)
            for _ in range(5):
                t = _advance(w, n, s, t)
            has_stalled, size = True, math.inf
        elif size * 0.1 > last:
            break
        last, t = size, _advance(w, n, s, t)
        if t != 0:
            stride, s = abs(np.complex128(t)) / abs(np.complex128(s)), s + t
    return False, s


def _find_zeros(w: Work, zeros: Work) -> bool:
    direction = _FIRST_DIRECTION
    for n in range(zeros.size, 1, -1):
        radius = _least_modulus(w, n)
        for attempt in range(18):
            if attempt % 9 == 0:
                _no_shift(w, n)
            direction *= _TURN
            is_found, zeros[-n] = _fixed_shift(w, n, radius * direction, 10 * (attempt % 9 + 1))
            if is_found:
                break
        else:
            return False
        _copy(w[_P_QUOTIENT], w[_P], n)
    zeros[-1] = _divided(-w[_P, 1], w[_P, 0])
    return True


_FIND_ZEROS = Entry(_find_zeros, cost=1e-4)


@public("close")
def polyroot(z: VectorLike) -> Value:
    """The complex zeros of ``z[0] + z[1] * x + z[2] * x**2 + ...``, in R's order."""
    values = as_vector(z)
    if values.dtype.kind in "OM":
        raise RError("invalid input type: the coefficients must be numbers")
    coefficients = np.asarray(values)
    if not all_true(np.isfinite(coefficients)):
        raise RError("invalid polynomial coefficient")
    powers = coefficients.nonzero()[0].tolist() or [0]
    lowest, degree = powers[0], powers[-1]
    zeros = np.zeros(degree, np.complex128)
    if degree > lowest:
        work = np.empty((_SIZES + 1, degree - lowest + 1), np.complex128)
        work[_P, ::-1] = coefficients[lowest : degree + 1]
        if not _FIND_ZEROS.run(work, zeros[lowest:]):
            raise RError("root finding failed")
    return result(zeros)
