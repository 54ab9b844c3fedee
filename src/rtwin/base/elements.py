"""One view of the elements of any value: a vector, a list, a factor, a data frame or a result."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

import numpy as np
from numpy import ndarray

from rtwin.core.arrays import (
    OBJECT,
    Array,
    Integers,
    RArray,
    are_strings,
    labelled,
    named,
    names_of,
    storage_of,
    with_attributes_of,
)
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import (
    ListArray,
    NamedList,
    RList,
    is_list,
    list_array,
    list_parts,
    make_list,
    numbered,
)
from rtwin.core.missing import NA, is_na_scalar
from rtwin.core.results import RResult
from rtwin.core.vectors import (
    DOUBLE,
    ONE,
    SCALAR_TYPES,
    Value,
    VectorLike,
    as_array,
    as_vector,
    coerce,
    is_factor,
    is_frame,
    result,
    typeof,
    with_na,
)

# The names of a list are strings, so this one stands for NA.
NA_NAME = "<NA>"
DICT_TYPES = frozenset({dict, NamedList})
_ATOMIC_TYPES = SCALAR_TYPES | {ndarray, RArray, range, type(None)}


@public("own")
@dataclasses.dataclass(frozen=True)
class Tag:
    """A named argument in a place where Python allows none: before an unnamed one, or repeated.

    R's ``c(a = 1, 2)`` is ``r.c(r.Tag("a", 1), 2)``. `c`, `list`, `cbind` and `rbind` take it.
    """

    name: str
    value: Any


def dots(values: Sequence[Any], named: dict[str, Any]) -> tuple[list[Any], list[str]]:
    """R's ``...``: the values in order, and their names, empty where they have none."""
    if Tag not in map(type, values):
        return [*values, *named.values()], [*[""] * len(values), *named]
    names = [v.name if type(v) is Tag else "" for v in values]
    items = [v.value if type(v) is Tag else v for v in values]
    return [*items, *named.values()], [*names, *named]


def is_listlike(x: object) -> bool:
    """Whether R's ``is.list`` holds: for a list, a data frame or a result such as an ``htest``."""
    return type(x) not in _ATOMIC_TYPES and (is_list(x) or isinstance(x, RResult) or is_frame(x))


def is_function(x: object) -> bool:
    """Whether a value is a function, and not a result that can be called."""
    return callable(x) and not isinstance(x, RResult)


def categorical(x: Any) -> Any:
    """A factor as a Categorical, also when it came in a Series."""
    return getattr(x, "array", x)


def factor_codes(x: Any) -> Array:
    """A factor as R's integers, which count from 1."""
    codes: Array = categorical(x).codes.astype(np.int64)
    codes += ONE
    return codes if np.count_nonzero(codes) == len(codes) else with_na(codes, codes == 0)


def level_strings(x: Any) -> Array:
    """A factor's levels."""
    from rtwin.core.pandas_values import factor_levels

    return factor_levels(x)


def new_factor(codes: Array, levels: Iterable[Any], *, ordered: bool = False) -> Any:
    """A factor from codes that count from 0, with -1 for NA."""
    import pandas as pd

    return pd.Categorical.from_codes(codes, pd.Index(list(levels)), ordered, validate=False)


def scalars(values: Array) -> Sequence[Any]:
    """Each element of a vector as the scalar that stands for it."""
    if values.dtype.kind in "iM" or storage_of(values):
        return list(values)
    items: list[Any] = values.tolist()
    return items


def parts(x: Any) -> tuple[Sequence[Any], list[str] | None]:
    """The items and names that R's ``as.list`` finds in any value."""
    if type(x) is range:
        return x, None
    if type(x) is RList and not x.names:
        return x, None
    if type(x) is ndarray and x.dtype is DOUBLE and x.ndim == 1:
        return x.tolist(), None
    if is_listlike(x):
        if is_frame(x):
            from rtwin.core.pandas_values import frame_columns

            return [fresh(column) for column in frame_columns(x)], [str(n) for n in x.columns]
        return list_parts(x.r_fields() if isinstance(x, RResult) else x)
    if is_factor(x):
        factor = categorical(x)
        return [factor[i : i + 1].copy() for i in range(len(factor))], None
    if is_function(x):
        return [x], None
    vector = as_vector(x)
    names = names_of(vector)
    return scalars(vector), None if names is None else names.tolist()


def fresh(x: Any) -> Value:
    """A value as a result: it shares no memory with ``x``, except through a list's items."""
    if type(x) in SCALAR_TYPES:
        return x
    if isinstance(x, ndarray):
        return x.copy("K") if x.size > 1 else result(x.copy("K"))
    if type(x) is ListArray:
        return list_array(x, x.layout)
    if is_list(x):
        return make_list(*list_parts(x))
    if is_frame(x) or is_factor(x):
        return (x if is_frame(x) else categorical(x)).copy()
    if isinstance(x, (list, tuple, range)) or type(x).__module__.startswith("pandas"):
        return result(as_vector(x).copy())
    return x


def take(x: VectorLike, positions: Integers, *, gaps: bool = False) -> Value:
    """The elements at positions that count from 0, with their names, in a value of x's kind.

    With ``gaps``, a position of -1 gives NA, or NULL in a list.
    """
    if is_listlike(x):
        items, names = parts(x)
        chosen = positions.tolist()
        labels = names and [names[i] if i >= 0 else NA_NAME for i in chosen]
        return new_list([items[i] if i >= 0 else None for i in chosen], labels)
    if type(x) not in _ATOMIC_TYPES and is_factor(x):
        return categorical(x).take(positions, allow_fill=gaps)
    return result(take_vector(as_vector(x), positions, gaps=gaps))


def take_vector(vector: Array, positions: Integers, *, gaps: bool = False) -> Array:
    """`take`, from and to an array of one dimension."""
    if type(vector) is ndarray and not gaps:
        return vector[positions]
    names = names_of(vector)
    if gaps:
        padded = with_na(resized(vector, len(vector) + 1), np.array([-1]))
        vector, names = padded, None if names is None else np.append(names, NA)
    return labelled(
        np.asarray(vector)[positions],
        None if names is None else (names[positions],),
        storage=storage_of(vector),
    )


def layout_of(x: Any, start: int = 0) -> Array:
    """The positions of a value's elements, from ``start``, in its shape and with its names."""
    if isinstance(x, (ListArray, ndarray)):
        return numbered(x.layout if isinstance(x, ListArray) else x, start)
    items, names = parts(x)
    return named(np.arange(start, start + len(items)), names)


def arranged(items: Sequence[Any], layout: VectorLike) -> Value:
    """The items at the positions in ``layout``, with its shape and names. NA gives NULL."""
    layout = as_array(layout)
    chosen = [items[int(i)] if i == i else None for i in layout.ravel("F").tolist()]
    if layout.ndim > 1:
        return list_array(chosen, layout)
    names = names_of(layout)
    return new_list(chosen, None if names is None else names.tolist())


def rearranged(move: Callable[..., Value], x: Any, *arguments: Any, **options: Any) -> Value:
    """A list after ``move``, a function that picks or moves the cells of an array."""
    return arranged(parts(x)[0], move(layout_of(x), *arguments, **options))


def shaped_as_list(x: Any, cells: Array) -> Array:
    """One cell for each item of a list, with its shape and names."""
    if isinstance(x, ListArray):
        return with_attributes_of(x.layout, reshaped(cells, x.shape))
    return named(cells, parts(x)[1])


def resized(vector: Array, length: int) -> Array:
    """A vector without names, cut to ``length`` or padded with zeros."""
    values = np.zeros(length, vector.dtype)
    values[: len(vector)] = np.asarray(vector)[:length]
    return labelled(values, storage=storage_of(vector))


def new_list(items: Iterable[Any], names: Iterable[Any] | None) -> Value:
    """R's list, where a name may be NA."""
    if not names:
        return RList(items)
    labels = list(names)
    if not are_strings(labels):
        labels = [name if isinstance(name, str) else NA_NAME for name in labels]
    return make_list(items, labels)


def reshaped(values: Array, shape: Sequence[int]) -> Array:
    """The same elements, read down the columns, in another shape and without names."""
    if type(values) is ndarray:
        return values.reshape(shape, order="F")
    return labelled(np.asarray(values).reshape(shape, order="F"), storage=storage_of(values))


def typed(values: Array, kind: str) -> Array:
    """Plain values as R's type ``kind``, where doubles stand for integers or logicals with NA."""
    is_held_as_double = values.dtype.kind == "f" and kind in ("integer", "logical")
    return labelled(values, storage=kind) if is_held_as_double else values


def filling(x: VectorLike) -> Array:
    """A value as a vector to repeat. A lone NA is logical, so that any type can replace it."""
    return labelled(np.array((NA,)), storage="logical") if is_na_scalar(x) else as_vector(x)


def strings_of(x: VectorLike) -> list[Any]:
    """The elements of an atomic value as ``str`` or NA."""
    if type(x) is str:
        return [x]
    if type(x) is ndarray and x.dtype is OBJECT and x.ndim == 1:
        strings: list[Any] = x.tolist()
        if are_strings(strings):
            return strings
    return cast("list[Any]", coerce(as_vector(x), "character").tolist())


def one_string(x: VectorLike, argument: str) -> str:
    """An argument that must be a single string."""
    if type(x) is str:
        return x
    vector = as_vector(x)
    if len(vector) != 1 or typeof(vector) != "character" or not isinstance(vector[0], str):
        raise RError(f"invalid '{argument}' argument: it must be one string")
    return str(vector[0])


def refuse(**arguments: bool) -> None:
    """Raise for the first of R's arguments that was given a value that is not implemented."""
    for name, is_given in arguments.items():
        if is_given:
            raise RError(f"this value of the argument '{name}' is not implemented")
