"""Two minimisers from Nash (1990), Compact Numerical Methods for Computers, second edition.

Sums run in the book's order, since the path that a search takes turns on the last bit.
"""

import math
from operator import mul

from rtwin.core.conditions import RError
from rtwin.stats.numerics.objective import Control, Objective, Outcome, Point

_NOT_COMPUTABLE = 1e35
_STEP_REDUCTION = 0.2
_ACCEPTABLE_SLOPE = 1e-4
# A change that vanishes when added to this is no change.
_RELATIVE_TEST = 10.0


def _dot(a: Point, b: Point) -> float:
    # The builtin sum compensates for rounding from Python 3.12 on.
    total = 0.0
    for product in map(mul, a, b):
        total += product
    return total


class _Polytope:
    """The n + 1 vertices of Nelder and Mead's search, with their values (algorithm 19)."""

    def __init__(self, objective: Objective, start: Point, value: float, control: Control) -> None:
        self._objective, self._control = objective, control
        self.evaluations = 1
        self.vertices, self.values = [start], [value]
        self.size = 0.0
        step = 0.1 * max(map(abs, start)) or 0.1
        for i, coordinate in enumerate(start):
            vertex = start.copy()
            vertex[i] = coordinate + step
            self.size += 10 * step
            self.vertices.append(vertex)
            self.values.append(self._value(vertex))

    def _value(self, point: Point) -> float:
        self.evaluations += 1
        value = self._objective.value(point)
        return value if value - value == 0 else _NOT_COMPUTABLE

    def _centroid_without(self, highest: int) -> Point:
        centroid, count = [], len(self.vertices) - 1
        for coordinates in zip(*self.vertices, strict=False):
            total = -coordinates[highest]
            for coordinate in coordinates:
                total += coordinate
            centroid.append(total / count)
        return centroid

    def improve(self, lowest: int, highest: int) -> bool:
        """Replace the highest vertex by reflection, extension or contraction, if one helps."""
        vertices, values, control = self.vertices, self.values, self._control
        centroid = self._centroid_without(highest)
        worst = values[highest]
        reflected = _mixed(1 + control.alpha, centroid, -control.alpha, vertices[highest])
        at_reflected = self._value(reflected)
        if at_reflected < worst:
            vertices[highest], values[highest] = reflected, at_reflected
        if at_reflected < values[lowest]:
            trial = _mixed(control.gamma, reflected, 1 - control.gamma, centroid)
        else:
            trial = _mixed(1 - control.beta, vertices[highest], control.beta, centroid)
        at_trial = self._value(trial)
        if at_trial < values[highest]:
            vertices[highest], values[highest] = trial, at_trial
        return values[highest] < worst

    def shrink(self, lowest: int) -> bool:
        """Draw every vertex towards the lowest, and tell whether the polytope became smaller."""
        best, beta, size = self.vertices[lowest], self._control.beta, 0.0
        for j, vertex in enumerate(self.vertices):
            self.vertices[j] = [beta * (v - b) + b for v, b in zip(vertex, best, strict=True)]
            for v, b in zip(self.vertices[j], best, strict=True):
                size += abs(v - b)
        is_smaller, self.size = size < self.size, size
        return is_smaller

    def revalue(self, lowest: int) -> None:
        """Evaluate the vertices that `shrink` moved."""
        for j, vertex in enumerate(self.vertices):
            if j != lowest:
                self.values[j] = self._value(vertex)


def _mixed(a: float, x: Point, b: float, y: Point) -> Point:
    return [a * u + b * v for u, v in zip(x, y, strict=False)]


def nelder_mead(objective: Objective, start: Point, control: Control) -> Outcome:
    """Nelder and Mead's search; ``maxit`` limits the evaluations."""
    first = objective.value(start)
    if control.maxit <= 0 or not start:
        return Outcome(start, first, int(not start), None, 0)
    if not math.isfinite(first):
        raise RError("function cannot be evaluated at initial parameters")
    tolerance = control.reltol * (abs(first) + control.reltol)
    polytope = _Polytope(objective, start, first, control)
    values, lowest, convergence = polytope.values, 0, 0
    while True:
        low, high = min(values), max(values)
        if low < values[lowest]:
            lowest = values.index(low)
        if high <= low + tolerance or low <= control.abstol:
            break
        has_improved = polytope.improve(lowest, values.index(high))
        if not (has_improved or polytope.shrink(lowest)):
            convergence = 10
        if convergence or polytope.evaluations > control.maxit:
            break
        if not has_improved:
            polytope.revalue(lowest)
    used = polytope.evaluations
    convergence = 1 if used > control.maxit else convergence
    return Outcome(polytope.vertices[lowest], values[lowest], used, None, convergence)


def _backtrack(
    objective: Objective, start: Point, value: float, direction: Point, slope: float
) -> tuple[Point, float | None, float, float, int]:
    """Shorten a step until it descends enough, or vanishes.

    Gives the point, its value (None if the step vanished), the last value seen, the step's
    length and the number of evaluations.
    """
    length, evaluations, trial = 1.0, 0, value
    unmoved = [_RELATIVE_TEST + x for x in start]
    while True:
        point = _mixed(1.0, start, length, direction)
        if [_RELATIVE_TEST + x for x in point] == unmoved:
            return point, None, trial, length, evaluations
        trial = objective.value(point)
        evaluations += 1
        if math.isfinite(trial) and trial <= value + slope * length * _ACCEPTABLE_SLOPE:
            return point, trial, trial, length, evaluations
        length *= _STEP_REDUCTION


def _updated(inverse: list[Point], step: Point, change: Point, curvature: float) -> list[Point]:
    """The BFGS update of the inverse Hessian, kept exactly symmetric."""
    image = [_dot(row, change) for row in inverse]
    weight = 1 + _dot(image, change) / curvature
    for i, row in enumerate(inverse):
        s, x = step[i], image[i]
        for j in range(i + 1):
            row[j] += (weight * s * step[j] - x * step[j] - s * image[j]) / curvature
            inverse[j][i] = row[j]
    return inverse


def variable_metric(objective: Objective, start: Point, control: Control) -> Outcome:
    """BFGS with an acceptable-point search and restarts (algorithm 21)."""
    point, size = start, len(start)
    best = latest = objective.value(point)
    if control.maxit <= 0:
        return Outcome(point, best, 1, 1, 0)
    if not math.isfinite(best):
        raise RError("initial value in 'vmmin' is not finite")
    gradient = objective.gradient(point)
    evaluations = gradients = restarted_at = 1
    inverse: list[Point] = []
    while True:
        if restarted_at == gradients:
            inverse = [[float(i == j) for j in range(size)] for i in range(size)]
        direction = [-_dot(row, gradient) for row in inverse]
        slope = _dot(direction, gradient)
        has_progressed = False
        if -math.inf < slope < 0:
            point, found, seen, length, used = _backtrack(objective, point, best, direction, slope)
            evaluations += used
            latest = seen if used else latest
            gain = control.reltol * (abs(best) + control.reltol)
            if latest > control.abstol and abs(latest - best) > gain:
                has_progressed = found is not None
            else:
                best = latest
        if has_progressed:
            best, previous, gradient = latest, gradient, objective.gradient(point)
            gradients += 1
            step = [length * t for t in direction]
            change = _mixed(1.0, gradient, -1.0, previous)
            curvature = _dot(step, change)
            if curvature > 0:
                inverse = _updated(inverse, step, change, curvature)
            if curvature <= 0 or gradients - restarted_at > 2 * size:
                restarted_at = gradients
        elif restarted_at == gradients:
            break
        else:
            restarted_at = gradients
        if gradients >= control.maxit:
            break
    return Outcome(point, best, evaluations, gradients, int(gradients >= control.maxit))
