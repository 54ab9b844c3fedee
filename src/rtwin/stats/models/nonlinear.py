"""Nonlinear least squares by Gauss-Newton steps, stopped by the relative offset criterion.

Bates and Watts (1988), Nonlinear Regression Analysis and Its Applications, section 2.2.
"""

import math
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.base.householder import Decomposition
from rtwin.core.arrays import Array, Doubles, labelled, names_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.missing import all_true
from rtwin.core.number_text import format_double
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import Value, as_array, as_doubles, result
from rtwin.distributions.student import pt
from rtwin.printing.coefficients import coefficient_lines, default_digits
from rtwin.stats.formulas.deparse import deparse
from rtwin.stats.formulas.evaluation import Scope
from rtwin.stats.formulas.frame import build_frame
from rtwin.stats.formulas.syntax import Formula, Name, Node, joined, parse_formula, variable_names
from rtwin.stats.generics import coef, fitted, logLik, nobs, predict, residuals, vcov
from rtwin.stats.models.arithmetic import ratio, total
from rtwin.stats.models.calls import ModelCall
from rtwin.stats.models.extractors import likelihood_value
from rtwin.stats.models.generalized import significant
from rtwin.stats.models.linear import (
    deletion_note,
    normal_log_likelihood,
    prior_weights_of,
    require_finite,
)
from rtwin.stats.summary import summary

_DIFFERENCE_STEP = math.sqrt(sys.float_info.epsilon)
_HEADERS = ("Estimate", "Std. Error", "t value", "Pr(>|t|)")


@public("own")
def nls_control(
    maxiter: int = 50, tol: float = 1e-5, minFactor: float = 1 / 1024, warnOnly: bool = False
) -> dict[str, Any]:
    """When `nls` stops, and whether failing to converge only warns."""
    return {"maxiter": maxiter, "tol": tol, "minFactor": minFactor, "warnOnly": warnOnly}


class NonlinearModel(RResult):
    """The result of `nls`. Reach its parts by `coef`, `fitted`, `summary` and their kin."""

    r_class = ("nls",)
    field_names = ("convInfo", "call")

    def __init__(self, origin: ModelCall, start: dict[str, float]) -> None:
        self.origin, self.names, arguments = origin, list(start), origin.arguments
        self.formula = formula = parse_formula(arguments["formula"])
        if formula.lhs is None:
            raise RError("the formula needs a response on the left of '~'")
        self.scope = scope = Scope(arguments["data"], arguments["env"])
        size = as_array(scope.evaluate(formula.lhs)).size
        others = [Name(name) for name in variable_names(formula.as_call()) if name not in start]
        columns: list[Node] = [name for name in others if len(as_array(scope.find(name))) == size]
        self.frame = frame = build_frame(
            Formula(None, joined("+", columns)),
            scope.data,
            extras={"weights": arguments["weights"]},
            **{name: arguments[name] for name in ("env", "subset", "na_action")},
        )
        self.columns = {name: frame.column(i) for i, name in enumerate(frame.terms.names)}
        self.case_weights = weights = prior_weights_of(frame)
        self.roots = np.ones(frame.size) if weights is None else np.sqrt(weights)
        self.response = as_doubles(Scope(self.columns, frame.env).evaluate(formula.lhs))
        require_finite(self.response, "the response")
        self.df_residual = int(np.count_nonzero(self.roots)) - len(start)
        self.formula_text = deparse(formula)
        self.move_to(np.array(list(start.values())))
        self.convInfo: dict[str, Any] = {}

    @property
    def call(self) -> str:
        return self.origin.text()

    def evaluate(self, estimates: Doubles, data: Any) -> Doubles:
        """The right-hand side."""
        parameters = dict(zip(self.names, estimates.tolist(), strict=True))
        values = {**self.frame.env, **{name: data[name] for name in self.columns if name in data}}
        return as_doubles(Scope(values | parameters).evaluate(self.formula.rhs))

    def _finite_values(self, estimates: Doubles) -> Doubles:
        values = self.evaluate(estimates, self.columns)
        if values.shape != self.response.shape:
            values = np.broadcast_to(values, self.response.shape)
        if not all_true(np.isfinite(values)):
            raise RError("Missing value or an infinity produced when evaluating the model")
        return values

    def move_to(self, estimates: Doubles) -> None:
        """Take these parameters, with the gradient from forward differences."""
        self.estimates, self.means = estimates, self._finite_values(estimates)
        self.errors = self.roots * (self.response - self.means)
        self.deviance = total(self.errors * self.errors)
        slopes = np.empty((len(estimates), len(self.means)))
        for j, value in enumerate(estimates.tolist()):
            moved, delta = estimates.copy(), (abs(value) or 1) * _DIFFERENCE_STEP
            moved[j] += delta
            np.subtract(self._finite_values(moved), self.means, slopes[j])
            slopes[j] /= delta
        self.decomposition = Decomposition(slopes.T, self.roots)

    def iterate(self, maxiter: int, tol: float, minFactor: float) -> str | None:
        """Step until convergence, or else return why not."""
        factor, count = 1.0, len(self.names)
        for iteration in range(maxiter + 1):
            if self.decomposition.rank < count:
                early = "" if iteration else " matrix at initial parameter estimates"
                raise RError(f"singular gradient{early}")
            effects = self.decomposition.effects(self.errors)
            offset = math.sqrt(ratio(total(effects[:count] ** 2), total(effects[count:] ** 2)))
            self.convInfo = {"isConv": offset <= tol, "finIter": iteration, "finTol": offset}
            if offset <= tol or iteration == maxiter:
                break
            origin, least = self.estimates, self.deviance
            increment = self.decomposition.coefficients(effects)
            self.move_to(origin + factor * increment)
            while self.deviance > least:
                if (factor := factor / 2) < minFactor:
                    return f"step factor {factor:g} reduced below 'minFactor' of {minFactor:g}"
                self.move_to(origin + factor * increment)
            factor = min(2 * factor, 1)
        return None if offset <= tol else f"number of iterations exceeded maximum of {maxiter}"

    def convergence_lines(self, digits: int) -> list[str]:
        info = self.convInfo
        ending = "to convergence" if info["isConv"] else "till stop"
        return [
            "",
            f"Number of iterations {ending}: {info['finIter']} ",
            f"Achieved convergence tolerance: {format_double(info['finTol'], digits)}",
            *([] if info["isConv"] else [f"Reason stopped: {info['stopMessage']}"]),
        ]

    def console_lines(self, digits: int | None = None) -> list[str]:  # type: ignore[override]
        digits, data = digits or default_digits(), self.origin.shown().get("data")
        kind = "weighted " if np.ptp(self.roots) else ""
        return [
            "Nonlinear regression model",
            f"  model: {self.formula_text}",
            f"   data: {'parent.frame()' if data is None else deparse(data)}",
            *console_lines(coef(self), digits=digits),
            f" {kind}residual sum-of-squares: {format_double(self.deviance, digits)}",
            *self.convergence_lines(digits),
        ]


class NonlinearSummary(RResult):
    """``summary`` of an `nls`."""

    r_class = ("summary.nls",)
    field_names = ("residuals", "sigma", "df", "cov.unscaled", "coefficients", "parameters")

    def __init__(self, fit: NonlinearModel) -> None:
        self.fit, self.residuals = fit, fit.errors.copy()
        self.sigma = math.sqrt(ratio(fit.deviance, fit.df_residual))
        self.df = np.array([len(fit.names), fit.df_residual], np.int64)
        unscaled = fit.decomposition.unscaled_covariance()
        self.cov_unscaled = labelled(unscaled, (fit.names, fit.names))
        errors = np.sqrt(unscaled.diagonal()) * self.sigma
        t = fit.estimates / errors
        tails = np.atleast_1d(2 * pt(-np.abs(t), fit.df_residual))
        table = np.array([fit.estimates, errors, t, tails]).T
        self.coefficients = self.parameters = labelled(table, (fit.names, _HEADERS))

    def console_lines(self, digits: int | None = None) -> list[str]:  # type: ignore[override]
        fit, digits, table = self.fit, digits or default_digits(), np.asarray(self.coefficients)
        sigma = significant(self.sigma, digits)
        return [
            *("", f"Formula: {fit.formula_text}", "", "Parameters:"),
            *coefficient_lines(
                table, fit.names, _HEADERS, digits, estimates=(0, 1), statistics=(2,)
            ),
            *("", f"Residual standard error: {sigma} on {fit.df_residual} degrees of freedom"),
            *fit.convergence_lines(digits),
            *(f"  ({note})" for note in deletion_note(fit.frame)),
            "",
        ]


@public("close")
def nls(
    formula: str,
    data: Any = None,
    start: Any = None,
    control: Mapping[str, Any] | None = None,
    *,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = None,
    env: Mapping[str, Any] | None = None,
    data_name: str | None = None,
    call: str | None = None,
) -> NonlinearModel:
    """Fit a curve such as ``"y ~ a * exp(b * x)"`` from ``start={"a": 1, "b": -0.1}``."""
    values = as_array(start)
    if (names := names_of(values)) is None or values.ndim != 1:
        raise RError("'start' must name each parameter and give it one number")
    arguments = {"formula": formula, "data": data, "start": start, "control": control, "env": env}
    arguments |= {"subset": subset, "weights": weights, "na_action": na_action}
    first = dict(zip(names, as_doubles(values).tolist(), strict=True))
    fit = NonlinearModel(ModelCall(nls, arguments, data_name, call), first)
    limits = nls_control(**(control or {}))
    failure = fit.iterate(int(limits["maxiter"]), limits["tol"], limits["minFactor"])
    fit.convInfo["stopMessage"] = failure or "converged"
    if failure and not limits["warnOnly"]:
        raise RError(failure)
    if failure:
        warn(failure)
    return fit


summary.register(NonlinearModel, NonlinearSummary)


@coef.register
def _coef(fit: NonlinearModel) -> Array:
    return labelled(fit.estimates.copy(), (fit.names,))


@coef.register
def _coef_of_summary(value: NonlinearSummary) -> Array:
    return value.coefficients.copy()


@fitted.register
def _fitted(fit: NonlinearModel) -> Array:
    return labelled(fit.means.copy(), attributes={"label": "Fitted values"})


@residuals.register
def _residuals(fit: NonlinearModel) -> Array:
    return labelled(fit.response - fit.means, attributes={"label": "Residuals"})


@predict.register
def _predict(fit: NonlinearModel, newdata: Any = None) -> Value:
    return result(
        np.array(fit.evaluate(fit.estimates, fit.columns if newdata is None else newdata))
    )


@vcov.register
def _vcov(fit: NonlinearModel) -> Array:
    summarised = NonlinearSummary(fit)
    return summarised.cov_unscaled * summarised.sigma**2


@nobs.register
def _nobs(fit: NonlinearModel) -> np.int64:
    return np.int64(np.count_nonzero(fit.roots))


@logLik.register
def _likelihood(fit: NonlinearModel) -> Array:
    size = nobs(fit)
    value = normal_log_likelihood(fit.deviance, int(size), fit.case_weights)
    return likelihood_value(value, df=np.int64(len(fit.names) + 1), nobs=size, nall=size)
