"""Where each row of a matrix is largest."""

from typing import Any

import numpy as np

from rtwin.base.matrices import two_dimensional
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import match_arg
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_doubles, result, with_na
from rtwin.distributions.uniform import runif

# ?max.col: for "random", entries this close to the largest of a row are tied.
_TOLERANCE = 1e-5


def _random_largest(row: list[float], tolerance: float) -> int:
    """Reservoir sampling, which draws at each tie with the largest entry so far."""
    largest, chosen, ties = row[0], 0, 1
    for column, entry in enumerate(row[1:], 1):
        if entry > largest + tolerance:
            largest, chosen, ties = entry, column, 1
        elif entry >= largest - tolerance:
            ties += 1
            chosen = column if ties * runif(1) < 1 else chosen
    return chosen


def _random_columns(rows: Doubles) -> Value:
    tolerances = _TOLERANCE * np.abs(rows).max(axis=1, initial=0, where=np.isfinite(rows))
    with np.errstate(invalid="ignore"):
        gaps = np.abs(rows[:, 1:] - np.maximum.accumulate(rows, axis=1)[:, :-1])
        may_tie = ~(gaps > 2 * tolerances[:, np.newaxis]).all(axis=1)
    columns = rows.argmax(axis=1)
    for i in np.flatnonzero(may_tie & ~np.isnan(rows).any(axis=1)):
        columns[i] = _random_largest(rows[i].tolist(), tolerances[i])
    return columns


@public("bits")
def max_col(m: VectorLike, ties_method: str = "random") -> Value:
    """For each row, the column of its largest entry; of tied ones a "random", "first" or "last"."""
    method = match_arg(ties_method, ("random", "first", "last"), "ties.method")
    matrix = two_dimensional(m)
    rows: Any = as_doubles(matrix).reshape(matrix.shape, order="F")
    if method == "last":
        columns = rows.shape[1] - rows[:, ::-1].argmax(axis=1)
    else:
        columns = 1 + (rows.argmax(axis=1) if method == "first" else _random_columns(rows))
    return result(with_na(columns, np.isnan(rows).any(axis=1)))
