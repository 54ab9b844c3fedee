"""R's text for a data frame."""

from typing import Any

import numpy as np
import pandas as pd

from rtwin.core.arrays import Array, labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.missing import NA
from rtwin.core.pandas_values import (
    column_names,
    column_value,
    index_labels,
    is_tibble,
    stored_columns,
)
from rtwin.core.vectors import as_array, as_vector, coerce
from rtwin.printing.matrices import matrix_lines
from rtwin.printing.vectors import Style, format_elements, omitted_line, vector_lines


def date_texts(dates: Array) -> list[Any]:
    """Dates, or moments to the second, as R writes them; NA stays NA."""
    unit: Any = "D" if dates.dtype == "M8[D]" else "s"
    texts = np.datetime_as_string(np.asarray(dates), unit).tolist()
    return [NA if text == "NaT" else text.replace("T", " ") for text in texts]


def column_texts(column: Any, digits: int | None = None) -> list[Any]:
    """A column's cells: numbers in one format and width, and strings as they are, NA included."""
    values = as_array(column)
    if values.dtype.kind == "M":
        return date_texts(values)
    return values.tolist() if values.dtype.kind == "O" else format_elements(values, digits)


def frame_lines(frame: pd.DataFrame, **arguments: Any) -> list[str]:
    """The lines that R prints for a data frame or a tibble."""
    if is_tibble(frame):
        from rtwin.printing.tibbles import tibble_lines

        return tibble_lines(frame, **arguments)
    if frame.attrs.get("r_class") == "draws_df" and ".draw" in frame:
        from rtwin.printing.posterior import draws_lines

        return draws_lines(frame, **arguments)
    return _data_frame_lines(frame, **arguments)


def _data_frame_lines(
    frame: pd.DataFrame,
    digits: int | None = None,
    quote: bool = False,
    right: bool = True,
    row_names: Any = True,
    max: int | None = None,
    na_print: str | None = None,
    print_gap: int = 1,
    width: int | None = None,
    **others: Any,
) -> list[str]:
    if others:
        raise RError(f"print has no argument '{min(others)}' for a data frame")
    length, names = len(frame), column_names(frame)
    if not names:
        return [f"data frame with 0 columns and {length} row{'s' * (length != 1)}"]
    if not length:
        header = vector_lines(string_array(names), None, Style(quote=False))
        return [*header, "<0 rows> (or 0-length row.names)"]
    style = Style(None, quote, na_print, print_gap, right, max, width)
    shown = min(length, style.most_entries // len(names))
    if isinstance(row_names, bool | np.bool_):
        labels = index_labels(frame.index[:shown]) if row_names else string_array([""] * shown)
    else:
        labels = coerce(as_array(row_names), "character")[:shown]
    cells = np.empty((shown, len(names)), object)
    for place, stored in enumerate(stored_columns(frame)):
        cells[:, place] = column_texts(column_value(stored[:shown]), digits)
    for group in frame.attrs.get("r_matrices", ()):
        if places := [place for place, name in enumerate(names) if name in group]:
            joint = column_texts(as_vector(frame.iloc[:shown, places]), digits)
            cells[:, places] = string_array(joint).reshape((shown, len(places)), order="F")
    lines = matrix_lines(labelled(cells, (labels, names)), style)
    return lines if shown == length else [*lines, omitted_line(f"{length - shown} rows")]
