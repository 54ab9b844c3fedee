"""How library functions call the functions that they are given."""

import math
from collections.abc import Callable
from typing import TypeAlias

from rtwin.port.analysis.kinds import ANY_LENGTH, UNKNOWN, Form, Kind, Span, array, scalar, vector
from rtwin.port.analysis.results import Given, count

# Calls the given function with these leading arguments, and then those of `...`.
Invoke: TypeAlias = Callable[..., Kind]

_NUMBER = scalar("double")


def item_of(sequence: Kind) -> Kind:
    """One turn of a loop over a value."""
    if not sequence.is_atomic:
        return UNKNOWN
    form: Form | None = "int" if sequence.form == "int" and not sequence.is_single else None
    if sequence.mode == "integer" and not sequence.span.complete:
        return scalar("integer", sequence.span, "unknown")
    return scalar(sequence.mode, sequence.span.loose(), form)


def _simplified(answer: Kind, times: Span | None, *, plain: bool) -> Kind:
    if not (answer.is_atomic and answer.length and times and times.low >= 1):
        return UNKNOWN
    if answer.is_single:
        return vector(answer.mode, times, answer.span.loose(), plain=plain and answer.plain)
    if (answer.length.constant or 0) < 2:
        return UNKNOWN
    return array(answer.mode, (answer.length, times), answer.span, plain=plain and answer.plain)


def _sapply(given: Given, invoke: Invoke) -> Kind:
    x = given["X"]
    answer = invoke(item_of(x))
    if "simplify" in given.named:
        return UNKNOWN
    return _simplified(answer, x.length, plain=x.plain and x.is_numeric)


def _lapply(given: Given, invoke: Invoke) -> Kind:
    invoke(item_of(given["X"]))
    return Kind("list", owned=True)


def _replicate(given: Given, invoke: Invoke) -> Kind:
    answer = invoke()
    return (
        UNKNOWN if "simplify" in given.named else _simplified(answer, count(given["n"]), plain=True)
    )


def _apply(given: Given, invoke: Invoke) -> Kind:
    x, margin = given["X"], given["MARGIN"]
    if not (x.is_atomic and x.shape and len(x.shape) == 2 and margin.is_single):
        invoke(array(x.mode, None, x.span, plain=False) if x.is_atomic else UNKNOWN)
        return UNKNOWN
    axis = {1: 0, 2: 1}.get(int(margin.span.constant or 0))
    extents = (ANY_LENGTH, ANY_LENGTH) if axis is None else (x.shape[axis], x.shape[1 - axis])
    answer = invoke(vector(x.mode, extents[1], x.span, plain=x.plain))
    return _simplified(answer, extents[0], plain=x.plain)


def _optim(given: Given, invoke: Invoke) -> Kind:
    start = given["par"]
    invoke(vector("double", start.length or ANY_LENGTH, plain=start.plain))
    return UNKNOWN


def _passing(*kinds: Kind) -> Callable[[Given, Invoke], Kind]:
    def rule(_: Given, invoke: Invoke) -> Kind:
        invoke(*[kind.anchored() for kind in kinds])
        return UNKNOWN

    return rule


_GRID = Kind("double", (Span(2, math.inf, True, True),), Span(complete=True), True, "float")

# For each function, the parameter that takes a function, and how that is called.
CALLBACKS: dict[str, tuple[str, Callable[[Given, Invoke], Kind]]] = {
    "sapply": ("FUN", _sapply),
    "lapply": ("FUN", _lapply),
    "replicate": ("expr", _replicate),
    "apply": ("FUN", _apply),
    "optim": ("fn", _optim),
    "curve": ("expr", _passing(_GRID)),
    "integrate": ("f", _passing(_GRID.but(shape=(Span(1, math.inf, True, True),)))),
    "optimize": ("f", _passing(_NUMBER)),
    "optimise": ("f", _passing(_NUMBER)),
    "uniroot": ("f", _passing(_NUMBER)),
}
