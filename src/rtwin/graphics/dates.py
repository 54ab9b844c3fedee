"""An axis of dates."""

import datetime

import numpy as np

from rtwin.graphics.devices import current_device
from rtwin.graphics.margins import draw_axis
from rtwin.graphics.styles import Style

# Steps between ticks: the unit, how many of it, their length in days, and the format of a label.
_STEPS = [("D", n, n, "%b %d") for n in (1, 2, 7, 14)]
_STEPS += [("M", n, n * 30, "%b" if n < 6 else "%Y-%m") for n in (1, 3, 6)]
_STEPS += [("Y", n, n * 365, "%Y") for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)]


def draw_date_axis(style: Style) -> None:
    """About five ticks below a plot whose x values are days since 1970."""
    low, high = sorted(current_device().frame.usr[:2])
    unit, step, _, form = min(_STEPS, key=lambda choice: abs((high - low) / choice[2] - 5))
    first, last = np.array([low, high]).astype("datetime64[D]").astype(f"datetime64[{unit}]")
    dates = np.arange(first, last + 1)
    # Years count from 1970, and weeks from a Monday.
    counts = dates.astype(np.int64) + {"Y": 1970, "M": 0, "D": 3}[unit]
    days = dates[counts % step == 0].astype("datetime64[D]")
    labels = [datetime.date.strftime(day, form) for day in days.tolist()]
    draw_axis(style, 1, days.astype(np.float64).tolist(), labels)
