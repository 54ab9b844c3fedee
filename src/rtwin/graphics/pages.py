"""A page of shapes, which becomes a matplotlib figure only on demand."""

import io
from typing import TYPE_CHECKING

from rtwin.graphics.shapes import Frame, Shape

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from rtwin.graphics.canvas import Canvas


class Page:
    def __init__(self, size: tuple[float, float], background: str) -> None:
        self.size = size
        self.background = background
        self.shapes: list[tuple[Frame, Shape]] = []
        self.canvas: Canvas | None = None
        self.shapes_shown = 0
        self.given_to_pyplot = False

    def figure(self) -> "Figure":
        """The page as a figure. Each call gives the same one, with what was drawn since."""
        if self.canvas is None:
            from matplotlib.figure import Figure

            return self.draw_on(Figure())
        return self.canvas.catch_up(self.shapes)

    def draw_on(self, figure: "Figure") -> "Figure":
        """Make an empty figure the home of this page."""
        from rtwin.graphics.canvas import Canvas

        self.canvas = Canvas(figure, self.size, self.background)
        return self.canvas.catch_up(self.shapes)

    def png(self, dpi: float = 96) -> bytes:
        """The page as a PNG file."""
        picture = io.BytesIO()
        self.figure().savefig(picture, format="png", dpi=dpi)
        return picture.getvalue()
