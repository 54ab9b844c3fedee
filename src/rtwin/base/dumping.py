"""``dput`` and ``deparse``: data as the R code that makes them again, with R's line breaks."""

import math
import sys
from typing import Any

import numpy as np

from rtwin.core.arrays import string_array
from rtwin.core.conditions import RError
from rtwin.core.exchange.from_python import from_python
from rtwin.core.exchange.objects import NA_INTEGER, RObject, integer
from rtwin.core.levels import public
from rtwin.core.missing import is_na_scalar
from rtwin.core.number_text import format_double, format_each
from rtwin.core.vectors import Value, result
from rtwin.printing.values import is_syntactic
from rtwin.printing.vectors import encode_string

_OWN_NA = {"double": "NA_real_", "integer": "NA_integer_", "character": "NA_character_"}


def _literal(item: Any, kind: str) -> str:
    if kind == "character":
        return "NA" if item is None else encode_string(item, quote=True)
    if kind == "double":
        return "NA" if is_na_scalar(item) else format_double(item, 15)
    if kind == "complex":
        if not math.isfinite(abs(item)):
            raise RError("deparsing complex numbers that are not finite is not implemented")
        sign = "-" if item.imag < 0 else "+"
        return f"{format_double(item.real, 15)}{sign}{format_double(abs(item.imag), 15)}i"
    return (
        "NA" if item == NA_INTEGER else f"{item}L" if kind == "integer" else str(bool(item)).upper()
    )


def _is_range(value: RObject) -> bool:
    if value.type != "integer" or len(value) < 2 or (value.data == NA_INTEGER).any():
        return False
    return set(np.diff(value.data.astype(np.int64)).tolist()) in ({1}, {-1})


def _attributes(value: RObject) -> dict[str, RObject]:
    """In the order that R's constructors leave them, which an array here does not record."""
    attributes = dict(value.attributes)
    rows = attributes.get("row.names")
    if rows and np.array_equal(rows.data, np.arange(1, len(rows) + 1)):
        return attributes | {"row.names": integer([NA_INTEGER, -len(rows)])}
    if "class" in attributes and "difftime" not in value.classes:
        attributes["class"] = attributes.pop("class")
    return attributes


class _Writer:
    def __init__(self, cutoff: int) -> None:
        self.cutoff, self.lines, self.depth = cutoff, [""], 0
        self.is_tagging = True

    def write(self, text: str) -> None:
        self.lines[-1] += text

    def is_full(self) -> bool:
        return len(self.lines[-1].encode()) > self.cutoff

    def new_line(self) -> None:
        self.lines.append(" " * (2 * self.depth + 2 * min(self.depth, 4)))

    def tag(self, name: str) -> None:
        if name:
            self.write(f"{name} = " if is_syntactic(name) else f"`{name}` = ")

    def value(self, value: RObject) -> None:
        if value.type not in ("NULL", "list", "logical", "complex", *_OWN_NA):
            raise RError(f"only data can be written as R code, not {value.data or 'a function'}")
        attributes, names = _attributes(value), value.strings("names")
        if len(value.shape) == 1 and "dimnames" in attributes:
            names = attributes["dimnames"].data[0].data
        was_tagging = self.is_tagging
        tags = [""] * (0 if value.type == "NULL" else len(value))
        if names and any(names) and None not in names and not _is_range(value) and was_tagging:
            tags = [name or "" for name in names]
            attributes.pop("names", None)
        self.write("structure(" * bool(attributes))
        if value.type == "NULL":
            self.write("NULL")
        else:
            (self.items if value.type == "list" else self.elements)(value, tags)
        # Where a value's own names could not be tags, R uses none in its attributes either.
        self.is_tagging = was_tagging and (any(tags) or not names)
        for name, attribute in attributes.items():
            self.write(f", {name} = " if is_syntactic(name) else f', "`{name}`" = ')
            self.value(attribute)
        self.is_tagging = was_tagging
        self.write(")" * bool(attributes))

    def items(self, value: RObject, tags: list[str]) -> None:
        depth = self.depth
        self.write("list(")
        for place, (item, tag) in enumerate(zip(value.data, tags, strict=True)):
            self.write(", " * bool(place))
            if self.is_full():
                self.depth = depth + 1
                self.new_line()
            self.tag(tag)
            self.value(item)
        self.depth = depth
        self.write(")")

    def elements(self, value: RObject, tags: list[str]) -> None:
        if not tags:
            return self.write(f"{value.type.replace('double', 'numeric')}(0)")
        if _is_range(value):
            return self.write(f"{value.data[0]}:{value.data[-1]}")
        if value.type == "double":
            texts = format_each(value.data, 15, lambda item: _literal(item, "double"))
        else:
            items = value.data if value.type == "character" else value.data.tolist()
            texts = [_literal(item, value.type) for item in items]
        if set(texts) == {"NA"}:
            texts = [_OWN_NA.get(value.type, "NA")] * len(texts)
        is_call = len(texts) > 1 or any(tags)
        self.write("c(" * is_call)
        for count, (text, tag) in enumerate(zip(texts, tags, strict=True), 1):
            if tag:
                self.tag(tag)
            self.lines[-1] += text + ", " if count < len(texts) else text
            if len(texts) > 1 and self.is_full():
                self.new_line()
        return self.write(")" * is_call)


def _code_lines(value: Any, cutoff: int = 60) -> list[str]:
    if is_na_scalar(value):
        return ["NA"]
    writer = _Writer(cutoff)
    writer.value(from_python(value))
    return writer.lines


@public("text")
def dput(x: Any) -> None:
    """Print the R code that makes a vector, matrix, factor, list or data frame."""
    sys.stdout.write("\n".join([*_code_lines(x), ""]))


@public("text")
def deparse(expr: Any, width_cutoff: int = 60) -> Value:
    """The lines that `dput` prints. It takes values: Python has no code to quote."""
    if not 20 <= width_cutoff <= 500:
        raise RError("'width_cutoff' must be from 20 to 500")
    return result(string_array(_code_lines(expr, int(width_cutoff))))
