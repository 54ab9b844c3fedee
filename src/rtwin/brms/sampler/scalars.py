"""Scalar parameters: their bounds and their priors.

A row of ``priors`` holds a kind, three arguments, and a lower and an upper bound.
"""

import math

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.primitives import exp, log, log1p

FLAT, NORMAL, STUDENT, LAPLACE, LOGISTIC, GAMMA, INVERSE_GAMMA, LOGNORMAL, WEIBULL, BETA = range(10)
LOWER, UPPER = 4, 5


@kernel
def constrain(theta: float, lower: float, upper: float) -> tuple[float, float, float, float]:
    """The bounded value and its derivative; the log Jacobian and its derivative."""
    if lower == upper:
        # A constant keeps its place, as a standard normal that nothing depends on.
        return lower, 0.0, -0.5 * theta * theta, -theta
    if lower == -math.inf and upper == math.inf:
        return theta, 1.0, 0.0, 0.0
    if upper == math.inf:
        distance = exp(theta)
        return lower + distance, distance, theta, 1.0
    if lower == -math.inf:
        distance = exp(theta)
        return upper - distance, -distance, theta, 1.0
    share = 1.0 / (1.0 + exp(-theta))
    slope = (upper - lower) * share / (1.0 + exp(theta))
    return lower + (upper - lower) * share, slope, log(slope), 1.0 - 2.0 * share


@kernel
def log_prior(priors: Doubles, row: int, x: float) -> tuple[float, float]:
    """The log density up to a constant, and its derivative."""
    kind, a, b, nu = priors[row, 0], priors[row, 1], priors[row, 2], priors[row, 3]
    if kind == FLAT:
        return 0.0, 0.0
    if kind >= GAMMA:
        return _log_positive_prior(kind, a, b, x)
    z = (x - a) / b
    if kind == NORMAL:
        return -0.5 * z * z, -z / b
    if kind == STUDENT:
        return -0.5 * (nu + 1.0) * log1p(z * z / nu), -(nu + 1.0) * z / ((nu + z * z) * b)
    downhill = -1.0 / b if z > 0.0 else 1.0 / b
    if kind == LAPLACE:
        return -abs(z), downhill
    odds = exp(-abs(z))
    return -abs(z) - 2.0 * log1p(odds), downhill * (1.0 - odds) / (1.0 + odds)


@kernel
def _log_positive_prior(kind: float, a: float, b: float, x: float) -> tuple[float, float]:
    logarithm = log(x)
    if kind == GAMMA:
        return (a - 1.0) * logarithm - b * x, (a - 1.0) / x - b
    if kind == INVERSE_GAMMA:
        return -(a + 1.0) * logarithm - b / x, (b / x - a - 1.0) / x
    if kind == LOGNORMAL:
        z = (logarithm - a) / b
        return -logarithm - 0.5 * z * z, -(1.0 + z / b) / x
    if kind == WEIBULL:
        hazard = exp(a * (logarithm - log(b)))
        return (a - 1.0) * logarithm - hazard, (a - 1.0 - a * hazard) / x
    return (a - 1.0) * logarithm + (b - 1.0) * log1p(-x), (a - 1.0) / x - (b - 1.0) / (1.0 - x)
