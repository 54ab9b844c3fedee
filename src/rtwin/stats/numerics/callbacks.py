"""The user's function, as the numerical methods call it."""

from collections.abc import Callable
from typing import Any, TypeAlias

from rtwin.core.conditions import RError

UserFunction: TypeAlias = Callable[..., Any]

EPSILON = 2.0**-52
DEFAULT_TOLERANCE = 2.0**-13  # the fourth root of EPSILON


def with_arguments(f: UserFunction, args: tuple[Any, ...], named: dict[str, Any]) -> UserFunction:
    """``f`` as a function of its first argument alone."""
    if not callable(f):
        raise RError(f"expected a function, not a value of type {type(f).__name__}")
    return (lambda x: f(x, *args, **named)) if args or named else f
