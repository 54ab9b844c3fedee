import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from support.model_data import assert_prints, quietly, random_frame, random_terms

import rtwin as r

EXTRACTORS = (
    "coef fitted residuals vcov confint logLik AIC BIC deviance nobs sigma df_residual hatvalues "
    "rstandard rstudent cooks_distance dffits dfbeta dfbetas predict model_matrix extractAIC"
)
VARIANTS = [
    ("", {}),
    (", weights = w", {"weights": "w"}),
    (", subset = u > 0.1", {"subset": "u > 0.1"}),
    (", na.action = na.exclude", {"na_action": "na.exclude"}),
    (", weights = k - 1", {"weights": "k - 1"}),
    ("", {}),
    (", offset = u", {"offset": "u"}),
]


def fit_both(r_oracle, seed, function="lm"):
    d, formula = random_frame(seed), f"y ~ {random_terms(seed)}"
    code, arguments = VARIANTS[seed % len(VARIANTS)]
    r_oracle.eval(f"fit <- {function}({formula}, d{code}); NULL", d=d)
    return getattr(r, function)(formula, d, data_name="d", **arguments), d


@pytest.mark.parametrize("seed", range(42))
def test_random_fits_print_as_in_r(r_oracle, seed):
    fit, _ = fit_both(r_oracle, seed)
    assert_prints(r_oracle, "fit", fit)
    assert_prints(r_oracle, "summary(fit)", r.summary(fit))
    assert_prints(r_oracle, "anova(fit)", r.anova(fit))
    assert_prints(r_oracle, "drop1(fit, test = 'F')", r.drop1(fit, test="F"))
    assert_prints(r_oracle, "-2 * logLik(fit)", r.multiply(-2, r.logLik(fit)))


@pytest.mark.parametrize("seed", range(42))
def test_random_fits_have_r_s_values(r_oracle, seed):
    fit, _ = fit_both(r_oracle, seed)
    r_oracle.assert_same("fit", fit, model=True)
    r_oracle.assert_same("summary(fit)", r.summary(fit), model=True)
    r_oracle.assert_same("anova(fit)", r.anova(fit), model=True)
    for name in EXTRACTORS.split():
        r_oracle.assert_same(f"{name.replace('_', '.')}(fit)", getattr(r, name)(fit), model=True)


@pytest.mark.parametrize("seed", range(28))
def test_random_predictions(r_oracle, seed):
    fit, d = fit_both(r_oracle, seed)
    new = d.iloc[5 : 6 + seed % 5].assign(x=0.25)
    r_oracle.eval("new <- rows; NULL", rows=new)
    for code, arguments in [
        ("new", {"newdata": new}),
        ("new, se.fit = TRUE", {"newdata": new, "se_fit": True}),
        ("new, interval = 'pred', level = 0.9", {"newdata": new, "interval": "pred", "level": 0.9}),
        ("interval = 'confidence', se.fit = TRUE", {"interval": "confidence", "se_fit": True}),
        ("new, type = 'terms'", {"newdata": new, "type": "terms"}),
    ]:
        ours = quietly(r.predict, fit, **arguments)
        r_oracle.assert_same(f"predict(fit, {code})", ours, model=True)


SMALL = {"y": [1, 3, 2, 5, np.nan, 7], "x": [1, 2, 3, 4, 5, 6], "w": [1, 2, 0, 1, 1, 3]}


@pytest.mark.parametrize(
    "formula",
    ["y ~ 0", "y ~ 1", "y ~ x + I(2 * x) + w", "y ~ factor(x)", "y ~ 0 + x", "y ~ I(0 * x) + x"],
)
def test_degenerate_fits(r_oracle, formula):
    d = pd.DataFrame(SMALL)
    fit = r.lm(formula, d, data_name="d")
    r_oracle.eval(f"fit <- lm({formula}, d); NULL", d=d)
    assert_prints(r_oracle, "fit", fit)
    assert_prints(r_oracle, "summary(fit)", r.summary(fit))
    assert_prints(r_oracle, "anova(fit)", quietly(r.anova, fit))


def test_a_perfect_fit_warns(r_oracle):
    data = {"x": np.arange(1.0, 7), "y": 2 * np.arange(1.0, 7)}
    with pytest.warns(r.RWarning, match="essentially perfect fit"):
        summary = r.summary(r.lm("y ~ x", data))
    r_oracle.assert_same("summary(lm(y ~ x))$r.squared", summary.r_squared, **data)


def test_print_arguments(r_oracle):
    fit, _ = fit_both(r_oracle, 5)
    assert_prints(r_oracle, "print(fit, digits = 9)", fit, digits=9)
    code = "print(summary(fit, correlation = TRUE), digits = 6, signif.stars = FALSE)"
    assert_prints(r_oracle, code, r.summary(fit, correlation=True), digits=6, signif_stars=False)
    assert_prints(r_oracle, "print(anova(fit), digits = 3)", r.anova(fit), digits=3)


def test_long_calls_break_as_in_r(r_oracle):
    iris = r.data("iris")
    formula = (
        "Sepal.Length ~ Sepal.Width * Petal.Length + log(Petal.Width) * Species + I(Sepal.Width^2)"
    )
    call = f"lm({formula}, iris, w = 1/Sepal.Width, subset = Petal.Length > 1.2 & Sepal.Width < 4)"
    rows = "Petal.Length > 1.2 & Sepal.Width < 4"
    fit = r.lm(formula, iris, rows, 1 / iris["Sepal.Width"], call=call)
    assert_prints(r_oracle, f"fit <- {call}; fit", fit)
    smaller = r.update(fit, ". ~ . - log(Petal.Width):Species")
    assert_prints(r_oracle, "less <- update(fit, . ~ . - log(Petal.Width):Species); less", smaller)
    assert_prints(r_oracle, "anova(less, fit)", r.anova(smaller, fit))
    assert_prints(r_oracle, "anova(fit, less, test = 'Chisq')", r.anova(fit, smaller, test="Chisq"))
    assert_prints(r_oracle, "AIC(fit, less)", r.AIC(fit, smaller, data_name=["fit", "less"]))
    changed = r.update(smaller, weights=None, data=iris.iloc[1:], data_name="iris[-1, ]")
    assert_prints(r_oracle, "update(less, weights = NULL, data = iris[-1, ])", changed)


@pytest.mark.parametrize("extra", ["", " + I(x + z)"])
def test_large_fits_take_the_blocked_path_to_the_same_answer(r_oracle, extra):
    d, formula = random_frame(2, rows=6000), f"y ~ x{extra} + z + g * o * s * b + factor(k)"
    fit = r.lm(formula, d)
    r_oracle.assert_same(f"fit <- lm({formula}, d)", fit, model=True, d=d)
    r_oracle.assert_same("hatvalues(fit)", r.hatvalues(fit), model=True)
    r_oracle.assert_same("anova(fit)", r.anova(fit), model=True)


def test_new_data_are_checked(r_oracle):
    d = random_frame(2)
    fit = r.lm("y ~ x + g", d)
    ours = r.predict(fit, {"x": [1, np.nan, 2], "g": ["high", "low", None]})
    code = "predict(lm(y ~ x + g, d), list(x = c(1, NA, 2), g = c('high', 'low', NA)))"
    r_oracle.assert_same(f"is.na({code})", r.is_na(ours), d=d)
    with pytest.raises(r.RError, match="factor g has new level top"):
        r.predict(fit, {"x": 1, "g": "top"})
    with pytest.raises(r.RError, match='fitted with type "factor" but type "numeric"'):
        r.predict(fit, {"x": 1, "g": 1})
    with pytest.raises(r.RError, match="object 'g' not found"):
        r.predict(fit, {"x": 1})
    with pytest.warns(r.RWarning, match="'newdata' had 1 row"):
        r.predict(r.lm("d$y ~ d$x", {"d": d}), pd.DataFrame({"x": [1]}))


@pytest.mark.parametrize(
    ("formula", "arguments", "reason"),
    [
        ("g ~ x", {}, "response 'g' must be numeric"),
        ("~ x", {}, "needs a response"),
        ("y ~ log(k - 1)", {}, "NA/NaN/Inf in 'log\\(k - 1\\)'"),
        ("y ~ x", {"weights": "x"}, "negative weights"),
        ("y ~ x", {"subset": "x > 99"}, "0 \\(non-NA\\) cases"),
        ("y ~ x + I(2 * x)", {"singular_ok": False}, "singular fit"),
        ("y ~ x", {"method": "model.frame"}, "not implemented"),
    ],
)
def test_bad_input_is_named(formula, arguments, reason):
    with pytest.raises(r.RError, match=reason):
        r.lm(formula, random_frame(2), **arguments)


def test_a_fit_shares_no_memory_with_its_data_or_results():
    x, y = np.arange(9.0), np.arange(9.0) ** 2
    expected = repr(r.summary(r.lm("y ~ x", {"x": x, "y": y})))
    fit = r.lm("y ~ x", {"x": x, "y": y})
    for values in (x, y, r.coef(fit), r.resid(fit), r.fitted(fit), r.model_matrix(fit)):
        values[:] = 0
    assert repr(r.summary(fit)) == expected
    assert repr(r.summary(pickle.loads(pickle.dumps(fit)))) == expected
    assert repr(copy.deepcopy(r.summary(fit))) == expected


def test_hat(r_oracle):
    m = np.random.default_rng(1).normal(size=(9, 2))
    r_oracle.assert_same("hat(x)", r.hat(m), x=m)
    r_oracle.assert_same("hat(x, FALSE)", r.hat(m, False))


def test_subsets_by_name_and_with_na(r_oracle):
    cars = r.data("mtcars")
    names = list(cars.index[::3])
    ours = r.resid(r.lm("mpg ~ wt", cars, names))
    r_oracle.assert_same("resid(lm(mpg ~ wt, mtcars, rows))", ours, model=True, rows=names)
    fit = r.lm("Wind ~ Temp", r.data("airquality"), "Ozone > 30", data_name="airquality")
    assert_prints(r_oracle, "summary(lm(Wind ~ Temp, airquality, Ozone > 30))", r.summary(fit))


def test_loose_variables(r_oracle):
    loose = {name: column.to_numpy() for name, column in random_frame(2)[["y", "x", "u"]].items()}
    fit = r.lm("y ~ u", {"y": loose["y"], "u": loose["u"]})
    r_oracle.eval("fit <- lm(y ~ u); NULL", **loose)
    assert_prints(r_oracle, "fit$call", fit.call)
    best = r.step(fit, "~ . + x", trace=0, env={"x": loose["x"]})
    assert_prints(r_oracle, "step(fit, ~ . + x, trace = 0)", best)
    assert_prints(r_oracle, "update(fit, . ~ . * x)", r.update(fit, ". ~ . * x", env=loose))
    with pytest.warns(r.RWarning, match="none of the model's variables"):
        r.predict(fit, {"U": 1})


def test_an_offset_argument_is_evaluated_in_new_data(r_oracle):
    d, call = random_frame(2), "lm(y ~ x, d, offset = 2 * u)"
    fit, new = r.lm("y ~ x", d, offset=2 * d["u"], call=call), d.iloc[::-1]
    r_oracle.assert_same(f"predict({call}, new)", r.predict(fit, new), model=True, d=d, new=new)
    with pytest.warns(r.RWarning, match="offset of the fit was used"):
        r.predict(r.lm("y ~ x", d, offset=2 * d["u"]), new)


def test_na_actions_as_functions(r_oracle):
    d = random_frame(3)
    fit = r.lm("y ~ x", d, na_action=r.na_exclude, data_name="d")
    r_oracle.assert_same(
        "fit <- lm(y ~ x, d, na.action = na.exclude); resid(fit)", r.resid(fit), model=True, d=d
    )
    assert_prints(r_oracle, "fit", fit)
    r_oracle.assert_same("lm.influence(fit)", r.lm_influence(fit), model=True)
    assert_prints(r_oracle, "na.exclude(c(1, NA))", r.na_exclude([1, r.NA]))
    with pytest.raises(r.RError, match="missing values"):
        r.na_fail(d)


def test_dropping_the_last_term_keeps_the_offset(r_oracle):
    # R's own drop1 forgets the offset when no column is left.
    d = random_frame(2)
    ours = r.drop1(r.lm("y ~ 0 + x + offset(u)", d))["RSS"].iloc[1]
    r_oracle.assert_same("sum((d$y - d$u)^2)", ours, d=d)


def test_a_call_with_a_function_in_it_is_shown_as_written():
    call = "lm(y ~ x, Filter(function(v) TRUE, d))"
    fit = r.lm("y ~ x", random_frame(2), call=call)
    assert repr(fit).split("\n")[2] == call
    assert r.update(fit, "~ . + z").call == "lm(formula = y ~ x + z, data = data)"
