"""Notices randomness that does not pass through rtwin, which an enumeration cannot follow."""

import contextlib
import gc
import pickle
import random
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

_SOURCES = dict.fromkeys(("urandom", "getrandom"), "the system's randomness")
_SOURCES |= dict.fromkeys(("time", "time_ns", "now", "utcnow", "today"), "the clock")
# These read the clock or make up names, but hand neither to the model.
_HOUSEKEEPERS = ("rtwin.core", "numba", "importlib", "logging", "ipykernel")
_GENERATOR = random.Random.__base__ or random.Random


def _is_housekeeping(frame: FrameType | None) -> bool:
    while frame and not (module := frame.f_globals.get("__name__", "")).startswith(__package__):
        if module.startswith(_HOUSEKEEPERS):
            return True
        frame = frame.f_back
    return False


def _numpy_generators() -> list[Any]:
    """Every NumPy generator in the process: calls to them do not show to a profiler."""
    module = sys.modules.get("numpy.random")
    if module is None:
        return []
    kinds = set(module.BitGenerator.__subclasses__())
    return [found for found in gc.get_objects() if type(found) in kinds]


def _states(generators: list[Any]) -> bytes:
    return pickle.dumps([generator.state for generator in generators])


@contextlib.contextmanager
def watching(report: Callable[[str], None]) -> Iterator[None]:
    """Report each use of Python's or NumPy's generators, system entropy or the clock."""

    def on_event(frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call":
            is_random = isinstance(function.__self__, _GENERATOR)
            source = "Python's random" if is_random else _SOURCES.get(function.__name__)
            if source and not _is_housekeeping(frame):
                report(source)

    generators, earlier = _numpy_generators(), sys.getprofile()
    before = _states(generators)
    # A profiler written in C, such as cProfile, could not be put back.
    may_listen = earlier is None or callable(earlier)
    if may_listen:
        sys.setprofile(on_event)
    try:
        yield
    finally:
        if may_listen:
            sys.setprofile(earlier)
    if _states(generators) != before:
        report("a NumPy generator")
