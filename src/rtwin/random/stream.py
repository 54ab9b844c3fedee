"""The one stream of uniforms from which every draw is made.

Its state is a single array, because each further argument slows the call of a compiled kernel:
a pool of uniforms, the position of the next one in it, R's kinds, and the generator's words.
"""

import os
import sys
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtwin.core.arrays import Doubles
from rtwin.core.direct_entry import inlined
from rtwin.core.kernels import Entry, kernel
from rtwin.core.primitives import lanes
from rtwin.random.lecuyer import SECOND_MODULUS, SEEDS, generate
from rtwin.random.mersenne import BLOCK, advance, temper

POSITION, KIND, NORMAL_KIND, SAMPLE_KIND, SPARE_NORMAL = range(BLOCK, BLOCK + 5)
_WORDS = BLOCK + 8

# The codes of the kinds in `.Random.seed`.
MERSENNE_TWISTER, LECUYER = 3, 7
BOX_MULLER, INVERSION = 2, 4
ROUNDING, REJECTION = 0, 1


@inlined
def position_in(state: Doubles) -> int:
    """How many uniforms of the pool are used up. This one cell holds an integer."""
    return int(state.view(np.int64)[POSITION])


@inlined
def move_to(state: Doubles, position: int) -> None:
    state.view(np.int64)[POSITION] = position


@kernel
def refill(state: Doubles) -> None:
    """Fill the pool with the next block of uniforms."""
    words = state[_WORDS:].view(np.uint32)
    if state[KIND] == LECUYER:
        generate(words, state, BLOCK)
    else:
        advance(words)
        temper(words, state)
    move_to(state, 0)


@inlined
def unif_rand(state: Doubles) -> float:
    """The next uniform."""
    if position_in(state) >= BLOCK:
        refill(state)
    position = position_in(state)
    move_to(state, position + 1)
    uniform: float = state[np.uint64(position)]
    return uniform


@kernel
def fill_uniforms(state: Doubles, out: Doubles) -> None:
    """Fill ``out`` with the next uniforms."""
    done = 0
    while done < out.size:
        if position_in(state) >= BLOCK:
            refill(state)
        position = position_in(state)
        count = min(BLOCK - position, out.size - done)
        _copy(state[position:], out[done:], count)
        move_to(state, position + count)
        done += count


@kernel
def _copy(source: Doubles, target: Doubles, count: int) -> None:
    for i in lanes(0, count):
        target[i] = source[i]


_refill = Entry(refill, cost=0)
_fill_uniforms = Entry(fill_uniforms, cost=1e-7)


def _scrambling_steps(count: int) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Multipliers and increments that take x through 1, 2, ... steps of x -> 69069 x + 1."""
    powers = np.cumprod(np.append(1, np.full(count, 69069)), dtype=np.uint32)
    return powers[1:], np.cumsum(powers[:-1], dtype=np.uint32)


# R discards 50 steps.
_MULTIPLIERS, _INCREMENTS = (steps[50:] for steps in _scrambling_steps(51 + BLOCK))
# The first of the rest falls on the place where R holds the position.
_TWISTER_MULTIPLIERS, _TWISTER_INCREMENTS = _MULTIPLIERS[1:], _INCREMENTS[1:]


class Stream:
    """The generator's state, and the lock to hold while a kernel draws from it."""

    __slots__ = ("cells", "interceptor", "lock", "position", "state", "words")

    def __init__(self) -> None:
        self.state: Doubles = np.zeros(_WORDS + BLOCK // 2)
        self.words = self.state[_WORDS:].view(np.uint32)
        # Single elements are read several times faster through a memoryview.
        self.cells: Any = memoryview(self.state)  # type: ignore[arg-type]
        self.position: Any = memoryview(self.state.view(np.int64)[POSITION:KIND])  # type: ignore[arg-type]
        self.lock = threading.RLock()
        # Set while the lock is held, it answers `(function name, *arguments)` in place of a draw.
        self.interceptor: Callable[..., Any] | None = None
        self.state[KIND:SPARE_NORMAL] = MERSENNE_TWISTER, INVERSION, REJECTION
        self.seed(None)

    def seed(self, seed: int | None) -> None:
        """Start afresh from a seed, or from the system's randomness."""
        start = int.from_bytes(os.urandom(4)) if seed is None else seed % 2**32
        with self.lock:
            if self.cells[KIND] == LECUYER:
                scrambled = _MULTIPLIERS * start + _INCREMENTS
                self.words[:SEEDS] = scrambled[scrambled < SECOND_MODULUS][:SEEDS]
            else:
                np.multiply(_TWISTER_MULTIPLIERS, np.array(start, np.uint32), self.words)
                np.add(self.words, _TWISTER_INCREMENTS, self.words)
            self.position[0] = BLOCK
            self.cells[SPARE_NORMAL] = 0

    def uniform(self) -> float:
        """The next uniform, without a call into NumPy or Numba. Hold the lock."""
        position = self.position[0]
        if position == BLOCK:
            self._refill()
            position = 0
        self.position[0] = position + 1
        uniform: float = self.cells[position]
        return uniform

    def uniforms(self, count: int) -> Doubles:
        """The next ``count`` uniforms. Hold the lock."""
        start = self.position[0]
        if start + count <= BLOCK:
            self.position[0] = start + count
            return self.state[start : start + count].copy()
        out = np.empty(count)
        if count > BLOCK:
            _fill_uniforms.run(self.state, out)
            return out
        held = BLOCK - start
        out[:held] = self.state[start:BLOCK]
        self._refill()
        out[held:] = self.state[: count - held]
        self.position[0] = count - held
        return out

    def _refill(self) -> None:
        """NumPy twists a block in less time than Python takes to use it, so never load Numba."""
        if "rtwin.core.compiler" in sys.modules or self.cells[KIND] == LECUYER:
            _refill.run(self.state)
        else:
            refill(self.state)

    def start_in_child(self) -> None:
        """Give a forked process a stream of its own, as R's ``mclapply`` does, and a free lock."""
        if self.lock.acquire(blocking=False):
            self.lock.release()
        else:
            self.lock, self.interceptor = threading.RLock(), None
        self.seed(None)


STREAM = Stream()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=STREAM.start_in_child)
