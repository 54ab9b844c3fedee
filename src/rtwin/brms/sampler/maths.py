"""Arithmetic for the density. It trades the last bit for loops that use vector instructions."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel, primitive
from rtwin.core.primitives import log, log1p

_LOG2_E = 1.4426950408889634
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
# Adding this leaves a rounded integer, with the exponent's bias, in a double's low bits.
_ROUNDER = 1.5 * 2.0**52 + 1023
_EXP_SERIES = np.array([1 / math.factorial(k) for k in range(12, -1, -1)])
_ATANH_SERIES = np.array([2 / k for k in range(27, 0, -2)])


_Function = TypeVar("_Function", bound=Callable[..., Any])


def merged(function: _Function) -> _Function:
    """Like `kernel`, for a large one with a single caller, into which Numba then copies it.

    Each kernel is optimised anew with all that it calls, so fewer levels compile sooner.
    """
    vars(function).update(py_func=function, targetoptions={"inline": "always"})
    return kernel(function)


def _make_multiply_add() -> Callable[..., Any]:
    from numba import float64
    from numba.extending import intrinsic

    def emit(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        product = builder.fmul(arguments[0], arguments[1], flags=("contract",))
        return builder.fadd(product, arguments[2], flags=("contract", "reassoc"))

    fused = intrinsic(lambda context, a, b, c: (float64(float64, float64, float64), emit))
    return lambda a, b, c: fused(a, b, c)


@primitive(_make_multiply_add)
def multiply_add(a: float, b: float, c: float) -> float:
    """``a * b + c``. Compiled, it may be fused, and a sum made with it may be reordered."""
    return a * b + c


@kernel
def quick_exp(x: float) -> float:
    """``exp`` without branches, for ``x`` within 700 of zero (Cody and Waite, 1980)."""
    shifted = x * _LOG2_E + _ROUNDER
    whole = shifted - _ROUNDER
    rest = (x - whole * _LN2_HIGH) - whole * _LN2_LOW
    series = 0.0
    for k in range(13):
        series = multiply_add(series, rest, _EXP_SERIES[k])
    scale: float = np.int64(np.float64(shifted).view(np.int64) << 52).view(np.float64)
    return series * scale


@kernel
def quick_log1p(x: float) -> float:
    """``log1p`` without branches, for ``x`` from 0 to 1, as twice an inverse tanh."""
    ratio = x / (2.0 + x)
    series = 0.0
    for k in range(14):
        series = multiply_add(series, ratio * ratio, _ATANH_SERIES[k])
    return series * ratio


@kernel
def log_gamma(x: float) -> tuple[float, float]:
    """The log of the gamma function, less log(2 pi) / 2, and its derivative: Stirling's series."""
    product, shift = 1.0, 0.0
    while 0.0 < x < 9.0:
        product *= x
        shift += 1.0 / x
        x += 1.0
    logarithm, s = log(x), 1.0 / (x * x)
    tail = (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / x
    slope = s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s * (1 / 240 - s / 132))))
    return (x - 0.5) * logarithm - x + tail - log(product), logarithm - 0.5 / x - slope - shift


@kernel
def log_rising(x: float, k: float) -> tuple[float, float]:
    """log(gamma(x + k) / gamma(x)) and its derivative in ``x``, without cancelling for large x."""
    end = x + k
    if x < 1e3:
        top, top_slope = log_gamma(end)
        bottom, bottom_slope = log_gamma(x)
        return top - bottom, top_slope - bottom_slope
    growth, gap = log1p(k / x), k / (x * end)
    value = (x - 0.5) * growth + k * log(end) - k - gap / 12
    return value, growth + gap / 2 + gap * (1 / x + 1 / end) / 12


@kernel
def dot(a: Doubles, b: Doubles) -> float:
    """The inner product, over the length of ``a``."""
    total = 0.0
    for i in range(a.size):
        total = multiply_add(a[i], b[i], total)
    return total


@kernel
def add_multiple(target: Doubles, factor: float, source: Doubles) -> None:
    """Add ``factor * source`` to ``target``, over the length of ``source``."""
    for i in range(source.size):
        target[i] = multiply_add(factor, source[i], target[i])


@kernel
def copy(target: Doubles, source: Doubles) -> None:
    """Copy ``source`` to the start of ``target``."""
    for i in range(source.size):
        target[i] = source[i]


@kernel
def clear(target: Doubles) -> None:
    """Fill with zeros."""
    for i in range(target.size):
        target[i] = 0.0
