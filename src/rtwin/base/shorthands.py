"""Small functions of base R that are short ways to say what others can."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.base.applying import match_fun
from rtwin.base.elements import fresh, parts, refuse, strings_of
from rtwin.base.extremes import max as r_max
from rtwin.base.logic import not_
from rtwin.base.rounding import round as r_round
from rtwin.base.sequences import rep, seq
from rtwin.base.sorting import order, sort
from rtwin.core import conditions
from rtwin.core.arrays import labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import is_list
from rtwin.core.missing import NA
from rtwin.core.options import OPTIONS
from rtwin.core.vectors import (
    MAX_INTEGER,
    Value,
    VectorLike,
    as_array,
    as_count,
    as_doubles,
    as_vector,
    recycled,
    result,
)


@public("bits")
def Position(f: Any, x: Any, right: bool = False, nomatch: Any = NA) -> Value:
    """The position of the first element, or with ``right`` the last, for which ``f`` is true."""
    function, items = match_fun(f), parts(x)[0]
    places = range(len(items))[:: -1 if right else 1]
    return next((np.int64(i + 1) for i in places if function(items[i])), nomatch)


@public("bits")
def Find(f: Any, x: Any, right: bool = False, nomatch: Any = None) -> Value:
    """The first element, or with ``right`` the last, for which ``f`` is true."""
    place = Position(f, x, right, 0)
    return fresh(parts(x)[0][place - 1]) if place else nomatch


@public("bits")
def modifyList(x: Any, val: Any) -> Value:
    """A named list with the items of ``val`` put in, lists within lists too; None removes one."""
    if not all(isinstance(v, dict) or (is_list(v) and not v) for v in (x, val)):
        raise RError("'x' and 'val' must be lists whose items all have distinct names")
    merged = dict(x)
    for name, item in dict(val).items():
        if item is None:
            merged.pop(name, None)
        else:
            are_lists = isinstance(item, dict) and isinstance(merged.get(name), dict)
            merged[name] = modifyList(merged[name], item) if are_lists else fresh(item)
    return merged


@public("bits")
def seq_int(
    from_: Any = None,
    to: Any = None,
    by: Any = None,
    length_out: Any = None,
    along_with: Any = None,
) -> Value:
    """`seq` under its other name."""
    given = {"from_": from_, "to": to, "by": by, "length_out": length_out, "along_with": along_with}
    return seq(**{name: value for name, value in given.items() if value is not None})


@public("bits")
def rep_int(x: VectorLike, times: VectorLike) -> Value:
    """`rep` with ``times``, and without names."""
    repeated = rep(x, times=times)
    return result(recycled(repeated, len(repeated))) if hasattr(repeated, "names") else repeated


@public("bits")
def sequence(nvec: VectorLike) -> Value:
    """1 to n for each n of ``nvec``, one after another."""
    counts = np.array([as_count(n, "nvec") for n in as_doubles(nvec).tolist()], np.int64)
    return result(np.arange(1, counts.sum() + 1) - (counts.cumsum() - counts).repeat(counts))


@public("bits")
def sort_list(x: VectorLike, *, decreasing: bool = False, na_last: Any = True) -> Value:
    """`order` for one vector."""
    return order(x, decreasing=decreasing, na_last=na_last)


@public("bits")
def sort_int(
    x: VectorLike, *, na_last: Any = NA, decreasing: bool = False, index_return: bool = False
) -> Value:
    """`sort`; with ``index_return``, a list of the values ``x`` and their positions ``ix``."""
    values = sort(x, decreasing=decreasing, na_last=na_last)
    if not index_return:
        return values
    refuse(na_last=na_last == na_last)
    present = as_vector(x)
    return {"x": values, "ix": order(present[present == present], decreasing=decreasing)}


@public("bits")
def arrayInd(ind: VectorLike, _dim: VectorLike) -> Value:
    """The row, column and so on of each position in an array of these dimensions."""
    shape = tuple(as_count(n, ".dim") for n in as_doubles(_dim).tolist())
    places = as_doubles(ind)
    if not ((places >= 1) & (places <= math.prod(shape))).all():
        raise RError("'ind' must hold positions within the array")
    return np.column_stack(np.unravel_index(places.astype(np.int64) - 1, shape, order="F")) + 1


@public("bits")
def toeplitz(x: VectorLike) -> Value:
    """The symmetric matrix whose first row is ``x`` and whose diagonals are constant."""
    values = as_vector(x)
    places = np.arange(len(values))
    return recycled(values, len(values))[abs(places[:, np.newaxis] - places)]


@public("bits")
def embed(x: VectorLike, dimension: int = 1) -> Value:
    """A matrix whose rows are ``x[t], x[t - 1], ...``, as many as ``dimension``."""
    values, count = as_array(x), as_count(dimension, "dimension")
    if values.ndim != 1 or not 0 < count <= len(values):
        raise RError("wrong embedding dimension, or 'x' is not a vector")
    places = np.arange(count - 1, len(values))[:, np.newaxis] - np.arange(count)
    return recycled(values, len(values))[places]


@public("bits")
def strtoi(x: VectorLike, base: int = 10) -> Value:
    """Text as integers in this base, or NA where it is none."""
    if not 2 <= base <= 36:
        raise RError("invalid 'base' argument: it must be between 2 and 36")

    def read(text: Any) -> float:
        try:
            number = int(text.replace("_", "?"), int(base))
        except (ValueError, AttributeError):
            return NA
        return number if abs(number) <= MAX_INTEGER and text == text.rstrip() else NA

    return result(labelled(np.array([read(t) for t in strings_of(x)], float), storage="integer"))


@public("bits")
def utf8ToInt(x: str) -> Value:
    """The code of each character of a string."""
    (text,) = strings_of(x)
    return result(np.array(list(map(ord, text)), np.int64)) if text == text else NA


@public("bits")
def intToUtf8(x: VectorLike, multiple: bool = False) -> Value:
    """The string with these character codes, or with ``multiple`` one string for each."""
    letters = [NA if v != v else chr(int(v)) * bool(v) for v in as_doubles(x).tolist()]
    if multiple:
        return result(string_array(letters))
    return NA if NA in letters else "".join(map(str, letters))
