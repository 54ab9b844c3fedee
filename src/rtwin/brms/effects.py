"""A fit's coefficients: overall, by group, and how they vary between groups."""

from typing import Any

import numpy as np

from rtwin.brms.estimates import PROBS, summarised
from rtwin.brms.fit import Brmsfit, as_fit
from rtwin.brms.model import GroupTerm
from rtwin.core.arrays import Array, Doubles, labelled
from rtwin.core.conditions import RError
from rtwin.core.levels import public


def _table(draws: Doubles, labels: list[Any], summary: bool, robust: bool, probs: Any) -> Array:
    return summarised(draws, labels, probs, robust) if summary else labelled(draws, (None, *labels))


def _fixed(fit: Brmsfit, pars: Any = None) -> dict[str, Doubles]:
    wanted = None if pars is None else np.array(pars, object, ndmin=1).tolist()
    names = [n for n in fit.draws.chosen("^b_", regex=True) if wanted is None or n[2:] in wanted]
    return dict(zip((name[2:] for name in names), fit.draws.of(names), strict=True))


def _by_group(fit: Brmsfit) -> dict[str, list[GroupTerm]]:
    groups: dict[str, list[GroupTerm]] = {}
    for term in fit.model.groups:
        groups.setdefault(term.group, []).append(term)
    if not groups:
        raise RError("The model does not contain group-level effects.")
    return groups


def term_effects(fit: Brmsfit, term: GroupTerm) -> Doubles:
    """A term's effects, as [coefficient, level, draw]."""
    return fit.draws.of(term.effect_names()).reshape(-1, len(term.levels), fit.draws.count)


def term_correlations(fit: Brmsfit, term: GroupTerm) -> Doubles:
    """A term's correlation matrices, as [draw, coefficient, coefficient]."""
    matrices = np.tile(np.eye(len(term.coefficients)), (fit.draws.count, 1, 1))
    for (a, b), draws in zip(term.pairs(), fit.draws.of(term.correlation_names()), strict=True):
        matrices[:, a, b] = matrices[:, b, a] = draws
    return matrices


def _varying(fit: Brmsfit, terms: list[GroupTerm]) -> dict[str, Doubles]:
    return {
        name: effects
        for term in terms
        for name, effects in zip(term.coefficients, term_effects(fit, term), strict=True)
    }


@public("close")
def fixef(
    object: Brmsfit,
    summary: bool = True,
    robust: bool = False,
    probs: Any = PROBS,
    pars: Any = None,
) -> Array | None:
    """The population-level coefficients: their summary, or with ``summary=False`` their draws."""
    fixed = _fixed(as_fit(object, "fixef"), pars)
    if not fixed:
        return None
    draws = np.array(list(fixed.values())).T
    if summary:
        return summarised(draws, [list(fixed)], probs, robust)
    return labelled(
        draws, (map(str, range(1, len(draws) + 1)), fixed), axis_names=("draw", "variable")
    )


@public("close")
def ranef(
    object: Brmsfit,
    summary: bool = True,
    robust: bool = False,
    probs: Any = PROBS,
    pars: Any = None,
    groups: Any = None,
) -> dict[str, Array]:
    """For each grouping, the groups' deviations, as [level, statistic, coefficient]."""
    tables = {}
    for group, terms in _by_group(as_fit(object, "ranef")).items():
        effects = _varying(object, terms)
        names = [name for name in effects if pars is None or name in np.array(pars, ndmin=1)]
        if names and (groups is None or group in np.array(groups, ndmin=1)):
            draws = np.array([effects[name] for name in names]).T
            tables[group] = _table(draws, [terms[0].levels, names], summary, robust, probs)
    return tables


def group_coefficients(
    object: Brmsfit, summary: bool = True, robust: bool = False, probs: Any = PROBS
) -> dict[str, Array]:
    """``coef``: each group's own coefficients, which are `fixef` plus `ranef`."""
    tables, fixed = {}, _fixed(object)
    for group, terms in _by_group(object).items():
        effects, levels = _varying(object, terms), terms[0].levels
        none = np.zeros((len(levels), object.draws.count))
        names = list(effects | fixed)
        draws = np.array([effects.get(name, none) + fixed.get(name, 0) for name in names]).T
        tables[group] = _table(draws, [levels, names], summary, robust, probs)
    return tables


def coefficient_covariance(object: Brmsfit, correlation: bool = False, pars: Any = None) -> Array:
    """``vcov``: the posterior covariance of the population-level coefficients."""
    fixed = _fixed(object, pars)
    draws = np.array(list(fixed.values()))
    matrix = np.corrcoef(draws) if correlation else np.cov(draws)
    return labelled(np.atleast_2d(matrix), (fixed, fixed))


@public("close")
def ngrps(object: Brmsfit) -> dict[str, np.int64] | None:
    """The number of levels of each grouping."""
    return {t.group: np.int64(len(t.levels)) for t in as_fit(object, "ngrps").model.groups} or None


@public("close")
def VarCorr(
    x: Brmsfit, *, summary: bool = True, robust: bool = False, probs: Any = PROBS
) -> dict[str, dict[str, Array]]:
    """For each grouping its ``sd`` and, if correlated, ``cor`` and ``cov``; then sigma."""
    has_sigma = "sigma" in as_fit(x, "VarCorr").model.scalar_dpars
    parts: dict[str, dict[str, Array]] = {}
    for group, terms in (_by_group(x) if x.model.groups or not has_sigma else {}).items():
        names = [name for term in terms for name in term.coefficients]
        sds = x.draws.of([name for term in terms for name in term.sd_names()]).T
        parts[group] = {"sd": _table(sds, [names], summary, robust, probs)}
        if any(term.has_correlations for term in terms):
            cor = np.zeros((len(sds), len(names), len(names)))
            for term in terms:
                first = names.index(term.coefficients[0])
                own = slice(first, first + len(term.coefficients))
                cor[:, own, own] = term_correlations(x, term)
            for part, draws in (
                ("cor", cor),
                ("cov", cor * sds[:, np.newaxis] * sds[..., np.newaxis]),
            ):
                parts[group][part] = _table(draws, [names, names], summary, robust, probs)
    if has_sigma:
        parts["residual__"] = {
            "sd": _table(x.draws.of(["sigma"]).T, [[""]], summary, robust, probs)
        }
    return parts
