"""The layout of the loadings of principal components."""

import numpy as np

from rtwin.core.arrays import Array, dimnames_of, labelled, string_array
from rtwin.core.number_text import format_doubles
from rtwin.core.results import console_lines
from rtwin.printing.coefficients import rounded


def sparse_lines(values: Array, digits: int, cutoff: float) -> list[str]:
    """The loadings, with blanks for those below the cutoff."""
    numbers = np.asarray(values).ravel()
    cells = string_array(format_doubles(rounded(numbers, digits)))
    cells[np.abs(numbers) < cutoff] = " " * len(cells[0])
    table = labelled(cells.reshape(values.shape), dimnames_of(values))
    return ["", "Loadings:", *console_lines(table, quote=False)]


def loading_lines(values: Array, digits: int = 3, cutoff: float = 0.1) -> list[str]:
    """The loadings, and each column's share of their squares."""
    squares = (np.asarray(values) ** 2).sum(axis=0)
    rows = {"SS loadings": squares, "Proportion Var": squares / len(values)}
    if len(squares) > 1:
        rows["Cumulative Var"] = rows["Proportion Var"].cumsum()
    table = np.array([rounded(row, digits) for row in rows.values()])
    shares = console_lines(labelled(table, (rows, dimnames_of(values)[1])))
    return [*sparse_lines(values, digits, cutoff), "", *shares]
