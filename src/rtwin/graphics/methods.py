"""The methods of the plot generics, by the class that R gives a value."""

import importlib
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.conditions import RError
from rtwin.core.number_text import format_double
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, is_factor, is_frame
from rtwin.graphics.devices import current_device, log_again, log_call
from rtwin.graphics.primitives import abline, segments
from rtwin.graphics.scatter import add_xy, curve, plot_default, points
from rtwin.graphics.styles import Style, given
from rtwin.graphics.ticks import finite_range

_FOR_EACH_ROW = ("col", "bg", "pch", "cex", "lwd", "labels", "pos")


def _elsewhere(module: str, name: str) -> Callable[..., Value]:
    """A function whose module loads only when it is called."""

    def call(*arguments: Any, **named: Any) -> Value:
        return getattr(importlib.import_module(f"rtwin.graphics.{module}"), name)(
            *arguments, **named
        )

    return call


_plot_factor, _pairs = _elsewhere("tables", "plot_factor"), _elsewhere("columns", "pairs")


def _formula_variables(formula: str, data: Any, pars: dict[str, Any]) -> tuple[list[Any], Any]:
    """A formula's variables, and its terms. Parameters with a value a row follow ``subset``."""
    from rtwin.stats.formulas.frame import build_frame

    data = pars.pop("data", data)
    options = {name: pars.pop(name) for name in ("subset", "env") if name in pars}
    frame = build_frame(formula, data, na_action="na.pass", drop_unused_levels=False, **options)
    if frame.rows is not None:
        total = frame.labels if isinstance(frame.labels, int) else len(frame.labels)
        for name in pars.keys() & _FOR_EACH_ROW:
            if np.size(pars[name]) == total > 1:
                each = getattr(pars[name], "array", pars[name])
                pars[name] = (each if is_factor(each) else as_array(each))[frame.rows]
    return [frame.column(i) for i in range(len(frame.values))], frame.terms


def _plot_pair(x: Any, y: Any, pars: dict[str, Any]) -> Value:
    if is_factor(x) or as_array(x).dtype == object:
        return _plot_factor(x, y, **pars)
    if is_factor(y):
        return _elsewhere("tables", "plot_spines")(x, y, **pars)
    return plot_default(x, y, **pars)


def _plot_formula(formula: str, data: Any = None, **pars: Any) -> None:
    pars.pop("data_name", None)
    (first, *others), terms = _formula_variables(formula, data, pars)
    names = list(terms.names)
    if not terms.has_response and len(others) > 1:
        import pandas as pd

        _pairs(pd.DataFrame(dict(zip(names, (first, *others), strict=True))), **pars)
    elif not terms.has_response and others:
        _plot_pair(first, others[0], {"xlab": names[0], "ylab": names[1]} | pars)
    elif not others:
        (_plot_factor if is_factor(first) else plot_default)(first, data_name=names[0], **pars)
    else:
        for x, name in zip(others, names[1:], strict=True):
            log_again()
            _plot_pair(x, first, {"xlab": name, "ylab": names[0]} | pars)


def formula_points(formula: str, data: Any, pars: dict[str, Any]) -> tuple[Any, Any]:
    """The x and y of ``y ~ x``. What concerns the formula is taken out of ``pars``."""
    variables, terms = _formula_variables(formula, data, pars)
    if len(variables) > 2 or not terms.has_response:
        raise RError("the formula must have a response and at most one other variable")
    return variables[-1], variables[0] if len(variables) == 2 else None


def _add_formula(formula: str, data: Any, type: str, _: bool, pars: dict[str, Any]) -> None:
    add_xy(*formula_points(formula, data, pars), type, pars)


def _plot_frame(x: Any, y: Any = None, **pars: Any) -> Value:
    pars.pop("data_name", None)
    if y is not None:
        if is_frame(y) or x.shape[1] != 1:
            raise RError("a data frame is plotted alone: give two of its columns as x and y")
        return plot_default(x.iloc[:, 0], y, **pars)
    if x.shape[1] > 2:
        return _pairs(x, **pars)
    first = x.iloc[:, 0]
    if x.shape[1] == 1:
        return (_plot_factor if is_factor(first) else _elsewhere("boxes", "stripchart"))(
            first, **pars
        )
    pars = {"xlab": str(x.columns[0]), "ylab": str(x.columns[1])} | pars
    return (_plot_factor if is_factor(first) else plot_default)(first, x.iloc[:, 1], **pars)


def _plot_function(x: Callable[..., Any], y: Any = None, to: Any = None, **pars: Any) -> Value:
    name = pars.pop("data_name", None) or getattr(x, "__name__", "")
    start = pars.pop("from_", y)
    if pars.get("xlim") is None:
        start, to = 0 if start is None else start, 1 if to is None else to
    return curve(x, start, to, **given(ylab=name if name.isidentifier() else "f") | pars)


def _plot_density(x: Any, *, zero_line: bool = True, **pars: Any) -> None:
    log_call("density", x=x.x, y=x.y)
    pars.pop("data_name", None)
    main = x.call.replace("density.default", "density")
    xlab = f"N = {x.n}   Bandwidth = {x.bw:.4g}"
    plot_default(x.x, x.y, **{"type": "l", "main": main, "xlab": xlab, "ylab": "Density"} | pars)
    if zero_line:
        abline(h=0, lwd=0.25, col="gray")


def _plot_ecdf(
    x: Any,
    *,
    verticals: bool = False,
    do_points: bool | None = None,
    col_points: VectorLike = None,
    cex_points: VectorLike = None,
    col_01line: VectorLike = "gray70",
    add: bool = False,
    **pars: Any,
) -> None:
    log_call("ecdf", x=x.x, y=x.y)
    pars.pop("data_name", None)
    knots, heights = x.x, np.append(0, x.y)
    if not add:
        low, high = finite_range(knots)
        margin = (
            max(0.08 * (high - low), np.median(np.diff(knots))) if low < high else abs(low) / 16
        )
        limits: Style = {"xlim": (low - margin, high + margin), "ylim": (0, 1)}
        plot_default(low, 0, "n", **limits | given(main=x.call, xlab="x", ylab="Fn(x)") | pars)
    left, right = sorted(current_device().plot_frame().usr[:2])
    if current_device().frame.xlog:
        left, right = 10**left, 10**right
    pen = {name: pars.get(name) for name in ("col", "lty", "lwd")}
    segments(
        np.append(min(left, knots[0]), knots),
        heights,
        np.append(knots, max(right, knots[-1])),
        **pen,
    )
    if verticals:
        segments(knots, heights[:-1], knots, heights[1:], **pen)
    if len(knots) < 1000 if do_points is None else do_points:
        marks = {name: pars.get(name) for name in ("col", "cex")} | given(
            col=col_points, cex=cex_points
        )
        points(knots, x.y, pch=pars.get("pch", 19), **marks)
    abline(h=(0, 1), col=col_01line, lty=2)


def _add_ecdf(x: Any, _y: None, _type: str, _given: bool, pars: dict[str, Any]) -> None:
    _plot_ecdf(x, add=True, **pars)


def _plot_acf(x: Any, *, ci: float = 0.95, ci_col: VectorLike = "blue", **pars: Any) -> None:
    from rtwin.distributions.normal import qnorm
    from rtwin.graphics.parameters import own_page

    log_call("acf", lag=x.lag, acf=x.acf)
    pars.pop("data_name", None)
    bound = qnorm((1 + ci) / 2) / math.sqrt(x.n_used) if ci > 0 and x.type != "covariance" else None
    ylab = {"correlation": "ACF", "covariance": "ACF (cov)", "partial": "Partial ACF"}[x.type]
    ylim = finite_range(np.append(x.acf, [] if bound is None else [-bound, bound]))

    def panel(i: int, j: int, main: str) -> None:
        settings: Style = {"type": "h", "xlab": "Lag", "ylab": ylab, "ylim": ylim, "main": main}
        plot_default(x.lag[:, i, j], x.acf[:, i, j], **settings | pars)
        abline(h=0)
        if bound is not None:
            abline(h=(bound, -bound), col=ci_col, lty=2)

    count = x.acf.shape[1]
    if count == 1:
        panel(0, 0, f"Series  {x.series}" if x.snames is None else as_array(x.snames)[0])
        return
    with own_page(count, count, mar=(3.2, 3.2, 3, 0.8), mgp=(1.8, 0.6, 0)):
        for j, i in np.ndindex(count, count):
            panel(i, j, " & ".join(dict.fromkeys((x.snames[i], x.snames[j]))))


def _add_histogram(x: Any, _y: None, _type: str, _given: bool, pars: dict[str, Any]) -> None:
    _elsewhere("histogram", "plot_histogram")(x, add=True, **pars)


def _without_name(method: Callable[..., Value]) -> Callable[..., Value]:
    return lambda *arguments, data_name=None, **named: method(*arguments, **named)


def _plot_tukey(x: Any, **pars: Any) -> None:
    from rtwin.core.arrays import dimnames_of
    from rtwin.graphics.margins import axis

    log_call(None)
    pars.pop("data_name", None)
    level = format_double(100 * x.conf_level)
    for term, table in x.items():
        middle, low, high = np.asarray(table).T[:3]
        rows = np.arange(len(middle), 0.0, -1)
        limits: Style = {"xlim": finite_range(as_doubles([*low, *high])), "ylim": (1, len(rows))}
        titles: Style = {"xlab": f"Differences in mean levels of {term}", "ylab": "", "yaxt": "n"}
        titles["main"] = f"{level}% family-wise confidence level\n"
        plot_default(middle, rows, "n", **limits | titles | pars)
        axis(2, rows, dimnames_of(table)[0], las=pars.get("las"))
        abline(h=rows, lwd=0.5, col="lightgray")
        abline(v=0, lty=2, lwd=0.5)
        segments(low, rows, high, rows, col=pars.get("col"))
        for ends in (low, middle, high):
            segments(ends, rows - 0.1, ends, rows + 0.1, col=pars.get("col"))


# A method of "lines" serves `points` too. It gets x, y, the type, whether that was given, and pars.
METHODS: dict[tuple[str, str], Callable[..., Value]] = {
    ("plot", "formula"): _plot_formula,
    ("plot", "function"): _plot_function,
    ("plot", "factor"): _plot_factor,
    ("plot", "data.frame"): _plot_frame,
    ("plot", "table"): _elsewhere("tables", "plot_table"),
    ("plot", "density"): _plot_density,
    ("plot", "ecdf"): _plot_ecdf,
    ("plot", "acf"): _plot_acf,
    ("plot", "histogram"): _without_name(_elsewhere("histogram", "plot_histogram")),
    ("plot", "lm"): _without_name(_elsewhere("diagnostics", "plot_model")),
    ("plot", "prcomp"): _elsewhere("diagnostics", "screeplot"),
    ("plot", "princomp"): _elsewhere("diagnostics", "screeplot"),
    ("plot", "ts"): _elsewhere("series", "plot_ts"),
    ("plot", "mts"): _elsewhere("series", "plot_ts"),
    ("plot", "decomposed.ts"): _elsewhere("series", "plot_decomposed"),
    ("plot", "stepfun"): _elsewhere("steps", "plot_steps"),
    ("lines", "stepfun"): _elsewhere("steps", "add_steps"),
    ("plot", "hclust"): _elsewhere("dendrograms", "plot_hierarchy"),
    ("plot", "TukeyHSD"): _plot_tukey,
    ("lines", "formula"): _add_formula,
    ("lines", "table"): _elsewhere("tables", "add_table"),
    ("lines", "ecdf"): _add_ecdf,
    ("lines", "histogram"): _add_histogram,
}
