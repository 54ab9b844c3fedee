"""The Mersenne Twister, a block at a time.

Matsumoto and Nishimura (1998), Mersenne Twister, ACM TOMACS 8(1), 3-30.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.primitives import lanes

BLOCK = 624
_MIDDLE = 397
_RUN = BLOCK - _MIDDLE
_TO_UNIT = 2.0**-32
# R never returns 0: the word 0 gives half of 1 / (2^32 - 1).
_SMALLEST = 0.5 * 2.328306437080797e-10


@kernel
def _twisted(word: Any, following: Any, middle: Any) -> Any:
    joined = (word & 0x80000000) | (following & 0x7FFFFFFF)
    return middle ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)


@kernel
def advance(words: NDArray[np.uint32]) -> None:
    """Replace the 624 words by the next 624, in runs that do not depend on themselves."""
    for i in lanes(0, _RUN):
        words[i] = _twisted(words[i], words[i + 1], words[i + _MIDDLE])
    for i in lanes(_RUN, 2 * _RUN):
        words[i] = _twisted(words[i], words[i + 1], words[i - _RUN])
    for i in lanes(2 * _RUN, BLOCK - 1):
        words[i] = _twisted(words[i], words[i + 1], words[i - _RUN])
    words[BLOCK - 1] = _twisted(words[BLOCK - 1], words[0], words[_MIDDLE - 1])


@kernel
def temper(words: NDArray[np.uint32], uniforms: Doubles) -> None:
    """Write the uniform that each word stands for."""
    for i in lanes(0, BLOCK):
        word = words[i]
        word = np.uint32(word ^ (word >> 11))
        word = np.uint32(word ^ ((word << 7) & 0x9D2C5680))
        word = np.uint32(word ^ ((word << 15) & 0xEFC60000))
        word = np.uint32(word ^ (word >> 18))
        uniforms[i] = word * _TO_UNIT + (word == 0) * _SMALLEST
