"""The negative binomial distribution, given by ``prob`` or by its mean ``mu``.

Draws are Poisson with a gamma mean: Devroye (1986), Non-uniform random variate generation.
"""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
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
from rtwin.distributions.gamma_draws import GammaPlan, gamma_draw, gamma_plan
from rtwin.distributions.incomplete import beta_tail, probability
from rtwin.distributions.inverses import shares
from rtwin.distributions.poisson import poisson_cdf
from rtwin.distributions.poisson_draws import poisson_draw, poisson_plan
from rtwin.distributions.saddle_point import beta_term, binomial_term, poisson_term, scaled
from rtwin.distributions.sampler import sampler
from rtwin.distributions.tails import (
    certain,
    end_quantile,
    is_inside,
    no_density,
    point_mass,
)

_BY_PROB, _BY_MEAN = 0.0, 1.0
_HALF_OF_LARGEST = 8.988465674311579e307


@kernel
def _chances(size: float, value: float, form: float) -> tuple[float, float]:
    """The chances of success and of failure, or NaN for bad parameters."""
    if form == _BY_PROB:
        return (value, 1 - value) if size >= 0 and 0 < value <= 1 else (nan, nan)
    if not (size >= 0 and value >= 0):
        return nan, nan
    return shares(size / value) if value > 0 else (1.0, 0.0)


@kernel
def _mass(x: float, size: float, value: float, form: float, log_scale: bool) -> float:
    p, q = _chances(size, value, form)
    if p != p:
        return nan
    if not is_count(x) or x == inf:
        return no_density(log_scale)
    count = rint(x)
    if size == inf and form == _BY_MEAN:
        return poisson_term(count, value, log_scale)
    if size == 0 or q == 0:
        return point_mass(count == 0, log_scale)
    if size == inf or p == 0:
        return no_density(log_scale)
    if count == 0:
        return binomial_term(size, 0.0, p, q, log_scale)
    exponent, factor = beta_term(p, q, size, count)
    return scaled(exponent, factor, count, log_scale)


@kernel
def _cumulative(
    x: float, size: float, value: float, form: float, lower_tail: bool, log_p: bool
) -> float:
    p, q = _chances(size, value, form)
    if p != p or value == inf or (size == inf and form == _BY_PROB):
        return nan
    if size == inf:
        return poisson_cdf(x, value, lower_tail, log_p)
    if x < 0 or x == inf or size == 0 or q == 0:
        return certain(x >= 0, lower_tail, log_p)
    return probability(beta_tail(p, q, size, whole_part(x) + 1), lower_tail, log_p)


@kernel
def _reach(
    x: float, size: float, value: float, form: float, lower_tail: bool, log_p: bool
) -> float:
    return widened(_cumulative(x, size, value, form, lower_tail, log_p), lower_tail, log_p)


_search = searcher(_reach)


@kernel
def _inverse(
    p: float, size: float, value: float, form: float, lower_tail: bool, log_p: bool
) -> float:
    if (size == 0 and (form == _BY_MEAN or value == 0)) or (form == _BY_MEAN and value == 0):
        return 0.0
    success, failure = _chances(size, value, form)
    if success != success:
        return nan
    if size == 0 or (form == _BY_PROB and failure == 0):
        return 0.0
    if not is_inside(p, log_p):
        return end_quantile(p, 0.0, inf, lower_tail, log_p)
    mean = value if form == _BY_MEAN else size * failure / success
    if mean == inf:
        return nan
    sd = sqrt(mean / success)
    guess = cornish_fisher(p, mean, sd, (1 + failure) / (success * sd), lower_tail, log_p)
    return _search(p, guess, 0.0, inf, (size, value, form, lower_tail, log_p), lower_tail)


@kernel
def _plan(size: float, value: float, form: float) -> GammaPlan:
    if not (size > 0 and value < inf and _chances(size, value, form)[0] >= 0):
        return gamma_plan(nan, nan)
    shape = min(size, _HALF_OF_LARGEST)
    return gamma_plan(shape, (1 - value) / value if form == _BY_PROB else value / shape)


@kernel
def _draw(state: Doubles, plan: GammaPlan) -> float:
    return poisson_draw(state, poisson_plan(gamma_draw(state, plan)))


_density = vectorised(_mass, counts=True)
_cdf = vectorised(_cumulative, cost=3e-5, counts=True)
_quantile = vectorised_quantile(_inverse, _reach)
_sample = sampler("rnbinom", _draw, prepare=_plan, counts=True, cost=2e-5)
_sample_by_mean = sampler("rnbinom", _draw, prepare=_plan, cost=2e-5)


def _form(prob: VectorLike, mu: VectorLike) -> float:
    if mu is None:
        if prob is None:
            raise RError('argument "prob" is missing, with no default')
        return _BY_PROB
    if prob is not None:
        raise RError("'prob' and 'mu' both specified")
    return _BY_MEAN


@public("close")
def dnbinom(
    x: VectorLike,
    size: VectorLike,
    prob: VectorLike = None,
    mu: VectorLike = None,
    log: bool = False,
) -> Value:
    """The chance of ``x`` failures before ``size`` successes; give ``prob`` or the mean ``mu``."""
    return _density(True, log, x, size, prob if mu is None else mu, _form(prob, mu))


@public("close")
def pnbinom(
    q: VectorLike,
    size: VectorLike,
    prob: VectorLike = None,
    mu: VectorLike = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The chance of at most ``q`` failures before ``size`` successes; give ``prob`` or ``mu``."""
    return _cdf(lower_tail, log_p, q, size, prob if mu is None else mu, _form(prob, mu))


@public("close")
def qnbinom(
    p: VectorLike,
    size: VectorLike,
    prob: VectorLike = None,
    mu: VectorLike = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the failures before ``size`` successes; give ``prob`` or the mean ``mu``."""
    return _quantile(lower_tail, log_p, p, size, prob if mu is None else mu, _form(prob, mu))


@public("bits")
def rnbinom(
    n: VectorLike, size: VectorLike, prob: VectorLike = None, mu: VectorLike = None
) -> Value:
    """``n`` draws from the failures before ``size`` successes; give ``prob`` or the mean ``mu``."""
    if _form(prob, mu) == _BY_PROB:
        return _sample(n, size, prob, _BY_PROB)
    return _sample_by_mean(n, size, mu, _BY_MEAN)
