"""Leave-one-out cross-validation and WAIC (Vehtari, Gelman and Gabry 2017, Stat. Comput. 27)."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from rtwin.brms.diagnostics import ess_mean
from rtwin.brms.fit import Brmsfit, as_fit, name_in_caller
from rtwin.brms.pareto import smooth
from rtwin.brms.prediction import bayes_R2
from rtwin.brms.predictor import Predictions
from rtwin.core.arrays import Array, Doubles, labelled
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.number_text import format_double
from rtwin.core.results import RResult, console_lines
from rtwin.printing.matrices import grid_lines
from rtwin.printing.posterior import tenths

_WORST_SHAPE = 0.7
_ESTIMATES = {"loo": ("elpd_loo", "p_loo", "looic"), "waic": ("elpd_waic", "p_waic", "waic")}


@dataclasses.dataclass(eq=False, repr=False)
class Criterion(RResult):
    """What `waic` returns: ``estimates`` with their standard errors, and ``pointwise`` values."""

    pointwise: Any  # a matrix whose columns are found by name
    n_draws: int
    y: Doubles
    model_name: str

    kind = "waic"
    r_class: ClassVar[tuple[str, ...]] = ("waic", "loo")
    field_names: ClassVar[tuple[str, ...]] = ("estimates", "pointwise")

    @property
    def estimates(self) -> Any:
        names = _ESTIMATES[self.kind]
        parts = np.array([self.pointwise[:, name] for name in names])
        errors = np.sqrt(parts.shape[1] * parts.var(axis=1, ddof=1))
        return labelled(np.column_stack([parts.sum(axis=1), errors]), (names, ("Estimate", "SE")))

    def __getattr__(self, name: str) -> float:
        """An estimate by its name, such as ``elpd_loo``, or its error, ``se_elpd_loo``."""
        if name.removeprefix("se_") not in _ESTIMATES[self.kind]:
            raise AttributeError(name)
        return float(self.estimates[name.removeprefix("se_"), int(name.startswith("se_"))])

    def r_fields(self) -> dict[str, Any]:
        names = [prefix + name for prefix in ("", "se_") for name in _ESTIMATES[self.kind]]
        return super().r_fields() | {name: getattr(self, name) for name in names}

    def console_lines(self, digits: int = 1) -> list[str]:  # type: ignore[override]
        columns = [tenths(column, digits) for column in np.asarray(self.estimates).T]
        return [
            "",
            f"Computed from {self.n_draws} by {len(self.y)} log-likelihood matrix.",
            "",
            *grid_lines(columns, ("Estimate", "SE"), _ESTIMATES[self.kind]),
            *self._notes(digits),
        ]

    def _notes(self, digits: int) -> list[str]:
        return ["", f"{self.complaint()} "] if self.complaint() else []

    def complaint(self) -> str | None:
        """Why the estimate should not be trusted, if so."""
        count = np.count_nonzero(self.pointwise[:, "p_waic"] > 0.4)
        if not count:
            return None
        return (
            f"{count} ({tenths([100 * count / len(self.y)])[0]}%) p_waic estimates greater than "
            "0.4. We recommend trying loo instead."
        )


@dataclasses.dataclass(eq=False, repr=False)
class Loo(Criterion):
    """What `loo` returns. ``diagnostics`` has ``pareto_k``, ``n_eff`` and ``r_eff``."""

    diagnostics: dict[str, Doubles]

    kind = "loo"
    r_class = ("psis_loo", "importance_sampling_loo", "loo")
    field_names = ("estimates", "pointwise", "diagnostics")

    @property
    def _limit(self) -> float:
        """The largest Pareto shape that this many draws can cope with."""
        return min(1 - 1 / math.log10(self.n_draws), _WORST_SHAPE)

    def complaint(self) -> str | None:
        shapes = self.diagnostics["pareto_k"]
        count = np.count_nonzero(shapes > self._limit)
        if not count:
            return None
        advice = (
            "The estimate is not reliable for them."
            if (shapes > _WORST_SHAPE).any()
            else "We recommend to run more iterations to get at least about 2200 posterior draws "
            "to improve LOO-CV approximation accuracy."
        )
        return (
            f"Found {count} observations with a pareto_k > {format_double(round(self._limit, 2))} "
            f"in model '{self.model_name}'. {advice}"
        )

    def _notes(self, digits: int) -> list[str]:
        shapes, sizes, efficiency = self.diagnostics.values()
        limit = self._limit
        is_good, shown = shapes <= limit, format_double(round(limit, 2))
        error = np.linalg.norm(self.pointwise[:, "mcse_elpd_loo"])
        low, high = tenths([efficiency.min()])[0], tenths([efficiency.max()])[0]
        lines = [
            "------",
            f"MCSE of elpd_loo is {tenths([error], digits)[0] if is_good.all() else 'NA'}.",
            f"MCSE and ESS estimates assume MCMC draws (r_eff in [{low}, {high}]).",
            "",
        ]
        if is_good.all():
            lines.append(f"All Pareto k estimates are good (k < {shown}).")
        else:
            counts = np.bincount(np.digitize(shapes, (limit, 1), right=True), minlength=3)
            columns = [
                ["", "", ""],
                ["(good)", "(bad)", "(very bad)"],
                tenths(counts, 0),
                [f"{share}%" for share in tenths(100 * counts / len(shapes), digits)],
                [f"{sizes[is_good].min():.0f}" if is_good.any() else "<NA>", "<NA>", "<NA>"],
            ]
            labels = [f"(-Inf, {shown}]", f"({shown}, 1]", "(1, Inf)"]
            labels = [label.rjust(len(labels[0])) for label in labels]
            lines.append("Pareto k diagnostic values:")
            lines += grid_lines(
                columns, (" ", " ", "Count", "Pct.   ", "Min. ESS"), labels, right=False
            )
        return [*lines, "See help('pareto-k-diagnostic') for details."]


@dataclasses.dataclass(eq=False, repr=False)
class Criteria(RResult):
    """The criteria of several models, and their comparison."""

    loos: dict[str, Criterion]
    diffs: Array

    r_class = ("loolist",)
    field_names = ("loos", "diffs")

    def console_lines(self, digits: int = 1) -> list[str]:  # type: ignore[override]
        lines = []
        for name, criterion in self.loos.items():
            lines += [f"Output of model '{name}':", *criterion.console_lines(digits), ""]
        return [*lines, "Model comparisons:", *console_lines(self.diffs, digits=digits)]


def _scaled_likelihood(log_likelihood: Doubles) -> tuple[Doubles, Doubles]:
    """The likelihood over its largest value in each row, and the log of that."""
    if not np.isfinite(log_likelihood).all():
        raise RError("the log likelihood is not finite for every draw and observation")
    peak = log_likelihood.max(axis=1)
    return np.exp(log_likelihood - peak[:, np.newaxis]), peak


def _loo_block(log_likelihood: Doubles, chains: int) -> Doubles:
    likelihood, peak = _scaled_likelihood(log_likelihood)
    count = likelihood.shape[1]
    efficiency = ess_mean(likelihood.reshape(len(likelihood), chains, -1)) / count
    efficiency = np.where(np.isnan(efficiency), 1, efficiency)
    floor = log_likelihood.min(axis=1)
    raw = np.exp(floor[:, np.newaxis] - log_likelihood)
    weights = raw.copy()
    with np.errstate(all="ignore"):
        shapes = list(map(smooth, weights, efficiency))
        # Weight times likelihood, over the least likelihood: exactly 1 where nothing was smoothed.
        terms = np.where(weights == raw, 1, weights / raw)
    total, terms_total = weights.sum(axis=1, keepdims=True), terms.sum(axis=1, keepdims=True)
    weights /= total
    elpd = floor + np.log(terms_total / total)[:, 0]
    gaps = terms / terms_total - weights
    error = np.sqrt(np.log1p(np.vecdot(gaps, gaps) / efficiency))
    penalty = peak + np.log(likelihood.mean(axis=1)) - elpd
    sizes = efficiency / np.vecdot(weights, weights)
    return np.column_stack([elpd, error, penalty, -2 * elpd, shapes, sizes, efficiency])


def _waic_block(log_likelihood: Doubles) -> Doubles:
    likelihood, peak = _scaled_likelihood(log_likelihood)
    penalty = log_likelihood.var(axis=1, ddof=1)
    elpd = peak + np.log(likelihood.mean(axis=1)) - penalty
    return np.column_stack([elpd, penalty, -2 * elpd])


def _criterion(kind: str, fit: Brmsfit, name: str, named: dict[str, Any]) -> Criterion:
    if kind in as_fit(fit, kind).criteria and not named:
        return dataclasses.replace(fit.criteria[kind], model_name=name)  # type: ignore[no-any-return]
    rows = Predictions(fit, **named)
    if rows.count < 2:
        raise RError(f"{kind}() needs at least 2 draws")
    about = rows.count, rows.y[:, 0], name
    if kind == "waic":
        table = rows.whole(lambda block: _waic_block(rows.log_likelihood(block)))
        criterion = Criterion(labelled(table, (None, _ESTIMATES[kind])), *about)
    else:
        chains = fit.settings.chains if isinstance(rows.ids, slice) else 1
        table = rows.whole(lambda block: _loo_block(rows.log_likelihood(block), chains))
        columns = ("elpd_loo", "mcse_elpd_loo", "p_loo", "looic", "influence_pareto_k")
        diagnostics = dict(zip(("pareto_k", "n_eff", "r_eff"), table.T[4:].copy(), strict=True))
        criterion = Loo(labelled(table[:, :5], (None, columns)), *about, diagnostics)
    if complaint := criterion.complaint():
        warn(complaint)
    return criterion


def _names(models: tuple[Any, ...], model_names: Any) -> list[str]:
    if model_names is None:
        own = [getattr(model, "model_name", None) for model in models]
        return [own[i] or name_in_caller(m, f"model{i + 1}") for i, m in enumerate(models)]
    names = np.array(model_names, object, ndmin=1).tolist()
    if len(names) != len(models):
        raise RError("Number of model names is not equal to the number of models.")
    return names  # type: ignore[no-any-return]


def _of_models(
    kind: str, fits: tuple[Brmsfit, ...], model_names: Any, named: dict[str, Any]
) -> Any:
    names = _names(fits, model_names)
    found = [_criterion(kind, fit, name, named) for fit, name in zip(fits, names, strict=True)]
    if len(found) == 1:
        return found[0]
    return Criteria(dict(zip(names, found, strict=True)), loo_compare(*found))


@public("text")
def loo(x: Brmsfit, *args: Brmsfit, model_names: Any = None, **named: Any) -> Any:
    """Leave-one-out cross-validation by Pareto smoothing; several fits are also compared."""
    return _of_models("loo", (x, *args), model_names, named)


@public("text")
def waic(x: Brmsfit, *args: Brmsfit, model_names: Any = None, **named: Any) -> Any:
    """The widely applicable information criterion; of several fits, also their comparison."""
    return _of_models("waic", (x, *args), model_names, named)


@public("close", "add_criterion")
def add_criterion(
    x: Brmsfit, criterion: Any, model_name: str | None = None, overwrite: bool = False
) -> Brmsfit:
    """A fit with "loo", "waic" or "bayes_R2" among its ``criteria``."""
    criteria, name = dict(as_fit(x, "add_criterion").criteria), _names((x,), model_name)[0]
    source = dataclasses.replace(x, criteria={}) if overwrite else x
    for wanted in np.array(criterion, object, ndmin=1):
        kind = match_arg(wanted, ("loo", "waic", "bayes_R2"), "criterion")
        is_share = kind == "bayes_R2"
        criteria[kind] = (
            bayes_R2(x, summary=False) if is_share else _criterion(kind, source, name, {})
        )
    return dataclasses.replace(x, criteria=criteria)


@public("text", "loo_compare")
def loo_compare(x: Any, *args: Any, criterion: str = "loo", model_names: Any = None) -> Array:
    """Models ranked by expected log predictive density, from fits or from their `loo` or `waic`."""
    if isinstance(x, Mapping):
        x, model_names = list(x.values()), list(x) if model_names is None else model_names
    models = (*x, *args) if isinstance(x, list | tuple) else (x, *args)
    names, criterion = (
        _names(models, model_names),
        match_arg(criterion, ("loo", "waic"), "criterion"),
    )
    found = [
        model if isinstance(model, Criterion) else _criterion(criterion, model, name, {})
        for model, name in zip(models, names, strict=True)
    ]
    if len(found) < 2 or len({c.kind for c in found}) > 1:
        raise RError("loo_compare() needs at least two models, all judged by one criterion")
    if len({len(c.y) for c in found}) > 1:
        raise RError("All models must have the same number of observations.")
    if any((c.y != found[0].y).any() for c in found):
        warn("Not all models have the same y variable.")
    elpd = np.array([np.asarray(c.pointwise)[:, 0] for c in found])
    order = np.argsort(-elpd.sum(axis=1), kind="stable")
    gaps = elpd[order] - elpd[order[0]]
    errors = np.sqrt(gaps.shape[1]) * gaps.std(axis=1, ddof=1)
    own = np.array([np.ravel(found[i].estimates) for i in order])
    headers = [prefix + name for name in _ESTIMATES[found[0].kind] for prefix in ("", "se_")]
    labels = [names[i] for i in order], ["elpd_diff", "se_diff", *headers]
    return labelled(np.column_stack([gaps.sum(axis=1), errors, own]), labels, r_class="compare.loo")
