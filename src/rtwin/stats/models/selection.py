"""Dropping and adding single terms (Chambers and Hastie 1992, sections 4.2.4 and 6.2.3)."""

import copy
import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.number_text import format_double
from rtwin.core.vectors import as_vector
from rtwin.stats.formulas.deparse import deparse_lines
from rtwin.stats.formulas.syntax import Formula, is_formula, parse_formula
from rtwin.stats.formulas.terms import Terms, terms_of, updated_formula
from rtwin.stats.models.arithmetic import total
from rtwin.stats.models.comparison import chi_squared_tail, f_tail, table_of
from rtwin.stats.models.fitting import prepared
from rtwin.stats.models.generalized import GeneralizedModel
from rtwin.stats.models.linear import LinearModel, Model, Solution, require_fit
from rtwin.stats.models.scoring import score


@public("close")
def extractAIC(fit: Any, scale: float = 0, k: float = 2) -> Doubles:
    """The number of coefficients and the AIC that `step` uses; for an `lm`, without constants."""
    require_fit(fit)
    count = fit.frame.size - fit.df_residual
    if isinstance(fit, GeneralizedModel):
        return np.array([count, fit.aic + (k - 2) * count])
    return np.array([count, _misfits(np.array(fit.deviance), fit.frame.size, scale) + k * count])


@np.errstate(divide="ignore")
def _misfits(squares: Doubles, size: int, scale: float) -> Doubles:
    """Minus twice the normal log-likelihood, up to a constant."""
    return squares / scale - size if scale > 0 else size * np.log(squares / size)


def restated(fit: Model, env: Mapping[str, Any] | None) -> Model:
    """The same fit, whose call has ``.`` written out and can find these further variables."""
    duplicate = copy.copy(fit)
    duplicate.origin = fit.origin.changed(fit.frame.terms.formula, {"env": env} if env else {})
    return duplicate


def term_sets(terms: Terms) -> dict[frozenset[str], str]:
    """Each term's label, by its variables, so that ``a:b`` is found as ``b:a``."""
    sets = [frozenset(terms.variable_labels[v] for v in members) for members in terms.members]
    return dict(zip(sets, terms.labels, strict=True))


def scope_terms(fit: Model, scope: str | Formula) -> dict[frozenset[str], str]:
    """The terms of a formula in which ``.`` stands for the fit's."""
    return term_sets(terms_of(updated_formula(fit.frame.terms.formula, parse_formula(scope))))


def droppable(fit: Model, lower: dict[frozenset[str], str]) -> list[str]:
    """The terms that no other contains, and that ``lower`` does not hold."""
    own = term_sets(fit.frame.terms)
    return [
        label for term, label in own.items() if term not in lower and not any(map(term.__lt__, own))
    ]


def addable(fit: Model, upper: dict[frozenset[str], str]) -> list[str]:
    """The terms of ``upper`` that the fit lacks, but whose margins it has."""
    own = term_sets(fit.frame.terms)
    absent = {term: label for term, label in upper.items() if term not in own}
    return [label for term, label in absent.items() if not any(map(term.__gt__, absent))]


def _refitted(fit: Model, matrix: Doubles) -> tuple[int, float]:
    """The rank and deviance with other columns."""
    if isinstance(fit, GeneralizedModel):
        scored = score(fit.problem, matrix)
        return scored.decomposition.rank, scored.deviance
    target = fit.response if fit.offset is None else fit.response - fit.offset
    solution = Solution(matrix, target, fit.case_weights)
    rank = solution.decomposition.rank
    return rank, total(solution.effects[rank:] ** 2)


class Changes(NamedTuple):
    """The fit itself, and then each change to it. ``sign`` is -1 for dropping and 1 for adding."""

    fit: Any  # on the rows that all the changes have
    original: Any
    labels: Sequence[str]
    ranks: Doubles
    deviances: Doubles
    sign: int

    def gains(self, values: Doubles) -> Doubles:
        """How much less of it the larger model of each pair has."""
        return np.append(NA, self.sign * (values[0] - values[1:]))

    @property
    def df(self) -> Doubles:
        return self.gains(-self.ranks) + 0.0


def deletions(fit: Model, labels: Sequence[str]) -> Changes:
    """Refit without the columns of each term."""
    own = fit.frame.terms.labels
    if unknown := [label for label in labels if label not in own]:
        raise RError(f"scope is not a subset of term labels: the model has no '{unknown[0]}'")
    matrix, assign = fit.design.matrix, fit.assign
    fits = [_refitted(fit, matrix[:, assign != own.index(label) + 1]) for label in labels]
    ranks, deviances = np.array([(fit.rank, fit.deviance), *fits], np.float64).T
    return Changes(fit, fit, labels, ranks, deviances, -1)


def additions(fit: Model, labels: Sequence[str]) -> Changes:
    """Refit with the columns of each further term, on the rows that all of them have."""
    original, added = fit, parse_formula(f"~ . + {' + '.join(labels)}")
    widest = updated_formula(fit.frame.terms.formula, added)
    frame, design = prepared({**fit.origin.arguments, "formula": widest})
    numbers = {term: number for number, term in enumerate(term_sets(frame.terms), 1)}
    is_own = np.isin(design.assign, [0, *(numbers[term] for term in term_sets(fit.frame.terms))])
    if frame.size != fit.frame.size:
        warn(f"using the {frame.size}/{fit.frame.size} rows from a combined fit")
        own = dataclasses.replace(design, matrix=design.matrix[:, is_own])
        if isinstance(fit, GeneralizedModel):
            fit = GeneralizedModel(fit.origin, frame, own, fit.family, None, fit.control)
        else:
            fit = LinearModel(fit.origin, frame, own)
    fits = [(fit.rank, fit.deviance)]
    for label in labels:
        (term,) = term_sets(terms_of(parse_formula(f"~ {label}")))
        fits.append(
            _refitted(fit, design.matrix[:, is_own | np.equal(design.assign, numbers[term])])
        )
    ranks, deviances = np.array(fits, np.float64).T
    return Changes(fit, original, labels, ranks, deviances, 1)


def _f_columns(changes: Changes) -> dict[str, Doubles]:
    df, deviances = changes.df, changes.deviances
    larger_df = changes.original.df_residual - df * (changes.sign > 0)
    variances = (deviances if changes.sign > 0 else deviances[0]) / larger_df
    f = np.maximum(changes.gains(deviances), 0) / df / variances
    f[~(df > 0)] = NA
    return {"F value": f, "Pr(>F)": f_tail(f, df, larger_df)}


def _ratio_tails(statistics: Doubles, df: Doubles) -> Doubles:
    return chi_squared_tail(np.where(df > 0, statistics, NA), df)


def _linear_columns(changes: Changes, scale: float, test: str, k: float) -> dict[str, Doubles]:
    squares = changes.deviances
    misfits = _misfits(squares, changes.fit.frame.size, scale)
    columns = {"Df": changes.df, "Sum of Sq": changes.gains(squares), "RSS": squares}
    columns["Cp" if scale > 0 else "AIC"] = misfits + k * changes.ranks
    if test == "F":
        return columns | _f_columns(changes)
    if test != "none":
        columns["Pr(>Chi)"] = _ratio_tails(changes.gains(misfits), changes.df)
    return columns


def _generalized_columns(changes: Changes, scale: float, test: str, k: float) -> dict[str, Doubles]:
    fit, deviances, size = changes.original, changes.deviances, changes.fit.frame.size
    dispersion, family = scale or fit.dispersion, fit.family.family
    is_normal = family == "gaussian"
    misfits = _misfits(deviances, size, scale) if is_normal else deviances / dispersion
    columns = {"Df": changes.df, "Deviance": deviances}
    if not math.isnan(own := extractAIC(fit, k=k)[1]):
        criteria = misfits + k * changes.ranks
        columns["AIC"] = criteria + (own - criteria[0])
    if test == "F":
        if fit.has_known_dispersion:
            warn(f"F test assumes 'quasi{family}' family")
        return columns | _f_columns(changes)
    if test != "none":
        statistics = changes.gains(misfits)
        statistics[statistics < 0] = 0
        columns["LRT" if dispersion == 1 else "scaled dev."] = statistics
        columns["Pr(>Chi)"] = _ratio_tails(statistics, changes.df)
    return columns


@np.errstate(all="ignore")
def change_columns(changes: Changes, scale: float, test: str, k: float) -> dict[str, Doubles]:
    """The columns of the table of `drop1` or `add1`."""
    test = match_arg(test, ("none", "Chisq", "LRT", "F"), "test")
    is_generalized = isinstance(changes.fit, GeneralizedModel)
    return (_generalized_columns if is_generalized else _linear_columns)(changes, scale, test, k)


def _table(fit: Model, changes: Changes, scale: float, test: str, k: float) -> Any:
    title = f"Single term {'additions' if changes.sign > 0 else 'deletions'}"
    heading = [title, "", "Model:", *deparse_lines(fit.frame.terms.formula)]
    if scale > 0:
        heading += ["", f"scale:  {format_double(scale)} ", ""]
    return table_of(change_columns(changes, scale, test, k), ["<none>", *changes.labels], heading)


@public("close")
def drop1(
    object: Any,
    scope: Any = None,
    scale: float = 0,
    test: str = "none",
    k: float = 2,
    *,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """What dropping each term would cost. ``test`` may be "F" or "Chisq".

    ``scope``, a formula or labels, names the terms; by default, those that no other contains.
    ``env`` is as for `add1`, though the fit already holds every variable that this needs.
    """
    require_fit(object)
    if scope is None:
        labels = droppable(object, {})
    elif is_formula(scope):
        own = term_sets(object.frame.terms)
        labels = [own.get(term, label) for term, label in scope_terms(object, scope).items()]
    else:
        labels = as_vector(scope).tolist()
    return _table(object, deletions(object, labels), scale, test, k)


@public("close")
def add1(
    object: Any,
    scope: Any,
    scale: float = 0,
    test: str = "none",
    k: float = 2,
    *,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """What adding each term of ``scope``, such as ``"~ . + a + b"``, would gain; see `drop1`."""
    require_fit(object)
    labels = (
        addable(object, scope_terms(object, scope))
        if is_formula(scope)
        else as_vector(scope).tolist()
    )
    if not labels:
        raise RError("no terms in scope for adding to object")
    return _table(object, additions(restated(object, env), labels), scale, test, k)
