"""Text as logical, integer or double columns, by the rules of R's ``type.convert``."""

import re
from collections.abc import Collection

import numpy as np

from rtwin.core.arrays import Array, Doubles, labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.missing import NA, missing
from rtwin.core.number_text import read_decimal
from rtwin.core.vectors import MAX_INTEGER, RType, coerce, typeof

_LOGICAL = {"T": True, "TRUE": True, "F": False, "FALSE": False}
_DECIMAL = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_SPECIAL = r"[+-]?((?i:inf|infinity)|NaN|nan|0[xX][\da-fA-F.]+([pP][+-]?\d+)?)"
_WITHOUT_WHOLE = dict.fromkeys(b"0123456789+- \t")
_WITHOUT_DECIMAL = dict.fromkeys(b".eE")
_SPELLED_NA = frozenset({"", "NA", "N/A", "na", "."})  # These can never pass for a value.
_EXACT_LENGTH = 20  # A sign or point and 19 digits, which a long double holds exactly.


def converted(fields: list[str], na_strings: Collection[str], dec: str = ".") -> Array:
    """The fields as the first type that holds them all: logical, integer, double or character."""
    first = fields[0] if fields else ""
    if first.strip() and first not in na_strings and _typed([first], dec) is None:
        return as_text(fields, na_strings)
    if _SPELLED_NA.issuperset(na_strings) and (values := _typed(fields, dec)) is not None:
        return values
    gaps = {"", *na_strings}
    present = np.array([text not in gaps and not text.isspace() for text in fields], np.bool_)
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


def as_type(fields: list[str], kind: RType, na_strings: Collection[str], dec: str) -> Array:
    """The fields as one given type, which must hold them all."""
    if kind == "character":
        return as_text(fields, na_strings)
    words = list(map(str.strip, fields))
    if kind == "logical":
        words = [word.upper() if word.lower() in ("true", "false") else word for word in words]

    def fits(values: Array) -> bool:
        found = typeof(values)
        return (
            found == kind or (found, kind) == ("integer", "double") or bool(missing(values).all())
        )

    if fits(values := converted(words, na_strings, dec)):
        return coerce(values, kind)
    odd = next(word for word in words if not fits(converted([word], na_strings, dec)))
    raise RError(f"expected a value of type {kind}, got {odd!r}")


def _typed(fields: list[str], dec: str) -> Array | None:
    if not fields or fields[0] in _LOGICAL:
        if not _LOGICAL.keys() >= set(fields):
            return None
        return np.fromiter(map(_LOGICAL.__getitem__, fields), np.bool_, len(fields))
    if dec != ".":
        if "." in "".join(fields):
            return None
        fields = "\0".join(fields).replace(dec, ".").split("\0")
    joined = "".join(fields)
    rest = joined.translate(_WITHOUT_WHOLE)
    has_blanks = " " in joined or "\t" in joined
    try:
        if not rest and not (has_blanks and any(text[-1:].isspace() for text in fields)):
            whole = list(map(int, fields))
            if min(whole) >= -MAX_INTEGER and max(whole) <= MAX_INTEGER:
                return np.array(whole, np.int64)
        words = list(map(str.strip, fields)) if has_blanks else fields
        if rest.translate(_WITHOUT_DECIMAL):
            return None if "NA" in words else np.array(list(map(_read_number, words)))
        return _read_decimals(words)
    except ValueError:
        return None


def _read_decimals(words: list[str]) -> Doubles:
    """`read_decimal` for many: up to 19 digits, that is to round by way of a long double."""
    wide = np.array(words, np.longdouble)
    size = np.abs(wide)
    unusual = (size >= 1e19) | ((size < 1e-8) & (size > 0))
    if max(map(len, words)) > _EXACT_LENGTH:
        unusual |= np.fromiter(map(len, words), np.int64, len(words)) > _EXACT_LENGTH
    places = np.flatnonzero(unusual)
    wide[places] = [read_decimal(words[place]) for place in places.tolist()]
    return wide.astype(np.float64)


def _read_number(word: str) -> float:
    if re.fullmatch(_DECIMAL, word, re.ASCII):
        return read_decimal(word)
    if re.fullmatch(_SPECIAL, word):
        return float.fromhex(word)
    raise ValueError(word)
