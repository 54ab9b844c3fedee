"""Centres, spreads and quantiles of draws."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles, labelled
from rtwin.core.conditions import RError
from rtwin.core.missing import NA
from rtwin.core.number_text import double_as_string
from rtwin.core.vectors import as_doubles

PROBS = (0.025, 0.975)


def checked_probs(probs: Any) -> Doubles:
    """Probabilities for quantiles."""
    values = as_doubles(probs)
    if not ((values >= 0) & (values <= 1)).all():
        raise RError("'probs' outside [0,1]")
    return values


def interval_ends(prob: float) -> tuple[float, float]:
    """The probabilities at the ends of a central interval."""
    if not 0 <= prob <= 1:
        raise RError("'prob' must be a single numeric value in [0, 1].")
    return (1 - prob) / 2, 1 - (1 - prob) / 2


def quantiles(ordered: Doubles, probs: Doubles) -> Doubles:
    """R's default quantiles of rows that are sorted, as [row, probability]."""
    places = (ordered.shape[-1] - 1) * probs
    low, high = (
        ordered[..., np.floor(places).astype(int)],
        ordered[..., np.ceil(places).astype(int)],
    )
    share = places % 1
    with np.errstate(invalid="ignore"):
        return np.where(low == high, low, (1 - share) * low + share * high)


def estimates(draws: Doubles, probs: Any = PROBS, robust: bool = False) -> Doubles:
    """For draws along the last axis: a centre, a spread and quantiles, along the last axis."""
    probs, ordered = checked_probs(probs), np.sort(draws, axis=-1).astype(float, copy=False)
    table = np.full((*draws.shape[:-1], 2 + len(probs)), NA)
    table[..., 2:] = quantiles(ordered, probs)
    with np.errstate(invalid="ignore"):
        if robust:
            centre = quantiles(ordered, np.array([0.5]))
            distances = np.sort(np.abs(ordered - centre), axis=-1)
            table[..., 1:2] = 1.4826 * quantiles(distances, np.array([0.5]))
        else:
            centre = ordered.mean(axis=-1, keepdims=True)
            centre = np.where(ordered[..., :1] == ordered[..., -1:], ordered[..., :1], centre)
            if draws.shape[-1] > 1:
                gaps = ordered - centre
                table[..., 1] = np.sqrt(np.vecdot(gaps, gaps) / (draws.shape[-1] - 1))
    table[..., :1] = centre
    # Missing draws sort last, and are left out.
    for index in zip(*np.nonzero(np.isnan(ordered[..., -1])), strict=True):
        known = ordered[index][~np.isnan(ordered[index])]
        table[index] = NA
        table[index][0] = NA if robust else np.nan
        if len(known):
            table[index] = estimates(known[np.newaxis], probs, robust)[0]
    return table


def estimate_names(probs: Any) -> list[str]:
    """The names of the columns of `estimates`."""
    return ["Estimate", "Est.Error", *(f"Q{double_as_string(100 * p)}" for p in as_doubles(probs))]


def summarised(draws: Doubles, labels: Any, probs: Any = PROBS, robust: bool = False) -> Array:
    """brms's table for draws along the first axis; ``labels`` name the one or two others."""
    table = np.moveaxis(estimates(np.moveaxis(draws, 0, -1), probs, robust), -1, 1)
    return labelled(table, (labels[0], estimate_names(probs), *labels[1:]))
