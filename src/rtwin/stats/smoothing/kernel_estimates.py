"""Kernel regression (Nadaraya 1964; Watson 1964), and kernel densities in two dimensions."""

import math
from typing import Any

import numpy as np

from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import VectorLike, as_count, as_doubles, recycled, result
from rtwin.stats.smoothing.bandwidths import bw_nrd
from rtwin.stats.smoothing.coordinates import evenly_spaced, xy_coordinates

# ?ksmooth puts the quartiles at a quarter of the bandwidth: 0.25 / qnorm(0.75), to R's 7 places.
_SD_IN_BANDWIDTHS = 0.3706506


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
    if not xs.size or not np.isfinite(xs).all() or not bandwidth > 0:
        raise RError("'x' must be finite numbers, and 'bandwidth' positive")
    order = xs.argsort(kind="stable")
    xs, ys = xs[order], ys[order]
    if x_points is None:
        low, high = (xs[0], xs[-1]) if range_x is None else as_doubles(range_x)
        count = max(100, xs.size) if n_points is None else as_count(n_points, "n.points")
        x_points = evenly_spaced(low, high, count)
    places, sd = np.sort(as_doubles(x_points)), _SD_IN_BANDWIDTHS * bandwidth
    reach = bandwidth / 2 if is_box else 4 * sd
    starts, stops = xs.searchsorted(places - reach), xs.searchsorted(places + reach, "right")
    means = np.full(places.size, NA)
    for i in np.flatnonzero(starts < stops):
        near = slice(starts[i], stops[i])
        weights = None if is_box else np.exp(-0.5 * ((xs[near] - places[i]) / sd) ** 2)
        means[i] = ys[near].mean() if weights is None else weights @ ys[near] / weights.sum()
    return {"x": result(places), "y": result(means)}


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
    across, up = (
        np.exp(-0.5 * (np.subtract.outer(grid, sample) / sd) ** 2)
        for grid, sample, sd in zip(grids, samples, sds, strict=True)
    )
    heights = across @ up.T / (2 * math.pi * sds.prod() * samples[0].size)
    return {"x": result(grids[0]), "y": result(grids[1]), "z": heights}
