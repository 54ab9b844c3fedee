"""The sampler's settings, checked."""

import dataclasses
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.core.conditions import RError, match_arg


@dataclasses.dataclass(frozen=True)
class Settings:
    """All that decides a fit's draws, given its model."""

    chains: int
    iter: int
    warmup: int
    thin: int
    seed: int
    adapt_delta: float = 0.8
    max_treedepth: int = 10
    sample_prior: str = "no"

    @property
    def kept(self) -> int:
        """The number of draws from each chain."""
        return -((self.warmup - self.iter) // self.thin)


def whole_number(value: Any, argument: str, least: int, most: float = 2**31 - 1) -> int:
    """An argument that must be one whole number in a range."""
    if not (isinstance(value, numbers.Real) and least <= float(value) <= most and value % 1 == 0):
        raise RError(f"'{argument}' must be a whole number from {least} to {most}, not {value!r}")
    return int(float(value))


def checked_settings(
    chains: Any, iter: Any, warmup: Any, thin: Any, seed: Any, control: Any, sample_prior: Any
) -> Settings:
    """Settings from `brm`'s arguments."""
    iter = whole_number(iter, "iter", 1)
    if not isinstance(control or {}, Mapping):
        raise RError("'control' must be a dict, such as {'adapt_delta': 0.95}")
    control = {"adapt_delta": 0.8, "max_treedepth": 10} | dict(control or {})
    if len(control) > 2:
        raise RError(
            f"control '{list(control)[2]}' is not implemented; use adapt_delta or max_treedepth"
        )
    delta = control["adapt_delta"]
    if not (isinstance(delta, numbers.Real) and 0 < float(delta) < 1):
        raise RError(f"'adapt_delta' must lie between 0 and 1, not {delta!r}")
    if isinstance(sample_prior, bool | np.bool_):
        sample_prior = "yes" if sample_prior else "no"
    return Settings(
        whole_number(chains, "chains", 1, 1000),
        iter,
        whole_number(iter // 2 if warmup is None else warmup, "warmup", 0, iter - 1),
        whole_number(thin, "thin", 1),
        whole_number(seed, "seed", -(2**31), 2**32 - 1) % 2**32,
        float(delta),
        whole_number(control["max_treedepth"], "max_treedepth", 1, 30),
        match_arg(sample_prior, ("no", "yes", "only"), "sample_prior"),
    )
