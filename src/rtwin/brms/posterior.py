"""A model's posterior as the sampler's tables."""

from typing import Any

import numpy as np

from rtwin.brms.links import LINKS
from rtwin.brms.model import Model
from rtwin.brms.parameters import Parameters
from rtwin.brms.rows import Rows, sampler_rows, stretch_starts
from rtwin.brms.sampler.conditional import SLOTS
from rtwin.brms.sampler.density import WORK_ROWS, Problem
from rtwin.core.arrays import Array


def link_names(model: Model) -> list[str]:
    """The link of each distributional parameter; one without a formula is sampled as it is."""
    links = model.family.links
    return [links[dpar] if dpar in model.predictors else "identity" for dpar in links]


class Posterior:
    """Makes a `Problem` for each chain. They share the data."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.rows = rows = sampler_rows(parameters)
        model = parameters.model
        terms, runs = _term_tables(parameters, rows)
        fixed = [
            (place, place, d)
            for d, places in enumerate(parameters.fixed.values())
            for place in (places if d == 0 or not rows.is_least_squares else ())
        ]
        priors = [(*vars(s.density).values(), *s.range) for s in parameters.scalars]
        self._shared: dict[str, Any] = {
            "family": model.family.observation.code,
            "links": np.array([LINKS[name].code for name in link_names(model)], np.int64),
            "sigma": parameters.fixed["sigma"][0] if rows.is_least_squares else -1,
            "observations": float(len(model.y)),
            "squares": rows.squares,
            "priors": np.array(priors, float).reshape(-1, 6),
            "fixed": np.array(fixed, np.int64).reshape(-1, 3),
            "terms": terms,
            "lkj": np.array([places.lkj for places in parameters.sampled_terms], float),
            "runs": runs,
            "columns": rows.columns,
            "response": rows.response,
            "offsets": rows.offsets[:1] if rows.is_least_squares else rows.offsets,
        }

    def problem(self) -> Problem:
        """The tables with fresh room to work in. No term is centred yet."""
        terms, shape = self.parameters.terms, self._shared["offsets"].shape
        size = max((places.size for places in terms), default=0)
        levels = max((len(places.term.levels) for places in terms), default=0)
        return Problem(
            **self._shared,
            eta=np.zeros(shape),
            score=np.zeros(shape),
            followers=np.zeros(self.rows.columns.shape),
            slots=np.zeros((len(terms), SLOTS, size, size, levels)),
            work=np.zeros((WORK_ROWS, self.parameters.n_values)),
        )


def _term_tables(parameters: Parameters, rows: Rows) -> tuple[Array, Array]:
    dpars = list(parameters.model.family.links)
    table, runs = [], np.zeros((0, 3), np.int64)
    column = sum(map(len, parameters.fixed.values()))
    for places, codes in zip(parameters.sampled_terms, rows.codes, strict=True):
        starts, first = stretch_starts(codes[np.newaxis]), len(runs)
        ends = starts + np.diff(starts, append=len(codes))
        runs = np.vstack([runs, np.column_stack([starts, ends, codes[starts]])])
        term = (dpars.index(places.term.dpar), places.size, len(places.term.levels))
        parts = (places.sds, places.correlations, places.effects, places.cholesky)
        table.append((*term, *parts, column, first, len(runs)))
        column += places.size
    # Unsigned positions spare the compiled loops a test for negative ones.
    return np.array(table, np.int64).reshape(-1, 10), runs.astype(np.uint64)
