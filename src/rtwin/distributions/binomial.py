"""The binomial distribution."""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import floor, rint, sqrt
from rtwin.core.vectors import MAX_INTEGER, Value, VectorLike
from rtwin.distributions.binomial_draws import (
    BinomialPlan,
    binomial_draw,
    binomial_inverse,
    binomial_plan,
)
from rtwin.distributions.discrete import (
    cornish_fisher,
    is_count,
    searcher,
    vectorised_quantile,
    whole_part,
    widened,
)
from rtwin.distributions.driver import vectorised
from rtwin.distributions.incomplete import beta_tail, probability
from rtwin.distributions.saddle_point import binomial_term
from rtwin.distributions.sampler import guided, sampler
from rtwin.distributions.tails import certain, end_quantile, is_inside, no_density
from rtwin.random.stream import unif_rand


@kernel
def binomial_density(x: float, size: float, prob: float, log_scale: bool) -> float:
    if not (is_count(size) and 0 <= prob <= 1):
        return nan
    if not is_count(x) or x == inf or (size == inf and prob > 0):
        return no_density(log_scale)
    return binomial_term(rint(x), rint(size) - rint(x), prob, 1 - prob, log_scale)


@kernel
def binomial_cdf(x: float, size: float, prob: float, lower_tail: bool, log_p: bool) -> float:
    if not (is_count(size) and size < inf and 0 <= prob <= 1):
        return nan
    count, trials = whole_part(x), rint(size)
    if x < 0 or count >= trials:
        return certain(x >= 0, lower_tail, log_p)
    if prob == 0 or prob == 1:
        return certain(prob == 0, lower_tail, log_p)
    return probability(beta_tail(prob, 1 - prob, count + 1, trials - count), not lower_tail, log_p)


@kernel
def _reach(x: float, size: float, prob: float, lower_tail: bool, log_p: bool) -> float:
    return widened(binomial_cdf(x, rint(size), prob, lower_tail, log_p), lower_tail, log_p)


_search = searcher(_reach)


@kernel
def binomial_quantile(p: float, size: float, prob: float, lower_tail: bool, log_p: bool) -> float:
    size = rint(size)
    if not (0 <= size < inf and 0 <= prob <= 1):
        return nan
    if not is_inside(p, log_p):
        return end_quantile(p, 0.0, size, lower_tail, log_p)
    if size == 0 or prob == 0 or prob == 1:
        return size * prob
    sd = sqrt(size * prob * (1 - prob))
    guess = cornish_fisher(p, size * prob, sd, (1 - 2 * prob) / sd, lower_tail, log_p)
    return _search(p, guess, 0.0, size, (size, prob, lower_tail, log_p), lower_tail)


@kernel
def binomial_variate(state: Doubles, plan: BinomialPlan) -> float:
    """A draw for any size."""
    size, prob = plan[0], plan[1]
    if MAX_INTEGER <= size < inf and size == floor(size) and 0 < prob < 1:
        return binomial_quantile(unif_rand(state), size, prob, False, False)
    return binomial_draw(state, plan)


_density = vectorised(binomial_density, counts=True)
_cdf = vectorised(binomial_cdf, cost=3e-5, counts=True)
_quantile = vectorised_quantile(binomial_quantile, _reach)
_sample = sampler(
    "rbinom",
    binomial_draw,
    prepare=binomial_plan,
    fill=guided(binomial_inverse),
    counts=True,
    for_huge=binomial_variate,
)


@public("close")
def dbinom(x: VectorLike, size: VectorLike, prob: VectorLike, log: bool = False) -> Value:
    """The probabilities of the number of successes in ``size`` trials."""
    return _density(True, log, x, size, prob)


@public("close")
def pbinom(
    q: VectorLike, size: VectorLike, prob: VectorLike, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """The distribution function of the number of successes in ``size`` trials."""
    return _cdf(lower_tail, log_p, q, size, prob)


@public("close")
def qbinom(
    p: VectorLike, size: VectorLike, prob: VectorLike, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """The quantiles of the number of successes in ``size`` trials."""
    return _quantile(lower_tail, log_p, p, size, prob)


@public("bits")
def rbinom(n: VectorLike, size: VectorLike, prob: VectorLike) -> Value:
    """``n`` draws from the number of successes in ``size`` trials."""
    return _sample(n, size, prob)
