"""Formulas, model frames and design matrices as values that users hold."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, dimnames_of, labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.results import console_lines
from rtwin.core.vectors import Value, VectorLike, as_vector, result
from rtwin.stats.formulas.deparse import deparse, deparse_lines
from rtwin.stats.formulas.design import Design, build_design
from rtwin.stats.formulas.frame import ModelFrame, build_frame
from rtwin.stats.formulas.syntax import Formula, parse_expression, parse_formula, variable_names
from rtwin.stats.formulas.terms import updated_formula


class Code(str):
    """A formula or a call: a string in R's spacing, which prints without quotes."""

    __slots__ = ()


@console_lines.register
def _code_lines(value: Code) -> list[str]:
    return deparse_lines(parse_expression(value))


@functools.lru_cache(maxsize=512)
def formula_text(parsed: Formula) -> Code:
    """A parsed formula as users get it."""
    return Code(deparse(parsed))


@public("text")
def formula(x: Any) -> Code:
    """The formula of a fit, or a string checked and respaced as a formula."""
    return formula_text(parse_formula(getattr(x, "formula_text", x)))


@public("text")
def as_formula(object: Any) -> Code:
    """A string checked and respaced as a formula."""
    return formula(object)


@public("text")
def reformulate(
    termlabels: VectorLike, response: str | None = None, intercept: bool = True
) -> Code:
    """The formula with these terms."""
    labels = as_vector(termlabels).tolist()
    if not labels or not all(isinstance(label, str) for label in labels):
        raise RError("'termlabels' must be a character vector of length at least one")
    return formula(f"{response or ''} ~ {' + '.join(labels)}{'' if intercept else ' - 1'}")


@public("text")
def all_vars(expr: str) -> Value:
    """The names of the variables in a formula."""
    return result(_variables_in(expr).copy())


@functools.lru_cache(maxsize=512)
def _variables_in(text: str) -> Array:
    return string_array(variable_names(parse_expression(text)))


def update_formula(old: str, new: str) -> Code:
    """``update`` of a formula."""
    return formula_text(updated_formula(parse_formula(old), parse_formula(new)))


def row_index(frame: ModelFrame) -> Any:
    """The pandas index of a frame's rows."""
    import pandas as pd

    index = frame.labels
    if not isinstance(index, pd.Index):
        index = pd.RangeIndex(index) if isinstance(index, int) else pd.Index(index)
    return index.view() if frame.rows is None else index[frame.rows]


def frame_as_data_frame(frame: ModelFrame) -> Any:
    """A matrix variable becomes several columns, named as R prints them."""
    from rtwin.core.pandas_values import frame_of_values

    columns = {}
    for position, name in enumerate(frame.terms.names):
        value = frame.column(position)
        if not isinstance(value, np.ndarray):
            columns[name] = value
        elif value.ndim == 1 or value.shape[1] == 1:
            columns[name] = as_vector(value)
        else:
            suffixes = dimnames_of(value)[1]
            for j, column in enumerate(np.asarray(value).T):
                columns[f"{name}.{j + 1 if suffixes is None else suffixes[j]}"] = column
    columns |= {f"({name})": value for name, value in frame.extras.items()}
    return frame_of_values(columns, columns.values(), row_index(frame))


@public("close")
def model_frame(
    formula: Any,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    drop_unused_levels: bool = False,
    *,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """The variables of a formula or a fit as a data frame, without the rows that have NA."""
    if data is None and hasattr(formula, "frame"):
        return frame_as_data_frame(formula.frame)
    frame = build_frame(
        getattr(formula, "formula_text", formula),
        data,
        env=env,
        subset=subset,
        na_action=na_action,
        drop_unused_levels=drop_unused_levels,
    )
    return frame_as_data_frame(frame)


def _design_value(frame: ModelFrame, design: Design, matrix: Array) -> Array:
    attributes: dict[str, Any] = {"assign": np.array(design.assign, np.int64)}
    if design.contrasts:
        attributes["contrasts"] = design.shown_contrasts()
    return labelled(matrix, (frame.row_names, design.columns), attributes=attributes)


@public("close")
def model_matrix(
    object: Any,
    data: Any = None,
    contrasts_arg: Mapping[str, Any] | None = None,
    *,
    env: Mapping[str, Any] | None = None,
) -> Array:
    """The design matrix of a formula or a fit, with R's coding of factors and column names."""
    if not hasattr(object, "design"):
        frame = build_frame(object, data, env=env, drop_unused_levels=False)
    elif data is None and contrasts_arg is None:
        return _design_value(object.frame, object.design, object.design.matrix.copy("F"))
    else:
        frame = object.frame
        if data is not None:
            frame = frame.replay(data, response=True, na_action="na.omit")
        contrasts_arg = {**object.design.contrasts, **(contrasts_arg or {})}
    design = build_design(frame, contrasts_arg)
    return _design_value(frame, design, design.matrix)
