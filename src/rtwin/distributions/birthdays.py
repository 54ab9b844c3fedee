"""Coincidences. Beyond pairs, by the approximation of Diaconis and Mosteller (1989, JASA 84)."""

import bisect
import math

import numpy as np

from rtwin.core.levels import public


@public("close")
def pbirthday(n: float, classes: float = 365, coincident: float = 2) -> float:
    """The probability that at least ``coincident`` of ``n`` people share a birthday."""
    k = coincident
    if k < 2 or n > classes * (k - 1):
        return 1.0
    if k == 2:
        return float(
            1 - np.prod((classes - np.arange(n)) / classes, dtype=np.longdouble).astype(float)
        )
    if k > n:
        return 0.0
    size = n * math.exp(-n / (classes * k)) / (1 - n / (classes * (k + 1))) ** (1 / k)
    return -math.expm1(
        -math.exp(k * math.log(size) - (k - 1) * math.log(classes) - math.lgamma(k + 1))
    )


@public("bits")
def qbirthday(prob: float = 0.5, classes: float = 365, coincident: float = 2) -> float:
    """The fewest people for whom `pbirthday` is at least ``prob``."""
    certain = int(classes * (coincident - 1)) + 1
    if not 0 < prob < 1:
        return float(certain if prob >= 1 else 1)
    most = 2
    while most < certain and pbirthday(most, classes, coincident) < prob:
        most *= 2
    sizes = range(1, min(most, certain))
    return 1.0 + bisect.bisect_left(sizes, prob, key=lambda n: pbirthday(n, classes, coincident))
