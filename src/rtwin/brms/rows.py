"""The data as the sampler reads it: sorted by group, and in as few rows as lose nothing."""

import dataclasses

import numpy as np

from rtwin.brms.parameters import Parameters
from rtwin.brms.sampler.likelihood import BINOMIAL, GAUSSIAN, POISSON
from rtwin.core.arrays import Array, Doubles, Integers


@dataclasses.dataclass(eq=False)
class Rows:
    """Each array has the rows of the data along its last axis."""

    columns: Doubles  # those of the coefficients, then those of each sampled term
    offsets: Doubles
    response: Doubles  # outcome, trials, weight
    codes: Integers  # for each sampled term
    is_least_squares: bool = False
    squares: float = 0.0

    def take(self, rows: Array) -> "Rows":
        """These rows."""
        return dataclasses.replace(
            self,
            columns=self.columns.take(rows, axis=1),
            offsets=self.offsets.take(rows, axis=1),
            response=self.response.take(rows, axis=1),
            codes=self.codes.take(rows, axis=1),
        )


def stretch_starts(keys: Array) -> Integers:
    """Where each stretch of equal columns of ``keys`` starts."""
    is_new = np.ones(keys.shape[1], bool)
    is_new[1:] = (keys[:, 1:] != keys[:, :-1]).any(axis=0)
    return np.flatnonzero(is_new)


def sampler_rows(parameters: Parameters) -> Rows:
    """The rows for a model, with centred predictors; none if only the prior is sampled."""
    model, family = parameters.model, parameters.model.family
    rows = _all_rows(parameters)
    means = rows.columns.mean(axis=1)
    if parameters.prior_only:
        return rows.take(np.arange(0))
    if family.observation.code == GAUSSIAN and family.link == "identity" and model.scalar_dpars:
        rows = _reduced_by_qr(rows)
    else:
        rows = _merged(rows, family.observation.code in (BINOMIAL, POISSON))
    for dpar, predictor in model.predictors.items():
        if predictor.is_centred:
            intercept, *slopes = parameters.fixed[dpar]
            rows.columns[slopes] -= np.outer(means[slopes], rows.columns[intercept])
    return rows


def _all_rows(parameters: Parameters) -> Rows:
    model = parameters.model
    ones = np.ones(len(model.y))
    blocks, offsets = [], np.zeros((len(model.family.links), len(ones)))
    for d, dpar in enumerate(model.family.links):
        predictor = model.predictors.get(dpar)
        blocks.append(predictor.columns.matrix.T if predictor else ones)
        if predictor and predictor.columns.offset is not None:
            offsets[d] = predictor.columns.offset
    terms = [places.term for places in parameters.sampled_terms]
    y = np.log(model.y) if model.family.family == "lognormal" else model.y
    return Rows(
        np.vstack(blocks + [term.columns.matrix.T for term in terms]),
        offsets,
        np.vstack([y, ones if model.trials is None else model.trials, ones]),
        np.array([term.codes for term in terms], np.int64).reshape(len(terms), len(ones)),
    )


def _merged(rows: Rows, is_linear_in_response: bool) -> Rows:
    """Equal rows become one with a weight. Counts that share their predictors are averaged."""
    keys = [rows.columns, rows.offsets, rows.codes]
    table = np.vstack(keys if is_linear_in_response else [rows.response, *keys])
    varying = table[np.ptp(table, axis=1) > 0]
    order = np.lexsort(varying) if len(varying) else np.arange(table.shape[1])
    starts = stretch_starts(varying[:, order])
    merged = rows.take(order[starts])
    sums = np.add.reduceat(rows.response[:, order], starts, axis=1)
    merged.response[2] = sums[2]
    if is_linear_in_response:
        merged.response[:2] = sums[:2] / sums[2]
    return merged


def _reduced_by_qr(rows: Rows) -> Rows:
    """Rotate the rows that share all their groups, so that few of them hold any predictor.

    The others add only a constant to the sum of squares (Golub 1965, Numer. Math. 7:206).
    """
    if len(rows.codes):
        rows = rows.take(np.lexsort(rows.codes))
    distinct: dict[bytes, int] = {}
    copies = [distinct.setdefault(column.tobytes(), len(distinct)) for column in rows.columns]
    width, size = len(distinct), rows.columns.shape[1]
    table = np.empty((width + 1, size))
    table[copies], table[width] = rows.columns, rows.response[0] - rows.offsets[0]
    starts = stretch_starts(rows.codes)
    counts, is_kept, squares = np.diff(starts, append=size), np.ones(size, bool), 0.0
    for count in set(counts[counts > width].tolist()):
        cells = starts[counts == count, np.newaxis] + np.arange(count)
        triangles = np.asarray(np.linalg.qr(table.T[cells], mode="r"))
        table.T[cells[:, :width]] = triangles[:, :width]
        is_kept[cells[:, width:]] = False
        squares += float(np.square(triangles[:, width, width]).sum())
    rows.columns, rows.response[0], rows.offsets[0] = table[copies], table[width], 0
    rows.is_least_squares, rows.squares = True, squares
    return rows.take(np.flatnonzero(is_kept))
