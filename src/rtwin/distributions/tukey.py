"""The studentized range distribution, with the quadrature and the stopping rules that R uses.

Copenhaver and Holland (1988), Computation of the distribution of the maximum studentized range
statistic, Journal of Statistical Computation and Simulation 30, 1-15. The first guess at a
quantile follows Odeh and Evans (1974), Algorithm AS 70, Applied Statistics 23, 96-97.
"""

from math import inf, nan

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import exp, log, power, sqrt
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.driver import vectorised
from rtwin.distributions.saddle_point import log_gamma
from rtwin.distributions.standard_normal import ONE_OVER_SQRT_2PI, polynomial, standard_cdf
from rtwin.distributions.tails import LOG_2, certain, end_quantile, from_tail, is_inside, to_tail


def _legendre(count: int) -> tuple[Doubles, Doubles]:
    """Gauss-Legendre nodes and weights, by Newton's method in long double."""
    x = -np.cos(np.pi * (np.arange(count, dtype=np.longdouble) + 0.75) / (count + 0.5))
    for _ in range(6):
        previous, value = np.ones_like(x), x
        for degree in range(2, count + 1):
            previous, value = (
                value,
                ((2 * degree - 1) * x * value - (degree - 1) * previous) / degree,
            )
        slope = count * (x * value - previous) / (x * x - 1)
        x = x - value / slope
    return x.astype(np.float64), (2 / ((1 - x * x) * slope * slope)).astype(np.float64)


_INNER_NODES, _INNER_WEIGHTS = _legendre(12)
# The right half of the outer rule is summed from the end inwards.
_OUTER_NODES, _OUTER_WEIGHTS = (np.append(part[:8], part[:7:-1]) for part in _legendre(16))
_GUESS_ABOVE = (-0.453642210148e-04, -0.204231210125, -0.342242088547, -1.0, 0.322232421088)
_GUESS_BELOW = (0.38560700634e-02, 0.103537752850, 0.531103462366, 0.588581570495, 0.099348462606)
_UPPER_LIMIT = 8.0
_NEGLIGIBLE_LOG = -30.0


@kernel
def _range_cdf(w: float, ranges: float, means: float) -> float:
    """For a known variance, by Hartley's form of the integral."""
    start = w / 2
    if start >= _UPPER_LIMIT:
        return 1.0
    inner = 2 * standard_cdf(start, True, False) - 1
    inner = power(inner, means) if inner >= exp(-50 / means) else 0.0
    pieces = 2 if w > 3 else 3
    width, least = (_UPPER_LIMIT - start) / pieces, exp(_NEGLIGIBLE_LOG / (means - 1))
    outer = 0.0
    for piece in range(pieces):
        total = 0.0
        for i in range(12):
            z = start + width * (piece + 0.5 + 0.5 * _INNER_NODES[i])
            if z * z > 60:
                break
            between = standard_cdf(z, True, False) - standard_cdf(z - w, True, False)
            if between >= least:
                total += _INNER_WEIGHTS[i] * exp(-0.5 * z * z) * _raised(between, means - 1)
        outer += total * (width * means * ONE_OVER_SQRT_2PI)
    if inner + outer <= exp(_NEGLIGIBLE_LOG / ranges):
        return 0.0
    return min(_raised(inner + outer, ranges), 1.0)


@kernel
def _raised(base: float, exponent: float) -> float:
    return base if exponent == 1 else base * base if exponent == 2 else power(base, exponent)


@kernel
def _lower_tail(q: float, ranges: float, means: float, df: float) -> float:
    if df > 25000:
        return _range_cdf(q, ranges, means)
    length = 1.0 if df <= 100 else 0.5 if df <= 800 else 0.25 if df <= 5000 else 0.125
    constant = df / 2 * log(df) - df * LOG_2 - log_gamma(df / 2) + log(length)
    total = 0.0
    for piece in range(1, 51):
        part = 0.0
        for i in range(16):
            u = (2 * piece - 1) * length + _OUTER_NODES[i] * length
            log_weight = constant + (df / 2 - 1) * log(u) - u * (df / 4)
            if log_weight >= _NEGLIGIBLE_LOG:
                inner = _range_cdf(q * sqrt(u / 2), ranges, means)
                part += inner * _OUTER_WEIGHTS[i] * exp(log_weight)
        if piece * length >= 1 and part <= 1e-14:
            break
        total += part
    return min(total, 1.0)


@kernel
def tukey_cdf(
    q: float, ranges: float, means: float, df: float, lower_tail: bool, log_p: bool
) -> float:
    if q > 0 and (df < 2 or ranges < 1 or means < 2):
        return nan
    if not 0 < q < inf:
        return certain(q > 0, lower_tail, log_p)
    return from_tail(_lower_tail(q, ranges, means, df), lower_tail, log_p)


@kernel
def _first_guess(p: float, means: float, df: float) -> float:
    tail = 0.5 - 0.5 * p
    y = sqrt(log(1 / (tail * tail)))
    t = y + polynomial(_GUESS_ABOVE, y) / polynomial(_GUESS_BELOW, y)
    if df < 120:
        t += (t + t * t * t) / df / 4
    slope = 0.8832 - 0.2368 * t
    if df < 120:
        slope += -1.214 / df + 1.208 * t / df
    return t * (slope * log(means - 1) + 1.4142)


@kernel
def tukey_quantile(
    p: float, ranges: float, means: float, df: float, lower_tail: bool, log_p: bool
) -> float:
    """By the secant method, to four decimals."""
    if df < 2 or ranges < 1 or means < 2:
        return nan
    if not is_inside(p, log_p):
        return end_quantile(p, 0.0, inf, lower_tail, log_p)
    goal = to_tail(p, lower_tail, log_p)
    old = _first_guess(goal, means, df)
    old_gap = tukey_cdf(old, ranges, means, df, True, False) - goal
    new = max(old - 1, 0.0) if old_gap > 0 else old + 1
    for _ in range(49):
        gap = tukey_cdf(new, ranges, means, df, True, False) - goal
        old, new, old_gap = new, new - gap * (new - old) / (gap - old_gap), gap
        if new < 0:
            new = 0.0
        if not abs(new - old) >= 1e-4:
            break
    return new


_cdf = vectorised(tukey_cdf, cost=2e-2)
_quantile = vectorised(tukey_quantile, cost=1e-1)


@public("close")
def ptukey(
    q: VectorLike,
    nmeans: VectorLike,
    df: VectorLike,
    nranges: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The distribution function of the studentized range of ``nmeans`` means."""
    return _cdf(lower_tail, log_p, q, nranges, nmeans, df)


@public("close")
def qtukey(
    p: VectorLike,
    nmeans: VectorLike,
    df: VectorLike,
    nranges: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the studentized range of ``nmeans`` means."""
    return _quantile(lower_tail, log_p, p, nranges, nmeans, df)
