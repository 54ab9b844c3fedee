"""The normal distribution."""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import exp, log, rint
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.driver import vectorised
from rtwin.distributions.sampler import sampler
from rtwin.distributions.standard_normal import (
    ONE_OVER_SQRT_2PI,
    fill_normals,
    norm_rand,
    standard_cdf,
    standard_quantile,
)
from rtwin.distributions.tails import LOG_SQRT_2PI, certain, end_quantile, is_inside, no_density


@kernel
def normal_density(x: float, mean: float, sd: float, log_scale: bool) -> float:
    if sd == inf:
        return no_density(log_scale)
    if sd < 0 or x - mean != x - mean:
        return nan
    if sd == 0:
        return inf if x == mean else no_density(log_scale)
    z = abs((x - mean) / sd)
    if log_scale:
        return -(LOG_SQRT_2PI + 0.5 * z * z + log(sd))
    if z < 5:
        return ONE_OVER_SQRT_2PI * exp(-0.5 * z * z) / sd
    if z > 38.58600969059592:
        return 0.0
    # Rounding z * z would cost two digits out here; the square of the coarse part is exact.
    coarse = rint(z * 65536) / 65536
    fine = z - coarse
    return (
        ONE_OVER_SQRT_2PI / sd * (exp(-0.5 * coarse * coarse) * exp((-0.5 * fine - coarse) * fine))
    )


@kernel
def normal_cdf(x: float, mean: float, sd: float, lower_tail: bool, log_p: bool) -> float:
    if sd < 0 or x - mean != x - mean:
        return nan
    z = (x - mean) / sd
    if not abs(z) < inf:
        return certain(x >= mean, lower_tail, log_p)
    return standard_cdf(z, lower_tail, log_p)


@kernel
def normal_quantile(p: float, mean: float, sd: float, lower_tail: bool, log_p: bool) -> float:
    if not is_inside(p, log_p):
        return end_quantile(p, -inf, inf, lower_tail, log_p)
    if sd <= 0:
        return mean if sd == 0 else nan
    return mean + sd * standard_quantile(p, lower_tail, log_p)


@kernel
def normal_draw(state: Doubles, mean: float, sd: float) -> float:
    if mean != mean or not 0 <= sd < inf:
        return nan
    return mean if sd == 0 or abs(mean) == inf else mean + sd * norm_rand(state)


_density = vectorised(normal_density, cost=2e-6)
_cdf = vectorised(normal_cdf, cost=5e-6)
_quantile = vectorised(normal_quantile, cost=5e-6)
_sample = sampler("rnorm", normal_draw, fill=fill_normals, cost=7e-6)


@public("bits")
def dnorm(x: VectorLike, mean: VectorLike = 0, sd: VectorLike = 1, log: bool = False) -> Value:
    """The density of the normal distribution."""
    return _density(True, log, x, mean, sd)


@public("bits")
def pnorm(
    q: VectorLike,
    mean: VectorLike = 0,
    sd: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The distribution function of the normal distribution."""
    return _cdf(lower_tail, log_p, q, mean, sd)


@public("bits")
def qnorm(
    p: VectorLike,
    mean: VectorLike = 0,
    sd: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the normal distribution."""
    return _quantile(lower_tail, log_p, p, mean, sd)


@public("bits")
def rnorm(n: VectorLike, mean: VectorLike = 0, sd: VectorLike = 1) -> Value:
    """``n`` draws from the normal distribution."""
    return _sample(n, mean, sd)
