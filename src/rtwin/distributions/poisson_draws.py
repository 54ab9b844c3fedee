"""Draws from the Poisson distribution.

Ahrens and Dieter (1982), Computer generation of Poisson deviates from modified normal
distributions, ACM TOMS 8, 163-179, algorithm PD.
"""

from math import inf, nan
from typing import TypeAlias

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.primitives import exp, floor, log, power, sqrt
from rtwin.distributions.exponential import exp_rand
from rtwin.distributions.standard_normal import ONE_OVER_SQRT_2PI, norm_rand, polynomial
from rtwin.random.stream import unif_rand

# The mean, and its square root or, for a small mean, the probability of 0.
PoissonPlan: TypeAlias = tuple[float, float]

_NORMAL_FROM = 10
_LAST_SEARCHED = 35
_A = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)
_FACTORIALS = (1.0, 1.0, 2.0, 6.0, 24.0, 120.0, 720.0, 5040.0, 40320.0, 362880.0)


@kernel
def poisson_plan(mean: float) -> PoissonPlan:
    return mean, exp(-mean) if mean < _NORMAL_FROM else sqrt(mean)


@kernel
def poisson_draw(state: Doubles, plan: PoissonPlan) -> float:
    mean, s = plan
    if not 0 < mean < inf:
        return 0.0 if mean == 0 else nan
    while mean < _NORMAL_FROM:
        count = poisson_inverse(unif_rand(state), plan)
        if count == count:
            return count
    g = mean + s * norm_rand(state)
    if g >= 0:
        count = floor(g)
        if count >= floor(mean - 1.1484):
            return count
        gap, u = mean - count, unif_rand(state)
        if 6 * mean * mean * u >= gap * gap * gap:
            return count
        px, py, fx, fy = _densities(count, mean, s)
        if fy - u * fy <= py * exp(px - fx):
            return count
    return _under_laplace_hat(state, mean, s)


@kernel
def poisson_inverse(u: float, plan: PoissonPlan) -> float:
    mean, term = plan
    if not 0 < mean < _NORMAL_FROM:
        return nan
    count, total = 0.0, term
    while u > total and count < _LAST_SEARCHED:
        count += 1
        term *= mean / count
        total += term
    return count if u <= total else nan


@kernel
def _under_laplace_hat(state: Doubles, mean: float, s: float) -> float:
    while True:
        e = exp_rand(state)
        u = 2 * unif_rand(state) - 1
        t = 1.8 + e if u >= 0 else 1.8 - e
        if t > -0.6744:
            count = floor(mean + s * t)
            px, py, fx, fy = _densities(count, mean, s)
            if 0.1069 / mean * abs(u) <= py * exp(px + e) - fy * exp(fx + e):
                return count


@kernel
def _densities(count: float, mean: float, s: float) -> tuple[float, float, float, float]:
    """Procedure F: the Poisson's probability is py exp(px), the discrete normal's fy exp(fx)."""
    gap = mean - count
    if count < 10:
        px, py = -mean, power(mean, count) / _FACTORIALS[int(count)]
    else:
        delta = 1 / 12 / count
        delta -= 4.8 * delta * delta * delta
        v = gap / count
        if abs(v) <= 0.25:
            px = count * v * v * polynomial(_A, v) - delta
        else:
            px = count * log(1 + v) - gap - delta
        py = ONE_OVER_SQRT_2PI / sqrt(count)
    b1 = 1 / 24 / mean
    b2 = 0.3 * b1 * b1
    c3 = 1 / 7 * b1 * b2
    c2, c1, c0 = b2 - 15 * c3, b1 - 6 * b2 + 45 * c3, 1 - b1 + 3 * b2 - 15 * c3
    x = (0.5 - gap) / s
    x *= x
    return px, py, -0.5 * x, ONE_OVER_SQRT_2PI / s * (((c3 * x + c2) * x + c1) * x + c0)
