"""Confidence intervals for coefficients.

Those of a glm come from the profile of its deviance (Venables and Ripley 2002, Modern Applied
Statistics with S, section 8.4; ``?profile.glm``).
"""

import dataclasses
import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

import rtwin
from rtwin.base.positions import positions
from rtwin.core.arrays import Array, Doubles, labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.number_text import format_doubles
from rtwin.core.vectors import VectorLike
from rtwin.stats.generics import coef, confint, vcov
from rtwin.stats.models.generalized import GeneralizedModel
from rtwin.stats.models.linear import LinearModel
from rtwin.stats.models.prediction import checked_level
from rtwin.stats.models.scoring import score

_MAX_STEPS = 10
_STEPS_TO_LIMIT = 5


def _tails(level: float) -> Doubles:
    lower = (1 - checked_level(level)) / 2
    return np.array([lower, 1 - lower])


def _headers(tails: Doubles) -> list[str]:
    return [f"{text.strip()} %" for text in format_doubles((100 * tails).tolist(), 3, scipen=100)]


def _chosen(names: Any, parm: VectorLike) -> list[int]:
    if parm is None:
        return list(range(len(names)))
    chosen: list[int] = positions(parm, len(names), string_array(names))[0].tolist()
    if not all(0 <= j < len(names) for j in chosen):
        raise RError(f"'parm' must be among the coefficients: {', '.join(names)}")
    return chosen


def _symmetric(fit: Any, parm: VectorLike, level: float, quantile: Callable[..., Any]) -> Array:
    estimates, tails = coef(fit), _tails(level)
    errors = np.sqrt(np.asarray(vcov(fit)).diagonal())
    bounds = np.asarray(estimates)[:, np.newaxis] + errors[:, np.newaxis] * quantile(tails)
    rows = _chosen(estimates.names, parm)
    return labelled(bounds[rows], (estimates.names[rows], _headers(tails)))


@confint.register
def _linear_intervals(fit: LinearModel, parm: VectorLike = None, level: float = 0.95) -> Array:
    return _symmetric(fit, parm, level, lambda tails: rtwin.qt(tails, fit.df_residual))


@public("close")
def confint_default(object: Any, parm: VectorLike = None, level: float = 0.95) -> Array:
    """Wald intervals, from the normal distribution."""
    return _symmetric(object, parm, level, rtwin.qnorm)


def _profile(
    fit: GeneralizedModel, column: int, error: float, limit: float
) -> tuple[Doubles, Doubles]:
    """Values of one coefficient, and the signed root of the deviance that fixing it there costs."""
    others = [j for j in fit.decomposition.estimable if j != column]
    matrix, fixed = np.asfortranarray(fit.design.matrix[:, others]), fit.design.matrix[:, column]
    estimate, points = fit.estimates[column], [(fit.estimates[column], 0.0)]
    for sign in (-1, 1):
        eta = fit.scored.eta
        for step in range(1, _MAX_STEPS):
            value = estimate + sign * step * (limit / _STEPS_TO_LIMIT) * error
            offset = fixed * value if fit.offset is None else fit.offset + fixed * value
            scored = score(dataclasses.replace(fit.problem, offset=offset), matrix, eta=eta)
            eta, cost = scored.eta, (scored.deviance - fit.deviance) / fit.dispersion
            if not cost > -1e-3:
                raise RError(
                    "profiling has found a better solution, so original fit had not converged"
                )
            points.append((value, sign * math.sqrt(max(cost, 0))))
            if abs(points[-1][1]) >= limit:
                break
    values, roots = np.array(sorted(points)).T
    return values, roots


def _spline(x: Doubles, y: Doubles, at: Doubles) -> Doubles:
    """The cubic spline whose ends follow the cubics through the four outermost points.

    Forsythe, Malcolm and Moler (1977), Computer Methods for Mathematical Computations, ch. 4.
    """
    count, gaps = len(x), np.diff(x)
    slopes = np.diff(y) / gaps
    system, right = np.zeros((count, count)), np.zeros(count)
    for i in range(1, count - 1):
        system[i, i - 1 : i + 2] = gaps[i - 1], 2 * (gaps[i - 1] + gaps[i]), gaps[i]
    right[1:-1] = np.diff(slopes)
    system[0, :2] = system[-1, -2:] = -1, 1
    if count > 3:
        third = np.diff(np.diff(slopes) / (x[2:] - x[:-2])) / (x[3:] - x[:-3])
        right[0], right[-1] = third[0] * gaps[0], third[-1] * gaps[-1]
    sigma = np.linalg.solve(system, right)  # a sixth of the second derivatives
    k = (x.searchsorted(at, "right") - 1).clip(0, count - 2)
    after = (at - x[k]) / gaps[k]
    before = 1 - after
    bend = (after**3 - after) * sigma[k + 1] + (before**3 - before) * sigma[k]
    heights: Doubles = after * y[k + 1] + before * y[k] + gaps[k] ** 2 * bend
    return heights


def _crossings(values: Doubles, roots: Doubles, cutoffs: Doubles) -> Doubles:
    grid = np.linspace(values[0], values[-1], 3 * len(values))
    curve = _spline(values, roots, grid)
    order = curve.argsort()
    return np.interp(cutoffs, curve[order], grid[order], NA, NA)


@confint.register
def _profile_intervals(
    fit: GeneralizedModel, parm: VectorLike = None, level: float = 0.95
) -> Array:
    tails, names = _tails(level), fit.design.columns
    rows, coverage = _chosen(names, parm), 1 - (1 - level) / 4
    sys.stderr.write("Waiting for profiling to be done...\n")
    if fit.has_known_dispersion:
        limit = math.sqrt(rtwin.qchisq(coverage, 1))
    else:
        limit = math.sqrt(rtwin.qf(coverage, 1, fit.frame.size - len(names)))
    errors, cutoffs = np.sqrt(np.asarray(vcov(fit)).diagonal()), rtwin.qnorm(tails)
    bounds = np.full((len(rows), 2), NA)
    for i, column in enumerate(rows):
        if column in fit.decomposition.estimable:
            bounds[i] = _crossings(*_profile(fit, column, errors[column], limit), cutoffs)
    table = labelled(bounds, ([names[j] for j in rows], _headers(tails)))
    return table[0] if len(rows) == 1 else table
