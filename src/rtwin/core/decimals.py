"""Many decimal numbers at once, each with the last bit that `read_decimal` gives it."""

import re
from typing import NamedTuple

import numpy as np

from rtwin.core.arrays import Array, Doubles, Integers
from rtwin.core.number_text import read_decimal

_LONG = 2000
_EXACT_LENGTH = 20  # A sign or point and 19 digits, which a long double holds exactly.
# So many digits fit an int64, and they and such a power of ten are exact in a long double.
_EXACT_DIGITS, _EXACT_POWER = (18, 27) if np.finfo(np.longdouble).nmant > 52 else (15, 22)
_POWERS = np.array([1] + [10] * _EXACT_POWER, np.longdouble).cumprod()
_END, _PLUS, _MINUS, _POINT, _ZERO, _NINE = b"\n+-.09"
_WITHOUT_DECIMALS = dict.fromkeys(b"0123456789+-.eE\n")


class _Runs(NamedTuple):
    """For each mantissa or exponent: where it ends, and what it says unless it is odd."""

    ends: Integers
    digits: Integers
    places: Integers  # after the point
    has_point: Array
    is_negative: Array
    is_odd: Array


def plain_decimals(texts: list[str]) -> Doubles | None:
    """The numbers, if every text is a decimal without blanks; otherwise None."""
    lines = "\n".join(texts)
    if lines.translate(_WITHOUT_DECIMALS) or lines.count("\n") != len(texts) - 1:
        return None
    try:
        return read_decimals(lines)
    except ValueError:
        return None


def read_decimals(lines: str) -> Doubles:
    """Lines of digits, signs, points and exponents. One that is no number raises a ValueError."""
    if len(lines) < _LONG:
        return _through_long_double(lines.split("\n"))
    text = np.frombuffer((lines + "\n").encode("ascii"), np.uint8)
    runs = _runs(text)
    last = (text[runs.ends] == _END).nonzero()[0]
    first = np.concatenate(([0], last[:-1] + 1))
    powers, is_odd = -runs.places[first], runs.is_odd[first]

    scientific = (last > first).nonzero()[0]
    own = last[scientific]
    powers[scientific] += np.where(runs.is_negative[own], -runs.digits[own], runs.digits[own])
    is_odd[scientific] |= runs.is_odd[own] | runs.has_point[own] | (own > first[scientific] + 1)
    is_odd |= np.abs(powers) > _EXACT_POWER

    wide = runs.digits[first]
    if powers.any():
        wide = wide / _POWERS.take(-powers, mode="clip")
        wide[scientific] *= _POWERS.take(powers[scientific], mode="clip")
    numbers: Doubles = wide.astype(np.float64) * (1.0 - 2.0 * runs.is_negative[first])
    if is_odd.any():
        ends = runs.ends[last]
        starts = np.concatenate(([0], ends[:-1] + 1))
        spans = map(slice, starts[is_odd].tolist(), ends[is_odd].tolist())
        numbers[is_odd] = _through_long_double([lines[span] for span in spans])
    return numbers


def _runs(original: Array) -> _Runs:
    text = original.copy()
    ends = ((text == _END) | (text > _NINE)).nonzero()[0]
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
    is_odd[ends.searchsorted(((text == _PLUS) | (text == _MINUS)).nonzero())] = True

    digits = np.zeros(len(ends), np.int64)
    text[ends] = _END
    if is_odd.any():
        text = text[(~is_odd).repeat(ends - starts + 1)]
    digits[~is_odd] = np.fromstring(text.tobytes().replace(b".", b""), np.int64, sep="\n")
    return _Runs(ends, digits, places, point_counts > 0, signs == _MINUS, is_odd)


def _through_long_double(words: list[str]) -> Doubles:
    """Up to 19 digits, R's reading is to round by way of a long double."""
    if re.search("[eE][+-]?[0-9]{4}", " ".join(words)):  # NumPy warns beyond its own range.
        return np.array(list(map(read_decimal, words)))
    wide = np.array(words, np.longdouble)
    size = np.abs(wide)
    unusual = (size >= 1e19) | ((size < 1e-8) & (size > 0))
    if max(map(len, words)) > _EXACT_LENGTH:
        unusual |= np.fromiter(map(len, words), np.int64, len(words)) > _EXACT_LENGTH
    places = np.flatnonzero(unusual)
    wide[places] = [read_decimal(words[place]) for place in places.tolist()]
    return wide.astype(np.float64)
