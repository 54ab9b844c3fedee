"""The distribution of the Wilcoxon-Mann-Whitney rank sum statistic.

Harding (1984), An efficient, minimal-storage procedure for calculating the Mann-Whitney U,
generalized U and similar distributions, Applied Statistics 33, 1-6.
"""

import math
from math import inf, nan

import numpy as np

from rtwin.core.arrays import Doubles, Integers
from rtwin.core.conditions import RError
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.vectors import MAX_INTEGER, Value, VectorLike, as_doubles
from rtwin.distributions.driver import element, single_or_full
from rtwin.distributions.sampler import draw_count, finished
from rtwin.distributions.tabulated import Table, tabulated
from rtwin.random.indices import unif_index
from rtwin.random.stream import STREAM

_MOST_WORK = 500**3
_LARGEST_SAMPLES = 10**8


def _table(m: float, n: float) -> Table | None:
    if not (0.5 < m < inf and 0.5 < n < inf):
        return None
    small, large = sorted((round(m), round(n)))
    if max(small, 10) * small * large > _MOST_WORK:
        raise RError(f"samples of {small} and {large} are too large for the exact distribution")
    # The coefficients of a Gaussian binomial. They are found by subtracting, so in whole numbers.
    total, half = math.comb(small + large, small), small * large // 2 + 1
    counts = np.zeros(half + small, np.int64 if total < 2**62 else object)
    counts[0] = 1
    for i in range(1, small + 1):
        top = min(half, i * large + 1)
        if large + i < top:
            counts[large + i : top] -= counts[: top - large - i].copy()
        rows = counts[: -(-top // i) * i].reshape(-1, i)
        counts[:top] = rows.cumsum(axis=0).ravel()[:top]
    whole = np.concatenate([counts[:half], counts[: small * large + 1 - half][::-1]])
    return Table((whole / total).astype(np.float64), (whole.cumsum() / total).astype(np.float64))


@kernel
def _draw(state: Doubles, m: int, n: int, ranks: Integers) -> int:
    left, total = m + n, 0
    for rank in range(left):
        ranks[rank] = rank
    for taken in range(n if m > 0 else 0):
        place = unif_index(state, left)
        total += ranks[place] - taken
        left -= 1
        ranks[place] = ranks[left]
    return total


def _draw_all(state: Doubles, out: Doubles, m: Doubles, n: Doubles, ranks: Integers) -> int:
    troubles = 0
    for i in range(out.size):
        first, second = element(m, i), element(n, i)
        is_valid = 0 <= first < inf and 0 <= second < inf
        out[i] = _draw(state, int(first), int(second), ranks) if is_valid else nan
        troubles += not out[i] <= MAX_INTEGER
    return troubles


_density, _cdf, _quantile = tabulated(_table, shift=1e-7)
_one_draw = DirectEntry(_draw, "DiiI", cost=5e-5)
_draws = DirectEntry(_draw_all, "DDDDI", cost=5e-5)


def _sample(nn: VectorLike, m: VectorLike, n: VectorLike) -> Value:
    with STREAM.lock:
        if STREAM.interceptor is not None:
            return STREAM.interceptor("rwilcox", nn, m, n)
        count = draw_count(nn)
        if count == 1 and type(m) is int and type(n) is int and 0 <= m < 1000 and 0 <= n < 1000:
            return np.int64(_one_draw.run(STREAM.state, m, n, np.empty(m + n, np.int64)))
        out = np.empty(count)
        (first, most_first), (second, most_second) = _sizes(m, count), _sizes(n, count)
        ranks = np.empty(most_first + most_second, np.int64)
        return finished(out, _draws.run(STREAM.state, out, first, second, ranks), True)


def _sizes(value: VectorLike, count: int) -> tuple[Doubles, int]:
    """Sample sizes, rounded and recycled, and the largest of them."""
    sizes = np.rint(as_doubles(value, "invalid arguments"))
    most = sizes[np.isfinite(sizes)].max(initial=0)
    if most > _LARGEST_SAMPLES:
        raise RError(f"a sample of {most:g} is too large: the limit is {_LARGEST_SAMPLES}")
    return single_or_full(sizes, count) if sizes.size else np.array([nan]), int(most)


@public("close")
def dwilcox(x: VectorLike, m: VectorLike, n: VectorLike, log: bool = False) -> Value:
    """The probabilities of the rank sum statistic of samples of sizes ``m`` and ``n``."""
    return _density(True, log, x, m, n)


@public("close")
def pwilcox(
    q: VectorLike, m: VectorLike, n: VectorLike, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """The distribution function of the rank sum statistic of samples of sizes ``m`` and ``n``."""
    return _cdf(lower_tail, log_p, q, m, n)


@public("close")
def qwilcox(
    p: VectorLike, m: VectorLike, n: VectorLike, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """The quantiles of the rank sum statistic of samples of sizes ``m`` and ``n``."""
    return _quantile(lower_tail, log_p, p, m, n)


@public("bits")
def rwilcox(nn: VectorLike, m: VectorLike, n: VectorLike) -> Value:
    """``nn`` draws from the rank sum statistic of samples of sizes ``m`` and ``n``."""
    return _sample(nn, m, n)
