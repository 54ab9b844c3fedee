"""The F distribution."""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.driver import vectorised
from rtwin.distributions.gamma import gamma_cdf
from rtwin.distributions.gamma_draws import GammaPlan, gamma_draw, gamma_plan
from rtwin.distributions.incomplete import beta_tail, probability
from rtwin.distributions.inverses import beta_odds, gamma_inverse, shares, smaller_tail
from rtwin.distributions.saddle_point import beta_term, gamma_term, scaled
from rtwin.distributions.sampler import sampler
from rtwin.distributions.tails import (
    certain,
    end_quantile,
    from_tail,
    is_inside,
    no_density,
    point_mass,
)


@kernel
def _is_infinite(df1: float, df2: float) -> bool:
    """Whether the larger is so large that its mean square is 1 to the last digit."""
    return max(df1, df2) > 1e40 * max(min(df1, df2), 1.0)


@kernel
def fisher_density(x: float, df1: float, df2: float, log_scale: bool) -> float:
    if df1 <= 0 or df2 <= 0:
        return nan
    if x == 0 and df1 <= 2:
        return inf if df1 < 2 else point_mass(True, log_scale)
    if not 0 < x < inf:
        return no_density(log_scale)
    if min(df1, df2) == inf:
        return inf if x == 1 else no_density(log_scale)
    if _is_infinite(df1, df2):
        shape = min(df1, df2) / 2
        exponent, factor = gamma_term(shape * x if df2 > df1 else shape / x, shape)
    else:
        share, rest = shares(df1 / df2 * x)
        exponent, factor = beta_term(share, rest, df1 / 2, df2 / 2)
    return scaled(exponent, factor, x, log_scale)


@kernel
def fisher_cdf(x: float, df1: float, df2: float, lower_tail: bool, log_p: bool) -> float:
    if df1 <= 0 or df2 <= 0:
        return nan
    if not 0 < x < inf:
        return certain(x > 0, lower_tail, log_p)
    if min(df1, df2) == inf:
        return from_tail(0.5, True, log_p) if x == 1 else certain(x > 1, lower_tail, log_p)
    if _is_infinite(df1, df2):
        point = x * df1 if df2 > df1 else df2 / x
        return gamma_cdf(point, min(df1, df2) / 2, 2.0, lower_tail == (df2 > df1), log_p)
    share, rest = shares(df1 / df2 * x)
    if share == 0 or rest == 0:
        return certain(rest == 0, lower_tail, log_p)
    return probability(beta_tail(share, rest, df1 / 2, df2 / 2), lower_tail, log_p)


@kernel
def fisher_quantile(p: float, df1: float, df2: float, lower_tail: bool, log_p: bool) -> float:
    if df1 <= 0 or df2 <= 0:
        return nan
    if not is_inside(p, log_p):
        return end_quantile(p, 0.0, inf, lower_tail, log_p)
    if min(df1, df2) == inf:
        return 1.0
    target, is_lower = smaller_tail(p, lower_tail, log_p)
    if _is_infinite(df1, df2):
        shape = min(df1, df2) / 2
        point = gamma_inverse(target, is_lower == (df2 > df1), shape)
        return point / shape if df2 > df1 else shape / point
    return beta_odds(target, is_lower, df1 / 2, df2 / 2) * (df2 / df1)


@kernel
def _plan(df1: float, df2: float) -> tuple[GammaPlan, GammaPlan]:
    return gamma_plan(df1 / 2, 2.0), gamma_plan(df2 / 2, 2.0)


@kernel
def _mean_square(state: Doubles, plan: GammaPlan) -> float:
    return gamma_draw(state, plan) / (2 * plan[0]) if plan[0] < inf else 1.0


@kernel
def fisher_draw(state: Doubles, plans: tuple[GammaPlan, GammaPlan]) -> float:
    if not (plans[0][0] > 0 and plans[1][0] > 0):
        return nan
    return _mean_square(state, plans[0]) / _mean_square(state, plans[1])


_density = vectorised(fisher_density)
_cdf = vectorised(fisher_cdf, cost=3e-5)
_quantile = vectorised(fisher_quantile, cost=1e-4)
_sample = sampler("rf", fisher_draw, prepare=_plan, cost=2e-5)


@public("close")
def df(
    x: VectorLike, df1: VectorLike, df2: VectorLike, ncp: VectorLike = None, log: bool = False
) -> Value:
    """The density of the F distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _density(True, log, x, df1, df2)
    from rtwin.distributions import noncentral_fisher

    return noncentral_fisher.density(True, log, x, df1, df2, ncp)


@public("close")
def pf(
    q: VectorLike,
    df1: VectorLike,
    df2: VectorLike,
    ncp: VectorLike = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The distribution function of the F distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _cdf(lower_tail, log_p, q, df1, df2)
    from rtwin.distributions import noncentral_fisher

    return noncentral_fisher.cdf(lower_tail, log_p, q, df1, df2, ncp)


@public("close")
def qf(
    p: VectorLike,
    df1: VectorLike,
    df2: VectorLike,
    ncp: VectorLike = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the F distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _quantile(lower_tail, log_p, p, df1, df2)
    from rtwin.distributions import noncentral_fisher

    return noncentral_fisher.quantile(lower_tail, log_p, p, df1, df2, ncp)


@public("bits")
def rf(n: VectorLike, df1: VectorLike, df2: VectorLike, ncp: VectorLike = None) -> Value:
    """``n`` draws from the F distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _sample(n, df1, df2)
    from rtwin.distributions import noncentral_fisher

    return noncentral_fisher.sample(n, df1, df2, ncp)
