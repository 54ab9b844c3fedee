"""Kernels that choose positions with equal probabilities. Results count from 1."""

import numpy as np

from rtwin.core.arrays import Doubles, Integers
from rtwin.core.direct_entry import inlined
from rtwin.core.kernels import kernel
from rtwin.core.primitives import floor
from rtwin.core.vectors import MAX_INTEGER
from rtwin.random.stream import ROUNDING, SAMPLE_KIND, unif_rand

_FIRST_UNIFORM_STEPS = 2.0**25
_MOST_TRIES = 100


@inlined
def _candidate(state: Doubles, n: int) -> int:
    """The low bits of 16-bit pieces, which are to be drawn again unless they are below n."""
    if state[SAMPLE_KIND] == ROUNDING:
        u = unif_rand(state)
        if n > MAX_INTEGER:
            u = (floor(_FIRST_UNIFORM_STEPS * u) + unif_rand(state)) / _FIRST_UNIFORM_STEPS
        return min(int(n * u), n - 1)
    # The exponent of a double is the length in bits of a whole number.
    bits = int(np.float64(2 * n - 1).view(np.int64) >> 52) - 1023
    value = 0
    for _ in range(1 + (bits >> 4)):
        value = (value << 16) | int(unif_rand(state) * 65536)
    return value & ((1 << bits) - 1)


@kernel
def unif_index(state: Doubles, n: int) -> int:
    """One of 0, ..., n - 1."""
    while True:
        value = _candidate(state, n)
        if value < n:
            return value


@kernel
def fill_indices(state: Doubles, out: Integers, n: int, shrinking: int) -> None:
    """Like `unif_index`, with n less by ``shrinking`` each time, and no branch to mispredict."""
    done = 0
    while done < out.size:
        out[done] = value = _candidate(state, n - shrinking * done)
        done += int(value < n - shrinking * done)


@kernel
def with_replacement(state: Doubles, out: Integers, n: int) -> None:
    fill_indices(state, out, n, 0)
    for i in range(out.size):
        out[i] += 1


@kernel
def without_replacement(state: Doubles, out: Integers, moved: Integers) -> None:
    """Each item taken is replaced by the last one left.

    ``moved`` starts as zeros, which stand for items still in place, so that a small sample from a
    large population touches little memory.
    """
    fill_indices(state, out, moved.size, 1)
    for i in range(out.size):
        place, last = out[i], moved.size - i - 1
        out[i] = (moved[place] ^ place) + 1
        moved[place] = moved[last] ^ last ^ place


@kernel
def by_rejecting_repeats(state: Doubles, out: Integers, n: int, seen: Integers) -> None:
    """``seen`` is an empty hash table whose size is a power of 2, at least twice the sample's."""
    for i in range(out.size):
        for _ in range(_MOST_TRIES):
            out[i] = item = unif_index(state, n) + 1
            slot = item & (seen.size - 1)
            while seen[slot] != 0 and seen[slot] != item:
                slot = (slot + 1) & (seen.size - 1)
            if seen[slot] == 0:
                seen[slot] = item
                break
