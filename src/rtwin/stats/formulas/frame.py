"""Model frames: a formula's variables, evaluated and cut down to the rows that a model uses."""

import dataclasses
import functools
from collections import ChainMap
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from rtwin.base.positions import positions
from rtwin.core.arrays import (
    Array,
    Doubles,
    Integers,
    RArray,
    Strings,
    dimnames_of,
    labelled,
    storage_of,
    string_array,
)
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.vectors import DOUBLE, as_array, as_doubles, is_factor, is_frame, typeof
from rtwin.stats.formulas.evaluation import Scope, replay_settings
from rtwin.stats.formulas.factors import Factor, from_categorical, from_vector
from rtwin.stats.formulas.syntax import Call, Formula, Node, fail, parse_expression, variable_names
from rtwin.stats.formulas.terms import Terms

# Factors and strings are held as a Factor; numbers, logicals and matrices as an array.
Variable: TypeAlias = Any
_NA_ACTIONS = ("na.omit", "na.exclude", "na.fail", "na.pass")


@functools.lru_cache(maxsize=2)
def _automatic_names(count: int) -> Strings:
    names = string_array(map(str, range(1, count + 1)))
    names.flags.writeable = False
    return names


@dataclasses.dataclass(eq=False)
class ModelFrame:
    """``values`` follow ``terms.variables``; ``extras`` are weights and the like, by name."""

    terms: Terms
    values: list[Variable]
    extras: dict[str, Variable]
    size: int
    labels: Any  # of all rows of the data: their number, a pandas index, or names
    settings: list[dict[str, Any] | None]
    env: Mapping[str, Any]
    rows: Integers | None = None  # the positions in the data of the rows kept, unless all are
    omitted: Integers | None = None  # the positions, after `subset`, of the rows dropped for NA
    omitted_rows: Integers | None = None  # the positions of the same rows in the data
    na_action: str = "na.omit"

    def names_at(self, rows: Integers | None) -> Strings:
        """R's names of these rows of the data."""
        labels = self.labels
        if not isinstance(labels, int | np.ndarray):
            from rtwin.core.pandas_values import index_labels

            labels = len(labels) if _counts_from_zero(labels) else index_labels(labels)
        names = _automatic_names(labels) if isinstance(labels, int) else labels
        return names if rows is None else names[rows]

    @functools.cached_property
    def row_names(self) -> Strings:
        """R's names of the rows kept."""
        return self.names_at(self.rows)

    @property
    def response(self) -> Variable:
        """The left-hand side."""
        if not self.terms.has_response:
            raise RError("the formula needs a response on the left of '~'")
        return self.values[0]

    @property
    def offset(self) -> Doubles | None:
        """The sum of the ``offset()`` terms and the ``offset`` argument, if there are any."""
        parts = [self.values[v] for v in self.terms.offsets]
        parts += [self.extras["offset"]] if "offset" in self.extras else []
        return np.sum([as_numbers(p, "an offset") for p in parts], axis=0) if parts else None

    def column(self, position: int) -> Any:
        """One variable as R's value: a vector, a matrix or a Categorical."""
        value = self.values[position]
        return value.to_value() if isinstance(value, Factor) else value

    def replay(
        self,
        newdata: Any,
        *,
        response: bool = False,
        extras: Mapping[str, Any] | None = None,
        na_action: Any = "na.pass",
    ) -> "ModelFrame":
        """The same variables of new data, with this frame's levels, polynomials and scaling."""
        scope = Scope(newdata, self.env)
        skipped = self.terms.has_response and not response
        values = [
            None if skipped and not i else _variable(_replayed(node, settings, scope), node)
            for i, (node, settings) in enumerate(
                zip(self.terms.variables, self.settings, strict=True)
            )
        ]
        frame = _assembled(self.terms, values, self.settings, scope, extras)
        if scope.is_frame and frame.size != len(newdata):
            rows = f"{len(newdata)} row{'s' * (len(newdata) != 1)}"
            warn(f"'newdata' had {rows} but variables found have {frame.size} rows")
        elif (
            not scope.is_frame
            and self.terms.labels
            and newdata.keys().isdisjoint(variable_names(self.terms.formula.rhs))
        ):
            warn("'newdata' has none of the model's variables, so those of the fit were used")
        _drop_incomplete(frame, na_action)
        frame.values = [
            new if new is None else _conformed(new, old, name)
            for new, old, name in zip(frame.values, self.values, self.terms.names, strict=True)
        ]
        return frame


def _counts_from_zero(index: Any) -> bool:
    return getattr(index, "start", None) == 0 and index.step == 1


def as_numbers(variable: Variable, role: str) -> Doubles:
    """A variable that must be a vector of numbers."""
    if isinstance(variable, Factor):
        raise RError(f"{role} must be numeric, not {kind_of(variable)}")
    return as_doubles(variable)


def kind_of(variable: Variable) -> str:
    """The kind of a variable, as in R's ``dataClasses``."""
    if isinstance(variable, Factor):
        return "ordered" if variable.ordered else variable.source
    if variable.ndim == 2:
        return f"nmatrix.{variable.shape[1]}"
    return "logical" if typeof(variable) == "logical" else "numeric"


def _replayed(node: Node, settings: dict[str, Any] | None, scope: Scope) -> Any:
    return (
        scope.call(node, settings) if settings and isinstance(node, Call) else scope.evaluate(node)
    )


def _conformed(new: Variable, old: Variable, name: str) -> Variable:
    if isinstance(old, Factor) and isinstance(new, Factor):
        if unknown := [level for level in new.used_levels() if level not in old.levels]:
            raise RError(
                f"factor {name} has new level{'s' * (len(unknown) > 1)} {', '.join(unknown)}"
            )
        return dataclasses.replace(old, codes=new.with_levels(old.levels).codes)
    if kind_of(new) != kind_of(old):
        raise RError(
            f"variable '{name}' was fitted with type \"{kind_of(old)}\" "
            f'but type "{kind_of(new)}" was supplied'
        )
    return new


def _variable(value: Any, node: Node) -> Variable:
    """A private copy of a value, so that later changes to the data do not reach a fit."""
    dtype = getattr(value, "dtype", None)
    if dtype is DOUBLE and type(value) is not RArray and value.ndim == 1:
        return value.copy() if type(value) is np.ndarray else value.values.copy()
    if is_factor(value):
        return from_categorical(value)
    if value is None or callable(value) or isinstance(value, dict) or is_frame(value):
        fail(f"invalid type ({type(value).__name__}) for a variable", node.span)
    values = as_array(value)
    if values.ndim > 2 or values.dtype.kind == "c" or (values.ndim == 2 and values.dtype == object):
        fail("a variable must be a vector, a factor or a matrix of real numbers", node.span)
    return from_vector(values) if values.dtype.kind == "O" else values.copy()


def _argument_value(argument: Any, scope: Scope) -> Any:
    """A vector as it is; R code in a string is evaluated, and a function is given the data."""
    if isinstance(argument, str):
        return scope.evaluate(parse_expression(argument))
    return argument(scope.data) if callable(argument) else argument


def _assembled(
    terms: Terms,
    values: list[Variable],
    settings: list[dict[str, Any] | None],
    scope: Scope,
    extras: Mapping[str, Any] | None,
) -> ModelFrame:
    given = {
        name: _variable(_argument_value(argument, scope), parse_expression(name))
        for name, argument in (extras or {}).items()
        if argument is not None
    }
    size = -1
    for name, value in (*zip(terms.names, values, strict=True), *given.items()):
        if value is not None:
            if size not in (-1, len(value)):
                raise RError(f"variable lengths differ: '{name}' has {len(value)}, not {size}")
            size = len(value)
    labels: Any
    if scope.is_frame and size in (-1, len(scope.data.index)):
        labels, size = scope.data.index, len(scope.data.index)
    else:
        if size < 0:
            size = max((len(as_array(scope.data[name])) for name in scope.columns()), default=0)
        names = dimnames_of(values[0])[0] if values and isinstance(values[0], RArray) else None
        labels = names if terms.has_response and names is not None else size
    env = scope.env if scope.is_frame else ChainMap(scope.data, dict(scope.env))
    return ModelFrame(terms, values, given, size, labels, settings, env)


def _rows_of(variable: Variable, rows: Integers) -> Variable:
    if not isinstance(variable, RArray):
        return None if variable is None else variable[rows]
    dimnames = (None, *dimnames_of(variable)[1:])
    return labelled(np.asarray(variable)[rows], dimnames, storage=storage_of(variable))


def _keep_rows(frame: ModelFrame, rows: Integers) -> None:
    frame.values = [_rows_of(value, rows) for value in frame.values]
    frame.extras = {name: _rows_of(value, rows) for name, value in frame.extras.items()}
    frame.rows = rows if frame.rows is None else frame.rows[rows]
    frame.size = len(rows)


def _incomplete_rows(frame: ModelFrame) -> Array | None:
    found: Array | None = None
    absent: Any
    for value in (*frame.values, *frame.extras.values()):
        if isinstance(value, Factor):
            absent = value.codes < 0
        elif value is None or value.dtype.kind in "bi":
            continue
        else:
            absent = np.isnan(np.asarray(value))
        if np.count_nonzero(absent):
            absent = absent.any(axis=1) if absent.ndim == 2 else absent
            found = absent if found is None else found | absent
    return found


def _drop_incomplete(frame: ModelFrame, na_action: Any, unknown: Array | None = None) -> None:
    """``unknown`` marks the rows that an NA in ``subset`` chose, which count as incomplete."""
    if na_action is not None:
        name = na_action if isinstance(na_action, str) else getattr(na_action, "__name__", "")
        frame.na_action = match_arg(name.replace("_", "."), _NA_ACTIONS, "na.action")
    absent = None if frame.na_action == "na.pass" else _incomplete_rows(frame)
    if unknown is not None:
        absent = unknown if absent is None else absent | unknown
    if absent is None:
        return
    if frame.na_action == "na.fail":
        raise RError("missing values in object")
    frame.omitted = np.flatnonzero(absent)
    frame.omitted_rows = frame.omitted if frame.rows is None else frame.rows[frame.omitted]
    _keep_rows(frame, np.flatnonzero(~absent))


def _drop_unused_levels(frame: ModelFrame) -> None:
    for position, value in enumerate(frame.values):
        if isinstance(value, Factor) and len(used := value.used_levels()) < len(value.levels):
            if value.contrasts is not None:
                name = frame.terms.names[position]
                warn(f"contrasts dropped from factor {name} due to missing levels")
            frame.values[position] = value.with_levels(used)


def build_frame(
    formula: str | Formula | Terms,
    data: Any = None,
    *,
    env: Mapping[str, Any] | None = None,
    subset: Any = None,
    extras: Mapping[str, Any] | None = None,
    na_action: Any = None,
    drop_unused_levels: bool = True,
) -> ModelFrame:
    """Evaluate a formula's variables in ``data``, then in ``env``, and choose the rows.

    ``subset`` and each of ``extras`` is a vector, R code in a string, or a function of the data.
    """
    scope = Scope(data, env)
    terms = formula if isinstance(formula, Terms) else scope.terms(formula)
    values = [_variable(scope.evaluate(node), node) for node in terms.variables]
    settings = list(map(replay_settings, terms.variables, values))
    frame = _assembled(terms, values, settings, scope, extras)
    unknown = None
    if subset is not None:
        index = _argument_value(subset, scope)
        is_by_name = not is_factor(index) and typeof(as_array(index)) == "character"
        rows = positions(index, frame.size, frame.names_at(None) if is_by_name else None)[0]
        unknown = (rows < 0) | (rows >= frame.size)
        _keep_rows(frame, np.where(unknown, 0, rows))
        unknown = unknown if unknown.any() else None
    _drop_incomplete(frame, na_action, unknown)
    if drop_unused_levels:
        _drop_unused_levels(frame)
    return frame
