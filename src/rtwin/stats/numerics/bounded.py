"""L-BFGS-B: Byrd, Lu, Nocedal and Zhu (1995), SIAM J. Scientific Computing 16, 1190-1208.

SciPy has the revision of 2011, which takes other steps than R once a bound is met. The model
Hessian is held unrolled (Nocedal and Wright, Numerical Optimization, section 7.2): theta times
the identity, plus or minus the outer product of each row of ``terms`` with itself.
"""

import math

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.kernels import Entry, kernel
from rtwin.core.primitives import sqrt
from rtwin.stats.numerics.callbacks import EPSILON
from rtwin.stats.numerics.line_search import Trial, line_search
from rtwin.stats.numerics.objective import Control, Objective, Outcome, Point

_LONGEST_STEP = 1e10


@kernel
def _dot(a: Doubles, b: Doubles) -> float:
    total = 0.0
    for i in range(a.size):
        total += a[i] * b[i]
    return total


@kernel
def _add(target: Doubles, weight: float, source: Doubles) -> None:
    for i in range(target.size):
        target[i] += weight * source[i]


@kernel
def _times_model(terms: Doubles, theta: float, vector: Doubles) -> Doubles:
    product = np.zeros(vector.size)
    _add(product, theta, vector)
    for k in range(len(terms)):
        _add(product, (1 - 2 * (k % 2)) * _dot(terms[k], vector), terms[k])
    return product


@kernel
def _unrolled(steps: Doubles, changes: Doubles, theta: float) -> Doubles:
    terms = np.zeros((2 * len(steps), steps.shape[1]))
    for k in range(len(steps)):
        image = _times_model(terms[: 2 * k], theta, steps[k])
        _add(terms[2 * k], 1 / sqrt(_dot(changes[k], steps[k])), changes[k])
        _add(terms[2 * k + 1], 1 / sqrt(_dot(image, steps[k])), image)
    return terms


@kernel
def _room(x: Doubles, direction: Doubles, bounds: Doubles, most: float) -> tuple[float, int]:
    """How far one can go, up to ``most``, and which variable then meets its bound (or -1)."""
    stopped = -1
    for i in range(x.size):
        if direction[i] != 0:
            reach = max((bounds[int(direction[i] > 0), i] - x[i]) / direction[i], 0.0)
            if reach < most:
                most, stopped = reach, i
    return most, stopped


@kernel
def _move(x: Doubles, direction: Doubles, bounds: Doubles, most: float) -> int:
    length, stopped = _room(x, direction, bounds, most)
    _add(x, length, direction)
    if stopped >= 0:
        x[stopped] = bounds[int(direction[stopped] > 0), stopped]
    return stopped


@kernel
def _model_gradient(x: Doubles, g: Doubles, at: Doubles, terms: Doubles, theta: float) -> Doubles:
    offset = at.copy()
    _add(offset, -1.0, x)
    slopes = _times_model(terms, theta, offset)
    _add(slopes, 1.0, g)
    return slopes


@kernel
def _cauchy_point(
    x: Doubles, g: Doubles, bounds: Doubles, terms: Doubles, theta: float, free: Doubles
) -> Doubles:
    """The model's first minimum along the projected gradient; clears ``free`` at the bounds."""
    point, direction = x.copy(), np.zeros(x.size)
    for i in range(x.size):
        if (x[i] <= bounds[0, i] and g[i] >= 0) or (x[i] >= bounds[1, i] and g[i] <= 0):
            free[i] = 0
        direction[i] = -g[i] * free[i]
    while True:
        slope = _dot(_model_gradient(x, g, point, terms, theta), direction)
        if not slope < 0:
            return point
        curvature = _dot(direction, _times_model(terms, theta, direction))
        stopped = _move(point, direction, bounds, -slope / curvature)
        if stopped < 0:
            return point
        direction[stopped] = free[stopped] = 0


@kernel
def _newton_step(slopes: Doubles, terms: Doubles, theta: float, free: Doubles) -> Doubles:
    """The step to the model's minimum in the free variables, by Sherman and Morrison's formula."""
    count = len(terms)
    solved = np.zeros((count + 1, slopes.size))
    for i in range(slopes.size):
        solved[count, i] = -slopes[i] * free[i] / theta
        for k in range(count):
            solved[k, i] = terms[k, i] * free[i] / theta
    for k in range(count):
        pivot = 1 - 2 * (k % 2) + _dot(terms[k], solved[k])
        for later in range(k + 1, count + 1):
            _add(solved[later], -_dot(terms[k], solved[later]) / pivot, solved[k])
    step: Doubles = solved[count]
    return step


def _plan(x: Doubles, g: Doubles, bounds: Doubles, history: Doubles, target: Doubles) -> float:
    """Set the point to search towards; return how many times that step the bounds allow."""
    steps, changes = history[0], history[1]
    theta = _dot(changes[-1], changes[-1]) / _dot(changes[-1], steps[-1]) if len(steps) else 1.0
    terms, free = _unrolled(steps, changes, theta), np.ones(x.size)
    point = _cauchy_point(x, g, bounds, terms, theta, free)
    if len(steps):
        slopes = _model_gradient(x, g, point, terms, theta)
        _move(point, _newton_step(slopes, terms, theta, free), bounds, 1.0)
    for i in range(x.size):
        target[i] = point[i]
        point[i] -= x[i]
    return _room(x, point, bounds, _LONGEST_STEP)[0]


PLAN = Entry(_plan, cost=2e-5, allocates=True)


class _Search:
    """The current point, and the steps and changes of gradient that led to it."""

    def __init__(self, objective: Objective, start: Point, memory: int) -> None:
        self._objective, self._memory = objective, memory
        self._bounds = np.array([objective.lower, objective.upper])
        self._finite_bounds = np.count_nonzero(np.isfinite(self._bounds))
        self.history = np.empty((2, 0, len(start)))
        self.evaluations = 0
        self._visit(np.clip(start, *self._bounds))

    def _visit(self, x: Doubles) -> None:
        point = x.tolist()
        self.x, self.value = x, self._objective.value(point)
        if not math.isfinite(self.value):
            raise RError("L-BFGS-B needs finite values of 'fn'")
        self.g = np.array(self._objective.gradient(point))
        self.evaluations += 1

    def projected_gradient(self) -> float:
        """The largest move that a unit gradient step makes within the bounds."""
        objective = self._objective
        rows = zip(self.x.tolist(), self.g.tolist(), objective.lower, objective.upper, strict=True)
        moves = [min(x - low, g) if g > 0 else min(high - x, -g) for x, g, low, high in rows]
        return float(max(moves))

    def advance(self, is_first: bool) -> bool:
        """Take one step. If none is found, stay and return False."""
        x, value, g = self.x, self.value, self.g
        target = np.empty(x.size)
        longest = PLAN.run(x, g, self._bounds, self.history, target)
        direction = target - x
        origin = Trial(0.0, value, float(g.dot(direction)))
        if not origin.slope < 0:
            return False
        longest = 1.0 if is_first and self._finite_bounds else longest
        step = 1.0
        if is_first and self._finite_bounds < self._bounds.size:
            step = min(1 / math.sqrt(direction.dot(direction)), longest)

        def evaluate(length: float) -> Trial:
            self._visit(target if length == 1 else length * direction + x)
            return Trial(length, self.value, float(self.g.dot(direction)))

        found = line_search(evaluate, origin, step, longest)
        if found is None:
            self.x, self.value, self.g = x, value, g
            return False
        if found.slope - origin.slope > -EPSILON * origin.slope:
            pair = np.array([[found.step * direction], [self.g - g]])
            kept = self.history[:, 1:] if self.history.shape[1] == self._memory else self.history
            self.history = np.concatenate((kept, pair), axis=1)
        return True


def limited_memory(objective: Objective, start: Point, control: Control) -> Outcome:
    """Minimise within the objective's bounds."""
    if not start:
        return Outcome(start, objective.value(start), 1, 1, 0, "NOTHING TO DO")
    if any(low > high for low, high in zip(objective.lower, objective.upper, strict=True)):
        raise RError("no feasible solution: a lower bound is above its upper bound")
    if control.lmm < 1:
        raise RError("'lmm' must be at least 1")
    search = _Search(objective, start, int(control.lmm))
    code, message = _iterate(search, control)
    used = search.evaluations
    return Outcome(search.x.tolist(), search.value, used, used, code, message)


def _iterate(search: _Search, control: Control) -> tuple[int, str]:
    iterations = 0
    while search.projected_gradient() > control.pgtol:
        before = search.value
        if not search.advance(iterations == 0):
            if not search.history.size:
                return 52, "ERROR: ABNORMAL_TERMINATION_IN_LNSRCH"
            search.history = search.history[:, :0].copy()
            continue
        iterations += 1
        if iterations > control.maxit:
            return 1, "NEW_X"
        scale = max(abs(before), abs(search.value), 1.0)
        is_settled = before - search.value <= EPSILON * control.factr * scale
        if is_settled and search.projected_gradient() > control.pgtol:
            return 0, "CONVERGENCE: REL_REDUCTION_OF_F <= FACTR*EPSMCH"
    return 0, "CONVERGENCE: NORM OF PROJECTED GRADIENT <= PGTOL"
