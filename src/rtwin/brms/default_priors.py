"""The priors that a model has: brms's defaults (``?set_prior``), overlaid with the user's."""

import dataclasses
from collections.abc import Iterator
from typing import Any

import numpy as np

from rtwin.base.collation import sort_key
from rtwin.base.means import mean
from rtwin.base.rounding import round as round_as_r
from rtwin.brms.links import LINKS
from rtwin.brms.model import Model, Predictor, build_model
from rtwin.brms.priors import BrmsPrior, PriorRow, as_priors
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.number_text import double_as_string

_FIXED_DEFAULTS = {
    "nu": "gamma(2, 0.1)",
    "shape": "inv_gamma(0.4, 0.3)",
    "phi": "gamma(0.01, 0.01)",
}
_LEAST_SCALE = 2.5


def _location_and_scale(model: Model, link: str) -> tuple[float | None, float]:
    """The response's median and MAD on the scale of a link, if brms takes them from the data."""
    link = "log" if model.family.family == "lognormal" else link
    if link not in ("identity", "log", "inverse", "sqrt") or any(
        type(v) is not float for v in model.binary
    ):
        return None, _LEAST_SCALE
    y = np.take(model.binary, model.y.astype(int)) if model.binary else model.y
    with np.errstate(all="ignore"):
        y = LINKS[link].link(np.where(y == 0, 0.1, y) if link in ("log", "inverse") else y)
        median = np.median(y)
        mad = 1.4826 * np.median(np.abs(y - median))
    location, scale = (
        float(round_as_r(float(x), 1)) if np.isfinite(x) else 0 for x in (median, mad)
    )
    return location, max(scale, _LEAST_SCALE)


def _student(location: float, scale: float) -> str:
    return f"student_t(3, {double_as_string(location)}, {double_as_string(scale)})"


def _scalar_default(model: Model, dpar: str) -> str:
    return _FIXED_DEFAULTS.get(dpar) or _student(0, _location_and_scale(model, "identity")[1])


def _intercept_default(model: Model, predictor: Predictor) -> str:
    dpar, offset = predictor.dpar, predictor.columns.offset
    location, scale = _location_and_scale(model, model.family.links[dpar])
    if dpar == "mu":
        if location is not None and offset is not None:
            location -= float(mean(offset))
        return _student(location or 0, scale)
    if model.family.links[dpar] == "identity":
        return _scalar_default(model, dpar)
    if dpar == "nu":
        return "normal(2.7, 0.8)"
    return _student(0, scale if dpar == "sigma" else _LEAST_SCALE)


def _predictor_rows(model: Model, predictor: Predictor) -> Iterator[PriorRow]:
    dpar = "" if predictor.dpar == "mu" else predictor.dpar
    if predictor.is_centred:
        yield PriorRow(_intercept_default(model, predictor), "Intercept", dpar=dpar)
    if slopes := predictor.columns.names[predictor.is_centred :]:
        yield from (PriorRow("", "b", coef, dpar=dpar) for coef in ("", *slopes))
    if predictor.groups:
        scale = _location_and_scale(model, model.family.link)[1]
        yield PriorRow(_student(0, scale), "sd", dpar=dpar, lb="0")
    for term in predictor.groups:
        yield from (PriorRow("", "sd", c, term.group, dpar) for c in ("", *term.columns.names))
        if term.has_correlations:
            yield PriorRow("lkj(1)", "cor")
            yield PriorRow("", "cor", group=term.group)


def _in_order(rows: list[PriorRow], *fields: str) -> BrmsPrior:
    """Sorted by these fields. Of two rows for the same thing, the later holds."""

    def order(row: PriorRow) -> list[Any]:
        return [sort_key(getattr(row, field)) for field in fields]

    return BrmsPrior(sorted({row.key: row for row in rows}.values(), key=order))


def default_priors(model: Model) -> BrmsPrior:
    """A row for everything that can have a prior."""
    rows = [row for p in model.predictors.values() for row in _predictor_rows(model, p)]
    for dpar in model.scalar_dpars:
        rows.append(PriorRow(_scalar_default(model, dpar), dpar, lb="1" if dpar == "nu" else "0"))
    return _in_order(rows, "dpar", "class_", "group", "coef")


def _as_cholesky(row: PriorRow) -> PriorRow:
    """brms files a prior on correlations under their Cholesky factor."""
    row = dataclasses.replace(row, dpar="") if row.dpar == "mu" else row
    if row.class_ not in ("cor", "L"):
        return row
    name, bracket, rest = row.prior.partition("(")
    text = "lkj_corr_cholesky(" + rest if name.strip() in ("lkj", "lkj_corr") else row.prior
    return dataclasses.replace(row, class_="L", prior=text if bracket else row.prior)


def model_priors(model: Model, given: Any, *, drop_unmatched: bool = False) -> BrmsPrior:
    """The defaults with the user's priors in their places."""
    defaults = BrmsPrior(map(_as_cholesky, default_priors(model).rows))
    chosen = [_as_cholesky(row) for row in as_priors(given).rows]
    if len({row.key for row in chosen}) < len(chosen):
        raise RError("Duplicated prior specifications are not allowed.")
    unmatched = [row for row in chosen if defaults.find(*row.key) is None]
    if unmatched and not drop_unmatched:
        listed = "\n".join(row.statement() for row in unmatched)
        raise RError(
            f"The following priors do not correspond to any model parameter: \n{listed}\n"
            "Function 'get_prior' might be helpful to you."
        )
    rows = list(defaults.rows)
    for row in chosen:
        if default := defaults.find(*row.key):
            wider = default if row.coef else defaults.in_effect(default)
            lb, ub = wider.lb if row.lb is None else row.lb, wider.ub if row.ub is None else row.ub
            rows.append(dataclasses.replace(row, lb=lb, ub=ub))
    return _in_order(rows, "class_", "group", "dpar", "coef")


@public("text", "get_prior")
def get_prior(
    formula: Any,
    data: Any,
    family: Any = None,
    *,
    data2: Any = None,
    drop_unused_levels: bool = True,
) -> BrmsPrior:
    """Everything in a model that can have a prior, with brms's defaults."""
    return default_priors(build_model(formula, data, family, data2, drop_unused_levels))


@public("text", "default_prior")
def default_prior(object: Any, data: Any, family: Any = None, **named: Any) -> BrmsPrior:
    """brms's newer name for `get_prior`."""
    return get_prior(object, data, family, **named)
