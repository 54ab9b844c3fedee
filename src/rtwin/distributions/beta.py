"""The beta distribution.

Cheng (1978), Generating beta variates with nonintegral shape parameters, CACM 21, 317-322.
"""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import exp, log, log1p, sqrt
from rtwin.core.vectors import Value, VectorLike
from rtwin.distributions.driver import vectorised
from rtwin.distributions.incomplete import beta_tail, probability
from rtwin.distributions.inverses import beta_odds, shares, smaller_tail
from rtwin.distributions.saddle_point import beta_term, scaled
from rtwin.distributions.sampler import sampler
from rtwin.distributions.tails import LOG_2, certain, end_quantile, from_tail, is_inside, no_density
from rtwin.random.stream import unif_rand

_LARGEST = 1.7976931348623157e308
_LOG_4 = 1.3862944


@kernel
def _is_degenerate(a: float, b: float) -> bool:
    return not (0 < a < inf and 0 < b < inf)


@kernel
def _only_point(a: float, b: float) -> float:
    """Where all the mass is in the limit, unless both shapes are 0 and it is at both ends."""
    return 0.5 if a == b else 0.0 if a < b else 1.0


@kernel
def beta_density(x: float, a: float, b: float, log_scale: bool) -> float:
    if a < 0 or b < 0:
        return nan
    if not 0 <= x <= 1:
        return no_density(log_scale)
    if _is_degenerate(a, b):
        has_mass = (x == 0 or x == 1) if a + b == 0 else x == _only_point(a, b)
        return inf if has_mass else no_density(log_scale)
    if x == 0 or x == 1:
        near, far = (a, b) if x == 0 else (b, a)
        if near == 1:
            return log(far) if log_scale else far
        return inf if near < 1 else no_density(log_scale)
    if a == 1 or b == 1:
        return scaled((b - 1) * log1p(-x) if a == 1 else (a - 1) * log(x), a * b, 1.0, log_scale)
    exponent, factor = beta_term(x, 1 - x, a, b)
    return scaled(exponent, factor, x * (1 - x), log_scale)


@kernel
def beta_cdf(x: float, a: float, b: float, lower_tail: bool, log_p: bool) -> float:
    if a < 0 or b < 0:
        return nan
    if x < 0 or x >= 1:
        return certain(x >= 1, lower_tail, log_p)
    if a + b == 0:
        return from_tail(0.5, True, log_p)
    if _is_degenerate(a, b):
        return certain(x >= _only_point(a, b), lower_tail, log_p)
    if x == 0:
        return certain(False, lower_tail, log_p)
    return probability(beta_tail(x, 1 - x, a, b), lower_tail, log_p)


@kernel
def beta_quantile(p: float, a: float, b: float, lower_tail: bool, log_p: bool) -> float:
    if a < 0 or b < 0:
        return nan
    if not is_inside(p, log_p):
        return end_quantile(p, 0.0, 1.0, lower_tail, log_p)
    target, is_lower = smaller_tail(p, lower_tail, log_p)
    if a == b and target == -LOG_2:
        return 0.5
    if a + b == 0:
        return 0.0 if is_lower == lower_tail else 1.0
    if _is_degenerate(a, b):
        return _only_point(a, b)
    return shares(beta_odds(target, is_lower, a, b))[0]


@kernel
def _plan(a: float, b: float) -> tuple[float, float, float]:
    small = min(a, b)
    return a, b, 1 / small if small <= 1 else sqrt((a + b - 2) / (2 * small * max(a, b) - (a + b)))


@kernel
def beta_draw(state: Doubles, plan: tuple[float, float, float]) -> float:
    a, b, spread = plan
    if not (a >= 0 and b >= 0):
        return nan
    if a + b == 0:
        return 0.0 if unif_rand(state) < 0.5 else 1.0
    if _is_degenerate(a, b):
        return _only_point(a, b)
    small, large = min(a, b), max(a, b)
    if small <= 1:
        w = _algorithm_bc(state, small, large, spread)
        return (small if a == small else w) / (small + w)
    w = _algorithm_bb(state, small, large, spread)
    return (w if a == small else large) / (large + w)


@kernel
def _algorithm_bb(state: Doubles, small: float, large: float, spread: float) -> float:
    total = small + large
    while True:
        u = unif_rand(state)
        z = u * u * unif_rand(state)
        v = spread * log(u / (1 - u))
        w = min(small * exp(v), _LARGEST)
        r = (small + 1 / spread) * v - _LOG_4
        s = small + r - w
        if s + 2.609438 >= 5 * z:
            return w
        t = log(z)
        if s > t or not r + total * log(total / (large + w)) < t:
            return w


@kernel
def _algorithm_bc(state: Doubles, small: float, large: float, spread: float) -> float:
    total, delta = small + large, 1 + large - small
    k1 = delta * (0.0138889 + 0.0416667 * small) / (large * spread - 0.777778)
    k2 = 0.25 + (0.5 + 0.25 / delta) * small
    while True:
        u = unif_rand(state)
        second = unif_rand(state)
        z = u * (u * second)
        if 0.25 * second + z - u * second >= k1 if u < 0.5 else z >= k2:
            continue
        v = spread * log(u / (1 - u))
        w = min(large * exp(v), _LARGEST)
        if u >= 0.5 and z <= 0.25:
            return w
        if total * (log(total / (small + w)) + v) - _LOG_4 >= log(z):
            return w


_density = vectorised(beta_density)
_cdf = vectorised(beta_cdf, cost=3e-5)
_quantile = vectorised(beta_quantile, cost=1e-4)
_sample = sampler("rbeta", beta_draw, prepare=_plan)


@public("close")
def dbeta(
    x: VectorLike, shape1: VectorLike, shape2: VectorLike, ncp: VectorLike = None, log: bool = False
) -> Value:
    """The density of the beta distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _density(True, log, x, shape1, shape2)
    from rtwin.distributions import noncentral_beta

    return noncentral_beta.density(True, log, x, shape1, shape2, ncp)


@public("close")
def pbeta(
    q: VectorLike,
    shape1: VectorLike,
    shape2: VectorLike,
    ncp: VectorLike = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The distribution function of the beta distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _cdf(lower_tail, log_p, q, shape1, shape2)
    from rtwin.distributions import noncentral_beta

    return noncentral_beta.cdf(lower_tail, log_p, q, shape1, shape2, ncp)


@public("close")
def qbeta(
    p: VectorLike,
    shape1: VectorLike,
    shape2: VectorLike,
    ncp: VectorLike = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the beta distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _quantile(lower_tail, log_p, p, shape1, shape2)
    from rtwin.distributions import noncentral_beta

    return noncentral_beta.quantile(lower_tail, log_p, p, shape1, shape2, ncp)


@public("bits")
def rbeta(n: VectorLike, shape1: VectorLike, shape2: VectorLike, ncp: VectorLike = None) -> Value:
    """``n`` draws from the beta distribution, noncentral if ``ncp`` is given."""
    if ncp is None:
        return _sample(n, shape1, shape2)
    from rtwin.distributions import noncentral_beta

    return noncentral_beta.sample(n, shape1, shape2, ncp)
