"""Joining values as text: ``paste``, ``cat`` and their kin."""

import itertools
import os
import sys
from pathlib import Path
from typing import Any, TextIO, TypeAlias

import numpy as np

from rtwin.base.deparsing import item_strings
from rtwin.base.elements import (
    factor_codes,
    is_function,
    is_listlike,
    one_string,
    parts,
    strings_of,
)
from rtwin.core.arrays import OBJECT, are_strings, string_array
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.number_text import double_as_string, format_double, format_each
from rtwin.core.options import OPTIONS
from rtwin.core.vectors import Value, VectorLike, as_vector, coerce, is_factor, result, typeof

Destination: TypeAlias = str | os.PathLike[str] | TextIO | None


def texts_of(value: Any) -> list[str]:
    """The elements of any value as ``paste`` writes them, with "NA" for NA."""
    if type(value) is str:
        return [value]
    if type(value) is float or type(value) is int:
        return [double_as_string(float(value))]
    if type(value) is np.int64:
        return [str(value)]
    if type(value) is range:
        return list(map(str, value))
    if type(value) is np.ndarray and value.dtype is OBJECT and value.ndim == 1:
        texts: list[Any] = value.tolist()
        if are_strings(texts):
            return texts
    texts = item_strings(value) if is_listlike(value) else strings_of(value)
    return texts if are_strings(texts) else [text if text == text else "NA" for text in texts]


@public("text")
def paste(
    *values: Any, sep: str = " ", collapse: str | None = None, recycle0: bool = False, **named: Any
) -> Value:
    """Join the values element by element with ``sep``, recycling the shorter ones.

    ``collapse`` then joins the results into one string. Numbers get 15 significant digits.
    """
    sep = one_string(sep, "sep")
    columns = [texts_of(value) for value in ((*values, *named.values()) if named else values)]
    size = max(map(len, columns), default=0)
    if size == 0 or (recycle0 and not all(columns)):
        joined = []
    elif size == 1:
        return sep.join([column[0] if column else "" for column in columns])
    elif len(columns) == 1:
        joined = columns[0]
    else:
        cycles = [c if len(c) == size else itertools.cycle(c or ("",)) for c in columns]
        joined = list(map(sep.join, zip(*cycles, strict=False)))
    if collapse is None:
        return result(string_array(joined))
    return one_string(collapse, "collapse").join(joined)


@public("text")
def paste0(
    *values: Any, collapse: str | None = None, recycle0: bool = False, **named: Any
) -> Value:
    """`paste` with nothing between the values."""
    return paste(*values, *named.values(), sep="", collapse=collapse, recycle0=recycle0)


@public("text")
def toString(x: Any, width: int | None = None, collapse: str = ", ") -> str:
    """The elements in one string, cut to ``width`` characters with "...."."""
    text = collapse.join(texts_of(x))
    if width is None or width == 0 or len(text) <= width:
        return text
    return text[: max(6, int(width)) - 4] + "...."


@public("text")
def file_path(*values: Any, fsep: str = "/") -> Value:
    """The parts of paths, joined by slashes."""
    return paste(*values, sep=fsep, recycle0=True)


def _words(value: Any, argument: int) -> list[str]:
    """The elements of one argument of `cat`."""
    if type(value) is str:
        return [value]
    if type(value) is float or type(value) is int:
        return [format_double(float(value))]
    if is_function(value):
        raise RError(f"argument {argument} (type 'closure') cannot be handled by 'cat'")
    if is_listlike(value):
        words = [[] if is_listlike(item) else _words(item, argument) for item in parts(value)[0]]
        if any(len(word) != 1 for word in words):
            raise RError(f"argument {argument} (type 'list') cannot be handled by 'cat'")
        return [word[0] for word in words]
    vector = as_vector(factor_codes(value) if is_factor(value) else value)
    if typeof(vector) == "double":
        return format_each(np.asarray(coerce(vector, "double")), OPTIONS["digits"], format_double)
    return texts_of(vector)


def _with_gaps(values: tuple[Any, ...]) -> list[str | None]:
    """The words to write, and None for an empty vector, which still takes a separator."""
    words: list[str | None] = []
    for argument, value in enumerate(values, 1):
        if value is not None:
            words += _words(value, argument) or (None,)
        elif argument == 1:
            words.append(None)
    return words


def _filled(words: list[str], separators: list[str], width: float, labels: list[str]) -> str:
    gaps, prefixes = itertools.cycle(separators), itertools.cycle([f"{x} " for x in labels] or [""])
    lines = [next(prefixes)] if words else [""]
    for position, word in enumerate(words):
        gap = next(gaps) if position else separators[0]
        lines[-1] += gap if position else ""
        if len(lines[-1]) + len(word) + len(gap) > width and position:
            lines.append(next(prefixes))
        lines[-1] += word
    return "\n".join(lines) + "\n"


def write_text(text: str, file: Destination, *, append: bool = False) -> None:
    """Write to the console for None or "", and otherwise to an open file or a path."""
    if file is None or file == "":
        sys.stdout.write(text)
    elif not isinstance(file, str | os.PathLike):
        file.write(text)
    elif append:
        with Path(file).expanduser().open("a", encoding="utf-8") as stream:
            stream.write(text)
    else:
        from rtwin.core.files import replacing

        with replacing(Path(file).expanduser()) as draft:
            draft.write_text(text, encoding="utf-8")


@public("text")
def cat(
    *values: Any,
    file: Destination = "",
    sep: VectorLike = " ",
    fill: bool | float = False,
    labels: VectorLike = None,
    append: bool = False,
    **named: Any,
) -> None:
    """Write the values with ``sep`` between them: numbers to 7 digits, strings without quotes.

    It ends the line only when ``sep`` holds a newline or ``fill`` sets a line width.
    """
    if type(sep) is not str and typeof(as_vector(sep)) != "character":
        raise RError("invalid 'sep' specification")
    separators = texts_of(sep) or [""]
    words = _with_gaps((*values, *named.values()))
    if fill is not False and fill <= 0:
        warn("non-positive 'fill' argument will be ignored")
    elif fill:
        width = OPTIONS["width"] if fill is True else fill
        text = _filled([w for w in words if w is not None], separators, width, texts_of(labels))
        return write_text(text, file, append=append)
    if len(separators) == 1:
        text = separators[0].join([word or "" for word in words])
    else:
        gaps = itertools.chain([""], itertools.cycle(separators))
        text = "".join([gap + (word or "") for word, gap in zip(words, gaps, strict=False)])
    ending = "\n" if "\n" in "".join(separators) else ""
    return write_text(text + ending, file, append=append)


@public("text")
def writeLines(text: VectorLike, con: Destination = None, sep: str = "\n") -> None:
    """Write each string on a line of its own, to the console or to the file ``con``."""
    if typeof(as_vector(text)) != "character" or is_factor(text):
        raise RError("can only write character objects")
    write_text(sep.join([*texts_of(text), ""]), con)
