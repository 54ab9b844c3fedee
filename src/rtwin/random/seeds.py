"""Setting, saving and restoring the generator's state."""

import numpy as np

from rtwin.core.arrays import Integers
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import MAX_INTEGER, VectorLike, as_doubles
from rtwin.random.mersenne import BLOCK, temper
from rtwin.random.stream import POSITION, STREAM

# Mersenne Twister, Inversion and Rejection, coded as `?.Random.seed` describes.
_KINDS = 10403


@public("bits")
def set_seed(seed: VectorLike) -> None:
    """Start R's stream of random numbers from a seed; None takes a fresh one from the system."""
    if seed is None:
        STREAM.seed(None)
        return
    numbers = as_doubles(seed, "supplied seed is not a valid integer")
    if not numbers.size or not abs(numbers[0]) < MAX_INTEGER + 1:
        raise RError("supplied seed is not a valid integer")
    STREAM.seed(int(numbers[0]))


@public("bits", ".Random.seed")
def random_seed() -> Integers:
    """The generator's state, equal to R's ``.Random.seed``."""
    with STREAM.lock:
        header = [_KINDS, int(STREAM.state[POSITION])]
        return np.concatenate([header, STREAM.words.view(np.int32)], dtype=np.int64)


@public("own")
def set_random_seed(state: VectorLike) -> None:
    """Restore a state that came from `random_seed` or from R's ``.Random.seed``."""
    numbers = np.nan_to_num(as_doubles(state), nan=-(2**31)).astype(np.int64)
    if len(numbers) != BLOCK + 2 or numbers[0] != _KINDS or not 0 <= numbers[1] <= BLOCK:
        raise RError("this is not the state of a generator that rtwin has")
    with STREAM.lock:
        words = STREAM.words
        words[:] = numbers[2:].astype(np.uint32)
        temper(words, STREAM.state)
        STREAM.state[POSITION] = numbers[1]
