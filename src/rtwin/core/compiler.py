"""Compiles kernels with Numba and keeps them on disk. Importing this module loads Numba."""

import functools
import hashlib
import inspect
import threading
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
from numba.extending import overload

from rtwin.core.kernels import COMPILED_FORMS

# Division by zero gives an infinity, as in C.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}

_known_to_numba: set[Callable[..., Any]] = set()
_lock = threading.Lock()


def compile_kernel(function: Any, options: dict[str, bool]) -> Any:
    """Numba's dispatcher for a kernel."""
    with _lock:
        for callee in _with_callees(function):
            if callee not in _known_to_numba:
                _known_to_numba.add(callee)
                _introduce(callee)
    renamed = _renamed(function, function, options)
    dispatcher = numba.njit(renamed, **_OPTIONS, **options)
    try:
        dispatcher.enable_caching()
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return dispatcher
    if not options["_nrt"]:
        # Before reading its cache Numba imports all that it could compile, which takes longer
        # than the rest of its start. Only code that allocates needs any of that.
        dispatcher._cache.load_overload = dispatcher._cache._load_overload
    return dispatcher


def _introduce(function: Callable[..., Any]) -> None:
    make_compiled = COMPILED_FORMS[function]

    @functools.cache
    def form() -> Callable[..., Any]:
        return _renamed(make_compiled() if make_compiled else function, function, {})

    if hasattr(function, "links_symbol"):
        form()  # Code from the disk cache is linked without being compiled, so define it now.
    options = {**_OPTIONS, "forceinline": hasattr(function, "is_inlined")}
    overload(function, jit_options=options, strict=False)(lambda *_, **__: form())


def _renamed(form: Any, original: Any, options: dict[str, bool]) -> Callable[..., Any]:
    """A copy of ``form`` under a name that stands for all the code that ``original`` runs.

    Numba's cache sees changes only to a function's own file, and tells functions apart by name.
    """
    copy = types.FunctionType(
        form.__code__, form.__globals__, None, form.__defaults__, form.__closure__
    )
    copy.__qualname__ = f"{original.__name__}_{_fingerprint(_with_callees(original), options)}"
    return copy


def _with_callees(function: Any) -> list[Any]:
    found = [function]
    for caller in found:
        for value in _referenced(caller):
            if inspect.isfunction(value) and value in COMPILED_FORMS and value not in found:
                found.append(value)
    return found


def _referenced(function: Any) -> Iterator[Any]:
    """The values that a function takes from its closure and its module."""
    for cell in function.__closure__ or ():
        yield cell.cell_contents
    codes = [function.__code__]
    for code in codes:
        codes.extend(c for c in code.co_consts if isinstance(c, types.CodeType))
        values = [function.__globals__.get(name) for name in code.co_names]
        modules = [vars(value) for value in values if inspect.ismodule(value)]
        yield from values + [module.get(name) for module in modules for name in code.co_names]


def _fingerprint(functions: list[Any], options: dict[str, bool]) -> str:
    digest = hashlib.sha256(repr(options).encode())
    for function in functions:
        constants = [v for v in _referenced(function) if isinstance(v, int | float | str)]
        digest.update(repr((function.__module__, function.__qualname__, constants)).encode())
    for file in sorted({function.__code__.co_filename for function in functions}):
        digest.update(Path(file).read_bytes())
    return digest.hexdigest()[:16]
