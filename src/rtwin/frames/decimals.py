"""Many decimal numbers at once, each with the last bit that `read_decimal` gives it."""

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.number_text import read_decimal

_LONG = 2000
_EXACT_LENGTH = 20  # A sign or point and 19 digits, which a long double holds exactly.
# So many digits fit an int64, and are exact in the platform's long double.
_EXACT_DIGITS = 18 if np.finfo(np.longdouble).nmant > 52 else 15
_POWERS = (10 ** np.arange(_EXACT_DIGITS + 1)).astype(np.longdouble)
_END, _PLUS, _MINUS, _POINT, _ZERO, _NINE = b"\n+-.09"


def read_decimals(lines: str) -> Doubles:
    """Lines of digits, signs, points and exponents. One that is no number raises a ValueError."""
    if len(lines) < _LONG:
        return _through_long_double(lines.split("\n"))
    text = np.frombuffer(bytearray(lines + "\n", "ascii"), np.uint8)
    ends = (text == _END).nonzero()[0]
    starts = np.concatenate(([0], ends[:-1] + 1))
    signs = text[starts]
    is_signed = (signs == _MINUS) | (signs == _PLUS)
    text[starts[is_signed]] = _ZERO

    points = (text == _POINT).nonzero()[0]
    pointed = ends.searchsorted(points)
    places = np.zeros(len(ends), np.int64)
    places[pointed] = ends[pointed] - points - 1
    point_counts = np.bincount(pointed, minlength=len(ends))
    digit_counts = ends - starts - is_signed - point_counts
    is_odd = (point_counts > 1) | (digit_counts < 1) | (digit_counts > _EXACT_DIGITS)
    is_odd[ends.searchsorted(((text > _NINE) | (text == _PLUS) | (text == _MINUS)).nonzero())] = (
        True
    )

    others = is_odd.nonzero()[0]
    other_numbers = _through_long_double([lines[starts[i] : ends[i]] for i in others.tolist()])
    if len(others):
        text[is_odd.repeat(ends - starts + 1)] = _ZERO
        text[ends], places[others] = _END, 0
    digits = np.fromstring(text.tobytes().replace(b".", b""), np.int64, sep="\n")
    numbers: Doubles = (digits / _POWERS[places] if len(points) else digits).astype(np.float64)
    numbers *= 1.0 - 2.0 * (signs == _MINUS)
    numbers[others] = other_numbers
    return numbers


def _through_long_double(words: list[str]) -> Doubles:
    """Up to 19 digits, R's reading is to round by way of a long double."""
    wide = np.array(words, np.longdouble)
    size = np.abs(wide)
    unusual = (size >= 1e19) | ((size < 1e-8) & (size > 0))
    if max(map(len, words), default=0) > _EXACT_LENGTH:
        unusual |= np.fromiter(map(len, words), np.int64, len(words)) > _EXACT_LENGTH
    places = np.flatnonzero(unusual)
    wide[places] = [read_decimal(words[place]) for place in places.tolist()]
    return wide.astype(np.float64)
