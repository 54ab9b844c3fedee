"""Stem-and-leaf displays (Tukey 1977, Exploratory Data Analysis), laid out as R is seen to."""

import math
import sys

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_doubles

# How much a line covers, of a range scaled to lie between 10 and 100.
_STEPS = (1, 2, 5, 10, 20)
# What R keeps of the width for the stem and the count of further leaves.
_MARGIN = 12


def _layout(values: Doubles, scale: float, atom: float) -> tuple[int, int]:
    """The power of ten that makes a leaf one digit, and how many leaf units a line covers."""
    lowest, highest = values.item(0), values.item(-1)
    span = atom + (highest - lowest or abs(lowest)) / scale
    exponent = 1 - math.floor(math.log10(span))
    if lowest == highest:
        return exponent, 10
    scaled, count = span * 10.0**exponent, len(values)
    step = _STEPS[2 + (scaled >= 25) + (scaled >= 50) - (count > 25) - (count > 100)]
    return (exponent + 1, 10 * step) if step < 5 else (exponent, step)


@public("text")
def stem(x: VectorLike, scale: float = 1, width: int = 80, atom: float = 1e-8) -> None:
    """Print a stem-and-leaf display. ``scale=2`` makes it about twice as long."""
    numbers = as_doubles(x, "'x' must be numeric")
    values = np.sort(numbers[np.isfinite(numbers)])
    if not len(values):
        raise RError("no finite and non-missing values")
    if not (scale > 0 and atom > 0 and width >= 0):
        raise RError("'scale' and 'atom' must be positive, and 'width' not negative")
    exponent, step = _layout(values, scale, atom)
    scaled = values * 10.0**exponent
    # A line is known by its end nearer to 0; -1 is "-0", the first line below.
    first = math.floor(scaled[0] / step)
    first -= first < 0 and math.floor(scaled[0] + 0.5) == first * step
    units = np.floor(np.abs(scaled) + 0.5)
    rows = np.maximum(np.where(scaled < 0, -1 - units // step, units // step), first)
    last = int(rows[-1])
    digits = (units % 10 + ord("0")).astype(np.uint8).tobytes().decode()
    starts = rows.searchsorted(np.arange(first, last + 2)).tolist()
    stems = {
        line: "-" * (line < 0) + str((line if line >= 0 else -1 - line) * step // 10)
        for line in range(first, last + 1)
    }
    # Below 0, R leaves as much room as the first line's far end has digits.
    below = str(-first * step) if first < 0 else ""
    places, wide = 1 - exponent, max(len(below), len(stems[last].lstrip("-")))
    side = f"{abs(places)} digit(s) to the {'right' if places > 0 else 'left'} of"
    shown = ["", f"  The decimal point is {side if places else 'at'} the |", ""]
    room = max(0, int(width) - _MARGIN)
    for line, label in stems.items():
        leaves = digits[starts[line - first] : starts[line - first + 1]]
        more = f"+{len(leaves) - int(width)}" if len(leaves) > width else ""
        shown.append(f"  {label:>{wide}} | {leaves[:room]}{more}")
    sys.stdout.write("\n".join([*shown, "", ""]))
