"""Diagnostic plots of linear models, and biplots (Gabriel 1971)."""

import math
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, dimnames_of, names_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_array, as_doubles
from rtwin.graphics.bars import barplot
from rtwin.graphics.colours import codes_or_values
from rtwin.graphics.columns import panel_smooth
from rtwin.graphics.devices import current_device, log_call, plotting
from rtwin.graphics.labels import as_labels
from rtwin.graphics.legends import legend
from rtwin.graphics.margins import axis, finish_plot, mtext
from rtwin.graphics.plotmath import expression
from rtwin.graphics.primitives import abline, arrows, text
from rtwin.graphics.quantile_plots import qqline, qqnorm
from rtwin.graphics.scatter import lines, plot_default, points
from rtwin.graphics.styles import Style, given, style_of
from rtwin.graphics.ticks import Span, finite_range
from rtwin.graphics.window import open_plot, set_window
from rtwin.stats.smoothing.positions import ppoints

_CAPTIONS = (
    "Residuals vs Fitted",
    "Q-Q Residuals",
    "Scale-Location",
    "Cook's distance",
    "Residuals vs Leverage",
)


def _widened(values: Doubles) -> Span:
    low, high = finite_range(values)
    return low - 0.08 * (high - low), high + 0.08 * (high - low)


class _Diagnostics:
    """The five panels. Each draws itself, and returns its points and how extreme each is."""

    def __init__(self, fit: Any, smooth: bool, pars: dict[str, Any]) -> None:
        from rtwin.stats.generics import residuals
        from rtwin.stats.models.influence import cooks_distance, hatvalues, rstandard

        self.fit, self.smooth, self.pars = fit, smooth, pars
        self.is_glm = "glm" in fit.r_class
        self.leverage = hatvalues(fit)
        self.names = as_labels(names_of(self.leverage))
        position = {name: i for i, name in enumerate(self.names)}

        def aligned(values: Any) -> Doubles:
            """Rows with no weight, or left out for NA, are missing from some measures."""
            out = np.full(len(self.names), np.nan)
            for name, value in zip(as_labels(names_of(values)), as_doubles(values), strict=True):
                if name in position:
                    out[position[name]] = value
            return out

        self.fitted = aligned(fit.linear_predictors if self.is_glm else fit.fitted_values)
        kind = {"type": "pearson"} if self.is_glm else {}
        self.residuals, self.standardized = (
            aligned(residuals(fit, **kind)),
            aligned(rstandard(fit, **kind)),
        )
        self.deviance, self.cook = aligned(rstandard(fit)), aligned(cooks_distance(fit))
        self.leverage = as_doubles(self.leverage)
        self.xlab = "Predicted values" if self.is_glm else "Fitted values"
        self.ylab = "Std. Pearson resid." if self.is_glm else "Standardized residuals"

    def scatter(self, x: Doubles, y: Doubles, **settings: Any) -> None:
        plot_default(x, y, "n", **settings | self.pars)
        marks = {k: v for k, v in self.pars.items() if k in ("col", "bg", "pch", "cex", "lwd")}
        if self.smooth:
            panel_smooth(x, y, iter=0 if self.is_glm else 3, **marks)
        else:
            points(x, y, **marks)

    def residuals_by_fit(self) -> tuple[Doubles, ...]:
        ylab = "Pearson Residuals" if self.is_glm else "Residuals"
        self.scatter(
            self.fitted, self.residuals, xlab=self.xlab, ylab=ylab, ylim=_widened(self.residuals)
        )
        abline(h=0, lty=3, col="gray")
        return self.fitted, self.residuals, abs(self.residuals)

    def quantiles(self) -> tuple[Doubles, ...]:
        from rtwin.distributions.normal import qnorm

        y = abs(self.deviance) if self.is_glm else self.standardized
        x = as_doubles(qqnorm(y, plot_it=False)["x"])
        if self.is_glm:
            ranks = y.argsort(kind="stable").argsort() + 1
            count = np.count_nonzero(np.isfinite(y))
            shares = as_doubles(ppoints(count))[ranks.clip(max=count) - 1]
            x = as_doubles(qnorm(np.where(ranks > count, np.nan, (1 + shares) / 2)))
        low, high = finite_range(y)
        settings: Style = {
            "xlab": "Theoretical Quantiles",
            "ylab": "|Std. Deviance resid.|" if self.is_glm else self.ylab,
            "ylim": (low, high + 0.075 * (high - low)),
        }
        plot_default(x, y, **settings | self.pars)
        if self.is_glm:
            abline(0, 1, lty=3, col="gray50")
        else:
            qqline(y, lty=3, col="gray50")
        return x, y, abs(y)

    def scale_location(self) -> tuple[Doubles, ...]:
        y, ylab = np.sqrt(abs(self.standardized)), expression(f'sqrt(abs("{self.ylab}"))')
        self.scatter(self.fitted, y, xlab=self.xlab, ylab=ylab, ylim=(0, finite_range(y)[1]))
        return self.fitted, y, y

    def cooks_distances(self) -> tuple[Doubles, ...]:
        x, top = np.arange(1.0, len(self.cook) + 1), 1.075 * finite_range(self.cook)[1]
        settings: Style = {"xlab": "Obs. number", "ylab": "Cook's distance", "ylim": (0, top)}
        plot_default(x, self.cook, "h", **settings | self.pars)
        return x, self.cook, self.cook

    def residuals_by_leverage(self) -> tuple[Doubles, ...]:
        if (self.leverage >= 1).any():
            warn("not plotting observations with leverage one")
        x, y = np.where(self.leverage < 1, self.leverage, np.nan), self.standardized
        self.scatter(
            x, y, xlab="Leverage", ylab=self.ylab, xlim=(0, finite_range(x)[1]), ylim=_widened(y)
        )
        abline(h=0, v=0, lty=3, col="gray")
        right = current_device().frame.usr[1]
        along = np.linspace(min(finite_range(x)[0], right / 100), min(right, 0.99), 101).clip(1e-9)
        for level, sign in ((0.5, 1), (0.5, -1), (1, 1), (1, -1)):
            bound = sign * np.sqrt(level * self.fit.rank * (1 - along) / along)
            lines(along, bound, lty=2, col=8)
            if min(_widened(y)) < bound[-1] < max(_widened(y)):
                mtext(
                    f"{level:g}",
                    4,
                    0.25,
                    at=bound[-1],
                    las=2,
                    col=8,
                    cex=0.75 * style_of()["size"] / 12,
                )
        legend("bottomleft", legend="Cook's distance", lty=2, col=8, text_col=8, bty="n")
        return x, y, self.cook


def plot_model(
    fit: Any,
    which: VectorLike = (1, 2, 3, 5),
    *,
    caption: VectorLike = _CAPTIONS,
    sub_caption: VectorLike = None,
    id_n: int = 3,
    labels_id: VectorLike = None,
    cex_id: float = 0.75,
    add_smooth: bool = True,
    **pars: Any,
) -> None:
    chosen = sorted({int(number) for number in as_doubles(which)})
    if not set(chosen) <= {1, 2, 3, 4, 5}:
        raise RError("'which' must be in 1:5; plot 6 is not implemented")
    log_call("diagnostics", residuals=fit.residuals, which=chosen)
    model, device, captions = (
        _Diagnostics(fit, add_smooth, pars),
        current_device(),
        as_labels(caption),
    )
    panels = (model.residuals_by_fit, model.quantiles, model.scale_location, model.cooks_distances)
    names = model.names if labels_id is None else as_labels(labels_id)
    if len(device.cells) == 1:
        call = fit.call.partition("(")[0] + f"({fit.formula_text})"
        pars.setdefault("sub", call if sub_caption is None else sub_caption)
    for number in chosen:
        x, y, extremity = (*panels, model.residuals_by_leverage)[number - 1]()
        if number <= len(captions):
            mtext(captions[number - 1], 3, 0.25)
        marked = np.argsort(-extremity, kind="stable")[: int(id_n or 0)]
        sides = np.where(x[marked] > sum(device.frame.usr[:2]) / 2, 2, 4)
        if len(marked):
            labels = [names[i] for i in marked]
            text(x[marked], y[marked], labels, pos=sides, offset=0.25, cex=cex_id, xpd=True)


@public("plot")
@plotting
def screeplot(x: Any, npcs: int | None = None, type: str = "barplot", **pars: Any) -> None:
    """Plot the variances of the first principal components, as a "barplot" or as "lines"."""
    variances = as_doubles(x["sdev"])[: int(npcs or 10)] ** 2
    log_call("screeplot", sdev=x["sdev"])
    pars = {"main": pars.pop("data_name", "x"), "ylab": "Variances"} | pars
    if "lines".startswith(type):
        plot_default(variances, type="b", **given(xlab="", xaxt="n", frame_plot=False) | pars)
        axis(1, range(1, len(variances) + 1))
    else:
        barplot(variances, **pars)


@public("plot")
@plotting
def biplot(
    x: Any,
    choices: VectorLike = (1, 2),
    scale: float = 1,
    pc_biplot: bool = False,
    *,
    var_axes: bool = True,
    col: VectorLike = (1, 2),
    cex: VectorLike = 1,
    xlabs: VectorLike = None,
    ylabs: VectorLike = None,
    expand: float = 1,
    arrow_len: float = 0.1,
    **pars: Any,
) -> None:
    """Plot the observations and variables of a `prcomp` result on two of its components."""
    x = x.as_prcomp() if hasattr(x, "as_prcomp") else x
    if "prcomp" not in getattr(x, "r_class", ()):
        raise RError("biplot is implemented for the results of prcomp and princomp")
    chosen = as_doubles(choices).astype(np.int64) - 1
    if len(chosen) != 2:
        raise RError("length of choices must be 2")
    scores, loadings = as_array(x.x), as_array(x.rotation)
    root = math.sqrt(len(scores))
    lengths = (as_doubles(x.sdev)[chosen] * root) ** scale / (root if pc_biplot else 1)
    rows, columns = (
        np.asarray(scores)[:, chosen] / lengths,
        np.asarray(loadings)[:, chosen] * lengths,
    )
    log_call("biplot", sdev=x.sdev)
    reach = np.array([[-abs(m.min(axis=0)), abs(m.max(axis=0))] for m in (rows, columns)])
    limits = (reach[0].min(), reach[0].max())
    ratio = (reach[1].T / limits).max() / expand
    colours, sizes = codes_or_values(col) * 2, codes_or_values(cex) * 2
    device, style = current_device(), style_of(pars)
    shape, device.par["pty"] = device.par["pty"], "s"
    try:
        open_plot(style, limits, limits)
    finally:
        device.par["pty"] = shape
    text(
        rows, None, dimnames_of(scores)[0] if xlabs is None else xlabs, col=colours[0], cex=sizes[0]
    )
    finish_plot(style, xlab=f"PC{chosen[0] + 1}", ylab=f"PC{chosen[1] + 1}")
    set_window(
        style_of(), *(as_doubles(style.get(name, limits)) * ratio for name in ("xlim", "ylim"))
    )
    for side in (3, 4):
        axis(side, col=colours[1])
    text(
        columns,
        None,
        dimnames_of(loadings)[0] if ylabs is None else ylabs,
        col=colours[1],
        cex=sizes[1],
    )
    if var_axes:
        arrows(0, 0, 0.8 * columns[:, 0], 0.8 * columns[:, 1], col=colours[1], length=arrow_len)
