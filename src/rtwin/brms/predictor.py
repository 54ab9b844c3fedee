"""A fit's linear predictors for some rows and some draws, a block of rows at a time."""

import dataclasses
import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import rtwin
from rtwin.brms.effects import term_correlations, term_effects
from rtwin.brms.fit import Brmsfit
from rtwin.brms.formula import split_terms
from rtwin.brms.links import LINKS
from rtwin.brms.model import GroupTerm, data_columns, grouping
from rtwin.core.arrays import Doubles, Integers
from rtwin.core.conditions import RError, match_arg
from rtwin.core.vectors import as_doubles
from rtwin.random.sampling import sample_int
from rtwin.stats.formulas.syntax import parse_formula

# Blocks of this many numbers stay in the processor's cache, and bound the memory needed.
_BLOCK = 2**17


@dataclasses.dataclass(eq=False)
class _Varying:
    """One coefficient that varies by group."""

    column: Doubles
    codes: Integers
    effects: Doubles  # [level, draw]


class Predictions:
    """Its arrays are [row, draw], which is the order in which R stores [draw, row]."""

    def __init__(
        self,
        fit: Brmsfit,
        newdata: Any = None,
        re_formula: Any = None,
        ndraws: Any = None,
        draw_ids: Any = None,
        allow_new_levels: bool = False,
        sample_new_levels: str = "uncertainty",
    ) -> None:
        self.fit, self.model, self.re_formula = fit, fit.model, re_formula
        self.data = None if newdata is None else data_columns(newdata, "newdata")
        self.size = len(self.model.y if self.data is None else self.data["Intercept"])
        self.ids = _draw_ids(fit.draws.count, ndraws, draw_ids)
        self.count = fit.draws.count if isinstance(self.ids, slice) else len(self.ids)
        ways = ("uncertainty", "gaussian", "old_levels")
        way = match_arg(sample_new_levels, ways, "sample_new_levels")
        self._new_levels = way if allow_new_levels else None
        self._linear: dict[str, Callable[[slice], Doubles]] = {}

    def blocks(self) -> Iterator[slice]:
        """The rows, some at a time."""
        step = max(_BLOCK // self.count, 1)
        return (slice(start, min(start + step, self.size)) for start in range(0, self.size, step))

    def whole(self, of_block: Callable[[slice], Doubles]) -> Doubles:
        """All rows of something that is computed by block."""
        out = np.empty(0)
        for rows in self.blocks():
            part = of_block(rows)
            out = out if rows.start else np.empty((self.size, *part.shape[1:]), part.dtype)
            if part.dtype.kind == "f":
                out = out.astype(float, copy=False)
            out[rows] = part
        return out

    def parameter(self, dpar: str, rows: slice, *, linear: bool = False) -> Doubles:
        """A distributional parameter, or its linear predictor. One without a formula has 1 row."""
        links = self.model.family.links
        if dpar not in links:
            raise RError(
                f"Invalid argument 'dpar'. Valid distributional parameters are: {', '.join(links)}"
            )
        if dpar not in self.model.predictors:
            return self.fit.draws.of([dpar])[:, self.ids]
        if dpar not in self._linear:
            self._linear[dpar] = self._prepared(dpar)
        eta = self._linear[dpar](rows)
        return eta if linear else LINKS[links[dpar]].inverse(eta)

    def arguments(self, rows: slice) -> list[Doubles]:
        """What the functions of an `Observation` take."""
        found = [self.parameter(dpar, rows) for dpar in self.model.family.links]
        return found if self.trials is None else [*found, self.trials[rows, np.newaxis]]

    @functools.cached_property
    def trials(self) -> Doubles | None:
        """Of each row, in a binomial model."""
        return self.model.trials_of(self.data)

    @functools.cached_property
    def y(self) -> Doubles:
        """The response, as a column."""
        return self.model.response_of(self.data)[:, np.newaxis]

    def expected(self, rows: slice) -> Doubles:
        """The response's mean."""
        return self.model.family.observation.mean(*self.arguments(rows))  # type: ignore[no-any-return]

    def simulated(self, rows: slice) -> Doubles:
        """New responses from R's stream, one row after another as brms draws them."""
        arguments = np.broadcast_arrays(*self.arguments(rows))
        drawn = self.model.family.observation.draw(arguments[0].size, *map(np.ravel, arguments))
        return np.reshape(drawn, arguments[0].shape)

    def log_likelihood(self, rows: slice) -> Doubles:
        """The log density of each response."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.model.family.observation.log_density(self.y[rows], *self.arguments(rows))  # type: ignore[no-any-return]

    def _prepared(self, dpar: str) -> Callable[[slice], Doubles]:
        predictor = self.model.predictors[dpar]
        matrix, offset = predictor.columns.of(self.data)
        coefficients = self.fit.draws.of(predictor.variables())[:, self.ids]
        varying = [part for term in predictor.groups for part in self._varying(term)]

        def linear(rows: slice) -> Doubles:
            eta: Doubles = matrix[rows] @ coefficients
            for part in varying:
                eta += part.effects[part.codes[rows]] * part.column[rows, np.newaxis]
            return eta if offset is None else eta + offset[rows, np.newaxis]

        return linear

    def _varying(self, term: GroupTerm) -> list[_Varying]:
        wanted = self._wanted(term)
        if not wanted:
            return []
        effects, codes = term_effects(self.fit, term)[..., self.ids], term.codes
        if self.data is not None:
            codes, effects = self._new_codes(term, self.data, effects)
        matrix = term.columns.of(self.data)[0]
        return [_Varying(matrix[:, k], codes, effects[k]) for k in wanted]

    def _wanted(self, term: GroupTerm) -> list[int]:
        """The positions of the coefficients that ``re_formula`` keeps."""
        if self.re_formula is None:
            return list(range(len(term.columns.names)))
        if self.re_formula != self.re_formula:
            return []
        labels = set()
        for chosen in split_terms(parse_formula(self.re_formula).rhs)[1]:
            if chosen.group == term.group:
                labels |= {*chosen.terms.labels, *["Intercept"] * chosen.terms.intercept}
        return [k for k, label in enumerate(term.columns.labels) if label in labels]

    def _new_codes(
        self, term: GroupTerm, data: dict[str, Any], effects: Doubles
    ) -> tuple[Integers, Doubles]:
        if self._new_levels:
            data = dict.fromkeys(term.formula.factors, np.full(self.size, "NA", object)) | data
        groups = grouping(term.formula.factors, data)
        known = set(term.levels)
        new = [level for level in groups.levels if level not in known]
        codes = groups.with_levels((*term.levels, *new)).codes
        if (codes < 0).any():
            codes, new = np.where(codes < 0, len(known) + len(new), codes), [*new, "NA"]
        if new and not self._new_levels:
            raise RError(
                f"Levels {', '.join(map(repr, new))} of grouping factor '{term.group}' cannot be "
                "found in the fitted model. Consider setting argument 'allow_new_levels' to True."
            )
        drawn = [self._new_level(term, effects)[:, np.newaxis] for _ in new]
        return codes, np.concatenate([effects, *drawn], axis=1)

    def _new_level(self, term: GroupTerm, effects: Doubles) -> Doubles:
        size, levels, count = effects.shape
        if self._new_levels == "gaussian":
            factors = np.linalg.cholesky(term_correlations(self.fit, term)[self.ids])
            noise = np.reshape(rtwin.rnorm(count * size), (count, size, 1))
            return self.fit.draws.of(term.sd_names())[:, self.ids] * (factors @ noise)[..., 0].T  # type: ignore[no-any-return]
        chosen = sample_int(levels, count if self._new_levels == "uncertainty" else 1, True)
        return effects[:, np.asarray(chosen) - 1, np.arange(count)]


def _draw_ids(count: int, ndraws: Any, draw_ids: Any) -> Integers | slice:
    if draw_ids is not None:
        ids = as_doubles(draw_ids)
        if not len(ids) or not ((ids >= 1) & (ids <= count)).all():
            raise RError(f"'draw_ids' must lie between 1 and the number of draws ({count}).")
        return np.sort(ids).astype(np.int64) - 1
    if ndraws is None:
        return slice(None)
    if not 1 <= ndraws <= count:
        raise RError(
            f"Argument 'ndraws' should be between 1 and the maximum number of draws ({count})."
        )
    return np.sort(np.array(sample_int(count, ndraws), np.int64, ndmin=1)) - 1
