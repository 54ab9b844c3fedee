"""A fitted generalized linear model."""

import functools
import math
from typing import Any

import numpy as np

from rtwin.base.rounding import signif
from rtwin.core.arrays import Array, Doubles
from rtwin.core.conditions import RError, match_arg
from rtwin.core.number_text import format_double
from rtwin.printing.coefficients import default_digits
from rtwin.stats.families import LINKS, VARIANCES, Family
from rtwin.stats.formulas.design import Design
from rtwin.stats.formulas.frame import ModelFrame, as_numbers
from rtwin.stats.models.arithmetic import total
from rtwin.stats.models.calls import ModelCall
from rtwin.stats.models.linear import Model, require_finite
from rtwin.stats.models.responses import log_likelihood, read_response
from rtwin.stats.models.scoring import Problem, score

_RESIDUAL_TYPES = ("deviance", "pearson", "working", "response")


def significant(value: float, digits: int) -> str:
    """R's ``format(signif(value, digits))``."""
    return format_double(signif(value, digits))


class GeneralizedModel(Model):
    """The result of `glm`, with R's fields: ``coefficients``, ``deviance``, ``aic``..."""

    r_class = ("glm", "lm")
    field_names = (
        *("coefficients", "residuals", "fitted.values", "effects", "rank", "qr", "family"),
        *("linear.predictors", "deviance", "aic", "null.deviance", "iter", "weights"),
        *("prior.weights", "df.residual", "df.null", "y", "converged", "boundary", "model"),
        *("na.action", "call", "formula", "terms", "offset", "contrasts", "xlevels", "anova"),
    )

    def __init__(
        self,
        origin: ModelCall,
        frame: ModelFrame,
        design: Design,
        family: Family,
        start: Doubles | None,
        control: dict[str, Any],
    ) -> None:
        self.origin, self.frame, self.design, self.family = origin, frame, design, family
        self.control, self.offset = control, frame.offset
        if self.offset is not None:
            require_finite(self.offset, "the offset")
        if start is not None and len(start) != len(design.columns):
            raise RError(f"'start' needs one value for each of {', '.join(design.columns)}")
        self.outcome = read_response(frame, family)
        self.response, self.case_weights = self.outcome.y, self.outcome.weights
        self.problem = problem = Problem(
            family,
            self.response,
            self.outcome.weights,
            self.offset,
            self._extra("mustart", self.outcome.first_means),
            control["epsilon"],
            int(control["maxit"]),
        )
        self.scored = scored = score(problem, design.matrix, start, self._extra("etastart", None))
        self.decomposition, self.used = scored.decomposition, scored.used
        self.estimates, self.raw_effects = scored.estimates, scored.effects
        self.iter = scored.iterations
        self.converged, self.boundary = scored.converged, scored.boundary

    @property
    def means(self) -> Doubles:
        return self.scored.mu

    @property
    def deviance(self) -> float:
        return self.scored.deviance

    def _extra(self, name: str, default: Any) -> Any:
        extras = self.frame.extras
        return as_numbers(extras[name], f"'{name}'") if name in extras else default

    @functools.cached_property
    @np.errstate(all="ignore")
    def null_deviance(self) -> float:
        problem, size = self.problem, self.frame.size
        if not self.has_intercept:
            offset = np.zeros(size) if self.offset is None else self.offset
            return problem.deviance(LINKS[self.family.link].inverse(offset))
        if self.offset is not None:
            return score(problem, np.ones((size, 1)), eta=self.scored.eta).deviance
        mean = total(problem.weights * problem.y) / total(problem.weights)
        return problem.deviance(np.full(size, mean))

    @functools.cached_property
    def log_likelihood(self) -> tuple[float, int]:
        """Its value, and the number of parameters."""
        name = self.family.family
        value = log_likelihood(name, self.outcome, self.means, self.deviance)
        return value, self.rank + (name in ("gaussian", "Gamma", "inverse.gaussian"))

    @property
    def aic(self) -> float:
        value, count = self.log_likelihood
        return -2 * value + 2 * count

    @property
    def has_known_dispersion(self) -> bool:
        return self.family.dispersion == 1

    @functools.cached_property
    def dispersion(self) -> float:
        """1, or else Pearson's estimate."""
        if self.has_known_dispersion:
            return 1.0
        if self.df_residual <= 0:
            return math.nan
        errors = self.errors if self.used is None else self.errors[self.used]
        return total(self.scored.roots**2 * errors**2) / self.df_residual

    @functools.cached_property
    @np.errstate(all="ignore")
    def errors(self) -> Doubles:
        """The working residuals."""
        return (self.response - self.means) / LINKS[self.family.link].slope(self.scored.eta)

    @np.errstate(all="ignore")
    def errors_of_type(self, kind: str) -> Doubles:
        """The "deviance", "pearson", "working" or "response" residuals."""
        kind = match_arg(kind, _RESIDUAL_TYPES, "type")
        variance, weights = VARIANCES[self.family.varfun], self.problem.weights
        gaps = self.response - self.means
        if kind == "pearson":
            return gaps * np.sqrt(weights) / np.sqrt(variance.of_mean(self.means))
        if kind != "deviance":
            return gaps if kind == "response" else self.errors
        if self.df_residual <= 0:
            return np.zeros(len(gaps))
        sizes = np.sqrt(np.maximum(weights * variance.unit_deviance(self.response, self.means), 0))
        return np.where(gaps > 0, sizes, -sizes)

    @property
    def weighted_errors(self) -> Doubles:
        return self.errors_of_type("deviance")

    @property
    def working_weights(self) -> Doubles:
        weights = np.zeros(self.frame.size)
        weights[slice(None) if self.used is None else self.used] = self.scored.roots**2
        return weights

    @property
    def df_null(self) -> int:
        return self.observations - self.has_intercept

    @property
    def formula(self) -> str:
        return self.formula_text

    @property
    def residuals(self) -> Array:
        return self.by_row(self.errors)

    @property
    def fitted_values(self) -> Array:
        return self.by_row(self.means)

    @property
    def linear_predictors(self) -> Array:
        return self.by_row(self.scored.eta)

    @property
    def weights(self) -> Array:
        return self.by_row(self.working_weights)

    @property
    def prior_weights(self) -> Array:
        return self.by_row(self.problem.weights)

    def console_lines(self, digits: int | None = None) -> list[str]:  # type: ignore[override]
        digits = digits or default_digits()
        first, *rest = self.origin.lines()
        null, residual, aic = (
            significant(value, digits) for value in (self.null_deviance, self.deviance, self.aic)
        )
        return [
            *("", f"Call:  {first}", *rest, ""),
            *self.estimate_lines(digits),
            *[""] * (1 if len(self.estimates) else 2),
            f"Degrees of Freedom: {self.df_null} Total (i.e. Null);  {self.df_residual} Residual",
            *(f"  ({note})" for note in self.deletion_note()),
            f"Null Deviance:\t    {null} ",
            f"Residual Deviance: {residual} \tAIC: {aic}",
        ]
