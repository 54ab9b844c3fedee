"""Finding and replacing the items of a list."""

from typing import Any

from rtwin.base.applying import match_fun
from rtwin.base.attributes import length
from rtwin.base.elements import fresh
from rtwin.base.indexing import element
from rtwin.base.logic import condition
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import is_list
from rtwin.core.missing import NA
from rtwin.core.vectors import ZERO, Value


@public("bits")
def Position(f: Any, x: Any, right: bool = False, nomatch: Any = NA) -> Value:
    """The position of the first element, or with ``right`` the last, for which ``f`` is true."""
    function, places = match_fun(f), range(1, int(length(x)) + 1)
    for place in reversed(places) if right else places:
        if condition(function(element(x, place))):
            return ZERO + place
    return nomatch


@public("bits")
def Find(f: Any, x: Any, right: bool = False, nomatch: Any = None) -> Value:
    """The first element, or with ``right`` the last, for which ``f`` is true."""
    place = Position(f, x, right, 0)
    return fresh(element(x, place)) if place else nomatch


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
