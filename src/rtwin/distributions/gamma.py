"""The gamma distribution."""

from math import inf, nan

import numpy as np

from rtwin.core.conditions import RError, warn
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_doubles
from rtwin.distributions.driver import reciprocal, vectorised
from rtwin.distributions.gamma_draws import gamma_draw, gamma_plan
from rtwin.distributions.incomplete import gamma_tail, probability
from rtwin.distributions.inverses import gamma_inverse, smaller_tail
from rtwin.distributions.saddle_point import gamma_term, scaled
from rtwin.distributions.sampler import sampler
from rtwin.distributions.tails import certain, end_quantile, is_inside, no_density


@kernel
def gamma_density(x: float, shape: float, scale: float, log_scale: bool) -> float:
    if shape < 0 or scale <= 0:
        return nan
    if x == 0 and shape < 1:
        return inf
    z = x / scale
    if shape == 1 and 0 <= x < inf:
        return scaled(-z, 1.0, scale, log_scale)
    if not (0 < z < inf and 0 < shape < inf):
        return no_density(log_scale)
    exponent, factor = gamma_term(z, shape)
    return scaled(exponent, factor, x, log_scale)


@kernel
def gamma_cdf(x: float, shape: float, scale: float, lower_tail: bool, log_p: bool) -> float:
    z = x / scale
    if shape < 0 or scale <= 0 or z != z:
        return nan
    if not (0 < z < inf and 0 < shape < inf):
        return certain(z == inf or (z > 0 and shape == 0), lower_tail, log_p)
    return probability(gamma_tail(z, shape), lower_tail, log_p)


@kernel
def gamma_quantile(p: float, shape: float, scale: float, lower_tail: bool, log_p: bool) -> float:
    if not is_inside(p, log_p):
        return end_quantile(p, 0.0, inf, lower_tail, log_p)
    if shape < 0 or scale <= 0:
        return nan
    if shape == 0 or shape == inf:
        return shape
    target, is_lower = smaller_tail(p, lower_tail, log_p)
    return scale * gamma_inverse(target, is_lower, shape)


_density = vectorised(gamma_density)
_cdf = vectorised(gamma_cdf, cost=3e-5)
_quantile = vectorised(gamma_quantile, cost=1e-4)
_sample = sampler("rgamma", gamma_draw, prepare=gamma_plan)


def _scale(rate: VectorLike, scale: VectorLike) -> VectorLike:
    if scale is None:
        return 1.0 if rate is None else reciprocal(rate)
    if rate is not None:
        rates, scales = as_doubles(rate), as_doubles(scale)
        if rates.size != scales.size or not np.all(abs(rates * scales - 1) < 1e-15):
            raise RError("specify 'rate' or 'scale' but not both")
        warn("specify 'rate' or 'scale' but not both")
    return scale


@public("close")
def dgamma(
    x: VectorLike,
    shape: VectorLike,
    rate: VectorLike = None,
    scale: VectorLike = None,
    log: bool = False,
) -> Value:
    """The density of the gamma distribution; ``scale`` is ``1 / rate``, or else 1."""
    return _density(True, log, x, shape, _scale(rate, scale))


@public("close")
def pgamma(
    q: VectorLike,
    shape: VectorLike,
    rate: VectorLike = None,
    scale: VectorLike = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The gamma distribution function; ``scale`` is ``1 / rate``, or else 1."""
    return _cdf(lower_tail, log_p, q, shape, _scale(rate, scale))


@public("close")
def qgamma(
    p: VectorLike,
    shape: VectorLike,
    rate: VectorLike = None,
    scale: VectorLike = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the gamma distribution; ``scale`` is ``1 / rate``, or else 1."""
    return _quantile(lower_tail, log_p, p, shape, _scale(rate, scale))


@public("bits")
def rgamma(
    n: VectorLike, shape: VectorLike, rate: VectorLike = None, scale: VectorLike = None
) -> Value:
    """``n`` draws from the gamma distribution; ``scale`` is ``1 / rate``, or else 1."""
    return _sample(n, shape, _scale(rate, scale))
