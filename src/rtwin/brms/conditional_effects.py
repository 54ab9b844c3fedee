"""Predictions along one or two predictors, with the others held at typical values."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.brms.estimates import estimates, interval_ends
from rtwin.brms.fit import Brmsfit, as_fit
from rtwin.brms.model import Model, data_columns, grouping
from rtwin.brms.prediction import by_method
from rtwin.brms.predictor import Predictions
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.number_text import double_as_string
from rtwin.core.results import console_lines
from rtwin.core.vectors import as_array, as_doubles, is_factor, typeof
from rtwin.graphics.scatter import plot
from rtwin.stats.formulas.deparse import deparse
from rtwin.stats.formulas.factors import Factor
from rtwin.stats.formulas.syntax import is_call, variable_names

_AS_FACTOR = ("factor", "as.factor", "ordered", "as.ordered", "as.character")


class ConditionalEffects(dict[str, Any]):
    """For each effect a DataFrame with ``estimate__``, ``lower__`` and ``upper__``.

    `plot` draws them; so do `print` and a notebook, as in R.
    """

    fit: Brmsfit
    response: str

    def __repr__(self) -> str:
        return f"<conditional effects of {', '.join(self)}; draw them with plot()>"

    def _ipython_display_(self) -> None:
        _draw(self)


@plot.register
def _draw(effects: ConditionalEffects, **named: Any) -> None:
    from rtwin.brms.plots import plot_effects

    plot_effects(effects, **named)


@console_lines.register
def _draw_on_print(effects: ConditionalEffects, **named: Any) -> list[str]:
    _draw(effects, **named)
    return []


def _discrete(model: Model) -> set[str]:
    """The variables that have levels, numbers that the formula makes a factor among them."""
    found = {
        n for n, v in model.data.items() if is_factor(v) or typeof(v) in ("character", "logical")
    }
    for predictor in model.predictors.values():
        frame = predictor.columns.frame
        for node, value in zip(frame.terms.variables, frame.values, strict=True):
            if isinstance(value, Factor) and is_call(node, *_AS_FACTOR):
                found.update(variable_names(node))
    return found


def _default_effects(model: Model, discrete: set[str]) -> list[tuple[str, ...]]:
    effects: dict[frozenset[str], tuple[str, ...]] = {}
    for terms in (predictor.columns.frame.terms for predictor in model.predictors.values()):
        for position in range(len(terms.members)):
            names = [
                n
                for n in dict.fromkeys(variable_names(terms.term_node(position)))
                if n in model.data
            ]
            if len(names) in (1, 2):
                effects.setdefault(
                    frozenset(names), tuple(sorted(names, key=discrete.__contains__))
                )
    return list(effects.values())


def _levels(model: Model, name: str) -> Any:
    """One value for each level, in the type that the data have."""
    return model.data[name][np.unique(grouping((name,), model.data).codes, return_index=True)[1]]


def _typical(model: Model, discrete: set[str]) -> dict[str, Any]:
    typical = {
        name: _levels(model, name)[:1] if name in discrete else np.mean(values, keepdims=True)
        for name, values in model.data.items()
    }
    slopes = {
        name
        for columns in [p.columns for p in model.predictors.values()]
        + [t.columns for t in model.groups]
        for node in columns.frame.terms.variables
        for name in variable_names(node)
    }
    for name in {name for term in model.groups for name in term.formula.factors} - slopes:
        typical[name] = np.array([NA])
    for name in variable_names(model.trials_term) if model.trials_term else ():
        typical[name] = np.ones(1)
    return typical


def _values(model: Model, name: str, is_discrete: bool, chosen: Any, resolution: int | None) -> Any:
    if chosen is not None:
        return as_array(chosen(model.data[name]) if callable(chosen) else chosen)
    if is_discrete:
        return _levels(model, name)
    values = as_doubles(model.data[name])
    if resolution:
        return np.linspace(values.min(), values.max(), resolution)
    return values.mean() + values.std(ddof=1) * np.array([-1, 0, 1])


def _label(value: Any) -> str:
    if isinstance(value, float):
        return double_as_string(round(value, 2))
    return str(value).upper() if isinstance(value, bool) else str(value)


def _as_levels(values: Any, rows: Any) -> Any:
    import pandas as pd

    labels = list(map(_label, np.asarray(values).tolist()))
    return pd.Categorical(np.array(labels)[rows], list(dict.fromkeys(labels)))


@public("close", "conditional_effects")
def conditional_effects(
    x: Brmsfit,
    effects: Any = None,
    conditions: Any = None,
    int_conditions: Mapping[str, Any] | None = None,
    re_formula: Any = NA,
    prob: float = 0.95,
    robust: bool = True,
    method: str = "posterior_epred",
    *,
    resolution: int = 100,
    dpar: str | None = None,
    **named: Any,
) -> ConditionalEffects:
    """Predictions along each predictor and each pair that interacts; `plot` draws the result.

    Other predictors stay at their mean or first level, unless ``conditions`` has rows of values
    for them. ``int_conditions`` maps an effect's variables to the values to show.
    """
    from rtwin.core.pandas_values import frame_of_values

    model = as_fit(x, "conditional_effects").model
    discrete = _discrete(model)
    wanted = _wanted_effects(model, effects, discrete)
    given = data_columns(conditions, "conditions") if conditions is not None else {"Intercept": [1]}
    n_conditions, titles = len(given.pop("Intercept")), given.pop("cond__", None)
    if unknown := [name for name in (*given, *(int_conditions or ())) if name not in model.data]:
        raise RError(f"The model has no variable '{unknown[0]}' to set a condition on.")
    given = {
        name: getattr(v, "array", v) if is_factor(v) else as_array(v) for name, v in given.items()
    }
    result, typical = ConditionalEffects(), _typical(model, discrete)
    result.fit, result.response = x, dpar or deparse(model.response)
    named.setdefault("allow_new_levels", True)
    for names in wanted:
        axes = [
            _values(
                model,
                name,
                name in discrete,
                (int_conditions or {}).get(name),
                None if k else int(resolution),
            )
            for k, name in enumerate(names)
        ]
        condition, *places = np.array(
            list(itertools.product(range(n_conditions), *(range(len(a)) for a in axes)))
        ).T
        grid = {name: axis[rows] for name, axis, rows in zip(names, axes, places, strict=True)}
        for name, value in typical.items():
            grid.setdefault(name, given[name][condition] if name in given else value[0 * condition])
        rows = Predictions(x, grid, re_formula, **named)
        of_block = by_method(rows, method, dpar)
        table = estimates(rows.whole(of_block), interval_ends(prob), robust)
        grid["cond__"] = _as_levels(
            np.arange(1, n_conditions + 1) if titles is None else titles, condition
        )
        for k, name in enumerate(names):
            is_levels = k or name in discrete
            grid[f"effect{k + 1}__"] = _as_levels(axes[k], places[k]) if is_levels else grid[name]
        grid |= dict(zip(("estimate__", "se__", "lower__", "upper__"), table.T, strict=True))
        result[":".join(names)] = frame_of_values(grid, grid.values())
    return result


def _wanted_effects(model: Model, effects: Any, discrete: set[str]) -> list[tuple[str, ...]]:
    if effects is None:
        if not (found := _default_effects(model, discrete)):
            raise RError("No valid effects detected.")
        return found
    wanted = [tuple(effect.split(":")) for effect in np.array(effects, object, ndmin=1)]
    for names in wanted:
        if len(names) > 2 or not set(names) <= model.data.keys():
            raise RError(
                f"The effect '{':'.join(names)}' must be one or two of the model's variables: "
                + ", ".join(model.data)
            )
    return wanted
