"""The Cauchy distribution."""

from math import inf, nan, pi

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import atan, log, tan
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.driver import vectorised
from rtwin.distributions.sampler import sampler
from rtwin.distributions.tails import LOG_2, from_tail, is_probability, to_tail
from rtwin.random.stream import unif_rand


@kernel
def cauchy_density(x: float, location: float, scale: float, log_scale: bool) -> float:
    if scale <= 0:
        return nan
    z = (x - location) / scale
    denominator = pi * scale * (1 + z * z)
    if not log_scale:
        return 1 / denominator
    return -log(denominator) if abs(z) < 1e100 else -log(pi * scale) - 2 * log(abs(z))


@kernel
def cauchy_cdf(x: float, location: float, scale: float, lower_tail: bool, log_p: bool) -> float:
    if scale <= 0:
        return nan
    z = (x - location if lower_tail else location - x) / scale
    if abs(z) > 1:
        return from_tail(atan(1 / abs(z)) / pi, z < 0, log_p)
    return from_tail(0.5 + atan(z) / pi, True, log_p)


@kernel
def cauchy_quantile(
    p: float, location: float, scale: float, lower_tail: bool, log_p: bool
) -> float:
    if not 0 <= scale < inf or not is_probability(p, log_p):
        return nan
    if scale == 0:
        return location
    is_given = p <= (-LOG_2 if log_p else 0.5)
    tail = to_tail(p, is_given, log_p) if log_p or is_given else 1 - p
    if tail == 0.5:
        return location
    size = 1.0 if tail == 0.25 else 1 / tan(pi * tail) if tail < 0.25 else tan(pi * (0.5 - tail))
    return location + scale * (-abs(size) if is_given == lower_tail else abs(size))


@kernel
def cauchy_draw(state: Doubles, location: float, scale: float) -> float:
    if location != location or not 0 <= scale < inf:
        return nan
    if scale == 0 or abs(location) == inf:
        return location
    return location + scale * tan(pi * unif_rand(state))


_density = vectorised(cauchy_density, cost=1e-6)
_cdf = vectorised(cauchy_cdf, cost=2e-6)
_quantile = vectorised(cauchy_quantile, cost=3e-6)
_sample = sampler("rcauchy", cauchy_draw, cost=3e-6)


@public("close")
def dcauchy(
    x: VectorLike, location: VectorLike = 0, scale: VectorLike = 1, log: bool = False
) -> Value:
    """The density of the Cauchy distribution."""
    return _density(True, log, x, location, scale)


@public("close")
def pcauchy(
    q: VectorLike,
    location: VectorLike = 0,
    scale: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The distribution function of the Cauchy distribution."""
    return _cdf(lower_tail, log_p, q, location, scale)


@public("close")
def qcauchy(
    p: VectorLike,
    location: VectorLike = 0,
    scale: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the Cauchy distribution."""
    return _quantile(lower_tail, log_p, p, location, scale)


@public("bits")
def rcauchy(n: VectorLike, location: VectorLike = 0, scale: VectorLike = 1) -> Value:
    """``n`` draws from the Cauchy distribution."""
    return _sample(n, location, scale)
