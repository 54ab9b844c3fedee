"""The elements of a vector as text, and R's layout of a vector on the console."""

import dataclasses
import itertools
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from rtwin.core.arrays import Array
from rtwin.core.number_text import format_doubles
from rtwin.core.options import OPTIONS
from rtwin.core.vectors import coerce, typeof

_ESCAPES = {ord(c): "\\" + e for c, e in zip("\a\b\f\n\r\t\v\\", "abfnrtv\\", strict=True)}
_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), 127)} | _ESCAPES
_ESCAPES |= {code: f"\\u{code:04x}" for code in (*range(128, 160), 0x2028, 0x2029)}
_QUOTED_ESCAPES = _ESCAPES | {ord('"'): '\\"'}


@dataclasses.dataclass(slots=True)
class Style:
    """The arguments of R's ``print.default``. None stands for the global option."""

    digits: int | None = None
    quote: bool = True
    na_print: str | None = None
    print_gap: int = 1
    right: bool = False
    max: int | None = None
    width: int | None = None

    @property
    def line_width(self) -> int:
        return int(self.width or OPTIONS["width"])

    @property
    def most_entries(self) -> int:
        return int(OPTIONS["max_print"] if self.max is None else self.max)


def display_width(text: str) -> int:
    """The columns that text takes on a console."""
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(character) in "WF")
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf") or character == "\xad"
    )


def pad(text: str, width: int, *, right: bool = True) -> str:
    """Text filled with blanks to a display width, aligned right or left."""
    blanks = " " * (width - display_width(text))
    return blanks + text if right else text + blanks


def widest(texts: Iterable[str]) -> int:
    """The display width of the widest text."""
    texts = list(texts)
    return max(map(len if "".join(texts).isascii() else display_width, texts), default=0)


def pad_all(texts: Sequence[str], width: int, *, right: bool = True) -> list[str]:
    """`pad` for each text."""
    if "".join(texts).isascii():
        return list(map(str.rjust if right else str.ljust, texts, itertools.repeat(width)))
    return [pad(text, width, right=right) for text in texts]


def encode_string(text: Any, *, quote: bool = False, na: str | None = None) -> str:
    """A string or NA as ``print`` shows it, with control characters escaped."""
    if not isinstance(text, str):
        return na if na is not None else "NA" if quote else "<NA>"
    return f'"{text.translate(_QUOTED_ESCAPES)}"' if quote else text.translate(_ESCAPES)


def encode_strings(items: list[Any], *, quote: bool = False, na: str | None = None) -> list[str]:
    """`encode_string` for each. Mostly there is nothing to escape, which one look at all shows."""
    try:
        joined = "".join(items)
    except TypeError:
        joined = "\\"
    if not joined.isprintable() or "\\" in joined or (quote and '"' in joined):
        return [encode_string(item, quote=quote, na=na) for item in items]
    return [f'"{item}"' for item in items] if quote else items


def format_elements(
    values: Array,
    digits: int | None = None,
    *,
    quote: bool = False,
    na: str | None = None,
    right: bool = False,
) -> list[str]:
    """The elements of a vector in one format and width. ``right`` aligns strings; others are."""
    kind, items = typeof(values), values.tolist()
    if values.dtype.kind == "M":
        return format_elements(coerce(values, "character"), quote=quote, na=na, right=right)
    if kind == "character":
        texts = encode_strings(items, quote=quote, na=na)
        return pad_all(texts, widest(texts), right=right)
    na = "NA" if na is None else na
    if kind == "double":
        return format_doubles(items, digits, na=na)
    if kind == "complex":
        texts = _complex_texts(np.asarray(values), digits, na)
    elif kind == "logical":
        texts = [na if item != item else "TRUE" if item else "FALSE" for item in items]
    elif values.dtype.kind == "i":
        texts = [f"{item}" for item in items]
    else:
        texts = [na if item != item else str(int(item)) for item in items]
    width = max(map(len, texts), default=0)
    return list(map(str.rjust, texts, itertools.repeat(width)))


def _complex_texts(values: Array, digits: int | None, na: str) -> list[str]:
    known = values[~np.isnan(values)]
    real = format_doubles(known.real.tolist(), digits)
    imaginary = format_doubles(np.abs(known.imag).tolist(), digits)
    signs = np.where(known.imag < 0, "-", "+").tolist()
    texts = (f"{a}{sign}{b}i" for a, sign, b in zip(real, signs, imaginary, strict=True))
    return [na if absent else next(texts) for absent in np.isnan(values)]


def omitted_line(what: str) -> str:
    """R's note under output that it cut short."""
    return f" [ reached 'max' / getOption(\"max.print\") -- omitted {what} ]"


def entries_shown(length: int, style: Style) -> tuple[int, list[str]]:
    """How many entries R prints, and its note on the rest. It never omits just one."""
    most = style.most_entries
    return (
        (length, []) if length <= most + 1 else (most, [omitted_line(f"{length - most} entries")])
    )


def vector_lines(values: Array, names: Sequence[Any] | Array | None, style: Style) -> list[str]:
    """A vector that is not empty: under its names, or in rows that start with ``[1]``."""
    count, note = entries_shown(len(values), style)
    right = style.right or names is not None
    cells = format_elements(
        values[:count], style.digits, quote=style.quote, na=style.na_print, right=right
    )
    if names is None:
        return indexed_lines(cells, style) + note
    return named_lines(cells, encode_strings(list(names[:count])), style) + note


def indexed_lines(cells: Sequence[str], style: Style) -> list[str]:
    """Cells of one width in rows, each row led by the position of its first."""
    gap, label_width = " " * style.print_gap, len(str(len(cells))) + 2
    per_line = max((style.line_width - label_width) // (widest(cells[:1]) + len(gap) or 1), 1)
    return [
        f"[{start + 1}]".rjust(label_width) + gap + gap.join(cells[start : start + per_line])
        for start in range(0, len(cells), per_line)
    ]


def named_lines(cells: Sequence[str], names: Sequence[str], style: Style) -> list[str]:
    """Rows of names above rows of cells."""
    gap, width = " " * style.print_gap, max(widest(cells[:1]), widest(names))
    per_line = max(style.line_width // (width + len(gap) or 1), 1)
    return [
        gap.join(pad_all(texts[start : start + per_line], width)) + gap
        for start in range(0, len(cells), per_line)
        for texts in (names, cells)
    ]
