"""R's layout of matrices and arrays on the console."""

import itertools
from collections.abc import Sequence
from typing import Any

from rtwin.core.arrays import Array, RArray, dimnames_of, labelled, storage_of
from rtwin.core.vectors import typeof
from rtwin.printing.vectors import (
    Style,
    display_width,
    encode_string,
    encode_strings,
    format_elements,
    omitted_line,
    pad,
    pad_all,
    widest,
)


def grid_lines(
    columns: Sequence[Sequence[str]],
    headers: Sequence[str],
    row_labels: Sequence[str],
    style: Style | None = None,
    *,
    right: bool = True,
    corner: str = "",
    title: str | None = None,
) -> list[str]:
    """Columns of finished text under their headers, in as many blocks as the width requires.

    ``corner`` stands above the row labels, and ``title`` on a line of its own above the headers.
    """
    style = style or Style()
    gap, label_width = " " * style.print_gap, widest([corner, *row_labels])
    blocks = [[pad_all([corner, *row_labels], label_width, right=False)]]
    used = label_width
    for header, cells in zip(headers, columns, strict=True):
        texts = [header, *cells]
        width = widest(texts)
        # R keeps the last column of the console free.
        if used + len(gap) + width >= style.line_width and len(blocks[-1]) > 1:
            blocks.append([blocks[0][0]])
            used = label_width
        blocks[-1].append(pad_all(texts, width, right=right))
        used += len(gap) + width
    heading = [] if title is None else [" " * label_width + title]
    return [
        line for block in blocks for line in (*heading, *map(gap.join, zip(*block, strict=True)))
    ]


def matrix_lines(values: Array, style: Style) -> list[str]:
    """A matrix, each column in a format of its own."""
    n_rows, n_columns = values.shape
    if n_rows == n_columns == 0:
        return ["<0 x 0 matrix>"]
    shown_columns = min(n_columns, max(style.most_entries, 1))
    shown_rows = min(n_rows, max(style.most_entries // n_columns, 1)) if n_columns else n_rows
    left_out = [
        _counted(count, noun)
        for count, noun in ((n_rows - shown_rows, "row"), (n_columns - shown_columns, "column"))
        if count
    ]
    note = [omitted_line(" and ".join(left_out))] if left_out else []
    return _corner_lines(values, shown_rows, shown_columns, style) + note


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _corner_lines(values: Array, n_rows: int, n_columns: int, style: Style) -> list[str]:
    """The first rows and columns of a matrix, in the formats that its whole columns need."""
    row_names, column_names = dimnames_of(values)
    bare = labelled(values, storage=storage_of(values))
    right = style.right or typeof(values) != "character"
    columns = [
        format_elements(bare[:, j], style.digits, quote=style.quote, na=style.na_print, right=right)
        for j in range(n_columns)
    ]
    if column_names is not None:
        headers = encode_strings(column_names[:n_columns].tolist())
    else:
        headers = [f"[,{j + 1}]" for j in range(n_columns)]
        if typeof(values) == "character":
            headers = [h.ljust(widest(c[:1])) for h, c in zip(headers, columns, strict=True)]
    if row_names is None:
        width = len(str(len(values) + 1)) + 3
        labels, corner = [f"[{i + 1},]".rjust(width) for i in range(n_rows)], " " * width
    else:
        labels = encode_strings(row_names.tolist())
        labels, corner = labels[:n_rows], " " * widest(labels)
    title = None
    if isinstance(values, RArray) and values.axis_names:
        indent = " " * max(display_width(values.axis_names[0]) - len(corner), 2)
        labels = [indent + label for label in labels]
        corner = pad(values.axis_names[0], len(indent + corner), right=False)
        title = values.axis_names[1]
    cells = [column[:n_rows] for column in columns]
    return grid_lines(cells, headers, labels, style, right=right, corner=corner, title=title)


def array_lines(values: Array, style: Style) -> list[str]:
    """An array of three or more dimensions, one matrix at a time."""
    dimnames = dimnames_of(values)
    titles = values.axis_names if isinstance(values, RArray) else None
    bare = labelled(values, storage=storage_of(values))
    n_rows, n_columns, *extents = values.shape
    if 0 in extents:
        shape = " x ".join(map(str, values.shape))
        empty = grid_lines(
            [[""] * n_rows] * n_columns,
            [f"[,{j + 1}]" for j in range(n_columns)] if dimnames[1] is None else list(dimnames[1]),
            [f"[{i + 1},]" for i in range(n_rows)] if dimnames[0] is None else list(dimnames[0]),
        )
        return [f"<{shape} array of {typeof(values)}>", *empty, ""]
    lines: list[str] = []
    slices = [index[::-1] for index in itertools.product(*map(range, reversed(extents)))]
    shown = slices[: max(style.most_entries // max(n_rows * n_columns, 1), 1)]
    for index in shown:
        position = [
            _slice_label(i, dimnames[a], titles and titles[a]) for a, i in enumerate(index, 2)
        ]
        key: Any = (..., *index)
        matrix = labelled(
            bare[key],
            dimnames[:2],
            axis_names=titles and titles[:2],
            storage=storage_of(values),
        )
        body = _corner_lines(matrix, n_rows, n_columns, style)
        lines += [", , " + ", ".join(position), "", *body, ""]
    if len(shown) < len(slices):
        lines.append(omitted_line(_counted(len(slices) - len(shown), "slice")))
    return lines


def _slice_label(position: int, names: Any, title: Any) -> str:
    if names is None:
        return str(position + 1)
    name = encode_string(names[position], na="NA")
    return f"{title} = {name}" if isinstance(title, str) else name
