"""The kinds of values that are known in full: literals, constants and data sets."""

import functools
import math
from typing import Any

import numpy as np

import rtwin
from rtwin.core.arrays import RArray
from rtwin.core.conditions import RError
from rtwin.core.lists import is_list
from rtwin.core.vectors import as_array, is_factor, is_frame, typeof
from rtwin.port import library
from rtwin.port.analysis.kinds import ANY_LENGTH, NULL, UNKNOWN, Kind, Span, array, scalar
from rtwin.port.syntax import Constant

TRUTH_NAMES = {"T": True, "F": False}


def is_written_as_int(node: Constant) -> bool:
    """Whether a double is written without a decimal point."""
    value = node.value
    return (
        node.mode == "double" and isinstance(value, float) and abs(value) < 1e15 and not value % 1
    )


def constant_kind(node: Constant) -> Kind:
    if node.mode in ("NULL", "complex"):
        return NULL if node.mode == "NULL" else UNKNOWN
    if node.value is None:
        # Every NA is held as a float, whatever its type in R.
        return scalar(
            "logical" if node.mode == "character" else node.mode, Span.of(math.nan), "unknown"
        )
    if isinstance(node.value, str):
        return scalar("character", Span(complete=True))
    return scalar(node.mode, Span.of(node.value), "int" if is_written_as_int(node) else None)


def library_kind(name: str) -> Kind | None:
    """The kind of one of R's own names."""
    if name in TRUTH_NAMES:
        return scalar("logical", Span.of(TRUTH_NAMES[name]))
    member = library.find(name)
    if member is None:
        return None
    return Kind("function") if callable(member.value) else _kind_of(member.value)


@functools.cache
def data_set_kind(name: str) -> Kind | None:
    try:
        return _kind_of(rtwin.data(name))
    except RError:
        return None


def outline_of(value: Any) -> Kind:
    """A file's names and types, but not its sizes or ranges, since data get updated."""
    if is_frame(value) or isinstance(value, dict):
        rows = ANY_LENGTH.anchored()
        parts = [(str(name), outline_of(part)) for name, part in value.items()]
        if isinstance(value, dict):
            return Kind("list", fields=tuple(parts))
        columns = tuple((name, kind.but(shape=(rows,))) for name, kind in parts)
        return Kind("frame", (rows, Span.of(len(parts))), fields=columns)
    if is_factor(value) or is_list(value) or not hasattr(value, "dtype"):
        return UNKNOWN
    kind = _kind_of(value)
    shape = tuple(ANY_LENGTH for _ in kind.shape or ())
    return array("number" if kind.mode == "integer" else kind.mode, shape, plain=kind.plain).but(
        owned=False
    )


def _kind_of(value: Any) -> Kind:
    if is_frame(value):
        fields = tuple((str(name), _kind_of(column)) for name, column in value.items())
        return Kind("frame", tuple(map(Span.of, value.shape)), fields=fields)
    if is_factor(value):
        return Kind("factor", (Span.of(len(value)),))
    if is_list(value):
        return UNKNOWN
    values = as_array(value)
    plain = np.asarray(values)
    span = Span(complete=bool((plain == plain).all()))
    if plain.dtype.kind in "bif" and span.complete and plain.size and np.isfinite(plain).all():
        span = Span(float(plain.min()), float(plain.max()), bool((plain % 1 == 0).all()), True)
    is_plain = not (isinstance(values, RArray) and (values.dimnames or values.r_class))
    shape = tuple(map(Span.of, values.shape))
    return array(typeof(values), shape, span, plain=is_plain).but(owned=False)
