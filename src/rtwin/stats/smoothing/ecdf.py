"""The empirical distribution function."""

import dataclasses
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles, names_of
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import VectorLike
from rtwin.stats.quantiles import sorted_numbers
from rtwin.stats.smoothing.steps import StepFunction
from rtwin.stats.summary import numeric_summary, summary


class Ecdf(StepFunction):
    """Call it for the share of the sample up to a value. It steps up to ``y`` at each ``x``."""

    r_class = ("ecdf", "stepfun", "function")

    def __init__(self, ordered: Doubles, data_name: str) -> None:
        last_of_each = np.flatnonzero(np.append(ordered[1:] != ordered[:-1], True))
        super().__init__(ordered[last_of_each], (last_of_each + 1) / ordered.size, 0.0, 1.0, 0)
        self.call = f"ecdf({data_name})"
        self.sample = ordered

    def console_lines(self, digits: int | None) -> list[str]:
        return ["Empirical CDF ", f"Call: {self.call}", self.knot_line(digits)]


@dataclasses.dataclass(repr=False, eq=False)
class EcdfSummary(RResult):
    """The summary of the places where an `ecdf` steps up."""

    r_class = ("summary.ecdf",)

    count: int
    statistics: Array

    def r_fields(self) -> dict[str, Any]:
        return dict(zip(names_of(self.statistics), self.statistics.tolist(), strict=True))  # type: ignore[arg-type]

    def console_lines(self, **arguments: Any) -> list[str]:
        title = f"Empirical CDF:\t  {self.count} unique values with summary"
        return [title, *console_lines(self.statistics, **arguments)]


@summary.register
def _summarise(object: Ecdf, **arguments: Any) -> EcdfSummary:
    return EcdfSummary(object.x.size, numeric_summary(object.x, **arguments))


@public("close")
def ecdf(x: VectorLike, *, data_name: str = "x") -> Ecdf:
    """The function that gives the share of ``x`` up to any value. Missing values are ignored."""
    ordered, _ = sorted_numbers(x)
    if not ordered.size:
        raise RError("'x' must have 1 or more non-missing values")
    return Ecdf(ordered, data_name)
