"""Autocorrelations and cross-correlations of series."""

import dataclasses
import math
from typing import Any

import numpy as np

import rtwin
from rtwin.base.rounding import round as r_round
from rtwin.core.arrays import Doubles, Strings, dimnames_of, labelled, named, string_array
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.number_text import format_doubles
from rtwin.core.results import RResult, console_lines
from rtwin.core.time_series import Period, bound_series
from rtwin.core.vectors import VectorLike, as_array, as_doubles, as_vector

_TITLES = {
    "correlation": "Autocorrelations",
    "covariance": "Autocovariances",
    "partial": "Partial autocorrelations",
}


@dataclasses.dataclass(repr=False, eq=False)
class Acf(RResult):
    """What `acf` returns. ``acf`` and ``lag`` are arrays by lag, series and series."""

    r_class = ("acf",)
    field_names = ("acf", "type", "n.used", "lag", "series", "snames")

    acf: Doubles
    type: str
    n_used: np.int64
    lag: Doubles
    series: str
    snames: Strings | str | None

    def console_lines(self, digits: int | None = 3, **_: Any) -> list[str]:
        digits = 3 if digits is None else digits
        rounded = self.acf if self.type == "covariance" else r_round(self.acf, digits)
        values, lags = as_doubles(rounded), self.lag.ravel("F").tolist()
        heading = ["", f"{_TITLES[self.type]} of series ‘{self.series}’, by lag", ""]
        if self.acf.shape[1] == 1:
            return heading + console_lines(
                named(values, [lag.strip() for lag in format_doubles(lags, 3)]), digits=digits
            )
        pairs = zip(format_doubles(values.tolist(), digits), format_doubles(lags), strict=True)
        cells = string_array(f"{value} ({lag})" for value, lag in pairs)
        dimnames = ([""] * len(self.acf), self.snames, self.snames)
        table = labelled(cells.reshape(self.acf.shape, order="F"), dimnames)
        return heading + console_lines(table, quote=False)


def _covariances(series: Doubles, most: int) -> Doubles:
    """For each lag, the mean product of each series at t + lag with each series at t."""
    count, size = series.shape
    out = np.empty((most + 1, count, count))
    for j, earlier in enumerate(series):
        for i, later in enumerate(series):
            out[:, i, j] = np.correlate(np.concatenate((later, np.zeros(most))), earlier)
    out /= size
    return out


def _partial(correlations: Doubles) -> Doubles:
    """Durbin's recursion (1960, Revue de l'Institut International de Statistique 28, 233-244)."""
    rho = correlations.tolist()
    coefficients: list[float] = []
    partials, unexplained = [], 1.0
    for k in range(1, len(rho)):
        rest = rho[k] - sum(map(float.__mul__, coefficients, rho[k - 1 : 0 : -1]))
        last = rest / unexplained if unexplained else math.nan
        coefficients = [a - last * b for a, b in zip(coefficients, coefficients[::-1], strict=True)]
        coefficients.append(last)
        unexplained *= 1 - last * last
        partials.append(last)
    return np.array(partials)


def _estimate(x: VectorLike, lag_max: int | None, kind: str, demean: bool, name: str) -> Acf:
    values = as_array(x)
    if values.dtype.kind not in "if" or values.ndim > 2 or not values.size:
        raise RError("'x' must be numeric, with at least one observation")
    series = np.array(values.T, float, order="C", ndmin=2)
    count, size = series.shape
    if not np.isfinite(series).all():
        raise RError(f"{'missing' if np.isnan(series).any() else 'infinite'} values in object")
    most = min(math.floor(10 * math.log10(size / count) if lag_max is None else lag_max), size - 1)
    if most < (kind == "partial"):
        raise RError(f"'lag.max' must be at least {int(kind == 'partial')}")
    if demean:
        series -= series.sum(axis=1, keepdims=True) / size
    estimates = _covariances(series, most)
    if kind != "covariance":
        spreads = np.sqrt(estimates[0].diagonal())
        with np.errstate(all="ignore"):
            estimates = np.minimum(estimates / (spreads[:, np.newaxis] * spreads), 1.0)
    signs = np.array([[1.0 if i <= j else -1.0 for j in range(count)] for i in range(count)])
    lags = np.arange(most + 1.0).reshape(-1, 1, 1) * signs / Period.of(values).frequency
    if kind == "partial":
        if count > 1:
            raise RError("partial autocorrelations of several series are not implemented")
        estimates, lags = _partial(estimates.ravel()).reshape(-1, 1, 1), lags[1:]
    names = dimnames_of(values)[1] if values.ndim == 2 else None
    if names is None and values.ndim == 2:
        names = string_array(f"Series {i + 1}" for i in range(count))
    return Acf(estimates, kind, np.int64(size), lags, name, names)


def _shown(estimate: Acf, plot: bool, na_action: Any, graphical: dict[str, Any]) -> Acf:
    if na_action is not None:
        raise RError("'na_action' is not implemented; missing values are an error")
    if plot:
        rtwin.plot(estimate, **graphical)
    return estimate


@public("close")
def acf(
    x: VectorLike,
    lag_max: int | None = None,
    type: str = "correlation",
    plot: bool = True,
    na_action: None = None,
    demean: bool = True,
    *,
    data_name: str = "x",
    **graphical: Any,
) -> Acf:
    """Estimate, and plot, the autocorrelations of a series or of the columns of a matrix.

    ``type`` may also be "covariance" or "partial".
    """
    kind = match_arg(type, tuple(_TITLES), "type")
    estimate = _estimate(x, lag_max, kind, demean or kind == "partial", data_name)
    return _shown(estimate, plot, na_action, graphical)


@public("close")
def pacf(
    x: VectorLike,
    lag_max: int | None = None,
    plot: bool = True,
    na_action: None = None,
    *,
    data_name: str = "x",
    **graphical: Any,
) -> Acf:
    """Estimate, and plot, the partial autocorrelations of a series."""
    return _shown(_estimate(x, lag_max, "partial", True, data_name), plot, na_action, graphical)


@public("close")
def ccf(
    x: VectorLike,
    y: VectorLike,
    lag_max: int | None = None,
    type: str = "correlation",
    plot: bool = True,
    na_action: None = None,
    *,
    data_name: str = "x & y",
    **graphical: Any,
) -> Acf:
    """Estimate, and plot, the correlation of ``x`` at time t + lag with ``y`` at time t."""
    pair = bound_series([as_vector(x), as_vector(y)], union=False)
    kind = match_arg(type, ("correlation", "covariance"), "type")
    both = _estimate(pair, lag_max, kind, True, "X")
    estimates, lags = (
        np.concatenate((array[:0:-1, 1, 0], array[:, 0, 1])).reshape(-1, 1, 1)
        for array in (both.acf, both.lag)
    )
    return _shown(
        Acf(estimates, kind, both.n_used, lags, "X", data_name), plot, na_action, graphical
    )
