from case import Case

MODEL = {"model": True}
MEDIUM = (30, 100_000)
SAME = (30, 30)
# ?qtukey promises only four decimals, and ?ptukey eight.
TUKEY = {"model": True}
FITS = {
    "lm": ("lm(y ~ x + g, d)", 'r.lm("y ~ x + g", d, data_name="d")'),
    "glm": ("glm(b ~ x + g, binomial, d)", 'r.glm("b ~ x + g", r.binomial, d, data_name="d")'),
    "aov": ("aov(y ~ g * h, d)", 'r.aov("y ~ g * h", d, data_name="d")'),
}
CURVE = "e <- data.frame(u, v = 3 * exp(u) + x / 10)"


def on_fit(function, r_arguments="", python_arguments="", kind="lm", package="", **settings):
    """A function applied to a model that was fitted beforehand."""
    r, python = (
        f"{package}{function.replace('_', '.')}(fit{r_arguments})",
        f"r.{function}(fit{python_arguments})",
    )
    if settings.get("compare") == "text":
        r, python = f"print({r})", f"r.print({python})"
    return Case(
        function,
        r,
        python,
        r_setup=f"fit <- {FITS[kind][0]}",
        python_setup=f"fit = {FITS[kind][1]}",
        **{"options": MODEL, **settings},
    )


def small(function, r, python, **settings):
    """A call whose work does not grow with n."""
    return Case(function, r, python, SAME, **settings)


EXTRACTORS = (
    "coef coefficients fitted fitted_values residuals resid predict vcov confint confint_default "
    "logLik AIC BIC deviance df_residual nobs sigma extractAIC anova hatvalues rstandard rstudent "
    "cooks_distance dffits dfbeta dfbetas model_matrix drop1 "
    "lm_influence predict_lm summary_lm summary_aov"
)
FAMILIES = "gaussian binomial poisson Gamma inverse_gaussian quasi quasibinomial quasipoisson"

CASES = [
    on_fit("covratio", sizes=MEDIUM),
    on_fit("influence", sizes=MEDIUM),
    on_fit("influence_measures", sizes=MEDIUM),
    *[on_fit(name, package="MASS::", sizes=MEDIUM) for name in ("stdres", "studres")],
    Case(
        "fitdistr",
        "MASS::fitdistr(w, 'lognormal')",
        "r.fitdistr(w, 'lognormal')",
        MEDIUM,
        options=MODEL,
    ),
    Case(
        "boxcox",
        "MASS::boxcox(w ~ x, plotit = FALSE)",
        "r.boxcox('w ~ x', plotit=False, env={'w': w, 'x': x})",
        MEDIUM,
        options=MODEL,
    ),
    Case(
        "lm_fit",
        "lm.fit(X, y)$coefficients",
        "r.lm_fit(X, y)['coefficients']",
        setup="X <- cbind(1, x, u)",
    ),
    Case("lm", "coef(lm(y ~ x))", 'r.coef(r.lm("y ~ x", {"x": x, "y": y}))', options=MODEL),
    Case("lm", "coef(lm(y ~ x * g + k, d))", 'r.coef(r.lm("y ~ x * g + k", d))', options=MODEL),
    Case("lm", "resid(lm(y ~ x + s, d))", 'r.resid(r.lm("y ~ x + s", d))', options=MODEL),
    Case(
        "lm",
        "coef(summary(lm(y ~ x + g, d)))",
        'r.coef(r.summary(r.lm("y ~ x + g", d)))',
        options=MODEL,
    ),
    Case(
        "lm",
        f"print(summary({FITS['lm'][0]}))",
        f"r.print(r.summary({FITS['lm'][1]}))",
        compare="text",
    ),
    Case(
        "lm",
        "coef(lm(y ~ factor(k) * poly(x, 2) + g * h, d))",
        'r.coef(r.lm("y ~ factor(k) * poly(x, 2) + g * h", d))',
        (300, 100_000),
        options=MODEL,
    ),
    Case("glm", f"coef({FITS['glm'][0]})", f"r.coef({FITS['glm'][1]})", options=MODEL),
    Case("glm", "AIC(glm(k ~ x, poisson, d))", 'r.AIC(r.glm("k ~ x", r.poisson, d))'),
    Case("aov", f"summary({FITS['aov'][0]})", f"r.summary({FITS['aov'][1]})", options=MODEL),
    *(on_fit(name) for name in EXTRACTORS.split()),
    on_fit("predict", ", d, interval = 'prediction'", ", d, interval='prediction'"),
    on_fit("predict", ", d, type = 'response'", ", d, type='response'", "glm"),
    on_fit("anova", kind="glm", sizes=MEDIUM),
    on_fit("confint", kind="glm", sizes=(30, 10_000)),
    on_fit("predict_glm", kind="glm"),
    on_fit("weights", kind="glm"),
    on_fit("formula", sizes=SAME, compare="text"),
    on_fit("update", ", . ~ . - g", ", '. ~ . - g'", compare="text", sizes=MEDIUM),
    on_fit("add1", ", ~ . + h + k", ", '~ . + h + k'", sizes=MEDIUM),
    on_fit(
        "step", ", ~ . + h + k, trace = 0", ", '~ . + h + k', trace=0", compare="text", sizes=MEDIUM
    ),
    on_fit("simulate", ", 2, seed = 1", ", 2, seed=1"),
    on_fit("TukeyHSD", kind="aov", options=TUKEY, sizes=MEDIUM),
    on_fit("model_tables", ", 'means'", ", 'means'", "aov", sizes=MEDIUM),
    Case("model_matrix", "model.matrix(~ x * g, d)", 'r.model_matrix("~ x * g", d)'),
    Case("model_frame", "model.frame(y ~ x + g, d)", 'r.model_frame("y ~ x + g", d)'),
    Case("poly", "poly(x, 3)", "r.poly(x, 3)", options=MODEL),
    Case("hat", "hat(m)", "r.hat(m)", (60, 1_000_000), options=MODEL),
    Case(
        "prcomp",
        "prcomp(m, scale. = TRUE)",
        "r.prcomp(m, scale_=True)",
        (60, 1_000_000),
        options=MODEL,
    ),
    Case(
        "nls",
        "coef(nls(v ~ a * exp(p * u), e, list(a = 2, p = 2)))",
        'r.coef(r.nls("v ~ a * exp(p * u)", e, {"a": 2, "p": 2}))',
        MEDIUM,
        setup=CURVE,
        # Its steps come from finite differences, and it stops at a relative offset of 1e-5.
        options={"tolerance": 1e-7},
    ),
    *(
        Case(f"na_{name}", f"na.{name}(x)", f"r.na_{name}(x)")
        for name in ("exclude", "fail", "pass")
    ),
    small("offset", "offset(x)", "r.offset(x)"),
    small("contrasts", "contrasts(g)", "r.contrasts(g)"),
    small(
        "set_contrasts",
        "contrasts(`contrasts<-`(g, value = contr.sum(3)))",
        "r.contrasts(r.set_contrasts(g, r.contr_sum(3)))",
    ),
    *(
        small(f"contr_{name}", f"contr.{name}(4)", f"r.contr_{name}(4)", options=MODEL)
        for name in ("treatment", "SAS", "sum", "helmert", "poly")
    ),
    *(
        small(name, f"{name.replace('_', '.')}()$linkinv(u)", f"r.{name}().linkinv(u)")
        for name in FAMILIES.split()
    ),
    small("glm_control", "glm.control(maxit = 9)", "r.glm_control(maxit=9)"),
    small("nls_control", "nls.control(9)$maxiter", 'r.nls_control(9)["maxiter"]'),
    small(
        "as_formula", 'print(as.formula("y~x+g"))', 'r.print(r.as_formula("y~x+g"))', compare="text"
    ),
    small(
        "reformulate",
        'print(reformulate(c("x", "g"), "y"))',
        'r.print(r.reformulate(["x", "g"], "y"))',
        compare="text",
    ),
    small("all_vars", "all.vars(y ~ log(x) + g)", 'r.all_vars("y ~ log(x) + g")'),
    Case("format_pval", "format.pval(u^9)", "r.format_pval(u**9)", (30, 10_000)),
    small(
        "printCoefmat",
        "printCoefmat(table)",
        "r.printCoefmat(table)",
        setup="table <- coef(summary(lm(y ~ x + g)))",
        compare="text",
    ),
]
