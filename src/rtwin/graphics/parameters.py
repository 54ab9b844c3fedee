"""``par`` and ``layout``."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles
from rtwin.graphics.devices import Device, current_device
from rtwin.graphics.invisible import InvisibleList
from rtwin.graphics.settings import DEFAULTS, FIXED, SETTABLE, checked
from rtwin.graphics.shapes import Box
from rtwin.graphics.styles import refuse_parameter
from rtwin.graphics.window import set_coordinates

_READ_ONLY = ("cin", "cra", "csi", "cxy", "din", "page")
# Views of the layout and the margins, which a full saved list need not restore one by one.
_DERIVED = frozenset(("fig", "fin", "mai", "mfcol", "mfg", "omd", "omi", "pin", "plt"))
_SAVED = ["xlog", "ylog", *sorted({*DEFAULTS, *FIXED, *_DERIVED, "usr"})]


def _measure(device: Device, name: str) -> Any:
    """A parameter that follows from the others."""
    figure, plot = device.regions()
    width, height = figure[1] - figure[0], figure[3] - figure[2]
    usr, (rows, columns) = device.frame.usr, device.par["mfrow"]
    cell = device.cells[device.cell]
    char = (device.par["ps"] / 80, device.par["ps"] / 60)
    pin = (plot[1] - plot[0], plot[3] - plot[2])
    corner = (figure[0], figure[0], figure[2], figure[2])
    inner = device.inner_region()
    values = FIXED | {
        "omd": tuple(inner[i] / device.size[i // 2] for i in range(4)),
        "cin": char,
        "cra": (char[0] * 72, char[1] * 72),
        "csi": char[1] * device.par["cex"],
        "cxy": (char[0] * (usr[1] - usr[0]) / pin[0], char[1] * (usr[3] - usr[2]) / pin[1]),
        "din": device.size,
        "fig": cell,
        "fin": (width, height),
        "mai": tuple(lines * device.line_height for lines in device.par["mar"]),
        "mfcol": (rows, columns),
        "mfg": (round((1 - cell[3]) * rows) + 1, round(cell[0] * columns) + 1, rows, columns),
        "omi": tuple(lines * device.line_height for lines in device.par["oma"]),
        "page": device.cell == len(device.cells) - 1 and not device.par["new"],
        "pin": pin,
        "plt": tuple((plot[i] - corner[i]) / (width if i < 2 else height) for i in range(4)),
    }
    return values.get(name)


def _read(device: Device, name: str) -> Value:
    if name in device.par:
        value = device.par[name]
    elif name in ("usr", "xlog", "ylog"):
        value = getattr(device.frame, name)
    else:
        value = _measure(device, name)
    if isinstance(value, tuple):
        return np.array(value)
    return np.int64(value) if type(value) is int else value


def arrange(device: Device, cells: list[Box], shape: tuple[int, int]) -> None:
    """Divide the page into figures, with text shrunk to suit; the next plot starts a page."""
    device.cells, device.cell = cells, len(cells) - 1
    cex = 0.66 if max(shape) > 2 else 0.83 if shape == (2, 2) else 1.0
    device.par.update(mfrow=shape, cex=cex, mex=1.0)


@contextlib.contextmanager
def own_page(rows: int, columns: int, **margins: tuple[float, ...]) -> Iterator[Device]:
    """Fill a new page with figures, column by column, then bring back the user's layout."""
    device = current_device()
    cells, parameters = device.cells, dict(device.par)
    _write(device, "mfcol", (rows, columns))
    device.par.update(margins)
    try:
        yield device
    finally:
        device.cells, device.cell = cells, len(cells) - 1
        device.par = parameters | {"new": False}


def grid_cells(rows: int, columns: int) -> list[Box]:
    """Equal figures, row by row from the top."""
    return [
        (j / columns, (j + 1) / columns, 1 - (i + 1) / rows, 1 - i / rows)
        for i in range(rows)
        for j in range(columns)
    ]


def _write(device: Device, name: str, value: Any) -> None:
    if name in ("mfrow", "mfcol"):
        cells = grid_cells(*value)
        arrange(device, cells if name == "mfrow" else sorted(cells, key=lambda c: c[0]), value)
    elif name == "fig":
        device.cells, device.cell, device.par["mfrow"] = [value], 0, (1, 1)
    elif name == "mfg":
        rows, columns = device.par["mfrow"]
        if value[0] > rows or value[1] > columns:
            raise RError('parameter "i" or "j" in "mfg" is out of range')
        wanted = grid_cells(rows, columns)[(value[0] - 1) * columns + value[1] - 1]
        device.cell = int(np.abs(np.subtract(device.cells, wanted)).sum(axis=1).argmin())
        device.par["new"] = True
    elif name in ("mai", "omi"):
        lines = tuple(inches / device.line_height for inches in value)
        device.par["mar" if name == "mai" else "oma"] = lines
    elif name in ("usr", "xlog", "ylog"):
        if name == "usr" and (value[0] == value[1] or value[2] == value[3]):
            raise RError('invalid value specified for graphical parameter "usr"')
        set_coordinates(device, device.frame._replace(**{name: value}), device.par["lab"])
    elif name == "new" and value and device.page is None:
        warn("calling par(new=TRUE) with no plot")
    else:
        device.par[name] = value
        if name == "fg":
            device.par["col"] = value
        elif name == "oma":
            device.cell = len(device.cells) - 1


@public("plot")
def par(*args: str | Mapping[str, Any], no_readonly: bool = False, **named: Any) -> Value:
    """Set graphical parameters, as in ``par(mfrow=(2, 2))``, or read them, as in ``par("usr")``.

    Setting returns the old values, which ``par(old)`` restores. With no arguments, return all.
    """
    device = current_device()
    asked = [name for arg in args if not isinstance(arg, Mapping) for name in as_array(arg)]
    for arg in args:
        if isinstance(arg, Mapping):
            named = {**arg, **named}
    if not asked and not named:
        asked = _SAVED if no_readonly else [*_SAVED[:2], *sorted([*_SAVED[2:], *_READ_ONLY])]
    previous = {
        name.replace("_", "."): _read(device, name.replace(".", "_")) for name in (*asked, *named)
    }
    changes = {name.replace(".", "_"): value for name, value in named.items() if value is not None}
    if changes.keys() >= _DERIVED:
        # The layout goes first, since it resets `cex` and `mex`.
        kept = [name for name in ("mfrow", *changes) if name not in _DERIVED and name not in FIXED]
        changes = {name: changes[name] for name in kept if name in changes}
    for name in changes.keys() - SETTABLE:
        if name in _READ_ONLY:
            warn(f'graphical parameter "{name}" cannot be set')
        else:
            refuse_parameter(name)
    for name, value in [(n, checked(n, v)) for n, v in changes.items() if n in SETTABLE]:
        _write(device, name, value)
    if named:
        return InvisibleList(previous)
    return previous.popitem()[1] if len(asked) == 1 else previous


@public("plot")
def layout(mat: VectorLike, widths: VectorLike = None, heights: VectorLike = None) -> Value:
    """Divide the page as a matrix says: figure i covers the cells that hold i, and 0 is empty."""
    numbers = np.asarray(as_array(mat))
    numbers = numbers.reshape(len(numbers), -1)
    rows, columns = numbers.shape
    across, down = _edges(widths, columns), 1 - _edges(heights, rows)
    cells: list[Box] = []
    for figure in range(1, max(int(numbers.max()), 1) + 1):
        i, j = np.nonzero(numbers == figure)
        if not len(i):
            raise RError(
                "layout matrix must contain at least one reference to each of the values "
                f"{{1 ... {int(numbers.max())}}}"
            )
        cells.append((across[j.min()], across[j.max() + 1], down[i.max() + 1], down[i.min()]))
    arrange(current_device(), cells, (rows, columns))
    return np.int64(len(cells))


def _edges(sizes: VectorLike, count: int) -> Any:
    given = [] if sizes is None else as_doubles(sizes, "sizes in cm are not implemented").tolist()
    edges = np.cumsum([0.0, *given, *[1.0] * count][: count + 1])
    return edges / edges[-1]
