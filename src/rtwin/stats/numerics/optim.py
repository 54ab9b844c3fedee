"""General-purpose minimisation."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, labelled, names_of, string_array
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import Value, VectorLike, as_doubles, as_vector, recycled, result
from rtwin.stats.numerics.bounded import limited_memory
from rtwin.stats.numerics.brent import optimize
from rtwin.stats.numerics.callbacks import UserFunction, with_arguments
from rtwin.stats.numerics.nash import nelder_mead, variable_metric
from rtwin.stats.numerics.objective import Control, Objective, Outcome, Point

_METHODS = ("Nelder-Mead", "BFGS", "CG", "L-BFGS-B", "SANN", "Brent")
_SEARCHES = {"Nelder-Mead": nelder_mead, "BFGS": variable_metric, "L-BFGS-B": limited_memory}
_CONTROL_NAMES = {field.name for field in dataclasses.fields(Control)}
_COUNT_NAMES = string_array(("function", "gradient"))


def _control(given: Mapping[str, Any] | None, method: str) -> Control:
    entries = {name.replace(".", "_"): value for name, value in dict(given or {}).items()}
    if unknown := [name for name in entries if name not in _CONTROL_NAMES]:
        warn(f"unknown names in control: {', '.join(unknown)}")
    if entries.get("trace"):
        raise RError("'trace' in control is not implemented")
    if method == "L-BFGS-B" and ("reltol" in entries or "abstol" in entries):
        warn("method L-BFGS-B uses 'factr' (and 'pgtol') instead of 'reltol' and 'abstol'")
    if method == "Nelder-Mead":
        entries.setdefault("maxit", 500)
    return Control(**{name: value for name, value in entries.items() if name not in unknown})


def _bounds(bound: VectorLike, unbounded: float, size: int) -> Point:
    if type(bound) is float:
        return [unbounded if math.isnan(bound) else bound] * size
    return [b if b == b else unbounded for b in recycled(as_doubles(bound), size).tolist()]


def _problem(
    par: VectorLike,
    fn: UserFunction,
    gr: UserFunction | None,
    further: tuple[tuple[Any, ...], dict[str, Any]],
    control: Control,
) -> tuple[Objective, Point]:
    vector = as_vector(par)
    start = as_doubles(vector, "'par' must be numeric").tolist()
    gradient = None if gr is None else with_arguments(gr, *further)
    objective = Objective(
        with_arguments(fn, *further), gradient, len(start), names_of(vector), control
    )
    return objective, objective.scaled(start)


def _hessian(objective: Objective, point: Point) -> Array:
    names = names_of(objective.parameters(point))
    return labelled(objective.hessian(point), (names, names))


def _brent(objective: Objective, lower: Point, upper: Point, control: Control) -> Outcome:
    if len(lower) != 1:
        raise RError('method = "Brent" is only available for one-dimensional optimization')
    if not math.isfinite(upper[0] - lower[0]):
        raise RError("'lower' and 'upper' must be finite values")
    found = optimize(
        lambda x: objective.value(objective.scaled([x])), lower + upper, tol=control.reltol
    )
    return Outcome(objective.scaled([found["minimum"]]), found["objective"], 0, None, 0)


@public("close")
def optim(
    par: VectorLike,
    fn: UserFunction,
    gr: UserFunction | None = None,
    *args: Any,
    method: str = "Nelder-Mead",
    lower: VectorLike = -math.inf,
    upper: VectorLike = math.inf,
    control: Mapping[str, Any] | None = None,
    hessian: bool = False,
    **named: Any,
) -> dict[str, Any]:
    """Minimise ``fn`` from the start ``par``, by "Nelder-Mead", "BFGS", "L-BFGS-B" or "Brent".

    ``fn`` and its gradient ``gr`` get an array with the names of ``par``, then the further
    arguments. ``control={"fnscale": -1}`` maximises. The result has ``"par"``, ``"value"``,
    ``"counts"``, ``"convergence"`` (0 for success), ``"message"`` and, if asked, ``"hessian"``.
    """
    method = match_arg(method, _METHODS, "method")
    size = len(as_vector(par))
    low, high = _bounds(lower, -math.inf, size), _bounds(upper, math.inf, size)
    if method not in ("L-BFGS-B", "Brent") and any(map(math.isfinite, low + high)):
        warn("bounds can only be used with method L-BFGS-B (or Brent)")
        method = "L-BFGS-B"
    if method in ("CG", "SANN"):
        raise RError(f'method "{method}" is not implemented; use "BFGS" or "Nelder-Mead"')
    settings = _control(control, method)
    if size == 1 and method == "Nelder-Mead" and settings.warn_1d_NelderMead:
        warn(
            "one-dimensional optimization by Nelder-Mead is unreliable:\n"
            'use "Brent" or optimize() directly'
        )
    objective, start = _problem(par, fn, gr, (args, named), settings)
    if method == "Brent":
        outcome = _brent(objective, low, high, settings)
        best, counts, storage = np.asarray(objective.parameters(outcome.point)), [NA, NA], "logical"
    else:
        if not all(map(math.isfinite, start)):
            raise RError("non-finite value supplied by optim")
        if method == "L-BFGS-B":
            objective.lower, objective.upper = objective.scaled(low), objective.scaled(high)
        outcome = _SEARCHES[method](objective, start, settings)
        best, storage = objective.parameters(outcome.point), "integer"
        counts = [outcome.values_used, outcome.gradients_used or NA]
    found = {
        "par": result(best),
        "value": outcome.value * objective.fnscale,
        "counts": labelled(np.array(counts, float), (_COUNT_NAMES,), storage=storage),
        "convergence": np.int64(outcome.convergence),
        "message": outcome.message,
    }
    if hessian:
        found["hessian"] = _hessian(objective, objective.scaled(best.tolist()))
    return found


@public("close")
def optimHess(
    par: VectorLike,
    fn: UserFunction,
    gr: UserFunction | None = None,
    *args: Any,
    control: Mapping[str, Any] | None = None,
    **named: Any,
) -> Value:
    """The Hessian of ``fn`` at ``par`` by finite differences, as `optim` gives it."""
    return _hessian(*_problem(par, fn, gr, (args, named), _control(control, "BFGS")))
