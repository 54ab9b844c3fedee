"""The discrete Fourier transform."""

import numpy as np

from rtwin.base.operands import mapped
from rtwin.core.arrays import Array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike


@public("close")
def fft(z: VectorLike, inverse: bool = False) -> Value:
    """The Fourier transform along every axis. As in R, the inverse is not divided by the length."""

    def transformed(values: Array) -> Array:
        if values.dtype.kind in "OM":
            raise RError("non-numeric argument")
        numbers = np.asarray(values)
        if not numbers.size:
            return numbers.astype(np.complex128)
        if numbers.ndim == 1:
            return np.fft.ifft(numbers, norm="forward") if inverse else np.fft.fft(numbers)
        return np.fft.ifftn(numbers, norm="forward") if inverse else np.fft.fftn(numbers)

    return mapped(transformed, z)
