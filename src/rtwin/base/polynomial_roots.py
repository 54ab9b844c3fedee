"""Zeros of a polynomial: Jenkins and Traub (1972), algorithm 419, Comm. ACM 15, 97-99.

The eigenvalues of a companion matrix would give the same zeros, but not in R's order.
"""

import itertools
import math
import sys

import numpy as np

from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_vector, coerce, result

Polynomial = list[complex]  # from the highest power down

_ADDING_ERROR = sys.float_info.epsilon
_MULTIPLYING_ERROR = 2 * math.sqrt(2) * _ADDING_ERROR
_TURN = complex(-math.sin(math.radians(4)), math.cos(math.radians(4)))  # by 94 degrees


def _horner(polynomial: Polynomial, at: complex) -> Polynomial:
    """The quotient by ``z - at``, followed by the value there."""
    return list(itertools.accumulate(polynomial, lambda total, term: total * at + term))


def _least_modulus(polynomial: Polynomial) -> float:
    """Cauchy's lower bound on the moduli of the zeros, to two places."""
    sizes: Polynomial = [*map(abs, polynomial[:-1]), -abs(polynomial[-1])]
    constant, linear, lead = -sizes[-1].real, sizes[-2].real, sizes[0].real
    x = math.exp((math.log(constant) - math.log(lead)) / (len(sizes) - 1))
    x = min(x, constant / linear) if linear else x
    while _horner(sizes, x * 0.1)[-1].real > 0:
        x *= 0.1
    step = x
    while abs(step / x) > 0.005:
        *quotient, value = _horner(sizes, x)
        step = value.real / _horner(quotient, x)[-1].real
        x -= step
    return x


class _Search:
    """The sequence of polynomials ``h``, which tends to the one that lacks the smallest zero."""

    def __init__(self, polynomial: Polynomial) -> None:
        self.p, degree = polynomial, len(polynomial) - 1
        h = [
            complex((degree - i) * c.real / degree, (degree - i) * c.imag / degree)
            for i, c in enumerate(polynomial[:-1])
        ]
        for _ in range(5):
            if abs(h[-1]) > 10 * _ADDING_ERROR * abs(polynomial[-2]):
                t = -polynomial[-1] / h[-1]
                h = [polynomial[0], *(t * a + b for a, b in zip(h, polynomial[1:-1], strict=False))]
            else:
                h = [0j, *h[:-1]]
        self.h = h

    def shift_to(self, s: complex) -> None:
        self.s = s
        *self.quotient, self.value = _horner(self.p, s)

    def correction(self) -> complex:
        """``-p(s) / h(s)``, or 0 where ``h(s)`` is as good as 0."""
        at_s = _horner(self.h, self.s)[-1]
        return -self.value / at_s if abs(at_s) > 10 * _ADDING_ERROR * abs(self.h[-1]) else 0j

    def advance(self) -> complex:
        """Take the next ``h``, and give its correction."""
        t, rest = self.correction(), _horner(self.h, self.s)[:-1]
        terms = (t * a + b for a, b in zip(rest, self.quotient[1:], strict=True))
        self.h = [self.quotient[0], *terms] if t else [0j, *rest]
        return self.correction()

    def fixed_shift(self, s: complex, steps: int) -> bool:
        """Stage two, which goes on to stage three once the estimate settles."""
        self.shift_to(s)
        t, may_try, has_settled = self.correction(), True, False
        for step in range(1, steps + 1):
            before, t = t, self.advance()
            if t and may_try and step < steps:
                settles = abs(t - before) < 0.5 * abs(s + t)
                if settles and has_settled:
                    h = self.h
                    if self.variable_shift(s + t):
                        return True
                    self.h, may_try = h, False
                    self.shift_to(s)
                    t = self.correction()
                has_settled = settles
        return self.variable_shift(s + t)

    def _rounding_error(self) -> float:
        both = _ADDING_ERROR + _MULTIPLYING_ERROR
        bound = abs(self.quotient[0]) * _MULTIPLYING_ERROR / both
        for term in (*self.quotient, self.value):
            bound = bound * abs(self.s) + abs(term)
        return bound * both - abs(self.value) * _MULTIPLYING_ERROR

    def variable_shift(self, s: complex) -> bool:
        """Stage three. If it converges, ``s`` is a zero and ``quotient`` has the others."""
        last, stride, has_stalled = math.inf, math.inf, False
        for _ in range(10):
            self.shift_to(s)
            size = abs(self.value)
            if size <= 20 * self._rounding_error():
                return True
            if not has_stalled and size >= last and stride < 0.05:
                # A cluster of zeros: step aside, so that one of them dominates.
                aside = math.sqrt(max(_ADDING_ERROR, stride))
                self.shift_to(s := s * complex(1 + aside, aside))
                for _ in range(5):
                    self.advance()
                has_stalled, size = True, math.inf
            elif size * 0.1 > last:
                return False
            last = size
            if t := self.advance():
                stride, s = abs(t) / abs(s), s + t
        return False


def _zeros(polynomial: Polynomial) -> list[complex]:
    zeros, direction = [], complex(math.sqrt(0.5), -math.sqrt(0.5))
    while len(polynomial) > 2:
        radius, search = _least_modulus(polynomial), _Search(polynomial)
        for attempt in range(18):
            if attempt == 9:
                search = _Search(polynomial)
            direction *= _TURN
            if search.fixed_shift(radius * direction, 10 * (attempt % 9 + 1)):
                break
        else:
            raise RError("root finding failed")
        zeros.append(search.s)
        polynomial = search.quotient
    return zeros + [-last / polynomial[0] for last in polynomial[1:]]


@public("close")
def polyroot(z: VectorLike) -> Value:
    """The complex zeros of ``z[0] + z[1] * x + z[2] * x**2 + ...``, in R's order."""
    values = as_vector(z)
    if values.dtype.kind in "OM":
        raise RError("invalid input type: the coefficients must be numbers")
    coefficients = np.trim_zeros(np.asarray(coerce(values, "complex")), "b")
    if not np.isfinite(coefficients).all():
        raise RError("invalid polynomial coefficient")
    polynomial = np.trim_zeros(coefficients, "f")[::-1].tolist()
    at_origin = [0j] * (len(coefficients) - len(polynomial))
    return result(np.array(at_origin + _zeros(polynomial), np.complex128))
