"""A fitted linear model (Chambers and Hastie 1992, Statistical Models in S, ch. 4)."""

import abc
import functools
import math
from typing import Any, ClassVar

import numpy as np

from rtwin.base.householder import Decomposition
from rtwin.base.products import thin_product
from rtwin.base.qr import QR
from rtwin.core.arrays import Array, Doubles, Strings, labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.missing import NA
from rtwin.core.number_text import format_doubles
from rtwin.core.results import RResult
from rtwin.printing.coefficients import default_digits
from rtwin.printing.vectors import Style, encode_string, named_lines
from rtwin.stats.formulas.design import Design
from rtwin.stats.formulas.factors import Factor
from rtwin.stats.formulas.frame import ModelFrame, as_numbers
from rtwin.stats.formulas.tables import formula_text, frame_as_data_frame, model_matrix
from rtwin.stats.models.arithmetic import ratio, total
from rtwin.stats.models.calls import ModelCall


def require_finite(values: Doubles, what: str) -> None:
    """Refuse infinities, and the NA that ``na.pass`` lets through."""
    if np.count_nonzero(np.isfinite(values)) != values.size:
        raise RError(f"NA/NaN/Inf in {what}")


def prior_weights_of(frame: ModelFrame) -> Doubles | None:
    """The ``weights`` argument, checked."""
    if "weights" not in frame.extras:
        return None
    weights = as_numbers(frame.extras["weights"], "'weights'")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise RError("missing, infinite or negative weights not allowed")
    return weights


def numeric_response(frame: ModelFrame) -> Doubles:
    """The response, if it is one finite number a row."""
    name = frame.terms.names[0] if frame.terms.has_response else ""
    y = as_numbers(frame.response, f"the response '{name}'")
    if len(y) != frame.size:
        raise RError(f"the response '{name}' has several columns, which is not implemented")
    require_finite(y, f"the response '{name}'")
    return y


def normal_log_likelihood(squares: float, size: int, weights: Doubles | None) -> float:
    """At the variance that maximises it, for ``size`` rows of positive weight."""
    gain = 0.0 if weights is None else total(np.log(weights[weights > 0]))
    spread = math.log(squares) if squares else -math.inf
    return 0.5 * (gain - size * (math.log(2 * math.pi) + 1 - math.log(size) + spread))


def deletion_note(frame: ModelFrame) -> list[str]:
    """R's line on the rows dropped for NA, if there are any."""
    if frame.omitted is None:
        return []
    count = len(frame.omitted)
    return [f"{count} observation{'s' * (count != 1)} deleted due to missingness"]


class Solution:
    """Weighted least squares. Rows of zero weight take no part, and ``used`` marks the rest."""

    def __init__(self, matrix: Doubles, y: Doubles, weights: Doubles | None) -> None:
        self.used = None if weights is None or weights.all() else weights > 0
        if self.used is not None and weights is not None:
            matrix, y, weights = matrix[self.used], y[self.used], weights[self.used]
        if not len(y):
            raise RError("0 (non-NA) cases")
        self.roots = None if weights is None else np.sqrt(weights)
        self.decomposition = Decomposition(matrix, self.roots)
        self.effects = self.decomposition.effects(y if self.roots is None else y * self.roots)

    def residuals(self) -> Doubles:
        """Of the rows used, and not weighted."""
        weighted = self.decomposition.projection(self.effects, self.decomposition.rank)
        return weighted if self.roots is None else weighted / self.roots


class Model(RResult, abc.ABC):
    """What linear and generalized linear fits share. Plain arrays serve the methods."""

    origin: ModelCall
    frame: ModelFrame
    design: Design
    decomposition: Decomposition
    estimates: Doubles  # NA where aliased
    response: Doubles
    offset: Doubles | None
    case_weights: Doubles | None  # as the user gave them
    used: Array | None  # the rows of the decomposition, unless it has all
    raw_effects: Doubles
    anova: Any = None  # the path that `step` took to this model

    @property
    @abc.abstractmethod
    def means(self) -> Doubles:
        """The fitted values."""

    @property
    @abc.abstractmethod
    def weighted_errors(self) -> Doubles:
        """The residuals whose squares add up to the deviance."""

    @property
    @abc.abstractmethod
    def deviance(self) -> float:
        """For least squares, the residual sum of squares."""

    @property
    @abc.abstractmethod
    def dispersion(self) -> float:
        """For least squares, the residual variance."""

    @property
    def x(self) -> Array:
        return model_matrix(self)

    @property
    def y(self) -> Array:
        return self.by_row(self.response)

    def r_fields(self) -> dict[str, Any]:
        fields = super().r_fields()
        return {name: value for name, value in fields.items() if value is not None}

    def by_row(self, values: Doubles) -> Array:
        """A copy with the names of the rows."""
        return labelled(values.copy(), (self.frame.row_names,))

    def restored(self, values: Array, rows: Array | None = None, filler: float = NA) -> Array:
        """Values for (some) rows with their names; ``na.exclude`` puts its rows back."""
        frame, columns = self.frame, (None,) * (values.ndim - 1)
        names = frame.row_names if rows is None else frame.row_names[rows]
        if frame.na_action != "na.exclude" or frame.omitted is None:
            return labelled(np.array(values), (names, *columns))
        before = frame.omitted - np.arange(len(frame.omitted))
        if rows is not None:
            before = np.append(0, rows.cumsum())[before]
        names = np.insert(names, before, frame.names_at(frame.omitted_rows))
        return labelled(np.insert(values, before, filler, axis=0), (names, *columns))

    def linear_predictor(self, matrix: Doubles) -> Doubles:
        """``matrix`` times the coefficients that could be estimated."""
        if self.rank == len(self.estimates):
            return thin_product(matrix, self.estimates)
        kept = self.decomposition.estimable
        return thin_product(matrix[:, kept], self.estimates[kept])

    @property
    def has_intercept(self) -> bool:
        return self.frame.terms.intercept

    @property
    def formula_text(self) -> str:
        """The formula, with ``.`` written out."""
        return formula_text(self.frame.terms.formula)

    terms = formula_text

    @property
    def call(self) -> str:
        return self.origin.text()

    @functools.cached_property
    def _names(self) -> Strings:
        return string_array(self.design.columns)

    @property
    def coefficients(self) -> Array:
        return labelled(self.estimates.copy(), (self._names.copy(),))

    @property
    def rank(self) -> int:
        return int(self.decomposition.rank)

    @property
    def observations(self) -> int:
        """How many rows have weight."""
        weights = self.case_weights
        return self.frame.size if weights is None else int(np.count_nonzero(weights))

    @property
    def df_residual(self) -> int:
        return self.observations - self.rank

    @property
    def assign(self) -> Array:
        return np.array(self.design.assign, np.int64)

    @property
    def estimable_names(self) -> Strings:
        return self._names.take(self.decomposition.estimable)

    @property
    def effects(self) -> Array:
        names = np.full(len(self.raw_effects), "", object)
        names[: self.rank] = self.estimable_names
        return labelled(self.raw_effects.copy(), (names,))

    @property
    def qr(self) -> QR:
        decomposition = self.decomposition
        matrix, leads = decomposition.packed()
        rows = self.frame.row_names if self.used is None else self.frame.row_names[self.used]
        columns = [self.design.columns[j] for j in decomposition.pivot]
        pivot = np.array(decomposition.pivot, np.int64) + 1
        return QR(labelled(matrix, (rows, columns)), np.int64(self.rank), leads, pivot)

    @property
    def na_action(self) -> Array | None:
        frame = self.frame
        if frame.omitted is None:
            return None
        names = frame.names_at(frame.omitted_rows)
        return labelled(frame.omitted + 1, (names,), r_class=frame.na_action.removeprefix("na."))

    @property
    def contrasts(self) -> dict[str, Any] | None:
        return self.design.shown_contrasts() or None

    @property
    def xlevels(self) -> dict[str, Strings]:
        predictors = zip(self.frame.terms.names[1:], self.frame.values[1:], strict=True)
        return {name: string_array(v.levels) for name, v in predictors if isinstance(v, Factor)}

    @property
    def model(self) -> Any:
        return frame_as_data_frame(self.frame)

    def deletion_note(self) -> list[str]:
        """R's line on the rows dropped for NA, if there are any."""
        return deletion_note(self.frame)

    def estimate_lines(self, digits: int) -> list[str]:
        """The coefficients under their names."""
        if not len(self.estimates):
            return ["No coefficients"]
        cells = format_doubles(self.estimates.tolist(), digits)
        names = [encode_string(name) for name in self.design.columns]
        return ["Coefficients:", *named_lines(cells, names, Style(print_gap=2))]


def require_fit(fit: Any) -> Model:
    """Refuse all but an lm, glm or aov."""
    if not isinstance(fit, Model):
        raise RError(f"a fit from lm, glm or aov is needed, not a {type(fit).__name__}")
    return fit


class LinearModel(Model):
    """The result of `lm`, with R's fields: ``coefficients``, ``residuals``, ``fitted_values``..."""

    r_class: ClassVar[tuple[str, ...]] = ("lm",)
    field_names = (
        *("coefficients", "residuals", "effects", "weights", "rank", "fitted.values", "assign"),
        *("qr", "df.residual", "na.action", "offset", "contrasts", "xlevels", "call", "terms"),
        *("model", "anova"),
    )

    def __init__(self, origin: ModelCall, frame: ModelFrame, design: Design) -> None:
        self.origin, self.frame, self.design = origin, frame, design
        self.response = numeric_response(frame)
        self.offset = frame.offset
        self.case_weights = prior_weights_of(frame)
        self.target = self.response if self.offset is None else self.response - self.offset
        if self.offset is not None:
            require_finite(self.offset, "the offset")
        self._solution = solution = Solution(design.matrix, self.target, self.case_weights)
        self.decomposition, self.used = solution.decomposition, solution.used
        self.raw_effects = solution.effects
        self.estimates = self.decomposition.coefficients(self.raw_effects)

    @functools.cached_property
    def errors(self) -> Doubles:
        """The residuals."""
        if self.used is None:
            return self._solution.residuals()
        errors = self.target - self.linear_predictor(self.design.matrix)
        errors[self.used] = self._solution.residuals()
        return errors

    @functools.cached_property
    def means(self) -> Doubles:
        explained = self.target - self.errors
        return explained if self.offset is None else explained + self.offset

    @property
    def weighted_errors(self) -> Doubles:
        weights = self.case_weights
        return self.errors if weights is None else np.sqrt(weights) * self.errors

    @functools.cached_property
    def deviance(self) -> float:
        squares = self.errors * self.errors
        return total(squares if self.case_weights is None else self.case_weights * squares)

    @property
    def dispersion(self) -> float:
        return ratio(self.deviance, self.df_residual)

    @property
    def log_likelihood(self) -> tuple[float, int]:
        """Its value, and the number of parameters."""
        return normal_log_likelihood(
            self.deviance, self.observations, self.case_weights
        ), self.rank + 1

    @property
    def residuals(self) -> Array:
        return self.by_row(self.errors)

    @property
    def fitted_values(self) -> Array:
        return self.by_row(self.means)

    @property
    def weights(self) -> Doubles | None:
        return None if self.case_weights is None else self.case_weights.copy()

    def console_lines(self, digits: int | None = None) -> list[str]:  # type: ignore[override]
        body = self.estimate_lines(digits or default_digits())
        return ["", "Call:", *self.origin.lines(), "", *body, ""]
