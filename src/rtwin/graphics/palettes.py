"""Colours by hue, and sequences of colours.

HSV is from Smith (1978), Color gamut transform pairs. HCL and its palettes are from Zeileis and
others (2020), Journal of Statistical Software 96(1).
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_count, as_doubles, result
from rtwin.graphics.colours import col2rgb, hexadecimal
from rtwin.graphics.coordinates import same_length
from rtwin.stats.smoothing.coordinates import evenly_spaced

_XYZ_TO_RGB = np.array(
    [
        [3.240479, -1.537150, -0.498535],
        [-0.969256, 1.875992, 0.041556],
        [0.055648, -0.204043, 1.057311],
    ]
)
# For red, green and blue in each sixth of the wheel: how faded it starts, and how that changes.
_FADED = np.array([[0.0, 0, 1, 1, 1, 0, 0], [1, 0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0, 1]])
_FADING = np.array([[0.0, 1, 0, 0, -1, 0, 0], [-1, 0, 0, 1, 0, 0, -1], [0, 0, -1, 0, 0, 1, 0]])
_WHITE_U, _WHITE_V = 0.1978398, 0.4683363
# From dark to light: hues, chromas (first, greatest, last), luminances, and two exponents.
_SEQUENTIAL = {
    "viridis": ((300, 75), (40, None, 95), (15, 90), (1, 1.1)),
    "plasma": ((-100, 100), (60, None, 100), (15, 95), (2, 0.9)),
    "heat": ((0, 90), (80, None, 30), (30, 90), (0.2, 2)),
    "terrain": ((130, 0), (80, None, 0), (60, 95), (0.1, 1)),
    "grays": ((0, 0), (0, None, 0), (10, 98), (1.3, 1.3)),
    "ylorrd": ((5, 85), (75, 180, 40), (25, 99), (1.6, 1.3)),
}


def _finished(channels: Any, alpha: VectorLike, rev: bool = False) -> Value:
    codes = hexadecimal([*channels, *[alpha] * (alpha is not None)])
    return result(codes[::-1].copy() if rev else codes)


def _from_hsv(values: Doubles) -> Doubles:
    """Rows of hue, saturation and value as rows of red, green and blue."""
    if values.size and not 0 <= values.item(values.argmin()) <= values.item(values.argmax()) <= 1:
        raise RError("invalid hsv color: each of h, s and v must be between 0 and 1")
    hue, saturation, value = values
    part, sector = np.modf(hue * 6)
    sectors = sector.astype(np.int64)
    fading = _FADED.take(sectors, 1) + _FADING.take(sectors, 1) * part
    return np.asarray(value * (1 - saturation * fading))


def _rows(*vectors: VectorLike) -> Doubles:
    """Three vectors recycled to one length, which is 0 if any is empty."""
    is_empty = any(type(v) not in (int, float) and not np.size(v) for v in vectors)
    return np.empty((3, 0)) if is_empty else same_length(*vectors)


@public("text")
def hsv(h: VectorLike = 1, s: VectorLike = 1, v: VectorLike = 1, alpha: VectorLike = None) -> Value:
    """Colours from hue, saturation and value, each from 0 to 1."""
    return _finished(_from_hsv(_rows(h, s, v)), alpha)


def _from_hcl(h: VectorLike, c: VectorLike, luminance: VectorLike) -> Doubles:
    hue, chroma, light = same_length(h, c, luminance)
    if not ((light >= 0) & (light <= 100) & (chroma >= 0)).all():
        raise RError("invalid hcl color: l must be between 0 and 100, and c not negative")
    y = np.where(light > 7.999592, ((light + 16) / 116) ** 3, light / 903.3)
    saturation = chroma / (13 * np.maximum(light, 1e-300)) * (light > 0)
    u = saturation * np.cos(np.radians(hue)) + _WHITE_U
    v = saturation * np.sin(np.radians(hue)) + _WHITE_V
    x = 9 * y * u / (4 * v)
    linear = (_XYZ_TO_RGB @ np.array([x, y, -x / 3 - 5 * y + 3 * y / v])).clip(0, 1)
    return np.asarray(
        np.where(linear > 0.00304, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    )


@public("text")
def hcl(
    h: VectorLike = 0,
    c: VectorLike = 35,
    l: VectorLike = 85,  # noqa: E741
    alpha: VectorLike = None,
) -> Value:
    """Colours from hue in degrees, chroma and luminance."""
    return _finished(_from_hcl(h, c, l), alpha)


@public("text")
def hcl_colors(
    n: int, palette: str = "viridis", alpha: VectorLike = None, rev: bool = False
) -> Value:
    """``n`` colours of "viridis", "Plasma", "Heat", "Terrain", "Grays" or "YlOrRd"."""
    key = re.sub("[-_ .]", "", palette.lower())
    if key not in _SEQUENTIAL:
        raise RError(f"palette '{palette}' is not implemented; there are {', '.join(_SEQUENTIAL)}")
    hues, (first, peak, last), lights, powers = _SEQUENTIAL[key]
    darkness = evenly_spaced(1, 0, as_count(n, "n"))
    if not len(darkness):
        return string_array(())
    if peak is None:
        chroma = np.interp(darkness ** powers[0], (0, 1), (last, first))
    else:
        turn = 1 / (1 + abs(peak - first) / abs(peak - last))
        chroma = np.interp(darkness ** powers[0], (0, turn, 1), (last, peak, first))
    light = np.interp(darkness ** powers[1], (0, 1), lights[::-1])
    return _finished(_from_hcl(np.interp(darkness, (0, 1), hues[::-1]), chroma, light), alpha, rev)


@public("text")
def rainbow(
    n: int,
    s: VectorLike = 1,
    v: VectorLike = 1,
    start: float = 0,
    end: float | None = None,
    alpha: VectorLike = None,
    rev: bool = False,
) -> Value:
    """``n`` hues around the colour wheel."""
    count = as_count(n, "n")
    end = max(1, count - 1) / max(count, 1) if end is None else end
    if start == end or not (0 <= start <= 1 and 0 <= end <= 1):
        raise RError("'start' and 'end' must be distinct and in [0, 1].")
    return _finished(
        _from_hsv(_rows(evenly_spaced(start, (start > end) + end, count) % 1, s, v)), alpha, rev
    )


def _stretches(*parts: tuple[int, Any, Any, Any]) -> Doubles:
    """Runs of colours, each a count and the two ends of its hue, saturation and value."""
    runs = []
    for count, *ends in parts:
        first, last = np.array(ends, np.float64).T[..., np.newaxis]
        run = first + np.arange(count) * ((last - first) / max(count - 1, 1))
        run[:, max(count - 1, 1) :] = last
        runs.append(run)
    return _from_hsv(np.concatenate(runs, axis=1))


@public("text")
def heat_colors(n: int, alpha: VectorLike = None, rev: bool = False) -> Value:
    """``n`` colours from red through yellow to nearly white."""
    pale = as_count(n, "n") // 4
    edge = 1 / (2 * max(pale, 1))
    reds = (as_count(n, "n") - pale, (0, 1 / 6), (1, 1), (1, 1))
    return _finished(_stretches(reds, (pale, (1 / 6, 1 / 6), (1 - edge, edge), (1, 1))), alpha, rev)


@public("text")
def terrain_colors(n: int, alpha: VectorLike = None, rev: bool = False) -> Value:
    """``n`` colours from green through yellow and brown to white."""
    low = as_count(n, "n") // 2
    high = (as_count(n, "n") - low + 1, (2 / 12, 0), (1, 0), (0.9, 0.95))
    channels = _stretches((low, (4 / 12, 2 / 12), (1, 1), (0.65, 0.9)), high)
    return _finished(np.delete(channels, low, axis=1), alpha, rev)


@public("text")
def topo_colors(n: int, alpha: VectorLike = None, rev: bool = False) -> Value:
    """``n`` colours from blue through green to yellow."""
    third = as_count(n, "n") // 3
    channels = _stretches(
        (as_count(n, "n") - 2 * third, (43 / 60, 31 / 60), (1, 1), (1, 1)),
        (third, (23 / 60, 11 / 60), (1, 1), (1, 1)),
        (third, (10 / 60, 6 / 60), (1, 0.3), (1, 1)),
    )
    return _finished(channels, alpha, rev)


@public("text")
def gray_colors(
    n: int,
    start: float = 0.3,
    end: float = 0.9,
    gamma: float = 2.2,
    alpha: VectorLike = None,
    rev: bool = False,
) -> Value:
    """``n`` greys that look evenly spaced."""
    levels = evenly_spaced(start**gamma, end**gamma, as_count(n, "n")) ** (1 / gamma)
    return _finished([levels] * 3, alpha, rev)


@public("text")
def colorRampPalette(colors: VectorLike, *, alpha: bool = False) -> Callable[[int], Value]:
    """A function that gives ``n`` colours running evenly through these."""
    channels = np.asarray(col2rgb(colors, alpha)) / 255
    stops = evenly_spaced(0, 1, channels.shape[1])

    def ramp(n: int) -> Value:
        places = evenly_spaced(0, 1, as_count(n, "n"))
        left = (stops.searchsorted(places, "right") - 1).clip(0, len(stops) - 1)
        right = np.minimum(left + 1, len(stops) - 1)
        share = (places - stops[left]) / np.where(right > left, stops[right] - stops[left], 1)
        mixed = channels[:, left] + (channels[:, right] - channels[:, left]) * share
        return result(hexadecimal([as_doubles(row) for row in mixed.clip(0, 1) * 255], 255))

    return ramp
