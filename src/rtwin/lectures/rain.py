"""Why is the grass wet? Zeus may have made it rain, or the gardener left the sprinkler on."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, named
from rtwin.core.conditions import RError
from rtwin.distributions.uniform import runif
from rtwin.networks.events import Event, Model
from rtwin.networks.queries import MAX_PATHS, exact_probability, simulated_probability
from rtwin.random.stream import STREAM


def _one_day(uniform: Callable[[], float]) -> dict[str, bool]:
    angry = uniform() < 0.3
    crying = uniform() < 0.2
    thunder = angry and uniform() < 0.4
    rain = (angry and uniform() < 0.8) or (crying and uniform() < 0.99)
    forgetful = uniform() < 0.4
    sprinkler = forgetful and uniform() < 0.7
    wet = (rain and uniform() < 0.8) or (sprinkler and uniform() < 0.9) or uniform() < 0.1
    return {
        "Zeus.angry": angry,
        "Zeus.crying": crying,
        "thunder": thunder,
        "forgetful": forgetful,
        "sprinkler": sprinkler,
        "wet.grass": wet,
    }


def _uniform_source() -> Callable[[], float]:
    """The stream itself, which is faster than `runif`, unless draws are being enumerated."""
    return STREAM.uniform if STREAM.interceptor is None else functools.partial(runif, 1)


def rain_sim(i: object = None) -> Array:
    """One simulated day, as a named logical vector. ``i`` lets `sapply` call it, and is unused."""
    with STREAM.lock:
        day = _one_day(_uniform_source())
    return named(np.array(list(day.values())), day)


def query(
    variable_name: Event,
    n_sims: int = 10000,
    *,
    model: Model = rain_sim,
    exact: bool = False,
    details: bool = False,
    max_paths: int = MAX_PATHS,
) -> Any:
    """The probability that a variable is true, or has a value, as in ``{"heads": 7}``.

    It is the share among ``n_sims`` runs of ``model``: any function that draws with rtwin and
    returns named values. ``details`` adds the standard error. With ``exact`` it is the true
    probability, from every path of the model's random choices, and the stream does not move.
    """
    return conditional_query(
        variable_name, (), n_sims, model=model, exact=exact, details=details, max_paths=max_paths
    )


def conditional_query(
    variable_name: Event,
    conditioners: Event,
    n_sims: int = 10000,
    *,
    model: Model = rain_sim,
    exact: bool = False,
    details: bool = False,
    max_paths: int = MAX_PATHS,
) -> Any:
    """As `query`, among the runs that meet all ``conditioners``: names, or a dict of values.

    If no run does, the estimate is NaN, and ``exact`` raises.
    """
    if exact:
        if details:
            raise RError("'details' describes simulated runs; an exact answer has none")
        return exact_probability(model, variable_name, conditioners, max_paths)
    if model is rain_sim:
        with STREAM.lock:
            day = functools.partial(_one_day, _uniform_source())
            estimate = simulated_probability(day, variable_name, conditioners, n_sims)
    else:
        estimate = simulated_probability(model, variable_name, conditioners, n_sims)
    return estimate if details else estimate.probability
