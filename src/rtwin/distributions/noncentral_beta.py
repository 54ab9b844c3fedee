"""The noncentral beta distribution, as a Poisson mixture of central ones.

Lenth (1987), Algorithm AS 226, Applied Statistics 36, 241-244, with Frick (1990), AS R84, ibid. 39,
311-312. Like R's, the sum stops at an error of 1e-9. That leaves nothing of a small upper tail,
which is therefore summed by itself.
"""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.primitives import ceil, exp, floor, log, sqrt
from rtwin.distributions.beta import beta_density
from rtwin.distributions.chi_squared import chi_squared_plan
from rtwin.distributions.driver import vectorised
from rtwin.distributions.gamma_draws import gamma_draw
from rtwin.distributions.incomplete import beta_tail, log_tail_and_hazard
from rtwin.distributions.inverses import shares
from rtwin.distributions.noncentral_chi_squared import combined_sampler, noncentral_draw
from rtwin.distributions.roots import inverter
from rtwin.distributions.saddle_point import beta_term, poisson_term, scaled
from rtwin.distributions.standard_normal import standard_quantile
from rtwin.distributions.tails import certain, end_quantile, from_log_tail, from_tail, is_inside

_ERROR = 1e-9
_SMALL_TAIL = 1e-7
_NEGLIGIBLE = 1e-18
_LARGEST_NCP = 1e12


@kernel
def is_valid(a: float, b: float, ncp: float) -> bool:
    return 0 < a < inf and 0 < b < inf and 0 <= ncp < _LARGEST_NCP


@kernel
def log_density_of_logit(x: float, y: float, a: float, b: float, ncp: float) -> float:
    """Summed outwards from the largest term, relative to it."""
    rate = ncp / 2 * x
    half = (rate - a - 1) / 2
    middle = max(0.0, ceil(half + sqrt(max(0.0, half * half + rate * (a + b) - a))))
    exponent, factor = beta_term(x, y, a + middle, b)
    total = term = 1.0
    j = middle
    while term > _NEGLIGIBLE * total:
        term *= rate * (a + b + j) / ((j + 1) * (a + j))
        total += term
        j += 1
    term, j = 1.0, middle
    while term > _NEGLIGIBLE * total and j > 0:
        j -= 1
        term *= (j + 1) * (a + j) / (rate * (a + b + j))
        total += term
    return poisson_term(middle, ncp / 2, True) + exponent + log(factor * total)


@kernel
def _density(x: float, a: float, b: float, ncp: float, log_scale: bool) -> float:
    if not is_valid(a, b, ncp):
        return nan
    if 0 < x < 1:
        return scaled(log_density_of_logit(x, 1 - x, a, b, ncp), 1.0, x * (1 - x), log_scale)
    value = (
        beta_density(x, a + ncp / 2, b, True) if x > 0 else beta_density(x, a, b, True) - ncp / 2
    )
    return value if log_scale else exp(value)


@kernel
def mixture_cdf(
    x: float, y: float, a: float, b: float, ncp: float, lower_tail: bool, log_p: bool
) -> float:
    """For y = 1 - x."""
    if x <= 0 or y <= 0:
        return certain(y <= 0, lower_tail, log_p)
    mean = ncp / 2
    first = j = floor(max(mean - 7 * sqrt(mean), 0.0))
    log_tail, hazard = log_tail_and_hazard(beta_tail(x, y, a + j, b), True)
    scale, weight = exp(log_tail), poisson_term(j, mean, False)
    tail, step = 1.0, hazard / (a + j)
    total, weight_left = weight, 1 - weight
    while j == first or (scale * (tail - step) * weight_left > _ERROR and weight > 0):
        j += 1
        tail -= step
        step *= x * (a + b + j - 1) / (a + j)
        weight *= mean / j
        weight_left -= weight
        total += tail * weight
    if scale * total > 1 - _SMALL_TAIL and (log_p or not lower_tail):
        return from_log_tail(_log_upper(x, y, a, b, mean), not lower_tail, log_p)
    if lower_tail and log_p:
        return log_tail + log(total)
    return from_tail(min(scale * total, 1.0), lower_tail, log_p)


@kernel
def _log_upper(x: float, y: float, a: float, b: float, mean: float) -> float:
    j = floor(max(mean - 9 * sqrt(mean), 0.0))
    log_tail, hazard = log_tail_and_hazard(beta_tail(x, y, a + j, b), False)
    first, step = poisson_term(j, mean, True) + log_tail, hazard / (a + j)
    term = total = 1.0
    while term > _NEGLIGIBLE * total:
        j += 1
        term = (term + step) * (mean / j)
        step *= mean / j * x * (a + b + j - 1) / (a + j)
        total += term
        if total > 1e100:
            first, term, step, total = first + log(total), term / total, step / total, 1.0
    return first + log(total)


@kernel
def _cdf(x: float, a: float, b: float, ncp: float, lower_tail: bool, log_p: bool) -> float:
    if 0 < x < 1 and not is_valid(a, b, ncp):
        return nan
    return mixture_cdf(x, 1 - x, a, b, ncp, lower_tail, log_p)


@kernel
def _cdf_at_logit(s: float, a: float, b: float, ncp: float, lower_tail: bool, log_p: bool) -> float:
    x, y = shares(exp(s))
    return mixture_cdf(x, y, a, b, ncp, lower_tail, log_p)


_invert = inverter(_cdf_at_logit)


@kernel
def odds_quantile(p: float, a: float, b: float, ncp: float, lower_tail: bool, log_p: bool) -> float:
    """The quantile of x / (1 - x)."""
    if not (0 < a < inf and b > 0 and ncp >= 0):
        return nan
    if not is_inside(p, log_p):
        return end_quantile(p, 0.0, inf, lower_tail, log_p)
    if not is_valid(a, b, ncp):
        return nan
    spread = min(sqrt((a + ncp) / (a + ncp / 2) / (a + ncp / 2) + 1 / b), 2.0)
    z = min(max(standard_quantile(p, lower_tail, log_p), -3.0), 3.0)
    start = log((a + ncp / 2) / b) + spread * z
    return exp(_invert(p, start, spread / 2, (a, b, ncp), lower_tail, log_p))


@kernel
def _quantile(p: float, a: float, b: float, ncp: float, lower_tail: bool, log_p: bool) -> float:
    odds = odds_quantile(p, a, b, ncp, lower_tail, log_p)
    return shares(odds)[0] if odds == odds else nan


@kernel
def _numerator(state: Doubles, a: float, b: float, ncp: float) -> float:
    return noncentral_draw(state, 2 * a, ncp)


@kernel
def _ratio(top: float, state: Doubles, a: float, b: float, ncp: float) -> float:
    return top / (top + gamma_draw(state, chi_squared_plan(2 * b)))


density = vectorised(_density, cost=4e-5)
cdf = vectorised(_cdf, cost=1e-4)
quantile = vectorised(_quantile, cost=1e-3)
sample = combined_sampler("rbeta", _numerator, _ratio)
