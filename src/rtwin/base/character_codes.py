"""Characters as their codes, and digits as integers."""

import re
import sys

import numpy as np

from rtwin.base.elements import strings_of
from rtwin.base.string_maps import per_string
from rtwin.core.arrays import labelled, string_array
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import (
    DOUBLE,
    MAX_INTEGER,
    Value,
    VectorLike,
    as_doubles,
    as_vector,
    coerce,
    result,
)

_INTEGER = re.compile(r"\s*[+-]?(?:(0x)|(0))?[\da-z]*", re.ASCII | re.IGNORECASE)
_SURROGATES = range(0xD800, 0xE000)


def _integer(text: str, base: int) -> float:
    # Python reads more than C does: other scripts' digits, blanks at the end, "_", "0b" and "0o".
    if not (match := _INTEGER.fullmatch(text)):
        return NA
    base = base or (16 if match[1] else 8 if match[2] else 10)
    if base < 10 and re.search("[boBO]", text):
        return NA
    try:
        number = int(text, base)
    except ValueError:
        return NA
    return number if abs(number) <= MAX_INTEGER else NA


@public("bits")
def strtoi(x: VectorLike, base: int = 0) -> Value:
    """Text as integers in this base, or NA. By default "0x" marks base 16, and "0" base 8."""
    if base and not 2 <= base <= 36:
        raise RError("invalid 'base' argument: it must be between 2 and 36")
    strings = coerce(as_vector(x), "character")
    numbers = per_string(_integer, strings, int(base), dtype=DOUBLE, is_costly=True)
    return result(labelled(numbers, storage="integer"))


@public("bits")
def utf8ToInt(x: str) -> Value:
    """The code of each character of a string."""
    texts = strings_of(x)
    if not texts:
        raise RError("argument must be a character vector of length 1")
    if len(texts) > 1:
        warn("argument should be a character vector of length 1: only the first element is used")
    if not isinstance(texts[0], str):
        return NA
    return result(np.frombuffer(texts[0].encode("utf-32-le"), "<u4").astype(np.int64))


@public("bits")
def intToUtf8(x: VectorLike, multiple: bool = False) -> Value:
    """The string with these character codes, or with ``multiple`` one string for each."""
    numbers = as_doubles(x)
    is_ordinary = len(numbers) and numbers.item(numbers.argmin()) >= 1
    if is_ordinary and not multiple and numbers.item(numbers.argmax()) < _SURROGATES.start:
        return numbers.astype("<u4").tobytes().decode("utf-32-le")
    is_surrogate = (numbers >= _SURROGATES.start) & (numbers < _SURROGATES.stop)
    is_valid = (numbers >= 0) & (numbers <= sys.maxunicode) & ~is_surrogate
    text = np.where(is_valid, numbers, 0).astype("<u4").tobytes().decode("utf-32-le")
    if not multiple:
        return text.replace("\0", "") if is_valid.all() else NA
    letters = string_array(letter.strip("\0") for letter in text)
    letters[~is_valid] = NA
    return result(letters)
