"""Predictions from a fit: draws of them, and their summaries.

All take ``newdata``; ``re_formula``, where `NA` leaves out the group terms; ``ndraws`` or
``draw_ids``; and ``allow_new_levels`` with ``sample_new_levels``.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.brms.estimates import PROBS, estimate_names, estimates, summarised
from rtwin.brms.fit import Brmsfit, as_fit
from rtwin.brms.predictor import Predictions
from rtwin.core.arrays import Array, Doubles, labelled
from rtwin.core.conditions import match_arg
from rtwin.core.levels import public

_OfBlock = Callable[[slice], Doubles]


def _reported(
    rows: Predictions,
    of_block: _OfBlock,
    summary: bool = False,
    robust: bool = False,
    probs: Any = PROBS,
) -> Array:
    if not summary:
        return rows.whole(of_block).T
    table = rows.whole(lambda block: estimates(of_block(block), probs, robust))
    return labelled(table, (None, estimate_names(probs)))


def _parameter(rows: Predictions, dpar: str | None, linear: bool) -> _OfBlock:
    def of_block(block: slice) -> Doubles:
        values = rows.parameter(dpar or "mu", block, linear=linear)
        return np.broadcast_to(values, (block.stop - block.start, rows.count))

    return of_block


def by_method(rows: Predictions, method: str, dpar: str | None = None) -> _OfBlock:
    """What a ``method`` argument asks for."""
    aliases = {"fitted": "posterior_epred", "predict": "posterior_predict"}
    methods = {
        "posterior_epred": _parameter(rows, dpar, False) if dpar else rows.expected,
        "posterior_predict": rows.simulated,
        "posterior_linpred": _parameter(rows, dpar, True),
    }
    return methods[match_arg(aliases.get(method, method), tuple(methods), "method")]


@public("close", "posterior_epred")
def posterior_epred(
    object: Brmsfit,
    newdata: Any = None,
    re_formula: Any = None,
    *,
    dpar: str | None = None,
    **named: Any,
) -> Array:
    """Draws of the response's mean, or of the parameter ``dpar``, as [draw, row].

    ``re_formula=r.NA`` leaves out the group terms. It also takes ``ndraws``, ``draw_ids``,
    ``allow_new_levels`` and ``sample_new_levels``.
    """
    fit = as_fit(object, "posterior_epred")
    return fitted_summary(fit, newdata, re_formula, dpar=dpar, summary=False, **named)


@public("close", "posterior_linpred")
def posterior_linpred(
    object: Brmsfit,
    transform: bool = False,
    newdata: Any = None,
    re_formula: Any = None,
    *,
    dpar: str | None = None,
    **named: Any,
) -> Array:
    """Draws of the linear predictor, or with ``transform`` of its inverse link, as [draw, row]."""
    rows = Predictions(as_fit(object, "posterior_linpred"), newdata, re_formula, **named)
    return _reported(rows, _parameter(rows, dpar, not transform))


@public("close", "posterior_predict")
def posterior_predict(
    object: Brmsfit, newdata: Any = None, re_formula: Any = None, **named: Any
) -> Array:
    """New responses, as [draw, row], from R's stream. The arguments are `posterior_epred`'s."""
    rows = Predictions(as_fit(object, "posterior_predict"), newdata, re_formula, **named)
    return _reported(rows, rows.simulated)


@public("close", "log_lik")
def log_lik(object: Brmsfit, newdata: Any = None, re_formula: Any = None, **named: Any) -> Array:
    """The log likelihood of each observation, as [draw, row]."""
    rows = Predictions(as_fit(object, "log_lik"), newdata, re_formula, **named)
    return _reported(rows, rows.log_likelihood)


@public("close", "bayes_R2")
def bayes_R2(
    object: Brmsfit, *, summary: bool = True, robust: bool = False, probs: Any = PROBS, **named: Any
) -> Array:
    """The share of variance explained, draw by draw (Gelman, Goodrich, Gabry and Vehtari 2019)."""
    rows = Predictions(as_fit(object, "bayes_R2"), **named)
    sums, squares = np.zeros((2, 2, rows.count))
    first = rows.expected(slice(0, 1))
    for block in rows.blocks():
        expected = rows.expected(block)
        # Measured from the first row, the sums of squares do not cancel.
        for k, part in enumerate(
            (expected - first, expected - rows.y[block] - (first - rows.y[0]))
        ):
            sums[k] += part.sum(axis=0)
            squares[k] += np.einsum("ij,ij->j", part, part)
    explained, left = np.maximum(squares - sums**2 / rows.size, 0)
    draws = (explained / (explained + left))[:, np.newaxis]
    return (
        summarised(draws, [["R2"]], probs, robust) if summary else labelled(draws, (None, ["R2"]))
    )


def fitted_summary(
    object: Brmsfit,
    newdata: Any = None,
    re_formula: Any = None,
    scale: str = "response",
    *,
    dpar: str | None = None,
    summary: bool = True,
    robust: bool = False,
    probs: Any = PROBS,
    **named: Any,
) -> Array:
    """``fitted``: the summary of `posterior_epred`, or of `posterior_linpred`."""
    is_linear = match_arg(scale, ("response", "linear"), "scale") == "linear"
    rows = Predictions(object, newdata, re_formula, **named)
    of_block = _parameter(rows, dpar, is_linear) if dpar or is_linear else rows.expected
    return _reported(rows, of_block, summary, robust, probs)


def predicted_summary(
    object: Brmsfit,
    newdata: Any = None,
    re_formula: Any = None,
    *,
    summary: bool = True,
    robust: bool = False,
    probs: Any = PROBS,
    **named: Any,
) -> Array:
    """``predict``: the summary of `posterior_predict`."""
    rows = Predictions(object, newdata, re_formula, **named)
    return _reported(rows, rows.simulated, summary, robust, probs)


def residual_summary(
    object: Brmsfit,
    newdata: Any = None,
    re_formula: Any = None,
    method: str = "posterior_predict",
    type: str = "ordinary",
    *,
    summary: bool = True,
    robust: bool = False,
    probs: Any = PROBS,
    **named: Any,
) -> Array:
    """``residuals``: the summary of the responses less their predictions."""
    match_arg(type, ("ordinary",), "type")
    rows = Predictions(object, newdata, re_formula, **named)
    predicted = by_method(rows, method)
    return _reported(rows, lambda block: rows.y[block] - predicted(block), summary, robust, probs)
