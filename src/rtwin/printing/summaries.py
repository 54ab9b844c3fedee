"""R's text for the summary of a vector."""

import math
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, names_of
from rtwin.core.number_text import format_doubles
from rtwin.core.options import OPTIONS
from rtwin.core.rounding import round_to_decimals
from rtwin.core.vectors import typeof
from rtwin.printing.vectors import Style, format_elements, named_lines


def summary_cells(values: Array, digits: int | None = None, zdigits: int = 4) -> list[str]:
    """The statistics in one format, without rounding noise, and the count of NA as it is."""
    if typeof(values) != "double" or values.dtype.kind == "M":
        return format_elements(values, right=True)
    digits = max(3, OPTIONS["digits"] - 3) if digits is None else digits
    names, numbers = names_of(values), values.tolist()
    has_count = names is not None and names[-1] == "NA's"
    statistics = numbers[:-1] if has_count else numbers
    # As in R, the count of NA takes part in deciding what is noise.
    largest = max((abs(v) for v in numbers if math.isfinite(v)), default=0.0)
    decimals = max(0, digits + zdigits - math.log10(largest)) if largest else digits
    with np.errstate(all="ignore"):
        zapped = [float(round_to_decimals(v, decimals)) for v in statistics]
    cells = format_doubles(zapped, digits)
    if has_count:
        return [*cells, f"{numbers[-1]:.0f}".rjust(len(cells[0]))]
    return [" " * len(c) if v != v else c for c, v in zip(cells, statistics, strict=True)]


def summary_lines(
    values: Array, digits: int | None = None, zdigits: int = 4, **arguments: Any
) -> list[str]:
    """The summary under its names."""
    names = names_of(values)
    cells = summary_cells(values, digits, zdigits)
    return named_lines(cells, [] if names is None else names.tolist(), Style(**arguments))
