"""Modules that are slow to load, for functions in which an import statement would cost too much."""

import functools
import importlib
from collections.abc import Callable
from typing import Any


def on_demand(name: str) -> Callable[[], Any]:
    """A function that gives this module, and loads it the first time."""
    return functools.cache(lambda: importlib.import_module(name))


pandas_values = on_demand("rtwin.core.pandas_values")
