"""Bandwidths for Gaussian kernel density estimates.

Silverman (1986), Density Estimation, equation 3.31; Scott (1992), Multivariate Density
Estimation, chapter 6; Sheather and Jones (1991), JRSS B 53, 683-690.
"""

import math
from collections.abc import Callable

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_count, as_doubles
from rtwin.stats.moments import sd
from rtwin.stats.numerics.brent import local_minimum, root_of
from rtwin.stats.quantiles import IQR

_ROOT_PI = math.sqrt(math.pi)
_MOST_BINS = 100_000


def _sample(x: VectorLike) -> Doubles:
    values = as_doubles(x, "invalid 'x'")
    if values.size < 2:
        raise RError("need at least 2 data points")
    return values


@public("close")
def bw_nrd0(x: VectorLike) -> float:
    """Silverman's rule of thumb, the default bandwidth of `density`."""
    values = _sample(x)
    spread, quartile_spread = sd(values), IQR(values) / 1.34
    if spread != spread:
        raise RError("'x' must be finite")
    scale = min(spread, quartile_spread) or spread or abs(values[0]) or 1
    return float(0.9 * scale * values.size**-0.2)


@public("close")
def bw_nrd(x: VectorLike) -> float:
    """Scott's rule of thumb, with the factor 1.06."""
    values = _sample(x)
    return float(1.06 * min(sd(values), IQR(values) / 1.34) * values.size**-0.2)


class _Pairs:
    """How many pairs of the sample lie each whole number of bins apart."""

    def __init__(self, values: Doubles, nb: int) -> None:
        if not 0 < as_count(nb, "nb") <= _MOST_BINS:
            raise RError(f"invalid 'nb': it must be from 1 to {_MOST_BINS}")
        width = float(values.max() - values.min()) * 1.01 / int(nb)
        if not 0 < width * width < math.inf:
            raise RError("the data must be finite and not all equal to select this bandwidth")
        bins = np.trunc(values / width)
        places = (bins - bins.min()).astype(np.int64)
        if values.size < nb / 5:
            pairs = np.bincount(np.abs(np.subtract.outer(places, places)).ravel()) / 2
            pairs[0] -= values.size / 2
        else:
            counts = np.bincount(places).astype(float)
            pairs = np.correlate(counts, counts, "full")[counts.size - 1 :]
            pairs[0] = (pairs[0] - values.size) / 2
        self.n = values.size
        self._counts = pairs[pairs > 0]
        self._squares = (np.flatnonzero(pairs) * width) ** 2

    def total(self, h: float, term: Callable[[Doubles], Doubles]) -> float:
        """The sum over pairs of a function of their squared distance in bandwidths."""
        near = self._squares.searchsorted(1000 * h * h)
        return float(term(self._squares[:near] / (h * h)).dot(self._counts[:near]))

    def _functional(self, h: float, order: int, hermite: Callable[[Doubles], Doubles]) -> float:
        pairs = 2 * self.total(h, lambda d: np.exp(d * -0.5) * hermite(d))
        total = pairs + self.n * (3 if order == 4 else -15)
        return total / (self.n * (self.n - 1) * h ** (order + 1)) / math.sqrt(2 * math.pi)

    def second_roughness(self, h: float) -> float:
        """An estimate of the integral of the density's squared second derivative."""
        return self._functional(h, 4, lambda d: (d - 6) * d + 3)

    def third_roughness(self, h: float) -> float:
        """The same for the third derivative."""
        return -self._functional(h, 6, lambda d: ((d - 15) * d + 45) * d - 15)


@public("close")
def bw_SJ(
    x: VectorLike,
    nb: int = 1000,
    lower: float | None = None,
    upper: float | None = None,
    method: str = "ste",
    tol: float | None = None,
) -> float:
    """Sheather and Jones's bandwidth: "ste" solves their equation, "dpi" plugs in directly."""
    values = _sample(x)
    pairs, n = _Pairs(values, nb), values.size
    scale = min(sd(values), IQR(values) / 1.349)
    third = pairs.third_roughness(1.23 * scale * n ** (-1 / 9)) if scale else 0
    if not 0 < third < math.inf:
        raise RError("sample is too sparse to find TD")

    def optimal(pilot: float) -> float:
        return math.pow(1 / (2 * _ROOT_PI * n) / pairs.second_roughness(pilot), 0.2)

    if match_arg(method, ("ste", "dpi"), "method") == "dpi":
        return optimal((2.394 / (n * third)) ** (1 / 7))
    ratio = 1.357 * (pairs.second_roughness(1.24 * scale * n ** (-1 / 7)) / third) ** (1 / 7)

    def excess(h: float) -> float:
        return optimal(ratio * h ** (5 / 7)) - h

    largest, attempts = 1.144 * scale * n**-0.2, 100 if lower is None or upper is None else 1
    low, high = lower or 0.1 * largest, upper or largest
    for attempt in range(attempts):
        if excess(low) * excess(high) <= 0:
            return root_of(excess, low, high, tol or 0.1 * low)
        low, high = (low / 1.2, high) if attempt % 2 else (low, high * 1.2)
    raise RError("no solution in the specified range of bandwidths")


def _cross_validated(
    values: Doubles,
    score: Callable[[float], float],
    lower: float | None,
    upper: float | None,
    tol: float | None,
) -> float:
    largest = 1.144 * sd(values) * values.size**-0.2
    low, high = lower or 0.1 * largest, upper or largest
    tol = tol or 0.1 * low
    best = local_minimum(score, low, high, tol)
    if not low + tol <= best <= high - tol:
        warn("minimum occurred at one end of the range")
    return best


@public("close")
def bw_ucv(
    x: VectorLike,
    nb: int = 1000,
    lower: float | None = None,
    upper: float | None = None,
    tol: float | None = None,
) -> float:
    """The bandwidth by unbiased cross-validation."""
    values = _sample(x)
    pairs, n = _Pairs(values, nb), values.size

    def score(h: float) -> float:
        total = pairs.total(h, lambda d: np.exp(d * -0.25) - math.sqrt(8) * np.exp(d * -0.5))
        return (0.5 + total / n) / (n * h * _ROOT_PI)

    return _cross_validated(values, score, lower, upper, tol)


@public("close")
def bw_bcv(
    x: VectorLike,
    nb: int = 1000,
    lower: float | None = None,
    upper: float | None = None,
    tol: float | None = None,
) -> float:
    """The bandwidth by biased cross-validation."""
    values = _sample(x)
    pairs, n = _Pairs(values, nb), values.size

    def score(h: float) -> float:
        total = pairs.total(h, lambda d: np.exp(d * -0.25) * ((d - 12) * d + 12))
        return (1 + total / (32 * n)) / (2 * n * h * _ROOT_PI)

    return _cross_validated(values, score, lower, upper, tol)
