"""Quantiles by inverting a distribution function, for the noncentral distributions.

Anderson and Björck (1973), A new high order method of regula falsi type, BIT 13, 253-264.
"""

from collections.abc import Callable
from math import inf, nan

from rtwin.core.kernels import kernel
from rtwin.distributions.inverses import smaller_tail
from rtwin.distributions.tails import EPSILON

# Each scale maps the whole line onto the support; beyond these its doubles are used up.
_LEFTMOST, _RIGHTMOST = -745.0, 709.0


def inverter(cdf_on_line: Callable[..., float]) -> Callable[..., float]:
    """A kernel for the s at which ``cdf_on_line(s, *parameters, lower_tail, log_p)`` has ``p``."""

    @kernel
    def invert(
        p: float, start: float, step: float, rest: tuple[float, ...], lower_tail: bool, log_p: bool
    ) -> float:
        target, is_lower = smaller_tail(p, lower_tail, log_p)
        arguments, sign = rest + (is_lower, True), 1.0 if is_lower else -1.0  # noqa: RUF005
        old = new = start if _LEFTMOST < start < _RIGHTMOST else 0.0
        old_gap = gap = sign * (cdf_on_line(new, *arguments) - target)
        step = max(step, 1e-8) * (1 if gap < 0 else -1)
        while gap * old_gap > 0:
            if not _LEFTMOST < new < _RIGHTMOST:
                return inf * step
            old, old_gap, new = new, gap, min(max(new + step, _LEFTMOST), _RIGHTMOST)
            gap = sign * (cdf_on_line(new, *arguments) - target)
            step *= 2
        for turn in range(300):
            if not abs(gap) > 2 * EPSILON * abs(target) or abs(new - old) <= 2 * EPSILON * abs(new):
                break
            point = new - gap * (new - old) / (gap - old_gap)
            if not min(old, new) < point < max(old, new) or (turn > 10 and turn % 2):
                point = 0.5 * (old + new)
            point_gap = sign * (cdf_on_line(point, *arguments) - target)
            if point_gap * gap < 0:
                old, old_gap = new, gap
            else:
                old_gap *= 1 - point_gap / gap if abs(point_gap) < abs(gap) else 0.5
            new, gap = point, point_gap
        return new if gap == gap else nan

    return invert
