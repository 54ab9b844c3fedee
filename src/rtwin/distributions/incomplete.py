"""The incomplete gamma and beta ratios, in either tail and far past underflow.

A tail is a leading term times a continued fraction, so its log is always at hand. SciPy serves
where the fraction is slow (huge shapes, near the mean) or the other tail cancels (tiny shapes).

DiDonato and Morris (1992), Algorithm 708, ACM TOMS 18, 360-373, gives the fraction for beta.
"""

from typing import TypeAlias

from rtwin.core.kernels import kernel
from rtwin.core.primitives import exp, log
from rtwin.core.special import betainc, betaincc, gammainc, gammaincc
from rtwin.distributions.saddle_point import beta_excess, beta_term, gamma_term, scaled
from rtwin.distributions.tails import from_tail

# (exponent, factor, ratio, is_lower): that tail is exp(exponent) * factor * ratio, and
# exp(exponent) * factor is the density of log(x) for gamma and of logit(x) for beta.
Tail: TypeAlias = tuple[float, float, float, bool]

_TOLERANCE = 1e-16
_MOST_TERMS = 100_000
_HUGE_SHAPE = 1e5
_NEAR_THE_MEAN = -4.5
_CANCELS_ABOVE = 0.95


@kernel
def _lower_fraction(x: float, y: float, a: float, bx: float, excess: float) -> float:
    """Summed by Steed's method. With x = 0 and ``bx`` held fixed it is the gamma's fraction."""
    inverse = 1 / (a + 1)
    d = change = total = 1 / (a * inverse * (excess + 1))
    n = 1.0
    while abs(change) > _TOLERANCE * total and n < _MOST_TERMS:
        shared = n * (bx - n * x) * inverse
        numerator = shared * ((a + (n - 1)) * inverse) * (bx + (a + (n - 1)) * x)
        inverse = 1 / (a + 2 * n + 1)
        carried = numerator * d
        d = 1 / (n + shared + (a + n) * inverse * (excess + 1 + n * (1 + y)) + carried)
        change *= -carried * d
        total += change
        n += 1
    return total


@kernel
def _upper_gamma_fraction(x: float, a: float) -> float:
    """Legendre's fraction."""
    d = change = total = 1 / (x - a + 1)
    n = 1.0
    while abs(change) > _TOLERANCE * total and n < _MOST_TERMS:
        carried = n * ((a - n) * d)
        d = 1 / (x - a + (2 * n + 1) + carried)
        change *= -carried * d
        total += change
        n += 1
    return total


@kernel
def gamma_tail(x: float, a: float) -> Tail:
    """For finite x, a > 0."""
    exponent, factor = gamma_term(x, a)
    is_lower = x < a + 0.9
    if a > _HUGE_SHAPE and exponent > _NEAR_THE_MEAN:
        tail = gammainc(a, x) if is_lower else gammaincc(a, x)
        return exponent, factor, tail / (exp(exponent) * factor), is_lower
    if not is_lower:
        return exponent, factor, _upper_gamma_fraction(x, a), False
    ratio = _lower_fraction(0.0, 1.0, a, x, a - x)
    if a < 0.5 and exp(exponent) * factor * ratio > _CANCELS_ABOVE:
        return exponent, factor, gammaincc(a, x) / (exp(exponent) * factor), False
    return exponent, factor, ratio, True


@kernel
def beta_tail(x: float, y: float, a: float, b: float) -> Tail:
    """For finite a, b > 0 and x, y > 0 that add up to 1."""
    exponent, factor = beta_term(x, y, a, b)
    excess = beta_excess(x, y, a, b)
    is_lower = excess > 0.9 * (x - y)
    if not is_lower:
        x, y, a, b, excess = y, x, b, a, -excess
    if min(a, b) < _HUGE_SHAPE or exponent < _NEAR_THE_MEAN:
        ratio = _lower_fraction(x, y, a, b * x, excess)
        if a >= 0.5 or exp(exponent) * factor * ratio < _CANCELS_ABOVE:
            return exponent, factor, ratio, is_lower
    other = betaincc(a, b, x) if x < 0.5 else betainc(b, a, y)
    return exponent, factor, other / (exp(exponent) * factor), not is_lower


@kernel
def probability(tail: Tail, lower_tail: bool, log_p: bool) -> float:
    """The distribution function from a tail."""
    exponent, factor, ratio, is_lower = tail
    is_wanted = is_lower == lower_tail
    value = scaled(exponent, factor * ratio, 1.0, log_p and is_wanted)
    return value if is_wanted else from_tail(value, False, log_p)


@kernel
def log_tail_and_hazard(tail: Tail, lower_tail: bool) -> tuple[float, float]:
    """The log of a tail, and the density divided by that tail."""
    exponent, factor, ratio, is_lower = tail
    if is_lower == lower_tail:
        return exponent + log(factor * ratio), 1 / ratio
    density = exp(exponent) * factor
    rest = 1 - density * ratio
    return log(rest), density / rest
