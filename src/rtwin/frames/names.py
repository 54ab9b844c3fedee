"""R's rules for the names of columns and rows."""

import functools
import re
from collections.abc import Iterable
from typing import Any

from rtwin.core.arrays import string_array
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, result
from rtwin.frames.coding import as_labels
from rtwin.printing.values import is_syntactic


def unique_names(names: Iterable[str], sep: str = ".") -> list[str]:
    """Names with a number after each repeat."""
    listed = list(names)
    taken = set(listed)
    if len(taken) == len(listed):
        return listed
    counts: dict[str, int] = {}
    for position, name in enumerate(listed):
        count = counts.get(name, 0)
        if count:
            while (numbered := f"{name}{sep}{count}") in taken:
                count += 1
            taken.add(numbered)
            listed[position] = numbered
        counts[name] = count + 1
    return listed


@functools.lru_cache(maxsize=1024)
def _syntactic(name: Any) -> str:
    if not isinstance(name, str):
        return "NA."
    if is_syntactic(name):
        return name
    prefix = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X"
    cleaned = prefix + re.sub(r"[^\w.]", ".", name)
    return cleaned if is_syntactic(cleaned) else cleaned + "."


def syntactic_names(names: list[str]) -> list[str]:
    """Distinct names that R reads without backticks. A name that is valid already has priority."""
    valid = list(map(_syntactic, names))
    if len(set(valid)) == len(valid):
        return valid
    order = sorted(range(len(valid)), key=lambda i: valid[i] != names[i])
    placed = dict(zip(order, unique_names(valid[i] for i in order), strict=True))
    return [placed[i] for i in range(len(valid))]


@public("text")
def make_names(names: VectorLike, unique: bool = False) -> Value:
    """Names that R reads without backticks, as `read_csv` makes them from a header."""
    labels = as_labels(names)
    return result(string_array(syntactic_names(labels) if unique else map(_syntactic, labels)))


@public("text")
def make_unique(names: VectorLike, sep: str = ".") -> Value:
    """Strings made distinct by a number after each repeat: ``a a.1 a.2``."""
    return result(string_array(unique_names(as_labels(names), sep)))
