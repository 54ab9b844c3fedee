"""Measuring, cutting and changing strings."""

import functools
import itertools
import math
import operator
import os
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rtwin.base.deparsing import item_strings
from rtwin.base.elements import is_listlike, one_string, parts, strings_of
from rtwin.base.formatting import shaped_like
from rtwin.base.patterns import compiled
from rtwin.base.string_maps import as_strings, each_string, per_string, shaped_as
from rtwin.core.arrays import (
    labelled,
    named,
    names_of,
    string_array,
)
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import (
    DOUBLE,
    INTEGER,
    LOGICAL,
    REAL_TYPES,
    ZERO,
    Value,
    VectorLike,
    as_array,
    as_count,
    as_doubles,
    coerce,
    is_factor,
    result,
    with_na,
)
from rtwin.printing.vectors import display_width

_UNKNOWN = 2  # beside False and True
_MEASURES: dict[str, Callable[[str], int]] = {
    "chars": len,
    "bytes": lambda text: len(text.encode()),
    "width": display_width,
}


@public("bits")
def nchar(x: Any, type: str = "chars", keepNA: Any = NA) -> Value:
    """The number of characters in each string, or of "bytes", or its "width" on a console."""
    if isinstance(x, str) and type == "chars":
        return ZERO + len(x)
    if is_factor(x):
        raise RError("'nchar()' requires a character vector")
    unit = match_arg(type, ("chars", "bytes", "width"), "type")
    values = named(string_array(item_strings(x)), parts(x)[1]) if is_listlike(x) else as_array(x)
    strings = coerce(values, "character")
    counts = per_string(_MEASURES[unit], strings, dtype=INTEGER, na=-1, is_costly=unit != "chars")
    if len(counts) and counts.item(counts.argmin()) < 0:
        keeps_na = unit != "width" if keepNA != keepNA else keepNA
        counts = with_na(counts, counts < 0) if keeps_na else np.where(counts < 0, 2, counts)
    return shaped_as(values, counts)


@public("bits")
def nzchar(x: Any) -> Value:
    """Whether each string is not empty."""
    if is_factor(x):
        raise RError("'nzchar()' requires a character vector")
    return result(np.asarray(as_strings(x)).ravel("F").astype(LOGICAL))


def _span(first: float, last: float) -> slice | None:
    is_known = math.isfinite(first) and math.isfinite(last)
    return slice(max(int(first), 1) - 1, max(int(last), 0)) if is_known else None


def _one_span(start: VectorLike, stop: VectorLike) -> slice | None:
    return _span(start, stop) if type(start) in REAL_TYPES and type(stop) in REAL_TYPES else None


def _spans(start: VectorLike, stop: VectorLike, count: int) -> Iterator[slice | None]:
    starts, stops = as_doubles(start).tolist(), as_doubles(stop).tolist()
    if count and not (starts and stops):
        raise RError("invalid substring arguments")
    return map(_span, itertools.cycle(starts), itertools.cycle(stops))


@public("text")
def substr(x: VectorLike, start: VectorLike, stop: VectorLike) -> Value:
    """The characters from ``start`` to ``stop`` of each string, counted from 1 and inclusive."""
    if only := _one_span(start, stop):
        return each_string(operator.itemgetter(only), x, is_costly=False)
    strings = as_strings(x)
    pairs = zip(strings.ravel("F").tolist(), _spans(start, stop, strings.size), strict=False)
    return shaped_like(strings, [text[s] if s and text == text else NA for text, s in pairs])


def _overwritten(text: Any, span: slice | None, new: Any) -> Any:
    if span is None or text != text or new != new:
        return NA
    new = new[: len(text[span])]
    return text[: span.start] + new + text[span.start + len(new) :]


@public("text", "substr<-")
def set_substr(x: VectorLike, start: VectorLike, stop: VectorLike, value: VectorLike) -> Value:
    """Strings with ``value`` written over them from ``start``, no further than ``stop``."""
    strings, texts = as_array(x), strings_of(value)
    if strings.dtype.kind != "O" or not texts:
        raise RError("replacing substrings needs strings, and a value that is not empty")
    if len(texts) == 1 and (only := _one_span(start, stop)):
        return each_string(_overwritten, strings, only, texts[0])
    spans = _spans(start, stop, strings.size)
    written = map(_overwritten, strings.ravel("F").tolist(), spans, itertools.cycle(texts))
    return shaped_like(strings, list(written))


@public("text")
def substring(text: VectorLike, first: VectorLike, last: VectorLike = 1000000) -> Value:
    """`substr`, which also recycles the strings to the number of positions."""
    if type(first) in REAL_TYPES and type(last) in REAL_TYPES:
        return substr(text, first, last)
    strings, size = as_strings(text), max(as_array(first).size, as_array(last).size)
    return substr(
        np.resize(strings.ravel("F"), size) if 0 < strings.size < size else strings, first, last
    )


def _recased(change: Callable[[str], str]) -> Callable[[str], str]:
    """R changes one character at a time, so ß stays and Σ is σ at the end of a word too."""

    def recase(text: str) -> str:
        if text.isascii():
            return change(text)
        return "".join([new if len(new := change(old)) == 1 else old for old in text])

    return recase


_UPPER, _LOWER = _recased(str.upper), _recased(str.lower)


@public("text")
def toupper(x: VectorLike) -> Value:
    """Each string in upper case."""
    return each_string(_UPPER, x)


@public("text")
def tolower(x: VectorLike) -> Value:
    """Each string in lower case."""
    return each_string(_LOWER, x)


@functools.lru_cache(maxsize=64)
def _expanded(characters: str) -> str:
    return re.sub(
        r"(.)-(.)", lambda m: "".join(map(chr, range(ord(m[1]), ord(m[2]) + 1))), characters
    )


@public("text")
def chartr(old: str, new: str, x: VectorLike) -> Value:
    """Replace each character of ``old`` by that of ``new``. Both take ranges such as "a-c"."""
    sources, targets = _expanded(one_string(old, "old")), _expanded(one_string(new, "new"))
    if len(sources) > len(targets):
        raise RError("'old' is longer than 'new'")
    table = str.maketrans(sources, targets[: len(sources)])
    return each_string(str.translate, x, table)


@public("text")
def trimws(x: VectorLike, which: str = "both", whitespace: str = "[ \t\r\n]") -> Value:
    """Each string without blanks at "both" ends, or on the "left" or "right"."""
    side = match_arg(which, ("both", "left", "right"), "which")
    if whitespace == "[ \t\r\n]":
        strip = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[side]
        return each_string(strip, x, " \t\r\n", is_costly=False)
    ends = [f"^{whitespace}+"] * (side != "right") + [f"{whitespace}+$"] * (side != "left")
    expression = compiled("|".join(ends), perl=True).expression
    return each_string(lambda text: expression.sub("", text), x)


def _paired(combine: Callable[[str, Any], Any], x: Any, y: Any) -> list[Any]:
    """A function of each string and its recycled partner; NA where either is NA."""
    left, right = as_array(x).ravel("F").tolist(), as_array(y).ravel("F").tolist()
    size = max(len(left), len(right)) if left and right else 0
    pairs = itertools.islice(zip(itertools.cycle(left), itertools.cycle(right)), size)
    return [combine(text, own) if text == text and own == own else NA for text, own in pairs]


def _has_affix(test: Callable[[str, str], bool], x: VectorLike, affix: VectorLike) -> Value:
    strings = as_array(x)
    is_text = type(affix) is str or as_array(affix).dtype.kind == "O"
    if is_factor(x) or strings.dtype.kind != "O" or not is_text:
        raise RError("non-character object(s)")
    if type(affix) is str:
        codes = per_string(test, strings, affix, dtype=np.int8, na=_UNKNOWN)
        truths = codes.astype(LOGICAL)
        return result(with_na(truths, codes == _UNKNOWN) if _UNKNOWN in codes.tobytes() else truths)
    found = _paired(test, strings, affix)
    return result(labelled(np.array(found, DOUBLE), storage="logical"))


@public("bits")
def startsWith(x: VectorLike, prefix: VectorLike) -> Value:
    """Whether each string starts with the prefix."""
    return _has_affix(str.startswith, x, prefix)


@public("bits")
def endsWith(x: VectorLike, suffix: VectorLike) -> Value:
    """Whether each string ends with the suffix."""
    return _has_affix(str.endswith, x, suffix)


@public("text")
def strrep(x: VectorLike, times: VectorLike) -> Value:
    """Each string repeated."""
    strings = as_strings(x)
    if type(times) in REAL_TYPES and times == times:
        texts = per_string(str.__mul__, strings, as_count(times, "times"))
    else:
        texts = string_array(_paired(lambda text, n: text * as_count(n, "times"), strings, times))
    return result(named(texts, names_of(strings) if len(texts) == strings.size else None))


def _folder(path: str) -> str:
    whole = os.path.expanduser(path) if path[:1] == "~" else path  # noqa: PTH111
    folder, slash, _ = whole.rstrip("/").rpartition("/")
    return folder.rstrip("/") or ("/" if slash or path.startswith("/") else "." * bool(path))


def _last_part(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


@public("text")
def dirname(path: VectorLike) -> Value:
    """Each path without its last part."""
    return result(per_string(_folder, as_strings(path), is_costly=True))


@public("text")
def basename(path: VectorLike) -> Value:
    """The last part of each path."""
    return result(per_string(_last_part, as_strings(path), is_costly=True))


def _quoted(x: VectorLike, quotes: str) -> Value:
    return result(per_string(str.join, as_strings(x), tuple(quotes), na="NA".join(quotes)))


@public("text")
def sQuote(x: VectorLike, q: bool = True) -> Value:
    """Each string between single quotes: curly ones, unless ``q`` is False."""
    return _quoted(x, "‘’" if q else "''")


@public("text")
def dQuote(x: VectorLike, q: bool = True) -> Value:
    """Each string between double quotes: curly ones, unless ``q`` is False."""
    return _quoted(x, "“”" if q else '""')
