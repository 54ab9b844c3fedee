"""The distribution of Wilcoxon's signed rank statistic."""

from math import inf, nan

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import floor, rint
from rtwin.core.vectors import MAX_INTEGER, Value, VectorLike
from rtwin.distributions.sampler import sampler
from rtwin.distributions.tabulated import Table, tabulated
from rtwin.random.stream import unif_rand

# The smallest probability, 2^-n, is still a double.
_LARGEST_SAMPLE = 1074


def _table(n: float, _: float) -> Table | None:
    if not 0.5 < n < inf:
        return None
    size = round(n)
    if size > _LARGEST_SAMPLE:
        raise RError(f"the exact signed rank distribution needs n <= {_LARGEST_SAMPLE}, not {size}")
    # The coefficients of (1 + q)(1 + q^2)...(1 + q^n), scaled so that none overflows.
    counts = np.zeros(size * (size + 1) // 2 + 1)
    counts[0] = 2.0**-size
    for rank in range(1, size + 1):
        top = rank * (rank + 1) // 2 + 1
        counts[rank:top] += counts[: top - rank].copy()
    return Table(counts, np.cumsum(counts, dtype=np.longdouble).astype(np.float64))


@kernel
def signed_rank_draw(state: Doubles, n: float) -> float:
    if not 0 <= rint(n) <= MAX_INTEGER:
        return nan
    total = 0.0
    for rank in range(1, int(rint(n)) + 1):
        total += rank * floor(unif_rand(state) + 0.5)
    return total


_density, _cdf, _quantile = tabulated(_table, shift=0.5 + 1e-7)
_sample = sampler("rsignrank", signed_rank_draw, counts=True, cost=5e-5)


@public("close")
def dsignrank(x: VectorLike, n: VectorLike, log: bool = False) -> Value:
    """The probabilities of the signed rank statistic of ``n`` observations."""
    return _density(True, log, x, n)


@public("close")
def psignrank(q: VectorLike, n: VectorLike, lower_tail: bool = True, log_p: bool = False) -> Value:
    """The distribution function of the signed rank statistic of ``n`` observations."""
    return _cdf(lower_tail, log_p, q, n)


@public("close")
def qsignrank(p: VectorLike, n: VectorLike, lower_tail: bool = True, log_p: bool = False) -> Value:
    """The quantiles of the signed rank statistic of ``n`` observations."""
    return _quantile(lower_tail, log_p, p, n)


@public("bits")
def rsignrank(nn: VectorLike, n: VectorLike) -> Value:
    """``nn`` draws from the signed rank statistic of ``n`` observations."""
    return _sample(nn, n)
