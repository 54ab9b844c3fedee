"""The hypergeometric distribution: white balls among ``k`` drawn from ``m`` white, ``n`` black."""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import exp, log, rint, sqrt
from rtwin.core.vectors import MAX_INTEGER, Value, VectorLike
from rtwin.distributions.binomial_draws import binomial_draw, binomial_plan
from rtwin.distributions.discrete import (
    cornish_fisher,
    is_count,
    searcher,
    vectorised_quantile,
    whole_part,
)
from rtwin.distributions.driver import vectorised
from rtwin.distributions.hypergeometric_draws import (
    UrnPlan,
    is_urn,
    urn_draw,
    urn_inverse,
    urn_plan,
)
from rtwin.distributions.saddle_point import binomial_term
from rtwin.distributions.sampler import guided, sampler
from rtwin.distributions.tails import (
    EPSILON,
    certain,
    end_quantile,
    from_log_tail,
    is_inside,
    no_density,
    to_tail,
)
from rtwin.random.stream import unif_rand

_ROUNDING = 1000 * EPSILON


@kernel
def _log_mass(x: float, white: float, black: float, drawn: float) -> float:
    """A ratio of binomial terms, at the probability that keeps each near its peak."""
    total = white + black
    p, q = drawn / total, (total - drawn) / total
    return (
        binomial_term(x, white - x, p, q, True)
        + binomial_term(drawn - x, black - drawn + x, p, q, True)
        - binomial_term(drawn, total - drawn, p, q, True)
    )


@kernel
def hypergeometric_density(x: float, m: float, n: float, k: float, log_scale: bool) -> float:
    if not (is_count(m) and is_count(n) and is_count(k) and k <= m + n):
        return nan
    if m + n == inf:
        return nan if is_count(x) and x <= min(m, k) and k - x <= n else no_density(log_scale)
    white, black, drawn = rint(m), rint(n), rint(k)
    least, most = max(0.0, drawn - black), min(drawn, white)
    if not (is_count(x) and least <= rint(x) <= most):
        return no_density(log_scale)
    log_mass = 0.0 if least == most else _log_mass(rint(x), white, black, drawn)
    return log_mass if log_scale else exp(log_mass)


@kernel
def hypergeometric_cdf(
    x: float, m: float, n: float, k: float, lower_tail: bool, log_p: bool
) -> float:
    count, white, black, drawn = whole_part(x), rint(m), rint(n), rint(k)
    if not is_urn(white, black, drawn):
        return nan
    if not max(0.0, drawn - black) <= count < min(drawn, white):
        return certain(count >= min(drawn, white), lower_tail, log_p)
    is_wanted = lower_tail
    if (count + 0.5) * (white + black) > drawn * white:
        count, white, black, is_wanted = drawn - count - 1, black, white, not lower_tail
    log_mass = _log_mass(count, white, black, drawn)
    term = total = 1.0
    while term > 0.25 * EPSILON * total and count < 2.0**53:
        term *= count * (black - drawn + count) / ((drawn + 1 - count) * (white + 1 - count))
        total += term
        count -= 1
    return from_log_tail(log_mass + log(total), is_wanted, log_p)


@kernel
def _reach(x: float, m: float, n: float, k: float, lower_tail: bool, log_p: bool) -> float:
    """R allows for rounding in the lower tail. That is capped here, to spare small upper tails."""
    value = hypergeometric_cdf(x, m, n, k, lower_tail, log_p)
    if lower_tail:
        return value + (min(_ROUNDING, -1e-3 * value) if log_p else _ROUNDING * value)
    share = min(_ROUNDING * to_tail(value, False, log_p) / to_tail(value, True, log_p), 1e-3)
    return share - value if log_p else share * value - value


_search = searcher(_reach)


@kernel
def hypergeometric_quantile(
    p: float, m: float, n: float, k: float, lower_tail: bool, log_p: bool
) -> float:
    white, black, drawn = rint(m), rint(n), rint(k)
    if not is_urn(white, black, drawn):
        return nan
    least, most, total = max(0.0, drawn - black), min(drawn, white), white + black
    if not is_inside(p, log_p):
        return end_quantile(p, least, most, lower_tail, log_p)
    mean = drawn * white / total
    sd = sqrt(mean * black / total * (total - drawn) / (total - 1))
    guess = cornish_fisher(p, mean, sd, 0.0, lower_tail, log_p)
    return _search(p, guess, least, most, (white, black, drawn, lower_tail, log_p), lower_tail)


@kernel
def _draw_from_any_urn(state: Doubles, plan: UrnPlan) -> float:
    white, black, drawn = plan[:3]
    if max(white, black, drawn) < MAX_INTEGER or not is_urn(white, black, drawn):
        return urn_draw(state, plan)
    if drawn == 1:
        return binomial_draw(state, binomial_plan(1.0, white / (white + black)))
    return hypergeometric_quantile(unif_rand(state), white, black, drawn, False, False)


_density = vectorised(hypergeometric_density, cost=3e-5, counts=True)
_cdf = vectorised(hypergeometric_cdf, cost=4e-5, counts=True)
_quantile = vectorised_quantile(hypergeometric_quantile, _reach)
_sample = sampler(
    "rhyper",
    urn_draw,
    prepare=urn_plan,
    fill=guided(urn_inverse),
    counts=True,
    for_huge=_draw_from_any_urn,
    cost=2e-5,
)


@public("close")
def dhyper(x: VectorLike, m: VectorLike, n: VectorLike, k: VectorLike, log: bool = False) -> Value:
    """The probabilities of the number of white balls in ``k`` from ``m`` white and ``n`` black."""
    return _density(True, log, x, m, n, k)


@public("close")
def phyper(
    q: VectorLike,
    m: VectorLike,
    n: VectorLike,
    k: VectorLike,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The chance of at most ``q`` white balls in ``k`` from ``m`` white and ``n`` black."""
    return _cdf(lower_tail, log_p, q, m, n, k)


@public("close")
def qhyper(
    p: VectorLike,
    m: VectorLike,
    n: VectorLike,
    k: VectorLike,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the number of white balls in ``k`` from ``m`` white and ``n`` black."""
    return _quantile(lower_tail, log_p, p, m, n, k)


@public("bits")
def rhyper(nn: VectorLike, m: VectorLike, n: VectorLike, k: VectorLike) -> Value:
    """``nn`` draws from the number of white balls in ``k`` from ``m`` white and ``n`` black."""
    return _sample(nn, m, n, k)
