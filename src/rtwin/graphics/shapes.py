"""The display list: what plot calls leave behind, and all that drawing needs."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from rtwin.core.arrays import Doubles

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Left, right, bottom, top.
Box: TypeAlias = tuple[float, float, float, float]
# Lengths of dashes and gaps in line widths: empty for a solid line, None for a blank one.
Dashes: TypeAlias = tuple[int, ...] | None


class Frame(NamedTuple):
    """A coordinate system and its place on the page, in inches."""

    figure: Box
    plot: Box
    usr: Box = (0.0, 1.0, 0.0, 1.0)
    xlog: bool = False
    ylog: bool = False


class Pen(NamedTuple):
    """How lines are drawn. Each list is recycled over the elements of a shape."""

    colours: list[str]
    widths: list[float]
    dashes: list[Dashes]
    clipped: bool = True
    cap: str = "round"
    join: str = "round"


class Font(NamedTuple):
    size: float  # in points
    colour: str
    face: int  # 1 plain, 2 bold, 3 italic, 4 both
    family: str


class Line(NamedTuple):
    x: Doubles
    y: Doubles
    pen: Pen


class Outline(NamedTuple):
    """A line through points given in inches."""

    x: Sequence[float]
    y: Sequence[float]
    pen: Pen


class Segments(NamedTuple):
    ends: Doubles  # four rows: x0, y0, x1, y1
    pen: Pen


class Points(NamedTuple):
    x: Doubles
    y: Doubles
    symbols: list[int | str | None]
    sizes: list[float]  # of the font, in points
    fills: list[str]
    pen: Pen


class Polygons(NamedTuple):
    corners: Sequence[Doubles] | Doubles  # for each polygon, a row a corner
    fills: list[str]
    pen: Pen
    shading: Sequence[tuple[float, float]] = ()  # lines an inch, and their angle


class Texts(NamedTuple):
    x: Sequence[float] | Doubles
    y: Sequence[float] | Doubles
    labels: Sequence[str]
    fonts: Sequence[Font]
    # Which point of the text stands at x and y, as fractions; then a shift in points.
    anchors: Sequence[tuple[float, float, float, float]]
    angle: float = 0
    clipped: bool = False
    in_inches: bool = False
    role: str = ""  # "main", "xlab" and "ylab" become the title and labels of the Axes


class Axis(NamedTuple):
    side: int
    at: list[float]
    labels: Sequence[str] | int  # or, to have the ticks formatted when drawn, the option scipen
    font: Font
    across: bool  # whether labels are perpendicular to the axis
    # In points, outwards: from the plot to the line, then from the line.
    offset: float
    tick_length: float
    label_offset: float
    pen: Pen  # for the line, then for the ticks
    gap: float  # the least room between labels, in widths of an m
    adjustment: tuple[float, float]  # R's hadj and padj, NaN where they are as usual


class Mesh(NamedTuple):
    x: Doubles  # edges of cells
    y: Doubles
    shades: Doubles  # positions in `colours`, a row for each x
    colours: list[str]


class Contours(NamedTuple):
    x: Doubles
    y: Doubles
    z: Doubles
    levels: Doubles
    labels: Sequence[str]
    font: Font
    pen: Pen


class Bands(NamedTuple):
    x: Doubles
    y: Doubles
    z: Doubles
    levels: Doubles
    colours: list[str]  # of the band between each two levels


class Drawing(NamedTuple):
    """A whole page that other code draws with matplotlib."""

    draw: "Callable[[Figure], object]"


Shape: TypeAlias = (
    Line | Outline | Segments | Points | Polygons | Texts | Axis | Mesh | Contours | Bands | Drawing
)
