"""The Shapiro-Wilk test: Royston (1995), remark AS R94, Applied Statistics 44, 547-551."""

import functools
import math

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_doubles
from rtwin.distributions.normal import pnorm, qnorm
from rtwin.stats.htests.htest import Htest
from rtwin.stats.quantiles import sorted_numbers

# Corrections to the largest and the second largest weight, as polynomials in 1 / sqrt(n).
_END_CORRECTIONS = (
    (0.0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
    (0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)


def _polynomial(x: float, *coefficients: float) -> float:
    return functools.reduce(lambda total, c: total * x + c, reversed(coefficients))


def _sum(terms: Doubles) -> float:
    """In order, as published: 1 - W magnifies the rounding of these sums."""
    return float(terms.cumsum()[-1])


@functools.lru_cache(maxsize=64)
def _weights(n: int) -> Doubles:
    """The weights of the order statistics, whose squares sum to 1."""
    scores = -as_doubles(qnorm((np.arange(1, n // 2 + 1) - 0.375) / (n + 0.25)))
    total = 2 * _sum(scores * scores)
    weights = scores / math.sqrt(total) if n > 3 else np.array([math.sqrt(0.5)])
    if n > 3:
        ends, left = 2 if n > 5 else 1, 1.0
        for i, correction in enumerate(_END_CORRECTIONS[:ends]):
            weights[i] += _polynomial(1 / math.sqrt(n), *correction)
            total, left = total - 2 * (scores[i] * scores[i]), left - 2 * (weights[i] * weights[i])
        weights[ends:] = scores[ends:] / math.sqrt(total / left)
    return np.concatenate((-weights, np.zeros(n % 2), weights[::-1]))


def _p_value(shortfall: float, n: int) -> float:
    """The p-value of W = 1 - shortfall."""
    if n == 3:
        return max(6 / math.pi * (math.asin(math.sqrt(1 - shortfall)) - math.pi / 3), 0.0)
    y = math.log(shortfall) if shortfall else -math.inf
    if n <= 11:
        bound = _polynomial(n, -2.273, 0.459)
        if y >= bound:
            return 1e-99
        y = -math.log(bound - y)
        mean = _polynomial(n, 0.544, -0.39978, 0.025054, -6.714e-4)
        log_sd = _polynomial(n, 1.3822, -0.77857, 0.062767, -0.0020322)
    else:
        mean = _polynomial(math.log(n), -1.5861, -0.31082, -0.083751, 0.0038915)
        log_sd = _polynomial(math.log(n), -0.4803, -0.082676, 0.0030302)
    return float(pnorm(y, mean, math.exp(log_sd), lower_tail=False))


@public("close")
def shapiro_test(x: VectorLike, *, data_name: str = "x") -> Htest:
    """The Shapiro-Wilk test of normality, for 3 to 5000 values."""
    ordered, _ = sorted_numbers(x)
    n = ordered.size
    if not 3 <= n <= 5000:
        raise RError("sample size must be between 3 and 5000")
    extent = float(ordered[-1]) - float(ordered[0])
    if not 0 < extent < math.inf:
        raise RError("'x' must be finite" if extent else "all 'x' values are identical")
    ordered /= extent
    ordered -= _sum(ordered) / n
    weights = _weights(n) - _sum(_weights(n)) / n
    squares, products = _sum(weights * weights) * _sum(ordered * ordered), _sum(weights * ordered)
    shortfall = max((math.sqrt(squares) - products) * (math.sqrt(squares) + products) / squares, 0)
    return Htest(
        {
            "statistic": {"W": 1 - shortfall},
            "p.value": _p_value(shortfall, n),
            "method": "Shapiro-Wilk normality test",
            "data.name": data_name,
        }
    )
