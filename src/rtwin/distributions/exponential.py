"""The exponential distribution.

Ahrens and Dieter (1972), Computer methods for sampling from the exponential and normal
distributions, CACM 15, 873-882, algorithm SA.
"""

from math import factorial, inf, nan

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import exp, log
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.driver import reciprocal, vectorised
from rtwin.distributions.sampler import sampler
from rtwin.distributions.tails import (
    LOG_2,
    certain,
    from_log_tail,
    is_probability,
    no_density,
    to_log_tail,
)
from rtwin.random.stream import unif_rand

_THRESHOLDS = np.cumsum([LOG_2**k / factorial(k) for k in range(1, 17)])
_THRESHOLDS[-1] = 1.0
_DOUBLINGS = 2.0 ** np.arange(1, 65)
# Added one at a time, as the algorithm does, which rounds otherwise than a product.
_WHOLE_PARTS = np.cumsum([0.0] + [LOG_2] * 63)


@kernel
def exp_rand(state: Doubles) -> float:
    """The next standard exponential draw."""
    u = unif_rand(state)
    zeros = (1022 - ((np.float64(u).view(np.int64) - 1) >> 52)) & 63
    whole: float = _WHOLE_PARTS[zeros]
    doubling: float = _DOUBLINGS[zeros]
    u = u * doubling - 1
    if u <= LOG_2:
        return whole + u
    least, i = unif_rand(state), 0
    while u > _THRESHOLDS[i]:
        least = min(least, unif_rand(state))
        i += 1
    return whole + least * LOG_2


@kernel
def exponential_density(x: float, scale: float, log_scale: bool) -> float:
    if scale <= 0:
        return nan
    if x < 0:
        return no_density(log_scale)
    return -x / scale - log(scale) if log_scale else exp(-x / scale) / scale


@kernel
def exponential_cdf(x: float, scale: float, lower_tail: bool, log_p: bool) -> float:
    if scale < 0:
        return nan
    if x <= 0:
        return certain(False, lower_tail, log_p)
    return from_log_tail(-(x / scale), not lower_tail, log_p)


@kernel
def exponential_quantile(p: float, scale: float, lower_tail: bool, log_p: bool) -> float:
    if scale < 0 or not is_probability(p, log_p):
        return nan
    if p == certain(False, lower_tail, log_p):
        return 0.0
    return -scale * to_log_tail(p, not lower_tail, log_p)


@kernel
def exponential_draw(state: Doubles, scale: float) -> float:
    if not 0 < scale < inf:
        return 0.0 if scale == 0 else nan
    return scale * exp_rand(state)


_density = vectorised(exponential_density, cost=2e-6)
_cdf = vectorised(exponential_cdf, cost=2e-6)
_quantile = vectorised(exponential_quantile, cost=2e-6)
_sample = sampler("rexp", exponential_draw, cost=5e-6)


@public("bits")
def dexp(x: VectorLike, rate: VectorLike = 1, log: bool = False) -> Value:
    """The density of the exponential distribution with mean ``1 / rate``."""
    return _density(True, log, x, reciprocal(rate))


@public("bits")
def pexp(
    q: VectorLike, rate: VectorLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """The distribution function of the exponential distribution with mean ``1 / rate``."""
    return _cdf(lower_tail, log_p, q, reciprocal(rate))


@public("bits")
def qexp(
    p: VectorLike, rate: VectorLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """The quantiles of the exponential distribution with mean ``1 / rate``."""
    return _quantile(lower_tail, log_p, p, reciprocal(rate))


@public("bits")
def rexp(n: VectorLike, rate: VectorLike = 1) -> Value:
    """``n`` draws from the exponential distribution with mean ``1 / rate``."""
    return _sample(n, reciprocal(rate))
