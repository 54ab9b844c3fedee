"""Calling a function for each element, and simplifying the results as R does."""

import itertools
import keyword
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from rtwin.base.attributes import length, relabelled, shape_of
from rtwin.base.combining import combine, concatenated, from_scalars
from rtwin.base.elements import is_listlike, new_list, parts, reshaped
from rtwin.core.arrays import Array, RArray, dimnames_of, labelled, names_of, storage_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.lists import RList, list_array
from rtwin.core.missing import NA
from rtwin.core.vectors import (
    SCALAR_TYPES,
    TYPE_ORDER,
    Value,
    VectorLike,
    as_array,
    as_count,
    as_vector,
    coerce,
    result,
    typeof,
)

# A function, or the name of one of R's, such as "+" or "mean".
Function: TypeAlias = Callable[..., Any] | str

OPERATORS = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "^": "power",
    "%%": "mod",
    "%/%": "intdiv",
    "%*%": "matmul",
    "%in%": "is_in",
    ":": "colon",
    "==": "equal",
    "!=": "not_equal",
    "<": "less",
    "<=": "less_equal",
    ">": "greater",
    ">=": "greater_equal",
    "&": "and_",
    "|": "or_",
    "!": "not_",
    "[": "at",
    "[[": "element",
    "$": "field",
}
_ARRAYS = {np.ndarray, RArray}
_SIZE = operator.attrgetter("size")


def match_fun(function: Function) -> Callable[..., Any]:
    """A function as it is, or rtwin's function for one of R's names."""
    if callable(function):
        return function
    import rtwin

    name = OPERATORS.get(function, function.replace(".", "_")) if type(function) is str else ""
    name += "_" * keyword.iskeyword(name)
    found: Callable[..., Any] | None = getattr(rtwin, name, None)
    if not callable(found):
        raise RError(f"{function!r} is not a function, nor the name of one of R's")
    return found


def calls(
    items: Iterable[Any], function: Function, extra: Sequence[Any], named: dict[str, Any]
) -> list[Any]:
    """The function's result for each item."""
    call = match_fun(function)
    if extra or named:
        return [call(item, *extra, **named) for item in items]
    # Unlike `map`, a comprehension calls Python functions without entering a new interpreter loop.
    return [call(item) for item in items]


def _items_and_names(x: Any, use_strings: bool) -> tuple[Sequence[Any], Sequence[Any] | None]:
    items, names = parts(x)
    if names is None and use_strings and len(items) and not is_listlike(x):
        is_character = not isinstance(x, range) and any(isinstance(v, str) for v in items[:100])
        return items, items if is_character else None
    return items, names


def _as_matrix(cells: Array, rows: Any, columns: Sequence[Any] | None, count: int) -> Array:
    matrix = reshaped(cells, (cells.size // count, count))
    return labelled(matrix, (rows, columns), storage=storage_of(matrix))


def _from_records(answers: list[Any], names: Sequence[Any] | None) -> Value:
    """Dicts of scalars, all with the same keys, as the columns of a matrix; otherwise None."""
    if set(map(len, answers)) != {len(answers[0])} or len(answers[0]) < 2:
        return None
    try:
        flat = list(itertools.chain.from_iterable(map(operator.itemgetter(*answers[0]), answers)))
    except KeyError:
        return None
    cells = from_scalars(flat)
    if cells is None or (cells.dtype.kind == "O" and set(map(type, flat)) != {str}):
        return None
    return _as_matrix(cells, map(str, answers[0]), names, len(answers))


def _cells(answers: list[Any]) -> Array:
    if set(map(type, answers)) <= _ARRAYS:
        layouts = set(map(operator.attrgetter("dtype", "ndim"), answers))
        (dtype, rank), is_uniform = layouts.pop(), not layouts
        if is_uniform and rank == 1 and (dtype.kind != "f" or not any(map(storage_of, answers))):
            return as_array(
                np.concatenate(answers, out=np.empty(len(answers) * len(answers[0]), dtype))
            )
    return concatenated([as_vector(a) for a in answers])


def simplified(answers: list[Any], names: Sequence[Any] | None, *, to_array: bool = False) -> Value:
    """R's ``simplify2array``: a vector of single values, a matrix of equal lengths, else a list."""
    if not answers:
        return RList()
    kinds = set(map(type, answers))
    if kinds == {dict} and (matrix := _from_records(answers, names)) is not None:
        return matrix
    if kinds <= SCALAR_TYPES:
        sizes = {1}
    else:
        sizes = set(map(_SIZE, answers)) if kinds <= _ARRAYS else {int(length(a)) for a in answers}
    if sizes == {1}:
        joined = combine(answers, names)
        return joined if length(joined) == len(answers) else new_list(answers, names)
    if len(sizes) > 1 or sizes == {0}:
        return new_list(answers, names)
    if not kinds <= _ARRAYS and any(map(is_listlike, answers)):
        items = [item for answer in answers for item in parts(answer)[0]]
        layout = _as_matrix(np.arange(len(items)), parts(answers[0])[1], names, len(answers))
        return list_array(items, layout)
    first, cells = answers[0], _cells(answers)
    shape = shape_of(first)
    if to_array and shape and all(shape_of(answer) == shape for answer in answers):
        array = reshaped(cells, (*shape, len(answers)))
        return labelled(array, (*dimnames_of(first), names), storage=storage_of(array))
    return _as_matrix(cells, names_of(first), names, len(answers))


def _finish(answers: list[Any], names: Sequence[Any] | None, simplify: bool | str) -> Value:
    if simplify:
        return simplified(answers, names, to_array=simplify == "array")
    return new_list(answers, names)


@public("bits")
def lapply(X: Any, FUN: Function, *extra: Any, **named: Any) -> Value:
    """The list of ``FUN(item, ...)`` for each item of a vector or list, or column of a frame."""
    items, names = parts(X)
    return new_list(calls(items, FUN, extra, named), names)


@public("bits")
def sapply(
    X: Any,
    FUN: Function,
    *extra: Any,
    simplify: bool | str = True,
    USE_NAMES: bool = True,
    **named: Any,
) -> Value:
    """`lapply`, simplified: single values make a vector, and vectors the columns of a matrix.

    ``FUN`` may return a dict of numbers in place of a named vector, which is quicker to make.
    """
    items, names = _items_and_names(X, USE_NAMES)
    return _finish(calls(items, FUN, extra, named), names, simplify)


@public("bits")
def vapply(
    X: Any, FUN: Function, FUN_VALUE: VectorLike, *extra: Any, USE_NAMES: bool = True, **named: Any
) -> Value:
    """`sapply`, checking that each result has the length and type of ``FUN_VALUE``."""
    items, names = _items_and_names(X, USE_NAMES)
    template, answers = as_array(FUN_VALUE), calls(items, FUN, extra, named)
    kind = typeof(template)
    cells = from_scalars(answers) if template.size == 1 and answers else None
    if cells is None:
        if any(map(is_listlike, answers)):
            raise RError(f"values must be type '{kind}', but FUN gave a list")
        vectors = [as_vector(answer) for answer in answers]
        for position, vector in enumerate(vectors, 1):
            if len(vector) != template.size:
                raise RError(
                    f"values must be length {template.size}, "
                    f"but FUN(X[[{position}]]) result is length {len(vector)}"
                )
        cells = concatenated(vectors or [np.asarray(template).ravel()[:0]])
    found = typeof(cells)
    is_narrower = kind != "character" and TYPE_ORDER.index(found) < TYPE_ORDER.index(kind)
    # Python's whole numbers are doubles, yet they may stand for integers here.
    if (
        found != kind
        and not is_narrower
        and not (kind == "integer" and {*map(type, answers)} == {int})
    ):
        raise RError(f"values must be type '{kind}', but FUN gave type '{found}'")
    cells = coerce(cells, kind)
    if template.shape == (1,):
        return result(relabelled(cells, (names,) if USE_NAMES else None))
    has_labels = isinstance(template, RArray) or not answers
    labels = dimnames_of(template if has_labels else as_array(answers[0]))
    array = reshaped(cells, (*template.shape, len(answers)))
    return relabelled(array, (*labels, names) if USE_NAMES else None)


@public("bits")
def replicate(n: VectorLike, expr: Callable[[], Any], simplify: bool | str = "array") -> Value:
    """Call ``expr`` n times and simplify: ``r.replicate(100, lambda: r.mean(r.runif(15)))``."""
    if not callable(expr):
        raise RError("'expr' must be a function of no arguments, such as lambda: r.runif(1)")
    return _finish([expr() for _ in itertools.repeat(None, as_count(n, "n"))], None, simplify)


@public("bits")
def mapply(
    FUN: Function,
    *values: Any,
    MoreArgs: Any = None,
    SIMPLIFY: bool | str = True,
    USE_NAMES: bool = True,
    **named: Any,
) -> Value:
    """`sapply` over several vectors side by side, recycled. ``MoreArgs`` go whole to each call."""
    call = match_fun(FUN)
    unpacked = [_items_and_names(value, USE_NAMES) for value in (*values, *named.values())]
    sizes = [len(items) for items, _ in unpacked]
    size = max(sizes) if sizes and all(sizes) else 0
    if size and any(size % own for own in sizes):
        warn("longer argument not a multiple of length of shorter")
    rows = itertools.islice(
        zip(*[itertools.cycle(items) for items, _ in unpacked], strict=False), size
    )
    extra, fixed = split_arguments(MoreArgs)
    if named or extra or fixed:
        cut = len(values)
        answers = [
            call(*row[:cut], *extra, **dict(zip(named, row[cut:], strict=True)), **fixed)
            for row in rows
        ]
    else:
        answers = [call(*row) for row in rows]
    names = unpacked[0][1] if USE_NAMES and size else None
    return _finish(answers, names and [*names, *[NA] * (size - len(names))], SIMPLIFY)


@public("bits")
def Map(f: Function, *values: Any, **named: Any) -> Value:
    """`mapply`, as a list."""
    return mapply(f, *values, SIMPLIFY=False, **named)


def split_arguments(arguments: Any) -> tuple[list[Any], dict[str, Any]]:
    """A list as arguments: its unnamed items, and its named ones."""
    if type(arguments) in (list, tuple):
        return list(arguments), {}
    if arguments is None:
        return [], {}
    items, names = parts(arguments)
    if not names:
        return list(items), {}
    pairs = list(zip(names, items, strict=True))
    return [item for name, item in pairs if not name], {name: item for name, item in pairs if name}


@public("bits")
def simplify2array(x: Any, higher: bool = True) -> Value:
    """A list as a vector, matrix or array, if its items are of one length."""
    items, names = parts(x)
    return simplified(list(items), names, to_array=higher)
