"""brms's link functions on arrays. Unlike a glm's, their inverses are never clamped."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rtwin.brms.sampler import likelihood


class Link(NamedTuple):
    """``code`` is the sampler's name for it."""

    code: int
    link: Callable[[Any], Any]
    inverse: Callable[[Any], Any]


def special(name: str) -> Callable[..., Any]:
    """A function of ``scipy.special``, which is loaded when it is first called."""

    def call(*arguments: Any) -> Any:
        import scipy.special

        return getattr(scipy.special, name)(*arguments)

    return call


LINKS = {
    "identity": Link(likelihood.IDENTITY, np.asarray, np.asarray),
    "log": Link(likelihood.LOG, np.log, np.exp),
    "logm1": Link(likelihood.LOGM1, lambda x: np.log(x - 1), lambda x: np.exp(x) + 1),
    "inverse": Link(likelihood.INVERSE, np.reciprocal, np.reciprocal),
    "sqrt": Link(likelihood.SQRT, np.sqrt, np.square),
    "softplus": Link(
        likelihood.SOFTPLUS, lambda x: x + np.log(-np.expm1(-x)), lambda x: np.logaddexp(0, x)
    ),
    "logit": Link(likelihood.LOGIT, special("logit"), special("expit")),
    "probit": Link(likelihood.PROBIT, special("ndtri"), special("ndtr")),
    "cloglog": Link(
        likelihood.CLOGLOG, lambda x: np.log(-np.log1p(-x)), lambda x: -np.expm1(-np.exp(x))
    ),
    "cauchit": Link(
        likelihood.CAUCHIT,
        lambda x: np.tan(np.pi * (x - 0.5)),
        lambda x: np.arctan2(1, -x) / np.pi,
    ),
}
