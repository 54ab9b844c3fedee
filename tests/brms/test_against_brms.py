"""Each reference model beside real brms: what tools/record_brms.R recorded, or records anew."""

import csv
import functools
import hashlib
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import t as student_t
from support import brms_models
from support.brms_models import (
    MODELS,
    fit_with_brms_draws,
    model_and_priors,
    model_data,
    recording,
)

import rtwin as r
from rtwin.brms.model import build_model
from rtwin.core.results import console_lines
from rtwin.oracle import find_r

pytestmark = pytest.mark.filterwarnings("ignore::rtwin.RWarning")
each_model = pytest.mark.parametrize("name", MODELS)

with Path(__file__).with_name("defaults.tsv").open(encoding="utf-8") as file:
    DEFAULTS = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

BATCHES = 40
ROOT = Path(__file__).parents[2]
LIVE = pytest.param("live", marks=[pytest.mark.slow, pytest.mark.brms_live])


@pytest.fixture(scope="module", autouse=True, params=["recorded", LIVE])
def source_of_answers(request, tmp_path_factory):
    if request.param == "recorded":
        yield
        return
    runtime, folder = find_r(packages=["brms"]), tmp_path_factory.mktemp("recordings")
    # A model takes a minute to compile, so brms keeps its fits until the models or R change.
    inputs = f"{runtime.r_home}{(ROOT / 'tests/brms/models.R').read_text()}"
    fits = request.config.cache.mkdir(f"brms-{hashlib.sha256(inputs.encode()).hexdigest()[:8]}")
    command = [runtime.rscript, "tools/record_brms.R", folder, fits]
    subprocess.run(command, cwd=ROOT, env=runtime.variables, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(brms_models, "RECORDINGS", folder)
        yield


def assert_close(ours, recorded, tolerance=1e-11):
    if isinstance(recorded, dict):
        assert list(ours) == list(recorded)
        for key, part in recorded.items():
            assert_close(ours[key], part, tolerance)
        return
    cells, dimnames = recorded
    assert np.shape(ours) == cells.shape
    allowed = tolerance * np.abs(cells[np.isfinite(cells)]).max(initial=0)
    np.testing.assert_allclose(np.asarray(ours, float), cells, rtol=0, atol=allowed)
    # R's head() numbers the rows of a matrix that has no row names.
    for axis, labels in enumerate(dimnames or ()):
        if labels is not None and not labels[0].startswith("["):
            assert list(ours.dimnames[axis]) == labels


def seeded(function, *arguments, **named):
    r.set_seed(7)
    return function(*arguments, **named)


@functools.cache
def our_fit(name, **changes):
    arguments = {"iter": 3500, "warmup": 1000, "seed": 1, "control": {"adapt_delta": 0.9}}
    return r.brm(data=model_data(), **arguments, **(MODELS[name] | changes))


def disagreements(fit, name):
    """Variables whose mean, sd or interval end is further from brms's than chance allows."""
    table, (names, _) = recording(name)["posterior"]
    batches = fit.draws.of(names).reshape(len(names), BATCHES, -1)
    flat = batches.reshape(len(names), -1)
    ours = np.column_stack(
        [flat.mean(1), flat.std(1, ddof=1), *np.quantile(flat, (0.025, 0.975), axis=1)]
    )
    by_batch = [batches.mean(2), batches.std(2), *np.quantile(batches, (0.025, 0.975), axis=2)]
    errors = np.std(by_batch, axis=2, ddof=1).T / np.sqrt(BATCHES)
    # All models together raise a false alarm once in a hundred seeds.
    limit = student_t.isf(0.01 / len(MODELS) / ours.size / 2, 2 * BATCHES)
    allowed = limit * np.hypot(errors, np.nan_to_num(table[:, 4:])) + 1e-12
    return [names[v] for v in np.nonzero(~(np.abs(ours - table[:, :4]) <= allowed))[0]]


def test_the_reference_models_cover_every_family():
    families = {model_and_priors(name)[0].family.family for name in MODELS}
    assert len(families) == 8
    assert len(MODELS) == 16
    assert len(DEFAULTS) == len(recording("defaults")["cases"]) == 51


@each_model
def test_the_posterior_is_brmss(name):
    fit = our_fit(name)
    assert list(r.variables(fit)) == recording(name)["posterior"][1][0]
    assert disagreements(fit, name) == []


@pytest.mark.parametrize(
    ("name", "wrong", "culprit"),
    [
        ("proportion", r.prior("beta(5, 9)", "Intercept", lb=0, ub=1), "b_Intercept"),
        ("slopes", r.prior("student_t(3, 0, 20)", "sd"), "sd_g__Intercept"),
        ("slopes", r.prior("lkj(1.5)", "cor"), "cor_g__Intercept__days"),
    ],
)
def test_a_slightly_wrong_prior_is_caught(name, wrong, culprit):
    fit = our_fit(name, prior=wrong)
    assert culprit in disagreements(fit, name)
    assert console_lines(r.prior_summary(fit)) != recording(name)["priors"]


@each_model
def test_priors_and_design_matrices_are_brmss(name):
    fit, recorded = fit_with_brms_draws(name), recording(name)
    assert console_lines(r.prior_summary(fit)) == recorded["priors"]
    ours = r.standata(fit)
    compared = [key for key in recorded["standata"] if not key.startswith(("Kc", "NC", "prior"))]
    assert sorted(ours) == sorted(compared)
    for key in compared:
        assert_close(np.atleast_1d(ours[key]), (recorded["standata"][key][0], None))


@pytest.mark.parametrize("number", range(len(DEFAULTS)), ids=[c["formulas"] for c in DEFAULTS])
def test_default_priors_and_column_names_are_brmss(number):
    case, recorded = DEFAULTS[number], recording("defaults")["cases"][number]
    formula = r.bf(*case["formulas"].split(";"))
    family = r.brmsfamily(case["family"], case["link"], link_sigma=case["link_sigma"])
    assert console_lines(r.get_prior(formula, model_data(), family)) == recorded["priors"]
    model = build_model(formula, model_data(), family)
    columns, (matrix, dimnames) = model.predictors["mu"].columns, recorded["X"]
    assert columns.names == (dimnames[1] or [])
    assert_close(columns.matrix[:4], (matrix, None))
    assert_close(model.y[:12], recorded["Y"])


@each_model
def test_the_summary_of_brmss_draws_is_brmss_text(name):
    fit, recorded = fit_with_brms_draws(name), recording(name)["few"]
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert repr(r.summary(fit)).splitlines() == recorded["summary"]
    assert [str(warning.message) for warning in caught] == recorded["warnings"]
    robust = r.summary(fit, priors=True, prob=0.89, robust=True, mc_se=True)
    assert console_lines(robust, digits=3) == recorded["robust"]
    assert console_lines(r.as_draws_df(fit)) == recorded["draws_text"]


@each_model
def test_estimates_from_brmss_draws_are_brmss(name):
    fit, recorded = fit_with_brms_draws(name), recording(name)["few"]
    table, (_, columns) = recorded["summarise_draws"]
    for source in (fit, r.as_draws_df(fit)[::-1], recorded["draws"][0]):
        np.testing.assert_allclose(r.summarise_draws(source)[columns], table, 1e-10, 1e-14)
    assert_close(r.posterior_summary(fit, 0.3, robust=True)[:6], recorded["posterior_summary"])
    assert_close(r.fixef(fit), recorded["fixef"])
    assert_close(r.vcov(fit), recorded["vcov"])
    if recorded["ranef"]:
        for function in ("ranef", "coef", "VarCorr"):
            assert_close(getattr(r, function)(fit), recorded[function])


@each_model
def test_predictions_from_brmss_draws_are_brmss(name):
    fit, recorded = fit_with_brms_draws(name), recording(name)["few"]
    new = model_data().iloc[[89, 1, 16]]
    assert_close(r.fitted(fit)[:6], recorded["fitted"])
    assert_close(r.fitted(fit, new, re_formula=r.NA, scale="linear"), recorded["fitted_new"])
    assert_close(seeded(r.posterior_epred, fit, new, ndraws=4), recorded["epred"])
    assert_close(seeded(r.posterior_predict, fit, new, ndraws=4), recorded["predicted"])
    assert_close(seeded(r.predict, fit)[:6], recorded["predict"])
    assert_close(seeded(r.residuals, fit)[:6], recorded["residuals"])
    assert_close(r.bayes_R2(fit), recorded["bayes_R2"])
    if recorded["effects"]:
        columns = ["estimate__", "se__", "lower__", "upper__"]
        effects = r.conditional_effects(fit, resolution=4)
        expected = {key: (table, None) for key, (table, _) in recorded["effects"].items()}
        assert_close({key: table[columns] for key, table in effects.items()}, expected)


@each_model
def test_criteria_and_hypotheses_from_brmss_draws_are_brmss(name):
    fit, recorded = fit_with_brms_draws(name), recording(name)["few"]
    assert_close(r.log_lik(fit)[:3], recorded["log_lik"])
    assert console_lines(seeded(r.hypothesis, fit, recorded["tests"])) == recorded["hypothesis"]
    assert console_lines(r.waic(fit)) == recorded["waic_text"]
    assert_close(r.loo(fit).pointwise, recorded["loo"])
    assert console_lines(r.loo(fit)) == recorded["loo_text"]


def test_models_are_compared_as_by_brms():
    linear, slopes = fit_with_brms_draws("linear"), fit_with_brms_draws("correlated")
    recorded = recording("comparison")
    assert console_lines(r.loo(linear, slopes)) == recorded["loo"]
    compared = r.loo_compare(r.loo(linear), r.loo(slopes))
    assert console_lines(compared, simplify=False) == recorded["full"]
    linear, slopes = r.add_criterion(linear, "waic"), r.add_criterion(slopes, ["loo", "waic"])
    assert console_lines(r.loo_compare(linear, slopes, criterion="waic")) == recorded["waic"]
    tests = {"wide": "Intercept > x", "": "z = 0.2"}
    r.set_seed(7)
    assert console_lines(r.hypothesis(slopes, tests, "sd", "g", alpha=0.1)) == recorded["sd"]
    assert console_lines(r.hypothesis(slopes, "x > 1", group="g", scope="coef")) == recorded["coef"]
    with pytest.raises(r.RError, match="same number of observations"):
        r.loo_compare(linear, fit_with_brms_draws("negbinomial"))


def test_diagnostics_of_odd_draws_are_posteriors():
    cases = recording("diagnostics")["cases"]
    assert len(cases) == 60
    for case in cases:
        table, (_, columns) = case["table"]
        ours = r.summarise_draws(case["draws"][0][..., np.newaxis], *columns)[columns]
        np.testing.assert_allclose(ours, table, 1e-10, 1e-14)
