"""Tests of association between paired samples.

Kendall (1970), Rank Correlation Methods, chapter 4; Best and Roberts (1975), algorithm AS 89.
"""

import functools
import math
from typing import Any, Unpack

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import VectorLike, as_doubles
from rtwin.distributions.gamma_function import gamma
from rtwin.distributions.normal import pnorm, qnorm
from rtwin.distributions.student import pt
from rtwin.stats.htests.htest import (
    Htest,
    Interval,
    checked_alternative,
    checked_probability,
    confidence_limits,
    symmetric_p,
)
from rtwin.stats.htests.means import ratio_of
from rtwin.stats.htests.samples import (
    FormulaArguments,
    complete_pairs,
    formula_call,
    formula_columns,
    ranks_and_ties,
)
from rtwin.stats.moments import cor

# For each method: its title, and the names of the estimate and of the true value.
_METHODS = {
    "pearson": ("Pearson's product-moment correlation", "cor", "correlation"),
    "kendall": ("Kendall's rank correlation tau", "tau", "tau"),
    "spearman": ("Spearman's rank correlation rho", "rho", "rho"),
}
_TIES = "Cannot compute exact p-value with ties"
_LARGEST_FACTORIAL = 170

# The estimate, the statistic under its name, and the p-value.
_Test = tuple[float, dict[str, float], float]


def _t_of(r: float, n: int) -> float:
    return ratio_of(math.sqrt(n - 2) * r, math.sqrt(max(1 - r * r, 0.0)))


def _fisher_interval(r: float, n: int, alternative: str, level: float) -> Interval:
    centre = math.copysign(math.inf, r) if abs(r) == 1 else math.atanh(r)

    def limit(tail: float, side: int) -> float:
        return math.tanh(centre - side * qnorm(tail) / math.sqrt(n - 3))

    return confidence_limits(
        alternative, level, lambda p: limit(p, -1), lambda p: limit(p, 1), -1, 1
    )


@functools.cache
def _kendall_cdf(n: int) -> Doubles:
    """The distribution of the number of concordant pairs, from counts of permutations."""
    counts = np.ones(1)
    for size in range(2, n + 1):
        grown = np.zeros(counts.size + size - 1)
        for shift in range(size):
            grown[shift : shift + counts.size] += counts
        counts = grown
    cdf: Doubles = np.minimum(counts.cumsum() / gamma(n + 1), 1.0)
    return cdf


def _kendall_z(tau: float, n: int, t: Doubles, u: Doubles, continuity: bool) -> float:
    """The standard score of Kendall's S, given the sizes of the ties in each sample."""
    pairs = n * (n - 1)
    t_pairs, u_pairs = t * (t - 1), u * (u - 1)
    score = tau * math.sqrt((pairs - t_pairs.sum()) / 2 * (pairs - u_pairs.sum()) / 2)
    variance = (pairs * (2 * n + 5) - t_pairs.dot(2 * t + 5) - u_pairs.dot(2 * u + 5)) / 18
    variance += t_pairs.sum() * u_pairs.sum() / (2 * pairs)
    variance += t_pairs.dot(t - 2) * u_pairs.dot(u - 2) / (9 * pairs * (n - 2) or math.nan)
    if continuity and score:
        score -= math.copysign(1, score)
    return score / math.sqrt(variance)


def _kendall(
    x: Doubles, y: Doubles, alternative: str, exact: bool | None, continuity: bool
) -> _Test:
    tau, n = cor(x, y, method="kendall"), x.size
    if tau != tau:
        return NA, {"T": NA}, NA
    x_ties, y_ties = ranks_and_ties(x)[1], ranks_and_ties(y)[1]
    exact = n < 50 if exact is None else exact
    if not exact or x_ties.size or y_ties.size:
        if exact:
            warn(_TIES)
        z = _kendall_z(tau, n, x_ties, y_ties, continuity)
        return tau, {"z": z}, symmetric_p(alternative, z, pnorm)
    if n > _LARGEST_FACTORIAL:
        raise RError(f"Kendall's exact p-value needs at most {_LARGEST_FACTORIAL} pairs")
    concordant, cdf = round((tau + 1) * n * (n - 1) / 4), _kendall_cdf(n)
    is_two_sided = alternative == "two.sided"
    lower = concordant <= n * (n - 1) / 4 if is_two_sided else alternative == "less"
    p = float(cdf[concordant] if lower else 1 - cdf[concordant - 1] if concordant else 1)
    return tau, {"T": concordant}, min(2 * p, 1.0) if is_two_sided else p


@functools.cache
def _spearman_counts(n: int) -> Doubles:
    """How many permutations give each sum of squared differences in rank."""
    by_ranks_used = np.zeros((2**n, (n**3 - n) // 3 + 1))
    by_ranks_used[0, 0] = 1
    for used, counts in enumerate(by_ranks_used):
        for rank in (rank for rank in range(n) if not used >> rank & 1):
            square = (rank - used.bit_count()) ** 2
            by_ranks_used[used | 1 << rank, square:] += counts[: counts.size - square]
    return np.array(by_ranks_used[-1])


def _spearman_tail(s: int, n: int, lower: bool) -> float:
    """The probability of a statistic below ``s``, or else of one that is at least ``s``."""
    if not 0 < s <= (n**3 - n) / 3:
        return float(lower == (s > 0))
    if n <= 9:
        counts = _spearman_counts(n)
        return float((counts[:s] if lower else counts[s:]).sum() / math.factorial(n))
    b = 1 / n
    x = (6 * (s - 1) * b / (n * n - 1) - 1) * math.sqrt(n - 1)
    y = x * x
    series = 0.0072 - 0.0831 * b + y * b * (0.0131 - 4.6e-4 * y)
    series = -0.0758 + b * (0.1033 + 0.3932 * b) - y * b * (0.0879 + 0.0151 * b - y * series)
    edgeworth = x * b * (0.2274 + b * (0.2531 + 0.1745 * b) + y * series) * math.exp(-y / 2)
    p: float = pnorm(x, lower_tail=lower) + (-edgeworth if lower else edgeworth)
    return min(max(p, 0.0), 1.0)


def _spearman(
    x: Doubles, y: Doubles, alternative: str, exact: bool | None, continuity: bool
) -> _Test:
    (x_ranks, x_ties), (y_ranks, y_ties), n = ranks_and_ties(x), ranks_and_ties(y), x.size
    rho = cor(x_ranks, y_ranks)
    if rho != rho:
        return NA, {"S": NA}, NA
    exact = exact is None or exact
    if exact and (x_ties.size or y_ties.size):
        warn(_TIES)
        exact = False
    s, middle = (n**3 - n) * (1 - rho) / 6, (n**3 - n) / 6
    is_two_sided = alternative == "two.sided"
    lower = s <= middle if is_two_sided else alternative == "greater"
    if exact and n <= 1290:
        p = _spearman_tail(round(s) + 2 * lower, n, lower)
    else:
        p = pt(_t_of(1 - s / (middle + continuity), n), n - 2, lower_tail=not lower)
    return rho, {"S": s}, min(2 * p, 1.0) if is_two_sided else p


@public("close")
def cor_test(
    x: VectorLike = None,
    y: VectorLike = None,
    alternative: str = "two.sided",
    method: str = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    continuity: bool = False,
    *,
    data_name: str | None = None,
    **model: Unpack[FormulaArguments],
) -> Htest:
    """Test for correlation, by the ``method`` "pearson", "kendall" or "spearman".

    It also takes a formula, as in ``cor_test("~ mpg + wt", data=mtcars)``.
    """
    name = "x and y"
    if (call := formula_call(x, y, model)) is not None:
        x, y, name, *_ = formula_columns(*call)
    alternative, method = (
        checked_alternative(alternative),
        match_arg(method, tuple(_METHODS), "method"),
    )
    xs, ys = (
        as_doubles(x, "'x' must be a numeric vector"),
        as_doubles(y, "'y' must be a numeric vector"),
    )
    if xs.size != ys.size:
        raise RError("'x' and 'y' must have the same length")
    xs, ys = complete_pairs(xs, ys)
    n, level = xs.size, checked_probability(conf_level)
    if n < (3 if method == "pearson" else 2):
        raise RError("not enough finite observations")
    if method == "pearson":
        r = cor(xs, ys)
        t = _t_of(r, n) if r == r else r
        statistic, p_value = {"t": t}, symmetric_p(alternative, t, pt, n - 2)
    else:
        by_ranks = _kendall if method == "kendall" else _spearman
        r, statistic, p_value = by_ranks(xs, ys, alternative, exact, continuity)
    title, estimate_name, true_name = _METHODS[method]
    fields: dict[str, Any] = {
        "statistic": statistic,
        "parameter": {"df": np.int64(n - 2)} if method == "pearson" else None,
        "p.value": p_value,
        "estimate": {estimate_name: r},
        "null.value": {true_name: 0},
        "alternative": alternative,
        "method": title,
        "data.name": data_name or name,
    }
    if method == "pearson" and n > 3:
        fields["conf.int"] = lambda: _fisher_interval(r, n, alternative, level)
    return Htest(fields)
