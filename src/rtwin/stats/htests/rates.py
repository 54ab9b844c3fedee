"""Tests of Poisson rates, and of proportions in several groups."""

import math
from typing import Any

import numpy as np

from rtwin.core.arrays import dimnames_of, names_of
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.number_text import double_as_string
from rtwin.core.vectors import VectorLike, as_array, as_doubles, recycled
from rtwin.distributions.gamma import qgamma
from rtwin.distributions.poisson import dpois, ppois, qpois
from rtwin.stats.htests.htest import (
    Htest,
    Interval,
    checked_alternative,
    checked_number,
    checked_probability,
    confidence_limits,
)
from rtwin.stats.htests.multiple import ADJUSTMENTS, PairwiseTests, triangle
from rtwin.stats.htests.proportions import binom_test, prop_test
from rtwin.stats.htests.ranks import chi_squared_result

_TIE = 1 + 1e-7


def _two_sided_poisson(x: float, mean: float) -> float:
    """The probability of all counts that are no likelier than ``x``."""
    if x == mean or not mean:
        return float(x == mean)
    limit = dpois(x, mean) * _TIE
    if x > mean:
        rare = np.count_nonzero(dpois(np.arange(math.floor(mean) + 1.0), mean) <= limit)
        return float(ppois(rare - 1, mean) + ppois(x - 1, mean, lower_tail=False))
    last = qpois(max(limit, 1e-300), mean, lower_tail=False) + 1
    likely = np.count_nonzero(dpois(np.arange(math.ceil(mean), last + 1), mean) > limit)
    return float(ppois(x, mean) + ppois(math.ceil(mean) + likely - 1, mean, lower_tail=False))


def _one_rate(x: float, time: float, rate: float, alternative: str, level: float) -> dict[str, Any]:
    if alternative == "two.sided":
        p = _two_sided_poisson(x, rate * time)
    else:
        is_less = alternative == "less"
        p = ppois(x if is_less else x - 1, rate * time, lower_tail=is_less)
    limits = confidence_limits(
        alternative,
        level,
        lambda tail: qgamma(tail, x) / time,
        lambda tail: qgamma(1 - tail, x + 1) / time,
        least=0,
    )
    return {
        "statistic": {"number of events": x},
        "parameter": {"time base": time},
        "p.value": p,
        "conf.int": limits,
        "estimate": {"event rate": x / time},
        "null.value": {"event rate": rate},
        "alternative": alternative,
        "method": "Exact Poisson test",
    }


def _two_rates(x: Any, times: Any, ratio: float, alternative: str, level: float) -> dict[str, Any]:
    share = ratio * times[0] / (ratio * times[0] + times[1])
    test = binom_test(x, p=share, alternative=alternative, conf_level=level)
    shares = np.asarray(test.conf_int)
    with np.errstate(all="ignore"):
        low, high = shares / (1 - shares) * times[1] / times[0]
        estimate = (x[0] / times[0]) / (x[1] / times[1])
    return {
        "statistic": {"count1": x[0]},
        # R weights the other time here, so this is the expectation only for a ratio of 1.
        "parameter": {"expected count1": x.sum() * ratio * times[0] / (times @ (1, ratio))},
        "p.value": test.p_value,
        "conf.int": Interval(low, high, level),
        "estimate": {"rate ratio": estimate},
        "null.value": {"rate ratio": ratio},
        "alternative": alternative,
        "method": "Comparison of Poisson rates",
    }


@public("close")
def poisson_test(
    x: VectorLike,
    T: VectorLike = 1,
    r: float = 1,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    *,
    data_name: str = "x time base: T",
) -> Htest:
    """The exact test that ``x`` events in time ``T`` have rate ``r``, or two counts that ratio."""
    counts, times, rate = as_doubles(x), as_doubles(T), checked_number(r, "r")
    if len(counts) not in (1, 2) or len(times) not in (1, len(counts)):
        raise RError("'x' must hold one or two counts, and 'T' as many times")
    if not (np.isfinite(counts) & (counts >= 0) & (counts == np.rint(counts))).all():
        raise RError("'x' must be finite, nonnegative, and integer")
    if not ((times > 0).all() and rate >= 0):
        raise RError("'T' must be positive, and 'r' not negative")
    settings = rate, checked_alternative(alternative), checked_probability(conf_level)
    if len(counts) == 1:
        fields = _one_rate(counts.item(), times.item(), *settings)
    else:
        fields = _two_rates(counts, recycled(times, 2), *settings)
    return Htest({**fields, "data.name": data_name})


@public("close")
def prop_trend_test(
    x: VectorLike, n: VectorLike, score: VectorLike = None, *, data_name: str = "x out of n"
) -> Htest:
    """The test of Cochran (1954) and Armitage (1955) for a linear trend in proportions."""
    events, trials = as_doubles(x), as_doubles(n)
    scores = np.arange(1.0, len(events) + 1) if score is None else as_doubles(score)
    if not len(events) == len(trials) == len(scores):
        raise RError("'x', 'n' and 'score' must have the same length")
    with np.errstate(all="ignore"):
        share, gaps = events.sum() / trials.sum(), scores - trials @ scores / trials.sum()
        statistic = float((events @ gaps) ** 2 / (share * (1 - share) * (trials @ gaps**2)))
    name = f"{data_name} ,\n using scores: {' '.join(map(double_as_string, scores.tolist()))}"
    method = "Chi-squared Test for Trend in Proportions"
    return chi_squared_result("X-squared", statistic, 1, method, name)


@public("close")
def pairwise_prop_test(
    x: VectorLike,
    n: VectorLike = None,
    p_adjust_method: str = "holm",
    *,
    data_name: str = "x out of n",
    **options: Any,
) -> PairwiseTests:
    """`prop_test` for each two groups, with adjusted p-values. ``x`` may have two columns."""
    method, values = match_arg(p_adjust_method, ADJUSTMENTS, "p.adjust.method"), as_array(x)
    if values.ndim == 2 and values.shape[1] == 2:
        events, failures = np.asarray(values, float).T
        trials, labels = events + failures, dimnames_of(values)[0]
    else:
        events, trials, labels = as_doubles(values), as_doubles(n), names_of(values)
    if len(events) != len(trials) or len(events) < 2:
        raise RError("'x' and 'n' must have the same length, of at least 2")
    names = map(str, range(1, len(events) + 1) if labels is None else labels)
    groups = dict(zip(names, zip(events.tolist(), trials.tolist(), strict=True), strict=True))
    p = triangle(
        groups, lambda a, b: prop_test((a[0], b[0]), (a[1], b[1]), **options).p_value, method
    )
    return PairwiseTests("Pairwise comparison of proportions", data_name, p, method)
