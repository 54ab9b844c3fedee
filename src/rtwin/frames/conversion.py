"""Text as logical, integer or double columns, by the rules of R's ``type.convert``."""

import itertools
import re
from collections.abc import Collection

import numpy as np

from rtwin.core.arrays import Array, labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.decimals import read_decimals
from rtwin.core.missing import NA, missing
from rtwin.core.number_text import read_decimal
from rtwin.core.vectors import MAX_INTEGER, RType, coerce, largest_size, typeof

_LOGICAL = {"T": True, "TRUE": True, "F": False, "FALSE": False}
_DECIMAL = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_SPECIAL = r"[+-]?((?i:inf|infinity)|NaN|nan|0[xX][\da-fA-F.]+([pP][+-]?\d+)?)"
_WITHOUT_WHOLE = dict.fromkeys(b"0123456789+- \t\n")
_WITHOUT_DECIMAL = dict.fromkeys(b".eE")
_SPELLED_NA = frozenset({"", "NA", "N/A", "na", "."})  # These can never pass for a value.
_MANY = 300


def converted(fields: list[str], na_strings: Collection[str], dec: str = ".") -> Array:
    """The fields as the first type that holds them all: logical, integer, double or character."""
    first = fields[0] if fields else ""
    if first.strip() and first not in na_strings and _typed([first], dec) is None:
        return as_text(fields, na_strings)
    if _SPELLED_NA.issuperset(na_strings) and (values := _typed(fields, dec)) is not None:
        return values
    gaps = {"", *na_strings, *filter(str.isspace, fields)}
    present = ~np.fromiter(map(gaps.__contains__, fields), np.bool_, len(fields))
    known = _typed(list(itertools.compress(fields, present.tolist())), dec)
    if known is None:
        return as_text(fields, na_strings)
    filled = np.full(len(fields), NA)
    filled[present] = known
    return labelled(filled, storage={"b": "logical", "i": "integer"}.get(known.dtype.kind))


def as_text(fields: list[str], na_strings: Collection[str]) -> Array:
    """The fields as strings, of which equal strings are one object unless they are rare."""
    if len(set(fields[:_MANY])) == _MANY and set(na_strings).isdisjoint(fields):
        return string_array(fields)
    shared: dict[str, object] = dict.fromkeys(na_strings, NA)
    return string_array(list(map(shared.setdefault, fields, fields)))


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
    text = "\n".join(fields)
    if dec != ".":
        if "." in text:
            return None
        text = text.replace(dec, ".")
    if text.count("\n") >= len(fields):
        return None
    rest = text.translate(_WITHOUT_WHOLE)
    is_whole = not rest
    if " " in text or "\t" in text:
        is_whole = is_whole and not any(field[-1:].isspace() for field in fields)
        text = "\n".join(map(str.strip, text.split("\n")))
    try:
        if is_whole and len(fields) < _MANY:
            whole = list(map(int, fields))
            if min(whole) >= -MAX_INTEGER and max(whole) <= MAX_INTEGER:
                return np.array(whole, np.int64)
        if rest.translate(_WITHOUT_DECIMAL):
            words = text.split("\n")
            return None if "NA" in words else np.array(list(map(_read_number, words)))
        if " " in text or "\t" in text:
            return None
        numbers = read_decimals(text)
    except ValueError:
        return None
    is_integer = is_whole and largest_size(numbers) <= MAX_INTEGER
    return numbers.astype(np.int64) if is_integer else numbers


def _read_number(word: str) -> float:
    if re.fullmatch(_DECIMAL, word, re.ASCII):
        return read_decimal(word)
    if re.fullmatch(_SPECIAL, word):
        return float.fromhex(word)
    raise ValueError(word)
