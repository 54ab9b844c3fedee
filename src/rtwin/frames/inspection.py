"""A first look at a value: its start, its end, its structure."""

import sys
from typing import Any

import numpy as np

from rtwin.base.elements import rearranged
from rtwin.core.arrays import RArray, dimnames_of, labelled, storage_of
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import ListArray, is_list, list_parts, make_list
from rtwin.core.options import OPTIONS
from rtwin.core.time_series import ending_with, is_series
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, is_factor, is_frame, result
from rtwin.printing.structure import Outline, structure_lines


def _ends(shape: tuple[int, ...], n: VectorLike, *, last: bool) -> list[slice]:
    """For each axis, the part that `head` or `tail` keeps."""
    counts = [n] if type(n) is int else as_doubles(n, "invalid 'n'").tolist()
    if not any(count == count for count in counts) or len(counts) > len(shape):
        raise RError(
            f"invalid 'n': it must be a number for each of at most {len(shape)} dimensions"
        )
    parts = [slice(0, extent) for extent in shape]
    for axis, (count, extent) in enumerate(zip(counts, shape, strict=False)):
        if count == count:
            kept = int(max(extent + count, 0) if count < 0 else min(count, extent))
            parts[axis] = slice(extent - kept, extent) if last else slice(0, kept)
    return parts


def _end_of(x: Any, n: VectorLike, *, last: bool, keepnums: bool = False) -> Value:
    if x is None:
        return None
    if is_frame(x):
        from rtwin.frames.taking import sliced

        return sliced(x, *_ends(x.shape, n, last=last))
    if is_factor(x):
        return getattr(x, "array", x)[_ends((len(x),), n, last=last)[0]].copy()
    if isinstance(x, ListArray):
        return rearranged(_end_of, x, n, last=last, keepnums=keepnums)
    if is_list(x):
        items, names = list_parts(x)
        part = _ends((len(items),), n, last=last)[0]
        return make_list(items[part], names and names[part])
    values = as_array(x)
    parts = _ends(values.shape, n, last=last)
    kept = values[tuple(parts)].copy()
    if is_series(values):
        return ending_with(values, kept, len(values) - parts[0].stop)
    if keepnums and values.ndim > 1:
        kept = _numbered(kept, parts, values.shape)
    return result(kept)


def _numbered(kept: Any, parts: list[slice], shape: tuple[int, ...]) -> Value:
    """The end of a matrix shows where its rows and columns stood."""
    labels: list[Any] = list(dimnames_of(kept))
    for axis, part in enumerate(parts):
        if labels[axis] is None and (axis == 0 or part.stop - part.start < shape[axis]):
            form = ("[{},]", "[,{}]", "{}")[min(axis, 2)]
            width = len(form.format(part.stop)) if axis < 2 else 0
            labels[axis] = [form.format(i + 1).rjust(width) for i in range(part.start, part.stop)]
    titles = kept.axis_names if isinstance(kept, RArray) else None
    r_class = kept.r_class if isinstance(kept, RArray) else None
    return labelled(
        np.asarray(kept), labels, axis_names=titles, r_class=r_class, storage=storage_of(kept)
    )


@public("bits")
def head(x: Any, n: VectorLike = 6) -> Value:
    """The first ``n`` elements or rows; with a negative ``n``, all but that many at the end."""
    return _end_of(x, n, last=False)


@public("bits")
def tail(x: Any, n: VectorLike = 6, keepnums: bool = True) -> Value:
    """The last ``n`` elements or rows; with a negative ``n``, all but that many at the start."""
    return _end_of(x, n, last=True, keepnums=keepnums)


@public("text")
def str(
    object: Any,
    max_level: int | None = None,
    vec_len: float | None = None,
    digits_d: int = 3,
    nchar_max: int = 128,
    give_attr: bool = True,
    *,
    list_len: int = 99,
) -> None:
    """Print the structure of a value: the type, size and first elements of each part."""
    outline = Outline(
        max_level, vec_len, int(digits_d), int(nchar_max), give_attr, True, int(list_len)
    )
    sys.stdout.write("\n".join([*structure_lines(object, outline), ""]))


@public("text")
def glimpse(x: Any, width: int | None = None) -> None:
    """Print a data frame on its side, one line for each column. Anything else goes to `str`."""
    if not is_frame(x):
        return str(x, max_level=3)
    from rtwin.printing.tibbles import glimpse_lines

    sys.stdout.write("\n".join([*glimpse_lines(x, int(width or OPTIONS["width"])), ""]))
    return None
