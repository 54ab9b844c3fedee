"""R's other names for ``seq``, ``rep``, ``sort`` and ``order``."""

from typing import Any

from rtwin.base.elements import refuse
from rtwin.base.sequences import rep, seq
from rtwin.base.sorting import order, sort
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import (
    Value,
    VectorLike,
    as_vector,
    recycled,
    result,
)


@public("bits")
def seq_int(
    from_: Any = None,
    to: Any = None,
    by: Any = None,
    length_out: Any = None,
    along_with: Any = None,
) -> Value:
    """`seq` under its other name."""
    return seq(from_, to, by, length_out, along_with)


@public("bits")
def rep_int(x: VectorLike, times: VectorLike) -> Value:
    """`rep` with ``times``, and without names."""
    repeated = rep(x, times=times)
    return result(recycled(repeated, len(repeated))) if hasattr(repeated, "names") else repeated


@public("bits")
def sort_list(x: VectorLike, *, decreasing: bool = False, na_last: Any = True) -> Value:
    """`order` for one vector."""
    return order(x, decreasing=decreasing, na_last=na_last)


@public("bits")
def sort_int(
    x: VectorLike, *, na_last: Any = NA, decreasing: bool = False, index_return: bool = False
) -> Value:
    """`sort`; with ``index_return``, a list of the values ``x`` and their positions ``ix``."""
    values = sort(x, decreasing=decreasing, na_last=na_last)
    if not index_return:
        return values
    refuse(na_last=na_last == na_last)
    present = as_vector(x)
    return {"x": values, "ix": order(present[present == present], decreasing=decreasing)}
