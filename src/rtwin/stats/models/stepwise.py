"""``step``: choosing terms by AIC (Venables and Ripley 2002, section 6.8; ``?step``)."""

import dataclasses
import math
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.base.rounding import round as r_round
from rtwin.core.arrays import Doubles, string_array
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.number_text import format_double
from rtwin.core.results import console_lines
from rtwin.stats.formulas.deparse import deparse_lines
from rtwin.stats.generics import update
from rtwin.stats.models.comparison import table_of
from rtwin.stats.models.linear import Model, require_fit
from rtwin.stats.models.selection import (
    addable,
    additions,
    change_columns,
    deletions,
    droppable,
    extractAIC,
    restated,
    scope_terms,
    term_sets,
)

_LEAST_GAIN = 1e-7
_TermSets = dict[frozenset[str], str]


@dataclasses.dataclass
class _Search:
    """None for ``lower`` or ``upper`` rules that direction out."""

    lower: _TermSets | None
    upper: _TermSets | None
    scale: float
    test: str
    k: float
    trace: bool

    def say(self, lines: list[str]) -> None:
        if self.trace:
            sys.stdout.write("\n".join([*lines, ""]))

    def criterion(self, fit: Model, title: str) -> float:
        value = float(extractAIC(fit, self.scale, self.k)[1])
        if math.isnan(value) or value == -math.inf:
            state = "not defined" if math.isnan(value) else "-infinity"
            raise RError(f"AIC is {state} for this model, so 'step' cannot proceed")
        formula = deparse_lines(fit.frame.terms.formula)
        self.say([f"{title}  AIC={format_double(r_round(value, 2))}", *formula, ""])
        return value

    def best_change(self, fit: Model) -> str | None:
        """A term that is wholly aliased goes first, and else the change with the least AIC."""
        rows: list[str] = ["<none>"]
        columns: dict[str, Doubles] = {}
        if self.lower is not None and (labels := droppable(fit, self.lower)):
            rows += [f"- {label}" for label in labels]
            columns = change_columns(deletions(fit, labels), self.scale, self.test, self.k)
            if (aliased := np.flatnonzero(columns["Df"] == 0)).size:
                return rows[int(aliased[-1])]
        if self.upper is not None and (labels := addable(fit, self.upper)):
            rows += [f"+ {label}" for label in labels]
            added = change_columns(additions(fit, labels), self.scale, self.test, self.k)
            columns = {n: np.append(c, added[n][1:]) for n, c in columns.items()} or added
        if not columns:
            return None
        order = columns.get("Cp", columns.get("AIC")).argsort(kind="stable")  # type: ignore[union-attr]
        order = order[columns["Df"][order] != 0]
        if self.trace:
            table = table_of(
                {n: c[order] for n, c in columns.items()}, [rows[i] for i in order], ()
            )
            self.say(console_lines(table))
        return rows[int(order[0])] if order[0] else None


def _bounds(fit: Model, scope: Any) -> tuple[_TermSets, _TermSets]:
    own = term_sets(fit.frame.terms)
    if scope is None:
        return {}, own
    given = dict(scope) if isinstance(scope, Mapping) else {"upper": scope}
    if given.keys() - {"lower", "upper"}:
        raise RError('\'scope\' must be a formula, or a dict with "lower" and "upper"')
    bounds = {name: scope_terms(fit, getattr(f, "formula_text", f)) for name, f in given.items()}
    if extra := [label for term, label in bounds.get("lower", {}).items() if term not in own]:
        raise RError(f"lower scope has term ‘{extra[0]}’ not included in model")
    if extra := [label for term, label in own.items() if term not in bounds.get("upper", own)]:
        raise RError(f"upper scope has term ‘{extra[0]}’ not included in model")
    return bounds.get("lower", {}), bounds.get("upper", {})


def _path_table(path: list[tuple[str, Any, float]], criterion: str) -> Any:
    from rtwin.core.pandas_values import frame_of_values

    df, deviances = np.array([(fit.df_residual, fit.deviance) for _, fit, _ in path], float).T
    columns = {
        "Step": string_array(change for change, _, _ in path),
        "Df": np.append(NA, np.diff(df)),
        "Deviance": np.append(NA, np.abs(np.diff(deviances))),
        "Resid. Df": df,
        "Resid. Dev": deviances,
        criterion: np.array([value for _, _, value in path]),
    }
    return frame_of_values(columns, columns.values())


@public("close")
def step(
    object: Any,
    scope: Any = None,
    scale: float = 0,
    direction: str | None = None,
    trace: float = 1,
    steps: int = 1000,
    k: float = 2,
    test: str = "none",
    *,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """Drop or add one term at a time while that lowers the AIC, and return the last fit.

    ``scope`` is the largest formula, or a dict with "lower" and "upper". ``direction`` is "both",
    "backward" (the default without a scope) or "forward". ``k=log(n)`` gives the BIC. The
    result's ``anova`` lists the steps.
    """
    require_fit(object)
    usual = "backward" if scope is None else "both"
    direction = match_arg(direction or usual, ("both", "backward", "forward"), "direction")
    lower, upper = _bounds(object, scope)
    allowed = (
        None if direction == "forward" else lower,
        None if direction == "backward" else upper,
    )
    search = _Search(*allowed, scale, test, k, trace > 0)
    fit = restated(object, env)
    path = [("", fit, search.criterion(fit, "Start:"))]
    while len(path) <= steps and (change := search.best_change(fit)):
        fit = update(fit, f"~ . {change}")
        if fit.frame.size != object.frame.size:
            raise RError("number of rows in use has changed: remove missing values?")
        search.say([""])
        value = search.criterion(fit, "Step:")
        if value >= path[-1][2] + _LEAST_GAIN:
            break
        path.append((change, fit, value))
    fit.anova = _path_table(path, "Cp" if scale > 0 and "glm" not in fit.r_class else "AIC")
    return fit
