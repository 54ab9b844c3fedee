"""Compare two arrays of doubles, element by element."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtwin.core.exchange.objects import is_na_real
from rtwin.verify.rules import CLOSE, Level, Rules

_BLOCK = 1 << 16  # Temporaries of this size stay in the processor's cache.


@dataclass(frozen=True)
class Mismatch:
    """The first element that is not allowed, and how many there are."""

    index: int
    count: int


def compare_numbers(
    expected: NDArray[Any], actual: NDArray[Any], rules: Rules, nan_is_na: bool = False
) -> Level | Mismatch:
    """The strictest level that every element meets. NA, NaN and infinities must match exactly."""
    scale = max(_largest(expected), _largest(actual)) if rules.model else None
    level, first, count = Level.BITS, None, 0
    for start in range(0, len(expected), _BLOCK):
        ours, theirs = expected[start : start + _BLOCK], actual[start : start + _BLOCK]
        if ours.tobytes() == theirs.tobytes():
            continue
        allowed = _identical(ours, theirs, nan_is_na)
        if rules.level != "bits" and not allowed.all():
            with np.errstate(all="ignore"):
                gap = np.abs(ours - theirs)
                size = np.maximum(np.abs(ours), np.abs(theirs)) if scale is None else scale
                finite = np.isfinite(gap)
                close = allowed | (finite & (gap <= CLOSE * size))
                allowed |= finite & ((gap <= rules.tolerance * size) | (gap <= rules.absolute))
            level = max(level, Level.CLOSE if close.all() else Level.TOLERANCE)
        wrong = np.flatnonzero(~allowed)
        count += len(wrong)
        if first is None and len(wrong):
            first = start + int(wrong[0])
    return level if first is None else Mismatch(first, count)


def _identical(ours: NDArray[Any], theirs: NDArray[Any], nan_is_na: bool) -> NDArray[np.bool_]:
    if ours.dtype.kind == "c":
        both_na = is_na_real(ours.real) & is_na_real(theirs.real)
        real = _identical(ours.real, theirs.real, nan_is_na)
        return both_na | (real & _identical(ours.imag, theirs.imag, nan_is_na))
    same: NDArray[np.bool_] = ours.view(np.uint64) == theirs.view(np.uint64)
    both_nan = np.isnan(ours) & np.isnan(theirs)
    if both_nan.any():
        same |= both_nan if nan_is_na else both_nan & (is_na_real(ours) == is_na_real(theirs))
    return same


def _largest(values: NDArray[Any]) -> float:
    return float(np.max(np.abs(values), where=np.isfinite(values), initial=0.0))


def describe_gap(expected: complex, actual: complex, rules: Rules) -> str:
    """How far apart two numbers are, beside what is allowed; nothing if either is not finite."""
    gap, size = abs(expected - actual), max(abs(expected), abs(actual))
    if not (np.isfinite(gap) and size):
        return ""
    allowed = "none" if rules.level == "bits" else f"{rules.tolerance:g}"
    if rules.model and rules.level != "bits":
        allowed += " of the largest element"
    return f"; relative gap {gap / size:.2g}, allowed {allowed}"
