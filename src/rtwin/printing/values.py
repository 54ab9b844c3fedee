"""``print``, and the choice of a layout for each of R's basic types."""

import dataclasses
import importlib
import re
import sys
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, RArray, string_array, with_attributes_of
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import ListArray, is_list, list_parts
from rtwin.core.missing import missing
from rtwin.core.results import console_lines
from rtwin.core.vectors import as_array, as_vector, is_factor, is_frame, typeof
from rtwin.printing.matrices import array_lines, matrix_lines
from rtwin.printing.vectors import Style, entries_shown, format_elements, vector_lines

_RESERVED = frozenset(
    "if else repeat while function for next break in TRUE FALSE NULL Inf NaN NA "  # noqa: SIM905
    "NA_integer_ NA_real_ NA_character_ NA_complex_".split()
)
_LAYOUTS = {
    "ts": ("time_series", "series_lines"),
    "mts": ("time_series", "series_lines"),
    "difftime": ("time_series", "difference_lines"),
    "ftable": ("flat_tables", "flat_table_lines"),
    "loadings": ("loadings", "loading_lines"),
}
_STYLE_ARGUMENTS = frozenset(field.name for field in dataclasses.fields(Style))


@public("text")
def print(x: Any, digits: int | None = None, **arguments: Any) -> None:
    """Print a value as R does.

    Vectors and matrices take ``quote``, ``na_print``, ``print_gap``, ``right``, ``max`` and
    ``width``; other values take the arguments of their print method in R.
    """
    if digits is not None:
        if not 0 <= digits <= 22:
            raise RError(f"invalid digits argument: {digits} is not between 0 and 22")
        arguments["digits"] = int(digits)
    sys.stdout.write("\n".join([*console_lines(x, **arguments), ""]))


def is_syntactic(name: str) -> bool:
    """Whether R reads a name without backticks."""
    return bool(re.fullmatch(r"([^\W\d_]|\.(?!\d))[\w.]*", name)) and name not in _RESERVED


@console_lines.register(object)
def _value_lines(value: Any, **arguments: Any) -> list[str]:
    if value is None:
        return ["NULL"]
    if is_frame(value):
        from rtwin.printing.frames import frame_lines

        return frame_lines(value, **arguments)
    if is_factor(value):
        from rtwin.printing.factors import factor_lines

        return factor_lines(value, **arguments)
    if is_list(value):
        return _list_lines(value, "", arguments)
    if callable(value):
        return [f"<function {getattr(value, '__name__', type(value).__name__)}>"]
    values = as_array(value)
    r_class = values.r_class if isinstance(values, RArray) else None
    if r_class == "summaryDefault":
        from rtwin.printing.summaries import summary_lines

        return summary_lines(values, **arguments)
    if r_class == "logLik":
        from rtwin.printing.coefficients import log_likelihood_lines

        return log_likelihood_lines(values, **arguments)
    if r_class == "compare.loo":
        from rtwin.printing.posterior import comparison_lines

        return comparison_lines(values, **arguments)
    if r_class == "dist":
        from rtwin.printing.distances import distance_lines

        return distance_lines(values, **arguments)
    if r_class in _LAYOUTS:
        module, name = _LAYOUTS[r_class]
        layout = getattr(importlib.import_module(f"rtwin.printing.{module}"), name)
        return list(layout(values, **arguments))
    if r_class == "knitr_kable":
        return ["", "", *values.tolist()]
    if r_class == "table":
        return _table_lines(values, **arguments)
    if r_class == "noquote":
        arguments["quote"] = False
    return _array_lines(values, _style(arguments)) + _attribute_lines(values, arguments)


def _style(arguments: dict[str, Any]) -> Style:
    if unknown := arguments.keys() - _STYLE_ARGUMENTS:
        raise RError(f"print has no argument '{min(unknown)}' for this value")
    return Style(**arguments)


def _array_lines(values: Array, style: Style) -> list[str]:
    if values.ndim > 2:
        return array_lines(values, style)
    if values.ndim == 2:
        return matrix_lines(values, style)
    names, titles = (
        (values.names, values.axis_names) if isinstance(values, RArray) else (None, None)
    )
    if not len(values):
        kind = typeof(values).replace("double", "numeric")
        return [f"{kind}(0)" if names is None else f"named {kind}(0)"]
    heading = list(titles) if titles and names is not None else []
    return heading + vector_lines(values, names, style)


def _attribute_lines(values: Array, arguments: dict[str, Any]) -> list[str]:
    if not isinstance(values, RArray):
        return []
    attributes = dict(values.attributes or {})
    if values.r_class not in (None, "noquote"):
        attributes["class"] = values.r_class
    return [
        line
        for name, value in attributes.items()
        for line in _tagged_lines(value, f'attr(,"{name}")', arguments)
    ]


def _table_lines(
    values: Array,
    digits: int | None = None,
    na_print: str = "",
    zero_print: str = "0",
    **arguments: Any,
) -> list[str]:
    """A table: all cells in one format, and NA left blank."""
    if not values.size:
        return [f"< table of extent {' x '.join(map(str, values.shape))} >"]
    flat, is_text = as_vector(values), typeof(values) == "character"
    cells = np.array(flat) if is_text else string_array(format_elements(flat, digits))
    if zero_print != "0":
        cells[np.asarray(flat) == 0] = zero_print
    cells[missing(flat)] = na_print
    texts = with_attributes_of(values, cells.reshape(values.shape, order="F"))
    return _array_lines(texts, _style({"quote": False, "right": not is_text, **arguments}))


def _list_lines(value: Any, prefix: str, arguments: dict[str, Any]) -> list[str]:
    if isinstance(value, ListArray):
        from rtwin.printing.list_cells import cell_text

        cells = string_array([cell_text(item, arguments.get("digits")) for item in value])
        grid = with_attributes_of(value.layout, cells.reshape(value.shape, order="F"))
        return _array_lines(grid, _style(arguments | {"quote": False}))
    items, names = list_parts(value)
    if not items:
        return ["named list()" if isinstance(value, dict) else "list()"]
    count, note = entries_shown(len(items), _style(arguments))
    lines = []
    for position, item in enumerate(items[:count]):
        name = names[position] if names else ""
        tag = (
            f"[[{position + 1}]]"
            if not name
            else "$" + (name if is_syntactic(name) else f"`{name}`")
        )
        lines += [*_tagged_lines(item, prefix + tag, arguments), ""]
    return lines + note


def _tagged_lines(value: Any, tag: str, arguments: dict[str, Any]) -> list[str]:
    if is_list(value):
        return [tag, *_list_lines(value, tag, arguments)]
    is_plain = isinstance(value, np.ndarray | np.generic | float | int | str | list | tuple)
    passed = arguments if is_plain else {k: v for k, v in arguments.items() if k == "digits"}
    return [tag, *console_lines(value, **passed)]
