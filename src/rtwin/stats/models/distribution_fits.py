"""MASS's ``fitdistr``: maximum likelihood for one sample (Venables and Ripley 2002, ch. 16)."""

import dataclasses
import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

import rtwin
from rtwin.core.arrays import Array, Doubles, dimnames_of, labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.number_text import format_doubles
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import Value, VectorLike, as_doubles
from rtwin.stats.generics import coef, confint, logLik, vcov
from rtwin.stats.models.intervals import confint_default

_DENSITIES = {
    **{name: f"d{name}" for name in ("beta", "cauchy", "f", "gamma", "weibull")},
    "chi-squared": "dchisq",
    "exponential": "dexp",
    "geometric": "dgeom",
    "t": "dt",
    "log-normal": "dlnorm",
    "lognormal": "dlnorm",
    "logistic": "dlogis",
    "normal": "dnorm",
    "negative binomial": "dnbinom",
    "poisson": "dpois",
}


@dataclasses.dataclass(repr=False, eq=False)
class DistributionFit(RResult):
    """The result of `fitdistr`: the ``estimate``, its standard errors ``sd``, and ``loglik``."""

    r_class = ("fitdistr",)

    estimate: Array
    vcov: Array
    loglik: float
    n: np.int64
    is_exact: bool

    @property
    def sd(self) -> Array:
        with np.errstate(invalid="ignore"):
            return labelled(np.sqrt(np.diagonal(self.vcov)), dimnames_of(self.estimate))

    def r_fields(self) -> dict[str, Any]:
        last = ("n", "loglik") if self.is_exact else ("loglik", "n")
        return {name: self[name] for name in ("estimate", "sd", "vcov", *last)}

    def console_lines(self, digits: int | None = None) -> list[str]:  # type: ignore[override]
        names: Any = dimnames_of(self.estimate)[0]
        texts = format_doubles([*self.estimate, *self.sd], digits)
        cells = [f" {text}" for text in texts[: len(names)]] + [
            f"({t})" for t in texts[len(names) :]
        ]
        heads = [" " * ((len(cells[-1]) - len(name)) // 2 + 1) + name for name in names]
        table = labelled(string_array(cells).reshape(2, -1), (["", ""], heads))
        return console_lines(table, quote=False)


def _closed_form(density: str, x: Doubles) -> dict[str, tuple[float, float]] | None:
    """Each estimate, with its variance for one observation."""
    if density in ("dlnorm", "dexp") and not (x > 0 if density == "dlnorm" else x >= 0).all():
        raise RError("need positive values to fit this distribution")
    values = np.log(x) if density == "dlnorm" else x
    mean, variance = np.float64(rtwin.mean(values)), values.var()
    forms = {
        "dnorm": lambda: {"mean": (mean, variance), "sd": (variance**0.5, variance / 2)},
        "dlnorm": lambda: {"meanlog": (mean, variance), "sdlog": (variance**0.5, variance / 2)},
        "dpois": lambda: {"lambda": (mean, mean)},
        "dexp": lambda: {"rate": (1 / mean, mean**-2)},
        "dgeom": lambda: {"prob": (1 / (1 + mean), mean / (1 + mean) ** 3)},
    }
    return forms[density]() if density in forms else None  # type: ignore[no-untyped-call]


def _start(density: str, x: Doubles) -> dict[str, float]:
    """From moments or quartiles."""
    mean, variance = rtwin.mean(x), rtwin.var(x)
    if density in ("dgamma", "dweibull") and not (x >= 0 if density == "dgamma" else x > 0).all():
        raise RError("need positive values to fit this distribution")
    if density == "dgamma":
        return {"shape": mean * mean / variance, "rate": mean / variance}
    if density == "dweibull":
        shape = 1.2 / rtwin.sd(logs := rtwin.log(x))
        return {"shape": shape, "scale": math.exp(rtwin.mean(logs) + 0.572 / shape)}
    if density == "dnbinom":
        return {"size": mean * mean / (variance - mean) if variance > mean else 100, "mu": mean}
    middle, spread = rtwin.median(x), rtwin.IQR(x) / 2
    if density == "dt":
        return {"m": middle, "s": spread, "df": 10}
    if density in ("dcauchy", "dlogis"):
        return {"location": middle, "scale": spread}
    raise RError("'start' must be a dict of starting values for this distribution")


def _scaled_t(x: Doubles, m: float, s: float, df: float, log: bool) -> Value:
    return rtwin.dt((x - m) / s, df, log=log) - rtwin.log(s)


def _log_likelihood(density: Callable[..., Value], x: Doubles, given: Mapping[str, Any]) -> float:
    arguments = {name.replace("lambda", "lambda_"): value for name, value in given.items()}
    if "log" in inspect.signature(density).parameters:
        return float(rtwin.sum(density(x, **arguments, log=True)))
    return float(rtwin.sum(rtwin.log(density(x, **arguments))))


def _searched(
    density: Callable[..., Value], x: Doubles, start: Mapping[str, Any], given: dict[str, Any]
) -> tuple[Doubles, Doubles, float]:
    settings = {
        name: given.pop(name) for name in ("method", "lower", "upper", "control") if name in given
    }
    is_bounded = "lower" in settings or "upper" in settings
    settings.setdefault(
        "method", "L-BFGS-B" if is_bounded else "BFGS" if len(start) > 1 else "Nelder-Mead"
    )

    def deficit(point: Doubles) -> float:
        return -_log_likelihood(density, x, dict(zip(start, point.tolist(), strict=True)) | given)

    found = rtwin.optim(as_doubles(list(start.values())), deficit, hessian=True, **settings)
    if found["convergence"]:
        raise RError("optimization failed")
    return as_doubles(found["par"]), np.asarray(rtwin.solve(found["hessian"])), -found["value"]


@public("close")
@np.errstate(all="ignore")
def fitdistr(
    x: VectorLike,
    densfun: str | Callable[..., Value],
    start: Mapping[str, Any] | None = None,
    **given: Any,
) -> DistributionFit:
    """Fit a distribution, named as in "gamma" or given by its density, by maximum likelihood.

    Other arguments fix parameters; ``method``, ``lower``, ``upper`` and ``control`` are `optim`'s.
    """
    values = as_doubles(x, "'x' must be a non-empty numeric vector")
    if not values.size or not np.isfinite(values).all():
        raise RError("'x' is empty, or contains missing or infinite values")
    name = "" if callable(densfun) else _DENSITIES.get(densfun.lower())
    if name is None:
        raise RError(
            f"unsupported distribution {densfun!r}; these are known: {', '.join(_DENSITIES)}"
        )
    density = densfun if callable(densfun) else _scaled_t if name == "dt" else getattr(rtwin, name)
    if exact := _closed_form(name, values):
        if start is not None or given:
            raise RError(f"supplying pars for the {densfun} distribution is not supported")
        start, (estimates, variances) = exact, np.array(list(exact.values())).T
        covariance = np.diag(variances / values.size)
        loglik = _log_likelihood(density, values, dict(zip(exact, estimates, strict=True)))
    else:
        if start is None:
            start = {k: v for k, v in _start(name, values).items() if k not in given}
            if name == "dgamma":
                given["control"] = {
                    "parscale": [1 if k == "shape" else v for k, v in start.items()]
                }
        estimates, covariance, loglik = _searched(density, values, start, given)
    matrix = labelled(covariance.reshape(len(start), -1), (start, start))
    return DistributionFit(
        labelled(estimates, (start,)), matrix, loglik, np.int64(values.size), bool(exact)
    )


coef.register(DistributionFit, lambda fit: fit.estimate.copy())
vcov.register(DistributionFit, lambda fit: fit.vcov.copy())
confint.register(DistributionFit, confint_default)


@logLik.register
def _log_lik(fit: DistributionFit) -> Array:
    counts = {"df": np.int64(len(fit.estimate)), "nobs": fit.n}
    return labelled(np.array([fit.loglik]), r_class="logLik", attributes=counts)
