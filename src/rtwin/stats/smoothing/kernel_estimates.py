"""Kernel regression (Nadaraya 1964; Watson 1964), and kernel densities in two dimensions."""

import math
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, Integers
from rtwin.core.conditions import RError, match_arg
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.missing import NA, all_true
from rtwin.core.primitives import lanes
from rtwin.core.vectors import VectorLike, as_count, as_doubles, recycled, result
from rtwin.distributions.standard_normal import polynomial
from rtwin.stats.smoothing.bandwidths import bw_nrd
from rtwin.stats.smoothing.coordinates import evenly_spaced, xy_coordinates

# ?ksmooth puts the quartiles at a quarter of the bandwidth: 0.25 / qnorm(0.75), to R's 7 places.
_SD_IN_BANDWIDTHS = 0.3706506
_REACH_IN_SDS = 4
_EXPONENTIAL_SERIES = tuple(1 / math.factorial(power) for power in range(11, -1, -1))


@kernel
def _fill_bell(weights: Doubles, xs: Doubles, place: float, sd: float) -> None:
    """A multiple of the normal density within reach, good to 1e-14.

    It is the 16th power of a short series, which runs several lanes at a time as ``exp`` cannot.
    """
    scale = 1 / sd
    for i in lanes(0, xs.size):
        z = (xs[i] - place) * scale
        root = polynomial(_EXPONENTIAL_SERIES, 0.25 - z * z / 32)
        for _ in range(4):
            root = root * root
        weights[i] = root


def _fill_means(
    means: Doubles,
    places: Doubles,
    starts: Integers,
    stops: Integers,
    xs: Doubles,
    ys: Doubles,
    sd: float,
    weights: Doubles,
) -> None:
    """``weights`` are all 1 at first, and stay so for the box kernel, whose ``sd`` is 0."""
    for k in range(places.size):
        near = ys[starts[k] : stops[k]]
        if sd:
            _fill_bell(weights, xs[starts[k] : stops[k]], places[k], sd)
        total = mass = 0.0
        for i in range(near.size):
            total += weights[i] * near[i]
            mass += weights[i]
        if mass:
            means[k] = total / mass


_FILL_MEANS = DirectEntry(_fill_means, "DDIIDDdD", cost=3e-7)


@public("close")
def ksmooth(
    x: VectorLike,
    y: VectorLike,
    kernel: str = "box",
    bandwidth: float = 0.5,
    range_x: VectorLike = None,
    n_points: int | None = None,
    x_points: VectorLike = None,
) -> dict[str, Any]:
    """Local means of ``y`` under a "box" or "normal" kernel; NA where no point is near."""
    is_box = match_arg(kernel, ("box", "normal"), "kernel") == "box"
    xs, ys = xy_coordinates(x, y)
    if not xs.size or not all_true(np.isfinite(xs)) or not bandwidth > 0:
        raise RError("'x' must be finite numbers, and 'bandwidth' positive")
    order = xs.argsort(kind="stable")
    xs, ys = xs[order], ys[order]
    if x_points is None:
        low, high = (xs[0], xs[-1]) if range_x is None else as_doubles(range_x)
        count = max(100, xs.size) if n_points is None else as_count(n_points, "n.points")
        x_points = evenly_spaced(low, high, count)
    places = np.sort(as_doubles(x_points))
    sd = 0.0 if is_box else _SD_IN_BANDWIDTHS * bandwidth
    reach = bandwidth / 2 if is_box else _REACH_IN_SDS * sd
    starts, stops = xs.searchsorted(places - reach), xs.searchsorted(places + reach, "right")
    means = np.full(places.size, NA)
    fill = _FILL_MEANS.for_size(np.add.reduce(stops - starts))
    fill(means, places, starts, stops, xs, ys, sd, np.ones(xs.size))
    return {"x": result(places), "y": result(means)}


def _bells(grid: Doubles, sample: Doubles, sd: float) -> Doubles:
    """A row for each place of the grid, computed in place because it may be large."""
    cells: Doubles = np.subtract.outer(grid, sample)
    cells /= sd
    cells *= cells
    cells *= -0.5
    np.exp(cells, cells)
    return cells


@public("close")
def kde2d(
    x: VectorLike, y: VectorLike, h: VectorLike = None, n: VectorLike = 25, lims: VectorLike = None
) -> dict[str, Any]:
    """MASS's density ``"z"`` on a grid of ``"x"`` by ``"y"``; the kernel's sd is ``h / 4``."""
    samples = xy_coordinates(x, y)
    limits = as_doubles(
        [end(v) for v in samples for end in (np.min, np.max)] if lims is None else lims
    )
    if not np.isfinite(samples).all():
        raise RError("missing or infinite values in the data are not allowed")
    if limits.size != 4 or not np.isfinite(limits).all():
        raise RError("'lims' must be four finite values")
    sds = np.array([bw_nrd(v) for v in samples]) if h is None else recycled(as_doubles(h), 2) / 4
    if not (sds > 0).all():
        raise RError("bandwidths must be strictly positive")
    counts = [as_count(count, "n") for count in recycled(as_doubles(n), 2)]
    grids = [evenly_spaced(*limits[2 * i : 2 * i + 2], counts[i]) for i in (0, 1)]  # type: ignore[call-arg]
    across, up = map(_bells, grids, samples, sds)
    heights = across @ up.T / (2 * math.pi * sds.prod() * samples[0].size)
    return {"x": result(grids[0]), "y": result(grids[1]), "z": heights}
