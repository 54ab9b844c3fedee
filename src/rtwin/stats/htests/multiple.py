"""Many comparisons at once.

Holm (1979); Hochberg (1988); Hommel (1988), as in Wright (1992), Biometrics 48, 1005-1013;
Benjamini and Hochberg (1995); Benjamini and Yekutieli (2001).
"""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles, dimnames_of, labelled, named, names_of, string_array
from rtwin.core.conditions import RError, match_arg
from rtwin.core.kernels import Entry
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.options import OPTIONS
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, coerce, result
from rtwin.distributions.student import pt
from rtwin.printing.coefficients import p_value_texts
from rtwin.stats.htests.htest import checked_alternative, symmetric_p
from rtwin.stats.htests.means import describe, ratio_of, t_test
from rtwin.stats.htests.samples import split_by
from rtwin.stats.htests.wilcoxon import wilcox_test

ADJUSTMENTS = ("holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none")


def _hommel(p: Doubles, adjusted: Doubles) -> None:
    """Raise each ordered p-value to the largest Simes p-value of a set that holds it."""
    n = p.size
    for m in range(n, 1, -1):
        simes = math.inf
        for k in range(2, m + 1):
            simes = min(simes, m * p[n - m + k - 1] / k)
        for i in range(n):
            adjusted[i] = max(adjusted[i], min(m * p[min(i, n - m)], simes))


_HOMMEL = Entry(_hommel)


def _adjusted_in_order(p: Doubles, method: str, n: float) -> Doubles:
    if method == "hommel":
        padded = np.concatenate((p, np.ones(int(n) - p.size)))
        adjusted = padded.copy()
        _HOMMEL.for_size(padded.size**2)(padded, adjusted)
        return adjusted[: p.size]
    ranks = np.arange(1.0, p.size + 1)
    if method == "holm":
        return np.maximum.accumulate((n + 1 - ranks) * p)
    dependence = float((1 / np.arange(1.0, n + 1)).sum()) if method == "BY" else 1.0
    scaled = (n + 1 - ranks if method == "hochberg" else dependence * n / ranks) * p
    return np.minimum.accumulate(scaled[::-1])[::-1]


@public("close")
def p_adjust(p: VectorLike, method: str = "holm", n: float | None = None) -> Value:
    """Adjust p-values for ``n`` comparisons; missing ones stay missing and do not count.

    The methods are "holm", "hochberg", "hommel", "bonferroni", "BH" (or "fdr"), "BY" and "none".
    """
    method, given = match_arg(method, ADJUSTMENTS, "method"), as_array(p)
    values = as_doubles(coerce(given, "double")).copy()
    count = int(np.count_nonzero(values == values))
    n = count if n is None else n
    if not n >= count:
        raise RError("'n' must be at least the number of p-values")
    if n > 1 and method == "bonferroni":
        values = np.minimum(n * values, 1.0)
    elif n > 1 and method != "none":
        order = values.argsort()[:count]
        values[order] = np.minimum(_adjusted_in_order(values[order], method, n), 1.0)
    return result(named(values, names_of(given)))


@dataclasses.dataclass(repr=False, eq=False)
class PairwiseTests(RResult):
    """``p_value`` is the lower triangle of a matrix, with a row and a column for the levels."""

    r_class = ("pairwise.htest",)
    field_names = ("method", "data.name", "p.value", "p.adjust.method")

    method: str
    data_name: str
    p_value: Array
    p_adjust_method: str

    def console_lines(self, digits: int | None = None, **_: Any) -> list[str]:
        digits = max(1, OPTIONS["digits"] - 5) if digits is None else digits
        texts = p_value_texts(np.ravel(self.p_value).tolist(), digits, na_form="-")
        cells = labelled(string_array(texts).reshape(self.p_value.shape), dimnames_of(self.p_value))
        lines = ["", f"\tPairwise comparisons using {self.method} ", ""]
        lines += [f"data:  {self.data_name} ", "", *console_lines(cells, quote=False)]
        return [*lines, "", f"P value adjustment method: {self.p_adjust_method} "]


def triangle(groups: dict[str, Any], compare: Callable[[Any, Any], float], method: str) -> Array:
    levels, items = list(groups), list(groups.values())
    if len(levels) < 2:
        raise RError("'g' must have at least 2 levels")
    size = len(levels) - 1
    raw = [
        compare(items[i + 1], items[j]) if j <= i else NA for j in range(size) for i in range(size)
    ]
    table = np.reshape(p_adjust(raw, method), (size, size), order="F")
    return labelled(table, (levels[1:], levels[:-1]))


@public("close")
def pairwise_t_test(
    x: VectorLike,
    g: VectorLike,
    p_adjust_method: str = "holm",
    pool_sd: bool | None = None,
    paired: bool = False,
    alternative: str = "two.sided",
    *,
    data_name: str = "x and g",
    **named: Any,
) -> PairwiseTests:
    """A t test for each pair of the groups ``g``, with p-values adjusted by `p_adjust`.

    Unless ``paired``, one standard deviation is pooled from all groups; with ``pool_sd=False``
    each pair goes to `t_test`, with the further arguments.
    """
    adjustment = match_arg(p_adjust_method, ADJUSTMENTS, "p_adjust_method")
    groups, alternative = split_by(x, g), checked_alternative(alternative)
    if paired and pool_sd:
        raise RError("pooling of SD is incompatible with paired tests")
    if paired or not (pool_sd is None or pool_sd):

        def separate(a: Doubles, b: Doubles) -> float:
            return t_test(a, b, alternative, paired=paired, **named).p_value

        method = "paired t tests" if paired else "t tests with non-pooled SD"
        return PairwiseTests(method, data_name, triangle(groups, separate, adjustment), adjustment)
    if named.keys() - {"var_equal", "conf_level"}:
        raise RError(f"'{min(named)}' has no use with a pooled SD; give pool_sd=False")
    described = {level: describe(sample) for level, sample in groups.items()}
    df = sum(n - 1 for n, _, _ in described.values())
    pooled = ratio_of(sum((n - 1) * spread for n, _, spread in described.values()), df)

    def together(a: tuple[int, float, float], b: tuple[int, float, float]) -> float:
        error = math.sqrt(pooled * (ratio_of(1, a[0]) + ratio_of(1, b[0])))
        return symmetric_p(alternative, ratio_of(a[1] - b[1], error), pt, df)

    table = triangle(described, together, adjustment)
    return PairwiseTests("t tests with pooled SD", data_name, table, adjustment)


@public("close")
def pairwise_wilcox_test(
    x: VectorLike,
    g: VectorLike,
    p_adjust_method: str = "holm",
    paired: bool = False,
    *,
    data_name: str = "x and g",
    **named: Any,
) -> PairwiseTests:
    """`wilcox_test`, with the further arguments, for each pair of the groups ``g``."""
    adjustment, methods = match_arg(p_adjust_method, ADJUSTMENTS, "p_adjust_method"), []

    def compare(a: Doubles, b: Doubles) -> float:
        test = wilcox_test(a, b, paired=paired, **named)
        methods.append(test.method)
        return test.p_value

    table = triangle(split_by(x, g), compare, adjustment)
    return PairwiseTests(methods[0], data_name, table, adjustment)
