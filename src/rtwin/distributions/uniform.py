"""The uniform distribution."""

from math import inf, nan

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import log
from rtwin.core.vectors import REAL_TYPES, Value, VectorLike
from rtwin.distributions.driver import vectorised
from rtwin.distributions.sampler import draw_count, sampler
from rtwin.distributions.tails import certain, from_tail, is_probability, no_density, to_tail
from rtwin.random.mersenne import BLOCK
from rtwin.random.stream import STREAM, unif_rand

_ZERO, _ONE = 0.0, 1.0
_POOL, _CELLS, _POSITION = STREAM.state, STREAM.cells, STREAM.position


@kernel
def uniform_density(x: float, low: float, high: float, log_scale: bool) -> float:
    if high <= low:
        return nan
    if low <= x <= high:
        return -log(high - low) if log_scale else 1 / (high - low)
    return no_density(log_scale)


@kernel
def uniform_cdf(x: float, low: float, high: float, lower_tail: bool, log_p: bool) -> float:
    if not -inf < low <= high < inf:
        return nan
    if x >= high or x <= low:
        return certain(x >= high, lower_tail, log_p)
    return from_tail((x - low if lower_tail else high - x) / (high - low), True, log_p)


@kernel
def uniform_quantile(p: float, low: float, high: float, lower_tail: bool, log_p: bool) -> float:
    if not -inf < low <= high < inf or not is_probability(p, log_p):
        return nan
    return low if low == high else low + to_tail(p, lower_tail, log_p) * (high - low)


@kernel
def uniform_draw(state: Doubles, low: float, high: float) -> float:
    if not -inf < low <= high < inf:
        return nan
    return low if low == high else low + (high - low) * unif_rand(state)


_density = vectorised(uniform_density, cost=1e-6)
_cdf = vectorised(uniform_cdf, cost=1e-6)
_quantile = vectorised(uniform_quantile, cost=1e-6)
_sample = sampler("runif", uniform_draw, cost=2e-6)


@public("bits")
def dunif(x: VectorLike, min: VectorLike = 0, max: VectorLike = 1, log: bool = False) -> Value:
    """The density of the uniform distribution from ``min`` to ``max``."""
    return _density(True, log, x, min, max)


@public("bits")
def punif(
    q: VectorLike,
    min: VectorLike = 0,
    max: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The distribution function of the uniform distribution from ``min`` to ``max``."""
    return _cdf(lower_tail, log_p, q, min, max)


@public("bits")
def qunif(
    p: VectorLike,
    min: VectorLike = 0,
    max: VectorLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """The quantiles of the uniform distribution from ``min`` to ``max``."""
    return _quantile(lower_tail, log_p, p, min, max)


@public("bits")
def runif(n: VectorLike, min: VectorLike = _ZERO, max: VectorLike = _ONE) -> Value:
    """``n`` draws from the uniform distribution from ``min`` to ``max``."""
    is_standard = min is _ZERO and max is _ONE
    if not is_standard:
        if not (type(min) in REAL_TYPES and type(max) in REAL_TYPES and -inf < min < max < inf):
            return _sample(n, min, max)
        min, max = float(min), float(max)
    # Simulations spend their time here: `with` would cost twice as much as this use of the lock,
    # and draws that the pool holds are taken without a call.
    lock = STREAM.lock
    try:
        lock.acquire()
        if STREAM.interceptor is not None:
            return STREAM.interceptor("runif", n, min, max)
        start = _POSITION[0]
        if type(n) is int and 0 < n <= BLOCK - start:
            _POSITION[0] = start + n
            draws = _CELLS[start] if n == 1 else _POOL[start : start + n].copy()
        else:
            count = draw_count(n)
            draws = STREAM.uniform() if count == 1 else STREAM.uniforms(count)
    finally:
        lock.release()
    if not is_standard:
        draws *= max - min
        draws += min
    return draws
