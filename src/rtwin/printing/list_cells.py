"""The items of a list as the cells of a printed matrix."""

from typing import Any

from rtwin.core.lists import is_list
from rtwin.core.results import RResult
from rtwin.core.vectors import as_array, as_vector, is_factor, is_frame, typeof
from rtwin.printing.vectors import format_elements

_LONGEST_STRING = 100


def cell_text(item: Any, digits: int | None) -> str:
    """A single value as itself, and any other as its kind and length, such as ``numeric,2``."""
    if item is None:
        return "NULL"
    if isinstance(item, RResult):
        return f"{(*item.r_class, 'list')[0]},{len(item.r_fields())}"
    if is_frame(item):
        return f"data.frame,{item.shape[1]}"
    if is_list(item):
        return f"list,{len(item)}"
    if callable(item):
        return "?"
    values = as_array(item)
    if values.size != 1:
        kind = "factor" if is_factor(item) else typeof(values).replace("double", "numeric")
        return f"{getattr(values, 'r_class', None) or kind},{values.size}"
    if typeof(values) != "character" or is_factor(item):
        return format_elements(as_vector(values), digits, na="NA")[0]
    text = str(values.item())
    return f'"{text[:_LONGEST_STRING]}"' + " [truncated]" * (len(text) > _LONGEST_STRING)
