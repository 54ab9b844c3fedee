"""The line search of Moré and Thuente (1994), ACM TOMS 20, 286-307, as L-BFGS-B sets it."""

import math
from collections.abc import Callable
from typing import NamedTuple

_DECREASE, _CURVATURE, _WIDTH = 1e-3, 0.9, 0.1
_MOST_TRIALS = 20


class Trial(NamedTuple):
    """A step length, with the function's value and slope there."""

    step: float
    value: float
    slope: float

    def less_line(self, slope: float) -> "Trial":
        """The same trial of the function minus a line through the origin."""
        return Trial(self.step, self.value - self.step * slope, self.slope - slope)


def _cubic(a: Trial, b: Trial) -> tuple[float, bool]:
    """How far from ``a`` towards ``b`` their cubic is least, and whether it has a minimum."""
    theta = 3 * (a.value - b.value) / (b.step - a.step) + a.slope + b.slope
    scale = max(abs(theta), abs(a.slope), abs(b.slope))
    gamma = scale * math.sqrt(max(0.0, (theta / scale) ** 2 - a.slope / scale * (b.slope / scale)))
    gamma = -gamma if b.step < a.step else gamma
    denominator = gamma - a.slope + gamma + b.slope
    return ((gamma - a.slope + theta) / denominator if denominator else 0.0), gamma != 0


def _next_step(best: Trial, other: Trial | None, new: Trial, low: float, high: float) -> float:
    """The four cases of section 4. ``other`` is the far end, once a minimum is bracketed."""
    span = best.step - new.step
    outermost = high if span < 0 else low
    if new.value > best.value:
        cubic = -span * _cubic(best, new)[0]
        quadratic = -span * best.slope / ((new.value - best.value) / span + best.slope) / 2
        return best.step + (cubic if abs(cubic) < abs(quadratic) else (cubic + quadratic) / 2)
    crosses = new.slope * best.slope < 0
    if not crosses and abs(new.slope) >= abs(best.slope):
        if other is None:
            return outermost
        return new.step + _cubic(new, other)[0] * (other.step - new.step)
    share, has_minimum = _cubic(new, best)
    secant = span * new.slope / (new.slope - best.slope)
    if crosses:
        return new.step + max(secant, share * span, key=abs)
    cubic = share * span if share < 0 and has_minimum else outermost - new.step
    if other is None:
        return max(low, min(high, new.step + max(secant, cubic, key=abs)))
    return new.step + min(secant, cubic, 0.66 * (other.step - new.step), key=abs)


def line_search(
    evaluate: Callable[[float], Trial], origin: Trial, step: float, longest: float
) -> Trial | None:
    """The last trial, once it meets the strong Wolfe conditions; None if none is found."""
    wanted = _DECREASE * origin.slope
    best, other = origin, None
    low, high = 0.0, 5 * step
    width, earlier_width = longest, 2 * longest
    is_first_stage = True
    for _ in range(_MOST_TRIALS):
        new = evaluate(step)
        descends = new.value <= origin.value + step * wanted
        is_first_stage = is_first_stage and not (descends and new.slope >= 0)
        if (
            (descends and abs(new.slope) <= -_CURVATURE * origin.slope)
            or (other and (not low < step < high or high - low <= _WIDTH * high))
            or (step == longest and descends and new.slope <= wanted)
            or (step == 0 and (not descends or new.slope >= wanted))
        ):
            return new
        if step == best.step:
            return None
        tilt = wanted if is_first_stage and new.value <= best.value and not descends else 0.0
        near, trial = best.less_line(tilt), new.less_line(tilt)
        step = _next_step(near, other and other.less_line(tilt), trial, low, high)
        if trial.value > near.value:
            other = new
        else:
            best, other = new, (best if trial.slope * near.slope < 0 else other)
        if other:
            if abs(other.step - best.step) >= 0.66 * earlier_width:
                step = best.step + 0.5 * (other.step - best.step)
            earlier_width, width = width, abs(other.step - best.step)
            low, high = sorted((best.step, other.step))
        else:
            low, high = step + 1.1 * (step - best.step), step + 4 * (step - best.step)
        step = min(max(step, 0.0), longest)
        if other and (not low < step < high or high - low <= _WIDTH * high):
            step = best.step
    return None
