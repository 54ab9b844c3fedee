"""Textbook data have few decimals, so their printed results sit on rounding ties."""

import pytest
from support.model_data import assert_prints, quietly

import rtwin as r


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("ToothGrowth", "len ~ supp * factor(dose)"),
        ("warpbreaks", "breaks ~ wool * tension"),
        ("PlantGrowth", "weight ~ group"),
        ("chickwts", "weight ~ feed"),
        ("sleep", "extra ~ group + ID"),
        ("iris", "Sepal.Width ~ Species"),
        ("airquality", "Ozone ~ factor(Month)"),
    ],
)
def test_experiments(r_oracle, name, formula):
    fit = r.aov(formula, r.data(name), data_name=name)
    assert_prints(r_oracle, f"fit <- aov({formula}, {name}); fit", fit)
    for function in (
        "summary",
        "summary_lm",
        "anova",
        "coef",
        "confint",
        "model_tables",
        "TukeyHSD",
    ):
        assert_prints(r_oracle, f"{function.replace('_', '.')}(fit)", getattr(r, function)(fit))


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("cars", "dist ~ poly(speed, 2)"),
        ("mtcars", "mpg ~ ."),
        ("mtcars", "mpg ~ . - wt + log(wt)"),
        ("attitude", "rating ~ .^2"),
        ("women", "weight ~ height + I(height^2) + I(height^3)"),
        ("faithful", "eruptions ~ waiting"),
        ("airquality", "log(Ozone) ~ Solar.R * Wind + Temp"),
    ],
)
def test_regressions(r_oracle, name, formula):
    fit = r.lm(formula, r.data(name), data_name=name)
    assert_prints(r_oracle, f"fit <- lm({formula}, {name}); fit", fit)
    for function in ("summary", "anova", "confint", "vcov", "drop1", "formula", "cooks_distance"):
        assert_prints(r_oracle, f"{function.replace('_', '.')}(fit)", getattr(r, function)(fit))


@pytest.mark.parametrize(
    ("name", "formula", "family"),
    [
        ("mtcars", "am ~ hp + wt", "binomial"),
        ("warpbreaks", "breaks ~ wool * tension", "poisson"),
        ("warpbreaks", "breaks ~ wool + tension", "quasipoisson"),
        ("cars", "dist ~ speed", "Gamma"),
        ("iris", 'Species == "setosa" ~ Petal.Length', "binomial"),
    ],
)
def test_generalized(r_oracle, name, formula, family):
    fit = quietly(r.glm, formula, getattr(r, family), r.data(name), data_name=name)
    assert_prints(r_oracle, f"fit <- glm({formula}, {family}, {name}); fit", fit)
    assert_prints(r_oracle, "summary(fit)", r.summary(fit))
    assert_prints(r_oracle, "anova(fit)", quietly(r.anova, fit))
    if fit.converged:
        assert_prints(r_oracle, "confint(fit)", quietly(r.confint, fit))
