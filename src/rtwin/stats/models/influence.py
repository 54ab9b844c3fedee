"""Leverage and influence (Belsley, Kuh and Welsch 1980; for a glm, Williams 1987)."""

import math
import sys
from typing import Any

import numpy as np

from rtwin.base.householder import Decomposition
from rtwin.core.arrays import Array, Doubles, dimnames_of, labelled
from rtwin.core.conditions import match_arg
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, result
from rtwin.stats.models.arithmetic import ratio
from rtwin.stats.models.generalized import GeneralizedModel
from rtwin.stats.models.linear import require_finite, require_fit

_NEARLY_ONE = 1 - 10 * sys.float_info.epsilon


class _Influence:
    """The leverages and weighted residuals of the rows that have weight."""

    def __init__(self, fit: Any) -> None:
        self.fit = require_fit(fit)
        self.hat = fit.decomposition.leverages()
        self.hat[self.hat >= _NEARLY_ONE] = 1

    def errors(self, kind: str = "deviance") -> Doubles:
        fit = self.fit
        errors = (
            fit.errors_of_type(kind) if isinstance(fit, GeneralizedModel) else fit.weighted_errors
        )
        return errors if fit.used is None else errors[fit.used]

    def sigmas(self, errors: Doubles) -> Doubles:
        """The residual standard deviation without each row."""
        own = np.where(self.hat < 1, errors * errors / (1 - self.hat), 0)
        return np.sqrt((errors @ errors - own) / (self.fit.df_residual - 1))

    def named(self, values: Doubles, filler: float = NA) -> Array:
        values[np.isinf(values)] = math.nan
        return self.fit.restored(values, self.fit.used, filler)


@public("close")
def hatvalues(model: Any) -> Array:
    """The leverage of each observation."""
    influence = _Influence(model)
    return influence.named(influence.hat, 0.0)


@public("close")
def hat(x: VectorLike, intercept: bool = True) -> Value:
    """The leverage of each row of a matrix of predictors."""
    values = as_array(x)
    matrix = as_doubles(values).reshape((len(values), -1), order="F")
    require_finite(matrix, "'x'")
    if intercept:
        matrix = np.column_stack([np.ones(len(matrix)), matrix])
    return result(Decomposition(matrix).leverages())


@public("close")
@np.errstate(all="ignore")
def rstandard(model: Any, type: str | None = None) -> Array:
    """Residuals scaled to unit variance.

    ``type`` may be "predictive" for an `lm` (leave-one-out errors), and "pearson" for a `glm`.
    """
    influence = _Influence(model)
    kinds = (
        ("deviance", "pearson") if isinstance(model, GeneralizedModel) else ("sd.1", "predictive")
    )
    kind = match_arg(type or kinds[0], kinds, "type")
    errors, rest = influence.errors(kind), 1 - influence.hat
    return influence.named(
        errors / (rest if kind == "predictive" else np.sqrt(model.dispersion * rest))
    )


@public("close")
@np.errstate(all="ignore")
def rstudent(model: Any) -> Array:
    """Residuals scaled by the standard deviation of the fit that leaves each one out."""
    influence = _Influence(model)
    errors, hat = influence.errors(), influence.hat
    if not isinstance(model, GeneralizedModel):
        return influence.named(errors / (influence.sigmas(errors) * np.sqrt(1 - hat)))
    pearson = influence.errors("pearson")
    values = np.sign(errors) * np.sqrt(errors**2 + hat * pearson**2 / (1 - hat))
    return influence.named(
        values if model.has_known_dispersion else values / influence.sigmas(errors)
    )


@public("close")
@np.errstate(all="ignore")
def cooks_distance(model: Any) -> Array:
    """How far the coefficients move when each observation is left out."""
    influence = _Influence(model)
    errors, hat = influence.errors("pearson"), influence.hat
    return influence.named((errors / (1 - hat)) ** 2 * hat / (model.dispersion * model.rank))


@public("close")
@np.errstate(all="ignore")
def dffits(model: Any) -> Array:
    """How far each fitted value moves when its observation is left out, in standard errors."""
    influence = _Influence(model)
    errors, hat = influence.errors(), influence.hat
    return influence.named(errors * np.sqrt(hat) / (influence.sigmas(errors) * (1 - hat)))


@np.errstate(all="ignore")
def _coefficient_changes(model: Any, *, scaled: bool) -> Array:
    influence = _Influence(model)
    errors, hat, decomposition = influence.errors(), influence.hat, model.decomposition
    changes = decomposition.solve_triangle(decomposition.basis().T).T
    changes *= np.where(hat < 1, errors / (1 - hat), 0)[:, np.newaxis]
    if scaled:
        roots = np.sqrt(decomposition.unscaled_covariance().diagonal())
        changes /= np.outer(influence.sigmas(errors), roots)
    rows = influence.named(changes, 0.0)
    return labelled(rows, (dimnames_of(rows)[0], model.estimable_names))


@public("close")
def dfbeta(model: Any) -> Array:
    """How far each coefficient moves when each observation is left out."""
    return _coefficient_changes(model, scaled=False)


@public("close")
@np.errstate(all="ignore")
def lm_influence(model: Any) -> dict[str, Array]:
    """The leverages, the changes in coefficients and sigma without each row, and the residuals."""
    influence = _Influence(model)
    errors = influence.errors()
    return {
        "hat": hatvalues(model),
        "coefficients": dfbeta(model),
        "sigma": influence.named(
            influence.sigmas(errors), math.sqrt(ratio(model.deviance, model.df_residual))
        ),
        "wt.res": influence.named(errors.copy()),
    }


@public("close")
def dfbetas(model: Any) -> Array:
    """`dfbeta` in standard errors."""
    return _coefficient_changes(model, scaled=True)
