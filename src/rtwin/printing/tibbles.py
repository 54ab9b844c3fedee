"""A tibble's text: the first rows of the columns that fit, and a note on the rest."""

import dataclasses
import math
from typing import Any

import pandas as pd

from rtwin.core.conditions import RError
from rtwin.core.options import OPTIONS
from rtwin.core.pandas_values import column_names, column_value, stored_columns
from rtwin.core.vectors import as_array, is_factor, typeof
from rtwin.printing.frames import column_texts
from rtwin.printing.tibble_numbers import decimal_cells, scientific_cells
from rtwin.printing.values import is_syntactic
from rtwin.printing.vectors import display_width, encode_string, pad, widest

# The defaults of ``?pillar_options``.
_PRINT_MAX, _PRINT_MIN = 20, 10
_MIN_CHARS, _MAX_DECIMAL_WIDTH = 3, 13
_MIN_TITLE = 20 + len("…¹")
_FOOTER_LINES, _EXTRA_COLUMNS = 7, 100

_TYPES = {"logical": "lgl", "integer": "int", "double": "dbl", "complex": "cpl", "character": "chr"}
_SUPERSCRIPTS = "¹²³⁴⁵⁶⁷⁸⁹"
_GLUE = "\xa0"  # A blank at which the footer is not broken.


@dataclasses.dataclass(slots=True)
class _Pillar:
    """One column. ``narrow`` is what it shows where ``cells`` do not fit."""

    title: str
    kind: str
    cells: list[str]
    right: bool
    least_cell: int
    narrow: list[str] | None = None
    width: int = 0

    @property
    def full_width(self) -> int:
        return widest([self.title, self.kind, *self.cells])

    @property
    def least_width(self) -> int:
        return max(min(display_width(self.title), _MIN_TITLE), len(self.kind), self.least_cell)


def _title(name: str) -> str:
    return name if is_syntactic(name) else "`" + encode_string(name).replace("`", "\\`") + "`"


def _kind(column: Any) -> str:
    if is_factor(column):
        return "<ord>" if column.ordered else "<fct>"
    if column.dtype.kind == "M":
        return "<date>" if column.dtype == "M8[D]" else "<dttm>"
    return f"<{_TYPES[typeof(column)]}>"


def _pillar(name: str, column: Any) -> _Pillar:
    title, kind, values = _title(name), _kind(column), as_array(column)
    if kind in ("<dbl>", "<int>"):
        numbers = values.astype(float).tolist()
        fixed, scientific = decimal_cells(numbers), scientific_cells(numbers)
        cells = fixed if fixed and len(fixed[0]) <= _MAX_DECIMAL_WIDTH else scientific
        return _Pillar(title, kind, cells, True, min(len(cells[0]), len(scientific[0])), scientific)
    texts = column_texts(values)
    if values.dtype.kind != "O":
        cells = [text.strip() if isinstance(text, str) else "NA" for text in texts]
        return _Pillar(title, kind, cells, kind == "<cpl>", widest(cells))
    quote = any(
        text != text.strip(" ") or not text or encode_string(text, quote=True)[1:-1] != text
        for text in texts
        if isinstance(text, str)
    )
    cells = [encode_string(text, quote=quote, na="<NA>") for text in texts]
    if quote and widest(cells) > len("<NA>"):
        cells = [cell if cell.startswith('"') else " " + cell for cell in cells]
    return _Pillar(title, kind, cells, False, min(widest(cells), _MIN_CHARS))


def _shortened(text: str, width: int) -> str:
    """As in R, the test is in columns and the cut in characters."""
    return text if display_width(text) <= width else text[: width - 1] + "…"


def _fill_tiers(pillars: list[_Pillar], rooms: list[int], *, full: bool) -> list[list[_Pillar]]:
    """As many columns as fit, in order, each at its full or its least width."""
    tiers: list[list[_Pillar]] = []
    placed = 0
    for whole in rooms:
        room = whole
        tiers.append([])
        for pillar in pillars[placed:]:
            pillar.width = min(pillar.full_width, whole - 1) if full else pillar.least_width
            room -= pillar.width + 1
            if room < 0:
                break
            tiers[-1].append(pillar)
            placed += 1
    return [tier for tier in tiers if tier]


def _tiers(pillars: list[_Pillar], rooms: list[int]) -> list[list[_Pillar]]:
    """Early tiers keep their full widths for as long as the rest can still be squeezed in."""
    roomy = _fill_tiers(pillars, rooms, full=True)
    for kept in range(len(roomy), -1, -1):
        placed = sum(map(len, roomy[:kept]))
        tiers = roomy[:kept] + _fill_tiers(pillars[placed:], rooms[kept:], full=False)
        if sum(map(len, tiers)) == len(pillars):
            break
    for tier, room in zip(tiers, rooms, strict=False):
        spare = room - sum(pillar.least_width + 1 for pillar in tier)
        for pillar in tier:
            pillar.width = min(pillar.full_width, pillar.least_width + spare)
            spare -= pillar.width - pillar.least_width
    return tiers


def _pillar_texts(pillar: _Pillar, abbreviated: list[str]) -> list[str]:
    title, cells = pillar.title, pillar.cells
    if display_width(title) > pillar.width:
        mark = _SUPERSCRIPTS[len(abbreviated) : len(abbreviated) + 1] or "˟"
        abbreviated.append(f"{mark}\u200b{title}")
        title = _shortened(title, pillar.width - 1) + mark
    if pillar.narrow and len(cells[0]) > pillar.width:
        cells = pillar.narrow
    width = pillar.width
    cells = [_shortened(_shortened(cell, width), width) for cell in cells]
    return [pad(text, width, right=pillar.right) for text in (title, pillar.kind, *cells)]


def _wrapped(words: list[str], width: int, first: str, most_lines: int) -> list[str]:
    lines = [first + words[0]]
    for word in words[1:]:
        if display_width(lines[-1]) + 1 + display_width(word) < width:
            lines[-1] += " " + word
        else:
            lines.append("#   " + word)
    if len(lines) > most_lines:
        lines = lines[:most_lines]
        while lines and display_width(lines[-1]) + 2 >= width and " " in lines[-1][4:]:
            lines[-1] = lines[-1].rpartition(" ")[0]
        lines[-1:] = [line + " …" for line in lines[-1:]]
    return [line.replace(_GLUE, " ") for line in lines]


def _listed(heading: str, items: list[str]) -> list[str]:
    words = [item.replace(" ", _GLUE) + "," for item in items]
    return [*heading.split(), *words[:-1], words[-1][:-1]]


def _plural(count: int, noun: str) -> str:
    return noun + "s" * (count != 1)


def _footer_notes(
    hidden_rows: int, abbreviated: list[str], hidden: list[str], more: str, most_columns: int
) -> list[list[str]]:
    notes = []
    if hidden_rows:
        notes.append([f"{hidden_rows:,}", "more", _plural(hidden_rows, "row")])
    if abbreviated:
        notes.append(_listed(f"abbreviated {_plural(len(abbreviated), 'name')}:", abbreviated))
    if hidden:
        items = hidden[:most_columns] + ["…"] * (len(hidden) > most_columns)
        notes.append(_listed(f"{len(hidden):,} {more} {_plural(len(hidden), 'variable')}:", items))
    return notes


def tibble_lines(
    frame: pd.DataFrame,
    width: float | None = None,
    n: float | None = None,
    max_extra_cols: int = _EXTRA_COLUMNS,
    max_footer_lines: int = _FOOTER_LINES,
    digits: int | None = None,
    **others: Any,
) -> list[str]:
    """``n`` is the number of rows to show. As in R, ``digits`` has no effect on a tibble."""
    if others:
        raise RError(f"print has no argument '{min(others)}' for a tibble")
    length, names, stored = len(frame), column_names(frame), stored_columns(frame)
    if n is None or n < 0:
        n = length if length <= _PRINT_MAX else _PRINT_MIN
    shown, console = int(min(n, length)), OPTIONS["width"]
    width = console if width is None else width
    number_width = len(str(shown))
    count = len(names) if width == math.inf else math.ceil(width / console)
    rooms = [int(min(console, width - tier * console)) - number_width for tier in range(count)]
    candidates = range(min(len(names), sum(rooms) // 6 + 1) if shown else 0)
    pillars = [_pillar(names[j], column_value(stored[j][:shown])) for j in candidates]
    tiers = _tiers(pillars, rooms)
    numbers = [f"{number:>{number_width}}" for number in ("", "", *range(1, shown + 1))]
    abbreviated: list[str] = []
    lines = _wrapped(f"A tibble: {length:,} × {len(names):,}".split(), console, "# ", 9)
    for tier in tiers:
        columns = [_pillar_texts(pillar, abbreviated) for pillar in tier]
        lines += map(" ".join, zip(numbers, *columns, strict=True))
    hidden = [
        f"{_title(names[j])} {_kind(column_value(stored[j][:_PRINT_MAX]))}"
        for j in range(sum(map(len, tiers)), len(names))
    ]
    hidden_rows = length - shown if names else 0
    more = "more" if length else ""
    footer: list[str] = []
    for words in _footer_notes(hidden_rows, abbreviated, hidden, more, max_extra_cols):
        footer += _wrapped(words, int(min(width, console)), "# ℹ ", max_footer_lines - len(footer))
    return lines + footer


def _glimpse_text(column: Any) -> str:
    texts = column_texts(column)
    if _kind(column) == "<chr>" or (
        is_factor(column) and any("," in str(level) for level in column.categories)
    ):
        return ", ".join([encode_string(text, quote=True) for text in texts])
    cells = [text if isinstance(text, str) else "NA" for text in texts]
    return ", ".join(cells if is_factor(column) else map(str.strip, cells))


def glimpse_lines(frame: pd.DataFrame, width: int) -> list[str]:
    """One line for each column, with as many values as fit."""
    titles = [_title(name) for name in column_names(frame)]
    columns = [column_value(stored[: width // 3]) for stored in stored_columns(frame)]
    longest = widest(titles)
    labels = [
        f"$ {pad(title, longest, right=False)} {_kind(column)} "
        for title, column in zip(titles, columns, strict=True)
    ]
    rooms = [width - 1 - display_width(label) for label in labels]
    # R is seen to cut the k-th line that is too long to the room of the k-th line of all.
    cuts = iter(rooms)
    lines = [f"Rows: {len(frame):,}", f"Columns: {len(titles):,}"]
    for label, text, room in zip(labels, map(_glimpse_text, columns), rooms, strict=True):
        lines.append(
            label + (text if display_width(text) <= room else text[: next(cuts) - 1] + "…")
        )
    return lines
