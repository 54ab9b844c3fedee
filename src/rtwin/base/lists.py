"""Making lists."""

from typing import Any

from rtwin.base.elements import Tag, dots, fresh, parts
from rtwin.core.levels import public
from rtwin.core.lists import ListArray, NamedList, RList, make_list
from rtwin.core.vectors import Value


@public("bits")
def list(*values: Any, **names: Any) -> Value:
    """R's list of copies of the values: a ``dict`` if all are named, and otherwise an `RList`."""
    if names and not values:
        return NamedList({name: fresh(value) for name, value in names.items()})
    if not names and Tag not in map(type, values):
        return RList(map(fresh, values))
    items, tags = dots(values, names)
    return make_list(map(fresh, items), tags)


@public("bits")
def as_list(x: Any) -> Value:
    """The elements of a vector, columns of a data frame or fields of a result, as a list."""
    return fresh(x) if isinstance(x, ListArray) else make_list(*parts(x))
