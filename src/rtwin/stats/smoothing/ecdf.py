"""The empirical distribution function."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.options import OPTIONS
from rtwin.core.results import console_lines
from rtwin.core.vectors import Value, VectorLike, result
from rtwin.stats.quantiles import sorted_numbers
from rtwin.stats.smoothing.approx import Interpolant


class Ecdf(Interpolant):
    """Call it for the share of the sample up to a value. It steps up to ``y`` at each ``x``."""

    r_class = ("ecdf", "stepfun", "function")

    def __init__(self, ordered: Doubles, data_name: str) -> None:
        last_of_each = np.flatnonzero(np.append(ordered[1:] != ordered[:-1], True))
        super().__init__(ordered[last_of_each], (last_of_each + 1) / ordered.size, 0.0, 1.0, 0)
        self.call = f"ecdf({data_name})"

    def __repr__(self) -> str:
        return "\n".join(console_lines(self))


@console_lines.register
def _ecdf_lines(value: Ecdf, digits: int | None = None, **_: Any) -> list[str]:
    digits = OPTIONS["digits"] - 2 if digits is None else digits
    count = value.x.size
    shown = value.x.tolist() if count <= 5 else value.x[[0, 1, 2, -2, -1]].tolist()
    cells = [format(x + 0.0, f"{digits + 1}.{digits}g").replace("inf", "Inf") for x in shown]
    if count > 5:
        cells.insert(3, " ...")
    return ["Empirical CDF ", f"Call: {value.call}", f" x[1:{count}] = {', '.join(cells)}"]


@public("close")
def ecdf(x: VectorLike, *, data_name: str = "x") -> Ecdf:
    """The function that gives the share of ``x`` up to any value. Missing values are ignored."""
    ordered, _ = sorted_numbers(x)
    if not ordered.size:
        raise RError("'x' must have 1 or more non-missing values")
    return Ecdf(ordered, data_name)


@public("bits")
def knots(Fn: Ecdf) -> Value:
    """The places where an `ecdf` steps up."""
    if not isinstance(Fn, Ecdf):
        raise RError("'Fn' must be a result of ecdf")
    return result(Fn.x.copy())
