"""A long vector reduced to hashes, which still prove that another has the same bits."""

import hashlib
import json
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rtwin.oracle.objects import NA_REAL, RObject, doubles_of, is_na_real

_BLOCKS = 4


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


def _blocks(length: int) -> list[slice]:
    return [slice(*ends) for ends in pairwise(length * i // _BLOCKS for i in range(_BLOCKS + 1))]


def _block_bytes(vector: RObject, block: slice) -> bytes:
    if vector.type == "character":
        return json.dumps(vector.data[block]).encode()
    values = doubles_of(RObject(vector.type, vector.data[block])).view(np.float64)
    if np.isnan(values).any():  # NaNs differ in bits that R does not look at.
        values = np.where(is_na_real(values), NA_REAL, np.where(np.isnan(values), np.nan, values))
    return values.tobytes()
