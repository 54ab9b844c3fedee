"""Splitting by factors, and applying a function to each group."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rtwin.base.applying import match_fun
from rtwin.base.combining import combine, from_scalars
from rtwin.base.elements import categorical, is_listlike, parts, take, take_vector
from rtwin.base.means import mean
from rtwin.core.arrays import Array, Integers, RArray, labelled, names_of, storage_of
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.lists import RList, make_list
from rtwin.core.missing import NA
from rtwin.core.options import OPTIONS
from rtwin.core.results import console_lines
from rtwin.core.vectors import (
    SCALAR_TYPES,
    Value,
    VectorLike,
    as_array,
    as_vector,
    coerce,
    common_type,
    is_factor,
    is_frame,
    is_plain,
    recycled,
    result,
    with_na,
)
from rtwin.frames.coding import Coded, cell_codes, group_rows, without_unused
from rtwin.frames.factors import coded_list, crossed


def _length(x: Any) -> int:
    if type(x) is np.ndarray:
        return x.size
    return len(x) if is_listlike(x) or is_factor(x) else len(as_vector(x))


def pieces(x: Any, groups: Sequence[Integers]) -> list[Any]:
    """The rows or elements of each group."""
    if is_plain(x) and x.ndim == 1:
        return [result(x.take(rows)) for rows in groups]
    if is_frame(x):
        from rtwin.frames.taking import row_groups

        return row_groups(x, groups)
    if is_factor(x) or is_listlike(x):
        return [take(x, rows) for rows in groups]
    vector = as_vector(x)
    return [result(take_vector(vector, rows)) for rows in groups]


def _split_factor(f: Any, length: int | None, drop: bool, **options: Any) -> Coded:
    factors, _ = coded_list(f)
    if len(factors) > 1:
        factor = crossed(factors, **{"sep": ".", **options}, drop=drop)
    else:
        factor = without_unused(factors[0]) if drop else factors[0]
    if length is None or len(factor.codes) == length:
        return factor
    if not len(factor.codes):
        raise RError("group length is 0 but data length > 0")
    if length % len(factor.codes):
        warn("data length is not a multiple of split variable")
    return factor._replace(codes=recycled(factor.codes, length))


@public("bits")
def split(x: Any, f: Any, drop: bool = False, sep: str = ".", lex_order: bool = False) -> Value:
    """A dict with the elements or rows of ``x`` for each level of ``f``, or of a list of factors.

    For a data frame, ``f`` can also name columns: ``"~ sex + age"``.
    """
    if isinstance(f, str) and f.startswith("~") and is_frame(x):
        names = [name.strip(" `") for name in f[1:].split("+")]
        if unknown := set(names) - set(x.columns):
            raise RError(f"the formula may only add up columns, and '{min(unknown)}' is none")
        f = x[names]
    factor = _split_factor(f, _length(x), drop, sep=sep, lex_order=lex_order)
    if not len(factor.levels):
        return {}
    return make_list(pieces(x, group_rows(factor.codes, len(factor.levels))), factor.levels)


@public("bits")
def unsplit(value: Any, f: Any, drop: bool = False) -> Value:
    """Undo `split`: put the pieces back in the places that ``f`` gave them."""
    factor, items = _split_factor(f, None, drop), parts(value)[0]
    groups = group_rows(factor.codes, len(factor.levels))
    if [_length(item) for item in items] != [len(rows) for rows in groups]:
        raise RError("the pieces do not have the sizes of the groups")
    rows = np.concatenate(groups)
    source = np.full(len(factor.codes), -1)
    source[rows] = np.arange(len(rows))
    if not is_frame(items[0]):
        return take(combine(items, None, use_names=False), source, gaps=len(rows) < len(source))
    from rtwin.frames.binding import rbind
    from rtwin.frames.taking import taken

    return taken(rbind(items, [""] * len(items)), source)


def _cell_answers(
    x: Any, factors: list[Coded], function: Callable[[Any], Any]
) -> tuple[list[Any], list[int], tuple[int, ...]]:
    """The function's answer for each cell that is not empty, those cells, and the shape."""
    if any(len(factor.codes) != _length(x) for factor in factors):
        raise RError("arguments must have same length")
    cells, shape = cell_codes(factors)
    groups = group_rows(cells, math.prod(shape))
    filled = [cell for cell, rows in enumerate(groups) if len(rows)]
    return list(map(function, pieces(x, [groups[cell] for cell in filled]))), filled, shape


def _cell_array(answers: list[Any], filled: list[int], size: int, default: Any) -> Array | None:
    """All cells as one vector, if each answer is a single value."""
    if not all(
        type(a) in SCALAR_TYPES or (not is_listlike(a) and np.size(a) == 1) for a in answers
    ):
        return None
    vector = from_scalars(answers) if answers else None
    if vector is None:
        vector = as_vector(combine([_codes_if_factor(a) for a in answers], None, use_names=False))
    if vector.dtype.kind == "M":
        vector = coerce(vector, "double")
    if len(filled) == size:
        return vector
    source = np.full(size, -1)
    source[filled] = np.arange(len(filled))
    padded = as_vector(combine([vector, default], None))
    return take_vector(padded, source)


def _codes_if_factor(answer: Any) -> Any:
    return categorical(answer).codes.astype(np.int64) + 1 if is_factor(answer) else answer


def _shaped(cells: Array, factors: list[Coded], titles: Sequence[str] | None) -> Array:
    return labelled(
        np.asarray(cells).reshape([len(factor.levels) for factor in factors], order="F"),
        [factor.levels for factor in factors],
        axis_names=titles,
        storage=storage_of(cells),
    )


def _cell_list(answers: list[Any], filled: list[int], size: int) -> list[Any]:
    cells: list[Any] = [None] * size
    for cell, answer in zip(filled, answers, strict=True):
        cells[cell] = answer
    return cells


def _cell_labels(factors: list[Coded]) -> list[tuple[str, ...]]:
    return [cell[::-1] for cell in itertools.product(*(f.levels for f in factors[::-1]))]


@public("bits")
def tapply(
    X: Any,
    INDEX: Any,
    FUN: Any = None,
    *arguments: Any,
    default: Any = NA,
    simplify: bool = True,
    **named: Any,
) -> Value:
    """Apply a function to ``X`` within each level of a factor, or each cell of a list of them.

    Single answers make a named vector or an array. Longer ones make a dict, whose keys for
    several factors join the levels with a dot.
    """
    factors, titles = coded_list(INDEX)
    if FUN is None:
        cells, _ = cell_codes(factors)
        return result(with_na(cells + 1, cells < 0))
    function = match_fun(FUN)
    answers, filled, shape = _cell_answers(X, factors, lambda v: function(v, *arguments, **named))
    size = math.prod(shape)
    if simplify and (vector := _cell_array(answers, filled, size, default)) is not None:
        return _shaped(vector, factors, titles)
    return make_list(_cell_list(answers, filled, size), map(".".join, _cell_labels(factors)))


class _ByGroups:
    """What `by` returns prints each group's answer under its levels."""

    sections: list[tuple[list[str], Any]]

    def __repr__(self) -> str:
        return "\n".join(console_lines(self))


class _ByArray(_ByGroups, RArray):
    pass


class _ByDict(_ByGroups, dict[str, Any]):
    pass


@console_lines.register(_ByArray)
@console_lines.register(_ByDict)
def _by_lines(value: Any, **arguments: Any) -> list[str]:
    if not hasattr(value, "sections"):  # A view of one, such as a reshaped one.
        return console_lines(np.asarray(value), **arguments)
    lines = []
    for headings, answer in value.sections:
        lines += ["-" * int(0.75 * OPTIONS["width"]) + " ", *headings]
        lines += console_lines(answer, **arguments)
    return lines[1:]


@public("text")
def by(
    data: Any,
    INDICES: Any,
    FUN: Any,
    *arguments: Any,
    simplify: bool = True,
    data_name: str = "INDICES",
    **named: Any,
) -> Value:
    """`tapply` for the rows of a frame, printed group by group.

    ``data_name`` is the heading for a lone factor, where R shows the expression that gave it.
    """
    if not is_frame(data) and np.ndim(data) == 2:
        from rtwin.frames.building import as_data_frame

        data = as_data_frame(data)
    factors, titles = coded_list(INDICES)
    titles = titles or ([""] * len(factors) if is_listlike(INDICES) else [data_name])
    function = match_fun(FUN)
    answers, filled, shape = _cell_answers(
        data, factors, lambda v: function(v, *arguments, **named)
    )
    labels, size = _cell_labels(factors), math.prod(shape)
    vector = _cell_array(answers, filled, size, NA) if simplify else None
    groups: Any
    if vector is None:
        cells = _cell_list(answers, filled, size)
        groups = _ByDict(zip(map(".".join, labels), cells, strict=True))
    else:
        cells, array = list(vector), _shaped(vector, factors, titles)
        groups = array.view(_ByArray)
        groups.__dict__.update(array.__dict__)
    headings = [[f"{t}: {level}" for t, level in zip(titles, cell, strict=True)] for cell in labels]
    groups.sections = list(zip(headings, cells, strict=True))
    return groups


@public("bits")
def ave(x: VectorLike, *groups: Any, FUN: Any = mean) -> Value:
    """Each element replaced by the mean, or by ``FUN``, of its group."""
    vector, function = as_vector(x), match_fun(FUN)
    rows = [np.arange(len(vector))]
    if groups:
        factor = _split_factor(groups[0] if len(groups) == 1 else RList(groups), len(vector), True)
        rows = group_rows(factor.codes, len(factor.levels))
    answers = [as_vector(function(piece)) for piece in pieces(vector, rows)]
    kind = common_type([vector, *answers])
    is_whole = kind in ("logical", "integer")
    filled = np.array(coerce(vector, "double" if is_whole else kind))
    for members, answer in zip(rows, answers, strict=True):
        if len(members) % max(len(answer), 1) or not len(answer):
            raise RError(f"'FUN' gave {len(answer)} values for a group of {len(members)}")
        fitted = answer if len(answer) == 1 else recycled(answer, len(members))
        filled[members] = coerce(fitted, kind)
    return result(labelled(filled, [names_of(as_array(x))], storage=kind if is_whole else None))
