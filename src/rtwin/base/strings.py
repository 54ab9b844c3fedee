"""Measuring, cutting and changing strings."""

import itertools
import math
import operator
import os
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.base.deparsing import item_strings
from rtwin.base.elements import is_listlike, one_string, parts, reshaped, strings_of
from rtwin.base.formatting import shaped_like
from rtwin.base.pasting import paste0
from rtwin.base.patterns import compiled
from rtwin.core.arrays import (
    Array,
    are_strings,
    labelled,
    named,
    names_of,
    string_array,
    with_attributes_of,
)
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.missing import NA, missing
from rtwin.core.vectors import (
    DOUBLE,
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


def as_strings(x: Any) -> Array:
    """A value as strings. Only one that was strings already keeps its shape and names."""
    if is_listlike(x):
        return string_array(item_strings(x))
    values = as_array(x)
    return (
        values if values.dtype.kind == "O" else np.asarray(coerce(values, "character")).ravel("F")
    )


def once_each(change: Callable[[str], Any], texts: list[Any], na: Any = NA) -> list[Any]:
    """The result for each text, and ``na`` for NA. Text that repeats is worked on once."""
    results = {text: change(text) if text == text else na for text in set(texts)}
    return list(map(results.__getitem__, texts))


def each_string(change: Callable[[str], Any], x: Any) -> Value:
    """Change each string, and leave NA as it is."""
    if type(x) is str:
        return change(x)
    strings = as_strings(x)
    return shaped_like(strings, once_each(change, strings.ravel("F").tolist()))


@public("bits")
def nchar(x: Any, type: str = "chars", keepNA: Any = NA) -> Value:
    """The number of characters in each string, or of "bytes", or its "width" on a console."""
    if is_factor(x):
        raise RError("'nchar()' requires a character vector")
    unit = match_arg(type, ("chars", "bytes", "width"), "type")
    measure = len if unit == "chars" else display_width if unit == "width" else _byte_count
    values = named(string_array(item_strings(x)), parts(x)[1]) if is_listlike(x) else as_array(x)
    texts = coerce(values, "character").ravel("F").tolist()
    if are_strings(texts):
        counts, keepNA = np.fromiter(map(measure, texts), np.int64, len(texts)), False
    else:
        counts = np.array([measure(text) if text == text else 2 for text in texts], np.int64)
    keeps_na = unit != "width" if keepNA != keepNA else keepNA
    if keeps_na and 2 in counts:
        counts = with_na(counts, missing(string_array(texts)))
    return result(with_attributes_of(values, reshaped(counts, values.shape), keep_class=False))


def _byte_count(text: str) -> int:
    return len(text.encode())


@public("bits")
def nzchar(x: Any) -> Value:
    """Whether each string is not empty."""
    if is_factor(x):
        raise RError("'nzchar()' requires a character vector")
    strings = as_strings(x)
    return result(np.asarray(strings).ravel("F") != "")


def _cut(texts: list[Any], start: VectorLike, stop: VectorLike) -> list[Any]:
    starts, stops = as_doubles(start).tolist(), as_doubles(stop).tolist()
    if texts and not (starts and stops):
        raise RError("invalid substring arguments")

    def span(first: float, last: float) -> slice | None:
        is_known = math.isfinite(first) and math.isfinite(last)
        return slice(max(int(first), 1) - 1, max(int(last), 0)) if is_known else None

    spans: Any = map(span, itertools.cycle(starts), itertools.cycle(stops))
    if len(starts) == len(stops) == 1:
        if (only := next(spans)) and are_strings(texts):
            return list(map(operator.itemgetter(only), texts))
        spans = itertools.repeat(only)
    return [t[s] if s and t == t else NA for t, s in zip(texts, spans, strict=False)]


@public("text")
def substr(x: VectorLike, start: VectorLike, stop: VectorLike) -> Value:
    """The characters from ``start`` to ``stop`` of each string, counted from 1 and inclusive."""
    strings = as_strings(x)
    return shaped_like(strings, _cut(strings.ravel("F").tolist(), start, stop))


@public("text", "substr<-")
def set_substr(x: VectorLike, start: VectorLike, stop: VectorLike, value: VectorLike) -> Value:
    """Strings with ``value`` written over them from ``start``, no further than ``stop``."""
    strings, texts = as_array(x), strings_of(value)
    if strings.dtype.kind != "O" or not texts:
        raise RError("replacing substrings needs strings, and a value that is not empty")
    originals = strings.ravel("F").tolist()
    heads, olds = _cut(originals, 1, as_doubles(start) - 1), _cut(originals, start, stop)

    def changed(text: Any, head: Any, old: Any, new: Any) -> Any:
        if old != old or new != new:
            return NA
        return head + new[: len(old)] + text[len(head) + min(len(old), len(new)) :]

    written = map(changed, originals, heads, olds, itertools.cycle(texts))
    return shaped_like(strings, list(written))


@public("text")
def substring(text: VectorLike, first: VectorLike, last: VectorLike = 1000000) -> Value:
    """`substr`, which also recycles the strings to the number of positions."""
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
    return each_string(lambda text: text.translate(table), x)


@public("text")
def trimws(x: VectorLike, which: str = "both", whitespace: str = "[ \t\r\n]") -> Value:
    """Each string without blanks at "both" ends, or on the "left" or "right"."""
    side = match_arg(which, ("both", "left", "right"), "which")
    if whitespace == "[ \t\r\n]":
        strip = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[side]
        return each_string(lambda text: strip(text, " \t\r\n"), x)
    ends = [f"^{whitespace}+"] * (side != "right") + [f"{whitespace}+$"] * (side != "left")
    expression = compiled("|".join(ends), perl=True).expression
    return each_string(lambda text: expression.sub("", text), x)


def _paired(combine: Callable[[str, Any], Any], x: Any, y: Any) -> list[Any]:
    """A function of each string and its recycled partner; NA where either is NA."""
    left, right = as_array(x).ravel("F").tolist(), as_array(y).ravel("F").tolist()
    if len(right) == 1 and right[0] == right[0]:
        return once_each(lambda text: combine(text, right[0]), left)
    size = max(len(left), len(right)) if left and right else 0
    pairs = itertools.islice(zip(itertools.cycle(left), itertools.cycle(right)), size)
    return [combine(text, own) if text == text and own == own else NA for text, own in pairs]


def _has_affix(test: Callable[[str, str], bool], x: VectorLike, affix: VectorLike) -> Value:
    if is_factor(x) or any(as_array(value).dtype.kind != "O" for value in (x, affix)):
        raise RError("non-character object(s)")
    if type(affix) is str and are_strings(texts := as_array(x).ravel("F").tolist()):
        return result(np.fromiter(map(test, texts, itertools.repeat(affix)), np.bool_, len(texts)))
    found = _paired(test, x, affix)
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
    texts = _paired(lambda text, count: text * as_count(count, "times"), strings, times)
    return result(
        named(string_array(texts), names_of(strings) if len(texts) == strings.size else None)
    )


def _folder(path: str) -> str:
    folder, slash, _ = os.path.expanduser(path).rstrip("/").rpartition("/")  # noqa: PTH111
    return folder.rstrip("/") or ("/" if slash or path.startswith("/") else "." * bool(path))


@public("text")
def dirname(path: VectorLike) -> Value:
    """Each path without its last part."""
    return each_string(_folder, named(as_strings(path), None))


@public("text")
def basename(path: VectorLike) -> Value:
    """The last part of each path."""
    return each_string(
        lambda text: text.rstrip("/").rpartition("/")[2], named(as_strings(path), None)
    )


@public("text")
def sQuote(x: VectorLike, q: bool = True) -> Value:
    """Each string between single quotes: curly ones, unless ``q`` is False."""
    return paste0("‘" if q else "'", x, "’" if q else "'", recycle0=True)


@public("text")
def dQuote(x: VectorLike, q: bool = True) -> Value:
    """Each string between double quotes: curly ones, unless ``q`` is False."""
    return paste0("“" if q else '"', x, "”" if q else '"', recycle0=True)
