"""``xtabs`` and ``aggregate``, which can take their variables from a formula."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.base.applying import match_fun
from rtwin.base.elements import is_listlike, parts
from rtwin.base.sums import sum as total
from rtwin.core.arrays import Array, dimnames_of, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.time_series import is_series
from rtwin.core.vectors import Value, as_array, as_vector, typeof
from rtwin.frames.coding import Coded, cell_codes, group_rows, without_unused
from rtwin.frames.tables import as_table_of, cell_counts, counted_levels, is_table
from rtwin.stats.formulas.factors import Factor
from rtwin.stats.formulas.frame import ModelFrame, build_frame
from rtwin.stats.formulas.syntax import is_formula, parse_formula, variable_names


def _as_data(data: Any) -> Any:
    if not isinstance(data, np.ndarray):
        return data
    from rtwin.frames.building import as_data_frame

    return as_data_frame(data) if is_table(data) or data.ndim == 2 else data


def _margin(frame: ModelFrame, position: int, use_na: str, drop: bool) -> Coded:
    variable = frame.values[position]
    if isinstance(variable, Factor) and use_na == "no" and variable.source != "logical":
        factor = Coded(variable.codes, string_array(variable.levels))
        drop = drop or variable.source == "character"
    else:
        factor = counted_levels(frame.column(position), None, use_na)
    return without_unused(factor) if drop else factor


def _cell_sums(weights: Array, factors: list[Coded], na_rm: bool) -> Array:
    cells, shape = cell_codes(factors)
    if typeof(weights) == "character":
        raise RError("the left side of the formula must be numeric")
    if weights.dtype.kind in "bi":
        return np.bincount(cells + 1, weights, math.prod(shape) + 1)[1:].astype(np.int64)
    groups = group_rows(cells, math.prod(shape))
    return as_vector([total(weights[rows], na_rm=na_rm) for rows in groups])


@public("bits")
def xtabs(
    formula: str = "~ .",
    data: Any = None,
    subset: Any = None,
    *,
    na_action: Any = "na.pass",
    na_rm: bool = False,
    addNA: bool = False,
    drop_unused_levels: bool = False,
    env: Mapping[str, Any] | None = None,
) -> Value:
    """A table from a formula: ``"~ a + b"`` counts rows, and ``"n ~ a + b"`` adds up ``n``.

    ``env`` holds variables that are not in ``data``.
    """
    if not is_formula(formula):
        raise RError("xtabs needs a formula, such as '~ a + b'")
    frame = build_frame(
        formula,
        _as_data(data),
        env=env,
        subset=subset,
        na_action=na_action,
        drop_unused_levels=False,
    )
    first, use_na = int(frame.terms.has_response), "ifany" if addNA else "no"
    titles = list(frame.terms.names[first:])
    if not titles:
        raise RError("the formula names no variable to tabulate")
    factors = [_margin(frame, first + i, use_na, drop_unused_levels) for i in range(len(titles))]
    if not first:
        return as_table_of(cell_counts(factors), factors, titles)
    weights = as_array(frame.column(0))
    if weights.ndim == 1:
        return as_table_of(_cell_sums(weights, factors, na_rm), factors, titles)
    sums = [_cell_sums(weights[:, j], factors, na_rm) for j in range(weights.shape[1])]
    columns = Coded(np.empty(0, np.int64), string_array(_response_names(weights)))
    return as_table_of(np.concatenate(sums), [*factors, columns], [*titles, ""])


def _response_names(matrix: Array) -> list[str]:
    labels = dimnames_of(matrix)[1]
    return [(labels is not None and labels[j]) or f"V{j + 1}" for j in range(matrix.shape[1])]


@public("bits")
def aggregate(
    x: Any = None,
    by: Any = None,
    FUN: Any = None,
    *arguments: Any,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    drop: bool = True,
    env: Mapping[str, Any] | None = None,
    **named: Any,
) -> Value:
    """A frame of statistics by group: ``aggregate("len ~ supp + dose", ToothGrowth, r.mean)``.

    Without a formula, ``x`` is a vector or frame and ``by`` a dict or list of grouping vectors.
    Longer answers fill several columns, such as ``len.1`` and ``len.2``.
    """
    from rtwin.frames.aggregating import aggregated
    from rtwin.frames.building import Piece, piece_of, stored_vector

    if is_series(x) and (by is None or np.isscalar(by)):
        from rtwin.stats.series.building import coarsened

        frequency = named.pop("nfrequency", by or 1)
        return coarsened(
            x, frequency, lambda part: match_fun(FUN or "sum")(part, *arguments, **named)
        )
    if FUN is None and data is not None:
        by, FUN = None, by
    function = match_fun(FUN)
    if is_formula(by):
        x, by = by, x
    if is_formula(x):
        source = _as_data(by if data is None else data)
        x = _with_dot_spelled_out(x, source)
        frame = build_frame(
            x, source, env=env, subset=subset, na_action=na_action, drop_unused_levels=False
        )
        if not frame.terms.has_response:
            raise RError("'formula' must have both left and right hand sides")
        x, *groups = map(frame.column, range(len(frame.values)))
        name, *titles = frame.terms.names
        values = piece_of(x)._replace(names=_response_names(x) if x.ndim == 2 else [name])
    elif not is_listlike(by) or subset is not None or na_action is not None:
        raise RError("'by' must be a list or dict; 'subset' and 'na_action' need a formula")
    else:
        groups, given = map(_listed, parts(by))
        titles = [(given and given[i]) or f"Group.{i + 1}" for i in range(len(groups))]
        values = piece_of(x)
        if values.names is None:
            values = values._replace(names=_response_names(x) if np.ndim(x) == 2 else ["x"])
    keys = Piece(titles, list(map(stored_vector, groups)), values.length)
    return aggregated(values, keys, lambda group: function(group, *arguments, **named), drop=drop)


def _with_dot_spelled_out(formula: str, data: Any) -> str:
    """On the left, a dot stands for all columns that the right does not use."""
    left, _, right = formula.partition("~")
    if left.strip() != "." or data is None:
        return formula
    used = set(variable_names(parse_formula(formula).rhs))
    quoted = [
        name.replace("\\", "\\\\").replace("`", "\\`")
        for name in map(str, data)
        if name not in used
    ]
    return f"cbind(`{'`, `'.join(quoted)}`) ~{right}"


def _listed(items: Any) -> list[Any]:
    return list(items or ())
