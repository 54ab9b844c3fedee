"""Numeric code that is written once, and runs interpreted until compiling it pays.

A kernel is a plain function over numbers and arrays. It calls only other kernels and the
functions of `rtwin.core.primitives`. Library code calls it through an `Entry`.
"""

import sys
import time
from collections.abc import Callable
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar

import numpy as np

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_Function = TypeVar("_Function", bound=Callable[..., Any])

# Seconds of interpreting worth spending to avoid loading Numba, and then to avoid one more load.
_PATIENCE_BEFORE_NUMBA = 0.1
_PATIENCE_AFTER_NUMBA = 0.003

# Each function that compiled code may call, with a maker of what to compile in its place.
COMPILED_FORMS: dict[Callable[..., Any], Callable[[], Callable[..., Any]] | None] = {}


def kernel(function: _Function) -> _Function:
    """Let compiled code call this function, which stays as it is."""
    COMPILED_FORMS[function] = None
    return function


def primitive(make_compiled: Callable[[], Callable[..., Any]]) -> Callable[[_Function], _Function]:
    """Like `kernel`, for a function whose compiled form is another, made once Numba is loaded."""

    def register(function: _Function) -> _Function:
        COMPILED_FORMS[function] = make_compiled
        return function

    return register


class Entry(Generic[_Parameters, _Result]):
    """The way into a kernel: call ``entry.run(...)``, which becomes the compiled form in time.

    ``cost`` is the rough time in seconds to interpret one element of the largest array, so that
    a large job is compiled at once. A kernel runs faster if it creates no arrays; one that does
    needs ``allocates``. With ``nogil``, threads run the compiled form side by side.
    """

    run: Callable[_Parameters, _Result]
    _seconds_in_all: ClassVar[float] = 0.0

    def __init__(
        self,
        function: Callable[_Parameters, _Result],
        *,
        cost: float = 1e-6,
        allocates: bool = False,
        nogil: bool = False,
    ) -> None:
        self.function = kernel(function)
        self.run = self._run_until_compiled
        self._cost = cost
        self._options = {"_nrt": allocates, "nogil": nogil}
        self._seconds = 0.0
        self._compiled: Callable[_Parameters, _Result] | None = None

    def compiled(self) -> Callable[_Parameters, _Result]:
        """The compiled form, which `run` is from now on."""
        if self._compiled is None:
            from rtwin.core.compiler import compile_kernel

            self.run = self._compiled = compile_kernel(self.function, self._options)
        return self._compiled

    def interpreted(self, *arguments: Any) -> Any:
        """Run the plain function on NumPy's scalars, which follow IEEE 754 as C's doubles do."""
        function: Callable[..., Any] = self.function
        with np.errstate(all="ignore"):
            value = function(*[np.float64(a) if type(a) is float else a for a in arguments])
        if isinstance(value, tuple):
            return tuple(map(_as_python, value))
        return _as_python(value)

    def for_size(self, size: int) -> Callable[_Parameters, _Result]:
        """`run`, for a job whose size does not show in its arrays."""
        if "rtwin.core.compiler" in sys.modules:
            is_due = self._seconds + size * self._cost > _PATIENCE_AFTER_NUMBA
        else:
            is_due = Entry._seconds_in_all + size * self._cost > _PATIENCE_BEFORE_NUMBA
        return self.compiled() if is_due else self.run

    def _run_until_compiled(self, *arguments: Any, **_: Any) -> Any:
        self.for_size(max([a.size for a in arguments if isinstance(a, np.ndarray)], default=0))
        if self._compiled is not None:
            compiled: Callable[..., Any] = self._compiled
            return compiled(*arguments)
        started = time.perf_counter()
        value = self.interpreted(*arguments)
        elapsed = time.perf_counter() - started
        self._seconds += elapsed
        Entry._seconds_in_all += elapsed
        return value


def _as_python(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value
