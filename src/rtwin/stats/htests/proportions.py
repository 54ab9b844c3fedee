"""Tests of proportions. Intervals: Clopper and Pearson (1934); Wilson (1927); Newcombe (1998)."""

import bisect
import math

import numpy as np

from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.number_text import double_as_string
from rtwin.core.vectors import VectorLike, as_array, as_doubles
from rtwin.distributions.beta import qbeta
from rtwin.distributions.binomial import dbinom, pbinom
from rtwin.distributions.chi_squared import pchisq
from rtwin.distributions.normal import pnorm, qnorm
from rtwin.stats.htests.chi_squared import POOR_APPROXIMATION
from rtwin.stats.htests.htest import (
    Htest,
    Interval,
    checked_alternative,
    checked_number,
    checked_probability,
    confidence_limits,
    symmetric_p,
)

# Outcomes whose probabilities differ by less than this factor count as equally likely.
AS_LIKELY = 1 + 1e-7


def _shown(values: list[float], name: str) -> str:
    """A single number as itself, and a vector by the name of its argument."""
    return double_as_string(values[0]) if len(values) == 1 else name


def _is_count(value: float) -> bool:
    return 0 <= value < math.inf and abs(value - round(value)) <= 1e-7


def _two_sided_binomial(x: int, n: int, p: float) -> float:
    """The probability of all outcomes that are no more likely than ``x``."""
    if p in (0, 1):
        return x == n * p  # a logical value, as in R
    if x == n * p:
        return 1.0
    limit = dbinom(x, n, p) * AS_LIKELY
    far_side = range(math.ceil(n * p), n + 1) if x < n * p else range(math.floor(n * p), -1, -1)
    likelier = bisect.bisect_left(far_side, True, key=lambda k: dbinom(k, n, p) <= limit)
    as_rare = len(far_side) - likelier
    low, high = (x, n - as_rare) if x < n * p else (as_rare - 1, x - 1)
    return float(pbinom(low, n, p) + pbinom(high, n, p, lower_tail=False))


@public("close")
def binom_test(
    x: VectorLike,
    n: float | None = None,
    p: float = 0.5,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    *,
    data_name: str | None = None,
) -> Htest:
    """The exact test of a probability, from ``x`` successes in ``n`` trials.

    ``x`` may instead hold the numbers of successes and of failures.
    """
    counts = as_doubles(x, "'x' must be nonnegative and integer").tolist()
    if not all(map(_is_count, counts)):
        raise RError("'x' must be nonnegative and integer")
    if len(counts) not in (1, 2):
        raise RError("incorrect length of 'x'")
    total = sum(counts) if len(counts) == 2 else checked_number(n, "n")
    if not _is_count(total) or round(total) < max(1, round(counts[0])):
        raise RError("'n' must be a positive integer >= 'x'")
    k, trials, p = round(counts[0]), round(total), checked_probability(p, "p")
    alternative, level = checked_alternative(alternative), checked_probability(conf_level)
    if alternative == "two.sided":
        p_value = _two_sided_binomial(k, trials, p)
    else:
        p_value = pbinom(k - (alternative == "greater"), trials, p, alternative == "less")

    def lower(tail: float) -> float:
        return float(qbeta(tail, k, trials - k + 1) if k else 0)

    def upper(tail: float) -> float:
        return float(qbeta(1 - tail, k + 1, trials - k) if k < trials else 1)

    name = f"{_shown(counts, 'x')} and {_shown([total], 'n')}" if len(counts) == 1 else "x"
    return Htest(
        {
            "statistic": {"number of successes": k},
            "parameter": {"number of trials": trials},
            "p.value": p_value,
            "conf.int": lambda: confidence_limits(alternative, level, lower, upper, 0, 1),
            "estimate": {"probability of success": k / trials},
            "null.value": {"probability of success": p},
            "alternative": alternative,
            "method": "Exact binomial test",
            "data.name": data_name or name,
        }
    )


def _successes_and_trials(x: VectorLike, n: VectorLike) -> tuple[list[float], list[float], str]:
    values = as_array(x)
    if values.ndim == 2 or getattr(values, "r_class", None) == "table":
        if values.shape[-1] != 2 or values.ndim > 2:
            is_matrix = values.ndim == 2
            raise RError(
                "'x' must have 2 columns" if is_matrix else "table 'x' should have 2 entries"
            )
        table = as_doubles(values).reshape(2, -1)
        return table[0].tolist(), (table[0] + table[1]).tolist(), "x"
    successes, trials = as_doubles(values).tolist(), as_doubles(n).tolist()
    if len(successes) != len(trials):
        raise RError("'x' and 'n' must have the same length")
    return successes, trials, f"{_shown(successes, 'x')} out of {_shown(trials, 'n')}"


def _checked_groups(
    successes: list[float], trials: list[float], null: list[float] | None
) -> dict[int, tuple[float, float]]:
    """The successes and trials of each complete group, by its number."""
    pairs = enumerate(zip(successes, trials, strict=True), 1)
    groups = {number: (x, n) for number, (x, n) in pairs if x == x and n == n}
    if not groups:
        raise RError("not enough data")
    for x, n in groups.values():
        if not 0 < n < math.inf:
            raise RError("elements of 'n' must be positive and finite")
        if x < 0:
            raise RError("elements of 'x' must be nonnegative")
        if x > n:
            raise RError("elements of 'x' must not be greater than those of 'n'")
    if null is not None and len(null) != len(trials):
        raise RError("'p' must have the same length as 'x' and 'n'")
    if null is not None and not all(0 < null[number - 1] < 1 for number in groups):
        raise RError("elements of 'p' must be in (0,1)")
    return groups


def _score_limit(x: float, n: float, z: float) -> float:
    """Wilson's limit: the upper one for a positive ``z``, and the lower for a negative."""
    share, pull = x / n, z * z / (2 * n)
    reach = z * math.sqrt(share * (1 - share) / n + pull / (2 * n))
    return (share + pull + reach) / (1 + 2 * pull)


def _interval(
    groups: list[tuple[float, float]], correction: float, alternative: str, level: float
) -> Interval:
    z = qnorm((1 + level) / 2 if alternative == "two.sided" else level)
    if len(groups) == 1:
        ((x, n),), least = groups, 0
        low = 0 if x <= correction else _score_limit(x - correction, n, -z)
        high = 1 if x + correction >= n else _score_limit(x + correction, n, z)
    else:
        ((x, n), (y, m)), least = groups, -1
        error = math.sqrt(x / n * (1 - x / n) / n + y / m * (1 - y / m) / m)
        reach = z * error + correction * (1 / n + 1 / m)
        low, high = x / n - y / m - reach, x / n - y / m + reach
    return confidence_limits(
        alternative, level, lambda _: max(low, least), lambda _: min(high, 1), least, 1
    )


def _proportions_statistic(
    groups: list[tuple[float, float]], null: list[float] | None, correction: float
) -> float:
    pooled = sum(x for x, _ in groups) / sum(n for _, n in groups)
    cells = [
        cell
        for (x, n), p in zip(groups, null or [pooled] * len(groups), strict=True)
        for cell in ((x, n * p), (n - x, n * (1 - p)))
    ]
    if min(expected for _, expected in cells) < 5:
        warn(POOR_APPROXIMATION)
    return math.fsum((abs(seen - e) - correction) ** 2 / (e or math.nan) for seen, e in cells)


@public("close")
def prop_test(
    x: VectorLike,
    n: VectorLike = None,
    p: VectorLike = None,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    correct: bool = True,
    *,
    data_name: str | None = None,
) -> Htest:
    """Test whether the proportions ``x / n`` are equal, or are ``p``, by the chi-squared test.

    ``x`` may instead be a table whose two columns count successes and failures.
    """
    successes, trials, name = _successes_and_trials(x, n)
    null = as_doubles(p).tolist() if p is not None else [0.5] if len(trials) == 1 else None
    numbered = _checked_groups(successes, trials, null)
    alternative, level = checked_alternative(alternative), checked_probability(conf_level)
    groups, k = list(numbered.values()), len(numbered)
    name = data_name or name
    if null is not None and "null probab" not in name:
        name += f", null probabilit{'y' if k == 1 else 'ies'} {_shown(null, 'p')}"
    null = [null[number - 1] for number in numbered] if null else [0.5] if k == 1 else None
    shares = [x / n for x, n in groups]
    correction, gap = 0.5 if correct and k <= 2 else 0.0, None
    if null and k == 1:
        gap = groups[0][0] - groups[0][1] * null[0]
    elif k == 2 and not null:
        gap = (shares[0] - shares[1]) / (1 / groups[0][1] + 1 / groups[1][1])
    correction = correction if gap is None else min(correction, abs(gap))
    statistic = _proportions_statistic(groups, null, correction)
    df = np.int64(k) if null else k - 1.0
    if gap is None or alternative == "two.sided":
        alternative, p_value = "two.sided", pchisq(statistic, df, lower_tail=False)
    else:
        p_value = symmetric_p(alternative, math.copysign(math.sqrt(statistic), gap), pnorm)
    names = ["p"] if k == 1 else [f"prop {number}" for number in numbered]
    kind = (
        "proportions test"
        if k == 1
        else f"test for {'given' if null else 'equality of'} proportions"
    )
    return Htest(
        {
            "statistic": {"X-squared": statistic},
            "parameter": {"df": df},
            "p.value": p_value,
            "estimate": dict(zip(names, shares, strict=True)),
            "null.value": null and dict(zip(names, null, strict=True)),
            "conf.int": None if gap is None else _interval(groups, correction, alternative, level),
            "alternative": alternative,
            "method": f"{k}-sample {kind} with{'' if correction else 'out'} continuity correction",
            "data.name": name,
        }
    )
