"""The twin's plots as pictures for the report, whether rtwin or pyplot drew them."""

import contextlib
import io
import sys

from rtwin.graphics import devices
from rtwin.graphics.files import graphics_off

_MOST = 12


class Pictures:
    """Stands in for the screen, for the rest of the process."""

    def __init__(self, keep: bool) -> None:
        self._keep = keep
        self._collecting = devices.collecting(keep=keep)
        self._pages = self._collecting.__enter__()

    def take(self) -> list[bytes]:
        """As PNG, what has been drawn since the last call."""
        images: list[bytes] = []
        if self._keep:
            with contextlib.suppress(Exception):  # A picture is no part of the verdict.
                images += devices.changed_pictures(self._pages, _MOST)
                images += _changed_pyplot_figures()
        return images

    def discard(self) -> None:
        self._pages.clear()


def close_plots() -> None:
    graphics_off()
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def _changed_pyplot_figures() -> list[bytes]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot is None or not pyplot.get_fignums():
        return []
    current = pyplot.gcf()
    changed = [f for f in map(pyplot.figure, pyplot.get_fignums()) if f.stale and f.axes]
    pyplot.figure(current)
    images = []
    for figure in changed[:_MOST]:
        figure.savefig(image := io.BytesIO(), format="png", dpi=100)
        images.append(image.getvalue())
    for figure in changed:
        figure.stale = False
    return images
