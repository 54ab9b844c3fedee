"""P-values, and tables of estimates and tests with their significance stars."""

import math
import sys
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, dimnames_of, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import is_na_scalar
from rtwin.core.number_text import format_double, format_doubles
from rtwin.core.options import OPTIONS
from rtwin.core.rounding import round_to_decimals
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, result
from rtwin.printing.matrices import grid_lines

_EPSILON = sys.float_info.epsilon
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."), (1, " "))
_LEGEND = "0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def default_digits(fewer: int = 3) -> int:
    """The digits of most print methods for models."""
    return max(3, int(OPTIONS["digits"]) - fewer)


def p_value_texts(
    values: Sequence[float], digits: int, eps: float = _EPSILON, na_form: str = "NA"
) -> list[str]:
    """R's ``format.pval``: small and very small values each get a format of their own."""
    texts = [na_form] * len(values)
    least_fixed = 1e-4 if digits > 1 else 1e-3
    shown = [i for i, p in enumerate(values) if p >= eps]
    for is_fixed in (True, False):
        group = [i for i in shown if (values[i] >= least_fixed) == is_fixed]
        for i, text in zip(group, format_doubles([values[i] for i in group], digits), strict=True):
            texts[i] = text
    if not any(p < eps for p in values):
        return texts
    bound_digits, width = max(1, digits - 2), max((len(texts[i]) for i in shown), default=0)
    if shown and bound_digits > 1 and bound_digits + 6 > width:
        bound_digits = max(1, width - 7)
    bound = ("<" if bound_digits == 1 and width <= 6 else "< ") + format_double(eps, bound_digits)
    return [bound if p < eps else text for p, text in zip(values, texts, strict=True)]


@public("text")
def format_pval(
    pv: VectorLike, digits: int | None = None, eps: float = _EPSILON, na_form: str = "NA"
) -> Value:
    """P-values as text, with those below ``eps`` shown as ``< eps``."""
    digits = max(1, OPTIONS["digits"] - 2) if digits is None else int(digits)
    return result(string_array(p_value_texts(as_doubles(pv).tolist(), digits, eps, na_form)))


def rounded(values: Doubles, decimals: float) -> list[float]:
    """R's ``round``, as a list."""
    with np.errstate(all="ignore"):
        return [float(round_to_decimals(value, float(decimals))) for value in values.tolist()]


def zapped(values: Doubles, digits: int) -> list[float]:
    """R's ``zapsmall``: rounded so that the largest keeps about ``digits`` digits."""
    largest = np.abs(values[~np.isnan(values)]).max(initial=0)
    return rounded(values, max(0, digits - math.log10(largest)) if largest else digits)


def _jointly(block: Doubles, decimals: int, digits: int) -> list[list[str]]:
    texts = format_doubles(rounded(block.ravel("F"), decimals), digits)
    return [texts[j * len(block) : (j + 1) * len(block)] for j in range(block.shape[1])]


def _number_columns(
    table: Doubles,
    digits: int,
    test_digits: int,
    estimates: Sequence[int],
    statistics: Sequence[int],
    zap: Sequence[int],
) -> list[list[str]]:
    table = table.copy()
    for j in zap:
        table[:, j] = zapped(table[:, j], digits)
    columns = [format_doubles(column, digits) for column in table.T.tolist()]
    sizes = np.abs(table[:, estimates])
    sizes = sizes[np.isfinite(sizes) & (sizes != 0)]
    decimals = max(1, digits - 1 - (math.floor(math.log10(sizes.min())) if sizes.size else -1))
    for group, places in ((estimates, decimals), (statistics, test_digits)):
        for j, texts in zip(group, _jointly(table[:, group], places, digits), strict=True):
            columns[j] = texts
    # An estimate is never shown as zero unless it is.
    lost = [
        (i, j)
        for j, column in enumerate(columns)
        if j not in statistics
        for i, text in enumerate(column)
        if table[i, j] != 0 and math.isfinite(table[i, j]) and float(text) == 0
    ]
    texts = format_doubles([table.item(cell) for cell in lost], max(1, digits - 1))
    for (i, j), text in zip(lost, texts, strict=True):
        columns[j][i] = text
    return columns


def legend_lines() -> list[str]:
    """The key to the stars."""
    width = OPTIONS["width"]
    if width >= len(_LEGEND) + len("Signif. codes:  "):
        return ["---", f"Signif. codes:  {_LEGEND}"]
    if width >= len(_LEGEND):
        return ["---", "Signif. codes:  ", _LEGEND]
    return ["---", "Signif. codes:  ", *("  " + part for part in textwrap.wrap(_LEGEND, width - 5))]


def coefficient_lines(
    table: Doubles,
    row_labels: Sequence[str],
    headers: Sequence[str],
    digits: int,
    *,
    estimates: Sequence[int] = (),
    statistics: Sequence[int] = (),
    zap: Sequence[int] = (),
    has_p: bool = True,
    signif_stars: bool | None = None,
    signif_legend: bool = True,
    test_digits: int | None = None,
    eps: float = _EPSILON,
    na_print: str = "NA",
) -> list[str]:
    """The layout of ``printCoefmat``; columns count from 0, and p-values come last.

    The ``estimates`` share one format, as do the ``statistics``; ``zap`` lose rounding noise.
    """
    test_digits = max(1, min(5, digits - 1)) if test_digits is None else test_digits
    numbers = table[:, : table.shape[1] - has_p]
    columns = _number_columns(numbers, digits, test_digits, list(estimates), list(statistics), zap)
    p_values = table[:, -1].tolist() if has_p else []
    if has_p:
        columns.append(p_value_texts(p_values, test_digits, eps, "NaN"))
    for column, values in zip(columns, table.T.tolist(), strict=True):
        for i, value in enumerate(values):
            if value != value:
                column[i] = na_print if is_na_scalar(value) else "NaN"
    wants_stars = OPTIONS["show_signif_stars"] if signif_stars is None else signif_stars
    if not (wants_stars and any(p < 0.1 for p in p_values)):
        return grid_lines(columns, headers, row_labels)
    stars = [next((mark for limit, mark in _STARS if p <= limit), "") for p in p_values]
    columns.append([mark.ljust(max(map(len, stars))) for mark in stars])
    return grid_lines(columns, [*headers, ""], row_labels) + legend_lines() * signif_legend


@public("text")
def printCoefmat(
    x: Any,
    digits: int | None = None,
    signif_stars: bool | None = None,
    signif_legend: bool = True,
    dig_tst: int | None = None,
    cs_ind: VectorLike = None,
    tst_ind: VectorLike = None,
    zap_ind: VectorLike = (),
    P_values: bool | None = None,
    has_Pvalue: bool | None = None,
    eps_Pvalue: float = _EPSILON,
    na_print: str = "NA",
) -> None:
    """Print a matrix of estimates, standard errors, statistics and p-values as summaries do."""
    values = as_array(x)
    if values.ndim != 2:
        raise RError("'x' must be coefficient matrix/data frame")
    table: Doubles = as_doubles(values).reshape((len(values), -1), order="F")
    rows, columns = dimnames_of(values)
    headers = [f"[,{j + 1}]" for j in range(table.shape[1])] if columns is None else list(columns)
    if has_Pvalue is None:
        has_Pvalue = len(headers) >= 4 and headers[-1][:3] in ("Pr(", "p-v")
    if P_values is not None and P_values != has_Pvalue:
        raise RError("'P.values' must agree with 'has.Pvalue'")

    def chosen(given: VectorLike, default: Sequence[int]) -> Sequence[int]:
        return default if given is None else [int(j) - 1 for j in as_doubles(given)]

    last = len(headers) - has_Pvalue - 1
    statistics = chosen(tst_ind, [last])
    lines = coefficient_lines(
        table,
        [f"[{i + 1},]".rjust(len(str(len(table))) + 3) for i in range(len(table))]
        if rows is None
        else list(rows),
        headers,
        default_digits(2) if digits is None else int(digits),
        estimates=chosen(cs_ind, range(last + 1 - len(statistics))),
        statistics=statistics,
        zap=chosen(zap_ind, ()),
        has_p=has_Pvalue,
        signif_stars=signif_stars,
        signif_legend=signif_legend,
        test_digits=dig_tst,
        eps=eps_Pvalue,
        na_print=na_print,
    )
    sys.stdout.write("\n".join([*lines, ""]))


def log_likelihood_lines(value: Any, digits: int | None = None) -> list[str]:
    """R's text for the result of ``logLik``."""
    shown = ", ".join(format_doubles(as_doubles(value).tolist(), digits))
    return [f"'log Lik.' {shown} (df={format_double(float(value.attributes['df']))})"]
