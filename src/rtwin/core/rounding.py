"""Rounding a double to decimal places or significant digits, as R does.

Maechler (2020), Rounding to Decimal Digits in Binary: of the two neighbouring decimals, take the
one whose double is nearer, and the even one on a tie.
"""

import math

import numpy as np

from rtwin.core.kernels import kernel
from rtwin.core.primitives import ceil, floor, log10, rint

_LARGEST_EXPONENT = 308
_EXACT_DIGITS = 15
_LOG10_OF_2 = math.log10(2)


def _powers_of_ten() -> np.ndarray:
    """R multiplies repeated squares, so from 1e23 on its powers are not Python's."""
    powers, square = np.ones(1), np.float64(10)
    with np.errstate(over="ignore"):
        while len(powers) <= _LARGEST_EXPONENT:
            powers, square = np.concatenate([powers, powers * square]), square * square
    powers = powers[: _LARGEST_EXPONENT + 1]
    return np.concatenate([1 / powers[:0:-1], powers])


_POWERS = _powers_of_ten()


@kernel
def _ten_to(exponent: int) -> float:
    power: float = _POWERS[exponent + _LARGEST_EXPONENT]
    return power


@kernel
def round_to_decimals(x: float, digits: float) -> float:
    """R's ``round``."""
    if x != x or digits != digits:
        return x + digits
    if math.isinf(x) or x == 0 or digits > _LARGEST_EXPONENT + _EXACT_DIGITS:
        return x
    if digits < -_LARGEST_EXPONENT:
        return 0.0
    places = int(floor(digits + 0.5))
    if places == 0:
        return rint(x)
    size = abs(x)
    if places + (math.frexp(size)[1] - 0.5) * _LOG10_OF_2 > _EXACT_DIGITS:
        return x
    scale, extra = (
        _ten_to(min(places, _LARGEST_EXPONENT)),
        _ten_to(max(places - _LARGEST_EXPONENT, 0)),
    )
    scaled = scale * size * extra
    below, above = floor(scaled) / scale / extra, ceil(scaled) / scale / extra
    down, up = size - below, above - size
    is_below = down < up or (down == up and floor(scaled) % 2 == 0)
    return math.copysign(below if is_below else above, x)


@kernel
def round_to_significant(x: float, digits: float) -> float:
    """R's ``signif``."""
    if x != x or digits != digits:
        return x + digits
    if math.isinf(x) or x == 0 or digits >= 22.5:
        return x
    kept = int(floor(max(digits, 1.0) + 0.5))
    magnitude = log10(abs(x))
    places = kept - 1 - int(floor(magnitude))
    if abs(magnitude) >= _LARGEST_EXPONENT - 2:
        return _significant_at_range_end(x, places, kept + (1 if places > 0 else -1) * 22, kept)
    if places <= 0:
        return rint(x / _ten_to(-places)) * _ten_to(-places)
    scale, extra = (
        _ten_to(min(places, _LARGEST_EXPONENT)),
        _ten_to(max(places - _LARGEST_EXPONENT, 0)),
    )
    return rint(x * scale * extra) / scale / extra


@kernel
def _significant_at_range_end(x: float, places: int, first_places: int, kept: int) -> float:
    """Scale in two steps, and truncate where rounding up could overflow."""
    first, second = _ten_to(first_places), _ten_to(places - first_places)
    scaled = abs(x) * first * second
    may_round_up = 308.25471555991675 - log10(abs(x)) >= _ten_to(-kept)
    return math.copysign(floor(scaled + 0.5 * may_round_up) / first / second, x)
