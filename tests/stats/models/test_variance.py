import pandas as pd
import pytest
from support.model_data import assert_prints, quietly, random_frame, random_terms

import rtwin as r

# ?qtukey promises only four decimals, and ?ptukey eight.
TUKEY = {"model": True}


def designed(seed):
    """A balanced experiment whose responses have one decimal, so that printing meets ties."""
    r.set_seed(seed)
    d = r.expand_grid(a=["p", "q"], b=["lo", "mid", "up"], id=["s1", "s2", "s3", "s4"])
    d["between"] = pd.Categorical(["left"] * 12 + ["right"] * 12)
    return d.assign(y=r.round(r.rnorm(24, 20, 4), 1))


@pytest.mark.parametrize("seed", range(24))
def test_random_analyses_print_as_in_r(r_oracle, seed):
    d, formula = random_frame(seed), f"y ~ {random_terms(seed)}"
    fit = r.aov(formula, d, data_name="d")
    r_oracle.assert_same(f"fit <- aov({formula}, d); coef(fit)", r.coef(fit), model=True, d=d)
    assert_prints(r_oracle, "fit", fit)
    assert_prints(r_oracle, "summary(fit)", r.summary(fit))
    r_oracle.assert_same("summary(fit)", r.summary(fit), model=True)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("side", ["b", "a * b", "a * b * between"])
def test_designed_experiments(r_oracle, side, seed):
    d = designed(seed).iloc[seed % 2 :]
    fit = r.aov(f"y ~ {side}", d, data_name="d")
    r_oracle.eval(f"fit <- aov(y ~ {side}, d); NULL", d=d)
    assert_prints(r_oracle, "fit", fit)
    assert_prints(r_oracle, "summary(fit)", r.summary(fit))
    for kind in ("means", "effects"):
        tables = r.model_tables(fit, kind)
        assert_prints(r_oracle, f"model.tables(fit, '{kind}')", tables)
        r_oracle.assert_same(f"model.tables(fit, '{kind}')", tables, model=True)


@pytest.mark.parametrize("seed", range(6))
def test_tukey(r_oracle, seed):
    d, formula = random_frame(seed), ("y ~ g", "y ~ g * h", "y ~ s + factor(k)")[seed % 3]
    fit = r.aov(formula, d, data_name="d")
    r_oracle.assert_same(f"fit <- aov({formula}, d); TukeyHSD(fit)", r.TukeyHSD(fit), d=d, **TUKEY)
    ours = r.TukeyHSD(fit, ordered=True, conf_level=0.9)
    assert_prints(r_oracle, "TukeyHSD(fit, ordered = TRUE, conf.level = 0.9)", ours)


def test_tukey_s_small_p_values_are_not_clipped(r_oracle):
    d = r.data_frame(y=[1, 2, 3, 1, 2, 3.2, 9, 10, 11], g=r.gl(3, 3))
    r_oracle.assert_same(
        "TukeyHSD(aov(y ~ g, d))$g", r.TukeyHSD(r.aov("y ~ g", d))["g"], d=d, **TUKEY
    )


def test_tukey_beside_a_covariate(r_oracle):
    fit = r.aov("mpg ~ wt + factor(cyl)", r.data("mtcars"), data_name="mtcars")
    with pytest.warns(r.RWarning, match="non-factors ignored: wt"):
        ours = r.TukeyHSD(fit, "factor(cyl)")
    assert_prints(r_oracle, "TukeyHSD(aov(mpg ~ wt + factor(cyl), mtcars), 'factor(cyl)')", ours)
    with pytest.raises(r.RError, match="no factors in the fitted model"):
        quietly(r.TukeyHSD, r.aov("mpg ~ cyl", r.data("mtcars")))


def test_standard_errors_of_tables(r_oracle):
    d = designed(1)
    fit = r.aov("y ~ a * b", d)
    r_oracle.eval("fit <- aov(y ~ a * b, d); NULL", d=d)
    for kind in ("means", "effects"):
        ours = r.model_tables(fit, kind, se=True)
        assert_prints(r_oracle, f"model.tables(fit, '{kind}', se = TRUE)", ours)


def test_an_lm_becomes_an_aov(r_oracle):
    fit = r.lm("len ~ supp * factor(dose)", r.data("ToothGrowth"))
    code = "fit <- lm(len ~ supp * factor(dose), ToothGrowth); summary(aov(fit))"
    assert_prints(r_oracle, code, r.summary(r.aov(fit)))
    assert_prints(
        r_oracle, "TukeyHSD(aov(fit), 'supp')", r.TukeyHSD(r.aov(fit, call="aov(fit)"), "supp")
    )


@pytest.mark.parametrize("first_row", [0, 1])
@pytest.mark.parametrize(
    "side", ["b + Error(id)", "a * b + Error(id/(a * b))", "between * b + Error(id/b)"]
)
def test_error_strata(r_oracle, side, first_row):
    d = designed(3).iloc[first_row:]
    fit = quietly(r.aov, f"y ~ {side}", d, data_name="d")
    r_oracle.eval(f"fit <- aov(y ~ {side}, d); NULL", d=d)
    assert_prints(r_oracle, "summary(fit)", r.summary(fit))
    assert_prints(r_oracle, "fit", fit)
    r_oracle.assert_same("summary(fit)", r.summary(fit), model=True)
