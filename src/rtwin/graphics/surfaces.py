"""Plots of a matrix of heights over a grid: contours, images and perspective."""

import itertools
import math
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, string_array
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.results import RResult
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, recycled, result
from rtwin.graphics.colours import as_colours, col2rgb, hexadecimal
from rtwin.graphics.coordinates import positions, same_length
from rtwin.graphics.devices import current_device, log_call, plotting
from rtwin.graphics.labels import as_labels, tick_labels
from rtwin.graphics.margins import annotate, finish_plot
from rtwin.graphics.palettes import hcl_colors
from rtwin.graphics.primitives import arrows, draw_polygons, segments, text
from rtwin.graphics.shapes import Contours, Font, Mesh
from rtwin.graphics.styles import pen_of, style_of
from rtwin.graphics.ticks import finite_range, pretty, tick_positions, tick_rule
from rtwin.graphics.window import open_plot, set_window


def height_grid(
    kind: str, x: Any, y: Any, z: Any, spare: int = 0
) -> tuple[Doubles, Doubles, Doubles]:
    """The grid lines and heights. There may be ``spare`` more lines than rows or columns."""
    if isinstance(x, dict | RResult):
        x, y, z = x["x"], x["y"], x["z"] if z is None else z
    elif z is None:
        x, z = None, x
    if z is None:
        raise RError("no 'z' matrix specified")
    matrix = as_array(z)
    if matrix.ndim != 2 or min(matrix.shape) < 2 - spare:
        raise RError("'z' must be a matrix" + " with at least two rows and columns" * (not spare))
    heights = positions(matrix).reshape(matrix.shape, order="F")
    rows, columns = len(heights), len(heights.T)
    across = np.linspace(0, 1, rows) if x is None else positions(x)
    up = np.linspace(0, 1, columns) if y is None else positions(y)
    for lines, count in ((across, rows), (up, columns)):
        if not (lines[1:] > lines[:-1]).all() or not np.isfinite(lines).all():
            raise RError("increasing 'x' and 'y' values expected")
        if len(lines) not in (count, count + spare):
            raise RError("dimensions of 'x', 'y' and 'z' do not match")
    log_call(kind, z=heights, x=None if x is None else across, y=None if y is None else up)
    return across, up, heights


@public("plot")
@plotting
def contour(
    x: Any = None,
    y: VectorLike = None,
    z: VectorLike = None,
    nlevels: int = 10,
    levels: VectorLike = None,
    labels: VectorLike = None,
    *,
    zlim: VectorLike = None,
    labcex: float = 0.6,
    drawlabels: bool = True,
    add: bool = False,
    **pars: Any,
) -> None:
    """Draw the contour lines of a matrix whose rows go with ``x`` and columns with ``y``."""
    across, up, heights = height_grid("contour", x, y, z)
    style, (low, high) = style_of(pars), finite_range(heights.ravel())
    if not add:
        open_plot(style, finite_range(across), finite_range(up))
        finish_plot(style)
    if not low < high:
        warn("all z values are equal" if low == high else "all z values are NA")
        return
    cuts = positions(
        pretty((low, high) if zlim is None else zlim, nlevels) if levels is None else levels
    )
    if not len(cuts) or not np.isfinite(cuts).all():
        raise RError("invalid contour levels: they must be finite")
    names = as_labels(cuts if labels is None else labels) if drawlabels else []
    font = Font(style["size"] * labcex, "", 1, style["family"])
    current_device().draw(Contours(across, up, heights, cuts, names, font, pen_of(style)))


def _cell_edges(lines: Doubles, cells: int) -> Doubles:
    if len(lines) > cells:
        return lines
    if cells == 1:
        return np.asarray(lines + np.array([-1, 1]) * (0.4 * abs(lines[0]) or 1))
    halves = np.diff(lines) / 2
    return np.concatenate([lines[:1] - halves[0], lines[:-1] + halves, lines[-1:] + halves[-1]])


@public("plot")
@plotting
def image(
    x: Any = None,
    y: VectorLike = None,
    z: VectorLike = None,
    zlim: VectorLike = None,
    *,
    col: VectorLike = None,
    add: bool = False,
    breaks: VectorLike = None,
    **pars: Any,
) -> None:
    """Colour the cells of a matrix whose rows go with ``x`` and columns with ``y``."""
    across, up, heights = height_grid("image", x, y, z, spare=1)
    across, up = _cell_edges(across, heights.shape[0]), _cell_edges(up, heights.shape[1])
    colours = as_colours(hcl_colors(12, "YlOrRd", rev=True) if col is None else col)
    if breaks is None:
        low, high = finite_range(heights.ravel()) if zlim is None else as_doubles(zlim)
        if not low <= high:
            raise RError("invalid z limits")
        if low == high:
            low, high = low - (0.4 * abs(low) or 1), high + (0.4 * abs(high) or 1)
        shades = np.floor((len(colours) - 1e-5) * (heights - low) / (high - low) + 1e-7)
    else:
        cuts = np.sort(as_doubles(breaks))
        if len(cuts) != len(colours) + 1:
            raise RError("must have one more break than colour")
        shades = cuts.searchsorted(heights) - 1.0 + (heights == cuts[0])
    shades[(shades < 0) | (shades >= len(colours))] = np.nan
    style = style_of(pars, xaxs="i", yaxs="i")
    if not add:
        open_plot(style, finite_range(across), finite_range(up))
    current_device().draw(Mesh(across, up, shades, colours))
    if not add:
        finish_plot(style, xlab="" if y is None else "x", ylab="" if y is None else "y")


def _turn(axis: int, degrees: float) -> Doubles:
    matrix, (i, j) = np.eye(4), ((axis + 1) % 3, (axis + 2) % 3)
    matrix[i, i] = matrix[j, j] = math.cos(math.radians(degrees))
    matrix[i, j] = math.sin(math.radians(degrees))
    matrix[j, i] = -matrix[i, j]
    return matrix


def _shift(*by: float) -> Doubles:
    matrix = np.eye(4)
    matrix[3, :3] = by
    return matrix


def _projected(places: Doubles, view: Doubles) -> Doubles:
    """Points, with x, y and z last, as x and y on the page."""
    seen = places @ view[:3] + view[3]
    return np.asarray(seen[..., :2] / seen[..., 3:])


@public("close")
def trans3d(x: VectorLike, y: VectorLike, z: VectorLike, pmat: VectorLike) -> Value:
    """Where points in space lie in the plot for which `persp` returned ``pmat``."""
    across, up = _projected(same_length(x, y, z).T, np.asarray(pmat)).T
    return {"x": result(across), "y": result(up)}


@public("close")
@plotting
def persp(
    x: Any = None,
    y: VectorLike = None,
    z: VectorLike = None,
    xlim: VectorLike = None,
    ylim: VectorLike = None,
    zlim: VectorLike = None,
    xlab: VectorLike = "x",
    ylab: VectorLike = "y",
    zlab: VectorLike = "z",
    *,
    theta: float = 0,
    phi: float = 15,
    r: float = math.sqrt(3),
    d: float = 1,
    scale: bool = True,
    expand: float = 1,
    col: VectorLike = "white",
    border: VectorLike = None,
    ltheta: float = -135,
    lphi: float = 0,
    shade: float | None = None,
    box: bool = True,
    axes: bool = True,
    nticks: int = 5,
    ticktype: str = "simple",
    **pars: Any,
) -> Doubles:
    """Draw a surface seen from azimuth ``theta`` and elevation ``phi``; return the projection."""
    across, up, heights = height_grid("persp", x, y, z)
    ranges = zip((across, up, heights.ravel()), (xlim, ylim, zlim), strict=True)
    limits = np.array(
        [finite_range(v) if given is None else as_doubles(given) for v, given in ranges]
    )
    halves = (limits[:, 1] - limits[:, 0]) / 2
    if not (halves > 0).all():
        raise RError(f"invalid '{'xyz'[int(np.argmin(halves > 0))]}' limits")
    stretch = np.array([1, 1, expand]) / (halves if scale else halves.max())
    lens = np.eye(4)
    lens[2, 3] = -1 / d
    view = _shift(*-limits.mean(axis=1)) @ np.diag([*stretch, 1]) @ _turn(0, -90) @ _turn(1, -theta)
    view = view @ _turn(0, phi) @ _shift(0, 0, -r - d) @ lens
    style, corners = style_of(pars), np.array(list(itertools.product(*limits)))
    outline = _projected(corners, view)
    current_device().advance()
    set_window(style | {"asp": 1}, finite_range(outline[:, 0]), finite_range(outline[:, 1]))
    if box:
        _draw_cage(corners, view, front=False)
        if axes:
            is_detailed = match_arg(ticktype, ("simple", "detailed"), "ticktype") == "detailed"
            _draw_edges(style, corners, view, (xlab, ylab, zlab), nticks * is_detailed)
    nodes = np.stack([*np.meshgrid(across, up, indexing="ij"), heights], axis=2)
    facets = np.stack([nodes[:-1, :-1], nodes[1:, :-1], nodes[1:, 1:], nodes[:-1, 1:]], axis=2)
    facets = facets.transpose(1, 0, 2, 3).reshape(-1, 4, 3)
    fills = recycled(string_array(as_colours(col)), len(facets))
    if shade is not None and shade == shade:
        fills = _lit(fills, facets * stretch, ltheta, lphi, shade)
    far_first = np.argsort(-facets[:, 0, :2] @ view[:2, 3], kind="stable")
    draw_polygons(style, _projected(facets[far_first], view), fills[far_first].tolist(), border)
    if box:
        _draw_cage(corners, view, front=True)
    annotate(style)
    return np.asarray(view)


def _lit(fills: Any, facets: Doubles, theta: float, phi: float, shade: float) -> Any:
    light = (np.array([0, -1, 0, 1]) @ _turn(0, -phi) @ _turn(2, theta))[:3]
    normals = np.cross(facets[:, 2] - facets[:, 0], facets[:, 3] - facets[:, 1])
    facing = np.nan_to_num(normals @ light / np.linalg.norm(normals, axis=1))
    channels = np.asarray(col2rgb(fills, alpha=True)) / 255
    channels[:3] *= ((1 + facing) / 2).clip(0, 1) ** abs(shade)
    return hexadecimal(list(channels))


# Corners are numbered by three bits, for x, y and z; an edge joins two that differ in one.
_EDGES = [(a, a | bit, axis) for axis, bit in enumerate((4, 2, 1)) for a in range(8) if not a & bit]


def _draw_cage(corners: Doubles, view: Doubles, front: bool) -> None:
    """The edges of the box that lie behind the surface or, dotted, those before it."""
    eye = np.linalg.solve(view[:3, [0, 1, 3]].T, -view[3, [0, 1, 3]])
    bits = np.array(list(itertools.product((-1, 1), repeat=3)))
    faces_eye = ((eye - corners) * bits > 0).tolist()
    ends = [(a, b) for a, b, k in _EDGES if (faces_eye[a][k - 1] and faces_eye[a][k - 2]) == front]
    if ends:
        segments(*_projected(corners[ends], view).reshape(-1, 4).T, lty="dotted" if front else None)


def _draw_edges(
    style: dict[str, Any], corners: Doubles, view: Doubles, titles: tuple[Any, ...], ticks: int
) -> None:
    """An arrow, or with ``ticks`` a scale, along the two lowest edges and the leftmost upright."""
    seen, centre = _projected(corners, view), corners.mean(axis=0)
    lowest = 2 * int(seen[::2, 1].argmin())
    leftmost = min((lowest ^ 4, lowest ^ 2), key=lambda corner: seen[corner, 0])
    for axis, (corner, bit) in enumerate(((lowest, 4), (lowest, 2), (leftmost, 1))):
        start, end = corners[corner & ~bit], corners[corner | bit]
        outwards = 0.06 * ((start + end) / 2 - centre)
        tail, head, middle = _projected(
            start
            + np.outer((0.1, 0.9, 0.5), end - start)
            + np.outer((1, 1, 5 if ticks else 3), outwards),
            view,
        )
        angle = (math.degrees(math.atan2(*(head - tail)[::-1])) + 80) % 180 - 80
        text(middle[0], middle[1], titles[axis], srt=angle, cex=style["cex_lab"], xpd=True)
        if not ticks:
            arrows(tail[0], tail[1], head[0], head[1], length=0.1, angle=10, xpd=True)
            continue
        extent = (start[axis], end[axis])
        at = tick_positions(tick_rule(extent, ticks, False), extent, ticks, False)
        places = np.tile(start, (len(at), 1))
        places[:, axis] = at
        base, tip, label = (_projected(places + k * outwards, view).T for k in (0, 1, 2.5))
        segments(*base, *tip, xpd=True)
        text(label[0], label[1], tick_labels(at), cex=style["cex_axis"], xpd=True)
