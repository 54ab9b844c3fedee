"""Sorting, ranking and reversing."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.attributes import length
from rtwin.base.collation import sort_key
from rtwin.base.durations import duration, units_of
from rtwin.base.elements import factor_codes, is_listlike, refuse, take
from rtwin.core.arrays import (
    Array,
    Doubles,
    Integers,
    RArray,
    dimnames_of,
    labelled,
    named,
    names_of,
)
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.missing import NA, any_true, has_nan, missing
from rtwin.core.repeats import distinct_objects, spread
from rtwin.core.vectors import (
    DOUBLE,
    ONE,
    Value,
    VectorLike,
    as_vector,
    coerce,
    is_factor,
    is_frame,
    recycled,
    result,
    with_na,
)

_METHODS = ("auto", "shell", "quick", "radix")
# From this length on, an unstable sort and a pass over the ties beat NumPy's stable sort.
_MANY = 2000


def string_ranks(strings: Array, key: Callable[[str], str] | None = sort_key) -> Doubles:
    """Numbers in the order of the strings, and NaN for NA."""
    objects, which = distinct_objects(np.asarray(strings))
    items = objects.tolist()
    distinct = sorted([text for text in set(items) if text == text], key=key)
    ranks = dict(zip(distinct, map(float, range(len(distinct))), strict=True))
    return spread(np.array(list(map(ranks.get, items)), DOUBLE), which)


def _numbers(x: VectorLike, method: str = "auto") -> Array:
    """Plain numbers that sort as ``x`` does."""
    if type(x) is ndarray and x.ndim == 1 and x.dtype is DOUBLE:
        return x
    if is_listlike(x):
        raise RError("'x' must be atomic: a list or a data frame cannot be sorted")
    vector = as_vector(factor_codes(x) if is_factor(x) else x)
    if vector.dtype.kind == "O":
        # ?sort: the radix method, when asked for, orders strings by their bytes.
        return string_ranks(vector, None if method == "radix" else sort_key)
    if vector.dtype.kind == "c":
        raise RError("sorting complex numbers is not implemented")
    return np.asarray(vector if vector.dtype.kind == "i" else coerce(vector, "double"))


def _stable_order(keys: Array) -> Integers:
    if len(keys) < _MANY:
        return keys.argsort(kind="stable")
    if keys.dtype.kind == "i" and int(keys.max()) - int(keys.min()) < 2**16:
        return np.asarray((keys - keys.min()).astype(np.uint16).argsort(kind="stable"))
    rough = keys.argsort()
    ascending = keys[rough]
    is_new = (ascending[1:] != ascending[:-1]) & (ascending[:-1] == ascending[:-1])
    if is_new.all():
        return rough
    rough[1:] += np.cumsum(is_new) * len(keys)
    rough.sort()
    return np.asarray(rough % len(keys))


def _ordering(keys: list[Array], decreasing: VectorLike, na_last: Any) -> Integers:
    if len({len(key) for key in keys}) > 1:
        raise RError("argument lengths differ")
    if decreasing is not False:
        flags = recycled(as_vector(decreasing), len(keys)).tolist()
        keys = [-key if flag else key for key, flag in zip(keys, flags, strict=True)]
    if not na_last:
        keys = [part for key in keys for part in ((key == key).astype(np.int64), key)]
    positions = _stable_order(keys[-1])
    for key in keys[-2::-1]:
        positions = positions[_stable_order(key[positions])]
    if na_last != na_last:
        absent = missing(keys[0]) if len(keys) == 1 else np.any([*map(missing, keys)], axis=0)
        return positions[~absent[positions]]
    return positions


@public("bits")
def order(
    *keys: VectorLike, na_last: Any = True, decreasing: VectorLike = False, method: str = "auto"
) -> Value:
    """The positions, from 1, that put the first key in order; further keys break its ties.

    ``na_last=False`` puts NA first, and ``na_last=r.NA`` leaves it out.
    """
    method = match_arg(method, _METHODS, "method")
    numbers = [_numbers(key, method) for key in keys] or [np.empty(0)]
    return result(_ordering(numbers, decreasing, na_last) + ONE)


def _rearranged(x: Any, positions: Integers) -> Value:
    part = take(x, positions)
    if isinstance(x, RArray) and x.r_class == "table" and x.ndim == 1 and len(positions) > 1:
        return labelled(part, dimnames_of(part), axis_names=x.axis_names, r_class="table")
    return duration(part, units) if (units := units_of(x)) else part


@public("bits")
def sort(
    x: VectorLike,
    decreasing: bool = False,
    na_last: Any = NA,
    *,
    method: str = "auto",
    index_return: bool = False,
    partial: VectorLike = None,
) -> Value:
    """``x`` in order, with its names and without NA, unless ``na_last`` is True or False."""
    if (
        type(x) is ndarray
        and x.dtype.kind in "fi"
        and na_last is NA
        and partial is None
        and not index_return
    ):
        values = x.flatten()
        values.sort()
        if len(values) and values[-1] != values[-1]:
            values = values[values == values]
        if x.dtype is DOUBLE and np.count_nonzero(values) < len(values) - 1:
            # NumPy does not keep 0 and -0 in their order.
            values[values == 0] = x.T[x.T == 0][:: -1 if decreasing else 1]
        return result(values[::-1].copy() if decreasing else values)
    refuse(partial=partial is not None)
    if x is None:
        return None
    keys = _numbers(x, match_arg(method, _METHODS, "method"))
    positions = _ordering([keys], decreasing, na_last)
    if not index_return:
        return _rearranged(x, positions)
    numbering = np.cumsum(keys == keys) if na_last != na_last else np.arange(1, len(keys) + 1)
    return {"x": take(x, positions), "ix": result(numbering[positions])}


@public("bits")
def rev(x: Any) -> Value:
    """The elements in reverse order."""
    if type(x) is ndarray and x.ndim == 1:
        return result(x[::-1].copy())
    if is_frame(x):
        return x.iloc[:, ::-1].copy()
    return None if x is None else _rearranged(x, np.arange(length(x) - 1, -1, -1))


@public("bits")
def is_unsorted(x: VectorLike, na_rm: bool = False, strictly: bool = False) -> Value:
    """Whether some element is less than the one before it; NA if there is an NA."""
    keys = _numbers(x)
    if has_nan(keys):
        if len(keys) > 1 and not na_rm:
            return NA
        keys = keys[keys == keys]
    return any_true(keys[1:] <= keys[:-1] if strictly else keys[1:] < keys[:-1])


def _ranks(keys: Array, ties: str) -> Array:
    if ties == "random":
        from rtwin.distributions.uniform import runif

        positions = _ordering([keys, as_vector(runif(len(keys)))], False, True)
    else:
        positions = (
            len(keys) - 1 - _stable_order(keys[::-1]) if ties == "last" else _stable_order(keys)
        )
    places: Array = np.arange(1, len(keys) + 1)
    if ties in ("average", "min", "max"):
        ascending = keys[positions]
        is_new = ascending[1:] != ascending[:-1]
        if np.count_nonzero(is_new) < len(is_new):
            edges = np.concatenate(([0], is_new.nonzero()[0] + 1, [len(keys)]))
            lowest, highest = edges[:-1] + 1, edges[1:]
            shared = (
                lowest if ties == "min" else highest if ties == "max" else (lowest + highest) / 2
            )
            places = shared.repeat(highest - edges[:-1])
    ranks = np.empty(len(keys), DOUBLE if ties == "average" else np.int64)
    ranks[positions] = places
    return ranks


@public("bits")
def rank(x: VectorLike, na_last: Any = True, ties_method: str = "average") -> Value:
    """Each element's place in order, from 1. Ties share the average place by default.

    ``ties_method`` is also "first", "last", "random", "max" or "min"; ``na_last`` also "keep".
    """
    ties = match_arg(
        ties_method, ("average", "first", "last", "random", "max", "min"), "ties.method"
    )
    keys, names = _numbers(x), names_of(x)
    absent = missing(keys)
    count = np.count_nonzero(absent)
    known = _ranks(keys[~absent] if count else keys, ties)
    if not count or na_last != na_last:
        return result(known if names is None else named(known, names[~absent]))
    ranks = np.empty(len(keys), known.dtype)
    ranks[~absent] = known + (0 if na_last else count)
    ranks[absent] = np.arange(1, count + 1) + (len(known) if na_last else 0)
    return result(named(with_na(ranks, absent) if na_last == "keep" else ranks, names))
