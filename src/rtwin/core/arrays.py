"""The array that carries R's attributes: names, dimnames, a class."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import NA, has_nan
from rtwin.core.results import console_lines

Array: TypeAlias = NDArray[Any]
Doubles: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Strings: TypeAlias = NDArray[np.object_]
Dimnames: TypeAlias = tuple[Strings | None, ...]

OBJECT = np.dtype(object)
_NUMBER_DTYPES = tuple(map(np.dtype, (np.float64, np.int64, np.bool_)))
_PLAIN_KEYS = frozenset({int, np.int64, slice})


@public("own")
class RArray(ndarray[tuple[Any, ...], np.dtype[Any]]):
    """A NumPy array with R's names or dimnames, which prints as R prints it.

    ``x["a"]`` and ``m["row", :]`` look up by name; positions count from 0, as in NumPy. Names
    follow indexing, transposing, copying and elementwise arithmetic. Everything else drops them.
    """

    # A new view starts from these defaults, which is why names are never left stale.
    dimnames: Dimnames | None = None
    axis_names: tuple[str, ...] | None = None
    r_class: str | None = None
    attributes: dict[str, Any] | None = None
    # "integer" or "logical" for such a vector that is held as doubles because it has NA.
    storage: str | None = None

    @property
    def names(self) -> Strings | None:
        """The names of a vector."""
        return self.dimnames[0] if self.dimnames and self.ndim == 1 else None

    def to_pandas(self) -> Any:
        """A Series, or for a matrix a DataFrame, indexed by the names."""
        from rtwin.core.pandas_values import array_to_pandas

        return array_to_pandas(self)

    def _positions(self, key: Any) -> Any:
        """The key with each name replaced by its position."""
        if isinstance(key, tuple):
            if _PLAIN_KEYS.issuperset(map(type, key)):
                return key
            return tuple(self._axis_positions(part, axis) for axis, part in enumerate(key))
        return key if type(key) in _PLAIN_KEYS else self._axis_positions(key, 0)

    def _axis_positions(self, key: Any, axis: int) -> Any:
        if isinstance(key, str):
            labels = self.dimnames[axis] if self.dimnames else None
            known = [] if labels is None else labels.tolist()
            if key not in known:
                raise KeyError(f"no name {key!r} among {known[:20]}")
            return known.index(key)
        if isinstance(key, (list, ndarray)) and np.ndim(key) == 1 and len(key):
            return [self._axis_positions(k, axis) for k in key] if isinstance(key[0], str) else key
        return key

    def __getitem__(self, key: Any) -> Any:
        key = self._positions(key)
        part = self.view(ndarray)[key]
        if not isinstance(part, ndarray):
            if self.storage is None:
                return part
            return NA if part != part else (bool if self.storage == "logical" else np.int64)(part)
        if self.dimnames is None and self.storage is None:
            return part
        keys = key if isinstance(key, tuple) else (key,)
        keys += (slice(None),) * (self.ndim - len(keys))
        if self.dimnames is None or not _selects_by_axis(keys):
            return labelled(part, storage=self.storage)
        kept = [axis for axis, k in enumerate(keys) if isinstance(k, slice) or np.ndim(k)]
        labels = [self.dimnames[axis] for axis in kept]
        is_table = self.r_class == "table" and len(kept) == self.ndim
        return labelled(
            part,
            [None if n is None else n[keys[axis]] for axis, n in zip(kept, labels, strict=True)],
            axis_names=[self.axis_names[axis] for axis in kept]
            if self.axis_names and (is_table or len(kept) > 1)
            else None,
            r_class="table" if is_table else None,
            storage=self.storage,
        )

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(value, RArray) and value.shape == (1,):
            value = value[0]
        self.view(ndarray)[self._positions(key)] = value
        if self.storage:
            given = np.asarray(value)
            if type(value) is int or (given.dtype.kind == "f" and not np.isnan(given).all()):
                self.storage = None
            elif given.dtype.kind == "i":
                self.storage = "integer"

    def __iter__(self) -> Any:
        if self.ndim == 1 and self.storage is None:
            return iter(self.view(ndarray))
        return (self[i] for i in range(len(self)))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if array is self:  # an in-place operation
            self.storage = None
            return self
        plain = np.asarray(array)
        if context is None or context[0].signature is not None:
            return plain[()] if return_scalar else plain
        for operand in context[1]:
            if isinstance(operand, RArray) and operand.dimnames and operand.shape == plain.shape:
                return with_attributes_of(operand, plain, keep_class=plain.dtype.kind != "b")
        return plain

    def transpose(self, *axes: Any) -> Any:
        flipped = self.view(ndarray).transpose(*axes)
        order = axes[0] if len(axes) == 1 and not isinstance(axes[0], int) else axes
        order = range(self.ndim)[::-1] if order is None or not len(order) else order
        return labelled(
            flipped,
            self.dimnames and [self.dimnames[axis] for axis in order],
            axis_names=self.axis_names and [self.axis_names[axis] for axis in order],
            r_class=self.r_class,
            storage=self.storage,
        )

    @property
    def T(self) -> Any:
        return self.transpose()

    def copy(self, order: Any = "K") -> Any:
        duplicate: Any = ndarray.copy(self, order)
        duplicate.__dict__ = self.__dict__.copy()
        return duplicate

    def __copy__(self) -> Any:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Any:
        return self.copy()

    def __reduce__(self) -> Any:
        return _restored, (self.view(ndarray), self.__dict__)

    def sort(self, *arguments: Any, **options: Any) -> None:
        self.dimnames = self.axis_names = self.r_class = None
        super().sort(*arguments, **options)

    def partition(self, *arguments: Any, **options: Any) -> None:
        self.dimnames = self.axis_names = self.r_class = None
        super().partition(*arguments, **options)

    # A named vector of length 1, such as a test's statistic, works wherever a number does.
    def __float__(self) -> float:
        return float(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __index__(self) -> int:
        if self.size != 1:
            raise TypeError("only an array of one integer can stand for a position")
        return operator.index(self.item())

    def __format__(self, specification: str) -> str:
        return format(self.item(), specification) if specification else repr(self)

    def __repr__(self) -> str:
        return "\n".join(console_lines(self))

    __str__ = __repr__

    def _repr_html_(self) -> str | None:
        """In Jupyter a two-way table shows as a table, and all else as R's text."""
        is_two_way = self.r_class == "table" and self.ndim == 2
        return str(self.to_pandas().to_html(max_rows=60)) if is_two_way else None

    def _repr_markdown_(self) -> str | None:
        return "\n".join(self.tolist()) if self.r_class == "knitr_kable" else None


def _restored(values: Array, state: dict[str, Any]) -> RArray:
    array = values.view(RArray)
    array.__dict__.update(state)
    return array


def _selects_by_axis(keys: tuple[Any, ...]) -> bool:
    """Whether each axis of the result is one axis of the source, in the same order."""
    if any(key is None or key is Ellipsis or isinstance(key, bool) for key in keys):
        return False
    ranks = [np.ndim(key) for key in keys if not isinstance(key, slice)]
    # With three axes, NumPy may move the axis of an index array to the front.
    return sum(ranks) == 0 or (sum(ranks) == 1 and (len(ranks) == 1 or len(keys) <= 2))


def string_array(strings: Iterable[Any]) -> Strings:
    """A character vector from ``str`` and NA elements."""
    if isinstance(strings, ndarray):
        is_ready = type(strings) is ndarray and strings.dtype is OBJECT
        return strings if is_ready else np.asarray(strings, OBJECT)
    return np.fromiter(strings, OBJECT, len(strings) if type(strings) is list else -1)


def are_strings(items: list[Any]) -> bool:
    """Whether all are ``str``, so that none is NA. Joining them is the quickest proof."""
    try:
        "".join(items)
    except TypeError:
        return False
    return True


def labelled(
    values: Array,
    dimnames: Sequence[Iterable[Any] | None] | None = None,
    axis_names: Sequence[str] | None = None,
    r_class: str | None = None,
    storage: str | None = None,
    attributes: dict[str, Any] | None = None,
) -> Array:
    """A view of ``values`` with just these attributes; a plain ndarray if there are none."""
    plain = values if type(values) is ndarray else np.asarray(values)
    labels = None if dimnames is None else _checked_labels(dimnames, plain.shape, axis_names)
    if storage is not None and not (plain.dtype.kind == "f" and has_nan(plain)):
        plain, storage = plain.astype(np.bool_ if storage == "logical" else np.int64), None
    if labels is None and r_class is None and storage is None and not attributes:
        return plain
    array = plain.view(RArray)
    array.dimnames = labels
    if axis_names:
        array.axis_names = tuple(axis_names)
    if r_class or storage or attributes is not None:
        array.r_class, array.storage, array.attributes = r_class, storage, attributes
    return array


def _checked_labels(
    dimnames: Sequence[Iterable[Any] | None], shape: tuple[int, ...], titles: Sequence[str] | None
) -> Dimnames | None:
    if len(dimnames) != len(shape):
        raise RError(f"names were given for {len(dimnames)} of {len(shape)} dimensions")
    labels: list[Strings | None] = []
    is_needed = bool(titles)
    for axis in dimnames:
        if axis is not None:
            axis, is_needed = string_array(axis), True
            if len(axis) != (extent := shape[len(labels)]):
                raise RError(f"{len(axis)} names were given for an extent of {extent}")
        labels.append(axis)
    return tuple(labels) if is_needed else None


def named(values: Array, names: Iterable[Any] | None) -> Array:
    """A view of a vector with these names, and its type."""
    if names is None and type(values) is ndarray:
        return values
    return labelled(values, (names,), storage=storage_of(values))


def with_attributes_of(source: object, values: Array, *, keep_class: bool = True) -> Array:
    """``values``, of the same shape as ``source``, with its names, class and other attributes."""
    if not isinstance(source, RArray):
        return values
    if source.dimnames and type(values) is ndarray and values.shape == source.shape:
        array = values.view(RArray)
        array.dimnames, array.axis_names = source.dimnames, source.axis_names
        if keep_class:
            array.r_class, array.attributes = source.r_class, source.attributes
        return array
    return labelled(
        values,
        source.dimnames,
        axis_names=source.axis_names,
        r_class=source.r_class if keep_class else None,
        storage=storage_of(values),
        attributes=source.attributes if keep_class else None,
    )


def under_names(value: object) -> Any:
    """The plain array under numbers or logicals that have just names, or are a table; else None."""
    if (
        type(value) is RArray
        and value.dimnames
        and not (value.storage or value.attributes)
        and value.r_class in (None, "table")
        and value.dtype in _NUMBER_DTYPES
    ):
        return np.asarray(value)
    return None


def storage_of(values: object) -> str | None:
    """The type that an array of doubles stands for, if it is an integer or logical one with NA."""
    return values.storage if isinstance(values, RArray) else None


def names_of(values: object) -> Strings | None:
    """The names of a vector, if it has any."""
    return values.names if isinstance(values, RArray) else None


def dimnames_of(values: Array) -> Dimnames:
    """For each axis, its names or None."""
    return (values.dimnames if isinstance(values, RArray) else None) or (None,) * values.ndim
