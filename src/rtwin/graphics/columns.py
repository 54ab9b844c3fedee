"""Plots of several columns at once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, dimnames_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_array, is_factor, is_frame
from rtwin.graphics.colours import codes_or_values
from rtwin.graphics.coordinates import is_formula, positions
from rtwin.graphics.devices import call_back, current_device, log_call, plotting
from rtwin.graphics.labels import as_labels, text_width
from rtwin.graphics.margins import draw_axis, draw_box, draw_margin_text, finish_plot
from rtwin.graphics.parameters import own_page
from rtwin.graphics.primitives import checked_type, draw_xy, text
from rtwin.graphics.scatter import lines, points
from rtwin.graphics.styles import Style, font_of, given, style_of
from rtwin.graphics.ticks import finite_range
from rtwin.graphics.window import open_plot, set_window

Panel = Callable[..., object]
_DIGITS_AND_LETTERS = "1234567890abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


def _column(values: Any) -> Doubles:
    """Numbers; strings count as a factor, as in ``data.matrix``."""
    if not is_factor(values) and as_array(values).dtype == object:
        from rtwin.frames.factors import factor

        values = factor(values)
    return positions(values)


def numeric_columns(x: Any) -> tuple[Doubles, list[str] | None]:
    """The columns of a vector, matrix or data frame as the rows of a matrix, and their names."""
    if is_frame(x):
        return np.array([_column(column) for _, column in x.items()]), list(map(str, x.columns))
    values = as_array(x)
    names = dimnames_of(values)[1] if values.ndim == 2 else None
    return positions(x).reshape(-1, len(values)), None if names is None else list(names)


def _spelled_out(value: VectorLike) -> list[Any]:
    """R reads one string of types or symbols letter by letter."""
    return list(value) if isinstance(value, str) else codes_or_values(value)


@public("plot")
@plotting
def matplot(
    x: VectorLike = None,
    y: VectorLike = None,
    type: VectorLike = "p",
    lty: VectorLike = (1, 2, 3, 4, 5),
    lwd: VectorLike = 1,
    lend: VectorLike = None,
    pch: VectorLike = None,
    col: VectorLike = (1, 2, 3, 4, 5, 6),
    cex: VectorLike = None,
    bg: VectorLike = None,
    *,
    add: bool = False,
    **pars: Any,
) -> None:
    """Plot each column of ``y`` against a column of ``x``, cycling through the styles."""
    if x is None and y is None:
        raise RError("must specify at least one of 'x' and 'y'")
    x, y = (None, x) if y is None else (x, y)
    ups = numeric_columns(y)[0]
    acrosses = np.arange(1.0, ups.shape[1] + 1)[np.newaxis] if x is None else numeric_columns(x)[0]
    if acrosses.shape[1] != ups.shape[1]:
        raise RError("'x' and 'y' must have same number of rows")
    if len(acrosses) != len(ups) and min(len(acrosses), len(ups)) > 1:
        raise RError("'x' and 'y' must have only 1 or the same number of columns")
    log_call("matplot", x=acrosses.ravel(), y=ups.ravel())
    style = style_of(pars, given(lend=lend))
    if not add:
        for axis, values in (("x", acrosses), ("y", ups)):
            if axis in style.get("log", "") and (count := np.count_nonzero(values <= 0)):
                warn(f"{count} {axis} values <= 0 omitted from logarithmic plot")
                values[values <= 0] = np.nan
        open_plot(style, finite_range(acrosses.ravel()), finite_range(ups.ravel()))
        finish_plot(style, xlab="" if x is None else "x", ylab="y")
    cycles = {
        k: codes_or_values(v) for k, v in given(lty=lty, lwd=lwd, col=col, cex=cex, bg=bg).items()
    }
    cycles["pch"] = _spelled_out(_DIGITS_AND_LETTERS if pch is None else pch)
    types = [checked_type(letter) for letter in _spelled_out(type)]
    for i in range(max(len(acrosses), len(ups))):
        own = style | {name: cycle[i % len(cycle)] for name, cycle in cycles.items()}
        draw_xy(own, acrosses[i % len(acrosses)], ups[i % len(ups)], types[i % len(types)])


@public("plot")
def matlines(
    x: VectorLike = None, y: VectorLike = None, type: VectorLike = "l", **pars: Any
) -> None:
    """Add a line for each column to the current plot."""
    matplot(x, y, type, add=True, **pars)


@public("plot")
def matpoints(
    x: VectorLike = None, y: VectorLike = None, type: VectorLike = "p", **pars: Any
) -> None:
    """Add the points of each column to the current plot."""
    matplot(x, y, type, add=True, **pars)


@public("plot")
@plotting
def panel_smooth(
    x: VectorLike,
    y: VectorLike,
    col: VectorLike = None,
    bg: VectorLike = None,
    pch: VectorLike = None,
    cex: VectorLike = 1,
    col_smooth: VectorLike = 2,
    span: float = 2 / 3,
    iter: int = 3,
    **pars: Any,
) -> None:
    """Add points and a `lowess` curve through them: a panel for `pairs`."""
    from rtwin.stats.smoothing.lowess import lowess

    log_call(None)
    across, up = positions(x), positions(y)
    points(across, up, col=col, bg=bg, pch=pch, cex=cex)
    if (kept := np.isfinite(across + up)).any():
        lines(lowess(across[kept], up[kept], span, iter), col=col_smooth, **pars)


def _variables(x: Any, data: Any, pars: dict[str, Any]) -> tuple[Doubles, list[str] | None]:
    if not is_formula(x):
        if not is_frame(x) and as_array(x).dtype == object:
            raise RError("non-numeric argument to 'pairs'")
        return numeric_columns(x)
    from rtwin.stats.formulas.frame import build_frame

    options: Style = {"na_action": "na.pass"}
    options |= {name: pars.pop(name) for name in ("subset", "env", "na_action") if name in pars}
    frame = build_frame(x, data, drop_unused_levels=False, **options)
    return np.array([_column(frame.column(i)) for i in range(len(frame.values))]), list(
        frame.terms.names
    )


@public("plot")
@plotting
def pairs(
    x: Any,
    labels: VectorLike = None,
    panel: Panel = points,
    *,
    data: Any = None,
    lower_panel: Panel | bool | None = True,
    upper_panel: Panel | bool | None = True,
    diag_panel: Panel | None = None,
    cex_labels: float | None = None,
    font_labels: int = 1,
    row1attop: bool = True,
    gap: float = 1,
    **pars: Any,
) -> None:
    """Plot each column of a matrix, data frame or ``"~ a + b", data`` against each other one.

    ``lower_panel`` and ``upper_panel`` are ``panel`` unless given; None leaves that half empty.
    """
    if is_formula(x) and data is None:
        data, labels = labels, None
    columns, names = _variables(x, data, pars)
    count = len(columns)
    if count < 2:
        raise RError("only one column in the argument to 'pairs'")
    log_call("pairs", x=columns.ravel())
    titles = (
        as_labels(labels) if labels is not None else names or [f"var {i + 1}" for i in range(count)]
    )
    main, oma = pars.pop("main", None), pars.pop("oma", None)
    window: Style = {
        name: pars.pop(name) for name in ("xlim", "ylim", "log", "asp") if name in pars
    }
    if not isinstance(log := window.get("log", ""), str) or log in ("x", "y"):
        raise RError('logarithmic axes for only some columns are not implemented; use log="xy"')
    lower, upper = (panel if half is True else half for half in (lower_panel, upper_panel))
    ranges = [
        finite_range(column[column > 0] if window.get("log") else column) for column in columns
    ]
    margins = tuple(oma or (4, 4, 4 if main is None else 6, 4))
    with own_page(count, count, mar=(gap / 2,) * 4, oma=margins):
        style = style_of(pars, window)
        for j, row in np.ndindex(count, count):
            i = row if row1attop else count - 1 - row
            open_plot(style, ranges[j], ranges[i])
            draw = diag_panel if i == j else upper if i < j else lower
            if i == j or draw:
                draw_box(style)
                _outer_axes(style, row, j, count, bool(upper), bool(lower))
            if callable(draw):
                call_back(draw, *(columns[k].copy() for k in dict.fromkeys((j, i))), **pars)
            if i == j:
                _name_panel(style, titles, i, 0.83 if diag_panel else 0.5, cex_labels, font_labels)
        if main is not None:
            font = font_of(style | {"size": style["ps"]}, "main")
            draw_margin_text(as_labels(main)[0], font, 3, 3, outer=True)


def _outer_axes(style: Style, row: int, column: int, count: int, upper: bool, lower: bool) -> None:
    """Axes alternate around the edge, unless half of the panels are missing."""
    both = upper and lower
    wanted = {
        3: row == 0 and (column % 2 == 1 or not both),
        1: row == count - 1 and (column % 2 == 0 or not both),
        2: column == 0 and (row % 2 == 1 or not both),
        4: column == count - 1 and (row % 2 == 0 or not both),
    }
    for side, is_wanted in wanted.items():
        if is_wanted:
            draw_axis(style, side)


def _name_panel(
    style: Style, titles: list[str], i: int, height: float, cex: float | None, font: int
) -> None:
    set_window(style_of(xaxs="i", yaxs="i"), (0.0, 1.0), (0.0, 1.0))
    left, right, _, _ = current_device().frame.plot
    widest = max(*map(text_width, titles), 0.1) * style["size"] / 72 / (right - left)
    text(0.5, height, titles[i % len(titles)], cex=cex or max(0.8, min(2, 0.9 / widest)), font=font)
