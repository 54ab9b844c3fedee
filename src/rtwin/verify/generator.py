"""Say how two states of R's generator differ."""

import numpy as np

from rtwin.verify.observation import State
from rtwin.verify.rules import Difference

_WORDS = 624
_MERSENNE_TWISTER = 3  # The last two digits of the code in `.Random.seed[1]`.
_STRIDE = 1 << 18
_FARTHEST = 1 << 25
_SIGNATURE = 4


def describe_states(r: State, python: State) -> Difference:
    if not len(r) or r[0] != python[0]:
        codes = [str(state[0]) if len(state) else "none" for state in (r, python)]
        return Difference("generator", "the kinds differ (see ?RNGkind)", *codes)
    is_twister = r[0] % 100 == _MERSENNE_TWISTER and len(r) == _WORDS + 2
    ahead = _lead(r, python) if is_twister else None
    if not ahead:
        reason = "the states differ, by another seed or by more draws than can be counted"
        return Difference("generator", reason)
    first, second = ("R", "Python") if ahead > 0 else ("Python", "R")
    draws = f"{abs(ahead):,} more uniform draw{'s' * (abs(ahead) != 1)}"
    return Difference("generator", f"{first} made {draws} than {second}")


def _lead(one: State, other: State) -> int | None:
    """How many draws `one` is ahead of `other`, found by running both on with NumPy's twister."""
    engines = [_engine(one), _engine(other)]
    signatures = [_engine(state).random_raw(_SIGNATURE) for state in (other, one)]
    tails = [np.empty(0, np.uint64)] * 2
    for drawn in range(0, _FARTHEST, _STRIDE):
        for side, sign in enumerate((-1, 1)):
            stream = np.concatenate([tails[side], engines[side].random_raw(_STRIDE)])
            for at in np.flatnonzero(stream == signatures[side][0]):
                if np.array_equal(stream[at : at + _SIGNATURE], signatures[side]):
                    return sign * (drawn - len(tails[side]) + int(at))
            tails[side] = stream[-_SIGNATURE:]
    return None


def _engine(state: State) -> np.random.MT19937:
    engine = np.random.MT19937(0)
    position = min(max(int(state[1]), 0), _WORDS)
    engine.state = {
        "bit_generator": "MT19937",
        "state": {"key": state[2:].view(np.uint32), "pos": position},
    }
    return engine
