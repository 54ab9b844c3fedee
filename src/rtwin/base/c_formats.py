"""Text from the conversions of C's ``printf``: ``sprintf`` and ``formatC``."""

import dataclasses
import functools
import itertools
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from rtwin.base.attributes import length
from rtwin.base.deparsing import item_strings
from rtwin.base.elements import factor_codes, is_listlike, refuse, take
from rtwin.base.formatting import justified, marked, shaped_like
from rtwin.base.pasting import texts_of
from rtwin.core.arrays import Array, string_array
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA, all_true
from rtwin.core.number_text import non_finite_text
from rtwin.core.vectors import (
    DOUBLE,
    INTEGER,
    REAL_TYPES,
    SCALAR_TYPES,
    Value,
    VectorLike,
    as_array,
    as_vector,
    coerce,
    is_factor,
    result,
    typeof,
)

_CONVERSION = re.compile(
    r"%(?:(\d+)\$)?([-+ #0]*)(\d+|\*(?:\d+\$)?)?(?:\.(\d*|\*(?:\d+\$)?))?([a-zA-Z%]?)"
)
_WIDEST = 8192


@dataclasses.dataclass(frozen=True)
class _Conversion:
    argument: int
    flags: str
    width: str
    precision: str | None
    code: str
    # The argument that gives the width or the precision, where one of them is an asterisk.
    star: int | None = None

    def with_size(self, size: float) -> "_Conversion":
        if self.width.startswith("*"):
            flags = self.flags + "-" * (size < 0)
            return dataclasses.replace(self, flags=flags, width=str(abs(int(size))), star=None)
        return dataclasses.replace(self, precision=str(int(size)), star=None)

    def template(self, code: str) -> str:
        if max(int(self.width or 0), int(self.precision or 0)) > _WIDEST:
            raise RError(f"a field is limited to {_WIDEST} characters")
        precision = "" if self.precision is None else f".{self.precision}"
        return f"%{self.flags}{self.width}{precision}{code}"

    def padded(self, word: str) -> str:
        width = int(self.width or 0)
        return word.ljust(width) if "-" in self.flags else word.rjust(width)

    def takes_as_python_does(self, value: Any) -> bool:
        if type(value) is str:
            return self.code == "s" and value.isascii()
        if type(value) not in REAL_TYPES or not abs(value) < 2**31:
            return False
        return self.code in "feg" or (
            self.code == "d" and self.precision is None and value % 1 == 0
        )

    def as_python_takes(self, value: Any) -> list[Any] | None:
        """The elements of a plain vector, if Python's ``%`` writes each of them as R does."""
        if type(value) is not np.ndarray or value.ndim != 1:
            return None
        if self.code == "s":
            return None if self.width or self.precision is not None else texts_of(value)
        if value.dtype is INTEGER:
            is_alike = self.takes_as_python_does(0)
        else:
            is_alike = self.code in "feg" and value.dtype is DOUBLE and all_true(np.isfinite(value))
        return value.tolist() if is_alike else None

    def texts(self, vector: Array) -> list[str]:
        if self.code == "s":
            sizing, texts = self.template("s").encode(), texts_of(vector)
            # R counts the width and the precision of a string in bytes.
            sized = ((sizing % text.encode()).decode(errors="ignore") for text in texts)
            return texts if sizing == b"%s" else list(sized)
        items = vector.tolist()
        if typeof(vector) == "character":
            raise RError(
                f"invalid format '{self.template(self.code)}'; use format %s for character objects"
            )
        if self.code in "feEgG":
            template = self.template(self.code)
            return [template % v if math.isfinite(v) else self._non_finite(v) for v in items]
        if typeof(vector) == "double" and not all(
            v != v or (v % 1 == 0 and abs(v) < 2**31) for v in items
        ):
            raise RError(
                f"invalid format '%{self.code}'; use format %f, %e or %g for numeric objects"
            )
        if typeof(vector) == "logical" and self.code not in "di":
            raise RError(f"invalid format '%{self.code}'; use format %d or %i for logical objects")
        ignored = "+ " * (self.code not in "di") + "0" * (self.precision is not None)
        flags = "".join([flag for flag in self.flags if flag not in ignored])
        template = dataclasses.replace(self, flags=flags).template(self.code)
        # C shows a negative number in bases 8 and 16 as its 32 bits.
        bits = -1 if self.code in "di" else 2**32 - 1
        return [template % (int(v) & bits) if v == v else self.padded("NA") for v in items]

    def _non_finite(self, value: float) -> str:
        sign = (
            "+" if "+" in self.flags and value > 0 else " " * (" " in self.flags and not value < 0)
        )
        return self.padded(sign + non_finite_text(value))


@functools.lru_cache(maxsize=512)
def _parsed(pattern: str) -> tuple[tuple[str | _Conversion, ...], frozenset[int]]:
    """The pieces of a format, and the arguments that it uses."""
    pieces: list[str | _Conversion] = []
    following, end, used = itertools.count(), 0, set()
    for found in _CONVERSION.finditer(pattern):
        position, flags, width, precision, code = found.groups()
        pieces.append(pattern[end : found.start()] + "%" * (code == "%"))
        end = found.end()
        if code == "%":
            continue
        stars = [size for size in (width, precision) if size and size.startswith("*")]
        if not code or code not in "dioxXfeEgGs" or len(stars) > 1:
            raise RError(f"unrecognised or unimplemented format specification '{found.group()}'")
        star = None if not stars else int(stars[0][1:-1]) - 1 if stars[0][1:] else next(following)
        argument = int(position) - 1 if position else next(following)
        used |= {argument} if star is None else {argument, star}
        pieces.append(_Conversion(argument, flags, width or "", precision, code, star))
    return (*filter(None, pieces), pattern[end:]), frozenset(used)


def _operand(value: Any, code: str) -> Array:
    if is_listlike(value):
        if code != "s":
            raise RError("unsupported type: a list takes only %s")
        return string_array(item_strings(value))
    return as_vector(factor_codes(value) if code != "s" and is_factor(value) else value)


def _filled(pattern: str, values: Sequence[Any], size: int) -> list[str]:
    pieces, used = _parsed(pattern)
    if used and not 0 <= min(used) <= max(used) < len(values):
        raise RError("too few arguments")
    columns: list[Any] = []
    for piece in pieces:
        if isinstance(piece, str):
            columns.append(itertools.repeat(piece, size))
        elif piece.star is None:
            columns.append(
                itertools.cycle(piece.texts(_operand(values[piece.argument], piece.code)))
            )
        else:
            vector, sizes = (
                _operand(values[piece.argument], piece.code),
                as_vector(values[piece.star]),
            )
            sized = (piece.with_size(float(sizes[i % len(sizes)])) for i in range(size))
            columns.append([own.texts(vector[[i % len(vector)]])[0] for i, own in enumerate(sized)])
    return list(map("".join, zip(*columns, strict=False)))


@functools.lru_cache(maxsize=512)
def _for_python(pattern: str) -> tuple[str, tuple[_Conversion, ...]] | None:
    """A format as one template for ``%``, and its conversions, if they take arguments in turn."""
    pieces = _parsed(pattern)[0]
    conversions = tuple(piece for piece in pieces if not isinstance(piece, str))
    if any(own.star is not None or own.argument != i for i, own in enumerate(conversions)):
        return None
    texts = [p.replace("%", "%%") if isinstance(p, str) else p.template(p.code) for p in pieces]
    return "".join(texts), conversions


def _by_python(pattern: str, values: tuple[Any, ...]) -> Value:
    """The result for plain strings and finite numbers under plain conversions; else None."""
    found = _for_python(pattern)
    if found is None or len(found[1]) != len(values):
        return None
    template, conversions = found
    if all(map(_Conversion.takes_as_python_does, conversions, values)):
        return template % values
    columns, sizes = list[Any](), set[int]()
    for conversion, value in zip(conversions, values, strict=True):
        if conversion.takes_as_python_does(value):
            columns.append(itertools.repeat(value))
        elif (items := conversion.as_python_takes(value)) is not None:
            columns.append(items)
            sizes.add(len(items))
        else:
            return None
    if len(sizes) > 1:
        return None
    return result(string_array([template % row for row in zip(*columns, strict=False)]))


@public("text")
def sprintf(fmt: VectorLike, *values: Any) -> Value:
    """Fill a C format such as "%5.2f" with the values, element by element.

    ``%d`` takes whole doubles, ``%s`` takes anything, and NA, NaN and Inf appear as R writes them.
    """
    if type(fmt) is str and (text := _by_python(fmt, values)) is not None:
        return text
    source = as_array(fmt)
    if typeof(source) != "character":
        raise RError("'fmt' is not a character vector")
    patterns = source.ravel("F").tolist()
    sizes = [len(patterns), *[1 if type(v) in SCALAR_TYPES else int(length(v)) for v in values]]
    size = max(sizes) if all(sizes) else 0
    if size and any(size % own for own in sizes):
        raise RError("arguments cannot be recycled to the same length")
    if len(patterns) == 1 and patterns[0] == patterns[0] and size:
        texts: list[Any] = _filled(patterns[0], values, size)
    else:
        texts = [
            _filled(
                p, [take(v, np.array([i % n])) for v, n in zip(values, sizes[1:], strict=True)], 1
            )[0]
            if p == p
            else NA
            for i, p in zip(range(size), itertools.cycle(patterns))
        ]
    unused = len(values) - len(frozenset().union(*[_parsed(p)[1] for p in patterns if p == p]))
    if unused and size:
        warn(f"{'one argument' if unused == 1 else f'{unused} arguments'} not used by format")
    return result(string_array(texts))


def _fixed_significant(value: float, digits: int, flags: str) -> str:
    """The format "fg": significant digits, but never an exponent."""
    if value == 0:
        return "0"
    sign = flags.replace("0", "").replace("-", "").replace("#", "")
    exponent = int(f"{value:.{max(digits, 1) - 1}e}".partition("e")[2])
    if exponent >= digits:
        return f"%{sign}.0f" % value + "." * ("#" in flags)
    text = f"%{sign}{'#' * ('#' in flags)}.{max(digits, 1) - 1 - exponent}f" % value
    return text.rstrip("0").rstrip(".") if "." in text and "#" not in flags else text


@public("text")
def formatC(
    x: VectorLike,
    width: int = 0,
    digits: int | None = None,
    format: str | None = None,
    flag: str = "",
    mode: str | None = None,
    big_mark: str = "",
    big_interval: int = 3,
    *,
    decimal_mark: str = ".",
    drop0trailing: bool = False,
) -> Value:
    """Each element in one of C's formats: "d", "f", "e", "g", "s", or "fg" for fixed notation
    with ``digits`` significant digits. ``flag`` holds "0", "-", "+", " " or "#"."""
    values = as_array(factor_codes(x) if is_factor(x) else x)
    kind = mode or typeof(values)
    default = {"character": "s", "double": "g"}.get(kind, "d")
    code = match_arg(
        format or default, ("d", "f", "e", "E", "g", "G", "fg", "s", "x", "X", "o"), "format"
    )
    refuse(width=width < 0 and (code == "fg" or "0" in flag), digits=code == "fg" and digits == 0)
    if not set(flag) <= set("0+- #"):
        raise RError("'flag' should contain only characters [0+ -#]")
    width = int(width or (0 if digits is None else digits + 1))
    digits = 4 if digits is None and code in "feEgGfg" else digits
    precision = None if digits is None or digits < 0 or code == "d" else str(int(digits))
    conversion = _Conversion(0, flag + "-" * (width < 0), str(abs(width) or ""), precision, code)
    if kind == "logical" and format is None:
        raise RError("unsupported type: give logicals a format")
    if typeof(values) == "character" or code == "s":
        side = "left" if "-" in conversion.flags else "right"
        return shaped_like(values, [justified([t], abs(width), side)[0] for t in texts_of(values)])
    numbers = coerce(as_vector(values), "integer") if code == "d" else as_vector(values)
    items = numbers.tolist()
    if code == "fg":
        texts = [
            _fixed_significant(v, int(precision or 6), flag) if math.isfinite(v) else ""
            for v in items
        ]
        is_filled = "0" in flag and "-" not in conversion.flags
        texts = [
            t if t == "0" else t.zfill(width) if is_filled else conversion.padded(t) for t in texts
        ]
    else:
        texts = conversion.texts(numbers)
    if not all(map(math.isfinite, items)):
        words = {i: non_finite_text(v) for i, v in enumerate(items) if not math.isfinite(v)}
        widest = max(abs(width), *map(len, words.values()))
        common = dataclasses.replace(conversion, width=str(widest))
        texts = [common.padded(words[i]) if i in words else text for i, text in enumerate(texts)]
    if big_mark or drop0trailing or decimal_mark != ".":
        texts = marked(texts, big_mark, int(big_interval), decimal_mark, drop0trailing)
    return shaped_like(values, texts)
