"""Kolmogorov-Smirnov tests.

Exact p-values: Marsaglia, Tsang and Wang (2003), J. Statistical Software 8(18); Birnbaum and
Tingey (1951), Ann. Math. Statist. 22, 592-596; Schröer and Trenkler (1995), CSDA 20, 185-202.
"""

import math
from typing import Any

import numpy as np

import rtwin
from rtwin.core.arrays import Array, Doubles
from rtwin.core.conditions import RError, warn
from rtwin.core.kernels import Entry
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_doubles
from rtwin.stats.htests.htest import Htest, checked_alternative
from rtwin.stats.htests.samples import (
    FormulaArguments,
    formula_call,
    one_or_two_samples,
    without_missing,
)
from rtwin.stats.htests.tables import checked_replicates, log_factorials, simulated_p

_NAMES = {"two.sided": "D", "greater": "D^+", "less": "D^-"}
_LARGEST_MATRIX = 2000
_SERIES_TOLERANCE = 1e-6


class KsTest(Htest):
    """The result of `ks_test`."""

    r_class = ("ks.test", "htest")


def _asymptotic_p(d: float, n: float, two_sided: bool) -> float:
    x = math.sqrt(n) * d
    if not two_sided or x <= 0:
        return math.exp(-2 * n * d * d)
    if x < 1:
        return 1 - math.exp(-(math.pi**2) / 8 / (x * x)) / x * math.sqrt(2 * math.pi)
    p, term, k = 0.0, 1.0, 0
    while abs(term) > _SERIES_TOLERANCE:
        k += 1
        term = 2 * (-1) ** (k + 1) * math.exp(-2 * k * k * x * x)
        p += term
    return p


def _two_sided_exact_p(d: float, n: int) -> float:
    k = int(n * d) + 1
    m, h = 2 * k - 1, k - n * d
    if m > _LARGEST_MATRIX:
        raise RError("the sample is too large for an exact p-value; use exact=False")
    steps = np.subtract.outer(np.arange(1, m + 1), np.arange(m))
    matrix = (steps >= 0).astype(float)
    powers = h ** np.arange(1.0, m + 1)
    matrix[:, 0] -= powers
    matrix[-1] -= powers[::-1]
    matrix[-1, 0] += max(2 * h - 1, 0) ** m
    matrix *= np.exp(-log_factorials(m))[np.maximum(steps, 0)]
    # The factor n! / n^n is spread over the n powers, so that none overflows.
    scale = math.exp(float(np.log(np.arange(1, n + 1) / n).mean()))
    return 1 - float(np.linalg.matrix_power(matrix * scale, n)[k - 1, k - 1])


def _one_sided_exact_p(d: float, n: int) -> float:
    if d <= 0:
        return 1.0
    j, logs = np.arange(math.floor(n * (1 - d)) + 1), log_factorials(n)
    j = j[1 - d - j / n > 0]
    terms = logs[n] - logs[j] - logs[n - j] + (n - j) * np.log(1 - d - j / n)
    return d * float(np.exp(terms + (j - 1) * np.log(d + j / n)).sum())


def _one_sample(
    x: Doubles, below: Doubles, alternative: str, exact: bool | None
) -> tuple[float, float, str]:
    """The statistic, the p-value and its kind, for ordered values and their probabilities."""
    n = x.size
    if below.size != n or np.isnan(below).any():
        raise RError("'y' must give a probability for each value of 'x'")
    has_ties = bool((x[1:] == x[:-1]).any())
    if has_ties:
        warn("ties should not be present for the one-sample Kolmogorov-Smirnov test")
    gaps = below - np.arange(n) / n
    sides = {"less": float(gaps.max()), "greater": 1 / n - float(gaps.min())}
    d = sides.get(alternative, max(sides.values()))
    if not (n < 100 and not has_ties if exact is None else exact):
        return d, _asymptotic_p(d, n, alternative == "two.sided"), "Asymptotic"
    return d, (_one_sided_exact_p if alternative in sides else _two_sided_exact_p)(d, n), "Exact"


def _crossing_chance(m: int, n: int, limit: int, both: bool, is_step: Array, row: Doubles) -> float:
    """The share of paths to (m, n) on which i n - j m reaches the limit between tied values."""
    for i in range(m + 1):
        for j in range(int(i == 0), n + 1):
            gap = i * n - j * m
            if is_step[i + j - 1] and (gap >= limit or (both and -gap >= limit)):
                row[j] = 1.0
            else:
                row[j] = (i * row[j] + j * row[j - 1]) / (i + j)
    chance: float = row[n]
    return chance


_CROSSING_CHANCE = Entry(_crossing_chance, cost=1e-6)


def _two_samples(
    x: Doubles, y: Doubles, alternative: str, exact: bool | None, replicates: int
) -> tuple[float, float, str]:
    if not y.size:
        raise RError("not enough 'y' data")
    x, y = (y, x) if alternative == "less" else (x, y)
    m, n, both = x.size, y.size, alternative == "two.sided"
    pooled = np.concatenate((x, y))
    order = pooled.argsort()
    is_step = np.append(pooled[order[1:]] != pooled[order[:-1]], True)

    def largest(gaps: Array) -> Any:
        return (np.abs(gaps) if both else gaps).max(axis=-1)

    d = float(largest(np.where(order < m, 1 / m, -1 / n).cumsum(dtype=np.longdouble)[is_step]))
    limit = round(d * m * n)
    if m * n < 10000 if exact is None else exact:
        chance = _CROSSING_CHANCE.for_size(m * n)(m, n, limit, both, is_step, np.zeros(n + 1))
        return d, chance, "Exact"
    if replicates:
        ties = np.diff(np.flatnonzero(is_step), prepend=-1)
        sizes, weights = np.array([(m, n), (n, -m)])
        p = simulated_p(
            ties, sizes, replicates, lambda t: largest((t @ weights).cumsum(axis=1)) >= limit
        )
        return d, p, "Monte-Carlo"
    if not is_step.all():
        warn("p-value will be approximate in the presence of ties")
    return d, _asymptotic_p(d, m * n / (m + n), both), "Asymptotic"


def _distribution_function(y: Any) -> Any:
    function = getattr(rtwin, y, None) if isinstance(y, str) and y.startswith("p") else y
    if not callable(function):
        raise RError("'y' must be numeric or a function or a string naming a valid function")
    return function


@public("close")
def ks_test(
    x: VectorLike = None,
    y: Any = None,
    *args: Any,
    alternative: str = "two.sided",
    exact: bool | None = None,
    simulate_p_value: bool = False,
    B: int = 2000,
    data_name: str | None = None,
    **named: Any,
) -> Htest:
    """The Kolmogorov-Smirnov test of ``x`` against a sample or a distribution function ``y``.

    Further arguments go to that function: ``ks_test(x, "pnorm", mean=1)``. It also takes ``y ~ g``.
    """
    alternative = checked_alternative(alternative)
    model: Any = {k: named.pop(k) for k in FormulaArguments.__annotations__ if k in named}
    is_one_sample = (callable(y) or isinstance(y, str)) and formula_call(x, None, model) is None
    xs, ys, name, _, groups = one_or_two_samples(x, None if is_one_sample else y, False, model)
    xs = without_missing(xs)
    if not xs.size:
        raise RError("not enough 'x' data")
    if ys is None:
        xs.sort()
        below = as_doubles(_distribution_function(y)(xs, *args, **named))
        d, p, kind = _one_sample(xs, below, alternative, exact)
        first, second = "x", "the null hypothesis"
    else:
        if args or named:
            warn("Parameter(s) ignored")
        replicates = checked_replicates(B) if simulate_p_value else 0
        d, p, kind = _two_samples(xs, without_missing(ys), alternative, exact, replicates)
        first, second = (groups[0], f"that of {groups[1]}") if groups else ("x", "that of y")
    place = "above" if alternative == "greater" else "below"
    claim = (
        "two-sided" if alternative == "two.sided" else f"the CDF of {first} lies {place} {second}"
    )
    fields = {
        "statistic": {_NAMES[alternative]: d},
        "p.value": min(max(p, 0.0), 1.0),
        "alternative": claim,
        "method": f"{kind} {'one' if ys is None else 'two'}-sample Kolmogorov-Smirnov test",
        "data.name": data_name or name,
        "exact": kind == "Exact",
    }
    if groups:
        fields |= {"response": name.rpartition(" by ")[0], "groups": np.array(groups, object)}
    return KsTest(fields)
