"""Long vectors of strings mostly repeat a few objects, on which work need be done only once."""

import numpy as np

from rtwin.core.arrays import Array, Integers

_SHORT = 500
_SAMPLE = 128
_SLOTS = 2**14


def distinct_objects(objects: Array) -> tuple[Array, Integers | None]:
    """Fewer objects, and which of them each element is; or all, and None, if few are repeats.

    NumPy compares addresses several times faster than Python hashes strings. Equal strings, and
    now and then one object, can stand more than once among the fewer.
    """
    if len(objects) < _SHORT:
        return objects, None
    sample = objects[:: len(objects) // _SAMPLE].tolist()
    if 4 * len(set(map(id, sample))) > 3 * len(sample):
        return objects, None
    addresses = np.frombuffer(objects.tobytes(), np.intp)
    slots = addresses >> 4
    slots &= _SLOTS - 1
    owners = np.full(_SLOTS, -1)
    owners[slots] = np.arange(len(objects))
    is_used = owners >= 0
    owners = owners[is_used]
    which = (is_used.cumsum() - 1).take(slots)
    others = (addresses[owners].take(which) != addresses).nonzero()[0]
    which[others] = np.arange(len(owners), len(owners) + len(others))
    return objects[np.concatenate((owners, others))], which


def spread(results: Array, which: Integers | None) -> Array:
    """The result for each element, from those for the `distinct_objects`."""
    return results if which is None else results.take(which, 0)
