"""The data handed to plot calls, for the harness to compare with R's."""

import contextlib
from collections.abc import Iterator
from typing import TypeAlias

from rtwin.core.arrays import Doubles
from rtwin.core.vectors import VectorLike, as_doubles

PlotCall: TypeAlias = tuple[str, dict[str, Doubles]]

_listeners: list[list[PlotCall]] = []


def record(kind: str, **fields: VectorLike) -> None:
    """Note one plot call that the user made. Fields that are None are left out."""
    for calls in _listeners:
        given = {name: as_doubles(v).copy() for name, v in fields.items() if v is not None}
        calls.append((kind, given))


@contextlib.contextmanager
def listening() -> Iterator[list[PlotCall]]:
    """Collect the plot calls made within the block."""
    _listeners.append([])
    try:
        yield _listeners[-1]
    finally:
        _listeners.pop()
