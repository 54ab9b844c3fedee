"""The Poisson distribution."""

from math import inf, nan

from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import rint, sqrt
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.discrete import (
    cornish_fisher,
    is_count,
    searcher,
    vectorised_quantile,
    whole_part,
    widened,
)
from rtwin.distributions.driver import vectorised
from rtwin.distributions.incomplete import gamma_tail, probability
from rtwin.distributions.poisson_draws import poisson_draw, poisson_inverse, poisson_plan
from rtwin.distributions.saddle_point import poisson_term
from rtwin.distributions.sampler import guided, sampler
from rtwin.distributions.tails import certain, end_quantile, is_inside, is_probability, no_density


@kernel
def poisson_density(x: float, mean: float, log_scale: bool) -> float:
    if mean < 0:
        return nan
    return poisson_term(rint(x), mean, log_scale) if is_count(x) else no_density(log_scale)


@kernel
def poisson_cdf(x: float, mean: float, lower_tail: bool, log_p: bool) -> float:
    if mean < 0:
        return nan
    if x < 0 or x == inf or mean == 0:
        return certain(x >= 0, lower_tail, log_p)
    if mean == inf:
        return certain(False, lower_tail, log_p)
    return probability(gamma_tail(mean, whole_part(x) + 1), not lower_tail, log_p)


@kernel
def _reach(x: float, mean: float, lower_tail: bool, log_p: bool) -> float:
    return widened(poisson_cdf(x, mean, lower_tail, log_p), lower_tail, log_p)


_search = searcher(_reach)


@kernel
def poisson_quantile(p: float, mean: float, lower_tail: bool, log_p: bool) -> float:
    if not (0 <= mean < inf and is_probability(p, log_p)):
        return nan
    if mean == 0:
        return 0.0
    if not is_inside(p, log_p):
        return end_quantile(p, 0.0, inf, lower_tail, log_p)
    guess = cornish_fisher(p, mean, sqrt(mean), 1 / sqrt(mean), lower_tail, log_p)
    return _search(p, guess, 0.0, inf, (mean, lower_tail, log_p), lower_tail)


_density = vectorised(poisson_density, counts=True)
_cdf = vectorised(poisson_cdf, cost=3e-5, counts=True)
_quantile = vectorised_quantile(poisson_quantile, _reach)
_sample = sampler(
    "rpois", poisson_draw, prepare=poisson_plan, fill=guided(poisson_inverse), counts=True
)


@public("close")
def dpois(x: VectorLike, lambda_: VectorLike, log: bool = False) -> Value:
    """The probabilities of the Poisson distribution with mean ``lambda_``."""
    return _density(True, log, x, lambda_)


@public("close")
def ppois(
    q: VectorLike, lambda_: VectorLike, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """The distribution function of the Poisson distribution with mean ``lambda_``."""
    return _cdf(lower_tail, log_p, q, lambda_)


@public("close")
def qpois(
    p: VectorLike, lambda_: VectorLike, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """The quantiles of the Poisson distribution with mean ``lambda_``."""
    return _quantile(lower_tail, log_p, p, lambda_)


@public("bits")
def rpois(n: VectorLike, lambda_: VectorLike) -> Value:
    """``n`` draws from the Poisson distribution with mean ``lambda_``."""
    return _sample(n, lambda_)
