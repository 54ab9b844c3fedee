"""Design matrices, with R's coding of factors and R's column names."""

import dataclasses
import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles, dimnames_of
from rtwin.core.conditions import RError, warn
from rtwin.core.missing import NA
from rtwin.core.vectors import coerce, typeof
from rtwin.stats.formulas.contrasts import coding_of, contrast_matrix
from rtwin.stats.formulas.factors import Factor, from_vector
from rtwin.stats.formulas.frame import ModelFrame, Variable

_MAX_CELLS = 2**31


@dataclasses.dataclass(eq=False)
class Design:
    """``assign`` gives each column's term, counting from 1, with 0 for the intercept."""

    matrix: Doubles  # stored by column
    columns: list[str]
    assign: list[int]
    contrasts: dict[str, str | Array]  # for each factor; pass them on to code new data alike

    def shown_contrasts(self) -> dict[str, str | Array]:
        """A copy of ``contrasts`` for the user."""
        return {name: c if isinstance(c, str) else c.copy() for name, c in self.contrasts.items()}


@dataclasses.dataclass(slots=True)
class _Block:
    """The columns that one variable brings to one term."""

    names: list[str]
    variable: Variable
    coding: Array | None = None  # of a factor; None means an indicator for each level

    def rows(self) -> Doubles:
        """The columns, each as one row."""
        variable = self.variable
        if not isinstance(variable, Factor):
            numbers = coerce(variable, "double") if variable.dtype.kind == "M" else variable
            return np.asarray(numbers).T if variable.ndim == 2 else np.asarray(numbers)[np.newaxis]
        count = len(variable.levels)
        # The last column is for the code -1.
        table = np.full((len(self.names), count + 1), NA)
        table[:, :count] = np.eye(count) if self.coding is None else np.asarray(self.coding).T
        return table.take(variable.codes, axis=1)


def _suffixes(matrix: Array) -> list[str]:
    names = dimnames_of(matrix)[1]
    return [str(j + 1) for j in range(matrix.shape[1])] if names is None else names.tolist()


def _block(label: str, variable: Variable, coding: str | Array | None) -> _Block:
    if not isinstance(variable, Factor):
        is_wide = variable.ndim == 2 and variable.shape[1] != 1
        return _Block([label + s for s in _suffixes(variable)] if is_wide else [label], variable)
    if coding is None:
        return _Block([label + level for level in variable.levels], variable)
    matrix = contrast_matrix(variable.levels, coding)
    return _Block([label + suffix for suffix in _suffixes(matrix)], variable, matrix)


def _predictors(frame: ModelFrame) -> list[Variable]:
    return [
        from_vector(v)
        if isinstance(v, np.ndarray) and v.ndim == 1 and typeof(v) == "logical"
        else v
        for v in frame.values
    ]


def _codings(
    frame: ModelFrame, values: list[Variable], chosen: Mapping[str, Any] | None
) -> dict[str, str | Array]:
    if chosen is not None and not isinstance(chosen, Mapping):
        raise RError("'contrasts' must be a dict from the names of factors to their contrasts")
    codings = {}
    for name, value in list(zip(frame.terms.names, values, strict=True))[
        frame.terms.has_response :
    ]:
        if isinstance(value, Factor):
            if len(value.levels) < 2:
                raise RError(
                    "contrasts can be applied only to factors with 2 or more levels, "
                    f"and '{name}' has {len(value.levels)}"
                )
            codings[name] = coding_of(value, chosen.get(name) if chosen else None)
    for name in (chosen or {}).keys() - codings.keys():
        if name in frame.terms.names:
            raise RError(f"contrasts apply only to factors, and '{name}' is none")
        warn(f"variable '{name}' is absent, its contrast will be ignored")
    return codings


def _term_blocks(
    frame: ModelFrame, values: list[Variable], codings: dict[str, str | Array]
) -> list[list[_Block]]:
    terms = frame.terms
    # Without an intercept, the first factor keeps all its levels.
    lacks_mean = not terms.intercept
    blocks = []
    for members, flags in zip(terms.members, terms.uses_contrasts, strict=True):
        term = []
        if terms.has_response and members == (0,):
            warn("the response appeared on the right-hand side and was dropped")
            members, flags = (), ()
        for v, uses_contrasts in zip(members, flags, strict=True):
            coding = codings.get(terms.names[v]) if uses_contrasts else None
            if lacks_mean and isinstance(values[v], Factor):
                coding, lacks_mean = None, False
            term.append(_block(terms.variable_labels[v], values[v], coding))
        blocks.append(term)
    return blocks


def _interaction(left: Doubles, right: Doubles) -> Doubles:
    """Every product of a row of each; the left varies fastest."""
    with np.errstate(invalid="ignore"):
        products = np.multiply(right[:, np.newaxis], left, dtype=np.float64)
    return products.reshape(len(left) * len(right), left.shape[1])


def build_design(frame: ModelFrame, contrasts: Mapping[str, Any] | None = None) -> Design:
    """The design matrix of a frame. ``contrasts`` maps a factor's name to its coding."""
    values = _predictors(frame)
    codings = _codings(frame, values, contrasts)
    blocks = _term_blocks(frame, values, codings)
    start = int(frame.terms.intercept)
    columns, assign = ["(Intercept)"] * start, [0] * start
    for number, term in enumerate(blocks, 1):
        names = term[0].names if term else []
        for block in term[1:]:
            _check_size(frame.size, len(names) * len(block.names))
            names = [f"{left}:{right}" for right in block.names for left in names]
        columns += names
        assign += [number] * len(names)
    _check_size(frame.size, len(columns))
    rows = np.empty((len(columns), frame.size))
    rows[:start] = 1
    for term in filter(None, blocks):
        part = functools.reduce(_interaction, [block.rows() for block in term])
        rows[start : start + len(part)] = part
        start += len(part)
    return Design(rows.T, columns, assign, codings)


def _check_size(n_rows: int, n_columns: int) -> None:
    if max(n_rows, n_columns) * n_columns > _MAX_CELLS:
        raise RError(f"a design matrix of {n_rows} rows and {n_columns} columns is too large")
