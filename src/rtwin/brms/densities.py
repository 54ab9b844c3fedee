"""Priors in Stan's notation (Stan Functions Reference), read into what the sampler needs."""

import dataclasses
import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.brms.links import special
from rtwin.brms.observations import LOG_ROOT_TWO_PI
from rtwin.brms.sampler import scalars
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.stats.formulas.evaluation import Scope
from rtwin.stats.formulas.syntax import Call, Constant, Node, fail, parse_expression

_INF = math.inf
_ndtr, _ndtri = special("ndtr"), special("ndtri")


def log_beta(a: float, b: float) -> float:
    """The log of the beta function."""
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


@dataclasses.dataclass(frozen=True)
class _Kind:
    """Each function takes the sampler's three arguments last."""

    normaliser: Callable[..., float]  # the log of what the sampler's density integrates to
    cdf: Callable[..., Any]
    quantile: Callable[..., Any]


_KINDS = {
    scalars.NORMAL: _Kind(
        lambda a, b, nu: math.log(b) + LOG_ROOT_TWO_PI,
        lambda x, a, b, nu: _ndtr((x - a) / b),
        lambda p, a, b, nu: a + b * _ndtri(p),
    ),
    scalars.STUDENT: _Kind(
        lambda a, b, nu: math.log(b) + 0.5 * math.log(nu) + log_beta(nu / 2, 0.5),
        lambda x, a, b, nu: special("stdtr")(nu, (x - a) / b),
        lambda p, a, b, nu: a + b * special("stdtrit")(nu, p),
    ),
    scalars.LAPLACE: _Kind(
        lambda a, b, nu: math.log(2 * b),
        lambda x, a, b, nu: 0.5 * np.exp((x - a) / b) if x < a else 1 - 0.5 * np.exp((a - x) / b),
        lambda p, a, b, nu: a + b * np.sign(0.5 - p) * np.log(2 * np.minimum(p, 1 - p)),
    ),
    scalars.LOGISTIC: _Kind(
        lambda a, b, nu: math.log(b),
        lambda x, a, b, nu: special("expit")((x - a) / b),
        lambda p, a, b, nu: a + b * special("logit")(p),
    ),
    scalars.GAMMA: _Kind(
        lambda a, b, nu: math.lgamma(a) - a * math.log(b),
        lambda x, a, b, nu: special("gammainc")(a, b * x),
        lambda p, a, b, nu: special("gammaincinv")(a, p) / b,
    ),
    scalars.INVERSE_GAMMA: _Kind(
        lambda a, b, nu: math.lgamma(a) - a * math.log(b),
        lambda x, a, b, nu: special("gammaincc")(a, b / x),
        lambda p, a, b, nu: b / special("gammainccinv")(a, p),
    ),
    scalars.LOGNORMAL: _Kind(
        lambda a, b, nu: math.log(b) + LOG_ROOT_TWO_PI,
        lambda x, a, b, nu: _ndtr((np.log(x) - a) / b),
        lambda p, a, b, nu: np.exp(a + b * _ndtri(p)),
    ),
    scalars.WEIBULL: _Kind(
        lambda a, b, nu: a * math.log(b) - math.log(a),
        lambda x, a, b, nu: -np.expm1(-((x / b) ** a)),
        lambda p, a, b, nu: b * (-np.log1p(-p)) ** (1 / a),
    ),
    scalars.BETA: _Kind(
        lambda a, b, nu: log_beta(a, b),
        lambda x, a, b, nu: special("betainc")(a, b, x),
        lambda p, a, b, nu: special("betaincinv")(a, b, p),
    ),
    scalars.FLAT: _Kind(
        lambda a, b, nu: math.log(b - a),
        lambda x, a, b, nu: (x - a) / (b - a),
        lambda p, a, b, nu: a + (b - a) * p,
    ),
}


@dataclasses.dataclass(frozen=True)
class Density:
    """A prior in the sampler's terms. A flat one lies between ``a`` and ``b``."""

    kind: int
    a: float
    b: float
    nu: float = 0.0

    @property
    def support(self) -> tuple[float, float]:
        """Where the density is not zero."""
        if self.kind == scalars.FLAT:
            return self.a, self.b
        if self.kind < scalars.GAMMA:
            return -_INF, _INF
        return 0.0, 1.0 if self.kind == scalars.BETA else _INF

    @property
    def is_proper(self) -> bool:
        """Whether it integrates to 1."""
        return self.kind != scalars.FLAT or math.isfinite(self.b - self.a)

    @property
    def is_constant(self) -> bool:
        """Whether it fixes the parameter."""
        return self.kind == scalars.FLAT and self.a == self.b

    def _cdf(self, x: float) -> float:
        low, high = self.support
        if not low < x < high:
            return float(x >= high)
        return float(_KINDS[self.kind].cdf(x, self.a, self.b, self.nu))

    def _is_mirrored(self, lower: float) -> bool:
        """Far out in an upper tail the distribution function rounds to 1, so use the lower."""
        return scalars.FLAT < self.kind < scalars.GAMMA and lower > self.a

    def log_constant(self, lower: float, upper: float) -> float:
        """What turns the sampler's log density into that of the prior cut off at these bounds."""
        if not self.is_proper or self.is_constant:
            return 0.0
        if self._is_mirrored(lower):
            lower, upper = 2 * self.a - upper, 2 * self.a - lower
        mass = max(self._cdf(upper) - self._cdf(lower), 5e-324)
        return -_KINDS[self.kind].normaliser(self.a, self.b, self.nu) - math.log(mass)

    def quantiles(self, p: Doubles, lower: float, upper: float) -> Doubles:
        """Of the prior cut off at these bounds."""
        if self._is_mirrored(lower):
            return 2 * self.a - self.quantiles(1 - p, 2 * self.a - upper, 2 * self.a - lower)
        start, end = self._cdf(lower), self._cdf(upper)
        return np.asarray(
            _KINDS[self.kind].quantile(start + p * (end - start), self.a, self.b, self.nu)
        )


FLAT = Density(scalars.FLAT, -_INF, _INF)

# For each of Stan's names: which arguments must be positive, and the density from them.
_NOTATION: dict[str, tuple[str, Callable[..., Density]]] = {
    "normal": (".+", lambda mu, sigma: Density(scalars.NORMAL, mu, sigma)),
    "std_normal": ("", lambda: Density(scalars.NORMAL, 0, 1)),
    "student_t": ("+.+", lambda nu, mu, sigma: Density(scalars.STUDENT, mu, sigma, nu)),
    "cauchy": (".+", lambda mu, sigma: Density(scalars.STUDENT, mu, sigma, 1)),
    "double_exponential": (".+", lambda mu, sigma: Density(scalars.LAPLACE, mu, sigma)),
    "logistic": (".+", lambda mu, sigma: Density(scalars.LOGISTIC, mu, sigma)),
    "exponential": ("+", lambda rate: Density(scalars.GAMMA, 1, rate)),
    "gamma": ("++", lambda shape, rate: Density(scalars.GAMMA, shape, rate)),
    "chi_square": ("+", lambda nu: Density(scalars.GAMMA, nu / 2, 0.5)),
    "inv_gamma": ("++", lambda shape, scale: Density(scalars.INVERSE_GAMMA, shape, scale)),
    "lognormal": (".+", lambda mu, sigma: Density(scalars.LOGNORMAL, mu, sigma)),
    "weibull": ("++", lambda shape, scale: Density(scalars.WEIBULL, shape, scale)),
    "beta": ("++", lambda a, b: Density(scalars.BETA, a, b)),
    "uniform": ("..", lambda low, high: Density(scalars.FLAT, low, high)),
    "constant": (".", lambda value: Density(scalars.FLAT, value, value)),
}


def _is_whole(node: Node) -> bool:
    """Whether Stan reads it as an integer."""
    if isinstance(node, Constant):
        return node.span.source[node.span.start : node.span.end].isdigit()
    return (
        isinstance(node, Call) and node.function in "(+-*/" and all(map(_is_whole, node.arguments))
    )


def stan_number(node: Node) -> float:
    """The value of a number, or of arithmetic on numbers."""
    if isinstance(node, Constant) and type(node.value) is float:
        return node.value
    if not isinstance(node, Call):
        fail("a prior's arguments must be numbers; write the value into the text", node.span)
    values = [stan_number(argument) for argument in node.arguments]
    if node.function == "-" and len(values) == 1:
        return -values[0]
    if node.function == "/" and _is_whole(node) and values[1] and values[0] % values[1]:
        fail("Stan would divide these as integers and drop the rest; write 1.0 / 2", node.span)
    return float(Scope(None).evaluate(Call(node.function, tuple(map(Constant, values)))))


def _arguments(call: Call, signs: str) -> list[float]:
    if len(call.arguments) != len(signs) or call.names:
        fail(f"{call.function}() takes {len(signs)} unnamed arguments", call.span)
    values = list(map(stan_number, call.arguments))
    for value, sign, node in zip(values, signs, call.arguments, strict=True):
        if not math.isfinite(value) or (sign == "+" and value <= 0):
            wanted = "positive" if sign == "+" else "finite"
            fail(f"this argument of {call.function}() must be {wanted}", node.span)
    return values


@functools.lru_cache(maxsize=256)
def parse_density(text: str) -> Density:
    """The prior of a scalar, such as ``normal(0, 2)``. No text means a flat one."""
    if not text.strip():
        return FLAT
    call = parse_expression(text)
    if not isinstance(call, Call) or call.function not in _NOTATION:
        raise RError(f"the prior '{text}' is not implemented; use one of {', '.join(_NOTATION)}")
    signs, make = _NOTATION[call.function]
    values = _arguments(call, signs)
    if call.function == "uniform" and values[0] >= values[1]:
        fail("uniform() needs its lower end first", call.span)
    return make(*values)


def parse_lkj(text: str) -> float:
    """The shape of a prior on correlations."""
    call = parse_expression(text.strip() or "lkj(1)")
    if not isinstance(call, Call) or call.function not in ("lkj", "lkj_corr", "lkj_corr_cholesky"):
        raise RError(f"correlations take the prior lkj(eta), not '{text}'")
    return _arguments(call, "+")[0]
