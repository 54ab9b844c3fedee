"""The result of ``aov``, and its summary."""

import math
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from rtwin.base.householder import Decomposition
from rtwin.core.levels import public
from rtwin.core.lists import RList
from rtwin.core.number_text import format_double, format_doubles
from rtwin.core.options import OPTIONS
from rtwin.core.results import console_lines
from rtwin.printing.coefficients import default_digits, zapped
from rtwin.printing.matrices import grid_lines
from rtwin.printing.vectors import pad, widest
from rtwin.stats.models.comparison import Source, sources_of, table_of, variance_columns
from rtwin.stats.models.linear import LinearModel
from rtwin.stats.summary import summary

_BALANCE_TOLERANCE = math.sqrt(sys.float_info.epsilon)


class VarianceModel(LinearModel):
    """The result of `aov`: a linear model that prints its sums of squares."""

    r_class = ("aov", "lm")

    def console_lines(self, digits: int | None = None) -> list[str]:  # type: ignore[override]
        body = terms_lines(sources_of(self), residual_source(self), self.decomposition, digits)
        return ["Call:", *indented_call(self.origin.lines()), "", *body, *self.deletion_note()]


def residual_source(fit: LinearModel) -> Source | None:
    """The residual row, unless it has no degrees of freedom."""
    return Source("Residuals", fit.df_residual, fit.deviance) if fit.df_residual else None


def indented_call(lines: list[str]) -> list[str]:
    """A call as ``aov`` shows it."""
    return ["   " + lines[0], *lines[1:]]


def terms_lines(
    terms: list[Source], residual: Source | None, decomposition: Decomposition, digits: int | None
) -> list[str]:
    """The sums of squares side by side, and what can be said of the design."""
    rows = terms if residual is None else [*terms, residual]
    squares = zapped(np.array([row.squares for row in rows]), OPTIONS["digits"])
    cells = zip(format_doubles(squares, digits), [str(row.df) for row in rows], strict=True)
    labels = ("Sum of Squares", "Deg. of Freedom")
    lines = ["Terms:", *grid_lines(list(cells), [row.label for row in rows], labels), ""]
    if residual is not None:
        sigma = format_double(math.sqrt(residual.squares / residual.df), digits)
        lines.append(f"Residual standard error: {sigma}")
    if not terms:
        return lines
    count, rank = len(decomposition.pivot), decomposition.rank
    triangle = np.abs(decomposition.triangle()[:rank, :rank])
    if rank < count:
        lines.append(f"{count - rank} out of {count} effects not estimable")
    is_balanced = np.triu(triangle, 1).sum() <= _BALANCE_TOLERANCE * triangle.trace()
    return [*lines, f"Estimated effects {'are balanced' if is_balanced else 'may be unbalanced'}"]


class VarianceSummary(RList):
    """``summary`` of an `aov`: as in R, a list whose one item is the table."""

    notes: Sequence[str] = ()


@console_lines.register
def _summary_lines(value: VarianceSummary, digits: int | None = None, **options: Any) -> list[str]:
    return [*console_lines(value[0], digits=digits or default_digits(), **options), *value.notes]


def variance_summary(
    terms: list[Source], residual: Source | None, hidden: Sequence[str]
) -> VarianceSummary:
    """R pads the row names to one width, which counts the ``hidden`` intercept too."""
    labels = [term.label for term in terms] + ["Residuals"] * (residual is not None)
    width = widest([*hidden, *labels])
    rows = [pad(label, width, right=False) for label in labels]
    return VarianceSummary([table_of(variance_columns(terms, residual), rows, ())])


@public("close")
def summary_aov(fit: LinearModel, intercept: bool = False) -> VarianceSummary:
    """`summary` of an `aov`; of an `lm`, the same analysis of variance."""
    terms = sources_of(fit)
    if intercept and fit.has_intercept:
        terms.insert(0, Source("(Intercept)", 1, fit.raw_effects.item(0) ** 2))
    shown = variance_summary(terms, residual_source(fit), ["(Intercept)"] * fit.has_intercept)
    shown.notes = fit.deletion_note()
    return shown


summary.register(VarianceModel, summary_aov)
