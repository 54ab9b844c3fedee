"""What each family accepts as a response, and its likelihood (``?family``)."""

import math
from typing import NamedTuple

import numpy as np

import rtwin
from rtwin.core.arrays import Array, Doubles
from rtwin.core.conditions import RError, warn
from rtwin.core.missing import NA
from rtwin.stats.families import VARIANCES, Family
from rtwin.stats.formulas.factors import Factor
from rtwin.stats.formulas.frame import ModelFrame
from rtwin.stats.models.arithmetic import total
from rtwin.stats.models.linear import numeric_response, prior_weights_of, require_finite

_COUNT_SLACK = 1e-3


class Response(NamedTuple):
    """A binomial response is a proportion, whose ``weights`` include its ``trials``."""

    y: Doubles
    weights: Doubles
    first_means: Doubles
    trials: Doubles | None = None


def read_response(frame: ModelFrame, family: Family) -> Response:
    """The response and weights of a frame, checked against the family's range."""
    weights = prior_weights_of(frame)
    weights = np.ones(frame.size) if weights is None else weights
    start = VARIANCES[family.varfun].start
    if family.family in ("binomial", "quasibinomial"):
        return _proportions(frame, weights, warns=family.family == "binomial")
    y, lowest = numeric_response(frame), family.varfun
    if family.family == "quasi":
        if lowest == "mu(1-mu)":
            return Response(y, weights, y.clip(0.001, 0.999))
        return Response(y, weights, y if lowest == "constant" else y + 0.1 * (y == 0))
    if lowest == "mu" and y.min() < 0:
        raise RError(f"negative values not allowed for the '{family.family}' family")
    if lowest in ("mu^2", "mu^3") and y.min() <= 0:
        raise RError(f"non-positive values not allowed for the '{family.family}' family")
    if family.family == "poisson" and (fractions := y[_is_fractional(y, 1e-7)]).size:
        warn(f"non-integer x = {fractions[0]:f}")
    return Response(y, weights, start(y, weights))


def _is_fractional(values: Doubles, slack: float) -> Array:
    return np.abs(values - np.rint(values)) > slack


def _proportions(frame: ModelFrame, weights: Doubles, *, warns: bool) -> Response:
    given, start = frame.response, VARIANCES["mu(1-mu)"].start
    if isinstance(given, Factor) and given.source == "factor":
        y = (given.codes > 0).astype(np.float64)
    elif isinstance(given, Factor):
        raise RError("y values must be 0 <= y <= 1, but they are strings; use factor() on them")
    elif given.ndim == 2 and given.shape[1] == 2:
        counts = np.asarray(given, np.float64)
        require_finite(counts, "the response")
        if counts.min() < 0:
            raise RError("negative counts not allowed: the columns are successes and failures")
        if warns and _is_fractional(counts, _COUNT_SLACK).any():
            warn("non-integer counts in a binomial glm!")
        trials = counts.sum(axis=1)
        y = counts[:, 0] / np.where(trials, trials, 1)
        return Response(y, weights * trials, start(y, trials), trials)
    else:
        y = numeric_response(frame)
    y = y * (weights != 0)
    if y.min() < 0 or y.max() > 1:
        raise RError("y values must be 0 <= y <= 1")
    if warns and _is_fractional(weights * y, _COUNT_SLACK).any():
        warn("non-integer #successes in a binomial glm!")
    return Response(y, weights, start(y, weights))


@np.errstate(all="ignore")
def log_likelihood(family: str, response: Response, mu: Doubles, deviance: float) -> float:
    """At the fitted means, and at the dispersion that the deviance gives. NA for a quasi family."""
    y, weights, _, trials = response
    if family == "gaussian":
        spread = float(np.log(2 * math.pi * deviance / len(y)))
        return (total(np.log(weights)) - len(y) * (spread + 1)) / 2
    if family == "binomial":
        sizes = trials if trials is not None and trials.max() > 1 else weights
        each = rtwin.dbinom(np.rint(sizes * y), np.rint(sizes), mu, log=True)
        return total(np.where(sizes > 0, weights / sizes, 0) * each)
    if family == "poisson":
        if _is_fractional(y, 1e-7).any():
            return -math.inf
        return total(weights * rtwin.dpois(y, mu, log=True))
    dispersion = deviance / total(weights)
    if family == "Gamma":
        return total(weights * rtwin.dgamma(y, 1 / dispersion, scale=mu * dispersion, log=True))
    if family == "inverse.gaussian":
        spread = float(np.log(2 * math.pi * dispersion))
        return -(total(weights) * (1 + spread) + 3 * total(np.log(y) * weights)) / 2
    return NA
