import numpy as np
import pandas as pd
import pytest
from support.model_data import assert_prints, quietly, random_frame, random_terms

import rtwin as r
from rtwin.stats.formulas.groups import split_response


@pytest.mark.parametrize("seed", range(60))
def test_random_design_matrices(r_oracle, seed):
    d, formula = random_frame(seed), f"y ~ {random_terms(seed, 5)}"
    ours = r.model_matrix(formula, d)
    r_oracle.assert_same(f"model.matrix({formula}, d)", ours, model=True, strict=True, d=d)


@pytest.mark.parametrize(
    "side",
    [
        ".",
        "(g + h + x)^2 - x:g",
        "0 + x:g + x:h",
        "0 + x + g:h + o",
        "0 + g:h + o:x:s",
        "1",
        "cbind(x, z) + cbind(x, x^2) + cbind(a = u)",
        "poly(u, 3, raw = TRUE) + poly(u, degree = 1) + poly(w, 7)",
        "relevel(g, 'high') + relevel(g, ref = 'low') + as.factor(k) + ordered(k)",
        "factor(k, levels = 5:1, labels = c('e', 'd', 'c', 'b', 'a')) + as.numeric(g)",
        "I(x > 0 & !b) + I(g == 'low') + I(k %in% c(1, 2)) + I(k %% 2) + I(-x) + I(k %/% 2)",
        "I((z - mean(z)) / sd(z)) + sqrt(w) + exp(u) + log(w, 2) + sin(2 * pi * u) + abs(z)",
        "ifelse(b, x, 0) + cut(u, 3) + pmax(z, 0) + interaction(g, b) + scale(z, scale = FALSE)",
        "x + offset(w) + y",
    ],
)
def test_what_formulas_can_compute(r_oracle, side):
    d = random_frame(3)
    ours = quietly(r.model_matrix, f"y ~ {side}", d)
    r_oracle.assert_same(f"model.matrix(y ~ {side}, d)", ours, model=True, strict=True, d=d)


def test_loose_variables_and_functions(r_oracle):
    d, m = random_frame(2), np.random.default_rng(1).normal(size=(10, 2))
    formula = "d$y ~ d$x + d[, 'z'] + d[['g']] + twice(d$u) + I(d$w^p)"
    ours = r.model_matrix(formula, {"d": d, "p": 2, "twice": lambda v: 2 * v})
    r_oracle.assert_same(f"twice <- function(v) 2 * v; model.matrix({formula})", ours, d=d, p=2)
    ours = r.model_matrix("~ m + m[, 1]:v", {"m": m}, env={"v": range(10)})
    r_oracle.assert_same("model.matrix(~ m + m[, 1]:v)", ours, m=m, v=range(10))


def test_model_frames(r_oracle):
    d = random_frame(9)
    ours = r.model_frame("log(size) ~ x * g + s + b + k", d, subset="k > 1")
    r_oracle.assert_same("model.frame(log(size) ~ x * g + s + b + k, d, subset = k > 1)", ours, d=d)
    ours = r.model_frame("y ~ x", d, na_action="na.pass", subset=[-1, -2])
    r_oracle.assert_same("model.frame(y ~ x, d, na.action = na.pass, subset = -(1:2))", ours)
    with pytest.raises(r.RError, match="missing values in object"):
        r.model_frame("y ~ x", d, na_action="na.fail")
    with pytest.raises(r.RError, match="'x' has 3, not 2"):
        r.model_frame("y ~ x", {"y": [1, 2], "x": [1, 2, 3]})


@pytest.mark.parametrize("scheme", ["treatment", "SAS", "sum", "helmert", "poly"])
@pytest.mark.parametrize("n", [2, 3, 7, 30, ["b", "a", "c"]])
def test_contrast_matrices(r_oracle, scheme, n):
    make = getattr(r, f"contr_{scheme}")
    r_oracle.assert_same(f"contr.{scheme}(n)", make(n), model=True, n=n)
    r_oracle.assert_same(
        f"contr.{scheme}(n, contrasts = FALSE)", make(n, contrasts=False), model=True
    )


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("contr.sum(3)", lambda: r.contr_sum(3)),
        ("contr.helmert", lambda: r.contr_helmert),
        ("'contr.sum'", lambda: "contr.sum"),
        ("c(-1, 0, 1)", lambda: [-1, 0, 1]),
        ("cbind(lin = c(-1, 0, 1))", lambda: r.cbind(lin=[-1, 0, 1])),
        ("contr.treatment(3, base = 2)", lambda: r.contr_treatment(3, base=2)),
    ],
)
def test_assigned_contrasts_follow_a_factor_through_data_frames(r_oracle, code, value):
    d = random_frame(2)
    r_oracle.eval(f"e <- d; contrasts(e$g) <- {code}", d=d)
    ours = r.model_matrix("~ g * x", d, {"g": value()})
    r_oracle.assert_same(f"model.matrix(~ g * x, d, list(g = {code}))", ours, model=True)
    e = d.assign(g=r.set_contrasts(d["g"], value()))
    r_oracle.assert_same("contrasts(e$g)", r.contrasts(e["g"]), model=True)
    r_oracle.assert_same("contrasts(d$g)", r.contrasts(d["g"]))
    ours = r.coef(r.lm("y ~ g", e[e["k"] > 1].copy()))
    r_oracle.assert_same("coef(lm(y ~ g, e[e$k > 1, ]))", ours, model=True)


def test_the_contrasts_option(r_oracle):
    d, saved = random_frame(2), r.options(contrasts=["contr.sum", "contr.helmert"])
    try:
        ours = r.model_matrix("~ g + o + b", d)
    finally:
        r.options(saved)
    code = 'options(contrasts = c("contr.sum", "contr.helmert")); model.matrix(~ g + o + b, d)'
    r_oracle.assert_same(code, ours, strict=True, d=d)


@pytest.mark.parametrize("base", range(1, 5))
def test_any_level_can_be_the_base(r_oracle, base):
    r_oracle.assert_same(f"contr.treatment(4, {base})", r.contr_treatment(4, base))


def test_poly(r_oracle):
    x = np.array([1.5, 2, 4, 7, 11, 12])
    r_oracle.assert_same("p <- poly(x, 3)", r.poly(x, 3), model=True, x=x)
    assert_prints(r_oracle, "p", r.poly(x, 3))
    ours = r.poly([3, 20], 3, coefs=r.poly(x, 3).attributes["coefs"])
    r_oracle.assert_same("predict(p, c(3, 20))", ours, model=True)
    with pytest.raises(r.RError, match="less than number of unique points"):
        r.poly([1, 1, 2], 2)


@pytest.mark.parametrize("drop", [True, False])
@pytest.mark.parametrize("factors", [["g"], ["h", "k"], ["b", "s", "o"]])
def test_splitting_a_response(r_oracle, factors, drop):
    d, formula = random_frame(6), f"y ~ {' + '.join(factors)}"
    groups = split_response(formula, d, drop=drop)
    code = f"m <- model.frame({formula}, d); split(m[[1]], m[-1], drop = drop)"
    r_oracle.assert_same(
        code, dict(zip(groups.labels, groups.samples, strict=True)), d=d, drop=drop
    )


def test_ambiguous_data_are_refused():
    twice = pd.DataFrame([[1.0, 2.0, 3.0]], columns=["y", "x", "x"])
    with pytest.raises(r.RError, match="more than one column named 'x'"):
        r.model_matrix("y ~ x", twice)
    with pytest.raises(r.RError, match="2 or more levels, and 'g' has 1"):
        r.model_matrix("~ g", {"g": ["a", "a"]})
    with pytest.raises(r.RError, match="numeric variable stored as text"):
        r.model_matrix("~ g", {"g": [str(i) for i in range(6000)]})
