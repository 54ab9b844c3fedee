"""Devices that write files."""

import atexit
import importlib
import os
import re
from pathlib import Path
from typing import TypeAlias

import numpy as np

from rtwin.core.arrays import named
from rtwin.core.conditions import RError, match_arg
from rtwin.core.files import replacing
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_doubles
from rtwin.graphics.devices import OPEN_DEVICES, Device
from rtwin.graphics.pages import Page
from rtwin.graphics.settings import checked
from rtwin.graphics.viewers import Output

FileName: TypeAlias = str | os.PathLike[str]
_MOST_PIXELS = 32767
_FAMILIES = {"Helvetica": "", "Times": "serif", "Palatino": "serif", "Courier": "mono"}
_FAMILIES |= {name: name for name in ("sans", "serif", "mono")}


class _Files(Output):
    """Writes each page once it is complete, or, with ``one_file``, all when the device closes."""

    def __init__(self, pattern: FileName, kind: str, dpi: float, one_file: bool) -> None:
        self.pattern, self.kind, self.dpi, self.one_file = os.fspath(pattern), kind, dpi, one_file
        self.folder = Path.cwd()
        self.pages: list[Page] = []
        self.written = 0
        if not re.fullmatch(r"([^%]|%%)*(%\d{0,2}d([^%]|%%)*)?", self.pattern):
            raise RError(f"invalid file name '{self.pattern}': write a percent sign as %%")
        path = self.path()
        if path.is_dir() or not os.access(path.parent, os.W_OK):
            raise RError(f"cannot open file '{path}': its folder must exist and be writable")
        # Its first import starts a thread, which Python forbids on the way out.
        importlib.import_module("matplotlib.font_manager")

    def path(self) -> Path:
        is_numbered = "%" in self.pattern.replace("%%", "")
        name = self.pattern % ((self.written + 1,) if is_numbered else ())
        return self.folder / Path(name).expanduser()

    def begin(self, page: Page) -> None:
        if not self.one_file:
            self.close()
        self.pages.append(page)

    def close(self) -> None:
        pages, self.pages = self.pages, []
        if not pages:
            return
        with replacing(self.path()) as draft:
            if self.kind == "pdf":
                from matplotlib.backends.backend_pdf import PdfPages

                with PdfPages(draft) as document:
                    for page in pages:
                        document.savefig(page.figure())
                        page.canvas = None
            else:
                pages[0].figure().savefig(draft, format=self.kind, dpi=self.dpi)
        self.written += 1


def _open(
    kind: str,
    name: FileName | None,
    size: tuple[float, float],
    pointsize: float,
    bg: str,
    dpi: float = 72,
    one_file: bool = False,
) -> None:
    if not all(0 < side * dpi <= _MOST_PIXELS for side in size):
        raise RError(f"invalid width or height: each must come to 1 to {_MOST_PIXELS} pixels")
    parameters = {"ps": checked("ps", pointsize), "bg": checked("bg", bg)}
    device = Device(Output() if name is None else _Files(name, kind, dpi, one_file), size, kind)
    device.par.update(parameters)
    OPEN_DEVICES.append(device)
    atexit.unregister(_close_files)
    atexit.register(_close_files)


def _close_files() -> None:
    for device in OPEN_DEVICES:
        if device.name:
            device.output.close()


def _pixels(
    width: float, height: float, units: str, res: float | None
) -> tuple[tuple[float, float], float]:
    """A size in inches, and the pixels to an inch."""
    units, has_res = match_arg(units, ("px", "in", "cm", "mm"), "units"), res and res == res
    if units != "px" and not has_res:
        raise RError("'res' must be specified unless 'units = \"px\"'")
    dpi = res if res and has_res else 72
    an_inch = {"px": dpi, "in": 1, "cm": 2.54, "mm": 25.4}[units]
    return (width / an_inch, height / an_inch), dpi


@public("own")
def png(
    filename: FileName = "Rplot%03d.png",
    width: float = 480,
    height: float = 480,
    units: str = "px",
    pointsize: float = 12,
    bg: str = "white",
    res: float | None = None,
) -> None:
    """Send plots to PNG files until `dev_off`. A ``%d`` in the name takes the page's number."""
    size, dpi = _pixels(width, height, units, res)
    _open("png", filename, size, pointsize, bg, dpi)


@public("own")
def jpeg(
    filename: FileName = "Rplot%03d.jpeg",
    width: float = 480,
    height: float = 480,
    units: str = "px",
    pointsize: float = 12,
    *,
    bg: str = "white",
    res: float | None = None,
) -> None:
    """Send plots to JPEG files until `dev_off`."""
    size, dpi = _pixels(width, height, units, res)
    _open("jpeg", filename, size, pointsize, bg, dpi)


@public("own")
def pdf(
    file: FileName | None = "Rplots.pdf",
    width: float = 7,
    height: float = 7,
    onefile: bool = True,
    family: str = "Helvetica",
    *,
    bg: str = "transparent",
    pointsize: float = 12,
) -> None:
    """Send plots to the pages of a PDF file, sized in inches, until `dev_off`; None drops them."""
    generic = _FAMILIES[match_arg(family, tuple(_FAMILIES), "family")]
    _open("pdf", file, (width, height), pointsize, bg, one_file=onefile)
    OPEN_DEVICES[-1].par["family"] = generic


@public("own")
def svg(
    filename: FileName = "Rplot%03d.svg",
    width: float = 7,
    height: float = 7,
    pointsize: float = 12,
    *,
    bg: str = "white",
) -> None:
    """Send plots to SVG files, sized in inches, until `dev_off`."""
    _open("svg", filename, (width, height), pointsize, bg)


@public("own")
def dev_cur() -> Value:
    """The number of the current device, named by its kind."""
    if not OPEN_DEVICES:
        return named(np.array([1]), ["null device"])
    return _numbers(OPEN_DEVICES[-1:])


def _numbers(devices: list[Device]) -> Value:
    # The device that opens by itself goes by the name that it has in Rscript.
    return named(np.array([d.number for d in devices]), [d.name or "pdf" for d in devices])


@public("own")
def dev_list() -> Value:
    """The numbers of the open devices, named by their kinds, or None."""
    return (
        _numbers(sorted(OPEN_DEVICES, key=lambda device: device.number)) if OPEN_DEVICES else None
    )


@public("own")
def dev_off(which: VectorLike = ...) -> Value:
    """Close a device, by default the current one, and return the one now current.

    That finishes its file. ``which`` is a number from `dev_list`.
    """
    numbers = as_doubles(dev_cur() if which is ... else which).tolist()
    if len(numbers) != 1:
        raise RError(f"'which' must be one device, not {len(numbers)}; graphics_off closes all")
    if numbers == [1]:
        raise RError("cannot shut down device 1 (the null device)")
    for device in [device for device in OPEN_DEVICES if device.number in numbers]:
        OPEN_DEVICES.remove(device)
        device.output.close()
    return dev_cur()


@public("own")
def graphics_off() -> None:
    """Close every device."""
    while OPEN_DEVICES:
        dev_off()
