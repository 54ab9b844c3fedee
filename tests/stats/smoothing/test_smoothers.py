import pickle

import numpy as np
import pytest
from support.kernel_forms import kernel_form  # noqa: F401
from support.same_call import assert_same_text, same_call

import rtwin as r

KERNELS = ["gaussian", "epan", "rect", "triangular", "biweight", "cosine", "optcosine"]


def samples(seed, count, largest=60):
    rng = np.random.default_rng(seed)
    for i in range(count):
        x = rng.gamma(1 + i % 5, size=rng.integers(3, largest)) - i % 3
        yield i, rng, (x.round(1) if i % 4 == 0 else x) * 10.0 ** (i % 7 - 3)


def test_density(r_oracle):
    for i, rng, x in samples(1, 84):
        weights = rng.random(x.size)
        options = [
            {},
            {"bw": float(x.std()), "n": 100},
            {"adjust": 0.3, "n": 700, "cut": 0},
            {"from_": float(x.mean()), "to": float(x.mean() + x.std()), "bw": "nrd"},
            {"weights": weights / weights.sum()},
            {"weights": weights, "width": float(x.std()), "old_coords": True},
        ][i % 6] | {"kernel": KERNELS[i // 6 % 7]}
        if i % 5 == 0:
            x[0], options["na_rm"] = r.NA, True
        same_call(r_oracle, "density", {"x": x}, options, text=False, model=True)


def test_density_edges_and_text(r_oracle):
    for x in ([1, 1], [0, 0, 0], [1, 2, np.inf, 4], [1], [1, r.NA], ["a", "b"], []):
        same_call(r_oracle, "density", {"x": np.array(x)}, text=False, model=True)
    for kernel in KERNELS:
        same_call(r_oracle, "density", {}, {"kernel": kernel, "give_Rkern": True})
    for _, _, x in samples(2, 7):
        same_call(r_oracle, "density", {"x": x}, model=True)
    shown = r.density(x, adjust=2, kernel="cos", from_=0, na_rm=True).console_lines()
    code = 'density(x, adjust = 2, kernel = "cos", from = 0, na.rm = TRUE)'
    assert_same_text(r_oracle.text(code, x=x), shown)


@pytest.mark.parametrize("rule", ["bw_nrd0", "bw_nrd", "bw_SJ", "bw_ucv", "bw_bcv"])
def test_bandwidths(r_oracle, rule):
    for i, _, x in [*samples(3, 30), *samples(4, 6, 3000)]:
        options = {"method": "dpi"} if rule == "bw_SJ" and i % 3 == 0 else {}
        # These two are found by `optimize`, with a tolerance of a hundredth of its interval.
        is_minimum = rule in ("bw_ucv", "bw_bcv")
        same_call(r_oracle, rule, {"x": x}, options, tolerance=1e-10 if is_minimum else 1e-12)


def test_ecdf(r_oracle):
    for _, rng, x in samples(5, 30, 12):
        x[0] = r.NA
        at = np.concatenate((x, rng.normal(size=5), [np.inf, -np.inf, np.nan]))
        function = pickle.loads(pickle.dumps(r.ecdf(x)))
        r_oracle.assert_same("ecdf(x)(at)", function(at), level="bits", x=x, at=at)
        r_oracle.assert_same("ecdf(x)(at)", [function(v) for v in at.tolist()], level="bits")
        r_oracle.assert_same("knots(ecdf(x))", r.knots(function), level="bits")
        assert_same_text(r_oracle.text("ecdf(x)"), [repr(function)])


@pytest.mark.usefixtures("kernel_form")
def test_lowess(r_oracle):
    for i, rng, x in samples(6, 24, 40):
        y = np.sin(x / x.std()) + rng.standard_t(2, x.size) / 5
        options = [
            {},
            {"f": 0.2 + 6 / x.size, "iter": 1},
            {"f": 1.5, "delta": float(x.std())},
            {"iter": 0},
        ][i % 4]
        same_call(r_oracle, "lowess", {"x": x, "y": y}, options, text=False, model=True)
    for x in ([5.0], [1.0, 3.0], [2.0] * 5):
        same_call(r_oracle, "lowess", {"x": np.array(x)}, text=False, model=True)


def test_lowess_trap(r_oracle):
    y = 10 * np.array([2, 1, 4, 3, 7, 5, 9, 8.0])
    r_oracle.assert_same("lowess(1:8, y)$y[1:3]", r.lowess(range(1, 9), y)["y"][:3], y=y)


def test_approx(r_oracle):
    for i, rng, x in samples(7, 60, 12):
        y, at = rng.normal(size=x.size), np.append(rng.normal(x.mean(), x.std() * 2, 9), x)
        y[0] = r.NA if i % 2 else y[0]
        options = [
            {"n": 7},
            {"xout": at, "rule": 2},
            {"xout": at, "method": "constant", "f": [0, 0.3, 1][i % 3], "rule": [2, 1]},
            {"xout": at, "yleft": -9, "ties": "max"},
            {"xout": at, "na_rm": False},
        ][i % 5]
        same_call(r_oracle, "approx", {"x": x, "y": y}, options, text=False, level="bits")
        function = r.approxfun(x, y, ties=r.mean)
        values = [function(v) for v in at.tolist()]
        r_oracle.assert_same("approxfun(x, y, ties = mean)(at)", values, level="bits", at=at)


def test_approx_of_long_vectors(r_oracle):
    x, y, at = np.random.default_rng(1).normal(size=(3, 5000))
    same_call(r_oracle, "approx", {"x": x, "y": y, "at": at}, text=False, level="bits")


def test_autocorrelations(r_oracle):
    for i, rng, x in samples(8, 12):
        quiet = {"plot": False} | ({"lag_max": 4} if i % 2 else {})
        y = x + rng.normal(size=x.size) * x.std()
        for kind in ("correlation", "cov", "partial"):
            same_call(r_oracle, "acf", {"x": x}, quiet | {"type": kind}, model=True)
        same_call(r_oracle, "acf", {"x": x}, quiet | {"demean": False}, model=True)
        same_call(r_oracle, "pacf", {"x": x}, quiet, model=True)
        same_call(r_oracle, "ccf", {"x": x, "y": y}, quiet, model=True)
        same_call(r_oracle, "acf", {"x": np.column_stack((x, y))}, quiet, model=True)


def test_jitter_and_ppoints(r_oracle):
    for i, _, x in samples(9, 30):
        options = [{}, {"factor": 3}, {"amount": 0}, {"amount": 0.2}, {}][i % 5]
        same_call(r_oracle, "jitter", {"x": x}, options, seed=i, level="bits")
        same_call(r_oracle, "ppoints", {"n": i if i % 2 else x}, level="bits")
    for x in (0, [-5, -5], [1, 1.0001, 3], [1, 2, r.NA, np.inf], np.eye(2), range(5)):
        same_call(r_oracle, "jitter", {"x": x}, seed=1, level="bits")
    for n, a in ((0, 0.5), (1, 0.2), (4.5, 0), (12, 1)):
        same_call(r_oracle, "ppoints", {"n": n}, {"a": a}, level="bits")


def test_an_ecdf_has_a_summary_and_quantiles(r_oracle):
    x = np.random.default_rng(1).normal(size=40).round(1)
    assert_same_text(r_oracle.text("summary(ecdf(x))", x=x), repr(r.summary(r.ecdf(x))).split("\n"))
    r_oracle.assert_same(
        "quantile(ecdf(x), 1:9 / 10)", r.quantile(r.ecdf(x), np.r_[1:10] / 10), x=x
    )
