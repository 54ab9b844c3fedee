"""Minima and roots of a function of one variable.

Both methods are from Brent (1973), Algorithms for Minimization without Derivatives: ``localmin``
in chapter 5 and ``zero`` in chapter 4.
"""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import VectorLike, as_doubles, one_number
from rtwin.stats.numerics.callbacks import (
    DEFAULT_TOLERANCE,
    EPSILON,
    UserFunction,
    with_arguments,
)

_GOLDEN = (3 - math.sqrt(5)) / 2
_ROOT_EPSILON = math.sqrt(EPSILON)
_LARGEST = sys.float_info.max


def _finite(value: Any, caller: str) -> float:
    """A value of the user's function, made finite with a warning if it is not."""
    number = one_number(value, f"invalid function value in '{caller}'")
    if math.isfinite(number):
        return number
    if number == -math.inf:
        warn("-Inf replaced by maximally negative value")
        return -_LARGEST
    warn(f"{'Inf' if number > 0 else 'NA/NaN'} replaced by maximum positive value")
    return _LARGEST


def _ends(interval: VectorLike, lower: Any, upper: Any) -> tuple[float, float]:
    if lower is None or upper is None:
        if interval is None:
            raise RError("give either 'interval' or both 'lower' and 'upper'")
        ends = as_doubles(interval, "invalid 'interval'").tolist()
        if len(ends) < 2 or any(map(math.isnan, ends)):
            raise RError("'interval' must hold the two ends of the range to search")
        lower = min(ends) if lower is None else lower
        upper = max(ends) if upper is None else upper
    lower, upper = one_number(lower, "invalid 'lower'"), one_number(upper, "invalid 'upper'")
    if not (math.isfinite(lower) and math.isfinite(upper)):
        raise RError(f"the ends of the interval must be finite, not {lower} and {upper}")
    if lower >= upper:
        raise RError("lower < upper  is not fulfilled")
    return lower, upper


def _parabola(x: float, w: float, v: float, fx: float, fw: float, fv: float) -> tuple[float, float]:
    """The step from ``x`` to the vertex of the parabola, as a fraction with denominator >= 0."""
    r = (x - w) * (fx - fv)
    q = (x - v) * (fx - fw)
    p = (x - v) * q - (x - w) * r
    q = (q - r) * 2
    return (-p, q) if q > 0 else (p, -q)


def local_minimum(f: UserFunction, a: float, b: float, tol: float) -> float:
    """Where ``f`` is least between ``a`` and ``b``, by golden sections and parabolas."""
    x = w = v = a + _GOLDEN * (b - a)  # the best point, the second best and the one before
    fx = fw = fv = _finite(f(x), "optimize")
    step = earlier_step = 0.0
    while True:
        middle = (a + b) * 0.5
        least = _ROOT_EPSILON * abs(x) + tol / 3
        if abs(x - middle) <= 2 * least - (b - a) * 0.5:
            return x
        p = q = limit = 0.0
        if abs(earlier_step) > least:
            p, q = _parabola(x, w, v, fx, fw, fv)
            limit, earlier_step = earlier_step, step
        if abs(p) < abs(q * 0.5 * limit) and q * (a - x) < p < q * (b - x):
            step = p / q
            if x + step - a < 2 * least or b - (x + step) < 2 * least:
                step = least if x < middle else -least
        else:
            earlier_step = b - x if x < middle else a - x
            step = _GOLDEN * earlier_step
        u = x + (step if abs(step) >= least else least if step > 0 else -least)
        fu = f(u)
        fu = fu if type(fu) is float and fu - fu == 0 else _finite(fu, "optimize")
        if fu <= fx:
            a, b = (a, x) if u < x else (x, b)
            v, fv, w, fw, x, fx = w, fw, x, fx, u, fu
            continue
        a, b = (u, b) if u < x else (a, u)
        if fu <= fw or w == x:
            v, fv, w, fw = w, fw, u, fu
        elif fu <= fv or v in (x, w):
            v, fv = u, fu


@public("close")
def optimize(
    f: UserFunction,
    interval: VectorLike = None,
    *args: Any,
    lower: float | None = None,
    upper: float | None = None,
    maximum: bool = False,
    tol: float = DEFAULT_TOLERANCE,
    **named: Any,
) -> dict[str, Any]:
    """Search an interval for a minimum or maximum of ``f``, which gets the further arguments.

    The result has ``"minimum"`` (or ``"maximum"``), the place, and ``"objective"``, the value.
    """
    g = with_arguments(f, args, named)
    lower, upper = _ends(interval, lower, upper)
    if not 0 < tol < math.inf:
        raise RError("invalid 'tol' value")
    best = local_minimum((lambda x: -g(x)) if maximum else g, lower, upper, tol)
    return {"maximum" if maximum else "minimum": best, "objective": g(best)}


@public("close")
def optimise(f: UserFunction, interval: VectorLike = None, *args: Any, **named: Any) -> Any:
    """R's other spelling of `optimize`."""
    return optimize(f, interval, *args, **named)


def _interpolated(
    a: float, b: float, c: float, fa: float, fb: float, fc: float
) -> tuple[float, float]:
    """The secant or inverse quadratic step from ``b``, as a fraction with numerator >= 0."""
    s = fb / fa
    if a == c:
        p, q = (c - b) * s, 1 - s
    else:
        q, r = fa / fc, fb / fc
        p = s * ((c - b) * q * (q - r) - (b - a) * (r - 1))
        q = (q - 1) * (r - 1) * (s - 1)
    return (p, -q) if p > 0 else (-p, q)


def bracketed_root(
    f: UserFunction, a: float, b: float, fa: float, fb: float, tol: float, maxiter: int = 1000
) -> tuple[float, int | None, float]:
    """A root between ``a`` and ``b``, the steps taken (None if too many) and its precision."""
    if fa == 0 or fb == 0:
        return (a if fa == 0 else b), 0, 0.0
    fa, fb = max(min(fa, _LARGEST), -_LARGEST), max(min(fb, _LARGEST), -_LARGEST)
    c, fc = a, fa  # b is the best point, a the one before, and the root lies between b and c
    for steps in range(maxiter + 1):
        last_step = b - a
        if abs(fc) < abs(fb):
            a, b, c, fa, fb, fc = b, c, b, fb, fc, fb
        least = 2 * EPSILON * abs(b) + tol / 2
        step = (c - b) / 2
        if abs(step) <= least or fb == 0:
            return b, steps, abs(c - b)
        if abs(last_step) >= least and abs(fa) > abs(fb):
            p, q = _interpolated(a, b, c, fa, fb, fc)
            if p < 0.75 * (c - b) * q - abs(least * q) / 2 and p < abs(last_step * q / 2):
                step = p / q
        a, fa = b, fb
        b += step if abs(step) >= least else least if step > 0 else -least
        fb = f(b)
        fb = fb if type(fb) is float and fb - fb == 0 else _finite(fb, "uniroot")
        if (fb > 0 and fc > 0) or (fb < 0 and fc < 0):
            c, fc = a, fa
    return b, None, abs(c - b)


def root_of(
    f: Callable[[float], float], lower: float, upper: float, tol: float = DEFAULT_TOLERANCE
) -> float:
    """The root that `uniroot` finds, for a function of the library's own."""
    f_lower, f_upper = f(lower), f(upper)
    if not f_lower * f_upper <= 0:
        raise RError("f() values at end points not of opposite sign")
    return bracketed_root(f, lower, upper, f_lower, f_upper, tol)[0]


def _widen(f: UserFunction, ends: list[float], values: list[float], how: str, maxiter: int) -> int:
    """Move the ends outwards, in steps that double, until they bracket a root; count the steps."""
    strides = [side * 0.01 * max(1e-4, abs(end)) for side, end in zip((-1, 1), ends, strict=True)]
    rising = 1 if how == "upX" else -1
    for count in range(maxiter + 1):
        if how == "yes":
            sides = [0, 1] if values[0] * values[1] > 0 else []
        else:
            sides = [0] if rising * values[0] > 0 else [1] if rising * values[1] < 0 else []
        if not sides:
            return count
        for side in sides:
            end = ends[side] + strides[side]
            value = one_number(f(end), "invalid function value") if math.isfinite(end) else NA
            if value == value:
                ends[side], values[side] = end, value
                strides[side] *= 2
            else:
                strides[side] /= 2
    raise RError(f"no sign change found in {maxiter} iterations")


@public("close")
def uniroot(
    f: UserFunction,
    interval: VectorLike = None,
    *args: Any,
    lower: float | None = None,
    upper: float | None = None,
    f_lower: float | None = None,
    f_upper: float | None = None,
    extendInt: str = "no",
    check_conv: bool = False,
    tol: float = DEFAULT_TOLERANCE,
    maxiter: int = 1000,
    trace: int = 0,
    **named: Any,
) -> dict[str, Any]:
    """Search an interval for a zero of ``f``, which gets the further arguments.

    The result has ``"root"``, ``"f.root"``, ``"iter"``, ``"init.it"`` and ``"estim.prec"``.
    ``extendInt`` ("yes", "upX" or "downX") widens an interval that brackets no root.
    """
    if trace:
        raise RError("'trace' is not implemented")
    if not (0 < tol < math.inf and maxiter > 0):
        raise RError("'tol' and 'maxiter' must be positive")
    g = with_arguments(f, args, named)
    how = match_arg(extendInt, ("no", "yes", "downX", "upX"), "extendInt")
    ends = list(_ends(interval, lower, upper))
    values = []
    for name, end, known in (("lower", ends[0], f_lower), ("upper", ends[1], f_upper)):
        values.append(one_number(g(end) if known is None else known, "invalid function value"))
        if math.isnan(values[-1]):
            raise RError(f"f.{name} = f({name}) is NA")
    widenings = 0 if how == "no" else _widen(g, ends, values, how, int(maxiter))
    if min(values) > 0 or max(values) < 0:
        raise RError("f() values at end points not of opposite sign")
    (a, b), (fa, fb) = ends, values
    root, steps, precision = bracketed_root(g, a, b, fa, fb, tol, int(maxiter))
    if steps is None:
        reason = f"_NOT_ converged in {int(maxiter)} iterations"
        if check_conv:
            raise RError(reason)
        warn(reason)
    return {
        "root": root,
        "f.root": g(root),
        "iter": np.int64(widenings + (maxiter if steps is None else steps)),
        "init.it": np.int64(widenings) if widenings else NA,
        "estim.prec": precision,
    }
