"""The device's parameters merged with those of one call, and the pens and fonts they give."""

from typing import Any, TypeAlias

from rtwin.core.conditions import RError, warn
from rtwin.core.vectors import VectorLike
from rtwin.graphics.colours import as_colours
from rtwin.graphics.devices import current_device, own_arguments
from rtwin.graphics.settings import DEFAULTS, NOT_IMPLEMENTED, as_dashes, as_numbers, checked
from rtwin.graphics.shapes import Font, Pen

Style: TypeAlias = dict[str, Any]

# These may be vectors, and are checked by the function that uses them.
_VECTORS = frozenset(
    [
        "col",
        "bg",
        "pch",
        "cex",
        "lty",
        "lwd",
        "font",
        "adj",
        "xlim",
        "ylim",
        "log",
        "asp",
        "axes",
        "frame_plot",
    ]
)
# For these None is a value: no label.
_TITLES = frozenset(("main", "sub", "xlab", "ylab"))
# R lets a call name the others too, but only `par` can set them.
_ONLY_IN_PAR = frozenset(
    [
        "ask",
        "fig",
        "mai",
        "mar",
        "mex",
        "mfcol",
        "mfg",
        "mfrow",
        "new",
        "oma",
        "omi",
        "ps",
        "pty",
        "usr",
    ]
)


def style_of(*layers: dict[str, Any], **defaults: Any) -> Style:
    """The parameters in force for a call. ``cex`` is relative to ``size``, which is in points."""
    par = current_device().par
    style = {**par, "cex": 1.0, "size": par["ps"] * par["cex"], "bg": "transparent", **defaults}
    for layer in layers:
        for name, value in layer.items():
            if name in _TITLES or (name in _VECTORS and value is not None):
                style[name] = value
            elif value is None or name in _ONLY_IN_PAR:
                continue
            elif name == "frame":  # as R's users nearly always write it
                style["frame_plot"] = value
            elif name in DEFAULTS:
                style[name] = checked(name, value)
                if name in ("xaxp", "yaxp"):
                    style[f"own_{name}"] = style[name]
            else:
                refuse_parameter(name)
    return style


def given(**arguments: Any) -> dict[str, Any]:
    """Those of the arguments that are not None."""
    return {name: value for name, value in arguments.items() if value is not None}


def refuse_parameter(name: str) -> None:
    """Raise for a parameter of R's that is missing here, and warn, as R does, for any other."""
    r_name = name.replace("_", ".")
    if name in NOT_IMPLEMENTED:
        raise RError(f"the argument '{r_name}' is not implemented")
    if meant := [own for own in own_arguments() if own.startswith(name) and own != name]:
        raise RError(f"'{name}' abbreviates an argument: write {' or '.join(meant)}")
    warn(f'"{r_name}" is not a graphical parameter')


def pen_of(
    style: Style, col: VectorLike = None, lty: VectorLike = None, lwd: VectorLike = None
) -> Pen:
    """A pen with the style's values for what is not given."""
    return Pen(
        as_colours(style["col"] if col is None else col),
        as_numbers(style["lwd"] if lwd is None else lwd),
        as_dashes(style["lty"] if lty is None else lty),
        style["xpd"] is False,
        style["lend"],
        style["ljoin"],
    )


def font_of(style: Style, part: str) -> Font:
    """The font of "axis", "lab", "main" or "sub"."""
    size = style["size"] * style["cex_" + part]
    return Font(size, as_colours(style["col_" + part])[0], style["font_" + part], style["family"])


def fonts_of(style: Style, count: int) -> list[Font]:
    """The fonts of ``count`` pieces of text; fewer, to be recycled, where they are all alike."""
    sizes, faces = as_numbers(style["cex"]), as_numbers(style["font"])
    colours = as_colours(style["col"])
    return [
        Font(
            style["size"] * sizes[i % len(sizes)],
            colours[i % len(colours)],
            int(faces[i % len(faces)]),
            style["family"],
        )
        for i in range(count if len(sizes) + len(colours) + len(faces) > 3 else 1)
    ]
