"""Definite integrals by QUADPACK's QAGS and QAGI (Piessens et al., 1983), through SciPy."""

import dataclasses
import math
from typing import Any

import numpy as np

from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.number_text import format_double
from rtwin.core.results import RResult
from rtwin.core.vectors import one_number
from rtwin.stats.numerics.callbacks import (
    DEFAULT_TOLERANCE,
    EPSILON,
    UserFunction,
    with_arguments,
)

# SciPy reports QUADPACK's error code only as a sentence, which begins with one of these.
_FAILURES = {
    "The maximum number of subdivisions": "maximum number of subdivisions reached",
    "The occurrence of roundoff": "roundoff error was detected",
    "Extremely bad": "extremely bad integrand behaviour",
    "The algorithm does not converge": "roundoff error is detected in the extrapolation table",
    "The integral is probably divergent": "the integral is probably divergent",
}


@dataclasses.dataclass(repr=False)
class Integral(RResult):
    """What `integrate` returns."""

    r_class = ("integrate",)
    field_names = ("value", "abs.error", "subdivisions", "message")

    value: float
    abs_error: float
    subdivisions: np.int64
    message: str

    def console_lines(self, digits: int | None = None, **_: Any) -> list[str]:
        if self.message != "OK":
            return [f"failed with message ‘{self.message}’"]
        value, error = format_double(self.value, digits), format_double(self.abs_error, 2)
        return [f"{value} with absolute error < {error}"]


@public("close")
def integrate(
    f: UserFunction,
    lower: float,
    upper: float,
    *args: Any,
    subdivisions: int = 100,
    rel_tol: float = DEFAULT_TOLERANCE,
    abs_tol: float | None = None,
    stop_on_error: bool = True,
    **named: Any,
) -> Integral:
    """The integral of ``f``, which gets the further arguments, between finite or infinite limits.

    The result has ``value`` and ``abs_error``. ``f`` is called with one number at a time.
    """
    from scipy.integrate import quad

    g = with_arguments(f, args, named)
    lower, upper = one_number(lower, "invalid 'lower'"), one_number(upper, "invalid 'upper'")
    abs_tol = rel_tol if abs_tol is None else abs_tol
    if math.isnan(lower) or math.isnan(upper):
        raise RError("a limit is NA or NaN")
    if subdivisions < 1 or (abs_tol <= 0 and rel_tol < 50 * EPSILON):
        raise RError("invalid parameter values")

    def integrand(x: float) -> float:
        y = g(x)
        if type(y) is not float:
            y = one_number(y, "evaluation of function gave a result of wrong length")
        if y - y:
            raise RError("non-finite function value")
        return y

    value, error, details, *failure = quad(
        integrand, lower, upper, (), 1, abs_tol, rel_tol, int(subdivisions)
    )
    message = "OK"
    if failure:
        sentence = str(failure[0])
        message = next((ours for key, ours in _FAILURES.items() if key in sentence), sentence)
        if stop_on_error:
            raise RError(message)
    return Integral(value, error, np.int64(max(details["last"], 1)), message)
