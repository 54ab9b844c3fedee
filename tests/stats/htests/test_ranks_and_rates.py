"""Tests of spread, blocks, rates and trends, against R on seeded random data."""

import numpy as np
import pandas as pd
from support.same_call import assert_same_text, same_call

import rtwin as r
from rtwin.core.results import console_lines

SIDES = ["two.sided", "less", "greater"]


def test_fligner_test(r_oracle):
    rng = np.random.default_rng(1)
    for i in range(30):
        x = rng.normal(size=rng.integers(8, 40)).round(1 if i % 2 else 9)
        x[0] = r.NA if i % 5 == 0 else x[0]
        g = pd.Categorical(np.resize(list("abcd")[: 2 + i % 3], x.size))
        same_call(r_oracle, "fligner_test", {"x": x, "g": g})
    ours = r.fligner_test("count ~ spray", data=r.data("InsectSprays"))
    r_oracle.assert_same("fligner.test(count ~ spray, InsectSprays)", ours)


def test_friedman_test(r_oracle):
    rng = np.random.default_rng(2)
    for i in range(20):
        y = rng.normal(size=(rng.integers(3, 12), rng.integers(2, 6))).round(0 if i % 2 else 9)
        rows, columns = (np.ravel(axis) + 1.0 for axis in np.indices(y.shape))
        same_call(r_oracle, "friedman_test", {"y": y.ravel(), "groups": columns, "blocks": rows})
        y[0, 0] = r.NA if i % 3 == 0 else y[0, 0]
        same_call(r_oracle, "friedman_test", {"y": y})
    ours = r.friedman_test("extra ~ group | ID", data=r.data("sleep"))
    assert_same_text(r_oracle.text("friedman.test(extra ~ group | ID, sleep)"), console_lines(ours))
    same_call(r_oracle, "friedman_test", {"y": [1, 2, 3], "groups": [1, 2, 1], "blocks": [1, 1, 2]})


def test_poisson_test(r_oracle):
    rng = np.random.default_rng(3)
    for i in range(90):
        x = rng.poisson(rng.choice([0.7, 9, 200]), 1 + i % 2) + float(i % 2)
        data = {"x": x, "T": rng.uniform(0.5, 3, x.size).round(i % 4 + 1)}
        rate = round((1 if i % 2 else x[0] + 1) * rng.uniform(0.3, 1.5), 2)
        options = {"r": rate, "alternative": SIDES[i % 3], "conf_level": [0.95, 0.8][i % 5 == 0]}
        same_call(r_oracle, "poisson_test", data, options)
    for x in (-1, 2.5, [1, 2, 3], 1):
        same_call(r_oracle, "poisson_test", {"x": x, "T": 1})


def test_proportions_in_several_groups(r_oracle):
    rng = np.random.default_rng(5)
    for i in range(20):
        n = rng.integers(30, 90, rng.integers(3, 6)).astype(float)
        x = rng.binomial(n.astype(int), rng.uniform(0.3, 0.7, n.size)).astype(float)
        scores = {"score": rng.uniform(0, 9, n.size).round(1)} if i % 2 else {}
        same_call(r_oracle, "prop_trend_test", {"x": x, "n": n}, scores, absolute=1e-14)
        x = r.setNames(x, list("abcde")[: n.size]) if i % 2 else x
        method = {"p_adjust_method": ["holm", "BH", "none"][i % 3]}
        same_call(r_oracle, "pairwise_prop_test", {"x": x, "n": n}, method)


def test_a_named_prop_test_still_shows_its_null(r_oracle):
    ours = r.prop_test(7, 20, data_name="heads out of 20")
    assert_same_text(r_oracle.text("heads <- 7; prop.test(heads, 20)"), console_lines(ours))


def test_power_prop_test(r_oracle):
    design = {"n": 60, "p1": 0.4, "p2": 0.65, "sig_level": 0.05, "power": 0.7}
    for unknown in design:
        for more in ({}, {"alternative": "one.sided"}, {"strict": True}):
            same_call(r_oracle, "power_prop_test", {}, design | {unknown: None} | more)
    same_call(r_oracle, "power_prop_test", {}, {"n": [20, 200], "p1": 0.5, "p2": 0.6})
    same_call(r_oracle, "power_prop_test", {}, {"n": 30, "p1": 0.9, "power": 0.8, "strict": True})
    same_call(r_oracle, "power_prop_test", {}, design)
