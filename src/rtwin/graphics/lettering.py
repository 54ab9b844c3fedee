"""Labels as matplotlib's text."""

import functools
import math
from typing import Any

from matplotlib import font_manager

from rtwin.graphics.labels import Math, text_height, text_width
from rtwin.graphics.shapes import Font

_FAMILIES = {
    "sans": ("Arial", "Liberation Sans", "Nimbus Sans", "Helvetica", "DejaVu Sans"),
    "serif": ("Times New Roman", "Liberation Serif", "Nimbus Roman", "STIXGeneral"),
    "mono": ("Courier New", "Liberation Mono", "Nimbus Mono PS", "DejaVu Sans Mono"),
}
_FAMILIES |= {"Times": _FAMILIES["serif"], "Courier": _FAMILIES["mono"]}
_ALIGNMENTS = {0: "left", 0.5: "center", 1: "right"}


@functools.cache
def typeface(family: str) -> tuple[str, float]:
    """The installed font for one of R's families, and a factor that gives it Helvetica's width."""
    installed = set(font_manager.get_font_names())
    choices = _FAMILIES.get(family) or (family, *_FAMILIES["sans"])
    name = next(choice for choice in choices if choice in installed)
    return name, 0.89 if name == "DejaVu Sans" else 1.0


def as_matplotlib(label: str) -> str:
    return f"${label}$" if isinstance(label, Math) and label else label.replace("$", r"\$")


def text_properties(font: Font, angle: float = 0) -> dict[str, Any]:
    name, scale = typeface(font.family)
    return {
        "fontfamily": list(dict.fromkeys((name, "DejaVu Sans"))),
        "fontsize": font.size * scale,
        "fontweight": "bold" if font.face in (2, 4) else "normal",
        "fontstyle": "italic" if font.face in (3, 4) else "normal",
        "math_fontfamily": "dejavusans" if scale < 1 else "stixsans",
        "color": font.colour,
        "rotation": angle,
        "rotation_mode": "anchor",
        "verticalalignment": "baseline",
        "usetex": False,
    }


def placement(
    label: str, font: Font, anchor: tuple[float, float, float, float], angle: float
) -> tuple[str, float, float]:
    """The horizontal alignment, and the shift in points, that put a label's anchor in place."""
    along, lift, x, y = anchor
    forward = 0 if along in _ALIGNMENTS else -along * text_width(label) * font.size
    up = -lift * text_height(label) * font.size
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    shift = (x + forward * cosine - up * sine, y + forward * sine + up * cosine)
    return _ALIGNMENTS.get(along, "left"), *shift
