"""Poisson, binomial and beta terms that stay accurate for large arguments.

Loader (2000), Fast and accurate computation of binomial probabilities.
"""

from math import inf, pi

import numpy as np

from rtwin.core.kernels import kernel
from rtwin.core.primitives import exp, log, log1p, sqrt
from rtwin.distributions.standard_normal import polynomial
from rtwin.distributions.tails import LOG_SQRT_2PI, no_density, point_mass

_STIRLING_SERIES = (1 / 156, -691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)
_ODD_RECIPROCALS = tuple(1 / odd for odd in range(27, 1, -2))
_SERIES_FROM = 10.0


@kernel
def _stirling_series(n: float) -> float:
    inverse = 1 / n
    return inverse * polynomial(_STIRLING_SERIES, inverse * inverse)


def _errors_at_halves() -> list[float]:
    """From n + 1 down to n, the error grows by the sum of (2n + 1)^-2k / (2k + 1)."""
    errors = [inf] + [_stirling_series(twice / 2) for twice in range(1, 130)]
    for twice in range(30, 0, -1):
        step = sum((twice + 1.0) ** (1 - odd) / odd for odd in range(61, 1, -2))
        errors[twice] = errors[twice + 2] + step
    return errors


_AT_HALVES = np.array(_errors_at_halves())


@kernel
def stirling_error(n: float) -> float:
    """log(n!) less the log of Stirling's formula, for any n > 0."""
    if n < 64 and int(n + n) == n + n:
        tabulated: float = _AT_HALVES[int(n + n)]
        return tabulated
    if n >= _SERIES_FROM:
        return _stirling_series(n)
    steps = int(_SERIES_FROM - n) + 1
    top = n + steps
    powers = product = 1.0
    for step in range(1, steps):
        powers *= top
        product *= n + step
    spread = log(top / n) if n > 1e-300 else log(top) - log(n)
    return _stirling_series(top) + ((n + 0.5) * spread + log(powers / product) - steps)


@kernel
def deviance(x: float, mean: float, excess: float) -> float:
    """x log(x / mean) + mean - x, where ``excess`` is x - mean."""
    v = 0.5 * excess / (0.5 * x + 0.5 * mean)
    if abs(v) < 0.25:
        return excess * v + x * (2 * v) * (v * v) * polynomial(_ODD_RECIPROCALS, v * v)
    ratio = x / mean
    return x * (log(ratio) if 1e-300 < ratio < inf else log(x) - log(mean)) - excess


@kernel
def scaled(exponent: float, numerator: float, denominator: float, log_scale: bool) -> float:
    """exp(exponent) * numerator / denominator, or its log, with no underflow on the way."""
    factor = numerator / denominator
    if not 1e-300 < factor < 1e300:
        total = exponent + (log(numerator) - log(denominator))
    elif log_scale or exponent < -700:
        total = exponent + log(factor)
    else:
        return exp(exponent) * factor
    return total if log_scale else exp(total)


@kernel
def gamma_term(x: float, a: float) -> tuple[float, float]:
    """x^a exp(-x) / Gamma(a), as an exponent and a factor."""
    return -stirling_error(a) - deviance(a, x, a - x), sqrt(a / (2 * pi))


@kernel
def beta_excess(x: float, y: float, a: float, b: float) -> float:
    """a - (a + b) x, where y = 1 - x, from the side that cancels less."""
    return (a + b) * y - b if a > b else a - (a + b) * x


@kernel
def beta_term(x: float, y: float, a: float, b: float) -> tuple[float, float]:
    """x^a y^b / B(a, b), as an exponent and a factor."""
    n, excess = a + b, beta_excess(x, y, a, b)
    errors = stirling_error(n) - stirling_error(a) - stirling_error(b)
    exponent = errors - deviance(a, n * x, excess) - deviance(b, n * y, -excess)
    return exponent, sqrt(min(a, b) * (max(a, b) / n) / (2 * pi))


@kernel
def poisson_term(x: float, mean: float, log_scale: bool) -> float:
    """mean^x exp(-mean) / x!, for any real x."""
    if mean == 0:
        return point_mass(x == 0, log_scale)
    if mean == inf or not 0 <= x < inf:
        return no_density(log_scale)
    if x == 0:
        return -mean if log_scale else exp(-mean)
    exponent, factor = gamma_term(mean, x)
    return scaled(exponent, factor, x, log_scale)


@kernel
def binomial_term(hits: float, misses: float, p: float, q: float, log_scale: bool) -> float:
    """The probability of so many hits and misses, which may be any reals; q is 1 - p."""
    if hits < 0 or misses < 0:
        return no_density(log_scale)
    if p == 0 or q == 0:
        return point_mass((hits if p == 0 else misses) == 0, log_scale)
    if hits == 0 or misses == 0:
        count, chance, other = (misses, q, p) if hits == 0 else (hits, p, q)
        exponent = count * (log1p(-other) if other < 0.5 else log(chance))
        return exponent if log_scale else exp(exponent)
    exponent, factor = beta_term(p, q, hits, misses)
    return scaled(exponent, 1.0, 2 * pi * factor, log_scale)


@kernel
def log_gamma(x: float) -> float:
    """For x > 0, with a small absolute error, and without loading SciPy."""
    return LOG_SQRT_2PI + (x - 0.5) * log(x) - x + stirling_error(x)


@kernel
def log_beta(a: float, b: float) -> float:
    """For finite a, b > 0, with a small absolute error."""
    small, large = min(a, b), max(a, b)
    share = small / (a + b)
    log_share = log(share) if share > 1e-300 else log(small) - log(large)
    errors = stirling_error(a) + stirling_error(b) - stirling_error(a + b)
    constant = LOG_SQRT_2PI - 0.5 * log(large) + errors
    return constant + (small - 0.5) * log_share + large * log1p(-share)
