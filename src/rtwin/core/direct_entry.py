"""An entry to a kernel with one fixed signature, which skips Numba's dispatch on types."""

from collections.abc import Callable
from typing import Any, TypeVar

from rtwin.core.kernels import Entry, kernel

_Function = TypeVar("_Function", bound=Callable[..., Any])

_TYPES = {
    "S": "float64[:]",
    "d": "float64",
    "i": "int64",
    "b": "boolean",
    "D": "float64[::1]",
    "I": "int64[::1]",
}
_CONVERSIONS: dict[str, Callable[[Any], Any]] = {"d": float, "i": int, "b": bool}


def inlined(function: _Function) -> _Function:
    """Like `kernel`, for a small function in a hot loop that LLVM would not inline by itself."""
    function.is_inlined = True  # type: ignore[attr-defined]
    return kernel(function)


class DirectEntry(Entry[..., Any]):
    """``signature`` has a letter for each argument: double, integer, boolean; capitals are arrays.

    Any number is accepted as a double. Arrays are not checked: they must be contiguous vectors
    of the stated type, except that ``S`` takes a vector of doubles with any stride.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        signature: str,
        *,
        cost: float = 1e-5,
        nogil: bool = False,
    ) -> None:
        super().__init__(function, cost=cost, nogil=nogil)
        self._signature = signature

    def compiled(self) -> Callable[..., Any]:
        if self._compiled is None:
            from rtwin.core.compiler import compile_kernel

            types = "".join(f"{_TYPES[letter]}," for letter in self._signature)
            dispatcher = compile_kernel(self.function, self._options)
            self.run = self._compiled = dispatcher.compile(f"({types})")
        return self._compiled

    def interpreted(self, *arguments: Any) -> Any:
        pairs = zip(self._signature, arguments, strict=True)
        return super().interpreted(*[_CONVERSIONS[k](a) if k.islower() else a for k, a in pairs])
