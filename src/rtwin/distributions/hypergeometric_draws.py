"""Draws from the hypergeometric distribution.

Kachitvichyanukul and Schmeiser (1985), Computer generation of hypergeometric random variates,
Journal of Statistical Computation and Simulation 22, 127-145, algorithms HIN and H2PE.
"""

from math import inf, nan
from typing import TypeAlias

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.primitives import exp, log, rint, sqrt, trunc
from rtwin.distributions.saddle_point import log_gamma
from rtwin.distributions.tails import LOG_SQRT_2PI
from rtwin.random.stream import unif_rand

# The three parameters; the smaller and larger colour and the smaller of drawn and left; the mode;
# then for HIN the probability of 0, and for H2PE a log weight, a half-width, two rates, p2 and p3.
UrnPlan: TypeAlias = tuple[float, ...]

_INVERSION_BELOW = 10


@kernel
def _log_factorial(x: float) -> float:
    if x <= 7:
        return log_gamma(x + 1)
    return LOG_SQRT_2PI + (x + 0.5) * log(x) - x + (1 / 12 - 1 / 360 / (x * x)) / x


@kernel
def _less_log_weight(total: float, count: float, few: float, many: float, k: float) -> float:
    """Subtract the log of the probability's denominator. In large urns the order shows in draws."""
    total = total - _log_factorial(trunc(count)) - _log_factorial(trunc(few - count))
    return total - _log_factorial(trunc(k - count)) - _log_factorial(trunc(many - k + count))


@kernel
def urn_plan(white: float, black: float, drawn: float) -> UrnPlan:
    white, black, drawn = rint(white), rint(black), rint(drawn)
    total = white + black
    few, many, k = min(white, black), max(white, black), min(drawn, total - drawn)
    mode = trunc((k + 1) * (few + 1) / (total + 2))
    urn = (white, black, drawn, few, many, k, mode)
    if not (few > 0 and k > 0 and total < inf):
        return urn + (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)  # noqa: RUF005
    if mode < _INVERSION_BELOW:
        start = _log_factorial(many) + _log_factorial(total - k)
        start = start - _log_factorial(many - k) - _log_factorial(total)
        return urn + (exp(start), 0.0, 0.0, 0.0, 0.0, 0.0)  # noqa: RUF005
    half = trunc(1.5 * sqrt((total - k) * k * few * many / (total - 1) / total / total)) + 0.5
    left, right = mode + 0.5 - half, mode + 0.5 + half
    peak = -_less_log_weight(0.0, mode, few, many, k)
    left_rate = -log(left * (many - k + left) / (few - left + 1) / (k - left + 1))
    right_rate = -log((few - right + 1) * (k - right + 1) / right / (many - k + right))
    p2 = 2 * half + exp(_less_log_weight(peak, left, few, many, k)) / left_rate
    p3 = p2 + exp(_less_log_weight(peak, right - 1, few, many, k)) / right_rate
    return urn + (peak, half, left_rate, right_rate, p2, p3)  # noqa: RUF005


@kernel
def is_urn(white: float, black: float, drawn: float) -> bool:
    return white >= 0 and black >= 0 and 0 <= drawn <= white + black < inf


@kernel
def urn_draw(state: Doubles, plan: UrnPlan) -> float:
    """For parameters below 2^31 - 1."""
    white, black, drawn, few, _, k, mode = plan[:7]
    if not is_urn(white, black, drawn):
        return nan
    if few == 0 or k == 0:
        return _white_drawn(0.0, white, black, drawn)
    while mode < _INVERSION_BELOW:
        count = urn_inverse(unif_rand(state), plan)
        if count == count:
            return count
    return _white_drawn(_h2pe(state, plan), white, black, drawn)


@kernel
def _white_drawn(count: float, white: float, black: float, drawn: float) -> float:
    """From the count of the rarer colour in the smaller part."""
    if 2 * drawn >= white + black:
        return drawn - black + count if white > black else white - count
    return drawn - count if white > black else count


@kernel
def urn_inverse(u: float, plan: UrnPlan) -> float:
    white, black, drawn, few, many, k, mode, term = plan[:8]
    if not (is_urn(white, black, drawn) and mode < _INVERSION_BELOW):
        return nan
    count = 0.0
    while u > term > 0:
        u -= term
        term *= (few - count) * (k - count) / ((count + 1) * (many - k + count + 1))
        count += 1
    return _white_drawn(count, white, black, drawn) if term > 0 else nan


@kernel
def _h2pe(state: Doubles, plan: UrnPlan) -> float:
    few, many, k, mode, peak, half, left_rate, right_rate, p2, p3 = plan[3:]
    while True:
        u = unif_rand(state) * p3
        v = unif_rand(state)
        if u < 2 * half:
            x = mode + 0.5 - half + u
        elif u <= p2:
            x = mode + 0.5 - half + log(v) / left_rate
            v = v * (u - 2 * half) * left_rate
        else:
            x = mode + 0.5 + half - log(v) / right_rate
            v = v * (u - p2) * right_rate
        count = abs(trunc(x))
        if x <= -1 or count > min(few, k):
            continue
        if mode < 100 or count <= 50:
            if v <= _ratio_to_mode(count, mode, few, many, k):
                return count
        elif log(v) <= _less_log_weight(peak, count, few, many, k):
            return count


@kernel
def _ratio_to_mode(count: float, mode: float, few: float, many: float, k: float) -> float:
    ratio = 1.0
    for i in range(int(min(mode, count)) + 1, int(max(mode, count)) + 1):
        ratio *= (few - i + 1) * (k - i + 1) / ((many - k + i) * i)
    return ratio if count > mode else 1 / ratio
