"""``aov`` with an ``Error`` term (Chambers and Hastie 1992, sections 5.2.1 and 5.4)."""

import dataclasses
from typing import Any

import numpy as np

from rtwin.base.householder import Decomposition
from rtwin.core.arrays import Array, Doubles, labelled
from rtwin.core.conditions import RError, warn
from rtwin.core.number_text import format_double
from rtwin.core.results import RResult, console_lines
from rtwin.stats.formulas.design import Design, build_design
from rtwin.stats.formulas.factors import Factor
from rtwin.stats.formulas.frame import ModelFrame, build_frame
from rtwin.stats.formulas.syntax import Call, Constant, Formula, Node, is_call, joined
from rtwin.stats.formulas.terms import Terms, terms_of
from rtwin.stats.generics import coef
from rtwin.stats.models.arithmetic import total
from rtwin.stats.models.calls import ModelCall
from rtwin.stats.models.comparison import Source, term_sources
from rtwin.stats.models.linear import numeric_response, require_finite
from rtwin.stats.models.variance import VarianceSummary, terms_lines, variance_summary
from rtwin.stats.summary import summary

# A column whose squared length within a stratum is less than this is absent from it.
_ABSENT = 1e-5
_MEAN = "(Intercept)"


class Stratum:
    """The regression within the rows of ``Q'y`` and ``Q'X`` that one error term spans."""

    def __init__(self, matrix: Doubles, y: Doubles, design: Design, terms: Terms) -> None:
        kept = np.flatnonzero((matrix * matrix).sum(axis=0) > _ABSENT).tolist()
        self.decomposition = decomposition = Decomposition(matrix[:, kept])
        effects, rank = decomposition.effects(y), decomposition.rank
        self.coefficients: Array = labelled(
            decomposition.coefficients(effects), ([design.columns[j] for j in kept],)
        )[decomposition.estimable]
        assign = [design.assign[j] for j in kept]
        self.terms = term_sources(decomposition, effects, assign, terms.labels)
        self.residual = None
        if len(y) > rank:
            errors = decomposition.projection(effects, rank)
            self.residual = Source("Residuals", len(y) - rank, total(errors * errors))


class StratifiedModel(RResult):
    """The result of `aov` with an ``Error`` term."""

    r_class = ("aovlist", "listof")

    def __init__(self, origin: ModelCall, strata: dict[str, Stratum]) -> None:
        self.origin, self.strata = origin, strata

    def r_fields(self) -> dict[str, Any]:
        return {name: {"coefficients": s.coefficients} for name, s in self.strata.items()}

    def console_lines(self) -> list[str]:  # type: ignore[override]
        lines = ["", "Call:", *self.origin.lines()]
        strata = dict(self.strata)
        if mean := strata.pop(_MEAN, None):
            lines += ["", f"Grand Mean: {format_double(mean.coefficients[0])}"]
        for number, (name, stratum) in enumerate(strata.items(), 1):
            body = terms_lines(stratum.terms, stratum.residual, stratum.decomposition, None)
            lines += ["", f"Stratum {number}: {name}", "", *body]
        return lines


class StrataSummary(dict[str, VarianceSummary]):
    """The summary of each stratum, under names such as "Error: Within"."""

    def __repr__(self) -> str:
        return "\n".join(console_lines(self))


@console_lines.register
def _summary_lines(value: StrataSummary, **options: Any) -> list[str]:
    return [
        line for name, part in value.items() for line in ("", name, *console_lines(part, **options))
    ]


@summary.register
def _summarise(fit: StratifiedModel) -> StrataSummary:
    return StrataSummary(
        (f"Error: {name}", variance_summary(stratum.terms, stratum.residual, ()))
        for name, stratum in fit.strata.items()
        if name != _MEAN
    )


@coef.register
def _coef(fit: StratifiedModel) -> dict[str, Array]:
    return {name: s.coefficients.copy() for name, s in fit.strata.items() if len(s.coefficients)}


def _part(frame: ModelFrame, rhs: Node) -> ModelFrame:
    """The frame of another formula over the same variables and rows."""
    terms = terms_of(Formula(frame.terms.formula.lhs, rhs))
    values = [frame.values[frame.terms.names.index(name)] for name in terms.names]
    return dataclasses.replace(frame, terms=terms, values=values)


def error_terms(terms: Terms) -> list[Call]:
    """The calls of ``Error`` in a formula."""
    return [v for v in terms.variables if isinstance(v, Call) and is_call(v, "Error")]


def _frames(terms: Terms, arguments: dict[str, Any]) -> tuple[ModelFrame, ModelFrame]:
    """Of the treatments, and of the error model."""
    error, *others = error_terms(terms)
    if others or len(error.arguments) != 1:
        raise RError("only one Error term, with one argument, is allowed")
    if arguments["weights"] is not None or arguments["offset"] is not None or terms.offsets:
        raise RError("weights and offsets are not supported in a multistratum aov() fit")
    position, mean = terms.variables.index(error), Constant(float(terms.intercept))
    fixed = [
        terms.term_node(t) for t, members in enumerate(terms.members) if position not in members
    ]
    whole = build_frame(
        Formula(terms.formula.lhs, joined("+", [*fixed, error.arguments[0]])),
        arguments["data"],
        **{name: arguments[name] for name in ("env", "subset", "na_action")},
    )
    return _part(whole, joined("+", [mean, *fixed])), _part(
        whole, joined("+", [mean, *error.arguments])
    )


def stratified(origin: ModelCall, terms: Terms) -> StratifiedModel:
    """Rotate the data by the decomposition of the error model, and fit each stratum."""
    frame, errors = _frames(terms, origin.arguments)
    pairs = list(zip(errors.terms.names, errors.values, strict=True))[1:]
    helmert = {n: "contr.helmert" for n, v in pairs if isinstance(v, Factor) and not v.ordered}
    design = build_design(frame, origin.arguments["contrasts"])
    error_design = build_design(errors, helmert)
    for matrix in (design.matrix, error_design.matrix):
        require_finite(matrix, "the predictors")
    rotation = Decomposition(error_design.matrix)
    if rotation.rank < len(error_design.columns):
        warn("Error() model is singular")
    names = [_MEAN, *errors.terms.labels, "Within"]
    homes = np.full(frame.size, len(names) - 1)
    homes[: rotation.rank] = [error_design.assign[j] for j in rotation.estimable]
    y = rotation.effects(numeric_response(frame))
    matrix = np.array([rotation.effects(column) for column in design.matrix.T]).T
    strata = {
        names[home]: Stratum(matrix[homes == home], y[homes == home], design, frame.terms)
        for home in np.unique(homes).tolist()
    }
    return StratifiedModel(origin, strata)
