"""R's text for a factor."""

import itertools
from typing import Any

from rtwin.core.conditions import RError
from rtwin.core.options import OPTIONS
from rtwin.core.pandas_values import factor_levels, pandas_to_array
from rtwin.core.results import console_lines
from rtwin.printing.vectors import Style, display_width, encode_string, vector_lines

# What R sets aside on the line for the word "Levels", their number and the dots.
_RESERVED_WIDTH = 15


def factor_lines(
    factor: Any,
    quote: bool = False,
    max_levels: int | None = None,
    width: int | None = None,
    digits: int | None = None,
    **others: Any,
) -> list[str]:
    """The values, and then as many of the levels as fit on a line."""
    if others:
        raise RError(f"print has no argument '{min(others)}' for a factor")
    is_ordered = factor.dtype.ordered
    if len(factor):
        lines = vector_lines(pandas_to_array(factor), None, Style(quote=quote))
    else:
        lines = ["ordered()" if is_ordered else "factor()"]
    if (contrasts := getattr(factor.dtype, "r_contrasts", None)) is not None:
        lines += ['attr(,"contrasts")', *console_lines(contrasts, quote=quote)]
    if max_levels == 0:
        return lines
    levels = [encode_string(level, quote=quote) for level in factor_levels(factor).tolist()]
    separator = " < " if is_ordered else " "
    if max_levels is None:
        room = (width or OPTIONS["width"]) - _RESERVED_WIDTH
        ends = itertools.accumulate(display_width(level) + len(separator) for level in levels)
        max_levels = max(1, len(list(itertools.takewhile(lambda end: end <= room, ends))))
    if len(levels) <= max_levels:
        return [*lines, "Levels: " + separator.join(levels)]
    count = int(max_levels)
    shown = [*levels[: max(1, count - 1)], "...", *levels[-1:] * (count > 1)]
    return [*lines, f"{len(levels)} Levels: {separator.join(shown)}"]
