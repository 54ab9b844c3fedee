"""Applying a function to each string of a vector."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.deparsing import item_strings
from rtwin.base.elements import is_listlike, reshaped
from rtwin.core.arrays import OBJECT, Array, are_strings, string_array, with_attributes_of
from rtwin.core.missing import NA
from rtwin.core.repeats import distinct_objects, spread
from rtwin.core.vectors import Value, as_array, coerce, result

_SAMPLE = 200


def as_strings(x: Any) -> Array:
    """A value as strings. Only one that was strings already keeps its shape and names."""
    if is_listlike(x):
        return string_array(item_strings(x))
    values = as_array(x)
    if values.dtype.kind == "O":
        return values
    return np.asarray(coerce(values, "character")).ravel("F")


def per_string(
    function: Callable[..., Any],
    strings: Array,
    *fixed: Any,
    dtype: Any = OBJECT,
    na: Any = NA,
    is_costly: bool = False,
) -> Array:
    """A plain vector of ``function(text, *fixed)``, down the columns, with ``na`` for NA.

    If it ``is_costly``, as any function written in Python is, equal strings are worked on once.
    If not, it must raise TypeError for NA, as the methods of ``str`` do.
    """
    is_flat = type(strings) is ndarray and strings.ndim == 1
    objects, which = distinct_objects(strings if is_flat else np.asarray(strings).ravel("F"))
    texts = objects.tolist()
    is_varied = is_costly and len(texts) > _SAMPLE and len(set(texts[:_SAMPLE])) == _SAMPLE
    if not is_costly or (is_varied and are_strings(texts)):
        try:
            results = map(function, texts, *map(itertools.repeat, fixed))
            return spread(np.fromiter(results, dtype, len(texts)), which)
        except TypeError:
            pass
    known = {text: function(text, *fixed) if text == text else na for text in set(texts)}
    return spread(np.fromiter(map(known.__getitem__, texts), dtype, len(texts)), which)


def shaped_as(strings: Array, cells: Array) -> Value:
    """One result for each string, with their shape and names."""
    if type(strings) is ndarray and strings.ndim == 1:
        return result(cells)
    return result(with_attributes_of(strings, reshaped(cells, strings.shape), keep_class=False))


def each_string(change: Callable[..., Any], x: Any, *fixed: Any, is_costly: bool = True) -> Value:
    """Change each string of any value, and leave NA as it is."""
    if type(x) is str:
        return change(x, *fixed)
    strings = as_strings(x)
    return shaped_as(strings, per_string(change, strings, *fixed, is_costly=is_costly))
