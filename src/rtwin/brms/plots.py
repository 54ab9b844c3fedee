"""Plots of a fit, after those of Gabry, Simpson, Vehtari, Betancourt and Gelman (2019)."""

import functools
from typing import TYPE_CHECKING, Any

import numpy as np

import rtwin
from rtwin.brms.conditional_effects import ConditionalEffects
from rtwin.brms.estimates import estimates, interval_ends
from rtwin.brms.fit import Brmsfit, as_fit
from rtwin.brms.model import grouping
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import match_arg
from rtwin.core.levels import public
from rtwin.graphics.devices import add_drawing, plotting

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

DARK, MIDDLE, LIGHT = "#03396c", "#4f8bb8", "#b3cde0"
_CHAINS = ("#011f4b", "#005b96", "#6497b1", "#b3cde0")


def panels(figure: "Figure", rows: int = 1, columns: int = 1, **sharing: Any) -> Any:
    """A grid of axes with a line on the left and below."""
    figure.set_layout_engine("constrained")
    grid = figure.subplots(rows, columns, squeeze=False, **sharing)
    for axes in grid.flat:
        axes.spines[["top", "right"]].set_visible(False)
    return grid


def literal(text: str) -> str:
    """Text that matplotlib shows as it is, not as mathematics."""
    return text.replace("$", r"\$")


def draw_density(axes: "Axes", values: Doubles, ends: Any = None, **style: Any) -> None:
    """A kernel density between two ends, by default those of the values."""
    low, high = (values.min(), values.max()) if ends is None else ends
    curve = rtwin.density(np.asarray(values, float), n=1024, from_=low, to=high)
    axes.plot(curve.x, curve.y, **style)


def _draw_variable(axes: "Axes", kind: str, chains: Doubles, bins: int) -> None:
    if kind == "trace":
        for number, chain in enumerate(chains):
            colour = _CHAINS[number] if len(chains) <= len(_CHAINS) else None
            axes.plot(np.arange(1, len(chain) + 1), chain, color=colour, lw=0.4, label=number + 1)
        return
    if kind == "hist" or not np.ptp(chains):
        axes.hist(chains.ravel(), bins, color=MIDDLE, edgecolor=DARK, linewidth=0.4)
    else:
        draw_density(axes, chains.ravel(), color=DARK)
    axes.set_yticks([])


def _draw_chains(
    names: list[str], values: Doubles, kinds: list[str], bins: int, figure: "Figure"
) -> None:
    grid = panels(figure, len(names), len(kinds))
    for name, chains, row in zip(names, values, grid, strict=True):
        for kind, axes in zip(kinds, row, strict=True):
            _draw_variable(axes, kind, chains, bins)
            axes.set_title(literal(name), fontsize="medium")
    if "trace" in kinds:
        lines, labels = grid[0, kinds.index("trace")].get_legend_handles_labels()
        legend = figure.legend(
            lines, labels, title="Chain", loc="outside right center", frameon=False
        )
        for line in legend.get_lines():
            line.set_linewidth(2)


@plotting
def plot_fit(
    x: Brmsfit,
    *,
    combo: Any = ("hist", "trace"),
    nvariables: int = 5,
    variable: Any = None,
    regex: bool = False,
    bins: int = 30,
    ask: bool = True,
    data_name: Any = None,
) -> None:
    """``plot``: a histogram and the traces of each parameter. It never waits, whatever ``ask``."""
    names = x.main_variables() if variable is None else x.draws.chosen(variable, regex)
    kinds = [
        match_arg(k, ("hist", "dens", "trace"), "combo") for k in np.array(combo, object, ndmin=1)
    ]
    for start in range(0, len(names), int(nvariables)):
        page = names[start : start + int(nvariables)]
        draw = functools.partial(_draw_chains, page, x.draws.by_chain(page), kinds, int(bins))
        add_drawing(draw, (8, 0.8 + 1.6 * len(page)))


@public("plot", "mcmc_plot")
@plotting
def mcmc_plot(
    object: Brmsfit,
    *,
    type: str = "intervals",
    variable: Any = None,
    regex: bool = False,
    prob: float = 0.5,
    prob_outer: float = 0.9,
) -> None:
    """Each parameter's median with two intervals; or its "hist", "dens" or "trace"."""
    fit = as_fit(object, "mcmc_plot")
    if match_arg(type, ("intervals", "hist", "dens", "trace"), "type") != "intervals":
        plot_fit(fit, combo=type, variable=variable, regex=regex)
        return
    names = fit.main_variables() if variable is None else fit.draws.chosen(variable, regex)
    table = estimates(fit.draws.of(names), (*interval_ends(prob_outer), *interval_ends(prob)), True)

    def draw(figure: "Figure") -> None:
        axes, heights = panels(figure)[0, 0], -np.arange(len(names))
        axes.hlines(heights, table[:, 2], table[:, 3], MIDDLE, linewidth=1)
        axes.hlines(heights, table[:, 4], table[:, 5], DARK, linewidth=4)
        axes.plot(table[:, 0], heights, "o", color=LIGHT, markeredgecolor=DARK, markersize=8)
        axes.set(
            yticks=heights, yticklabels=list(map(literal, names)), ylim=(0.5 - len(names), 0.5)
        )

    add_drawing(draw, (7, min(1.5 + 0.35 * len(names), 30)))


def _draw_effect(axes: "Axes", table: Any) -> None:
    is_discrete = table["effect1__"].dtype == "category"
    parts = list(table.groupby("effect2__")) if "effect2__" in table else [(None, table)]
    for number, (label, part) in enumerate(parts):
        centre, low, high = (
            part[f"{name}__"].to_numpy() for name in ("estimate", "lower", "upper")
        )
        style: dict[str, Any] = (
            {"color": DARK} if label is None else {"color": f"C{number}", "label": literal(label)}
        )
        if is_discrete:
            x = part["effect1__"].cat.codes + 0.5 * (number - (len(parts) - 1) / 2) / len(parts)
            axes.vlines(x, low, high, color=style["color"])
            axes.plot(x, centre, "o", **style)
        else:
            axes.fill_between(part["effect1__"], low, high, color=style["color"], alpha=0.2, lw=0)
            axes.plot(part["effect1__"], centre, **style)
    if is_discrete:
        levels = list(map(literal, table["effect1__"].cat.categories))
        axes.set(xticks=range(len(levels)), xticklabels=levels, xlim=(-0.5, len(levels) - 0.5))


def _draw_effects(effects: ConditionalEffects, name: str, points: bool, figure: "Figure") -> None:
    first, *second = name.split(":")
    conditions, model = list(effects[name].groupby("cond__")), effects.fit.model
    grid = panels(figure, 1, len(conditions), sharey=True)[0]
    for axes, (title, table) in zip(grid, conditions, strict=True):
        if points:
            is_discrete = table["effect1__"].dtype == "category"
            x = grouping((first,), model.data).codes if is_discrete else model.data[first]
            axes.plot(x, model.y, ".", color="0.4", alpha=0.6)
        _draw_effect(axes, table)
        axes.set(xlabel=literal(first), title=literal(title) if len(conditions) > 1 else "")
    grid[0].set_ylabel(literal(effects.response))
    if second:
        handles = grid[0].get_legend_handles_labels()
        figure.legend(*handles, title=literal(second[0]), loc="outside right center", frameon=False)


@plotting
def plot_effects(
    x: ConditionalEffects, points: bool = False, ask: bool = True, data_name: Any = None
) -> None:
    """``plot``: a page for each effect, with the data if ``points``. It never waits."""
    for name in x:
        add_drawing(functools.partial(_draw_effects, x, name, points), (7, 4.5))
