"""Posterior predictive checks: the data beside replications of them."""

from typing import TYPE_CHECKING, Any

import numpy as np

from rtwin.base.applying import match_fun
from rtwin.brms.estimates import estimates
from rtwin.brms.fit import Brmsfit, as_fit
from rtwin.brms.model import grouping
from rtwin.brms.plots import DARK, LIGHT, MIDDLE, draw_density, literal, panels
from rtwin.brms.predictor import Predictions
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.graphics.devices import add_drawing, plotting

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_DATA, _REPLICATED = "$y$", r"$y_\mathrm{rep}$"


def _densities(axes: "Axes", y: Doubles, replicated: Doubles) -> None:
    ends = min(y.min(), replicated.min()), max(y.max(), replicated.max())
    for number, values in enumerate(replicated):
        draw_density(axes, values, ends, color=LIGHT, lw=0.8, label=None if number else _REPLICATED)
    draw_density(axes, y, ends, color=DARK, lw=2, label=_DATA)
    axes.set(yticks=[], ylim=0)


def _ecdfs(axes: "Axes", y: Doubles, replicated: Doubles) -> None:
    for number, values in enumerate(replicated):
        axes.ecdf(values, color=LIGHT, lw=0.8, label=None if number else _REPLICATED)
    axes.ecdf(y, color=DARK, lw=2, label=_DATA)


def _histograms(axes: "Axes", y: Doubles, replicated: Doubles) -> None:
    edges = np.histogram_bin_edges(np.append(y, replicated), 30).tolist()
    axes.hist(y, edges, color=DARK, label=_DATA)
    for number, values in enumerate(replicated):
        label = None if number else _REPLICATED
        axes.hist(values, edges, histtype="step", color=MIDDLE, alpha=0.7, label=label)


def _bars(axes: "Axes", y: Doubles, replicated: Doubles) -> None:
    values = np.unique(np.append(y, replicated))
    counts = [
        np.bincount(values.searchsorted(row), minlength=len(values)) for row in (y, *replicated)
    ]
    centre, _, low, high = estimates(np.transpose(counts[1:]), (0.05, 0.95), True).T
    axes.bar(values, counts[0], color=LIGHT, edgecolor=MIDDLE, label=_DATA)
    axes.errorbar(
        values, centre, [centre - low, high - centre], fmt="o", color=DARK, label=_REPLICATED
    )
    axes.set_ylabel("Count")
    axes.locator_params("x", integer=True)


def _statistics(axes: "Axes", y: Doubles, replicated: Doubles) -> None:
    axes.hist(replicated.ravel(), 30, color=LIGHT, edgecolor=MIDDLE, label=f"$T$({_REPLICATED})")
    axes.axvline(y[0], color=DARK, lw=2.5, label=f"$T$({_DATA})")
    axes.set_yticks([])


def _averages(axes: "Axes", y: Doubles, replicated: Doubles) -> None:
    axes.plot(replicated.mean(axis=0), y, "o", color=MIDDLE, markeredgecolor=DARK, alpha=0.7)
    axes.axline((y[0], y[0]), slope=1, color="0.6", linestyle="--")
    axes.set(xlabel=f"Average {_REPLICATED}", ylabel=_DATA)


def _intervals(axes: "Axes", y: Doubles, replicated: Doubles) -> None:
    table, x = estimates(replicated.T, (0.05, 0.95, 0.25, 0.75)), np.arange(1, len(y) + 1)
    axes.vlines(x, table[:, 2], table[:, 3], LIGHT, linewidth=1)
    axes.vlines(x, table[:, 4], table[:, 5], MIDDLE, linewidth=2.5, label=_REPLICATED)
    axes.plot(x, y, ".", color=DARK, label=_DATA)
    axes.set_xlabel("Data point (index)")


# Each kind of check, with the number of draws that brms shows in it; None is all.
_CHECKS = {
    "dens_overlay": (_densities, 10),
    "ecdf_overlay": (_ecdfs, 10),
    "hist": (_histograms, 10),
    "bars": (_bars, 10),
    "stat": (_statistics, None),
    "scatter_avg": (_averages, None),
    "intervals": (_intervals, None),
}


@public("plot", "pp_check")
@plotting
def pp_check(
    object: Brmsfit,
    type: str = "dens_overlay",
    ndraws: int | None = None,
    *,
    group: str | None = None,
    stat: Any = "mean",
    **named: Any,
) -> None:
    """Draw the data beside responses simulated from the fit.

    ``type`` is "dens_overlay", "ecdf_overlay", "hist", "bars", "stat", "scatter_avg" or
    "intervals". With "_grouped" added, there is a panel for each level of ``group``.
    """
    fit, kind = as_fit(object, "pp_check"), type.removesuffix("_grouped")
    check, usual = _CHECKS[match_arg(kind, tuple(_CHECKS), "type")]
    if (group is None) != (kind == type):
        raise RError("'group' goes with a type that ends in '_grouped', and only with such.")
    rows = Predictions(fit, ndraws=ndraws or (usual and min(usual, fit.draws.count)), **named)
    y, replicated = rows.y[:, 0], rows.whole(rows.simulated).T
    if check is _bars and (y % 1).any():
        raise RError("type 'bars' needs a response of whole numbers")
    parts = {"": (y, replicated)}
    if group is not None:
        groups = grouping((group,), rows.data or fit.model.data)
        members = {level: groups.codes == code for code, level in enumerate(groups.levels)}
        parts = {level: (y[own], replicated[:, own]) for level, own in members.items()}
    if check is _statistics:
        measure = match_fun(stat)
        for level, (own, others) in parts.items():
            values = np.array([float(measure(row)) for row in (own, *others)])
            parts[level] = values[:1], values[1:]
    columns = int(np.ceil(np.sqrt(len(parts))))

    def draw(figure: "Figure") -> None:
        grid = panels(figure, -(-len(parts) // columns), columns).ravel()
        for axes, (level, part) in zip(grid, parts.items(), strict=False):
            check(axes, *part)
            axes.set_title(literal(level), fontsize="medium")
        for axes in grid[len(parts) :]:
            axes.set_visible(False)
        if (handles := grid[0].get_legend_handles_labels())[0]:
            figure.legend(*handles, loc="outside right center", frameon=False)

    add_drawing(draw, (7, 4.5))
