"""Error distributions and link functions (McCullagh and Nelder 1989, Generalized Linear Models)."""

import dataclasses
import math
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from rtwin.base.maths import exp
from rtwin.core.arrays import Doubles, with_attributes_of
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.results import RResult
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, result

Transform: TypeAlias = Callable[[Doubles], Doubles]
_EPSILON = sys.float_info.epsilon
_LOGIT_BOUND = 30
_EXACT_ROWS = 10_000


@dataclasses.dataclass(frozen=True)
class Link:
    """A link on plain arrays. As in R, the inverse keeps means off the ends of their range."""

    link: Transform
    inverse: Transform
    slope: Transform  # of the inverse
    is_valid: Callable[[Doubles], Any] = lambda eta: True


def _exp(values: Doubles) -> Doubles:
    """NumPy's is faster, but only C's gives R's last bit, which shows when a small fit diverges."""
    return exp(values) if 1 < len(values) <= _EXACT_ROWS else np.exp(values)


def _logistic(eta: Doubles) -> Doubles:
    odds = _exp(eta)
    if np.count_nonzero(beyond := np.abs(eta) > _LOGIT_BOUND):
        odds[beyond] = _EPSILON ** -np.sign(eta[beyond])
    return odds / (1 + odds)


def _logistic_slope(eta: Doubles) -> Doubles:
    odds = _exp(eta)
    slope: Doubles = odds / np.square(1 + odds)
    slope[np.abs(eta) > _LOGIT_BOUND] = _EPSILON
    return slope


def _normal_quantile(mu: Doubles) -> Doubles:
    from scipy.special import ndtri

    return ndtri(mu)


def _normal_probability(eta: Doubles) -> Doubles:
    from scipy.special import ndtr, ndtri

    return ndtr(eta.clip(ndtri(_EPSILON), -ndtri(_EPSILON)))


def _floored(values: Doubles) -> Doubles:
    return np.maximum(values, _EPSILON)


def _inside(mu: Doubles) -> Doubles:
    return mu.clip(_EPSILON, 1 - _EPSILON)


LINKS = {
    "identity": Link(np.array, np.array, np.ones_like),
    "log": Link(np.log, lambda eta: _floored(_exp(eta)), lambda eta: _floored(_exp(eta))),
    "logit": Link(lambda mu: np.log(mu / (1 - mu)), _logistic, _logistic_slope),
    "probit": Link(
        _normal_quantile,
        _normal_probability,
        lambda eta: _floored(np.exp(-eta * eta / 2) / math.sqrt(2 * math.pi)),
    ),
    "cauchit": Link(
        lambda mu: np.tan(np.pi * (mu - 0.5)),
        lambda eta: _inside(np.arctan2(1, -eta) / np.pi),
        lambda eta: _floored(1 / (np.pi * (1 + eta * eta))),
    ),
    "cloglog": Link(
        lambda mu: np.log(-np.log(1 - mu)),
        lambda eta: _inside(-np.expm1(-_exp(eta))),
        lambda eta: _floored(_exp(np.minimum(eta, 700)) * _exp(-_exp(eta))),
    ),
    "sqrt": Link(np.sqrt, np.square, lambda eta: 2 * eta, lambda eta: (eta > 0).all()),
    "inverse": Link(np.reciprocal, np.reciprocal, lambda eta: -1 / eta**2, np.all),
    "1/mu^2": Link(
        lambda mu: 1 / mu**2,
        lambda eta: 1 / np.sqrt(eta),
        lambda eta: -1 / (2 * eta**1.5),
        lambda eta: (eta > 0).all(),
    ),
}


@dataclasses.dataclass(frozen=True)
class Variance:
    """A variance function on plain arrays, with the deviance of one observation that it implies."""

    of_mean: Transform
    unit_deviance: Callable[[Doubles, Doubles], Doubles]
    is_valid: Callable[[Doubles], Any]
    start: Callable[[Doubles, Doubles], Doubles] = lambda y, weights: y  # from y and its weights


def _y_log_ratio(y: Doubles, mu: Doubles) -> Doubles:
    """``y log(y / mu)``, which is 0 at 0."""
    return y * np.log(y / mu + (y == 0))  # type: ignore[no-any-return]


def _is_positive(mu: Doubles) -> Any:
    return mu.min() > 0 and mu.max() < math.inf


VARIANCES = {
    "constant": Variance(np.ones_like, lambda y, mu: (y - mu) ** 2, lambda mu: True),
    "mu(1-mu)": Variance(
        lambda mu: mu * (1 - mu),
        lambda y, mu: 2 * (_y_log_ratio(y, mu) + _y_log_ratio(1 - y, 1 - mu)),
        lambda mu: mu.min() > 0 and mu.max() < 1,
        lambda y, weights: (weights * y + 0.5) / (weights + 1),
    ),
    "mu": Variance(
        np.array,
        lambda y, mu: 2 * (_y_log_ratio(y, mu) - (y - mu)),
        _is_positive,
        lambda y, weights: y + 0.1,
    ),
    "mu^2": Variance(
        np.square,
        lambda y, mu: -2 * (np.log(np.where(y == 0, 1, y / mu)) - (y - mu) / mu),
        _is_positive,
    ),
    "mu^3": Variance(lambda mu: mu**3, lambda y, mu: (y - mu) ** 2 / (y * mu**2), lambda mu: True),
}


def _elementwise(transform: Transform, x: VectorLike) -> Value:
    source = as_array(x)
    with np.errstate(all="ignore"):
        values = transform(as_doubles(source))
    return result(with_attributes_of(source, values.reshape(source.shape, order="F")))


@dataclasses.dataclass(frozen=True, repr=False)
class Family(RResult):
    """R's family object: ``family`` and ``link`` are names, and the rest are functions."""

    family: str
    link: str
    varfun: str

    r_class = ("family",)
    field_names = ("family", "link", "dispersion")

    def __post_init__(self) -> None:
        if self.link not in LINKS:
            raise RError(f"‘{self.link}’ link not recognised; the links are {', '.join(LINKS)}")
        if self.varfun not in VARIANCES:
            raise RError(f"'variance' \"{self.varfun}\" is invalid: use {', '.join(VARIANCES)}")

    @property
    def dispersion(self) -> float:
        """1 where the family fixes it, and NA where it is estimated."""
        return 1.0 if self.family in ("binomial", "poisson") else NA

    def linkfun(self, mu: VectorLike) -> Value:
        """From the mean to the linear predictor."""
        return _elementwise(LINKS[self.link].link, mu)

    def linkinv(self, eta: VectorLike) -> Value:
        """From the linear predictor to the mean."""
        return _elementwise(LINKS[self.link].inverse, eta)

    def mu_eta(self, eta: VectorLike) -> Value:
        """The derivative of `linkinv`."""
        return _elementwise(LINKS[self.link].slope, eta)

    def variance(self, mu: VectorLike) -> Value:
        """The variance at a mean, for a dispersion of 1."""
        return _elementwise(VARIANCES[self.varfun].of_mean, mu)

    def dev_resids(self, y: VectorLike, mu: VectorLike, wt: VectorLike) -> Value:
        """Each observation's share of the deviance."""
        deviance = VARIANCES[self.varfun].unit_deviance
        return _elementwise(lambda values: as_doubles(wt) * deviance(values, as_doubles(mu)), y)

    def console_lines(self) -> list[str]:  # type: ignore[override]
        return ["", f"Family: {self.family} ", f"Link function: {self.link} ", ""]


@public("close")
def gaussian(link: str = "identity") -> Family:
    """The normal family."""
    return Family("gaussian", link, "constant")


@public("close")
def binomial(link: str = "logit") -> Family:
    """The binomial family. Other usual links are "probit", "cloglog", "cauchit" and "log"."""
    return Family("binomial", link, "mu(1-mu)")


@public("close")
def poisson(link: str = "log") -> Family:
    """The Poisson family."""
    return Family("poisson", link, "mu")


@public("close")
def Gamma(link: str = "inverse") -> Family:
    """The gamma family."""
    return Family("Gamma", link, "mu^2")


@public("close")
def inverse_gaussian(link: str = "1/mu^2") -> Family:
    """The inverse Gaussian family."""
    return Family("inverse.gaussian", link, "mu^3")


@public("close")
def quasibinomial(link: str = "logit") -> Family:
    """The binomial variance with an estimated dispersion."""
    return Family("quasibinomial", link, "mu(1-mu)")


@public("close")
def quasipoisson(link: str = "log") -> Family:
    """The Poisson variance with an estimated dispersion."""
    return Family("quasipoisson", link, "mu")


@public("close")
def quasi(link: str = "identity", variance: str = "constant") -> Family:
    """Any link with the variance "constant", "mu(1-mu)", "mu", "mu^2" or "mu^3"."""
    return Family("quasi", link, variance)


_MAKERS: dict[str, Callable[[], Family]] = {
    "gaussian": gaussian,
    "binomial": binomial,
    "poisson": poisson,
    "Gamma": Gamma,
    "inverse.gaussian": inverse_gaussian,
    "quasibinomial": quasibinomial,
    "quasipoisson": quasipoisson,
    "quasi": quasi,
}


def as_family(family: Any) -> Family:
    """A family from itself, from its function, or from that function's name."""
    maker = _MAKERS.get(family.replace("_", ".")) if isinstance(family, str) else family
    made = maker() if callable(maker) else maker
    if not isinstance(made, Family):
        given = repr(family) if isinstance(family, str) else f"a {type(family).__name__}"
        raise RError(f"'family' not recognized: {given}; use one of {', '.join(_MAKERS)}")
    return made
