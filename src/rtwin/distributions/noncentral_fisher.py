"""The noncentral F distribution, from the noncentral beta and chi-squared ones."""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.distributions.chi_squared import chi_squared_plan
from rtwin.distributions.driver import vectorised
from rtwin.distributions.fisher import fisher_density
from rtwin.distributions.gamma_draws import gamma_draw
from rtwin.distributions.inverses import shares
from rtwin.distributions.noncentral_beta import (
    is_valid,
    log_density_of_logit,
    mixture_cdf,
    odds_quantile,
)
from rtwin.distributions.noncentral_chi_squared import (
    combined_sampler,
    noncentral_cdf,
    noncentral_density,
    noncentral_draw,
    noncentral_quantile,
)
from rtwin.distributions.saddle_point import scaled
from rtwin.distributions.tails import certain, end_quantile, is_inside, no_density

# As in R, the denominator is then taken as constant.
_HUGE_DF = 1e8


@kernel
def _density(x: float, df1: float, df2: float, ncp: float, log_scale: bool) -> float:
    if df1 <= 0 or df2 <= 0 or ncp < 0:
        return nan
    if x < 0:
        return no_density(log_scale)
    if ncp == inf or min(df1, df2) == inf:
        return nan
    if df1 == inf:
        return fisher_density(x, df1, df2, log_scale)
    if df2 > _HUGE_DF or not 0 < x < inf:
        return scaled(noncentral_density(x * df1, df1, ncp, True), df1, 1.0, log_scale)
    if not is_valid(df1, df2, ncp):
        return nan
    share, rest = shares(df1 / df2 * x)
    return scaled(log_density_of_logit(share, rest, df1 / 2, df2 / 2, ncp), 1.0, x, log_scale)


@kernel
def _cdf(x: float, df1: float, df2: float, ncp: float, lower_tail: bool, log_p: bool) -> float:
    if not (df1 > 0 and df2 > 0 and 0 <= ncp < inf and min(df1, df2) < inf):
        return nan
    if not 0 < x < inf:
        return certain(x > 0, lower_tail, log_p)
    if df2 > 3 * _HUGE_DF:
        return noncentral_cdf(x * df1, df1, ncp, lower_tail, log_p)
    if not is_valid(df1, df2, ncp):
        return nan
    share, rest = shares(df1 / df2 * x)
    return mixture_cdf(share, rest, df1 / 2, df2 / 2, ncp, lower_tail, log_p)


@kernel
def _quantile(p: float, df1: float, df2: float, ncp: float, lower_tail: bool, log_p: bool) -> float:
    if not (df1 > 0 and df2 > 0 and 0 <= ncp < inf and min(df1, df2) < inf):
        return nan
    if not is_inside(p, log_p):
        return end_quantile(p, 0.0, inf, lower_tail, log_p)
    if df2 > _HUGE_DF:
        return noncentral_quantile(p, df1, ncp, lower_tail, log_p) / df1
    return odds_quantile(p, df1 / 2, df2 / 2, ncp, lower_tail, log_p) * (df2 / df1)


@kernel
def _numerator(state: Doubles, df1: float, df2: float, ncp: float) -> float:
    return noncentral_draw(state, df1, ncp) / df1


@kernel
def _ratio(top: float, state: Doubles, df1: float, df2: float, ncp: float) -> float:
    return top / (gamma_draw(state, chi_squared_plan(df2)) / df2)


density = vectorised(_density, cost=4e-5)
cdf = vectorised(_cdf, cost=1e-4)
quantile = vectorised(_quantile, cost=1e-3)
sample = combined_sampler("rf", _numerator, _ratio)
