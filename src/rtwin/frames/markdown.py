"""Tables in Markdown, laid out as knitr's ``kable`` lays them out."""

from typing import Any

import numpy as np

from rtwin.base.elements import refuse, strings_of
from rtwin.base.formatting import format as r_format
from rtwin.base.kinds import is_numeric
from rtwin.base.rounding import round as r_round
from rtwin.core.arrays import dimnames_of, labelled, storage_of, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.options import OPTIONS
from rtwin.core.vectors import VectorLike, as_array, as_doubles, is_factor, is_frame, recycled
from rtwin.printing.vectors import display_width, widest

_RULE_ENDS = {"l": ":-", "r": "-:", "c": "::"}


def _columns(x: Any) -> tuple[list[Any], list[str] | None, list[str] | None]:
    """The columns, their names and the names of the rows."""
    if getattr(x, "r_class", None) == "table" and x.ndim != 2:
        from rtwin.frames.building import as_data_frame

        x = as_data_frame(x)
    if is_frame(x):
        from rtwin.core.pandas_values import column_names, frame_columns, row_names

        return frame_columns(x), column_names(x), row_names(x).tolist()
    values = as_array(x)
    if values.ndim > 2:
        raise RError("kable needs a data frame, a matrix or a vector")
    rows, *others = [None if axis is None else strings_of(axis) for axis in dimnames_of(values)]
    cells = np.asarray(values).reshape(len(values), -1)
    columns = [labelled(column, storage=storage_of(values)) for column in cells.T]
    return columns, others[0] if others else ["x"], rows


def _texts(column: Any, digits: float, format_args: dict[str, Any]) -> list[str]:
    if is_numeric(column):
        column = r_format(r_round(column, digits), trim=True, **format_args)
    elif is_factor(column):
        column = as_array(column)
    texts = [text if isinstance(text, str) else "NA" for text in strings_of(column)]
    return [text.strip().replace("|", "&#124;") for text in texts]


def _column_lines(header: str, cells: list[str], side: str) -> list[str]:
    width = max(3, widest([header, *cells]) + (2 if side == "c" else 1))
    lines = []
    for text in (header, *cells):
        room = width - display_width(text)
        before = {"l": 0, "r": room, "c": room // 2}[side]
        lines.append(" " * before + text + " " * (room - before))
    lines.insert(1, ("-" * (width - 2)).join(_RULE_ENDS[side]))
    return lines


@public("text")
def kable(
    x: Any,
    format: str = "pipe",
    digits: VectorLike = None,
    row_names: Any = None,
    col_names: VectorLike = None,
    align: VectorLike = None,
    caption: str | None = None,
    label: str | None = None,
    format_args: dict[str, Any] | None = None,
    escape: bool = True,
    *,
    booktabs: bool = False,
) -> Any:
    """A data frame or matrix as a Markdown table, which Jupyter renders.

    ``digits`` and ``align`` ("l", "c" or "r") may differ by column. As in knitr, ``label``,
    ``escape`` and ``booktabs`` matter only to other formats.
    """
    refuse(format=format not in ("pipe", "markdown"))
    columns, headers, rows = _columns(x)
    places = recycled(as_doubles(OPTIONS["digits"] if digits is None else digits), len(columns))
    options = {name.replace(".", "_"): value for name, value in dict(format_args or {}).items()}
    texts = [_texts(c, d, options) for c, d in zip(columns, places.tolist(), strict=True)]
    sides = [("l", "r")[is_numeric(column)] for column in columns]
    if align is not None:
        sides = recycled(string_array("".join(strings_of(align))), len(columns)).tolist()
    if not set(sides) <= _RULE_ENDS.keys():
        raise RError("'align' must be a character vector of possible values 'l', 'r', and 'c'")
    if col_names is not None and as_array(col_names).dtype == object:
        headers = strings_of(col_names)
    headers = headers or [""] * len(columns)
    if row_names is None or row_names != row_names:
        row_names = rows != [str(i + 1) for i in range(len(rows or ()))]
    if row_names and rows:
        texts, sides = [_texts(rows, 0, {}), *texts], ["l", *sides]
        headers = headers if len(headers) == len(texts) else ["", *headers]
    if len(headers) != len(texts):
        raise RError(f"'col.names' has {len(headers)} names for {len(texts)} columns")
    headers = [header.replace("|", "&#124;") for header in headers]
    table = zip(*map(_column_lines, headers, texts, sides), strict=True)
    lines = [*([f"Table: {caption}", ""] if caption else []), *(f"|{'|'.join(r)}|" for r in table)]
    return labelled(string_array(lines), r_class="knitr_kable", attributes={"format": "pipe"})
