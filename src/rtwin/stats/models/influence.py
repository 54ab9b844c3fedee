"""Leverage and influence (Belsley, Kuh and Welsch 1980; for a glm, Williams 1987)."""

import functools
import math
import sys
from typing import Any

import numpy as np

from rtwin.base.householder import Decomposition
from rtwin.base.products import inner, thin_product
from rtwin.core.arrays import Array, Doubles, dimnames_of, labelled
from rtwin.core.conditions import match_arg
from rtwin.core.levels import public
from rtwin.core.missing import NA, any_true
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, result
from rtwin.stats.models.arithmetic import ratio
from rtwin.stats.models.generalized import GeneralizedModel
from rtwin.stats.models.linear import require_finite, require_fit

_NEARLY_ONE = 1 - 10 * sys.float_info.epsilon


class Influence:
    """The leverages and weighted residuals of the rows that have weight."""

    def __init__(self, fit: Any) -> None:
        self.fit = require_fit(fit)
        self.basis = fit.decomposition.basis()
        self.hat = np.einsum("ij,ij->i", self.basis, self.basis)
        self.hat[self.hat >= _NEARLY_ONE] = 1

    def errors_of_type(self, kind: str) -> Doubles:
        fit = self.fit
        errors = (
            fit.errors_of_type(kind) if isinstance(fit, GeneralizedModel) else fit.weighted_errors
        )
        return errors if fit.used is None else errors[fit.used]

    @functools.cached_property
    def errors(self) -> Doubles:
        return self.errors_of_type("deviance")

    @functools.cached_property
    def _left_out_errors(self) -> Doubles:
        return np.where(self.hat < 1, self.errors / (1 - self.hat), 0)

    @functools.cached_property
    def sigmas(self) -> Doubles:
        """The residual standard deviation without each row."""
        rest = inner(self.errors, self.errors) - self.errors * self._left_out_errors
        return np.sqrt(rest / (self.fit.df_residual - 1))

    def distances(self) -> Array:
        errors, hat, fit = self.errors_of_type("pearson"), self.hat, self.fit
        return self.named((errors / (1 - hat)) ** 2 * hat / (fit.dispersion * fit.rank))

    def fit_changes(self) -> Array:
        return self.named(self.errors * np.sqrt(self.hat) / (self.sigmas * (1 - self.hat)))

    def coefficient_changes(self, *, scaled: bool) -> Array:
        inverse = self.fit.decomposition.solve_triangle(np.eye(self.fit.rank))
        weights = self._left_out_errors
        if scaled:
            inverse = inverse / np.sqrt(np.einsum("ij,ij->i", inverse, inverse))[:, np.newaxis]
            weights = weights / self.sigmas
        changes = thin_product(self.basis, inverse.T)
        changes *= weights[:, np.newaxis]
        rows = self.named(changes, 0.0)
        return labelled(rows, (dimnames_of(rows)[0], self.fit.estimable_names))

    def covariance_ratios(self) -> Array:
        rest, df = 1 - self.hat, self.fit.df_residual
        studentized = self.errors / (self.sigmas * np.sqrt(rest))
        ratios = 1 / (rest * ((df - 1 + studentized**2) / df) ** self.fit.rank)
        return self.fit.restored(ratios, self.fit.used)

    def named(self, values: Doubles, filler: float = NA) -> Array:
        if any_true(is_infinite := np.isinf(values)):
            values = np.where(is_infinite, math.nan, values)
        return self.fit.restored(values, self.fit.used, filler)


@public("close")
def hatvalues(model: Any) -> Array:
    """The leverage of each observation."""
    influence = Influence(model)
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
    influence = Influence(model)
    kinds = (
        ("deviance", "pearson") if isinstance(model, GeneralizedModel) else ("sd.1", "predictive")
    )
    kind = match_arg(type or kinds[0], kinds, "type")
    errors, rest = influence.errors_of_type(kind), 1 - influence.hat
    return influence.named(
        errors / (rest if kind == "predictive" else np.sqrt(model.dispersion * rest))
    )


@public("close")
@np.errstate(all="ignore")
def rstudent(model: Any) -> Array:
    """Residuals scaled by the standard deviation of the fit that leaves each one out."""
    influence = Influence(model)
    errors, hat = influence.errors, influence.hat
    if not isinstance(model, GeneralizedModel):
        return influence.named(errors / (influence.sigmas * np.sqrt(1 - hat)))
    pearson = influence.errors_of_type("pearson")
    values = np.sign(errors) * np.sqrt(errors**2 + hat * pearson**2 / (1 - hat))
    return influence.named(values if model.has_known_dispersion else values / influence.sigmas)


@public("close")
@np.errstate(all="ignore")
def cooks_distance(model: Any) -> Array:
    """How far the coefficients move when each observation is left out."""
    return Influence(model).distances()


@public("close")
@np.errstate(all="ignore")
def dffits(model: Any) -> Array:
    """How far each fitted value moves when its observation is left out, in standard errors."""
    return Influence(model).fit_changes()


@public("close")
@np.errstate(all="ignore")
def dfbeta(model: Any) -> Array:
    """How far each coefficient moves when each observation is left out."""
    return Influence(model).coefficient_changes(scaled=False)


@public("close")
@np.errstate(all="ignore")
def lm_influence(model: Any) -> dict[str, Array]:
    """The leverages, the changes in coefficients and sigma without each row, and the residuals."""
    influence = Influence(model)
    sigma = math.sqrt(ratio(model.deviance, model.df_residual))
    return {
        "hat": influence.named(influence.hat, 0.0),
        "coefficients": influence.coefficient_changes(scaled=False),
        "sigma": influence.named(influence.sigmas, sigma),
        "wt.res": influence.named(influence.errors),
    }


@public("close")
@np.errstate(all="ignore")
def dfbetas(model: Any) -> Array:
    """`dfbeta` in standard errors."""
    return Influence(model).coefficient_changes(scaled=True)
