"""Joining values into one vector or list: ``c`` and ``unlist``."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.durations import summarised, units_of
from rtwin.base.elements import (
    categorical,
    dots,
    factor_codes,
    fresh,
    is_function,
    is_listlike,
    level_strings,
    new_factor,
    new_list,
    parts,
    typed,
)
from rtwin.core.arrays import Array, RArray, Strings, labelled, named, names_of, string_array
from rtwin.core.levels import public
from rtwin.core.missing import is_na_scalar, missing, na_only
from rtwin.core.vectors import (
    DOUBLE,
    NUMBER_TYPES,
    SCALAR_TYPES,
    TRUTH_TYPES,
    Value,
    VectorLike,
    as_array,
    as_vector,
    coerce,
    common_type,
    is_factor,
    result,
)

_BARE_TYPES = SCALAR_TYPES | {ndarray}


@functools.lru_cache(maxsize=256)
def _shared_dimnames(names: tuple[str, ...]) -> tuple[Strings]:
    """One read-only array for names that a simulation gives a million times."""
    labels = string_array(names)
    labels.flags.writeable = False
    return (labels,)


def from_scalars(items: Sequence[Any]) -> Array | None:
    """The vector of these items if all are bare scalars, and otherwise None."""
    if NUMBER_TYPES.issuperset(map(type, items)):
        numbers = np.array(items, DOUBLE)
        is_all_na = len(items) and items[0] != items[0] and na_only(numbers).all()
        return labelled(numbers, storage="logical") if is_all_na else numbers
    kinds = set(map(type, items))
    if kinds <= TRUTH_TYPES:
        return np.array(items, np.bool_)
    if not kinds <= SCALAR_TYPES:
        return None
    if str in kinds and len(kinds) > 1:  # In a Python list of strings NaN is NA; here it is "NaN".
        items = ["NaN" if item != item and not is_na_scalar(item) else item for item in items]
    return as_array(tuple(items))


@public("bits")
def c(*values: VectorLike, recursive: bool = False, use_names: bool = True, **names: Any) -> Value:
    """Combine values into a vector of their common type, or into a list if one of them is a list.

    Keywords give names: ``r.c(lower=1, upper=2)``. For a name that is no Python identifier, write
    ``r.c(**{"wet.grass": True})``.
    """
    if not names:
        if not values:
            return None
        if (vector := _from_bare(values)) is not None:
            return vector if len(vector) != 1 else result(vector)
    elif not values and use_names:
        vector = from_scalars(tuple(names.values()))
        if type(vector) is ndarray:
            with_names = vector.view(RArray)
            with_names.dimnames = _shared_dimnames(tuple(names))
            return with_names
    items, tags = dots(values, names)
    if not is_factor(items[0]):
        items = [factor_codes(item) if is_factor(item) else item for item in items]
    return combine(items, tags, recursive=recursive, use_names=use_names)


def _from_bare(values: Sequence[Any]) -> Array | None:
    """The vector of some scalars and of arrays without attributes; None if there is any other."""
    has_arrays = False
    for value in values:
        if type(value) in NUMBER_TYPES:
            continue
        if not (type(value) is ndarray and value.dtype is DOUBLE and value.ndim == 1):
            break
        has_arrays = True
    else:
        if has_arrays:
            return np.concatenate([v if type(v) is ndarray else (v,) for v in values])
        if values[0] == values[0]:
            return np.array(values, DOUBLE)
    kinds = set(map(type, values))
    if type(None) in kinds and len(kinds) > 1:
        return _from_bare([value for value in values if value is not None])
    if ndarray in kinds and kinds <= _BARE_TYPES:
        return concatenated(list(map(as_vector, values)))
    return from_scalars(values)


@public("bits")
def unlist(x: Any, recursive: bool = True, use_names: bool = True) -> Value:
    """Flatten a list into a vector. Nested names are joined with a dot, as in ``a.b``."""
    if not is_listlike(x):
        return fresh(x)
    items, names = parts(x)
    return combine(items, names, recursive=recursive, use_names=use_names)


def combine(
    items: Sequence[Any],
    tags: Sequence[str] | None,
    *,
    recursive: bool = False,
    use_names: bool = True,
) -> Value:
    """The items joined end to end, with the names that R derives from ``tags`` and their own."""
    tags = tags if use_names and tags and any(tags) else None
    vector = from_scalars(items) if len(items) else None
    if vector is not None:
        return result(named(vector, tags) if tags else vector)
    if not tags and set(map(type, items)) == {ndarray}:
        return result(concatenated(list(map(as_vector, items))))
    if len(items) and hasattr(type(items[0]), "r_combine"):  # a class with its own method for `c`
        return items[0].r_combine(items[1:])
    if len(items) and units_of(items[0]):
        return summarised(lambda *numbers: combine(numbers, tags), items)
    leaves = [leaf for leaf in (_leaves(items) if recursive else items) if leaf is not None]
    if not leaves:
        return None
    if all(map(is_factor, leaves)):
        return _joined_factors([categorical(leaf) for leaf in leaves])
    names = None
    if use_names and (tags or any(_has_names(item, recursive) for item in items)):
        names = []
        for item, tag in zip(items, tags or itertools.repeat(""), strict=False):
            names += _Namer(item, tag, recursive).names(item)
    leaves = [factor_codes(leaf) if is_factor(leaf) else leaf for leaf in leaves]
    if any(is_listlike(leaf) or is_function(leaf) for leaf in leaves):
        return new_list([item for leaf in leaves for item in parts(leaf)[0]], names)
    joined = concatenated([as_vector(leaf) for leaf in leaves])
    return result(named(joined, names) if names else joined)


def concatenated(vectors: Sequence[Array]) -> Array:
    """Vectors end to end in their common type, without names."""
    first = vectors[0].dtype
    for vector in vectors:
        if type(vector) is not ndarray or vector.dtype != first:
            break
    else:
        return np.concatenate(vectors)
    if first.kind == "M":
        days = [np.full(len(v), "NaT", first) if missing(v).all() else v for v in vectors]
        return np.concatenate([np.asarray(v).astype(first) for v in days])
    kind = common_type(vectors)
    return typed(np.concatenate([np.asarray(coerce(v, kind)) for v in vectors]), kind)


def _leaves(items: Sequence[Any]) -> Iterator[Any]:
    for item in items:
        if is_listlike(item):
            yield from _leaves(parts(item)[0])
        else:
            yield item


def _joined_factors(factors: list[Any]) -> Any:
    own_levels = [level_strings(factor).tolist() for factor in factors]
    levels = {level: i for i, level in enumerate(dict.fromkeys(itertools.chain(*own_levels)))}
    codes = [
        np.array([*map(levels.__getitem__, own), -1])[factor.codes]
        for factor, own in zip(factors, own_levels, strict=True)
    ]
    is_ordered = all(f.ordered for f in factors) and all(own == [*levels] for own in own_levels)
    return new_factor(np.concatenate(codes), levels, ordered=is_ordered)


def _has_names(item: Any, recursive: bool) -> bool:
    if not is_listlike(item):
        return names_of(item) is not None
    items, names = parts(item)
    return bool(names) or (recursive and any(_has_names(inner, True) for inner in items))


class _Namer:
    """Names the elements under one tag: ``a`` for one alone, else ``a1``, ``a2`` or ``a.name``."""

    def __init__(self, item: Any, tag: str, recursive: bool) -> None:
        self._tag, self._recursive, self._seen = tag, recursive, 0
        self._is_alone = bool(tag) and self._count(item) == 1

    def _count(self, item: Any) -> int:
        if not (self._recursive and is_listlike(item)):
            return len(self._own_names(item))
        items, names = parts(item)
        return sum(self._count(v) for i, v in enumerate(items) if not (names and names[i]))

    @staticmethod
    def _own_names(item: Any) -> Sequence[Any]:
        if is_listlike(item) or is_function(item):
            items, names = parts(item)
            return names or [""] * len(items)
        vector = as_vector(item)
        labels = names_of(vector)
        return [""] * len(vector) if labels is None else labels.tolist()

    def _joined(self, name: Any) -> Any:
        return f"{self._tag}.{name if name == name else 'NA'}" if self._tag else name

    def names(self, item: Any) -> list[Any]:
        found: list[Any] = []
        if self._recursive and is_listlike(item):
            items, names = parts(item)
            for inner, name in zip(items, names or itertools.repeat(""), strict=False):
                namer = _Namer(inner, self._joined(name), True) if name else self
                found += namer.names(inner)
                self._seen += namer._seen if name else 0
            return found
        for name in self._own_names(item):
            self._seen += 1
            if name:
                found.append(self._joined(name))
            else:
                is_bare = self._is_alone or not self._tag
                found.append(self._tag if is_bare else f"{self._tag}{self._seen}")
        return found
