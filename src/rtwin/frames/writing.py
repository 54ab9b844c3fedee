"""Data frames and matrices as delimited text."""

import os
from typing import Any

import numpy as np
import pandas as pd

from rtwin.base.elements import is_listlike
from rtwin.base.pasting import write_text
from rtwin.core.arrays import are_strings, dimnames_of, labelled, storage_of, string_array
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.pandas_values import (
    column_names,
    factor_levels,
    frame_columns,
    index_labels,
    text_index,
)
from rtwin.core.repeats import distinct_objects, spread
from rtwin.core.vectors import VectorLike, as_array, as_vector, coerce, is_factor, typeof
from rtwin.frames.building import as_data_frame, data_frame
from rtwin.frames.coding import as_labels
from rtwin.frames.tables import is_table
from rtwin.frames.text_files import File, write_bytes
from rtwin.printing.frames import date_texts


def _quoted(texts: list[Any], escape: str | None, na: str) -> list[str]:
    if not are_strings(texts):
        filled = _quoted([text if text == text else "" for text in texts], escape, na)
        return [cell if text == text else na for cell, text in zip(filled, texts, strict=True)]
    if escape is None:
        return texts
    if '"' in "".join(texts):
        texts = [text.replace('"', escape) for text in texts]
    return [f'"{text}"' for text in texts]


def _cell_texts(column: Any, escape: str | None, na: str, dec: str) -> list[str]:
    if is_factor(column):
        texts, which = [*factor_levels(column), NA], column.codes
    elif column.dtype.kind == "O":
        strings, which = distinct_objects(column)
        texts = strings.tolist()
    elif column.dtype.kind == "M":
        return _quoted(date_texts(column), None, na)
    else:
        texts = coerce(column, "character").tolist()
        if dec != "." and typeof(column) not in ("logical", "integer"):
            texts = [text if text is NA else text.replace(".", dec) for text in texts]
        return _quoted(texts, None, na)
    cells: list[str] = spread(string_array(_quoted(texts, escape, na)), which).tolist()
    return cells


def _labels(given: Any, own: Any, argument: str) -> Any:
    if isinstance(given, bool | np.bool_) or (isinstance(given, float) and given != given):
        return string_array(own).tolist() if given else None
    labels = as_labels(given)
    if len(labels) != len(own):
        raise RError(f"invalid '{argument}' specification: {len(labels)} names for {len(own)}")
    return labels


def _as_frame(x: Any) -> pd.DataFrame:
    if isinstance(x, pd.DataFrame):
        return x
    if is_listlike(x) or (is_table(x) and x.ndim != 2):
        return data_frame(x)
    if np.ndim(x) != 2:
        return data_frame(x=x)
    cells = as_array(x)
    frame = as_data_frame(labelled(cells, (None, dimnames_of(cells)[1]), storage=storage_of(cells)))
    if (rows := dimnames_of(cells)[0]) is not None:
        frame.index = text_index(rows)
    return frame


@public("text")
def write_table(
    x: Any,
    file: File = "",
    append: bool = False,
    quote: VectorLike = True,
    sep: str = " ",
    eol: str = "\n",
    na: str = "NA",
    dec: str = ".",
    row_names: VectorLike = True,
    col_names: VectorLike = True,
    qmethod: str = "escape",
    fileEncoding: str = "",
) -> None:
    """Write a frame or matrix as R does, with 15 digits. Without ``file`` it goes to the console.

    ``col_names=NA`` puts an empty name above the row names. A failed write leaves the old file.
    """
    x = _as_frame(x)
    mark = {"escape": '\\"', "double": '""'}[match_arg(qmethod, ("escape", "double"), "qmethod")]
    chosen = (
        range(1, x.shape[1] + 1) if quote is True else () if quote is False else as_vector(quote)
    )
    escape = None if quote is False else mark
    columns = [
        _cell_texts(column, mark if number in chosen else None, na, dec)
        for number, column in enumerate(frame_columns(x), 1)
    ]
    rows = None if row_names is False else _labels(row_names, index_labels(x.index), "row.names")
    header = _labels(col_names, column_names(x), "col.names")
    if isinstance(col_names, float) and header is not None:
        if rows is None:
            raise RError("'col.names = NA' makes no sense when 'row.names = FALSE'")
        header.insert(0, "")
    if rows is not None:
        columns.insert(0, _quoted(rows, escape, "NA"))
    lines = [] if header is None else [sep.join(_quoted(header, escape, "NA"))]
    if append and header is not None:
        warn("appending column names to file")
    _write(
        eol.join([*lines, *map(sep.join, zip(*columns, strict=True)), ""]),
        file,
        fileEncoding,
        append,
    )


def _write(text: str, file: Any, encoding: str, append: bool) -> None:
    if not isinstance(file, str | os.PathLike) or file == "":
        write_text(text, file)
        return
    try:
        content = text.encode(encoding or "utf-8")
    except (LookupError, UnicodeEncodeError) as error:
        raise RError(f"cannot write the text in the encoding '{encoding}': {error}") from None
    write_bytes(content, file, append=append)


def _write_separated(x: Any, file: File, sep: str, dec: str, arguments: dict[str, Any]) -> None:
    for name in ("append", "col_names", "sep", "dec", "qmethod"):
        if name in arguments:
            if name == "append" and arguments[name]:
                raise RError("R ignores 'append' here and overwrites the file; use write_table")
            warn(f"attempt to set '{name.replace('_', '.')}' ignored")
    header = True if arguments.get("row_names") is False else NA
    fixed = {"append": False, "col_names": header, "sep": sep, "dec": dec, "qmethod": "double"}
    arguments.update(fixed)
    write_table(x, file, **arguments)


@public("text")
def write_csv(x: Any, file: File = "", **arguments: Any) -> None:
    """Write a comma-separated file, with row names unless ``row_names=False``.

    It also takes ``quote``, ``na``, ``eol`` and ``fileEncoding``, as `write_table` does.
    """
    _write_separated(x, file, ",", ".", arguments)


@public("text")
def write_csv2(x: Any, file: File = "", **arguments: Any) -> None:
    """`write_csv` with semicolons and decimal commas."""
    _write_separated(x, file, ";", ",", arguments)
