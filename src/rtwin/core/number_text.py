"""Doubles as R writes and reads them."""

import functools
import math
import re
from collections.abc import Sequence

import numpy as np

from rtwin.core.missing import NA, is_na_scalar
from rtwin.core.options import OPTIONS

_DECIMAL = r"[+-]?((\d+\.?\d*|\.\d+)([ed][+-]?\d*)?|inf|infinity|nan)"
_HEXADECIMAL = r"[+-]?0x[\da-f]+\.?[\da-f]*(p[+-]?\d+)?"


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
    # One `%` for all values is several times quicker than one for each.
    pieces = (f"%+.{max(digits, 1) - 1}ee" * len(values) % tuple(values)).split("e")
    lengths = [len(mantissa.rstrip("0")) for mantissa in pieces[:-1:2]]
    significant, decimals, long_exponent = 1, 0, 0
    for length, power in set(zip(lengths, pieces[1::2], strict=True)):
        needed = max(length - 2, 1)
        significant = max(significant, needed)
        decimals = max(decimals, needed - int(power) - 1)
        long_exponent |= len(power) > 3
    lowest, highest = min(values), max(values)
    negative = lowest < 0
    left = max(_whole_digits(highest, digits), _whole_digits(-lowest, digits) + negative)
    scientific_width = negative + significant + (significant > 1) + 4 + long_exponent
    penalty = OPTIONS["scipen"] if scipen is None else scipen
    if left + decimals + (decimals > 0) > scientific_width + penalty:
        return scientific_width, f".{significant - 1}e"
    decimals = max(decimals, nsmall)
    return left + decimals + (decimals > 0), f".{decimals}f"


def _whole_digits(size: float, digits: int) -> int:
    """The digits before the point, once rounded. 9996 to three digits is 1e+04, yet stays four."""
    if size < 9:
        return 1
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
    if not math.isfinite(value):
        return non_finite_text(value)
    _, code = number_layout((value,), OPTIONS["digits"] if digits is None else digits)
    return format(value + 0.0, code)


def double_as_string(value: float) -> str:
    """One double as ``as.character`` and ``paste`` write it."""
    if -1e5 < value < 1e5 and value % 1 == 0 and OPTIONS["scipen"] >= 0:
        return str(int(value))
    return format_double(value, 15)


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
    if np.finfo(np.longdouble).nmant <= 52:  # Scaling in doubles would lose digits, or overflow.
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
        return read_decimal(word.replace("d", "e").rstrip("e+-"))
    return float.fromhex(word) if re.fullmatch(_HEXADECIMAL, word, re.ASCII) else None
