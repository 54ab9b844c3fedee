"""``model.tables``: the effects or means of each term (Chambers and Hastie 1992, ch. 5)."""

import dataclasses
import math
from typing import Any

import numpy as np

from rtwin.base.means import mean
from rtwin.core.arrays import Array, Doubles, dimnames_of, labelled, string_array
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.number_text import format_doubles
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import VectorLike, as_vector
from rtwin.printing.coefficients import zapped
from rtwin.printing.matrices import grid_lines
from rtwin.stats.formulas.factors import Factor
from rtwin.stats.models.variance import VarianceModel


@dataclasses.dataclass
class TermTable:
    """A value and a count for each combination of a term's levels."""

    values: Array
    counts: Array

    @property
    def replication(self) -> Any:
        """One number if all cells are alike."""
        counts = np.asarray(self.counts)
        return counts.max() if counts.min() == counts.max() else self.counts * 1.0


def factor_terms(fit: Any, wanted: VectorLike, function: str) -> list[int]:
    """The positions of the ``wanted`` terms, or of all, that have columns and only factors."""
    if not isinstance(fit, VarianceModel):
        raise RError(f"{function} needs a fit from aov without an Error term")
    if fit.case_weights is not None:
        raise RError(f"{function} is not implemented for a weighted fit")
    terms, values = fit.frame.terms, fit.frame.values
    estimated = {fit.design.assign[j] - 1 for j in fit.decomposition.estimable}
    present = [t for t in range(len(terms.labels)) if t in estimated]
    others = {
        v: None for t in present for v in terms.members[t] if not isinstance(values[v], Factor)
    }
    if others:
        warn(f"non-factors ignored: {', '.join(terms.names[v] for v in others)}")
    usable = {terms.labels[t]: t for t in present if others.keys().isdisjoint(terms.members[t])}
    if not usable:
        raise RError("no factors in the fitted model; wrap a numeric variable in factor()")
    chosen = list(usable) if wanted is None else as_vector(wanted).tolist()
    chosen = [list(usable)[int(c) - 1] if not isinstance(c, str) else c for c in chosen]
    if unknown := [label for label in chosen if label not in usable]:
        raise RError(f"'{unknown[0]}' is not among the factor terms: {', '.join(usable)}")
    return [usable[label] for label in chosen]


def _added(vectors: list[Doubles]) -> Doubles:
    """Summing column by column, then term by term, rounds ties in a table as R does."""
    return np.array(vectors).T @ np.ones(len(vectors))


def _projection(fit: VarianceModel, number: int) -> Doubles | None:
    """The part of the response that one term explains; 0 is the intercept."""
    decomposition = fit.decomposition
    steps = np.flatnonzero(fit.assign[decomposition.estimable] == number).tolist()
    parts = [decomposition.projection(fit.raw_effects, step, step + 1) for step in steps]
    return _added(parts) if parts else None


def term_table(fit: VarianceModel, term: int, *, means: bool) -> TermTable:
    """Cell averages of the term's projection, to which means add those of its margins."""
    terms = fit.frame.terms
    members = terms.members[term]
    included = [term + 1]
    if means:
        included = [0, *(t for t, other in enumerate(terms.members, 1) if {*other} <= {*members})]
    projection = _added([part for t in included if (part := _projection(fit, t)) is not None])
    factors = [fit.frame.values[v] for v in members]
    shape = [len(factor.levels) for factor in factors]
    cells = np.ravel_multi_index([factor.codes for factor in factors], shape)
    counts = np.bincount(cells, minlength=math.prod(shape))
    sums = np.zeros(len(counts), np.longdouble)
    np.add.at(sums, cells, projection.astype(np.longdouble))
    averages = np.where(counts, (sums / np.maximum(counts, 1)).astype(np.float64), NA)
    levels, names = [factor.levels for factor in factors], [terms.names[v] for v in members]
    return TermTable(
        *(labelled(a.reshape(shape), levels, axis_names=names) for a in (averages, counts))
    )


def _table_lines(table: TermTable, digits: int) -> list[str]:
    values, dimnames = np.asarray(table.values), list(dimnames_of(table.values))
    titles = table.values.axis_names  # type: ignore[attr-defined]
    if np.ndim(table.replication):
        paired = np.stack([values, np.asarray(table.counts)], axis=1)
        if values.ndim == 1:
            return console_lines(labelled(paired.T, (("", "rep"), dimnames[0])), digits=digits)
        values = paired.reshape(-1, *values.shape[1:])
        rows = [text for level in np.asarray(dimnames[0]) for text in (level, "rep")]
        dimnames[0] = string_array(rows)
    numbers = zapped(values.ravel(), digits)
    if values.ndim == 1:
        return console_lines(labelled(np.array(numbers), dimnames, axis_names=titles))
    texts = string_array(format_doubles(numbers, na="")).reshape(values.shape)
    return console_lines(labelled(texts, dimnames, axis_names=titles), quote=False)


class ModelTables(RResult):
    """The result of `model_tables`: ``tables`` by term, replications ``n``, and perhaps ``se``."""

    r_class = ("tables_aov", "list.of")

    def __init__(
        self, tables: dict[str, TermTable], grand: float | None, kind: str, variance: float | None
    ) -> None:
        self._tables, self._mean, self._kind = tables, grand, kind
        self.tables: dict[str, Any] = {} if grand is None else {"Grand mean": grand}
        self.tables |= {label: table.values for label, table in tables.items()}
        self.n: Any = {label: table.replication for label, table in tables.items()}
        self.se = None
        if not any(map(np.ndim, self.n.values())):
            if variance is not None:
                factor = 2 if kind == "means" else 1
                self.se = {label: math.sqrt(factor * variance / n) for label, n in self.n.items()}
            self.n = labelled(np.array(list(self.n.values())), (tables,))
        elif variance is not None:
            warn("Design is unbalanced - use se.contrast() for se's")

    def r_fields(self) -> dict[str, Any]:
        return {"tables": self.tables, "n": self.n} | ({"se": self.se} if self.se else {})

    def console_lines(self, digits: int = 4) -> list[str]:  # type: ignore[override]
        lines = [f"Tables of {self._kind}"]
        if self._mean is not None:
            lines += ["Grand mean", *console_lines(labelled(np.array([self._mean]), ([""],)))]
        for label, table in self._tables.items():
            lines += ["", f" {label} ", *_table_lines(table, digits)]
        if self.se:
            title = "for differences of means" if self._kind == "means" else "of effects"
            errors = format_doubles(list(self.se.values()), digits)
            columns = list(zip(errors, map(str, self.n.tolist()), strict=True))
            lines += [
                "",
                f"Standard errors {title}",
                *grid_lines(columns, [*self.se], ("", "replic.")),
            ]
        return lines


@public("close")
def model_tables(
    x: Any, type: str = "effects", se: bool = False, cterms: VectorLike = None
) -> ModelTables:
    """The "effects" or "means" of each factor term of an `aov`, or of the terms ``cterms``."""
    kind = match_arg(type, ("effects", "means"), "type")
    tables = {
        x.frame.terms.labels[term]: term_table(x, term, means=kind == "means")
        for term in factor_terms(x, cterms, "model_tables")
    }
    grand = mean(_projection(x, 0)) if kind == "means" and x.has_intercept else None
    return ModelTables(tables, grand, kind, x.dispersion if se else None)
