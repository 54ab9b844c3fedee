"""Delimited files as data frames, with R's column names, types and NA."""

import itertools
from collections.abc import Sequence
from typing import Any

import pandas as pd

from rtwin.core.arrays import names_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.pandas_values import as_column
from rtwin.core.vectors import TYPE_ORDER, RType, VectorLike, as_vector, coerce, recycled
from rtwin.frames import misreads
from rtwin.frames.building import Piece, frame_of, stored_vector, with_row_names
from rtwin.frames.coding import as_labels
from rtwin.frames.conversion import as_text, as_type, converted
from rtwin.frames.fields import FIELD, split_rows
from rtwin.frames.names import syntactic_names
from rtwin.frames.text_files import File, source_text

# R finds the number of columns in this many lines.
_HEAD = 5
_TYPES: dict[str, RType] = {"numeric": "double", **{kind: kind for kind in TYPE_ORDER}}


@public("bits")
def read_table(
    file: File | None = None,
    header: bool | None = None,
    sep: str = "",
    quote: str | None = "\"'",
    dec: str = ".",
    *,
    row_names: VectorLike = ...,
    col_names: VectorLike = None,
    as_is: bool | None = None,
    na_strings: VectorLike = "NA",
    colClasses: VectorLike = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool | None = None,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
    stringsAsFactors: bool = False,
    fileEncoding: str = "",
    encoding: str = "unknown",
    text: VectorLike = None,
) -> pd.DataFrame:
    """Read a file, address or ``text`` whose columns are separated by blanks, or by ``sep``.

    Columns get R's names (``Body Mass`` is ``Body.Mass``) and R's types. A file that R would
    silently misread, such as one with another separator, a title above the header or a stray
    quotation mark, raises an `RError` that names the argument to pass.
    """
    for argument, value in (("sep", sep), ("dec", dec), ("comment_char", comment_char)):
        if not isinstance(value, str) or len(value) > 1:
            raise RError(f"invalid '{argument}' value: it must be one character, not {value!r}")
    skip = max(int(skip), 0)
    content = source_text(file, text, fileEncoding or encoding, skip)
    lines = split_rows(
        content, sep, quote or "", comment_char, strip=strip_white, first_line=skip + 1
    )
    rows = list(filter(None, lines)) if blank_lines_skip else lines
    given = None if col_names is None else as_labels(col_names)
    if not rows and given is None:
        raise RError("no lines available in input")
    counts = [row.count(FIELD) + 1 for row in rows[:_HEAD]]
    width = max(*counts, len(given or ()), 1) if counts else len(given or ())
    has_row_names = bool(rows) and header is not False and counts[0] == width - 1 and not given
    header = has_row_names if header is None else bool(header and rows)
    if rows:
        misreads.check_separator(rows, sep)
    if header and sep:
        _check_title(lines, rows, skip, may_be_row_names=row_names is not ...)
    names = _column_names(rows[0] if header else None, given, width - has_row_names, sep)
    names = ["row.names"] * has_row_names + (syntactic_names(names) if check_names else names)
    body = rows[header:] if nrows <= 0 else rows[header : header + int(nrows)]
    fields = _columns(body, width, fill=not blank_lines_skip if fill is None else fill)
    if has_row_names and row_names is ... and sep:
        misreads.check_row_names(body, width, sep)
    misreads.notice_empty_rows(body, width)
    misreads.notice_trailing_separator(rows)
    classes = _column_classes(colClasses, names)
    if has_row_names and not isinstance(classes[0], str):
        classes[0] = "character"
    as_factors = stringsAsFactors if as_is is None else not as_is
    piece = _piece(names, fields, classes, as_labels(na_strings), dec, as_factors, header)
    if row_names is not ...:
        piece = with_row_names(piece, row_names)
    elif has_row_names:
        piece = with_row_names(piece, 1)
    return frame_of(piece)


def _check_title(lines: list[str], rows: list[str], skip: int, *, may_be_row_names: bool) -> None:
    if count := misreads.title_rows(rows, may_be_row_names=may_be_row_names):
        above = lines.index(rows[count]) + skip
        title = rows[0].replace(FIELD, " ").strip()[:60]
        raise RError(
            f"the header seems to be on line {above + 1}, below {title!r}, which R would take "
            f"for the column names: pass skip={above}"
        )


def _column_names(header: str | None, given: list[str] | None, width: int, sep: str) -> list[str]:
    found = None if header is None else header.split(FIELD)
    if found and sep:
        found = [name.strip(" \t") for name in found]
    if given and found and len(given) != len(found):
        warn("header and 'col.names' are of different lengths")
    names = given or found or [f"V{number + 1}" for number in range(width)]
    if len(names) < width:
        raise RError(
            f"more columns than column names: {width} columns and {len(names)} names, which start "
            f"with {names[0]!r}; check sep=, and pass skip= if a title stands above the header"
        )
    return names


def _columns(rows: list[str], width: int, *, fill: bool) -> list[list[str]]:
    if set(map(str.count, rows, itertools.repeat(FIELD))) - {width - 1}:
        rows = [_fitted(row, number, width, fill) for number, row in enumerate(rows, 1)]
    flat = FIELD.join(rows).split(FIELD) if rows else []
    return [flat[column::width] for column in range(width)]


def _fitted(row: str, number: int, width: int, fill: bool) -> str:
    excess = row.count(FIELD) + 1 - width
    if excess < 0 and not fill:
        raise RError(
            f"line {number} did not have {width} elements: check sep= and skip=, "
            "or pass fill=True to complete short rows"
        )
    if excess > 0 and not row.endswith(FIELD * excess):
        raise RError(
            f"row {number} has {width + excess} fields and the first rows {width}, so R would "
            f"wrap it onto a new row: quote a field that holds the separator, or pass "
            f"col_names with {width + excess} names"
        )
    return row[:-excess] if excess > 0 else row + FIELD * -excess


def _column_classes(classes: VectorLike, names: list[str]) -> list[Any]:
    if classes is None:
        return [None] * len(names)
    given = coerce(as_vector(classes), "character")
    keys = names_of(given)
    if keys is None:
        return list(recycled(given, len(names)))
    by_name = dict(zip(keys, given, strict=True))
    if by_name.keys() - set(names):
        warn("not all columns named in 'colClasses' exist")
    return [by_name.get(name) for name in names]


def _piece(
    names: list[str],
    fields: list[list[str]],
    classes: list[Any],
    na_strings: Sequence[str],
    dec: str,
    as_factors: bool,
    has_header: bool,
) -> Piece:
    kept, columns = [], []
    for name, texts, r_class in zip(names, fields, classes, strict=True):
        if r_class == "NULL":
            continue
        kept.append(name)
        if isinstance(r_class, str):
            columns.append(_column_of_class(name, texts, r_class, na_strings, dec))
            continue
        values = converted(texts, na_strings, dec)
        if values.dtype.kind == "O":
            misreads.notice_text_column(name, values, dec, has_header=has_header)
        columns.append(stored_vector(values, as_factors) if as_factors else as_column(values))
    return Piece(kept, columns, len(fields[0]))


def _column_of_class(
    name: str, fields: list[str], r_class: str, na_strings: Sequence[str], dec: str
) -> Any:
    if r_class in ("character", "factor"):
        return stored_vector(as_text(fields, na_strings), r_class == "factor")
    if r_class == "Date":
        from rtwin.frames.dates import as_Date

        return stored_vector(as_Date(as_text(fields, na_strings)))
    if r_class not in _TYPES:
        raise RError(f"colClasses: the class '{r_class}' is not implemented")
    try:
        return as_column(as_type(fields, _TYPES[r_class], na_strings, dec))
    except RError as error:
        raise RError(f"column '{name}': {error}") from None


@public("bits")
def read_csv(
    file: File | None = None,
    header: bool = True,
    sep: str = ",",
    quote: str | None = '"',
    dec: str = ".",
    fill: bool = True,
    comment_char: str = "",
    **arguments: Any,
) -> pd.DataFrame:
    """Read a comma-separated file as R's ``read.csv`` does. It takes `read_table`'s arguments."""
    return read_table(
        file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **arguments
    )


@public("bits")
def read_csv2(
    file: File | None = None, header: bool = True, sep: str = ";", quote: str | None = '"',
    dec: str = ",", **arguments: Any,
) -> pd.DataFrame:  # fmt: skip
    """`read_csv` for a file with semicolons and decimal commas."""
    return read_csv(file, header, sep, quote, dec, **arguments)


@public("bits")
def read_delim(
    file: File | None = None, header: bool = True, sep: str = "\t", *others: Any, **arguments: Any
) -> pd.DataFrame:
    """`read_csv` for a file with tabs."""
    return read_csv(file, header, sep, *others, **arguments)


@public("bits")
def read_delim2(
    file: File | None = None, header: bool = True, sep: str = "\t", *others: Any, **arguments: Any
) -> pd.DataFrame:
    """`read_csv` for a file with tabs and decimal commas."""
    return read_csv2(file, header, sep, *others, **arguments)
