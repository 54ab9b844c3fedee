"""The way from a base function to its data frame method, which lives a layer above."""

import functools
import importlib
from collections.abc import Callable
from typing import Any


@functools.cache
def frame_method(name: str) -> Callable[..., Any]:
    """The function of this name in `rtwin.frames.methods`. Call it only with a frame in hand."""
    method: Callable[..., Any] = getattr(importlib.import_module("rtwin.frames.methods"), name)
    return method
