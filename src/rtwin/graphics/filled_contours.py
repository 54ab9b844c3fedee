"""Contours with the bands between them coloured, beside a key."""

from collections.abc import Callable
from typing import Any

from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike
from rtwin.graphics.colours import as_colours
from rtwin.graphics.coordinates import positions
from rtwin.graphics.devices import call_back, plotting
from rtwin.graphics.margins import annotate, axis, box
from rtwin.graphics.palettes import hcl_colors
from rtwin.graphics.parameters import arrange, own_page
from rtwin.graphics.primitives import rect
from rtwin.graphics.shapes import Bands
from rtwin.graphics.styles import style_of
from rtwin.graphics.surfaces import height_grid
from rtwin.graphics.ticks import finite_range, pretty
from rtwin.graphics.window import open_plot

Extra = Callable[[], object] | None


@public("plot")
@plotting
def filled_contour(
    x: Any = None,
    y: VectorLike = None,
    z: VectorLike = None,
    *,
    zlim: VectorLike = None,
    levels: VectorLike = None,
    nlevels: int = 20,
    color_palette: Callable[[int], VectorLike] | None = None,
    col: VectorLike = None,
    plot_title: Extra = None,
    plot_axes: Extra = None,
    key_title: Extra = None,
    key_axes: Extra = None,
    **pars: Any,
) -> None:
    """Fill the page with the coloured contours of a matrix, and their key.

    The titles and axes may be given as functions that draw them: ``plot_axes=lambda: axis(1)``.
    """
    across, up, heights = height_grid("filled.contour", x, y, z)
    span = finite_range(heights.ravel()) if zlim is None else zlim
    cuts = positions(pretty(span, nlevels) if levels is None else levels)
    if len(cuts) < 2 or not (cuts[1:] > cuts[:-1]).all():
        raise RError("invalid contour levels: must be strictly increasing")
    palette = color_palette or (lambda count: hcl_colors(count, "YlOrRd", rev=True))
    colours = as_colours(palette(len(cuts) - 1) if col is None else col)
    with own_page(1, 1) as device:
        bottom, left, top, _ = device.par["mar"]
        split = 1 - (3 + left) * device.line_height / device.size[0]
        arrange(device, [(split, 1, 0, 1), (0, split, 0, 1)], (1, 2))
        device.par["mar"] = (bottom, 1, top, left)
        open_plot(style_of({}, xaxs="i", yaxs="i"), (0, 1), finite_range(cuts))
        rect(0, cuts[:-1], 1, cuts[1:], col=colours)
        call_back(key_axes) if key_axes else axis(4, las=1)
        if key_title:
            call_back(key_title)
        device.par["mar"] = (bottom, left, top, 1)
        style = style_of(pars, xaxs="i", yaxs="i", las=1)
        open_plot(style, finite_range(across), finite_range(up))
        device.draw(Bands(across, up, heights, cuts, colours))
        if plot_axes:
            call_back(plot_axes)
        elif style.get("axes", True):
            axis(1)
            axis(2, las=style["las"])
        box()
        call_back(plot_title) if plot_title else annotate(style)
