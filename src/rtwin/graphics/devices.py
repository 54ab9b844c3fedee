"""The open devices: each has R's graphical parameters, a layout and the page being drawn."""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from rtwin.core import plot_log
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike
from rtwin.graphics.colours import as_colours
from rtwin.graphics.pages import Page
from rtwin.graphics.settings import DEFAULTS
from rtwin.graphics.shapes import Box, Drawing, Frame, Shape
from rtwin.graphics.viewers import Output, default_viewer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_Arguments = ParamSpec("_Arguments")
_Returned = TypeVar("_Returned")

WHOLE: Box = (0.0, 1.0, 0.0, 1.0)


def inside(outer: Box, part: Box) -> Box:
    """The box that takes these fractions of another."""
    left, right, bottom, top = outer
    wide, high = right - left, top - bottom
    return (
        left + part[0] * wide,
        left + part[1] * wide,
        bottom + part[2] * high,
        bottom + part[3] * high,
    )


class Device:
    def __init__(
        self, output: Output, size: tuple[float, float] = (7.0, 7.0), name: str = ""
    ) -> None:
        self.output, self.size, self.name = output, size, name
        taken = {device.number for device in OPEN_DEVICES}
        self.number: int = min(set(range(2, len(taken) + 3)) - taken)
        self.par: dict[str, Any] = dict(DEFAULTS)
        self.cells: list[Box] = [WHOLE]
        self.cell = 0
        self.page: Page | None = None
        self.has_plot = False
        self.frame = Frame(*self.regions())

    @property
    def line_height(self) -> float:
        """One line of a margin, in inches."""
        return float(self.par["ps"] / 60 * self.par["cex"] * self.par["mex"])

    def within_margins(self, box: Box, margins: str) -> Box:
        """What is left of a box inside the margins "mar" or "oma"."""
        bottom, left, top, right = self.par[margins]
        line = self.line_height
        return (
            box[0] + left * line,
            box[1] - right * line,
            box[2] + bottom * line,
            box[3] - top * line,
        )

    def inner_region(self) -> Box:
        return self.within_margins((0, self.size[0], 0, self.size[1]), "oma")

    def regions(self) -> tuple[Box, Box]:
        """The current figure and its plot region, in inches."""
        figure = inside(self.inner_region(), self.cells[self.cell])
        left, right, bottom, top = self.within_margins(figure, "mar")
        if self.par["pty"] == "s":
            spare = ((right - left) - (top - bottom)) / 2
            across, up = max(spare, 0), max(-spare, 0)
            return figure, (left + across, right - across, bottom + up, top - up)
        return figure, (left, right, bottom, top)

    def begin_page(self, size: tuple[float, float] | None = None) -> Page:
        self.page = Page(size or self.size, as_colours(self.par["bg"])[0])
        self.output.begin(self.page)
        return self.page

    def advance(self) -> None:
        """Move to the next figure of the layout, unless ``par(new=True)`` says to stay."""
        if not self.par["new"]:
            self.cell = 0 if self.page is None else (self.cell + 1) % len(self.cells)
        if self.page is None or (self.cell == 0 and not self.par["new"]):
            self.begin_page()
        self.par["new"] = False
        figure, plot = self.regions()
        self.has_plot = plot[0] < plot[1] and plot[2] < plot[3]
        if not self.has_plot:
            raise RError("figure margins too large")
        self.frame = Frame(figure, plot)

    def reset(self) -> None:
        """Return to the default parameters, as knitr does after a chunk, but keep the plot."""
        self.par = DEFAULTS | {name: self.par[name] for name in ("xaxp", "yaxp")}
        self.cells, self.cell = [WHOLE], 0

    def plot_frame(self) -> Frame:
        """The coordinates of the plot that can be added to."""
        if not self.has_plot:
            raise RError("plot.new has not been called yet")
        return self.frame

    def draw(self, shape: Shape) -> None:
        frame = self.plot_frame()
        assert self.page is not None
        self.page.shapes.append((frame, shape))


# The last is current.
OPEN_DEVICES: list[Device] = []
# Stand-ins for the screen, which outlast `dev_off`.
_collectors: list[Output] = []


@public("own")
def dev_new() -> None:
    """Start on a new page with the default parameters, until `dev_off` returns to the old one."""
    output = _collectors[-1] if _collectors else default_viewer(lambda: device.reset())
    device: Device = Device(output)
    OPEN_DEVICES.append(device)


def current_device() -> Device:
    if not OPEN_DEVICES:
        dev_new()
    return OPEN_DEVICES[-1]


class _UserCall:
    lock = threading.RLock()
    running = False
    logged = False
    function: Callable[..., object] | None = None


def plotting(function: Callable[_Arguments, _Returned]) -> Callable[_Arguments, _Returned]:
    """Mark a function that draws, so that the outermost call is logged once and then shown."""

    @functools.wraps(function)
    def call(*arguments: _Arguments.args, **named: _Arguments.kwargs) -> _Returned:
        with _UserCall.lock:
            if _UserCall.running:
                return function(*arguments, **named)
            _UserCall.running, _UserCall.logged, _UserCall.function = True, False, function
            try:
                value = function(*arguments, **named)
            finally:
                _UserCall.running = False
            if OPEN_DEVICES:
                OPEN_DEVICES[-1].output.changed()
            return value

    return call


def call_back(function: Callable[..., object], *arguments: Any, **named: Any) -> None:
    """Run a panel function. If the user wrote it, the plot calls in it are the user's."""
    if getattr(function, "__module__", "").startswith("rtwin."):
        function(*arguments, **named)
        return
    logged, _UserCall.running = _UserCall.logged, False
    try:
        function(*arguments, **named)
    finally:
        _UserCall.running, _UserCall.logged = True, logged


def own_arguments() -> tuple[str, ...]:
    """The names in the signature of the plot function that the user called."""
    code = getattr(_UserCall.function, "__code__", None) if _UserCall.running else None
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if code else ()


def log_again() -> None:
    """Let the next plot be logged too, where one call of the user's draws several."""
    _UserCall.logged = False


def log_call(kind: str | None, **fields: VectorLike) -> None:
    """Describe the user's call, unless a function further out has. None logs nothing for it."""
    if not _UserCall.logged:
        _UserCall.logged = True
        if kind:
            plot_log.record(kind, **fields)


@plotting
def add_drawing(
    draw: "Callable[[Figure], object]", size: tuple[float, float] | None = None
) -> None:
    """Add a page that ``draw`` fills, given an empty figure, if the page is ever looked at."""
    device = current_device()
    page = device.begin_page(None if device.name else size)
    page.shapes.append((device.frame, Drawing(draw)))
    device.has_plot, device.cell = False, len(device.cells) - 1


class _Collector(Output):
    def __init__(self, keep: bool) -> None:
        self.pages: list[Page] = []
        self.keep = keep

    def begin(self, page: Page) -> None:
        if self.keep:
            self.pages.append(page)


@contextlib.contextmanager
def collecting(*, keep: bool = True) -> Iterator[list[Page]]:
    """Gather the pages drawn within the block, from default parameters, and show none."""
    collector = _Collector(keep)
    outside = OPEN_DEVICES[:]
    OPEN_DEVICES.clear()
    _collectors.append(collector)
    try:
        yield collector.pages
    finally:
        _collectors.pop()
        left_open, OPEN_DEVICES[:] = OPEN_DEVICES[:], outside
        for device in left_open:
            device.output.close()


def changed_pictures(pages: list[Page], most: int) -> list[bytes]:
    """As PNG, the collected pages that have grown since last time. Only the last page is kept."""
    grown = [page for page in pages if page.shapes_shown < len(page.shapes)]
    del pages[:-1]
    for page in grown:
        page.shapes_shown = len(page.shapes)
    return [page.png(72) for page in grown[:most]]


@public("own")
def show() -> None:
    """Show the plots drawn so far, in the notebook or in windows. Without either, do nothing."""
    current_device().output.show()


@public("own")
def current_figure() -> "Figure":
    """The page being drawn as a matplotlib ``Figure``, with an ``Axes`` for each plot on it."""
    page = current_device().page
    if page is None:
        raise RError("nothing has been plotted yet")
    return page.figure()
