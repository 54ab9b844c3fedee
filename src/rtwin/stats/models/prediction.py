"""``predict`` for linear and generalized linear models."""

import math
from typing import Any

import numpy as np

import rtwin
from rtwin.base.products import thin_product
from rtwin.core.arrays import Array, Doubles, RArray, dimnames_of, labelled
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_doubles, as_vector, result
from rtwin.stats.families import LINKS
from rtwin.stats.formulas.deparse import deparse
from rtwin.stats.formulas.design import build_design
from rtwin.stats.formulas.evaluation import Scope
from rtwin.stats.formulas.syntax import is_formula, parse_formula, variable_names
from rtwin.stats.generics import predict
from rtwin.stats.models.generalized import GeneralizedModel
from rtwin.stats.models.linear import LinearModel, Model

_ESTIMABILITY_TOLERANCE = 1e-6


def _new_offset(fit: Model, newdata: Any) -> Any:
    """As in R, the code of an ``offset`` argument is evaluated again, among the new variables."""
    given = fit.origin.arguments.get("offset")
    if given is None or isinstance(given, str) or callable(given):
        return given
    code = fit.origin.shown().get("offset")
    if code is not None and set(variable_names(code)) <= set(Scope(newdata).columns()):
        return deparse(code)
    warn("the offset of the fit was used for 'newdata'; to avoid that, put offset() in the formula")
    return given


class _Points:
    """The rows at which to predict: new data, or those of the fit."""

    def __init__(self, fit: Model, newdata: Any, na_action: Any) -> None:
        self.fit, self.is_new = fit, newdata is not None
        self.frame, self.matrix = fit.frame, fit.design.matrix
        if self.is_new:
            extras = {"offset": _new_offset(fit, newdata)}
            self.frame = fit.frame.replay(newdata, extras=extras, na_action=na_action)
            self.matrix = build_design(self.frame, fit.design.contrasts).matrix

    def named(self, values: Doubles, columns: Any = None) -> Array:
        if self.is_new:
            rows = labelled(values, (self.frame.row_names, None)[: values.ndim])
        else:
            rows = self.fit.restored(values)
        return rows if columns is None else labelled(rows, (dimnames_of(rows)[0], columns))

    @np.errstate(invalid="ignore")
    def predictor(self) -> Doubles:
        values, offset = self.fit.linear_predictor(self.matrix), self.frame.offset
        return values if offset is None else values + offset

    def unscaled_variances(self) -> Doubles:
        decomposition = self.fit.decomposition
        rotation = decomposition.solve_triangle(np.eye(decomposition.rank))
        rotated = thin_product(self.matrix[:, decomposition.estimable], rotation)
        return np.einsum("ij,ij->i", rotated, rotated)  # type: ignore[no-any-return]

    def flagged(self, prediction: Array) -> Array:
        """Mark the new rows that the data of a rank-deficient fit say nothing about."""
        decomposition, rank = self.fit.decomposition, self.fit.rank
        lost = len(decomposition.pivot) - rank
        if not (self.is_new and lost and isinstance(prediction, RArray)):
            return prediction
        aliases = decomposition.solve_triangle(decomposition.triangle()[:rank, rank:])
        null_space = np.linalg.qr(np.vstack([-aliases, np.eye(lost)])).Q
        outside = np.linalg.norm(self.matrix[:, decomposition.pivot] @ null_space, axis=1)
        rows = np.flatnonzero(
            outside > _ESTIMABILITY_TOLERANCE * np.linalg.norm(self.matrix, axis=1)
        )
        if rows.size:
            warn('prediction from rank-deficient fit; attr(*, "non-estim") has doubtful cases')
            prediction.attributes = {"non-estim": labelled(rows + 1, (self.frame.row_names[rows],))}
        return prediction

    def by_term(self, wanted: VectorLike) -> Array:
        """Each term's share of the predictor, centred if there is an intercept."""
        fit, labels = self.fit, self.fit.frame.terms.labels
        chosen = list(labels) if wanted is None else as_vector(wanted).tolist()
        if unknown := [t for t in chosen if isinstance(t, str) and t not in labels]:
            raise RError(f"the model has no term '{unknown[0]}'")
        numbers = [labels.index(t) + 1 if isinstance(t, str) else int(t) for t in chosen]
        estimates = np.nan_to_num(fit.estimates)
        centre = fit.design.matrix.mean(axis=0) * fit.has_intercept
        loadings = estimates[:, np.newaxis] * np.equal.outer(fit.assign, numbers)
        shares = self.named((self.matrix - centre) @ loadings, [labels[n - 1] for n in numbers])
        return labelled(shares, dimnames_of(shares), attributes={"constant": centre @ estimates})


def _prediction_weights(fit: LinearModel, newdata: Any, weights: Any) -> Doubles:
    if weights is None and fit.case_weights is not None:
        if newdata is None:
            warn("assuming prediction variance inversely proportional to weights used for fitting")
            return fit.case_weights
        warn("Assuming constant prediction variance even though model fit is weighted")
    if is_formula(weights):
        data = fit.origin.arguments["data"] if newdata is None else newdata
        weights = Scope(data, fit.frame.env).evaluate(parse_formula(weights).rhs)
    return as_doubles(1 if weights is None else weights)


@public("close")
def predict_lm(
    fit: LinearModel,
    newdata: Any = None,
    se_fit: bool = False,
    scale: float | None = None,
    df: float = math.inf,
    interval: str = "none",
    level: float = 0.95,
    type: str = "response",
    terms: VectorLike = None,
    na_action: Any = "na.pass",
    pred_var: VectorLike = None,
    weights: Any = None,
) -> Value:
    """`predict` for an `lm`. ``interval`` may be "confidence" or "prediction"."""
    interval = match_arg(interval, ("none", "confidence", "prediction"), "interval")
    points = _Points(fit, newdata, na_action)
    if match_arg(type, ("response", "terms"), "type") == "terms":
        if se_fit or interval != "none":
            raise RError('standard errors and intervals are not implemented for type = "terms"')
        return points.by_term(terms)
    centre = points.predictor()
    if not se_fit and interval == "none":
        return points.flagged(points.named(centre))
    variance, df = (fit.dispersion, fit.df_residual) if scale is None else (scale**2, df)
    variances = spread = points.unscaled_variances() * variance
    if interval == "prediction":
        if newdata is None:
            warn("predictions on current data refer to _future_ responses")
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = variances + (
                variance / _prediction_weights(fit, newdata, weights)
                if pred_var is None
                else as_doubles(pred_var)
            )
    if interval == "none":
        prediction = points.flagged(points.named(centre))
    else:
        half = rtwin.qt((1 - checked_level(level)) / 2, df) * np.sqrt(spread)
        bounds = np.array([centre, centre + half, centre - half]).T
        prediction = points.flagged(points.named(bounds, ("fit", "lwr", "upr")))
    if not se_fit:
        return prediction
    errors = points.named(np.sqrt(variances))
    is_bare = (newdata is None and fit.case_weights is None) or 1 in (len(errors), fit.rank)
    return {
        "fit": prediction,
        "se.fit": result(np.asarray(errors)) if is_bare else errors,
        "df": np.int64(df) if scale is None else df,
        "residual.scale": math.sqrt(variance),
    }


def checked_level(level: float) -> float:
    """A confidence level, which is a proportion."""
    if not 0 <= level <= 1:
        raise RError(f"'level' must be between 0 and 1, not {level}")
    return float(level)


@public("close")
def predict_glm(
    fit: GeneralizedModel,
    newdata: Any = None,
    type: str = "link",
    se_fit: bool = False,
    dispersion: float | None = None,
    terms: VectorLike = None,
    na_action: Any = "na.pass",
) -> Value:
    """`predict` for a `glm`, on the scale of the "link" or the "response"."""
    kind = match_arg(type, ("link", "response", "terms"), "type")
    points, link = _Points(fit, newdata, na_action), LINKS[fit.family.link]
    if kind == "terms":
        if se_fit:
            raise RError('standard errors are not implemented for type = "terms"')
        return points.by_term(terms)
    with np.errstate(all="ignore"):
        eta = points.predictor()
        prediction = points.flagged(points.named(eta if kind == "link" else link.inverse(eta)))
        if not se_fit:
            return prediction
        scale = math.sqrt(fit.dispersion if dispersion is None else dispersion)
        errors = np.sqrt(points.unscaled_variances()) * scale
        if kind == "response":
            errors *= np.abs(link.slope(eta))
    is_bare = (kind == "link" or fit.family.link == "identity") and 1 in (len(errors), fit.rank)
    shown = result(errors) if is_bare else points.named(errors)
    return {"fit": prediction, "se.fit": shown, "residual.scale": scale}


predict.register(LinearModel, predict_lm)
predict.register(GeneralizedModel, predict_glm)
