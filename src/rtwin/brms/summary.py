"""brms's summary of a fit, and its text."""

import dataclasses
import functools
import math
from typing import Any

import numpy as np

from rtwin.brms.diagnostics import mcse_mean, mcse_quantile
from rtwin.brms.estimates import estimates, interval_ends
from rtwin.brms.fit import Brmsfit
from rtwin.brms.priors import BrmsPrior
from rtwin.core.arrays import Doubles, string_array
from rtwin.core.conditions import RError, warn
from rtwin.core.number_text import double_as_string, non_finite_text
from rtwin.core.options import OPTIONS
from rtwin.core.results import RResult
from rtwin.printing.matrices import grid_lines

_HEADINGS = (
    "Multilevel Hyperparameters:",
    "Regression Coefficients:",
    "Further Distributional Parameters:",
)
_OLD_HEADINGS = (
    "Group-Level Effects: ",
    "Population-Level Effects: ",
    "Family Specific Parameters: ",
)
_SAMPLERS = {"rstan": "sampling(NUTS)", "cmdstanr": "sample(hmc)"}

# For each row of a table, its label and its variable.
_Rows = dict[str, str]


def _has_old_layout() -> bool:
    version = str(OPTIONS["brms_version"])
    parts = version.split(".")
    if len(parts) < 2 or not all(part.isdigit() for part in parts):
        raise RError(f"the option brms_version must be text such as '2.20', not {version}")
    return tuple(map(int, parts)) < (2, 21)


@dataclasses.dataclass(eq=False, repr=False)
class BrmsSummary(RResult):
    """``fixed``, ``spec_pars`` and each of ``random`` are DataFrames of the printed tables."""

    fit: Brmsfit
    columns: list[str]
    table: dict[str, Doubles]  # a row for each variable
    shows_priors: bool

    r_class = ("brmssummary",)
    field_names = ("nobs", "ngrps", "total_ndraws", "fixed", "spec_pars", "random")

    def r_fields(self) -> dict[str, Any]:
        settings = {
            name: getattr(self.fit.settings, name) for name in ("chains", "iter", "warmup", "thin")
        }
        groups = string_array(self.ngrps) if self.ngrps else None
        return {"formula": self.fit.formula, "group": groups, **settings, **super().r_fields()}

    @property
    def nobs(self) -> int:
        return len(self.fit.model.y)

    @property
    def total_ndraws(self) -> int:
        return self.fit.draws.count

    @property
    def ngrps(self) -> dict[str, int] | None:
        return {term.group: len(term.levels) for term in self.fit.model.groups} or None

    @functools.cached_property
    def fixed(self) -> Any:
        return self._frame(self._fixed_rows())

    @functools.cached_property
    def spec_pars(self) -> Any:
        return self._frame(self._family_rows())

    @functools.cached_property
    def random(self) -> dict[str, Any] | None:
        return {group: self._frame(self._group_rows(group)) for group in self.ngrps or ()} or None

    def _fixed_rows(self) -> _Rows:
        return {name[2:]: name for name in self.table if name.startswith("b_")}

    def _family_rows(self) -> _Rows:
        return {dpar: dpar for dpar in self.fit.model.scalar_dpars}

    def _group_rows(self, group: str) -> _Rows:
        sds: _Rows = {}
        correlations: _Rows = {}
        for term in (term for term in self.fit.model.groups if term.group == group):
            names = term.coefficients
            sds |= dict(zip((f"sd({name})" for name in names), term.sd_names(), strict=True))
            labels = (f"cor({names[a]},{names[b]})" for a, b in term.pairs())
            correlations |= dict(zip(labels, term.correlation_names(), strict=True))
        return sds | correlations

    def _frame(self, rows: _Rows) -> Any:
        import pandas as pd

        cells = np.array([self.table[name] for name in rows.values()])
        return pd.DataFrame(cells.reshape(-1, len(self.columns)), list(rows), self.columns)

    def _table_lines(self, rows: _Rows, digits: int) -> list[str]:
        places = [0 if name.endswith("_ESS") else digits for name in self.columns]
        columns = np.array([self.table[name] for name in rows.values()]).T
        cells = [
            [f"{x:.{decimals}f}" if np.isfinite(x) else non_finite_text(x) for x in column]
            for decimals, column in zip(places, columns, strict=True)
        ]
        return [*grid_lines(cells, self.columns, list(rows)), ""]

    def _header(self, is_old: bool) -> list[str]:
        fit, settings = self.fit, self.fit.settings
        links = {
            dpar: link if dpar in fit.model.predictors else "identity"
            for dpar, link in fit.family.links.items()
            if is_old or dpar in fit.model.predictors
        }
        # The old layout rounds up once, where thinning does so in each chain.
        unrounded = settings.chains * (settings.iter - settings.warmup) / settings.thin
        total = math.ceil(unrounded) if is_old else self.total_ndraws
        main, *others = fit.formula.console_lines()
        return [
            f" Family: {fit.family.family} ",
            f"  Links: {'; '.join(f'{dpar} = {link}' for dpar, link in links.items())} ",
            f"Formula: {main}",
            *(" " * 9 + other for other in others),
            f"   Data: {fit.data_name} (Number of observations: {self.nobs}) ",
            f"  Draws: {settings.chains} chains, "
            f"each with iter = {double_as_string(settings.iter)}; "
            f"warmup = {double_as_string(settings.warmup)}; thin = {settings.thin};",
            f"         total post-warmup draws = {total}",
            "",
        ]

    def console_lines(self, digits: int = 2) -> list[str]:  # type: ignore[override]
        is_old, digits = _has_old_layout(), int(digits)
        of_groups, of_fixed, of_family = _OLD_HEADINGS if is_old else _HEADINGS
        lines = self._header(is_old)
        if self.shows_priors:
            stated = BrmsPrior(row for row in self.fit.prior.rows if row.prior)
            lines += ["Priors: " if is_old else "Priors:", *stated.console_lines(show_df=False), ""]
        lines += [of_groups] if self.ngrps else []
        for group, count in (self.ngrps or {}).items():
            lines.append(f"~{group} (Number of levels: {count}) ")
            lines += self._table_lines(self._group_rows(group), digits)
        for heading, rows in ((of_fixed, self._fixed_rows()), (of_family, self._family_rows())):
            lines += [heading, *self._table_lines(rows, digits)] if rows else []
        return [
            *lines,
            f"Draws were sampled using {_SAMPLERS[self.fit.backend]}. For each parameter, Bulk_ESS",
            "and Tail_ESS are effective sample size measures, and Rhat is the potential",
            "scale reduction factor on split chains (at convergence, Rhat = 1).",
        ]


def summarise_fit(
    object: Brmsfit,
    priors: bool = False,
    prob: float = 0.95,
    robust: bool = False,
    mc_se: bool = False,
) -> BrmsSummary:
    """Estimates, intervals and diagnostics; it warns if the chains cannot be trusted."""
    draws, names, percent = object.draws, object.main_variables(), double_as_string(100 * prob)
    columns = ["Estimate", "Est.Error", f"l-{percent}% CI", f"u-{percent}% CI"]
    diagnostics = draws.convergence(names)
    table = np.hstack([estimates(draws.of(names), interval_ends(prob), robust), diagnostics])
    if mc_se:
        by_chain = draws.by_chain(names)
        table = np.insert(
            table, 1, mcse_quantile(by_chain, 0.5) if robust else mcse_mean(by_chain), 1
        )
        columns.insert(1, "MCSE")
    if (diagnostics[:, 0] > 1.05).any():
        warn(
            "Parts of the model have not converged (some Rhats are > 1.05). Be careful when "
            "analysing the results! We recommend running more iterations and/or setting stronger "
            "priors."
        )
    if count := int(draws.statistic("divergent__").sum()):
        warn(
            f"There were {count} divergent transitions after warmup. Increasing adapt_delta above "
            f"{double_as_string(object.settings.adapt_delta)} may help. See "
            "http://mc-stan.org/misc/warnings.html#divergent-transitions-after-warmup"
        )
    columns += ["Rhat", "Bulk_ESS", "Tail_ESS"]
    return BrmsSummary(object, columns, dict(zip(names, table, strict=True)), priors)
