"""All the measures of influence in one table (Belsley, Kuh and Welsch 1980)."""

import dataclasses
import math
from typing import Any

import numpy as np

from rtwin.base.elements import strings_of
from rtwin.base.shortening import abbreviate
from rtwin.core.arrays import Array, dimnames_of, labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.number_text import format_doubles
from rtwin.core.results import RResult, console_lines
from rtwin.distributions.fisher import pf
from rtwin.printing.coefficients import default_digits, rounded
from rtwin.stats.generics import residuals
from rtwin.stats.models.generalized import GeneralizedModel
from rtwin.stats.models.influence import (
    Influence,
    lm_influence,
    rstandard,
    rstudent,
)
from rtwin.stats.models.linear import Model
from rtwin.stats.summary import summary


@public("close")
def influence(model: Any) -> dict[str, Array]:
    """`lm_influence`; for a `glm`, with both its deviance and its Pearson residuals."""
    found = lm_influence(model)
    if isinstance(model, GeneralizedModel):
        found["dev.res"] = found.pop("wt.res")
        found["pear.res"] = residuals(model, "pearson")[dimnames_of(found["hat"])[0]]
    return found


@public("close")
@np.errstate(all="ignore")
def covratio(model: Any) -> Array:
    """The factor by which each observation's absence changes the determinant of `vcov`."""
    return Influence(model).covariance_ratios()


@public("close")
def stdres(object: Any) -> Array:
    """MASS's name for the `rstandard` residuals of an `lm`."""
    return rstandard(_linear(object))


@public("close")
def studres(object: Any) -> Array:
    """MASS's name for the `rstudent` residuals of an `lm`."""
    return rstudent(_linear(object))


def _linear(fit: Any) -> Any:
    if isinstance(fit, GeneralizedModel):
        raise RError("this is not implemented for a glm: use rstandard or rstudent")
    return fit


@dataclasses.dataclass(repr=False, eq=False)
class InfluenceTable(RResult):
    """The result of `influence_measures`: ``infmat``, and in ``is_inf`` which entries stand out."""

    r_class = ("infl",)
    field_names = ("infmat", "is.inf", "call")

    infmat: Array
    is_inf: Array
    model: Model

    @property
    def call(self) -> str:
        return self.model.call

    def heading(self, title: str) -> list[str]:
        return [title, f"\t {' '.join(self.model.origin.lines())} :"]

    def console_lines(self, digits: int | None = None) -> list[str]:  # type: ignore[override]
        marks = np.where(np.asarray(self.is_inf == 1).any(axis=1), "*", " ")
        columns = [format_doubles(c, digits or default_digits(4)) for c in self.infmat.T.tolist()]
        rows, names = dimnames_of(self.infmat)
        cells = labelled(np.array([*columns, marks], object).T, (rows, [*strings_of(names), "inf"]))
        table = console_lines(cells, quote=False, right=True)
        return [*self.heading("Influence measures of"), "", *table]


@dataclasses.dataclass(repr=False, eq=False)
class InfluentialRows(InfluenceTable):
    """The rows of an `InfluenceTable` in which some entry stands out."""

    r_class = ("summary.infl",)

    def console_lines(self, digits: int | None = None) -> list[str]:  # type: ignore[override]
        heading = self.heading("Potentially influential observations of")
        if not len(self.infmat):
            return [*heading, "NONE", "numeric(0)"]
        numbers = rounded(np.asarray(self.infmat).ravel(), digits or max(2, default_digits(4) - 1))
        marks = np.where(np.asarray(self.is_inf).ravel() == 1, "_*", "")
        cells = string_array(map(str.__add__, format_doubles(numbers), marks))
        table = labelled(cells.reshape(self.infmat.shape), dimnames_of(self.infmat))
        return [*heading, "", *console_lines(table, quote=False)]


@summary.register
def _summarise(table: InfluenceTable) -> InfluentialRows:
    rows = np.asarray(table.is_inf == 1).any(axis=1)
    return InfluentialRows(table.infmat[rows], table.is_inf[rows], table.model)


@public("close")
@np.errstate(all="ignore")
def influence_measures(model: Any) -> InfluenceTable:
    """`dfbetas`, `dffits`, `covratio`, `cooks_distance` and leverage, with unusual ones marked."""
    found = Influence(model)
    hat, changes = found.named(found.hat, 0.0), found.coefficient_changes(scaled=True)
    fits, ratios, distances = found.fit_changes(), found.covariance_ratios(), found.distances()
    count, rank = np.count_nonzero(np.asarray(hat) > 0), model.rank
    if count <= rank:
        raise RError("too few cases with h_ii > 0, n < k")
    measures = np.asarray(np.column_stack([changes, fits, ratios, distances, hat]))
    sizes = np.abs(measures)
    sizes[:, -3], sizes[:, -2] = abs(1 - measures[:, -3]), pf(measures[:, -2], rank, count - rank)
    share = rank / (count - rank)
    limits = [*[1] * rank, 3 * math.sqrt(share), 3 * share, 0.5, 3 * rank / count]
    terms = ["1_" if name == "(Intercept)" else name for name in model.estimable_names]
    names = [f"dfb.{name}" for name in abbreviate(terms)] + ["dffit", "cov.r", "cook.d", "hat"]
    labels = (dimnames_of(hat)[0], names)
    flags = labelled(np.where(np.isnan(sizes), NA, sizes > limits), labels, storage="logical")
    return InfluenceTable(labelled(measures, labels), flags, model)
