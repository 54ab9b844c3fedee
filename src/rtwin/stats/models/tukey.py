"""Tukey's honest significant differences (Tukey 1953; for unequal groups, Kramer 1956)."""

import itertools
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, dimnames_of, labelled
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.number_text import format_double
from rtwin.core.results import console_lines
from rtwin.core.vectors import VectorLike
from rtwin.distributions.tukey import ptukey, qtukey
from rtwin.printing.coefficients import rounded
from rtwin.stats.models.mean_tables import TermTable, factor_terms, term_table
from rtwin.stats.models.prediction import checked_level

_P_DECIMALS = 7


class TukeyComparisons(dict[str, Array]):
    """For each term, a matrix with the columns diff, lwr, upr and "p adj"."""

    conf_level: float
    ordered: bool
    orig_call: str

    def __repr__(self) -> str:
        return "\n".join(console_lines(self))


@console_lines.register
def _comparison_lines(value: TukeyComparisons, digits: int | None = None) -> list[str]:
    shown = {label: table.copy() for label, table in value.items()}
    for table in shown.values():
        table[:, 3] = rounded(np.asarray(table)[:, 3], digits or _P_DECIMALS)
    return [
        "  Tukey multiple comparisons of means",
        f"    {format_double(100 * value.conf_level)}% family-wise confidence level",
        *["    factor levels have been ordered"] * value.ordered,
        *("", f"Fit: {value.orig_call}", ""),
        *console_lines(shown, digits=digits),
    ]


def _differences(table: TermTable, variance: float, df: int, level: float, ordered: bool) -> Array:
    means, counts = np.asarray(table.values).ravel("F"), np.asarray(table.counts).ravel("F")
    axes = [np.asarray(axis) for axis in dimnames_of(table.values)]
    names = [":".join(cell[::-1]) for cell in itertools.product(*axes[::-1])]
    first, second = np.triu_indices(len(means), 1)
    if ordered:
        order = means.argsort(kind="stable")
        first, second = order[first], order[second]
    gaps = means[second] - means[first]
    with np.errstate(divide="ignore"):
        errors = np.sqrt(variance / 2 * (1 / counts[first] + 1 / counts[second]))
    half = qtukey(level, len(means), df) * errors
    tails = np.atleast_1d(ptukey(np.abs(gaps) / errors, len(means), df, lower_tail=False))
    cells = np.array([gaps, gaps - half, gaps + half, tails]).T
    cells[np.isnan(gaps)] = NA
    rows = [f"{names[b]}-{names[a]}" for a, b in zip(first.tolist(), second.tolist(), strict=True)]
    return labelled(cells, (rows, ("diff", "lwr", "upr", "p adj")))


@public("close")
def TukeyHSD(
    x: Any, which: VectorLike = None, ordered: bool = False, conf_level: float = 0.95
) -> TukeyComparisons:
    """Simultaneous intervals for all differences between the levels of an `aov`'s factors."""
    level, comparisons = checked_level(conf_level), TukeyComparisons()
    for term in factor_terms(x, which, "TukeyHSD"):
        table = term_table(x, term, means=True)
        differences = _differences(table, x.dispersion, x.df_residual, level, ordered)
        comparisons[x.frame.terms.labels[term]] = differences
    comparisons.conf_level, comparisons.ordered, comparisons.orig_call = level, ordered, x.call
    return comparisons
