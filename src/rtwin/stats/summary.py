"""The generic ``summary``, and its method for numbers."""

import functools
from typing import Any

import numpy as np

from rtwin.base.means import mean
from rtwin.base.rounding import signif
from rtwin.core.arrays import Array, RArray, labelled
from rtwin.core.levels import public
from rtwin.core.lists import is_list
from rtwin.core.vectors import as_array, is_factor, is_frame, typeof
from rtwin.stats.quantiles import QUARTILES, sorted_numbers, sorted_quantiles

_STATISTICS = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.", "NA's")


@public("text")
@functools.singledispatch
def summary(object: Any, **arguments: Any) -> Any:
    """Summarise a vector, factor, matrix, data frame or fitted model; it prints as R's does."""
    if not (is_frame(object) or is_factor(object) or is_list(object)):
        values = as_array(object)
        is_table = isinstance(values, RArray) and values.r_class == "table"
        is_numeric = typeof(values) in ("integer", "double") and values.dtype.kind != "M"
        if is_numeric and values.ndim != 2 and not is_table:
            return numeric_summary(values, **arguments)
    from rtwin.stats.frame_summary import summarise_other

    return summarise_other(object, **arguments)


def numeric_summary(values: Array, digits: int | None = None, quantile_type: int = 7) -> Array:
    """The quartiles and the mean, and the number of NA if there are any."""
    ordered, absent = sorted_numbers(values)
    statistics = sorted_quantiles(ordered, QUARTILES, quantile_type).tolist()
    statistics.insert(3, mean(values, na_rm=absent > 0))
    if digits is not None:
        statistics = signif(statistics, digits).tolist()
    if absent:
        statistics.append(absent)
    return labelled(
        np.array(statistics), (_STATISTICS[: len(statistics)],), r_class="summaryDefault"
    )
