"""The Weibull distribution."""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import exp, log, power
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.driver import vectorised
from rtwin.distributions.saddle_point import scaled
from rtwin.distributions.sampler import sampler
from rtwin.distributions.tails import (
    certain,
    end_quantile,
    from_log_tail,
    is_inside,
    no_density,
    to_log_tail,
)
from rtwin.random.stream import unif_rand


@kernel
def weibull_density(x: float, shape: float, scale: float, log_scale: bool) -> float:
    if shape <= 0 or scale <= 0:
        return nan
    if not 0 <= x < inf:
        return no_density(log_scale)
    if x == 0 and shape < 1:
        return inf
    z = x / scale
    rising = power(z, shape - 1)
    if 1e-300 < rising < 1e300 or not 0 < z < inf or shape == inf:
        return scaled(-rising * z, shape * rising, scale, log_scale)
    return scaled((shape - 1) * log(z) - power(z, shape), shape, scale, log_scale)


@kernel
def weibull_cdf(x: float, shape: float, scale: float, lower_tail: bool, log_p: bool) -> float:
    if shape <= 0 or scale <= 0:
        return nan
    if x <= 0:
        return certain(False, lower_tail, log_p)
    hazard = power(x / scale, shape)
    if hazard < 1e-300 and lower_tail and log_p:
        return shape * log(x / scale)
    return from_log_tail(-hazard, not lower_tail, log_p)


@kernel
def _at_hazard(hazard: float, shape: float, scale: float) -> float:
    standard: float = power(hazard, 1 / shape)
    return scale * standard


@kernel
def weibull_quantile(p: float, shape: float, scale: float, lower_tail: bool, log_p: bool) -> float:
    if shape <= 0 or scale <= 0:
        return nan
    if not is_inside(p, log_p):
        return end_quantile(p, 0.0, inf, lower_tail, log_p)
    if lower_tail and log_p and p < -700:
        return scale * exp(p / shape)
    return _at_hazard(-to_log_tail(p, not lower_tail, log_p), shape, scale)


@kernel
def weibull_draw(state: Doubles, shape: float, scale: float) -> float:
    if not (0 < shape < inf and 0 < scale < inf):
        return 0.0 if scale == 0 else nan
    return _at_hazard(-log(unif_rand(state)), shape, scale)


_density = vectorised(weibull_density, cost=4e-6)
_cdf = vectorised(weibull_cdf, cost=3e-6)
_quantile = vectorised(weibull_quantile, cost=3e-6)
_sample = sampler("rweibull", weibull_draw, cost=4e-6)


@public("close")
def dweibull(x: VectorLike, shape: VectorLike, scale: VectorLike = 1, log: bool = False) -> Value:
    """The density of the Weibull distribution."""
    return _density(True, log, x, shape, scale)


@public("close")
def pweibull(
    q: VectorLike,
    shape: VectorLike,
    scale: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The distribution function of the Weibull distribution."""
    return _cdf(lower_tail, log_p, q, shape, scale)


@public("close")
def qweibull(
    p: VectorLike,
    shape: VectorLike,
    scale: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the Weibull distribution."""
    return _quantile(lower_tail, log_p, p, shape, scale)


@public("bits")
def rweibull(n: VectorLike, shape: VectorLike, scale: VectorLike = 1) -> Value:
    """``n`` draws from the Weibull distribution."""
    return _sample(n, shape, scale)
