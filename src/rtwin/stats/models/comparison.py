"""``anova``: the terms of one fit in sequence, or several fits side by side."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

import rtwin
from rtwin.base.householder import Decomposition
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.missing import NA
from rtwin.stats.formulas.deparse import deparse, deparse_lines
from rtwin.stats.generics import anova
from rtwin.stats.models.arithmetic import ratio, total
from rtwin.stats.models.generalized import GeneralizedModel
from rtwin.stats.models.linear import LinearModel, Model
from rtwin.stats.models.scoring import score


def table_of(columns: Mapping[str, Any], rows: Sequence[str] | None, heading: Sequence[str]) -> Any:
    """An `AnovaTable`; pandas is loaded only now."""
    from rtwin.stats.models.anova_table import anova_table

    return anova_table(columns, rows, heading)


class Source(NamedTuple):
    """One row of an analysis of variance."""

    label: str
    df: int
    squares: float


def term_sources(
    decomposition: Decomposition, effects: Doubles, assign: Sequence[int], labels: Sequence[str]
) -> list[Source]:
    """The sequential sum of squares of each term that adds a column; not of the intercept."""
    terms = [assign[j] for j in decomposition.estimable]
    squares = effects[: len(terms)] ** 2
    sources = []
    for term in filter(None, dict.fromkeys(terms)):
        start, count = terms.index(term), terms.count(term)
        sources.append(Source(labels[term - 1], count, total(squares[start : start + count])))
    return sources


def sources_of(fit: LinearModel) -> list[Source]:
    """`term_sources` of a fit."""
    return term_sources(
        fit.decomposition, fit.raw_effects, fit.design.assign, fit.frame.terms.labels
    )


@np.errstate(all="ignore")
def variance_columns(terms: list[Source], residual: Source | None) -> dict[str, Any]:
    """Mean squares, with F tests if there is a residual row."""
    rows = terms if residual is None else [*terms, residual]
    df, squares = np.array([row[1:] for row in rows], np.float64).reshape(-1, 2).T
    columns = {"Df": df, "Sum Sq": squares, "Mean Sq": squares / df}
    if residual is None:
        return columns
    f = columns["Mean Sq"] / columns["Mean Sq"][-1]
    f[-1] = NA
    return columns | {"F value": f, "Pr(>F)": f_tail(f, df, residual.df)}


def _tail(statistics: Doubles, probability: Any, *parameters: Any) -> Doubles:
    tails = statistics.copy()
    known = ~np.isnan(statistics)
    if known.any():
        given = [p[known] if isinstance(p, np.ndarray) else p for p in parameters]
        tails[known] = probability(statistics[known], *given, lower_tail=False)
    return tails


def f_tail(statistics: Doubles, df: Doubles, residual_df: Any) -> Doubles:
    """Upper tails, where there is a statistic."""
    return _tail(statistics, rtwin.pf, df, residual_df)


def chi_squared_tail(statistics: Doubles, df: Doubles) -> Doubles:
    """Upper tails, where there is a statistic."""
    return _tail(statistics, rtwin.pchisq, df)


@np.errstate(all="ignore")
def _test_columns(
    test: str | None, df: Doubles, drops: Doubles, scale: float, scale_df: float
) -> dict[str, Doubles]:
    """Tests of the ``drops`` in deviance, each on its ``df``."""
    if test is None:
        return {}
    statistics = drops / df / scale if test == "F" else drops / scale * np.sign(df)
    statistics[(df == 0) | (statistics < 0)] = NA
    if test == "F":
        return {"F": statistics, "Pr(>F)": f_tail(statistics, np.abs(df), scale_df)}
    return {"Pr(>Chi)": chi_squared_tail(statistics, np.abs(df))}


def _chosen_test(test: Any) -> str | None:
    return match_arg(test, ("Chisq", "LRT", "F"), "test") if test else None


def _drops(values: Sequence[float]) -> Doubles:
    return np.append(NA, -np.diff(values))


def _comparable(fits: Sequence[Any], kind: type) -> list[Any]:
    if strangers := [fit for fit in fits if not isinstance(fit, kind)]:
        raise RError(f"anova cannot compare a {kind.__name__} with a {type(strangers[0]).__name__}")
    responses = [fit.frame.terms.variable_labels[0] for fit in fits]
    if others := ", ".join(f'"{name}"' for name in responses if name != responses[0]):
        warn(f"models with response ‘{others}’ removed because response differs from model 1")
    kept = [fit for fit, name in zip(fits, responses, strict=True) if name == responses[0]]
    if len({fit.frame.size for fit in kept}) > 1:
        raise RError("models were not all fitted to the same size of dataset")
    return kept


def _model_lines(fits: Sequence[Model]) -> list[str]:
    lines = []
    for number, fit in enumerate(fits, 1):
        first, *rest = deparse_lines(fit.frame.terms.formula)
        lines += [f"Model {number:{len(str(len(fits)))}}: {first}", *rest]
    return lines


def _response_line(fit: Model) -> str:
    return f"Response: {deparse(fit.frame.terms.variables[0])}"


@anova.register
def _linear_anova(fit: LinearModel, *others: Any, scale: float = 0, test: Any = "F") -> Any:
    fits = _comparable((fit, *others), Model)
    if len(fits) == 1:
        explained = fit.means**2 if fit.case_weights is None else fit.case_weights * fit.means**2
        if fit.deviance < 1e-10 * explained.sum():
            warn("ANOVA F-tests on an essentially perfect fit are unreliable")
        terms = sources_of(fit)
        columns = variance_columns(terms, Source("Residuals", fit.df_residual, fit.deviance))
        rows = [*(term.label for term in terms), "Residuals"]
        return table_of(columns, rows, ["Analysis of Variance Table", "", _response_line(fit)])
    df, squares = [f.df_residual for f in fits], [f.deviance for f in fits]
    largest = min(fits, key=lambda f: f.df_residual)
    columns = {"Res.Df": df, "RSS": squares, "Df": _drops(df), "Sum of Sq": _drops(squares)}
    variance = scale or ratio(largest.deviance, largest.df_residual)
    columns |= _test_columns(
        _chosen_test(test), columns["Df"], columns["Sum of Sq"], variance, largest.df_residual
    )
    return table_of(columns, None, ["Analysis of Variance Table", "", *_model_lines(fits)])


def _deviance_tests(
    largest: GeneralizedModel, test: Any, dispersion: float | None, df: Doubles, drops: Doubles
) -> dict[str, Doubles]:
    is_known = dispersion is not None or largest.has_known_dispersion
    chosen = _chosen_test(("Chisq" if is_known else "F") if test is None else test)
    if chosen == "F" and is_known:
        what = f"a '{largest.family.family}' family" if dispersion is None else "a fixed dispersion"
        warn(f"using F test with {what} is inappropriate")
    scale = largest.dispersion if dispersion is None else dispersion
    return _test_columns(chosen, df, drops, scale, math.inf if is_known else largest.df_residual)


def _sequential_deviance(fit: GeneralizedModel, test: Any, dispersion: float | None) -> Any:
    labels, assign = fit.frame.terms.labels, fit.assign
    df, deviances = [fit.df_null], [fit.null_deviance]
    for term in range(1, len(labels)):
        scored = score(fit.problem, fit.design.matrix[:, : assign.searchsorted(term, "right")])
        df.append(fit.observations - scored.decomposition.rank)
        deviances.append(scored.deviance)
    if labels:
        df.append(fit.df_residual)
        deviances.append(fit.deviance)
    drops = _drops(deviances)
    drops[drops < 0] = 0
    columns = {"Df": _drops(df), "Deviance": drops, "Resid. Df": df, "Resid. Dev": deviances}
    heading = [
        *("Analysis of Deviance Table", ""),
        *(f"Model: {fit.family.family}, link: {fit.family.link}", ""),
        *(_response_line(fit), "", "Terms added sequentially (first to last)", "", ""),
    ]
    tests = _deviance_tests(fit, test, dispersion, _drops(df), drops)
    return table_of(columns | tests, ["NULL", *labels], heading)


@anova.register
def _generalized_anova(
    fit: GeneralizedModel, *others: Any, dispersion: float | None = None, test: Any = None
) -> Any:
    fits = _comparable((fit, *others), GeneralizedModel)
    if len(fits) == 1:
        return _sequential_deviance(fit, test, dispersion)
    df, deviances = [f.df_residual for f in fits], [f.deviance for f in fits]
    columns = {"Resid. Df": df, "Resid. Dev": deviances}
    changes = {"Df": _drops(df), "Deviance": _drops(deviances)}
    largest = min(fits, key=lambda f: f.df_residual)
    tests = _deviance_tests(largest, test, dispersion, *changes.values())
    heading = ["Analysis of Deviance Table", "", *_model_lines(fits)]
    return table_of(columns | changes | tests, None, heading)
