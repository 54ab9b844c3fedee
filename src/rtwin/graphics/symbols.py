"""The outlines of R's plotting symbols (``?points``), in units of the circle's radius."""

import functools
import math

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath

# The circle's radius as a share of the font size.
RADIUS = 0.225


def _closed(*corners: tuple[float, float]) -> Path:
    return Path([*corners, corners[0]], closed=True)


def _square(half: float) -> Path:
    return _closed((-half, -half), (half, -half), (half, half), (-half, half))


def _diamond(half: float) -> Path:
    return _closed((-half, 0), (0, -half), (half, 0), (0, half))


def _triangle(tip: float, base: float) -> Path:
    return _closed((0, tip), (-_HALF_BASE, base), (_HALF_BASE, base))


def _plus(half: float) -> Path:
    return Path.make_compound_path(Path([(-half, 0), (half, 0)]), Path([(0, -half), (0, half)]))


# A triangle has the area of the circle.
_TIP = math.sqrt(4 * math.pi / (3 * math.sqrt(3)))
_HALF_BASE = _TIP * math.sqrt(3) / 2
_ROOT_2 = math.sqrt(2)
_CIRCLE, _SQUARE = Path.unit_circle(), _square(1)
_UP, _DOWN = _triangle(_TIP, -_TIP / 2), _triangle(-_TIP, _TIP / 2)
_CROSS = Path.make_compound_path(Path([(-1, -1), (1, 1)]), Path([(-1, 1), (1, -1)]))
_PARTS = (
    (_SQUARE,),
    (_CIRCLE,),
    (_UP,),
    (_plus(_ROOT_2),),
    (_CROSS,),
    (_diamond(_ROOT_2),),
    (_DOWN,),
    (_SQUARE, _CROSS),
    (_CROSS, _plus(_ROOT_2)),
    (_diamond(_ROOT_2), _plus(_ROOT_2)),
    (_CIRCLE, _plus(1)),
    (_triangle(_TIP, -0.75 * _TIP), _triangle(-_TIP, 0.75 * _TIP)),
    (_SQUARE, _plus(1)),
    (_CIRCLE, _CROSS),
    (_SQUARE, _closed((0, 1), (-1, -1), (1, -1))),
    (_SQUARE,),
    (_CIRCLE,),
    (_UP,),
    (_diamond(1),),
    (_CIRCLE,),
    (Path.circle(radius=2 / 3),),
    (_CIRCLE,),
    (_square(math.sqrt(math.pi / 4)),),
    (_diamond(math.sqrt(math.pi / 2)),),
    (_UP,),
    (_DOWN,),
)


@functools.cache
def outline(symbol: int | str, family: str, scale: float) -> Path:
    """A numbered symbol, or a character centred on the origin."""
    if isinstance(symbol, int):
        return Path.make_compound_path(*_PARTS[symbol])
    if symbol == ".":
        return _square(0.18)
    font = FontProperties(family=[family])
    glyph = TextPath((0, 0), symbol.replace("$", r"\$"), size=scale / RADIUS, prop=font)
    return Path(
        np.asarray(glyph.vertices) - glyph.get_extents().get_points().mean(axis=0), glyph.codes
    )
