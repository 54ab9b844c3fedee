"""`brm`, and refitting with `update`."""

import dataclasses
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rtwin.brms import storage
from rtwin.brms.default_priors import model_priors
from rtwin.brms.fit import Brmsfit, Draws, name_in_caller
from rtwin.brms.formula import BrmsFormula, bf
from rtwin.brms.model import Model, build_model
from rtwin.brms.parameters import Parameters
from rtwin.brms.priors import BrmsPrior, as_priors
from rtwin.brms.sampling import refuse_absurd_size, sample
from rtwin.brms.settings import Settings, checked_settings, whole_number
from rtwin.brms.variables import named_draws
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.options import OPTIONS
from rtwin.random.sampling import sample_int
from rtwin.random.seeds import random_seed, set_random_seed
from rtwin.random.stream import STREAM
from rtwin.stats.formulas.syntax import parse_formula
from rtwin.stats.formulas.terms import updated_formula


@public("Monte Carlo")
def brm(
    formula: str | BrmsFormula,
    data: Any,
    family: Any = None,
    prior: Any = None,
    *,
    data2: Mapping[str, Any] | None = None,
    sample_prior: str | bool = "no",
    drop_unused_levels: bool = True,
    chains: int = 4,
    iter: int = 2000,
    warmup: int | None = None,
    thin: int = 1,
    cores: int | None = None,
    control: Mapping[str, Any] | None = None,
    algorithm: str = "sampling",
    backend: str = "rstan",
    silent: int = 1,
    seed: float | None = NA,
    file: str | os.PathLike[str] | None = None,
    file_refit: str = "on_change",
    refresh: int | None = None,
    data_name: str | None = None,
    env: Mapping[str, Any] | None = None,
    **unimplemented: Any,
) -> Brmsfit:
    """Fit a Bayesian regression with brms's model and default priors, by NUTS.

    ``brm("y ~ x + (x | g)", data=d, family=r.student(), prior=r.prior("normal(0, 2)"))``

    ``family`` is gaussian unless given. ``sample_prior`` is "no", "yes" or "only". ``control``
    takes ``adapt_delta`` and ``max_treedepth``. The draws depend on ``seed``, or without one on
    `set_seed`, and never on ``cores``. ``file`` keeps the fit, and gives it back as long as the
    model, data and settings are the same. ``backend`` only chooses the summary's wording.
    ``refresh=0`` hides the progress bar, and ``silent=2`` all messages.
    """
    if unimplemented:
        raise RError(f"brm()'s argument '{min(unimplemented)}' is not implemented")
    match_arg(algorithm, ("sampling",), "algorithm")
    backend = match_arg(backend, ("rstan", "cmdstanr"), "backend")
    file_refit = match_arg(file_refit, ("on_change", "never", "always"), "file_refit")
    asked_cores = OPTIONS["mc_cores"] if cores is None else cores
    cores = whole_number(os.cpu_count() or 1 if asked_cores is None else asked_cores, "cores", 1)
    is_silent = whole_number(silent, "silent", 0, 2) == 2
    has_seed = seed is not None and seed == seed
    settings = checked_settings(
        chains, iter, warmup, thin, seed if has_seed else 0, control, sample_prior
    )
    path = None if file is None else storage.fit_path(file)

    model = build_model(formula, data, family, {**(env or {}), **(data2 or {})}, drop_unused_levels)
    priors = prior.for_model(model) if isinstance(prior, _Inherited) else model_priors(model, prior)
    parameters = Parameters(model, priors, settings.sample_prior == "only")
    refuse_absurd_size(parameters, settings)
    parameters.warn_of_missing_bounds()
    name = (data_name or name_in_caller(data, "data"))[:50]

    if path and path.exists():
        saved = storage.load(path)
        change = _change(saved, model, priors, settings, has_seed, file_refit)
        if change is None:
            return Brmsfit(model, priors, saved.settings, saved.draws, name, backend)
        if not is_silent and file_refit != "always":
            print(f"Refitting '{path}': its {change} changed.", file=sys.stderr)
    settings = _with_seed(settings, has_seed, forks=(asked_cores or 1) > 1 and settings.chains > 1)
    values, statistics = sample(
        parameters,
        settings,
        cores,
        shows_progress=refresh != 0 and not is_silent,
        is_silent=is_silent,
    )
    names, table = named_draws(parameters, values.reshape(-1, values.shape[2]), settings)
    draws = Draws(names, table.reshape(len(names), *values.shape[:2]), statistics)
    fit = Brmsfit(model, priors, settings, draws, name, backend)
    if path:
        _save(path, fit)
    _warn_of_poor_sampling(fit)
    return fit


def _with_seed(settings: Settings, has_seed: bool, *, forks: bool) -> Settings:
    """Take a missing seed from R's stream, and leave the stream where brms would.

    rstan draws its seed, then shuffles each chain; with several cores it does so in forks.
    """
    with STREAM.lock:
        before = random_seed()
        if not has_seed:
            settings = dataclasses.replace(settings, seed=int(sample_int(2**31 - 1, 1)))
        if forks:
            set_random_seed(before)
        for _ in range(0 if forks else settings.chains):
            sample_int(settings.kept)
    return settings


def _change(
    saved: storage.Saved,
    model: Model,
    priors: BrmsPrior,
    settings: Settings,
    has_seed: bool,
    file_refit: str,
) -> str | None:
    """Why the saved fit cannot serve, if it cannot."""
    change = saved.difference(model, priors, settings.sample_prior)
    if file_refit == "never":
        if change:
            raise RError(
                f"the saved fit is of another model (its {change} differ); file_refit='never'"
            )
        return None
    if not has_seed:
        settings = dataclasses.replace(settings, seed=saved.settings.seed)
    return change or ("settings" if file_refit == "always" or settings != saved.settings else None)


def _save(path: Path, fit: Brmsfit) -> None:
    description, inputs = storage.describe(fit.model, fit.prior), storage.model_inputs(fit.model)
    try:
        storage.save(path, storage.Saved(description, inputs, fit.settings, fit.draws))
    except OSError as error:
        # Raising would throw away the fit as well.
        warn(f"the fit could not be saved to '{path}': {error.strerror}")


def _warn_of_poor_sampling(fit: Brmsfit) -> None:
    """The checks that Stan makes after sampling, with its limits."""
    draws, settings = fit.draws, fit.settings
    if count := int(draws.statistic("divergent__").sum()):
        warn(
            f"There were {count} divergent transitions after warmup. "
            f"Increasing adapt_delta above {settings.adapt_delta} may help."
        )
    if count := int((draws.statistic("treedepth__") >= settings.max_treedepth).sum()):
        warn(
            f"There were {count} transitions after warmup that exceeded the maximum treedepth. "
            f"Increase max_treedepth above {settings.max_treedepth}."
        )
    rhat, bulk, tail = draws.convergence(fit.main_variables()).T
    remedy = "Running the chains for more iterations may help."
    if (rhat > 1.05).any():
        largest = np.nanmax(rhat)
        warn(f"The largest R-hat is {largest:.3g}, indicating chains have not mixed. {remedy}")
    for part, sizes in (("Bulk", bulk), ("Tail", tail)):
        if (sizes < 100 * settings.chains).any():
            warn(f"{part} Effective Samples Size (ESS) is too low. {remedy}")


@dataclasses.dataclass
class _Inherited:
    """Priors for a refit: the new ones, and all of the old fit's that still have a parameter."""

    old: BrmsPrior
    new: BrmsPrior

    def for_model(self, model: Model) -> BrmsPrior:
        chosen = {row.key for row in model_priors(model, self.new).rows if row.source == "user"}
        kept = [row for row in self.old.rows if row.key not in chosen]
        return model_priors(model, [self.new, BrmsPrior(kept)], drop_unmatched=True)


def _updated(old: BrmsFormula, new: Any) -> BrmsFormula:
    new = (
        new
        if isinstance(new, BrmsFormula)
        else BrmsFormula(parse_formula(new), {}, None, old.center)
    )
    main = updated_formula(old.formula, new.formula)
    return BrmsFormula(main, old.pforms | new.pforms, new.family, new.center)


def refit(object: Brmsfit, formula_: Any = None, newdata: Any = None, **changes: Any) -> Brmsfit:
    """``update``: the fit with another formula, other data, or other arguments of `brm`."""
    if "data" in changes:
        raise RError("Please use argument 'newdata' to update the data.")
    changes.pop("recompile", None)  # One compiled sampler serves every model.
    old, formula_ = object.settings, changes.pop("formula", formula_)
    formula = dataclasses.replace(object.formula, family=None)
    control = {"adapt_delta": old.adapt_delta, "max_treedepth": old.max_treedepth}
    kept: dict[str, Any] = {
        "family": object.family,
        "sample_prior": old.sample_prior,
        "chains": old.chains,
        "iter": old.iter,
        "warmup": None if "iter" in changes else old.warmup,
        "thin": old.thin,
        "backend": object.backend,
        "data_name": object.data_name if newdata is None else None,
    }
    changes["control"] = control | dict(changes.get("control") or {})
    changes["env"] = object.model.env | dict(changes.get("env") or {})
    changes["prior"] = _Inherited(object.prior, as_priors(changes.get("prior")))
    return brm(
        bf(formula if formula_ is None else _updated(formula, formula_)),
        object.model.data if newdata is None else newdata,
        **(kept | changes),
    )
