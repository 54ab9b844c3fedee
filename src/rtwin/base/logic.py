"""Logical values with NA: ``&``, ``|``, ``!``, conditions, and finding what is true."""

import builtins
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.elements import factor_codes, is_listlike, reshaped, typed
from rtwin.base.operands import all_are_doubles, elementwise
from rtwin.core.arrays import Array, dimnames_of, labelled, names_of, with_attributes_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA, any_true, is_na_scalar, missing
from rtwin.core.vectors import (
    DOUBLE,
    LOGICAL,
    ONE,
    SCALAR_TYPES,
    TRUTH_TYPES,
    Value,
    VectorLike,
    as_array,
    as_vector,
    coerce,
    common_type,
    is_factor,
    recycled,
    result,
    typeof,
    with_na,
)


def _truths(values: Array) -> Array:
    """A plain array of booleans, or of 0, 1 and NA."""
    if values.dtype.kind == "O":
        raise RError("operations are possible only for numeric, logical or complex types")
    return np.asarray(coerce(values, "logical"))


def _are_plain_truths(x: Any, y: Any) -> bool:
    if type(x) is type(y) is ndarray:
        return x.dtype is y.dtype is LOGICAL and x.shape == y.shape and x.size > 1
    return type(x) is type(y) is bool


def _both(x: Array, y: Array) -> Array:
    x, y = _truths(x), _truths(y)
    if x.dtype is y.dtype is LOGICAL:
        return np.asarray(x & y)
    possible = (x != 0) & (y != 0)
    return with_na(possible, possible & (missing(x) | missing(y)))


def _either(x: Array, y: Array) -> Array:
    x, y = _truths(x), _truths(y)
    if x.dtype is y.dtype is LOGICAL:
        return np.asarray(x | y)
    certain = (x == 1) | (y == 1)
    return with_na(certain, ~certain & (missing(x) | missing(y)))


@public("bits", "&")
def and_(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x & y``: false if either is false, and otherwise NA if either is NA."""
    return x & y if _are_plain_truths(x, y) else elementwise(_both, x, y, keep_class=False)


@public("bits", "|")
def or_(x: VectorLike, y: VectorLike) -> Value:
    """R's ``x | y``: true if either is true, and otherwise NA if either is NA."""
    return x | y if _are_plain_truths(x, y) else elementwise(_either, x, y, keep_class=False)


@public("bits", "!")
def not_(x: VectorLike) -> Value:
    """R's ``!x``, which keeps NA."""
    if type(x) is bool:
        return not x
    if type(x) is ndarray and x.dtype is LOGICAL and x.size > 1:
        return ~x
    values = as_array(x)
    truths = _truths(values)
    flipped = ~truths if truths.dtype is LOGICAL else with_na(truths == 0, missing(truths))
    return result(with_attributes_of(values, flipped, keep_class=typeof(values) == "logical"))


@public("bits")
def xor(x: VectorLike, y: VectorLike) -> Value:
    """Whether just one of the two is true."""
    return x ^ y if _are_plain_truths(x, y) else and_(or_(x, y), not_(and_(x, y)))


def _single_truth(x: VectorLike, symbol: str) -> Any:
    if type(x) is bool or x is NA:
        return x
    if type(x) is np.bool_:
        return bool(x)
    values = as_vector(x)
    if values.dtype.kind == "O" or len(values) == 0:
        raise RError(f"invalid argument in 'x {symbol} y': it must be one logical value")
    if len(values) > 1:
        raise RError(f"'length = {len(values)}' in coercion to 'logical(1)'")
    return coerce(values, "logical")[0] if missing(values)[0] else bool(values[0])


@public("bits", "&&")
def and_then(x: VectorLike, y: Callable[[], VectorLike]) -> Value:
    """R's ``x && y`` where NA may occur. ``y`` is a function, called unless ``x`` is false."""
    first = _single_truth(x, "&&")
    second = first is not False and _single_truth(y(), "&&")
    return first if second is True else second


@public("bits", "||")
def or_else(x: VectorLike, y: Callable[[], VectorLike]) -> Value:
    """R's ``x || y`` where NA may occur. ``y`` is a function, called unless ``x`` is true."""
    first = _single_truth(x, "||")
    second = first is True or _single_truth(y(), "||")
    return first if second is False else second


@public("own")
def condition(x: VectorLike) -> bool:
    """The test of R's ``if`` and ``while``. It raises for NA, which Python counts as true."""
    if type(x) is bool:
        return x
    if type(x) is np.bool_:
        return bool(x)
    if isinstance(x, ndarray) and x.dtype is LOGICAL and x.size == 1:
        return bool(x.item())
    values = as_vector(factor_codes(x) if is_factor(x) else x)
    if len(values) != 1:
        raise RError(
            "the condition has length > 1" if len(values) else "argument is of length zero"
        )
    truth = coerce(values, "logical")[0]
    if truth == truth:
        return bool(truth)
    if is_na_scalar(values[0]):
        raise RError("missing value where TRUE/FALSE needed")
    raise RError("argument is not interpretable as logical")


def _is_exactly(x: Any, truth: bool) -> bool:
    return isinstance(x, (np.bool_, ndarray)) and x.size == 1 and x.item() is truth


@public("bits")
def isTRUE(x: Any) -> bool:
    """Whether ``x`` is one logical value, and true."""
    return x is True or _is_exactly(x, True)


@public("bits")
def isFALSE(x: Any) -> bool:
    """Whether ``x`` is one logical value, and false."""
    return x is False or _is_exactly(x, False)


def _finds(wanted: bool, values: tuple[Any, ...], na_rm: bool) -> Value:
    """True if some value is ``wanted``; else NA if some value is NA; else False."""
    is_unknown = False
    for value in values:
        if type(value) is not ndarray or value.dtype is not LOGICAL:
            if is_factor(value):
                raise RError("'any' and 'all' are not meaningful for factors")
            array = as_array(value)
            if typeof(array) not in ("logical", "integer") and not missing(array).all():
                warn(f"coercing argument of type '{typeof(array)}' to logical")
            value = np.asarray(coerce(array, "logical"))
        if value.dtype is LOGICAL:
            # These stop at the first that is wanted.
            if value.size and value.item(value.argmax() if wanted else value.argmin()) is wanted:
                return True
        elif (value == wanted).any():
            return True
        elif not na_rm and missing(value).any():
            is_unknown = True
    return NA if is_unknown else False


@public("bits")
def any(*values: VectorLike, na_rm: bool = False) -> Value:
    """Whether some value is true; NA if that depends on an NA."""
    return _finds(True, values, na_rm)


@public("bits")
def all(*values: VectorLike, na_rm: bool = False) -> Value:
    """Whether every value is true; NA if that depends on an NA."""
    found = _finds(False, values, na_rm)
    return not found if type(found) is bool else found


@public("bits")
def which(x: VectorLike, arr_ind: bool = False, useNames: bool = True) -> Value:
    """The positions, from 1, where ``x`` is true. ``arr_ind`` gives a matrix's rows and columns."""
    if type(x) is ndarray and x.dtype is LOGICAL and x.ndim == 1:
        found = x.nonzero()[0]
        found += ONE
        return found if len(found) != 1 else found[0]
    values = as_array(x)
    if (typeof(values) != "logical" and not (values.size and missing(values).all())) or x is None:
        raise RError("argument to 'which' is not logical")
    found = np.flatnonzero(np.asarray(values).ravel("F") == 1)
    if arr_ind and values.ndim > 1:
        return _array_indices(values, found, useNames)
    names = names_of(values) if useNames else None
    return result(labelled(found + 1, None if names is None else (names[found],)))


def _array_indices(values: Array, found: Array, use_names: bool) -> Array:
    indices = np.column_stack(np.unravel_index(found, values.shape, order="F"))
    if not use_names:
        return indices + 1
    rows, titles = dimnames_of(values)[0], getattr(values, "axis_names", None)
    if not (titles and builtins.any(titles)):
        titles = ["row", "col"] if values.ndim == 2 else [f"dim{i + 1}" for i in range(values.ndim)]
    return labelled(
        indices + 1, (rows[indices[:, 0]] if rows is not None and len(found) else None, titles)
    )


def _branch(value: VectorLike, size: int, argument: str) -> Array:
    if value is None:
        raise RError(f"replacement has length zero: '{argument}' is NULL")
    vector = as_vector(factor_codes(value) if is_factor(value) else value)
    vector = coerce(vector, "double") if vector.dtype.kind == "M" else vector
    return recycled(vector, 1 if len(vector) == 1 else size)


@public("bits")
def ifelse(test: VectorLike, yes: Any, no: Any) -> Value:
    """``yes`` where ``test`` is true, ``no`` where it is false and NA where it is NA.

    As in R, a branch that no element takes is not looked at. Pass a function of no arguments for
    one that must not even be computed then, such as one that draws random numbers.
    """
    is_plain = type(test) is ndarray and test.dtype is LOGICAL and test.size > 1
    if is_plain and all_are_doubles((yes, no), test.shape):
        return np.where(test, np.asarray(yes, DOUBLE), np.asarray(no, DOUBLE))
    if is_plain and type(yes) is type(no) is str:
        return np.array((no, yes), object).take(test)
    if type(test) in TRUTH_TYPES:
        chosen = yes if test else no
        chosen = chosen() if callable(chosen) else chosen
        if type(chosen) in SCALAR_TYPES:
            return float(chosen) if type(chosen) is int else chosen
        yes = no = chosen
    given = as_array(test)
    truths = np.asarray(coerce(given, "logical")).ravel("F")
    masks = (truths, ~truths) if truths.dtype is LOGICAL else (truths == 1, truths == 0)
    branches = {}
    for argument, mask, value in zip(("yes", "no"), masks, (yes, no), strict=True):
        if any_true(mask):
            value = value() if callable(value) else value
            if is_listlike(value):
                raise RError("ifelse on lists is not implemented")
            branches[argument] = _branch(value, len(truths), argument)
    if not branches:
        return result(coerce(given, "logical").copy())
    kind = common_type(list(branches.values()))
    options = [np.asarray(coerce(branch, kind)) for branch in branches.values()]
    values = typed(np.where(masks[0], options[0], options[-1]), kind)
    if truths.dtype is not LOGICAL:
        values = with_na(values, missing(truths))
    return result(with_attributes_of(given, reshaped(values, given.shape)))
