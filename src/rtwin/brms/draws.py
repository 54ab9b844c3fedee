"""Draws as tables, and summaries of draws from a fit or from elsewhere."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rtwin.brms import diagnostics
from rtwin.brms.estimates import PROBS, estimates, interval_ends, summarised
from rtwin.brms.fit import Brmsfit, Draws, as_fit
from rtwin.brms.priors import BrmsPrior
from rtwin.brms.sampler.nuts import STATISTICS
from rtwin.core.arrays import Array, Doubles, dimnames_of, labelled, named, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.number_text import double_as_string
from rtwin.core.vectors import as_array, as_doubles, is_frame

_RESERVED = (".chain", ".iteration", ".draw")
_MEASURES = ("mean", "median", "sd", "mad", "quantile2", "rhat", "ess_bulk", "ess_tail")


def as_draws(x: Any) -> Draws:
    """Draws from a fit, a table, a dict, [draw, variable] or R's [iteration, chain, variable]."""
    if isinstance(x, Brmsfit):
        return x.draws
    if is_frame(x) or isinstance(x, Mapping):
        return _table_draws({str(name): column for name, column in x.items()})
    array = as_array(x)
    if array.ndim not in (2, 3) or array.dtype.kind not in "fib" or not array.size:
        raise RError("draws must be numbers, as [draw, variable] or [iteration, chain, variable]")
    labels = dimnames_of(array)[-1]
    names = [f"...{j + 1}" for j in range(array.shape[-1])] if labels is None else list(labels)
    values = np.asarray(array, float).reshape(len(array), -1, len(names)).T
    return Draws(names, values, np.empty(0))


def _table_draws(columns: dict[str, Any]) -> Draws:
    names = [name for name in columns if name not in _RESERVED]
    parts = [as_doubles(columns[name], f"the draws of '{name}' are not numbers") for name in names]
    if len(set(map(len, parts))) != 1 or not len(parts[0]):
        raise RError("each variable must have the same number of draws, and at least one")
    values = np.array(parts)
    chains = as_doubles(columns.get(".chain", np.zeros(values.shape[1])))
    counts = np.unique(chains, return_counts=True)[1]
    if np.ptp(counts):
        raise RError("all chains must have the same number of draws")
    order = np.lexsort([as_doubles(columns.get(".iteration", chains)), chains])
    return Draws(names, values[:, order].reshape(len(names), len(counts), -1), np.empty(0))


def _frame(names: list[str], values: Doubles) -> Any:
    import pandas as pd

    return pd.DataFrame(values.T, columns=names, copy=False)


@public("text", "as_draws_df")
def as_draws_df(x: Any, variable: Any = None, regex: bool = False) -> Any:
    """The draws as a DataFrame under brms's names, with ``.chain``, ``.iteration``, ``.draw``."""
    draws = as_draws(x)
    names = draws.chosen(variable, regex)
    frame = _frame(names, draws.of(names))
    chain, iteration = np.divmod(np.arange(draws.count), draws.values.shape[2])
    for name, numbers in zip(_RESERVED, (chain, iteration, np.arange(draws.count)), strict=True):
        frame[name] = numbers + 1
    frame.attrs["r_class"] = "draws_df"
    return frame


@public("text")
def variables(x: Any) -> Array:
    """The names of all that a fit has draws of."""
    return string_array(as_draws(x).names)


@public("text", "get_variables")
def get_variables(model: Any) -> Array:
    """As in tidybayes: `variables`, then the names of the sampler's statistics."""
    return string_array([*as_fit(model, "get_variables").draws.names, *STATISTICS])


@public("text")
def ndraws(x: Any) -> np.int64:
    """The number of draws after warm-up, in all chains."""
    return np.int64(as_draws(x).count)


@public("text", "prior_summary")
def prior_summary(object: Brmsfit, all: bool = True) -> BrmsPrior:
    """The priors of a fit; with ``all=False`` only the rows that state one."""
    return BrmsPrior(row for row in as_fit(object, "prior_summary").prior.rows if all or row.prior)


@public("Monte Carlo", "prior_draws")
def prior_draws(x: Brmsfit) -> Any:
    """The draws from the priors that ``sample_prior="yes"`` made, or None."""
    draws = as_fit(x, "prior_draws").draws
    names = draws.chosen("^prior_", regex=True)
    return _frame([n.removeprefix("prior_") for n in names], draws.of(names)) if names else None


@public("close", "nuts_params")
def nuts_params(object: Brmsfit) -> Any:
    """The sampler's statistics for each draw, such as ``divergent__``, as a long DataFrame."""
    from rtwin.core.pandas_values import frame_of_values, make_factor

    values = as_fit(object, "nuts_params").draws.statistics.transpose(2, 0, 1)
    which, chain, iteration = np.indices(values.shape).reshape(3, -1)
    columns = [chain + 1, iteration + 1, make_factor(which, STATISTICS), values.ravel()]
    return frame_of_values(["Chain", "Iteration", "Parameter", "Value"], columns)


@public("close", "posterior_summary")
def posterior_summary(
    x: Any, probs: Any = PROBS, robust: bool = False, *, variable: Any = None, regex: bool = False
) -> Array:
    """The mean, sd and quantiles of each column of draws; ``robust`` gives median and MAD."""
    if isinstance(x, Brmsfit | Mapping) or is_frame(x):
        draws = as_draws(x)
        names = draws.chosen(variable, regex)
        return summarised(draws.of(names).T, [names], probs, robust)
    array = as_array(x)
    if not array.size or array.dtype.kind not in "fib" or array.ndim > 3 or variable is not None:
        raise RError("'x' must be a fit, or a vector, matrix or 3-dimensional array of draws")
    array = array.reshape(-1, 1) if array.ndim == 1 else array
    return summarised(np.asarray(array, float), dimnames_of(array)[1:], probs, robust)


@public("close", "posterior_interval")
def posterior_interval(object: Any, *, variable: Any = None, prob: float = 0.95) -> Array:
    """The central interval of each variable."""
    draws, ends = as_draws(object), interval_ends(prob)
    names = draws.chosen(variable)
    headers = [f"{double_as_string(100 * end)}%" for end in ends]
    return labelled(estimates(draws.of(names), ends)[:, 2:], (names, headers))


@public("close")
def rhat(x: Any) -> Any:
    """Rhat for each variable of a fit, or for a matrix of one variable's [iteration, chain]."""
    if isinstance(x, Brmsfit):
        return named(x.draws.convergence(x.draws.names)[:, 0], x.draws.names)
    return float(diagnostics.convergence(_one_variable(x))[0, 0])


def _one_variable(x: Any) -> Doubles:
    values = np.asarray(as_array(x), float)
    return values.reshape(len(values), -1).T[np.newaxis]


@public("close", "ess_bulk")
def ess_bulk(x: Any) -> float:
    """The bulk effective sample size, of a matrix of one variable's [iteration, chain]."""
    return float(diagnostics.convergence(_one_variable(x))[0, 1])


@public("close", "ess_tail")
def ess_tail(x: Any) -> float:
    """The smaller effective sample size of the 5% and 95% quantiles; ``x`` is as in `ess_bulk`."""
    return float(diagnostics.convergence(_one_variable(x))[0, 2])


@public("close", "ess_basic")
def ess_basic(x: Any) -> float:
    """The effective sample size without ranks; ``x`` is as in `ess_bulk`."""
    return float(diagnostics.ess_mean(_one_variable(x))[0])


@public("close", "neff_ratio")
def neff_ratio(object: Brmsfit) -> Array:
    """For each variable, the smaller of bulk and tail ESS over the number of draws."""
    draws = as_fit(object, "neff_ratio").draws
    return named(draws.convergence(draws.names)[:, 1:].min(axis=1) / draws.count, draws.names)


def _measures(draws: Draws) -> dict[str, Callable[[], dict[str, Doubles]]]:
    flat = draws.of(draws.names)

    def located(name: str, robust: bool, column: int) -> dict[str, Doubles]:
        return {
            name: np.where(
                np.isnan(flat).any(axis=1),
                flat.sum(axis=1),
                estimates(flat, (0.05, 0.95), robust)[:, column],
            )
        }

    return {
        "mean": lambda: located("mean", False, 0),
        "median": lambda: located("median", True, 0),
        "sd": lambda: located("sd", False, 1),
        "mad": lambda: located("mad", True, 1),
        "quantile2": lambda: located("q5", False, 2) | located("q95", False, 3),
        "rhat": lambda: {"rhat": draws.convergence(draws.names)[:, 0]},
        "ess_bulk": lambda: {"ess_bulk": draws.convergence(draws.names)[:, 1]},
        "ess_tail": lambda: {"ess_tail": draws.convergence(draws.names)[:, 2]},
        "ess_mean": lambda: {"ess_mean": diagnostics.ess_mean(draws.values)},
        "mcse_mean": lambda: {"mcse_mean": diagnostics.mcse_mean(draws.values)},
        "mcse_median": lambda: {"mcse_median": diagnostics.mcse_quantile(draws.values, 0.5)},
    }


@public("text", "summarise_draws")
def summarise_draws(x: Any, *args: Any, **named: Any) -> Any:
    """A tibble with a row for each variable: mean, median, sd, mad, q5, q95, Rhat and ESS.

    ``x`` is a fit, a DataFrame (with ``.chain`` if there are several), a matrix, or an array as
    [iteration, chain, variable]. Further arguments choose the columns: names such as "mean" or
    "mcse_mean", or functions of one variable's draws.
    """
    from rtwin.core.pandas_values import as_column, make_frame

    draws = as_draws(x)
    known = _measures(draws)
    columns: dict[str, Array] = {"variable": string_array(draws.names)}
    wanted = [(None, measure) for measure in args or (() if named else _MEASURES)]
    for title, measure in (*wanted, *named.items()):
        if callable(measure):
            found = _applied(measure, draws)
        elif measure in known:
            found = known[measure]()
        else:
            raise RError(f"cannot summarise by {measure!r}; use a function or {', '.join(known)}")
        columns |= {title: found.popitem()[1]} if title and len(found) == 1 else found
    return make_frame(columns, list(map(as_column, columns.values())), tibble=True)


def _applied(function: Callable[..., Any], draws: Draws) -> dict[str, Doubles]:
    if function is rhat:
        return _measures(draws)["rhat"]()
    answers = [as_array(function(row)) for row in draws.of(draws.names)]
    labels, name = dimnames_of(answers[0])[0], getattr(function, "__name__", "value")
    if labels is None:
        labels = string_array(
            f"{name}.{j + 1}" if len(answers[0]) > 1 else name for j in range(len(answers[0]))
        )
    return dict(zip(labels, np.array(answers, float).T, strict=True))


@public("text", "summarize_draws")
def summarize_draws(x: Any, *args: Any, **named: Any) -> Any:
    """Another spelling of `summarise_draws`."""
    return summarise_draws(x, *args, **named)


@public("close")
def standata(object: Brmsfit) -> dict[str, Any]:
    """The response, design matrices and groupings of a fit, under brms's names for them."""
    model = as_fit(object, "standata").model
    data: dict[str, Any] = {"N": np.int64(len(model.y)), "Y": model.y.copy()}
    if model.trials is not None:
        data["trials"] = model.trials.copy()
    for dpar, predictor in model.predictors.items():
        suffix, columns = "" if dpar == "mu" else f"_{dpar}", predictor.columns
        data[f"K{suffix}"] = np.int64(len(columns.names))
        data[f"X{suffix}"] = labelled(
            columns.matrix.copy(), (columns.frame.row_names, columns.names)
        )
        if columns.offset is not None:
            data[f"offsets{suffix}"] = columns.offset.copy()
    for number, term in enumerate(model.groups, 1):
        stem = f"Z_{number}" if term.dpar == "mu" else f"Z_{number}_{term.dpar}"
        data |= {f"{stem}_{k}": z.copy() for k, z in enumerate(term.columns.matrix.T, 1)}
        data[f"J_{number}"], data[f"N_{number}"] = term.codes + 1, np.int64(len(term.levels))
        data[f"M_{number}"] = np.int64(len(term.columns.names))
    return data
