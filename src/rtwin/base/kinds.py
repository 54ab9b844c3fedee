"""What kind of value something is, and its attributes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base import attributes as shape
from rtwin.base import elements
from rtwin.base.elements import (
    categorical,
    factor_codes,
    fresh,
    is_listlike,
    level_strings,
    one_string,
    parts,
    strings_of,
)
from rtwin.core import vectors
from rtwin.core.arrays import RArray, dimnames_of, labelled, storage_of, string_array
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.lists import ListArray, RList, make_list
from rtwin.core.results import RResult
from rtwin.core.vectors import (
    DOUBLE,
    Value,
    VectorLike,
    as_array,
    coerce,
    is_factor,
    is_frame,
    result,
)

_TYPE_OF_SCALAR = {kind: vectors.typeof(as_array(kind())) for kind in vectors.SCALAR_TYPES}
_MODES = {"integer": "numeric", "double": "numeric", "closure": "function"}
_SHAPE_SETTERS: dict[str, Callable[[Any, Any], Any]] = {
    "dim": shape.set_dim,
    "names": shape.set_names,
    "dimnames": shape.set_dimnames,
}


@public("bits")
def typeof(x: Any) -> str:
    """R's type: "logical", "integer", "double", "character", "list", "closure" or "NULL"."""
    if type(x) is ndarray:
        return "double" if x.dtype is DOUBLE else vectors.typeof(as_array(x))
    if type(x) in _TYPE_OF_SCALAR:
        return _TYPE_OF_SCALAR[type(x)]
    if x is None:
        return "NULL"
    if is_listlike(x):
        return "list"
    if elements.is_function(x):
        return "closure"
    return "integer" if is_factor(x) else vectors.typeof(as_array(x))


@public("bits")
def mode(x: Any) -> str:
    """`typeof`, with "numeric" for both integers and doubles."""
    kind = typeof(x)
    return _MODES.get(kind, kind)


def _own_classes(x: Any) -> list[str]:
    """The attribute ``class``."""
    if type(x) in _TYPE_OF_SCALAR or (type(x) is ndarray and x.dtype.kind != "M"):
        return []
    if isinstance(x, RResult):
        return list(x.r_class)
    if isinstance(x, Exception):
        kind = "warning" if isinstance(x, Warning) else "error"
        return [f"simple{kind.title()}", kind, "condition"]
    if is_frame(x):
        return ["tbl_df", "tbl"] * (x.attrs.get("r_class") == "tibble") + ["data.frame"]
    if is_factor(x):
        return ["ordered"] * bool(categorical(x).ordered) + ["factor"]
    if isinstance(x, RArray) and x.r_class:
        if x.r_class == "mts":
            return ["mts", "ts", "matrix", "array"]
        return [x.r_class] + ["table"] * (x.r_class == "summaryDefault")
    return ["Date"] if getattr(getattr(x, "dtype", None), "kind", "") == "M" else []


def _classes(x: Any) -> list[str]:
    if own := _own_classes(x):
        return own
    if extents := shape.shape_of(x):
        return ["matrix", "array"] if len(extents) == 2 else ["array"]
    kind = typeof(x)
    return [kind if kind == "integer" else _MODES.get(kind, kind)]


@public("bits")
def class_(x: Any) -> Value:
    """R's class, such as "numeric", "factor" or "data.frame"; a matrix has two."""
    classes = _classes(x)
    return classes[0] if len(classes) == 1 else string_array(classes)


@public("bits")
def inherits(x: Any, what: VectorLike) -> bool:
    """Whether one of R's classes of ``x`` is in ``what``."""
    if type(what) is str:
        return what in _classes(x)
    return not set(_classes(x)).isdisjoint(strings_of(what))


@public("bits")
def is_null(x: Any) -> bool:
    """Whether ``x`` is None."""
    return x is None


@public("bits")
def is_numeric(x: Any) -> bool:
    """Whether ``x`` holds integers or doubles, and is neither a factor nor dates."""
    if type(x) is ndarray and x.dtype is DOUBLE:
        return True
    return typeof(x) in ("integer", "double") and _own_classes(x)[-1:] not in (["factor"], ["Date"])


@public("bits")
def is_integer(x: Any) -> bool:
    """Whether ``x`` has R's type integer. A Python ``int`` is R's double, as 1 is in R."""
    return typeof(x) == "integer" and not is_factor(x)


@public("bits")
def is_double(x: Any) -> bool:
    """Whether ``x`` holds doubles."""
    return typeof(x) == "double"


@public("bits")
def is_logical(x: Any) -> bool:
    """Whether ``x`` holds logicals."""
    return typeof(x) == "logical"


@public("bits")
def is_character(x: Any) -> bool:
    """Whether ``x`` holds strings, and is not a factor."""
    return typeof(x) == "character"


@public("bits")
def is_list(x: Any) -> bool:
    """Whether ``x`` is R's list, which a data frame is too. ``[1, 2]`` is a vector."""
    return is_listlike(x)


@public("bits")
def is_function(x: Any) -> bool:
    """Whether ``x`` is a function."""
    return elements.is_function(x)


@public("bits")
def is_atomic(x: Any) -> bool:
    """Whether ``x`` is a vector, matrix or factor."""
    return typeof(x) not in ("list", "closure", "NULL")


@public("bits")
def is_matrix(x: Any) -> bool:
    """Whether ``x`` is an array of two dimensions."""
    return isinstance(x, (ndarray, ListArray)) and len(x.shape) == 2


@public("bits")
def is_array(x: Any) -> bool:
    """Whether ``x`` is a matrix, a table or an array of more dimensions."""
    return isinstance(x, (ndarray, ListArray)) and shape.shape_of(x) is not None


@public("bits")
def is_vector(x: Any, mode: str = "any") -> bool:
    """Whether ``x`` is a vector or list of this mode, with no attribute but names."""
    if type(x) is ndarray and x.dtype is DOUBLE and mode == "any":
        return x.ndim <= 1
    kind = typeof(x)
    fits = mode in ("any", kind) or (mode == "numeric" and is_numeric(x))
    is_bare = not (_own_classes(x) or shape.shape_of(x) or getattr(x, "attributes", None))
    return fits and is_bare and kind not in ("closure", "NULL")


@public("bits")
def attributes(x: Any) -> Value:
    """The attributes of ``x`` as a dict, or None if it has none."""
    if is_frame(x) or (extents := shape.dim(x)) is None:
        found = {"names": shape.names(x)}
    else:
        found = {"dim": extents, "dimnames": shape.dimnames(x)}
    if is_factor(x):
        found["levels"] = fresh(level_strings(x))
    found["class"] = class_(x) if _own_classes(x) else None
    if is_frame(x):
        labels = as_array(shape.rownames(x))
        found["row.names"] = result(
            coerce(labels, "integer") if x.index.dtype.kind == "i" else labels
        )
    if isinstance(x, RArray):
        found |= {name: fresh(value) for name, value in (x.attributes or {}).items()}
    return {name: value for name, value in found.items() if value is not None} or None


@public("bits")
def attr(x: Any, which: str, exact: bool = False) -> Value:
    """One attribute, such as "scaled:center", by its name or the start of it; None if absent."""
    which = one_string(which, "which")
    if which in ("dim", "dimnames") and not is_frame(x):
        value = shape.dim(x) if which == "dim" else shape.dimnames(x)
        if value is not None:
            return value
    found = attributes(x) or {}
    starting = [name for name in found if not exact and name.startswith(which)]
    return found.get(starting[0] if len(starting) == 1 else which)


@public("bits", "attr<-")
def set_attr(x: Any, which: str, value: Any) -> Value:
    """A copy of a vector or matrix with this attribute set, or removed for None."""
    if which in _SHAPE_SETTERS:
        return _SHAPE_SETTERS[which](x, value)
    if which == "levels" and is_factor(x):
        return categorical(x).rename_categories(strings_of(value))
    if which in ("class", "row.names", "tsp") or not is_atomic(x) or is_factor(x):
        raise RError(f"setting the attribute '{which}' on this value is not implemented")
    values: Any = as_array(x).copy("K")
    values = values if isinstance(values, RArray) else values.view(RArray)
    changed = (values.attributes or {}) | {which: fresh(value)}
    values.attributes = {name: item for name, item in changed.items() if item is not None}
    return (
        values
        if values.attributes
        else result(shape.relabelled(values, values.dimnames, values.axis_names))
    )


@public("bits")
def structure(_Data: Any, /, **named: Any) -> Value:
    """A copy with the attributes given as keywords, such as ``dim`` and ``names``."""
    value = _Data if named and isinstance(_Data, ndarray) else fresh(_Data)  # Setters copy.
    for name in sorted(named, key=lambda name: name != "dim"):
        value = set_attr(value, name.rstrip("_"), named[name])
    return value


@public("bits", "attributes<-")
def set_attributes(x: VectorLike, value: dict[str, Any] | None) -> Value:
    """A copy of a vector or matrix with just these attributes."""
    if is_listlike(x):
        return structure(RList(parts(x)[0]), **(value or {}))
    values = as_array(factor_codes(x) if is_factor(x) else x)
    return structure(elements.reshaped(values, (values.size,)), **(value or {}))


@public("bits")
def storage_mode(x: Any) -> str:
    """`typeof`, with "function" for a function."""
    return typeof(x).replace("closure", "function")


@public("bits", "storage.mode<-")
def set_storage_mode(x: VectorLike, value: str) -> Value:
    """A copy of a vector or matrix in another type, with its attributes."""
    if is_listlike(x) or is_factor(x):
        raise RError("changing the storage mode of a list or a factor is not implemented")
    kind: Any = match_arg(value.replace("numeric", "double"), vectors.TYPE_ORDER, "value")
    return fresh(coerce(as_array(x), kind))


@public("bits")
def unclass(x: Any) -> Value:
    """``x`` without its class: a factor's codes with its levels, a table's counts, or a list."""
    if is_factor(x):
        codes, levels = factor_codes(x), result(level_strings(x))
        return labelled(codes, storage=storage_of(codes), attributes={"levels": levels})
    if is_listlike(x):
        return make_list(*parts(x))
    if not _own_classes(x):
        return fresh(x)
    values = as_array(x)
    values = coerce(values, "double") if values.dtype.kind == "M" else values
    titles, others = getattr(values, "axis_names", None), getattr(values, "attributes", None)
    return result(
        labelled(
            np.array(values),
            dimnames_of(values),
            axis_names=titles,
            storage=storage_of(values),
            attributes=others,
        )
    )
