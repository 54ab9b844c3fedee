"""The noncentral chi-squared distribution, as a Poisson mixture of central ones.

Johnson, Kotz and Balakrishnan (1995), Continuous Univariate Distributions 2, chapter 29. Sums run
around their largest term and relative to it, so they hold far past underflow.
"""

from collections.abc import Callable
from math import inf, nan, pi

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.kernels import kernel
from rtwin.core.missing import NA
from rtwin.core.primitives import exp, floor, log, sqrt
from rtwin.core.vectors import Value, VectorLike, as_doubles
from rtwin.distributions.driver import element, single_or_full, vectorised
from rtwin.distributions.gamma import gamma_cdf, gamma_density
from rtwin.distributions.gamma_draws import gamma_draw, gamma_plan
from rtwin.distributions.incomplete import gamma_tail, log_tail_and_hazard
from rtwin.distributions.poisson_draws import poisson_draw, poisson_plan
from rtwin.distributions.roots import inverter
from rtwin.distributions.saddle_point import poisson_term, scaled
from rtwin.distributions.sampler import draw_count, finished, sampler
from rtwin.distributions.standard_normal import standard_cdf, standard_quantile
from rtwin.distributions.tails import end_quantile, from_log_tail, is_inside
from rtwin.random.stream import STREAM

_NEGLIGIBLE = 1e-18
# Further out the square root of the variable is taken as normal.
_FURTHEST_TERM = 1e13


@kernel
def _largest_term(z: float, shape: float, mean: float) -> float:
    """The root of j (j + shape) = mean z."""
    reach = sqrt(mean) * sqrt(z)
    ratio = shape / (2 * reach)
    return max(floor(reach / (ratio + sqrt(ratio * ratio + 1))), 1.0 if shape == 0 else 0.0)


@kernel
def noncentral_density(x: float, df: float, ncp: float, log_scale: bool) -> float:
    if not (0 <= df < inf and 0 <= ncp < inf):
        return nan
    z, shape, mean = x / 2, df / 2, ncp / 2
    if not 0 < z < inf or ncp == 0:
        value = gamma_density(x, shape, 2.0, True) - mean
        return value if log_scale else exp(value)
    middle = _largest_term(z, shape, mean)
    peak = poisson_term(middle, mean, True) + gamma_density(x, shape + middle, 2.0, True)
    if middle > _FURTHEST_TERM:
        return scaled(peak, sqrt(2 * pi / (1 / middle + 1 / (middle + shape))), 1.0, log_scale)
    total = term = 1.0
    j = middle
    while term > _NEGLIGIBLE * total:
        term *= mean * z / ((j + 1) * (shape + j))
        total += term
        j += 1
    term, j = 1.0, middle
    while term > _NEGLIGIBLE * total and j > 0 and shape + (j - 1) > 0:
        term *= j * (shape + (j - 1)) / (mean * z)
        total += term
        j -= 1
    return scaled(peak, total, 1.0, log_scale)


@kernel
def _log_lower(z: float, shape: float, mean: float, j: float) -> float:
    """Summed downwards, in which direction each central tail is the last plus a positive step."""
    size = mean * z / ((j + 1) * (shape + j + 1))
    while size > _NEGLIGIBLE:
        j += 1
        size *= mean * z / ((j + 1) * (shape + j + 1))
    log_tail, hazard = log_tail_and_hazard(gamma_tail(z, shape + j), True)
    first = poisson_term(j, mean, True) + log_tail
    step = hazard / z
    term = total = 1.0
    while j > 0 and term > _NEGLIGIBLE * total:
        term = (term + step) * (j / mean)
        step *= j / mean * ((shape + (j - 1)) / z)
        total += term
        j -= 1
    return first + log(total)


@kernel
def _log_upper(z: float, shape: float, mean: float, j: float) -> float:
    """Summed upwards, for the same reason."""
    size = 1.0
    while j > 0 and shape + (j - 1) > 0 and size > _NEGLIGIBLE:
        size *= j * (shape + j) / (mean * z)
        j -= 1
    log_tail, hazard = log_tail_and_hazard(gamma_tail(z, shape + j), False)
    first = poisson_term(j, mean, True) + log_tail
    step = hazard / (shape + j)
    term = total = 1.0
    while term > _NEGLIGIBLE * total:
        j += 1
        term = (term + step) * (mean / j)
        step *= mean / j * (z / (shape + j))
        total += term
    return first + log(total)


@kernel
def noncentral_cdf(x: float, df: float, ncp: float, lower_tail: bool, log_p: bool) -> float:
    if not (0 <= df < inf and 0 <= ncp < inf):
        return nan
    z, shape, mean = x / 2, df / 2, ncp / 2
    if x == 0 and df == 0:
        return from_log_tail(-mean, lower_tail, log_p)
    if not 0 < z < inf or ncp == 0:
        return gamma_cdf(x, shape, 2.0, lower_tail, log_p)
    middle = _largest_term(z, shape, mean)
    if middle > _FURTHEST_TERM:
        return standard_cdf(sqrt(x) - sqrt(max(ncp + df - 1, 0.0)), lower_tail, log_p)
    if z < shape + mean:
        log_lower = _log_lower(z, shape, mean, middle)
        if log_lower < -0.1:
            return from_log_tail(log_lower, lower_tail, log_p)
    return from_log_tail(_log_upper(z, shape, mean, middle), not lower_tail, log_p)


@kernel
def _cdf_at_log(s: float, df: float, ncp: float, lower_tail: bool, log_p: bool) -> float:
    return noncentral_cdf(exp(s), df, ncp, lower_tail, log_p)


_invert = inverter(_cdf_at_log)


@kernel
def noncentral_quantile(p: float, df: float, ncp: float, lower_tail: bool, log_p: bool) -> float:
    if not (0 <= df < inf and ncp >= 0):
        return nan
    if not is_inside(p, log_p):
        return end_quantile(p, 0.0, inf, lower_tail, log_p)
    if ncp == inf or df + ncp == 0:
        return nan
    spread = min(sqrt(2 * (df + 2 * ncp)) / (df + ncp), 2.0)
    start = log(df + ncp) + spread * min(max(standard_quantile(p, lower_tail, log_p), -3.0), 2.0)
    return exp(_invert(p, start, spread / 2, (df, ncp), lower_tail, log_p))


@kernel
def noncentral_draw(state: Doubles, df: float, ncp: float) -> float:
    if not (0 <= df < inf and 0 <= ncp < inf):
        return nan
    extra = gamma_draw(state, gamma_plan(poisson_draw(state, poisson_plan(ncp / 2)), 2.0))
    return extra + gamma_draw(state, gamma_plan(df / 2, 2.0))


density = vectorised(noncentral_density, cost=4e-5)
cdf = vectorised(noncentral_cdf, cost=1e-4)
quantile = vectorised(noncentral_quantile, cost=1e-3)
sample = sampler("rchisq", noncentral_draw, cost=3e-5)


def combined_sampler(
    name: str, first: Callable[..., float], combine: Callable[..., float]
) -> Callable[..., Value]:
    """R makes the other noncentral draws from a whole vector of numerators, then of denominators.

    ``first(state, *parameters)`` draws a numerator, and ``combine(numerator, state, *parameters)``
    finishes it. Both take three parameters.
    """

    def draw_all(state: Doubles, out: Doubles, a: Doubles, b: Doubles, c: Doubles) -> int:
        failures = 0
        for i in range(out.size):
            out[i] = first(state, element(a, i), element(b, i), element(c, i))
        for i in range(out.size):
            out[i] = combine(out[i], state, element(a, i), element(b, i), element(c, i))
            failures += out[i] != out[i]
        return failures

    def draw(state: Doubles, a: float, b: float, c: float) -> float:
        return combine(first(state, a, b, c), state, a, b, c)

    entry, sample_one = DirectEntry(draw_all, "DDDDD", cost=5e-5), sampler(name, kernel(draw))

    def sample(n: VectorLike, a: VectorLike, b: VectorLike, c: VectorLike = 0.0) -> Value:
        count = draw_count(n)
        if count == 1:
            return sample_one(n, a, b, c)
        with STREAM.lock:
            if STREAM.interceptor is not None:
                return STREAM.interceptor(name, n, a, b, c)
            columns = [as_doubles(value, "invalid arguments") for value in (a, b, c)]
            columns = [single_or_full(v, count) if v.size else np.array([NA]) for v in columns]
            out = np.empty(count)
            return finished(out, entry.run(STREAM.state, out, *columns), False)

    return sample
