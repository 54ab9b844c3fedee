"""The time that the process has taken."""

import os
import time

from rtwin.core.arrays import Array, labelled
from rtwin.core.levels import public
from rtwin.core.vectors import as_doubles

_LOADED = time.perf_counter()


@public("own")
def proc_time() -> Array:
    """Seconds of user, system and elapsed time, in R's order. Subtract two of them to time code."""
    used = os.times()
    seconds = as_doubles([used.user, used.system, time.perf_counter() - _LOADED])
    return labelled(seconds.round(3), [("user.self", "sys.self", "elapsed")])
