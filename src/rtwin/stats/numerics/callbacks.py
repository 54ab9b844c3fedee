"""The user's function, as the numerical methods call it."""

from collections.abc import Callable
from typing import Any, TypeAlias

from rtwin.core.conditions import RError
from rtwin.core.vectors import as_doubles

UserFunction: TypeAlias = Callable[..., Any]

EPSILON = 2.0**-52
DEFAULT_TOLERANCE = 2.0**-13  # the fourth root of EPSILON


def with_arguments(f: UserFunction, args: tuple[Any, ...], named: dict[str, Any]) -> UserFunction:
    """``f`` as a function of its first argument alone."""
    if not callable(f):
        raise RError(f"expected a function, not a value of type {type(f).__name__}")
    return (lambda x: f(x, *args, **named)) if args or named else f


def one_number(value: Any, complaint: str) -> float:
    """A value that must be a single number, as a float."""
    if isinstance(value, float) or type(value) is int:
        return float(value)
    numbers = as_doubles(value, complaint)
    if numbers.size != 1:
        raise RError(f"{complaint}: it has length {numbers.size}, not 1")
    return float(numbers[0])
