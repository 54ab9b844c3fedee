"""The plots of MASS that courses use: ``truehist`` and ``boxcox``."""

import math
from typing import Any

import numpy as np

from rtwin.base.products import inner
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_doubles, result
from rtwin.distributions.chi_squared import qchisq
from rtwin.graphics.devices import current_device, log_call, plotting
from rtwin.graphics.histogram import hist, nclass_FD, nclass_scott
from rtwin.graphics.invisible import InvisibleList
from rtwin.graphics.primitives import abline, segments, text
from rtwin.graphics.scatter import plot_default
from rtwin.graphics.styles import given
from rtwin.graphics.ticks import pretty

_RULES = {"scott": nclass_scott, "freedman-diaconis": nclass_FD, "fd": nclass_FD}
_SMOOTH = 100


@public("plot")
@plotting
def truehist(
    data: VectorLike,
    nbins: int | str = "Scott",
    h: float | None = None,
    x0: float | None = None,
    breaks: VectorLike = None,
    prob: bool = True,
    *,
    ymax: float | None = None,
    data_name: str = "data",
    **pars: Any,
) -> None:
    """A histogram of area 1. Bins of width ``h`` start from ``x0``, and hold their left end."""
    log_call(None)
    values = as_doubles(data)
    values = values[np.isfinite(values)]
    if not values.size:
        raise RError("'data' has no finite values")
    if breaks is None:
        count = (
            _RULES[match_arg(nbins.lower(), tuple(_RULES), "nbins")](values)
            if isinstance(nbins, str)
            else nbins
        )
        if h is None:
            h = float(np.diff(pretty(values, count))[0])
        if not h > 0:
            raise RError("'h' must be strictly positive")
        x0 = -h / 1000 if x0 is None else x0
        first, last = math.floor((values.min() - x0) / h), math.ceil((values.max() - x0) / h)
        breaks = x0 + h * np.arange(first, last + 1)
    style = given(col="cyan", main="", xlab=data_name, ylab="", ylim=ymax and (0, ymax))
    hist(values, breaks, not prob, right=False, fuzz=0, **style | pars)


def _profile(fit: Any, powers: Any, eps: float) -> Any:
    """Box and Cox (1964), JRSS B 26, 211-252, with the response scaled by its geometric mean."""
    if getattr(fit, "r_class", ())[-1:] != ("lm",) or "glm" in fit.r_class:
        raise RError("boxcox needs a formula, or a fit from lm or aov")
    if fit.case_weights is not None or fit.offset is not None:
        raise RError("boxcox is not implemented for a fit with weights or an offset")
    if (fit.response <= 0).any():
        raise RError("response variable must be positive")
    logs = np.log(fit.response) - np.log(fit.response).mean()
    heights = []
    for power in powers:
        t = power * logs
        y = (
            np.expm1(t) / power
            if abs(power) > eps
            else logs * (1 + t / 2 * (1 + t / 3 * (1 + t / 4)))
        )
        errors = fit.decomposition.effects(y)[fit.rank :]
        heights.append(-len(y) / 2 * math.log(inner(errors, errors)))
    return np.array(heights)


def _draw_profile(x: Any, y: Any, pars: dict[str, Any]) -> None:
    """With the best power and its 95% interval marked."""
    plot_default(x, y, **given(type="l", xlab="λ", ylab="log-Likelihood") | pars)
    limit = y.max() - qchisq(0.95, 1) / 2
    left, right, bottom, _ = current_device().frame.usr
    abline(h=limit, lty=3)
    text(left + (right - left) / 20, limit, "95%", pos=3)
    if 0 < y.argmax() < len(y) - 1:
        segments(x[y.argmax()], bottom, y1=y.max(), lty=3)
    for i in np.flatnonzero(np.diff(y > limit)):
        crossing = x[i] + (limit - y[i]) / (y[i + 1] - y[i]) * (x[i + 1] - x[i])
        segments(crossing, bottom, y1=limit, lty=3)


@public("close")
@plotting
def boxcox(
    object: Any,
    lambda_: VectorLike = None,
    plotit: bool = True,
    interp: bool | None = None,
    eps: float = 1 / 50,
    *,
    data: Any = None,
    env: Any = None,
    subset: Any = None,
    **pars: Any,
) -> Value:
    """The log-likelihood ``"y"`` of each power ``"x"`` of the response of a formula or an `lm`."""
    from rtwin.stats.models.fitting import lm
    from rtwin.stats.smoothing.splines import spline

    log_call(None)
    fit = lm(object, data, subset, env=env) if isinstance(object, str) else object
    x = -2 + np.arange(41) * 0.1 if lambda_ is None else as_doubles(lambda_).copy()
    y = _profile(fit, x, eps)
    if (plotit and len(x) < _SMOOTH) if interp is None else interp:
        x, y = spline(x, y, _SMOOTH).values()
    if plotit:
        _draw_profile(x, y, pars)
    return (InvisibleList if plotit else dict)(x=result(x), y=result(y))
