"""Student's t distribution."""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import exp, expm1, log, log1p, sqrt
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.driver import vectorised
from rtwin.distributions.gamma_draws import GammaPlan, gamma_draw, gamma_plan
from rtwin.distributions.incomplete import beta_tail, probability
from rtwin.distributions.inverses import shares, smaller_tail, solve_odds
from rtwin.distributions.normal import normal_density
from rtwin.distributions.saddle_point import log_beta, stirling_error
from rtwin.distributions.sampler import sampler
from rtwin.distributions.standard_normal import (
    ONE_OVER_SQRT_2PI,
    norm_rand,
    standard_cdf,
    standard_quantile,
)
from rtwin.distributions.tails import (
    LOG_2,
    LOG_SQRT_2PI,
    end_quantile,
    from_log_tail,
    from_tail,
    is_inside,
    log_complement,
)

# From here on the distribution is the normal one to the last digit, until the tails underflow.
_NORMAL_FROM = 1e25


@kernel
def _log_spread(x: float, df: float) -> float:
    """log(1 + x^2 / df)"""
    odds = x / df * x
    return log1p(odds) if odds < inf else 2 * log(abs(x)) - log(df)


@kernel
def student_density(x: float, df: float, log_scale: bool) -> float:
    if df <= 0:
        return nan
    if df == inf:
        return normal_density(x, 0.0, 1.0, log_scale)
    half = df / 2
    peak = stirling_error(half + 0.5) - stirling_error(half) + (half * log1p(1 / df) - 0.5)
    exponent = peak - (half + 0.5) * _log_spread(x, df)
    return exponent - LOG_SQRT_2PI if log_scale else exp(exponent) * ONE_OVER_SQRT_2PI


@kernel
def student_cdf(x: float, df: float, lower_tail: bool, log_p: bool) -> float:
    if df <= 0:
        return nan
    if df > _NORMAL_FROM or abs(x) == inf:
        return standard_cdf(x, lower_tail, log_p)
    odds, is_small_tail = x / df * x, (x < 0) == lower_tail
    if odds > 1e100:
        log_tail = -df / 2 * _log_spread(x, df) - log_beta(df / 2, 0.5) - log(df)
        return from_log_tail(log_tail, is_small_tail, log_p)
    if odds == 0:
        return from_tail(0.5, True, log_p)
    inner, outer = shares(odds)
    both = probability(beta_tail(inner, outer, 0.5, df / 2), False, log_p and is_small_tail)
    if log_p and is_small_tail:
        return both - LOG_2
    return from_tail(both / 2, is_small_tail, log_p)


@kernel
def student_quantile(p: float, df: float, lower_tail: bool, log_p: bool) -> float:
    if not is_inside(p, log_p):
        return end_quantile(p, -inf, inf, lower_tail, log_p)
    if df <= 0:
        return nan
    z = standard_quantile(p, lower_tail, log_p)
    if df > _NORMAL_FROM or z == 0:
        return z
    # Near the median the mass between -t and t is the smaller, and is known without cancelling.
    is_inner = abs(z) < 0.67
    if is_inner:
        target = log(abs(expm1(p + LOG_2) if log_p else 2 * p - 1))
    else:
        target = smaller_tail(p, lower_tail, log_p)[0] + LOG_2
    size = _size(z, target, is_inner, df)
    return size if z > 0 else -size


@kernel
def _size(z: float, target: float, is_inner: bool, df: float) -> float:
    s = z * z
    if s < 2 * df and df >= 1:
        # Abramowitz and Stegun, 26.7.5.
        g2, g3 = ((5 * s + 16) * s + 3) / 96, (((3 * s + 19) * s + 17) * s - 15) / 384
        g4 = ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160
        start = z * (1 + ((s + 1) / 4 + (g2 + (g3 + g4 / df) / df) / df) / df)
        odds = start / df * start
    else:
        log_outer = log_complement(target) if is_inner else target
        log_odds = -(log_outer + log(df / 2) + log_beta(df / 2, 0.5)) / (df / 2)
        if log_odds > 100:
            return exp(0.5 * (log_odds + log(df)))
        odds = max(expm1(log_odds), s / df)
    return sqrt(df * solve_odds(odds, target, is_inner, 0.5, df / 2))


@kernel
def _plan(df: float) -> GammaPlan:
    return gamma_plan(df / 2, 2.0)


@kernel
def student_draw(state: Doubles, plan: GammaPlan) -> float:
    df = 2 * plan[0]
    if not df > 0:
        return nan
    z = norm_rand(state)
    return z if df == inf else z / sqrt(gamma_draw(state, plan) / df)


_density = vectorised(student_density)
_cdf = vectorised(student_cdf, cost=3e-5)
_quantile = vectorised(student_quantile, cost=1e-4)
_sample = sampler("rt", student_draw, prepare=_plan, cost=2e-5)


@public("close")
def dt(x: VectorLike, df: VectorLike, ncp: VectorLike = None, log: bool = False) -> Value:
    """The density of the t distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _density(True, log, x, df)
    from rtwin.distributions import noncentral_student

    return noncentral_student.density(True, log, x, df, ncp)


@public("close")
def pt(
    q: VectorLike,
    df: VectorLike,
    ncp: VectorLike = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The distribution function of the t distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _cdf(lower_tail, log_p, q, df)
    from rtwin.distributions import noncentral_student

    return noncentral_student.cdf(lower_tail, log_p, q, df, ncp)


@public("close")
def qt(
    p: VectorLike,
    df: VectorLike,
    ncp: VectorLike = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the t distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _quantile(lower_tail, log_p, p, df)
    from rtwin.distributions import noncentral_student

    return noncentral_student.quantile(lower_tail, log_p, p, df, ncp)


@public("bits")
def rt(n: VectorLike, df: VectorLike, ncp: VectorLike = None) -> Value:
    """``n`` draws from the t distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _sample(n, df)
    from rtwin.distributions import noncentral_student

    return noncentral_student.sample(n, df, ncp)
