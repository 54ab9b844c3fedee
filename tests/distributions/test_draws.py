"""Every generator against R, bit for bit, with the state that it leaves."""

import itertools
from math import inf

import numpy as np
import pytest
from support.distribution_forms import in_both_forms
from support.kernel_forms import kernel_form  # noqa: F401

import rtwin as r

pytestmark = pytest.mark.filterwarnings("ignore::rtwin.RWarning")
interpreted = pytest.mark.parametrize("kernel_form", ["interpreted"], indirect=True)

# Each regime of each algorithm. The vectors change the parameters from draw to draw.
REGIMES = {
    "runif": ["", "-2, 7", "u, 1 + w"],
    "rnorm": ["", "3, 0.7", "u, w"],
    "rexp": ["3", "w"],
    "rlnorm": ["1, 0.3", "u, 2"],
    "rlogis": ["1, w"],
    "rcauchy": ["1, w"],
    "rweibull": ["w, v"],
    "rgamma": ["0.3", "1", "5, 3", "40, scale=0.7", "w, v"],
    "rchisq": ["w", "w, v"],
    "rt": ["w", "4.5, w"],
    "rf": ["w, v", "3, 7.5, w"],
    "rbeta": ["1, 1", "0.3, 0.7", "5, 2", "w, v", "2, v, w"],
    "rpois": ["3", "9.99", "10", "w", "3e9"],
    "rbinom": ["10, 0.3", "40, 0.9", "100, 0.6", "k, u", "1e9, 0.4"],
    "rgeom": ["u"],
    "rnbinom": ["w, u", "w, mu=v"],
    "rhyper": ["10, 7, 8", "70, 10, 68", "300, 400, 350", "k, j, k", "1e8, 2e8, 1e7"],
    "rsignrank": ["9"],
    "rwilcox": ["3, 5"],
}
_RANDOM = np.random.default_rng(5)
VECTORS = {
    "u": _RANDOM.random(97),
    "w": 10 ** _RANDOM.uniform(-2, 3, 89),
    "v": 10 ** _RANDOM.uniform(-2, 3, 83),
    "k": np.rint(10 ** _RANDOM.uniform(0, 4, 79)),
    "j": np.rint(10 ** _RANDOM.uniform(0, 4, 73)),
}


def assert_same_draws(r_oracle, calls, seed=3, **inputs):
    r.set_seed(seed)
    r_oracle.eval(
        f"set.seed({seed}); invisible(list2env(as.list(given), globalenv()))", given=inputs
    )
    for call in calls:
        ours = eval(f"r.{call}", {"r": r, **inputs})
        r_oracle.assert_same(f"suppressWarnings({call})", ours, level="bits", strict=True)
    r_oracle.assert_same(".Random.seed", r.random_seed())


@in_both_forms(REGIMES, compiled_by_default=["rnorm", "rgamma", "rpois", "rbinom", "rhyper"])
def test_each_regime_draws_as_r_does(r_oracle, request, case, kernel_form):  # noqa: F811
    count = 200_000 if "compiled" in request.node.name else 700
    calls = [
        f"{case}({n}, {rest})".replace(", )", ")") for rest in REGIMES[case] for n in (count, 1)
    ]
    assert_same_draws(r_oracle, calls, **VECTORS)


@interpreted
@pytest.mark.parametrize("seed", range(3))
def test_interleaved_calls_share_one_stream(r_oracle, seed, kernel_form):  # noqa: F811
    random = np.random.default_rng(seed)
    calls = [
        f"{name}({random.choice([0, 1, 1, 2, 15])}, {rest})".replace(", )", ")")
        for name, regimes in REGIMES.items()
        for rest in regimes
    ]
    assert_same_draws(r_oracle, random.permutation(calls * 2), seed, **VECTORS)


ARITIES = dict.fromkeys(REGIMES, 2) | {"rhyper": 3}
ARITIES |= dict.fromkeys(["rexp", "rchisq", "rt", "rpois", "rgeom", "rsignrank"], 1)


@in_both_forms(ARITIES, compiled_by_default=[])
def test_bad_and_degenerate_parameters(r_oracle, case, kernel_form):  # noqa: F811
    values = [-1, 0, 0.4, 1, 3]
    if case not in ("rsignrank", "rwilcox"):
        values += [r.NA, np.nan, -inf, inf]
    columns = np.array(list(itertools.product(values, repeat=ARITIES[case]))).T
    named = dict(zip("abc", columns, strict=False))
    rest = ", ".join(named)
    empty = f"{case}(2, {rest.replace('a', 'none')})"
    assert_same_draws(r_oracle, [f"{case}(a, {rest})", empty], none=np.empty(0), **named)


@interpreted
def test_counts_past_the_integers(r_oracle, kernel_form):  # noqa: F811
    calls = ["rbinom(3, 1e10, u)", "rbinom(1, 3e9, 1e-9)", "rhyper(2, 3e9, 4e9, 50)"]
    calls += ["rhyper(9, 3e9, 4e9, 1)", "rpois(1, 5e9)", "rpois(4, mixed)", "rbinom(4, mixed, 0.9)"]
    assert_same_draws(r_oracle, calls, mixed=np.array([-1, 2, 6e9, -1]), **VECTORS)


@interpreted
def test_many_draws_by_inversion_use_a_guide(r_oracle, kernel_form):  # noqa: F811
    assert_same_draws(r_oracle, ["rbinom(5000, 9, 0.8)", "rpois(5000, 2)", "rhyper(5000, 9, 5, 8)"])


@pytest.mark.parametrize("n", [-1, r.NA, inf, 1e15, "many"])
@pytest.mark.parametrize("draw", [r.runif, r.rnorm, r.rexp, lambda n: r.rwilcox(n, 2, 2)])
def test_a_bad_count_is_refused_and_draws_nothing(draw, n):
    before = r.random_seed()
    with pytest.raises(r.RError, match="invalid 'n' argument"):
        draw(n)
    assert (r.random_seed() == before).all()


@in_both_forms(["rmultinom"], compiled_by_default=[])
def test_multinomial_draws(r_oracle, case, kernel_form):  # noqa: F811
    calls = ["rmultinom(40, 500, w)", "rmultinom(1, 7, p)", "rmultinom(30, 9, p)"]
    named = r_oracle.eval("c(a = 2, b = 0, c = 5, d = 1, e = 0)")
    assert_same_draws(r_oracle, [*calls, "rmultinom(2, 0, p)"], p=named, **VECTORS)


@pytest.mark.parametrize("x", [[1, 2, 1], [0, 0, 0], [30, 0, 500], [1.2, 0, 2.7]])
@pytest.mark.parametrize("prob", [[1, 3, 1], [0.5, 0, 0.5]])
def test_multinomial_probabilities(r_oracle, x, prob):
    ours = [r.dmultinom(x, prob=prob), r.dmultinom(x, prob=prob, log=True)]
    call = "c(dmultinom(x, prob = p), dmultinom(x, prob = p, log = TRUE))"
    r_oracle.assert_same(call, ours, x=np.array(x, float), p=np.array(prob, float))


@pytest.mark.parametrize("empirical", [False, True])
@pytest.mark.parametrize(
    "sigma",
    [
        "diag(3)",
        "matrix(c(1, 0.5, 0.5, 1), 2, dimnames = list(c('x', 'y'), NULL))",
        "matrix(c(10, -3, -3, 2), 2)",
        "toeplitz(0.7^(0:3))",
        "crossprod(matrix(sin(1:40)^3, 8))",
        "matrix(4)",
    ],
)
def test_multivariate_normal_draws(r_oracle, sigma, empirical):
    covariance = r_oracle.eval(sigma)
    inputs = {"mu": np.arange(len(covariance)) + 1.0, "S": covariance, "e": empirical}
    for n in (12,) if empirical else (1, 12):
        r.set_seed(4)
        ours = r.mvrnorm(n, inputs["mu"], covariance, empirical=empirical)
        call = f"set.seed(4); MASS::mvrnorm({n}, mu, S, empirical = e)"
        r_oracle.assert_same(call, ours, model=True, **inputs)


def test_a_covariance_that_cannot_be_is_refused():
    with pytest.raises(r.RError, match="not positive definite"):
        r.mvrnorm(2, [0, 0], [[1, 2], [2, 1]])
