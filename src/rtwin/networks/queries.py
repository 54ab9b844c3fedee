"""The probability of an event in a simulator: estimated from runs, or exact."""

import dataclasses
import functools
import math
from collections.abc import Callable
from typing import Any

from rtwin.core.conditions import RError
from rtwin.core.number_text import format_double
from rtwin.core.vectors import as_count
from rtwin.networks.events import (
    IMPOSSIBLE,
    Clause,
    Event,
    Model,
    clauses_of,
    holds,
    named_values,
    unknown_variable,
    without_arguments,
)

MAX_PATHS = 100_000


@dataclasses.dataclass(frozen=True)
class Estimate:
    """A probability from ``n_sims`` runs, of which ``n_met`` met the condition."""

    probability: float
    standard_error: float
    n_met: int
    n_sims: int

    def __float__(self) -> float:
        return self.probability

    def __repr__(self) -> str:
        value, error = format_double(self.probability), format_double(self.standard_error, 2)
        return f"{value} (standard error {error}; {self.n_met} of {self.n_sims} runs counted)"


def _trial(model: Model, target: list[Clause], given: list[Clause]) -> Callable[[], bool | None]:
    """One run of the model: whether the target happened, or None if the condition did not."""
    simulate = without_arguments(model)
    unseen = [name for name, _ in target + given if name is not None]
    if not target:
        raise RError("the question names no variable")

    def trial() -> bool | None:
        values: Any = simulate()
        if type(values) is not dict:
            values = named_values(values)
        while unseen:
            if (name := unseen.pop()) not in values:
                raise unknown_variable(name, values)
        return holds(target, values) if not given or holds(given, values) else None

    return trial


def simulated_probability(model: Model, event: Event, given: Event, n_sims: int) -> Estimate:
    """The share of runs with the event, among those that meet the condition; NaN if none does."""
    trial, runs = _trial(model, clauses_of(event), clauses_of(given)), as_count(n_sims, "n_sims")
    tally = {True: 0, False: 0, None: 0}
    for _ in range(runs):
        tally[trial()] += 1
    met = runs - tally[None]
    share = tally[True] / met if met else math.nan
    return Estimate(share, math.sqrt(share * (1 - share) / (met or 1)), met, runs)


@functools.singledispatch
def exact_probability(model: Model, event: Event, given: Event, max_paths: int) -> float:
    """The true probability of the event given the condition."""
    from rtwin.networks.enumeration import all_paths

    trial = _trial(model, clauses_of(event), clauses_of(given))
    paths = all_paths(trial, as_count(max_paths, "max_paths"))
    met = math.fsum(path.probability for path in paths if path.outcome is not None)
    if met < 1e-290:
        raise RError(IMPOSSIBLE)
    return math.fsum(path.probability for path in paths if path.outcome) / met
