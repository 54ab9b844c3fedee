"""Tests of means: Student (1908) and Welch (1947, 1951)."""

import math
from typing import Unpack

import numpy as np

from rtwin.base.means import average
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.kernels import Entry
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike
from rtwin.distributions.fisher import pf
from rtwin.distributions.student import pt, qt
from rtwin.stats.htests.htest import (
    Htest,
    Interval,
    checked_alternative,
    checked_number,
    checked_probability,
    symmetric_p,
)
from rtwin.stats.htests.samples import (
    FormulaArguments,
    differences,
    formula_call,
    formula_groups,
    one_or_two_samples,
    without_missing,
)
from rtwin.stats.moments import variance

_NEGLIGIBLE = 10 * 2.0**-52


def _mean_and_variance(values: Doubles) -> tuple[float, float]:
    return average(values), variance(values)


_MEAN_AND_VARIANCE = Entry(_mean_and_variance)


def describe(values: Doubles) -> tuple[int, float, float]:
    """The number, mean and variance of the values that are not missing."""
    mean, spread = _MEAN_AND_VARIANCE.run(values)
    if mean != mean:
        values = without_missing(values)
        mean, spread = _MEAN_AND_VARIANCE.run(values)
    return values.size, mean, spread


def _two_sample(x: Doubles, y: Doubles, var_equal: bool) -> tuple[float, float, float, float]:
    """Both means, the standard error of their difference, and its degrees of freedom."""
    m, x_mean, x_variance = describe(x)
    n, y_mean, y_variance = describe(y)
    if min(m, n) < (1 if var_equal else 2):
        raise RError(f"not enough '{'x' if m < (1 if var_equal else 2) else 'y'}' observations")
    if var_equal:
        if m + n < 3:
            raise RError("not enough observations")
        squares = (m > 1 and (m - 1) * x_variance) + (n > 1 and (n - 1) * y_variance)
        return x_mean, y_mean, math.sqrt(squares / (m + n - 2) * (1 / m + 1 / n)), m + n - 2.0
    x_part, y_part = x_variance / m, y_variance / n
    total = x_part + y_part or math.nan
    x_share, y_share = x_part / total, y_part / total
    df = 1 / (x_share * x_share / (m - 1) + y_share * y_share / (n - 1))
    return x_mean, y_mean, math.sqrt(x_part + y_part), df


def ratio_of(numerator: float, denominator: float) -> float:
    """Division as in R, where a denominator of 0 gives an infinity or NaN."""
    return numerator / denominator if denominator else numerator * math.inf


@public("close")
def t_test(
    x: VectorLike = None,
    y: VectorLike = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    data_name: str | None = None,
    **model: Unpack[FormulaArguments],
) -> Htest:
    """The t test of one sample, of pairs, or of two samples: Welch's, unless ``var_equal``.

    It also takes a formula, as in ``t_test("extra ~ group", data=sleep)``.
    """
    xs, ys, name, paired, groups = one_or_two_samples(x, y, paired, model)
    alternative = checked_alternative(alternative)
    mu, level = checked_number(mu, "mu"), checked_probability(conf_level)
    if ys is None or paired:
        n, effect, spread = describe(xs if ys is None else differences(xs, ys))
        if n < 2:
            raise RError("not enough 'x' observations")
        error, df, scale = math.sqrt(spread / n), n - 1.0, abs(effect)
        method, subject = ("Paired", "mean difference") if paired else ("One Sample", "mean")
        estimate = {subject if paired else "mean of x": effect}
    else:
        x_mean, y_mean, error, df = _two_sample(xs, ys, var_equal)
        effect, scale = x_mean - y_mean, max(abs(x_mean), abs(y_mean))
        method, subject = " Two Sample" if var_equal else "Welch Two Sample", "difference in means"
        estimate = {"mean of x": x_mean, "mean of y": y_mean}
        if groups:
            subject += f" between group {groups[0]} and group {groups[1]}"
            estimate = {f"mean in group {groups[0]}": x_mean, f"mean in group {groups[1]}": y_mean}
    if error < _NEGLIGIBLE * scale:
        raise RError("data are essentially constant")
    t = ratio_of(effect - mu, error)

    def interval() -> Interval:
        reach = qt(1 - (1 - level) / 2 if alternative == "two.sided" else level, df)
        lower = -math.inf if alternative == "less" else t - reach
        upper = math.inf if alternative == "greater" else t + reach
        return Interval(mu + lower * error, mu + upper * error, level)

    return Htest(
        {
            "statistic": {"t": t},
            "parameter": {"df": df},
            "p.value": symmetric_p(alternative, t, pt, df),
            "conf.int": interval,
            "estimate": estimate,
            "null.value": {subject: mu},
            "stderr": error,
            "alternative": alternative,
            "method": method + " t-test",
            "data.name": data_name or name,
        }
    )


@public("close")
def oneway_test(
    formula: str,
    data: object = None,
    subset: object = None,
    na_action: object = None,
    var_equal: bool = False,
    *,
    env: dict[str, object] | None = None,
    data_name: str | None = None,
) -> Htest:
    """Test whether groups have equal means: by Welch's method, unless ``var_equal``."""
    from rtwin.stats.formulas.deparse import deparse

    given = FormulaArguments(data=data, subset=subset, na_action=na_action, env=env or {})
    call = formula_call(formula, None, given)
    assert call is not None
    groups = formula_groups(*call)
    k = len(groups.samples)
    if k < 2:
        raise RError("not enough groups")
    sizes, means, variances = np.array([describe(sample) for sample in groups.samples]).T
    if sizes.min() < 2:
        raise RError("not enough observations")
    with np.errstate(all="ignore"):
        weights = sizes if var_equal else sizes / variances
        shares = weights / weights.sum()
        between = weights.dot((means - shares.dot(means)) ** 2) / (k - 1)
        if var_equal:
            df = sizes.sum() - k
            f = between / (variances.dot(sizes - 1) / df)
        else:
            imbalance = ((1 - shares) ** 2 / (sizes - 1)).sum() / (k * k - 1)
            f, df = between / (1 + 2 * (k - 2) * imbalance), 1 / (3 * imbalance)
    note = "" if var_equal else " (not assuming equal variances)"
    return Htest(
        {
            "statistic": {"F": f},
            "parameter": {"num df": k - 1, "denom df": df},
            "p.value": pf(f, k - 1, df, lower_tail=False),
            "method": f"One-way analysis of means{note}",
            "data.name": data_name or f"{groups.response_name} and {deparse(call[0].rhs)}",
        }
    )
