"""The parts of a fit: coefficients, residuals, likelihood, and ``update``."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, labelled
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import Value, VectorLike, as_vector
from rtwin.stats.formulas.syntax import parse_formula
from rtwin.stats.formulas.terms import updated_formula
from rtwin.stats.generics import coef, fitted, logLik, nobs, residuals, update, vcov
from rtwin.stats.models.arithmetic import ratio
from rtwin.stats.models.generalized import GeneralizedModel
from rtwin.stats.models.linear import LinearModel, Model
from rtwin.stats.models.summaries import ModelSummary


def _is_complete(fit: Model, complete: bool | None) -> bool:
    """An `aov` leaves its aliased coefficients out by default."""
    return "aov" not in fit.r_class if complete is None else complete


@coef.register
def _coef(fit: Model, complete: bool | None = None) -> Array:
    values = fit.coefficients
    return values if _is_complete(fit, complete) else values[fit.decomposition.estimable]


@coef.register
def _coef_of_summary(summary: ModelSummary) -> Array:
    return summary.coefficients


@fitted.register
def _fitted(fit: Model) -> Array:
    return fit.restored(fit.means)


@residuals.register
def _linear_residuals(fit: LinearModel, type: str = "working") -> Array:
    kind = match_arg(type, ("working", "response", "deviance", "pearson"), "type")
    return fit.restored(fit.weighted_errors if kind in ("deviance", "pearson") else fit.errors)


@residuals.register
def _generalized_residuals(fit: GeneralizedModel, type: str = "deviance") -> Array:
    return fit.restored(fit.errors_of_type(type))


@residuals.register
def _residuals_of_summary(summary: ModelSummary) -> Any:
    return getattr(summary, "residuals", None)


@vcov.register
def _vcov(fit: Model, complete: bool | None = None) -> Array:
    return _spread(fit, fit.decomposition.unscaled_covariance() * fit.dispersion, complete)


@vcov.register
def _vcov_of_summary(summary: ModelSummary, complete: bool = True) -> Array:
    return _spread(summary.fit, np.asarray(summary.cov_scaled), complete)


def _spread(fit: Model, covariance: Array, complete: bool | None) -> Array:
    names, kept = fit.design.columns, fit.decomposition.estimable
    if len(kept) == len(names) or not _is_complete(fit, complete):
        return labelled(covariance, (fit.estimable_names, fit.estimable_names))
    full = np.full((len(names), len(names)), NA)
    full[np.ix_(kept, kept)] = covariance
    return labelled(full, (names, names))


@nobs.register
def _nobs(fit: Model) -> np.int64:
    return np.int64(fit.observations)


def likelihood_value(value: float, **attributes: Any) -> Array:
    """R's ``logLik`` object."""
    return labelled(np.array([value]), r_class="logLik", attributes=attributes)


@logLik.register
def _linear_likelihood(fit: LinearModel) -> Array:
    (value, count), size = fit.log_likelihood, np.int64(fit.observations)
    return likelihood_value(value, nall=np.int64(fit.frame.size), nobs=size, df=float(count))


@logLik.register
def _generalized_likelihood(fit: GeneralizedModel) -> Array:
    value, count = fit.log_likelihood
    return likelihood_value(value, nobs=np.int64(fit.frame.size), df=float(count))


def _criterion(
    name: str, fits: tuple[Any, ...], penalty: Callable[[int], float], data_name: VectorLike
) -> Value:
    likelihoods = [fit if getattr(fit, "r_class", "") == "logLik" else logLik(fit) for fit in fits]
    counts = [float(each.attributes["df"]) for each in likelihoods]
    sizes = [int(each.attributes["nobs"]) for each in likelihoods]
    values = [
        -2 * each.item() + penalty(size) * count
        for each, count, size in zip(likelihoods, counts, sizes, strict=True)
    ]
    if len(fits) == 1:
        return values[0]
    import pandas as pd

    if len(set(sizes)) > 1:
        warn("models are not all fitted to the same number of observations")
    names = None if data_name is None else as_vector(data_name).tolist()
    if names is not None and len(names) != len(fits):
        raise RError(f"'data_name' must hold a name for each of the {len(fits)} fits")
    return pd.DataFrame(np.array([counts, values]).T, names, ["df", name])


@public("close")
def AIC(object: Any, *others: Any, k: float = 2, data_name: VectorLike = None) -> Value:
    """Akaike's criterion, which counts sigma as a parameter.

    Several fits give a data frame, whose rows take their names from ``data_name``.
    """
    return _criterion("AIC", (object, *others), lambda _: k, data_name)


@public("close")
def BIC(object: Any, *others: Any, data_name: VectorLike = None) -> Value:
    """Schwarz's criterion; see `AIC`."""
    return _criterion("BIC", (object, *others), math.log, data_name)


def _field(fit: Any, name: str) -> Any:
    if not hasattr(fit, name):
        raise RError(f"a value of type {type(fit).__name__} has no {name}")
    return getattr(fit, name)


@public("close")
def deviance(object: Any) -> float:
    """The deviance of a fit, which for least squares is the residual sum of squares."""
    return float(_field(object, "deviance"))


@public("close")
def df_residual(object: Any) -> np.int64:
    """The residual degrees of freedom."""
    return np.int64(_field(object, "df_residual"))


@public("close")
def sigma(object: Any) -> float:
    """The residual standard deviation."""
    return math.sqrt(ratio(deviance(object), int(df_residual(object))))


@public("close")
def weights(object: Any, type: str = "prior") -> Value:
    """The weights of a fit, or None. A `glm` also has "working" weights."""
    kind = match_arg(type, ("prior", "working"), "type")
    if isinstance(object, GeneralizedModel):
        return object.restored(
            object.problem.weights if kind == "prior" else object.working_weights
        )
    given = _field(object, "case_weights")
    return None if given is None else np.asarray(object.restored(given))


@update.register
def _update(
    fit: Model,
    formula_: str | None = None,
    *,
    data_name: str | None = None,
    call: str | None = None,
    **changes: Any,
) -> Any:
    new = changes.pop("formula", formula_)
    formula = None if new is None else updated_formula(fit.frame.terms.formula, parse_formula(new))
    return fit.origin.changed(formula, changes, data_name, call).run()
