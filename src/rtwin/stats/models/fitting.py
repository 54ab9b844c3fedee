"""``lm``, ``glm`` and ``aov``."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_doubles
from rtwin.stats.families import as_family
from rtwin.stats.formulas.design import Design, build_design
from rtwin.stats.formulas.evaluation import Scope
from rtwin.stats.formulas.frame import ModelFrame, build_frame

# These register their methods with the generics.
from rtwin.stats.models import (  # noqa: F401
    comparison,
    extractors,
    intervals,
    prediction,
    simulation,
    summaries,
)
from rtwin.stats.models.calls import ModelCall
from rtwin.stats.models.generalized import GeneralizedModel
from rtwin.stats.models.linear import LinearModel, Model
from rtwin.stats.models.strata import error_terms, stratified
from rtwin.stats.models.variance import VarianceModel

_EXTRAS = ("weights", "offset", "etastart", "mustart")


def prepared(arguments: Mapping[str, Any]) -> tuple[ModelFrame, Design]:
    """The frame and the design matrix for the arguments of a fitting function."""
    frame = build_frame(
        getattr(arguments["formula"], "formula_text", arguments["formula"]),
        arguments["data"],
        env=arguments["env"],
        subset=arguments["subset"],
        extras={name: arguments[name] for name in _EXTRAS if arguments.get(name) is not None},
        na_action=arguments["na_action"],
    )
    if not frame.size:
        raise RError("0 (non-NA) cases")
    design = build_design(frame, arguments["contrasts"])
    finite = np.isfinite(design.matrix)
    if np.count_nonzero(finite) < finite.size:
        raise RError(f"NA/NaN/Inf in '{design.columns[int(finite.all(axis=0).argmin())]}'")
    return frame, design


def _check(fit: Model, singular_ok: bool, method: str, only_method: str) -> None:
    if method != only_method:
        raise RError(f"method = {method!r} is not implemented, only {only_method!r}")
    if not singular_ok and fit.rank < len(fit.estimates):
        raise RError("singular fit encountered")


@public("close")
def lm(
    formula: str,
    data: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = None,
    method: str = "qr",
    model: bool = True,
    x: bool = False,
    y: bool = False,
    qr: bool = True,
    singular_ok: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    offset: Any = None,
    *,
    env: Mapping[str, Any] | None = None,
    data_name: str | None = None,
    call: str | None = None,
) -> LinearModel:
    """Fit a linear model, such as ``lm("mpg ~ wt + factor(cyl)", mtcars)``, by least squares.

    ``data`` is a DataFrame or a dict of vectors, and ``env`` a dict of further variables and
    functions. ``subset``, ``weights`` and ``offset`` are vectors, or R code in a string. Rows with
    NA are dropped, and a column that depends on earlier ones gets the coefficient NA.
    The ``Call:`` line shows ``data_name``, or else the R code given as ``call``. A fit always has
    the fields that ``model``, ``x``, ``y`` and ``qr`` ask for.
    """
    arguments = {
        "formula": formula,
        "data": data,
        "subset": subset,
        "weights": weights,
        "env": env,
        "na_action": na_action,
        "contrasts": contrasts,
        "offset": offset,
        "x": x or None,
        "y": y or None,
        "singular_ok": singular_ok and None,
    }
    fit = LinearModel(ModelCall(lm, arguments, data_name, call), *prepared(arguments))
    _check(fit, singular_ok, method, "qr")
    return fit


@public("own")
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> dict[str, Any]:
    """When `glm` stops: at a relative change in deviance below ``epsilon``, or after ``maxit``."""
    if not epsilon > 0:
        raise RError("value of 'epsilon' must be > 0")
    if not maxit >= 1:
        raise RError("maximum number of iterations must be > 0")
    if trace:
        raise RError("'trace' is not implemented")
    return {"epsilon": epsilon, "maxit": maxit, "trace": trace}


@public("close")
def glm(
    formula: str,
    family: Any = None,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = None,
    start: VectorLike = None,
    etastart: Any = None,
    mustart: Any = None,
    offset: Any = None,
    control: Mapping[str, Any] | None = None,
    model: bool = True,
    method: str = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    *,
    epsilon: float | None = None,
    maxit: int | None = None,
    env: Mapping[str, Any] | None = None,
    data_name: str | None = None,
    call: str | None = None,
) -> GeneralizedModel:
    """Fit a generalized linear model, such as ``glm("am ~ wt", r.binomial, mtcars)``.

    ``family`` is a family, its function or its name, and gaussian by default. A binomial response
    is 0 or 1, logical, a factor (all but its first level are successes), a proportion with
    ``weights``, or ``cbind(successes, failures)``. The other arguments are as for `lm`.
    """
    limits = {"epsilon": epsilon, "maxit": maxit}
    arguments = {
        "formula": formula,
        "family": family,
        "data": data,
        "weights": weights,
        "env": env,
        "subset": subset,
        "na_action": na_action,
        "start": start,
        "etastart": etastart,
        "mustart": mustart,
        "offset": offset,
        "control": control,
        "contrasts": contrasts,
        "x": x or None,
        "singular_ok": singular_ok and None,
        **limits,
    }
    settings = glm_control(**(control or {k: v for k, v in limits.items() if v is not None}))
    chosen = as_family("gaussian" if family is None else family)
    first = None if start is None else as_doubles(start)
    origin = ModelCall(glm, arguments, data_name, call)
    fit = GeneralizedModel(origin, *prepared(arguments), chosen, first, settings)
    _check(fit, singular_ok, method, "glm.fit")
    return fit


@public("close")
def aov(
    formula: Any,
    data: Any = None,
    projections: bool = False,
    qr: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    *,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = None,
    offset: Any = None,
    env: Mapping[str, Any] | None = None,
    data_name: str | None = None,
    call: str | None = None,
) -> Any:
    """An analysis of variance: an `lm` that prints, and summarises, by term.

    ``formula`` may be a fitted `lm`. With an ``Error(subject/condition)`` term, each stratum
    of error is analysed apart.
    """
    if projections:
        raise RError("'projections' is not implemented")
    arguments = {
        "formula": formula,
        "data": data,
        "subset": subset,
        "weights": weights,
        "env": env,
        "na_action": na_action,
        "contrasts": contrasts,
        "offset": offset,
    }
    origin = ModelCall(aov, arguments, data_name, call)
    if isinstance(formula, LinearModel) and data is None:
        return VarianceModel(origin, formula.frame, formula.design)
    if error_terms(terms := Scope(data).terms(formula)):
        return stratified(origin, terms)
    return VarianceModel(origin, *prepared(arguments))
