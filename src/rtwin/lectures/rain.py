"""Why is the grass wet? Zeus may have made it rain, or the gardener left the sprinkler on."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from rtwin.core.arrays import Array, labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.vectors import as_count
from rtwin.random.stream import STREAM

VARIABLES = ("Zeus.angry", "Zeus.crying", "thunder", "forgetful", "sprinkler", "wet.grass")


def _one_day(uniform: Callable[[], float]) -> tuple[bool, ...]:
    angry = uniform() < 0.3
    crying = uniform() < 0.2
    thunder = angry and uniform() < 0.4
    rain = (angry and uniform() < 0.8) or (crying and uniform() < 0.99)
    forgetful = uniform() < 0.4
    sprinkler = forgetful and uniform() < 0.7
    wet = (rain and uniform() < 0.8) or (sprinkler and uniform() < 0.9) or uniform() < 0.1
    return angry, crying, thunder, forgetful, sprinkler, wet


def rain_sim(i: object = None) -> Array:
    """One simulated day, as a named logical vector. ``i`` lets `sapply` call it, and is unused."""
    with STREAM.lock:
        return labelled(np.array(_one_day(STREAM.uniform)), (string_array(VARIABLES),))


def query(variable_name: str, n_sims: int = 10000) -> float:
    """The share of simulated days on which a variable is true."""
    return conditional_query(variable_name, (), n_sims)


def conditional_query(
    variable_name: str, conditioners: str | Sequence[str], n_sims: int = 10000
) -> float:
    """That share among the days on which all ``conditioners`` are true; NaN if there are none."""
    names = [variable_name, *([conditioners] if isinstance(conditioners, str) else conditioners)]
    for name in names:
        if name not in VARIABLES:
            raise RError(f"unknown variable {name!r}; the variables are {', '.join(VARIABLES)}")
    target, *given = map(VARIABLES.index, names)
    with STREAM.lock:
        days = [_one_day(STREAM.uniform) for _ in range(as_count(n_sims, "n_sims"))]
    met = [day[target] for day in days if all(day[position] for position in given)]
    return sum(met) / len(met) if met else math.nan
