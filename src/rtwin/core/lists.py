"""R's lists: a dict when fully named, else a list."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, dimnames_of, labelled
from rtwin.core.levels import public
from rtwin.core.results import console_lines

_NUMBERS = (float, int, np.number, np.bool_)


@public("own")
class RList(list[Any]):
    """A Python list that is R's list even when it holds only numbers, and prints as one.

    ``names`` is set only where a dict cannot serve: some names are empty or repeated.
    """

    names: list[str] | None = None

    def __repr__(self) -> str:
        return "\n".join(console_lines(self))


class NamedList(dict[str, Any]):
    """The dict that the library makes. Unlike a plain one, it never stands for a named vector."""


class ListArray(RList):
    """R's list with dimensions, as from ``sapply`` of lists. Its items run down the columns.

    ``layout`` is an array of the items' positions, which carries the shape and the dimnames.
    """

    layout: Array

    @property
    def shape(self) -> tuple[int, ...]:
        return self.layout.shape

    @property
    def axis_names(self) -> tuple[str, ...] | None:
        return getattr(self.layout, "axis_names", None)


def list_array(items: Iterable[Any], like: Array) -> ListArray:
    """The items, filled down the columns of an array with the shape and dimnames of ``like``."""
    array = ListArray(items)
    array.layout = numbered(like)
    return array


def numbered(like: Array, start: int = 0) -> Array:
    """Consecutive integers down the columns of an array with the shape and names of ``like``."""
    positions = np.arange(start, start + math.prod(like.shape)).reshape(like.shape, order="F")
    return labelled(positions, dimnames_of(like), getattr(like, "axis_names", None))


def make_list(items: Iterable[Any], names: Iterable[str] | None = None) -> RList | dict[str, Any]:
    """R's list of these items."""
    result = RList(items)
    if names is None:
        return result
    labels = list(names)
    if labels and all(labels):
        by_name = NamedList(zip(labels, result, strict=True))
        if len(by_name) == len(labels):
            return by_name
    if any(labels):
        result.names = labels
    return result


def is_list(value: object) -> bool:
    """Whether a value is R's list. A plain list or tuple of scalars of one kind is a vector."""
    if isinstance(value, (dict, RList)):
        return True
    if not isinstance(value, (list, tuple)):
        return False
    kinds = set(map(type, value))
    if all(issubclass(kind, _NUMBERS) for kind in kinds):
        return not value and isinstance(value, list)
    return not all(isinstance(v, str) or (isinstance(v, float) and v != v) for v in value)


def list_parts(value: Sequence[Any] | dict[str, Any]) -> tuple[Sequence[Any], list[str] | None]:
    """The items of a list, and their names if it has any."""
    if isinstance(value, dict):
        return list(value.values()), list(map(str, value))
    names = value.names if isinstance(value, RList) else None
    return value, names and (names + [""] * len(value))[: len(value)]
