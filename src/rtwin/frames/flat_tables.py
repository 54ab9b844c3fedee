"""Tables of any number of factors, laid flat as one matrix."""

import math
from typing import Any

import numpy as np

from rtwin.base.elements import strings_of
from rtwin.base.matrices import axes_of
from rtwin.core.arrays import Array, RArray, dimnames_of, labelled, storage_of
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import list_parts, make_list
from rtwin.core.vectors import Value, VectorLike, as_array, is_frame, result
from rtwin.frames.tables import as_table, margin_table, table


def is_flat(value: object) -> bool:
    return isinstance(value, RArray) and value.r_class == "ftable"


def unflattened(flat: Any) -> Array:
    """The table that a flat one shows, with its row factors first."""
    sides = [list_parts(flat.attributes[side]) for side in ("row.vars", "col.vars")]
    levels = [as_array(item) for items, _ in sides for item in items]
    titles = [title for items, own in sides for title in own or [""] * len(items)]
    counts = np.array(flat).reshape(list(map(len, levels)))
    return labelled(counts, levels, axis_names=titles, r_class="table", storage=storage_of(flat))


def _formula_variables(formula: str, given: list[Any]) -> tuple[Any, Any, Any]:
    """The data, and the names to the right and left of ``~``. A dot stands for the others."""
    left, right = ([name.strip(" `") for name in side.split("+")] for side in formula.split("~", 1))
    if left == [""] or len(given) != 1:
        raise RError("'formula' must have both left and right hand sides, and come with 'data'")
    data = given[0]
    known = list(data) if is_frame(data) or isinstance(data, dict) else data.axis_names or []
    wanted = [name for name in right + left if name != "."]
    if unknown := set(wanted) - set(known):
        raise RError(f"incorrect variable names in the formula: {', '.join(sorted(unknown))}")
    others = [name for name in known if name not in wanted]
    rows, columns = (others if side == ["."] else side for side in (right, left))
    if not isinstance(data, np.ndarray):
        data = table(*(data[name] for name in rows + columns), dnn=rows + columns)
    return data, rows, columns


@public("bits")
def ftable(
    *values: Any,
    row_vars: VectorLike = None,
    col_vars: VectorLike = None,
    data: Any = None,
    **named: Any,
) -> Value:
    """A table, a frame or factors as a flat table; by default the last factor makes the columns.

    ``row_vars`` and ``col_vars`` choose factors by name or number, and so does a formula:
    ``ftable("Survived ~ Sex + Class", Titanic)``.
    """
    named.pop("env", None)
    if values and is_flat(values[0]) and row_vars is None and col_vars is None:
        return values[0].copy()
    if values and isinstance(values[0], str) and "~" in values[0]:
        given = [*values[1:], *([] if data is None else [data])]
        counts, row_vars, col_vars = _formula_variables(values[0], given)
    elif len(values) == 1 and isinstance(values[0], np.ndarray) and values[0].ndim > 1:
        counts = as_table(values[0])
    else:
        counts = table(*values, **named)
    if counts.ndim < 2:
        raise RError("a flat table needs at least two factors")
    if row_vars is None and col_vars is None:
        col_vars = counts.ndim
    rows, columns = (
        [] if chosen is None else list(axes_of(counts, chosen, argument))
        for chosen, argument in ((row_vars, "row.vars"), (col_vars, "col.vars"))
    )
    others = [axis for axis in range(counts.ndim) if axis not in rows + columns]
    rows, columns = (
        (others if row_vars is None else rows),
        (others if col_vars is None else columns),
    )
    if not (rows and columns) or set(rows) & set(columns):
        raise RError("the rows and the columns each need a factor of their own")
    return _flattened(as_array(margin_table(counts, np.array(rows + columns) + 1)), len(rows))


def _flattened(counts: RArray | Any, split: int) -> Value:
    titles = counts.axis_names or [""] * counts.ndim
    levels = [result(as_array(strings_of(axis))) for axis in dimnames_of(counts)]
    return labelled(
        np.asarray(counts).reshape(math.prod(counts.shape[:split]), -1),
        r_class="ftable",
        storage=storage_of(counts),
        attributes={
            "row.vars": make_list(levels[:split], titles[:split]),
            "col.vars": make_list(levels[split:], titles[split:]),
        },
    )
