"""The families that `brm` fits, and the responses that each accepts."""

import dataclasses
from typing import Any

import numpy as np

from rtwin.brms.observations import OBSERVATIONS, Observation
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.results import RResult
from rtwin.core.vectors import typeof
from rtwin.stats.families import Family
from rtwin.stats.formulas.factors import Factor

_SCALE_LINKS = ("log", "identity", "softplus")
_OTHER_LINKS = dict.fromkeys(("sigma", "shape", "phi"), _SCALE_LINKS) | {
    "nu": ("logm1", "identity")
}


@dataclasses.dataclass(frozen=True, repr=False)
class BrmsFamily(RResult):
    """A family with the link of each of its parameters, ``mu`` first."""

    family: str
    links: dict[str, str]

    r_class = ("brmsfamily", "family")

    @property
    def link(self) -> str:
        """The link of ``mu``."""
        return self.links["mu"]

    @property
    def observation(self) -> Observation:
        """The distribution of the response."""
        return OBSERVATIONS[self.family]

    def r_fields(self) -> dict[str, Any]:
        others = {f"link_{dpar}": self.links[dpar] for dpar in self.observation.others}
        return {"family": self.family, "link": self.link, **others}

    def console_lines(self) -> list[str]:  # type: ignore[override]
        return ["", f"Family: {self.family} ", f"Link function: {self.link} ", ""]


def _checked_link(link: str | None, known: tuple[str, ...], owner: str) -> str:
    if link is not None and link not in known:
        listed = ", ".join(map(repr, known))
        raise RError(
            f"'{link}' is not a supported link for {owner}.\nSupported links are: {listed}"
        )
    return link or known[0]


@public("text")
def brmsfamily(
    family: str,
    link: str | None = None,
    link_sigma: str = "log",
    link_shape: str = "log",
    link_nu: str = "logm1",
    link_phi: str = "log",
) -> BrmsFamily:
    """A family for `brm` by name, with the links that apply where a parameter has a formula."""
    name = {"normal": "gaussian"}.get(family.lower(), family.lower())
    if name not in OBSERVATIONS:
        raise RError(f"family '{family}' is not implemented; use one of {', '.join(OBSERVATIONS)}")
    given = {"sigma": link_sigma, "shape": link_shape, "nu": link_nu, "phi": link_phi}
    links = {"mu": _checked_link(link, OBSERVATIONS[name].links, f"family '{name}'")}
    for dpar in OBSERVATIONS[name].others:
        links[dpar] = _checked_link(given[dpar], _OTHER_LINKS[dpar], f"parameter '{dpar}'")
    return BrmsFamily(name, links)


@public("text")
def student(link: str = "identity", link_sigma: str = "log", link_nu: str = "logm1") -> BrmsFamily:
    """Student's t family for `brm`: regression that resists outliers."""
    return brmsfamily("student", link, link_sigma=link_sigma, link_nu=link_nu)


@public("text")
def bernoulli(link: str = "logit") -> BrmsFamily:
    """The family for `brm` when the response has two values; the second counts as success."""
    return brmsfamily("bernoulli", link)


@public("text")
def negbinomial(link: str = "log", link_shape: str = "log") -> BrmsFamily:
    """The family for `brm` for counts with the variance ``mu + mu^2 / shape``."""
    return brmsfamily("negbinomial", link, link_shape=link_shape)


@public("text")
def lognormal(link: str = "identity", link_sigma: str = "log") -> BrmsFamily:
    """The family for `brm` for a response whose logarithm is normal."""
    return brmsfamily("lognormal", link, link_sigma=link_sigma)


@public("text")
def Beta(link: str = "logit", link_phi: str = "log") -> BrmsFamily:
    """The family for `brm` for proportions strictly between 0 and 1, with precision ``phi``."""
    return brmsfamily("beta", link, link_phi=link_phi)


def as_brms_family(family: Any) -> BrmsFamily:
    """A family from itself, its function, its name, or its name and link. None is gaussian."""
    family = family() if callable(family) else family
    if isinstance(family, BrmsFamily):
        return family
    if isinstance(family, Family):
        return brmsfamily(family.family, family.link)
    words = np.atleast_1d("gaussian" if family is None else family).tolist()
    if len(words) not in (1, 2) or not all(isinstance(word, str) for word in words):
        raise RError("Argument 'family' is invalid: pass one such as r.bernoulli(), or its name.")
    return brmsfamily(*words)


def binary_values(response: Any) -> tuple[Any, ...]:
    """What counts as failure and as success in a bernoulli response."""
    values: tuple[Any, ...]
    if isinstance(response, Factor):
        values = response.levels if len(response.levels) == 2 else response.used_levels()
    else:
        kind = bool if typeof(response) == "logical" else float
        values = tuple(np.unique(np.asarray(response, kind)).tolist())
    if len(values) > 2:
        raise RError("Family 'bernoulli' requires responses to contain only two different values.")
    if len(values) == 2:
        return values
    return (0.0, 1.0) if values[0] == 0 else (0.0, values[0])


def response_numbers(
    family: str, response: Any, trials: Doubles | None, binary: tuple[Any, ...]
) -> Doubles:
    """A response as numbers, once it is known to lie in the family's range."""

    def require(holds: Any, what: str) -> None:
        if not np.all(holds):
            raise RError(f"Family '{family}' requires {what}.")

    require(getattr(response, "ndim", 1) == 1 or response.shape[1] == 1, "a single response")
    if family == "bernoulli":
        values = np.ravel(np.array(response.levels, object)[response.codes]
                          if isinstance(response, Factor) else response)  # fmt: skip
        require((values == binary[0]) | (values == binary[1]), f"responses among {binary}")
        return np.asarray(values == binary[1], float)
    require(not isinstance(response, Factor), "numeric responses")
    y = np.asarray(response, float).ravel()
    require(np.isfinite(y), "finite responses")
    if family in ("binomial", "poisson", "negbinomial"):
        require(y % 1 == 0, "integer responses")
        require(y >= 0, "response greater than or equal to 0")
    if family in ("lognormal", "beta"):
        require(y > 0, "response greater than 0")
    if family == "beta":
        require(y < 1, "response smaller than 1")
    if trials is not None and (y > trials).any():
        raise RError("Number of trials is smaller than the number of events.")
    return y
