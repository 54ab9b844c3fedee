"""The combined multiple-recursive generator MRG32k3a, and jumps along it.

L'Ecuyer (1999), Good parameters and implementations for combined multiple recursive random number
generators, Operations Research 47, 159-164. L'Ecuyer, Simard, Chen and Kelton (2002), An
object-oriented random-number package with many long streams and substreams, ibid. 50, 1073-1075.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel

SEEDS = 6
FIRST_MODULUS = 4294967087
SECOND_MODULUS = 4294944443
_TO_UNIT = 2.328306549295727688e-10
_STEPS = (
    (((0, 1, 0), (0, 0, 1), (-810728, 1403580, 0)), FIRST_MODULUS),
    (((0, 1, 0), (0, 0, 1), (-1370589, 0, 527612)), SECOND_MODULUS),
)


@kernel
def generate(words: NDArray[np.uint32], uniforms: Doubles, count: int) -> None:
    """Write ``count`` uniforms. The first six words advance; the next six keep the start."""
    for i in range(SEEDS):
        words[SEEDS + i] = words[i]
    a, b, c = int(words[0]), int(words[1]), int(words[2])
    d, e, f = int(words[3]), int(words[4]), int(words[5])
    for i in range(count):
        a, b, c = b, c, (1403580 * b + 810728 * (FIRST_MODULUS - a)) % FIRST_MODULUS
        d, e, f = e, f, (527612 * f + 1370589 * (SECOND_MODULUS - d)) % SECOND_MODULUS
        uniforms[i] = (c - f if c > f else c - f + FIRST_MODULUS) * _TO_UNIT
    words[0], words[1], words[2], words[3], words[4], words[5] = a, b, c, d, e, f


def jumped(seeds: list[int], steps: int) -> list[int]:
    """The six seeds after so many draws."""
    a, b, c, d, e, f = seeds
    first, second = _jumps(steps)
    moved = [(x * a + y * b + z * c) % FIRST_MODULUS for x, y, z in first]
    return moved + [(x * d + y * e + z * f) % SECOND_MODULUS for x, y, z in second]


@functools.cache
def _jumps(steps: int) -> list[list[list[int]]]:
    """The matrix of so many steps, for each half of the generator."""
    if steps == 0:
        return [np.identity(3, int).tolist()] * 2
    jumps = []
    for root, (step, modulus) in zip(_jumps(steps // 2), _STEPS, strict=True):
        square = np.array(root, object) @ np.array(root, object)
        jumps.append(
            ((square @ np.array(step, object) if steps % 2 else square) % modulus).tolist()
        )
    return jumps
