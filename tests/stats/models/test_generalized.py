import numpy as np
import pandas as pd
import pytest
from support.model_data import assert_prints, quietly, random_frame, random_terms

import rtwin as r

MODELS = [
    ("yes", "binomial", lambda: r.binomial),
    ("count", "poisson", lambda: r.poisson),
    ("cbind(count, k)", 'binomial(link = "probit")', lambda: r.binomial("probit")),
    ("size", 'Gamma(link = "log")', lambda: r.Gamma("log")),
    ("count", '"quasipoisson"', lambda: "quasipoisson"),
    ("y", "gaussian()", lambda: r.gaussian()),
    ("cbind(count, k)", 'quasibinomial(link = "cloglog")', lambda: r.quasibinomial("cloglog")),
    ("size", 'inverse.gaussian(link = "log")', lambda: r.inverse_gaussian("log")),
    ("factor(yes)", 'binomial(link = "cauchit")', lambda: r.binomial("cauchit")),
    ("count", 'poisson(link = "sqrt")', lambda: r.poisson("sqrt")),
    ("size", 'quasi(link = "log", variance = "mu")', lambda: r.quasi("log", "mu")),
]
VARIANTS = [
    ("", {}),
    (", weights = k", {"weights": "k"}),
    (", offset = u/4", {"offset": "u/4"}),
    (", na.action = na.exclude", {"na_action": "na.exclude"}),
]
EXTRACTORS = (
    "coef fitted residuals vcov logLik AIC BIC deviance nobs hatvalues rstandard rstudent "
    "cooks_distance predict weights confint_default extractAIC"
)


def fit_both(r_oracle, seed):
    response, family_code, family = MODELS[seed % len(MODELS)]
    code, arguments = VARIANTS[seed % len(VARIANTS)]
    d, formula = random_frame(seed, rows=120), f"{response} ~ {random_terms(seed, 2, '+*')}"
    formula = formula.removesuffix(" - 1") if "link" in family_code else formula
    r_oracle.eval(f"fit <- glm({formula}, {family_code}, d{code}); NULL", d=d)
    return quietly(r.glm, formula, family(), d, data_name="d", **arguments), d


@pytest.mark.parametrize("seed", range(44))
def test_random_fits_print_as_in_r(r_oracle, seed):
    fit, _ = fit_both(r_oracle, seed)
    assert_prints(r_oracle, "fit", fit)
    assert_prints(r_oracle, "summary(fit)", r.summary(fit))
    assert_prints(r_oracle, "anova(fit)", quietly(r.anova, fit))
    test = ("Chisq", "F", "none")[seed % 3]
    assert_prints(r_oracle, f"drop1(fit, test = '{test}')", quietly(r.drop1, fit, test=test))


@pytest.mark.parametrize("seed", range(44))
def test_random_fits_have_r_s_values(r_oracle, seed):
    fit, d = fit_both(r_oracle, seed)
    r_oracle.assert_same("fit", fit, model=True)
    r_oracle.assert_same("summary(fit)", r.summary(fit), model=True)
    for name in EXTRACTORS.split():
        r_oracle.assert_same(f"{name.replace('_', '.')}(fit)", getattr(r, name)(fit), model=True)
    for kind in ("pearson", "working", "response"):
        r_oracle.assert_same(f"resid(fit, '{kind}')", r.resid(fit, kind), model=True)
    new = d.dropna().iloc[: 1 + seed % 3]
    for kind in ("link", "response"):
        ours = quietly(r.predict, fit, new, kind, True)
        r_oracle.assert_same(f"predict(fit, new, '{kind}', TRUE)", ours, model=True, new=new)


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 5, 6, 7, 11, 12, 13, 14])
def test_profile_intervals(r_oracle, seed):
    fit, _ = fit_both(r_oracle, seed)
    r_oracle.assert_same("confint(fit)", quietly(r.confint, fit), model=True)
    r_oracle.assert_same("confint(fit, 1, 0.8)", quietly(r.confint, fit, 1, 0.8), model=True)


def test_comparing_fits(r_oracle):
    d = random_frame(2)
    for family in ("poisson", "quasipoisson"):
        sides = ("1", "x + g", "x", "x * g")
        fits = [r.glm(f"count ~ {side}", family, d) for side in sides]
        code = ", ".join(f"glm(count ~ {side}, {family}, d)" for side in sides)
        r_oracle.eval("d <- e; NULL", e=d)
        assert_prints(r_oracle, f"anova({code})", r.anova(*fits))
        assert_prints(r_oracle, f"anova({code}, test = 'LRT')", r.anova(*fits, test="LRT"))
        assert_prints(r_oracle, f"anova({code}, test = FALSE)", r.anova(*fits, test=False))
        assert_prints(r_oracle, f"anova({code}, test = 'F')", quietly(r.anova, *fits, test="F"))


def test_separation_warns_as_in_r(r_oracle):
    data = {"x": np.arange(10.0), "y": np.arange(10) > 4}
    with pytest.warns(r.RWarning) as caught:
        fit = r.glm("y ~ x", r.binomial, data)
    outcome = r_oracle.run("glm(y ~ x, binomial)$iter", **data)
    assert [str(w.message) for w in caught] == list(outcome.warnings)
    assert fit.iter == outcome.value


def test_steps_are_halved_at_the_boundary(r_oracle):
    data = {"x": np.arange(8.0), "y": np.array([0, 0, 1, 0, 3, 6, 9, 14.0])}
    with pytest.warns(r.RWarning, match="step size truncated"):
        fit = r.glm("y ~ x", r.poisson("identity"), data, start=[1, 1], maxit=6)
    code = "glm(y ~ x, poisson('identity'), start = c(1, 1), maxit = 6)"
    r_oracle.assert_same(f"coef({code})", r.coef(fit), model=True, **data)
    with pytest.raises(r.RError, match="please supply starting values"):
        r.glm("y ~ x", r.poisson("identity"), data)


def test_unusual_fits_print_as_in_r(r_oracle):
    d = random_frame(2)
    r_oracle.eval("d <- e; NULL", e=d)
    for formula, arguments, code in [
        ("count ~ x + I(2 * x)", {}, ""),
        ("count ~ 0 + offset(u)", {}, ""),
        ("count ~ x", {"weights": "k - 1"}, ", weights = k - 1"),
        ("count ~ x", {"control": {"maxit": 2}}, ", control = list(maxit = 2)"),
    ]:
        fit = quietly(r.glm, formula, r.poisson, d, data_name="d", **arguments)
        assert_prints(r_oracle, f"fit <- glm({formula}, poisson, d{code}); fit", fit)
        assert_prints(r_oracle, "summary(fit)", r.summary(fit))
    code = "print(summary(fit, dispersion = 2, correlation = TRUE), show.residuals = TRUE)"
    summary = r.summary(fit, dispersion=2, correlation=True)
    assert_prints(r_oracle, code, summary, show_residuals=True)


@pytest.mark.parametrize(
    ("formula", "family", "reason"),
    [
        ("count ~ x", "binomial", "y values must be 0 <= y <= 1"),
        ("s ~ x", "binomial", "use factor"),
        ("x ~ z", "poisson", "negative values not allowed"),
        ("count ~ z", "Gamma", "non-positive values"),
        ("y ~ z", "normal", "'family' not recognized"),
    ],
)
def test_responses_outside_the_family_are_refused(formula, family, reason):
    with pytest.raises(r.RError, match=reason):
        r.glm(formula, family, random_frame(2))


@pytest.mark.parametrize("seed", [0, 1, 5, 8, 12, 16])
def test_simulation_draws_r_s_numbers(r_oracle, seed):
    fit, _ = fit_both(r_oracle, seed)
    r.set_seed(5)
    before = r.random_seed()
    r_oracle.assert_same(
        "simulate(fit, 2, seed = 3)", quietly(r.simulate, fit, 2, seed=3), model=True
    )
    assert (r.random_seed() == before).all()
    r_oracle.assert_same("set.seed(5); simulate(fit)", quietly(r.simulate, fit), model=True)


def test_the_traps_of_other_libraries(r_oracle):
    d = pd.DataFrame({"x": range(1, 9), "y": [2, 1, 4, 3, 7, 5, 9, 8], "g": list("aaababbb")})
    d["z"] = [0, 0, 1, 0, 1, 0, 1, 1]
    squares = r.anova(r.lm("y ~ x + g", d)).loc[["x", "g"], "Sum Sq"].to_numpy()
    r_oracle.assert_same('anova(lm(y ~ x + g, d))[c("x", "g"), "Sum Sq"]', squares, d=d)
    r_oracle.assert_same("AIC(lm(y ~ x, d))", r.AIC(r.lm("y ~ x", d)))
    r_oracle.assert_same(
        "coef(glm(z > 0 ~ x, binomial, d))", r.coef(r.glm("z > 0 ~ x", r.binomial, d))
    )
    fit = r.glm("cbind(y, 10 - y) ~ x", r.binomial("cloglog"), d)
    r_oracle.assert_same('coef(glm(cbind(y, 10 - y) ~ x, binomial("cloglog"), d))', r.coef(fit))


def test_a_warning_points_at_the_caller():
    with pytest.warns(r.RWarning) as caught:
        r.glm("y ~ x", r.binomial, {"x": range(8), "y": [0] * 4 + [1] * 4})
    assert {warning.filename for warning in caught} == {__file__}
