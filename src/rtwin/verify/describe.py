"""Values and places in words, for messages."""

import json
import re

import numpy as np

from rtwin.core.exchange.objects import DATA_TYPES, NA_INTEGER, RObject, is_na_real
from rtwin.verify.abridged import Abridged

_SHOWN = 6
_KINDS = ("data.frame", "ordered", "factor", "Date", "POSIXct")


def kind_of(value: RObject) -> str:
    """The type, with integer and double as one, or the class that changes what a value means."""
    special = next((name for name in _KINDS if name in value.classes), None)
    if special == "ordered":
        return "ordered factor"
    return special or ("numeric" if value.type in ("integer", "double") else value.type)


def describe(value: RObject) -> str:
    """Such as `numeric 2 x 3: 1, 2, 3, 4, 5, 6`."""
    if value.type not in DATA_TYPES:
        return value.data or f"a {value.type}"
    if value.type == "NULL":
        return "NULL"
    shape = value.shape
    size = f"of length {shape[0]}" if len(shape) == 1 else " x ".join(map(str, shape))
    if value.type == "list" or isinstance(value.data, Abridged) or not len(value):
        return f"{kind_of(value)} {size}"
    shown = ", ".join(element(value, i) for i in range(min(len(value), _SHOWN)))
    return f"{kind_of(value)} {size}: {shown}{', ...' * (len(value) > _SHOWN)}"


def element(vector: RObject, index: int) -> str:
    """One element, with every digit that it needs."""
    item = vector.data[index]
    if vector.type == "character":
        return "NA" if item is None else quoted(item)
    if vector.type in ("double", "complex"):
        if is_na_real(vector.data[index : index + 1].real)[0]:
            return "NA"
        return repr(item.item()).replace("nan", "NaN").replace("inf", "Inf").removesuffix(".0")
    if vector.type != "raw" and item == NA_INTEGER:
        return "NA"
    levels = vector.strings("levels")
    if isinstance(levels, list) and 0 < item <= len(levels):
        return quoted(str(levels[item - 1]))
    return ("TRUE" if item else "FALSE") if vector.type == "logical" else str(item)


def quoted(text: str) -> str:
    shortened = text if len(text) <= 200 else text[:200] + "..."
    return json.dumps(shortened, ensure_ascii=False).encode(errors="backslashreplace").decode()


def subscript(where: str, shape: tuple[int, ...], index: int) -> str:
    """The R expression for one element, counting from 1."""
    if shape == (1,):
        return where
    positions = np.unravel_index(index, shape, order="F")
    return f"{where}[{', '.join(str(position + 1) for position in positions)}]"


def member(where: str, name: str | None, index: int) -> str:
    """The R expression for one item of a list."""
    if name and re.fullmatch(r"[A-Za-z][\w.]*", name):
        return f"{where}${name}"
    return f"{where}[[{quoted(name) if name else index + 1}]]"
