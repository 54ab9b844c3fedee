"""What is done with a fit, beyond what the recordings of brms hold."""

import numpy as np
import pandas as pd
import pytest
from support.brms_models import fit_with_brms_draws, model_data, recording

import rtwin as r
from rtwin.brms import predictor
from rtwin.core.results import console_lines
from rtwin.graphics.devices import collecting

pytestmark = pytest.mark.filterwarnings("ignore::rtwin.RWarning")


@pytest.fixture(scope="module")
def fit():
    return r.brm("reaction ~ days * f + (days | g)", model_data(), seed=1)


def test_the_old_layout_is_that_of_old_brms():
    saved = r.options(brms_version="2.20")
    try:
        for name, text in recording("old_layout")["summaries"].items():
            assert console_lines(r.summary(fit_with_brms_draws(name), priors=True)) == text
    finally:
        r.options(saved)


def test_blocks_of_rows_do_not_show(fit, monkeypatch):
    def answers():
        r.set_seed(1)
        return [r.predict(fit), r.bayes_R2(fit), r.loo(fit).pointwise, r.log_lik(fit)]

    whole = answers()
    monkeypatch.setattr(predictor, "_BLOCK", 3 * 4000)
    for ours, expected in zip(answers(), whole, strict=True):
        np.testing.assert_allclose(ours, expected, 1e-10)


def test_re_formula_keeps_the_effects_that_it_names(fit):
    draws, new = r.as_draws_df(fit), {"days": 3, "f": "control", "g": 10}
    overall = draws["b_Intercept"] + 3 * draws["b_days"]
    for re_formula, added in (
        (r.NA, 0),
        ("~ 0", 0),
        ("~ (1 | g)", draws["r_g[10,Intercept]"]),
        (None, draws["r_g[10,Intercept]"] + 3 * draws["r_g[10,days]"]),
    ):
        np.testing.assert_allclose(r.posterior_epred(fit, new, re_formula)[:, 0], overall + added)


def test_new_levels_need_permission_and_vary_as_the_groups_do(fit):
    new, draws = pd.DataFrame({"days": 0, "f": "control", "g": [99, 99, 98]}), r.as_draws_df(fit)
    with pytest.raises(r.RError, match="Levels '98', '99' of grouping factor 'g'"):
        r.fitted(fit, new)
    with pytest.raises(r.RError, match="'days' not found"):
        r.fitted(fit, new[["f", "g"]], re_formula=r.NA)
    r.set_seed(1)
    old = r.ranef(fit, summary=False)["g"][:, :, "Intercept"]
    for way in ("uncertainty", "old_levels", "gaussian"):
        drawn = r.posterior_epred(fit, new, allow_new_levels=True, sample_new_levels=way)
        effects = drawn - draws[["b_Intercept"]].to_numpy()
        assert np.array_equal(effects[:, 0], effects[:, 1])
        if way == "gaussian":
            assert np.std(effects[:, 0] / draws["sd_g__Intercept"]) == pytest.approx(1, abs=0.05)
        else:
            assert np.isclose(np.asarray(old), effects[:, :1]).any(axis=1).all()


def test_conditions_set_the_other_predictors(fit):
    effects = r.conditional_effects(fit, "f", conditions={"days": [0, 8], "g": 2}, re_formula=None)
    table = effects["f"]
    assert list(table["cond__"]) == list("111222")
    expected = r.fitted(fit, table[["days", "f", "g"]], robust=True)[:, "Estimate"]
    np.testing.assert_allclose(table["estimate__"], expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("days", "must be of the form"),
        ("days >= 1", "must be of the form"),
        ("weeks > 0", "'b_weeks'"),
        ("system(days) > 0", "could not find function"),
        ("1 > 0", "names no parameter"),
    ],
)
def test_a_bad_hypothesis_is_named(fit, text, cause):
    with pytest.raises(r.RError, match=cause):
        r.hypothesis(fit, text)


def test_a_hypothesis_may_name_any_variable(fit):
    result = r.hypothesis(fit, "r_g[10,days] + b_days:fplacebo > 1e-1", class_=None)
    draws = r.as_draws_df(fit)
    expected = draws["r_g[10,days]"] + draws["b_days:fplacebo"] - 0.1
    np.testing.assert_allclose(result.samples["H1"], expected)


def figures(draw):
    with collecting() as pages:
        draw()
        figure = r.current_figure()
        assert all(page.png(30).startswith(b"\x89PNG") for page in pages[:1])
        return len(pages), figure


def test_plot_shows_every_chain_of_every_parameter(fit):
    count, figure = figures(lambda: r.plot(fit))
    assert count == 2
    trace = figure.axes[-1]
    assert trace.get_title() == "sigma"
    drawn = np.concatenate([line.get_ydata() for line in trace.lines])
    assert np.array_equal(drawn, r.as_draws_df(fit)["sigma"])


def test_conditional_effects_are_drawn_when_printed(fit):
    effects = r.conditional_effects(fit)
    count, figure = figures(lambda: r.print(effects))
    assert count == 3
    placebo = effects["days:f"].query("f == 'placebo'")
    assert np.array_equal(figure.axes[0].lines[1].get_ydata(), placebo["estimate__"])


def test_pp_check_draws_the_data_over_the_replications(fit):
    lines = figures(lambda: r.pp_check(fit, ndraws=7))[1].axes[0].lines
    assert len(lines) == 8
    x, y = lines[-1].get_data()
    expected = r.density(model_data()["reaction"], n=1024, from_=x[0], to=x[-1]).y
    np.testing.assert_allclose(y, expected)


@pytest.mark.parametrize(
    "kind", ["ecdf_overlay", "hist", "bars", "stat", "scatter_avg", "intervals"]
)
def test_pp_check_has_a_panel_for_each_group(kind):
    counts = fit_with_brms_draws("negbinomial")
    figure = figures(lambda: r.pp_check(counts, f"{kind}_grouped", group="f"))[1]
    shown = [axes.get_title() for axes in figure.axes if axes.has_data()]
    assert shown == ["control", "placebo", "Treated"]
