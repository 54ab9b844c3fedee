"""The rank tests of Wilcoxon (1945), Mann and Whitney (1947), and Kruskal and Wallis (1952).

Exact intervals follow Bauer (1972), JASA 67, 687-690.
"""

import dataclasses
import functools
import math
from collections.abc import Callable
from typing import Any, Unpack

import numpy as np

from rtwin.base.rounding import signif
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_doubles
from rtwin.distributions.chi_squared import pchisq
from rtwin.distributions.normal import pnorm, qnorm
from rtwin.distributions.rank_sum import pwilcox, qwilcox
from rtwin.distributions.signed_rank import dsignrank, psignrank, qsignrank
from rtwin.stats.htests.htest import (
    Htest,
    checked_alternative,
    checked_number,
    checked_probability,
    confidence_limits,
    tail_p,
)
from rtwin.stats.htests.means import ratio_of
from rtwin.stats.htests.samples import (
    FormulaArguments,
    differences,
    one_or_two_samples,
    ranks_and_ties,
    several_samples,
    tie_term,
    without_missing,
)
from rtwin.stats.numerics.brent import root_of
from rtwin.stats.quantiles import median

_LARGEST_EXACT_BY_DEFAULT = 49


@dataclasses.dataclass
class _RankSum:
    """A sum of ranks, with its mean and variance under the null hypothesis."""

    value: float
    mean: float
    variance: float
    sizes: tuple[int, ...]
    has_ties: bool

    def z(self, correction: str | None) -> float:
        """Its standard score, corrected for continuity towards an alternative or not at all."""
        gap = self.value - self.mean
        side = {"two.sided": (gap > 0) - (gap < 0), "greater": 1, "less": -1, None: 0}[correction]
        return ratio_of(gap - side / 2, math.sqrt(max(self.variance, 0)))


def _rank_sum(x: Doubles, y: Doubles | None, digits: float, shift: float) -> _RankSum:
    """The signed rank statistic of ``x - shift``, or its rank sum statistic against ``y``."""
    values = x[x != shift] - shift if y is None else np.concatenate((x - shift, y))
    sizes = np.abs(values) if y is None else values
    ranks, ties = ranks_and_ties(sizes if digits == math.inf else as_doubles(signif(sizes, digits)))
    if y is None:
        n = values.size
        variance = n * (n + 1) * (2 * n + 1) / 24 - tie_term(ties) / 48
        return _RankSum(
            float(ranks.dot(values > 0)), n * (n + 1) / 4, variance, (n,), ties.size > 0
        )
    m, n = x.size, y.size
    variance = m * n / 12 * (m + n + 1 - tie_term(ties) / ((m + n) * (m + n - 1)))
    value = float(ranks[:m].sum()) - m * (m + 1) / 2
    return _RankSum(value, m * n / 2, variance, (m, n), ties.size > 0)


@functools.cache
def _signed_rank_sums(n: int) -> list[float]:
    counts = np.ldexp(dsignrank(np.arange(n * (n + 1) // 2 + 1), n), n)
    return [0.0, *(counts * math.exp(-n * math.log(2))).cumsum().tolist()]


def _signed_rank_cdf(q: float, n: int, lower_tail: bool = True) -> float:
    """`psignrank` with R's last bit, which decides whether 15 / 32 prints as 0.4687 or 0.4688."""
    if n > _LARGEST_EXACT_BY_DEFAULT:
        return float(psignrank(q, n, lower_tail))
    most = n * (n + 1) // 2
    is_low = q <= most / 2
    p = _signed_rank_sums(n)[int(q + 1 if is_low else most - q)]
    return p if is_low == lower_tail else 0.5 - p + 0.5


def _exact_p(statistic: _RankSum, alternative: str) -> float:
    cdf: Callable[..., float] = _signed_rank_cdf if len(statistic.sizes) == 1 else pwilcox
    is_two_sided = alternative == "two.sided"
    lower = statistic.value <= statistic.mean if is_two_sided else alternative == "less"
    p = cdf(statistic.value - (not lower), *statistic.sizes, lower_tail=lower)
    return min(2 * p, 1.0) if is_two_sided else p


def _exact_interval(
    x: Doubles, y: Doubles | None, alternative: str, level: float
) -> dict[str, Any]:
    sides, alpha = 2 if alternative == "two.sided" else 1, 1 - level
    if y is None:
        shifts = np.sort(np.add.outer(x, x)[np.tri(x.size, dtype=bool)]) / 2
        depth = int(qsignrank(alpha / sides, x.size)) or 1
        achieved = sides * _signed_rank_cdf(depth - 1, x.size)
    else:
        shifts = np.sort(np.subtract.outer(x, y), axis=None)
        depth = int(qwilcox(alpha / sides, x.size, y.size)) or 1
        achieved = sides * pwilcox(depth - 1, x.size, y.size)
    if achieved - alpha > alpha / 2:
        warn(f"{'requested' if y is None else 'Requested'} conf.level not achievable")
        level = 1 - (signif(achieved, 2) if y is None else achieved)
    interval = confidence_limits(
        alternative, level, lambda _: shifts[depth - 1], lambda _: shifts[-depth]
    )
    return {"conf.int": interval, "estimate": {_estimand(y): median(shifts)}}


def _estimand(y: Doubles | None) -> str:
    return "(pseudo)median" if y is None else "difference in location"


def _reachable_alpha(top: float, bottom: float, alternative: str, alpha: float) -> float:
    """Double ``alpha`` until the signed rank score can reach the quantiles that it needs."""
    while alpha < 1:
        tail = alpha / 2 if alternative == "two.sided" else alpha
        has_lower = alternative == "less" or top >= qnorm(tail, lower_tail=False)
        # R asks for half of alpha at this end even for a one-sided interval.
        if has_lower and (alternative == "greater" or bottom <= qnorm(alpha / 2)):
            return alpha
        alpha *= 2
    return 1.0


def _normal_interval(
    x: Doubles,
    y: Doubles | None,
    correct: bool,
    digits: float,
    tol: float,
    alternative: str,
    level: float,
) -> dict[str, Any]:
    least = float(x.min() - (0 if y is None else y.max())) if x.size else math.nan
    most = float(x.max() - (0 if y is None else y.min())) if x.size else math.nan
    if not least < most:
        what = "zero or tied" if y is None else "tied"
        warn(f"cannot compute confidence interval when all observations are {what}")
        interval = confidence_limits(alternative, 0, lambda _: math.nan, lambda _: math.nan)
        return {"conf.int": interval, "estimate": {"midrange": least}}
    if not math.isfinite(most - least):
        raise RError("a confidence interval needs finite observations")
    at = functools.cache(functools.partial(_rank_sum, x, y, digits))
    correction = alternative if correct else None
    top, bottom = at(least).z(correction), at(most).z(correction)
    alpha = 1 - level
    if y is None and (alpha := _reachable_alpha(top, bottom, alternative, alpha)) > 1 - level:
        warn("requested conf.level not achievable")
        level = 1 - alpha

    def shift_at(z: float) -> float:
        if alpha >= 1:
            return float(median(x))
        if top <= z or bottom >= z:
            return least if top <= z else most
        return root_of(lambda shift: at(shift).z(correction) - z, least, most, tol)

    interval = confidence_limits(
        alternative,
        level,
        lambda p: shift_at(qnorm(p, lower_tail=False)),
        lambda p: shift_at(qnorm(p)),
    )
    estimate = root_of(lambda shift: at(shift).z(None), least, most, tol)
    return {"conf.int": interval, "estimate": {_estimand(y): estimate}}


def _usable(x: Doubles, y: Doubles | None, paired: bool) -> tuple[Doubles, Doubles | None]:
    if y is not None and paired:
        x, y = differences(x, y), None
    x, y = without_missing(x), None if y is None else without_missing(y)
    if not x.size:
        raise RError("not enough (non-missing) 'x' observations")
    if y is not None and not y.size:
        raise RError("not enough 'y' observations")
    return x, y


@public("close")
def wilcox_test(
    x: VectorLike = None,
    y: VectorLike = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    exact: bool | None = None,
    correct: bool = True,
    conf_int: bool = False,
    conf_level: float = 0.95,
    tol_root: float = 1e-4,
    digits_rank: float = math.inf,
    *,
    data_name: str | None = None,
    **model: Unpack[FormulaArguments],
) -> Htest:
    """The signed rank test of one sample or of pairs; the rank sum (Mann-Whitney) test of two.

    The p-value is exact for samples of under 50 without ties. It also takes a formula, ``y ~ g``.
    """
    samples = one_or_two_samples(x, y, paired, model)
    alternative, mu = checked_alternative(alternative), checked_number(mu, "mu")
    xs, ys = _usable(samples.x, samples.y, samples.paired)
    statistic = _rank_sum(xs, ys, digits_rank, mu)
    flaws = ["ties"] * statistic.has_ties + ["zeroes"] * (statistic.sizes[0] < xs.size)
    wants_exact = max(statistic.sizes) <= _LARGEST_EXACT_BY_DEFAULT if exact is None else exact
    method = "Wilcoxon signed rank" if ys is None else "Wilcoxon rank sum"
    interval: Callable[..., dict[str, Any]]
    if wants_exact and not flaws:
        p_value, method = _exact_p(statistic, alternative), f"{method} exact test"
        interval = functools.partial(_exact_interval, xs, ys)
    else:
        z = statistic.z(alternative if correct else None)
        p_value = tail_p(alternative, pnorm(z), pnorm(-z))
        method += " test with continuity correction" if correct else " test"
        xs = xs[xs != mu] - mu + mu if ys is None else xs
        interval = functools.partial(_normal_interval, xs, ys, correct, digits_rank, tol_root)
    if conf_int and not 0 < checked_probability(conf_level) < 1:
        raise RError("'conf.level' must be a single number between 0 and 1")
    estimates = interval(alternative, conf_level) if conf_int else {}
    for flaw in flaws if wants_exact else ():
        warn(f"cannot compute exact p-value with {flaw}")
        if conf_int:
            warn(f"cannot compute exact confidence interval{'s' * (ys is not None)} with {flaw}")
    return Htest(
        {
            "statistic": {"V" if ys is None else "W": statistic.value},
            "parameter": None,
            "p.value": p_value,
            "null.value": {"location" if samples.y is None else "location shift": mu},
            "alternative": alternative,
            "method": method,
            "data.name": data_name or samples.name,
            **estimates,
        }
    )


@public("close")
def kruskal_test(
    x: VectorLike = None,
    g: VectorLike = None,
    *,
    data_name: str | None = None,
    **model: Unpack[FormulaArguments],
) -> Htest:
    """The Kruskal-Wallis rank sum test of the groups ``g``, a list of samples, or ``y ~ g``."""
    samples, name = several_samples(x, g, model)
    ranks, ties = ranks_and_ties(np.concatenate(samples))
    sizes, n = np.array([sample.size for sample in samples]), ranks.size
    sums = np.add.reduceat(ranks, sizes.cumsum() - sizes)
    spread = 12 * math.fsum(sums * sums / sizes) / (n * (n + 1)) - 3 * (n + 1)
    statistic = ratio_of(spread, 1 - tie_term(ties) / (n**3 - n))
    return Htest(
        {
            "statistic": {"Kruskal-Wallis chi-squared": statistic},
            "parameter": {"df": np.int64(len(samples) - 1)},
            "p.value": pchisq(statistic, len(samples) - 1, lower_tail=False),
            "method": "Kruskal-Wallis rank sum test",
            "data.name": data_name or name,
        }
    )
