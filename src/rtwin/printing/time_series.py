"""The layout of time series, and of differences of times."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Array, dimnames_of, labelled, storage_of, string_array
from rtwin.core.number_text import double_as_string, format_double, format_doubles
from rtwin.core.results import console_lines
from rtwin.core.time_series import Period
from rtwin.core.vectors import as_vector
from rtwin.printing.vectors import format_elements

_SEASONS = {
    4: ["Qtr1", "Qtr2", "Qtr3", "Qtr4"],
    12: ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"],
}


def _bare(values: Array, rows: list[str] | None = None) -> Array:
    labels = dimnames_of(values)
    return labelled(values, (rows or labels[0], *labels[1:]), storage=storage_of(values))


def _heading(period: Period) -> list[str]:
    def text(time: float) -> str:
        if period.frequency == 1:
            return format_double(time)
        parts = list(map(double_as_string, period.date(time)))
        return parts[0] if len(parts) == 1 else f"c({', '.join(parts)})"

    frequency = double_as_string(period.frequency)
    facts = f"Start = {text(period.start)}", f"End = {text(period.end)}", f"Frequency = {frequency}"
    return ["Time Series:", *(f"{fact} " for fact in facts)]


def _calendar(
    values: Array, year: int, first: int, seasons: list[str], digits: int | None
) -> Array:
    """A row for each year. One year alone shows only the seasons that it has."""
    cells = format_elements(as_vector(values), digits)
    if first + len(cells) <= len(seasons):
        seasons = seasons[first : first + len(cells)]
    else:
        cells = [""] * first + cells + [""] * (-(first + len(cells)) % len(seasons))
    grid = string_array(cells).reshape(-1, len(seasons))
    return labelled(grid, ([str(year + i) for i in range(len(grid))], seasons))


def series_lines(values: Array, digits: int | None = None, **arguments: Any) -> list[str]:
    """Monthly and quarterly series by the calendar, and others under their period."""
    period, arguments = Period.of(values), {"quote": False, **arguments}
    date, is_multiple = period.date(period.start), values.size > len(values)
    if period.frequency not in _SEASONS or len(date) == 1:
        rows = format_doubles(period.times().tolist()) if is_multiple else None
        return _heading(period) + console_lines(_bare(values, rows), digits=digits, **arguments)
    seasons, year, first = _SEASONS[int(period.frequency)], int(date[0]), int(date[1]) - 1
    if not is_multiple:
        grid = _calendar(values, year, first, seasons, digits)
        return console_lines(grid, **{"right": True, **arguments})
    dates = [divmod(first + i, len(seasons)) for i in range(len(values))]
    rows = [
        f"{year + y} Q{s + 1}" if len(seasons) == 4 else f"{seasons[s]} {year + y}"
        for y, s in dates
    ]
    return console_lines(_bare(values, rows), digits=digits, **arguments)


def difference_lines(values: Any, digits: int | None = None) -> list[str]:
    """One difference in a sentence, and more under their units."""
    units = values.attributes["units"]
    if values.shape == (1,):
        return [f"Time difference of {format_elements(np.asarray(values), digits)[0]} {units}"]
    if not values.size:
        return ["Time difference of  " + units]
    return [f"Time differences in {units}", *console_lines(_bare(values), digits=digits)]
