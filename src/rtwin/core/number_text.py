"""Doubles as R writes and reads them."""

import functools
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.missing import NA, is_na_scalar
from rtwin.core.options import OPTIONS

_DECIMAL = r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity|nan)"
_HEXADECIMAL = r"[+-]?0x[\da-f]+\.?[\da-f]*(p[+-]?\d+)?"
_FEW = 10
_TABLED = 27
_TEN = np.longdouble(10)
_DECADES = np.array([float(f"1e{power}") for power in range(-3, 15)])
_WIDE_DECADES = _TEN ** np.arange(19)
_HAS_LONG_DOUBLE = np.finfo(np.longdouble).nmant > 52
_MOST_SCALED_DIGITS = 15 if _HAS_LONG_DOUBLE else 0
# Adding this and taking it away again rounds to a whole number.
_ROUNDER = 1 / np.finfo(np.longdouble).eps


def non_finite_text(value: float, na: str = "NA") -> str:
    """R's word for NA, NaN or an infinity."""
    if value != value:
        return na if is_na_scalar(value) else "NaN"
    return "Inf" if value > 0 else "-Inf"


def number_layout(
    values: Sequence[float], digits: int, nsmall: int = 0, scipen: int | None = None
) -> tuple[int, str]:
    """The width and the format code, such as ``.2f`` or ``.1e``, that R gives finite numbers.

    It takes the fewest decimals that show every number to ``digits`` significant digits, and
    fixed notation unless that is wider than scientific by more than ``scipen`` (``?options``).
    """
    digits = max(digits, 1)
    significant, decimals, long_exponent = 1, 0, False
    # Once a number needs all the digits, none of its magnitude or above can need more decimals.
    settled = math.inf
    for size in set(map(abs, values)) if len(values) > _FEW else map(abs, values):
        if size and not settled <= size < 1e99:
            needed, power = _significant_digits(size, digits)
            if needed == digits and -100 < power < 99:
                settled = min(settled, 10.0**power)
            if needed > significant:
                significant = needed
            if needed - power - 1 > decimals:
                decimals = needed - power - 1
            long_exponent = long_exponent or not -100 < power < 100
    lowest, highest = min(values), max(values)
    negative = lowest < 0
    left = max(_whole_digits(highest, digits), _whole_digits(-lowest, digits) + negative)
    scientific_width = negative + significant + (significant > 1) + 4 + long_exponent
    penalty = OPTIONS["scipen"] if scipen is None else scipen
    if left + decimals + (decimals > 0) > scientific_width + penalty:
        return scientific_width, f".{significant - 1}e"
    decimals = max(decimals, nsmall)
    return left + decimals + (decimals > 0), f".{decimals}f"


def _significant_digits(size: float, digits: int) -> tuple[int, int]:
    """The digits that a positive number has once rounded, zeros at the end aside; its exponent.

    R is seen to scale in long double, which near a tie rounds otherwise than ``printf`` does.
    """
    if digits > _MOST_SCALED_DIGITS:
        mantissa, _, exponent = f"{size:.{digits - 1}e}".partition("e")
        return max(len(mantissa.rstrip("0")) - 1, 1), int(exponent)
    power = math.floor(math.log10(size))
    shift = power - digits + 1
    scaled = _scale(shift) * size if -_TABLED <= shift <= 0 else size / _scale(shift)
    if scaled < 10 ** (digits - 1):
        scaled, power = scaled * 10, power - 1
    text = str(int(float(scaled + _ROUNDER - _ROUNDER)))
    return len(text.rstrip("0")), power + len(text) - digits


@functools.cache
def _scale(shift: int) -> Any:
    """R's powers of ten: to 27 either way they are positive, and only as exact as a double."""
    return np.longdouble(float(10 ** abs(shift))) if abs(shift) <= _TABLED else _TEN**shift


def _whole_digits(size: float, digits: int) -> int:
    """The digits before the point, once rounded. 9996 to three digits is 1e+04, yet stays four."""
    if size < 9:
        return 1
    if size < 1e15 and (whole := str(int(size)))[0] != "9":
        return len(whole)
    exponent = int(f"{size:.{max(digits, 1) - 1}e}".partition("e")[2])
    return len(f"{size:.0f}") if digits <= exponent <= 27 else exponent + 1


def format_doubles(
    values: Sequence[float],
    digits: int | None = None,
    *,
    nsmall: int = 0,
    scipen: int | None = None,
    na: str = "NA",
) -> list[str]:
    """Doubles in one common format and width, as R's ``format`` and ``print`` give them."""
    finite = list(filter(math.isfinite, values))
    digits = OPTIONS["digits"] if digits is None else digits
    width, code = number_layout(finite, digits, nsmall, scipen) if finite else (0, "")
    # Adding zero turns -0.0 into 0.0.
    if len(finite) == len(values):
        return (f"%{width}{code}\n" * len(finite) % tuple([v + 0.0 for v in finite])).splitlines()
    texts = [format(v + 0.0, code) if math.isfinite(v) else non_finite_text(v, na) for v in values]
    width = max(width, max(map(len, texts), default=0))
    return [text.rjust(width) for text in texts]


def format_double(value: float, digits: int | None = None) -> str:
    """One double to ``digits`` significant digits, as ``cat`` writes it."""
    digits = OPTIONS["digits"] if digits is None else digits
    if 1e-3 <= abs(value) < 9e4 and 5 <= digits <= 15 and OPTIONS["scipen"] >= 0:
        # Notation is fixed here, and a near tie changes the text only if it could end in 0.
        text = "%.*g" % (digits, value)  # noqa: UP031
        if len(text) < digits or text[-1] not in "19":
            return text
    if not math.isfinite(value):
        return non_finite_text(value)
    return format(value + 0.0, number_layout((value,), digits)[1])


def format_each(values: Doubles, digits: int, one: Callable[[float], Any]) -> list[Any]:
    """Each plain double on its own. ``one`` writes those that ``printf`` would not write as R."""
    items = values.tolist()
    if len(items) < _FEW or not 5 <= digits <= _MOST_SCALED_DIGITS or OPTIONS["scipen"] < 0:
        return list(map(one, items))
    texts = (f"%.{digits}g " * len(items) % tuple(items)).split()
    with np.errstate(all="ignore"):
        sizes = np.abs(values)
        magnitudes = _DECADES[: digits + 3].searchsorted(sizes, "right")
        scaled = _WIDE_DECADES.take(digits + 3 - magnitudes) * sizes
        rests = (scaled - (scaled + _ROUNDER - _ROUNDER)).astype(np.float64)
        # Notation is fixed, unless the number is tiny, huge or round, and there is no near tie.
        is_alike = (magnitudes > 0) & (sizes < 0.9 * 10.0**digits) & (np.abs(rests) < 0.49)
        is_alike &= (sizes < 9e4) | (np.rint(sizes) % 1e4 != 0)
    for position in (~is_alike).nonzero()[0].tolist():
        texts[position] = one(items[position])
    return texts


def double_as_string(value: float) -> str:
    """One double as ``as.character`` and ``paste`` write it."""
    if -1e5 < value < 1e5 and value % 1 == 0 and OPTIONS["scipen"] >= 0:
        return str(int(value))
    text = format_double(value, 15)
    return re.sub(r"\.?0+e", "e", text) if "0e" in text else text


def read_decimal(word: str) -> float:
    """``float``, but with R's last bit, which differs for about 1 in 3,000 long numbers.

    R is seen to gather the digits in a long double, and to scale them by a power of ten.
    """
    nearest = float(word)
    mantissa, _, power = word.lower().lstrip("+-").partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits, exponent = whole + fraction, int(power or 0) - len(fraction)
    is_short = len(digits) <= 15 and -3 <= exponent <= 0
    if is_short or not nearest or not math.isfinite(nearest) or len(digits) > 1000:
        return nearest
    if not _HAS_LONG_DOUBLE:  # Scaling in doubles would lose digits, or overflow.
        return nearest
    value = np.longdouble(digits[:19])
    for digit in digits[19:]:
        value = value * 10 + int(digit)
    scale = _power_of_ten(abs(exponent))
    return math.copysign(value / scale if exponent < 0 else value * scale, nearest)


@functools.cache
def _power_of_ten(exponent: int) -> np.longdouble:
    """Made by repeated squaring, which rounds above 10^27."""
    power, square = np.longdouble(1), np.longdouble(10)
    while exponent:
        power = power * square if exponent & 1 else power
        square, exponent = square * square, exponent >> 1
    return power


def parse_double(text: str) -> float | None:
    """The number that ``as.numeric`` reads from text, or None if it holds none."""
    word = text.strip()
    if word in ("", "NA"):
        return NA
    word = word.lower()
    if re.fullmatch(_DECIMAL, word, re.ASCII):
        return read_decimal(word)
    return float.fromhex(word) if re.fullmatch(_HEXADECIMAL, word, re.ASCII) else None
