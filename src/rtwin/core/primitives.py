"""The mathematics that kernels may call, with one behaviour interpreted and compiled.

Python's `math` raises where C returns NaN or an infinity, NumPy's functions differ from C's in
the last bit, and ``**`` differs between the two forms. These give C's answers in both.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from rtwin.core.kernels import kernel, primitive


def _like_c(strict: Callable[[float], float], lenient: np.ufunc) -> Callable[[float], float]:
    @primitive(lambda: lambda x: strict(x))
    def function(x: float) -> Any:
        try:
            return np.float64(strict(x))
        except (ValueError, OverflowError):
            return lenient(x)

    function.__name__ = function.__qualname__ = strict.__name__
    return function


def _exact(ufunc: np.ufunc) -> Callable[[float], float]:
    @primitive(lambda: lambda x: ufunc(np.float64(x)))
    def function(x: float) -> Any:
        return ufunc(np.float64(x))

    function.__name__ = function.__qualname__ = ufunc.__name__
    return function


exp = _like_c(math.exp, np.exp)
expm1 = _like_c(math.expm1, np.expm1)
log = _like_c(math.log, np.log)
log1p = _like_c(math.log1p, np.log1p)
log2 = _like_c(math.log2, np.log2)
log10 = _like_c(math.log10, np.log10)
sin = _like_c(math.sin, np.sin)
cos = _like_c(math.cos, np.cos)
tan = _like_c(math.tan, np.tan)
asin = _like_c(math.asin, np.arcsin)
acos = _like_c(math.acos, np.arccos)
atan = _like_c(math.atan, np.arctan)
sinh = _like_c(math.sinh, np.sinh)
cosh = _like_c(math.cosh, np.cosh)
tanh = _like_c(math.tanh, np.tanh)
sqrt = _exact(np.sqrt)
floor = _exact(np.floor)
ceil = _exact(np.ceil)
trunc = _exact(np.trunc)
rint = _exact(np.rint)


@primitive(lambda: lambda x, y: math.pow(np.float64(x), np.float64(y)))
def power(x: float, y: float) -> Any:
    """C's ``pow``."""
    try:
        return np.float64(math.pow(x, y))
    except (ValueError, OverflowError):
        return np.power(np.float64(x), np.float64(y))


@kernel
def is_na(x: float) -> bool:
    """Whether a double is NA, and not another NaN."""
    return x != x and np.float64(x).view(np.int64) & 0xFFFFFFFF == 1954


@primitive(lambda: lambda start, stop: range(start, stop))
def lanes(start: int, stop: int) -> Iterable[Any]:
    """``range`` for a loop without branches whose turns read nothing that an earlier one wrote.

    Interpreted, it yields all indices as one array, so NumPy runs the body once.
    """
    return (np.arange(start, stop),)


def _long_double(name: str) -> Callable[[], Callable[..., Any]]:
    def make() -> Callable[..., Any]:
        from rtwin.core import long_double

        operation = getattr(long_double, name)
        return lambda x: operation(x)

    return make


@primitive(_long_double("widen"))
def widen(x: float) -> Any:
    """A number as the platform's long double, in which R accumulates. It has ``+ - * /``."""
    return np.longdouble(x)


@primitive(_long_double("narrow"))
def narrow(x: Any) -> float:
    """A long double rounded to a double."""
    return np.float64(x)


@primitive(_long_double("square_root"))
def wide_sqrt(x: Any) -> Any:
    """The square root of a long double."""
    return np.sqrt(x)
