"""A long vector reduced to hashes, which still prove that another has the same bits."""

import hashlib
import json
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rtwin.core.exchange.objects import DATA_TYPES, NA_REAL, RObject, doubles_of, is_na_real, null
from rtwin.verify.rules import internal_fields

_BLOCKS = 4
_LONGEST_KEPT = 200


@dataclass(frozen=True)
class Abridged:
    """Stands in for the `data` of an `RObject`."""

    length: int
    hashes: tuple[str, ...]
    """SHA-256 of equal blocks of the elements, by value."""

    def __len__(self) -> int:
        return self.length

    @classmethod
    def of(cls, vector: RObject) -> "Abridged":
        blocks = (_block_bytes(vector, part) for part in _blocks(len(vector)))
        return cls(len(vector), tuple(hashlib.sha256(block).hexdigest() for block in blocks))

    def first_unequal_block(self, vector: RObject) -> slice | None:
        pairs = zip(_blocks(self.length), self.hashes, Abridged.of(vector).hashes, strict=True)
        return next((block for block, ours, theirs in pairs if ours != theirs), None)


def abridge(value: RObject, longest: float = _LONGEST_KEPT) -> RObject:
    """The value without a fit's internal fields, and with hashes for each longer vector."""
    if value.type not in DATA_TYPES or isinstance(value.data, Abridged):
        return value
    attributes = {
        name: kept if (name, value.type) == ("names", "list") else abridge(kept, longest)
        for name, kept in value.attributes.items()
    }
    if value.type != "list":
        data = Abridged.of(value) if len(value) > longest else value.data
        return RObject(value.type, data, attributes)
    internal = internal_fields(value.classes)
    names = value.strings("names") or [None] * len(value)
    items = [
        null() if name in internal else abridge(item, longest)
        for name, item in zip(names, value.data, strict=True)
    ]
    return RObject("list", items, attributes)


def _blocks(length: int) -> list[slice]:
    return [slice(*ends) for ends in pairwise(length * i // _BLOCKS for i in range(_BLOCKS + 1))]


def _block_bytes(vector: RObject, block: slice) -> bytes:
    if vector.type == "character":
        return json.dumps(vector.data[block]).encode()
    values = doubles_of(RObject(vector.type, vector.data[block])).view(np.float64)
    if np.isnan(values).any():  # NaNs differ in bits that R does not look at.
        values = np.where(is_na_real(values), NA_REAL, np.where(np.isnan(values), np.nan, values))
    return values.tobytes()
