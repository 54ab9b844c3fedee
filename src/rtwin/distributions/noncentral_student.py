"""The noncentral t distribution.

Lenth (1989), Algorithm AS 243, Applied Statistics 38, 185-189. Like R's, the sum stops at an error
of 1e-12, and gives way to Abramowitz and Stegun's 26.7.10 for a huge df or ncp. Tails and densities
too small for that error are integrated over the log of the denominator.
"""

from math import inf, nan, pi

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.primitives import exp, expm1, log, power, sinh, sqrt
from rtwin.distributions.chi_squared import chi_squared_plan
from rtwin.distributions.driver import vectorised
from rtwin.distributions.gamma_draws import gamma_draw
from rtwin.distributions.incomplete import beta_tail, probability
from rtwin.distributions.noncentral_chi_squared import (
    combined_sampler,
)
from rtwin.distributions.normal import normal_cdf, normal_density, normal_draw
from rtwin.distributions.roots import inverter
from rtwin.distributions.saddle_point import log_gamma, scaled, stirling_error
from rtwin.distributions.standard_normal import ONE_OVER_SQRT_2PI, standard_cdf, standard_quantile
from rtwin.distributions.student import student_density
from rtwin.distributions.tails import (
    EPSILON,
    LOG_SQRT_2PI,
    certain,
    end_quantile,
    from_log_tail,
    from_tail,
    is_inside,
)

_LOG_SQRT_PI = 0.5723649429247001
_ERROR = 1e-12
_TOO_SMALL = 1e-9
_HUGE_DF = 4e5
_HUGE_NCP = 37.62189


@kernel
def _series(t: float, df: float, ncp: float) -> float:
    """P(0 < T <= t)"""
    x, y = t * t / (t * t + df), df / (t * t + df)
    if x == 0 or y == 0:
        return 0.0 if x == 0 else standard_cdf(ncp, True, False)
    mean, a, b = ncp * ncp / 2, 0.5, df / 2
    p = 0.5 * exp(-mean)
    q, weight_left = 2 * ONE_OVER_SQRT_2PI * p * ncp, -0.5 * expm1(-mean)
    rest: float = power(y, b)
    log_constant = _LOG_SQRT_PI + log_gamma(b) - log_gamma(a + b)
    odd = probability(beta_tail(x, y, a, b), True, False)
    odd_step = 2 * rest * exp(a * log(x) - log_constant)
    even, even_step = b * x if b * x < EPSILON else 1 - rest, b * x * rest
    total = p * odd + q * even
    for j in range(1, 1001):
        a += 1
        odd, even = odd - odd_step, even - even_step
        odd_step *= x * (a + b - 1) / a
        even_step *= x * (a + b - 0.5) / (a + 0.5)
        p, q = p * (mean / j), q * (mean / (j + 0.5))
        total += p * odd + q * even
        weight_left -= p
        if (weight_left <= 0 and j > 1) or abs(2 * weight_left * (odd - odd_step)) < _ERROR:
            break
    return total


@kernel
def _log_integrand(u: float, t: float, df: float, ncp: float, is_density: bool) -> float:
    """At u = log(s), where T = (Z + ncp) / s; without the constant of the density of u."""
    z = t * exp(u) - ncp
    normal = u - 0.5 * z * z - LOG_SQRT_2PI if is_density else standard_cdf(z, True, True)
    return normal + df * (u - 0.5 * expm1(2 * u))


@kernel
def _log_integral(t: float, df: float, ncp: float, is_density: bool) -> float:
    """The density or the lower tail, by the trapezoid rule around the integrand's one peak."""
    left, right = -720.0, 10.0
    for _ in range(40):
        middle = 0.5 * (left + right)
        here = _log_integrand(middle, t, df, ncp, is_density)
        if _log_integrand(middle + 1e-6, t, df, ncp, is_density) > here:
            left = middle
        else:
            right = middle
    peak = _log_integrand(left, t, df, ncp, is_density)
    step = 0.35 / sqrt(2 * df + ncp * ncp + 16)
    total = 1.0
    for direction in (-step, step):
        for i in range(1, 100_000):
            term = exp(_log_integrand(left + i * direction, t, df, ncp, is_density) - peak)
            total += term
            if not term > 1e-18:
                break
    return peak + log(total * step * sqrt(df / pi)) - stirling_error(df / 2)


@kernel
def _cdf(t: float, df: float, ncp: float, lower_tail: bool, log_p: bool) -> float:
    if df <= 0:
        return nan
    if abs(t) == inf:
        return certain(t > 0, lower_tail, log_p)
    if t < 0:
        t, ncp, lower_tail = -t, -ncp, not lower_tail
    if df > _HUGE_DF or abs(ncp) > _HUGE_NCP:
        return normal_cdf(t * (1 - 0.25 / df), ncp, sqrt(1 + t * (t * 0.5 / df)), lower_tail, log_p)
    lower = min(_series(t, df, ncp) + standard_cdf(-ncp, True, False), 1.0)
    is_lower_small = lower < 0.5
    if min(lower, 1 - lower) < _TOO_SMALL and (log_p or is_lower_small == lower_tail):
        sign = 1.0 if is_lower_small else -1.0
        log_tail = _log_integral(sign * t, df, sign * ncp, False)
        return from_log_tail(log_tail, is_lower_small == lower_tail, log_p)
    return from_tail(max(lower, 0.0), lower_tail, log_p)


@kernel
def _density(t: float, df: float, ncp: float, log_scale: bool) -> float:
    if df <= 0:
        return nan
    if ncp == 0 or abs(t) == inf:
        return student_density(t, df, log_scale)
    if df > 1e8:
        return normal_density(t, ncp, 1.0, log_scale)
    if abs(t) <= sqrt(df * EPSILON):
        return scaled(student_density(0.0, df, True) - 0.5 * ncp * ncp, 1.0, 1.0, log_scale)
    wider = _cdf(t * sqrt((df + 2) / df), df + 2, ncp, True, False)
    difference = abs(wider - _cdf(t, df, ncp, True, False))
    if difference < _TOO_SMALL and df <= _HUGE_DF and abs(ncp) <= _HUGE_NCP:
        return scaled(_log_integral(t, df, ncp, True), 1.0, 1.0, log_scale)
    return scaled(0.0, df * difference, abs(t), log_scale)


@kernel
def _cdf_at_asinh(s: float, df: float, ncp: float, lower_tail: bool, log_p: bool) -> float:
    return _cdf(sinh(s), df, ncp, lower_tail, log_p)


_invert = inverter(_cdf_at_asinh)


@kernel
def _quantile(p: float, df: float, ncp: float, lower_tail: bool, log_p: bool) -> float:
    if df <= 0:
        return nan
    if not is_inside(p, log_p):
        return end_quantile(p, -inf, inf, lower_tail, log_p)
    guess = ncp + standard_quantile(p, lower_tail, log_p)
    if abs(ncp) == inf and df < inf:
        return nan
    if df == inf or (guess == 0 and ncp == 0):
        return guess
    start = log(abs(guess) + sqrt(guess * guess + 1)) * (1 if guess > 0 else -1)
    return sinh(_invert(p, start, 0.2, (df, ncp), lower_tail, log_p))


@kernel
def _numerator(state: Doubles, df: float, ncp: float, _: float) -> float:
    return normal_draw(state, ncp, 1.0)


@kernel
def _ratio(top: float, state: Doubles, df: float, ncp: float, _: float) -> float:
    return top / sqrt(gamma_draw(state, chi_squared_plan(df)) / df)


density = vectorised(_density, cost=2e-4)
cdf = vectorised(_cdf, cost=1e-4)
quantile = vectorised(_quantile, cost=1e-3)
sample = combined_sampler("rt", _numerator, _ratio)
