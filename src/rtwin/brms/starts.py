"""Where chains start, and a first metric: weighted least squares on the scale of the link."""

import dataclasses
import math

import numpy as np

from rtwin.brms.centring import fisher_weights
from rtwin.brms.links import LINKS
from rtwin.brms.parameters import Scalar
from rtwin.brms.posterior import Posterior, link_names
from rtwin.brms.sampler import likelihood, scalars
from rtwin.core.arrays import Doubles

_GUESSES = {"nu": 10.0, "shape": 2.0, "phi": 5.0}


@dataclasses.dataclass(eq=False)
class Start:
    """Two guesses at the posterior's centre, and a square root of its covariance."""

    fitted: Doubles
    plain: Doubles  # with no slopes, for links under which the fitted one may be out of range
    root: Doubles  # for the scalars and correlations
    eta: Doubles  # each linear predictor, as each row alone suggests it
    values: Doubles  # the fitted scalars in their natural form, and no effects or correlations


def first_guess(posterior: Posterior) -> Start:
    """A rough normal approximation. Warm-up corrects it, so it needs only the right magnitudes."""
    parameters, rows = posterior.parameters, posterior.rows
    model, n_scalars = parameters.model, len(parameters.scalars)
    eta, spread = _rough_predictors(posterior)
    counts = rows.response[2]
    weights = fisher_weights(posterior, eta)[0]
    fitted, plain, root = np.zeros(n_scalars), np.zeros(n_scalars), np.zeros((n_scalars,) * 2)
    for d, (places, link) in enumerate(
        zip(parameters.fixed.values(), link_names(model), strict=True)
    ):
        if d and rows.is_least_squares:
            fitted[places] = plain[places] = spread
            root[places, places] = spread / math.sqrt(len(model.y))
        elif places:
            own = weights if not d else counts / (eta[d] ** 2 if link == "identity" else 1)
            columns, chosen = rows.columns[places], [parameters.scalars[p] for p in places]
            target = eta[d] - rows.offsets[d]
            fitted[places], root[np.ix_(places, places)] = _regress(columns, own, target, chosen)
            if own.any():
                level = np.full_like(target, np.average(target, weights=own))
                plain[places] = _regress(columns, own, level, chosen)[0]
    for term in parameters.terms:
        sizes = np.sqrt(np.square(term.term.columns.matrix).mean(axis=0))
        scale = (
            0.5 * spread if term.term.dpar == "mu" and link_names(model)[0] == "identity" else 0.3
        )
        sds = np.arange(term.sds, term.sds + term.size)
        fitted[sds] = plain[sds] = scale / np.where(sizes > 0, sizes, 1)
        root[sds, sds] = 0.4 * fitted[sds]
    start = Start(
        np.zeros(parameters.size), np.zeros(parameters.size), 0.4 * np.eye(parameters.n_global),
        eta, np.zeros(parameters.n_values),
    )  # fmt: skip
    start.values[:n_scalars] = fitted
    for term in parameters.terms:
        start.values[term.cholesky :][: term.size**2] = np.eye(term.size).ravel()
    for s, scalar in enumerate(parameters.scalars):
        error = float(np.linalg.norm(root[s]))
        start.fitted[s], slope = _unbounded(fitted[s], error, *scalar.range)
        start.plain[s] = _unbounded(plain[s], error, *scalar.range)[0]
        start.root[s, :n_scalars] = root[s] / slope
    return start


def _rough_predictors(posterior: Posterior) -> tuple[Doubles, float]:
    """A value of each linear predictor for each row, and the response's standard deviation."""
    model, (y, trials, counts) = posterior.parameters.model, posterior.rows.response
    code, link = model.family.observation.code, model.family.link
    whole = np.log(model.y) if model.family.family == "lognormal" else model.y
    if model.trials is not None:
        whole = whole / np.maximum(model.trials, 1)
    spread = float(whole.std()) or 1.0
    if code == likelihood.BINOMIAL:
        y = (y * counts + 0.5) / (trials * counts + 1)
    elif code in (likelihood.POISSON, likelihood.NEGBINOMIAL):
        y = y + 0.5 / counts
    with np.errstate(all="ignore"):
        eta = np.array(LINKS[link].link(y))
    is_usable = np.isfinite(eta)
    eta[~is_usable] = eta[is_usable].min() if is_usable.any() else 0
    others = zip(model.family.observation.others, link_names(model)[1:], strict=True)
    guesses = [LINKS[name].link(np.full(len(y), _GUESSES.get(d, spread))) for d, name in others]
    return np.vstack([eta, *guesses]), spread


def _regress(
    columns: Doubles, weights: Doubles, target: Doubles, chosen: list[Scalar]
) -> tuple[Doubles, Doubles]:
    """Ridge estimates, and a square root of their covariance."""
    means, precisions = np.zeros(len(chosen)), np.zeros(len(chosen))
    for k, density in enumerate(scalar.density for scalar in chosen):
        if scalars.FLAT < density.kind < scalars.GAMMA:
            # Heavy tails give way to the data.
            width = density.b * (1 if density.kind == scalars.NORMAL or not weights.any() else 10)
            means[k], precisions[k] = density.a, width**-2
    information = (columns * weights) @ columns.T + np.diag(precisions)
    sizes = np.sqrt(information.diagonal())
    is_unknown = sizes == 0
    sizes = np.where(is_unknown, 1, sizes)
    values, vectors = np.linalg.eigh(information / np.outer(sizes, sizes) + np.diag(is_unknown))
    root = (vectors / np.sqrt(np.maximum(values, 1e-13))) @ vectors.T / sizes[:, np.newaxis]
    return root @ (root.T @ (columns @ (weights * target) + precisions * means)), root


def _unbounded(value: float, error: float, lower: float, upper: float) -> tuple[float, float]:
    """The sampler's coordinate for a value moved inside its bounds, and the scale between them."""
    if lower == upper:
        return 0.0, error
    if math.isinf(lower) and math.isinf(upper):
        return value, 1.0
    margin = min(error, (upper - lower) / 4)
    above = min(max(value - lower, margin), upper - lower - margin)
    below = min(max(upper - value, margin), upper - lower - margin)
    if math.isinf(upper):
        return math.log(above), above
    if math.isinf(lower):
        return math.log(below), -below
    return math.log(above / below), max(above * below / (upper - lower), error)
