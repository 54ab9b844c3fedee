"""Functions that fold, filter, call or change other functions."""

import functools
import inspect
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.base.applying import Function, calls, mapply, match_fun, split_arguments
from rtwin.base.attributes import length
from rtwin.base.combining import combine
from rtwin.base.elements import (
    Tag,
    fresh,
    is_listlike,
    parts,
    strings_of,
    take,
)
from rtwin.base.logic import not_
from rtwin.core import conditions
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import RList
from rtwin.core.vectors import (
    Value,
    VectorLike,
    as_vector,
    coerce,
    is_frame,
)

_ABSENT: Any = object()
_BINDING_OPTIONS = ("use_names", "recursive", "stringsAsFactors", "make_row_names")


@public("bits")
def Vectorize(
    FUN: Callable[..., Any],
    vectorize_args: VectorLike = None,
    SIMPLIFY: bool | str = True,
    USE_NAMES: bool = True,
) -> Callable[..., Any]:
    """A function that calls ``FUN`` for each element of its arguments. It works as a decorator."""
    if not callable(FUN):
        raise RError("'FUN' must be a function")
    signature = inspect.signature(FUN)
    formals = [p.name for p in signature.parameters.values() if "VAR" not in p.kind.name]
    chosen = formals if vectorize_args is None else strings_of(vectorize_args)
    if not set(chosen) <= set(formals):
        raise RError("must specify names of formal arguments for 'vectorize'")

    @functools.wraps(FUN)
    def vectorized(*values: Any, **named: Any) -> Value:
        spread = [i for i, name in enumerate(formals[: len(values)]) if name in chosen]
        keywords = [name for name in named if name in chosen]

        def call(*row: Any) -> Any:
            given = list(values)
            for position, item in zip(spread, row, strict=False):
                given[position] = item
            return FUN(*given, **named | dict(zip(keywords, row[len(spread) :], strict=True)))

        varying = [values[i] for i in spread] + [named[name] for name in keywords]
        is_direct = len(spread) == len(values) and not named
        return mapply(FUN if is_direct else call, *varying, SIMPLIFY=SIMPLIFY, USE_NAMES=USE_NAMES)

    return vectorized


@public("bits")
def Reduce(
    f: Function,
    x: Any,
    init: Any = _ABSENT,
    right: bool = False,
    accumulate: bool = False,
    simplify: bool = True,
) -> Value:
    """Fold ``x`` with a function of two arguments; ``accumulate`` keeps each step's result."""
    call = match_fun(f)
    items = list(parts(x)[0])[:: -1 if right else 1]
    items = items if init is _ABSENT else [init, *items]
    step = (lambda total, item: call(item, total)) if right else call
    if not accumulate:
        return functools.reduce(step, items) if items else None
    steps = list(itertools.accumulate(items, step))[:: -1 if right else 1]
    is_flat = simplify and steps and all(length(value) == 1 for value in steps)
    return combine(steps, None) if is_flat else RList(steps)


@public("bits")
def Filter(f: Function, x: Any) -> Value:
    """The elements of ``x`` for which ``f`` is true."""
    verdicts = coerce(as_vector(combine(calls(parts(x)[0], f, (), {}), None)), "logical")
    kept = np.flatnonzero(np.asarray(verdicts) == 1)
    return x.iloc[:, kept].copy() if is_frame(x) else take(x, kept)


@public("bits")
def do_call(what: Function, args: Any) -> Any:
    """Call a function with the items of a list as arguments, as in ``r.do_call(r.rbind, rows)``."""
    call = match_fun(what)
    if not isinstance(args, list | tuple) and not is_listlike(args):
        raise RError("second argument must be a list")
    extra, named = split_arguments(args)
    if not named:
        return call(*extra)
    if getattr(call, "r_name", None) in ("c", "list", "cbind", "rbind"):
        # These keep the order of named and unnamed items, and take a name twice.
        items, names = parts(args)
        tags = [Tag(name, item) for name, item in zip(names or (), items, strict=True)]
        keywords = {tag.name.replace(".", "_"): tag.value for tag in tags}
        options = {name: keywords[name] for name in _BINDING_OPTIONS if name in keywords}
        return call(*[tag for tag in tags if tag.name.replace(".", "_") not in options], **options)
    parameters = inspect.signature(call).parameters

    def keyword(name: str) -> str:
        spellings = (name.replace(".", "_"), f"{name}_")
        return next((spelling for spelling in spellings if spelling in parameters), name)

    return call(*extra, **{keyword(name): value for name, value in named.items()})


@public("bits")
def Negate(f: Function) -> Callable[..., Any]:
    """The function that is true where ``f`` is false."""
    call = match_fun(f)
    return lambda *values, **named: not_(call(*values, **named))


@public("bits")
def identity(x: Any) -> Value:
    """A copy of ``x``."""
    return fresh(x)


@public("bits")
def match_arg(arg: VectorLike, choices: VectorLike, several_ok: bool = False) -> Value:
    """The choice that ``arg`` names or abbreviates; the first if it is None or all the choices."""
    options = tuple(strings_of(choices))
    given = options[:1] if arg is None else tuple(strings_of(arg))
    if several_ok:
        return combine([conditions.match_arg(word, options, "arg") for word in given], None)
    if len(given) != 1 and given != options:
        raise RError("'arg' must be of length 1")
    return conditions.match_arg(given[0], options, "arg")
