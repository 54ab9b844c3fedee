"""The layout of a flat table."""

import itertools
import math
from typing import Any

from rtwin.core.lists import list_parts
from rtwin.core.vectors import as_vector
from rtwin.printing.vectors import format_elements, pad_all, widest


def _labels(variables: Any) -> tuple[list[str], list[list[str]]]:
    """Each factor's title, and its level wherever a run of rows or columns starts."""
    items, titles = list_parts(variables)
    levels = [[name if name == name else "NA" for name in as_vector(item)] for item in items]
    sizes = list(map(len, levels))
    runs = [
        [text for name in names for text in [name, *[""] * (math.prod(sizes[k + 1 :]) - 1)]]
        * math.prod(sizes[:k])
        for k, names in enumerate(levels)
    ]
    return titles or [""] * len(items), runs


def flat_table_lines(values: Any, digits: int | None = None, zero_print: str = "0") -> list[str]:
    """Row labels, then the titles of the column factors, then the cells under their labels."""
    row_titles, row_labels = _labels(values.attributes["row.vars"])
    column_titles, column_labels = _labels(values.attributes["col.vars"])
    count, flat = len(values), as_vector(values)
    cells = format_elements(flat, digits)
    if zero_print != "0":
        cells = [zero_print if n == 0 else text for n, text in zip(flat, cells, strict=True)]
    above = [""] * len(column_titles)
    left = [[*above, title, *labels] for title, labels in zip(row_titles, row_labels, strict=True)]
    left.append(column_titles + [""] * (count + 1))
    right = [
        [*heads, "", *cells[j * count : (j + 1) * count]]
        for j, heads in enumerate(zip(*column_labels, strict=True))
    ]
    columns = itertools.chain(
        (pad_all(column, widest(column), right=False) for column in left),
        (pad_all(column, widest(column), right=True) for column in right),
    )
    return [" ".join(row) for row in zip(*columns, strict=True)]
