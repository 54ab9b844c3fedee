"""Coincidences. Beyond pairs, by the approximation of Diaconis and Mosteller (1989, JASA 84)."""

import bisect
import math

import numpy as np

from rtwin.core.conditions import RError
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.levels import public
from rtwin.core.primitives import narrow, widen

_SINGLE_TYPES = (int, float, np.integer, np.floating)


def _pairs(most: float, classes: float, enough: float) -> tuple[float, float]:
    """Add up to ``most`` people, until the chance of a pair is ``enough``: their count, and it."""
    people, all_differ, chance = 0.0, widen(1.0), 0.0
    while people + 1 <= most and chance < enough:
        all_differ *= (classes - people) / classes
        chance = 1 - narrow(all_differ)
        people += 1
    return people, chance


_PAIRS = DirectEntry(_pairs, "ddd", cost=1e-6)


def _check(*numbers: float) -> None:
    for number in numbers:
        if not isinstance(number, _SINGLE_TYPES) or number != number:
            raise RError(f"each argument must be one number that is not NA, but one is {number!r}")


@public("close")
def pbirthday(n: float, classes: float = 365, coincident: float = 2) -> float:
    """The probability that at least ``coincident`` of ``n`` people share a birthday."""
    _check(n, classes, coincident)
    k = coincident
    if k < 2:
        return 1.0
    if k == 2:
        if not 0 <= n < math.inf:
            raise RError(f"'n' must be a number of people, but is {n}")
        # With a fractional count of classes no factor is 0, so the product goes on past 1.
        enough = math.inf if classes % 1 else 1.0
        return float(_PAIRS.for_size(int(n))(n, classes, enough)[1])
    if k > n:
        return 0.0
    if n > classes * (k - 1):
        return 1.0
    size = n * math.exp(-n / (classes * k)) / (1 - n / (classes * (k + 1))) ** (1 / k)
    return -math.expm1(
        -math.exp(k * math.log(size) - (k - 1) * math.log(classes) - math.lgamma(k + 1))
    )


@public("bits")
def qbirthday(prob: float = 0.5, classes: float = 365, coincident: float = 2) -> float:
    """The fewest people for whom `pbirthday` is at least ``prob``."""
    _check(prob, classes, coincident)
    if not 0 < prob < 1:
        return classes * (coincident - 1) + 1.0 if prob >= 1 else 1.0
    certain = int(classes * (coincident - 1)) + 1
    if coincident == 2:
        return float(_PAIRS.for_size(math.isqrt(certain))(certain, classes, prob)[0])
    most = 2
    while most < certain and pbirthday(most, classes, coincident) < prob:
        most *= 2
    sizes = range(1, min(most, certain))
    return 1.0 + bisect.bisect_left(sizes, prob, key=lambda n: pbirthday(n, classes, coincident))
