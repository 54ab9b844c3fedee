"""Where pages go when no file is open: into the notebook, to a window, or nowhere."""

import atexit
import base64
import importlib
import os
import sys
from collections.abc import Callable
from typing import Any

from rtwin.graphics.pages import Page

_MOST_WINDOWS = 10
_NOTEBOOK_DPI = 72


class Output:
    """Receives a device's pages. This one drops them."""

    def begin(self, page: Page) -> None:
        """A page was started, so the one before is complete."""

    def changed(self) -> None:
        """A plot call has returned."""

    def show(self) -> None:
        """The user wants to see the pages now."""

    def close(self) -> None:
        """The device was closed."""


def ipython_shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def has_screen() -> bool:
    """Whether a window could open."""
    if os.environ.get("MPLBACKEND", "").lower() in ("agg", "cairo", "pdf", "ps", "svg", "template"):
        return False
    on_desktop = sys.platform in ("darwin", "win32") and "SSH_CONNECTION" not in os.environ
    return on_desktop or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _in_pyplot(page: Page) -> bool:
    pyplot = sys.modules.get("matplotlib.pyplot")
    manager = page.canvas and page.canvas.figure.canvas.manager
    if not pyplot or not manager:
        return False
    return bool(pyplot._pylab_helpers.Gcf.figs.get(manager.num) is manager)


def _put_in_pyplot(page: Page) -> None:
    from matplotlib import pyplot

    if _in_pyplot(page):
        pyplot.figure(page.figure())
    else:
        page.draw_on(pyplot.figure(figsize=page.size))
        page.given_to_pyplot = True


def _release(page: Page) -> None:
    if page.canvas and _in_pyplot(page):
        sys.modules["matplotlib.pyplot"].close(page.canvas.figure)
    page.canvas, page.given_to_pyplot = None, False


class Viewer(Output):
    """Keeps the latest pages, and mirrors the last in pyplot once the user has imported that."""

    def __init__(self, most_pages: int = 1) -> None:
        self.pages: list[Page] = []
        self.most_pages = most_pages

    def begin(self, page: Page) -> None:
        self.pages.append(page)
        if len(self.pages) > self.most_pages:
            _release(self.pages.pop(0))

    def changed(self) -> None:
        if "matplotlib.pyplot" in sys.modules and self.pages:
            _put_in_pyplot(self.pages[-1])

    def unseen(self) -> list[Page]:
        """Take the pages that have grown since they were shown, by us or by pyplot."""
        pages = [page for page in self.pages if page.shapes_shown < len(page.shapes)]
        for page in pages:
            page.shapes_shown = len(page.shapes)
        return [page for page in pages if _in_pyplot(page) or not page.given_to_pyplot]

    def close(self) -> None:
        while self.pages:
            _release(self.pages.pop())


class Notebook(Viewer):
    """Shows a page when the next begins or the cell ends."""

    def __init__(self, after_drawing: Callable[[], None]) -> None:
        super().__init__()
        self.after_drawing, self.has_drawn = after_drawing, False
        ipython_shell().events.register("post_execute", self.end_cell)

    def changed(self) -> None:
        self.has_drawn = True
        super().changed()

    def end_cell(self) -> None:
        self.show()
        if self.has_drawn:
            self.has_drawn = False
            self.after_drawing()

    def begin(self, page: Page) -> None:
        self.show()
        super().begin(page)

    def show(self) -> None:
        for page in self.unseen():
            picture = base64.b64encode(page.png(2 * _NOTEBOOK_DPI)).decode("ascii")
            width, height = (round(side * _NOTEBOOK_DPI) for side in page.size)
            ipython_shell().display_pub.publish(
                {"image/png": picture, "text/plain": "<plot>"},
                {"image/png": {"width": width, "height": height}},
            )
            _release(page)

    def close(self) -> None:
        self.show()
        ipython_shell().events.unregister("post_execute", self.end_cell)


class Windows(Viewer):
    """Draws at once at a prompt. A script's pages appear on `show`, or when it ends."""

    def __init__(self) -> None:
        self.at_prompt = hasattr(sys, "ps1") or bool(ipython_shell())
        super().__init__(1 if self.at_prompt else _MOST_WINDOWS)
        # A window that nobody is there to close would hang a pipeline or a test run.
        watched = sys.stdout is not None and sys.stdout.isatty() and "pytest" not in sys.modules
        if self.at_prompt and ipython_shell():
            ipython_shell().enable_matplotlib()
        elif self.at_prompt:
            importlib.import_module("matplotlib.pyplot").ion()
        elif watched:
            # Its first import starts a thread, which Python forbids on the way out.
            importlib.import_module("matplotlib.font_manager")
            atexit.register(self.show)

    def show(self) -> None:
        if pages := self.unseen():
            for page in pages:
                _put_in_pyplot(page)
            sys.modules["matplotlib.pyplot"].show()

    def close(self) -> None:
        if not self.at_prompt:
            self.show()
        atexit.unregister(self.show)
        super().close()


def default_viewer(after_drawing_cell: Callable[[], None]) -> Viewer:
    """The viewer that suits the place where Python runs."""
    if hasattr(ipython_shell(), "kernel"):
        return Notebook(after_drawing_cell)
    return Windows() if has_screen() else Viewer()
