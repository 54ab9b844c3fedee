"""Errors, warnings and messages."""

import contextvars
import sys
import warnings
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

import numpy as np

from rtwin.base.pasting import texts_of
from rtwin.core.conditions import RError, RWarning, warn
from rtwin.core.levels import public
from rtwin.core.vectors import as_array, typeof

_Result = TypeVar("_Result")
_ARE_MESSAGES_SHOWN = contextvars.ContextVar("are_messages_shown", default=True)


def _joined(values: tuple[Any, ...]) -> str:
    return "".join([text for value in values for text in texts_of(value)])


@public("own")
def stop(*values: Any, call_: bool = True) -> NoReturn:
    """Raise an `RError` with the values pasted together. The traceback shows the call."""
    raise RError(_joined(values))


@public("own")
def warning(*values: Any, call_: bool = True) -> None:
    """Issue an `RWarning` with the values pasted together."""
    warn(_joined(values))


@public("own")
def message(*values: Any, appendLF: bool = True) -> None:
    """Write the values, pasted together, as a line on standard error."""
    if _ARE_MESSAGES_SHOWN.get():
        sys.stderr.write(_joined(values) + "\n" * appendLF)


def _holds(condition: Any) -> bool:
    truths = as_array(condition)
    return typeof(truths) == "logical" and bool((np.asarray(truths) == 1).all())


@public("own")
def stopifnot(*conditions: Any, **explained: Any) -> None:
    """Raise an `RError` unless every value is logical and true. A keyword is its message."""
    numbered = [(f"condition {i} is not all TRUE", c) for i, c in enumerate(conditions, 1)]
    for reason, condition in (*numbered, *explained.items()):
        if condition is not True and not _holds(condition):
            raise RError(f"{reason}: {condition}" if isinstance(condition, str) else reason)


@public("own")
def suppressWarnings(expr: Callable[[], _Result]) -> _Result:
    """Call a function of no arguments with R's warnings, and NumPy's, silenced."""
    with warnings.catch_warnings(action="ignore", category=RWarning), np.errstate(all="ignore"):
        return expr()


@public("own")
def suppressMessages(expr: Callable[[], _Result]) -> _Result:
    """Call a function of no arguments with `message` silenced."""
    token = _ARE_MESSAGES_SHOWN.set(False)
    try:
        return expr()
    finally:
        _ARE_MESSAGES_SHOWN.reset(token)
