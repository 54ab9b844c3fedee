"""Choosing the kind of generator, and setting, saving and restoring its state."""

import contextlib
import re
from collections.abc import Iterator

import numpy as np

from rtwin.core.arrays import Integers, Strings
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.vectors import MAX_INTEGER, VectorLike, as_doubles
from rtwin.random.lecuyer import FIRST_MODULUS, SECOND_MODULUS, SEEDS, jumped
from rtwin.random.mersenne import BLOCK, temper
from rtwin.random.stream import (
    BOX_MULLER,
    INVERSION,
    KIND,
    LECUYER,
    MERSENNE_TWISTER,
    NORMAL_KIND,
    REJECTION,
    ROUNDING,
    SAMPLE_KIND,
    SPARE_NORMAL,
    STREAM,
)

# For each place in the state: its name, and the kinds that rtwin has, the default first.
_KINDS = {
    KIND: ("kind", {MERSENNE_TWISTER: "Mersenne-Twister", LECUYER: "L'Ecuyer-CMRG"}),
    NORMAL_KIND: ("normal_kind", {INVERSION: "Inversion", BOX_MULLER: "Box-Muller"}),
    SAMPLE_KIND: ("sample_kind", {REJECTION: "Rejection", ROUNDING: "Rounding"}),
}
# The first element of `.Random.seed`, as its help page describes it.
_HEADERS = {
    kind + 100 * normal + 10000 * sampling: (kind, normal, sampling)
    for kind in _KINDS[KIND][1]
    for normal in _KINDS[NORMAL_KIND][1]
    for sampling in _KINDS[SAMPLE_KIND][1]
}
_NOT_A_SEED = "supplied seed is not a valid integer"


@public("bits")
def set_seed(
    seed: VectorLike,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: str | None = None,
) -> None:
    """Start R's stream of random numbers from a seed; None takes a fresh one from the system.

    The kinds are those of `RNGkind`.
    """
    if seed is not None and (type(seed) is not int or abs(seed) > MAX_INTEGER):
        numbers = as_doubles(seed, _NOT_A_SEED)
        if not numbers.size or not abs(numbers[0]) < MAX_INTEGER + 1:
            raise RError(_NOT_A_SEED)
        seed = int(numbers[0])
    with STREAM.lock:
        if STREAM.interceptor is not None:
            STREAM.interceptor("set_seed")
            return
        if not (kind is None and normal_kind is None and sample_kind is None):
            _choose_kinds(kind, normal_kind, sample_kind)
        STREAM.seed(seed)


@public("bits")
def RNGkind(
    kind: str | None = None, normal_kind: str | None = None, sample_kind: str | None = None
) -> Strings:
    """Change the generators, and return the three kinds as they were before.

    ``kind`` is "Mersenne-Twister" or "L'Ecuyer-CMRG", ``normal_kind`` "Inversion" or "Box-Muller",
    and ``sample_kind`` "Rejection" or, as before R 3.6, "Rounding". Each may be "default".
    """
    with STREAM.lock:
        before = [names[STREAM.cells[place]] for place, (_, names) in _KINDS.items()]
        if not (kind is None and normal_kind is None and sample_kind is None):
            if STREAM.interceptor is not None:
                STREAM.interceptor("set_seed")
            else:
                _choose_kinds(kind, normal_kind, sample_kind)
    return np.array(before, object)


@public("bits")
def RNGversion(vstr: str) -> Strings:
    """Use the default generators of a version of R from "1.7.0" on, and return the former kinds."""
    numbers = re.match(r"(\d+)\.(\d+)", str(vstr))
    if numbers is None:
        raise RError(f"malformed version string: {vstr!r}")
    version = (int(numbers[1]), int(numbers[2]))
    if version < (1, 7):
        raise RError("the generators of R before 1.7.0 are not implemented")
    return RNGkind("default", "default", "Rounding" if version < (3, 6) else "default")


def _choose_kinds(*wanted: str | None) -> None:
    pairs = zip(_KINDS, wanted, strict=True)
    codes = {place: _code(place, name) for place, name in pairs if name is not None}
    if codes.get(SAMPLE_KIND) == ROUNDING:
        warn("non-uniform 'Rounding' sampler used")
    # A new generator is seeded by one draw from the old, even if it is the same kind.
    seed = int(STREAM.uniform() * (2**32 - 1)) if KIND in codes else None
    for place, code in codes.items():
        STREAM.cells[place] = code
    if NORMAL_KIND in codes:
        STREAM.cells[SPARE_NORMAL] = 0
    if seed is not None:
        STREAM.seed(seed)


def _code(place: int, wanted: str) -> int:
    argument, names = _KINDS[place]
    if wanted == "default":
        return next(iter(names))
    matches = [code for code, name in names.items() if name.startswith(str(wanted))]
    if len(matches) != 1:
        known = " and ".join(f'"{name}"' for name in names.values())
        raise RError(f"{argument} {wanted!r} is not implemented: rtwin has {known}")
    return matches[0]


@public("bits", ".Random.seed")
def random_seed() -> Integers:
    """The generator's state, equal to R's ``.Random.seed``."""
    with STREAM.lock:
        cells, words = STREAM.cells, STREAM.words
        header = int(cells[KIND] + 100 * cells[NORMAL_KIND] + 10000 * cells[SAMPLE_KIND])
        position = STREAM.position[0]
        if cells[KIND] == LECUYER:
            if position == BLOCK:
                return _with_header(header, words[:SEEDS].tolist())
            return _with_header(header, jumped(words[SEEDS : 2 * SEEDS].tolist(), position))
        state = np.empty(BLOCK + 2, np.int64)
        state[0], state[1], state[2:] = header, position, words.view(np.int32)
        return state


def _with_header(header: int, seeds: list[int]) -> Integers:
    return np.array([header] + [seed - 2**32 if seed >> 31 else seed for seed in seeds], np.int64)


def _checked_state(state: VectorLike) -> tuple[int, list[int]]:
    """The header and the unsigned words. R shows the word 2^31 as NA."""
    if type(state) is not np.ndarray or state.dtype.kind != "i" or state.ndim != 1:
        numbers = as_doubles(state, "invalid state of the generator")
        numbers = np.where(numbers != numbers, -(2.0**31), numbers)
        state = numbers.clip(-(2**31), 2**32).astype(np.int64)
        if (state != numbers).any():
            raise RError("the state of a generator must be made of 32-bit integers")
    words = state.astype(np.uint32).tolist()
    header = words.pop(0) if words else 0
    if header not in _HEADERS:
        raise RError("this is not the state of a generator that rtwin has")
    if _HEADERS[header][0] == LECUYER:
        is_sound = len(words) == SEEDS and 0 < max(words[:3]) < FIRST_MODULUS
        is_sound = is_sound and 0 < max(words[3:]) < SECOND_MODULUS
    else:
        is_sound = len(words) == BLOCK + 1 and words[0] <= BLOCK and any(words[1:])
    if not is_sound:
        raise RError("this state of the generator has the wrong length or impossible values")
    return header, words


@public("own")
def set_random_seed(state: VectorLike) -> None:
    """Restore a state, with its kinds, from `random_seed` or from R's ``.Random.seed``."""
    header, words = _checked_state(state)
    with STREAM.lock:
        if STREAM.interceptor is not None:
            STREAM.interceptor("set_seed")
            return
        STREAM.state[KIND:SPARE_NORMAL] = _HEADERS[header]
        if STREAM.cells[NORMAL_KIND] != BOX_MULLER:
            STREAM.cells[SPARE_NORMAL] = 0
        if STREAM.cells[KIND] == LECUYER:
            STREAM.words[:SEEDS], STREAM.position[0] = words, BLOCK
        else:
            # R reads a position of 0 as the end of the block.
            STREAM.words[:], STREAM.position[0] = words[1:], words[0] or BLOCK
            temper(STREAM.words, STREAM.state)


@public("own")
@contextlib.contextmanager
def using_stream(state: VectorLike) -> Iterator[None]:
    """Draw from ``state`` inside a ``with`` block, then go back to the stream as it was.

    Other threads wait to draw until the block ends, so a task gives the same result in any worker.
    """
    with STREAM.lock:
        outer = STREAM.state.copy()
        set_random_seed(state)
        STREAM.cells[SPARE_NORMAL] = 0
        try:
            yield
        finally:
            STREAM.state[:] = outer


@public("bits")
def nextRNGStream(seed: VectorLike) -> Integers:
    """The L'Ecuyer-CMRG state 2^127 draws after ``seed``: a stream for another worker."""
    return _ahead(seed, 2**127)


@public("bits")
def nextRNGSubStream(seed: VectorLike) -> Integers:
    """The L'Ecuyer-CMRG state 2^76 draws after ``seed``."""
    return _ahead(seed, 2**76)


def _ahead(seed: VectorLike, steps: int) -> Integers:
    header, words = _checked_state(seed)
    if _HEADERS[header][0] != LECUYER:
        raise RError("invalid value of 'seed': it is not a state of L'Ecuyer-CMRG")
    return _with_header(header, jumped(words, steps))
