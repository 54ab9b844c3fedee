"""Where each of many keys first stands in a table."""

import itertools
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Integers
from rtwin.core.direct_entry import DirectEntry, inlined
from rtwin.core.repeats import distinct_objects, spread

# Below this many elements, hashing beats the set-up of a table with a slot for every value.
_FEW = 2000
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64


def _by_dict(keys: Array, table: Array) -> Integers:
    first = dict(zip(table[::-1].tolist(), range(len(table) - 1, -1, -1), strict=True))
    return np.fromiter(map(first.get, keys.tolist(), itertools.repeat(-1)), np.int64, len(keys))


@inlined
def _slot_of(key: int, table: Integers, slots: Integers, shift: int) -> int:
    """Open addressing with multiplicative hashing (Knuth, vol. 3, 6.4). An empty slot holds 0."""
    last = len(slots) - 1
    slot = ((key ^ (key >> 32)) * _GOLDEN) >> shift & last
    while slots[slot] and table[slots[slot] - 1] != key:
        slot = (slot + 1) & last
    return slot


def _look_up(keys: Integers, table: Integers, slots: Integers, shift: int, found: Integers) -> None:
    for i in range(len(table)):
        slot = _slot_of(table[i], table, slots, shift)
        if not slots[slot]:
            slots[slot] = i + 1
    for i in range(len(keys)):
        found[i] = slots[_slot_of(keys[i], table, slots, shift)] - 1


class _LookUp(DirectEntry):
    """Until the loop is compiled, Python's dict does the work."""

    def interpreted(self, *arguments: Any) -> None:
        keys, table, *_, found = arguments
        found[:] = _by_dict(keys, table)


_LOOK_UP = _LookUp(_look_up, "IIIiI", cost=5e-8)


def _by_value(keys: Integers, table: Integers) -> Integers | None:
    """For integers in a narrow range; None for others."""
    lowest = int(min(keys.min(), table.min()))
    span = int(max(keys.max(), table.max())) - lowest + 1
    if span > 4 * (len(keys) + len(table)):
        return None
    slots = np.full(span, len(table))
    np.minimum.at(slots, table - lowest, np.arange(len(table)))
    slots[slots == len(table)] = -1
    return slots.take(keys - lowest)


def first_positions(keys: Array, table: Array) -> Integers:
    """For each integer or object, its first position in the table from 0, or -1."""
    if keys.dtype.kind == "O":
        objects, which = distinct_objects(keys)
        return spread(_by_dict(objects, table), which)
    is_long = len(keys) and len(table) and len(keys) + len(table) >= _FEW
    if is_long and (found := _by_value(keys, table)) is not None:
        return found
    bits, found = (2 * len(table) + 1).bit_length(), np.empty(len(keys), np.int64)
    _LOOK_UP.run(keys.ravel(), table.ravel(), np.zeros(1 << bits, np.int64), 64 - bits, found)
    return found
