"""``summary`` of all that is not a numeric vector: frames, factors, matrices, tables and lists."""

import dataclasses
import functools
import math
from typing import Any

import numpy as np

from rtwin.base.elements import is_function, is_listlike, parts
from rtwin.core.arrays import Array, RArray, labelled, names_of, string_array
from rtwin.core.conditions import RError
from rtwin.core.missing import NA, missing
from rtwin.core.number_text import format_double, non_finite_text
from rtwin.core.options import OPTIONS
from rtwin.core.results import RResult
from rtwin.core.vectors import as_array, as_doubles, as_vector, is_factor, is_frame, typeof
from rtwin.frames.coding import coded
from rtwin.frames.tables import is_table
from rtwin.printing.summaries import summary_cells
from rtwin.printing.vectors import display_width, encode_string, widest
from rtwin.stats.summary import numeric_summary

_DESCRIPTION = ("Length", "Class", "Mode")
_CONTROLS = dict.fromkeys(range(32))
_COLUMN_DIGITS = 12  # R rounds a column's statistics to this many digits before it formats them.


def summarise_other(
    value: Any, maxsum: int | None = None, digits: int | None = None, **others: Any
) -> Any:
    """``maxsum`` is the most levels of a factor that are listed."""
    if others.keys() - {"quantile_type"}:
        raise RError(f"summary has no argument '{min(others)}' for this value")
    if is_table(value):
        return _table_summary(value)
    if isinstance(value, np.ndarray) and value.ndim == 2:
        from rtwin.frames.building import as_data_frame

        value = as_data_frame(value)
    if is_frame(value):
        return _frame_summary(value, 7 if maxsum is None else int(maxsum), digits, others)
    if is_factor(value):
        return _level_counts(value, 100 if maxsum is None else int(maxsum))
    if is_listlike(value):
        return _list_summary(value)
    return _vector_summary(value)


def _level_counts(factor: Any, most: int) -> Array:
    codes, levels, _ = coded(factor)
    absent, *counts = np.bincount(codes + 1, minlength=len(levels) + 1).tolist()
    pairs = list(zip(levels.tolist(), counts, strict=True))
    most -= absent > 0
    if len(pairs) > most:
        pairs.sort(key=lambda pair: -pair[1])
        pairs[most - 1 :] = [("(Other)", sum(count for _, count in pairs[most - 1 :]))]
    pairs += [("NA's", absent)] * (absent > 0)
    return labelled(
        np.array([count for _, count in pairs], np.int64), [[name for name, _ in pairs]]
    )


def _texts(entries: dict[str, Any], r_class: str | None = "summaryDefault") -> Array:
    return labelled(string_array(map(str, entries.values())), [entries], r_class=r_class)


def _vector_summary(value: Any) -> Array:
    values = as_vector(value)
    if value is not None and typeof(values) == "logical":
        absent = np.count_nonzero(missing(values)) if values.dtype.kind == "f" else 0
        true = np.count_nonzero(values) - absent
        counts = {"FALSE": len(values) - true - absent, "TRUE": true, "NA's": absent}
        return _texts({"Mode": "logical"} | {name: n for name, n in counts.items() if n})
    if values.dtype.kind == "M":
        return _date_summary(values)
    mode = "NULL" if value is None else typeof(values)
    return _texts(dict(zip(_DESCRIPTION, (len(values), mode, mode), strict=True)))


def _date_summary(dates: Array) -> Array:
    if dates.dtype != "M8[D]":
        raise RError("the summary of times of day is not implemented; convert them with as_Date")
    days = numeric_summary(as_doubles(dates))
    entries = {
        name: int(day)
        if name == "NA's"
        else np.datetime64(math.floor(day), "D")
        if day == day
        else "NA"
        for name, day in zip(days.names, days.tolist(), strict=True)  # type: ignore[attr-defined]
    }
    return _texts(entries, None)


def _column_cells(
    column: Any, maxsum: int, digits: int | None, arguments: dict[str, Any]
) -> tuple[list[str], list[str]]:
    """A column's labels, and the text after each."""
    if is_factor(column):
        summary = _level_counts(column, maxsum)
        cells = summary_cells(summary)
    elif typeof(column) in ("integer", "double") and column.dtype.kind != "M":
        summary = numeric_summary(column, _COLUMN_DIGITS, **arguments)
        cells = summary_cells(summary, digits)
        for place, value in enumerate(summary.tolist()):
            if value != value:
                cells[place] = non_finite_text(value).rjust(len(cells[place]))
        cells[6:] = map(str.strip, cells[6:])
    else:
        summary = _vector_summary(column)
        cells = summary.tolist()
        if column.dtype.kind != "M":
            cells = [cell.ljust(widest(cells)) for cell in cells]
    names = names_of(summary)
    return [] if names is None else names.tolist(), cells


def _frame_summary(frame: Any, maxsum: int, digits: int | None, arguments: dict[str, Any]) -> Array:
    from rtwin.core.pandas_values import column_names, frame_columns

    headers, columns = [], []
    for name, column in zip(column_names(frame), frame_columns(frame), strict=True):
        labels, cells = _column_cells(column, maxsum, digits, arguments)
        # R pads to the widths that the labels will have once their escapes are shown.
        widths = [display_width(encode_string(label)) for label in labels]
        labels = [a + " " * (max(widths) - w) for a, w in zip(labels, widths, strict=True)]
        width = widest([label.translate(_CONTROLS) for label in labels[:1]])
        headers.append(" " * math.floor(width - display_width(name) / 2) + name)
        columns.append([f"{a}:{b}  " for a, b in zip(labels, cells, strict=True)])
    height = max(map(len, columns), default=0)
    grid = np.full((height, len(columns)), NA, object)
    for place, texts in enumerate(columns):
        grid[: len(texts), place] = texts
    return labelled(grid, ([""] * height, headers), r_class="table")


def _description(item: Any) -> tuple[int, str, str]:
    """Length, class and mode."""
    if item is None or is_function(item):
        return int(item is not None), "-none-", "NULL" if item is None else "function"
    if is_frame(item):
        return item.shape[1], "tbl_df" if item.attrs.get("r_class") else "data.frame", "list"
    if is_factor(item):
        return len(item), "ordered" if item.dtype.ordered else "factor", "numeric"
    if is_listlike(item):
        return len(parts(item)[0]), (*getattr(item, "r_class", ()), "-none-")[0], "list"
    values = as_array(item)
    own_class = "Date" if values.dtype.kind == "M" else getattr(values, "r_class", None)
    mode = "numeric" if typeof(values) in ("integer", "double") else typeof(values)
    return values.size, own_class or "-none-", mode


def _list_summary(value: Any) -> Array:
    items, names = parts(value)
    if not items:
        return _texts(dict(zip(_DESCRIPTION, (0, "list", "list"), strict=True)))
    rows = list(map(_description, items))
    width = max(len(str(length)) for length, _, _ in rows)
    grid = np.array([(str(length).rjust(width), *rest) for length, *rest in rows], object)
    return labelled(grid, (names or [""] * len(items), _DESCRIPTION), r_class="table")


@dataclasses.dataclass(repr=False, eq=False)
class TableSummary(RResult):
    """The size of a table, and Pearson's test that all its factors are independent."""

    n_vars: np.int64
    n_cases: Any
    statistic: float | None = None
    parameter: float | None = None
    approx_ok: bool | None = None
    p_value: float | None = None

    r_class = ("summary.table",)

    def r_fields(self) -> dict[str, Any]:
        fields = {name.replace("_", "."): value for name, value in vars(self).items()}
        return {name: value for name, value in fields.items() if value is not None}

    def console_lines(self, digits: int | None = None, **arguments: Any) -> list[str]:
        from rtwin.printing.coefficients import p_value_texts

        lines = [f"Number of cases in table: {format_double(float(self.n_cases))} "]
        lines.append(f"Number of factors: {self.n_vars} ")
        if self.statistic is None or self.p_value is None:
            return lines
        digits = digits or max(1, OPTIONS["digits"] - 2)
        size = max(0, 7 - math.log10(self.statistic)) if self.statistic > 0 else 0
        statistic = format_double(round(self.statistic, round(size)), digits)
        p_value = p_value_texts([self.p_value], max(1, digits - 1), 0)[0]
        lines.append("Test for independence of all factors:")
        lines.append(f"\tChisq = {statistic}, df = {self.parameter:.0f}, p-value = {p_value}")
        return lines + ["\tChi-squared approximation may be incorrect"] * (not self.approx_ok)


def _table_summary(table: RArray) -> TableSummary:
    from rtwin.distributions.chi_squared import pchisq

    counts = np.asarray(table)
    cases = counts.sum()
    if counts.ndim < 2:
        return TableSummary(np.int64(1), cases)
    axes = set(range(counts.ndim))
    shares = [counts.sum(tuple(axes - {axis}), keepdims=True) / cases for axis in axes]
    expected = cases * functools.reduce(np.multiply, shares)
    with np.errstate(all="ignore"):
        statistic = float(((counts - expected) ** 2 / expected).sum())
    freedom = float(counts.size - 1 - sum(extent - 1 for extent in counts.shape))
    p_value = pchisq(statistic, freedom, lower_tail=False)
    is_large = bool((expected >= 5).all())
    return TableSummary(np.int64(counts.ndim), cases, statistic, freedom, is_large, p_value)
