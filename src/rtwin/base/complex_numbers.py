"""Making complex numbers, and their conjugates and angles."""

import numpy as np

from rtwin.base.maths import Im, Re, atan2, cos, sin
from rtwin.base.operands import mapped
from rtwin.core.arrays import Array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, as_count, as_doubles, recycled, result


@public("bits")
def complex(
    length_out: int = 0,
    real: VectorLike = None,
    imaginary: VectorLike = None,
    modulus: VectorLike = None,
    argument: VectorLike = None,
) -> Value:
    """Complex numbers from their ``real`` and ``imaginary`` parts, or from polar coordinates."""
    is_polar = modulus is not None or argument is not None
    if is_polar:
        given = (1 if modulus is None else modulus, 0 if argument is None else argument)
    else:
        given = (real, imaginary)
    numbers = [as_doubles(part) for part in given]
    size = max(as_count(length_out, "length.out"), *map(len, numbers))
    first, second = (recycled(part, size) if len(part) else np.zeros(size) for part in numbers)
    values = np.empty(size, np.complex128)
    values.real = first * cos(second) if is_polar else first
    values.imag = first * sin(second) if is_polar else second
    return result(values)


def _conjugates(values: Array) -> Array:
    if values.dtype.kind in "OM":
        raise RError("non-numeric argument to function")
    return np.asarray(values, None if values.dtype.kind == "c" else float).conj()


@public("bits")
def Conj(z: VectorLike) -> Value:
    """The complex conjugate."""
    is_plain = type(z) is np.ndarray and z.dtype.char == "D" and z.size > 1
    return z.conj() if is_plain else mapped(_conjugates, z)


@public("bits")
def Arg(z: VectorLike) -> Value:
    """The angle of a complex number, from -pi to pi."""
    return atan2(Im(z), Re(z))
