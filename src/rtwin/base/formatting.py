"""Values as text in a common format: ``format`` and ``prettyNum``."""

import inspect
import re
from typing import Any

import numpy as np

from rtwin.base.combining import unlist
from rtwin.base.dispatch import frame_method
from rtwin.base.elements import is_listlike, parts, refuse
from rtwin.base.string_maps import shaped_as
from rtwin.core.arrays import (
    Array,
    dimnames_of,
    labelled,
    named,
    storage_of,
    string_array,
)
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.number_text import format_doubles
from rtwin.core.vectors import (
    Value,
    VectorLike,
    as_array,
    as_count,
    as_vector,
    coerce,
    is_frame,
    result,
    typeof,
)
from rtwin.printing.vectors import display_width, encode_string, format_elements

_NUMBER = re.compile(r"(\D*)(\d+)(?:\.(\d*))?(.*)", re.DOTALL)


def shaped_like(source: Array, texts: list[Any]) -> Value:
    """Strings, one for each element of ``source`` down its columns, with its shape and names."""
    return shaped_as(source, string_array(texts))


def with_marks(
    text: str, big_mark: str, big_interval: int, decimal_mark: str, drop0trailing: bool
) -> str:
    """The text of a number with marks between its digits."""
    found = _NUMBER.fullmatch(text)
    if found is None:
        return text
    prefix, whole, fraction, rest = found.groups()
    if big_mark:
        cuts = range(len(whole) % big_interval - big_interval, len(whole), big_interval)
        whole = big_mark.join(filter(None, (whole[max(c, 0) : c + big_interval] for c in cuts)))
    if drop0trailing and fraction is not None:
        fraction, rest = (
            fraction if rest else fraction.rstrip("0") or None,
            rest.replace("e+00", ""),
        )
    return prefix + whole + ("" if fraction is None else decimal_mark + fraction) + rest


def marked(texts: list[str], *marks: Any, common: bool = False) -> list[str]:
    """`with_marks` on each text. Longer ones lose leading blanks, or all get a ``common`` width."""
    longer = [with_marks(text, *marks) for text in texts]
    growth = [len(new) - len(old) for new, old in zip(longer, texts, strict=True)]
    if common:
        return justified(longer, 0, "right") if max(growth, default=0) > 0 else longer
    blanks = [len(text) - len(text.lstrip(" ")) for text in texts]
    return [t[max(min(g, b), 0) :] for t, g, b in zip(longer, growth, blanks, strict=True)]


def justified(texts: list[Any], width: int, justify: str) -> list[Any]:
    """Strings padded to a common width, of at least ``width``. NA stays as it is."""
    if justify == "none":
        return texts
    # R leaves room for the escapes that printing would add.
    widths = {text: display_width(encode_string(text)) for text in set(texts) if text == text}
    width = max([width, *widths.values()])

    def padded(text: str) -> str:
        blanks = width - widths[text]
        before = {"left": 0, "right": blanks, "centre": blanks // 2}[justify]
        return " " * before + text + " " * (blanks - before)

    return [padded(text) if text == text else text for text in texts]


def _penalty(scientific: Any) -> int | None:
    if scientific is None or scientific != scientific:
        return None
    if isinstance(scientific, bool | np.bool_):
        return -100 if scientific else 310
    return int(scientific)


def _dates(values: Array, pattern: str | None) -> Value:
    if pattern is None:
        return shaped_like(values, coerce(values, "character").ravel("F").tolist())
    days = np.asarray(values).ravel("F").tolist()
    return shaped_like(values, [NA if day is None else day.strftime(pattern) for day in days])


@public("text")
def format(
    x: Any,
    trim: bool = False,
    digits: int | None = None,
    nsmall: int = 0,
    justify: str = "left",
    width: int | None = None,
    na_encode: bool = True,
    scientific: Any = None,
    big_mark: str = "",
    big_interval: int = 3,
    *,
    decimal_mark: str = ".",
    drop0trailing: bool = False,
    format: str | None = None,
) -> Value:
    """Elements as strings of one width, with the decimals that show ``digits`` significant digits.

    ``nsmall`` is the least number of decimals, and ``big_mark=","`` separates thousands. Dates take
    a pattern such as ``format="%d %B %Y"``.
    """
    if type(x) is not np.ndarray and is_listlike(x):
        given = {name: value for name, value in locals().items() if name != "x"}
        return _list_or_frame(x, {k: v for k, v in given.items() if v is not _DEFAULTS[k]})
    values = as_array("NULL" if x is None else x)
    if values.dtype.kind == "M":
        return _dates(values, trim if isinstance(trim, str) else format)
    refuse(format=format is not None)
    if digits is not None and not 0 <= digits <= 22:
        raise RError("invalid 'digits' argument: it must be between 0 and 22")
    if not 0 <= nsmall <= 20:
        raise RError("invalid 'nsmall' argument: it must be between 0 and 20")
    flat, least = as_vector(values), as_count(width or 0, "width")
    if typeof(values) == "character":
        justify = match_arg(justify, ("left", "right", "centre", "none"), "justify")
        absent = "NA" if na_encode else NA
        strings = [text if text == text else absent for text in flat.tolist()]
        return shaped_like(values, justified(strings, least, justify))
    if typeof(values) == "double":
        digits = None if digits is None else int(digits)
        texts = format_doubles(
            flat.tolist(), digits, nsmall=int(nsmall), scipen=_penalty(scientific)
        )
    else:
        texts = format_elements(flat, digits)
    if trim or least:
        texts = [(text.lstrip() if trim else text).rjust(least) for text in texts]
    if big_mark or drop0trailing or decimal_mark != ".":
        marks = big_mark, int(big_interval), decimal_mark, drop0trailing
        texts = marked(texts, *marks, common=not trim)
    return shaped_like(values, texts)


_DEFAULTS = {name: p.default for name, p in inspect.signature(format).parameters.items()}


def _list_or_frame(x: Any, given: dict[str, Any]) -> Value:
    if is_frame(x):
        return frame_method("format")(x, **given)
    items, names = parts(x)
    arguments: dict[str, Any] = {"trim": True} | given
    texts = [
        "NULL" if item is None else ", ".join(as_vector(format(unlist(item), **arguments)).tolist())
        for item in items
    ]
    return result(named(string_array(texts), names))


@public("text")
def prettyNum(
    x: VectorLike,
    big_mark: str = "",
    big_interval: int = 3,
    *,
    decimal_mark: str = ".",
    drop0trailing: bool = False,
    **arguments: Any,
) -> Value:
    """Each number formatted on its own, with marks: ``r.prettyNum(123456, big_mark=",")``."""
    values = as_vector(x)
    items = parts(values)[0]
    texts = items if typeof(values) == "character" else [format(v, **arguments) for v in items]
    marks = big_mark, int(big_interval), decimal_mark, drop0trailing
    return shaped_like(values, [with_marks(t, *marks) if t == t else "NA" for t in texts])


@public("text")
def noquote(obj: VectorLike) -> Value:
    """Strings that print without quotes."""
    values = as_array(obj)
    labels, titles = dimnames_of(values), getattr(values, "axis_names", None)
    return labelled(
        np.array(values), labels, axis_names=titles, r_class="noquote", storage=storage_of(values)
    )
