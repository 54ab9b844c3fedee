"""Pearson's and McNemar's chi-squared tests of counts."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles, named, names_of, with_attributes_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import VectorLike, as_array, as_doubles, is_factor
from rtwin.distributions.chi_squared import pchisq
from rtwin.random.sampling import sample_int
from rtwin.stats.htests.htest import Htest, simulated_note
from rtwin.stats.htests.tables import (
    batch_sizes,
    checked_counts,
    checked_replicates,
    cross_table,
    simulated_p,
    two_way_table,
)

POOR_APPROXIMATION = "Chi-squared approximation may be incorrect"
# A simulated statistic that falls short of the observed one by rounding alone ties with it.
_ALMOST_ONE = 1 - 64 * 2.0**-52


def _pearson(counts: Array, expected: Doubles) -> Any:
    """The statistic of a table, or of each of a stack of tables."""
    gaps = counts - expected
    return (gaps * gaps / expected).reshape(-1, expected.size).sum(axis=1)


def _independence(counts: Doubles, correct: bool, replicates: int) -> dict[str, Any]:
    rows, columns = counts.sum(axis=1, keepdims=True), counts.sum(axis=0)
    total = columns.sum()
    expected = rows * columns / total
    method = "Pearson's Chi-squared test"
    if replicates and not expected.all():
        warn("cannot compute simulated p-value with zero marginals")
        replicates = 0
    gaps = np.abs(counts - expected)
    if correct and counts.shape == (2, 2) and not replicates and gaps.min() > 0:
        gaps -= min(0.5, gaps.min())
        method += " with Yates' continuity correction"
    statistic, p_value = float((gaps * gaps / expected).sum()), None
    if replicates:
        least = _ALMOST_ONE * statistic
        p_value = simulated_p(
            rows[:, 0], columns, replicates, lambda t: _pearson(t, expected) >= least
        )
    return {
        "method": method,
        "statistic": statistic,
        "df": np.int64((rows.size - 1) * (columns.size - 1)),
        "simulated": p_value,
        "expected": expected,
        "variances": lambda: expected * (1 - rows / total) * (1 - columns / total),
    }


def _probabilities(p: VectorLike, size: int, rescale: bool) -> Doubles:
    if p is None:
        return np.full(size, 1 / size)
    shares = as_doubles(p, "'p' must be numeric").copy()
    if shares.size != size:
        raise RError("'x' and 'p' must have the same number of elements")
    if not shares.min() >= 0:
        raise RError("probabilities must be non-negative.")
    if abs(shares.sum() - 1) > 2.0**-26:
        if not rescale:
            raise RError("probabilities must sum to 1.")
        shares /= shares.sum()
    return shares


def _simulated_fit(
    total: int, shares: Doubles, expected: Doubles, least: float, times: int
) -> float:
    extreme, kinds = 0, shares.size
    for size in batch_sizes(times, max(total, kinds)):
        draws = np.reshape(sample_int(kinds, size * total, True, shares), (size, total))
        cells = draws + np.arange(-1, size * kinds - 1, kinds)[:, np.newaxis]
        counts = np.bincount(cells.ravel(), minlength=size * kinds).reshape(size, kinds)
        extreme += int(np.count_nonzero(_pearson(counts, expected) >= least))
    return (1 + extreme) / (times + 1)


def _goodness_of_fit(counts: Doubles, shares: Doubles, replicates: int) -> dict[str, Any]:
    total = counts.sum()
    expected = total * shares
    statistic, p_value = float(_pearson(counts, expected)[0]), None
    if replicates:
        p_value = _simulated_fit(int(total), shares, expected, _ALMOST_ONE * statistic, replicates)
    return {
        "method": "Chi-squared test for given probabilities",
        "statistic": statistic,
        "df": counts.size - 1.0,
        "simulated": p_value,
        "expected": expected,
        "variances": lambda: expected * (1 - shares),
    }


def _observed(x: VectorLike, y: VectorLike, data_name: str | None) -> tuple[Array, str]:
    if y is None or not is_factor(x):
        table = as_array(x)
        if table.ndim > 2:
            raise RError("invalid 'x': it has more than two dimensions")
        if table.ndim == 2 and min(table.shape) > 1:
            return table.copy(), data_name or "x"
        if y is None:
            return (
                table.copy() if table.ndim == 1 else np.asarray(table).flatten()
            ), data_name or "x"
    return cross_table(x, y, data_name or "x and y"), data_name or "x and y"


@public("close")
def chisq_test(
    x: VectorLike,
    y: VectorLike = None,
    correct: bool = True,
    p: VectorLike = None,
    rescale_p: bool = False,
    simulate_p_value: bool = False,
    B: int = 2000,
    *,
    data_name: str | None = None,
) -> Htest:
    """Pearson's test of independence in a table or two factors, or of the fit of counts to ``p``.

    The result also has ``observed``, ``expected``, ``residuals`` and ``stdres``.
    """
    observed, name = _observed(x, y, data_name)
    counts = checked_counts(observed)
    if not counts.any():
        raise RError("at least one entry of 'x' must be positive")
    if counts.size == 1:
        raise RError("'x' must at least have 2 elements")
    replicates = checked_replicates(B) if simulate_p_value else 0
    with np.errstate(all="ignore"):
        if counts.ndim == 2:
            test = _independence(counts, correct, replicates)
        else:
            test = _goodness_of_fit(counts, _probabilities(p, counts.size, rescale_p), replicates)
    expected, p_value, df = test["expected"], test["simulated"], test["df"]
    if p_value is not None:
        test["method"], df = test["method"] + simulated_note(replicates), NA
    else:
        p_value = pchisq(test["statistic"], df, lower_tail=False)
        if expected.min() < 5:
            warn(POOR_APPROXIMATION)

    def scaled(variances: Doubles) -> Array:
        with np.errstate(all="ignore"):
            return with_attributes_of(observed, (counts - expected) / np.sqrt(variances))

    def labelled_expected() -> Array:
        if counts.ndim == 1:
            return named(expected.copy(), names_of(observed))
        return with_attributes_of(observed, expected.copy(), keep_class=False)

    return Htest(
        {
            "statistic": {"X-squared": test["statistic"]},
            "parameter": {"df": df},
            "p.value": p_value,
            "method": test["method"],
            "data.name": name,
            "observed": observed,
            "expected": labelled_expected,
            "residuals": lambda: scaled(expected),
            "stdres": lambda: scaled(test["variances"]()),
        }
    )


@public("close")
def mcnemar_test(
    x: VectorLike, y: VectorLike = None, correct: bool = True, *, data_name: str | None = None
) -> Htest:
    """McNemar's test of symmetry in a square table, or in the table of two factors."""
    counts, name = two_way_table(x, y, data_name)
    size = len(counts)
    if size < 2 or counts.shape[1] != size:
        raise RError("'x' must be square with at least two rows and columns")
    cells = counts.tolist()
    pairs = [(cells[i][j], cells[j][i]) for j in range(size) for i in range(j)]
    is_corrected = correct and size == 2 and pairs[0][0] != pairs[0][1]
    statistic = sum((abs(a - b) - is_corrected) ** 2 / (a + b or np.nan) for a, b in pairs)
    return Htest(
        {
            "statistic": {"McNemar's chi-squared": statistic},
            "parameter": {"df": len(pairs)},
            "p.value": pchisq(statistic, len(pairs), lower_tail=False),
            "method": "McNemar's Chi-squared test" + " with continuity correction" * is_corrected,
            "data.name": name,
        }
    )
