"""The logistic distribution."""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import exp, log, log1p
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.driver import vectorised
from rtwin.distributions.sampler import sampler
from rtwin.distributions.tails import end_quantile, is_inside, log_complement
from rtwin.random.stream import unif_rand


@kernel
def logistic_density(x: float, location: float, scale: float, log_scale: bool) -> float:
    if scale <= 0:
        return nan
    z = abs((x - location) / scale)
    e = exp(-z)
    denominator = scale * (1 + e) * (1 + e)
    return -(z + log(denominator)) if log_scale else e / denominator


@kernel
def logistic_cdf(x: float, location: float, scale: float, lower_tail: bool, log_p: bool) -> float:
    if scale <= 0:
        return nan
    z = (location - x if lower_tail else x - location) / scale
    if not log_p:
        return 1 / (1 + exp(z))
    return -log1p(exp(z)) if z <= 18 else -(z + exp(-z))


@kernel
def logistic_quantile(
    p: float, location: float, scale: float, lower_tail: bool, log_p: bool
) -> float:
    if not is_inside(p, log_p):
        return end_quantile(p, -inf, inf, lower_tail, log_p)
    if scale <= 0:
        return location if scale == 0 else nan
    if log_p:
        z = p - log_complement(p) if lower_tail else log_complement(p) - p
    else:
        z = log(p / (1 - p) if lower_tail else (1 - p) / p)
    return location + scale * z


@kernel
def logistic_draw(state: Doubles, location: float, scale: float) -> float:
    if location != location or not abs(scale) < inf:
        return nan
    if scale == 0 or abs(location) == inf:
        return location
    u = unif_rand(state)
    return location + scale * log(u / (1 - u))


_density = vectorised(logistic_density, cost=2e-6)
_cdf = vectorised(logistic_cdf, cost=2e-6)
_quantile = vectorised(logistic_quantile, cost=2e-6)
_sample = sampler("rlogis", logistic_draw, cost=3e-6)


@public("close")
def dlogis(
    x: VectorLike, location: VectorLike = 0, scale: VectorLike = 1, log: bool = False
) -> Value:
    """The density of the logistic distribution."""
    return _density(True, log, x, location, scale)


@public("close")
def plogis(
    q: VectorLike,
    location: VectorLike = 0,
    scale: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The distribution function of the logistic distribution."""
    return _cdf(lower_tail, log_p, q, location, scale)


@public("close")
def qlogis(
    p: VectorLike,
    location: VectorLike = 0,
    scale: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the logistic distribution."""
    return _quantile(lower_tail, log_p, p, location, scale)


@public("bits")
def rlogis(n: VectorLike, location: VectorLike = 0, scale: VectorLike = 1) -> Value:
    """``n`` draws from the logistic distribution."""
    return _sample(n, location, scale)
