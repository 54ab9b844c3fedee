"""Elementwise mathematics with the last bit of C's functions, which NumPy's lack."""

import builtins
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.operands import are_plain, elementwise, mapped
from rtwin.base.rounding import round as r_round
from rtwin.core import primitives
from rtwin.core.arrays import Array, Doubles, labelled, storage_of, under_names, with_attributes_of
from rtwin.core.conditions import RError, warn
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.levels import public
from rtwin.core.missing import has_nan
from rtwin.core.options import OPTIONS
from rtwin.core.threads import in_threads
from rtwin.core.vectors import (
    DOUBLE,
    INTEGER,
    LOGICAL,
    QUIET,
    REAL_TYPES,
    Value,
    VectorLike,
    as_array,
    is_factor,
    is_frame,
    is_plain,
)

_ALSO_COMPLEX = ("exp", "log", "sin", "cos")
# From this length on, starting threads pays.
_MANY = 400_000


class MathLoop(DirectEntry):
    """A loop over one of C's functions. Until it is compiled, `math` does the work, if it can.

    It returns how many NaNs it made of numbers.
    """

    def __init__(self, loop: Callable[..., int], strict: Callable[..., float], signature: str):
        super().__init__(loop, signature, cost=6e-8, nogil=True)
        self.strict = strict

    def fill(self, *columns: Doubles) -> int:
        """`run`, on several cores if the vectors are long."""
        if len(columns[0]) < _MANY:
            return self.run(*columns)  # type: ignore[no-any-return]
        loop = self.for_size(len(columns[0]))
        return in_threads(loop, columns) if loop is self._compiled else loop(*columns)

    def of_pairs(self, x: Array, y: Array) -> Array:
        """The results for plain doubles of one shape, or where one side is a single number."""
        if x.ndim == 1 and x.shape == y.shape:
            self.fill(x, y, out := np.empty(len(x)))
            return out
        shape = y.shape if x.size == 1 and (y.size != 1 or y.ndim > x.ndim) else x.shape
        out = np.empty(math.prod(shape))
        self.fill(*[v.ravel() if v.size == out.size else v.repeat(out.size) for v in (x, y)], out)
        return out.reshape(shape)

    def interpreted(self, *arguments: Any) -> Any:
        *inputs, out = arguments
        try:
            out[:] = np.fromiter(
                map(self.strict, *[numbers.data for numbers in inputs]), DOUBLE, len(out)
            )
        except (ValueError, OverflowError):
            return super().interpreted(*arguments)
        return 0


def _numeric(values: Array) -> Array:
    if type(values) is ndarray and values.dtype is DOUBLE:
        return values
    if values.dtype.kind in "OM":
        raise RError("non-numeric argument to mathematical function")
    if values.dtype.kind == "c":
        raise RError("complex arguments are not implemented")
    return np.asarray(values, DOUBLE)


def _check_nans(values: Array, *inputs: Array) -> Array:
    if has_nan(values):
        undefined = np.isnan(values)
        for given in inputs:
            undefined &= given == given
        if undefined.any():
            warn("NaNs produced")
    return values


class _Function:
    """One of C's functions of a double, over any value of R's."""

    def __init__(
        self, primitive: Callable[[float], float], strict: Callable[[float], float]
    ) -> None:
        def loop(x: Doubles, out: Doubles) -> int:
            undefined = 0
            for i in range(len(x)):
                out[i] = primitive(x[i])
                if out[i] != out[i] and x[i] == x[i]:
                    undefined += 1
            return undefined

        self._strict = strict
        self.loop = MathLoop(loop, strict, "SD")

    def counted(self, values: Array) -> tuple[Array, int]:
        """The results, and how many of them are NaNs made of numbers."""
        numbers = _numeric(values)
        out = np.empty(numbers.size)
        if numbers.ndim == 1:
            return out, self.loop.fill(numbers, out)
        order: Any = "F" if numbers.flags.f_contiguous else "C"
        undefined = self.loop.fill(numbers.ravel(order), out)
        return out.reshape(numbers.shape, order=order), undefined

    def _checked(self, values: Array) -> Array:
        if values.dtype.kind == "c" and (name := self._strict.__name__) in _ALSO_COMPLEX:
            return np.asarray(QUIET.copy().run(getattr(np, name), np.asarray(values)))
        results, undefined = self.counted(values)
        if undefined:
            warn("NaNs produced")
        return results

    def apply(self, x: VectorLike) -> Value:
        if type(x) in REAL_TYPES:
            try:
                return self._strict(x)
            except (ValueError, OverflowError):
                pass
        elif type(x) is ndarray and x.dtype is DOUBLE and x.ndim == 1 and 1 < len(x) < _MANY:
            if self.loop.run(x, out := np.empty(len(x))):
                warn("NaNs produced")
            return out
        return _mathematics(self._checked, x)


def _mathematics(operation: Callable[[Array], Array], x: VectorLike) -> Value:
    if is_plain(x):
        return operation(x)
    if (bare := under_names(x)) is not None:
        return with_attributes_of(x, operation(bare))
    if is_factor(x):
        raise RError("this function is not meaningful for factors")
    if x is None:
        raise RError("non-numeric argument to mathematical function")
    return mapped(operation, x)


def _exactly(operation: np.ufunc, x: VectorLike) -> Value:
    """One of the functions that NumPy computes as C does."""
    if type(x) is ndarray and x.dtype is DOUBLE and x.size > 1:
        return operation(x)
    return _mathematics(lambda values: operation(_numeric(values)), x)


def _c_function(name: str) -> _Function:
    return _Function(getattr(primitives, name), getattr(math, name))


_EXP, _EXPM1, _LOG, _LOG1P, _LOG2, _LOG10 = map(
    _c_function, ("exp", "expm1", "log", "log1p", "log2", "log10")
)
_SIN, _COS, _TAN, _ASIN, _ACOS, _ATAN, _SINH, _COSH, _TANH = map(
    _c_function, ("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh")
)
_ASINH, _ACOSH, _ATANH = (
    _Function(primitives._like_c(strict, lenient), strict)
    for strict, lenient in (
        (math.asinh, np.arcsinh),
        (math.acosh, np.arccosh),
        (math.atanh, np.arctanh),
    )
)


@public("bits")
def exp(x: VectorLike) -> Value:
    """The exponential function."""
    return math.exp(x) if type(x) is float and x < 700.0 else _EXP.apply(x)


@public("bits")
def expm1(x: VectorLike) -> Value:
    """``exp(x) - 1``, accurate near 0."""
    return _EXPM1.apply(x)


def _log_to_base(x: Array, base: Array) -> Array:
    with np.errstate(all="ignore"):
        values = _LOG.counted(x)[0] / _LOG.counted(base)[0]
    for special, function in ((10, _LOG10), (2, _LOG2)):
        if (base == special).any():
            values = np.where(base == special, function.counted(x)[0], values)
    return _check_nans(values, x, base)


@public("bits")
def log(x: VectorLike, base: VectorLike = None) -> Value:
    """The logarithm, natural unless ``base`` is given. A negative gives NaN and a warning."""
    if base is None:
        return math.log(x) if type(x) is float and x > 0.0 else _LOG.apply(x)
    if type(base) in REAL_TYPES and base in (2, 10):
        return _LOG2.apply(x) if base == 2 else _LOG10.apply(x)
    if is_frame(x):
        return mapped(lambda column: as_array(log(column, base)), x)
    return elementwise(_log_to_base, x, base, keep_class=True)


@public("bits")
def log1p(x: VectorLike) -> Value:
    """``log(1 + x)``, accurate near 0."""
    return _LOG1P.apply(x)


@public("bits")
def log2(x: VectorLike) -> Value:
    """The logarithm to base 2."""
    return _LOG2.apply(x)


@public("bits")
def log10(x: VectorLike) -> Value:
    """The logarithm to base 10."""
    return _LOG10.apply(x)


@public("bits")
def sin(x: VectorLike) -> Value:
    """The sine of an angle in radians."""
    return _SIN.apply(x)


@public("bits")
def cos(x: VectorLike) -> Value:
    """The cosine of an angle in radians."""
    return _COS.apply(x)


@public("bits")
def tan(x: VectorLike) -> Value:
    """The tangent of an angle in radians."""
    return _TAN.apply(x)


@public("bits")
def asin(x: VectorLike) -> Value:
    """The inverse sine, in radians."""
    return _ASIN.apply(x)


@public("bits")
def acos(x: VectorLike) -> Value:
    """The inverse cosine, in radians."""
    return _ACOS.apply(x)


@public("bits")
def atan(x: VectorLike) -> Value:
    """The inverse tangent, in radians."""
    return _ATAN.apply(x)


@public("bits")
def sinh(x: VectorLike) -> Value:
    """The hyperbolic sine."""
    return _SINH.apply(x)


@public("bits")
def cosh(x: VectorLike) -> Value:
    """The hyperbolic cosine."""
    return _COSH.apply(x)


@public("bits")
def tanh(x: VectorLike) -> Value:
    """The hyperbolic tangent."""
    return _TANH.apply(x)


@public("bits")
def asinh(x: VectorLike) -> Value:
    """The inverse hyperbolic sine."""
    return _ASINH.apply(x)


@public("bits")
def acosh(x: VectorLike) -> Value:
    """The inverse hyperbolic cosine."""
    return _ACOSH.apply(x)


@public("bits")
def atanh(x: VectorLike) -> Value:
    """The inverse hyperbolic tangent, which is Fisher's z of a correlation."""
    return _ATANH.apply(x)


@public("bits")
def floor(x: VectorLike) -> Value:
    """The largest whole number that is not greater, as a double."""
    if type(x) in REAL_TYPES and math.isfinite(x):
        return math.copysign(math.floor(x), x)
    return _exactly(np.floor, x)


@public("bits")
def ceiling(x: VectorLike) -> Value:
    """The smallest whole number that is not less, as a double."""
    if type(x) in REAL_TYPES and math.isfinite(x):
        return math.copysign(math.ceil(x), x)
    return _exactly(np.ceil, x)


@public("bits")
def trunc(x: VectorLike) -> Value:
    """The whole part, as a double."""
    if type(x) in REAL_TYPES and math.isfinite(x):
        return math.copysign(math.trunc(float(x)), x)
    return _exactly(np.trunc, x)


def _square_roots(values: Array) -> Array:
    if values.dtype.kind == "c":
        return np.sqrt(np.asarray(values))  # type: ignore[no-any-return]
    return _check_nans(QUIET.copy().run(lambda: np.sqrt(_numeric(values))), values)


@public("bits")
def sqrt(x: VectorLike) -> Value:
    """The square root. A negative number gives NaN and a warning."""
    if type(x) in REAL_TYPES and x >= 0.0:
        return math.sqrt(x)
    if is_plain(x) and x.dtype is not LOGICAL and x.item(x.argmin()) >= 0:
        return np.sqrt(x)
    return _mathematics(_square_roots, x)


@public("bits")
def sign(x: VectorLike) -> Value:
    """-1, 0 or 1."""
    if type(x) in REAL_TYPES and x == x:
        return 1.0 if x > 0 else -1.0 if x < 0 else 0.0
    return _exactly(np.sign, x)


def _magnitudes(values: Array) -> Array:
    if values.dtype.kind in "bi":
        return np.abs(np.asarray(values, INTEGER))
    sizes = np.abs(np.asarray(values) if values.dtype.kind == "c" else _numeric(values))
    return labelled(sizes, storage="integer") if storage_of(values) else sizes


@public("bits")
def abs(x: VectorLike) -> Value:
    """The absolute value."""
    if type(x) in REAL_TYPES:
        return builtins.abs(x if type(x) is np.int64 else float(x))
    if type(x) is ndarray and x.dtype is DOUBLE and x.size > 1:
        return np.abs(x)
    return _mathematics(_magnitudes, x)


def _angle_loop(y: Doubles, x: Doubles, out: Doubles) -> int:
    for i in range(len(out)):
        out[i] = math.atan2(y[i], x[i])
    return 0


_ANGLES = MathLoop(_angle_loop, math.atan2, "SSD")


def _angles(y: Array, x: Array) -> Array:
    rise, run = _numeric(y), _numeric(x)
    angles = _ANGLES.of_pairs(rise, run)
    if has_nan(angles):  # NA stays NA
        return np.where(np.isnan(angles), QUIET.copy().run(np.add, rise, run), angles)
    return angles


@public("bits")
def atan2(y: VectorLike, x: VectorLike) -> Value:
    """The angle, in radians, from the x axis to the point (x, y)."""
    is_alike = type(y) is type(x) is ndarray and are_plain(y, x)
    return _angles(y, x) if is_alike else elementwise(_angles, y, x, keep_class=True)


def _part(name: str, x: VectorLike) -> Value:
    if type(x) is ndarray and x.dtype.char in "dD" and x.size > 1:
        return getattr(x, name).copy("K")

    def part(values: Array) -> Array:
        return np.array(getattr(values if values.dtype.kind == "c" else _numeric(values), name))

    return _mathematics(part, x)


@public("bits")
def Re(z: VectorLike) -> Value:
    """The real part, as of the eigenvectors of a transition matrix."""
    return _part("real", z)


@public("bits")
def Im(z: VectorLike) -> Value:
    """The imaginary part."""
    return _part("imag", z)


@public("close")
def Mod(z: VectorLike) -> Value:
    """The modulus of a complex number."""
    sizes = abs(z)
    return sizes if type(sizes) is ndarray and sizes.dtype is DOUBLE else Re(sizes)


@public("bits")
def zapsmall(x: VectorLike, digits: int | None = None) -> Value:
    """Numbers rounded so that those that are tiny beside the largest become 0."""
    sizes = np.abs(_numeric(as_array(x)))
    largest = float(sizes[np.isfinite(sizes)].max(initial=0))
    places = OPTIONS["digits"] if digits is None else digits
    return r_round(x, max(0, places - math.log10(largest)) if largest else places)
