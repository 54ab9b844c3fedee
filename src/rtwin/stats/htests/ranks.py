"""Rank tests for equal spread, and for treatments within blocks."""

from typing import Any, Unpack

import numpy as np

from rtwin.base.linear_algebra import real_matrix
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_doubles
from rtwin.distributions.chi_squared import pchisq
from rtwin.distributions.normal import qnorm
from rtwin.stats.htests.htest import Htest
from rtwin.stats.htests.samples import (
    FormulaArguments,
    coded_groups,
    formula_call,
    ranks_and_ties,
    several_samples,
)
from rtwin.stats.quantiles import median


def chi_squared_result(title: str, statistic: float, df: int, method: str, name: str) -> Htest:
    """A test whose statistic has a chi-squared distribution."""
    fields = {"statistic": {title: statistic}, "parameter": {"df": df}}
    p = pchisq(statistic, df, lower_tail=False)
    return Htest({**fields, "p.value": p, "method": method, "data.name": name})


@public("close")
def fligner_test(
    x: VectorLike = None,
    g: VectorLike = None,
    *,
    data_name: str | None = None,
    **model: Unpack[FormulaArguments],
) -> Htest:
    """The Fligner-Killeen test of equal variances (Conover, Johnson and Johnson 1981)."""
    samples, name = several_samples(x, g, model)
    sizes = np.array(list(map(len, samples)))
    ranks = ranks_and_ties(np.concatenate([abs(s - median(s)) for s in samples]))[0]
    scores = qnorm((1 + ranks / (len(ranks) + 1)) / 2)
    scores -= scores.mean()
    sums = np.add.reduceat(scores, sizes.cumsum() - sizes)
    with np.errstate(all="ignore"):
        statistic = float((sums**2 / sizes).sum() / scores.var(ddof=1))
    method = "Fligner-Killeen test of homogeneity of variances"
    title = "Fligner-Killeen:med chi-squared"
    return chi_squared_result(title, statistic, len(sizes) - 1, method, data_name or name)


def _blocks(y: Any, groups: Any, blocks: Any) -> Doubles:
    values, columns, rows = as_doubles(y), coded_groups(groups).codes, coded_groups(blocks).codes
    if not len(values) == len(columns) == len(rows) or min(columns.min(), rows.min()) < 0:
        raise RError(
            "'y', 'groups' and 'blocks' must have the same length, and no NA in the last two"
        )
    rows, columns = (np.unique(codes, return_inverse=True)[1] for codes in (rows, columns))
    width = columns.max() + 1
    if (np.bincount(rows * width + columns, minlength=width * (rows.max() + 1)) != 1).any():
        raise RError("not an unreplicated complete block design")
    return values[np.lexsort((columns, rows))].reshape(-1, width)


def _formula_blocks(formula: Any, arguments: dict[str, Any]) -> tuple[Doubles, str]:
    from rtwin.stats.formulas.deparse import deparse
    from rtwin.stats.formulas.frame import build_frame
    from rtwin.stats.formulas.syntax import is_call

    if formula.lhs is None or not is_call(formula.rhs, "|"):
        raise RError("incorrect specification for 'formula': write it as \"y ~ groups | blocks\"")
    names = list(map(deparse, (formula.lhs, *formula.rhs.arguments)))
    frame = build_frame("{} ~ {} + {}".format(*names), **arguments)
    return _blocks(*map(frame.column, range(3))), " and ".join(names)


@public("close")
def friedman_test(
    y: VectorLike = None,
    groups: VectorLike = None,
    blocks: VectorLike = None,
    *,
    data_name: str | None = None,
    **model: Unpack[FormulaArguments],
) -> Htest:
    """Friedman's (1937) test, of a matrix with a row for each block, or ``y ~ groups | blocks``."""
    if (call := formula_call(y, groups, model)) is not None:
        cells, name = _formula_blocks(*call)
    elif groups is None:
        cells, name = real_matrix(y, "y"), "y"
    else:
        cells, name = _blocks(y, groups, blocks), "y, groups and blocks"
    cells = cells[~np.isnan(cells).any(axis=1)]
    k = cells.shape[1]
    ranks = np.array([ranks_and_ties(row)[0] for row in cells]).reshape(-1, k) - (k + 1) / 2
    with np.errstate(all="ignore"):
        statistic = float((k - 1) * (ranks.sum(axis=0) ** 2).sum() / (ranks**2).sum())
    method = "Friedman rank sum test"
    return chi_squared_result("Friedman chi-squared", statistic, k - 1, method, data_name or name)
