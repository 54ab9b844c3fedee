"""Linear filters, and what is made of them: simulated ARIMA series and seasonal decomposition."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rtwin.base.polynomial_roots import polyroot
from rtwin.core.arrays import Array, Doubles
from rtwin.core.conditions import RError, match_arg
from rtwin.core.kernels import Entry
from rtwin.core.levels import public
from rtwin.core.missing import NA, has_nan
from rtwin.core.results import RResult
from rtwin.core.time_series import Period, timed
from rtwin.core.vectors import Value, VectorLike, as_count, as_doubles
from rtwin.distributions.normal import rnorm
from rtwin.stats.series.building import observations


def _moving_sums(x: Doubles, weights: Doubles, shift: int, circular: bool) -> Doubles:
    """At each time t, the sum of ``weights[j] * x[t + shift - j]``, added in R's order."""
    before = len(weights) - 1 - shift
    ends = (x[len(x) - before :], x[:shift]) if circular else ([NA] * before, [NA] * shift)
    padded = np.concatenate((ends[0], x, ends[1]))
    sums = np.zeros(len(x))
    for j, weight in enumerate(weights.tolist()):
        sums += weight * padded[len(weights) - 1 - j :][: len(x)]
    return sums


def _recur(out: Doubles, weights: Doubles) -> None:
    for t in range(len(weights), len(out)):
        total = out[t]
        for j in range(len(weights)):
            total += out[t - 1 - j] * weights[j]
        out[t] = total


_RECUR = Entry(_recur, cost=5e-7)


def _recursive_sums(x: Doubles, weights: Doubles, earlier: Doubles) -> Doubles:
    out = np.concatenate((earlier[::-1], x))
    _RECUR.run(out, weights)
    return out[len(weights) :]


@public("bits")
@np.errstate(all="ignore")
def filter(
    x: VectorLike,
    filter: VectorLike,
    method: str = "convolution",
    sides: int = 2,
    circular: bool = False,
    init: VectorLike = None,
) -> Value:
    """A moving average, centred or with ``sides=1`` of the past; or a "recursive" filter.

    This is the function of R's package stats, not dplyr's: choose rows with `subset`.
    """
    values, weights = observations(x), as_doubles(filter).copy()
    series = as_doubles(values).reshape(-1, len(values))
    if not len(weights) or has_nan(weights):
        raise RError("missing values in 'filter'")
    if match_arg(method, ("convolution", "recursive"), "method") == "recursive":
        earlier = np.zeros(len(weights)) if init is None else as_doubles(init)
        if len(earlier) not in (len(weights), len(weights) * len(series)):
            raise RError("length of 'init' must equal length of 'filter'")
        starts = np.resize(earlier, (len(series), len(weights)))
        rows = [_recursive_sums(row, weights, own) for row, own in zip(series, starts, strict=True)]
    elif len(weights) > len(values):
        raise RError("'filter' is longer than time series")
    elif sides not in (1, 2):
        raise RError("argument 'sides' must be 1 or 2")
    else:
        shift = len(weights) // 2 if sides == 2 else 0
        rows = [_moving_sums(row, weights, shift, circular) for row in series]
    sums = np.array(rows).T.reshape(values.shape)
    sums[np.isnan(sums)] = NA
    return timed(sums, Period.of(values))


def _burn_in(ar: Doubles, ma: Doubles) -> int:
    """Long enough for the slowest root to decay by a factor of exp(6)."""
    least = np.abs(np.atleast_1d(polyroot(np.append(1, -ar)))).min(initial=math.inf)
    if least <= 1:
        raise RError("'ar' part of model is not stationary")
    return len(ar) + len(ma) + math.ceil(6 / math.log(least))


@public("bits")
def arima_sim(
    model: Mapping[str, Any] | list[Any],
    n: int,
    rand_gen: Callable[..., VectorLike] = rnorm,
    innov: VectorLike = None,
    n_start: float = NA,
    start_innov: VectorLike = None,
    **arguments: Any,
) -> Value:
    """Simulate an ARIMA ``model``: a dict with any of ``ar``, ``ma`` and ``order``.

    Further arguments, such as ``sd``, go to ``rand_gen``.
    """
    if not isinstance(model, Mapping) and (not isinstance(model, list) or model):
        raise RError("'model' must be a dict, such as {'ar': 0.7}")
    terms, count = dict(model), as_count(n, "n")
    if not count:
        raise RError("'n' must be strictly positive")
    ar, ma = (as_doubles(terms.get(name)).copy() for name in ("ar", "ma"))
    order = as_doubles(terms.get("order", (len(ar), 0, len(ma)))).tolist()
    if len(order) != 3 or order[::2] != [len(ar), len(ma)] or order[1] < 0 or order[1] % 1:
        raise RError("'order' must be (p, d, q), for p 'ar' and q 'ma' coefficients")
    needed = _burn_in(ar, ma)
    burn = as_count(n_start, "n.start") if n_start == n_start else needed
    if burn < len(ar) + len(ma):
        raise RError("burn-in 'n.start' must be as long as 'ar + ma'")
    shocks = []
    for given, size, name in ((start_innov, burn, "start.innov"), (innov, count, "innov")):
        shocks.append(as_doubles(rand_gen(size, **arguments) if given is None else given)[:size])
        if len(shocks[-1]) < size:
            raise RError(f"'{name}' is too short: need {size} points")
    x = np.concatenate(shocks)
    if len(ma):
        x = _moving_sums(x, np.append(1, ma), 0, circular=False)
        x[: len(ma)] = 0
    x = _recursive_sums(x, ar, np.zeros(len(ar)))[burn:]
    for _ in range(int(order[1])):
        x = np.append(0, x).cumsum()
    return timed(x, Period.of(x))


@dataclasses.dataclass(repr=False, eq=False)
class Decomposed(RResult):
    """The result of `decompose`."""

    r_class = ("decomposed.ts",)
    field_names = ("x", "seasonal", "trend", "random", "figure", "type")

    x: Array
    seasonal: Array
    trend: Array
    random: Array
    figure: Doubles
    type: str

    def console_lines(self, **arguments: Any) -> list[str]:
        return [*super().console_lines(**arguments), 'attr(,"class")', '[1] "decomposed.ts"']


@public("close")
def decompose(x: VectorLike, type: str = "additive", filter: VectorLike = None) -> Decomposed:
    """A series as trend, seasons and rest, by moving averages; "additive" or "multiplicative"."""
    kind = match_arg(type, ("additive", "multiplicative"), "type")
    period, numbers = Period.of(values := observations(x)), as_doubles(x)
    seasons = int(period.frequency)
    if values.ndim > 1 or np.isnan(numbers).any():
        raise RError("decompose takes one series without missing values")
    if seasons <= 1 or len(numbers) < 2 * seasons:
        raise RError("time series has no or less than 2 periods")
    whole_year = np.ones(seasons) if seasons % 2 else np.array([0.5, *[1] * (seasons - 1), 0.5])
    weights = whole_year / seasons if filter is None else as_doubles(filter)
    trend = _moving_sums(numbers, weights, len(weights) // 2, circular=False)
    remove = np.subtract if kind == "additive" else np.divide
    figure = np.array([np.nanmean(remove(numbers, trend)[i::seasons]) for i in range(seasons)])
    figure = remove(figure, figure.mean())
    seasonal = np.resize(figure, len(numbers))
    parts = (values.copy(), seasonal, trend, remove(remove(numbers, seasonal), trend))
    whole, seasonal, trend, rest = (timed(part, period) for part in parts)
    return Decomposed(whole, seasonal, trend, rest, figure, kind)
