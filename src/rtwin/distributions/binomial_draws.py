"""Draws from the binomial distribution.

Kachitvichyanukul and Schmeiser (1988), Binomial random variate generation, CACM 31, 216-222.
"""

from math import inf, nan
from typing import TypeAlias

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.primitives import floor, log, power, sqrt, trunc
from rtwin.random.stream import unif_rand

# size, prob, the chance of no rarer outcome, and BTPE's mode, p1, c, two rates, p2, p3 and p4.
BinomialPlan: TypeAlias = tuple[float, ...]

_INVERSION_BELOW = 30
_LAST_SEARCHED = 110


@kernel
def binomial_plan(size: float, prob: float) -> BinomialPlan:
    p = min(prob, 1 - prob)
    q = 1 - p
    if size * p < _INVERSION_BELOW:
        return (
            size,
            prob,
            q if size == 1 else power(q, size),
            0.0,
            0.0,
            0.0,
            0.0,
            0.0,
            0.0,
            0.0,
            0.0,
        )
    peak = size * p + p
    mode = trunc(peak)
    p1 = trunc(2.195 * sqrt(size * p * q) - 4.6 * q) + 0.5
    left, right = mode + 0.5 - p1, mode + 0.5 + p1
    c = 0.134 + 20.5 / (15.3 + mode)
    a, b = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    left_rate, right_rate = a * (1 + 0.5 * a), b * (1 + 0.5 * b)
    p2 = p1 * (1 + c + c)
    p3 = p2 + c / left_rate
    return size, prob, 0.0, mode, p1, c, left_rate, right_rate, p2, p3, p3 + c / right_rate


@kernel
def _is_valid(size: float, prob: float) -> bool:
    return 0 <= size < inf and size == floor(size) and 0 <= prob <= 1


@kernel
def binomial_draw(state: Doubles, plan: BinomialPlan) -> float:
    """For a size below 2^31 - 1."""
    size, prob = plan[0], plan[1]
    if not _is_valid(size, prob):
        return nan
    if size == 0 or prob == 0 or prob == 1:
        return size * prob
    p = min(prob, 1 - prob)
    while size * p < _INVERSION_BELOW:
        count = binomial_inverse(unif_rand(state), plan)
        if count == count:
            return count
    count = _btpe(state, size, p, plan)
    return size - count if prob > 0.5 else count


@kernel
def binomial_inverse(u: float, plan: BinomialPlan) -> float:
    size, prob, term = plan[0], plan[1], plan[2]
    p = min(prob, 1 - prob)
    if not (_is_valid(size, prob) and 0 < size * p < _INVERSION_BELOW):
        return nan
    count, odds = 0.0, p / (1 - p)
    while u >= term and count <= _LAST_SEARCHED:
        u -= term
        count += 1
        term *= odds * (size + 1) / count - odds
    return nan if u >= term else size - count if prob > 0.5 else count


@kernel
def _btpe(state: Doubles, size: float, p: float, plan: BinomialPlan) -> float:
    mode, p1, c, left_rate, right_rate, p2, p3, p4 = plan[3:]
    middle = mode + 0.5
    while True:
        u = unif_rand(state) * p4
        v = unif_rand(state)
        if u <= p1:
            return trunc(middle - p1 * v + u)
        if u <= p2:
            x = middle - p1 + (u - p1) / c
            v = v * c + 1 - abs(middle - x) / p1
            if not 0 < v <= 1:
                continue
        elif u > p3:
            x = middle + p1 - log(v) / right_rate
            v = v * (u - p3) * right_rate
        else:
            x = middle - p1 + log(v) / left_rate
            v = v * (u - p2) * left_rate
        count = abs(trunc(x))
        if x > -1 and count <= size and _is_accepted(count, v, mode, size, p):
            return count


@kernel
def _is_accepted(count: float, v: float, mode: float, size: float, p: float) -> bool:
    q, k = 1 - p, abs(count - mode)
    variance = size * p * q
    if k <= 20 or k >= variance / 2 - 1:
        odds, ratio = p / q, 1.0
        for i in range(int(min(mode, count)) + 1, int(max(mode, count)) + 1):
            ratio *= odds * (size + 1) / i - odds
        return v <= (ratio if count > mode else 1 / ratio)
    margin = k / variance * ((k * (k / 3 + 0.625) + 0.1666666666666) / variance + 0.5)
    # R squares k in 32 bits. That wraps past 46340, which only sizes above 1e8 or so reach.
    square = (int(k) * int(k) + 2**31) % 2**32 - 2**31
    normal, log_v = -square / (2 * variance), log(v)
    if abs(log_v - normal) > margin:
        return log_v < normal
    x1, f1, z, w = count + 1, mode + 1, size + 1 - mode, size - count + 1
    bound = (mode + 0.5) * log(f1 / x1) + (size - mode + 0.5) * log(z / w)
    bound += (count - mode) * log(w * p / (x1 * q))
    # The paper adds all four corrections, and so does R up to 4.6, though two should be subtracted.
    return log_v <= bound + _correction(f1) + _correction(z) + _correction(x1) + _correction(w)


@kernel
def _correction(x: float) -> float:
    s = x * x
    return (13860 - (462 - (132 - (99 - 140 / s) / s) / s) / s) / x / 166320
