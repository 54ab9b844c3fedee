"""Kernel density estimates, by linear binning and convolution (Silverman 1982, AS 176)."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import VectorLike, as_count, as_doubles
from rtwin.stats.smoothing.bandwidths import bw_bcv, bw_nrd, bw_nrd0, bw_SJ, bw_ucv
from rtwin.stats.smoothing.coordinates import evenly_spaced


class _Kernel(NamedTuple):
    reach: float  # half its width, in standard deviations; S takes 2 for the Gaussian
    shape: Callable[[Doubles], Doubles]  # its density, for a reach of 1
    roughness: float  # the integral of that density's square


_KERNELS = {
    "gaussian": _Kernel(2, lambda u: np.exp(-2 * u * u) * (2 / math.pi) ** 0.5, math.pi**-0.5),
    "epanechnikov": _Kernel(5**0.5, lambda u: 0.75 * (1 - u * u), 3 / 5),
    "rectangular": _Kernel(3**0.5, lambda u: np.full(u.size, 0.5), 1 / 2),
    "triangular": _Kernel(6**0.5, lambda u: 1 - u, 2 / 3),
    "biweight": _Kernel(7**0.5, lambda u: 15 / 16 * (1 - u * u) ** 2, 5 / 7),
    "cosine": _Kernel(
        (1 / 3 - 2 / math.pi**2) ** -0.5, lambda u: np.cos(math.pi / 2 * u) ** 2, 0.75
    ),
    "optcosine": _Kernel(
        (1 - 8 / math.pi**2) ** -0.5,
        lambda u: math.pi / 4 * np.cos(math.pi / 2 * u),
        math.pi**2 / 16,
    ),
}
_RULES: dict[str, Callable[[Doubles], float]] = {
    "nrd0": bw_nrd0,
    "nrd": bw_nrd,
    "ucv": bw_ucv,
    "bcv": bw_bcv,
    "sj": bw_SJ,
    "sj-ste": bw_SJ,
    "sj-dpi": lambda x: bw_SJ(x, method="dpi"),
}
# The arguments that the printed call shows when they are not at these defaults, in R's order.
_SHOWN = {"bw": "nrd0", "adjust": 1, "kernel": "gaussian", "n": 512}
_SHOWN |= {"from": None, "to": None, "cut": 3, "na.rm": False}


@dataclasses.dataclass(repr=False, eq=False)
class Density(RResult):
    """What `density` returns: the estimate ``y`` at each ``x``, and the bandwidth ``bw``."""

    r_class = ("density",)
    field_names = ("x", "y", "bw", "n", "old.coords", "call", "data.name", "has.na")

    x: Doubles
    y: Doubles
    bw: float
    n: np.int64
    old_coords: bool
    data_name: str
    _arguments: tuple[Any, ...]
    _call: str | None
    has_na: bool = False

    @property
    def call(self) -> str:
        """The call as R would record it."""
        from rtwin.stats.formulas.deparse import deparse
        from rtwin.stats.formulas.syntax import Constant

        shown = [f"x = {self.data_name}"]
        for (name, default), value in zip(_SHOWN.items(), self._arguments, strict=True):
            if value != default:
                constant = value if isinstance(value, str | bool) else float(value)
                shown.append(f"{name} = {deparse(Constant(constant))}")
        return self._call or f"density.default({', '.join(shown)})"

    def console_lines(self, digits: int | None = None, **_: Any) -> list[str]:
        import pandas as pd

        from rtwin.stats.summary import summary

        bandwidth = format(self.bw, f"{digits + 1}.{digits}g" if digits else ".4g")
        data = f"Data: {self.data_name} ({self.n} obs.);\tBandwidth 'bw' = {bandwidth}"
        table = console_lines(summary(pd.DataFrame({"x": self.x, "y": self.y})))
        return ["", "Call:", f"\t{_as_printed(self.call)}", "", data, "", *table]


def _as_printed(call: str) -> str:
    """R breaks a long call into indented lines, and then joins them."""
    from rtwin.stats.formulas.deparse import deparse_lines
    from rtwin.stats.formulas.syntax import parse_expression

    try:
        return "".join(deparse_lines(parse_expression(call)))
    except RError:  # `data_name` may be any text
        return call


def _checked_weights(weights: VectorLike, absent: Any, subdensity: bool) -> Doubles:
    masses = as_doubles(weights, "'weights' must be numeric")
    if masses.size != absent.size:
        raise RError("'x' and 'weights' have unequal length")
    summed_to_one = abs(masses.sum() - 1) < 1.5e-8
    masses = masses.compress(~absent)
    if not np.isfinite(masses).all():
        raise RError("'weights' must all be finite")
    if (masses < 0).any():
        raise RError("'weights' must not be negative")
    if summed_to_one and absent.any():
        return masses / masses.sum()  # type: ignore[no-any-return]
    if not (subdensity or abs(masses.sum() - 1) < 1.5e-8):
        warn("sum(weights) != 1  -- will not get true density")
    return masses


def _bandwidth(bw: float | str, values: Doubles, warn_of_weights: bool) -> float:
    if not isinstance(bw, str):
        return float(bw)
    if values.size < 2:
        raise RError("need at least 2 points to select a bandwidth automatically")
    if bw.lower() not in _RULES:
        raise RError("unknown bandwidth rule")
    if warn_of_weights:
        warn("Selecting bandwidth *not* using 'weights'")
    return _RULES[bw.lower()](values)


def _binned(values: Doubles, masses: Any, low: float, high: float, count: int) -> Doubles:
    """Share each mass between the two nearest of ``count`` points from ``low`` to ``high``."""
    places = (values - low) / ((high - low) / (count - 1))
    # What lies further than a step outside goes to spare bins, which are then cut off.
    np.minimum(np.maximum(places, -1, out=places), count, out=places)
    below = np.floor(places)
    bins = below.astype(np.int64)
    bins += 1
    places -= below
    upper = np.bincount(bins, places if masses is None else places * masses, count + 2)
    whole = np.bincount(bins, masses, count + 2)
    shared: Doubles = (whole - upper)[1:-1] + upper[:-2]
    return shared


def _smoothed(binned: Doubles, step: float, kernel: str, bw: float) -> Doubles:
    """The masses convolved with the kernel, in units of one over the bandwidth."""
    reach, shape, _ = _KERNELS[kernel]
    distances = np.arange(binned.size + 1.0) * (step / (reach * bw))
    if kernel == "gaussian":
        half = shape(np.minimum(distances, 10.0))
    else:
        half = np.where(distances < 1, shape(distances), 0.0)
    transform = np.fft.rfft(np.concatenate((half, half[-2:0:-1])))
    transform *= np.fft.rfft(binned, 2 * binned.size)
    smoothed: Doubles = np.fft.irfft(transform)[: binned.size] / reach
    return np.maximum(smoothed, 0.0)


@public("close")
def density(
    x: VectorLike = None,
    bw: float | str = "nrd0",
    adjust: float = 1,
    kernel: str = "gaussian",
    weights: VectorLike = None,
    window: str | None = None,
    width: float | str | None = None,
    give_Rkern: bool = False,
    subdensity: bool = False,
    warnWbw: bool = True,
    n: int = 512,
    from_: float | None = None,
    to: float | None = None,
    cut: float = 3,
    ext: float = 4,
    old_coords: bool = False,
    na_rm: bool = False,
    *,
    data_name: str = "x",
    call: str | None = None,
) -> Any:
    """A kernel density estimate at ``n`` evenly spaced points, with fields ``x``, ``y``, ``bw``.

    ``bw`` is the kernel's standard deviation, or a rule: "nrd0", "nrd", "ucv", "bcv" or "SJ".
    ``data_name`` and ``call`` give the text that R takes from the caller's expression.
    """
    arguments = (bw, adjust, kernel, n, from_, to, cut, na_rm)
    kernel = match_arg(window or kernel, tuple(_KERNELS), "kernel")
    if give_Rkern:
        return _KERNELS[kernel].roughness / _KERNELS[kernel].reach
    values = as_doubles(x, "argument 'x' must be numeric")
    absent, finite = np.isnan(values), np.isfinite(values)
    size = values.size - np.count_nonzero(absent)
    if size < values.size and not na_rm:
        raise RError("'x' contains missing values")
    masses = None
    if weights is not None:
        masses = _checked_weights(weights, absent, subdensity)[finite[~absent]]
    values = values if finite.all() else values[finite]
    if width is not None and bw == "nrd0":
        bw = width if isinstance(width, str) else width / (2 * _KERNELS[kernel].reach)
    is_weighted = masses is not None and masses.size > 0 and masses.min() < masses.max()
    bandwidth = adjust * _bandwidth(bw, values, warnWbw and is_weighted)
    if not 0 < bandwidth < math.inf:
        raise RError("'bw' is not positive." if bandwidth <= 0 else "non-finite 'bw'")
    start = values.min(initial=math.inf) - cut * bandwidth if from_ is None else from_
    stop = values.max(initial=-math.inf) + cut * bandwidth if to is None else to
    if not (size and math.isfinite(start) and math.isfinite(stop)):
        raise RError(f"non-finite '{'to' if math.isfinite(start) else 'from'}'")
    low, high = start - ext * bandwidth, stop + ext * bandwidth
    if not low < high:
        raise RError("'from' must be less than 'to'")
    count = 1 << (max(as_count(n, "n"), 512) - 1).bit_length()
    step = (high - low) / (count - (0.5 if old_coords else 1))
    heights = _smoothed(_binned(values, masses, low, high, count), step, kernel, bandwidth)
    places = evenly_spaced(start, stop, math.ceil(n))
    heights = np.interp(places, evenly_spaced(low, high, count), heights)
    heights /= bandwidth * (size if masses is None else 1)
    return Density(
        places, heights, bandwidth, np.int64(size), old_coords, data_name, arguments, call
    )
