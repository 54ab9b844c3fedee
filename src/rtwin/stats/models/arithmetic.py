"""Sums and quotients as R's arithmetic gives them, for plain arrays and floats."""

import math

import numpy as np

from rtwin.core.arrays import Doubles


def total(values: Doubles) -> float:
    """A sum in long double, as R's is."""
    return float(np.add.reduce(values, dtype=np.longdouble))


def ratio(numerator: float, denominator: float) -> float:
    """A quotient that is infinite or NaN where Python would raise."""
    if denominator:
        return numerator / denominator
    return numerator * math.inf if numerator else math.nan
