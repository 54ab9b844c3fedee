"""R's class ``dist``: the lower triangle of a symmetric matrix, column by column."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Array, labelled, string_array
from rtwin.core.results import console_lines
from rtwin.printing.vectors import format_elements


def _labels(d: Any) -> Any:
    return d.attributes.get("Labels", [str(i + 1) for i in range(d.attributes["Size"])])


def square_of(d: Any, *, numbered: bool = True) -> Array:
    """The whole matrix. Rows without labels get their numbers, if ``numbered``."""
    size = int(d.attributes["Size"])
    cells, (first, second) = np.zeros((size, size)), np.triu_indices(size, 1)
    cells[first, second] = cells[second, first] = np.asarray(d)
    return labelled(cells, [_labels(d) if numbered else d.attributes.get("Labels")] * 2)


def distance_lines(
    d: Any, digits: int | None = None, diag: bool | None = None, upper: bool | None = None
) -> list[str]:
    """The triangle or triangles in one format, and blanks elsewhere."""
    if not d.size:
        return ["dist(0)"]
    diag = d.attributes["Diag"] if diag is None else diag
    upper = d.attributes["Upper"] if upper is None else upper
    square, labels = np.asarray(square_of(d)), string_array(_labels(d))
    texts = string_array(format_elements(square.ravel(), digits)).reshape(square.shape)
    if not upper:
        texts[np.triu_indices(len(texts), 1)] = ""
    if not diag:
        np.fill_diagonal(texts, "")
    shown = labelled(texts, (labels, labels))
    return console_lines(shown if diag or upper else shown[1:, :-1], quote=False, right=True)
