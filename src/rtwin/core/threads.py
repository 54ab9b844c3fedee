"""A long loop over elements, shared among the processor's cores."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from rtwin.core.arrays import Doubles


def in_threads(loop: Callable[..., int], columns: Sequence[Doubles], *rest: Any) -> int:
    """The sum of ``loop(*parts, *rest)`` over parts of the columns. One of length 1 is not cut."""
    from concurrent.futures import ThreadPoolExecutor

    workers, size = min(os.cpu_count() or 1, 8), max(map(len, columns))
    step = -(-size // workers)

    def run_part(start: int) -> int:
        return loop(*[c if c.size == 1 else c[start : start + step] for c in columns], *rest)

    with ThreadPoolExecutor(workers) as pool:
        others = pool.map(run_part, range(step, size, step))
        return run_part(0) + sum(others)
