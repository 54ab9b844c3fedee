"""Stand-ins for uniform draws, which decide nothing until they are compared with a number."""

import operator
from collections.abc import Iterator
from typing import Any, NoReturn, Protocol

import numpy as np

from rtwin.random.stream import STREAM

_MIRRORED = {
    np.less: (operator.lt, operator.gt),
    np.less_equal: (operator.le, operator.ge),
    np.greater: (operator.gt, operator.lt),
    np.greater_equal: (operator.ge, operator.le),
}
_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "divmod", "pow", "matmul")
_CONVERSIONS = (
    "bool",
    "float",
    "int",
    "index",
    "complex",
    "hash",
    "array",
    "str",
    "format",
    "repr",
)
_UNARY = ("neg", "pos", "abs", "round", "floor", "ceil", "trunc", "reduce_ex", "getattr")


class Chooser(Protocol):
    """The run of a model that a stand-in belongs to."""

    def choose(self, chances: tuple[float, ...]) -> int: ...
    def __call__(self, name: str, *arguments: Any) -> Any: ...
    def refuse(self, reason: str) -> NoReturn: ...


class _OnlyCompared:
    """Every use but a comparison ends the enumeration."""

    __slots__ = ("_run",)
    _run: Chooser

    def misused(self, *_: Any, **__: Any) -> NoReturn:
        self._run.refuse(
            "it uses a draw of runif other than by comparing it with a number, as in runif(1) < p"
        )

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc not in _MIRRORED or method != "__call__" or options:
            self.misused()
        is_second = inputs[0] is not self
        return _MIRRORED[ufunc][is_second](self, inputs[not is_second])

    def __lt__(self, other: Any) -> Any:
        return self.is_below(other, True)

    def __gt__(self, other: Any) -> Any:
        return self.is_below(other, False)

    __le__, __ge__ = __lt__, __gt__

    def is_below(self, other: Any, below: bool) -> Any:
        """Whether the draw is below ``other``, or else whether it is above."""
        raise NotImplementedError


for _name in (*_ARITHMETIC, *(f"r{name}" for name in _ARITHMETIC), *_CONVERSIONS, *_UNARY, "eq"):
    setattr(_OnlyCompared, f"__{_name}__", _OnlyCompared.misused)


class Uniform(_OnlyCompared):
    """A draw of which only this is known: it is uniform between two ends."""

    __slots__ = ("_high", "_low")
    # So that a model that asks `isinstance` takes the branch that it takes with a real draw.
    __class__ = property(lambda _: float)

    def __init__(self, run: Chooser, low: float, high: float) -> None:
        self._run, self._low, self._high = run, low, high

    def is_below(self, other: Any, below: bool) -> Any:
        if type(other) is not float:
            if isinstance(other, np.ndarray | list) and np.asarray(other).dtype.kind in "bif":
                answers = [self.is_below(cut, below) for cut in np.ravel(other).tolist()]
                return np.array(answers, bool).reshape(np.shape(other))
            if not isinstance(other, int | float | np.integer | np.floating):
                self.misused()
            other = float(other)
        low, high, is_current = self._low, self._high, STREAM.interceptor is self._run
        if not is_current:
            self._run.refuse("it keeps a draw from one run to the next")
        if not low < other < high:
            if other != other:
                self._run.refuse("it compares a draw of runif with a missing value")
            return (other >= high) == below
        if self._run.choose(((other - low) / (high - low), (high - other) / (high - low))):
            self._low = other
            return not below
        self._high = other
        return below


class Uniforms(_OnlyCompared):
    """A vector of draws."""

    __slots__ = ("_draws",)
    __class__ = property(lambda _: np.ndarray)

    def __init__(self, run: Chooser, draws: list[Uniform]) -> None:
        self._run, self._draws = run, draws

    def __len__(self) -> int:
        return len(self._draws)

    def __iter__(self) -> Iterator[Uniform]:
        return iter(self._draws)

    def __getitem__(self, key: Any) -> "Uniform | Uniforms":
        chosen = np.arange(len(self))[key]
        if chosen.ndim == 0:
            return self._draws[int(chosen)]
        if chosen.ndim > 1:
            self.misused()
        return Uniforms(self._run, [self._draws[i] for i in chosen.tolist()])

    def is_below(self, other: Any, below: bool) -> Any:
        if isinstance(other, _OnlyCompared) or np.shape(other) not in ((), (1,), (len(self),)):
            self.misused()
        pairs = zip(self._draws, np.broadcast_to(other, len(self)).tolist(), strict=True)
        return np.array([draw.is_below(cut, below) for draw, cut in pairs], bool)
