"""The many ways in which R lets x and y be given (``?xy.coords``)."""

from typing import Any, NamedTuple

import numpy as np

from rtwin.core.arrays import Doubles, dimnames_of
from rtwin.core.conditions import RError, warn
from rtwin.core.lists import is_list
from rtwin.core.missing import NA
from rtwin.core.results import RResult
from rtwin.core.time_series import Period, is_series
from rtwin.core.vectors import (
    VectorLike,
    as_array,
    as_doubles,
    coerce,
    is_factor,
    is_frame,
)
from rtwin.graphics.colours import factor_codes


class Coordinates(NamedTuple):
    x: Doubles
    y: Doubles
    xlab: str
    ylab: str


def positions(value: VectorLike) -> Doubles:
    """A fresh vector of places on an axis. A factor gives its codes and a date its days."""
    if type(value) is np.ndarray and value.dtype.kind == "f":
        return value.astype(np.float64, order="F").ravel("F")
    if type(value) is float or type(value) is int:
        return np.array((value,), np.float64)
    if is_factor(value):
        return factor_codes(value)
    return np.array(as_doubles(coerce(as_array(value), "double")))


def name_of(value: object, default: str = "") -> str:
    """What to call a vector on an axis: a Series knows its name."""
    name = getattr(value, "name", None)
    return name if isinstance(name, str) else default


def is_formula(value: object) -> bool:
    return type(value) is str and "~" in value


def _from_one(x: Any, name: str) -> tuple[Any, Any, str, str]:
    if isinstance(x, RResult):
        x = x.r_fields()
    if is_frame(x):
        if x.shape[1] > 1:
            return x.iloc[:, 0], x.iloc[:, 1], str(x.columns[0]), str(x.columns[1])
        x = x.iloc[:, 0]
    if isinstance(x, dict) or (isinstance(x, list) and x and is_list(x)):
        if not isinstance(x, dict) or "x" not in x or "y" not in x:
            raise RError("'x' is a list, but does not have components 'x' and 'y'")
        return x["x"], x["y"], f"{name}$x", f"{name}$y"
    values = x if is_factor(x) else as_array(x)
    if values.ndim == 2 and values.shape[1] > 1:
        columns = dimnames_of(values)[1]
        labels = (f"{name}[,1]", f"{name}[,2]") if columns is None else columns
        return values[:, 0], values[:, 1], labels[0], labels[1]
    if is_series(values):
        return Period.of(values).times(), values, "Time", name
    if values.dtype.kind == "c":
        return values.real, values.imag, f"Re({name})", f"Im({name})"
    return np.arange(1.0, values.size + 1), values, "Index", name_of(x, name)


def xy_coordinates(
    x: VectorLike, y: VectorLike, *, log: str = "", name: str = "x", recycle: bool = False
) -> Coordinates:
    """Two vectors; or one, against its index; or a matrix, data frame or list that holds both."""
    if is_formula(x):
        raise RError("a formula is not implemented here: give x and y")
    if y is None:
        x, y, xlab, ylab = _from_one(x, name)
    else:
        xlab, ylab = name_of(x, "x"), name_of(y, "y")
    across, up = positions(x), positions(y)
    if len(across) != len(up):
        if not recycle:
            raise RError(f"'x' and 'y' lengths differ: {len(across)} and {len(up)}")
        across, up = same_length(across, up)
    for axis, values in (("x", across), ("y", up)) if log else ():
        if axis in log and (count := int(np.count_nonzero(values <= 0))):
            warn(f"{count} {axis} value{'s' * (count > 1)} <= 0 omitted from logarithmic plot")
            values[values <= 0] = NA
    return Coordinates(across, up, xlab, ylab)


def same_length(*vectors: VectorLike) -> Doubles:
    """Coordinates recycled to the longest, as the rows of a matrix."""
    if all(type(vector) in (float, int) for vector in vectors):
        return np.array(vectors, np.float64)[:, np.newaxis]
    rows = [(v,) if type(v) in (float, int) else positions(v) for v in vectors]
    lengths = list(map(len, rows))
    count = max(lengths)
    if count and not min(lengths):
        raise RError("cannot mix zero-length and non-zero-length coordinates")
    matrix = np.empty((len(rows), count))
    for i, row in enumerate(rows):
        matrix[i] = row if len(row) in (1, count) else np.resize(row, count)
    return matrix
