"""Tests of measurements, against R on seeded random samples."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from support.kernel_forms import kernel_form  # noqa: F401
from support.same_call import assert_same_text, same_call

import rtwin as r

SIDES = ["two.sided", "less", "g"]
# Limits and statistics near 0 are differences of numbers near 1, and carry their rounding.
NEAR = {"absolute": 1e-14, "strict": True}


def pairs(seed, count, sizes=(2, 30)):
    """Samples of one length; some have ties, and some a missing value."""
    rng = np.random.default_rng(seed)
    for i in range(count):
        x = rng.normal(0.3, 1, rng.integers(*sizes))
        y = rng.uniform(0, 1.5) * x + rng.normal(size=x.size)
        if rng.random() < 0.3:
            x, y = (2 * x).round(), (2 * y).round()
        if rng.random() < 0.2:
            x[0] = r.NA
        yield i, rng, x, y


def test_t_test(r_oracle):
    for i, rng, x, y in pairs(1, 120):
        options = {
            "alternative": SIDES[i % 3],
            "mu": [0, -0.25][i % 2],
            "conf_level": [0.95, 0.8][i % 5 == 0],
        }
        options |= [{}, {"paired": True}, {"var_equal": True}, {}][i % 4]
        y = y if "paired" in options else y[: rng.integers(1, y.size + 1)]
        data = {"x": x} if i % 8 == 3 else {"x": x, "y": y}
        same_call(r_oracle, "t_test", data, options, **NEAR)


@pytest.mark.parametrize("x", [[1], [1, 1], [0, 0], [1, 2, np.inf], [1e-9, 3e-9], [1e15, 3e15], []])
def test_t_test_edges(r_oracle, x):
    same_call(r_oracle, "t_test", {"x": np.array(x, float)})
    same_call(r_oracle, "t_test", {"x": np.array(x, float), "y": np.array(x, float) * 2})


def test_wilcox_test(r_oracle):
    for i, rng, x, y in [*pairs(2, 240), *pairs(12, 240, (3, 9)), *pairs(3, 12, (45, 80))]:
        options = {"alternative": SIDES[i % 3], "mu": [0, 0.5][i % 7 == 0], "conf_int": i % 5 < 3}
        options |= [{}, {"paired": True}, {}, {"correct": False, "exact": False}][i % 4]
        options |= {"digits_rank": 2} if i % 11 == 0 else {}
        y = y if "paired" in options else y[: rng.integers(1, y.size + 1)]
        data = {"x": x} if i % 8 in (2, 3) else {"x": x, "y": y}
        same_call(r_oracle, "wilcox_test", data, options, **NEAR)
    for x in ([1, 1, 2], [1, 1, 1], [0, 0], [1, 2, 3], [1, -2, np.inf]):
        same_call(r_oracle, "wilcox_test", {"x": x}, {"conf_int": x[0] == x[1] == 1})


@pytest.mark.parametrize("method", ["pearson", "kendall", "spearman"])
def test_cor_test(r_oracle, method):
    for i, _, x, y in [*pairs(4, 90), *pairs(5, 9, (45, 80))]:
        options = {"alternative": SIDES[i % 3], "method": method}
        options |= [{}, {"conf_level": 0.5}, {}, {"exact": False, "continuity": True}][i % 4]
        same_call(r_oracle, "cor_test", {"x": x, "y": y * (-1) ** (i // 2)}, options, **NEAR)
    same_call(r_oracle, "cor_test", {"x": [1, 2, 3, 4], "y": [1, 1, 1, 1]}, {"method": method})


def test_var_test(r_oracle):
    for i, rng, x, y in pairs(6, 45):
        options = {"alternative": SIDES[i % 3], "ratio": [1, 2.5][i % 2]}
        data = {"x": x, "y": y[: rng.integers(1, y.size + 1)]}
        same_call(r_oracle, "var_test", data, options, **NEAR)


@pytest.mark.usefixtures("kernel_form")
def test_ks_test(r_oracle):
    for i, rng, x, y in [*pairs(7, 60), *pairs(8, 6, (95, 130))]:
        options = {"alternative": SIDES[i % 3]} | ({"exact": False} if i % 4 == 0 else {})
        same_call(r_oracle, "ks_test", {"x": x, "y": "pnorm"}, options | {"sd": 1.2}, **NEAR)
        data = {"x": x, "y": y[: rng.integers(1, y.size + 1)]}
        same_call(r_oracle, "ks_test", data, options, **NEAR)
        if i % 4 == 0:
            same_call(
                r_oracle, "ks_test", data, options | {"simulate_p_value": True, "B": 40}, seed=i
            )


def test_shapiro_test(r_oracle):
    for i, _, x, _ in [*pairs(9, 80, (2, 16)), *pairs(10, 10, (16, 5000))]:
        same_call(
            r_oracle,
            "shapiro_test",
            {"x": np.exp(x) if i % 2 else x},
            absolute=1e-14,
        )


@pytest.mark.parametrize("function", ["kruskal_test", "bartlett_test", "pairwise_t_test"])
def test_groups(r_oracle, function):
    for i, rng, x, _ in pairs(11, 30, (12, 60)):
        g = rng.permutation(np.resize(np.array(["b", "A", "c", "a"][: 2 + i % 3], object), x.size))
        data = {"x": x + 3 * (i % 4) * (g == "b"), "g": g}
        options = {}
        if function == "pairwise_t_test":
            options = {"p_adjust_method": ["holm", "none", "BH"][i % 3], "pool_sd": i % 2 == 0}
        same_call(r_oracle, function, data, options, **NEAR)


def test_paired_and_ranked_comparisons(r_oracle):
    data = {"x": np.random.default_rng(1).normal(size=18), "g": np.repeat([1.0, 2, 10], 6)}
    for function in ("pairwise_t_test", "pairwise_wilcox_test"):
        for paired in (True, False):
            same_call(r_oracle, function, data, {"paired": paired, "alternative": "less"})
    same_call(r_oracle, "kruskal_test", {"x": {"a": [1, 5, 3], "b": [2, 8], "c": [9, r.NA, 3]}})


@pytest.mark.parametrize(
    ("function", "formula", "more"),
    [
        *[(f, "y ~ two", "") for f in ("t_test", "wilcox_test", "var_test", "ks_test")],
        *[(f, "log(y) ~ three", "") for f in ("kruskal_test", "bartlett_test", "oneway_test")],
        *[(f, text, "") for f in ("t_test", "wilcox_test") for text in ("y ~ 1", "Pair(y, z) ~ 1")],
        ("t_test", "y ~ z > 0", ""),
        ("t_test", "y ~ three", "subset"),
        ("cor_test", "~ y + z", "subset"),
        ("oneway_test", "y ~ three + two", "var_equal"),
    ],
)
def test_formulas(r_oracle, function, formula, more):
    rng = np.random.default_rng(3)
    d = pd.DataFrame({"y": rng.gamma(3, size=30), "z": rng.normal(size=30)})
    d["two"], d["three"] = ["no", "Yes"] * 15, pd.Categorical(list("cab") * 10, list("cbaz"))
    d.loc[4, "y"] = np.nan
    options = {"subset": {"subset": "three != 'b'"}, "var_equal": {"var_equal": True}}.get(more, {})
    extra = {"subset": ", subset = three != 'b'", "var_equal": ", var.equal = TRUE"}.get(more, "")
    code = f"{function.replace('_', '.')}({formula}, d{extra})"
    found = getattr(r, function)(formula, d, **options)
    r_oracle.assert_same(code, found, d=d, **NEAR)
    assert_same_text(r_oracle.text(code), found.console_lines())
    assert repr(getattr(r, function)(formula=formula, data=d, **options)) == repr(found)


def test_power_t_test(r_oracle):
    design = {"n": 14, "delta": -1.2, "sd": 1.5, "sig_level": 0.02, "power": 0.7}
    for unknown, kind in itertools.product(design, ["two.sample", "one", "paired"]):
        options = design | {unknown: None, "type": kind, "strict": kind == "one"}
        options |= (
            {"alternative": "one.sided", "delta": options["delta"] and 1}
            if kind == "paired"
            else {}
        )
        # R's noncentral t is good to 1e-12, and a root moves with it.
        same_call(r_oracle, "power_t_test", {}, options)
    same_call(r_oracle, "power_t_test", {"n": [5, 50, 100]}, {"delta": 0.5})
    same_call(r_oracle, "power_t_test", {"n": 5})


@pytest.mark.usefixtures("kernel_form")
@pytest.mark.parametrize("method", ["holm", "hoch", "hommel", "bonferroni", "BH", "BY", "none"])
def test_p_adjust(r_oracle, method):
    rng = np.random.default_rng(4)
    for size in range(14):
        p = (rng.random(size) ** 3).round(2 + size % 2)
        p[rng.random(size) < 0.1] = r.NA
        options = {"method": method} | ({"n": size + 3} if size % 3 == 1 else {})
        same_call(r_oracle, "p_adjust", {"p": r.c(a=p) if size == 5 else p}, options)


@pytest.mark.filterwarnings("ignore:Chi-squared approximation")
def test_traps(r_oracle):
    signed = r.wilcox_test([*range(1, 21), -3, -7, -7, -15], exact=False)
    found = [
        r.t_test([5, 6, 7, 8], [1, 9, 14, 20, 26, 31]).p_value,
        r.wilcox_test([11, 15, 19, 24, 30], [10, 13, 16, 20, 25]).p_value,
        float(signed.statistic),
        signed.p_value,
        r.chisq_test(r.matrix([12, 5, 9, 14, 7, 20], 3, 2)).p_value,
        *r.p_adjust([0.01, r.NA, 0.03, 0.2], "BH"),
    ]
    code = """unname(c(t.test(c(5,6,7,8), c(1,9,14,20,26,31))$p.value,
        wilcox.test(c(11,15,19,24,30), c(10,13,16,20,25))$p.value,
        unlist(wilcox.test(c(1:20,-3,-7,-7,-15))[c("statistic", "p.value")]),
        chisq.test(matrix(c(12,5,9,14,7,20), 3, 2))$p.value, p.adjust(c(.01,NA,.03,.2), "BH")))"""
    r_oracle.assert_same(code, found)


def test_a_result_keeps_its_fields_and_follows_digits(r_oracle):
    x = np.array([1.5, 2, 7, 3])
    test = r.t_test(x, mu=1 / 3, data_name="height")
    r_oracle.eval("test <- t.test(height, mu = 1 / 3)", height=x)
    x[:] = 0
    copy = pickle.loads(pickle.dumps(test))
    assert_same_text(r_oracle.text("print(test, digits = 3)"), copy.console_lines(digits=3))
    assert test["p.value"] == test.p_value
    with pytest.raises(AttributeError, match="it has statistic, parameter"):
        _ = test.pvalue


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: r.t_test([1, 2], equal_var=True), "unused argument 'equal_var'"),
        (lambda: r.t_test([1, 2], data={}), "only with a formula"),
        (lambda: r.t_test(["a", "b"]), "must be numeric"),
        (lambda: r.t_test([1, 2], alternative="two-sided"), "should be one of"),
        (lambda: r.t_test([1, 2], conf_level=95), "between 0 and 1"),
        (lambda: r.t_test("y ~ g", {"y": [1, 2, 3], "g": [1, 2, 3]}), "exactly 2 levels"),
        (lambda: r.t_test("y ~ g", {}, paired=True), "cannot use 'paired'"),
        (lambda: r.ks_test([1, 2], "norm"), "naming a valid function"),
        (lambda: r.kruskal_test([1, 2], [1, 1]), "same group"),
    ],
)
def test_bad_input_names_its_cause(call, reason):
    with pytest.raises(r.RError, match=reason):
        call()
