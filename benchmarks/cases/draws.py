"""Distributions, draws and the generator's state. The small size is one value."""

import re

from case import Case

# R's name: the points, the parameters, and SciPy's distribution with its parameters.
FAMILIES = {
    "unif": ("u", "-1, 2", "uniform", "-1, 3"),
    "norm": ("x", "1, 2", "norm", "1, 2"),
    "exp": ("w", "3", "expon", "0, 1 / 3"),
    "lnorm": ("w", "0.5, 2", "lognorm", "2, 0, 1.65"),
    "logis": ("x", "1, 2", "logistic", "1, 2"),
    "cauchy": ("x", "1, 2", "cauchy", "1, 2"),
    "weibull": ("w", "1.7, 2", "weibull_min", "1.7, 0, 2"),
    "gamma": ("w", "2.7, 2", "gamma", "2.7, 0, 0.5"),
    "chisq": ("w", "3", "chi2", "3"),
    "beta": ("u", "2.3, 5", "beta", "2.3, 5"),
    "t": ("x", "12", "t", "12"),
    "f": ("w", "3, 20", "f", "3, 20"),
    "pois": ("k", "4.2", "poisson", "4.2"),
    "binom": ("k", "20, 0.3", "binom", "20, 0.3"),
    "geom": ("k", "0.2", "geom", "0.2, -1"),
    "nbinom": ("k", "3, 0.4", "nbinom", "3, 0.4"),
    "hyper": ("k", "30, 40, 12", "hypergeom", "70, 30, 12"),
    "signrank": ("k", "12", None, None),
    "wilcox": ("k", "6, 8", None, None),
}
NONCENTRAL = {"chisq": "2", "beta": "2", "t": "0.5", "f": "2"}
NOT_IN_HEA = {"df"}
# SciPy takes minutes for a million of these.
SLOW_IN_SCIPY = {"phyper", "qhyper", "dhyper"}
MILLION = (1, 1_000_000)


def same(call, sizes=MILLION, *, hea=True, scipy=None, **more):
    """A case whose call reads the same in both languages."""
    python = re.sub(r"^[\w.]+", lambda name: name[0].replace(".", "_"), call)
    python = python.replace("TRUE", "True").replace("FALSE", "False")
    peers = ({"hea": f"hea.{python}"} if hea else {}) | ({"scipy": scipy} if scipy else {})
    return Case(python.partition("(")[0], call, f"r.{python}", sizes, peers=peers, **more)


def family_cases(name, points, parameters, rival, its_parameters):
    density = "pmf" if points == "k" else "pdf"
    for kind, first, method in zip(
        "dpqr", (points, points, "u", "n"), (density, "cdf", "ppf", "rvs"), strict=True
    ):
        arguments = f"{its_parameters}, size=n" if kind == "r" else f"{first}, {its_parameters}"
        has_rival = rival and kind + name not in SLOW_IN_SCIPY
        yield same(
            f"{kind}{name}({first}, {parameters})",
            hea=kind + name not in NOT_IN_HEA,
            scipy=has_rival and f"stats.{rival}.{method}({arguments})",
        )
        if name in NONCENTRAL:
            yield same(
                f"{kind}{name}({first}, {parameters}, {NONCENTRAL[name]})",
                (1, 2_000 if kind == "q" else 100_000),
                hea=False,
                options={} if kind == "r" else {"absolute": 1e-13},
            )


LECUYER = 'set.seed(1, "L\'Ecuyer-CMRG"); state <- .Random.seed; RNGkind("default")'
COVARIANCE = "mu <- c(a = 1, b = 2, c = 3); S <- matrix(c(4, 1, 0.5, 1, 3, -1, 0.5, -1, 2), 3)"
CASES = [case for name, family in FAMILIES.items() for case in family_cases(name, *family)]
CASES += [
    same("runif(n)", (1, 10_000_000)),
    same("rnorm(n)", (1, 10_000_000)),
    same("runif(15)", (1, 1)),
    same("rnorm(24)", (1, 1)),
    same("rnorm(n, x, w)", hea=False),
    same("dnorm(x, y, w, TRUE)", hea=False),
    same("dbinom(6, 9, u)", hea=False),
    same("rbinom(n, 1, u)"),
    same("rbinom(n, 1000, 0.3)"),
    same("rpois(n, 50)"),
    same("rgamma(n, 0.5)"),
    same("rhyper(n, 300, 400, 120)"),
    same("ptukey(w, 4, 20)", (1, 200), options={"absolute": 1e-13}),
    same("qtukey(u, 4, 20)", (1, 50)),
    *[
        same(f"{name}(w)", hea=False)
        for name in ("gamma", "lgamma", "factorial", "lfactorial", "digamma", "trigamma")
    ],
    same("beta(w, 2.5)", hea=False),
    same("lbeta(w, 2.5)", hea=False),
    same("choose(20, k)", hea=False),
    same("lchoose(20, k)", hea=False),
    same("pbirthday(n, 1e4 * n)", (23, 1_000_000), hea=False),
    same("qbirthday(0.5, n)", (365, 1_000_000), hea=False),
    same("sample(x)", (30, 1_000_000)),
    same("sample(k, n, TRUE)", (30, 1_000_000)),
    same("sample(w, n, TRUE, w)", (30, 1_000_000)),
    same("sample(w, n, FALSE, w)", (30, 20_000)),
    same("sample(s, 1)", (30, 1_000_000), hea=False),
    same("sample.int(6, n, TRUE)", hea=False),
    same("sample.int(1e9, n)", hea=False),
    same("rmultinom(n, 20, p)", setup="p <- c(0.2, 0.3, 0.5)"),
    same("dmultinom(k, prob=w)", (3, 10_000)),
    Case(
        "mvrnorm",
        "MASS::mvrnorm(n, mu, S)",
        "r.mvrnorm(n, mu, S)",
        MILLION,
        setup=COVARIANCE,
        options={"model": True},
    ),
    same("set.seed(n)", (1, 1)),
    Case("random_seed", ".Random.seed + 0L", "r.random_seed()", (1, 1)),
    same("RNGkind()", (1, 1), hea=False),
    same('RNGversion("4.0.0")', (1, 1), hea=False),
    *[
        Case(name, f"parallel::{name}(state)", f"r.{name}(state)", (1, 1), setup=LECUYER)
        for name in ("nextRNGStream", "nextRNGSubStream")
    ],
]
