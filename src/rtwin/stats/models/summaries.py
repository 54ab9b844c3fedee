"""``summary`` of a linear or generalized linear model."""

import functools
import math
from typing import Any

import numpy as np

import rtwin
from rtwin.base.products import inner
from rtwin.core.arrays import Array, Doubles, labelled
from rtwin.core.conditions import warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.number_text import format_double, format_doubles, non_finite_text
from rtwin.core.results import RResult
from rtwin.printing.coefficients import (
    coefficient_lines,
    default_digits,
    p_value_texts,
    rounded,
    zapped,
)
from rtwin.printing.matrices import grid_lines
from rtwin.printing.vectors import Style, encode_string, vector_lines
from rtwin.stats.models.arithmetic import ratio, total
from rtwin.stats.models.generalized import GeneralizedModel, significant
from rtwin.stats.models.linear import LinearModel
from rtwin.stats.quantiles import quantile
from rtwin.stats.summary import summary

_QUARTILE_NAMES = ("Min", "1Q", "Median", "3Q", "Max")


class ModelSummary(RResult):
    """The table of coefficients, which both kinds of summary have."""

    def __init__(
        self, fit: LinearModel | GeneralizedModel, variance: float, df: float, correlation: bool
    ) -> None:
        self.fit, self._variance, self._df = fit, variance, df
        self._has_correlation = correlation
        self._unscaled = fit.decomposition.unscaled_covariance()

    def r_fields(self) -> dict[str, Any]:
        return {name: value for name, value in super().r_fields().items() if value is not None}

    @functools.cached_property
    @np.errstate(all="ignore")
    def _table(self) -> Doubles:
        fit = self.fit
        estimates = fit.estimates[fit.decomposition.estimable]
        errors = np.sqrt(self._unscaled.diagonal() * self._variance)
        statistics = estimates / errors
        if self._df <= 0 or not fit.rank:
            tails = np.full(fit.rank, math.nan)
        elif self._df == math.inf:
            tails = rtwin.pnorm(-np.abs(statistics))
        else:
            tails = rtwin.pt(-np.abs(statistics), self._df)
        table = np.empty((4, fit.rank))
        table[0], table[1], table[2], table[3] = estimates, errors, statistics, 2 * tails
        return table.T

    @property
    def _headers(self) -> tuple[str, ...]:
        letter = "z" if self._df == math.inf else "t"
        return "Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"

    def _square(self, matrix: Doubles) -> Array:
        return labelled(matrix, (self.fit.estimable_names, self.fit.estimable_names))

    @property
    def coefficients(self) -> Array:
        return labelled(self._table.copy(), (self.fit.estimable_names, self._headers))

    @property
    def aliased(self) -> Array:
        return labelled(np.isnan(self.fit.estimates), (self.fit.design.columns,))

    @property
    def df(self) -> Array:
        return np.array([self.fit.rank, self.fit.df_residual, len(self.fit.estimates)], np.int64)

    @property
    def cov_unscaled(self) -> Array:
        return self._square(self._unscaled.copy())

    @property
    def cov_scaled(self) -> Array:
        return self._square(self._unscaled * self._variance)

    @property
    def correlation(self) -> Array | None:
        roots = np.sqrt(self._unscaled.diagonal())
        return (
            self._square(self._unscaled / np.outer(roots, roots)) if self._has_correlation else None
        )

    @property
    def symbolic_cor(self) -> bool | None:
        return False if self._has_correlation else None

    @property
    def call(self) -> str:
        return self.fit.call

    @property
    def terms(self) -> str:
        return self.fit.terms

    @property
    def na_action(self) -> Array | None:
        return self.fit.na_action

    def _table_lines(
        self, digits: int, signif_stars: bool | None, signif_legend: bool
    ) -> list[str]:
        fit = self.fit
        if not len(fit.estimates):
            return ["No Coefficients"]
        table = np.full((len(fit.estimates), 4), NA)
        table[fit.decomposition.estimable] = self._table
        lost = len(table) - fit.rank
        title = "Coefficients:" + f" ({lost} not defined because of singularities)" * bool(lost)
        return [
            title,
            *coefficient_lines(
                table,
                [encode_string(name) for name in fit.design.columns],
                self._headers,
                digits,
                estimates=(0, 1),
                statistics=(2,),
                signif_stars=signif_stars,
                signif_legend=signif_legend,
            ),
        ]

    def _correlation_lines(self, digits: int) -> list[str]:
        matrix, names = self.correlation, self.fit.estimable_names.tolist()
        if matrix is None or len(names) < 2:
            return []
        texts = format_doubles(rounded(np.asarray(matrix).ravel(), 2), digits, nsmall=2)
        count = len(names)
        columns = [
            [texts[i * count + j] if i > j else "" for i in range(1, count)]
            for j in range(count - 1)
        ]
        grid = grid_lines(columns, names[:-1], names[1:], right=False)
        return ["", "Correlation of Coefficients:", *grid]


def _general_format(value: float, digits: int) -> str:
    """R's ``formatC(value, digits=digits)``."""
    text = f"{value:.{digits}g}" if math.isfinite(value) else non_finite_text(value)
    return text.rjust(digits + 1)


class LinearSummary(ModelSummary):
    """``summary`` of an `lm`: ``coefficients``, ``sigma``, ``r_squared``, ``fstatistic``..."""

    fit: LinearModel
    r_class = ("summary.lm",)
    field_names = (
        *("call", "terms", "weights", "residuals", "coefficients", "aliased", "sigma", "df"),
        *("r.squared", "adj.r.squared", "fstatistic", "cov.unscaled", "correlation"),
        *("symbolic.cor", "na.action"),
    )

    def __init__(self, fit: LinearModel, correlation: bool = False) -> None:
        variance, weights = fit.dispersion, fit.case_weights
        super().__init__(fit, variance, fit.df_residual, correlation)
        explained = fit.target - fit.errors
        if variance < 1e-30 * inner(explained, explained) / len(explained):
            warn("essentially perfect fit: summary may be unreliable")
        self.sigma = math.sqrt(variance)
        self.r_squared = self.adj_r_squared = 0.0
        self._model_df = fit.rank - fit.has_intercept
        if self._model_df <= 0:
            return
        if fit.has_intercept and weights is None:
            explained -= total(explained) / len(explained)
        elif fit.has_intercept and weights is not None:
            explained -= total(weights * explained / total(weights))
        explained *= explained
        squares = total(explained if weights is None else weights * explained)
        self.r_squared = ratio(squares, squares + fit.deviance)
        inflation = ratio(fit.observations - fit.has_intercept, fit.df_residual)
        self.adj_r_squared = 1 - (1 - self.r_squared) * inflation
        self._f = ratio(squares / self._model_df, variance)

    @property
    def fstatistic(self) -> Array | None:
        if self._model_df <= 0:
            return None
        values = np.array([self._f, self._model_df, self.fit.df_residual])
        return labelled(values, (("value", "numdf", "dendf"),))

    @property
    def residuals(self) -> Array:
        return self.fit.by_row(self.fit.weighted_errors)

    @property
    def weights(self) -> Doubles | None:
        return self.fit.weights

    def _residual_lines(self, digits: int) -> list[str]:
        fit, style = self.fit, Style(digits=digits)
        is_weighted = fit.case_weights is not None and np.ptp(fit.case_weights) > 0
        title = "Weighted Residuals:" if is_weighted else "Residuals:"
        if fit.df_residual > 5:
            quartiles = np.array(zapped(quantile(fit.weighted_errors, names=False), digits + 1))
            return [title, *vector_lines(quartiles, _QUARTILE_NAMES, style)]
        if fit.df_residual > 0:
            return [title, *vector_lines(fit.weighted_errors, fit.frame.row_names, style)]
        return [title, f"ALL {fit.rank} residuals are 0: no residual degrees of freedom!"]

    def _fit_lines(self, digits: int) -> list[str]:
        if self._model_df <= 0:
            return []
        residual_df = self.fit.df_residual
        multiple, adjusted, f = (
            _general_format(v, digits) for v in (self.r_squared, self.adj_r_squared, self._f)
        )
        p = rtwin.pf(self._f, self._model_df, residual_df, lower_tail=False) if residual_df else NA
        return [
            f"Multiple R-squared:  {multiple},\tAdjusted R-squared:  {adjusted} ",
            f"F-statistic: {f} on {self._model_df} and {format_double(residual_df)} DF,  "
            f"p-value: {p_value_texts([p], digits)[0]}",
        ]

    def console_lines(  # type: ignore[override]
        self,
        digits: int | None = None,
        signif_stars: bool | None = None,
        signif_legend: bool = True,
    ) -> list[str]:
        fit, digits = self.fit, digits or default_digits()
        sigma = significant(self.sigma, digits)
        return [
            *("", "Call:", *fit.origin.lines(), ""),
            *self._residual_lines(digits),
            "",
            *self._table_lines(digits, signif_stars, signif_legend),
            "",
            f"Residual standard error: {sigma} on {fit.df_residual} degrees of freedom",
            *(f"  ({note})" for note in fit.deletion_note() if fit.rank),
            *self._fit_lines(digits),
            *self._correlation_lines(digits),
            "",
        ]


class GeneralizedSummary(ModelSummary):
    """``summary`` of a `glm`: ``coefficients``, ``dispersion``, ``deviance``, ``aic``..."""

    fit: GeneralizedModel
    r_class = ("summary.glm",)
    field_names = (
        *("call", "terms", "family", "deviance", "aic", "contrasts", "df.residual"),
        *("null.deviance", "df.null", "iter", "na.action", "deviance.resid", "coefficients"),
        *("aliased", "dispersion", "df", "cov.unscaled", "cov.scaled", "correlation"),
        "symbolic.cor",
    )
    _OF_THE_FIT = ("family", "deviance", "aic", "contrasts", "df_residual", "null_deviance")

    def __init__(
        self, fit: GeneralizedModel, dispersion: float | None = None, correlation: bool = False
    ) -> None:
        is_known = dispersion is not None or fit.has_known_dispersion
        if not is_known and fit.used is not None and fit.df_residual > 0:
            warn("observations with zero weight not used for calculating dispersion")
        self.dispersion = fit.dispersion if dispersion is None else float(dispersion)
        self.df_null, self.iter = fit.df_null, fit.iter
        super().__init__(
            fit, self.dispersion, math.inf if is_known else fit.df_residual, correlation
        )

    def __getattr__(self, name: str) -> Any:
        if name not in self._OF_THE_FIT:
            raise AttributeError(f"the summary of a glm has no field {name!r}")
        return getattr(self.fit, name)

    @property
    def deviance_resid(self) -> Array:
        return self.fit.restored(self.fit.weighted_errors)

    def console_lines(  # type: ignore[override]
        self,
        digits: int | None = None,
        signif_stars: bool | None = None,
        show_residuals: bool = False,
        signif_legend: bool = True,
    ) -> list[str]:
        fit, digits = self.fit, digits or default_digits()
        null, residual = format_doubles([fit.null_deviance, fit.deviance], max(5, digits + 1))
        width = len(str(max(fit.df_null, fit.df_residual)))
        dispersion = format_double(self.dispersion)
        return [
            *("", "Call:", *fit.origin.lines(), ""),
            *(self._residual_lines(digits) if show_residuals else []),
            *self._table_lines(digits, signif_stars, signif_legend),
            "",
            f"(Dispersion parameter for {fit.family.family} family taken to be {dispersion})",
            "",
            f"    Null deviance: {null}  on {fit.df_null:{width}}  degrees of freedom",
            f"Residual deviance: {residual}  on {fit.df_residual:{width}}  degrees of freedom",
            *(f"  ({note})" for note in fit.deletion_note()),
            f"AIC: {format_double(fit.aic, max(4, digits + 1))}",
            "",
            f"Number of Fisher Scoring iterations: {fit.iter}",
            *self._correlation_lines(digits),
            "",
        ]

    def _residual_lines(self, digits: int) -> list[str]:
        errors, names = self.fit.weighted_errors, self.fit.frame.row_names.tolist()
        if self.fit.df_residual > 5:
            errors, names = quantile(errors, names=False), _QUARTILE_NAMES
        style = Style(digits=digits, print_gap=2)
        shown = vector_lines(np.array(zapped(errors, digits + 1)), names, style)
        return ["Deviance Residuals: ", *shown, ""]


@public("close")
def summary_lm(object: LinearModel, correlation: bool = False) -> LinearSummary:
    """`summary` of an `lm`; of an `aov`, the same table of coefficients."""
    return LinearSummary(object, correlation)


summary.register(LinearModel, summary_lm)
summary.register(GeneralizedModel, GeneralizedSummary)
