"""The geometric distribution.

Draws are Poisson with an exponential mean: Devroye (1986), Non-uniform random variate generation.
"""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import ceil, log1p, rint
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.discrete import is_count, whole_part
from rtwin.distributions.driver import vectorised
from rtwin.distributions.exponential import exp_rand
from rtwin.distributions.poisson_draws import poisson_draw, poisson_plan
from rtwin.distributions.saddle_point import scaled
from rtwin.distributions.sampler import sampler
from rtwin.distributions.tails import (
    certain,
    from_log_tail,
    is_probability,
    no_density,
    to_log_tail,
)


@kernel
def geometric_density(x: float, prob: float, log_scale: bool) -> float:
    if not 0 < prob <= 1:
        return nan
    if not is_count(x) or x == inf:
        return no_density(log_scale)
    return scaled(rint(x) * log1p(-prob) if rint(x) > 0 else 0.0, prob, 1.0, log_scale)


@kernel
def geometric_cdf(x: float, prob: float, lower_tail: bool, log_p: bool) -> float:
    if not 0 < prob <= 1:
        return nan
    if x < 0:
        return certain(False, lower_tail, log_p)
    return from_log_tail(log1p(-prob) * (whole_part(x) + 1), not lower_tail, log_p)


@kernel
def geometric_quantile(p: float, prob: float, lower_tail: bool, log_p: bool) -> float:
    if not (0 < prob <= 1 and is_probability(p, log_p)):
        return nan
    if prob == 1:
        return 0.0
    return max(0.0, ceil(to_log_tail(p, not lower_tail, log_p) / log1p(-prob) - 1 - 1e-12))


@kernel
def geometric_draw(state: Doubles, prob: float) -> float:
    if not 0 < prob <= 1:
        return nan
    return poisson_draw(state, poisson_plan(exp_rand(state) * ((1 - prob) / prob)))


_density = vectorised(geometric_density, cost=4e-6, counts=True)
_cdf = vectorised(geometric_cdf, cost=4e-6, counts=True)
_quantile = vectorised(geometric_quantile, cost=4e-6)
_sample = sampler("rgeom", geometric_draw, counts=True)


@public("close")
def dgeom(x: VectorLike, prob: VectorLike, log: bool = False) -> Value:
    """The probabilities of the number of failures before the first success."""
    return _density(True, log, x, prob)


@public("close")
def pgeom(q: VectorLike, prob: VectorLike, lower_tail: bool = True, log_p: bool = False) -> Value:
    """The distribution function of the number of failures before the first success."""
    return _cdf(lower_tail, log_p, q, prob)


@public("close")
def qgeom(p: VectorLike, prob: VectorLike, lower_tail: bool = True, log_p: bool = False) -> Value:
    """The quantiles of the number of failures before the first success."""
    return _quantile(lower_tail, log_p, p, prob)


@public("bits")
def rgeom(n: VectorLike, prob: VectorLike) -> Value:
    """``n`` draws from the number of failures before the first success."""
    return _sample(n, prob)
