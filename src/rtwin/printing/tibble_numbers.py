"""Numbers as a tibble shows them: three significant digits, aligned at the decimal point."""

import math
import sys
from collections.abc import Sequence

from rtwin.core.number_text import non_finite_text

_DIGITS = 3
_TOLERANCE = 2 * sys.float_info.epsilon


def _is_near(a: float, b: float) -> bool:
    return abs(a - b) <= _TOLERANCE * max(a, b)


def _exponent(size: float) -> int:
    return math.floor(math.log10(size))


def _split(value: float) -> tuple[str, str]:
    """What stands before the decimal point, and the point with what follows it."""
    if not math.isfinite(value):
        return non_finite_text(value), ""
    sign, size = "-" * (value < 0), abs(value)
    if size % 1 == 0:
        return f"{sign}{size:.0f}", ""
    decimals = max(_DIGITS - 1 - _exponent(size), 0)
    scaled = size * 10.0**decimals
    digits = str(round(scaled)).rjust(decimals + 1, "0")
    whole, fraction = digits[: len(digits) - decimals], digits[len(digits) - decimals :]
    # Trailing zeros, and a bare point, say that the number goes on.
    if _is_near(scaled, round(scaled)):
        fraction = fraction.rstrip("0")
    return sign + whole, "." + fraction


def _aligned(parts: Sequence[tuple[str, str]]) -> list[str]:
    left = max(len(whole) for whole, _ in parts)
    right = max(len(fraction) for _, fraction in parts)
    return [whole.rjust(left) + fraction.ljust(right) for whole, fraction in parts]


def decimal_cells(values: Sequence[float]) -> list[str] | None:
    """The numbers in fixed notation, or None if some are far too large or small for it."""
    if any(value and math.isfinite(value) and not 1e-20 < abs(value) < 1e20 for value in values):
        return None
    return _aligned([_split(value) for value in values])


def scientific_cells(values: Sequence[float]) -> list[str]:
    """The numbers in scientific notation, with mantissas and exponents each aligned."""
    mantissas, exponents = [], []
    for value in values:
        exponent = None
        if value and math.isfinite(value):
            exponent = int(f"{value:.{_DIGITS - 1}e}".partition("e")[2])
            value = (
                value / 10.0**exponent
                if exponent > -300
                else value * 1e50 / 10.0 ** (exponent + 50)
            )
        mantissas.append(_split(value))
        exponents.append(exponent)
    known = [exponent for exponent in exponents if exponent is not None]
    width = len(str(max(map(abs, known), default=0)))
    plus = "+" * (min(known, default=0) < 0)
    tails = [
        "" if power is None else f"e{'-' if power < 0 else plus}{abs(power):{width}}"
        for power in exponents
    ]
    longest = max(map(len, tails))
    return [a + b.ljust(longest) for a, b in zip(_aligned(mantissas), tails, strict=True)]
