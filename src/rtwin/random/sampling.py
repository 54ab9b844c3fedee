"""Random samples and permutations."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, Integers, RArray, labelled
from rtwin.core.conditions import RError
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.levels import public
from rtwin.core.lists import is_list, list_parts, make_list
from rtwin.core.vectors import (
    MAX_INTEGER,
    MAX_LENGTH,
    Value,
    VectorLike,
    as_array,
    as_count,
    as_doubles,
    as_vector,
    is_factor,
    is_frame,
    result,
    typeof,
)
from rtwin.random.indices import by_rejecting_repeats, with_replacement, without_replacement
from rtwin.random.stream import STREAM
from rtwin.random.weights import normalise, weighted_with_replacement, weighted_without_replacement

_LARGEST_POPULATION = 4.5e15
_ONE = np.array(1)  # NumPy is slower to subtract a Python int
_HASH_ABOVE = 10_000_000
_BAD_WEIGHTS = {
    -2: "negative probability",
    -1: "NA in probability vector",
    0: "no positive probabilities",
}

_with_replacement = DirectEntry(with_replacement, "DIi", cost=3e-6)
_without_replacement = DirectEntry(without_replacement, "DII", cost=3e-6)
_by_rejecting_repeats = DirectEntry(by_rejecting_repeats, "DIiI", cost=3e-6)
_normalise = DirectEntry(normalise, "DD", cost=5e-7)
_weighted_with_replacement = DirectEntry(weighted_with_replacement, "DIDI", cost=5e-6)
_weighted_without_replacement = DirectEntry(weighted_without_replacement, "DIDID", cost=2e-5)


@public("bits")
def sample(
    x: VectorLike, size: VectorLike = None, replace: bool = False, prob: VectorLike = None
) -> Value:
    """``size`` elements of ``x`` at random, by default all. One number n >= 1 stands for 1..n."""
    if type(x) is int and x >= 1:
        return sample_int(x, size, replace, prob)
    if type(x) is np.ndarray and x.ndim == 1 and x.size > 1:
        return result(as_array(x[_positions(x.size, size, replace, prob) - _ONE]))
    if type(x) is range:
        positions = _positions(len(x), size, replace, prob) if len(x) != 1 else None
        if positions is not None:
            is_identity = x.start == x.step == 1
            return result(positions if is_identity else positions * x.step + (x.start - x.step))
    elif not isinstance(x, np.ndarray) and (is_list(x) or is_frame(x) or is_factor(x)):
        return _sample_other(x, size, replace, prob)
    values = as_vector(x)
    if len(values) == 1 and values.dtype.kind in "if" and typeof(values) != "logical":
        number = values.item()
        if 1 <= number < np.inf:
            return sample_int(number, size, replace, prob)
    places = _positions(len(values), size, replace, prob) - 1
    if isinstance(values, RArray) and values.r_class != "table":
        values = labelled(values, values.dimnames, storage=values.storage)
    return result(values[places])


def _sample_other(x: Any, size: VectorLike, replace: bool, prob: VectorLike) -> Value:
    if is_frame(x):
        return x.iloc[:, _positions(x.shape[1], size, replace, prob) - 1].copy()
    places = _positions(len(x), size, replace, prob) - 1
    if is_factor(x):
        return getattr(x, "array", x).take(places)
    items, names = list_parts(x)
    return make_list([items[i] for i in places], names and [names[i] for i in places])


@public("bits")
def sample_int(
    n: VectorLike,
    size: VectorLike = None,
    replace: bool = False,
    prob: VectorLike = None,
    useHash: bool | None = None,
) -> Value:
    """``size`` of the numbers 1..n at random, by default all."""
    if type(n) is not int:
        numbers = as_doubles(n, "invalid first argument")
        n = numbers.item() if numbers.size == 1 else -1
    if not 0 <= n <= _LARGEST_POPULATION:
        raise RError("invalid first argument: it must be one number between 0 and 4.5e15")
    positions = _positions(int(n), size, replace, prob, useHash)
    return result(positions if n <= MAX_INTEGER else positions.astype(np.float64))


def probabilities(prob: VectorLike) -> tuple[Doubles, int]:
    """A new vector of weights that sum to 1, and how many are positive."""
    weights = as_doubles(prob, "invalid 'prob' argument")
    scaled = np.empty(weights.size)
    positive = _normalise.run(weights, scaled)
    if positive <= 0:
        raise RError(_BAD_WEIGHTS[positive])
    return scaled, positive


def _positions(
    n: int, size: VectorLike, replace: bool, prob: VectorLike, use_hash: bool | None = None
) -> Integers:
    if type(size) is not int or not 0 <= size <= MAX_LENGTH:
        size = as_count(n if size is None else size, "size")
    if type(replace) is not bool:
        replace = _as_flag(replace)
    if size > n and not (replace and n):
        too_many = "cannot take a sample larger than the population when 'replace = FALSE'"
        raise RError(too_many if n else "invalid first argument: the population is empty")
    if use_hash and (replace or prob is not None or size > n / 2):
        raise RError("useHash needs replace = FALSE, prob = NULL and size <= n/2")
    weights = None if prob is None else _checked_weights(prob, n, 0 if replace else size)
    with STREAM.lock:
        if STREAM.interceptor is not None:
            chosen: Integers = STREAM.interceptor("sample_int", n, size, replace, weights)
            return chosen
        out, state = np.empty(size, np.int64), STREAM.state
        if weights is not None:
            work = np.empty(2 * n, np.int64)
            if replace:
                _weighted_with_replacement.run(state, out, weights, work)
            else:
                _weighted_without_replacement.run(state, out, weights, work, np.empty(n))
        elif replace or size < 2:
            _with_replacement.run(state, out, n)
        elif n > _HASH_ABOVE and size <= n / 2 if use_hash is None else use_hash:
            _by_rejecting_repeats.run(state, out, n, np.zeros(2 << size.bit_length(), np.int64))
        else:
            _without_replacement.run(state, out, np.zeros(as_count(n, "n"), np.int64))
    return out


def _as_flag(replace: VectorLike) -> bool:
    flags = as_doubles(replace, "invalid 'replace' argument")
    if flags.size != 1 or np.isnan(flags[0]):
        raise RError("invalid 'replace' argument: it must be one true or false value")
    return bool(flags[0])


def _checked_weights(prob: VectorLike, n: int, needed: int) -> Doubles:
    weights, positive = probabilities(prob)
    if weights.size != n:
        raise RError(f"incorrect number of probabilities: {weights.size} for {n} items")
    if positive < needed:
        raise RError("too few positive probabilities")
    return weights
