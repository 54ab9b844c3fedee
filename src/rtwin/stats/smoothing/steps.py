"""Step functions."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.options import OPTIONS
from rtwin.core.results import console_lines
from rtwin.core.vectors import Value, VectorLike, as_doubles, result
from rtwin.stats.smoothing.approx import Interpolant


class StepFunction(Interpolant):
    """Call it for its values. It steps at each ``x``."""

    r_class: tuple[str, ...] = ("stepfun", "function")
    call: str

    def knot_line(self, digits: int | None) -> str:
        return f" x[1:{self.x.size}] = {_abridged(self.x, digits)}"

    def console_lines(self, digits: int | None) -> list[str]:
        levels = np.append(self._left, self.y)
        plateaus = f"{levels.size} plateau levels = {_abridged(levels, digits)}"
        return ["Step function", f"Call: {self.call}", self.knot_line(digits), plateaus]

    def __repr__(self) -> str:
        return "\n".join(console_lines(self))


def _abridged(values: Doubles, digits: int | None) -> str:
    digits = OPTIONS["digits"] - 2 if digits is None else digits
    shown = values.tolist() if values.size <= 5 else values[[0, 1, 2, -2, -1]].tolist()
    cells = [format(x + 0.0, f"{digits + 1}.{digits}g").replace("inf", "Inf") for x in shown]
    if values.size > 5:
        cells.insert(3, " ...")
    return ", ".join(cells)


@console_lines.register
def _step_lines(value: StepFunction, digits: int | None = None, **_: Any) -> list[str]:
    return value.console_lines(digits)


@public("close")
def stepfun(
    x: VectorLike,
    y: VectorLike,
    f: float | None = None,
    *,
    right: bool = False,
    call: str = "stepfun(x, y)",
) -> StepFunction:
    """The function with the heights ``y`` before, between and after the knots ``x``.

    It is continuous from the right, or from the left with ``right``, which closes the intervals.
    """
    knots, heights = as_doubles(x).copy(), as_doubles(y).copy()
    if not knots.size or np.isnan(knots).any() or (knots[1:] < knots[:-1]).any():
        raise RError("stepfun: 'x' must have length >= 1, and be ordered increasingly")
    if heights.size != knots.size + 1:
        raise RError("'y' must be one longer than 'x'")
    share = float(right) if f is None else f
    if not 0 <= share <= 1:
        raise RError("'f' must be from 0 to 1")
    at_knots = heights[:-1] if right else heights[1:]
    function = StepFunction(knots, at_knots, float(heights[0]), float(heights[-1]), share)
    function.call = call
    return function


@public("bits")
def knots(Fn: StepFunction) -> Value:
    """The places where a `stepfun` or an `ecdf` steps."""
    if not isinstance(Fn, StepFunction):
        raise RError("'Fn' must be a result of stepfun or ecdf")
    return result(Fn.x.copy())
