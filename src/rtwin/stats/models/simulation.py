"""``simulate``: new responses drawn from a fit."""

from typing import Any

import numpy as np

import rtwin
from rtwin.core.conditions import RError, warn
from rtwin.core.vectors import as_count
from rtwin.stats.formulas.factors import Factor
from rtwin.stats.formulas.tables import row_index
from rtwin.stats.generics import simulate
from rtwin.stats.models.arithmetic import ratio
from rtwin.stats.models.generalized import GeneralizedModel
from rtwin.stats.models.linear import Model


def _successes(fit: GeneralizedModel, count: int) -> list[Any]:
    given, trials, size = fit.frame.response, fit.problem.weights, fit.frame.size
    if (trials % 1).any():
        raise RError("cannot simulate from non-integer prior.weights")
    if isinstance(given, Factor):
        draws = np.reshape(rtwin.rbinom(count * size, 1, fit.means), (count, size))
        return [Factor(codes, given.levels).to_value() for codes in draws]
    if fit.outcome.trials is None:
        return list(
            np.reshape(rtwin.rbinom(count * size, trials, fit.means), (count, size)) / trials
        )
    trials = fit.outcome.trials
    draws = np.reshape(rtwin.rbinom(count * size, trials, fit.means), (count, size))
    # A DataFrame has no matrix columns, so each cell holds its successes and failures.
    return [np.fromiter(np.column_stack([row, trials - row]), object) for row in draws]


def _responses(fit: Model, count: int) -> list[Any]:
    family = fit.family.family if isinstance(fit, GeneralizedModel) else "gaussian"
    weights, size = fit.case_weights, fit.frame.size
    if family == "gaussian":
        variance = ratio(fit.deviance, fit.df_residual)
        spread = np.sqrt(variance if weights is None else variance / weights)
        return list(fit.means + np.reshape(rtwin.rnorm(count * size, 0, spread), (count, size)))
    if family == "poisson":
        if weights is not None and (weights != 1).any():
            warn("ignoring prior weights")
        return list(np.reshape(rtwin.rpois(count * size, fit.means), (count, size)))
    if family == "binomial" and isinstance(fit, GeneralizedModel):
        return _successes(fit, count)
    raise RError(f"simulate is not implemented for the family '{family}'")


@simulate.register
def _simulate(fit: Model, nsim: int = 1, seed: int | None = None) -> Any:
    import pandas as pd

    count = as_count(nsim, "nsim")
    if seed is None:
        columns = _responses(fit, count)
    else:
        saved = rtwin.random_seed()
        try:
            rtwin.set_seed(seed)
            columns = _responses(fit, count)
        finally:
            rtwin.set_random_seed(saved)
    named = {f"sim_{number}": column for number, column in enumerate(columns, 1)}
    return pd.DataFrame(named, index=row_index(fit.frame))
