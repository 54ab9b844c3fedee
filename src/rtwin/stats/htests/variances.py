"""Tests of equal variances: the F test, and Bartlett (1937), Proc. R. Soc. A 160, 268-282."""

import math
from typing import Any, Unpack

import numpy as np

from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.results import RResult
from rtwin.core.vectors import VectorLike
from rtwin.distributions.chi_squared import pchisq
from rtwin.distributions.fisher import pf, qf
from rtwin.stats.htests.htest import (
    Htest,
    checked_alternative,
    checked_number,
    checked_probability,
    confidence_limits,
    tail_p,
)
from rtwin.stats.htests.means import describe, ratio_of
from rtwin.stats.htests.samples import FormulaArguments, one_or_two_samples, several_samples


def _degrees_and_variance(sample: Any, name: str) -> tuple[int, float]:
    if isinstance(sample, RResult):
        residuals = np.asarray(sample["residuals"])
        return int(sample["df.residual"]), float(residuals.dot(residuals) / sample["df.residual"])
    size, _, spread = (0, 0, 0) if sample is None else describe(sample[np.isfinite(sample)])
    if size < 2:
        raise RError(f"not enough '{name}' observations")
    return size - 1, spread


@public("close")
def var_test(
    x: VectorLike = None,
    y: VectorLike = None,
    ratio: float = 1,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    *,
    data_name: str | None = None,
    **model: Unpack[FormulaArguments],
) -> Htest:
    """The F test for the ratio of the variances of two samples, two linear models or ``y ~ g``."""
    name = "x and y"
    if not (isinstance(x, RResult) and isinstance(y, RResult)):
        x, y, name, *_ = one_or_two_samples(x, y, False, model)
    alternative, level = checked_alternative(alternative), checked_probability(conf_level)
    if not 0 < (ratio := checked_number(ratio, "ratio")) < math.inf:
        raise RError("'ratio' must be a single positive number")
    (m, x_variance), (n, y_variance) = _degrees_and_variance(x, "x"), _degrees_and_variance(y, "y")
    estimate = ratio_of(x_variance, y_variance)
    below = pf(estimate / ratio, m, n)

    def limit(tail: float) -> float:
        return ratio_of(estimate, qf(tail, m, n))

    return Htest(
        {
            "statistic": {"F": estimate / ratio},
            "parameter": {"num df": np.int64(m), "denom df": np.int64(n)},
            "p.value": tail_p(alternative, below, 1 - below),
            "conf.int": lambda: confidence_limits(
                alternative, level, lambda tail: limit(1 - tail), limit, least=0
            ),
            "estimate": {"ratio of variances": estimate},
            "null.value": {"ratio of variances": ratio},
            "alternative": alternative,
            "method": "F test to compare two variances",
            "data.name": data_name or name,
        }
    )


@public("close")
def bartlett_test(
    x: VectorLike = None,
    g: VectorLike = None,
    *,
    data_name: str | None = None,
    **model: Unpack[FormulaArguments],
) -> Htest:
    """Bartlett's test of equal variances in the groups ``g``, a list of samples, or ``y ~ g``."""
    samples, name = several_samples(x, g, model)
    sizes, _, variances = np.array([describe(sample) for sample in samples]).T
    if sizes.min() < 2:
        raise RError("there must be at least 2 observations in each group")
    degrees, df = sizes - 1, len(samples) - 1
    total = degrees.sum()
    with np.errstate(all="ignore"):
        excess = degrees.dot(np.log(degrees.dot(variances) / total / variances))
    statistic = excess / (1 + ((1 / degrees).sum() - 1 / total) / (3 * df))
    return Htest(
        {
            "statistic": {"Bartlett's K-squared": statistic},
            "parameter": {"df": df},
            "p.value": pchisq(statistic, df, lower_tail=False),
            "data.name": data_name or name,
            "method": "Bartlett test of homogeneity of variances",
        }
    )
