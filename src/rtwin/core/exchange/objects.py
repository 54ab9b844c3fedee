"""A value as R holds it: a type, the elements in column order, and attributes.

Both sides of a comparison are brought to this one form, in which nothing is lost.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

NA_INTEGER = -(2**31)
NA_REAL = np.array([0x7FF80000000007A2], np.uint64).view(np.float64)[0]

DTYPES: dict[str, np.dtype[Any]] = {
    "logical": np.dtype("<i4"),
    "integer": np.dtype("<i4"),
    "double": np.dtype("<f8"),
    "complex": np.dtype("<c16"),
    "raw": np.dtype("u1"),
}
DATA_TYPES = frozenset({*DTYPES, "character", "list", "NULL"})


@dataclass(slots=True, eq=False)
class RObject:
    """One R value.

    `data` is an array for the types in `DTYPES`, a list of `str` and None (NA) for "character", a
    list of `RObject` for "list", and a description for what is not data, such as a "function".
    """

    type: str
    data: Any
    attributes: dict[str, "RObject"] = field(default_factory=dict)
    origin: Literal["", "sequence", "result"] = ""
    """Set where Python's form says less than R's: a plain list may be a vector or a list."""

    def __len__(self) -> int:
        return len(self.data) if self.type in DATA_TYPES else 1

    def strings(self, attribute: str) -> list[Any] | None:
        found = self.attributes.get(attribute)
        return found.data if found is not None and found.type == "character" else None

    @property
    def classes(self) -> list[str]:
        return self.strings("class") or []

    @property
    def shape(self) -> tuple[int, ...]:
        dim = self.attributes.get("dim")
        return (len(self),) if dim is None else tuple(map(int, dim.data))

    def fields(self) -> dict[str, "RObject"]:
        """The items of a list, by name."""
        return dict(zip(self.strings("names") or (), self.data, strict=False))


@dataclass(frozen=True)
class Opaque:
    """What stands in Python for an R function, environment or the like."""

    type: str


def null() -> RObject:
    return RObject("NULL", ())


def character(strings: Iterable[str | None]) -> RObject:
    return RObject("character", list(strings))


def integer(numbers: Any) -> RObject:
    return RObject("integer", np.array(numbers, DTYPES["integer"], ndmin=1))


def named_list(items: dict[str, RObject]) -> RObject:
    return RObject("list", list(items.values()), {"names": character(items)} if items else {})


def is_na_real(values: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Where doubles are NA, and not another NaN."""
    found: NDArray[np.bool_] = np.isnan(values) & (values.view(np.uint64) & 0xFFFFFFFF == 1954)
    return found


def doubles_of(vector: RObject) -> NDArray[Any]:
    """The numbers of a vector by value, with an integer's NA as a double's."""
    data: NDArray[Any] = vector.data
    if vector.type in ("double", "complex"):
        return data
    values = data.astype(np.float64)
    if vector.type != "raw":
        values[data == NA_INTEGER] = NA_REAL
    return values
