"""How each family turns its parameters into observations: density, moments and random draws.

The functions take ``mu``, then the family's other parameters, then for the binomial its trials.
They work on arrays that broadcast, with a row for each posterior draw.
"""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import numpy as np

import rtwin
from rtwin.brms.links import special
from rtwin.brms.sampler import likelihood

_gammaln, _betaln, _xlogy, _xlog1py = map(special, ("gammaln", "betaln", "xlogy", "xlog1py"))
LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)
_REAL_LINKS = ("identity", "log", "inverse", "softplus", "logit", "probit", "cloglog", "cauchit")
_UNIT_LINKS = ("logit", "probit", "cloglog", "cauchit", "identity", "log")
_COUNT_LINKS = ("log", "identity", "sqrt", "softplus")


@dataclasses.dataclass(frozen=True)
class Observation:
    """One family. ``constant`` is the part of the log density that the sampler leaves out."""

    code: int
    links: tuple[str, ...]  # the default first
    others: tuple[str, ...]
    log_density: Callable[..., Any]
    constant: Callable[[Any, Any], Any]
    variance: Callable[..., Any]  # of one trial, on the scale of mu
    draw: Callable[..., Any]
    mean: Callable[..., Any] = lambda mu, *others: mu


def _normal(y: Any, mu: Any, sigma: Any) -> Any:
    return -0.5 * np.square((y - mu) / sigma) - (np.log(sigma) + LOG_ROOT_TWO_PI)


def _student(y: Any, mu: Any, sigma: Any, nu: Any) -> Any:
    normaliser = _betaln(0.5 * nu, 0.5) + 0.5 * np.log(nu) + np.log(sigma)
    return -0.5 * (nu + 1) * np.log1p(np.square((y - mu) / sigma) / nu) - normaliser


def _log_choose(y: Any, trials: Any) -> Any:
    return -np.log1p(trials) - _betaln(y + 1, trials - y + 1)


def _binomial(y: Any, mu: Any, trials: Any) -> Any:
    return _log_choose(y, trials) + _xlogy(y, mu) + _xlog1py(trials - y, -mu)


def _negbinomial(y: Any, mu: Any, shape: Any) -> Any:
    ways = -np.log(shape + y) - _betaln(shape, y + 1)
    return ways + _xlogy(y, mu / (mu + shape)) - shape * np.log1p(mu / shape)


def _beta(y: Any, mu: Any, phi: Any) -> Any:
    a, b = mu * phi, (1 - mu) * phi
    return (a - 1) * np.log(y) + (b - 1) * np.log1p(-y) - _betaln(a, b)


OBSERVATIONS = {
    "gaussian": Observation(
        likelihood.GAUSSIAN,
        _REAL_LINKS,
        ("sigma",),
        _normal,
        lambda y, trials: -LOG_ROOT_TWO_PI + 0 * y,
        lambda mu, sigma: sigma**2,
        lambda n, mu, sigma: rtwin.rnorm(n, mu, sigma),
    ),
    "student": Observation(
        likelihood.STUDENT,
        _REAL_LINKS,
        ("sigma", "nu"),
        _student,
        lambda y, trials: -0.5 * math.log(math.pi) + 0 * y,
        # The inverse of the information, which unlike the variance always exists.
        lambda mu, sigma, nu: sigma**2 * (nu + 3) / (nu + 1),
        lambda n, mu, sigma, nu: mu + sigma * rtwin.rt(n, nu),
    ),
    "lognormal": Observation(
        likelihood.GAUSSIAN,
        ("identity", "inverse"),
        ("sigma",),
        lambda y, mu, sigma: _normal(np.log(y), mu, sigma) - np.log(y),
        lambda y, trials: -LOG_ROOT_TWO_PI - np.log(y),
        lambda mu, sigma: sigma**2,
        lambda n, mu, sigma: rtwin.rlnorm(n, mu, sigma),
        lambda mu, sigma: np.exp(mu + sigma**2 / 2),
    ),
    "bernoulli": Observation(
        likelihood.BINOMIAL,
        _UNIT_LINKS,
        (),
        lambda y, mu: np.log(np.where(y, mu, 1 - mu)),
        lambda y, trials: 0 * y,
        lambda mu: mu * (1 - mu),
        lambda n, mu: rtwin.rbinom(n, 1, mu),
    ),
    "binomial": Observation(
        likelihood.BINOMIAL,
        _UNIT_LINKS,
        (),
        _binomial,
        _log_choose,
        lambda mu: mu * (1 - mu),
        lambda n, mu, trials: rtwin.rbinom(n, trials, mu),
        lambda mu, trials: mu * trials,
    ),
    "poisson": Observation(
        likelihood.POISSON,
        _COUNT_LINKS,
        (),
        lambda y, mu: _xlogy(y, mu) - mu - _gammaln(y + 1),
        lambda y, trials: -_gammaln(y + 1),
        lambda mu: mu,
        lambda n, mu: rtwin.rpois(n, mu),
    ),
    "negbinomial": Observation(
        likelihood.NEGBINOMIAL,
        _COUNT_LINKS,
        ("shape",),
        _negbinomial,
        lambda y, trials: -_gammaln(y + 1),
        lambda mu, shape: mu + mu**2 / shape,
        lambda n, mu, shape: rtwin.rnbinom(n, shape, mu=mu),
    ),
    "beta": Observation(
        likelihood.BETA,
        _UNIT_LINKS,
        ("phi",),
        _beta,
        lambda y, trials: -LOG_ROOT_TWO_PI - np.log(y) - np.log1p(-y),
        lambda mu, phi: mu * (1 - mu) / (1 + phi),
        lambda n, mu, phi: rtwin.rbeta(n, mu * phi, (1 - mu) * phi),
    ),
}
