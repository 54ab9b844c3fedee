"""The text of R's ``str``."""

import dataclasses
import inspect
import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, RArray, labelled, storage_of
from rtwin.core.lists import ListArray, is_list, list_parts, make_list
from rtwin.core.number_text import format_doubles
from rtwin.core.options import OPTIONS
from rtwin.core.results import RResult
from rtwin.core.time_series import Period, is_series
from rtwin.core.vectors import as_array, as_vector, coerce, is_factor, is_frame, typeof
from rtwin.printing.vectors import display_width, encode_string, format_elements, pad, widest

_TYPES = {"logical": "logi", "integer": "int", "double": "num", "complex": "cplx"}
_TRUNCATED = '"| __truncated__'
_LEVELS_WIDTH = 13


@dataclasses.dataclass(frozen=True, slots=True)
class Outline:
    """The arguments of ``str``, and how deep in the value it is."""

    max_level: int | None = None
    vec_len: float | None = None
    digits: int = 3
    nchar_max: int = 128
    give_attr: bool = True
    give_length: bool = True
    list_len: int = 99
    depth: int = 0

    @property
    def indent(self) -> str:
        return " " + " .." * self.depth

    def count(self, factor: float) -> int:
        """How many elements to show of a type that gets this multiple of ``vec_len``."""
        return round(factor * (4 if self.vec_len is None else self.vec_len))

    def inner(self, *, give_length: bool = True) -> "Outline":
        return dataclasses.replace(self, depth=self.depth + 1, give_length=give_length)


def structure_lines(value: Any, outline: Outline) -> list[str]:
    """The first line continues that of the enclosing list."""
    if value is None:
        return [" NULL"]
    if is_frame(value):
        return _frame_lines(value, outline)
    if is_factor(value):
        return [_factor_line(getattr(value, "array", value), outline)]
    if isinstance(value, RResult):
        classes = {"class": value.r_class} if value.r_class else {}
        return structure_lines(value.r_fields(), outline) + _attribute_lines(classes, outline)
    if is_list(value):
        items, names = list_parts(value)
        if not items:
            return [" Named list()" if isinstance(value, dict) else " list()"]
        lines = [f"List of {len(items)}", *_item_lines(items, names, outline.inner(), outline)]
        if isinstance(value, ListArray):
            extents = {"dim": np.array(value.shape)} | _attributes(value.layout)
            lines += _attribute_lines(extents, outline)
        return lines
    if callable(value):
        parameters = inspect.signature(value).parameters.values()
        names = ["..." if "VAR" in each.kind.name else each.name for each in parameters]
        return [f"function ({', '.join(dict.fromkeys(names))})  "]
    values = as_array(value)
    if values.dtype.kind == "M":
        return [_dates_line(values, outline)]
    if is_series(values) and values.ndim == 1:
        start, end = (
            f"{time:.0f}" if abs(time) >= 100 else f"{time:.3g}" for time in Period.of(values)[:2]
        )
        cells = _array_line(values[:], dataclasses.replace(outline, give_length=False)).split(
            maxsplit=1
        )[1]
        return [f" Time-Series [1:{len(values)}] from {start} to {end}: {cells}"]
    return [_array_line(values, outline), *_attribute_lines(_attributes(values), outline)]


def _frame_lines(frame: Any, outline: Outline) -> list[str]:
    from rtwin.core.pandas_values import column_names, frame_columns, is_tibble

    rows, columns = frame.shape
    if is_tibble(frame):
        heading = f"tibble [{rows:,} × {columns:,}] (S3: tbl_df/tbl/data.frame)"
    else:
        heading = f"'data.frame':\t{rows} obs. of  {columns} variable{'s' * (columns != 1)}"
        heading += ":" * (columns > 0)
    inner = outline.inner(give_length=is_tibble(frame) or outline.depth > 0)
    return [heading, *_item_lines(frame_columns(frame), column_names(frame), inner, outline)]


def _item_lines(
    items: Sequence[Any], names: Sequence[str] | None, inner: Outline, outline: Outline
) -> list[str]:
    if outline.max_level is not None and outline.depth >= outline.max_level:
        return []
    lines, width = [], widest(names or ())
    for item, name in zip(items[: outline.list_len], names or itertools.repeat(""), strict=False):
        first, *rest = structure_lines(item, inner)
        lines += [f"{outline.indent}$ {pad(name, width, right=False)}:{first}", *rest]
    if len(items) > outline.list_len:
        lines.append(f"{outline.indent} [list output truncated]")
    return lines


def _is_one_dimensional_array(values: Array) -> bool:
    is_array = isinstance(values, RArray) and (values.r_class == "table" or values.axis_names)
    return values.ndim == 1 and bool(is_array)


def _attributes(values: Array) -> dict[str, Any]:
    if not isinstance(values, RArray):
        return {}
    found: dict[str, Any] = {}
    if values.dimnames and (values.ndim > 1 or _is_one_dimensional_array(values)):
        found["dimnames"] = make_list(values.dimnames, values.axis_names)
    elif values.dimnames:
        found["names"] = values.names
    return found | (values.attributes or {})


def _attribute_lines(attributes: dict[str, Any], outline: Outline) -> list[str]:
    lines = []
    for name, value in attributes.items() if outline.give_attr else ():
        first, *rest = structure_lines(value, outline.inner())
        lines += [f'{outline.indent}- attr(*, "{name}")={first}', *rest]
    return lines


def _joined(cells: Sequence[str], length: int) -> str:
    return " ".join(cells) + " ..." * (length > len(cells))


def _array_line(values: Array, outline: Outline) -> str:
    kind = typeof(values)
    head = " " + _TYPES.get(kind, "chr")
    if isinstance(values, RArray):
        is_named = values.names is not None and not _is_one_dimensional_array(values)
        head = f" '{values.r_class}'" * bool(values.r_class) + " Named" * is_named + head
    extents = ", ".join(f"1:{n}" if n > 1 else "1" if n else "0 " for n in values.shape)
    if _is_one_dimensional_array(values):
        head += f" [{extents}(1d)]"
    elif values.ndim > 1:
        head += f"{' ' * bool(values.size)}[{extents}]"
    elif len(values) > 1:
        head += f" [{extents}]" if outline.give_length else " "
    elif not len(values) and outline.give_length:
        head += "(0)"
    first = as_vector(values)[: max(outline.count(2.5), OPTIONS["width"] // 3)]
    bare = labelled(first, storage=storage_of(first))
    if kind == "character":
        cells = _string_cells(bare.tolist(), OPTIONS["width"] - len(head) - 4, outline)
    elif kind == "double":
        cells = _double_cells(bare.tolist(), outline)
    else:
        count = outline.count({"logical": 1.5, "integer": 2.5, "complex": 0.75}[kind])
        cells = [cell.strip() for cell in format_elements(bare[:count], outline.digits)]
    return f"{head} {_joined(cells, values.size)}"


def _double_cells(numbers: list[float], outline: Outline) -> list[str]:
    """Twice as many are shown if they are short."""
    are_short = all(
        not number or (1e-10 < abs(number) < 1e10 and _is_short(number, outline.digits))
        for number in numbers[: outline.count(2.5)]
        if number == number
    )
    texts = format_doubles(numbers[: outline.count(2.5 if are_short else 1.25)], outline.digits)
    return [
        text.strip().rstrip("0").rstrip(".")
        if "." in text and "e" not in text
        else text.strip().removesuffix("e+00")
        for text in texts
    ]


def _is_short(number: float, digits: int) -> bool:
    return math.isclose(number, float(f"{number:.{digits}g}"), rel_tol=9e-16)


def _string_cells(strings: list[Any], room: int, outline: Outline) -> list[str]:
    """At the top as many as fit on the line, and within a list a fixed number."""
    count = outline.count(1)
    if not outline.depth and outline.vec_len is None:
        ends = itertools.accumulate(3 + display_width(s if s == s else "") for s in strings)
        count = max(1, sum(end < room for end in ends))
    return [_quoted(text, outline) for text in strings[:count]]


def _quoted(text: Any, outline: Outline) -> str:
    quoted = encode_string(text, quote=True)
    if len(quoted) <= outline.nchar_max:
        return quoted
    return quoted[: outline.nchar_max - len(_TRUNCATED)] + _TRUNCATED


def _factor_line(factor: Any, outline: Outline) -> str:
    from rtwin.core.pandas_values import factor_levels

    levels = factor_levels(factor)
    shown: list[str] = []
    for level in levels:
        if sum(display_width(text) + 1 for text in shown) > _LEVELS_WIDTH:
            break
        shown.append(_quoted(level, outline))
    listed = ("<" if factor.ordered else ",").join(shown + [".."] * (len(shown) < len(levels)))
    codes = [str(c + 1) if c >= 0 else "NA" for c in factor.codes[: outline.count(2.5)].tolist()]
    return (
        f" {'Ord.factor' if factor.ordered else 'Factor'} w/ {len(levels)} "
        f"level{'s' * (len(levels) != 1)}{' ' * bool(shown)}{listed}: {_joined(codes, len(factor))}"
    )


def _dates_line(dates: Array, outline: Outline) -> str:
    from rtwin.printing.frames import date_texts

    name = "Date" if dates.dtype == "M8[D]" else "POSIXct"
    if not len(dates):
        return f" '{name}'" + _array_line(coerce(dates, "double"), outline)
    head = f" {name}" + f"[1:{len(dates)}]" * outline.give_length
    width = OPTIONS["width"]
    count = max(min(outline.count(1), (width - 35) // 20), 0) if outline.depth else width // 3
    cells = _string_cells(date_texts(dates[:count]), width - 9, outline)
    return f"{head}, format: {_joined(cells, len(dates))}"
