"""``y ~ g`` as tests, box plots and ``aggregate`` read it: a response split into groups."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.stats.formulas.factors import Factor, from_vector
from rtwin.stats.formulas.frame import ModelFrame, as_numbers, build_frame


@dataclasses.dataclass(eq=False)
class Groups:
    """``y ~ 1`` gives one sample, with no ``factor_names``."""

    response_name: str
    factor_names: tuple[str, ...]
    labels: list[str]
    samples: list[Doubles]
    frame: ModelFrame


def as_factor(variable: Any) -> Factor:
    """A frame's variable as R's ``as.factor`` sees it."""
    if isinstance(variable, Factor):
        return variable
    factor = from_vector(variable)
    return factor.with_levels(factor.used_levels()) if factor.source == "logical" else factor


def split_response(
    formula: str,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    *,
    env: Mapping[str, Any] | None = None,
    drop: bool = True,
    sep: str = ".",
) -> Groups:
    """The response for each combination of levels; the first factor varies fastest.

    ``drop`` leaves out the empty combinations.
    """
    frame = build_frame(
        formula, data, env=env, subset=subset, na_action=na_action, drop_unused_levels=drop
    )
    name, *factor_names = frame.terms.names
    response = as_numbers(frame.response, f"the response '{name}'")
    if len(response) != frame.size:
        raise RError(f"the response '{name}' must be a vector, not a matrix")
    codes, labels = np.zeros(frame.size, np.int64), [""]
    for position, factor in enumerate(map(as_factor, frame.values[1:])):
        codes = np.where((codes < 0) | (factor.codes < 0), -1, codes + len(labels) * factor.codes)
        labels = [a + sep + b if position else b for b in factor.levels for a in labels]
    if len(labels) <= 8:
        samples = [response[codes == code] for code in range(len(labels))]
    else:
        ends = np.bincount(codes + 1, minlength=len(labels) + 1).cumsum()
        samples = np.split(response[codes.argsort(kind="stable")], ends[:-1])[1:]
    kept = [i for i, sample in enumerate(samples) if len(sample) or not drop]
    return Groups(
        name, tuple(factor_names), [labels[i] for i in kept], [samples[i] for i in kept], frame
    )
