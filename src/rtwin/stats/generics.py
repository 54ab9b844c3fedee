"""The generic functions of fitted models. Each kind of fit registers its own methods."""

import functools
from typing import Any, NoReturn

from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.results import RResult


def _no_method(generic: str, value: object) -> NoReturn:
    kind = value.r_class[0] if isinstance(value, RResult) else type(value).__name__
    raise RError(f"no applicable method for '{generic}' applied to an object of class \"{kind}\"")


@public("close")
@functools.singledispatch
def coef(object: Any, *args: Any, **named: Any) -> Any:
    """The coefficients of a fit, by name; of its summary, the table of estimates and tests."""
    _no_method("coef", object)


@public("close")
def coefficients(object: Any, *args: Any, **named: Any) -> Any:
    """R's other name for `coef`."""
    return coef(object, *args, **named)


@public("close")
@functools.singledispatch
def fitted(object: Any, *args: Any, **named: Any) -> Any:
    """The fitted values, on the scale of the response."""
    _no_method("fitted", object)


@public("close")
def fitted_values(object: Any, *args: Any, **named: Any) -> Any:
    """R's other name for `fitted`."""
    return fitted(object, *args, **named)


@public("close")
@functools.singledispatch
def residuals(object: Any, *args: Any, **named: Any) -> Any:
    """Residuals of a ``type``: "deviance" (a glm's default), "pearson", "working", "response"."""
    _no_method("residuals", object)


@public("close")
def resid(object: Any, *args: Any, **named: Any) -> Any:
    """R's other name for `residuals`."""
    return residuals(object, *args, **named)


@public("close")
@functools.singledispatch
def predict(object: Any, *args: Any, **named: Any) -> Any:
    """Predictions for ``newdata``, or else for the data of the fit.

    For an lm: ``predict(fit, newdata, se_fit=False, interval="none", level=0.95)``, where
    ``interval`` may be "confidence" or "prediction". For a glm:
    ``predict(fit, newdata, type="link", se_fit=False)``, where ``type`` may be "response".
    """
    _no_method("predict", object)


@public("close")
@functools.singledispatch
def update(object: Any, *args: Any, **named: Any) -> Any:
    """Refit with a changed formula, such as ``". ~ . - x"``, or with changed arguments."""
    if isinstance(object, str):
        from rtwin.stats.formulas.tables import update_formula

        return update_formula(object, *args, **named)
    _no_method("update", object)


@public("close")
@functools.singledispatch
def vcov(object: Any, *args: Any, **named: Any) -> Any:
    """The covariance matrix of the coefficients."""
    _no_method("vcov", object)


@public("close")
@functools.singledispatch
def confint(object: Any, *args: Any, **named: Any) -> Any:
    """``confint(fit, parm=None, level=0.95)``: t intervals for an lm, profile ones for a glm."""
    _no_method("confint", object)


@public("close")
@functools.singledispatch
def logLik(object: Any, *args: Any, **named: Any) -> Any:
    """The log-likelihood at the estimates, with its degrees of freedom."""
    _no_method("logLik", object)


@public("close")
@functools.singledispatch
def anova(object: Any, *args: Any, **named: Any) -> Any:
    """The sequential analysis of variance or deviance of one fit, or a comparison of several."""
    _no_method("anova", object)


@public("close")
@functools.singledispatch
def nobs(object: Any, *args: Any, **named: Any) -> Any:
    """The number of observations that a fit used."""
    _no_method("nobs", object)


@public("close")
@functools.singledispatch
def simulate(object: Any, *args: Any, **named: Any) -> Any:
    """``simulate(fit, nsim=1, seed=None)``: a data frame of responses drawn from the fit."""
    _no_method("simulate", object)
