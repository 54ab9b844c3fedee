"""R's NA: a NaN that carries 1954 in its low word."""

import math
import struct

import numpy as np
from numpy.typing import NDArray

PUBLIC_CONSTANTS = ("NA",)

_LOW_WORD = 1954

NA: float = struct.unpack(">d", bytes.fromhex("7ff80000000007a2"))[0]


def any_true(mask: NDArray[np.bool_]) -> bool:
    """``mask.any()``, at a tenth of its cost on a short array."""
    return 1 in mask.tobytes("A")


def all_true(mask: NDArray[np.bool_]) -> bool:
    """``mask.all()``, likewise."""
    return 0 not in mask.tobytes("A")


def is_na_scalar(value: object) -> bool:
    """Whether ``value`` is NA itself, and not another NaN."""
    return value is NA or (
        isinstance(value, float)
        and value != value
        and struct.unpack("<II", struct.pack("<d", value))[0] == _LOW_WORD
    )


def na_only(values: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Where doubles are NA, and not another NaN."""
    plain = np.asarray(values)
    mask: NDArray[np.bool_] = np.isnan(plain)
    if any_true(mask):
        mask &= plain.view(np.uint64) & 0xFFFFFFFF == _LOW_WORD
    return mask


def has_nan(values: NDArray[np.float64]) -> bool:
    """Whether plain doubles hold NA or NaN. ``argmax`` stops at the first, and makes no mask."""
    return values.size > 0 and math.isnan(values.item(values.argmax()))


def missing(values: NDArray[np.generic]) -> NDArray[np.bool_]:
    """Where an array of any type is NA or NaN, as R's ``is.na`` sees it."""
    plain = np.asarray(values)
    mask: NDArray[np.bool_] = plain != plain
    return mask
