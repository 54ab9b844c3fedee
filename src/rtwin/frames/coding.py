"""A vector as codes and levels: the part of ``factor`` that needs no pandas."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rtwin.base.collation import sorted_strings
from rtwin.base.elements import categorical
from rtwin.core.arrays import Array, Integers, Strings, string_array
from rtwin.core.conditions import RError
from rtwin.core.loading import pandas_values
from rtwin.core.missing import NA, na_only
from rtwin.core.number_text import double_as_string
from rtwin.core.repeats import distinct_objects, spread
from rtwin.core.vectors import (
    MAX_INTEGER,
    ONE,
    VectorLike,
    as_vector,
    coerce,
    is_factor,
    is_frame,
    typeof,
)

_SHORT = 200  # Up to this length, Python's sets and dicts beat NumPy's calls.
_GAP = np.array([-1])


class Coded(NamedTuple):
    """For each element its position among ``levels``, counted from 0, or -1 for NA."""

    codes: Integers
    levels: Strings
    ordered: bool = False


def coded(x: VectorLike) -> Coded:
    """The codes and levels of R's ``as.factor(x)``. A factor keeps its unused levels."""
    if isinstance(x, np.ndarray):
        if x.dtype.kind == "O" and (strings := _coded_strings(np.asarray(x).ravel("F"))):
            return strings
    elif is_factor(x):
        factor = categorical(x)
        levels = pandas_values().factor_levels(factor)
        return Coded(factor.codes.astype(np.int64), levels, bool(factor.ordered))
    elif type(getattr(x, "dtype", None)).__name__ == "StringDtype":
        if strings := _coded_strings(np.asarray(getattr(x, "array", x))):
            return strings
    elif is_frame(x):
        raise RError("a data frame cannot be used as a factor: select one of its columns")
    values = as_vector(x)
    plain, kind = np.asarray(values), typeof(values)
    if kind == "character":
        return _coded_strings(plain) or Coded(np.full(len(plain), -1), string_array(()))
    if plain.dtype.kind == "f" or plain.dtype.kind == "M":
        return _coded_with_gaps(plain, kind)
    return _coded_numbers(plain, kind)


def _coded_strings(strings: Array) -> Coded | None:
    """None if the array holds anything but strings and NA."""
    objects, which = distinct_objects(strings)
    first: dict[Any, int] = {}
    try:
        firsts = np.fromiter(
            map(first.setdefault, objects.tolist(), itertools.count()), np.int64, len(objects)
        )
    except TypeError:
        return None
    known = [item for item in first if isinstance(item, str)]
    if len(known) < len(first) and not all(map(_is_string_or_nan, first)):
        return None
    levels = sorted_strings(known)
    places = np.empty(len(objects), np.int64)
    if len(known) < len(first):
        places[list(first.values())] = -1
    places[list(map(first.__getitem__, levels))] = np.arange(len(levels))
    return Coded(spread(places.take(firsts), which), string_array(levels))


def _is_string_or_nan(item: object) -> bool:
    return isinstance(item, str) or (type(item) is float and item != item)


def _coded_with_gaps(values: Array, kind: Any) -> Coded:
    absent = values != values
    if not np.count_nonzero(absent):
        return _coded_numbers(values, kind)
    known, levels, _ = _coded_numbers(values[~absent], kind)
    codes = np.full(len(values), -1)
    codes[~absent] = known
    if kind == "double" and values.dtype.kind == "f" and (nan := absent & ~na_only(values)).any():
        codes[nan] = len(levels)
        levels = string_array([*levels, "NaN"])
    return Coded(codes, levels)


def _coded_numbers(values: Array, kind: Any) -> Coded:
    distinct, codes = distinct_values(values)
    if values.dtype.kind == "i":
        return Coded(codes, string_array(map(str, distinct.tolist())))
    if kind == "double" and values.dtype.kind == "f":
        texts = list(map(double_as_string, distinct.tolist()))
    else:
        typed = distinct if values.dtype.kind == "M" else coerce(distinct, kind)
        texts = coerce(typed, "character").tolist()
    # Doubles that agree to 15 digits are one level.
    if len(set(texts)) < len(texts):
        return relabelled(Coded(codes, string_array(texts)), texts)
    return Coded(codes, string_array(texts))


def distinct_values(values: Array) -> tuple[Array, Integers]:
    """The sorted distinct numbers of a vector without NA, and each element's place among them."""
    if len(values) <= _SHORT and values.dtype.kind in "bif":
        distinct = np.array(sorted(set(values.tolist())), values.dtype)
        return distinct, distinct.searchsorted(values)
    if values.dtype.kind in "bif":
        low, high = float(values.min()), float(values.max())
        if high - low < 4 * len(values) and max(-low, high) <= MAX_INTEGER:
            whole = values.astype(np.int64, copy=False)
            if values.dtype.kind != "f" or (whole == values).all():
                offsets = whole - int(low)
                present = np.zeros(int(high - low) + 1, np.bool_)
                present[offsets] = True
                codes = offsets if present.all() else (present.cumsum() - 1).take(offsets)
                return (np.flatnonzero(present) + int(low)).astype(values.dtype), codes
    return np.unique(values, return_inverse=True)


def as_labels(x: VectorLike) -> list[Any]:
    """A vector as the strings by which levels are matched."""
    if type(x) is str:
        return [x]
    if (type(x) is list or type(x) is tuple) and set(map(type, x)) == {str}:
        return list(x)
    labels: list[Any] = coerce(as_vector(x), "character").tolist()
    return labels


def recoded(codes: Integers, places: Sequence[int] | Array) -> Integers:
    """Each code replaced by its entry in ``places``; NA stays NA."""
    return np.concatenate((places, _GAP), dtype=np.int64, casting="unsafe").take(codes)


def with_levels(factor: Coded, levels: Sequence[Any]) -> Coded:
    """The same values among other levels. A value that is not among them becomes NA."""
    places = {level: place for place, level in enumerate(levels)}
    codes = recoded(factor.codes, [places.get(level, -1) for level in factor.levels.tolist()])
    return Coded(codes, string_array(levels), factor.ordered)


def relabelled(factor: Coded, labels: Sequence[Any]) -> Coded:
    """Each level under a new label. Equal labels merge, and the label NA removes a level."""
    kept = [label for label in dict.fromkeys(labels) if isinstance(label, str)]
    if len(kept) == len(labels):
        return Coded(factor.codes, string_array(kept), factor.ordered)
    return with_levels(factor._replace(levels=string_array(labels)), kept)


def without_unused(factor: Coded) -> Coded:
    """The factor with only the levels that occur."""
    used = np.zeros(len(factor.levels) + 1, np.bool_)
    used[factor.codes] = True
    used = used[:-1]
    if np.count_nonzero(used) == len(used):
        return factor
    return Coded(recoded(factor.codes, used.cumsum() - 1), factor.levels[used], factor.ordered)


def with_na_level(factor: Coded) -> Coded:
    """The factor with NA as its last level."""
    codes = np.where(factor.codes < 0, len(factor.levels), factor.codes)
    return Coded(codes, string_array([*factor.levels, NA]), factor.ordered)


def cell_codes(factors: Sequence[Coded]) -> tuple[Integers, tuple[int, ...]]:
    """Each element's cell in the table of these factors, or -1, and the table's shape.

    Cells are numbered in R's order, in which the first factor varies fastest.
    """
    shape = tuple([len(factor.levels) for factor in factors])
    cells = factors[0].codes
    if len(factors) == 1:
        return cells, shape
    if len({len(factor.codes) for factor in factors}) > 1:
        raise RError("all arguments must have the same length")
    if math.prod(shape) > MAX_INTEGER:
        raise RError("attempt to make a table with >= 2^31 elements")
    cells, stride = cells.copy(), shape[0]
    for factor in factors[1:]:
        cells += factor.codes * stride
        stride *= len(factor.levels)
    for factor in factors:
        cells[factor.codes < 0] = -1
    return cells, shape


def group_codes(factors: Sequence[Coded]) -> tuple[Integers, int]:
    """As `cell_codes`, but numbering only the combinations that occur; and how many do."""
    groups, count = np.zeros(len(factors[0].codes), np.int64), 1
    for factor in factors:
        if len(factor.codes) != len(groups):
            raise RError("all arguments must have the same length")
        cells = np.where((groups < 0) | (factor.codes < 0), -1, groups + count * factor.codes)
        distinct, groups = distinct_values(cells)
        has_gap = int(len(distinct) > 0 and distinct[0] < 0)
        groups, count = groups - has_gap, len(distinct) - has_gap
    return groups, count


def group_rows(codes: Integers, count: int) -> list[Integers]:
    """For each of ``count`` groups, the positions of its elements, in order."""
    # NumPy sorts integers of one or two bytes in linear time.
    narrow = codes.astype(np.int8 if count < 2**7 else np.int16) if count < 2**15 else codes
    order = narrow.argsort(kind="stable")
    ends = list(itertools.accumulate(np.bincount(codes + ONE, minlength=count + 1).tolist()))
    return [order[ends[group] : ends[group + 1]] for group in range(count)]


def as_categorical(factor: Coded) -> Any:
    """The factor as users get it."""
    return pandas_values().make_factor(factor.codes, factor.levels, ordered=factor.ordered)
