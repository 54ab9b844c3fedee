"""The log-normal distribution."""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import exp, log
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.driver import vectorised
from rtwin.distributions.normal import normal_cdf, normal_draw, normal_quantile
from rtwin.distributions.saddle_point import scaled
from rtwin.distributions.sampler import sampler
from rtwin.distributions.standard_normal import ONE_OVER_SQRT_2PI, fill_normals
from rtwin.distributions.tails import certain, no_density


@kernel
def log_normal_density(x: float, mean: float, sd: float, log_scale: bool) -> float:
    log_x = log(x)
    if sd < 0 or (x == inf and mean == inf):
        return nan
    if sd == 0 or x <= 0:
        return inf if sd == 0 and log_x == mean else no_density(log_scale)
    z = (log_x - mean) / sd
    return scaled(-0.5 * z * z, ONE_OVER_SQRT_2PI / sd, x, log_scale)


@kernel
def log_normal_cdf(x: float, mean: float, sd: float, lower_tail: bool, log_p: bool) -> float:
    if x <= 0 <= sd:
        return certain(False, lower_tail, log_p)
    return normal_cdf(log(x), mean, sd, lower_tail, log_p)


@kernel
def log_normal_quantile(p: float, mean: float, sd: float, lower_tail: bool, log_p: bool) -> float:
    return exp(normal_quantile(p, mean, sd, lower_tail, log_p))


@kernel
def log_normal_draw(state: Doubles, mean: float, sd: float) -> float:
    return exp(normal_draw(state, mean, sd))


@kernel
def _fill(state: Doubles, out: Doubles, plan: tuple[float, ...]) -> int:
    done = fill_normals(state, out, plan)
    for i in range(done):
        out[i] = exp(out[i])
    return done


_density = vectorised(log_normal_density, cost=3e-6)
_cdf = vectorised(log_normal_cdf, cost=6e-6)
_quantile = vectorised(log_normal_quantile, cost=6e-6)
_sample = sampler("rlnorm", log_normal_draw, fill=_fill, cost=8e-6)


@public("close")
def dlnorm(
    x: VectorLike, meanlog: VectorLike = 0, sdlog: VectorLike = 1, log: bool = False
) -> Value:
    """The density of the distribution whose log is normal."""
    return _density(True, log, x, meanlog, sdlog)


@public("close")
def plnorm(
    q: VectorLike,
    meanlog: VectorLike = 0,
    sdlog: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The distribution function of the distribution whose log is normal."""
    return _cdf(lower_tail, log_p, q, meanlog, sdlog)


@public("close")
def qlnorm(
    p: VectorLike,
    meanlog: VectorLike = 0,
    sdlog: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the distribution whose log is normal."""
    return _quantile(lower_tail, log_p, p, meanlog, sdlog)


@public("bits")
def rlnorm(n: VectorLike, meanlog: VectorLike = 0, sdlog: VectorLike = 1) -> Value:
    """``n`` draws from the distribution whose log is normal."""
    return _sample(n, meanlog, sdlog)
