"""Hypothesis tests, optimisers and smoothers."""

from case import Case

MEDIUM, SMALL = (30, 100_000), (30, 5000)
# These come from a Fourier transform or from sums that cancel, so judge them by the largest.
WHOLE = {"model": True}
LOSS = {
    "r_setup": "loss <- function(p) -sum(dnorm(x, p[1], exp(p[2]), log = TRUE))",
    "python_setup": "loss = lambda p: -r.sum(r.dnorm(x, p[0], r.exp(p[1]), log=True))",
    "sizes": (30, 10_000),
}
COUNTS = "counts <- unclass(table(g, b)); square <- unclass(table(h, b))"


def same(function, arguments, python=None, **options):
    """A call whose arguments, unless ``python`` is given, read the same in both languages."""
    call = f"r.{function}({python or arguments})"
    return Case(function, f"{function.replace('_', '.')}({arguments})", call, **options)


CASES = [
    same("t_test", "x, y"),
    Case("t_test", "t.test(x, y)$p.value", "r.t_test(x, y).p_value"),
    Case("t_test", "t.test(x ~ h, d)$p.value", "r.t_test('x ~ h', d).p_value"),
    same("oneway_test", "x ~ g, d", "'x ~ g', d", sizes=MEDIUM),
    same("var_test", "x, y", sizes=MEDIUM),
    same("bartlett_test", "x, g", sizes=MEDIUM, options={"absolute": 1e-12}),
    same("wilcox_test", "x, y", sizes=MEDIUM),
    same("wilcox_test", "x, y, conf.int = TRUE", "x, y, conf_int=True", sizes=SMALL),
    same("kruskal_test", "x, g", sizes=MEDIUM),
    same("cor_test", "x, u"),
    same("cor_test", "x, u, method = 'spearman'", sizes=MEDIUM),
    same("cor_test", "x, u, method = 'kendall'", sizes=SMALL),
    same("ks_test", "x, y", sizes=MEDIUM),
    same("ks_test", "x, 'pnorm'", sizes=MEDIUM),
    same("shapiro_test", "x", sizes=SMALL),
    same("chisq_test", "g, b", "g, b, data_name='g and b'"),
    same("chisq_test", "counts", setup=COUNTS, sizes=SMALL),
    same(
        "chisq_test",
        "counts, simulate.p.value = TRUE",
        "counts, simulate_p_value=True",
        setup=COUNTS,
        sizes=SMALL,
    ),
    same("mcnemar_test", "square", setup=COUNTS, sizes=SMALL),
    same("fisher_test", "square", setup=COUNTS, sizes=SMALL),
    same("fisher_test", "counts", setup=COUNTS, sizes=(30, 600)),
    same("binom_test", "12, n, 0.3"),
    same("prop_test", "square", setup=COUNTS, sizes=SMALL),
    same("fligner_test", "x, g", sizes=MEDIUM),
    same("friedman_test", "m", "m, data_name='m'", sizes=MEDIUM),
    same(
        "poisson_test", "n, 2, 0.45 * n", "n, 2, 0.45 * n, data_name='n time base: 2'", sizes=SMALL
    ),
    *[
        same(name, "k, m", "k, m, data_name='k out of m'", setup="m <- k + 9", sizes=(4, 30))
        for name in ("prop_trend_test", "pairwise_prop_test")
    ],
    same("p_adjust", "u, 'BH'"),
    same("pairwise_t_test", "x, g", sizes=MEDIUM),
    same("pairwise_wilcox_test", "x, g", sizes=MEDIUM),
    same(
        "power_t_test",
        "delta = 3 / sqrt(n), power = 0.8",
        "delta=3 / n**0.5, power=0.8",
    ),
    same("power_prop_test", "n, 0.5, 0.6"),
    same("density", "x", options=WHOLE),
    *[same(f"bw_{rule}", "x") for rule in ("nrd0", "nrd", "SJ", "ucv", "bcv")],
    Case("ecdf", "ecdf(x)(y)", "r.ecdf(x)(y)"),
    Case("knots", "knots(ecdf(x))", "r.knots(r.ecdf(x))"),
    same("approx", "x, u, y"),
    Case("approxfun", "approxfun(x, u)(0.1)", "r.approxfun(x, u)(0.1)"),
    same("lowess", "x, y", sizes=MEDIUM, options=WHOLE),
    same("acf", "x, plot = FALSE", "x, plot=False", options=WHOLE),
    same("pacf", "x, plot = FALSE", "x, plot=False", options=WHOLE),
    same("ccf", "x, y, plot = FALSE", "x, y, plot=False", options=WHOLE),
    same("ppoints", "n"),
    same("jitter", "k"),
    same("optim", "c(1, 1), loss", "[1, 1], loss", **LOSS),
    *[
        same(
            "optim",
            f"c(1, 1), loss, method = '{method}'",
            f"[1, 1], loss, method='{method}'",
            options={"absolute": 1e-8},
            **LOSS,
        )
        for method in ("BFGS", "L-BFGS-B")
    ],
    same("optimHess", "c(1, 1), loss", "[1, 1], loss", **LOSS),
    *[
        same(name, "function(p) loss(c(0, p)), c(-3, 3)", "lambda p: loss([0, p]), [-3, 3]", **LOSS)
        for name in ("optimize", "optimise")
    ],
    same(
        "uniroot",
        "function(q) pnorm(q) - 1 / n, c(-9, 9)",
        "lambda q: r.pnorm(q) - 1 / n, [-9, 9]",
        options={"absolute": 1e-15},
    ),
    Case(
        "integrate", "integrate(dnorm, -1, n)$value", "r.integrate(r.dnorm, -1, n).value", (3, 30)
    ),
    Case("integrate", "integrate(dnorm, -Inf, 1)$value", "r.integrate(r.dnorm, -r.Inf, 1).value"),
]
