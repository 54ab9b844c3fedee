"""R's built-in constants."""

import math
import string

import numpy as np

from rtwin.core.arrays import Strings, string_array

PUBLIC_CONSTANTS = ("pi", "Inf", "NaN", "letters", "LETTERS", "month_name", "month_abb", "Machine")


def _read_only(strings: str | list[str]) -> Strings:
    vector = string_array(strings)
    vector.flags.writeable = False
    return vector


pi = math.pi
Inf = math.inf
NaN = math.nan
letters = _read_only(string.ascii_lowercase)
LETTERS = _read_only(string.ascii_uppercase)
month_name = _read_only(
    "January February March April May June July August September October November December".split()  # noqa: SIM905
)
month_abb = _read_only([name[:3] for name in month_name])

# R's `.Machine`, for IEEE 754 doubles.
Machine = {
    "double.eps": 2.0**-52,
    "double.neg.eps": 2.0**-53,
    "double.xmin": 2.0**-1022,
    "double.xmax": math.nextafter(math.inf, 0),
    "double.base": np.int64(2),
    "double.digits": np.int64(53),
    "double.min.exp": np.int64(-1022),
    "double.max.exp": np.int64(1024),
    "integer.max": np.int64(2**31 - 1),
}
