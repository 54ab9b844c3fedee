"""Quantiles of the gamma and beta distributions.

The densities of log(x) and of logit(x) are log-concave, and so are their tails. Halley's method
on the log of the smaller tail therefore converges from anywhere, also far past underflow.

Starting values: Wilson and Hilferty (1931), PNAS 17, 684-688; Abramowitz and Stegun, 26.5.22.
"""

from collections.abc import Callable
from math import inf

from rtwin.core.kernels import kernel
from rtwin.core.primitives import exp, expm1, log, sqrt
from rtwin.distributions.incomplete import Tail, beta_tail, gamma_tail, log_tail_and_hazard
from rtwin.distributions.saddle_point import beta_excess, log_beta, log_gamma
from rtwin.distributions.standard_normal import standard_quantile
from rtwin.distributions.tails import LOG_2, log_complement, to_log_tail

_MOST_STEPS = 200


@kernel
def smaller_tail(p: float, lower_tail: bool, log_p: bool) -> tuple[float, bool]:
    """The log of the smaller tail, and whether that is the lower one."""
    is_given = p <= (-LOG_2 if log_p else 0.5)
    return to_log_tail(p, is_given, log_p), is_given == lower_tail


@kernel
def shares(odds: float) -> tuple[float, float]:
    """x and 1 - x, each to full precision, from x / (1 - x)."""
    return (odds / (1 + odds), 1 / (1 + odds)) if odds < inf else (1.0, 0.0)


def _solver(
    tail_and_slope: Callable[[float, float, float], tuple[Tail, float]],
) -> Callable[[float, float, bool, float, float], float]:
    @kernel
    def solve(v: float, target: float, is_lower: bool, a: float, b: float) -> float:
        limit = 2.0
        for _ in range(_MOST_STEPS):
            if not 0 < v < inf:
                break
            tail, slope = tail_and_slope(v, a, b)
            log_tail, hazard = log_tail_and_hazard(tail, is_lower)
            rise = hazard if is_lower else -hazard
            step = (target - log_tail) / rise
            bend = 0.5 * step * (slope - rise)
            if abs(bend) < 0.5:
                step /= 1 + bend
            if abs(step) * (1 + hazard + abs(slope)) < 1e-5 or abs(step) < 1e-15:
                return v + v * step * (1 + 0.5 * step)
            if abs(step) > limit:
                step = limit if step > 0 else -limit
                limit *= 1.5
            v *= exp(step)
        return v

    return solve


@kernel
def _gamma_at(x: float, a: float, _: float) -> tuple[Tail, float]:
    return gamma_tail(x, a), a - x


@kernel
def _beta_at(odds: float, a: float, b: float) -> tuple[Tail, float]:
    x, y = shares(odds)
    return beta_tail(x, y, a, b), beta_excess(x, y, a, b)


_solve_gamma = _solver(_gamma_at)
solve_odds = _solver(_beta_at)


@kernel
def _gamma_start(target: float, is_lower: bool, a: float) -> float:
    root = 1 - 1 / (9 * a) + standard_quantile(target, is_lower, True) / (3 * sqrt(a))
    x = a * root * root * root
    if root < 0.6 or a < 0.4:
        log_lower = target if is_lower else log_complement(target)
        x = max(x, exp((log_lower + log_gamma(a + 1)) / a))
    if x > 3 * a + 10 and not is_lower:
        x = min(x, 1e300)
        for _ in range(3):
            x = max(1.0, (a - 1) * log(x) - target - log_gamma(a))
    return x


@kernel
def gamma_inverse(target: float, is_lower: bool, a: float) -> float:
    """Where the log of that tail is ``target``."""
    x = _gamma_start(target, is_lower, a)
    return x if x < 1e-300 else _solve_gamma(x, target, is_lower, a, 0.0)


@kernel
def beta_odds(target: float, is_lower: bool, a: float, b: float) -> float:
    """x / (1 - x) where the log of that tail is ``target``."""
    z = standard_quantile(target, not is_lower, True)
    if min(a, b) > 1:
        s, t = 1 / (2 * a - 1), 1 / (2 * b - 1)
        h, r = 2 / (s + t), (z * z - 3) / 6
        start = log(a / b) - 2 * (z * sqrt(h + r) / h - (t - s) * (r + 5 / 6 - 2 / (3 * h)))
    elif a <= b:
        start = log(expm1(_gamma_start(target, is_lower, a) / b))
    else:
        start = -log(expm1(_gamma_start(target, not is_lower, b) / a))
    if min(a, b) <= 1 or z * z > 4 * min(a, b):
        # Each tail lies below its leading power, which it approaches far out.
        other = log_complement(target)
        log_lower, log_upper = (target, other) if is_lower else (other, target)
        constant = log_beta(a, b)
        least, most = (log_lower + log(a) + constant) / a, -(log_upper + log(b) + constant) / b
        if least + log(1 + b) < -45:
            start = least
        elif most - log(1 + a) > 45:
            start = most
        start = min(max(start, least), most)
    odds = exp(start)
    return solve_odds(odds, target, is_lower, a, b) if 1e-300 < odds < 1e300 else odds
