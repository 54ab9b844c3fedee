"""Quantile-quantile plots (Wilk and Gnanadesikan 1968)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, named, names_of
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_doubles, result
from rtwin.distributions.normal import qnorm
from rtwin.graphics.devices import log_call, plotting
from rtwin.graphics.invisible import InvisibleList
from rtwin.graphics.primitives import abline
from rtwin.graphics.scatter import plot_default
from rtwin.stats.quantiles import quantile, sorted_numbers
from rtwin.stats.smoothing.coordinates import evenly_spaced
from rtwin.stats.smoothing.positions import ppoints


@public("close")
@plotting
def qqnorm(
    y: VectorLike,
    ylim: VectorLike = None,
    main: VectorLike = "Normal Q-Q Plot",
    xlab: VectorLike = "Theoretical Quantiles",
    ylab: VectorLike = "Sample Quantiles",
    plot_it: bool = True,
    datax: bool = False,
    **pars: Any,
) -> Value:
    """Plot a sample against the normal quantiles of its ranks, and return both."""
    sample = as_doubles(y).copy()
    count = len(sample) - int(np.count_nonzero(np.isnan(sample)))
    if not count:
        raise RError("y is empty or has only NAs")
    expected = sample.copy()
    expected[sample.argsort(kind="stable")[:count]] = qnorm(ppoints(count))
    both = [expected, sample if names_of(y) is None else named(sample, names_of(y))]
    if count < len(sample) and names_of(y) is not None:
        both[0] = named(expected, names_of(y))
    if datax:
        both, xlab, ylab = both[::-1], ylab, xlab
    if plot_it:
        log_call("qqnorm", x=both[0], y=both[1])
        pars = {"xlim" if datax else "ylim": ylim} | pars
        plot_default(both[0], both[1], main=main, xlab=xlab, ylab=ylab, **pars)
    points = {"x": result(both[0]), "y": result(both[1])}
    return InvisibleList(points) if plot_it else points


@public("plot")
@plotting
def qqline(
    y: VectorLike,
    datax: bool = False,
    distribution: Callable[[Doubles], VectorLike] = qnorm,
    probs: VectorLike = (0.25, 0.75),
    qtype: int = 7,
    **pars: Any,
) -> None:
    """Add to a quantile plot the line through the first and third quartiles."""
    shares = as_doubles(probs)
    if len(shares) != 2:
        raise RError("'probs' must have length 2")
    seen = as_doubles(quantile(y, shares, na_rm=True, names=False, type=qtype))
    expected = as_doubles(distribution(shares))
    across, up = (seen, expected) if datax else (expected, seen)
    with np.errstate(all="ignore"):
        slope = (up[1] - up[0]) / (across[1] - across[0])
    abline(up[0] - slope * across[0], slope, **pars)


@public("close")
@plotting
def qqplot(
    x: VectorLike,
    y: VectorLike,
    plot_it: bool = True,
    xlab: VectorLike = "x",
    ylab: VectorLike = "y",
    **pars: Any,
) -> Value:
    """Plot the quantiles of two samples against each other, and return them."""
    if "conf_level" in pars:
        raise RError("the argument 'conf.level' is not implemented")
    samples = [sorted_numbers(sample)[0] for sample in (x, y)]
    count = min(map(len, samples))
    across, up = (
        np.interp(evenly_spaced(1, len(s), count), np.arange(1, len(s) + 1), s)
        if len(s) > count
        else s
        for s in samples
    )
    if plot_it:
        log_call("qqplot", x=across, y=up)
        plot_default(across, up, xlab=xlab, ylab=ylab, **pars)
    points = {"x": result(across), "y": result(up)}
    return InvisibleList(points) if plot_it else points
