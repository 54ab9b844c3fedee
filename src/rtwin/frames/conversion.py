"""Text as logical, integer or double columns, by the rules of R's ``type.convert``."""

import re
from collections.abc import Collection

import numpy as np

from rtwin.core.arrays import Array, Doubles, labelled, string_array
from rtwin.core.missing import NA
from rtwin.core.vectors import MAX_INTEGER

_LOGICAL = {"T": True, "TRUE": True, "F": False, "FALSE": False}
_DECIMAL = r"([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:[eE]([+-]?\d+))?"
_SPECIAL = r"[+-]?((?i:inf|infinity)|NaN|nan|0[xX][\da-fA-F.]+([pP][+-]?\d+)?)"
_WITHOUT_WHOLE = dict.fromkeys(b"0123456789+- \t")
_WITHOUT_DECIMAL = dict.fromkeys(b".eE")
_EXACT_LENGTH = 20  # A sign or point and 19 digits, which a long double holds exactly.


def converted(fields: list[str], na_strings: Collection[str], dec: str = ".") -> Array:
    """The fields as the first type that holds them all: logical, integer, double or character."""
    first = fields[0] if fields else ""
    if first.strip() and first not in na_strings and _typed([first], dec) is None:
        return as_text(fields, na_strings)
    may_have_gaps = any(word in fields for word in {"", *na_strings})
    if not may_have_gaps and (values := _typed(fields, dec)) is not None:
        return values
    present = np.array([bool(text.strip()) and text not in na_strings for text in fields], np.bool_)
    known = _typed(string_array(fields)[present].tolist(), dec)
    if known is None:
        return as_text(fields, na_strings)
    filled = np.full(len(fields), NA)
    filled[present] = known
    return labelled(filled, storage={"b": "logical", "i": "integer"}.get(known.dtype.kind))


def as_text(fields: list[str], na_strings: Collection[str]) -> Array:
    """The fields as a character vector, in which equal strings are one object."""
    shared: dict[str, object] = dict.fromkeys(na_strings, NA)
    return string_array(map(shared.setdefault, fields, fields))


def _typed(fields: list[str], dec: str) -> Array | None:
    if not fields or fields[0] in _LOGICAL:
        if not _LOGICAL.keys() >= set(fields):
            return None
        return np.fromiter(map(_LOGICAL.__getitem__, fields), np.bool_, len(fields))
    if dec != ".":
        if any("." in text for text in fields):
            return None
        fields = [text.replace(dec, ".") for text in fields]
    joined = "".join(fields)
    rest = joined.translate(_WITHOUT_WHOLE)
    has_blanks = " " in joined or "\t" in joined
    try:
        if not rest and not (has_blanks and any(text[-1:].isspace() for text in fields)):
            whole = np.array(list(map(int, fields)))
            if whole.dtype.kind == "i" and np.abs(whole).max() <= MAX_INTEGER:
                return whole
        words = list(map(str.strip, fields)) if has_blanks else fields
        if rest.translate(_WITHOUT_DECIMAL):
            return np.array(list(map(_read_number, words)))
        return _read_decimals(words, has_exponents="e" in rest or "E" in rest)
    except ValueError:
        return None


def _read_decimals(words: list[str], *, has_exponents: bool) -> Doubles:
    """Decimals as R reads them: rounded to a long double and then again to a double.

    That differs from Python's ``float`` in the last bit for about 1 in 3,000 long numbers.
    """
    unusual = []
    if has_exponents or max(map(len, words)) >= _EXACT_LENGTH:
        unusual = [
            place
            for place, word in enumerate(words)
            if len(word) > _EXACT_LENGTH or "e" in word or "E" in word or "." not in word
        ]
    usual = words.copy()
    for place in unusual:
        usual[place] = "0"
    numbers = np.array(usual, np.longdouble).astype(np.float64)
    numbers[unusual] = [_read_number(words[place]) for place in unusual]
    return numbers


def _read_number(word: str) -> float:
    """R gathers the digits in a long double, then scales by a power of ten made by squaring."""
    if re.fullmatch(_SPECIAL, word):
        return float.fromhex(word)
    parts = re.fullmatch(_DECIMAL, word, re.ASCII)
    if parts is None:
        raise ValueError(word)
    sign, whole, fraction, power = parts.groups()
    digits, exponent = whole + fraction, int(power or 0) - len(fraction)
    if abs(exponent) + len(digits) > 4000:
        return float(word)
    value = np.longdouble(digits[:19])
    for digit in digits[19:]:
        value = value * 10 + int(digit)
    scale, square, rest = np.longdouble(1), np.longdouble(10), abs(exponent)
    while rest:
        scale = scale * square if rest & 1 else scale
        square, rest = square * square, rest >> 1
    size = float(value / scale if exponent < 0 else value * scale)
    return -size if sign == "-" else size
