"""The function that `optim` minimises, on the scale on which the methods see it."""

import dataclasses
import math
from typing import Any, NamedTuple

import numpy as np

from rtwin.core.arrays import Doubles, RArray, Strings
from rtwin.core.conditions import RError
from rtwin.core.vectors import as_doubles, one_number
from rtwin.stats.numerics.callbacks import EPSILON, UserFunction

# Lists of floats: at the sizes that optim is for, they are several times faster than arrays.
Point = list[float]


@dataclasses.dataclass
class Control:
    """The entries of ``control``, with the defaults that ``?optim`` gives."""

    maxit: int = 100
    fnscale: float = 1.0
    parscale: Any = None
    ndeps: Any = None
    abstol: float = -math.inf
    reltol: float = math.sqrt(EPSILON)
    alpha: float = 1.0
    beta: float = 0.5
    gamma: float = 2.0
    lmm: int = 5
    factr: float = 1e7
    pgtol: float = 0.0
    warn_1d_NelderMead: bool = True
    trace: int = 0
    REPORT: int = 10


class Outcome(NamedTuple):
    """Where a method stopped, and after how many evaluations."""

    point: Point
    value: float
    values_used: int
    gradients_used: int | None
    convergence: int
    message: str | None = None


def _per_parameter(value: Any, default: float, size: int, name: str) -> Point:
    numbers: Point = [default] * size if value is None else as_doubles(value).tolist()
    if len(numbers) != size:
        raise RError(f"'{name}' is of the wrong length")
    return numbers


class Objective:
    """``fn(par) / fnscale`` as a function of ``par / parscale``."""

    def __init__(
        self,
        fn: UserFunction,
        gr: UserFunction | None,
        size: int,
        names: Strings | None,
        control: Control,
    ) -> None:
        self._fn, self._gr = fn, gr
        self._dimnames = None if names is None else (names,)
        self._is_scaled = control.parscale is not None
        self.fnscale = float(control.fnscale)
        self.parscale = _per_parameter(control.parscale, 1.0, size, "parscale")
        self.ndeps = _per_parameter(control.ndeps, 1e-3, size, "ndeps")
        self.lower, self.upper = [-math.inf] * size, [math.inf] * size
        if not (self.fnscale and all(self.parscale) and all(self.ndeps)):
            raise RError("'fnscale', 'parscale' and 'ndeps' must not be 0")

    def scaled(self, parameters: Point) -> Point:
        """The user's parameters as a point."""
        return [p / scale for p, scale in zip(parameters, self.parscale, strict=True)]

    def parameters(self, point: Point) -> Doubles:
        """A point as the user's functions get it, with its names."""
        values = np.multiply(point, self.parscale) if self._is_scaled else np.array(point)
        if self._dimnames is None:
            return values
        with_names = values.view(RArray)
        with_names.dimnames = self._dimnames
        return with_names

    def value(self, point: Point) -> float:
        """The value at a point, which may be NaN or infinite."""
        value = self._fn(self.parameters(point))
        if not isinstance(value, float):
            value = one_number(value, "invalid value of the objective function in optim")
        return float(value) / self.fnscale

    def gradient(self, point: Point) -> Point:
        """The user's gradient, or else central differences that stay within the bounds."""
        if self._gr is None:
            return [self._slope(point, i) for i in range(len(point))]
        slopes = as_doubles(self._gr(self.parameters(point))).tolist()
        if len(slopes) != len(point):
            raise RError(f"gradient in optim evaluated to length {len(slopes)} not {len(point)}")
        return [g * scale / self.fnscale for g, scale in zip(slopes, self.parscale, strict=True)]

    def _slope(self, point: Point, i: int) -> float:
        moved, x = point.copy(), point[i]
        up = down = self.ndeps[i]
        moved[i] = x + up
        if moved[i] > self.upper[i]:
            moved[i], up = self.upper[i], self.upper[i] - x
        above = self.value(moved)
        moved[i] = x - down
        if moved[i] < self.lower[i]:
            moved[i], down = self.lower[i], x - self.lower[i]
        rise = above - self.value(moved)
        if not (up + down and math.isfinite(rise)):
            raise RError(f"non-finite finite-difference value [{i + 1}]")
        return rise / (up + down)

    def hessian(self, point: Point) -> Doubles:
        """Second derivatives on the user's scale, by differences of the gradient, bounds aside."""
        self.lower, self.upper = [-math.inf] * len(point), [math.inf] * len(point)
        moved, rows = point.copy(), []
        for i, scale in enumerate(self.parscale):
            step = self.ndeps[i] / scale
            moved[i] += step
            above = self.gradient(moved)
            moved[i] -= 2 * step
            below = self.gradient(moved)
            moved[i] += step
            rows.append(
                [
                    self.fnscale * (a - b) / (2 * step * scale * other)
                    for a, b, other in zip(above, below, self.parscale, strict=True)
                ]
            )
        matrix: Doubles = np.array(rows).reshape(len(point), len(point))
        return 0.5 * (matrix + matrix.T)
