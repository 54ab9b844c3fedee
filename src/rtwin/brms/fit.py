"""The fitted model, and what can be read off it directly."""

import dataclasses
import re
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from rtwin.brms.diagnostics import convergence
from rtwin.brms.families import BrmsFamily
from rtwin.brms.formula import BrmsFormula
from rtwin.brms.model import Model
from rtwin.brms.priors import BrmsPrior
from rtwin.brms.sampler.nuts import STATISTICS
from rtwin.brms.settings import Settings
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.results import RResult


@dataclasses.dataclass(eq=False)
class Draws:
    """``values`` is [variable, chain, draw], and ``statistics`` [chain, draw, which]."""

    names: list[str]
    values: Doubles
    statistics: Doubles

    def __post_init__(self) -> None:
        self.places = {name: place for place, name in enumerate(self.names)}
        self._convergence: dict[tuple[str, ...], Doubles] = {}

    @property
    def count(self) -> int:
        """The number of draws in all chains."""
        return int(self.values.shape[1] * self.values.shape[2])

    def by_chain(self, names: Sequence[str]) -> Doubles:
        """A copy of these variables, as [variable, chain, draw]."""
        if unknown := [name for name in names if name not in self.places]:
            listed = ", ".join(map(repr, unknown))
            raise RError(f"The following variables are missing in the draws object: {listed}")
        return self.values[[self.places[name] for name in names]]

    def of(self, names: Sequence[str]) -> Doubles:
        """A copy of these variables, as [variable, draw]."""
        return self.by_chain(names).reshape(len(names), self.count)

    def chosen(self, variable: Any, regex: bool = False) -> list[str]:
        """All names, those given, or those that match a pattern. ``r_g`` means all ``r_g[...]``."""
        if variable is None:
            return list(self.names)
        found: list[str] = []
        for wanted in np.array(variable, object, ndmin=1):
            if regex:
                found += filter(re.compile(wanted).search, self.names)
            else:
                found += [name for name in self.names if name.startswith(wanted + "[")] or [wanted]
        return list(dict.fromkeys(found))

    def convergence(self, names: Sequence[str]) -> Doubles:
        """Rhat, bulk ESS and tail ESS, as [variable, which]."""
        if tuple(names) not in self._convergence:
            self._convergence[tuple(names)] = convergence(self.by_chain(names))
        return self._convergence[tuple(names)].copy()

    def statistic(self, name: str) -> Doubles:
        """One of the sampler's statistics, as [chain, draw]."""
        return self.statistics[..., STATISTICS.index(name)]


@dataclasses.dataclass(eq=False, repr=False)
class Brmsfit(RResult):
    """What `brm` returns. It prints as its summary; `as_draws_df` gives its draws."""

    model: Model
    prior: BrmsPrior
    settings: Settings
    draws: Draws
    data_name: str
    backend: str = "rstan"
    criteria: dict[str, Any] = dataclasses.field(default_factory=dict)

    r_class = ("brmsfit",)
    field_names = ("formula", "data", "prior", "family", "criteria")

    @property
    def formula(self) -> BrmsFormula:
        """The model's formulas."""
        return self.model.formula

    @property
    def family(self) -> BrmsFamily:
        """The family and its links."""
        return self.model.family

    @property
    def data(self) -> Any:
        """The rows and columns that the model used, as a DataFrame."""
        from rtwin.core.pandas_values import frame_of_values

        return frame_of_values(list(self.model.data), list(self.model.data.values()))

    def main_variables(self) -> list[str]:
        """Those that the summary shows: coefficients, sds, correlations, the family's own."""
        own = self.model.scalar_dpars
        return [n for n in self.draws.names if n.startswith(("b_", "sd_", "cor_")) or n in own]

    def console_lines(self, digits: int = 2, **arguments: Any) -> list[str]:
        from rtwin.brms.summary import summarise_fit

        return summarise_fit(self, **arguments).console_lines(digits)


def as_fit(value: Any, function: str) -> Brmsfit:
    """The argument, once it is known to be a fit."""
    if not isinstance(value, Brmsfit):
        raise RError(f"{function}() needs a fit made by brm(), not a {type(value).__name__}")
    return value


def name_in_caller(value: object, otherwise: str) -> str:
    """The user's variable that holds a value, since brms prints what the caller wrote."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("rtwin.", "functools")):
        frame = frame.f_back
    variables = [*frame.f_locals.items(), *frame.f_globals.items()]
    return next((n for n, held in variables if held is value and n[0] != "_"), otherwise)
