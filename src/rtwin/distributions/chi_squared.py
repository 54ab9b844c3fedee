"""The chi-squared distribution."""

from math import inf, nan

from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.driver import vectorised
from rtwin.distributions.gamma import gamma_cdf, gamma_density, gamma_quantile
from rtwin.distributions.gamma_draws import GammaPlan, gamma_draw, gamma_plan
from rtwin.distributions.sampler import sampler


@kernel
def chi_squared_density(x: float, df: float, log_scale: bool) -> float:
    return gamma_density(x, df / 2, 2.0, log_scale)


@kernel
def chi_squared_cdf(x: float, df: float, lower_tail: bool, log_p: bool) -> float:
    return gamma_cdf(x, df / 2, 2.0, lower_tail, log_p)


@kernel
def chi_squared_quantile(p: float, df: float, lower_tail: bool, log_p: bool) -> float:
    return gamma_quantile(p, df / 2, 2.0, lower_tail, log_p)


@kernel
def chi_squared_plan(df: float) -> GammaPlan:
    return gamma_plan(df / 2 if df < inf else nan, 2.0)


_density = vectorised(chi_squared_density)
_cdf = vectorised(chi_squared_cdf, cost=3e-5)
_quantile = vectorised(chi_squared_quantile, cost=1e-4)
_sample = sampler("rchisq", gamma_draw, prepare=chi_squared_plan)


@public("close")
def dchisq(x: VectorLike, df: VectorLike, ncp: VectorLike = None, log: bool = False) -> Value:
    """The density of the chi-squared distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _density(True, log, x, df)
    from rtwin.distributions import noncentral_chi_squared

    return noncentral_chi_squared.density(True, log, x, df, ncp)


@public("close")
def pchisq(
    q: VectorLike,
    df: VectorLike,
    ncp: VectorLike = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The distribution function of the chi-squared distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _cdf(lower_tail, log_p, q, df)
    from rtwin.distributions import noncentral_chi_squared

    return noncentral_chi_squared.cdf(lower_tail, log_p, q, df, ncp)


@public("close")
def qchisq(
    p: VectorLike,
    df: VectorLike,
    ncp: VectorLike = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the chi-squared distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _quantile(lower_tail, log_p, p, df)
    from rtwin.distributions import noncentral_chi_squared

    return noncentral_chi_squared.quantile(lower_tail, log_p, p, df, ncp)


@public("bits")
def rchisq(n: VectorLike, df: VectorLike, ncp: VectorLike = None) -> Value:
    """``n`` draws from the chi-squared distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _sample(n, df)
    from rtwin.distributions import noncentral_chi_squared

    return noncentral_chi_squared.sample(n, df, ncp)
