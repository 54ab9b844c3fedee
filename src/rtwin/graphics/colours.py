"""R's ways to name a colour. The names and values in colour_names.txt are those of X11."""

import functools
import itertools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, labelled, named, names_of, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import Value, VectorLike, as_doubles, as_vector, is_factor, recycled, result

# Colours travel as "#RRGGBBAA".
TRANSPARENT = "#FFFFFF00"

_R4 = ("black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "gray62")
_R3 = ("black", "red", "green3", "blue", "cyan", "magenta", "yellow", "gray")
# Okabe and Ito (2008), Color Universal Design.
_OKABE_ITO = "black #E69F00 #56B4E9 #009E73 #F0E442 #0072B2 #D55E00 #CC79A7 gray60"
_PALETTES = {"default": _R4, "r4": _R4, "r3": _R3, "okabeito": tuple(_OKABE_ITO.split())}
_palette = list(_R4)


@functools.cache
def _named_colours() -> dict[str, str]:
    words = Path(__file__).with_name("colour_names.txt").read_text(encoding="ascii").split()
    return dict(zip(words[::2], words[1::2], strict=True))


@functools.lru_cache(maxsize=4096)
def _from_text(text: str) -> str:
    if text in ("NA", "transparent"):
        return TRANSPARENT
    if not text.startswith("#"):
        value = _named_colours().get(text.replace(" ", "").lower())
        if value is None:
            raise RError(f"invalid color name '{text}'")
        return value + "FF"
    if len(text) not in (4, 5, 7, 9) or not re.fullmatch("#[0-9a-fA-F]+", text):
        raise RError(f"invalid RGB specification '{text}'")
    digits = text[1:] if len(text) > 5 else "".join(2 * digit for digit in text[1:])
    return "#" + digits.upper().ljust(8, "F")


def _one_colour(value: Any) -> str:
    if isinstance(value, str):
        if not value.isdecimal():
            return _from_text(value)
        value = int(value)
    if not abs(value) < np.inf or int(value) == 0:
        return TRANSPARENT
    if value < 0:
        raise RError(f"numerical color values must be >= 0, found {int(value)}")
    return _from_text(_palette[(int(value) - 1) % len(_palette)])


def factor_codes(factor: Any) -> Doubles:
    codes = getattr(factor, "array", factor).codes
    return np.where(codes < 0, NA, codes + 1.0)


def codes_or_values(value: VectorLike) -> list[Any]:
    """The elements of a parameter such as ``col`` or ``pch``; a factor gives its codes."""
    if type(value) in (str, int, float):
        return [value]
    if is_factor(value):
        return list(factor_codes(value).tolist())
    return list(np.asarray(as_vector(value)).tolist())


def as_colours(value: VectorLike) -> list[str]:
    """Names, hexadecimal codes, palette numbers or a factor, as "#RRGGBBAA"."""
    if type(value) in (str, int, float):
        return [_one_colour(value)]
    if is_factor(value):
        factor: Any = getattr(value, "array", value)
        by_code = [*map(_one_colour, range(1, len(factor.dtype.categories) + 1)), TRANSPARENT]
        return list(np.array(by_code, object)[factor.codes].tolist()) or [TRANSPARENT]
    values = codes_or_values(value)
    known = {item: _one_colour(item) for item in set(values) if item == item}
    return list(map(known.get, values, itertools.repeat(TRANSPARENT))) or [TRANSPARENT]


def _channels(col: VectorLike) -> Any:
    """One row a colour: red, green, blue and alpha from 0 to 255."""
    packed = bytes.fromhex("".join(as_colours(col)).replace("#", ""))
    return np.frombuffer(packed, np.uint8).reshape(-1, 4).astype(np.int64)


def hexadecimal(
    channels: Sequence[VectorLike], top: float = 1, what: str = "color intensity"
) -> Any:
    """Codes for vectors of red, green, blue and perhaps alpha, each from 0 to ``top``."""
    if top == 1 and all(type(v) in (float, int) and 0 <= v <= 1 for v in channels):
        code = bytes([int(255 * v + 0.5) for v in channels]).hex().upper()
        return np.array(("#" + code,), object)
    columns = [as_doubles(channel) for channel in channels]
    count = max(map(len, columns)) if all(map(len, columns)) else 0
    levels = np.empty((count, len(columns)))
    for place, column in enumerate(columns):
        levels[:, place] = column if len(column) in (1, count) else recycled(column, count)
    levels = np.trunc(levels) if top == 255 else levels if top == 1 else levels / top
    limit = 255 if top == 255 else 1
    if count and not 0 <= levels.item(levels.argmin()) <= levels.item(levels.argmax()) <= limit:
        wrong = levels[~((levels >= 0) & (levels <= limit))][0]
        raise RError(f"{what} {wrong:g}, not in [0,{limit}]")
    levels *= 255 // limit
    levels += 0.5
    packed = levels.astype(np.uint8).tobytes()
    codes = "#" + packed.hex(" ", len(columns)).upper().replace(" ", " #")
    return string_array(codes.split() if packed else ())


@public("text")
def rgb(
    red: VectorLike,
    green: VectorLike = None,
    blue: VectorLike = None,
    alpha: VectorLike = None,
    names: VectorLike = None,
    maxColorValue: float = 1,
) -> Value:
    """Colours from their red, green, blue and opacity; ``red`` may be a matrix of all three."""
    if green is None and blue is None:
        if np.ndim(red) != 2 or np.shape(red)[1] < 3:
            raise RError("at least 3 columns needed")
        red, green, blue = np.asarray(red).T[:3]
    codes = hexadecimal([red, green, blue] + [alpha] * (alpha is not None), maxColorValue)
    return result(codes if names is None else named(codes, as_vector(names)))


@public("text")
def gray(level: VectorLike, alpha: VectorLike = None) -> Value:
    """Greys from 0, black, to 1, white."""
    return result(hexadecimal([level] * 3 + [alpha] * (alpha is not None), what="gray level"))


@public("text")
def grey(level: VectorLike, alpha: VectorLike = None) -> Value:
    """The same as `gray`."""
    return gray(level, alpha)


@public("bits")
def col2rgb(col: VectorLike, alpha: bool = False) -> Value:
    """A matrix with the red, green and blue of each colour, from 0 to 255, in a column."""
    rows = ("red", "green", "blue", "alpha")[: 4 if alpha else 3]
    values = as_vector(col)
    return labelled(_channels(values).T[: len(rows), : len(values)], (rows, names_of(values)))


@public("text")
def adjustcolor(
    col: VectorLike,
    alpha_f: float = 1,
    red_f: float = 1,
    green_f: float = 1,
    blue_f: float = 1,
    offset: VectorLike = (0, 0, 0, 0),
) -> Value:
    """Colours with their opacity, or another channel, multiplied by a factor."""
    levels = _channels(col) / 255 * as_doubles((red_f, green_f, blue_f, alpha_f))
    return result(hexadecimal(list((levels + as_doubles(offset)).clip(0, 1).T)))


@public("text")
def colors() -> Value:
    """The 657 names of colours."""
    return string_array(_named_colours())


@public("text")
def palette(value: VectorLike = None) -> Value:
    """The colours that numbers stand for. Given colours, or "R3", "R4" or "Okabe-Ito", set them."""
    previous = string_array(_palette)
    if isinstance(value, str):
        key = re.sub("[-_ .]", "", value.lower())
        if key not in _PALETTES:
            raise RError(f"palette '{value}' is unknown or not implemented: give its colours")
        _palette[:] = _PALETTES[key]
    elif value is not None:
        by_code = {code + "FF": name for name, code in reversed(_named_colours().items())}
        by_code[TRANSPARENT] = "transparent"
        _palette[:] = [by_code.get(c) or c.removesuffix("FF") for c in as_colours(value)]
    return previous
